//! Helpers that group and count the items of an iterator.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Groups the values by key. Each group keeps the order of `pairs`.
pub fn grouped<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (key, value) in pairs {
        groups.entry(key).or_default().push(value);
    }
    groups
}

/// Returns the distinct values, the most frequent first. Ties are in ascending order.
pub fn commonest<T: Ord + Clone>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut groups = Vec::from_iter(grouped(values.map(|value| (value, ()))));
    groups.sort_by_key(|(_, group)| Reverse(group.len()));
    groups.into_iter().map(|(value, _)| value).collect()
}
