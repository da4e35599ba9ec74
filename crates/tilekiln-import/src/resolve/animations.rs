//! Animations: from a file's clips, from the cells of a sheet, and from numbered sprites.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use tilekiln_core::error::Result;
use tilekiln_core::origin::Origin;
use tilekiln_model::catalog::{Animation, Id, Sprite};
use tilekiln_model::config::{AnimationSettings, AssetSettings, Play, Scope, Spanned, Written};

use super::Resolver;
use super::plan::{Clip, Series};
use crate::import::ImageSource;
use crate::rules::frame_times;

/// For a frame whose time neither the settings nor its file give.
const DEFAULT_MS: u32 = 100;

/// A sprite that may be a frame.
#[derive(Clone)]
pub struct Still {
    pub id: Id<Sprite>,
    pub settings: Arc<AssetSettings>,
    /// The time that its file gives it.
    pub ms: Option<u32>,
    /// Whether its number makes it a frame of some animation.
    pub is_numbered: bool,
}

/// Frames in order, before the settings have timed them.
pub struct Sequence {
    pub name: String,
    /// Never empty.
    pub stills: Vec<Still>,
    pub loops: bool,
    pub bounces: bool,
}

/// By the name of their animation, the sprites that a `frame_ms` groups, each with its number's
/// digits.
pub type Numbered = BTreeMap<String, Vec<(String, Still)>>;

