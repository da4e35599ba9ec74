//! Finds a small set of globs that gives each sprite a suitable value for one setting.
//!
//! The names form a prefix tree. Any branch may get a glob, at a price, and each sprite has a cost
//! for each value. The cheapest choice is found from the leaves up, so a convention becomes one
//! rule, and only strong evidence pays for an exception.
//!
//! Here a rule is a value with the globs that get it, and becomes one section of the settings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use tilekiln_core::names::to_nfc;
use tilekiln_model::config::writing::literal;

/// The costs of giving a sprite an unsuitable value, on the same scale as the price of a glob.
pub mod cost {
    /// The value does no harm, but there is no reason for it.
    pub const NEEDLESS: u64 = 1;
    /// The value is probably wrong. Many such sprites are needed to justify a glob.
    pub const DOUBTFUL: u64 = 12;
    /// The price of one glob in a small project.
    pub(super) const GLOB: u64 = 100;
    /// The value is wrong. One such sprite justifies a glob, unless the project is large.
    pub const WRONG: u64 = 150;
    /// The sprite must never get the value.
    pub const FORBIDDEN: u64 = 1 << 40;
}

/// A glob's price rises with every this many sprites, so that a large game's settings stay short.
const SPRITES_PER_PRICE_STEP: usize = 1000;
/// The length in bytes at which a `{a,b}` glob stops growing, so that it fits on a line.
const MAX_GLOB_LENGTH: usize = 90;

/// The values that a setting can take, and how well each suits each sprite.
pub struct Choices<'a, V> {
    /// The possible values. The first is the default, for sprites that no glob matches.
    pub values: &'a [V],
    /// Whether a later section can set the first value again. No key undoes `anchor`, say.
    pub can_restore: bool,
    /// Returns the cost of giving a value to the sprite with this index.
    pub cost: &'a dyn Fn(usize, &V) -> u64,
}

pub struct Generalised<'a, V> {
    /// The rules, in order. Later rules override earlier ones.
    pub rules: Vec<GlobRule<'a, V>>,
    /// The value that each name ends up with.
    pub values: Vec<&'a V>,
}

pub struct GlobRule<'a, V> {
    pub value: &'a V,
    pub globs: Vec<String>,
    /// The indices of the sprites whose final value comes from this rule.
    pub sprites: Vec<usize>,
}

struct Name<'a> {
    text: &'a str,
    /// The name's index before sorting.
    index: usize,
    /// The name in lower case, for sorting and comparing, because globs ignore case.
    key: String,
}

/// A node of the prefix tree.
struct Branch {
    /// The branch's range in the sorted names.
    names: Range<usize>,
    /// The globs that match exactly these names. Empty if the prefix ends inside a word or a
    /// number.
    globs: Vec<String>,
    children: Vec<Branch>,
    /// For each value that the branch may inherit: its lowest cost, and the index of the value that
    /// it then takes.
    best: Vec<(u64, usize)>,
}

/// Globs and the ranges of names that they decide. The key is how deeply exceptions are nested
/// under the globs, then the index of their value.
type Rules = BTreeMap<(Reverse<usize>, usize), (Vec<String>, Vec<Range<usize>>)>;

impl<'a, V> Choices<'a, V> {
    /// Finds the cheapest rules for these sprite names, with a glob's price doubled `thrift` times.
    pub fn generalise(&self, names: &[&str], thrift: u32) -> Generalised<'a, V> {
        let mut generalised =
            Generalised { rules: Vec::new(), values: vec![&self.values[0]; names.len()] };
        if names.is_empty() {
            return generalised;
        }
        let sorted = names.iter().enumerate().map(|(index, text)| Name {
            text,
            index,
            key: text.to_ascii_lowercase(),
        });
        let mut sorted = Vec::from_iter(sorted);
        sorted.sort_by(|a, b| a.key.cmp(&b.key));

