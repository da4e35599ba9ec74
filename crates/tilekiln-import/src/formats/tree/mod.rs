//! The tree that every text format is parsed into, whether it is XML, JSON or plain lines.
//!
//! A node remembers which of its attributes and children a reader has asked for. Afterwards
//! [`Node::unread`] lists the rest, so nothing in a file can be dropped without a word.
//!
//! An error here has an empty help, for the format's reader to fill in with [`or_help`].

pub mod json;
pub mod xml;

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde::de::DeserializeOwned;
use tilekiln_core::diagnostic::Diagnostic;

use crate::documents::Ignored;

/// The deepest nesting of elements, which includes nested groups and nested class properties.
pub const MAX_DEPTH: usize = 48;
/// The largest magnitude of a position or a length, in pixels.
const MAX_COORDINATE: f64 = 1_000_000.0;
/// How much of a name or a value a message quotes, in characters.
const MAX_QUOTED: usize = 40;

pub type Parsed<T> = Result<T, Diagnostic>;

/// What a format has that changes nothing in a game: for each kind of element, the names of such
/// attributes and children, with spaces between them. The element `*` stands for every kind.
pub type Harmless = [(&'static str, &'static str)];

#[derive(Default)]
pub struct Node<'a> {
    pub name: String,
    pub line: usize,
    pub attributes: Vec<Attribute>,
    /// A reader must reach the children through the methods, which record that it has.
    pub children: Vec<Node<'a>>,
    pub text: Cow<'a, str>,
    is_read: AtomicBool,
}

pub struct Attribute {
    pub key: String,
    pub value: String,
    line: usize,
    is_read: AtomicBool,
}

impl<'a> Node<'a> {
    pub fn new(name: impl Into<String>, line: usize) -> Self {
        Self { name: name.into(), line, ..Self::default() }
    }

    /// Adds an attribute that is written on this line.
    pub fn set(&mut self, key: impl Into<String>, value: impl Into<String>, line: usize) {
        let (key, value) = (key.into(), value.into());
        self.attributes.push(Attribute { key, value, line, is_read: false.into() });
    }

    /// Removes an attribute, and returns its value.
    pub fn take(&mut self, key: &str) -> Option<String> {
        let position = self.attributes.iter().position(|attribute| attribute.key == key)?;
        Some(self.attributes.remove(position).value)
    }

    pub fn too_deep(line: usize) -> Diagnostic {
        Diagnostic::unreadable(
            format!("it is nested over {MAX_DEPTH} deep, the limit"),
            "use fewer groups",
        )
        .on_line(line)
    }

    /// Returns an error on this element's line.
    pub fn error(&self, cause: impl ToString) -> Diagnostic {
        error_on(self.line, cause)
    }

    /// Records that the reader has a use for this element.
    pub fn accept(&self) -> &Self {
        self.is_read.store(true, Relaxed);
        self
    }

    /// Records that the reader has a use for everything in this element.
    pub fn accept_all(&self) -> &Self {
        self.attributes.iter().for_each(|attribute| attribute.is_read.store(true, Relaxed));
        self.children.iter().for_each(|child| _ = child.accept_all());
        self.accept()
    }

