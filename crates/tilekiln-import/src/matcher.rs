//! Finds the `[[assets]]` sections that match a file's path or a sprite's name, and reports the
//! globs, patterns and keys that had no effect. The rest of the pipeline sees only the merged
//! settings, never the sections' globs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::names::{case_folded, split_extension, split_variant};
use tilekiln_core::origin::Origin;
use tilekiln_model::config::{AssetSettings, Glob, GlobSet, Member, Scope, Settings, Target};

use crate::rules::{unused_key, unused_match};

/// Matches paths and names against the settings, and records which settings were used. A section is
/// identified by its index in `settings.sections`.
pub struct Matcher<'a> {
    pub settings: &'a Settings,
    paths: Globs<'a>,
    names: Globs<'a>,
    /// The merged settings for each list of sections, so that art with the same list shares them.
    combined: HashMap<Vec<usize>, Arc<AssetSettings>>,
    /// For each section, the scopes (kinds of art) of everything that it matches in the catalog
    /// (the project's imported art). `None` if it matches nothing there.
    scopes: Vec<Option<BTreeSet<Scope>>>,
    /// The sections that match an unreadable file. Their keys are never reported as unused, since
    /// their effect is unknown.
    excused: BTreeSet<usize>,
    has_unreadable_files: bool,
    /// Whether each animation pattern has matched a name, keyed by the pattern's byte offset in the
    /// settings file.
    patterns: BTreeMap<usize, PatternUse>,
}

enum PatternUse {
    Matched,
    /// No name has matched the pattern. Holds the first name that was tried.
    NeverMatched(String),
}

/// The globs of all the sections that match paths, or of all that match names, in file order.
struct Globs<'a> {
    set: GlobSet<'a>,
    uses: Vec<GlobUse<'a>>,
}

/// A glob, where it is written, and whether it has matched anything.
struct GlobUse<'a> {
    glob: &'a Glob,
    span: Range<usize>,
    section: usize,
    has_matched: bool,
    /// The name of the first mirror image (a sprite made by flipping another) that the glob
    /// matches.
    mirror_image: Option<String>,
}

impl<'a> Globs<'a> {
    fn new(settings: &'a Settings, target: Target) -> Self {
        let mut uses = Vec::new();
        for (section, table) in settings.sections.iter().enumerate() {
            if table.target() != target {
                continue;
            }
            uses.extend(table.globs().map(|(glob, span)| GlobUse {
                glob,
                span,
                section,
                has_matched: false,
                mirror_image: None,
            }));
        }
        Self { set: GlobSet::new(uses.iter().map(|usage| usage.glob).collect()), uses }
    }

    /// Adds the sections that match `text` to `sections`, which stays sorted and free of
    /// duplicates.
    fn add_matching(&mut self, text: &str, sections: &mut Vec<usize>) {
        if self.uses.is_empty() {
            return;
        }
        for glob in self.set.matching(&case_folded(text)) {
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
            has_unreadable_files: false,
            patterns: BTreeMap::new(),
        }
    }

    /// Returns the indices of the sections that match this path.
    pub fn sections_for_path(&mut self, path: &str) -> Vec<usize> {
        let mut sections = Vec::new();
        self.paths.add_matching(path, &mut sections);

        // The settings for `grass.png` also apply to its variant `grass~2.png`.
        let (stem, extension) = split_extension(path);
        if let Some((original, _)) = split_variant(stem) {
            self.paths.add_matching(&format!("{original}.{extension}"), &mut sections);
        }
        sections
    }

    /// Merges the settings of these sections. The result is cached.
    pub fn combine(&mut self, sections: Vec<usize>) -> Result<Arc<AssetSettings>> {
        if let Some(known) = self.combined.get(&sections) {
            return Ok(known.clone());
        }
        let combined = Arc::new(self.settings.combine(&sections)?);
        self.combined.insert(sections, combined.clone());
        Ok(combined)
    }

    /// Returns `inherited` merged with the sections that match any of `names`, or `None` if those
    /// sections say to ignore the art.
    pub fn named(
        &mut self,
        inherited: &Arc<AssetSettings>,
        names: &[&str],
    ) -> Result<Option<Arc<AssetSettings>>> {
        if self.names.uses.is_empty() {
            return Ok(Some(inherited.clone()));
        }
        let mut sections = inherited.sections.clone();
        for name in names {
            self.names.add_matching(name, &mut sections);
        }
        if self.settings.ignores(&sections) {
            return Ok(None);
        }
        self.combine(sections).map(Some)
    }

