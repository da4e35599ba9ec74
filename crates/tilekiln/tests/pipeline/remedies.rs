//! An artist who does just what a finding's help says, word for word.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use tilekiln::tools::{Selection, accept, fix};
use tilekiln::{Finding, Rule};
use tilekiln_testkit::*;

use crate::lock::{accept_all, tree};

/// One sprite, which may have a replacement, or be the only cell of a sheet.
fn spoilt(seed: u64) -> Studio {
    let mut rng = Rng::with_seed(seed);
    let (art, keys) = match rng.u8(..8) {
        0 => (tree(), ""),
        1 => (tree(), "base = 'free'"),
        2 => (tree(), "base = 'free'\nmargin = 12"),
        3 => (solid(6, 5, RED), "base = 'free'"),
        4 if rng.bool() => (prism([32, 16], [2, 1], 8), "footprint = [2, 1]"),
        4 => (prism([32, 16], [rng.u32(2..4), rng.u32(1..4)], 8), "# no footprint"),
        5 => (block(16), "anchor = { bottom = 8 }"),
        _ => (block(8 * rng.u32(0..3)), ""),
    };
    let studio = Studio::without_settings();
    let (width, height) = (art.width() + 12, art.height() + 16);
    let is_sheet = rng.u8(..4) == 0;
    let slice = if is_sheet { format!("slice = [{width}, {height}]") } else { String::new() };
    studio.settings(&format!("{ISO}[themes.t]\n[[assets]]\nmatch = '*'\n{keys}\n{slice}\n"));

    let sound = if art.height() > 5 || is_sheet { padded(&art, [6, 16, 6, 0]) } else { art };
    let names = &["a", "themes/t/a"][..rng.usize(1..=2)];
    names.iter().for_each(|name| _ = studio.draw(name, &sound));
    if rng.bool() {
        accept_all(&studio);
    }
    let spoil = |rng: &mut Rng| match rng.u8(..if is_sheet { 3 } else { 6 }) {
        // These have their fault already, and it would hide another.
        _ if sound.height() == 5 || keys.starts_with('#') || keys.contains("margin") => {
            sound.clone()
        }
        0 => sound.clone(),
        1 => shifted(&sound, 0, -rng.i32(1..10)),
        2 => shifted(&sound, rng.i32(-3..4), -rng.i32(0..3)),
        3 => padded(&sound, [0, rng.u32(1..8), 0, 0]),
        4 => padded(&sound, [0, 0, 0, rng.u32(1..4)]),
        _ => padded(&sound, [u32::from(seed.is_multiple_of(2)), 0, seed as u32 % 2, 0]),
    };
    studio.draw(names[rng.usize(..names.len())], &spoil(&mut rng));
    studio
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split(end).next().unwrap())
}

/// What "2 px left and 1 px down" comes to.
fn distance(text: &str) -> [i32; 2] {
    let words = Vec::from_iter(text.split([' ', ',', ';']));
    let steps =
        words.windows(3).filter_map(|words| Some((words[0].parse::<i32>().ok()?, words[2])));
    steps.fold([0, 0], |[x, y], (pixels, way)| match way {
        "left" => [x - pixels, y],
        "right" => [x + pixels, y],
        "up" => [x, y - pixels],
        "down" => [x, y + pixels],
        _ => [x, y],
    })
}

