//! The stages of the pipeline, in order. Each runs once, and reads only the results of earlier
//! ones.
//!
//! Ids are the numbers that map editors know the art by. The lock file, beside the settings,
//! records them.

use tilekiln_atlas::bake::bake;
use tilekiln_atlas::pack::pack;
use tilekiln_atlas::render::{Copies, Renderer, render_pages};
use tilekiln_atlas::theme;
use tilekiln_check::{Checked, check};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::finding::{Level, Report, Rule};
use tilekiln_core::store::{DropLater, OutputFile};
use tilekiln_export::{Atlas, ExportContext, can_refuse, constraints, diagnose, export};
use tilekiln_import::scan::FoundFile;
use tilekiln_import::{IdUse, Resolved};
use tilekiln_model::lock::Turn;
use tilekiln_web::{preview, report};

use super::Run;
use crate::publish::{Output, Purpose};

/// How far a run goes.
enum Goal<'a> {
    /// Finds everything that a build would, and publishes the report if there is an output folder.
    Check(Option<&'a mut Output>),
    /// Publishes the art too. New ids are recorded in the lock file only with a [`Turn`], the guard
    /// for changing that file.
    Build(&'a mut Output, Option<&'a Turn>),
}

impl Run<'_> {
    /// Runs every stage after the scan, as far as the goal needs and the findings allow.
    fn run_stages(self, files: &[FoundFile], goal: Goal) -> Result<Report> {
        let Self { project, settings, store } = self;
        // `DropLater` frees a large value on an idle thread.
        let resolved =
            DropLater::new(self.import_and_resolve(files, project.lock()?, goal.id_use())?);
        let catalog = &resolved.catalog;

        let inspected = self.inspect(&resolved)?;
        let mut diagnostics = check(&inspected);
        if !self.needs_layout(&diagnostics, &goal) {
            return self.publish(
                Checked::new(&inspected, diagnostics),
                Vec::new(),
                &resolved,
                goal,
            );
        }

        project.progress.begin("bake", 0);
        let themes = theme::resolve(settings);
        let baked = bake(catalog, &themes, settings, store)?;

        project.progress.begin("pack", 0);
        let layout =
            pack(&baked.items, &constraints(catalog, settings), &settings.atlas, &store.memos);
        let mut context = ExportContext::new(catalog, &baked, &layout, settings)?;
        // Adds what the chosen exports can't write.
        diagnostics.extend(diagnose(&context));
        let checked = Checked::new(&inspected, diagnostics);
        let has_errors = checked.report.has_errors();
        let staging = match &goal {
            // Art that has errors is still rendered, if the preview is to show it.
            Goal::Build(output, _) if !has_errors || settings.has_preview() => &output.staging,
            _ => return self.publish(checked, Vec::new(), &resolved, goal),
        };

        project.progress.begin("export", themes.len() * layout.pages.len());
        let renderers = Vec::from_iter(themes.iter().map(|theme| Renderer {
            items: &baked.items,
            theme,
            store,
            staging,
        }));
        // The copies are the pages in other scales and formats.
        let copies = if has_errors { Copies::None } else { Copies::All };
        let mut art =
            context.add_pages(render_pages(&renderers, &layout, &settings.atlas, copies)?);
        if !has_errors {
            art.extend(export(&mut context, &renderers, store, staging)?);
        }
        if settings.has_preview() {
            art.extend(preview::art(&Atlas::of_each_theme(&context, &renderers), &checked.report)?);
        }
        let _manifest = DropLater::new(context.manifest);

        self.publish(checked, art, &resolved, goal)
    }

    /// Checks the art, and publishes the report to `output` if that is given.
    pub fn check(self, output: Option<&mut Output>) -> Result<Report> {
        self.run_stages(&self.scan()?, Goal::Check(output))
    }

    /// Builds the art. Records ids in the lock file only if `turn` is given. If the inputs and the
    /// output are unchanged since a successful build, only returns that build's report.
    pub(super) fn build(self, output: &mut Output, turn: Option<&Turn>) -> Result<Report> {
        let files = DropLater::new(self.scan()?);
        let inputs = self.digest_of_inputs(&files, turn.is_some());
        if let Some(report) = inputs.and_then(|inputs| self.earlier_report(inputs, output)) {
            return Ok(report);
        }
        let report = self.run_stages(&files, Goal::Build(output, turn))?;
        // Writing the lock file changes the inputs. Such a build is not cached, because it would
        // have to write the lock file again if the old one were restored.
        if let Some(inputs) = inputs
            && !report.has_errors()
            && self.digest_of_inputs(&files, turn.is_some()) == Some(inputs)
        {
            self.remember_build(inputs, &report, output);
        }
        self.store.memos.save();
        Ok(report)
    }

    /// Whether the art has to be baked (its terrains' tiles generated) and packed into atlas pages,
    /// and can be. A run that renders nothing still needs that if an export may refuse the result.
    fn needs_layout(self, diagnostics: &[Diagnostic], goal: &Goal) -> bool {
        let settings = self.settings;
        if diagnostics.iter().any(|diagnostic| diagnostic.rule == Rule::SpriteTooLarge) {
            return false;
        }
        let has_errors = diagnostics
            .iter()
            .any(|diagnostic| settings.level(diagnostic.rule, &diagnostic.allow) == Level::Error);
        let will_render =
            matches!(goal, Goal::Build(..)) && (!has_errors || settings.has_preview());
        will_render || can_refuse(settings)
    }

    /// Runs the last stage: puts the report and `art`, which is in the staging folder so far, in
    /// the output folder, and new ids in the lock file. Only a build with no errors replaces the
    /// earlier output. Art with errors goes beside it, as the preview's draft.
    fn publish(
        self,
        checked: Checked,
        mut art: Vec<OutputFile>,
        resolved: &Resolved,
        goal: Goal,
    ) -> Result<Report> {
        match goal {
            Goal::Check(None) => {}
            Goal::Check(Some(output)) => {
                output.add(&self.stage_findings(&checked, output.has(preview::PAGE), output)?)?;
                output.announce(Purpose::Check);
            }
            Goal::Build(output, turn) => {
                self.project.progress.begin("publish", 0);
                let findings =
                    self.stage_findings(&checked, self.settings.has_preview(), output)?;
                // A build that fails records ids too, so that the next edit is compared with this
                // one. It records none while an unreadable file may hide some art.
                if let Some((turn, lines)) = turn.zip(resolved.id_lines.as_ref())
                    && !checked.report.has_hidden_art()
                {
                    let lock = lines.added_to(&resolved.lock);
                    if lock != resolved.lock {
                        lock.write(&self.project.lock_file(), turn)?;
                    }
                }
                if checked.report.has_errors() {
                    for file in &mut art {
                        file.path.insert_str(0, preview::DRAFT);
                    }
                    output.add(&[art, findings].concat())?;
                } else {
                    output.replace_all(&[art, findings].concat())?;
                }
            }
        }
        Ok(checked.report)
    }

    /// Writes the report to the staging folder and, if `with_preview` is set, the preview page and
    /// its list of findings too.
    fn stage_findings(
        self,
        checked: &Checked,
        with_preview: bool,
        output: &Output,
    ) -> Result<Vec<OutputFile>> {
        let has_settings = self.project.config_file().exists();
        let mut files =
            vec![report::write(checked, has_settings, &self.store.pixels, &output.staging)?];
        if with_preview {
            files.extend(preview::status(&checked.report, &output.staging)?);
        }
        Ok(files)
    }
}

impl Goal<'_> {
    fn id_use(&self) -> IdUse<'static> {
        match self {
            Self::Build(_, Some(_)) => IdUse::Record,
            _ => IdUse::Read,
        }
    }
}
