//! Files that are unusual, damaged or too large.

use std::fs;

use fastrand::Rng;
use png::{BitDepth, ColorType};
use tilekiln::Rule;
use tilekiln_testkit::*;

/// A PNG of these chunks and an IEND.
fn png_of(
    size: [u32; 2],
    depth: BitDepth,
    colour: ColorType,
    is_interlaced: bool,
    chunks: &[(&[u8; 4], &[u8])],
) -> Vec<u8> {
    let kind = [depth as u8, colour as u8, 0, 0, is_interlaced.into()];
    let header = [&size[0].to_be_bytes()[..], &size[1].to_be_bytes(), &kind].concat();
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for &(name, data) in [(b"IHDR", &header[..])].iter().chain(chunks).chain(&[(b"IEND", &[][..])])
    {
        let body = [name, data].concat();
        let checksum = zlib_rs::crc32::crc32(0, &body).to_be_bytes();
        file.extend([&(data.len() as u32).to_be_bytes()[..], &body, &checksum].concat());
    }
    file
}

fn deflated(rows: &[u8]) -> Vec<u8> {
    zlib_rs::compress_slice(&mut vec![0; 256 + rows.len() / 100], rows, Default::default())
        .0
        .to_vec()
}

#[test]
fn every_kind_of_png_loads_with_its_alpha() {
    use {
        BitDepth::*,
        ColorType::{Grayscale, Indexed},
    };
    let white = Rgba([255; 4]);
    let wanted = RgbaImage::from_fn(2, 1, |x, _| [white, CLEAR][x as usize]);
    let indexed = deflated(&[0, 0b0100_0000]);
    let deep = deflated(&[&[0][..], &[255; 8], &[0; 8]].concat());
    let interlaced = deflated(&[&[0][..], &white.0, &[0], &CLEAR.0].concat());
    let kinds = [
        ("trailing", [png(&wanted), b"more bytes".to_vec()].concat()),
        (
            "indexed",
            png_of(
                [2, 1],
                One,
                Indexed,
                false,
                &[(b"PLTE", &[255; 6]), (b"tRNS", &[255, 0]), (b"IDAT", &indexed)],
            ),
        ),
        (
            "grey",
            png_of(
                [2, 1],
                Eight,
                Grayscale,
                false,
                &[(b"tRNS", &[0, 9]), (b"IDAT", &deflated(&[0, 255, 9]))],
            ),
        ),
        ("deep", png_of([2, 1], Sixteen, ColorType::Rgba, false, &[(b"IDAT", &deep)])),
        ("interlaced", png_of([2, 1], Eight, ColorType::Rgba, true, &[(b"IDAT", &interlaced)])),
    ];
    for (kind, file) in kinds {
        assert_same(
            &Studio::new("").write("assets/a.png", file).build().sprite("a"),
            &wanted,
            kind,
        );
    }
}

fn claiming(side: u32) -> Vec<u8> {
    png_of([side; 2], BitDepth::Eight, ColorType::Rgba, false, &[(b"IDAT", &deflated(&[0; 9]))])
}

#[test]
fn art_over_a_limit_is_refused_from_its_header() {
    for (side, cause) in
        [(60_000, "60000×60000 px, and the limit is 16384"), (9_000, "81000000 pixels")]
    {
        let finding = Studio::new("").write("assets/a.png", claiming(side)).finding();
        assert!(
            finding.rule == Rule::UnreadableImage && finding.message.contains(cause),
            "{finding}"
        );
    }

    let many = Studio::new("[[assets]]\nmatch = '*'\nslice = [1, 1]");
    assert!(many.draw("a", &solid(129, 128, RED)).finding().message.contains("16384"));
    let board = format!("{ISO}[boards.b]\nrows = ['{}']\nlegend = {{ a = [] }}", "a".repeat(513));
    assert!(Studio::new(&board).error().contains("from 1 to 512"));
    assert!(Studio::new("atlas.max_size = 16385").error().contains("to 16384"));
}

