//! Parses Tiled's JSON (a TMJ, TSJ or TJ file, a project or a world) into the same tree that its XML
//! would give.

use std::collections::HashMap;

use crate::formats::tree::json::Json;
use crate::formats::tree::{MAX_DEPTH, Node, Parsed};

/// Each JSON key that holds a list, with the XML element name of the list's items.
const LISTS: [(&str, &str); 17] = [
    ("animation", "frame"),
    ("chunks", "chunk"),
    ("colors", "wangcolor"),
    ("cornercolors", "wangcornercolor"),
    ("edgecolors", "wangedgecolor"),
    ("layers", "layer"),
    ("maps", "map"),
    ("members", "property"),
    ("objects", "object"),
    ("patterns", "pattern"),
    ("properties", "property"),
    ("propertyTypes", "propertytype"),
    ("terrains", "terrain"),
    ("tiles", "tile"),
    ("tilesets", "tileset"),
    ("wangsets", "wangset"),
    ("wangtiles", "wangtile"),
];

/// The JSON keys that the XML has as attributes of a child: (key, child element, attribute).
const MOVED: [(&str, &str, &str); 6] = [
    ("compression", "data", "compression"),
    ("encoding", "data", "encoding"),
    ("image", "image", "source"),
    ("imageheight", "image", "height"),
    ("imagewidth", "image", "width"),
    ("transparentcolor", "image", "trans"),
];

struct TiledJson<'a>(Json<'a>);

/// Returns a node for the whole file. Its one child is named by the file's `type` key, or is named
/// `kind` if it has none.
pub fn parse<'a>(text: &'a str, kind: &str) -> Parsed<Node<'a>> {
    let mut root = TiledJson(Json::new(text)).element(kind, text.trim(), 0)?;
    root.name = root.take("type").unwrap_or(root.name);
    let mut file = Node::new("file", 1);
    file.children.push(root);
    Ok(file)
}

