//! Makes a facing set's missing facings by flipping the facings that are their mirror images on
//! screen. A *facing set* is one sprite or animation drawn from several directions, its *facings*.

use std::collections::{BTreeMap, HashMap};

use tilekiln_core::error::Result;
use tilekiln_model::catalog::{Animation, Id, Sprite};
use tilekiln_runtime::Direction;
use tilekiln_runtime::map::Flip;

use super::Resolver;
use super::copies::mirror_grid;
use super::sets::{View, ViewContent, animation_name};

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

    /// Adds a copy of a sprite to the catalog, flipped left to right, and returns its id.
    fn add_mirror_image(&mut self, source: Id<Sprite>, name: String) -> Result<Id<Sprite>> {
        self.matcher.note_mirror_image(&name);
        self.add_flipped_copy(source, name, Flip { horizontal: true, ..Flip::default() })
    }
}
