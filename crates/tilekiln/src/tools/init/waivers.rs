//! Waives the rules that the art still breaks, as narrowly as a short settings file allows.
//!
//! To waive a rule is to turn its check off for some sprites. That is never done for a sprite whose
//! place is a guess, because the finding may be about the guess and not about the art.

use std::collections::{BTreeSet, HashMap};

use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::tally::commonest;
use tilekiln_core::wording::{counted, position};
use tilekiln_model::config::{Key, MAX_PAGE_SIDE};
use tilekiln_runtime::Offset;

use super::draft::Draft;
use super::generalise::{Choices, cost};
use super::survey::{Survey, names};

/// The rules that are waived for single sprites, and what breaking each means.
const WAIVABLE: [(Rule, &str); 7] = [
    (Rule::BaseOffGrid, "the base is off its place"),
    (Rule::BaseSuspect, "the edges are like a base of another size"),
    (Rule::BaseOverhang, "the art hangs below its base"),
    (Rule::AnchorOffCentre, "the pivot is not the base's centre"),
    (Rule::AnchorOffArt, "the anchor is off the art"),
    (Rule::AxisOffAnchor, "the facings don't turn about the anchor"),
    (Rule::FrameJump, "a frame jumps"),
];

/// The waivable rules that one sprite breaks.
#[derive(Clone, Default)]
struct BrokenRules {
    rules: BTreeSet<Rule>,
    /// How far the sprite's base (the diamond of ground that it stands on) is from its place on the
    /// grid, in pixels, if it is off.
    off_grid: Option<Offset>,
}

/// Checks the art, and adds to the draft settings the waivers and the atlas page size that it needs
/// to pass. `IncompleteSet`, `CanvasOffGrid` and `OddWidth` are turned off for all art. Other rules
/// that are not in `WAIVABLE` are left to fail.
pub fn infer(survey: &Survey, draft: &mut Draft) -> Result<()> {
    let checked = survey.check();
    let mut by_name = HashMap::<_, BrokenRules>::new();
    for (finding, subject) in checked.report.findings.iter().zip(&checked.drawings) {
        if finding.rule == Rule::IncompleteSet {
            draft.relaxed.insert(finding.rule);
        }
        let Some(artwork) = subject.and_then(|subject| Some(subject.inspection?.artwork)) else {
            continue;
        };
        match finding.rule {
            Rule::CanvasOffGrid | Rule::OddWidth => _ = draft.relaxed.insert(finding.rule),
            Rule::SpriteTooLarge => {
                let side = artwork.canvas().width.max(artwork.canvas().height);
                let enough = (side as u32 + 2).next_power_of_two();
                draft.max_size = draft.max_size.max(Some(enough.min(MAX_PAGE_SIDE as u32)));
            }
            rule if WAIVABLE.iter().any(|&(waivable, _)| waivable == rule) => {
                let broken = by_name.entry(&*artwork.name).or_default();
                broken.rules.insert(rule);
                if rule == Rule::BaseOffGrid {
                    broken.off_grid = broken.off_grid.or(finding.offset);
                }
            }
            _ => {}
        }
    }
    let (guessed, by_name): (HashMap<_, _>, HashMap<_, _>) =
        by_name.into_iter().partition(|(name, _)| draft.guessed.contains(*name));
    let failing =
        Vec::from_iter(survey.sprites.iter().filter(|sprite| guessed.contains_key(sprite.name)));
    draft.ask(
        "some sprites break a rule as they are guessed to stand. `tilekiln check` says how.",
        &failing,
    );

    let broken = Vec::from_iter(
        survey.sprites.iter().map(|sprite| by_name.get(sprite.name).cloned().unwrap_or_default()),
    );
    let mut values = vec![BTreeSet::new()];
    values.extend(commonest(
        broken.iter().map(|sprite| sprite.rules.clone()).filter(|rules| !rules.is_empty()),
    ));
    let cost = |sprite: usize, waived: &BTreeSet<Rule>| {
        let hides_a_guess = guessed
            .get(survey.sprites[sprite].name)
            .is_some_and(|own| !own.rules.is_disjoint(waived));
        if broken[sprite].rules.is_subset(waived) && !hides_a_guess {
            waived.difference(&broken[sprite].rules).count() as u64 * cost::WRONG
        } else {
            cost::FORBIDDEN
        }
    };
    let found = Choices { values: &values, can_restore: true, cost: &cost }
        .generalise(&names(&survey.sprites), draft.thrift);
    draft.waived = found.values.iter().filter(|rules| !rules.is_empty()).count();
    for rule in &found.rules {
        let waived_sprites = Vec::from_iter(
            rule.sprites
                .iter()
                .map(|&sprite| &broken[sprite])
                .filter(|sprite| !sprite.rules.is_empty()),
        );
        let waived = Vec::from_iter(rule.value.iter().copied());
        draft.add_for_sprites(
            &reason(rule.value, &waived_sprites),
            &rule.globs,
            &[Key::Allow(waived)],
        );
    }
    Ok(())
}

/// Returns the comment for a section that waives `rules` for these sprites.
fn reason(rules: &BTreeSet<Rule>, waived_sprites: &[&BrokenRules]) -> String {
    if rules.is_empty() {
        return "These need no waiver.".into();
    }
    let offsets = BTreeSet::from_iter(waived_sprites.iter().filter_map(|sprite| sprite.off_grid));
    let meaning = |&(rule, meaning): &(Rule, &str)| match offsets.first() {
        Some(&offset) if rule == Rule::BaseOffGrid && offsets.len() == 1 => {
            format!("the base is {} its place", position(offset))
        }
        _ => meaning.into(),
    };
    let meanings =
        Vec::from_iter(WAIVABLE.iter().filter(|(rule, _)| rules.contains(rule)).map(meaning));
    format!(
        "Waived for {}: {}. Remove this, and `tilekiln check` says how to mend each.",
        counted(waived_sprites.len(), "sprite"),
        meanings.join(", and ")
    )
}
