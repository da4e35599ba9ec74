//! An element of a Tiled file, with methods that parse its attributes.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde_json::Value;
use tilekiln_core::diagnostic::Diagnostic;

use super::{Parsed, SAVE_AGAIN};
use crate::documents::Properties;
use crate::rules::unreadable_map;

/// The deepest nesting of elements, which includes nested groups and nested class properties.
pub const MAX_DEPTH: usize = 48;
/// The largest magnitude of a position or a length, in pixels.
const MAX_COORDINATE: f64 = 1_000_000.0;

#[derive(Default)]
pub struct Node<'a> {
    pub name: String,
    pub line: usize,
    pub attributes: Vec<(String, String)>,
    /// The child elements. A wrapper for a list, such as `<properties>`, is replaced by its items.
    pub children: Vec<Node<'a>>,
    pub text: Cow<'a, str>,
}

impl<'a> Node<'a> {
    pub fn too_deep(line: usize) -> Diagnostic {
        unreadable_map::on_line(
            line,
            format!("it is nested over {MAX_DEPTH} deep, the limit"),
            "use fewer groups",
        )
    }

    /// Returns an `unreadable-map` error on this element's line.
    pub fn error(&self, cause: impl ToString) -> Diagnostic {
        unreadable_map::on_line(self.line, cause, SAVE_AGAIN)
    }

    pub fn children_named(&self, name: &str) -> impl Iterator<Item = &Node<'a>> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Node<'a>> {
        self.children_named(name).next()
    }

    /// Returns the value of an attribute.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(other, _)| other == key).map(|(_, value)| &**value)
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
        self.parsed(key)?.ok_or_else(|| self.error(format!("this `{}` has no `{key}`", self.name)))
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
        let help =
            if number > 0 { "make it smaller, or split it into several" } else { SAVE_AGAIN };
        Err(unreadable_map::on_line(self.line, cause, help))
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
        self.get(key).map(|text| !matches!(text, "0" | "false"))
    }

    /// Parses a `#AARRGGBB` or `#RRGGBB` attribute into RGBA. `None` if it is absent or empty.
    pub fn colour(&self, key: &str) -> Parsed<Option<[u8; 4]>> {
        let digits = self.get(key).unwrap_or_default().trim_start_matches('#');
        if digits.is_empty() {
            return Ok(None);
        }
        match (u32::from_str_radix(digits, 16).map(u32::to_be_bytes), digits.len()) {
            (Ok([_, red, green, blue]), 6) => Ok(Some([red, green, blue, u8::MAX])),
            (Ok([alpha, red, green, blue]), 8) => Ok(Some([red, green, blue, alpha])),
            _ => Err(self.invalid_attribute(key)),
        }
    }

    /// Returns the element's class, which Tiled writes as `class` or `type`, depending on its
    /// version.
    pub fn class(&self) -> Option<String> {
        self.get("class").or(self.get("type")).filter(|class| !class.is_empty()).map(String::from)
    }

    pub fn properties(&self) -> Parsed<Properties> {
        let property = |node: &Node| Ok((node.get_or_empty("name"), node.value()?.to_string()));
        self.children_named("property").map(property).collect::<Parsed<_>>().map(Properties)
    }

    /// Converts a custom property's value to JSON, according to its `type`. A property from a JSON
    /// file has its value, as written, in the attribute `json`.
    fn value(&self) -> Parsed<Value> {
        Ok(match (self.get("json"), self.get("type").unwrap_or_default()) {
            (Some(json), _) => serde_json::from_str(json).map_err(|cause| self.error(cause))?,
            (_, "bool") => self.flag("value").unwrap_or(false).into(),
            (_, "int" | "object") => self.parsed::<i64>("value")?.unwrap_or(0).into(),
            (_, "float") => self.parsed::<f64>("value")?.unwrap_or(0.0).into(),
            (_, "class") => self.properties()?.values().into(),
            (_, "list") => self.children_named("item").map(Self::value).collect::<Parsed<_>>()?,
            _ => self.get("value").unwrap_or(&self.text).into(),
        })
    }

    fn invalid_attribute(&self, key: &str) -> Diagnostic {
        let start = String::from_iter(self.get(key).unwrap_or_default().chars().take(40));
        self.error(format!("the `{key}` of this `{}` can't be `{start}`", self.name))
    }
}

/// Parses a decimal number. `None` if it is malformed or over `MAX_COORDINATE` in magnitude.
pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= MAX_COORDINATE)
}
