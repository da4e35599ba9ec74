//! Which sprite of a facing set shows for a heading and a time.
//!
//! A facing set has an animation or a sprite for each facing: each direction that a character or a
//! prop is drawn in. A heading is the direction on the map in which the character or prop points or
//! moves.

use std::time::Duration;

use crate::{Direction, FacingSetId, Manifest, Shift, SpriteId};

/// What a facing set shows at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Pose {
    /// What to draw.
    pub sprite: SpriteId,
    /// The facing that was chosen.
    pub facing: Direction,
    /// Whether an animation that plays once is over. It is `false` for a loop and for a still
    /// sprite.
    pub has_ended: bool,
}

impl Manifest {
    /// What a facing set shows, `time` after its start, in the facing that is nearest to `heading`,
    /// which is a compass [`Direction`] or a movement. A movement of zero faces south, so when a
    /// character stops, keep passing its last movement.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// let walk = manifest.facings.id("characters/hero/walk").unwrap();
    /// let mostly_east = Shift::new(30, -4, 0);
    /// assert_eq!(manifest.pose(walk, mostly_east, Duration::ZERO).facing, Direction::East);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pose(&self, set: FacingSetId, heading: impl Into<Shift>, time: Duration) -> Pose {
        let names = &self.facings[set];
        let facing = Direction::nearest(heading.into(), names.keys().copied())
            .expect("a manifest has no empty set");
        let name = &names[&facing];
        let (sprite, has_ended) = match self.animations.id(name) {
            Some(played) => (self.frame(played, time), self.animations[played].has_ended(time)),
            None => (self.sprites.id(name).expect("a manifest has all that a set names"), false),
        };
        Pose { sprite, facing, has_ended }
    }
}
