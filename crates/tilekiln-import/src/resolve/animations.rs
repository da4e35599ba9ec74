//! Builds animations from a file's clips (its tags or frames), from the cells of a sheet, and from
//! numbered sprites.
//!
//! A *facing set* is one sprite or animation drawn from several directions, its *facings*.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use tilekiln_core::error::Result;
use tilekiln_core::origin::Origin;
use tilekiln_model::catalog::{Animation, Id, Sprite};
use tilekiln_model::config::{
    AnimationSettings, AssetSettings, FrameTimes, ListedAnimation, Play, Scope, Spanned, Written,
};

use super::Resolver;
use super::plan::{Clip, Grouping, Piece};
use crate::import::ImageSource;
use crate::rules::frame_times;

/// The duration of a frame, in milliseconds, if neither the settings nor its file give one.
const DEFAULT_MS: u32 = 100;

/// A sprite that may be a frame of an animation.
#[derive(Clone)]
pub struct FrameSprite {
    pub id: Id<Sprite>,
    pub settings: Arc<AssetSettings>,
    /// The duration that the sprite's file gives it, in milliseconds.
    pub ms: Option<u32>,
    /// Whether the number in its name, or its cell, already makes the sprite a frame of an
    /// animation.
    pub is_numbered: bool,
}

/// The frames of an animation, before the settings have given them durations.
pub struct Sequence<'a> {
    pub name: String,
    /// The frames in order. Never empty.
    pub sprites: Vec<FrameSprite>,
    pub loops: bool,
    /// Whether the frames already play forwards and then backwards.
    pub bounces: bool,
    /// The table that lists the frames, if one does. Its keys override those of the frames.
    pub listed: Option<&'a ListedAnimation>,
}

impl Sequence<'_> {
    pub fn looping(name: String, sprites: Vec<FrameSprite>) -> Self {
        Self { name, sprites, loops: true, bounces: false, listed: None }
    }
}

/// The sprites that a `frame_ms` setting groups into animations, by animation name. Each comes with
/// the digits of its frame number.
pub type NumberedFrames = BTreeMap<String, Vec<(String, FrameSprite)>>;

