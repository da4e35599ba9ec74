//! Generates the Rust code that `include_assets!` includes. Users' text reaches that code only as
//! sanitised identifiers and escaped string literals.

use std::collections::{BTreeMap, BTreeSet};

use tilekiln_model::config::DEFAULT_THEME;
use tilekiln_model::identifier;
use tilekiln_runtime::Manifest;

use crate::MANIFEST;
use crate::tile_sheet::plain_sprites;

/// The attribute put on each generated item, since the code is compiled under the user's lints.
const ALLOW: &str = "#[allow(dead_code, missing_docs, nonstandard_style, unreachable_pub, unused_qualifications, \
    clippy::all, clippy::nursery, clippy::pedantic)]";

/// Returns the generated code, which must be saved beside the manifest and its atlas pages.
pub fn generate(manifest: &Manifest) -> String {
    [constants(manifest), theme(manifest), embedded(manifest), manifest_function()].join("\n")
}

/// A module of the generated code.
#[derive(Default)]
struct Module {
    /// The type name and the id of each constant, by the constant's name.
    constants: BTreeMap<String, (&'static str, usize)>,
    modules: BTreeMap<String, Module>,
    /// Source code to append to the module's body.
    functions: &'static str,
}

impl Module {
    /// Adds a constant of the type `kind` at a path such as `sprites::TREE`. If the path is taken,
    /// the first constant stays.
    fn add(&mut self, path: &str, kind: &'static str, id: impl Into<usize>) {
        match path.split_once("::") {
            Some((name, rest)) => self.modules.entry(name.into()).or_default().add(rest, kind, id),
            None => {
                self.constants.entry(path.into()).or_insert((kind, id.into()));
            }
        }
    }

    fn source(&self, name: &str, depth: usize) -> String {
        let indent = "    ".repeat(depth);
        let constants = self.constants.iter().map(|(name, (kind, id))| {
            let kind = format!("::tilekiln_runtime::{kind}");
            format!("{indent}    pub const {name}: {kind} = {kind}::new({id});\n")
        });
        let modules = self.modules.iter().map(|(name, module)| module.source(name, depth + 1));
        let body = String::from_iter(constants.chain(modules)) + self.functions;
        format!("{indent}pub mod {name} {{\n{body}{indent}}}\n")
    }
}

/// Generates the modules of id constants. Each `identifier` function returns a constant's whole
/// path, including its module. Terrains' tiles get no constants.
fn constants(manifest: &Manifest) -> String {
    let mut root = Module::default();
    root.modules
        .extend(["sprites", "terrains", "animations"].map(|name| (name.into(), Module::default())));

    for (id, name, _) in manifest.terrains.iter() {
        root.add(&identifier::terrain(name), "TerrainId", id);
    }
    for (id, name, _) in plain_sprites(manifest) {
        root.add(&identifier::sprite(name), "SpriteId", id);
    }
    for (id, name, _) in manifest.animations.iter() {
        root.add(&identifier::animation(name), "AnimationId", id);
    }
    for (id, name, _) in manifest.facings.iter() {
        root.add(&identifier::facing_set(name), "FacingSetId", id);
    }
    for (id, name, _) in manifest.maps.iter() {
        root.add(&identifier::map(name), "MapId", id);
    }
    if let Some(maps) = root.modules.get_mut("maps") {
        maps.functions = LOAD_MAP;
    }
    root.modules
        .iter()
        .map(|(name, module)| format!("{ALLOW}\n{}", module.source(name, 0)))
        .collect()
}

/// Generates the `Theme` enum, which embeds the pages. A file that themes share is embedded once.
fn theme(manifest: &Manifest) -> String {
    let mut themes: Vec<_> = manifest.themes.iter().collect();
    themes.sort_by_key(|(name, _)| *name != DEFAULT_THEME);
    let files = themes.iter().flat_map(|(_, theme)| &theme.pages).map(|page| &page.file);
    let files = Vec::from_iter(BTreeSet::from_iter(files));

    let statics = files.iter().enumerate().map(|(index, file)| {
        format!("        static FILE_{index}: &[u8] = include_bytes!({file:?});\n")
    });
    let pages = themes.iter().map(|(_, theme)| {
        let indices = theme.pages.iter().filter_map(|page| files.binary_search(&&page.file).ok());
        format!("&[{}]", comma_separated(indices.map(|index| format!("FILE_{index}"))))
    });
    let variants: Vec<_> = themes.iter().map(|(name, _)| identifier::theme(name)).collect();
    format!(
        "/// A baked theme. All themes share one layout: changing theme is binding other textures.
{ALLOW}
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Theme {{ #[default] {variants} }}

{ALLOW}
impl Theme {{
    /// Every theme.
    pub const ALL: [Self; {count}] = [{all}];

    /// Its name in the settings and the manifest.
    pub const fn name(self) -> &'static str {{
        [{names}][self as usize]
    }}

    /// The PNG of each page, by `PageId`.
    pub fn pages(self) -> &'static [&'static [u8]] {{
{statics}        static PAGES: [&[&[u8]]; {count}] = [{pages}];
        PAGES[self as usize]
    }}
}}
",
        count = themes.len(),
        all = comma_separated(variants.iter().map(|variant| format!("Self::{variant}"))),
        variants = variants.join(", "),
        names = comma_separated(themes.iter().map(|(name, _)| format!("{name:?}"))),
        statics = statics.collect::<String>(),
        pages = comma_separated(pages),
    )
}

const LOAD_MAP: &str = "    /// Reads an embedded map.
    pub fn load(map: ::tilekiln_runtime::MapId) -> ::tilekiln_runtime::Map {
        let json = <super::Theme as ::tilekiln_runtime::Embedded>::maps()[usize::from(map)];
        ::tilekiln_runtime::Map::from_json(json, super::manifest())
            .expect(\"tilekiln-runtime is at least as new as the tilekiln that baked the assets\")
    }
";

/// Generates the implementation of `Embedded` for `Theme`.
fn embedded(manifest: &Manifest) -> String {
    format!(
        "{ALLOW}
impl ::tilekiln_runtime::Embedded for Theme {{
    const THEMES: &'static [Self] = &Self::ALL;
    fn name(self) -> &'static str {{ Self::name(self) }}
    fn pages(self) -> &'static [&'static [u8]] {{ Self::pages(self) }}
    fn manifest() -> &'static ::tilekiln_runtime::Manifest {{ manifest() }}
    fn maps() -> &'static [&'static str] {{ &[{files}] }}
}}
",
        files = comma_separated(
            manifest.maps.iter().map(|(.., map)| format!("include_str!({:?})", map.file))
        ),
    )
}

fn manifest_function() -> String {
    format!(
        "/// The embedded manifest, which the ids in `sprites`, `terrains` and `animations` index.
{ALLOW}
pub fn manifest() -> &'static ::tilekiln_runtime::Manifest {{
    static MANIFEST: ::std::sync::OnceLock<::tilekiln_runtime::Manifest> = ::std::sync::OnceLock::new();
    MANIFEST.get_or_init(|| {{
        ::tilekiln_runtime::Manifest::from_json(include_str!({MANIFEST:?}))
            .expect(\"tilekiln-runtime is at least as new as the tilekiln that baked the assets\")
    }})
}}
"
    )
}

fn comma_separated(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
