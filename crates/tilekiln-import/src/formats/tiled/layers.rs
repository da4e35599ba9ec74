//! Flattens a Tiled map's layers into a list. Each layer inherits from the groups that contain it.

use crate::documents::{Image, LayerContent, LayerDocument, ObjectDocument};
use crate::formats::tree::{Node, Parsed};

/// Returns every layer, and the elements of the tile layers, whose cells are decoded separately.
/// Groups are not listed themselves, and a tile layer's list of tiles is left empty.
pub fn read<'a>(map: &'a Node) -> Parsed<(Vec<LayerDocument>, Vec<&'a Node<'a>>)> {
    let outermost = LayerDocument::new("", map.line, LayerContent::Image(None));
    let mut found = Vec::new();
    collect(map, &outermost, "", &mut found)?;
    let with_cells =
        found.iter().map(|&(_, node)| node).filter(|node| node.name == "layer").collect();
    Ok((found.into_iter().map(|(layer, _)| layer).collect(), with_cells))
}

/// Appends the layers under `parent` to `found`, each with its element. `group` holds the values
/// that they inherit, and `prefix` goes before their names.
fn collect<'a>(
    parent: &'a Node,
    group: &LayerDocument,
    prefix: &str,
    found: &mut Vec<(LayerDocument, &'a Node<'a>)>,
) -> Parsed<()> {
    for node in &parent.children {
        let content = match &*node.name {
            "layer" | "group" => LayerContent::Tiles(Vec::new()),
            "imagelayer" => LayerContent::Image(Image::read_child_of(node)?),
            "objectgroup" => LayerContent::Objects {
                objects: node
                    .children_named("object")
                    .map(ObjectDocument::read)
                    .collect::<Parsed<_>>()?,
                is_top_down: node.choice("draworder", &[("topdown", true), ("index", false)])
                    != Some(false),
            },
            _ => continue,
        };
        let layer = group.read_child(node.accept(), prefix, content)?;
        match &*node.name {
            "group" => collect(node, &layer, &format!("{}/", layer.name), found)?,
            _ => found.push((layer, node)),
        }
    }
    Ok(())
}

impl LayerDocument {
    /// Reads `node` as a child of this group, and combines its visibility, offset, tint, parallax
    /// and properties with the group's.
    fn read_child(&self, node: &Node, prefix: &str, content: LayerContent) -> Parsed<Self> {
        let mut tint =
            node.colour("tintcolor")?.unwrap_or([u8::MAX; 4]).map(|value| f64::from(value) / 255.0);
        tint[3] *= node.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0);
        let (mut offset, parallax) =
            (node.pair(["offsetx", "offsety"], 0.0)?, node.pair(["parallaxx", "parallaxy"], 1.0)?);
        let mut repeat = [false; 2];
        if node.name == "imagelayer" {
            repeat = ["repeatx", "repeaty"].map(|key| node.flag(key) == Some(true));
            // Tiled before 0.15 placed an image layer by `x` and `y`.
            let old_offset = node.pair(["x", "y"], 0.0)?;
            if offset == [0.0; 2] {
                offset = old_offset;
            }
        }
        for (key, plain) in [("x", "0"), ("y", "0"), ("mode", "normal")] {
            node.accept_if_one_of(key, &[plain]);
        }
        let class = node.get_or_empty("class");
        let mut properties = self.properties.clone();
        properties.push((class.clone(), node.properties()?));
        Ok(Self {
            name: format!("{prefix}{}", node.get_or_empty("name")),
            line: node.line,
            class,
            is_hidden: self.is_hidden || node.flag("visible") == Some(false),
            offset: [0, 1].map(|axis| self.offset[axis] + offset[axis]),
            tint: [0, 1, 2, 3].map(|channel| self.tint[channel] * tint[channel]),
            parallax: [0, 1].map(|axis| self.parallax[axis] * parallax[axis]),
            properties,
            repeat,
            content,
        })
    }
}