        let price = (cost::GLOB * (1 + names.len() / SPRITES_PER_PRICE_STEP) as u64) << thrift;
        let mut rules = Rules::new();
        collect(self.branch(&sorted, 0..names.len(), None, price), 0, &mut rules);
        for ((_, value), (globs, ranges)) in rules {
            let sprites =
                Vec::from_iter(ranges.into_iter().flatten().map(|name| sorted[name].index));
            for &sprite in &sprites {
                generalised.values[sprite] = &self.values[value];
            }
            generalised.rules.push(GlobRule {
                value: &self.values[value],
                globs: braced(globs),
                sprites,
            });
        }
        generalised
    }

    /// Builds the subtree for this range of the sorted names, and computes its costs.
    /// `parent_prefix_len` is how many bytes the names share with their siblings; `None` at the
    /// root.
    fn branch(
        &self,
        all: &[Name],
        names: Range<usize>,
        parent_prefix_len: Option<usize>,
        price: u64,
    ) -> Branch {
        let members = &all[names.clone()];
        let (first, last) = (members[0].key.as_bytes(), members[members.len() - 1].key.as_bytes());
        let shared = first.iter().zip(last).take_while(|(a, b)| a == b).count();

        let (mut children, mut start) = (Vec::new(), names.start);
        let groups =
            members.chunk_by(|a, b| a.key.as_bytes().get(shared) == b.key.as_bytes().get(shared));
        if first != last {
            for group in groups {
                children.push(self.branch(all, start..start + group.len(), Some(shared), price));
                start += group.len();
            }
        }

        let cost_with = |value: usize| -> u64 {
            if children.is_empty() {
                members.iter().map(|name| (self.cost)(name.index, &self.values[value])).sum()
            } else {
                children.iter().map(|child| child.best[value].0).sum()
            }
        };
        let costs = Vec::from_iter((0..self.values.len()).map(cost_with).zip(0..));
        let globs = globs(members, parent_prefix_len, shared);
        // The cheapest value to set with a glob on this branch, if the branch can have a glob.
        let with_glob = if globs.is_empty() {
            None
        } else {
            let settable = costs.iter().skip(usize::from(!self.can_restore));
            settable.map(|&(cost, value)| (cost + price, value)).min()
        };
        let best = costs
            .iter()
            .map(|&inherited| match with_glob {
                Some(with_glob) if with_glob.0 < inherited.0 => with_glob,
                _ => inherited,
            })
            .collect();
        Branch { names, globs, children, best }
    }
}

/// Returns globs that match the `chosen` paths, and none of the others in `all`. A few paths are
/// simply listed, so that the globs take in no file that is added later.
pub fn globs_for(chosen: &[&str], all: &[&str]) -> Vec<String> {
    const MAX_LISTED: usize = 8;
    if chosen.len() <= MAX_LISTED {
        return chosen.iter().map(|path| literal(&to_nfc(path))).collect();
    }
    let chosen = HashSet::<_>::from_iter(chosen);
    let cost = |path: usize, is_matched: &bool| {
        cost::FORBIDDEN * u64::from(chosen.contains(&all[path]) != *is_matched)
    };
    let found =
        Choices { values: &[false, true], can_restore: false, cost: &cost }.generalise(all, 0);
    found.rules.into_iter().flat_map(|rule| rule.globs).collect()
}

/// Adds a branch's rules to `rules`. Returns how deeply they are nested, and the names that keep
/// the inherited value.
fn collect(branch: Branch, inherited: usize, rules: &mut Rules) -> (usize, Vec<Range<usize>>) {
    let (_, value) = branch.best[inherited];
    let (mut nesting, mut names) =
        (0, Vec::from_iter(branch.children.is_empty().then_some(branch.names)));
    for child in branch.children {
        let (child_nesting, undecided) = collect(child, value, rules);
        nesting = nesting.max(child_nesting);
        names.extend(undecided);
    }
    if value == inherited {
        return (nesting, names);
    }
    let (globs, sprites) = rules.entry((Reverse(nesting), value)).or_default();
    globs.extend(branch.globs);
    sprites.extend(names);
    (nesting + 1, Vec::new())
}