/// Follows one of a help's alternatives, and says of what kind it was. `None` for one that takes
/// drawing, or judgement.
fn follow(studio: &Studio, finding: &Finding, remedy: &str) -> Option<&'static str> {
    let art = open(studio.path(&finding.file));
    let save = |art: RgbaImage| _ = studio.write(&finding.file, png(&art));
    let paste = |keys: &str| _ = studio.settings(&(studio.read("config/tilekiln.toml") + keys));
    let kind = if remedy.starts_with("run `tilekiln fix`") {
        let fixed = fix(&studio.project(), false).unwrap();
        assert!(fixed.mended.iter().any(|one| one.file == finding.file), "{finding}\n{fixed:#?}");
        "fix"
    } else if let Some(name) = between(remedy, "meant, run `tilekiln accept ", "`") {
        let mut selection = Selection::default();
        let words = Vec::from_iter(name.split(' '));
        selection.globs.push(words[words.len() - 1].into());
        selection.theme = (words[0] == "--theme").then(|| words[1].into());
        accept(&studio.project(), &selection).unwrap();
        "accept"
    } else if remedy.starts_with("set `") && remedy.contains(" = ") {
        let keys = Vec::from_iter(remedy.split('`').skip(1).step_by(2));
        paste(&format!("\n[[assets]]\nsprites = '**'\n{}", keys.join("\n")));
        "setting"
    } else if remedy.starts_with("move ") && !remedy.contains("against its anchor") {
        let [x, y] = distance(remedy);
        save(shifted(&art, x, y));
        "move"
    } else if let Some(rows) = between(remedy, "add ", " empty row") {
        save(padded(&art, [0, rows.parse().unwrap(), 0, 0]));
        "rows"
    } else {
        let is_left = between(remedy, "by a column on its ", " ")?.starts_with("left");
        save(padded(&art, [u32::from(is_left), 0, u32::from(!is_left), 0]));
        "column"
    };
    if finding.help.contains("then run `tilekiln accept ") && kind != "fix" {
        accept_all(studio);
    }
    Some(kind)
}

fn places(findings: &[Finding]) -> BTreeSet<(Rule, &str)> {
    findings.iter().map(|finding| (finding.rule, &*finding.file)).collect()
}

#[test]
fn following_any_remedy_clears_its_finding_and_raises_no_other() {
    let mut followed = BTreeMap::<_, usize>::new();
    for seed in 0..500 {
        let before = spoilt(seed).check().findings;
        for finding in &before {
            let alternatives =
                finding.help.split("; then ").next().unwrap().replace("; if", ", or if");
            for remedy in alternatives.split(", or ") {
                let studio = spoilt(seed);
                let Some(kind) = follow(&studio, finding, remedy) else { continue };
                *followed.entry(kind).or_default() += 1;

                let after = studio.check().findings;
                let what = format!("seed {seed}, after \"{remedy}\" for\n{finding}\n{after:#?}");
                assert!(!places(&after).contains(&(finding.rule, &finding.file)), "{what}");
                assert!(places(&after).is_subset(&places(&before)), "{what}");
            }
        }
    }
    assert!(followed.len() == 6 && followed.values().all(|&count| count >= 8), "{followed:?}");
}

#[test]
fn fix_changes_only_files_with_a_finding_and_its_settings_mend_the_rest() {
    let (mut mended, mut pasted) = (0, 0);
    for seed in 0..300 {
        let studio = spoilt(seed);
        let (before, files) = (studio.check().findings, snapshot(&studio.path("assets")));
        let fixed = fix(&studio.project(), false).unwrap();
        for (name, bytes) in snapshot(&studio.path("assets")) {
            let has_finding = before.iter().any(|finding| finding.file == format!("assets/{name}"));
            assert!(has_finding || bytes == files[&name], "seed {seed}: {name}");
        }
        assert!(
            places(&fixed.report.findings).is_subset(&places(&before)),
            "seed {seed}: {fixed:#?}"
        );
        mended += fixed.mended.len();

        for settings in fixed.refused.iter().filter_map(|refused| refused.settings.as_ref()) {
            let after =
                studio.settings(&(studio.read("config/tilekiln.toml") + settings)).check().findings;
            let is_a_slip =
                |finding: &Finding| matches!(finding.rule, Rule::ArtMoved | Rule::BaseOffGrid);
            assert!(!after.iter().any(is_a_slip), "seed {seed}: {settings}{after:#?}");
            pasted += 1;
        }
    }
    assert!(mended > 50 && pasted > 8, "{mended}, {pasted}");
}
