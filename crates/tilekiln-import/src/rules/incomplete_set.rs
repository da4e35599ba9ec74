//! `incomplete-set`: an animation lacks frames, or a facing set (one subject drawn facing several
//! directions) lacks directions or frames.

use std::fmt::Display;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::counted;
use tilekiln_runtime::Direction;

const ADD_FRAMES: &str = "add what is missing, or correct its name";

pub fn lacks_facings(set: &str, missing: &[Direction]) -> Diagnostic {
    let help = "draw what is missing, set `mirror = true`, or list only what is drawn in `facings`";
    Diagnostic::new(
        Rule::IncompleteSet,
        format!("`{set}` lacks {}", listed("facing", missing)),
        help,
    )
}

/// Reports `count` missing frames. `numbers` holds the numbers of the first few.
pub fn lacks_frames(
    set: &str,
    facing: Option<Direction>,
    numbers: &[u64],
    count: u64,
) -> Diagnostic {
    let more = match count - numbers.len() as u64 {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let facing = facing.map_or(String::new(), |facing| format!(" facing {facing}"));
    Diagnostic::new(
        Rule::IncompleteSet,
        format!("`{set}`{facing} lacks {}{more}", listed("frame", numbers)),
        ADD_FRAMES,
    )
}

/// Reports an animation that is left out, because a sprite in its list of frames does not exist.
pub fn lacks_sprite(animation: &str, sprite: &str) -> Diagnostic {
    let message = format!("the animation `{animation}` is left out, since there is no `{sprite}`");
    Diagnostic::new(Rule::IncompleteSet, message, ADD_FRAMES)
}

/// Reports a facing that has fewer `frames` than the `longest` facing of its set.
pub fn short_facing(set: &str, facing: Direction, frames: usize, longest: usize) -> Diagnostic {
    let frames = counted(frames, "frame");
    Diagnostic::new(
        Rule::IncompleteSet,
        format!("`{set}` facing {facing} has {frames}, and another facing {longest}"),
        ADD_FRAMES,
    )
}

/// Formats a noun and a list, as in "frame 3" or "frames 3, 4".
fn listed(noun: &str, items: &[impl Display]) -> String {
    let plural = if items.len() == 1 { "" } else { "s" };
    format!("{noun}{plural} {}", Vec::from_iter(items.iter().map(ToString::to_string)).join(", "))
}
