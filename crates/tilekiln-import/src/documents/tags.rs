//! Expands Aseprite's tags (named ranges of frames), from its own files or its JSON, into the
//! sequences of frames that they play.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tilekiln_core::diagnostic::Diagnostic;

use super::MAX_FRAMES;

pub const MAX_TAGS: usize = 1024;
/// The most frames in all the animations of one file together.
pub const MAX_PLAYED_FRAMES: usize = 1 << 18;

/// A tag, expanded into an animation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tag {
    pub name: String,
    /// The frame indices, in the order in which they play.
    pub frames: Vec<usize>,
    pub loops: bool,
    /// Whether the tag is a ping-pong, in which case `frames` already go back and forth.
    pub bounces: bool,
}

/// A tag as the file stores it.
pub struct TagSpan {
    pub name: String,
    pub frames: Range<usize>,
    pub is_reversed: bool,
    /// Whether the direction is ping-pong.
    pub bounces: bool,
    /// The number of passes through the frames, or 0 to loop for ever.
    pub repeat: usize,
}

/// Expands each tag into the frames that it plays. A tag with a repeat count is written out in
/// full, and does not loop. A tag nested in another also plays as part of the outer tag, with its
/// own direction and repeats.
pub fn play(spans: &[TagSpan]) -> Result<Vec<Tag>, Diagnostic> {
    let (mut tags, mut played) = (vec![Tag::default(); spans.len()], 0);
    let mut shortest_first = Vec::from_iter(0..spans.len());
    shortest_first.sort_by_key(|&index| spans[index].frames.len());

    // The tags expanded so far, by first frame, each with the frames that it plays when nested.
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
            span.check_length(pass.len())?;
        }

        let mut frames = span.repeat_pass(pass)?;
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
        // A looping ping-pong ends on its first frame, which would otherwise show twice.
        if loops && bounces {
            frames.truncate(frames.len() - 1);
        }
        tags[index] = Tag { name: span.name.clone(), frames, loops, bounces };
    }
    Ok(tags)
}

impl TagSpan {
    /// Applies the tag's direction and repeat count to one forward `pass`. An endless tag makes one
    /// pass, or two if it is a ping-pong.
    fn repeat_pass(&self, mut pass: Vec<usize>) -> Result<Vec<usize>, Diagnostic> {
        if pass.is_empty() {
            let cause = format!("the tag `{}` has no frames", self.name);
            return Err(Diagnostic::unreadable(
                cause,
                "remove the tag in Aseprite, and save again",
            ));
        }
        self.check_length(pass.len().saturating_mul(self.repeat))?;
        if self.is_reversed {
            pass.reverse();
        }
        let bounces = self.bounces && pass.len() > 1;
        let mut frames = pass.clone();
        let pass_count = if self.repeat == 0 && bounces { 2 } else { self.repeat };
        for _ in 1..pass_count {
            if bounces {
                pass.reverse();
            }
            // The frame at which a ping-pong turns is shown only once.
            frames.extend(&pass[usize::from(bounces)..]);
        }
        Ok(frames)
    }

    fn check_length(&self, frames: usize) -> Result<(), Diagnostic> {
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
