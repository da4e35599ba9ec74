//! Components that say what part an entity plays in its scene. Each has its counterpart among the
//! methods of [`Scene`](tilekiln_runtime::Scene), for things that have no entity.

use bevy::prelude::*;
use tilekiln_runtime::Team;

/// Draws an entity above the world, as the ghost of a building or a selection mark is. It is not
/// picked, covers nothing, and takes up no room.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlay;

/// Has [`Hovered`](crate::Hovered) look through an entity.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unpickable;

/// Draws an entity or an icon in a team's colours.
#[derive(Component, Clone, Debug, PartialEq, Eq, Deref)]
pub struct InTeam(pub Team);

impl InTeam {
    /// Draws from the pages of this theme, whichever theme is active.
    pub fn theme(name: impl Into<String>) -> Self {
        Self(Team::Theme(name.into()))
    }

    /// Gives this colour to the parts that the channel `team` marks.
    pub fn colour(colour: impl Into<Color>) -> Self {
        Self(Team::Colour(colour.into().to_srgba().to_u8_array_no_alpha()))
    }
}

/// Makes an entity a part of another, as a floor is of a tower. Its
/// [`GridPosition`](crate::GridPosition) is then measured from that whole.
///
/// The two move, fade and are picked as one. The part is on the whole's map, is hidden and despawned
/// with it, and takes its [`Overlay`], [`Unpickable`] and [`InTeam`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[relationship(relationship_target = Parts)]
pub struct PartOf(pub Entity);

/// The entities that are [`PartOf`] this one.
#[derive(Component, Debug, Deref)]
#[relationship_target(relationship = PartOf, linked_spawn)]
pub struct Parts(Vec<Entity>);
