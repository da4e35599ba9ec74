use std::io::Cursor;

use fastrand::Rng;
use png::{BitDepth, ColorType};
use tilekiln::Rule;
use tilekiln::tools::{Fixed, fix};
use tilekiln_testkit::*;

use crate::rules::{iso, roomy};

fn mend(studio: &Studio) -> Fixed {
    fix(&studio.project(), false).unwrap()
}

fn visible(studio: &Studio, name: &str) -> Vec<Rgba<u8>> {
    let image = open(studio.path(&format!("assets/{name}.png")));
    image.pixels().copied().filter(|pixel| pixel[3] > 0).collect()
}

#[test]
fn after_a_fix_the_art_passes_with_every_pixel_and_a_second_changes_nothing() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let studio = iso("[themes.t]");
        let names = ["a", "themes/t/a"];
        for name in names {
            let mut art = padded(&block(rng.u32(0..20)), [0, 1, 0, 0]);
            // A wisp at the canvas's corner, which a careless move would cut off.
            art.put_pixel(0, 0, Rgba([9, 9, 9, 9]));
            let (left, right) = (rng.u32(0..3), rng.u32(0..3));
            studio.draw(name, &padded(&art, [2 * left, rng.u32(0..3), 2 * right, rng.u32(1..5)]));
        }
        let (pixels, files) =
            (names.map(|name| visible(&studio, name)), snapshot(&studio.path("assets")));

        assert_eq!(fix(&studio.project(), true).unwrap().mended.len(), 2, "seed {seed}");
        assert!(snapshot(&studio.path("assets")) == files, "a dry run writes nothing");
        assert_eq!(mend(&studio).report.findings, [], "seed {seed}");
        assert_eq!(studio.check().findings, [], "seed {seed}");
        assert_eq!(names.map(|name| visible(&studio, name)), pixels, "seed {seed}");

        let files = snapshot(&studio.path("assets"));
        assert!(mend(&studio).mended.is_empty() && snapshot(&studio.path("assets")) == files);
        assert_eq!(files.len(), 2, "no temporary file is left");
    }
}

#[test]
fn a_file_keeps_its_colour_type_depth_and_text() {
    let art = shifted(&roomy(), 3, -2);
    let formats: [(_, _, &[u8], [&[u8]; 2]); 4] = [
        (ColorType::Indexed, BitDepth::Eight, &[255, 0], [&[1], &[0]]),
        (ColorType::Indexed, BitDepth::Two, &[255, 0], [&[1], &[0]]),
        (ColorType::Rgb, BitDepth::Eight, &[0, 255, 0, 0, 0, 255], [&[255, 0, 255], &[1, 2, 3]]),
        (ColorType::GrayscaleAlpha, BitDepth::Sixteen, &[], [&[0; 4], &[1, 2, 255, 255]]),
    ];
    for (colour, depth, transparency, [clear, opaque]) in formats {
        let stored = |art: &RgbaImage| {
            let samples =
                art.pixels().flat_map(|p| if p[3] == 0 { clear } else { opaque }).copied();
            let samples: Vec<_> = samples.collect();
            match depth {
                BitDepth::Two => {
                    samples.chunks(4).map(|c| c.iter().fold(0, |b, s| b << 2 | s)).collect()
                }
                _ => samples,
            }
        };
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, art.width(), art.height());
        encoder.set_color(colour);
        encoder.set_depth(depth);
        encoder.add_text_chunk("Author".into(), "the tests".into()).unwrap();
        if colour == ColorType::Indexed {
            encoder.set_palette(vec![200, 10, 10, 255, 0, 255]);
        }
        if !transparency.is_empty() {
            encoder.set_trns(transparency);
        }
        encoder.write_header().unwrap().write_image_data(&stored(&art)).unwrap();

        let studio = iso("");
        assert_eq!(mend(studio.write("assets/a.png", bytes)).mended.len(), 1, "{colour:?}");
        let bytes = std::fs::read(studio.path("assets/a.png")).unwrap();
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
        let mut samples = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut samples).unwrap();
        assert_eq!((reader.info().color_type, reader.info().bit_depth), (colour, depth));
        assert_eq!(reader.info().uncompressed_latin1_text[0].text, "the tests");
        assert_eq!(samples, stored(&roomy()));
    }
}

