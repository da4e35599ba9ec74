//! Animations: from tags, from the frames or cells of one file, and from numbered files.

use std::collections::BTreeMap;
use std::mem;

use super::Resolver;
use super::sources::Source;
use crate::import::ImageInfo;
use crate::model::{Animation, Id, Sprite};
use crate::names::composed;

/// The files that have a `frame_ms` and one picture, by their names without the number.
pub type NumberedFiles<'a> = BTreeMap<&'a str, Vec<NumberedFile<'a>>>;

pub struct NumberedFile<'a> {
    /// With no leading zeros.
    digits: &'a str,
    source: &'a Source<'a>,
    frame: (Id<Sprite>, u32),
}

impl<'a> Resolver<'a> {
    /// `sprites` are the file's: frame by frame, then cell by cell.
    pub(super) fn add_animations(
        &mut self,
        source: &'a Source,
        info: &ImageInfo,
        sprites: &[Id<Sprite>],
    ) {
        let frame_ms = source.settings.frame_ms;
        let cells = sprites.len() / info.frames.len();

        // Each cell of a sheet plays through the file's frames on its own.
        for cell in 0..cells {
            let suffix = if cells > 1 { format!("/{cell}") } else { String::new() };
            let frame = |index: usize| {
                (sprites[index * cells + cell], frame_ms.unwrap_or(info.frames[index].ms))
            };
            for tag in &info.tags {
                let name = format!("{}/{}{suffix}", source.name, composed(&tag.name));
                let frames = tag.frames.iter().copied().map(frame).collect();
                self.add_animation(name, source, frames, tag.loops);
            }
            if info.tags.is_empty() && info.frames.len() > 1 && frame_ms.is_none() {
                let frames = (0..info.frames.len()).map(frame).collect();
                self.add_animation(format!("{}{suffix}", source.name), source, frames, true);
            }
        }

        let Some(ms) = frame_ms else { return };
        if self.catalog.sprites[sprites[0]].artwork.origin().part.is_none() {
            let (name, digits) = split_number(&source.name);
            let file = NumberedFile { digits, source, frame: (sprites[0], ms) };
            self.numbered_files.entry(name).or_default().push(file);
        } else if info.tags.is_empty() || cells > 1 {
            let frames = sprites.iter().map(|&sprite| (sprite, ms)).collect();
            self.add_animation(source.name.clone(), source, frames, true);
        }
    }

    /// `walk_1`, `walk_2` and `walk_10` make `walk`, in that order.
    pub(super) fn add_numbered_animations(&mut self) {
        for (name, mut files) in mem::take(&mut self.numbered_files) {
            files.sort_by_key(|file| (file.digits.len(), file.digits));
            let frames = files.iter().map(|file| file.frame).collect();
            self.add_animation(name.to_owned(), files[0].source, frames, true);
        }
    }

    fn add_animation(
        &mut self,
        name: String,
        source: &Source,
        frames: Vec<(Id<Sprite>, u32)>,
        loops: bool,
    ) {
        let (origin, allow) = (source.origin.clone(), source.settings.art.allow.clone());
        self.catalog.animations.push(Animation { name, origin, allow, frames, loops });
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
