//! Reads a Tiled project, for the default values of its classes.

use std::collections::HashMap;

use crate::documents::{ProjectDocument, Property};
use crate::formats::tree::{Node, Parsed, or_help};

/// The most values in one class, counting those of the classes that it holds.
const MAX_MEMBERS: usize = 4096;
/// The deepest that classes may hold one another.
const MAX_DEPTH: usize = 32;

pub fn read(node: &Node) -> Parsed<ProjectDocument> {
    // Tiled before 1.9 kept the classes of objects in a file of their own, which is not read.
    node.accept_if_one_of("objectTypesFile", &[""]);
    let (mut project, mut classes) = (ProjectDocument::default(), HashMap::new());
    for kind in node.children_named("propertytype") {
        let name = kind.get_or_empty("name");
        if kind.choice("type", &[("class", true), ("enum", false)]) == Some(true) {
            project.classes.insert(name.clone(), kind.properties()?);
            classes.insert(name, kind);
        }
    }
    for (name, members) in &project.classes {
        let mut room = MAX_MEMBERS;
        if !members.0.values().all(|member| fits(member, &project, MAX_DEPTH, &mut room)) {
            let cause = format!(
                "the class `{name}` holds itself, or is over the limit of {MAX_MEMBERS} members or {MAX_DEPTH} deep"
            );
            return Err(or_help(classes[name].error(cause), "remove some of its members"));
        }
    }
    Ok(project)
}

/// Whether a member stays within `depth` and `room` once every class in it has its default values.
/// It takes its values from `room`.
fn fits(member: &Property, project: &ProjectDocument, depth: usize, room: &mut usize) -> bool {
    if depth == 0 || *room == 0 {
        return false;
    }
    *room -= 1;
    let mut inner_fits = |inner: &Property| fits(inner, project, depth - 1, room);
    match member {
        Property::Class(class, stated) => {
            let defaults =
                project.classes.get(class).into_iter().flat_map(|members| members.0.values());
            defaults.chain(stated.0.values()).all(inner_fits)
        }
        Property::List(items) => items.iter().all(&mut inner_fits),
        Property::Plain(_) | Property::File(_) => true,
    }
}
