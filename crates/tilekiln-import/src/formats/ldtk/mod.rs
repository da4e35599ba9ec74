//! Reads LDtk's projects. Each level becomes a map, in the terms that Tiled's maps are read into.
//!
//! LDtk saves the tiles that its rules have placed, so the rules themselves are not read. A key that
//! starts with `__` repeats, for readers such as this one, what follows from a definition.

mod definitions;
mod entities;
mod level;
mod stacking;
mod tilesets;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_runtime::Offset;

use super::map_files::{MapReader, ReadMap, ReadPart};
use super::tree::{Harmless, Node, Parsed, json, or_help};
use super::{MapFormat, text};
use crate::documents::Level;
use crate::import::maps::tileset::segment;
use crate::rules::unreadable_map;
use definitions::Definitions;
use entities::Addresses;

pub const FORMAT: MapFormat = MapFormat {
    extensions: &["ldtk"],
    part_extensions: &["ldtkl"],
    read: MapReader::Several(|bytes, read_part| {
        read(bytes, read_part).map_err(|error| unreadable_map::because(or_help(error, SAVE_AGAIN)))
    }),
};

const SAVE_AGAIN: &str = "open it in LDtk and save it again, or restore it from version control";

/// What LDtk writes that changes nothing in a game. The items of a list have no name, so what is listed
/// under the empty one holds for levels, layers, tiles, entities and fields alike.
const HARMLESS: &Harmless = &[
    ("*", "__header__ iid uid"),
    // The editor's settings, its own exports, and an index of entities that the levels have too.
    (
        "file",
        "jsonVersion appBuildId nextUid identifierStyle toc worldGridWidth worldGridHeight \
         defaultLevelWidth defaultLevelHeight defaultPivotX defaultPivotY defaultEntityWidth \
         defaultEntityHeight bgColor defaultLevelBgColor minifyJson externalLevels exportTiled \
         simplifiedExport imageExportMode exportPng exportLevelBg pngFilePattern backupOnSave \
         backupLimit backupRelPath levelNamePattern tutorialDesc customCommands flags dummyWorldIid \
         __FORCED_REFS",
    ),
    // What the `__` keys repeat, and how the editor shows things and runs its rules.
    (
        "",
        "worldGridWidth worldGridHeight defaultLevelWidth defaultLevelHeight bgColor bgPivotX bgPivotY \
         useAutoIdentifier __smartColor __tilesetRelPath levelId pxOffsetX pxOffsetY optionalRules seed \
         overrideTilesetUid t d __grid __worldX __worldY defUid realEditorValues __tile",
    ),
];

/// A level's element, with where it belongs.
struct Placed<'a> {
    node: &'a Node<'a>,
    level: Level,
}

fn read(bytes: &[u8], read_part: ReadPart) -> Parsed<Vec<ReadMap>> {
    let project = json::parse(text::decode(bytes)?)?;
    let definitions = Definitions::read(&project)?;
    let placed = levels(&project)?;

    let mut parts = Vec::new();
    for Placed { node, level } in &placed {
        parts.push(
            level
                .file
                .as_ref()
                .map(|path| read_part(path).map_err(|cause| in_part(path, node, cause)))
                .transpose()?,
        );
    }
    let mut own_files = Vec::new();
    for (Placed { node, level }, bytes) in placed.iter().zip(&parts) {
        let parse = |(path, bytes): (&String, _)| {
            let parsed = text::decode(bytes)
                .and_then(json::parse)
                .map_err(|cause| in_part(path, node, cause))?;
            // The level is then like one that is an item of a list.
            Ok(Node::unnamed(parsed))
        };
        own_files.push(level.file.as_ref().zip(bytes.as_deref()).map(parse).transpose()?);
    }
    let contents = Vec::from_iter(
        placed.iter().zip(&own_files).map(|(placed, own)| own.as_ref().unwrap_or(placed.node)),
    );
    let addresses = Addresses::of(
        placed.iter().map(|placed| &*placed.level.name).zip(contents.iter().copied()),
    );

    let (mut maps, mut cell_count) = (Vec::new(), 0);
    for (Placed { node, level }, content) in placed.into_iter().zip(contents) {
        let file = level.file.clone();
        let (mut map, cells) =
            level::read(content, level, &definitions, &addresses, &mut cell_count).map_err(
                |cause| match &file {
                    Some(path) => in_part(path, node, cause),
                    None => cause,
                },
            )?;
        for key in ["identifier", "worldX", "worldY", "externalRelPath"] {
            content.get(key);
        }
        map.ignored.extend(content.unread(HARMLESS));
        // What the project says of this level has now been accounted for.
        node.accept_all();
        maps.push((map, cells));
    }
    let Some((first, _)) = maps.first_mut() else { return Err(project.error("it has no level")) };
    first.ignored.extend(project.unread(HARMLESS));
    Ok(maps)
}

/// Turns an error in a level's own file into one on the line of the project that names that file.
fn in_part(path: &str, level: &Node, cause: Diagnostic) -> Diagnostic {
    let line = cause.origin.line.map_or(String::new(), |line| format!(", on line {line}"));
    or_help(level.error(format!("in `{path}`{line}: {}", cause.message)), &cause.help)
}

/// Lists the levels of every world. A project with one world has its keys itself.
fn levels<'a>(project: &'a Node) -> Parsed<Vec<Placed<'a>>> {
    let worlds = Vec::from_iter(project.list("worlds"));
    let mut placed = Vec::new();
    for &world in [project].iter().chain(&worlds) {
        let name = world.get_or_empty("identifier");
        let (prefix, world_name) = if worlds.len() > 1 {
            (format!("{name}/"), format!("/{name}"))
        } else {
            Default::default()
        };
        let (layout, mut end) = (world.get("worldLayout"), Offset::ZERO);
        for node in world.list("levels") {
            let coordinate = |key| node.integer(key, -(1 << 28)..=1 << 28, Some(0));
            let size = level::size_of(node)?;
            // A linear layout stores no places, and puts each level after the one before.
            let place = match layout {
                Some("LinearHorizontal") => Offset::new(end.x, 0),
                Some("LinearVertical") => Offset::new(0, end.y),
                _ => Offset::new(coordinate("worldX")?, coordinate("worldY")?),
            };
            end = Offset::new(
                place.x.saturating_add(size.width),
                place.y.saturating_add(size.height),
            );
            let world = match coordinate("worldDepth")? {
                0 => world_name.clone(),
                depth => format!("{world_name}#{depth}"),
            };
            let name = prefix.clone() + &segment(&node.required::<String>("identifier")?);
            let file = node.get("externalRelPath").map(String::from);
            placed.push(Placed { node, level: Level { name, file, world, place } });
        }
    }
    Ok(placed)
}