#[test]
fn all_the_art_together_has_no_limit() {
    let studio = Studio::new("");
    let clear =
        [(b"PLTE", &[0; 3][..]), (b"tRNS", &[0]), (b"IDAT", &deflated(&vec![0; 257 * 2048]))];
    let canvas = png_of([2048; 2], BitDepth::One, ColorType::Indexed, false, &clear);
    (0..257).for_each(|n| _ = studio.write(&format!("assets/{n}.png"), &canvas));
    assert_eq!(studio.build().names().len(), 257);
}

#[test]
fn advice_on_the_largest_sprite_clears_its_finding() {
    for width in [16_382, 16_384] {
        let studio = Studio::new("");
        let help = studio.draw("a", &solid(width, 1, RED)).finding().help;
        assert!(help.contains("`max_size = 16384` under"), "{help}");
        let keys = Vec::from_iter(help.split('`').filter(|span| span.contains(" = ")));
        studio.settings(&format!("[atlas]\n{}", keys.join("\n"))).build();
    }
}

/// Their checksums are right, so they get past the test that stops a spoilt file.
#[test]
fn a_png_with_odd_chunks_loads_or_is_a_finding() {
    use {BitDepth::*, ColorType::*};
    let (studio, mut rng) = (Studio::new(""), Rng::with_seed(2));
    let names = [b"PLTE", b"tRNS", b"sBIT", b"gAMA", b"bKGD", b"iCCP", b"acTL", b"fcTL", b"tEXt"];
    for number in 0..1500 {
        let mut chunk = || {
            let length = [rng.usize(..10), rng.usize(760..780), 26][rng.usize(..3)];
            (
                names[rng.usize(..names.len()).min(rng.usize(..20))],
                Vec::from_iter((0..length).map(|_| rng.u8(..3))),
            )
        };
        let odd = [chunk(), chunk(), (b"IDAT", deflated(&[0; 9]))];
        let chunks = Vec::from_iter(odd.iter().map(|(name, data)| (*name, &data[..])));
        let depth = [One, Two, Four, Eight, Eight, Sixteen][rng.usize(..6)];
        let colour = [Grayscale, Rgb, Indexed, Indexed, GrayscaleAlpha, Rgba][rng.usize(..6)];
        studio.write(
            &format!("assets/{number}.png"),
            png_of([1, 1], depth, colour, rng.bool(), &chunks),
        );
    }
    let report = studio.check();
    // A made-up profile can't be applied.
    let expected = [Rule::UnreadableImage, Rule::ColourSpace];
    assert!(report.findings.iter().all(|finding| expected.contains(&finding.rule)));
    assert!(
        report.findings.iter().any(|finding| finding.message.contains("its palette has 4 bytes"))
    );
    assert!(report.summary.not_judged > 100, "{}", report.summary);
}

/// Cut off, or with a few bytes changed.
fn spoilt(file: &[u8], rng: &mut Rng) -> Vec<u8> {
    if rng.u8(..4) == 0 {
        return file[..rng.usize(..file.len())].to_vec();
    }
    let mut file = file.to_vec();
    for _ in 0..rng.u8(1..4) {
        let at = rng.usize(..file.len());
        file[at] = [file[at] ^ 1 << rng.u8(..8), rng.u8(..), 0, 255][rng.usize(..4)];
    }
    file
}

/// Each spoilt copy either loads, or has a finding that names it.
fn assert_survives(file: &[u8], extension: &str) {
    let (studio, mut rng) = (Studio::new(""), Rng::with_seed(7));
    let names: Vec<_> = (0..1500).map(|n| format!("assets/{n}.{extension}")).collect();
    names.iter().for_each(|name| _ = studio.write(name, spoilt(file, &mut rng)));
    let findings = studio.check().findings;
    assert!(findings.len() > 300, "only {} were noticed", findings.len());
    for finding in findings {
        assert!(names.contains(&finding.file) && !finding.help.is_empty(), "{finding}");
        _ = fs::remove_file(studio.path(&finding.file));
    }
    studio.build();
}

