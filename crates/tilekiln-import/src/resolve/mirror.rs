//! A missing facing is made from the one that is its mirror image on the screen.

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
use super::sets::{Shown, View, animation_name};

/// By the picture before it is mirrored.
const MIRRORED: Memo<Arc<Measurements>> = Memo::new("mirrored").sharded();

impl Resolver<'_> {
    pub(super) fn add_mirror_images(
        &mut self,
        set: &str,
        views: &mut BTreeMap<Direction, View>,
    ) -> Result<()> {
        for facing in Direction::ALL {
            let source = views
                .get(&mirror_grid(self.settings.grid).mirror_direction(facing))
                .filter(|_| !views.contains_key(&facing));
            let Some(view) = source.filter(|view| view.settings.animation.mirror).cloned() else {
                continue;
            };
            let name = animation_name(set, Some(facing));
            self.matcher.note_mirror_image(&name);
            let shows = match &view.shows {
                Shown::Still(id) => Shown::Still(self.add_mirror_image(*id, name)?),
                Shown::Played { animation, numbers, .. } => {
                    let animation = self.mirrored_animation(animation, numbers, name)?;
                    Shown::Played { animation, numbers: numbers.clone(), is_listed: false }
                }
            };
            views.insert(facing, View { shows, ..view });
        }
        Ok(())
    }

    /// Frames keep the numbers in their names, or else count from 0.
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
        artwork.channels.iter_mut().for_each(|(_, drawing)| drawing.art.is_mirrored = true);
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

/// The grid that art is mirrored on. Without one it is square, and its tile size plays no part.
fn mirror_grid(grid: Option<Grid>) -> Grid {
    grid.unwrap_or(Grid::square(Size::new(2, 2)))
}

fn mirror_base(base: &mut BaseSettings, anchor: CanvasPoint, grid: Option<Grid>) {
    let grid = mirror_grid(grid);
    base.ground = base.ground.map(|ground| grid.mirror_ground(ground, base.footprint));
    base.footprint = grid.mirror_footprint(base.footprint);
    base.side = base.side.map(|side| grid.mirror_direction(side));
    base.placed_by = base.placed_by.map(|_| anchor);
}
