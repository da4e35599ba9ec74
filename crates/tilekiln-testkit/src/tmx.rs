//! Generates the XML of Tiled maps for tests.

/// Returns an isometric map on the grid of [`ISO`](crate::ISO). `body` starts on line 2, and its
/// single quotes become double quotes.
pub fn tmx([width, height]: [usize; 2], body: &str) -> String {
    format!("<map version='1.8' orientation='isometric' width='{width}' height='{height}' tilewidth='32' tileheight='16'>\n{body}\n</map>").replace('\'', "\"")
}

/// Returns a CSV tile layer of these global tile ids, on one line.
pub fn tile_layer(name: &str, [width, height]: [usize; 2], gids: &[u32]) -> String {
    let cells = Vec::from_iter(gids.iter().map(u32::to_string)).join(",");
    format!(
        "<layer name='{name}' width='{width}' height='{height}'><data encoding='csv'>{cells}</data></layer>"
    )
}

/// Returns an image-collection tileset of the PNGs with these names, on one line. Its first global
/// tile id is 1.
pub fn collection(names: &[&str]) -> String {
    let tile = |(id, name)| {
        format!("<tile id='{id}'><image source='{name}.png' width='32' height='16'/></tile>")
    };
    let tiles = String::from_iter(names.iter().enumerate().map(tile));
    format!(
        "<tileset firstgid='1' name='things' tilewidth='32' tileheight='16' tilecount='{}' columns='0'>{tiles}</tileset>",
        names.len()
    )
}
