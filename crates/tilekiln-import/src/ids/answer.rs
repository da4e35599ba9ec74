//! The user's answers to questions about ids that the build could not decide.

/// An answer to an `id-in-doubt` or `id-collision` finding.
///
/// Each name is the name of a sprite or a terrain. For `Move` and `Retire` it may also be a sheet
/// or a folder, which stands for everything in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// The art was renamed, and keeps its ids.
    Move {
        /// The art's former name.
        old: String,
        /// The art's current name.
        new: String,
    },
    /// The art with this name was deleted, and no other art may take its ids.
    Retire(String),
    /// The art with this name gives up the ids that it shares with other art, and gets new ones.
    Renumber(String),
}

impl Answer {
    /// Returns the error message for an answer that applies to no art.
    #[doc(hidden)]
    pub fn why_unused(&self) -> String {
        match self {
            Self::Move { old, new } => {
                format!("no art is gone from `{old}` that `{new}` could be")
            }
            Self::Retire(name) => format!("no art that has ids is gone from `{name}`"),
            Self::Renumber(name) => format!("`{name}` shares no id with other art"),
        }
    }

    /// Returns the new name that this answer gives to `name`, or `None` if it does not rename it.
    pub(super) fn new_name_of(&self, name: &str) -> Option<String> {
        let Self::Move { old, new } = self else { return None };
        Some(format!("{new}{}", strip_name_prefix(name, old)?))
    }

    pub(super) fn retires(&self, name: &str) -> bool {
        matches!(self, Self::Retire(target) if strip_name_prefix(name, target).is_some())
    }

    pub(super) fn renumbers(&self, name: &str) -> bool {
        matches!(self, Self::Renumber(target) if target == name)
    }
}

/// Returns the part of `name` after `prefix`, if `name` is `prefix` itself, a variant of it
/// (`prefix~2`) or inside it (`prefix/a`).
fn strip_name_prefix<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    name.strip_prefix(prefix).filter(|rest| rest.is_empty() || rest.starts_with(['/', '~']))
}
