//! Merges two sets of changes to the settings or the lock, line by line.
//!
//! A usual three-way merge refuses changes to lines that are next to each other. In these files such
//! lines are independent, unless a change adds or removes a header: that would move the other
//! change's keys into a different table.

use std::ops::Range;

use diffy::{DiffOptions, Line, Patch};

/// A run of the base text's lines, and the lines that replace them.
#[derive(PartialEq)]
struct Hunk<'a> {
    old: Range<usize>,
    new: Vec<&'a [u8]>,
    /// Whether the old and the new lines are all whole lines, and none of them is a header.
    is_within_table: bool,
}

/// Returns `base` with the changes of both versions, or `None` if they conflict.
pub fn merge(base: &[u8], versions: [&[u8]; 2]) -> Option<Vec<u8>> {
    let patches = versions
        .map(|version| DiffOptions::new().set_context_len(0).create_patch_bytes(base, version));
    let mut hunks = Vec::from_iter(patches.iter().flat_map(Patch::hunks).map(Hunk::of));
    hunks.sort_by_key(|hunk| (hunk.old.start, hunk.old.end));
    hunks.dedup();
    if hunks.windows(2).any(|pair| pair[0].conflicts_with(&pair[1])) {
        return None;
    }
    let mut lines = Vec::from_iter(base.split_inclusive(|&byte| byte == b'\n'));
    for Hunk { old, new, .. } in hunks.into_iter().rev() {
        lines.splice(old, new);
    }
    Some(lines.concat())
}

impl<'a> Hunk<'a> {
    fn of(hunk: &diffy::Hunk<'a, [u8]>) -> Self {
        // A patch counts lines from 1, and gives an empty range the line before it.
        let range = hunk.old_range();
        let start = range.start() - usize::from(!range.is_empty());
        let (mut new, mut is_within_table) = (Vec::new(), true);
        for line in hunk.lines() {
            let (Line::Context(text) | Line::Delete(text) | Line::Insert(text)) = *line;
            is_within_table &= text.ends_with(b"\n") && !text.trim_ascii_start().starts_with(b"[");
            if !matches!(line, Line::Delete(_)) {
                new.push(text);
            }
        }
        Self { old: start..start + range.len(), new, is_within_table }
    }

    fn conflicts_with(&self, next: &Self) -> bool {
        let overlaps = self.old.end > next.old.start || self.old == next.old;
        let touches = self.old.end == next.old.start;
        overlaps || touches && !(self.is_within_table && next.is_within_table)
    }
}

#[cfg(test)]
mod tests {
    use super::merge;

    #[test]
    fn changes_to_different_keys_are_all_kept() {
        for seed in 0..500 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let [mut base, mut ours, mut theirs, mut both] = [const { String::new() }; 4];
            for key in 0..rng.usize(1..9) {
                let line = format!("key{key} = 0\n");
                let changed = match rng.u8(..4) {
                    0 => line.clone(),
                    1 => String::new(),
                    2 => format!("key{key} = 1\n"),
                    _ => format!("{line}new{key} = 1\n"),
                };
                let (changer, other) =
                    if rng.bool() { (&mut ours, &mut theirs) } else { (&mut theirs, &mut ours) };
                *changer += &changed;
                *other += &line;
                base += &line;
                both += &changed;
            }
            let merged = merge(base.as_bytes(), [ours.as_bytes(), theirs.as_bytes()]);
            assert_eq!(merged, Some(both.into_bytes()), "seed {seed}");
        }
    }

    #[test]
    fn a_key_is_neither_changed_twice_nor_moved_into_another_table() {
        assert_eq!(merge(b"a = 0\n", [b"a = 1\n", b"a = 2\n"]), None);
        assert_eq!(merge(b"a = 0\n", [b"a = 1\n", b"a = 1\n"]).unwrap(), b"a = 1\n");
        assert_eq!(merge(b"[a]\n[b]\nx = 0\n", [b"[a]\n", b"[a]\n[b]\nx = 0\ny = 0\n"]), None);
    }
}
