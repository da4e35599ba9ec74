//! `frame-times`: a list in `frame_ms` does not have one duration for each frame.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::counted;

pub fn wrong_count(animation: &str, times: usize, frames: usize) -> Diagnostic {
    let (times, frames) = (counted(times, "time"), counted(frames, "frame"));
    let message = format!("`frame_ms` lists {times}, and `{animation}` has {frames}");
    Diagnostic::new(
        Rule::FrameTimes,
        message,
        "list one for each frame, or give one number for all",
    )
}
