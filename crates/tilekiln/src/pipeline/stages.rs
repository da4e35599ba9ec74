//! The stages, in order.

use std::fs;
use std::time::SystemTime;

use rayon::prelude::*;

use crate::check::{Checked, Evidence};
use crate::config::Settings;
use crate::digest::Digest;
use crate::error::Result;
use crate::export::{Materials, Plan, preview};
use crate::finding::Report;
use crate::ids::{Answer, IdSources, Ids};
use crate::import::FoundFile;
use crate::lock::{Lock, Turn};
use crate::model::{Catalog, Problem};
use crate::project::Project;
use crate::publish::{Output, Purpose};
use crate::resolve::{ArtFolder, Resolved};
use crate::store::{Memo, OutputFile, Stamp, Store, drop_later};
use crate::theme::Theme;
use crate::{bake, check, export, import, pack, resolve, theme};

/// By all that a build read: its report as JSON, and the fingerprint of what it published.
const BUILDS: Memo<(String, Digest)> = Memo::new("builds");

const FILES_PER_TASK: usize = 1024;

/// What a run does with the ids that it works out.
#[derive(Clone, Copy)]
pub enum IdUse<'a> {
    Read,
    Record,
    /// It records them, with what the user has said about some.
    #[cfg_attr(not(feature = "tools"), expect(dead_code))]
    Answer(&'a Answer),
}

/// One pass over a project's files.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub project: &'a Project,
    pub settings: &'a Settings,
    pub store: &'a Store,
}

impl<'a> Run<'a> {
    /// Publishes the report alone, and only if there is an output.
    pub fn check(self, output: Option<&mut Output>) -> Result<Report> {
        let (Resolved { catalog, problems }, lock) = self.resolve_with_lock(&self.scan()?)?;
        let ids = self.ids(&catalog, &lock, IdUse::Read)?;
        let mut evidence = self.gather(&catalog, problems, &lock)?;
        let themes = theme::resolve(self.settings);
        let (checked, _) = self.judge(&mut evidence, &catalog, &ids, &themes)?;
        if let Some(output) = output {
            output.add(&self.stage_findings(&checked, output.has(preview::PAGE), output)?)?;
            output.announce(Purpose::Check);
        }
        Ok(checked.report)
    }

    /// Records ids in the lock only if it is given the project's turn.
    pub(super) fn build(self, output: &mut Output, turn: Option<&Turn>) -> Result<Report> {
        let files = self.scan()?;
        let inputs = self.digest_of_inputs(&files, turn.is_some());
        if let Some(report) = inputs.and_then(|inputs| self.already_published(inputs, output)) {
            return Ok(report);
        }
        let (Resolved { catalog, problems }, lock) = self.resolve_with_lock(&files)?;
        let report = self.build_from(&catalog, problems, lock, output, turn)?;
        // A build that has written the lock must do so again if the old one comes back.
        if let Some(inputs) = inputs
            && !report.has_errors()
            && self.digest_of_inputs(&files, turn.is_some()) == Some(inputs)
        {
            let json = serde_json::to_string(&report).expect("a report's keys are all text");
            self.store.memos.insert(&BUILDS, inputs, &(json, output.fingerprint()));
        }
        self.store.memos.save();
        drop_later((files, catalog));
        Ok(report)
    }

    fn build_from(
        self,
        catalog: &'a Catalog,
        problems: Vec<Problem>,
        lock: Lock,
        output: &mut Output,
        turn: Option<&Turn>,
    ) -> Result<Report> {
        let Self { project, settings, store } = self;
        let themes = theme::resolve(settings);

        project.progress.begin("check", 0);
        let ids =
            self.ids(catalog, &lock, if turn.is_some() { IdUse::Record } else { IdUse::Read })?;
        let mut evidence = self.gather(catalog, problems, &lock)?;
        let (checked, plan) = self.judge(&mut evidence, catalog, &ids, &themes)?;
        let findings = self.stage_findings(&checked, settings.has_preview(), output)?;
        let report = checked.report;
        // A build that fails records too, so that the next edit is compared with this one.
        if let Some(turn) = turn
            && !report.has_hidden_art()
        {
            let recorded = ids.recorded_in(&lock, store)?;
            if recorded != lock {
                recorded.write(&project.lock_file(), turn)?;
            }
        }

        let plan = || plan.map_or_else(|| self.plan(catalog, &ids, &themes), Ok);
        let materials = Materials {
            themes: &themes,
            report: &report,
            settings,
            store,
            staging: &output.staging,
        };
        if report.has_errors() {
            let has_draft = settings.has_preview() && check::fits_on_pages(&evidence);
            let draft = if has_draft { materials.draft(plan()?)? } else { Vec::new() };
            output.add(&[draft, findings].concat())?;
            return Ok(report);
        }

        let plan = plan()?;
        project.progress.begin("export", themes.len() * plan.page_count());
        let files = materials.export(plan)?;

        project.progress.begin("publish", 0);
        output.replace_all(&[files, findings].concat())?;
        Ok(report)
    }

