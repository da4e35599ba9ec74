//! Which frame of an animation shows at a time.

use std::time::Duration;

use crate::manifest::Animation;
use crate::{AnimationId, Manifest, SpriteId};

impl Animation {
    /// How long one play lasts.
    pub fn duration(&self) -> Duration {
        Duration::from_millis(self.ms.iter().copied().map(u64::from).sum())
    }

    /// Whether it is over this long after its start. One that loops never is.
    pub fn has_ended(&self, time: Duration) -> bool {
        !self.loops && time >= self.duration()
    }

    fn index_at(&self, time: Duration) -> usize {
        let now = match self.loops {
            true => time.as_millis().checked_rem(self.duration().as_millis()).unwrap_or(0),
            false => time.as_millis(),
        };
        let mut end = 0;
        let showing = self.ms.iter().position(|&ms| {
            end += u128::from(ms);
            now < end
        });
        showing.unwrap_or(self.ms.len() - 1)
    }
}

impl Manifest {
    /// The sprite that an animation shows this long after its start. One that does not loop stays
    /// on its last frame.
    pub fn frame(&self, animation: AnimationId, time: Duration) -> SpriteId {
        let animation = &self.animations[animation];
        let name = &animation.frames[animation.index_at(time)];
        self.sprites.id(name).expect("a manifest has every frame that it names")
    }
}
