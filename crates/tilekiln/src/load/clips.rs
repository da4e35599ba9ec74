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
            let stem = asset.name.trim_end_matches(|c: char| c.is_ascii_digit());
            let digits = asset.name[stem.len()..].trim_start_matches('0');
            let name = Some(stem.trim_end_matches(['_', '-', ' ', '.', '/']))
                .filter(|name| !name.is_empty());
            sequences.entry(name.unwrap_or("frames")).or_default().push((
                (digits.len(), digits),
                asset,
                ms,
            ));
        }
    }
    let clip = |(name, mut frames): (&str, Vec<(_, &Asset<'a>, u32)>)| {
        frames.sort_by_key(|&(number, ..)| number);
        let source = frames[0].1.original.source;
        Clip::new(name.into(), source, frames.iter().map(|&(_, asset, ms)| (asset, ms)), true)
    };
    sequences.into_iter().map(clip).collect()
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
