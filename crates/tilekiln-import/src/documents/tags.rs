//! Aseprite's tags, from its own files and from its JSON, as the frames that they play.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tilekiln_core::diagnostic::Diagnostic;

use super::MAX_FRAMES;

pub const MAX_TAGS: usize = 1024;
/// Of all the animations that one file gives.
pub const MAX_PLAYED_FRAMES: usize = 1 << 18;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tag {
    pub name: String,
    /// In the order of play.
    pub frames: Vec<usize>,
    pub loops: bool,
    /// Whether `frames` already go back and forth.
    pub bounces: bool,
}

/// A tag as it is stored.
pub struct TagSpan {
    pub name: String,
    pub frames: Range<usize>,
    pub is_reversed: bool,
    pub bounces: bool,
    /// How many passes it makes; 0 for no end.
    pub repeat: usize,
}

/// A tag that repeats a set number of times is written out in full, and does not loop. One that
/// lies within another plays there too, with its own direction and repeats.
pub fn play(spans: &[TagSpan]) -> Result<Vec<Tag>, Diagnostic> {
    let (mut tags, mut played) = (vec![Tag::default(); spans.len()], 0);
    let mut shortest_first = Vec::from_iter(0..spans.len());
    shortest_first.sort_by_key(|&index| spans[index].frames.len());

    // For each frame, the tags so far that start on it, each as it plays within another.
    let mut starting_at = BTreeMap::<usize, Vec<(&TagSpan, Vec<usize>)>>::new();
    for index in shortest_first {
        let span = &spans[index];
        let is_within = |(inner, _): &&(&TagSpan, _)| {
            inner.frames.end <= span.frames.end && inner.frames != span.frames
        };
        let (mut pass, mut next) = (Vec::new(), span.frames.start);
        while next < span.frames.end {
            match starting_at.get(&next).and_then(|tags| tags.iter().rfind(is_within)) {
                Some((inner, frames)) => {
                    pass.extend(frames);
                    next = inner.frames.end;
                }
                None => {
                    pass.push(next);
                    next += 1;
                }
            }
            span.refuse_length(pass.len())?;
        }

        let mut frames = span.passes(pass)?;
        played += frames.len();
        if played > MAX_PLAYED_FRAMES {
            let cause =
                format!("its tags play over {MAX_PLAYED_FRAMES} frames together, the limit");
            return Err(Diagnostic::unreadable(
                cause,
                "lower their Repeats, or split it into smaller files",
            ));
        }
        starting_at.entry(span.frames.start).or_default().push((span, frames.clone()));
        let (loops, bounces) = (span.repeat == 0, span.bounces && span.frames.len() > 1);
        // The frame that a loop comes back to is its first.
        frames.truncate(frames.len() - usize::from(loops && bounces));
        tags[index] = Tag { name: span.name.clone(), frames, loops, bounces };
    }
    Ok(tags)
}

impl TagSpan {
    /// A tag with no end makes one pass, or goes there and back.
    fn passes(&self, mut pass: Vec<usize>) -> Result<Vec<usize>, Diagnostic> {
        if pass.is_empty() {
            let cause = format!("the tag `{}` has no frames", self.name);
            return Err(Diagnostic::unreadable(
                cause,
                "remove the tag in Aseprite, and save again",
            ));
        }
        self.refuse_length(pass.len().saturating_mul(self.repeat))?;
        if self.is_reversed {
            pass.reverse();
        }
        let bounces = self.bounces && pass.len() > 1;
        let mut frames = pass.clone();
        for _ in 1..if self.repeat == 0 && bounces { 2 } else { self.repeat } {
            if bounces {
                pass.reverse();
            }
            // A turning point is shown once.
            frames.extend(&pass[usize::from(bounces)..]);
        }
        Ok(frames)
    }

    fn refuse_length(&self, frames: usize) -> Result<(), Diagnostic> {
        if frames > MAX_FRAMES {
            let cause = format!("the tag `{}` plays more than {MAX_FRAMES} frames", self.name);
            return Err(Diagnostic::unreadable(
                cause,
                "lower its Repeat, or turn that off to have it loop",
            ));
        }
        Ok(())
    }
}
