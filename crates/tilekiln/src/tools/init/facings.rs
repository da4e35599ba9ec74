//! Infers facings (the directions that a sprite is drawn in) and animation frames from sprite
//! names, by trying the naming schemes that games use.
//!
//! A set is the sprites whose names differ only in their facing and frame number.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use tilekiln_core::names::{case_folded, glob_match};
use tilekiln_core::origin::Part;
use tilekiln_core::tally::{commonest, grouped};
use tilekiln_core::wording::counted;
use tilekiln_model::config::{Facings, Key, Member, Pattern};
use tilekiln_runtime::Direction;

use super::draft::Draft;
use super::generalise::{Choices, cost};
use super::survey::Survey;

/// The name patterns to try, most specific first.
const PATTERNS: [&str; 13] = [
    "{facing}/{frame}",
    "{facing}_{frame}",
    "{facing}-{frame}",
    "{facing} {frame}",
    "{facing}{frame}",
    "{facing}/*{frame}",
    "{facing}_*{frame}",
    "{facing}-*{frame}",
    "{facing}/**/{frame}",
    "{frame}_{facing}",
    "{frame}-{facing}",
    "{facing}",
    "{facing}_*",
];

/// Words that mark numbered files as animation frames. Without one, they are as likely to be
/// variants of one still sprite.
const ACTIONS: [&str; 25] = [
    "anim",
    "animation",
    "animations",
    "anims",
    "effect",
    "effects",
    "frames",
    "fx",
    "attack",
    "cast",
    "death",
    "die",
    "explosion",
    "fall",
    "fire",
    "fly",
    "hit",
    "hurt",
    "idle",
    "jump",
    "move",
    "run",
    "shoot",
    "swim",
    "walk",
];

/// Spellings of the eight directions, clockwise from the top of the screen.
const COMPASS: [[&str; 8]; 4] = [
    ["n", "ne", "e", "se", "s", "sw", "w", "nw"],
    ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"],
    ["north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west"],
    ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"],
];
const ARROWS: [[&str; 8]; 3] = [
    ["back", "back_right", "right", "front_right", "front", "front_left", "left", "back_left"],
    ["up", "up_right", "right", "down_right", "down", "down_left", "left", "up_left"],
    ["up", "upright", "right", "downright", "down", "downleft", "left", "upleft"],
];
const ANGLES: [&str; 8] = ["90", "45", "0", "315", "270", "225", "180", "135"];
const NUMBERS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];

/// A name pattern, with the words that stand for each facing.
struct NamingScheme {
    pattern: Pattern,
    words: FacingWords,
}

#[derive(Clone)]
struct FacingWords {
    facings: Facings,
    kind: WordKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum WordKind {
    /// Points of the compass, along the grid's axes.
    Grid,
    /// Points of the compass, where north is the top of an isometric screen.
    Compass,
    /// Screen directions, such as `up`, `front` and `left`.
    Arrows,
    /// Degrees, anticlockwise from the right of the screen.
    Angles,
    /// Eight consecutive numbers, starting with this one.
    Numbers(usize),
    /// No facings, only frame numbers.
    None,
}

/// How well a naming scheme fits a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    NoMatch,
    /// The name matches, but its set lacks facings or is not a plausible set.
    Incomplete,
    /// The name matches, and belongs to a complete facing set or animation.
    Complete,
}

/// Adds a section to the draft settings for each naming scheme that the sprites follow.
pub fn infer(survey: &Survey, draft: &mut Draft) {
    // A file's frames already belong to its animations, so match the animations' names instead.
    let stills =
        survey.sprites.iter().filter(|sprite| !matches!(sprite.part, Some(Part::Frame(_))));
    let tags = survey.context.catalog.animations.iter().map(|animation| &*animation.name);
    let names = stills.map(|sprite| sprite.name).chain(tags);
    // A character's stills, such as `hero_front`, lie among its frames, such as `hero_front_walk.0`.
    // No start of a name tells those apart, so each kind gets sections of its own.
    let (numbered, plain): (Vec<_>, Vec<_>) =
        names.partition(|name| name.ends_with(|c: char| c.is_ascii_digit()));
    let matched = add_sections(&plain, &[], survey, draft);
    add_sections(&numbered, &matched, survey, draft);
}

