use serde_json::json;
use tilekiln::Rule;
use tilekiln_testkit::*;

use crate::rules::{example, iso, roomy, rules_with_an_example};

#[test]
fn every_run_writes_a_report_of_its_own_findings() {
    for rule in rules_with_an_example() {
        let studio = example(rule, true);
        let mut project = studio.project();
        project.out = Some(studio.path("out"));
        // A build would record the ids that these two are about.
        match rule {
            Rule::IdUnaccepted | Rule::MapIdUnaccepted => project.check().unwrap(),
            _ => project.build().unwrap(),
        };
        assert!(
            studio.report_block("listing")["entries"]
                .to_string()
                .contains(&format!("\"rule\":\"{rule}\"")),
            "{rule}"
        );
    }
    let studio = example(Rule::BaseOffGrid, true);
    studio.project().build().unwrap();
    studio.draw("a", &roomy()).build();
    assert!(studio.read("out/report.html").contains("No faults found"));
}

#[test]
fn it_draws_both_diamonds_and_both_anchors() {
    let studio = iso("");
    studio.draw("a", &shifted(&roomy(), 2, -1)).project().build().unwrap();
    let art = &studio.report_block("figure-0")["art"];
    assert_eq!(art["expected"]["tips"], json!([[4, 32], [20, 40], [36, 32], [20, 24]]));
    assert_eq!(art["found"]["tips"], json!([[6, 31], [22, 39], [38, 31], [22, 23]]));
    assert_eq!(
        [&art["expected"]["anchor"], &art["found"]["anchor"]],
        [&json!([20, 32]), &json!([22, 31])]
    );
}

#[test]
fn one_missing_setting_is_one_entry_and_what_that_offers_clears_it() {
    let block = |cells| prism([32, 16], cells, 16);
    let packs = [
        ("margin = 3", padded(&block([1, 1]), [0, 0, 0, 3])),
        ("footprint = [2, 2]", block([2, 2])),
        ("base = \"free\"", padded(&solid(4, 9, RED), [14, 4, 14, 8])),
        ("base = \"none\"", solid(20, 20, RED)),
    ];
    for (key, art) in packs {
        let studio = iso("");
        studio.draw("ground", &block([1, 1]));
        for name in [
            "pack/a",
            "pack/b",
            "pack/deep/c",
            "pack/deep/d",
            "pack/deep/e",
            "pack/deep/f",
            "pack/g",
            "pack/h",
        ] {
            studio.draw(name, &art);
        }
        let findings = studio.project().build().unwrap().findings;
        let entries = &studio.report_block("listing")["entries"];
        assert_eq!(entries[0]["count"], findings.len(), "{key}: {entries:#}");
        let section = entries[0]["remedies"][0]["text"].as_str().unwrap();
        assert_eq!(section, format!("[[assets]]\nsprites = \"pack/**\"\n{key}\n"));
        studio.settings(&format!("{}\n{section}", studio.read("config/tilekiln.toml")));
        assert_eq!(studio.check().findings, [], "{key}");
    }
}

#[test]
fn a_wrong_tile_is_told_from_the_bases() {
    let studio = iso("");
    for height in 1..7 {
        studio.draw(&format!("b{height}"), &prism([48, 24], [1, 1], 12 * height));
    }
    let findings = studio.project().build().unwrap().findings;
    let entry = &studio.report_block("listing")["entries"][0];
    assert_eq!(
        (&entry["count"], &entry["remedies"][0]["text"]),
        (&json!(findings.len()), &json!("tile = [48, 24]\n"))
    );
}

#[test]
fn a_failed_build_s_draft_stays_in_the_cache_until_the_next_run() {
    let studio = Studio::new(&format!("exports = ['preview']\n{ISO}"));
    studio.draw("a", &roomy()).build();
    let pages = |studio: &Studio| {
        let mut files = studio.output();
        files.retain(|path, _| {
            path.ends_with(".png") || path.ends_with("data.js") || path == "manifest.json"
        });
        files
    };
    let good = pages(&studio);
    assert!(studio.draw("b", &shifted(&roomy(), 0, -1)).project().build().unwrap().has_errors());
    assert!(
        pages(&studio) == good
            && files_under(&studio.path("out/.cache/draft/preview.files"))
                .values()
                .any(|file| std::fs::read_to_string(file).unwrap().contains(r#"\"b\""#))
    );
    studio.draw("b", &roomy()).build();
    assert!(!studio.path("out/.cache/draft").exists() && studio.output() == studio.clean_output());
}

#[test]
fn art_that_breaks_any_rule_can_be_drafted() {
    for rule in rules_with_an_example() {
        let studio = example(rule, true);
        let settings = studio.read("config/tilekiln.toml");
        if !settings.contains("exports") {
            studio
                .settings(&format!("exports = ['preview']\n{settings}"))
                .project()
                .build()
                .unwrap();
            let has_art = ["out/.cache/draft/preview.data.js", "out/preview.data.js"]
                .iter()
                .any(|file| studio.path(file).exists());
            assert_eq!(has_art, rule != Rule::SpriteTooLarge, "{rule}");
        }
    }
}

#[test]
#[cfg(unix)]
fn file_names_stay_text() {
    let studio = iso("");
    let name = "<img src=x onerror='alert(1)'>`&";
    studio.draw(name, &solid(2, 2, RED)).draw(&name.replace('&', "-"), &solid(2, 2, RED));
    studio.project().build().unwrap();
    let html = studio.read("out/report.html");
    assert!(!html.contains("<img"));
    let listing = studio.report_block("listing");
    assert_eq!(listing["entries"][0]["findings"][0]["file"], format!("assets/{name}.png"));
}

#[test]
fn a_check_with_an_output_writes_the_report_and_leaves_the_atlases() {
    let studio = iso("");
    studio.draw("a", &roomy()).build();
    let mut project = studio.draw("b", &solid(2, 2, RED)).project();
    project.out = Some(studio.path("out"));
    assert_eq!(project.check().unwrap().html, Some(studio.path("out/report.html")));
    assert!(studio.read("out/report.html").contains("assets/b.png"));
    assert_eq!(Built::read(&studio.path("out")).names(), ["a"]);
}

#[test]
fn a_map_with_nothing_on_it_has_a_preview() {
    let studio = Studio::new(&format!("exports = ['preview']\n{ISO}[[maps]]\nmatch = '*.tmx'"));
    let empty = tmx([2, 2], "");
    studio
        .write("assets/a.tmx", &empty)
        .write("assets/b.tmx", empty.replace("<map ", "<map infinite=\"1\" "));
    assert_eq!(studio.build().manifest.maps.len(), 2);
}
