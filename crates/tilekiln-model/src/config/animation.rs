//! The keys that group sprites into animations and facing sets (one thing facing several ways).

use std::collections::BTreeMap;

use serde::Deserialize;
use tilekiln_core::names::to_nfc;
use tilekiln_runtime::Direction;

use super::Pattern;
use super::value::{Spanned, Within, Written};

pub type Milliseconds = Within<1, 3_600_000>;

/// The `frame_ms` key: a duration for each frame, or one for all frames.
pub type FrameTimes = Written<Vec<Milliseconds>, Milliseconds>;

#[derive(Clone, Debug)]
pub struct AnimationSettings {
    pub frame_ms: Option<Spanned<FrameTimes>>,
    pub play: Option<Play>,
    pub pattern: Option<Spanned<Pattern>>,
    pub facings: Facings,
    /// Whether a missing facing is filled by flipping its mirror image.
    pub mirror: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Play {
    /// Starts again when it ends.
    Loop,
    /// Stays on its last frame.
    Once,
    /// Goes back and forth.
    PingPong,
}

/// The `facings` key: the text that stands for each direction in a sprite's name.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "BTreeMap<Direction, toml::Value>")]
pub struct Facings(pub BTreeMap<Direction, String>);

impl Default for Facings {
    fn default() -> Self {
        Self(Direction::ALL.map(|direction| (direction, direction.name().to_owned())).into())
    }
}

impl TryFrom<BTreeMap<Direction, toml::Value>> for Facings {
    type Error = String;

    fn try_from(table: BTreeMap<Direction, toml::Value>) -> Result<Self, String> {
        let mut words = BTreeMap::<_, String>::new();
        for (direction, value) in table {
            let word = match value {
                toml::Value::String(word) if !word.is_empty() => to_nfc(&word).into_owned(),
                toml::Value::Integer(number) => number.to_string(),
                _ => return Err(format!("give `{direction}` the text that names have for it")),
            };
            if let Some((twin, _)) = words.iter().find(|(_, w)| w.eq_ignore_ascii_case(&word)) {
                return Err(format!("`{word}` can't stand for both `{twin}` and `{direction}`"));
            }
            words.insert(direction, word);
        }
        if words.is_empty() {
            return Err(r#"list the directions, as in { n = "up", s = "down" }"#.into());
        }
        Ok(Self(words))
    }
}
