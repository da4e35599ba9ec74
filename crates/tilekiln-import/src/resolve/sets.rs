//! Builds animations and facing sets from the sprites whose names match the `pattern` setting. A
//! facing set is one sprite or animation drawn from several directions, its *facings*. Here a *set*
//! is a facing set, or a single animation if the pattern has no `{facing}`.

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
use super::animations::{FrameSprite, Sequence};
use crate::rules::{incomplete_set, name_collision};

/// The most missing frames that a diagnostic lists.
const MAX_LISTED_FRAMES: usize = 8;

/// The frames and facings found so far for one set.
#[derive(Default)]
pub struct PendingSet {
    /// Each facing's frames, by frame number. A pattern with no `{facing}` gives one animation,
    /// under `None`.
    frames: BTreeMap<Option<Direction>, BTreeMap<u64, FrameSprite>>,
    /// The finished sprite or animation for each facing.
    views: BTreeMap<Direction, View>,
    /// For each facing that is an animation of its own, such as a tag, the name of that.
    tags: BTreeMap<Direction, String>,
}

impl PendingSet {
    /// Removes the facings that are made from animations which have been replaced.
    pub fn remove_tags(&mut self, is_replaced: impl Fn(&String) -> bool) {
        self.views.retain(|facing, _| !self.tags.get(facing).is_some_and(&is_replaced));
    }
}

/// One facing of a set.
#[derive(Clone)]
pub struct View {
    pub content: ViewContent,
    pub origin: Origin,
    pub settings: Arc<AssetSettings>,
}

/// What a facing shows: a single sprite or an animation.
#[derive(Clone)]
pub enum ViewContent {
    Still(Id<Sprite>),
    Animated {
        animation: Animation,
        /// The number in each frame's name. Empty if the frames are not numbered.
        numbers: Vec<u64>,
        /// Whether the animation is already in the catalog, from an Aseprite tag with the same
        /// name.
        is_in_catalog: bool,
    },
}

impl ViewContent {
    fn sprites(&self) -> Vec<Id<Sprite>> {
        match self {
            Self::Still(id) => vec![*id],
            Self::Animated { animation, .. } => {
                animation.frames.iter().map(|&(id, _)| id).collect()
            }
        }
    }
}

