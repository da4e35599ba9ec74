//! What a pattern finds in names becomes animations and facing sets.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::mem;
use std::sync::Arc;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::origin::Origin;
use tilekiln_model::catalog::{Animation, FacingSet, Id, Sprite};
use tilekiln_model::config::{AssetSettings, Facings, Member, Scope};
use tilekiln_runtime::Direction;

use super::Resolver;
use super::animations::{Sequence, Still};
use crate::rules::{incomplete_set, name_collision};

/// A finding names no more missing frames than this.
const MOST_LISTED: usize = 8;

#[derive(Default)]
pub struct Set {
    /// Each facing's frames by their numbers. A pattern with no `{facing}` gives one animation.
    frames: BTreeMap<Option<Direction>, BTreeMap<u64, Still>>,
    views: BTreeMap<Direction, View>,
}

/// A set as it is seen from one side.
#[derive(Clone)]
pub struct View {
    pub shows: Shown,
    pub origin: Origin,
    pub settings: Arc<AssetSettings>,
}

#[derive(Clone)]
pub enum Shown {
    Still(Id<Sprite>),
    Played {
        animation: Animation,
        /// The number in the name of each frame that is drawn, if they have them.
        numbers: Vec<u64>,
        /// Whether it is in the catalog already, as a tag with this very name.
        is_listed: bool,
    },
}

impl Shown {
    fn sprites(&self) -> Vec<Id<Sprite>> {
        match self {
            Self::Still(id) => vec![*id],
            Self::Played { animation, .. } => animation.frames.iter().map(|&(id, _)| id).collect(),
        }
    }
}

impl Resolver<'_> {
    pub(super) fn add_member(&mut self, Member { set, facing, frame }: Member, still: Still) {
        let origin = self.catalog.sprites[still.id].artwork.origin().clone();
        match (facing, frame) {
            (_, Some(frame)) => {
                let frames =
                    self.sets.entry(set.clone()).or_default().frames.entry(facing).or_default();
                match frames.entry(frame) {
                    Entry::Vacant(place) => _ = place.insert(still),
                    Entry::Occupied(first) => {
                        let what = format!("frame {frame} of `{}`", animation_name(&set, facing));
                        let other = self.catalog.sprites[first.get().id].artwork.origin().clone();
                        self.report(
                            origin,
                            &still.settings,
                            name_collision::given_twice(&what, &other),
                        );
                    }
                }
            }
            (Some(facing), None) => {
                self.add_view(
                    &set,
                    facing,
                    View { shows: Shown::Still(still.id), origin, settings: still.settings },
                );
            }
            (None, None) => unreachable!("a pattern has a facing or a frame"),
        }
    }

    pub(super) fn add_played_member(
        &mut self,
        member: Member,
        tag: &Animation,
        settings: Arc<AssetSettings>,
    ) {
        let Some(facing) = member.facing else { return };
        let name = animation_name(&member.set, Some(facing));
        let is_listed = name == tag.name;
        let shows = Shown::Played {
            animation: Animation { name, ..tag.clone() },
            numbers: Vec::new(),
            is_listed,
        };
        self.add_view(&member.set, facing, View { shows, origin: tag.origin.clone(), settings });
    }

    fn add_view(&mut self, set: &str, facing: Direction, view: View) {
        match self.sets.entry(set.to_owned()).or_default().views.entry(facing) {
            Entry::Vacant(place) => _ = place.insert(view),
            Entry::Occupied(first) => {
                let (what, other) =
                    (format!("the facing `{facing}` of `{set}`"), first.get().origin.clone());
                self.report(
                    view.origin,
                    &view.settings,
                    name_collision::given_twice(&what, &other),
                );
            }
        }
    }

    pub(super) fn add_sets(&mut self) -> Result<()> {
        let frames =
            self.sets.iter_mut().map(|(name, set)| (name.clone(), mem::take(&mut set.frames)));
        for (set, facings) in Vec::from_iter(frames) {
            self.report_missing_frames(&set, &facings);
            for (facing, frames) in facings {
                self.add_frames(&set, facing, frames)?;
            }
        }
        for (name, Set { views, .. }) in mem::take(&mut self.sets) {
            self.add_set(name, views)?;
        }
        Ok(())
    }

    fn add_frames(
        &mut self,
        set: &str,
        facing: Option<Direction>,
        frames: BTreeMap<u64, Still>,
    ) -> Result<()> {
        let (numbers, stills) = frames.into_iter().unzip();
        let sequence =
            Sequence { name: animation_name(set, facing), stills, loops: true, bounces: false };
        let Some((animation, settings)) = self.time(sequence, Some(set))? else { return Ok(()) };
        match facing {
            Some(facing) => {
                let origin = animation.origin.clone();
                let shows = Shown::Played { animation, numbers, is_listed: false };
                self.add_view(set, facing, View { shows, origin, settings });
            }
            None => self.catalog.animations.push(animation),
        }
        Ok(())
    }

    fn add_set(&mut self, name: String, drawn: BTreeMap<Direction, View>) -> Result<()> {
        let mut views = BTreeMap::new();
        for (facing, view) in drawn {
            if let Some(settings) = self.matcher.named(&view.settings, &[&name])? {
                self.matcher.note(&settings, [Scope::FacingSets]);
                views.insert(facing, View { settings, ..view });
            }
        }
        let Some(View { origin, settings, .. }) = views.values().next().cloned() else {
            return Ok(());
        };
        self.add_mirror_images(&name, &mut views)?;

        let missing = missing_facings(&views, &settings.animation.facings);
        if !missing.is_empty() {
            let diagnostic = incomplete_set::lacks_facings(&name, &missing);
            self.report(Origin { part: None, ..origin.clone() }, &settings, diagnostic);
        }
        let frames = views.iter().map(|(&facing, view)| (facing, view.shows.sprites())).collect();
        let name_of = |(facing, view): (Direction, View)| match view.shows {
            Shown::Still(id) => (facing, self.catalog.sprites[id].name().to_owned()),
            Shown::Played { animation, is_listed, .. } => {
                let name = animation.name.clone();
                self.catalog.animations.extend((!is_listed).then_some(animation));
                (facing, name)
            }
        };
        let facings = views.into_iter().map(name_of).collect();
        self.catalog.facing_sets.push(FacingSet {
            name,
            origin,
            allow: settings.art.allow.clone(),
            facings,
            frames,
        });
        Ok(())
    }

    fn report_missing_frames(
        &mut self,
        set: &str,
        facings: &BTreeMap<Option<Direction>, BTreeMap<u64, Still>>,
    ) {
        let Some(fullest) = facings.values().max_by_key(|frames| frames.len()) else { return };
        for (&facing, frames) in facings {
            let gap = skipped_frames(set, facing, frames)
                .or_else(|| frames_of_others(set, facing?, frames, fullest));
            if let (Some(gap), Some(first)) = (gap, frames.values().next()) {
                let origin = Origin {
                    part: None,
                    ..self.catalog.sprites[first.id].artwork.origin().clone()
                };
                self.report(origin, &first.settings, gap);
            }
        }
    }

    pub(super) fn report(
        &mut self,
        origin: Origin,
        settings: &AssetSettings,
        diagnostic: Diagnostic,
    ) {
        self.diagnostics.push(diagnostic.at(origin, &settings.art.allow));
    }
}