/// Adds the sections for some names, and returns the names that have got a pattern. The globs leave
/// the names in `taken` alone, none of which ends in a digit.
fn add_sections<'a>(
    names: &[&'a str],
    taken: &[&str],
    survey: &Survey,
    draft: &mut Draft,
) -> Vec<&'a str> {
    let is_grid_turned = draft.grid.is_some_and(|grid| grid.toward_viewer() != Direction::South);
    let schemes = schemes(is_grid_turned, draft.north.unwrap_or(0));
    let fits =
        Vec::from_par_iter(schemes.par_iter().map(|scheme| scheme.fits(names, is_grid_turned)));
    let best = Vec::from_iter(
        (0..names.len()).map(|name| fits.iter().position(|fits| fits[name] == Fit::Complete)),
    );
    let mut values = vec![None];
    values.extend(commonest(best.iter().copied().filter(Option::is_some)));

    let cost = |name: usize, scheme: &Option<usize>| match scheme.map(|scheme| fits[scheme][name]) {
        _ if *scheme == best[name] => 0,
        Some(Fit::Incomplete) => 2 * cost::WRONG,
        Some(Fit::Complete) => cost::DOUBTFUL,
        _ if best[name].is_some() => cost::WRONG,
        _ => cost::NEEDLESS,
    };
    let found = Choices { values: &values, can_restore: false, cost: &cost }
        .generalise(names, draft.thrift);
    let mut matched = Vec::new();
    for rule in &found.rules {
        let Some(scheme) = rule.value.map(|scheme| &schemes[scheme]) else { continue };
        let members = rule
            .sprites
            .iter()
            .filter_map(|&name| Some((names[name], scheme.find(names[name])?.set)));
        let (members, sets): (BTreeSet<_>, BTreeSet<_>) = members.unzip();
        if sets.is_empty() {
            continue;
        }
        let reason = match scheme.reason(&sets, draft.north.is_some()) {
            (found, None) => format!("Their {found}."),
            (found, Some(guess)) => draft.guess(
                &format!("their {found}. {guess}."),
                survey.sprites.iter().filter(|sprite| members.contains(sprite.name)),
            ),
        };
        let globs = Vec::from_iter(rule.globs.iter().map(|glob| sparing(glob, taken)));
        draft.add_for_sprites(&reason, &globs, &scheme.keys());
        matched.extend(members);
    }
    matched
}

/// Narrows a glob to the names that end in a digit, if it matches any of `taken`.
fn sparing(glob: &str, taken: &[&str]) -> String {
    let folded = case_folded(glob);
    if !taken.iter().any(|name| glob_match(&folded, &case_folded(name))) {
        return glob.into();
    }
    if glob.ends_with("**") { format!("{glob}/*[0-9]") } else { format!("{glob}[0-9]") }
}

/// Returns the schemes to try, in order of preference. `is_grid_turned` is true if the grid's north
/// is not the top of the screen. `north` is as in [`Draft::north`].
fn schemes(is_grid_turned: bool, north: usize) -> Vec<NamingScheme> {
    let words = |kind, clockwise: &[&str], turn: usize| {
        let word =
            |(index, direction): (usize, _)| (direction, clockwise[(index + turn) % 8].to_owned());
        FacingWords {
            facings: Facings(Direction::ALL.into_iter().enumerate().map(word).collect()),
            kind,
        }
    };
    // The grid's north is up and right on an isometric screen.
    let turn = usize::from(is_grid_turned);
    let mut all =
        Vec::from_iter(COMPASS.map(|compass| words(WordKind::Grid, &compass, 8 - 2 * north)));
    if is_grid_turned {
        all.extend(COMPASS.map(|compass| words(WordKind::Compass, &compass, turn)));
    }
    all.extend(ARROWS.map(|arrows| words(WordKind::Arrows, &arrows, turn)));
    all.push(words(WordKind::Angles, &ANGLES, turn));
    all.extend([0, 1].map(|first| words(WordKind::Numbers(first), &NUMBERS[first..], 0)));

    let scheme = |pattern: &str, words: &FacingWords| NamingScheme {
        pattern: pattern.to_owned().try_into().expect("the patterns are well formed"),
        words: words.clone(),
    };
    // A lone number is a frame, not a facing, and so is the second of two numbers.
    let is_plausible = |scheme: &NamingScheme| {
        let pattern = &*scheme.pattern.typed;
        match scheme.words.kind {
            WordKind::Numbers(_) => pattern.ends_with("{frame}") && pattern != "{facing}{frame}",
            WordKind::Arrows => true,
            _ if pattern == "{facing}_*" => false,
            WordKind::Angles => pattern != "{facing}{frame}",
            _ => true,
        }
    };
    let schemes =
        PATTERNS.iter().flat_map(|pattern| all.iter().map(|words| scheme(pattern, words)));
    let frames =
        scheme("{frame}", &FacingWords { facings: Facings::default(), kind: WordKind::None });
    schemes.filter(is_plausible).chain([frames]).collect()
}

