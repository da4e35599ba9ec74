//! The game's own data about a sprite or a terrain, which the build copies from the settings (the
//! project's `tilekiln.toml`) into the manifest.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The `data` table of a sprite or a terrain. It is empty where the settings give none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Data(pub Map<String, Value>);

impl Data {
    /// Deserialises the table into one of the game's own types.
    ///
    /// ```
    /// # use tilekiln_runtime::manifest::Data;
    /// #[derive(Default, serde::Deserialize)]
    /// #[serde(default)]
    /// struct Traits {
    ///     solid: bool,
    ///     cost: u32,
    /// }
    ///
    /// # let data: Data = serde_json::from_str(r#"{"solid": true}"#)?;
    /// let traits: Traits = data.read()?;
    /// assert!(traits.solid && traits.cost == 0);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the table does not match that type.
    pub fn read<'a, T: Deserialize<'a>>(&'a self) -> Result<T, serde_json::Error> {
        T::deserialize(&self.0)
    }

    /// Whether the table has no keys.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
