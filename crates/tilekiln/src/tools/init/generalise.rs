//! The fewest globs that give each sprite a value which suits it.
//!
//! Names form a tree by their common starts. Any branch may get a glob, at a price, and each sprite
//! has a cost for each value. The cheapest choice is found from the leaves up, so a convention
//! becomes one rule, and only firm context pays for an exception to it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use tilekiln_model::config::writing::literal;

/// How badly a value suits a sprite, beside the price of one glob in a small project.
pub mod cost {
    /// It does no harm, but has no reason either.
    pub const NEEDLESS: u64 = 1;
    /// It takes many such sprites to earn a glob.
    pub const DOUBTFUL: u64 = 12;
    pub(super) const GLOB: u64 = 100;
    /// One such sprite earns a glob, unless the project is large.
    pub const WRONG: u64 = 150;
    pub const FORBIDDEN: u64 = 1 << 40;
}

/// Globs cost more with every so many sprites, so that a whole game's settings stay a page.
const SPRITES_PER_PRICE: usize = 1000;
/// Braces hold no more of a folder's names than fit on a line.
const LONGEST_GLOB: usize = 90;

pub struct Choices<'a, V> {
    /// The first is what a sprite has if no glob matches it.
    pub values: &'a [V],
    /// Whether a later section can set the first value again. No key undoes `anchor`, say.
    pub can_restore: bool,
    /// By a sprite's place among the names.
    pub cost: &'a dyn Fn(usize, &V) -> u64,
}

pub struct Generalised<'a, V> {
    /// Later ones override earlier ones.
    pub rules: Vec<GlobRule<'a, V>>,
    /// For each name.
    pub values: Vec<&'a V>,
}

pub struct GlobRule<'a, V> {
    pub value: &'a V,
    pub globs: Vec<String>,
    /// The places among the names of those that end with its value.
    pub sprites: Vec<usize>,
}

struct Name<'a> {
    text: &'a str,
    place: usize,
    /// Globs ignore letter case.
    key: String,
}

struct Branch {
    names: Range<usize>,
    /// None where its names part in the middle of a word or a number.
    globs: Vec<String>,
    children: Vec<Branch>,
    /// For each value that it may inherit: its least cost, and the value that it then takes.
    best: Vec<(u64, usize)>,
}

/// Globs and the names that they decide, by how deep their exceptions are nested and by value.
type Rules = BTreeMap<(Reverse<usize>, usize), (Vec<String>, Vec<Range<usize>>)>;

impl<'a, V> Choices<'a, V> {
    pub fn generalise(&self, names: &[&str]) -> Generalised<'a, V> {
        let mut generalised =
            Generalised { rules: Vec::new(), values: vec![&self.values[0]; names.len()] };
        if names.is_empty() {
            return generalised;
        }
        let sorted = names.iter().enumerate().map(|(place, text)| Name {
            text,
            place,
            key: text.to_ascii_lowercase(),
        });
        let mut sorted = Vec::from_iter(sorted);
        sorted.sort_by(|a, b| a.key.cmp(&b.key));

        let mut rules = Rules::new();
        collect(self.branch(&sorted, 0..names.len(), None), 0, &mut rules);
        for ((_, value), (globs, ranges)) in rules {
            let sprites =
                Vec::from_iter(ranges.into_iter().flatten().map(|name| sorted[name].place));
            sprites.iter().for_each(|&sprite| generalised.values[sprite] = &self.values[value]);
            generalised.rules.push(GlobRule {
                value: &self.values[value],
                globs: braced(globs),
                sprites,
            });
        }
        generalised
    }

    /// `parted_at` is how many bytes its names share with those of its siblings.
    fn branch(&self, all: &[Name], names: Range<usize>, parted_at: Option<usize>) -> Branch {
        let own = &all[names.clone()];
        let (first, last) = (own[0].key.as_bytes(), own[own.len() - 1].key.as_bytes());
        let shared = first.iter().zip(last).take_while(|(a, b)| a == b).count();

        let (mut children, mut start) = (Vec::new(), names.start);
        let groups =
            own.chunk_by(|a, b| a.key.as_bytes().get(shared) == b.key.as_bytes().get(shared));
        for group in groups.filter(|_| first != last) {
            children.push(self.branch(all, start..start + group.len(), Some(shared)));
            start += group.len();
        }

        let cost_with = |value: usize| -> u64 {
            match children.is_empty() {
                true => own.iter().map(|name| (self.cost)(name.place, &self.values[value])).sum(),
                false => children.iter().map(|child| child.best[value].0).sum(),
            }
        };
        let costs = Vec::from_iter((0..self.values.len()).map(cost_with).zip(0..));
        let globs = globs(own, parted_at, shared);
        let price = cost::GLOB * (1 + all.len() / SPRITES_PER_PRICE) as u64;
        let settable =
            costs.iter().skip(usize::from(!self.can_restore)).filter(|_| !globs.is_empty());
        let set = settable.map(|&(cost, value)| (cost + price, value)).min();
        let best =
            costs.iter().map(|&kept| set.filter(|set| set.0 < kept.0).unwrap_or(kept)).collect();
        Branch { names, globs, children, best }
    }
}

