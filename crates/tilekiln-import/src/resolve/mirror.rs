//! Makes a facing set's missing facings by flipping the facings that are their mirror images on
//! screen. A *facing set* is one sprite or animation drawn from several directions, its *facings*.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::Measurements;
use tilekiln_core::store::Memo;
use tilekiln_model::base::BaseSettings;
use tilekiln_model::catalog::{Animation, Id, Sprite};
use tilekiln_runtime::manifest::Borders;
use tilekiln_runtime::{CanvasPoint, Direction, Grid, Size};

use super::Resolver;
use super::sets::{View, ViewContent, animation_name};

/// Caches the measurements of mirrored pictures, keyed by the picture before mirroring.
const MIRRORED: Memo<Arc<Measurements>> = Memo::new("mirrored").sharded();

impl Resolver<'_> {
    /// Adds each facing that `views` lacks, if its mirror image exists and has the `mirror`
    /// setting.
    pub(super) fn add_mirror_images(
        &mut self,
        set: &str,
        views: &mut BTreeMap<Direction, View>,
    ) -> Result<()> {
        for facing in Direction::ALL {
            if views.contains_key(&facing) {
                continue;
            }
            let source = views.get(&mirror_grid(self.settings.grid).mirror_direction(facing));
            let Some(view) = source.filter(|view| view.settings.animation.mirror).cloned() else {
                continue;
            };
            let name = animation_name(set, Some(facing));
            // Lets the warning for a glob that matches only mirror images say so.
            self.matcher.note_mirror_image(&name);
            let content = match &view.content {
                ViewContent::Still(id) => ViewContent::Still(self.add_mirror_image(*id, name)?),
                ViewContent::Animated { animation, numbers, .. } => {
                    let animation = self.mirrored_animation(animation, numbers, name)?;
                    ViewContent::Animated {
                        animation,
                        numbers: numbers.clone(),
                        is_in_catalog: false,
                    }
                }
            };
            views.insert(facing, View { content, ..view });
        }
        Ok(())
    }

    /// Returns a mirrored copy of an animation, and adds its frames to the catalog. The new frames
    /// are named with `numbers`, or else count from 0.
    fn mirrored_animation(
        &mut self,
        source: &Animation,
        numbers: &[u64],
        name: String,
    ) -> Result<Animation> {
        let (mut images, mut frames) = (HashMap::new(), source.frames.clone());
        for (id, _) in &mut frames {
            if !images.contains_key(&id.index()) {
                let number = numbers.get(images.len()).copied().unwrap_or(images.len() as u64);
                images.insert(id.index(), self.add_mirror_image(*id, format!("{name}/{number}"))?);
            }
            *id = images[&id.index()];
        }
        Ok(Animation { name, frames, ..source.clone() })
    }

    /// Adds a copy of a sprite to the catalog, flipped left to right, and returns its id. Its
    /// anchor, base and nine-slice borders are mirrored too, as are its themes' replacements and
    /// its channels.
    fn add_mirror_image(&mut self, source: Id<Sprite>, name: String) -> Result<Id<Sprite>> {
        let (grid, store) = (self.settings.grid, self.store);
        let Sprite { mut artwork, nine_slice, .. } = self.catalog.sprites[source].clone();
        let anchor = self.catalog.sprites[source].anchoring(grid).anchor;
        let anchor = CanvasPoint::new(artwork.canvas().width - anchor.x, anchor.y);

        self.matcher.note_mirror_image(&name);
        artwork.name = name;
        mirror_base(&mut Arc::make_mut(&mut artwork.settings).base, anchor, grid);
        for drawing in [&mut artwork.original].into_iter().chain(&mut artwork.replacements) {
            drawing.art.is_mirrored = true;
            let measure =
                || Result::<_>::Ok(Arc::new(Measurements::of(&*store.pixels.get(&drawing.art)?)));
            drawing.measurements = store.memos.try_get_or_make(
                &MIRRORED,
                Digest::of(drawing.measurements.key()),
                measure,
            )?;
        }
        for (_, drawing) in &mut artwork.channels {
            drawing.art.is_mirrored = true;
        }
        Ok(self.catalog.sprites.push(Sprite {
            artwork,
            cell: None,
            declared_anchor: Some(anchor),
            anchor_setting: None,
            nine_slice: nine_slice.map(|borders| Borders {
                left: borders.right,
                right: borders.left,
                ..borders
            }),
            is_mirror_image: true,
        }))
    }
}

/// Returns the grid that art is mirrored on. A project with no grid uses a square one, whose tile
/// size does not matter.
fn mirror_grid(grid: Option<Grid>) -> Grid {
    grid.unwrap_or(Grid::square(Size::new(2, 2)))
}

/// Mirrors the settings of a sprite's base, the part that stands on the grid. `anchor` is the
/// anchor after mirroring.
fn mirror_base(base: &mut BaseSettings, anchor: CanvasPoint, grid: Option<Grid>) {
    let grid = mirror_grid(grid);
    base.ground = base.ground.map(|ground| grid.mirror_ground(ground, base.footprint));
    base.footprint = grid.mirror_footprint(base.footprint);
    base.side = base.side.map(|side| grid.mirror_direction(side));
    if base.placed_by.is_some() {
        base.placed_by = Some(anchor);
    }
}
