//! The facings and frames in sprites' names, by trying the ways in which games write them.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use tilekiln_core::origin::Part;
use tilekiln_core::tally::{commonest, grouped};
use tilekiln_core::wording::counted;
use tilekiln_model::config::{Facings, Key, Member, Pattern};
use tilekiln_runtime::Direction;

use super::draft::{Draft, UNSURE};
use super::generalise::{Choices, cost};
use super::survey::Survey;

/// The more telling first.
const PATTERNS: [&str; 12] = [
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
];

/// Numbered files are as often variants as frames, unless they are named for doing something.
const ACTIONS: [&str; 18] = [
    "anim",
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

/// What names have for each direction, clockwise from the top of the screen.
const COMPASS: [[&str; 8]; 4] = [
    ["n", "ne", "e", "se", "s", "sw", "w", "nw"],
    ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"],
    ["north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west"],
    ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"],
];
const ARROWS: [[&str; 8]; 2] = [
    ["up", "up_right", "right", "down_right", "down", "down_left", "left", "up_left"],
    ["up", "upright", "right", "downright", "down", "downleft", "left", "upleft"],
];
const ANGLES: [&str; 8] = ["90", "45", "0", "315", "270", "225", "180", "135"];
const NUMBERS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];

/// One way to read names.
struct Reading {
    pattern: Pattern,
    words: Words,
}

#[derive(Clone)]
struct Words {
    facings: Facings,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Points of the compass, along the grid's axes.
    Grid,
    /// The same, where north is the top of an isometric screen.
    Compass,
    Arrows,
    Angles,
    /// Eight in a row, from this one.
    Numbers(usize),
    /// Frames alone.
    None,
}

/// What a reading makes of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Misses,
    /// It would be in a set that is none, or that lacks facings.
    Partly,
    Wholly,
}

pub fn infer(survey: &Survey, draft: &mut Draft) {
    // The frames of a file are in its animations already, and those may have facings.
    let stills =
        survey.sprites.iter().filter(|sprite| !matches!(sprite.part, Some(Part::Frame(_))));
    let tags = survey.context.catalog.animations.iter().map(|animation| &*animation.name);
    let names = Vec::from_iter(stills.map(|sprite| sprite.name).chain(tags));

    let is_grid_turned = draft.grid.is_some_and(|grid| grid.toward_viewer() != Direction::South);
    let readings = readings(is_grid_turned, draft.north.unwrap_or(0));
    let fits =
        Vec::from_par_iter(readings.par_iter().map(|reading| reading.fits(&names, is_grid_turned)));
    let best = Vec::from_iter(
        (0..names.len()).map(|name| fits.iter().position(|fits| fits[name] == Fit::Wholly)),
    );
    let mut values = vec![None];
    values.extend(commonest(best.iter().copied().filter(Option::is_some)));

    let cost =
        |name: usize, reading: &Option<usize>| match reading.map(|reading| fits[reading][name]) {
            _ if *reading == best[name] => 0,
            Some(Fit::Partly) => 2 * cost::WRONG,
            Some(Fit::Wholly) => cost::DOUBTFUL,
            _ if best[name].is_some() => cost::WRONG,
            _ => cost::NEEDLESS,
        };
    let found = Choices { values: &values, can_restore: false, cost: &cost }.generalise(&names);
    for rule in &found.rules {
        let Some(reading) = rule.value.map(|reading| &readings[reading]) else { continue };
        let members = rule.sprites.iter().filter_map(|&name| reading.find(names[name]));
        let sets = BTreeSet::from_iter(members.map(|member| member.set));
        if !sets.is_empty() {
            draft.add_for_sprites(
                &reading.reason(&sets, draft.north.is_some()),
                &rule.globs,
                &reading.keys(),
            );
        }
    }
}

/// `north` is as in [`Draft::north`].
fn readings(is_grid_turned: bool, north: usize) -> Vec<Reading> {
    let words = |kind, clockwise: &[&str], turn: usize| {
        let word =
            |(index, direction): (usize, _)| (direction, clockwise[(index + turn) % 8].to_owned());
        Words { facings: Facings(Direction::ALL.into_iter().enumerate().map(word).collect()), kind }
    };
    // The grid's north is up and right on an isometric screen.
    let turn = usize::from(is_grid_turned);
    let mut all = Vec::from_iter(COMPASS.map(|compass| words(Kind::Grid, &compass, 8 - 2 * north)));
    all.extend(
        COMPASS
            .iter()
            .filter(|_| is_grid_turned)
            .map(|compass| words(Kind::Compass, compass, turn)),
    );
    all.extend(ARROWS.map(|arrows| words(Kind::Arrows, &arrows, turn)));
    all.push(words(Kind::Angles, &ANGLES, turn));
    all.extend([0, 1].map(|first| words(Kind::Numbers(first), &NUMBERS[first..], 0)));

    let reading = |pattern: &str, words: &Words| Reading {
        pattern: pattern.to_owned().try_into().expect("the patterns are well formed"),
        words: words.clone(),
    };
    // A number alone is a frame, and so is the last of two.
    let is_plausible = |reading: &Reading| {
        let pattern = &*reading.pattern.typed;
        match reading.words.kind {
            Kind::Numbers(_) => pattern.ends_with("{frame}") && pattern != "{facing}{frame}",
            Kind::Angles => pattern != "{facing}{frame}",
            _ => true,
        }
    };
    let readings =
        PATTERNS.iter().flat_map(|pattern| all.iter().map(|words| reading(pattern, words)));
    let frames = reading("{frame}", &Words { facings: Facings::default(), kind: Kind::None });
    readings.filter(is_plausible).chain([frames]).collect()
}