impl Resolver<'_> {
    /// Whether the sprite's name or its place on its sheet makes it a frame.
    pub(super) fn file_under_its_animation(
        &mut self,
        source: &ImageSource,
        series: Series,
        still: &Still,
    ) -> bool {
        let (settings, name) = (&still.settings, self.catalog.sprites[still.id].name());
        if let Some(member) = self.matcher.member(settings, name) {
            let is_frame = member.frame.is_some();
            self.add_member(member, still.clone());
            return is_frame;
        }
        // What a pattern does not fit stays a plain sprite. A sheet of frames may fit one whole.
        let pattern = settings.animation.pattern.as_ref().map(|pattern| pattern.get_ref());
        let (animation, digits) = match series {
            _ if settings.animation.frame_ms.is_none() => return false,
            Series::ByName if pattern.is_none() => split_number(name),
            Series::WholeSheet if pattern.is_none_or(|pattern| !pattern.has_frame()) => {
                (&*source.name, "")
            }
            _ => return false,
        };
        self.numbered
            .entry(animation.to_owned())
            .or_default()
            .push((digits.to_owned(), still.clone()));
        true
    }

    /// `stills` has a place for each of the file's pieces.
    pub(super) fn add_clip(
        &mut self,
        source: &ImageSource,
        clip: Clip,
        stills: &[Option<Still>],
    ) -> Result<()> {
        let stills =
            Vec::from_iter(clip.tag.frames.iter().filter_map(|&piece| stills[piece].clone()));
        if stills.first().is_none_or(|first| clip.is_implied && first.is_numbered) {
            return Ok(());
        }
        let name = source.name_of(clip.suffix.as_deref());
        self.add_sequence(Sequence {
            name,
            stills,
            loops: clip.tag.loops,
            bounces: clip.tag.bounces,
        })
    }

    /// `walk_1`, `walk_2` and `walk_10` make `walk`, in that order.
    pub(super) fn add_numbered_animations(&mut self) -> Result<()> {
        for (name, mut frames) in mem::take(&mut self.numbered) {
            frames.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
            let stills = frames.into_iter().map(|(_, still)| still).collect();
            self.add_sequence(Sequence { name, stills, loops: true, bounces: false })?;
        }
        Ok(())
    }

    /// Its own name may have a facing in it, as a tag's often does.
    fn add_sequence(&mut self, sequence: Sequence) -> Result<()> {
        let AnimationSettings { pattern, facings, .. } = &sequence.stills[0].settings.animation;
        let pattern = pattern.as_ref().map(Spanned::get_ref).filter(|pattern| !pattern.has_frame());
        let set = pattern
            .and_then(|pattern| pattern.find(&sequence.name, facings))
            .map(|member| member.set);
        let Some((animation, settings)) = self.time(sequence, set.as_deref())? else {
            return Ok(());
        };
        let pattern = settings.animation.pattern.as_ref();
        if pattern.is_some_and(|pattern| !pattern.get_ref().has_frame())
            && let Some(member) = self.matcher.member(&settings, &animation.name)
        {
            self.add_played_member(member, &animation, settings);
        }
        self.catalog.animations.push(animation);
        Ok(())
    }

    /// The animation, with the settings of its first frame. `None` if it is to be ignored.
    pub(super) fn time(
        &mut self,
        sequence: Sequence,
        set: Option<&str>,
    ) -> Result<Option<(Animation, Arc<AssetSettings>)>> {
        let Sequence { name, mut stills, loops, bounces } = sequence;
        let names = Vec::from_iter([&*name].into_iter().chain(set));
        for still in &mut stills {
            let Some(settings) = self.matcher.named(&still.settings, &names)? else {
                return Ok(None);
            };
            self.matcher.note(&settings, [Scope::Animations, Scope::FrameTimes]);
            still.settings = settings;
        }
        let settings = stills[0].settings.clone();
        let play = settings.animation.play;

        let mut frames = self.with_times(&name, &stills);
        if play == Some(Play::PingPong) && !bounces && frames.len() > 2 {
            let way_back = Vec::from_iter(frames[1..frames.len() - 1].iter().rev().copied());
            frames.extend(way_back);
        }
        let animation = Animation {
            name,
            origin: Origin {
                part: None,
                ..self.catalog.sprites[stills[0].id].artwork.origin().clone()
            },
            allow: settings.art.allow.clone(),
            frames,
            loops: play.map_or(loops, |play| play != Play::Once),
        };
        Ok(Some((animation, settings)))
    }

    /// A list has a time for each frame that is played, or for each that is drawn.
    fn with_times(&mut self, name: &str, stills: &[Still]) -> Vec<(Id<Sprite>, u32)> {
        let mut drawn = BTreeMap::new();
        for still in stills {
            let next = drawn.len();
            drawn.entry(still.id.index()).or_insert(next);
        }
        let mut wrong_list = None;
        let time = |(index, still): (usize, &Still)| {
            let key = still.settings.animation.frame_ms.as_ref();
            let ms = key.and_then(|key| match key.get_ref() {
                Written::Other(ms) => Some(ms.0),
                Written::List(times) if times.len() == stills.len() => Some(times[index].0),
                Written::List(times) if times.len() == drawn.len() => {
                    Some(times[drawn[&still.id.index()]].0)
                }
                Written::List(times) => {
                    wrong_list = Some((key.span(), times.len()));
                    None
                }
            });
            (still.id, ms.map(|ms| ms as u32).or(still.ms).unwrap_or(DEFAULT_MS))
        };
        let frames = stills.iter().enumerate().map(time).collect();
        if let Some((span, times)) = wrong_list {
            let diagnostic = frame_times::wrong_count(name, times, drawn.len());
            self.diagnostics.push(diagnostic.at(self.matcher.origin_of(span), &[]));
        }
        frames
    }
}

/// `walk_07` is `walk` and `7`. So is `walk (7)`, as Windows numbers files.
fn split_number(name: &str) -> (&str, &str) {
    let is_digit = |c: char| c.is_ascii_digit();
    let name = name.strip_suffix(')').filter(|rest| rest.ends_with(is_digit)).unwrap_or(name);
    let (stem, digits) = name.split_at(name.trim_end_matches(is_digit).len());
    let stem = stem.trim_end_matches(['_', '-', ' ', '.', '/', '(']);
    (if stem.is_empty() { "frames" } else { stem }, digits.trim_start_matches('0'))
}
