//! Images as artists save them: other formats, animations, orientation and colour profiles.

use std::io::Cursor;

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, Frame, ImageFormat, imageops};
use tilekiln::Rule;
use tilekiln_testkit::*;

use crate::maps::zlib;

pub const OTHER_FORMATS: [ImageFormat; 6] = {
    use ImageFormat::{Bmp, Gif, Jpeg, Qoi, Tga, WebP};
    [Bmp, Gif, Jpeg, Qoi, Tga, WebP]
};

pub fn saved_as(art: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let (mut art, mut bytes) = (DynamicImage::from(art.clone()), Cursor::new(Vec::new()));
    if format == ImageFormat::Jpeg {
        art = art.into_rgb8().into();
    }
    art.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Three frames, each with its time in milliseconds. A dot moves over a clear canvas.
pub fn film() -> Vec<(RgbaImage, u16)> {
    let frame = |left, colour| padded(&solid(2, 2, colour), [left, 1, 4 - left, 1]);
    vec![(frame(0, RED), 50), (frame(2, GREEN), 120), (frame(4, BLUE), 0)]
}

pub fn animated_png(frames: &[(RgbaImage, u16)], plays: u32) -> Vec<u8> {
    let (mut bytes, (width, height)) = (Vec::new(), frames[0].0.dimensions());
    let mut encoder = ::png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(::png::ColorType::Rgba);
    encoder.set_animated(frames.len() as u32, plays).unwrap();
    let mut writer = encoder.write_header().unwrap();
    for (art, ms) in frames {
        writer.set_frame_delay(*ms, 1000).unwrap();
        writer.write_image_data(art).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

pub fn animated_gif(frames: &[(RgbaImage, u16)], plays: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new(&mut bytes);
    encoder
        .set_repeat(if plays == 0 { Repeat::Infinite } else { Repeat::Finite(plays as u16 - 1) })
        .unwrap();
    for (art, ms) in frames {
        let delay = Delay::from_numer_denom_ms((*ms).into(), 1);
        encoder.encode_frame(Frame::from_parts(art.clone(), 0, 0, delay)).unwrap();
    }
    drop(encoder);
    bytes
}

pub fn animated_webp(frames: &[(RgbaImage, u16)], plays: u32) -> Vec<u8> {
    let chunk = |name: &[u8], data: &[u8]| {
        [name, &(data.len() as u32).to_le_bytes(), data, &[0][..data.len() % 2]].concat()
    };
    let three_bytes = |number: u32| number.to_le_bytes()[..3].to_vec();
    let (width, height) = frames[0].0.dimensions();
    let size = [three_bytes(width - 1), three_bytes(height - 1)].concat();
    let mut body = b"WEBP".to_vec();
    body.extend(chunk(b"VP8X", &[&[0x12, 0, 0, 0][..], &size].concat()));
    body.extend(chunk(b"ANIM", &[0, 0, 0, 0, plays as u8, 0]));
    for (art, ms) in frames {
        let still = saved_as(art, ImageFormat::WebP);
        let replaces = [2];
        body.extend(chunk(
            b"ANMF",
            &[&[0; 6][..], &size, &three_bytes((*ms).into()), &replaces, &still[12..]].concat(),
        ));
    }
    chunk(b"RIFF", &body)
}

/// Puts a chunk into a PNG, after its header.
fn with_chunk(file: &[u8], name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let body = [name, data].concat();
    let checksum = zlib_rs::crc32::crc32(0, &body).to_be_bytes();
    [&file[..33], &(data.len() as u32).to_be_bytes(), &body, &checksum, &file[33..]].concat()
}

pub fn with_profile(file: &[u8], profile: &[u8]) -> Vec<u8> {
    with_chunk(file, b"iCCP", &[&b"name\0\0"[..], &zlib(profile)].concat())
}

/// An ICC profile with sRGB's primaries, whose values are proportional to light.
pub fn linear_profile() -> Vec<u8> {
    let fixed = |numbers: [f64; 3]| {
        numbers.map(|number| ((number * 65536.0).round() as i32).to_be_bytes()).concat()
    };
    let xyz = |numbers| [&b"XYZ \0\0\0\0"[..], &fixed(numbers)].concat();
    let curve = || b"curv\0\0\0\0\0\0\0\x01\x01\0\0\0\0\0\0\0".to_vec();
    let white = [0.9642, 1.0, 0.8249];
    let tags = [
        (b"wtpt", xyz(white)),
        (b"rXYZ", xyz([0.4361, 0.2225, 0.0139])),
        (b"gXYZ", xyz([0.3851, 0.7169, 0.0971])),
        (b"bXYZ", xyz([0.1431, 0.0606, 0.7139])),
        (b"rTRC", curve()),
        (b"gTRC", curve()),
        (b"bTRC", curve()),
    ];
    let mut profile = vec![0; 128];
    profile[..4].copy_from_slice(&356_u32.to_be_bytes());
    profile[8..24].copy_from_slice(b"\x02\x10\0\0mntrRGB XYZ ");
    profile[36..40].copy_from_slice(b"acsp");
    profile[68..80].copy_from_slice(&fixed(white));
    profile.extend(7_u32.to_be_bytes());
    for ((name, _), index) in tags.iter().zip(0_u32..) {
        profile.extend([**name, (216 + 20 * index).to_be_bytes(), 20_u32.to_be_bytes()].concat());
    }
    profile.extend(tags.into_iter().flat_map(|(_, data)| data));
    profile
}

#[track_caller]
fn assert_close(found: &RgbaImage, wanted: &RgbaImage, tolerance: u8, what: &str) {
    assert_eq!(found.dimensions(), wanted.dimensions(), "{what}");
    let visible = found.pixels().zip(wanted.pixels()).filter(|(a, b)| a[3] != 0 || b[3] != 0);
    for (found, wanted) in visible {
        assert!(
            (0..4).all(|at| found[at].abs_diff(wanted[at]) <= tolerance),
            "{what}: {found:?}, not {wanted:?}"
        );
    }
}

#[test]
#[cfg(feature = "images")]
fn each_format_is_known_by_its_content_and_is_checked_like_a_png() {
    for format in OTHER_FORMATS {
        let is_lossy = format == ImageFormat::Jpeg;
        let art = if is_lossy { solid(32, 16, Rgba([200, 90, 30, 255])) } else { block(8) };
        let studio = Studio::new(&format!("{ISO}[[assets]]\nmatch = '*'\nbase = 'auto'"));
        let own = format!("assets/own.{}", format.extensions_str()[0].to_uppercase());
        studio
            .write(&own, saved_as(&art, format))
            .write("assets/misnamed.png", saved_as(&art, format));
        let built = studio.build();
        for name in ["own", "misnamed"] {
            // A JPEG stores other channels than red, green and blue, and rounds them.
            assert_close(&built.sprite(name), &art, 2 * u8::from(is_lossy), &own);
        }
        assert_eq!(studio.check().summary.verified, if is_lossy { 0 } else { 2 }, "{own}");
    }
}

#[test]
#[cfg(feature = "images")]
fn an_animated_file_is_an_animation_with_its_own_times_and_count() {
    for (save, name) in
        [animated_png, animated_gif, animated_webp].into_iter().zip(["png", "gif", "webp"])
    {
        let studio = Studio::new("");
        studio.write(&format!("assets/a.{name}"), save(&film(), 0));
        let built = studio.write(&format!("assets/twice.{name}"), save(&film(), 2)).build();
        let [looping, twice] =
            ["a", "twice"].map(|name| built.manifest.animations.get(name).unwrap());
        // A browser shows a frame that has no time for 100 ms.
        assert_eq!((&looping.ms[..], looping.loops), (&[50, 120, 100][..], true), "{name}");
        assert_eq!((twice.frames.len(), twice.loops), (6, false), "{name}");
        for (frame, (art, _)) in looping.frames.iter().zip(film()) {
            assert_same(&built.sprite(frame), &art, &format!("{frame}.{name}"));
        }
    }
}

#[test]
fn the_patches_of_an_animated_png_are_blended_and_disposed_of() {
    use ::png::{BlendOp, DisposeOp};
    let mut bytes = Vec::new();
    let mut encoder = ::png::Encoder::new(&mut bytes, 3, 1);
    encoder.set_color(::png::ColorType::Rgba);
    encoder.set_animated(4, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&solid(3, 1, RED)).unwrap();
    writer.set_frame_dimension(1, 1).unwrap();
    writer.set_blend_op(BlendOp::Over).unwrap();
    for (x, colour, dispose) in [
        (0, GREEN, DisposeOp::Background),
        (1, BLUE, DisposeOp::Previous),
        (2, CLEAR, DisposeOp::None),
    ] {
        writer.set_frame_position(x, 0).unwrap();
        writer.set_dispose_op(dispose).unwrap();
        writer.write_image_data(&colour.0).unwrap();
    }
    writer.finish().unwrap();
    let built = Studio::new("").write("assets/a.png", bytes).build();
    for (frame, row) in
        [[RED; 3], [GREEN, RED, RED], [CLEAR, BLUE, RED], [CLEAR, RED, RED]].iter().enumerate()
    {
        let name = format!("a/{frame}");
        assert_same(&built.sprite(&name), &RgbaImage::from_fn(3, 1, |x, _| row[x as usize]), &name);
    }
}

#[test]
fn a_turned_picture_is_set_upright() {
    let exif = |orientation: u8| {
        [&b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[orientation], &[0; 6]].concat()
    };
    let art = speckled(&mut fastrand::Rng::with_seed(1), 3, 5);
    for (orientation, wanted) in [
        (2, imageops::flip_horizontal(&art)),
        (6, imageops::rotate90(&art)),
        (8, imageops::rotate270(&art)),
    ] {
        let file = with_chunk(&png(&art), b"eXIf", &exif(orientation));
        assert_same(
            &Studio::new("").write("assets/a.png", file).build().sprite("a"),
            &wanted,
            "a PNG",
        );
    }
    let on_map = Studio::new(&format!("{ISO}[[maps]]\nmatch = '*.tmx'"));
    on_map.write("assets/a.png", with_chunk(&png(&block(0)), b"eXIf", &exif(3)));
    on_map
        .write("assets/m.tmx", tmx([1, 1], &(collection(&["a"]) + &tile_layer("l", [1, 1], &[1]))));
    assert_eq!(on_map.finding().rule, Rule::TilesetMismatch);
    if cfg!(feature = "images") {
        let (jpeg, segment) = (
            saved_as(&solid(8, 16, RED), ImageFormat::Jpeg),
            [&b"Exif\0\0"[..], &exif(6)].concat(),
        );
        let file =
            [&jpeg[..2], &[0xff, 0xe1, 0, segment.len() as u8 + 2], &segment, &jpeg[2..]].concat();
        assert_eq!(
            Studio::new("").write("assets/sky.jfif", file).build().sprite("sky").dimensions(),
            (16, 8)
        );
    }
}

#[test]
fn linear_values_become_srgb_unless_they_are_data() {
    let ramp = |curve: fn(f64) -> f64| {
        RgbaImage::from_fn(256, 1, |x, _| {
            let value = (255.0 * curve(f64::from(x) / 255.0)).round() as u8;
            Rgba([value, value, value, 128])
        })
    };
    let stored = png(&ramp(|light| light));
    let wanted = ramp(|light| {
        if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
    });
    for (way, file) in [
        ("a profile", with_profile(&stored, &linear_profile())),
        ("code points", with_chunk(&stored, b"cICP", &[1, 8, 0, 1])),
        ("a gamma", with_chunk(&stored, b"gAMA", &100_000_u32.to_be_bytes())),
    ] {
        let studio = Studio::new("channels.normal.suffix = '_normal'");
        let built = studio.write("assets/a.png", &file).write("assets/a_normal.png", &file).build();
        // The conversion goes through tables, which round once more than the formula.
        assert_close(&built.sprite("a"), &wanted, 1, way);
        let page = crate::page_copies::read(&studio, &built.manifest.channels["normal"].pages[0]);
        let rect =
            <[i32; 4]>::from(built.manifest.sprites.get("a").unwrap().rect).map(|side| side as u32);
        assert_eq!(cropped(&page, rect).get_pixel(55, 0)[0], 55, "{way}");
        assert_eq!(
            studio.settings("rules.colour-space = 'allow'").build().sprite("a"),
            ramp(|light| light)
        );
    }
}

#[test]
fn a_gamma_that_stands_for_srgb_changes_no_colour() {
    let art = speckled(&mut fastrand::Rng::with_seed(2), 16, 16);
    let file = with_chunk(&png(&art), b"gAMA", &45_455_u32.to_be_bytes());
    assert_same(&Studio::new("").write("assets/a.png", file).build().sprite("a"), &art, "the art");
}

#[test]
fn alphas_past_the_end_of_a_palette_leave_the_background_clear() {
    let mut bytes = Vec::new();
    let mut encoder = ::png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(::png::ColorType::Indexed);
    encoder.set_palette(&[9, 9, 9, 255, 0, 0][..]);
    encoder.set_trns(&[0, 255, 255, 255][..]);
    encoder.write_header().unwrap().write_image_data(&[0, 1]).unwrap();
    let built = Studio::new("").write("assets/a.png", bytes).build();
    assert_same(&built.sprite("a"), &padded(&solid(1, 1, RED), [1, 0, 0, 0]), "the art");
}

#[test]
#[cfg(feature = "images")]
fn each_format_is_refused_from_its_header_if_it_is_over_a_limit() {
    let side = 30_000_u16;
    for format in OTHER_FORMATS {
        let mut file = saved_as(&solid(2, 2, RED), format);
        let (start, size) = match format {
            ImageFormat::Bmp => (18, [u32::from(side).to_le_bytes(); 2].concat()),
            ImageFormat::Gif => (6, [side.to_le_bytes(); 2].concat()),
            ImageFormat::Jpeg => (
                file.windows(2).position(|pair| pair == [0xff, 0xc0]).unwrap() + 5,
                [side.to_be_bytes(); 2].concat(),
            ),
            ImageFormat::Qoi => (4, [9000_u32.to_be_bytes(); 2].concat()),
            ImageFormat::Tga => (12, [side.to_le_bytes(); 2].concat()),
            _ => (21, (9000_u32 << 14 | 9000).to_le_bytes().to_vec()),
        };
        file[start..start + size.len()].copy_from_slice(&size);
        let finding = Studio::new("").write("assets/a.png", file).finding();
        assert!(
            finding.rule == Rule::UnreadableImage && finding.message.contains("the limit"),
            "{format:?}: {finding}"
        );
    }
    let frames = vec![(solid(1, 1, RED), 20); 16_385];
    for save in [animated_png, animated_gif, animated_webp] {
        let finding = Studio::new("").write("assets/a.png", save(&frames, 0)).finding();
        assert!(finding.message.contains("16384"), "{finding}");
    }
}

#[test]
#[cfg(feature = "images")]
fn a_half_saved_jpeg_is_refused() {
    let file = saved_as(&speckled(&mut fastrand::Rng::with_seed(1), 64, 64), ImageFormat::Jpeg);
    let finding = Studio::new("").write("assets/a.jpg", &file[..file.len() - 500]).finding();
    assert!(finding.message.contains("cut short"), "{finding}");
}

#[test]
#[cfg(feature = "images")]
fn fix_rewrites_no_other_format_whatever_its_name() {
    let studio = Studio::new(ISO);
    let art = saved_as(&shifted(&crate::rules::roomy(), 2, -1), ImageFormat::WebP);
    let before = snapshot(&studio.write("assets/a.png", art).path("assets"));
    let fixed = tilekiln::tools::fix(&studio.project(), false).unwrap();
    assert!(fixed.refused[0].message.contains("WebP"), "{fixed:?}");
    assert_eq!(snapshot(&studio.path("assets")), before);
}

#[test]
#[cfg(feature = "images")]
fn init_asks_for_the_feature_that_a_misnamed_gif_needs() {
    let studio = Studio::without_settings();
    studio
        .write("Cargo.toml", "[package]")
        .write("assets/a.png", saved_as(&block(0), ImageFormat::Gif));
    let done =
        tilekiln::tools::init(&studio.project(), tilekiln::tools::GridChoice::Plain).unwrap();
    assert!(done.advice.concat().contains(r#"features = ["images"]"#), "{:?}", done.advice);
}

#[test]
#[cfg(feature = "aseprite")]
fn an_aseprite_cel_of_no_size_draws_nothing() {
    let words =
        |numbers: &[u16]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    let sized = |kind: u16, data: &[u8]| {
        [&(data.len() as u32 + 6).to_le_bytes()[..], &kind.to_le_bytes(), data].concat()
    };
    let layer = sized(0x2004, &words(&[1, 0, 0, 0, 0, 0, 255, 0, 0]));
    let cel = |layer, side, pixels: &[u8]| {
        sized(
            0x2005,
            &[
                &words(&[layer, 0, 0])[..],
                &[255],
                &words(&[2, 0]),
                &[0; 5],
                &words(&[side, side]),
                pixels,
            ]
            .concat(),
        )
    };
    let chunks =
        [layer.clone(), layer, cel(0, 4, &zlib(&solid(4, 4, RED))), cel(1, 0, &[])].concat();
    let frame = sized(0xf1fa, &[words(&[4, 100, 0, 4, 0]), chunks].concat());
    let mut header = words(&[1, 4, 4, 32, 1, 0, 100]);
    header.resize(122, 0);
    let file = sized(0xa5e0, &[header, frame].concat());
    assert_eq!(Studio::new("").write("assets/a.ase", file).build().sprite("a"), solid(4, 4, RED));
}