impl Resolver<'_> {
    /// Adds a sprite to the facing set or animation that its name or its cell puts it in, if any.
    /// Returns `true` if that makes it a frame.
    pub(super) fn assign_to_animation(
        &mut self,
        source: &ImageSource,
        piece: &Piece,
        sprite: &FrameSprite,
    ) -> bool {
        let (settings, name) = (&sprite.settings, self.catalog.sprites[sprite.id].name());
        // `member` parses the name with the `pattern` setting, into a set, a facing and a frame.
        if let Some(member) = self.matcher.member(settings, name) {
            let is_frame = member.frame.is_some();
            self.add_member(member, sprite.clone());
            return is_frame;
        }
        // A sprite that does not match the pattern stays a plain sprite. But the name of a whole
        // sheet of frames may still match a pattern that has no `{frame}`.
        let pattern = settings.animation.pattern.as_ref().map(|pattern| pattern.get_ref());
        let (animation, digits) = match piece.grouping {
            _ if settings.animation.frame_ms.is_none() => return false,
            Grouping::ByName if pattern.is_none() => {
                let (stem, digits) = split_number(name);
                (stem.to_owned(), digits)
            }
            Grouping::WholeSheet if pattern.is_none_or(|pattern| !pattern.has_frame()) => {
                (source.name_of(piece.grid_name.as_deref()), "")
            }
            _ => return false,
        };
        self.numbered.entry(animation).or_default().push((digits.to_owned(), sprite.clone()));
        true
    }

    /// Adds the animation for one of a file's clips. `sprites` has an entry for each picture cut
    /// from the file, which is `None` if the picture was dropped. Nothing is added if no frame is
    /// left, or if the file has no tags and the clip's first sprite is already a frame of another
    /// animation.
    pub(super) fn add_clip(
        &mut self,
        source: &ImageSource,
        clip: Clip,
        sprites: &[Option<FrameSprite>],
    ) -> Result<()> {
        let sprites =
            Vec::from_iter(clip.tag.frames.iter().filter_map(|&piece| sprites[piece].clone()));
        if sprites.first().is_none_or(|first| clip.is_implied && first.is_numbered) {
            return Ok(());
        }
        let name = source.name_of(clip.suffix.as_deref());
        self.add_sequence(Sequence {
            name,
            sprites,
            loops: clip.tag.loops,
            bounces: clip.tag.bounces,
            listed: None,
        })
    }

    /// Adds the animations of numbered sprites: `walk_1`, `walk_2` and `walk_10` make `walk`, in
    /// that order.
    pub(super) fn add_numbered_animations(&mut self) -> Result<()> {
        for (name, mut frames) in mem::take(&mut self.numbered) {
            frames.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
            let sprites = frames.into_iter().map(|(_, sprite)| sprite).collect();
            self.add_sequence(Sequence::looping(name, sprites))?;
        }
        Ok(())
    }

    /// Adds a sequence to the catalog as an animation. If its name has a facing in it, as a tag's
    /// often does, it also joins that facing set.
    pub(super) fn add_sequence(&mut self, sequence: Sequence) -> Result<()> {
        let AnimationSettings { pattern, facings, .. } = &sequence.sprites[0].settings.animation;
        let pattern = pattern.as_ref().map(Spanned::get_ref).filter(|pattern| !pattern.has_frame());
        let set = pattern
            .and_then(|pattern| pattern.find(&sequence.name, facings))
            .map(|member| member.set);
        let Some((animation, settings)) = self.build_animation(sequence, set.as_deref())? else {
            return Ok(());
        };
        let pattern = settings.animation.pattern.as_ref();
        if pattern.is_some_and(|pattern| !pattern.get_ref().has_frame())
            && let Some(member) = self.matcher.member(&settings, &animation.name)
        {
            self.add_animated_member(member, &animation, settings);
        }
        self.catalog.animations.push(animation);
        Ok(())
    }

    /// Builds the animation for a sequence, and returns it with the settings of its first frame.
    /// Returns `None` if the settings ignore it. Each frame first gains the settings that match the
    /// animation's name or the name of its `set`.
    pub(super) fn build_animation(
        &mut self,
        sequence: Sequence,
        set: Option<&str>,
    ) -> Result<Option<(Animation, Arc<AssetSettings>)>> {
        let Sequence { name, mut sprites, loops, bounces, listed } = sequence;
        let names = Vec::from_iter([&*name].into_iter().chain(set));
        for sprite in &mut sprites {
            let Some(settings) = self.matcher.named(&sprite.settings, &names)? else {
                return Ok(None);
            };
            // Keeps the keys for animations from being reported as unused.
            self.matcher.note(&settings, [Scope::Animations, Scope::FrameTimes]);
            sprite.settings = settings;
        }
        let settings = sprites[0].settings.clone();
        let play = listed.and_then(|listed| listed.play).or(settings.animation.play);

        let mut frames =
            self.with_times(&name, &sprites, listed.and_then(|listed| listed.frame_ms.as_ref()));
        if play == Some(Play::PingPong) && !bounces && frames.len() > 2 {
            let way_back = Vec::from_iter(frames[1..frames.len() - 1].iter().rev().copied());
            frames.extend(way_back);
        }
        let animation = Animation {
            name,
            origin: Origin {
                part: None,
                ..self.catalog.sprites[sprites[0].id].artwork.origin().clone()
            },
            allow: settings.art.allow.clone(),
            frames,
            loops: play.map_or(loops, |play| play != Play::Once),
        };
        Ok(Some((animation, settings)))
    }

    /// Pairs each frame with its duration in milliseconds. A `frame_ms` list must have one duration
    /// for each frame played, or one for each distinct sprite. Any other length is reported. A
    /// frame that gets no duration from the settings takes its file's, or else `DEFAULT_MS`.
    fn with_times(
        &mut self,
        name: &str,
        sprites: &[FrameSprite],
        listed_times: Option<&Spanned<FrameTimes>>,
    ) -> Vec<(Id<Sprite>, u32)> {
        let mut distinct = BTreeMap::new();
        for sprite in sprites {
            let next = distinct.len();
            distinct.entry(sprite.id.index()).or_insert(next);
        }
        let mut wrong_list = None;
        let mut frames = Vec::with_capacity(sprites.len());
        for (index, sprite) in sprites.iter().enumerate() {
            let mut ms = None;
            if let Some(key) = listed_times.or(sprite.settings.animation.frame_ms.as_ref()) {
                match key.get_ref() {
                    Written::Other(duration) => ms = Some(duration.0),
                    Written::List(times) if times.len() == sprites.len() => {
                        ms = Some(times[index].0);
                    }
                    Written::List(times) if times.len() == distinct.len() => {
                        ms = Some(times[distinct[&sprite.id.index()]].0);
                    }
                    Written::List(times) => wrong_list = Some((key.span(), times.len())),
                }
            }
            frames.push((sprite.id, ms.map(|ms| ms as u32).or(sprite.ms).unwrap_or(DEFAULT_MS)));
        }
        if let Some((span, times)) = wrong_list {
            let diagnostic = frame_times::wrong_count(name, times, distinct.len());
            self.diagnostics.push(diagnostic.at(self.matcher.origin_of(span), &[]));
        }
        frames
    }
}

/// Splits a name into its stem and its frame number: `walk_07` gives `walk` and `7`. So does `walk
/// (7)`, which is how Windows numbers files.
fn split_number(name: &str) -> (&str, &str) {
    let is_digit = |c: char| c.is_ascii_digit();
    let name = name.strip_suffix(')').filter(|rest| rest.ends_with(is_digit)).unwrap_or(name);
    let (stem, digits) = name.split_at(name.trim_end_matches(is_digit).len());
    let stem = stem.trim_end_matches(['_', '-', ' ', '.', '/', '(']);
    (if stem.is_empty() { "frames" } else { stem }, digits.trim_start_matches('0'))
}