/// Returns globs that match these names and no others: by folder, by whole name, or by a prefix
/// that ends between words. `shared` is the length of the names' common prefix, in bytes.
fn globs(names: &[Name], parent_prefix_len: Option<usize>, shared: usize) -> Vec<String> {
    let Some(parent_prefix_len) = parent_prefix_len else { return vec!["**".into()] };
    let text = names[0].text;
    let ends = || (parent_prefix_len + 1..=shared).filter(|&end| text.is_char_boundary(end));
    if let Some(end) = ends().find(|&end| text[..end].ends_with('/')) {
        return vec![literal(&text[..end]) + "**"];
    }
    if names.iter().all(|name| name.text.len() == shared) {
        return vec![literal(text)];
    }
    let Some(end) = ends().rfind(|&end| names.iter().all(|name| is_between_words(name.text, end)))
    else {
        return Vec::new();
    };
    // A `*` stops at `/`.
    let wildcards = [("*", false), ("*/**", true)].into_iter();
    let needed = wildcards
        .filter(|(_, is_deep)| names.iter().any(|name| name.text[end..].contains('/') == *is_deep));
    needed.map(|(wildcard, _)| literal(&text[..end]) + wildcard).collect()
}

/// Whether this byte index is a word boundary: an end, punctuation, a change between letters and
/// digits, or a camel case hump.
fn is_between_words(name: &str, index: usize) -> bool {
    let (Some(before), Some(after)) =
        (name[..index].chars().next_back(), name[index..].chars().next())
    else {
        return true;
    };
    !before.is_alphanumeric()
        || !after.is_alphanumeric()
        || before.is_numeric() != after.is_numeric()
        || before.is_lowercase() && after.is_uppercase()
}

/// Merges adjacent globs with braces: `a/b` and `a/c` become `a/{b,c}`.
fn braced(globs: Vec<String>) -> Vec<String> {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for glob in &globs {
        let name = glob.trim_end_matches("/**");
        let (start, rest) =
            glob.split_at(name.rfind(['/', '_']).map_or(0, |separator| separator + 1));
        match groups.last_mut() {
            Some((prefix, list)) if *prefix == start && can_join(start, list, rest) => {
                list.push(rest);
            }
            _ => groups.push((start, vec![rest])),
        }
    }
    let glob = |(start, list): (&str, Vec<&str>)| match list[..] {
        [rest] => format!("{start}{rest}"),
        _ => format!("{start}{{{}}}", list.join(",")),
    };
    groups.into_iter().map(glob).collect()
}

/// Whether `next` can be added to the braces of the glob `prefix{list}`.
fn can_join(prefix: &str, list: &[&str], next: &str) -> bool {
    let items = || list.iter().copied().chain([next]);
    let length = prefix.len() + items().map(|item| item.len() + 1).sum::<usize>();
    !prefix.is_empty()
        && length < MAX_GLOB_LENGTH
        && items().all(|item| !item.contains([',', '[', '*']))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use tilekiln_core::names::case_folded;

    #[test]
    fn the_globs_give_every_name_the_value_that_it_must_have() {
        for seed in 0..300 {
            let mut rng = Rng::with_seed(seed);
            let parts = ["a", "ab", "B", "_", "/x", "1", "12", "é", "è", "[", "{a,b}", "!", "*"];
            let mut name =
                || String::from_iter((0..rng.u8(1..5)).map(|_| parts[rng.usize(..parts.len())]));
            let names = BTreeMap::from_iter(
                (0..40).map(|_| format!("d{}", name())).map(|name| (case_folded(&name), name)),
            );
            let texts = Vec::from_iter(names.values().map(String::as_str));
            let wanted = Vec::from_iter(texts.iter().map(|_| rng.u8(..4).saturating_sub(1)));
            let cost =
                |sprite: usize, value: &u8| u64::from(wanted[sprite] != *value) * cost::FORBIDDEN;
            let found = Choices { values: &[0, 1, 2], can_restore: true, cost: &cost }
                .generalise(&texts, 0);

            for (name, wanted) in names.keys().zip(wanted.iter()) {
                let matches = |glob: &String| fast_glob::glob_match(case_folded(glob), name);
                let last = found.rules.iter().rfind(|rule| rule.globs.iter().any(matches));
                assert_eq!(last.map_or(&0, |rule| rule.value), wanted, "seed {seed}: {name}");
            }
        }
    }
}