    /// The report, and what the preview shows of it.
    fn stage_findings(
        self,
        checked: &Checked,
        with_preview: bool,
        output: &Output,
    ) -> Result<Vec<OutputFile>> {
        let has_settings = self.project.config_file().exists();
        let mut files =
            vec![export::report(checked, has_settings, &self.store.pixels, &output.staging)?];
        if with_preview {
            files.extend(preview::status(&checked.report, &output.staging)?);
        }
        Ok(files)
    }

    pub fn scan(self) -> Result<Vec<FoundFile>> {
        self.project.progress.begin("scan", 0);
        import::walk(
            &self.project.art_folder(self.settings),
            &self.project.picture_folders(self.settings),
        )
    }

    pub fn resolve(self, files: &[FoundFile]) -> Result<Resolved> {
        self.project.progress.begin("load", files.len());
        resolve::resolve(files, &self.art_folder(), self.settings, self.store)
    }

    /// The catalog, with its terrains' variants in the order that the lock has for them.
    pub fn resolve_with_lock(self, files: &[FoundFile]) -> Result<(Resolved, Lock)> {
        let mut resolved = self.resolve(files)?;
        let lock = self.project.lock(&resolved.catalog)?;
        if !lock.ids().is_empty() && resolve::has_piece_variants(&resolved.catalog) {
            let order = self.ids(&resolved.catalog, &lock, IdUse::Read)?.variant_order();
            resolve::order_variants(&mut resolved.catalog, &order, self.store)?;
        }
        Ok((resolved, lock))
    }

    pub fn gather(
        self,
        catalog: &'a Catalog,
        problems: Vec<Problem>,
        lock: &'a Lock,
    ) -> Result<Evidence<'a>> {
        Evidence::gather(catalog, problems, self.settings, lock, self.store)
    }

    pub fn ids(self, catalog: &'a Catalog, lock: &Lock, purpose: IdUse) -> Result<Ids<'a>> {
        let sources = IdSources {
            lock,
            lock_file: &self.project.shown(&self.project.lock_file()),
            out: &self.project.out_folder(self.settings),
            will_record: !matches!(purpose, IdUse::Read),
            answer: if let IdUse::Answer(answer) = purpose { Some(answer) } else { None },
        };
        Ids::assign(catalog, self.settings, sources, self.store)
    }

    pub fn art_folder(self) -> ArtFolder {
        ArtFolder::new(&self.project.shown(&self.project.art_folder(self.settings)))
    }

    /// Runs the rules. If an export may refuse something, that takes a plan, which is returned too.
    fn judge<'e>(
        self,
        evidence: &'e mut Evidence,
        catalog: &'a Catalog,
        ids: &'a Ids<'a>,
        themes: &[Theme],
    ) -> Result<(Checked<'e>, Option<Plan<'a>>)> {
        evidence.problems.extend(ids.problems.iter().cloned());
        let mut plan = None;
        if export::can_refuse(catalog, self.settings) && check::fits_on_pages(evidence) {
            let plan = plan.insert(self.plan(catalog, ids, themes)?);
            evidence.problems.extend(export::problems(plan, self.settings, self.store)?);
        }
        Ok((check::check(evidence), plan))
    }

    fn plan(self, catalog: &'a Catalog, ids: &'a Ids<'a>, themes: &[Theme]) -> Result<Plan<'a>> {
        let Self { project, settings, store } = self;
        project.progress.begin("bake", 0);
        let baked = bake::bake(catalog, themes, settings, store)?;

        project.progress.begin("pack", 0);
        let constraints = export::constraints(catalog, settings);
        let layout = pack::pack(&baked.items, &constraints, &settings.atlas, &store.memos);
        Ok(Plan::new(catalog, baked, layout, ids, settings))
    }

    /// `None` while any file is too fresh for its stamp to be trusted.
    fn digest_of_inputs(self, files: &[FoundFile], records_ids: bool) -> Option<Digest> {
        let options = (
            self.art_folder(),
            self.project.deny_warnings,
            self.project.config_file().exists(),
            records_ids,
            self.settings.commands.plain(""),
        );
        let digest = |files: &[FoundFile]| {
            let stamped = files.iter().map(|file| Some((file.path.as_os_str(), file.stamp?)));
            Some(Digest::of(stamped.collect::<Option<Vec<_>>>()?))
        };
        let stamps = files.par_chunks(FILES_PER_TASK).map(digest).collect::<Option<Vec<_>>>()?;
        let lock = match fs::metadata(self.project.stored_lock_file()) {
            Ok(file) => Some(Stamp::settled(&file, SystemTime::now())?),
            Err(_) => None,
        };
        Some(Digest::of((stamps, &self.settings.text, lock, options)))
    }

    fn already_published(self, inputs: Digest, output: &Output) -> Option<Report> {
        let (report, published) = self.store.memos.get(&BUILDS, inputs)?;
        (published == output.fingerprint()).then(|| serde_json::from_str(&report).ok())?
    }
}
