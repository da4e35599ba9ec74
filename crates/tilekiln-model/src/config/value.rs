//! Settings values that are validated while they are deserialized, so that an error points at the
//! value.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use tilekiln_core::finding::Rule;
use tilekiln_core::names::{is_windows_device, to_nfc};

/// A value with its byte range in the settings file. It wraps `toml::Spanned` so that it can
/// implement `JsonSchema`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(transparent)]
pub struct Spanned<T>(toml::Spanned<T>);

impl<T> Spanned<T> {
    pub fn new(span: Range<usize>, value: T) -> Self {
        Self(toml::Spanned::new(span, value))
    }

    /// Wraps a value that is not in any file, such as one that `tilekiln init` is trying out.
    pub fn unwritten(value: T) -> Self {
        Self::new(0..0, value)
    }

    pub fn span(&self) -> Range<usize> {
        self.0.span()
    }

    pub fn get_ref(&self) -> &T {
        self.0.get_ref()
    }

    pub fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }

    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }
}

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug)]
pub struct Within<const MIN: i32, const MAX: i32>(pub i32);

/// A length in pixels, which may be 0.
pub type Pixels = Within<0, 4096>;

impl<'de, const MIN: i32, const MAX: i32> Deserialize<'de> for Within<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_i64(RangeVisitor(MIN, MAX)).map(Self)
    }
}

/// A serde visitor for an integer between an inclusive minimum and maximum.
struct RangeVisitor(i32, i32);

impl Visitor<'_> for RangeVisitor {
    type Value = i32;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a whole number from {} to {}", self.0, self.1)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<i32, E> {
        let within = i32::try_from(number).ok().filter(|n| (self.0..=self.1).contains(n));
        within.ok_or_else(|| E::invalid_value(de::Unexpected::Signed(number), &self))
    }
}

/// A list of exactly `N` numbers from `MIN` to `MAX`. A plain array would silently drop extra
/// items.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<Within<MIN, MAX>>")]
pub struct Numbers<const N: usize, const MIN: i32, const MAX: i32>(pub [i32; N]);

impl<const N: usize, const MIN: i32, const MAX: i32> TryFrom<Vec<Within<MIN, MAX>>>
    for Numbers<N, MIN, MAX>
{
    type Error = String;

    fn try_from(list: Vec<Within<MIN, MAX>>) -> Result<Self, String> {
        match <[_; N]>::try_from(list) {
            Ok(numbers) => Ok(Self(numbers.map(|number| number.0))),
            Err(list) => Err(format!("expected {N} numbers, found {}", list.len())),
        }
    }
}

/// A value that is written either as a list `L` or in another form `O`. An untagged serde enum
/// would give errors that don't say what is wrong.
#[derive(Clone, Copy, Debug)]
pub enum Written<L, O> {
    List(L),
    Other(O),
}

pub type OneOrMany<T> = Written<Vec<T>, T>;

impl<T> OneOrMany<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::List(many) => many,
            Self::Other(one) => std::slice::from_ref(one),
        }
    }
}

impl<'de, L: Deserialize<'de>, O: Deserialize<'de>> Deserialize<'de> for Written<L, O> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListOrOtherVisitor(PhantomData))
    }
}

struct ListOrOtherVisitor<L, O>(PhantomData<(L, O)>);

impl<'de, L: Deserialize<'de>, O: Deserialize<'de>> Visitor<'de> for ListOrOtherVisitor<L, O> {
    type Value = Written<L, O>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number, text in quotes or a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(items)).map(Written::List)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        O::deserialize(text.into_deserializer()).map(Written::Other)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        O::deserialize(number.into_deserializer()).map(Written::Other)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Self::Value, E> {
        O::deserialize(flag.into_deserializer()).map(Written::Other)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        O::deserialize(MapAccessDeserializer::new(table)).map(Written::Other)
    }
}

/// A value that is written either as a table `T`, or as a single word, number or flag `O`.
#[derive(Debug)]
pub enum TableOr<T, O> {
    Table(T),
    Other(O),
}

impl<'de, T: Deserialize<'de>, O: Deserialize<'de>> Deserialize<'de> for TableOr<T, O> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TableOrOtherVisitor(PhantomData))
    }
}

struct TableOrOtherVisitor<T, O>(PhantomData<(T, O)>);

impl<'de, T: Deserialize<'de>, O: Deserialize<'de>> Visitor<'de> for TableOrOtherVisitor<T, O> {
    type Value = TableOr<T, O>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table, or a single value")
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(TableOr::Table)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        O::deserialize(text.into_deserializer()).map(TableOr::Other)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        O::deserialize(number.into_deserializer()).map(TableOr::Other)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Self::Value, E> {
        O::deserialize(flag.into_deserializer()).map(TableOr::Other)
    }
}

/// The name of a theme, atlas or board (a small map in the settings). It becomes part of an output
/// path, so it must be a plain file name on every system.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct FileName(pub String);

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let name = to_nfc(&name).into_owned();
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | ' ');
        if name.is_empty() || name.len() > 100 || name.trim() != name || !name.chars().all(is_plain)
        {
            return Err(format!(
                "`{name}` can't name a file: use up to 100 letters, digits, `-`, `_` and inner spaces"
            ));
        }
        if is_windows_device(&name) {
            return Err(format!("`{name}` can't name a file on Windows: choose another name"));
        }
        Ok(Self(name))
    }
}

/// A rule that the settings may waive (turn off).
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Rule")]
pub struct Waiver(pub Rule);

impl TryFrom<Rule> for Waiver {
    type Error = String;

    fn try_from(rule: Rule) -> Result<Self, String> {
        if rule.can_be_waived() {
            Ok(Self(rule))
        } else {
            Err(format!("`{rule}` can't be waived: mend the file, or remove it"))
        }
    }
}
