//! Which frame of an animation shows at a time.

use std::time::Duration;

use crate::manifest::Animation;
use crate::{AnimationId, Manifest, SpriteId};

impl Animation {
    /// How long the animation takes to play once.
    pub fn duration(&self) -> Duration {
        Duration::from_millis(self.ms.iter().copied().map(u64::from).sum())
    }

    /// Whether the animation is over, `time` after its start. One that loops is never over.
    pub fn has_ended(&self, time: Duration) -> bool {
        !self.loops && time >= self.duration()
    }

    /// The name of the sprite that the animation shows, `time` after its start.
    pub fn frame_at(&self, time: Duration) -> &str {
        &self.frames[self.index_at(time)]
    }

    /// The time at which the frame that shows at `time` gives way to the next. It is
    /// `Duration::MAX` if that never happens, as for the last frame of an animation that does not
    /// loop.
    pub(crate) fn next_change(&self, time: Duration) -> Duration {
        let (length_ms, index) = (self.duration().as_millis(), self.index_at(time));
        if length_ms == 0 || (!self.loops && index + 1 == self.ms.len()) {
            return Duration::MAX;
        }
        let loop_start = time.as_millis() - time.as_millis() % length_ms;
        let frame_end: u64 = self.ms[..=index].iter().copied().map(u64::from).sum();
        Duration::from_millis(loop_start as u64 + frame_end)
    }

    /// Whether there is at least one frame, and a duration for each. This is checked whenever a
    /// manifest or a map is read from its file.
    pub(crate) fn is_playable(&self) -> bool {
        !self.frames.is_empty() && self.frames.len() == self.ms.len()
    }

    /// The index of the frame that shows at `time`.
    fn index_at(&self, time: Duration) -> usize {
        let mut now = time.as_millis();
        if self.loops {
            now = now.checked_rem(self.duration().as_millis()).unwrap_or(0);
        }
        let mut frame_end = 0;
        for (index, &ms) in self.ms.iter().enumerate() {
            frame_end += u128::from(ms);
            if now < frame_end {
                return index;
            }
        }
        self.ms.len() - 1
    }
}

impl Manifest {
    /// The sprite that an animation shows this long after its start. One that does not loop stays
    /// on its last frame.
    pub fn frame(&self, animation: AnimationId, time: Duration) -> SpriteId {
        self.animation_frame(&self.animations[animation], time)
    }

    /// The sprite that a tile of a terrain (an autotiled kind of ground) shows at this time: `tile`
    /// itself, unless the terrain is animated. All of a terrain's tiles must be given the same
    /// time, or their edges would not meet.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// # let water = manifest.terrains.id("terrains/water");
    /// # let map = TerrainMap::from_fn(manifest, MapSize::new(2, 2), |_| water);
    /// let tile = map.blob_tiles(Cell::new(0, 0)).next().unwrap();
    /// assert_eq!(manifest.tile_frame(tile.sprite, Duration::ZERO), tile.sprite);
    /// assert_ne!(manifest.tile_frame(tile.sprite, Duration::from_millis(450)), tile.sprite);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tile_frame(&self, tile: SpriteId, time: Duration) -> SpriteId {
        let animation = self.sprites[tile].animation.as_ref();
        animation.map_or(tile, |animation| self.animation_frame(animation, time))
    }

    /// Like [`Manifest::frame`], but for an animation that is not in the manifest's `animations`
    /// and so has no id, such as a tile's.
    pub(crate) fn animation_frame(&self, animation: &Animation, time: Duration) -> SpriteId {
        self.sprites.id(animation.frame_at(time)).expect("a manifest has every frame that it names")
    }
}