pub fn animation_name(set: &str, facing: Option<Direction>) -> String {
    facing.map_or_else(|| set.to_owned(), |facing| format!("{set}/{facing}"))
}

/// The numbers that a count skips. Frames that go up in twos or tens skip none.
fn skipped_frames(
    set: &str,
    facing: Option<Direction>,
    frames: &BTreeMap<u64, Still>,
) -> Option<Diagnostic> {
    let (&first, &last) = (frames.keys().next()?, frames.keys().next_back()?);
    let counts_by_one = frames.keys().zip(frames.keys().skip(1)).any(|(one, next)| next - one == 1);
    let count = last - first - (frames.len() as u64 - 1);
    let skipped = (first..last).filter(|number| !frames.contains_key(number));
    (counts_by_one && count > 0).then(|| {
        incomplete_set::lacks_frames(set, facing, &Vec::from_iter(skipped.take(MOST_LISTED)), count)
    })
}

/// What a facing lacks of the one with the most frames.
fn frames_of_others(
    set: &str,
    facing: Direction,
    frames: &BTreeMap<u64, Still>,
    fullest: &BTreeMap<u64, Still>,
) -> Option<Diagnostic> {
    let mut numbers =
        Vec::from_iter(fullest.keys().copied().filter(|number| !frames.contains_key(number)));
    // Some games number frames on through all facings, so only the counts compare.
    if numbers.len() == fullest.len() {
        let (frames, longest) = (frames.len(), fullest.len());
        return (frames < longest)
            .then(|| incomplete_set::short_facing(set, facing, frames, longest));
    }
    let count = numbers.len() as u64;
    numbers.truncate(MOST_LISTED);
    (count > 0).then(|| incomplete_set::lacks_frames(set, Some(facing), &numbers, count))
}

/// A set needs every facing that the settings list, or else the four sides or the four diagonals.
fn missing_facings(views: &BTreeMap<Direction, View>, Facings(listed): &Facings) -> Vec<Direction> {
    let has_kind = |is_diagonal| views.keys().any(|facing| facing.is_diagonal() == is_diagonal);
    let lists_four = |is_diagonal| {
        listed.keys().filter(|facing| facing.is_diagonal() == is_diagonal).count() == 4
    };
    let is_needed =
        |facing: &Direction| has_kind(facing.is_diagonal()) || !lists_four(!facing.is_diagonal());
    listed
        .keys()
        .copied()
        .filter(|facing| is_needed(facing) && !views.contains_key(facing))
        .collect()
}
