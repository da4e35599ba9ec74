//! What the user says about ids that the build could not decide.

/// An answer to `id-in-doubt` or `id-collision`.
///
/// A name is that of a sprite or a terrain, or of a sheet or a folder for all that is in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// The art that is gone from one name is now under another, and keeps its ids.
    Move {
        /// The name that it had.
        old: String,
        /// The name that it has.
        new: String,
    },
    /// The art that is gone from this name was deleted, and no other art is to have its ids.
    Retire(String),
    /// This art gives up the ids that it shares with other art, and gets new ones.
    Renumber(String),
}

impl Answer {
    /// The message for an answer that applies to no art.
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

    /// What this answer renames a name to, if it does.
    pub(super) fn new_name_of(&self, name: &str) -> Option<String> {
        let Self::Move { old, new } = self else { return None };
        Some(format!("{new}{}", rest_of(name, old)?))
    }

    pub(super) fn retires(&self, name: &str) -> bool {
        matches!(self, Self::Retire(own) if rest_of(name, own).is_some())
    }

    pub(super) fn renumbers(&self, name: &str) -> bool {
        matches!(self, Self::Renumber(own) if own == name)
    }
}

/// What follows `start` in a name that is `start` itself, a variant of it, or within it.
fn rest_of<'a>(name: &'a str, start: &str) -> Option<&'a str> {
    name.strip_prefix(start).filter(|rest| rest.is_empty() || rest.starts_with(['/', '~']))
}
