//! What the settings say about a base.

use serde::Deserialize;
use tilekiln_runtime::Footprint;

#[derive(Clone, Debug)]
pub struct BaseSettings {
    pub mode: BaseMode,
    pub footprint: Footprint,
    pub margin: i32,
    pub outline: i32,
    /// The vertical offsets at which the base is accepted. Never empty.
    pub levels: Vec<i32>,
    pub thickness: Option<i32>,
    pub block_height: Option<i32>,
}

impl Default for BaseSettings {
    fn default() -> Self {
        Self {
            mode: BaseMode::Full,
            footprint: Footprint::ONE,
            margin: 0,
            outline: 0,
            levels: vec![0],
            thickness: None,
            block_height: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum BaseMode {
    /// The art fills its base.
    Full,
    /// `Full` where a whole base is found, else `Free`.
    Auto,
    /// It stands on the grid, but its pixels can't prove where.
    Free,
    /// It is not on the grid.
    None,
}
