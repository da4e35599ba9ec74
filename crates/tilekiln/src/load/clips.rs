//! Animations: from tags, from the frames or cells of one file, and from numbered files.

use std::collections::BTreeMap;

use tilekiln_runtime::manifest::Animation;

use super::{Asset, Image};
use crate::scan::{Source, composed};

#[derive(Debug)]
pub struct Clip<'a> {
    pub name: String,
    /// The file of its first frame.
    pub source: &'a Source,
    pub animation: Animation,
}

/// `parts` are the file's assets.
pub fn of_file<'a>(source: &'a Source, image: &Image, parts: &[Asset]) -> Vec<Clip<'a>> {
    let settings = &source.settings;
    if settings.terrain.is_some() || parts.is_empty() {
        return Vec::new();
    }
    let frame =
        |index: usize| (&parts[index], settings.frame_ms.unwrap_or_else(|| image.frames[index].ms));
    let has_frames = parts.len() == image.frames.len();
    if has_frames && !image.tags.is_empty() {
        let clips = image.tags.iter().map(|tag| {
            let name = format!("{}/{}", source.name, composed(&tag.name));
            Clip::new(name, source, tag.frames.iter().copied().map(frame), tag.loops)
        });
        return clips.collect();
    }
    let is_timed = settings.frame_ms.is_some() || has_frames && parts.len() > 1;
    let whole = || Clip::new(source.name.clone(), source, (0..parts.len()).map(frame), true);
    Vec::from_iter((is_timed && parts[0].part.is_some()).then(whole))
}

/// `walk_1`, `walk_2` and `walk_10` make `walk`, in that order.
pub fn of_numbered_files<'a>(assets: &[Asset<'a>]) -> Vec<Clip<'a>> {
    let mut sequences = BTreeMap::<_, Vec<_>>::new();
    for asset in assets.iter().filter(|asset| asset.part.is_none()) {
        if let Some(ms) = asset.settings().frame_ms {
            let (name, digits) = split_number(&asset.name);
            sequences.entry(name).or_default().push(((digits.len(), digits), asset, ms));
        }
    }
    let clip = |(name, mut frames): (&str, Vec<(_, &Asset<'a>, u32)>)| {
        frames.sort_by_key(|&(number, ..)| number);
        let source = frames[0].1.original.source;
        Clip::new(name.into(), source, frames.iter().map(|&(_, asset, ms)| (asset, ms)), true)
    };
    sequences.into_iter().map(clip).collect()
}

/// `walk_07` is `walk` and `7`. So is `walk (7)`, as Windows numbers files.
fn split_number(name: &str) -> (&str, &str) {
    let is_digit = |c: char| c.is_ascii_digit();
    let name = name.strip_suffix(')').filter(|rest| rest.ends_with(is_digit)).unwrap_or(name);
    let (stem, digits) = name.split_at(name.trim_end_matches(is_digit).len());
    let stem = stem.trim_end_matches(['_', '-', ' ', '.', '/', '(']);
    (if stem.is_empty() { "frames" } else { stem }, digits.trim_start_matches('0'))
}

impl<'a> Clip<'a> {
    fn new<'b>(
        name: String,
        source: &'a Source,
        frames: impl Iterator<Item = (&'b Asset<'b>, u32)>,
        loops: bool,
    ) -> Self {
        let mut animation = Animation::default();
        (animation.frames, animation.ms) =
            frames.map(|(asset, ms)| (asset.name.clone(), ms)).unzip();
        animation.loops = loops;
        Self { name, source, animation }
    }
}
