//! Which sections speak of a file or a name, and which of their globs and keys did nothing. No glob
//! goes further than this.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::names::{folded, split_extension, split_variant};
use tilekiln_core::origin::Origin;
use tilekiln_model::config::{AssetSettings, Glob, GlobSet, Member, Scope, Settings, Target};

use crate::rules::{unused_key, unused_match};

pub struct Matcher<'a> {
    pub settings: &'a Settings,
    paths: Globs<'a>,
    names: Globs<'a>,
    /// Art that the same sections match shares one value.
    combined: HashMap<Vec<usize>, Arc<AssetSettings>>,
    /// For each section that matches anything in the catalog, the scopes that those things are in.
    scopes: Vec<Option<BTreeSet<Scope>>>,
    /// The sections that match a file which could not be read. What they do is unknown.
    excused: BTreeSet<usize>,
    has_lost_files: bool,
    /// By each pattern's place in the settings.
    patterns: BTreeMap<usize, PatternUse>,
}

enum PatternUse {
    Fits,
    /// It was tried on this name first.
    FitsNone(String),
}

/// The globs of all sections with one target, in order.
struct Globs<'a> {
    set: GlobSet<'a>,
    uses: Vec<GlobUse<'a>>,
}

struct GlobUse<'a> {
    glob: &'a Glob,
    span: Range<usize>,
    section: usize,
    has_matched: bool,
    mirror_image: Option<String>,
}

impl<'a> Globs<'a> {
    fn new(settings: &'a Settings, target: Target) -> Self {
        let mut uses = Vec::new();
        for (section, table) in settings.sections.iter().enumerate() {
            let globs = table.globs().filter(|_| table.target() == target);
            uses.extend(globs.map(|(glob, span)| GlobUse {
                glob,
                span,
                section,
                has_matched: false,
                mirror_image: None,
            }));
        }
        Self { set: GlobSet::new(uses.iter().map(|one| one.glob).collect()), uses }
    }

    /// Adds the sections that match, and keeps the list in order.
    fn add_matching(&mut self, text: &str, sections: &mut Vec<usize>) {
        if self.uses.is_empty() {
            return;
        }
        for glob in self.set.matching(&folded(text)) {
            self.uses[glob].has_matched = true;
            sections.push(self.uses[glob].section);
        }
        sections.sort_unstable();
        sections.dedup();
    }
}

