//! `channel-size`: a channel's file does not have the canvas or the frames of its sprite's file.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::counted;
use tilekiln_runtime::Size;

/// Each file is given as its canvas and its number of frames.
pub fn differs(channel: (Size, usize), sprite: (Size, usize)) -> Diagnostic {
    let [channel, sprite] = [channel, sprite].map(|(canvas, frames)| match frames {
        1 => format!("{canvas} px"),
        _ => format!("{} of {canvas} px", counted(frames, "frame")),
    });
    let message = format!("this channel is {channel}, and its sprite's file is {sprite}");
    Diagnostic::new(Rule::ChannelSize, message, "export both from one canvas")
}
