//! Turns Tiled's custom properties into the data that a game reads: with the default values of
//! their classes, and with paths that start from one folder.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Map, Value};
use tilekiln_core::names::{case_folded, split_extension};
use tilekiln_core::paths::{normalised, relative};
use tilekiln_runtime::manifest::Data;

use super::{MapFiles, ReferenceSite};
use crate::documents::{ProjectDocument, Properties, Property};
use crate::formats::tiled;
use crate::scan::{FoundFile, TILED_PROJECT};

pub struct Project<'a> {
    site: ReferenceSite<'a>,
    document: ProjectDocument,
}

/// What the properties that end up in one map, or in one terrain, are resolved against.
#[derive(Clone, Copy)]
pub struct PropertyScope<'a> {
    project: Option<&'a Project<'a>>,
    /// The folder that paths are made relative to.
    folder: &'a Path,
}

impl<'a> MapFiles<'a> {
    /// Loads the Tiled projects, if there is any map for them to apply to.
    pub(super) fn open_projects(&mut self, files: &'a [FoundFile]) {
        let Some(first_map) = self.maps.first().map(|map| map.site.clone()) else { return };
        for file in files.iter().filter(|file| has_extension(file, TILED_PROJECT)) {
            let site = self.site_of(file, &first_map);
            if let Some(other) =
                self.projects.iter().find(|other| other.site.folder() == site.folder())
            {
                let what = format!("classes that are hidden by those of {}", other.site.origin);
                self.diagnostics.push(site.ignored(1, &what));
            } else if let Some(document) = self.accounted(tiled::read_project(file), &site) {
                self.projects.push(Project { site, document });
            }
        }
    }

    /// Returns the scope for a file's properties. Its project is the one in the nearest folder
    /// above it, or else the first there is.
    pub fn scope<'s>(&'s self, site: &ReferenceSite, folder: &'s Path) -> PropertyScope<'s> {
        let folder_of = |project: &Project| normalised(project.site.folder());
        let above = self
            .projects
            .iter()
            .filter(|project| normalised(site.folder()).starts_with(folder_of(project)));
        let nearest = above.max_by_key(|project| folder_of(project).components().count());
        PropertyScope { project: nearest.or(self.projects.first()), folder }
    }
}

pub(super) fn has_extension(file: &FoundFile, extension: &str) -> bool {
    case_folded(split_extension(&file.relative).1) == extension
}

impl<'a> PropertyScope<'a> {
    /// Returns properties that are written in `site`, over the default values of `class`.
    pub fn data(self, class: &str, properties: &Properties, site: &ReferenceSite) -> Data {
        let mut data = self.defaults(class);
        data.0.extend(self.stated(properties, site).0);
        data
    }

    /// Returns just the properties that are written in `site`.
    pub fn stated(self, properties: &Properties, site: &ReferenceSite) -> Data {
        let mut data = Data::default();
        self.write(properties, "", site, &mut data.0);
        data
    }

    /// Returns the default values of every class, by its name.
    pub fn all_defaults(self) -> BTreeMap<String, Data> {
        let classes = self.project.into_iter().flat_map(|project| project.document.classes.keys());
        classes.map(|class| (class.clone(), self.defaults(class))).collect()
    }

    pub fn defaults(self, class: &str) -> Data {
        match self.project.zip(self.members(class)) {
            Some((project, members)) => self.stated(members, &project.site),
            None => Data::default(),
        }
    }

    fn members(self, class: &str) -> Option<&'a Properties> {
        self.project?.document.classes.get(class)
    }

    /// Writes the stated members of a `class` over the values that they have so far.
    fn write(
        self,
        stated: &Properties,
        class: &str,
        site: &ReferenceSite,
        values: &mut Map<String, Value>,
    ) {
        for (name, property) in &stated.0 {
            let declared = self.members(class).and_then(|members| members.0.get(name));
            let value = self.value(property, declared, values.remove(name), site);
            values.insert(name.clone(), value);
        }
    }

    /// Converts one property. For a member of a class, `declared` gives the type that Tiled's JSON
    /// leaves out, and `default` the value that it overrides.
    fn value(
        self,
        property: &Property,
        declared: Option<&Property>,
        default: Option<Value>,
        site: &ReferenceSite,
    ) -> Value {
        match property {
            Property::Plain(json) => {
                match (serde_json::from_str(json).unwrap_or_default(), declared) {
                    (Value::String(path), Some(Property::File(_))) => self.path(&path, site),
                    (value, _) => value,
                }
            }
            Property::File(path) => self.path(path, site),
            Property::List(items) => {
                items.iter().map(|item| self.value(item, None, None, site)).collect()
            }
            Property::Class(class, members) => {
                let class = match declared {
                    Some(Property::Class(declared, _)) if class.is_empty() => declared,
                    _ => class,
                };
                let mut values = match default {
                    Some(Value::Object(values)) => values,
                    _ => self.defaults(class).0,
                };
                self.write(members, class, site, &mut values);
                values.into()
            }
        }
    }

    /// Makes a path that is written in `site` relative to this scope's folder. An absolute path and
    /// a URL stay as they are.
    fn path(self, written: &str, site: &ReferenceSite) -> Value {
        if written.is_empty()
            || written.starts_with('/')
            || written.contains(':')
            || site.folder() == self.folder
        {
            return written.into();
        }
        relative(&site.folder().join(written), self.folder).into()
    }
}