impl<'a> Matcher<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self {
            settings,
            paths: Globs::new(settings, Target::Paths),
            names: Globs::new(settings, Target::Names),
            combined: HashMap::new(),
            scopes: vec![None; settings.sections.len()],
            excused: BTreeSet::new(),
            has_lost_files: false,
            patterns: BTreeMap::new(),
        }
    }

    /// The sections that speak of this path, by their place in the settings.
    pub fn sections_for_path(&mut self, path: &str) -> Vec<usize> {
        let mut sections = Vec::new();
        self.paths.add_matching(path, &mut sections);

        // What is said of `grass.png` holds for `grass~2.png`.
        let (stem, extension) = split_extension(path);
        if let Some((original, _)) = split_variant(stem) {
            self.paths.add_matching(&format!("{original}.{extension}"), &mut sections);
        }
        sections
    }

    pub fn combine(&mut self, sections: Vec<usize>) -> Result<Arc<AssetSettings>> {
        if let Some(known) = self.combined.get(&sections) {
            return Ok(known.clone());
        }
        let combined = Arc::new(self.settings.combine(&sections)?);
        self.combined.insert(sections, combined.clone());
        Ok(combined)
    }

    /// The settings with those that are given for these names. `None` if they are to be ignored.
    pub fn named(
        &mut self,
        inherited: &Arc<AssetSettings>,
        names: &[&str],
    ) -> Result<Option<Arc<AssetSettings>>> {
        if self.names.uses.is_empty() {
            return Ok(Some(inherited.clone()));
        }
        let mut sections = inherited.sections.clone();
        names.iter().for_each(|name| self.names.add_matching(name, &mut sections));
        if self.settings.ignores(&sections) {
            return Ok(None);
        }
        self.combine(sections).map(Some)
    }

    /// What the settings' pattern finds in a name.
    pub fn member(&mut self, settings: &AssetSettings, name: &str) -> Option<Member> {
        let pattern = settings.animation.pattern.as_ref()?;
        let member = pattern.get_ref().find(name, &settings.animation.facings);
        let used = self.patterns.entry(pattern.span().start);
        let used = used.or_insert_with(|| PatternUse::FitsNone(name.to_owned()));
        if member.is_some() {
            *used = PatternUse::Fits;
        }
        if member.as_ref().is_some_and(|member| member.facing.is_some()) {
            self.note(settings, [Scope::Facings]);
        }
        member
    }

    /// Mirror images take no settings of their own, which a glob that means one must be told.
    pub fn note_mirror_image(&mut self, name: &str) {
        for glob in self.names.set.matching(&folded(name)) {
            self.names.uses[glob].mirror_image.get_or_insert_with(|| name.to_owned());
        }
    }

    /// Notes that something with these settings is in the catalog, and what keys it can use.
    pub fn note(
        &mut self,
        settings: &AssetSettings,
        scopes: impl IntoIterator<Item = Scope> + Clone,
    ) {
        for &section in &settings.sections {
            self.scopes[section].get_or_insert_default().extend(scopes.clone());
        }
    }

    pub fn excuse(&mut self, settings: &AssetSettings) {
        self.excused.extend(&settings.sections);
        self.has_lost_files = true;
    }

    /// The globs, patterns and keys that did nothing.
    pub fn unused(&self) -> Vec<Diagnostic> {
        let mut unused = Vec::new();
        // Any name may be that of a sprite in a file which could not be read.

        for (globs, target) in [(&self.paths, Target::Paths), (&self.names, Target::Names)] {
            for GlobUse { glob, span, mirror_image, .. } in
                globs.uses.iter().filter(|one| !one.has_matched)
            {
                if target == Target::Paths || !self.has_lost_files {
                    let diagnostic = match mirror_image {
                        Some(name) => unused_match::glob_of_mirror_images(&glob.typed, name),
                        None => unused_match::unused_glob(&glob.typed, target, self.settings),
                    };
                    unused.push((span.clone(), diagnostic));
                }
            }
        }
        for place in (0..self.scopes.len()).filter(|place| !self.excused.contains(place)) {
            unused.extend(self.unused_in(place));
        }
        unused
            .into_iter()
            .map(|(span, diagnostic)| diagnostic.at(self.origin_of(span), &[]))
            .collect()
    }

    fn unused_in(&self, place: usize) -> Vec<(Range<usize>, Diagnostic)> {
        let section = &self.settings.sections[place];
        let Some(scopes) = &self.scopes[place] else { return Vec::new() };
        let unused_pattern = section.pattern().and_then(|pattern| {
            let example = match self.patterns.get(&pattern.span().start) {
                Some(PatternUse::Fits) => return None,
                Some(PatternUse::FitsNone(name)) => Some(name.as_str()),
                None => None,
            };

            Some((pattern.span(), unused_match::unused_pattern(&pattern.get_ref().typed, example)))
        });
        let applies = |scope| match scope {
            Scope::Files => section.target() == Target::Paths,
            // These follow from the pattern, which has its own finding.
            Scope::Animations | Scope::FrameTimes | Scope::Facings | Scope::FacingSets
                if unused_pattern.is_some() =>
            {
                true
            }
            _ => scopes.contains(&scope),
        };
        let keys = section.scoped_keys().filter(|key| !applies(key.scope)).map(|key| {
            let diagnostic = unused_key::out_of_scope(key.name, key.scope);
            (key.span, diagnostic)
        });
        let keys = Vec::from_iter(keys);
        unused_pattern.into_iter().chain(keys).collect()
    }

    pub fn origin_of(&self, span: Range<usize>) -> Origin {
        Origin::line(&self.settings.text.file, self.settings.text.line(span))
    }
}
