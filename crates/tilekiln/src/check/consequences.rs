//! A cause is reported without the violations that only follow from it.

use std::collections::HashSet;
use std::ptr;

use super::Inspection;
use super::violation::Violation;
use crate::finding::{Level, Rule};

/// Each violation is removed only for an error, so a build that would fail still does.
pub fn remove(violations: &mut Vec<(Rule, Level, Violation)>) {
    let (mut has_errors, mut is_art_hidden, mut failed) = (false, false, HashSet::new());
    for (rule, level, violation) in &*violations {
        if *level == Level::Error && !matches!(rule, Rule::ArtUnaccepted | Rule::IdUnaccepted) {
            has_errors = true;
            is_art_hidden |= rule.hides_art();
            failed.extend(inspection_of(violation));
        }
    }
    violations.retain(|(rule, _, violation)| {
        if violation.presumes_all_art && is_art_hidden {
            return false;
        }
        match rule {
            // Art that has an error is to be mended, and not accepted.
            Rule::ArtUnaccepted => {
                inspection_of(violation).is_none_or(|art| !failed.contains(&art))
            }
            // A build that fails exports no id.
            Rule::IdUnaccepted => !has_errors,
            _ => true,
        }
    });
}

fn inspection_of<'a>(violation: &Violation<'a>) -> Option<*const Inspection<'a>> {
    violation.subject?.inspection.map(ptr::from_ref)
}
