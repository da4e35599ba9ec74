//! The shape that ARCHITECTURE.md describes, read from the source.

use std::fs;

use tilekiln_testkit::*;

/// Each file of the library, with its top module and its text without comments.
fn sources() -> Vec<(String, String, String)> {
    let files = files_under(&repository().join("crates/tilekiln/src")).into_iter();
    let code = |(name, path): (String, _)| {
        let text = fs::read_to_string(path).unwrap();
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let module = name.split(['/', '.']).next().unwrap().to_owned();
        (name, module, Vec::from_iter(lines).join("\n"))
    };
    files.filter(|(name, _)| name.ends_with(".rs")).map(code).collect()
}

fn modules_in_order() -> Vec<String> {
    let (.., root) = sources().into_iter().find(|(name, ..)| name == "lib.rs").unwrap();
    let declared =
        root.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
    declared.map(|name| name.trim_end_matches(';').to_owned()).collect()
}

/// The first word of each path from the crate's root, with `crate::{a, b}` giving both.
fn imported(code: &str) -> Vec<&str> {
    let first_word =
        |path: &'_ str| path.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(path.len());
    let mut words = Vec::new();
    for path in code.split("crate::").skip(1) {
        let list = path
            .strip_prefix('{')
            .map_or(&path[..first_word(path)], |list| list.split('}').next().unwrap());
        words.extend(
            list.split(',')
                .map(str::trim)
                .filter(|word| !word.is_empty())
                .map(|word| &word[..first_word(word)]),
        );
    }
    words
}

#[test]
fn each_module_imports_only_those_declared_before_it() {
    let order = modules_in_order();
    let place = |module: &str| order.iter().position(|declared| declared == module);
    let mut imports = 0;
    for (file, module, code) in sources().into_iter().filter(|(file, ..)| file != "lib.rs") {
        let depth = file.matches('/').count() + usize::from(!file.ends_with("/mod.rs"));
        let climbs_out = "super::".repeat(depth + usize::from(code.contains("mod tests")));
        assert!(!code.contains(&climbs_out), "{file} should name other modules from `crate`");
        for other in imported(&code) {
            assert!(place(other).is_some(), "{file} should take `{other}` from its own module");
            assert!(place(other) <= place(&module), "{file} imports `{other}`, which is later");
            imports += 1;
        }
    }
    assert!(imports > 200, "only {imports} imports were found");
}

#[test]
fn no_stage_after_resolve_can_ask_what_kind_of_file_something_came_from() {
    let later = ["theme", "check", "bake", "pack", "render", "export", "publish"];
    for (file, _, code) in sources().into_iter().filter(|(_, module, _)| later.contains(&&**module))
    {
        for word in
            ["crate::import", "crate::resolve", "AssetSettings", "Part::", "extension()", ".ase"]
        {
            assert!(!code.contains(word), "{file} has `{word}`");
        }
    }
}

#[test]
fn the_packer_knows_no_exporter() {
    for (file, _, code) in sources().into_iter().filter(|(_, module, _)| module == "pack") {
        assert!(!code.to_lowercase().contains("export"), "{file}");
    }
}