    /// Like [`Matcher::named`], for a sprite of a file with these settings. `own_section` has the
    /// sprite's own keys, if it is a region that the settings list.
    pub fn of_piece(
        &mut self,
        file: &Arc<AssetSettings>,
        own_section: Option<usize>,
        name: &str,
    ) -> Result<Option<Arc<AssetSettings>>> {
        let Some(own_section) = own_section else { return self.named(file, &[name]) };
        let mut sections = file.sections.clone();
        sections.insert(sections.partition_point(|&index| index < own_section), own_section);
        self.names.add_matching(name, &mut sections);
        if self.settings.ignores(&sections) {
            return Ok(None);
        }
        self.combine(sections).map(Some)
    }

    /// Parses `name` with the animation pattern in `settings`, into a facing (a direction), a frame
    /// number and the rest of the name. `None` if there is no pattern or it does not match. It also
    /// records that the pattern was tried and whether it matched, for the report of unused
    /// settings.
    pub fn member(&mut self, settings: &AssetSettings, name: &str) -> Option<Member> {
        let pattern = settings.animation.pattern.as_ref()?;
        let member = pattern.get_ref().find(name, &settings.animation.facings);
        let used = self.patterns.entry(pattern.span().start);
        let used = used.or_insert_with(|| PatternUse::NeverMatched(name.to_owned()));
        if member.is_some() {
            *used = PatternUse::Matched;
        }
        if member.as_ref().is_some_and(|member| member.facing.is_some()) {
            self.note(settings, [Scope::Facings]);
        }
        member
    }

    /// Records the globs that match a mirror image. Mirror images take no settings of their own,
    /// and the warning for a glob that matches nothing else explains that.
    pub fn note_mirror_image(&mut self, name: &str) {
        for glob in self.names.set.matching(&case_folded(name)) {
            self.names.uses[glob].mirror_image.get_or_insert_with(|| name.to_owned());
        }
    }

    /// Records that the catalog has art with these settings, which can use the keys of `scopes`.
    pub fn note(
        &mut self,
        settings: &AssetSettings,
        scopes: impl IntoIterator<Item = Scope> + Clone,
    ) {
        for &section in &settings.sections {
            self.scopes[section].get_or_insert_default().extend(scopes.clone());
        }
    }

    /// Records that a file with these settings could not be read, so that the settings which might
    /// have applied to it are not reported as unused.
    pub fn note_unreadable_file(&mut self, settings: &AssetSettings) {
        self.excused.extend(&settings.sections);
        self.has_unreadable_files = true;
    }

    /// Returns a diagnostic for each glob, pattern and key that had no effect.
    pub fn unused(&self) -> Vec<Diagnostic> {
        let mut unused = Vec::new();
        for (globs, target) in [(&self.paths, Target::Paths), (&self.names, Target::Names)] {
            for GlobUse { glob, span, mirror_image, .. } in
                globs.uses.iter().filter(|usage| !usage.has_matched)
            {
                // A glob for names might have matched a sprite in an unreadable file.
                if target == Target::Paths || !self.has_unreadable_files {
                    let diagnostic = match mirror_image {
                        Some(name) => unused_match::glob_of_mirror_images(&glob.typed, name),
                        None => unused_match::unused_glob(&glob.typed, target, self.settings),
                    };
                    unused.push((span.clone(), diagnostic));
                }
            }
        }
        for index in (0..self.scopes.len()).filter(|index| !self.excused.contains(index)) {
            unused.extend(self.unused_in_section(index));
        }
        unused
            .into_iter()
            .map(|(span, diagnostic)| diagnostic.at(self.origin_of(span), &[]))
            .collect()
    }

    /// Returns diagnostics, with their spans, for the unused pattern and keys of one section.
    fn unused_in_section(&self, index: usize) -> Vec<(Range<usize>, Diagnostic)> {
        let section = &self.settings.sections[index];
        let Some(scopes) = &self.scopes[index] else { return Vec::new() };
        let unused_pattern = section.pattern().and_then(|pattern| {
            let example = match self.patterns.get(&pattern.span().start) {
                Some(PatternUse::Matched) => return None,
                Some(PatternUse::NeverMatched(name)) => Some(name.as_str()),
                None => None,
            };

            Some((pattern.span(), unused_match::unused_pattern(&pattern.get_ref().typed, example)))
        });
        let applies = |scope| match scope {
            Scope::Files => section.target() == Target::Paths,
            // These keys are unused only because the pattern is, and that is reported already.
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

    /// Returns the file and line of a byte range in the settings.
    pub fn origin_of(&self, span: Range<usize>) -> Origin {
        Origin::line(&self.settings.text.file, self.settings.text.line(span))
    }
}
