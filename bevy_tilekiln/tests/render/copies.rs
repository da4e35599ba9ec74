//! The sample's art in other formats and scales. The `gpu` feature is tested here, since the
//! commands at the root never build it.

use std::fs;

use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy_tilekiln::prelude::*;
use bevy_tilekiln::runtime::manifest::PageFormat;
use bevy_tilekiln::runtime::{Manifest, PageId};
use image::{Rgba, RgbaImage};
use tempfile::TempDir;

use crate::stage::{Stage, copy, published};
use crate::{assert_alike, island_in};

/// Bakes the sample's art, with a normal map and these `[atlas]` settings, and returns the output
/// folder.
fn baked(atlas: &str) -> TempDir {
    let [root, out] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for folder in ["assets", "config"] {
        copy(&published().join("..").join(folder), &root.path().join(folder));
    }
    let (settings, barrel) =
        (root.path().join("config/tilekiln.toml"), root.path().join("assets/props/barrel.png"));
    fs::copy(&barrel, barrel.with_file_name("barrel_n.png")).unwrap();
    fs::write(
        &settings,
        fs::read_to_string(&settings).unwrap()
            + "\n[channels.normal]\nsuffix = '_n'\n[atlas]\n"
            + atlas,
    )
    .unwrap();
    let mut project = tilekiln::Project::new(root.path());
    project.out = Some(out.path().into());
    assert!(!project.build().unwrap().has_errors());
    out
}

/// The peak signal-to-noise ratio in decibels. Both pictures are put on black, and the pixels that
/// are black in both are left out.
fn psnr(found: &RgbaImage, wanted: &RgbaImage) -> f64 {
    assert_eq!(found.dimensions(), wanted.dimensions());
    let on_black = |pixel: &Rgba<u8>| {
        [0, 1, 2].map(|channel| f64::from(pixel[channel]) * f64::from(pixel[3]) / 255.0)
    };
    let seen = found
        .pixels()
        .zip(wanted.pixels())
        .map(|(a, b)| (on_black(a), on_black(b)))
        .filter(|pair| *pair != Default::default());
    let errors = Vec::from_iter(
        seen.flat_map(|(a, b)| [0, 1, 2].map(|channel| (a[channel] - b[channel]).powi(2))),
    );
    10.0 * (255.0 * 255.0 * errors.len() as f64 / errors.iter().sum::<f64>()).log10()
}

fn island(app: &mut App, scale: f32) {
    app.add_plugins(TilekilnPlugin::new("manifest.json").at_scale(scale));
    app.world_mut().spawn((Camera2d, Msaa::Off));
    app.world_mut().spawn(TileMap::new("maps/island"));
}

/// The picture, and the format and mip levels of the first page and of its normals.
fn drawn(atlas: &str, game: fn(&mut App)) -> (RgbaImage, [(TextureFormat, u32); 2]) {
    let mut stage = Stage::with_art(baked(atlas).path(), game);
    stage.run_until(|world| world.query::<&LoadedMap>().iter(world).count() == 1);
    let (world, page) = (stage.app.world(), PageId::new(0));
    let (art, images) = (world.resource::<Art>(), world.resource::<Assets<Image>>());
    let textures = [art.page(page), art.channel("normal", page).unwrap()]
        .map(|page| &images.get(page).unwrap().texture_descriptor)
        .map(|texture| (texture.format, texture.mip_level_count));
    (stage.picture(), textures)
}

fn decoded(blocks: &[u8], format: PageFormat, (width, height): (u32, u32)) -> RgbaImage {
    let mut pixels = vec![0; (width * height) as usize];
    let decode = if format == PageFormat::Bc7 {
        texture2ddecoder::decode_bc7
    } else {
        texture2ddecoder::decode_astc_4_4
    };
    decode(blocks, width as usize, height as usize, &mut pixels).unwrap();
    let bytes = pixels
        .into_iter()
        .map(u32::to_le_bytes)
        .flat_map(|[blue, green, red, alpha]| [red, green, blue, alpha]);
    RgbaImage::from_raw(width, height, bytes.collect()).unwrap()
}

