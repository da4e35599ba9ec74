//! The interface of an exporter. Each exporter declares up front what it requires of the atlas
//! layout and what it can't write. The packer then needs no knowledge of exporters, and `check`
//! finds everything that `build` would refuse.

use tilekiln_atlas::pack::Constraints;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_core::wording::did_you_mean;
use tilekiln_model::catalog::Catalog;
use tilekiln_model::config::{Export, Settings};

use crate::{Atlas, EXPORTERS, ExportContext};

pub struct Exporter {
    /// The exporter's name in the `exports` setting.
    pub name: &'static str,
    /// The program that reads the exported files, as messages name it.
    pub reader: &'static str,
    pub draws_rotated_sprites: bool,
    pub needs_each_animation_on_one_page: bool,
    /// Finds what the exporter can't write, or can't write on every operating system. `None` if the
    /// exporter can write anything.
    pub diagnose: Option<fn(&ExportContext) -> Vec<Diagnostic>>,
    /// Writes one theme's files to the staging folder, from which they are later published.
    pub write: fn(&Atlas) -> Result<Vec<OutputFile>>,
}

/// Returns every name that the `exports` setting may list.
pub fn export_names() -> Vec<&'static str> {
    [Export::PREVIEW].into_iter().chain(EXPORTERS.iter().map(|exporter| exporter.name)).collect()
}

/// Returns the exporters that the settings ask for.
pub fn chosen(settings: &Settings) -> impl Iterator<Item = &'static Exporter> {
    EXPORTERS.iter().filter(|exporter| settings.exports.contains_key(exporter.name))
}

/// Rejects an unknown export name, and settings that an export can't work with whatever the art is.
pub fn validate(settings: &Settings) -> Result<()> {
    let names = export_names();
    for (typed, span) in &settings.exports {
        if !names.contains(&typed.as_str()) {
            let help = did_you_mean(typed, names.iter().copied())
                .unwrap_or_else(|| format!("choose from {}", names.join(", ")));
            return Err(settings
                .text
                .error(span.clone(), format!("unknown name `{typed}`"))
                .help(help));
        }
    }
    for exporter in chosen(settings) {
        if settings.atlas.rotate && !exporter.draws_rotated_sprites {
            let message = format!("{} can't draw rotated sprites", exporter.reader);
            let help = "set `rotate = false` under `[atlas]`, or take this export out";
            return Err(settings
                .text
                .error(settings.exports[exporter.name].clone(), message)
                .help(help));
        }
    }
    Ok(())
}

/// Returns what the chosen exporters require of the layout.
pub fn constraints(catalog: &Catalog, settings: &Settings) -> Constraints {
    let mut constraints = Constraints::default();
    if chosen(settings).any(|exporter| exporter.needs_each_animation_on_one_page) {
        for animation in &catalog.animations {
            constraints
                .together
                .push(animation.frames.iter().map(|(sprite, _)| sprite.index()).collect());
        }
    }
    constraints
}

/// Returns whether [`diagnose`] can find anything. If not, a check has no need to generate the
/// terrains' tiles and pack the atlas.
pub fn can_refuse(settings: &Settings) -> bool {
    chosen(settings).any(|exporter| exporter.diagnose.is_some())
}

/// Finds what the chosen exporters can't write.
pub fn diagnose(context: &ExportContext) -> Vec<Diagnostic> {
    chosen(context.settings)
        .filter_map(|exporter| exporter.diagnose)
        .flat_map(|diagnose| diagnose(context))
        .collect()
}