impl NamingScheme {
    /// Matches the pattern against the end of `name`, ignoring case. Returns the name's set, facing
    /// and frame number.
    fn find(&self, name: &str) -> Option<Member> {
        self.pattern.find(name, &self.words.facings)
    }

    /// Returns how well the scheme fits each of the names.
    fn fits(&self, names: &[&str], is_grid_turned: bool) -> Vec<Fit> {
        let members = Vec::from_iter(names.iter().map(|name| self.find(name)));
        let sets = grouped(
            members.iter().flatten().map(|member| (&*member.set, (member.facing, member.frame))),
        );
        let longer = self.sets_with_other_numbers(names);
        let is_complete = |set: &str, positions| {
            !longer.contains(set) && self.is_complete(set, positions, is_grid_turned)
        };
        let complete = BTreeMap::from_iter(
            sets.iter().map(|(set, positions)| (*set, is_complete(set, positions))),
        );
        let fit = |member: &Option<Member>| match member {
            Some(member) if complete[&*member.set] => Fit::Complete,
            Some(_) => Fit::Incomplete,
            None => Fit::NoMatch,
        };
        members.iter().map(fit).collect()
    }

    /// Returns the sets that also use numbers outside this scheme's eight. Eight numbers out of a
    /// longer run are not facings.
    fn sets_with_other_numbers(&self, names: &[&str]) -> BTreeSet<String> {
        let WordKind::Numbers(first) = self.words.kind else { return BTreeSet::new() };
        let others = [(first + 8) % 10, (first + 9) % 10].map(|other| NUMBERS[other].to_owned());
        let others = Facings(Direction::ALL.into_iter().zip(others).collect());
        names.iter().filter_map(|name| Some(self.pattern.find(name, &others)?.set)).collect()
    }

    /// Whether these facings and frame numbers make a complete facing set or animation. A facing
    /// set has all eight facings, or the four straight or four diagonal ones, as far as its kind of
    /// words allows. Frames without facings need a word of `ACTIONS` in the set's name.
    fn is_complete(
        &self,
        set: &str,
        positions: &[(Option<Direction>, Option<u64>)],
        is_grid_turned: bool,
    ) -> bool {
        let frames = grouped(positions.iter().copied());
        let diagonals = frames.keys().flatten().filter(|facing| facing.is_diagonal()).count();
        let is_each_once = BTreeSet::from_iter(positions).len() == positions.len();
        is_each_once
            && match (self.words.kind, frames.len(), diagonals) {
                (WordKind::None, ..) => {
                    let words = set.to_lowercase();
                    let mut words = words.split(|c: char| !c.is_alphabetic());
                    positions.len() > 1 && words.any(|word| ACTIONS.contains(&word))
                }
                (WordKind::Numbers(_), 8, _) => {
                    frames.values().all(|of_facing| 8 * of_facing.len() == positions.len())
                }
                (WordKind::Grid, 4 | 8, 4) => !is_grid_turned,
                (WordKind::Numbers(_), ..) | (WordKind::Compass, 4, 4) => false,
                (_, 8, _) | (_, 4, 0 | 4) => true,
                _ => false,
            }
    }

    /// Returns the settings keys that select this scheme.
    fn keys(&self) -> Vec<Key> {
        let Facings(words) = &self.words.facings;
        let mut keys = vec![Key::Pattern(self.pattern.typed.clone())];
        if words.iter().any(|(facing, word)| facing.name() != word) {
            keys.push(Key::Facings(words.clone()));
        }
        keys
    }

    /// Returns what the scheme has found, and what it has guessed, for the comment above its section.
    fn reason(
        &self,
        sets: &BTreeSet<String>,
        pieces_show_north: bool,
    ) -> (String, Option<&'static str>) {
        let example = sets.first().map_or("", String::as_str);
        let count = counted(
            sets.len(),
            if self.words.kind == WordKind::None { "animation" } else { "facing set" },
        );
        let found = format!("names give {count}, such as `{example}`");
        let guess = match self.words.kind {
            WordKind::Arrows => return (found, None),
            WordKind::None => "They are taken for frames of 100 ms",
            WordKind::Grid if pieces_show_north => {
                "North is taken to be where the terrains' pieces have it"
            }
            WordKind::Grid => "North is taken to be the grid's",
            WordKind::Compass => "North is taken to be the top of the screen",
            WordKind::Angles => "0° is taken to face right, and 90° up",
            WordKind::Numbers(_) => "Nothing tells which way each number faces",
        };
        (found, Some(guess))
    }
}
