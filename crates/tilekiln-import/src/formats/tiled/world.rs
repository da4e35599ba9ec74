//! Reads a Tiled world, which says where maps lie beside one another.

use regex_lite::Regex;
use tilekiln_runtime::Offset;

use crate::documents::{WorldDocument, WorldEntry, WorldPattern};
use crate::formats::tree::{Node, Parsed};

pub fn read(node: &Node) -> Parsed<WorldDocument> {
    let mut world = WorldDocument::default();
    for map in node.children_named("map") {
        // The size only lets the editor leave a distant map unloaded.
        map.pair(["width", "height"], 0.0)?;
        let (path, place) = (map.required("fileName")?, offset(map, ["x", "y"], 0.0)?);
        world.maps.push(WorldEntry { line: map.line, path, place });
    }
    for pattern in node.children_named("pattern") {
        let regex = Regex::new(&pattern.required::<String>("regexp")?)
            .map_err(|cause| pattern.error(format!("its `regexp` can't be read: {cause}")))?;
        // The whole match counts as a group.
        if regex.captures_len() != 3 {
            return Err(pattern.error("its `regexp` must capture two numbers"));
        }
        world.patterns.push(WorldPattern {
            line: pattern.line,
            regex,
            multiplier: offset(pattern, ["multiplierX", "multiplierY"], 1.0)?,
            offset: offset(pattern, ["offsetX", "offsetY"], 0.0)?,
        });
    }
    Ok(world)
}

fn offset(node: &Node, keys: [&str; 2], default: f64) -> Parsed<Offset> {
    Ok(node.pair(keys, default)?.map(|pixels| pixels.round() as i32).into())
}
