//! The files of art get their names and their settings. No glob goes further than this.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use crate::base::Base;
use crate::config::{AssetSettings, GlobSet, Scope, Settings};
use crate::error::Result;
use crate::import::{Format, FoundFile};
use crate::model::{Origin, Problem, ProblemKind};
use crate::names::{composed, folded, split_extension, split_theme, split_variant};

/// The folder of art, as messages show it.
#[derive(Hash)]
pub struct ArtFolder {
    /// Empty, or ending with `/`.
    prefix: String,
}

impl ArtFolder {
    pub fn new(shown: &str) -> Self {
        Self { prefix: if shown == "." { String::new() } else { format!("{shown}/") } }
    }

    /// The path from this folder of a file in it.
    #[cfg(feature = "tools")]
    pub fn path_of<'a>(&self, origin: &'a Origin) -> &'a str {
        origin.file.strip_prefix(&self.prefix).unwrap_or(&origin.file)
    }
}

/// An image file that is to be read.
pub struct Source<'a> {
    pub found: &'a FoundFile,
    pub origin: Origin,
    /// The sprite that it draws, or replaces.
    pub name: String,
    /// Whether it is under `themes/`, in a theme's folder or not.
    pub is_replacement: bool,
    pub settings: Arc<AssetSettings>,
}

impl Source<'_> {
    pub fn problem(&self, kind: ProblemKind) -> Problem {
        Problem { origin: self.origin.clone(), allow: self.settings.art.allow.clone(), kind }
    }
}

pub fn in_settings(settings: &Settings, span: Range<usize>) -> Origin {
    Origin::line(&settings.text.file, settings.text.line(span))
}

/// The files that the settings do not ignore, in order.
pub fn select<'a>(
    files: &'a [FoundFile],
    folder: &ArtFolder,
    settings: &Settings,
) -> Result<(Vec<Source<'a>>, Vec<Problem>)> {
    let mut matcher = Matcher::new(settings);
    let (mut sources, mut problems) = (Vec::with_capacity(files.len()), Vec::new());
    for found in files {
        let path = composed(&found.relative);
        let (theme, own_path) = split_theme(&path);
        // A replacement has its original's settings, but may be ignored by its own path.
        let sections = matcher.sections_for(own_path);
        if settings.ignores(&sections)
            || theme.is_some() && settings.ignores(&matcher.sections_for(&path))
        {
            continue;
        }
        let source = Source {
            found,
            origin: Origin {
                theme: theme.filter(|theme| !theme.is_empty()).map(Arc::from),
                ..Origin::file(&[&folder.prefix, &*found.relative].concat())
            },
            name: split_extension(own_path).0.to_owned(),
            is_replacement: theme.is_some(),
            settings: matcher.settings_of(sections)?,
        };
        match found.format {
            Format::Other => problems.push(source.problem(ProblemKind::UnsupportedFormat)),
            _ => sources.push(source),
        }
    }
    problems.extend(matcher.unused_globs());
    problems.extend(matcher.unused_keys());
    Ok((sources, problems))
}

struct Matcher<'a> {
    settings: &'a Settings,
    /// Those of all sections, in order.
    globs: GlobSet<'a>,
    /// For each glob, the place of its section.
    sections: Vec<usize>,
    /// For each glob, whether it has matched a file.
    is_used: Vec<bool>,
    /// Files that the same sections match share one value.
    combined: HashMap<Vec<usize>, Arc<AssetSettings>>,
}

impl<'a> Matcher<'a> {
    fn new(settings: &'a Settings) -> Self {
        let (mut globs, mut sections) = (Vec::new(), Vec::new());
        for (place, section) in settings.sections.iter().enumerate() {
            globs.extend(section.globs());
            sections.resize(globs.len(), place);
        }
        let is_used = vec![false; globs.len()];
        Self { settings, globs: GlobSet::new(globs), sections, is_used, combined: HashMap::new() }
    }

    /// The sections that speak of this path, by their place in the settings.
    fn sections_for(&mut self, path: &str) -> Vec<usize> {
        let path = folded(path);
        let mut matching = self.globs.matching(&path);

        // What is said of `grass.png` holds for `grass~2.png`.
        let (stem, extension) = split_extension(&path);
        if let Some((original, _)) = split_variant(stem) {
            matching.extend(self.globs.matching(&format!("{original}.{extension}")));
            matching.sort_unstable();
        }
        matching.iter().for_each(|&glob| self.is_used[glob] = true);
        matching.into_iter().map(|glob| self.sections[glob]).collect()
    }

    fn settings_of(&mut self, sections: Vec<usize>) -> Result<Arc<AssetSettings>> {
        if let Some(known) = self.combined.get(&sections) {
            return Ok(known.clone());
        }
        let combined = Arc::new(self.settings.combine(&sections)?);
        self.combined.insert(sections, combined.clone());
        Ok(combined)
    }

    fn unused_globs(&self) -> impl Iterator<Item = Problem> {
        let globs = self
            .settings
            .sections
            .iter()
            .flat_map(|section| section.globs().iter().map(move |glob| (glob, section.span())));
        globs.zip(&self.is_used).filter(|(_, is_used)| !**is_used).map(|((glob, span), _)| {
            let kind = ProblemKind::UnusedGlob { glob: glob.typed.clone() };
            Problem::new(in_settings(self.settings, span), kind)
        })
    }

    fn unused_keys(&self) -> Vec<Problem> {
        // For each section that matches any file, the scopes that its files are in.
        let mut scopes = vec![None; self.settings.sections.len()];
        for (sections, file) in &self.combined {
            let is_sprite = file.terrain.is_none();
            // A terrain's tiles are laid out around a base even if that is not judged.
            let base = if is_sprite { &file.art.base } else { &Default::default() };
            let has_base = Base::exists(base, self.settings.grid);
            for &section in sections {
                let scopes = scopes[section].get_or_insert_with(BTreeSet::new);
                scopes.extend(is_sprite.then_some(Scope::Sprites));
                scopes.extend(has_base.then_some(Scope::Bases));
            }
        }

        let mut problems = Vec::new();
        for (section, scopes) in self.settings.sections.iter().zip(scopes) {
            let Some(scopes) = scopes else { continue };
            for key in section.scoped_keys().filter(|key| !scopes.contains(&key.scope)) {
                let kind = ProblemKind::UnusedKey { key: key.name, scope: key.scope };
                problems.push(Problem::new(in_settings(self.settings, key.span), kind));
            }
        }
        problems
    }
}
