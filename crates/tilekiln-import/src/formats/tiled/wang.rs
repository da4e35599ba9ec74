//! Reads the terrains of a Tiled tileset: its Wang sets, in today's form or that before 1.5, and the
//! older terrain types.

use tilekiln_runtime::map::Flip;

use crate::documents::{Properties, WangColour, WangKind, WangSet};
use crate::formats::tree::{Node, Parsed};

pub fn read_sets(tileset: &Node) -> Parsed<Vec<WangSet>> {
    let mut sets = tileset.children_named("wangset").map(wang_set).collect::<Parsed<Vec<_>>>()?;
    sets.extend(terrain_types(tileset)?);
    Ok(sets)
}

/// Returns the flips that a tileset's `<transformations>` allow, alone or one after another.
pub fn allowed_flips(node: &Node) -> Vec<Flip> {
    let [across, down, turns] =
        ["hflip", "vflip", "rotate"].map(|key| node.flag(key) == Some(true));
    let is_allowed = |&Flip { diagonal, horizontal, vertical }: &Flip| {
        // An even number of reflections makes a rotation.
        let is_rotation = !(diagonal ^ horizontal ^ vertical);
        if turns {
            is_rotation || across || down
        } else {
            !diagonal && (across || !horizontal) && (down || !vertical)
        }
    };
    let all = (1..8).map(|bits| Flip {
        horizontal: bits & 1 != 0,
        vertical: bits & 2 != 0,
        diagonal: bits & 4 != 0,
    });
    all.filter(is_allowed).collect()
}

fn colours(parent: &Node, element: &str) -> Parsed<Vec<WangColour>> {
    let colour = |node: &Node| {
        Ok(WangColour {
            name: node.get_or_empty("name"),
            class: node.get_or_empty("class"),
            properties: node.properties()?,
        })
    };
    parent.children_named(element).map(colour).collect()
}

fn wang_set(node: &Node) -> Parsed<WangSet> {
    let kinds =
        [("corner", WangKind::Corner), ("edge", WangKind::Edge), ("mixed", WangKind::Mixed)];
    let stated_kind = node.choice("type", &kinds);
    // Before 1.5, edges and corners each had their own list of colours.
    let (edges, corners) = (colours(node, "wangedgecolor")?, colours(node, "wangcornercolor")?);
    let kind = stated_kind.unwrap_or(match (edges.len(), corners.len()) {
        (0, 1..) => WangKind::Corner,
        (1.., 0) => WangKind::Edge,
        _ => WangKind::Mixed,
    });
    let colours_before_corners = edges.len();
    let colours = [colours(node, "wangcolor")?, edges, corners].concat();

    let mut tiles = Vec::new();
    for tile in node.children_named("wangtile") {
        let id = tile.required("tileid")?;
        let Some(wang_id) = wang_id(tile, colours_before_corners, colours.len()) else {
            return Err(tile.error("its `wangid` is not eight of the set's colours"));
        };
        // Before 1.5, a set could list a flipped tile. Its flag is left unread.
        let flags = ["hflip", "vflip", "dflip"];
        flags.iter().for_each(|key| tile.accept_if_one_of(key, &["0", "false"]));
        let is_flipped = tile
            .attributes
            .iter()
            .any(|flag| flags.contains(&&*flag.key) && matches!(&*flag.value, "1" | "true"));
        if !is_flipped {
            tiles.push((id, wang_id));
        }
    }
    let (name, class) = (node.get_or_empty("name"), node.get_or_empty("class"));
    Ok(WangSet { name, kind, class, properties: node.properties()?, colours, tiles })
}

/// Parses a tile's `wangid`: a list, or before 1.5 a hexadecimal number whose lowest digit comes
/// first. `None` unless it is eight colours from 0 to `colour_count`.
fn wang_id(tile: &Node, colours_before_corners: usize, colour_count: usize) -> Option<[u8; 8]> {
    let text = tile.get("wangid").unwrap_or_default();
    let mut numbers: Vec<u8> = match text.strip_prefix("0x") {
        Some(digits) => {
            let packed = u32::from_str_radix(digits, 16).ok()?;
            (0..8).map(|digit| (packed >> (4 * digit) & 0xf) as u8).collect()
        }
        None => text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?,
    };
    for corner in numbers.iter_mut().skip(1).step_by(2).filter(|colour| **colour != 0) {
        *corner = corner.checked_add(colours_before_corners.try_into().ok()?)?;
    }
    if numbers.iter().any(|&colour| usize::from(colour) > colour_count) {
        return None;
    }
    numbers.try_into().ok()
}

/// Converts the terrain types of Tiled before 1.5 to a Wang set. `None` if there are none. In that
/// format, a tile lists the terrain index (from 0) of each of its corners, row by row.
fn terrain_types(tileset: &Node) -> Parsed<Option<WangSet>> {
    let colours = colours(tileset, "terrain")?;
    if colours.is_empty() {
        return Ok(None);
    }
    let mut tiles = Vec::new();
    for tile in tileset.children_named("tile") {
        if let Some(wang_id) =
            tile.get_if("terrain", |corners| corner_terrains(corners, colours.len()))
        {
            tiles.push((tile.required("id")?, wang_id));
        }
    }
    let (name, class, properties) = ("terrains".into(), String::new(), Properties::default());
    Ok(Some(WangSet { name, kind: WangKind::Corner, class, properties, colours, tiles }))
}

/// Converts a tile's old `terrain` attribute to a Wang id. `None` unless it lists four corners.
fn corner_terrains(corners: &str, colour_count: usize) -> Option<[u8; 8]> {
    let colour = |text: &str| {
        text.trim()
            .parse::<u8>()
            .ok()
            .filter(|&index| usize::from(index) < colour_count)?
            .checked_add(1)
    };
    let corners = Vec::from_iter(corners.split(',').map(|text| colour(text).unwrap_or(0)));
    let [top_left, top_right, bottom_left, bottom_right] = corners.try_into().ok()?;
    Some([0, top_right, 0, bottom_right, 0, bottom_left, 0, top_left])
}
