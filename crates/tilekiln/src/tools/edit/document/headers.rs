//! Decides which tables get a header, and spells them.

use super::value::{Step, Value, child, dotted};

/// Whether a person would write this value under a header, and not after an `=`.
pub fn has_header(path: &[Step], value: &Value) -> bool {
    const LONG_TABLES: [&str; 4] = ["pieces", "slopes", "tokens", "regions"];
    match (path, value) {
        ([_] | [_, _], Value::Table(_)) => true,
        ([_, _, Step::Key(key)], Value::Table(_)) => LONG_TABLES.contains(&&**key),
        ([_], Value::List(items)) => items.first().is_some_and(|item| item.as_table().is_some()),
        _ => false,
    }
}

/// Spells a table, or a list of them, as paragraphs that each start with a header.
pub fn tables_text(path: &[Step], value: &Value) -> Vec<String> {
    let Value::Table(table) = value else {
        let items = value.items().iter().enumerate();
        return items
            .flat_map(|(index, item)| tables_text(&child(path, Step::Index(index)), item))
            .collect();
    };
    let is_item = matches!(path.last(), Some(Step::Index(_)));
    let mut lines =
        vec![if is_item { format!("[[{}]]", dotted(path)) } else { format!("[{}]", dotted(path)) }];
    let mut inner = Vec::new();
    for (key, value) in table {
        let path = child(path, &**key);
        if has_header(&path, value) {
            inner.extend(tables_text(&path, value));
        } else {
            let key = dotted(&path[path.len() - 1..]);
            lines.push(format!("{key} = {}", value.after_key(key.len())));
        }
    }
    if is_item || lines.len() > 1 || inner.is_empty() {
        inner.insert(0, lines.join("\n"));
    }
    inner
}
