//! Grouping and counting.

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub fn grouped<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}

/// The distinct values, the commonest first; of equals, the least.
pub fn commonest<T: Ord + Clone>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut groups = Vec::from_iter(grouped(values.map(|value| (value, ()))));
    groups.sort_by_key(|(_, group)| Reverse(group.len()));
    groups.into_iter().map(|(value, _)| value).collect()
}
