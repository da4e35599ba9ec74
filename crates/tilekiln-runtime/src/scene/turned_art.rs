//! Chooses what a turned view draws for a sprite.
//!
//! A facing set has an animation or a sprite for each facing: each direction that a character or a
//! prop is drawn in. A sprite's footprint is the cells that it stands on, and its box is the room
//! that it takes up, which may be a part of its footprint, as for a thin wall.

use std::collections::HashMap;

use super::Look;
use crate::manifest::{Sprite, WhenTurned};
use crate::{
    Cell, Direction, FacingSetId, Grid, GroundBox, Manifest, Position, ScreenPoint, Shift,
    SpriteId, Turn,
};

/// The facings of a manifest's sprites, and the turn that they are drawn in.
#[derive(Clone, Debug)]
pub struct TurnedArt {
    pub turn: Turn,
    grid: Grid,
    places: HashMap<SpriteId, PlaceInSet>,
}

/// Where a sprite is in the first facing set that has it.
#[derive(Clone, Copy, Debug)]
struct PlaceInSet {
    set: FacingSetId,
    facing: Direction,
    /// The sprite's index among the frames of that facing.
    frame: usize,
    frame_count: usize,
}

/// The names of the sprites of a facing, which is an animation or else a single sprite.
fn frames_of<'a>(facing: &'a String, manifest: &'a Manifest) -> &'a [String] {
    manifest
        .animations
        .get(facing)
        .map_or(std::slice::from_ref(facing), |animation| &animation.frames)
}

impl TurnedArt {
    pub fn new(turn: Turn, manifest: &Manifest, grid: Grid) -> Self {
        let mut places = HashMap::new();
        for (set, _, facings) in manifest.facings.iter() {
            for (&facing, name) in facings {
                let frames = frames_of(name, manifest);
                for (frame, name) in frames.iter().enumerate() {
                    let place = PlaceInSet { set, facing, frame, frame_count: frames.len() };
                    if let Some(sprite) = manifest.sprites.id(name) {
                        places.entry(sprite).or_insert(place);
                    }
                }
            }
        }
        Self { turn, grid, places }
    }

    /// The look that draws a turned sprite, when it is put at the turned position of the original.
    pub fn look(&self, original: Look, manifest: &Manifest) -> Look {
        let (turn, grid, art) = (self.turn, self.grid, &manifest.sprites[original.sprite]);
        let mut look = original;
        // This moves art that is not drawn for this view onto the place where its box is now.
        let mut shift = Shift::default();
        if let Some(sprite) = self.in_facing(original, turn, manifest) {
            look.sprite = sprite;
        } else {
            // The back of a wall or a table runs along the same axis as its front.
            let opposite = self.in_facing(original, turn.then(Turn::Half), manifest);
            look.sprite = opposite.unwrap_or(original.sprite);
            let shown = &manifest.sprites[look.sprite];
            let (mut base, mut footprint) = (base_of(shown), shown.footprint);
            if opposite.is_none() && self.is_mirrored(art) {
                (base, footprint) =
                    (grid.mirror_ground(base, footprint), grid.mirror_footprint(footprint));
                look.style.axes = look.style.axes.map(|[x, y]| [-x, y]);
                look.offset[0] = -look.offset[0];
            }
            let wanted = turn.shift(centre(base_of(art)) - centre(art.footprint.into()));
            let own = centre(base) - centre(footprint.into());
            shift = Shift::new(wanted.x - own.x, wanted.y - own.y, 0);
        }

        // A position is that of a footprint's north-west cell, which the turn makes another of its
        // corner cells. The anchor must stay on the centre.
        let far =
            grid.cell_to_screen(turn.cell(Cell::new(art.footprint.x - 1, art.footprint.y - 1)));
        let drawn_centre = grid.footprint_centre(manifest.sprites[look.sprite].footprint);
        let moved = grid.to_screen(Position::default() + shift) - ScreenPoint::new(0, 0);
        look.offset[0] += ((far.x >> 1) - drawn_centre.x + moved.x) as f32;
        look.offset[1] += ((far.y >> 1) - drawn_centre.y + moved.y) as f32;
        look
    }

    /// The sprite that shows the same moment of a look's facing set after a turn, if that is drawn.
    fn in_facing(&self, look: Look, turn: Turn, manifest: &Manifest) -> Option<SpriteId> {
        if look.animation.is_some() {
            return None;
        }
        let place = self.places.get(&look.sprite)?;
        // A sprite that the map has flipped turns the other way round.
        let [across, down] = look.style.axes;
        let is_flipped = across[0] * down[1] < across[1] * down[0];
        let turn = if is_flipped { turn.inverse() } else { turn };
        let frames =
            frames_of(manifest.facings[place.set].get(&turn.direction(place.facing))?, manifest);
        manifest.sprites.id(&frames[place.frame * frames.len() / place.frame_count])
    }

    /// Whether a sprite with one facing is flipped in this view. Unless the settings say otherwise,
    /// it is if its base is longer one way than the other, and the flip lays it the right way.
    fn is_mirrored(&self, art: &Sprite) -> bool {
        let width = |base: GroundBox| base.east - base.west;
        let base = base_of(art);
        let needs_it = width(self.grid.mirror_ground(base, art.footprint)) != width(base);
        self.grid.mirror_stands_for(self.turn)
            && art.when_turned.map_or(needs_it, |setting| setting == WhenTurned::Mirror)
    }
}

/// The bottom of a sprite's box.
fn base_of(sprite: &Sprite) -> GroundBox {
    sprite.ground.unwrap_or(sprite.footprint.into())
}

fn centre(base: GroundBox) -> Position {
    Position::new(base.west.midpoint(base.east), base.north.midpoint(base.south), 0)
}
