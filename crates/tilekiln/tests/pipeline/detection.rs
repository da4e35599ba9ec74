//! How much misalignment is caught in real packs. With `--nocapture`, it prints the figures.

use std::collections::BTreeMap;

use image::imageops::{FilterType, resize};
use tilekiln::tools::{GridChoice, init};
use tilekiln::{Level, Report, Rule};
use tilekiln_testkit::*;

/// Each pack's tile and margin, and whether it is pixel art.
const PACKS: [(&str, [u32; 2], u32, bool); 8] = [
    ("route1rodent", [32, 16], 0, true),
    ("scrabling", [32, 16], 0, true),
    ("kenney_blocks", [112, 64], 0, false),
    ("kenney_buildings", [132, 66], 1, false),
    ("kenney_landscape", [132, 66], 1, false),
    ("kenney_dungeon", [256, 128], 0, false),
    ("tiled_grass", [64, 32], 16, false),
    ("unknown_horizons/ground", [64, 32], 5, false),
];

fn full_folder(tile: [u32; 2], margin: u32, keys: &str) -> Studio {
    Studio::new(&format!(
        "grid.tile = {tile:?}\nrules = {{ canvas-off-grid = 'allow', odd-width = 'allow' }}\n\
         [[assets]]\nmatch = '**'\nmargin = {margin}\n{keys}"
    ))
}

fn verified(pack: &str, tile: [u32; 2], margin: u32) -> Vec<RgbaImage> {
    let studio = full_folder(tile, margin, "");
    let findings = studio.import(&corpus("iso").join(pack)).check().findings;
    let files =
        files_under(&studio.path("assets")).into_iter().filter(|(name, _)| name.ends_with(".png"));
    let passing =
        files.filter(|(name, _)| findings.iter().all(|f| f.file != format!("assets/{name}")));
    passing.map(|(_, path)| open(path)).collect()
}

