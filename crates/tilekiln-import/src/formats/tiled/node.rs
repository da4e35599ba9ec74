//! An element of a Tiled file, and its attributes as values.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde_json::Value;
use tilekiln_core::diagnostic::Diagnostic;

use super::{Parsed, SAVE_AGAIN};
use crate::documents::Properties;
use crate::rules::unreadable_map;

/// How deep elements may lie, groups within groups and classes within classes among them.
pub const MAX_DEPTH: usize = 48;
/// No place or length is further from 0, in pixels.
const REACH: f64 = 1_000_000.0;

#[derive(Default)]
pub struct Node<'a> {
    pub name: String,
    pub line: usize,
    pub attributes: Vec<(String, String)>,
    /// Those of a mere list, such as `properties`, stand in its place.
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

    pub fn fault(&self, cause: impl ToString) -> Diagnostic {
        unreadable_map::on_line(self.line, cause, SAVE_AGAIN)
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Node<'a>> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Node<'a>> {
        self.all(name).next()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(other, _)| other == key).map(|(_, value)| &**value)
    }

    /// Empty if it has none.
    pub fn text_of(&self, key: &str) -> String {
        self.get(key).unwrap_or_default().to_owned()
    }

    pub fn parsed<T: FromStr>(&self, key: &str) -> Parsed<Option<T>> {
        let parse = |text: &str| text.trim().parse().map_err(|_| self.wrong(key));
        self.get(key).map(parse).transpose()
    }

    pub fn required<T: FromStr>(&self, key: &str) -> Parsed<T> {
        self.parsed(key)?.ok_or_else(|| self.fault(format!("this `{}` has no `{key}`", self.name)))
    }

    /// A whole number within a range. With no `default`, it must be there.
    pub fn whole(
        &self,
        key: &str,
        range: RangeInclusive<i32>,
        default: Option<i32>,
    ) -> Parsed<i32> {
        let number: i64 = match default {
            Some(default) => self.parsed(key)?.unwrap_or(default.into()),
            None => self.required(key)?,
        };
        i32::try_from(number).ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let cause = format!(
                "`{key}` is {number}, and the limit is from {} to {}",
                range.start(),
                range.end()
            );
            unreadable_map::on_line(
                self.line,
                cause,
                if number > 0 { "make it smaller, or split it into several" } else { SAVE_AGAIN },
            )
        })
    }

    pub fn number(&self, key: &str) -> Parsed<Option<f64>> {
        self.get(key).map(|text| number(text).ok_or_else(|| self.wrong(key))).transpose()
    }

    pub fn pair(&self, keys: [&str; 2], default: f64) -> Parsed<[f64; 2]> {
        Ok([self.number(keys[0])?.unwrap_or(default), self.number(keys[1])?.unwrap_or(default)])
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key).map(|text| !matches!(text, "0" | "false"))
    }

    /// Red, green, blue and alpha, from `#AARRGGBB` or `#RRGGBB`.
    pub fn colour(&self, key: &str) -> Parsed<Option<[u8; 4]>> {
        let Some(digits) =
            self.get(key).map(|text| text.trim_start_matches('#')).filter(|text| !text.is_empty())
        else {
            return Ok(None);
        };
        match (u32::from_str_radix(digits, 16).map(u32::to_be_bytes), digits.len()) {
            (Ok([_, red, green, blue]), 6) => Ok(Some([red, green, blue, u8::MAX])),
            (Ok([alpha, red, green, blue]), 8) => Ok(Some([red, green, blue, alpha])),
            _ => Err(self.wrong(key)),
        }
    }

    /// Tiled has called it both.
    pub fn class(&self) -> Option<String> {
        self.get("class").or(self.get("type")).filter(|class| !class.is_empty()).map(String::from)
    }

    pub fn properties(&self) -> Parsed<Properties> {
        let property = |node: &Node| Ok((node.text_of("name"), node.value()?.to_string()));
        self.all("property").map(property).collect::<Parsed<_>>().map(Properties)
    }

    fn value(&self) -> Parsed<Value> {
        Ok(match (self.get("json"), self.get("type").unwrap_or_default()) {
            (Some(json), _) => serde_json::from_str(json).map_err(|cause| self.fault(cause))?,
            (_, "bool") => self.flag("value").unwrap_or(false).into(),
            (_, "int" | "object") => self.parsed::<i64>("value")?.unwrap_or(0).into(),
            (_, "float") => self.parsed::<f64>("value")?.unwrap_or(0.0).into(),
            (_, "class") => self.properties()?.values().into(),
            (_, "list") => self.all("item").map(Self::value).collect::<Parsed<_>>()?,
            _ => self.get("value").unwrap_or(&self.text).into(),
        })
    }

    fn wrong(&self, key: &str) -> Diagnostic {
        let start = String::from_iter(self.get(key).unwrap_or_default().chars().take(40));
        self.fault(format!("the `{key}` of this `{}` can't be `{start}`", self.name))
    }
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= REACH)
}