impl Reading {
    fn find(&self, name: &str) -> Option<Member> {
        self.pattern.find(name, &self.words.facings)
    }

    fn fits(&self, names: &[&str], is_grid_turned: bool) -> Vec<Fit> {
        let members = Vec::from_iter(names.iter().map(|name| self.find(name)));
        let sets = grouped(
            members.iter().flatten().map(|member| (&*member.set, (member.facing, member.frame))),
        );
        let longer = self.sets_with_other_numbers(names);
        let is_whole =
            |set: &str, places| !longer.contains(set) && self.is_whole(set, places, is_grid_turned);
        let whole =
            BTreeMap::from_iter(sets.iter().map(|(set, places)| (*set, is_whole(set, places))));
        let fit = |member: &Option<Member>| match member {
            Some(member) if whole[&*member.set] => Fit::Wholly,
            Some(_) => Fit::Partly,
            None => Fit::Misses,
        };
        members.iter().map(fit).collect()
    }

    /// Eight numbers of a longer run are no facings.
    fn sets_with_other_numbers(&self, names: &[&str]) -> BTreeSet<String> {
        let Kind::Numbers(first) = self.words.kind else { return BTreeSet::new() };
        let others = [(first + 8) % 10, (first + 9) % 10].map(|other| NUMBERS[other].to_owned());
        let others = Facings(Direction::ALL.into_iter().zip(others).collect());
        names.iter().filter_map(|name| Some(self.pattern.find(name, &others)?.set)).collect()
    }

    fn is_whole(
        &self,
        set: &str,
        places: &[(Option<Direction>, Option<u64>)],
        is_grid_turned: bool,
    ) -> bool {
        let frames = grouped(places.iter().copied());
        let diagonals = frames.keys().flatten().filter(|facing| facing.is_diagonal()).count();
        let is_each_once = BTreeSet::from_iter(places).len() == places.len();
        is_each_once
            && match (self.words.kind, frames.len(), diagonals) {
                (Kind::None, ..) => {
                    let words = set.to_lowercase();
                    let mut words = words.split(|c: char| !c.is_alphabetic());
                    places.len() > 1 && words.any(|word| ACTIONS.contains(&word))
                }
                (Kind::Numbers(_), 8, _) => {
                    frames.values().all(|one| 8 * one.len() == places.len())
                }
                (Kind::Grid, 4 | 8, 4) => !is_grid_turned,
                (Kind::Numbers(_), ..) | (Kind::Compass, 4, 4) => false,
                (_, 8, _) | (_, 4, 0 | 4) => true,
                _ => false,
            }
    }

    fn keys(&self) -> Vec<Key> {
        let Facings(words) = &self.words.facings;
        let mut keys = vec![Key::Pattern(self.pattern.typed.clone())];
        if words.iter().any(|(facing, word)| facing.name() != word) {
            keys.push(Key::Facings(words.clone()));
        }
        keys
    }

    fn reason(&self, sets: &BTreeSet<String>, pieces_show_north: bool) -> String {
        let example = sets.first().map_or("", String::as_str);
        let count = counted(
            sets.len(),
            if self.words.kind == Kind::None { "animation" } else { "facing set" },
        );
        let found = format!("names give {count}, such as `{example}`");
        let guess = match self.words.kind {
            Kind::Arrows => return format!("Their {found}."),
            Kind::None => "They are taken for frames of 100 ms",
            Kind::Grid if pieces_show_north => {
                "North is taken to be where the terrains' pieces have it"
            }
            Kind::Grid => "North is taken to be the grid's",
            Kind::Compass => "North is taken to be the top of the screen",
            Kind::Angles => "0° is taken to face right, and 90° up",
            Kind::Numbers(_) => "Nothing tells which way each number faces",
        };
        format!("{UNSURE} their {found}. {guess}.")
    }
}
