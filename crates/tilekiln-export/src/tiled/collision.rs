//! Writes the outline of the ground that a sprite stands on as its tile's collision shape.

use tilekiln_runtime::{CanvasPoint, Grid, Offset, Shape, Size};

use super::xml::Element;

/// Returns the `<objectgroup>` element for an outline, whose corners are relative to the `anchor` on
/// an image of this size.
pub fn shapes(outline: [Offset; 4], anchor: CanvasPoint, image: Size, grid: Grid) -> Element {
    let points = outline.map(|corner| {
        let [x, y] = to_object_space(anchor + corner, image, grid);
        format!("{x},{y}")
    });
    let polygon = Element::new("polygon").with("points", points.join(" "));
    let object =
        Element::new("object").with("id", 1).with("name", "outline").with("x", 0).with("y", 0);
    Element::new("objectgroup")
        .with("draworder", "index")
        .with_children([object.with_children([polygon])])
}

/// Converts a point of a tile's image to the coordinates of its collision shapes. In an isometric
/// tileset, Tiled measures those along the axes of a cell that lies at the image's bottom left.
fn to_object_space(point: CanvasPoint, image: Size, grid: Grid) -> [f32; 2] {
    if grid.shape != Shape::Isometric {
        return [point.x as f32, point.y as f32];
    }
    let Size { width, height } = grid.tile;
    let across = (point.x - width / 2) as f32 * height as f32 / width as f32;
    let down = (point.y - (image.height - height)) as f32;
    [down + across, down - across]
}
