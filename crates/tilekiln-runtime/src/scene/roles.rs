//! The part that a thing plays in a game: whether it is seen and picked, whether it is drawn above
//! the world, and its team. A thing is a sprite that is ordered by depth, as opposed to the flat
//! ground.

use serde::{Deserialize, Serialize};

use super::thing::{Source, Thing};
use super::{Scene, ThingId};
use crate::{Cell, Position};

/// What a game has said about a thing, apart from its look and its position. Saves store this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Role {
    pub is_hidden: bool,
    pub is_unpickable: bool,
    pub is_overlay: bool,
    /// The thing that leads its group, unless that is the thing itself.
    pub leader: Option<ThingId>,
    pub team: Option<Team>,
}

/// The colours that one thing is drawn in. The game's renderer applies them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Team {
    /// It is drawn from the pages of the theme that has this name.
    Theme(String),
    /// The parts that the channel [`Team::CHANNEL`] marks get this red, green and blue. See
    /// [`Team::recolour`].
    Colour([u8; 3]),
}

impl Team {
    /// The name of the channel that marks the parts of sprites which take a team's colour.
    pub const CHANNEL: &str = "team";

    /// A pixel of a sprite in a team's colour. Both `pixel` and `mask`, which is the same pixel of
    /// the channel, are as the pages store them.
    ///
    /// The mask says how much of the pixel's light comes from the marked parts. That much is taken
    /// out, and is put back in the team's colour. So where a marked part is blended with a tyre or
    /// a window, no fringe is left of its old colour.
    ///
    /// ```
    /// # use tilekiln_runtime::Team;
    /// // Half of this pixel is red paint, and half is a black tyre.
    /// let blue = Team::recolour([128, 0, 0, 255], [255, 255, 255, 128], [0, 0, 255]);
    /// assert_eq!(blue, [0, 0, 128, 255]);
    /// ```
    pub fn recolour(pixel: [u8; 4], mask: [u8; 4], colour: [u8; 3]) -> [u8; 4] {
        let scale = |value: u8, by: u8, of: u8| {
            let of = u32::from(of.max(1));
            ((u32::from(value) * u32::from(by) + of / 2) / of) as u8
        };
        // On the sprite's outline, a mask that is as faint as the sprite still marks all of it.
        let (alpha, marked_alpha) = (pixel[3], mask[3].min(pixel[3]));
        let marked = [0, 1, 2].map(|at| scale(mask[at], marked_alpha, alpha).min(pixel[at]));
        let brightness = marked.into_iter().fold(0, u8::max);
        let [red, green, blue] = [0, 1, 2].map(|at| {
            (pixel[at] - marked[at]).saturating_add(scale(colour[at], brightness, u8::MAX))
        });
        [red, green, blue, alpha]
    }
}

/// The floors that are taken away, to look into a building.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cutaway {
    from_z: i32,
    /// The north-west and the south-east cell of the area, or `None` for the whole map.
    area: Option<[Cell; 2]>,
}

impl Cutaway {
    /// Takes away every thing that stands at this `z` or higher.
    pub const fn above(z: i32) -> Self {
        Self { from_z: z, area: None }
    }

    /// Limits the cutaway to the things whose position is in the rectangle between two cells.
    #[must_use]
    pub fn within(self, a: Cell, b: Cell) -> Self {
        let area = [Cell::new(a.x.min(b.x), a.y.min(b.y)), Cell::new(a.x.max(b.x), a.y.max(b.y))];
        Self { area: Some(area), ..self }
    }

    fn takes(self, at: Position) -> bool {
        let Cell { x, y } = at.cell();
        let is_inside = |[first, last]: [Cell; 2]| {
            (first.x..=last.x).contains(&x) && (first.y..=last.y).contains(&y)
        };
        at.z >= self.from_z && self.area.is_none_or(is_inside)
    }
}