#[test]
fn a_spoilt_png_is_a_finding() {
    assert_survives(&png(&speckled(&mut Rng::with_seed(1), 6, 6)), "png");
}

#[test]
fn a_spoilt_animated_png_or_profile_is_a_finding() {
    use crate::images::{animated_png, linear_profile, with_profile};
    assert_survives(&animated_png(&crate::images::film(), 0), "png");
    // These have the right checksums, so they reach the code that reads a profile.
    let (studio, mut rng, art) = (Studio::new(""), Rng::with_seed(5), png(&solid(2, 2, RED)));
    for number in 0..60 {
        studio.write(
            &format!("assets/{number}.png"),
            with_profile(&art, &spoilt(&linear_profile(), &mut rng)),
        );
    }
    let findings = studio.check().findings;
    assert!(findings.len() > 5 && findings.iter().all(|finding| finding.rule == Rule::ColourSpace));
}

#[test]
#[cfg(feature = "images")]
fn a_spoilt_file_of_any_other_format_is_a_finding() {
    use crate::images::{OTHER_FORMATS, animated_gif, animated_webp, film, saved_as};
    let art = speckled(&mut Rng::with_seed(1), 4, 4);
    for format in OTHER_FORMATS {
        assert_survives(&saved_as(&art, format), format.extensions_str()[0]);
    }
    assert_survives(&animated_gif(&film(), 0), "gif");
    assert_survives(&animated_webp(&film(), 0), "webp");
}

#[test]
#[cfg(feature = "aseprite")]
fn a_spoilt_aseprite_file_is_a_finding() {
    use crate::aseprite::{film, red_then_blue, saved, with_a_tilemap};
    let mut tagged = film(&[RED, CLEAR, BLUE].map(|colour| solid(3, 3, colour)));
    tagged.add_tag("walk", 0..=2, ::aseprite::LoopDirection::PingPong).unwrap();
    assert_survives(&saved(&tagged), "aseprite");
    assert_survives(&saved(&with_a_tilemap(1, 6, red_then_blue())), "ase");

    let mut huge = saved(&tagged);
    huge[8..12].copy_from_slice([60_000_u16.to_le_bytes(); 2].as_flattened());
    assert!(Studio::new("").write("assets/a.ase", huge).finding().message.contains("60000×60000"));
}

#[test]
fn spoilt_settings_are_an_error_that_names_them() {
    let settings = format!(
        "exports = ['preview']\n{ISO}block_px = 16\n[atlas]\npadding = 2\n[rules]\nodd-width = 'warn'\n\
         [[assets]]\nmatch = ['t.png', '{{x,t}}*']\nterrain = 'single'\nlevels = [0, 2]\nmargin = 0\n\
         [palette]\nstène = ['#ff0000', '#00ff00']\n[themes.dim]\ntokens = {{ stène = '#123456' }}\n\
         outline = {{ color = '#101018', width = 1 }}\n[boards.b]\nrows = ['..', '.#']\n\
         legend = {{ '.' = 't', '#' = ['t', 'b'] }}\n"
    )
    .replace("stène", "'stène'");
    let (studio, mut rng) = (Studio::new(&settings), Rng::with_seed(3));
    studio.draw("t", &block(0)).draw("b", &block(16)).build();
    let mut refusals = 0;
    for _ in 0..1500 {
        studio.write("config/tilekiln.toml", spoilt(settings.as_bytes(), &mut rng));
        if let Err(error) = studio.project().build() {
            assert!(error.to_string().contains("tilekiln.toml"), "{error}");
            refusals += 1;
        }
    }
    assert!(refusals > 1000);
}