    /// Returns every child, for an element whose children may have any names.
    pub fn items(&self) -> impl Iterator<Item = &Node<'a>> {
        self.children.iter().map(Node::accept)
    }

    pub fn children_named(&self, name: &str) -> impl Iterator<Item = &Node<'a>> {
        self.children.iter().filter(move |child| child.name == name).map(Node::accept)
    }

    /// Returns the items of the JSON list with this name. There are none if it is absent.
    pub fn list(&self, name: &str) -> impl Iterator<Item = &Node<'a>> {
        self.child(name).into_iter().flat_map(Node::items)
    }

    /// Parses an attribute that holds JSON, such as a list of numbers. It must be present.
    pub fn json<T: DeserializeOwned>(&self, key: &str) -> Parsed<T> {
        // An empty list has become a child.
        let text = self
            .get(key)
            .or_else(|| Some(&self.child(key)?.text))
            .ok_or_else(|| self.lacks(key))?;
        serde_json::from_str(text).map_err(|_| self.invalid_attribute(key))
    }

    /// The same element, as if it were an item of a list.
    pub fn unnamed(self) -> Self {
        Self { name: String::new(), ..self }
    }

    pub fn child(&self, name: &str) -> Option<&Node<'a>> {
        self.children_named(name).next()
    }

    /// Returns the value of an attribute.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.get_if(key, Some)
    }

    /// Returns what `understand` makes of an attribute's value. If that is `None`, the attribute
    /// stays unread.
    pub fn get_if<'n, T>(
        &'n self,
        key: &str,
        understand: impl FnOnce(&'n str) -> Option<T>,
    ) -> Option<T> {
        let attribute = self.attributes.iter().find(|attribute| attribute.key == key)?;
        let meaning = understand(&attribute.value)?;
        attribute.is_read.store(true, Relaxed);
        Some(meaning)
    }

    /// Returns the meaning of an attribute that has one of a few values. Any other stays unread.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Option<T> {
        self.get_if(key, |value| Some(choices.iter().find(|(word, _)| *word == value)?.1))
    }

    /// Accepts an attribute only while it has one of the values that change nothing.
    pub fn accept_if_one_of(&self, key: &str, values: &[&str]) {
        self.get_if(key, |value| values.contains(&value).then_some(()));
    }

    /// Returns the value of an attribute, or an empty string if it is absent.
    pub fn get_or_empty(&self, key: &str) -> String {
        self.get(key).unwrap_or_default().to_owned()
    }

    /// Parses an attribute. `None` if it is absent.
    pub fn parsed<T: FromStr>(&self, key: &str) -> Parsed<Option<T>> {
        let parse = |text: &str| text.trim().parse().map_err(|_| self.invalid_attribute(key));
        self.get(key).map(parse).transpose()
    }

    /// Parses an attribute that must be present.
    pub fn required<T: FromStr>(&self, key: &str) -> Parsed<T> {
        self.parsed(key)?.ok_or_else(|| self.lacks(key))
    }

    /// Parses an integer attribute that must be in `range`. It is required unless there is a
    /// `default`.
    pub fn integer(
        &self,
        key: &str,
        range: RangeInclusive<i32>,
        default: Option<i32>,
    ) -> Parsed<i32> {
        let number: i64 = match default {
            Some(default) => self.parsed(key)?.unwrap_or(default.into()),
            None => self.required(key)?,
        };
        if let Ok(number) = i32::try_from(number)
            && range.contains(&number)
        {
            return Ok(number);
        }
        let cause = format!(
            "`{key}` is {number}, and the limit is from {} to {}",
            range.start(),
            range.end()
        );
        let error = self.error(cause);
        Err(if number > 0 {
            or_help(error, "make it smaller, or split it into several")
        } else {
            error
        })
    }

    /// Parses a decimal attribute, such as a coordinate. `None` if it is absent. A magnitude over
    /// `MAX_COORDINATE` is an error.
    pub fn number(&self, key: &str) -> Parsed<Option<f64>> {
        self.get(key)
            .map(|text| number(text).ok_or_else(|| self.invalid_attribute(key)))
            .transpose()
    }

    /// Parses two decimal attributes, using `default` for each that is absent.
    pub fn pair(&self, keys: [&str; 2], default: f64) -> Parsed<[f64; 2]> {
        Ok([self.number(keys[0])?.unwrap_or(default), self.number(keys[1])?.unwrap_or(default)])
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get_if(key, |text| match &*text.trim().to_ascii_lowercase() {
            "0" | "false" => Some(false),
            "1" | "true" => Some(true),
            _ => None,
        })
    }

    pub fn lacks(&self, key: &str) -> Diagnostic {
        self.error(format!("{} has no `{key}`", self.in_words()))
    }

    pub fn invalid_attribute(&self, key: &str) -> Diagnostic {
        let value = shortened(self.get(key).unwrap_or_default());
        let line = self.attributes.iter().find(|other| other.key == key).map(|found| found.line);
        let cause = format!("the `{key}` of {} can't be `{value}`", self.in_words());
        error_on(line.unwrap_or(self.line), cause)
    }

    /// Lists what no reader has asked for under this element, unless it is `harmless`. Each name is
    /// listed once for each kind of element, where it first appears.
    pub fn unread(&self, harmless: &Harmless) -> Vec<Ignored> {
        let (mut unread, mut seen) = (Vec::new(), HashSet::new());
        self.for_each_unread(harmless, &mut |parent, name, value, line| {
            // The entries of a JSON object may each have a name of their own.
            let has_kind = harmless.iter().any(|(kind, _)| *kind == parent.name);
            if seen.insert((has_kind.then(|| parent.name.clone()), name.to_owned())) {
                let value = value.map_or(String::new(), |value| format!(" = {}", shortened(value)));
                let what = format!("`{}{value}` in {}", shortened(name), parent.in_words());
                unread.push(Ignored { line, what });
            }
        });
        unread
    }

    /// Calls `visit` with the parent, name, value and line of each unread attribute and element.
    fn for_each_unread(
        &self,
        harmless: &Harmless,
        visit: &mut impl FnMut(&Node, &str, Option<&str>, usize),
    ) {
        let is_harmless = |name: &str| {
            let lists = harmless.iter().filter(|(kind, _)| *kind == self.name || *kind == "*");
            lists.flat_map(|(_, names)| names.split(' ')).any(|other| other == name)
        };
        for Attribute { key, value, line, is_read } in &self.attributes {
            // XML's own attributes name the file's namespace and schema.
            let is_of_xml = key.starts_with("xmlns") || key.starts_with("xsi:");
            if !is_read.load(Relaxed) && !is_of_xml && !is_harmless(key) {
                visit(self, key, Some(value), *line);
            }
        }
        for child in &self.children {
            if child.is_read.load(Relaxed) {
                child.for_each_unread(harmless, visit);
            } else if !is_harmless(&child.name) {
                visit(self, &child.name, None, child.line);
            }
        }
    }

    /// Names this element for a message.
    fn in_words(&self) -> String {
        if self.name.is_empty() {
            "this entry".into()
        } else {
            format!("this `{}`", shortened(&self.name))
        }
    }
}

fn shortened(text: &str) -> String {
    text.chars().take(MAX_QUOTED).collect()
}

fn error_on(line: usize, cause: impl ToString) -> Diagnostic {
    Diagnostic::unreadable(cause, "").on_line(line)
}

/// Gives an error this help, unless it has its own.
pub fn or_help(mut error: Diagnostic, help: &str) -> Diagnostic {
    if error.help.is_empty() {
        error.help = help.into();
    }
    error
}

/// Parses a decimal number. `None` if it is malformed or over `MAX_COORDINATE` in magnitude.
pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= MAX_COORDINATE)
}
