//! The check stage of the tilekiln pipeline: the rules, and the remedies for what they find.
//!
//! [`CheckContext::gather`] measures the catalog (all imported art and maps), [`check`] runs every
//! rule on that, and [`Checked::new`] turns the diagnostics of all stages into the report.
//!
//! This crate is internal, and may change in any release. Programs should depend on `tilekiln`.

mod acceptance;
mod base_analysis;
mod causes;
mod checked;
mod consequences;
mod context;
mod edges;
mod filled_slots;
mod flawed_tiles;
mod guard;
mod inspection;
mod map_analysis;
mod margins;
mod remedy;
mod renames;
mod rules;
mod shared_offset;
mod sheet_analysis;
mod slope_analysis;
mod subject;
mod tokens;
mod wide_art;

pub use acceptance::{Comparison, Move};
pub use base_analysis::BaseAnalysis;
pub use causes::{Cause, Setting};
pub use checked::Checked;
pub use context::CheckContext;
pub use flawed_tiles::{FlawedTile, ShownTile};
pub use guard::unaccepted_drawings;
pub use inspection::{Inspection, Role};
pub use remedy::{Edit, ManualFix, Remedy};
pub use shared_offset::is_setting;
pub use slope_analysis::WrongSlope;
pub use subject::InspectedDrawing;

use rayon::prelude::*;
use tilekiln_core::diagnostic::Diagnostic;

/// Runs every rule, and returns their diagnostics followed by those of the earlier stages. No rule
/// is skipped because another failed, so one run reports every fault.
pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let checks = rules::CHECKS.par_iter().with_max_len(1);
    let found = Vec::from_par_iter(checks.map(|check| match check {
        Some(check) => check(context),
        None => Vec::new(),
    }));
    found.into_iter().flatten().chain(context.earlier_diagnostics.iter().cloned()).collect()
}
