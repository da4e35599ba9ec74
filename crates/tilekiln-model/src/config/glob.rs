//! Globs, and an index that matches a path against thousands of them quickly.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use tilekiln_core::names::{case_folded, glob_match};

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Glob {
    /// The glob as the user wrote it.
    pub typed: String,
    /// The glob after [`case_folded`], so that matching ignores letter case.
    folded: String,
}

impl Glob {
    pub fn matches(&self, text: &str) -> bool {
        glob_match(&self.folded, &case_folded(text))
    }

    /// Returns short runs of bytes that every matching path must contain.
    fn fragments(&self) -> impl Iterator<Item = Fragment> {
        // Skip everything from the first `[` or `{` to the last `]` or `}`: it may be optional.
        let before = self.folded.split(['[', '{']).next().unwrap_or_default();
        let after = self.folded.rsplit_once([']', '}']).map_or("", |(_, after)| after);
        let literals = [before, after].into_iter().flat_map(|text| text.split(['*', '?']));
        // `**` may match nothing, and then the `/` beside it is not in the path either.
        let literals = literals.map(|literal| literal.trim_matches('/').as_bytes());
        literals
            .filter(|literal| !literal.is_empty())
            .flat_map(|literal| literal.windows(literal.len().min(Fragment::LONGEST)))
            .map(Fragment::new)
    }
}

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        if typed.contains(|c: char| c == '\\' || c.is_control()) {
            return Err("a glob separates folders with `/`, not `\\`".into());
        }
        let pattern = case_folded(typed.trim_start_matches("./"));
        if pattern.starts_with('!') {
            return Err("a glob can't start with `!`: put exceptions in a later section".into());
        }
        fast_glob::validate(&typed).map_err(|cause| format!("this glob has an {cause}"))?;
        Ok(Self { folded: pattern, typed })
    }
}

/// Up to eight consecutive bytes of a path, packed into an integer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fragment {
    length: usize,
    bytes: u64,
}

impl Fragment {
    const LONGEST: usize = size_of::<u64>();

    fn new(bytes: &[u8]) -> Self {
        let packed = bytes.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte));
        Self { length: bytes.len(), bytes: packed }
    }
}

/// Globs indexed by their rarest fragment, so that a path is tested against only the few globs
/// whose fragment it contains.
pub struct GlobSet<'a> {
    globs: Vec<&'a Glob>,
    by_fragment: BTreeMap<Fragment, Vec<usize>>,
    fragment_lengths: BTreeSet<usize>,
    /// The indices of the globs that have no fragment, such as `**`. Every path is tested against
    /// them.
    unindexed: Vec<usize>,
}

impl<'a> GlobSet<'a> {
    pub fn new(globs: Vec<&'a Glob>) -> Self {
        let mut counts = BTreeMap::new();
        for fragment in globs.iter().flat_map(|glob| glob.fragments()) {
            *counts.entry(fragment).or_insert(0) += 1;
        }
        let (mut by_fragment, mut unindexed) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (index, glob) in globs.iter().enumerate() {
            match glob.fragments().min_by_key(|fragment| counts[fragment]) {
                Some(rarest) => by_fragment.entry(rarest).or_default().push(index),
                None => unindexed.push(index),
            }
        }
        let fragment_lengths = by_fragment.keys().map(|fragment| fragment.length).collect();
        Self { globs, by_fragment, fragment_lengths, unindexed }
    }

    /// Returns the number of globs that every path is tested against, and the largest number
    /// indexed under one fragment.
    pub fn worst_case(&self) -> (usize, usize) {
        (self.unindexed.len(), self.by_fragment.values().map(Vec::len).max().unwrap_or(0))
    }

    /// Returns the indices of the globs that match, in ascending order. `path` must be [`case_folded`].
    pub fn matching(&self, path: &str) -> Vec<usize> {
        let mut candidates = self.unindexed.clone();
        for &length in &self.fragment_lengths {
            for fragment in path.as_bytes().windows(length).map(Fragment::new) {
                candidates.extend(self.by_fragment.get(&fragment).into_iter().flatten());
            }
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|&index| glob_match(&self.globs[index].folded, path));
        candidates
    }
}