fn check_copies(
    studio: Studio,
    sprites: &[RgbaImage],
    spoil: impl Fn(&RgbaImage) -> RgbaImage,
) -> Report {
    sprites
        .iter()
        .enumerate()
        .for_each(|(n, sprite)| _ = studio.draw(&n.to_string(), &spoil(sprite)));
    studio.check()
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn shifted_copies_are_caught() {
    // For each kind of shift: tried, caught, and caught with the exact offset.
    let mut tally = BTreeMap::<&str, [usize; 3]>::new();
    for (pack, tile, margin, is_pixel_art) in PACKS {
        let sprites = verified(pack, tile, margin);
        let shifts = [1, 2, 4, -1, -2, -4].into_iter().flat_map(|step| [[0, step], [step, 0]]);
        for shift @ [x, y] in shifts {
            let report =
                check_copies(full_folder(tile, margin, ""), &sprites, |s| shifted(s, x, y));
            let kind = match x.abs() {
                0 => "vertically by 1, 2 or 4 px",
                1 if is_pixel_art => "sideways by 1 px, pixel art",
                1 => "sideways by 1 px, anti-aliased art",
                _ => "sideways by 2 or 4 px",
            };
            let exact = report.findings.iter().filter(|f| f.offset == Some(shift.into())).count();
            let counts = tally.entry(kind).or_default();
            *counts =
                [counts[0] + sprites.len(), counts[1] + report.summary.failed, counts[2] + exact];
            assert_eq!(report.summary.not_judged, 0);
        }
    }
    let per_cent =
        |kind: &str, column: usize| 100.0 * tally[kind][column] as f64 / tally[kind][0] as f64;
    for (kind, [tried, ..]) in &tally {
        println!("| {kind} | {tried} | {:.1}% | {:.1}% |", per_cent(kind, 1), per_cent(kind, 2));
    }
    // These are the manual's figures.
    let least = [
        ("vertically by 1, 2 or 4 px", 100.0, 99.85),
        ("sideways by 2 or 4 px", 100.0, 89.25),
        ("sideways by 1 px, pixel art", 97.5, 0.0),
        ("sideways by 1 px, anti-aliased art", 87.25, 0.0),
    ];
    for (kind, caught, exact) in least {
        assert!(per_cent(kind, 1) >= caught && per_cent(kind, 2) >= exact, "{kind}");
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn in_a_full_folder_every_spoilt_copy_fails_but_one_that_looks_like_a_sound_tile() {
    let shrunk = |sprite: &RgbaImage| {
        let (width, height) = sprite.dimensions();
        let small = resize(sprite, width * 3 / 4, height * 3 / 4, FilterType::Nearest);
        padded(&small, [width / 8, height / 4, width / 8, 0])
    };
    let mut escapes = Vec::new();
    for (pack, tile, margin, _) in PACKS {
        let sprites = verified(pack, tile, margin);
        let folder = |keys| full_folder(tile, margin, keys);
        let shifts = [[0, 8], [0, -8], [8, 0], [0, 16], [0, -16], [-16, 0], [16, 16]];
        let reports = (shifts
            .into_iter()
            .map(|[x, y]| check_copies(folder(""), &sprites, |s| shifted(s, x, y))))
        .chain([check_copies(folder(""), &sprites, shrunk)])
        .chain([check_copies(folder("footprint = [2, 1]"), &sprites, Clone::clone)]);
        for (index, report) in reports.enumerate() {
            assert_eq!(report.summary.not_judged, 0, "{pack}, spoiler {index}");
            let has_failed = |n: &usize| {
                report
                    .findings
                    .iter()
                    .any(|one| one.level == Level::Error && one.file == format!("assets/{n}.png"))
            };
            escapes.extend(
                (0..sprites.len())
                    .filter(|n| !has_failed(n))
                    .map(|n| (pack, shifts.get(index).copied(), sprites[n].clone())),
            );
        }
    }
    // Lowered by its own height, a see-through block loses its foot off the canvas. The lower edges of
    // its lid are then a whole base, in its place, as a flat tile's would be.
    let [(pack, shift, sprite)] = &escapes[..] else { panic!("{} copies pass", escapes.len()) };
    let (_, top, _) = sprite.enumerate_pixels().find(|(.., pixel)| pixel[3] > 0).unwrap();
    let rise = (sprite.height() - 16 - top) as i32;
    assert_eq!((*pack, *shift), ("route1rodent", Some([0, rise])));
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn every_pack_builds_after_init_which_waives_only_what_is_off() {
    for (pack, tile, ..) in PACKS {
        let (pack, studio) = (pack.split('/').next().unwrap(), Studio::without_settings());
        studio.import(&corpus("iso").join(pack));
        let report = init(&studio.project(), GridChoice::Infer).unwrap().report;
        let settings = studio.read("config/tilekiln.toml");
        assert!(settings.contains(&format!("tile = {tile:?}")), "{pack}: {settings}");
        assert_eq!(report.findings, [], "{pack}");
        studio.build();

        // Without the waivers, each file that they name has a finding, and none more is verified.
        let bare = studio.settings(&settings.replace("\nallow =", "\n# allow =")).check();
        // Each says how many sprites it is for, and lists its rules on its last line.
        let excused = |section: &str| {
            let sprites: usize = section.split(' ').nth(3).unwrap().parse().unwrap();
            sprites * section.lines().last().unwrap().split(',').count()
        };
        let waivers = settings.split("\n\n").filter(|section| section.starts_with("# Waived"));
        assert_eq!(bare.findings.len(), waivers.map(excused).sum::<usize>(), "{pack}");
        assert_eq!(bare.summary.verified, report.summary.verified, "{pack}");
        let off = bare.findings.iter().filter(|finding| finding.rule == Rule::BaseOffGrid).count();
        println!(
            "{pack}: {}; {} waived, {off} of them off the grid",
            report.summary,
            bare.findings.len()
        );
    }
}