impl Resolver<'_> {
    /// Adds a sprite to its set, as a frame or as a whole facing. A duplicate is reported.
    pub(super) fn add_member(
        &mut self,
        Member { set, facing, frame }: Member,
        sprite: FrameSprite,
    ) {
        let origin = self.catalog.sprites[sprite.id].artwork.origin().clone();
        match (facing, frame) {
            (_, Some(frame)) => {
                let frames =
                    self.sets.entry(set.clone()).or_default().frames.entry(facing).or_default();
                match frames.entry(frame) {
                    Entry::Vacant(entry) => _ = entry.insert(sprite),
                    Entry::Occupied(first) => {
                        let what = format!("frame {frame} of `{}`", animation_name(&set, facing));
                        let other = self.catalog.sprites[first.get().id].artwork.origin().clone();
                        self.report(
                            origin,
                            &sprite.settings,
                            name_collision::given_twice(&what, &other),
                        );
                    }
                }
            }
            (Some(facing), None) => {
                self.add_view(
                    &set,
                    facing,
                    View {
                        content: ViewContent::Still(sprite.id),
                        origin,
                        settings: sprite.settings,
                    },
                );
            }
            (None, None) => unreachable!("a pattern has a facing or a frame"),
        }
    }

    /// Adds an existing animation, such as a tag, to its set as one facing.
    pub(super) fn add_animated_member(
        &mut self,
        member: Member,
        tag: &Animation,
        settings: Arc<AssetSettings>,
    ) {
        let Some(facing) = member.facing else { return };
        let name = animation_name(&member.set, Some(facing));
        let is_in_catalog = name == tag.name;
        let content = ViewContent::Animated {
            animation: Animation { name, ..tag.clone() },
            numbers: Vec::new(),
            is_in_catalog,
        };
        self.add_view(&member.set, facing, View { content, origin: tag.origin.clone(), settings });
        self.sets.entry(member.set).or_default().tags.entry(facing).or_insert(tag.name.clone());
    }

    /// Adds a facing to a set, or reports it if the set already has that facing.
    fn add_view(&mut self, set: &str, facing: Direction, view: View) {
        match self.sets.entry(set.to_owned()).or_default().views.entry(facing) {
            Entry::Vacant(entry) => _ = entry.insert(view),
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

    /// Turns all the collected sets into animations and facing sets in the catalog.
    pub(super) fn add_sets(&mut self) -> Result<()> {
        let frames =
            self.sets.iter_mut().map(|(name, set)| (name.clone(), mem::take(&mut set.frames)));
        for (set, facings) in Vec::from_iter(frames) {
            self.report_missing_frames(&set, &facings);
            for (facing, frames) in facings {
                self.add_frames(&set, facing, frames)?;
            }
        }
        for (name, PendingSet { views, .. }) in mem::take(&mut self.sets) {
            self.add_set(name, views)?;
        }
        Ok(())
    }

    /// Builds an animation from numbered frames. It becomes a facing of the set, or goes straight
    /// into the catalog if `facing` is `None`. One that the settings list under its name takes its place.
    fn add_frames(
        &mut self,
        set: &str,
        facing: Option<Direction>,
        frames: BTreeMap<u64, FrameSprite>,
    ) -> Result<()> {
        let (numbers, sprites) = frames.into_iter().unzip();
        let sequence = Sequence::looping(animation_name(set, facing), sprites);
        let Some((animation, settings)) = self.build_animation(sequence, Some(set))? else {
            return Ok(());
        };
        match facing {
            Some(facing) => {
                let origin = animation.origin.clone();
                let content = ViewContent::Animated { animation, numbers, is_in_catalog: false };
                self.add_view(set, facing, View { content, origin, settings });
            }
            None if self.listed.contains_key(&animation.name) => {}
            None => self.catalog.animations.push(animation),
        }
        Ok(())
    }

    /// Adds a facing set to the catalog. Missing facings are mirrored where the settings allow it,
    /// and reported otherwise.
    fn add_set(&mut self, name: String, drawn: BTreeMap<Direction, View>) -> Result<()> {
        let mut views = BTreeMap::new();
        for (facing, mut view) in drawn {
            // An animation that the settings list under this facing's name takes its place.
            if let Some(&index) = self.listed.get(&animation_name(&name, Some(facing))) {
                let animation = self.catalog.animations[index].clone();
                view.content =
                    ViewContent::Animated { animation, numbers: Vec::new(), is_in_catalog: true };
            }
            // Adds the settings that match the set's name, which may say to ignore this facing.
            // `note` keeps the keys for facing sets from being reported as unused.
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
        let frames = views.iter().map(|(&facing, view)| (facing, view.content.sprites())).collect();
        let mut facings = BTreeMap::new();
        for (facing, view) in views {
            let shown_name = match view.content {
                ViewContent::Still(id) => self.catalog.sprites[id].name().to_owned(),
                ViewContent::Animated { animation, is_in_catalog, .. } => {
                    let animation_name = animation.name.clone();
                    if !is_in_catalog {
                        self.catalog.animations.push(animation);
                    }
                    animation_name
                }
            };
            facings.insert(facing, shown_name);
        }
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
        facings: &BTreeMap<Option<Direction>, BTreeMap<u64, FrameSprite>>,
    ) {
        let Some(fullest) = facings.values().max_by_key(|frames| frames.len()) else { return };
        for (&facing, frames) in facings {
            let gap = skipped_frames(set, facing, frames)
                .or_else(|| frames_missing_from_facing(set, facing?, frames, fullest));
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

/// Returns a diagnostic for gaps in the frame numbers. If no two numbers are consecutive, as when
/// they go up in twos or tens, there are taken to be no gaps.
fn skipped_frames(
    set: &str,
    facing: Option<Direction>,
    frames: &BTreeMap<u64, FrameSprite>,
) -> Option<Diagnostic> {
    let (&first, &last) = (frames.keys().next()?, frames.keys().next_back()?);
    let counts_by_one =
        frames.keys().zip(frames.keys().skip(1)).any(|(number, next)| next - number == 1);
    let count = last - first - (frames.len() as u64 - 1);
    let skipped = (first..last).filter(|number| !frames.contains_key(number));
    (counts_by_one && count > 0).then(|| {
        incomplete_set::lacks_frames(
            set,
            facing,
            &Vec::from_iter(skipped.take(MAX_LISTED_FRAMES)),
            count,
        )
    })
}

/// Returns a diagnostic for the frames that a facing lacks, compared with `fullest`, the facing
/// with the most frames.
fn frames_missing_from_facing(
    set: &str,
    facing: Direction,
    frames: &BTreeMap<u64, FrameSprite>,
    fullest: &BTreeMap<u64, FrameSprite>,
) -> Option<Diagnostic> {
    let mut numbers =
        Vec::from_iter(fullest.keys().copied().filter(|number| !frames.contains_key(number)));
    // Some games continue the numbering from one facing to the next, so only the counts can be
    // compared.
    if numbers.len() == fullest.len() {
        let (frames, longest) = (frames.len(), fullest.len());
        return (frames < longest)
            .then(|| incomplete_set::short_facing(set, facing, frames, longest));
    }
    let count = numbers.len() as u64;
    numbers.truncate(MAX_LISTED_FRAMES);
    (count > 0).then(|| incomplete_set::lacks_frames(set, Some(facing), &numbers, count))
}

/// Returns the listed facings that a set lacks. A set with no diagonal needs none if all four sides
/// are listed, and a set with no side needs none if all four diagonals are.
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
