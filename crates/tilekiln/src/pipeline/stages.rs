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
use tilekiln_core::store::{DropLater, OutputFile, Staging};
use tilekiln_export::{Atlas, ExportContext, can_refuse, constraints, diagnose, export};
use tilekiln_import::{IdUse, Resolved};
use tilekiln_model::catalog::Map;
use tilekiln_model::lock::Turn;
use tilekiln_web::{preview, report};

use super::Run;
use crate::publish::{Output, Purpose};

/// How far a run goes.
#[derive(Clone, Copy)]
enum Goal<'a> {
    /// Finds everything that a build would.
    Check,
    /// Makes the output too, in the staging folder.
    Build(&'a Staging),
    /// Makes the pages and the preview's data, and nothing that only a game needs.
    #[cfg_attr(not(feature = "tools"), expect(dead_code))]
    Show(&'a Staging),
    /// Makes one picture of a map, in the theme of this name.
    #[cfg_attr(not(feature = "tools"), expect(dead_code))]
    Draw(&'a Staging, &'a Map, &'a str),
}

impl Run<'_> {
    /// Runs the stages that follow `resolve`, as far as the goal needs and the findings allow. Calls
    /// `finish` with the findings and the files that were made.
    fn run_stages<T>(
        self,
        resolved: &Resolved,
        goal: Goal,
        finish: impl FnOnce(Checked, Vec<OutputFile>) -> Result<T>,
    ) -> Result<T> {
        let Self { project, settings, store } = self;
        let catalog = &resolved.catalog;
        let inspected = self.inspect(resolved)?;
        let mut diagnostics = check(&inspected);
        if !self.needs_layout(&diagnostics, goal) {
            return finish(Checked::new(&inspected, diagnostics), Vec::new());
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
        let Some(staging) = self.staging_for(goal, has_errors) else {
            return finish(checked, Vec::new());
        };

        project.progress.begin("export", themes.len() * layout.pages.len());
        let renderers = Vec::from_iter(themes.iter().map(|theme| Renderer {
            items: &baked.items,
            theme,
            store,
            staging,
        }));
        if let Goal::Draw(_, map, theme) = goal {
            let mut atlases = Atlas::of_each_theme(&context, &renderers);
            atlases.retain(|atlas| atlas.renderer.theme.name() == theme);
            let pictures = atlases.iter().map(|atlas| preview::picture(map, atlas));
            return finish(checked, pictures.collect::<Result<_>>()?);
        }
        let is_for_game = matches!(goal, Goal::Build(_)) && !has_errors;
        // The copies are the pages in other scales and formats.
        let copies = if is_for_game { Copies::All } else { Copies::None };
        let mut art =
            context.add_pages(render_pages(&renderers, &layout, &settings.atlas, copies)?);
        if is_for_game {
            art.extend(export(&mut context, &renderers, store, staging)?);
        }
        if settings.has_preview() || matches!(goal, Goal::Show(_)) {
            let atlases = Atlas::of_each_theme(&context, &renderers);
            art.extend(preview::art(&atlases, &checked.report, is_for_game)?);
        }
        // `DropLater` frees a large value on an idle thread.
        let _manifest = DropLater::new(context.manifest);
        finish(checked, art)
    }

    /// Finds everything that a build would, and returns what `read` makes of that.
    #[cfg(feature = "tools")]
    pub fn examine<T>(
        self,
        resolved: &Resolved,
        read: impl FnOnce(&Checked) -> Result<T>,
    ) -> Result<T> {
        self.run_stages(resolved, Goal::Check, |checked, _| read(&checked))
    }

    /// Returns the findings, and stages the files that the editor's page loads.
    #[cfg(feature = "tools")]
    pub fn show(self, resolved: &Resolved, staging: &Staging) -> Result<(Report, Vec<OutputFile>)> {
        self.run_stages(resolved, Goal::Show(staging), |checked, mut files| {
            files.push(preview::status(&checked.report, staging)?);
            Ok((checked.report, files))
        })
    }

    /// Returns the findings, and a PNG of one map in one theme. There is no PNG if the art can't be
    /// packed.
    #[cfg(feature = "tools")]
    pub fn draw(
        self,
        resolved: &Resolved,
        map: &Map,
        theme: &str,
    ) -> Result<(Report, Option<Vec<u8>>)> {
        let staging = Staging::in_memory();
        self.run_stages(resolved, Goal::Draw(&staging, map, theme), |checked, files| {
            let png = files.first().map(|file| staging.get(file.content)).transpose()?;
            Ok((checked.report, png))
        })
    }

    /// Checks the art, and publishes the report to `output` if that is given.
    pub fn check(self, output: Option<&mut Output>) -> Result<Report> {
        let resolved = self.import_and_resolve(&self.scan()?, self.project.lock()?, IdUse::Read)?;
        self.run_stages(&DropLater::new(resolved), Goal::Check, |checked, _| {
            if let Some(output) = output {
                output.add(&self.stage_findings(
                    &checked,
                    output.has(preview::PAGE),
                    &output.staging,
                )?)?;
                output.announce(Purpose::Check);
            }
            Ok(checked.report)
        })
    }

    /// Builds the art. Records ids in the lock file only if `turn` is given. If the inputs and the
    /// output are unchanged since a successful build, only returns that build's report.
    pub(super) fn build(self, output: &mut Output, turn: Option<&Turn>) -> Result<Report> {
        let files = DropLater::new(self.scan()?);
        let inputs = self.digest_of_inputs(&files, turn.is_some());
        if let Some(report) = inputs.and_then(|inputs| self.earlier_report(inputs, output)) {
            return Ok(report);
        }
        let id_use = if turn.is_some() { IdUse::Record } else { IdUse::Read };
        let resolved =
            DropLater::new(self.import_and_resolve(&files, self.project.lock()?, id_use)?);
        let staging = &output.staging;
        let (report, art, findings) =
            self.run_stages(&resolved, Goal::Build(staging), |checked, art| {
                self.project.progress.begin("publish", 0);
                let findings =
                    self.stage_findings(&checked, self.settings.has_preview(), staging)?;
                Ok((checked.report, art, findings))
            })?;
        // A build that fails records ids too, so that the next edit is compared with this one. It
        // records none while an unreadable file may hide some art.
        if let Some((turn, lines)) = turn.zip(resolved.id_lines.as_ref())
            && !report.has_hidden_art()
        {
            let lock = lines.added_to(&resolved.lock);
            if lock != resolved.lock {
                lock.write(&self.project.lock_file(), turn)?;
            }
        }
        publish(&report, art, findings, output)?;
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
    fn needs_layout(self, diagnostics: &[Diagnostic], goal: Goal) -> bool {
        let settings = self.settings;
        if diagnostics.iter().any(|diagnostic| diagnostic.rule == Rule::SpriteTooLarge) {
            return false;
        }
        let has_errors = diagnostics
            .iter()
            .any(|diagnostic| settings.level(diagnostic.rule, &diagnostic.allow) == Level::Error);
        self.staging_for(goal, has_errors).is_some() || can_refuse(settings)
    }

    /// Returns where the art is to be rendered, or `None` if it is not. Art that has errors is still
    /// rendered, if a page is to show it.
    fn staging_for(self, goal: Goal<'_>, has_errors: bool) -> Option<&Staging> {
        match goal {
            Goal::Build(staging) if !has_errors || self.settings.has_preview() => Some(staging),
            Goal::Show(staging) | Goal::Draw(staging, ..) => Some(staging),
            Goal::Build(_) | Goal::Check => None,
        }
    }

    /// Writes the report to the staging folder and, if `with_preview` is set, the preview page and
    /// its list of findings too.
    fn stage_findings(
        self,
        checked: &Checked,
        with_preview: bool,
        staging: &Staging,
    ) -> Result<Vec<OutputFile>> {
        let has_settings = self.project.config_file().exists();
        let mut files = vec![report::write(checked, has_settings, &self.store.pixels, staging)?];
        if with_preview {
            files.extend([preview::page(staging)?, preview::status(&checked.report, staging)?]);
        }
        Ok(files)
    }
}

/// Runs the last stage, which moves the staged files to the output folder. Only a build with no errors
/// replaces the earlier output. Art with errors goes beside it, as the preview's draft.
fn publish(
    report: &Report,
    mut art: Vec<OutputFile>,
    findings: Vec<OutputFile>,
    output: &mut Output,
) -> Result<()> {
    if !report.has_errors() {
        return output.replace_all(&[art, findings].concat());
    }
    for file in &mut art {
        file.path.insert_str(0, preview::DRAFT);
    }
    output.add(&[art, findings].concat())
}