#[test]
fn solid_pixels_stay_solid_and_clear_ones_stay_clear() {
    let root = tempfile::tempdir().unwrap();
    let path = |file: &str| root.path().join(file);
    ["assets", "config"].into_iter().for_each(|folder| fs::create_dir(path(folder)).unwrap());
    fs::write(path("config/tilekiln.toml"), "atlas.formats = ['png', 'bc7', 'astc']").unwrap();
    let diamond = RgbaImage::from_fn(128, 64, |x, y| {
        let is_inside = (2 * x + 1).abs_diff(128) + 2 * (2 * y + 1).abs_diff(64) < 128;
        let [red, green, blue, _] = (x * 64 + y).wrapping_mul(2_654_435_761).to_be_bytes();
        // The left half is a gradient, and the right half is noise.
        let colour = if x < 64 { [4 * x as u8, 4 * y as u8, 90] } else { [red, green, blue] };
        Rgba([colour[0], colour[1], colour[2], if is_inside { 255 } else { 0 }])
    });
    diamond.save(path("assets/diamond.png")).unwrap();
    assert!(!tilekiln::Project::new(root.path()).build().unwrap().has_errors());

    let wanted = image::open(path("out/default/main-0.png")).unwrap().into_rgba8();
    let changed = [(PageFormat::Bc7, "bc7"), (PageFormat::Astc, "astc")].map(|(format, name)| {
        let file = fs::read(path(&format!("out/default/main-0.{name}.ktx2"))).unwrap();
        let file = ktx2::Reader::new(file).unwrap();
        let found = decoded(file.levels().next().unwrap().data, format, wanted.dimensions());
        let pairs = found.pixels().zip(wanted.pixels());
        Vec::from_iter(pairs.map(|(a, b)| (a[3], b[3])).filter(|(found, wanted)| found != wanted))
    });
    assert_eq!(changed, [[], []]);
}

#[test]
fn another_decoder_reads_each_level_of_bc7_and_astc() {
    let out = baked("formats = ['png', 'bc7', 'astc']\nscales = [1, 0.5]\nmipmaps = 1");
    let manifest =
        Manifest::from_json(&fs::read_to_string(out.path().join("manifest.json")).unwrap())
            .unwrap();
    for (format, scale) in [PageFormat::Bc7, PageFormat::Astc]
        .into_iter()
        .flat_map(|format| [(format, 1.0), (format, 0.5)])
    {
        let [copy, plain] = [format, PageFormat::Png]
            .map(|format| manifest.themes["default"].copy(scale, &[format]).unwrap());
        let file =
            ktx2::Reader::new(fs::read(out.path().join(&copy.pages[0].file)).unwrap()).unwrap();
        assert_eq!(
            (file.header().pixel_width % 4, file.header().pixel_height % 4, file.levels().len()),
            (0, 0, 2)
        );
        for (level, plain) in file.levels().zip([&plain.pages[0], &plain.mipmaps[0][0]]) {
            let wanted = image::open(out.path().join(&plain.file)).unwrap().into_rgba8();
            let psnr = psnr(&decoded(level.data, format, wanted.dimensions()), &wanted);
            println!("{format:?} of {}: {psnr:.1} dB", plain.file);
            // At quarter size, each 4×4 block covers 16 times as much of the art, and so has many more
            // colours to approximate.
            assert!(psnr > if plain.file.ends_with("@0.5x.mip1.png") { 30.0 } else { 35.0 });
        }
    }
}

#[test]
fn a_ktx2_page_is_drawn() {
    let (picture, textures) = drawn("formats = ['bc7']\nmipmaps = 2", |app| island(app, 1.0));
    assert_eq!(textures, [(TextureFormat::Bc7RgbaUnormSrgb, 3), (TextureFormat::Bc7RgbaUnorm, 3)]);
    assert!(psnr(&picture, &island_in("default")) > 35.0);
}

#[test]
fn webp_with_mip_levels_at_twice_the_scale_draws_the_same_picture() {
    let (picture, textures) =
        drawn("formats = ['webp']\nscales = [2]\nmipmaps = 1", |app| island(app, 2.0));
    assert_eq!(textures, [(TextureFormat::Rgba8UnormSrgb, 2), (TextureFormat::Rgba8Unorm, 2)]);
    assert_alike(&picture, &island_in("default"));
}
