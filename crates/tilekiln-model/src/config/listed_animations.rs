//! The `[animations]` tables, which list an animation's frames by their names.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use tilekiln_core::error::Result;
use tilekiln_core::names::to_nfc;

use super::value::Spanned;
use super::{FrameTimes, Play, SettingsText};

const MAX_FRAMES: usize = 16_384;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AnimationTable {
    /// The names of the sprites that it shows, in order, with any repeats. A `*` stands for the same
    /// text as in the animation's name.
    frames: Spanned<Vec<Spanned<String>>>,
    /// How many milliseconds a frame lasts, or a list with a time for each. Default: as the frames'
    /// own settings or files say, or else 100.
    frame_ms: Option<Spanned<FrameTimes>>,
    /// How it plays. Default: as the frames' own settings say, or else `loop`.
    play: Option<Play>,
}

/// An animation whose frames are listed. If its name has a `*`, it stands for many.
#[derive(Debug)]
pub struct ListedAnimation {
    pub name: String,
    /// The byte range of the name in the settings file.
    pub span: Range<usize>,
    /// The names of the frames. There is at least one, and each has at most one `*`. One has a `*`
    /// exactly if `name` does.
    pub frames: Vec<Spanned<String>>,
    pub frame_ms: Option<Spanned<FrameTimes>>,
    pub play: Option<Play>,
}

pub fn resolve(
    tables: BTreeMap<Spanned<String>, AnimationTable>,
    text: &SettingsText,
) -> Result<Vec<ListedAnimation>> {
    let mut animations = Vec::new();
    for (name, AnimationTable { frames, frame_ms, play }) in tables {
        if name.get_ref().split('/').any(str::is_empty) {
            let error = text.error(name.span(), "an animation's name has an empty part");
            return Err(error.help("write it as a sprite's, such as \"hero/walk\""));
        }
        if !(1..=MAX_FRAMES).contains(&frames.get_ref().len()) {
            let message = format!("an animation has from 1 to {MAX_FRAMES} frames");
            return Err(text.error(frames.span(), message).help("list the names of its sprites"));
        }
        let stars = |name: &Spanned<String>| name.get_ref().matches('*').count();
        let most_stars = frames.get_ref().iter().map(stars).max();
        if stars(&name) > 1 || most_stars != Some(stars(&name)) {
            let error = text
                .error(name.span(), "a `*` must be in the name and in the frames, once in each");
            return Err(error.help(r#"write `[animations."*_walk"]` with `frames = ["*_1", "*_0"]`, or name every frame in full"#));
        }
        let normalised = |name: &Spanned<String>| to_nfc(name.get_ref()).into_owned();
        animations.push(ListedAnimation {
            name: normalised(&name),
            span: name.span(),
            frames: frames
                .get_ref()
                .iter()
                .map(|frame| Spanned::new(frame.span(), normalised(frame)))
                .collect(),
            frame_ms,
            play,
        });
    }
    Ok(animations)
}
