//! `channel-size`: a channel file, such as a normal map, differs from its sprite's file in canvas
//! size or frame count.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::counted;
use tilekiln_runtime::Size;

/// Reports the mismatch. Each argument is a file's canvas size and frame count.
pub fn differs(channel: (Size, usize), sprite: (Size, usize)) -> Diagnostic {
    let [channel, sprite] = [channel, sprite].map(|(canvas, frames)| match frames {
        1 => format!("{canvas} px"),
        _ => format!("{} of {canvas} px", counted(frames, "frame")),
    });
    let message = format!("this channel is {channel}, and its sprite's file is {sprite}");
    Diagnostic::new(Rule::ChannelSize, message, "export both from one canvas")
}