impl<'a> TiledJson<'a> {
    /// Converts a JSON object to a node called `name`. `part` must be a substring of the whole
    /// text.
    fn element(&self, name: &str, part: &'a str, depth: usize) -> Parsed<Node<'a>> {
        let mut node = Node::new(name, self.0.line_of(part));
        if depth == MAX_DEPTH {
            return Err(Node::too_deep(node.line));
        }
        let mut old_tables = HashMap::new();
        for (key, value) in self.0.entries(part)? {
            let is_old_table = value.starts_with('{')
                && matches!(
                    &*key,
                    "properties"
                        | "propertytypes"
                        | "tiles"
                        | "tileproperties"
                        | "tilepropertytypes"
                );
            if is_old_table {
                old_tables.insert(key, value);
            } else {
                self.add(&mut node, key, value, depth + 1)?;
            }
        }
        if !old_tables.is_empty() {
            self.add_old_tables(&mut node, &old_tables, depth + 1)?;
        }
        if name == "layer" {
            node.name = node.take("type").filter(|kind| kind != "tilelayer").unwrap_or(node.name);
        }
        Ok(node)
    }

    /// Adds one JSON key to `node`, as the attribute, text or children that the XML would have.
    fn add(&self, node: &mut Node<'a>, key: String, value: &'a str, depth: usize) -> Parsed<()> {
        let (json, line) = (&self.0, self.0.line_of(value));
        let list = value.strip_prefix('[').and_then(|list| list.strip_suffix(']'));
        let item_name = LISTS.iter().find(|(list, _)| *list == key).map(|(_, name)| *name);
        match (&*key, list, item_name) {
            ("value", ..) if node.name == "property" => node.set("json", value, line),
            _ if value == "null" => {}
            ("data", ..) => {
                let cells =
                    if let Some(list) = list { list.into() } else { json.scalar(value)?.into() };
                let holder = if node.name == "chunk" { node } else { child_or_new(node, "data") };
                (holder.text, holder.line) = (cells, line);
            }
            ("wangid" | "terrain", Some(list), _) => node.set(key, list, line),
            ("polygon" | "polyline", Some(_), _) => {
                node.children.push(self.polygon(key, value, depth)?);
            }
            ("ellipse" | "point" | "capsule", ..) if value == "false" => {}
            ("ellipse" | "point" | "capsule", ..) if value == "true" => {
                node.children.push(Node::new(key, line));
            }
            ("text", ..) if node.name == "text" => node.text = json.scalar(value)?.into(),
            (_, Some(_), Some(name)) => {
                let parent = if name == "chunk" { child_or_new(node, "data") } else { node };
                for item in json.items(value)? {
                    parent.children.push(self.element(name, item, depth)?);
                }
            }
            _ if value.starts_with('{') => node.children.push(self.element(&key, value, depth)?),
            _ => match MOVED.iter().find(|(moved, ..)| *moved == key) {
                Some(&(_, child, key)) => {
                    child_or_new(node, child).set(key, json.scalar(value)?, line);
                }
                None => node.set(key, json.scalar(value)?, line),
            },
        }
        Ok(())
    }

    /// Converts a list of points to an element that has them all in its `points`.
    fn polygon(&self, name: String, list: &'a str, depth: usize) -> Parsed<Node<'a>> {
        let (mut polygon, mut points) = (Node::new(name, self.0.line_of(list)), String::new());
        for item in self.0.items(list)? {
            let mut point = self.element("point", item, depth)?;
            let [x, y] = ["x", "y"].map(|key| point.take(key).unwrap_or_default());
            points += &format!("{x},{y} ");
            polygon.attributes.append(&mut point.attributes);
            polygon.children.append(&mut point.children);
        }
        polygon.set("points", points, polygon.line);
        Ok(polygon)
    }

    /// Adds what Tiled before 1.2 wrote as objects and not as lists: properties by their names, and
    /// tiles by their ids. The types of the properties are in objects of their own.
    fn add_old_tables(
        &self,
        node: &mut Node<'a>,
        tables: &HashMap<String, &'a str>,
        depth: usize,
    ) -> Parsed<()> {
        let table = |key: &str| tables.get(key).copied();
        self.add_old_properties(node, table("properties"), table("propertytypes"))?;
        let [tiles, properties, types] =
            ["tiles", "tileproperties", "tilepropertytypes"].map(|key| self.by_key(table(key)));
        let (tiles, properties, types) = (tiles?, properties?, types?);
        let mut ids = Vec::from_iter(tiles.keys().chain(properties.keys()));
        ids.sort();
        ids.dedup();
        for id in ids {
            let mut tile = match tiles.get(id) {
                Some(tile) => self.element("tile", tile, depth)?,
                None => Node::new("tile", self.0.line_of(properties[id])),
            };
            tile.set("id", id, tile.line);
            self.add_old_properties(
                &mut tile,
                properties.get(id).copied(),
                types.get(id).copied(),
            )?;
            node.children.push(tile);
        }
        Ok(())
    }

    fn add_old_properties(
        &self,
        node: &mut Node<'a>,
        values: Option<&'a str>,
        types: Option<&'a str>,
    ) -> Parsed<()> {
        let types = self.by_key(types)?;
        for (name, value) in self.by_key(values)? {
            let line = self.0.line_of(value);
            let mut property = Node::new("property", line);
            if let Some(kind) = types.get(&name) {
                property.set("type", self.0.scalar(kind)?, line);
            }
            property.set("name", name, line);
            property.set("json", value, line);
            node.children.push(property);
        }
        Ok(())
    }

    /// Returns the values of an object by their keys. There are none if the object is absent.
    fn by_key(&self, object: Option<&'a str>) -> Parsed<HashMap<String, &'a str>> {
        Ok(object.map(|object| self.0.entries(object)).transpose()?.into_iter().flatten().collect())
    }
}

fn child_or_new<'n, 'a>(node: &'n mut Node<'a>, name: &str) -> &'n mut Node<'a> {
    let position = node.children.iter().position(|child| child.name == name).unwrap_or_else(|| {
        node.children.push(Node::new(name, node.line));
        node.children.len() - 1
    });
    &mut node.children[position]
}