#[test]
fn what_would_be_harmed_is_left_alone_with_the_reason() {
    let high = shifted(&roomy(), 0, -2);
    let mut shadowed = high.clone();
    shadowed.put_pixel(20, 39, Rgba([0, 0, 0, 60]));
    for (keys, art, reason) in
        [("", shadowed, "set `margin`"), ("anchor = [20, 30]", high, "`anchor`")]
    {
        let studio = iso(keys);
        let fixed = mend(studio.draw("a", &art));
        assert!(fixed.refused[0].message.contains(reason), "{fixed:?}");
        assert_eq!(fixed.report.findings[0].rule, Rule::BaseOffGrid);
        assert_eq!(open(studio.path("assets/a.png")), art);
    }
}

#[test]
fn waived_art_is_not_touched() {
    let studio = iso("allow = ['base-off-grid']");
    assert!(mend(studio.draw("a", &shifted(&roomy(), 0, -2))).mended.is_empty());
}

#[test]
fn a_terrain_s_tiles_move_within_their_cells() {
    let studio = iso("terrain = 'minitiles'\nthickness = 0");
    let strip = |padding| sheet(&vec![padded(&block(0), padding); 5], 5);
    assert_eq!(mend(studio.draw("t", &strip([0, 1, 0, 3]))).report.findings, []);
    assert_same(&open(studio.path("assets/t.png")), &strip([0, 4, 0, 0]), "the sheet");
}

#[test]
fn every_chunk_but_the_image_s_own_is_copied_as_bytes() {
    let chunks: [(&[u8; 4], &[u8]); 6] = [
        (b"gAMA", &[0, 0, 0xb1, 0x8f]),
        (b"cHRM", &[1; 32]),
        (b"cICP", &[1, 13, 0, 1]),
        (b"sBIT", &[5, 6, 5, 1]),
        (b"prVt", b"mine"),
        (b"prVT", b"after the pixels"),
    ];
    let saved = |art: &RgbaImage| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, art.width(), art.height());
        encoder.set_color(ColorType::Rgba);
        let mut writer = encoder.write_header().unwrap();
        for (kind, data) in chunks {
            if kind == b"prVT" {
                writer.write_image_data(art).unwrap();
            }
            writer.write_chunk(png::chunk::ChunkType(*kind), data).unwrap();
        }
        writer.finish().unwrap();
        [&bytes[..], b"a trailer"].concat()
    };
    let studio = iso("");
    mend(studio.write("assets/a.png", saved(&shifted(&roomy(), 1, -1))));
    assert!(std::fs::read(studio.path("assets/a.png")).unwrap() == saved(&roomy()));
}

#[test]
fn a_large_or_shared_offset_is_refused_with_its_setting() {
    for (count, height, key) in [(1, 8, "margin = 8"), (4, 1, "levels = [0, -1]")] {
        let studio = iso("");
        (0..count)
            .for_each(|name| _ = studio.draw(&name.to_string(), &shifted(&roomy(), 0, -height)));
        let fixed = mend(&studio);
        assert!(fixed.mended.is_empty() && fixed.refused[0].message.contains(key), "{fixed:?}");
        assert!(fixed.report.findings.iter().all(|finding| !finding.help.contains("fix")));
    }
}

#[test]
fn a_replacement_on_a_larger_canvas_is_fitted_to_its_original_or_left_alone() {
    let studio = iso("anchor = [16, 24]\n[themes.t]");
    studio.draw("a", &block(16)).draw("themes/t/a", &padded(&block(16), [4, 8, 4, 0]));
    let fixed = mend(&studio);
    assert_eq!((fixed.mended.len(), fixed.report.findings), (1, vec![]));
    assert_same(&open(studio.path("assets/themes/t/a.png")), &block(16), "the replacement");

    let files = snapshot(&studio.draw("themes/t/a", &block(24)).path("assets"));
    assert!(mend(&studio).refused[0].message.contains("assets/a.png, which has no fault"));
    assert!(snapshot(&studio.path("assets")) == files);
}
