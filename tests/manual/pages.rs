use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use tilekiln::{Level, Rule};
use tilekiln_testkit::{Studio, assert_generated, files_under, repository};

fn pages() -> BTreeMap<PathBuf, String> {
    let top = ["README.md", "ARCHITECTURE.md", "CHANGELOG.md"].map(|name| repository().join(name));
    let files = files_under(&repository().join("docs")).into_values().chain(top);
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn code_blocks(page: &str, language: &str) -> Vec<String> {
    let events = Vec::from_iter(Parser::new(page));
    let blocks = events.windows(2).filter_map(|pair| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), Event::Text(code)] => {
            info.starts_with(language).then(|| code.to_string())
        }
        _ => None,
    });
    blocks.collect()
}

#[test]
fn every_settings_example_is_accepted() {
    let studio = Studio::without_settings();
    studio.import(&repository().join("assets"));
    fs::create_dir(studio.path("art")).unwrap();
    let mut tried = 0;
    for (path, page) in pages() {
        // `checks/newcomer` builds a game with the lines for Cargo.
        for example in code_blocks(&page, "toml").iter().filter(|e| !e.starts_with("# Cargo.toml"))
        {
            if let Err(error) = studio.settings(example).project().check() {
                panic!("{}: {error}", path.display());
            }
            tried += 1;
        }
    }
    assert!(tried > 10);
}

#[test]
fn every_page_with_rust_is_a_doctest() {
    let doctests = ["docs/snippets.rs", "bevy_tilekiln/src/lib.rs"]
        .map(|file| fs::read_to_string(repository().join(file)).unwrap())
        .concat();
    for (path, page) in pages() {
        let is_listed = doctests.contains(path.file_name().unwrap().to_str().unwrap());
        assert!(is_listed || code_blocks(&page, "rust").is_empty(), "{}", path.display());
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for (path, page) in pages() {
        for event in Parser::new(&page) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            if dest_url.starts_with("https:") {
                continue;
            }
            let (file, heading) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_heading = |line: &str| {
                line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-") == heading
            };
            let is_found = match heading {
                "" => target.exists(),
                _ => fs::read_to_string(target).is_ok_and(|text| text.lines().any(is_heading)),
            };
            assert!(is_found, "{}: {dest_url}", path.display());
        }
    }
}

#[test]
fn init_advises_the_cargo_lines_that_the_manual_has() {
    let studio = Studio::without_settings();
    studio.write("Cargo.toml", "[package]\nname = \"game\"\n");
    let done =
        tilekiln::tools::init(&studio.project(), tilekiln::tools::GridChoice::Plain).unwrap();
    let manual = &pages()[&repository().join("docs/getting-started.md")];
    let profile = code_blocks(manual, "toml").into_iter().find(|block| block.contains("[profile"));
    assert!(done.advice.concat().contains(profile.unwrap().trim_start_matches("# Cargo.toml\n")));
}

#[test]
fn the_rules_page_is_what_explain_prints() {
    let mut page = String::from(
        "# Rules\n\nThis page is generated from the texts that `tilekiln explain RULE` prints. \
         [Checks](checks.md) says how to\nchange a level or waive a rule.\n",
    );
    for rule in Rule::ALL {
        let level = match rule.default_level() {
            Level::Error => "An error",
            _ => "A warning",
        };
        page += &format!("\n## {rule}\n\n*{level} by default.* {}", rule.explanation());
    }
    assert_generated("docs/rules.md", page);
}