/// Adds a branch's rules. It returns how deep they are nested, and the names that they leave with
/// the value that it inherits.
fn collect(branch: Branch, inherited: usize, rules: &mut Rules) -> (usize, Vec<Range<usize>>) {
    let (_, value) = branch.best[inherited];
    let (mut nesting, mut names) =
        (0, Vec::from_iter(branch.children.is_empty().then_some(branch.names)));
    for child in branch.children {
        let (within, left) = collect(child, value, rules);
        nesting = nesting.max(within);
        names.extend(left);
    }
    if value == inherited {
        return (nesting, names);
    }
    let (globs, sprites) = rules.entry((Reverse(nesting), value)).or_default();
    globs.extend(branch.globs);
    sprites.extend(names);
    (nesting + 1, Vec::new())
}

/// What matches these names and no others: their folder, or else the start of their last word.
fn globs(names: &[Name], parted_at: Option<usize>, shared: usize) -> Vec<String> {
    let Some(parted_at) = parted_at else { return vec!["**".into()] };
    let text = names[0].text;
    let ends = || (parted_at + 1..=shared).filter(|&end| text.is_char_boundary(end));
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
    let reaches = [("*", false), ("*/**", true)].into_iter();
    let needed = reaches
        .filter(|(_, is_deep)| names.iter().any(|name| name.text[end..].contains('/') == *is_deep));
    needed.map(|(wildcard, _)| literal(&text[..end]) + wildcard).collect()
}

fn is_between_words(name: &str, at: usize) -> bool {
    let (Some(before), Some(after)) = (name[..at].chars().next_back(), name[at..].chars().next())
    else {
        return true;
    };
    !before.is_alphanumeric()
        || !after.is_alphanumeric()
        || before.is_numeric() != after.is_numeric()
        || before.is_lowercase() && after.is_uppercase()
}

/// `a/b` and `a/c` become `a/{b,c}`.
fn braced(globs: Vec<String>) -> Vec<String> {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for glob in &globs {
        let name = glob.trim_end_matches("/**");
        let (start, rest) =
            glob.split_at(name.rfind(['/', '_']).map_or(0, |separator| separator + 1));
        let can_join = |(other, list): &&mut (&str, Vec<&str>)| {
            let length =
                start.len() + list.iter().chain([&rest]).map(|one| one.len() + 1).sum::<usize>();
            let is_plain = |one: &&str| !one.contains([',', '[', '*']);
            *other == start
                && !start.is_empty()
                && length < LONGEST_GLOB
                && list.iter().chain([&rest]).all(is_plain)
        };
        match groups.last_mut().filter(can_join) {
            Some((_, list)) => list.push(rest),
            None => groups.push((start, vec![rest])),
        }
    }
    let glob = |(start, list): (&str, Vec<&str>)| match list[..] {
        [rest] => format!("{start}{rest}"),
        _ => format!("{start}{{{}}}", list.join(",")),
    };
    groups.into_iter().map(glob).collect()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use tilekiln_core::names::folded;

    #[test]
    fn the_globs_give_every_name_the_value_that_it_must_have() {
        for seed in 0..300 {
            let mut rng = Rng::with_seed(seed);
            let parts = ["a", "ab", "B", "_", "/x", "1", "12", "é", "è", "[", "{a,b}", "!", "*"];
            let mut name =
                || String::from_iter((0..rng.u8(1..5)).map(|_| parts[rng.usize(..parts.len())]));
            let names = BTreeMap::from_iter(
                (0..40).map(|_| format!("d{}", name())).map(|name| (folded(&name), name)),
            );
            let texts = Vec::from_iter(names.values().map(String::as_str));
            let wanted = Vec::from_iter(texts.iter().map(|_| rng.u8(..4).saturating_sub(1)));
            let cost =
                |sprite: usize, value: &u8| u64::from(wanted[sprite] != *value) * cost::FORBIDDEN;
            let found =
                Choices { values: &[0, 1, 2], can_restore: true, cost: &cost }.generalise(&texts);

            for (name, wanted) in names.keys().zip(wanted.iter()) {
                let matches = |glob: &String| fast_glob::glob_match(folded(glob), name);
                let last = found.rules.iter().rfind(|rule| rule.globs.iter().any(matches));
                assert_eq!(last.map_or(&0, |rule| rule.value), wanted, "seed {seed}: {name}");
            }
        }
    }
}
