//! Exports the sprites as a Tiled "collection of images" tileset. In the plain collection each
//! image is a sprite's canvas (its full, untrimmed rectangle); in the padded one, images are padded
//! to stand on their cells.

use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_model::config::IdKind;
use tilekiln_model::ids::Collection;
use tilekiln_model::stable;
use tilekiln_runtime::manifest::Sprite;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Grid, Size};

use super::xml::Element;
use super::{collision, grid_element, properties, tile_offset, tileset, with_size};
use crate::tile_sheet::plain_sprites;
use crate::{Atlas, ExportContext};

/// Returns the name of a collection's tileset. Existing maps expect `sprites.tsx` to hold the plain
/// tiles if the `ids` setting is `hashed`, and the padded tiles if it is `small`.
pub fn name(collection: Collection, context: &ExportContext) -> &'static str {
    match (collection.is_padded, context.catalog.ids.kind) {
        (true, IdKind::Hashed) => "stamps",
        (false, IdKind::Small) if context.manifest.grid.is_some() => "objects",
        _ => "sprites",
    }
}

/// The path of a sprite's image, relative to the export's folder.
pub fn image_path(collection: Collection, sprite: &str) -> String {
    let folder = if collection.is_padded { "stamps" } else { "sprites" };
    format!("{folder}/{}", stable::path(sprite, ".png"))
}

/// Writes a collection's tileset, and the image of each of its sprites, to the staging folder.
pub fn write(collection: Collection, atlas: &Atlas) -> Result<Vec<OutputFile>> {
    let Atlas { context, manifest, .. } = atlas;
    let (mut pictures, mut tiles, mut largest) = (Vec::new(), Vec::new(), Size::new(1, 1));
    for (id, name, entry) in plain_sprites(manifest) {
        let Some(sprite) = context.catalog_sprite(id) else { continue };
        let (path, part) = (image_path(collection, name), collection.part_of(sprite));
        // A sprite has several ids only if two version control branches numbered it differently.
        for tile_id in context.catalog.ids.in_tiled(name) {
            tiles.push(tile(name, entry, &path, part, manifest.grid).with("id", tile_id));
        }
        pictures.push((id, format!("tiled/{path}"), part));
        largest =
            Size::new(largest.width.max(part.size.width), largest.height.max(part.size.height));
    }

    let name = name(collection, context);
    let mut tileset = tileset(name, largest, tiles.len() as i32, 0);
    if let Some(grid) = manifest.grid {
        let offset = collection.is_padded.then(|| tile_offset(grid, collection.bottom_left));
        tileset = tileset.with_children(offset).with_children([grid_element(grid)]);
    }
    let mut files = atlas.sprite_pictures(pictures)?;
    files.push(atlas.text(&format!("tiled/{name}.tsx"), &tileset.with_children(tiles).document())?);
    Ok(files)
}

/// Returns the `<tile>` element for a sprite, without its id. `part` is the part of the sprite's
/// canvas that its image shows.
fn tile(
    name: &str,
    sprite: &Sprite,
    image_path: &str,
    part: CanvasRect,
    grid: Option<Grid>,
) -> Element {
    let image = with_size(Element::new("image").with("source", image_path), part.size);
    let properties = properties::of_sprite(name, sprite.anchor - part.origin, &sprite.data);
    let anchor = CanvasPoint::new(0, 0) + (sprite.anchor - part.origin);
    let shapes = grid
        .and_then(|grid| Some(collision::shapes(sprite.outline(grid)?, anchor, part.size, grid)));
    Element::new("tile").with_children([properties, image]).with_children(shapes)
}
