//! The appearance of a tile of the ground or of a thing (a sprite that is ordered by depth), apart
//! from its position.

use crate::manifest::Animation;
use crate::{Drawn, Grid, Manifest, Position, SpriteId, Style};

/// What is drawn for a thing or a tile, wherever it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub sprite: SpriteId,
    /// For a map's tile that is animated in the Tiled editor, the index of its animation in the
    /// scene's list of the map's animations.
    pub animation: Option<u32>,
    /// How many pixels the sprite is drawn away from where its position would put it.
    pub offset: [f32; 2],
    pub style: Style,
    /// As [`Drawn::outline`].
    pub outline: Option<[[i16; 2]; 4]>,
}

impl From<SpriteId> for Look {
    fn from(sprite: SpriteId) -> Self {
        Self { sprite, animation: None, offset: [0.0; 2], style: Style::default(), outline: None }
    }
}

impl Look {
    /// The look that draws a part of a hill on its cell. `piece` is placed relative to the centre of
    /// that cell's floor.
    pub fn of_piece(piece: Drawn, animation: Option<u32>) -> Self {
        let Drawn { sprite, anchor, style, outline } = piece;
        Self { sprite, animation, offset: anchor, style, outline }
    }

    /// What to draw at a position. The position is that of the north-west cell of the sprite's
    /// footprint, the cells that it stands on. The sprite's anchor, the point of its image by which
    /// it is placed, goes on the centre of the whole footprint. No animation is played: the caller
    /// swaps in the current frame.
    pub fn drawn_at(self, position: Position, manifest: &Manifest, grid: Grid) -> Drawn {
        let at = grid.to_screen(position)
            + grid.footprint_centre(manifest.sprites[self.sprite].footprint);
        Drawn {
            sprite: self.sprite,
            anchor: [at.x as f32 + self.offset[0], at.y as f32 + self.offset[1]],
            style: self.style,
            outline: self.outline,
        }
    }

    /// The animation that the look plays: its own from `scene_animations`, or else the one that its
    /// sprite has as the tile of an animated terrain, such as water.
    pub fn animation<'a>(
        self,
        manifest: &'a Manifest,
        scene_animations: &'a [Animation],
    ) -> Option<&'a Animation> {
        match self.animation {
            Some(index) => Some(&scene_animations[index as usize]),
            None => manifest.sprites[self.sprite].animation.as_deref(),
        }
    }
}