impl Thing {
    /// Whether the thing is neither hidden nor cut away. The ground and overlays are never cut away.
    pub(super) fn is_visible(&self, cutaway: Option<Cutaway>) -> bool {
        let is_cut = |cutaway: Cutaway| {
            cutaway.takes(self.position) && self.source != Source::Terrain && !self.role.is_overlay
        };
        !self.role.is_hidden && !cutaway.is_some_and(is_cut)
    }
}

impl Scene {
    /// Hides a thing, or shows it again. A hidden thing is not drawn or picked, and covers nothing.
    /// It still takes up its room.
    pub fn set_hidden(&mut self, thing: ThingId, is_hidden: bool) {
        self.edit_role(thing, |role| role.is_hidden = is_hidden);
    }

    /// Whether a thing is [hidden](Scene::set_hidden).
    pub fn is_hidden(&self, thing: ThingId) -> bool {
        self.role(thing).is_some_and(|role| role.is_hidden)
    }

    /// Whether a thing exists, and is neither hidden nor [cut away](Scene::set_cutaway).
    pub fn is_visible(&self, thing: ThingId) -> bool {
        self.things.get(thing).is_some_and(|thing| thing.is_visible(self.cutaway))
    }

    /// With `false`, has picking look through a thing.
    pub fn set_pickable(&mut self, thing: ThingId, is_pickable: bool) {
        self.edit_role(thing, |role| role.is_unpickable = !is_pickable);
    }

    /// Whether a thing is [pickable](Scene::set_pickable).
    pub fn is_pickable(&self, thing: ThingId) -> bool {
        self.role(thing).is_some_and(|role| !role.is_unpickable)
    }

    /// Makes a thing an overlay, such as the ghost of a building or a selection mark. An overlay is
    /// drawn above all other things. It is not picked, covers nothing, and takes up no room.
    pub fn set_overlay(&mut self, thing: ThingId, is_overlay: bool) {
        if !self.is_ground(thing) {
            self.things.set_overlay(thing, is_overlay);
        }
    }

    /// Whether a thing is an [overlay](Scene::set_overlay).
    pub fn is_overlay(&self, thing: ThingId) -> bool {
        self.role(thing).is_some_and(|role| role.is_overlay)
    }

    /// Sets the colours that a thing is drawn in. The next frame reports the thing as changed.
    pub fn set_team(&mut self, thing: ThingId, team: Option<Team>) {
        if let Some(thing) = self.things.get_mut(thing)
            && thing.role.team != team
        {
            thing.role.team = team;
            thing.last_shown = None;
        }
    }

    /// A thing's [team](Scene::set_team).
    pub fn team(&self, thing: ThingId) -> Option<&Team> {
        self.role(thing)?.team.as_ref()
    }

    /// Draws a thing with this opacity, out of 255, on top of its tint. A save does not keep it, so
    /// it suits fading what [covers](Scene::covering) the hero.
    pub fn set_opacity(&mut self, thing: ThingId, opacity: u8) {
        if let Some(thing) = self.things.get_mut(thing) {
            thing.opacity = opacity;
        }
    }

    /// Gives every thing its full [opacity](Scene::set_opacity) again.
    pub fn reset_opacities(&mut self) {
        self.things.slots.iter_mut().flatten().for_each(|thing| thing.opacity = u8::MAX);
    }

    /// Takes floors away, or with `None` puts them back. What is cut away is as if
    /// [hidden](Scene::set_hidden). The ground stays.
    pub fn set_cutaway(&mut self, cutaway: Option<Cutaway>) {
        self.cutaway = cutaway;
    }

    /// The floors that are [taken away](Scene::set_cutaway).
    pub fn cutaway(&self) -> Option<Cutaway> {
        self.cutaway
    }

    fn role(&self, thing: ThingId) -> Option<&Role> {
        self.things.get(thing).map(|thing| &thing.role)
    }

    fn edit_role(&mut self, thing: ThingId, change: impl FnOnce(&mut Role)) {
        if let Some(thing) = self.things.get_mut(thing) {
            change(&mut thing.role);
        }
    }
}
