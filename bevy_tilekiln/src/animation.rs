//! Plays animations and facing sets. A facing set has an animation or a sprite for each direction
//! that a character or a prop is drawn in.

use std::time::Duration;

use bevy::prelude::*;
use tilekiln_runtime::{AnimationId, Direction, FacingSetId, Manifest, SpriteId};

use crate::{Art, GridPosition, TileSprite};

/// Plays an animation or a facing set, by setting the entity's [`TileSprite`], the component that
/// says which sprite it shows. To start again, insert a new `TileAnimation`.
#[derive(Component, Clone, Debug)]
#[require(Facing, GridPosition)]
pub struct TileAnimation {
    /// The animation or facing set that is played.
    pub clip: Clip,
    /// How long the clip has been playing.
    pub elapsed: Duration,
    /// The speed of play, where 1 is the clip's own speed and 0 or less is a pause.
    pub speed: f32,
    /// Whether the clip was over in the last frame, so that [`AnimationEnded`] is triggered only
    /// once.
    has_ended: bool,
}

/// What a [`TileAnimation`] plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clip {
    /// One animation.
    Animation(AnimationId),
    /// A facing set, which plays what it has for the direction nearest to the entity's [`Facing`].
    Facings(FacingSetId),
    /// The facing set that has this name, or else the animation that has it.
    Name(String),
}

/// The direction that an entity faces.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Deref, DerefMut)]
pub struct Facing(pub Direction);

/// Triggered once, when an animation that does not loop is over.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct AnimationEnded {
    /// The entity that played the animation.
    pub entity: Entity,
}

impl Default for Facing {
    fn default() -> Self {
        Self(Direction::South)
    }
}

impl From<AnimationId> for Clip {
    fn from(id: AnimationId) -> Self {
        Self::Animation(id)
    }
}

impl From<FacingSetId> for Clip {
    fn from(id: FacingSetId) -> Self {
        Self::Facings(id)
    }
}

impl From<&str> for Clip {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl TileAnimation {
    /// Plays a clip from its start. The clip is given by its id or its name.
    pub fn new(clip: impl Into<Clip>) -> Self {
        Self { clip: clip.into(), elapsed: Duration::ZERO, speed: 1.0, has_ended: false }
    }
}

impl Clip {
    /// The sprite that the clip shows at a time, and whether the clip is over by then. It is `None`
    /// if the manifest, which lists all that tilekiln has built, has no such clip.
    fn at(
        &self,
        time: Duration,
        facing: Direction,
        manifest: &Manifest,
    ) -> Option<(SpriteId, bool)> {
        match *self {
            Self::Animation(id) if usize::from(id) >= manifest.animations.len() => None,
            Self::Facings(id) if usize::from(id) >= manifest.facings.len() => None,
            Self::Animation(id) => {
                Some((manifest.frame(id, time), manifest.animations[id].has_ended(time)))
            }
            Self::Facings(id) => {
                let pose = manifest.pose(id, facing, time);
                Some((pose.sprite, pose.has_ended))
            }
            Self::Name(ref name) => {
                let clip = manifest
                    .facings
                    .id(name)
                    .map(Self::from)
                    .or_else(|| manifest.animations.id(name).map(Self::from));
                clip?.at(time, facing, manifest)
            }
        }
    }
}

/// Gives each animated entity the sprite that its clip shows now, and advances its time. It
/// triggers `AnimationEnded` in the first frame in which the clip is over.
pub fn play(
    mut animations: Query<(Entity, &mut TileAnimation, &Facing, Option<&mut TileSprite>)>,
    art: Res<Art>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut animation, facing, shown) in &mut animations {
        let Some((sprite, has_ended)) = animation.clip.at(animation.elapsed, **facing, &art) else {
            if animation.is_changed() {
                error!("the manifest has no animation or facing set {:?}", animation.clip);
            }
            continue;
        };
        match shown {
            Some(mut shown) => _ = shown.set_if_neq(TileSprite::new(sprite)),
            None => _ = commands.entity(entity).insert(TileSprite::new(sprite)),
        }
        if has_ended && !animation.has_ended {
            commands.trigger(AnimationEnded { entity });
        }
        let step = time.delta().mul_f32(animation.speed.max(0.0));
        (animation.elapsed, animation.has_ended) = (animation.elapsed + step, has_ended);
    }
}
