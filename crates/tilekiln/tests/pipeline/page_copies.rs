//! The pages in other scales and formats.

use std::fs;

use fastrand::Rng;
use image::{Pixel, imageops};
use tilekiln_runtime::PageRect;
use tilekiln_runtime::manifest::{PageFile, PageFormat, Sprite};
use tilekiln_testkit::*;

use crate::pages::disc;

pub fn read(studio: &Studio, page: &PageFile) -> RgbaImage {
    open(studio.path(&format!("out/{}", page.file)))
}

/// Every edge must come to a whole pixel.
fn part(page: &RgbaImage, rect: PageRect, [times, over]: [i32; 2]) -> RgbaImage {
    cropped(
        page,
        <[i32; 4]>::from(rect).map(|pixels| {
            assert_eq!(pixels * times % over, 0, "{rect:?}");
            (pixels * times / over) as u32
        }),
    )
}

#[test]
fn no_mip_level_has_colour_from_another_sprite_within_a_filter_s_reach() {
    let (studio, mut rng) =
        (Studio::new("[atlas]\nmipmaps = 3\npadding = 0\nrotate = true"), Rng::with_seed(0));
    let colour = |name: &str| Rgba([8 * name.parse::<u8>().unwrap(), 90, 200, 255]);
    for name in (0..30).map(|number| number.to_string()) {
        studio.draw(
            &name,
            &padded(&disc(rng.u32(3..40), colour(&name)), [rng.u32(..9), rng.u32(..9), 8, 20]),
        );
    }
    let manifest = studio.build().manifest;
    let mipmaps = &manifest.themes["default"].copies[0].mipmaps;
    assert_eq!(mipmaps.len(), 3);
    for (files, step) in mipmaps.iter().zip([2, 4, 8]) {
        let page = read(&studio, &files[0]);
        for (_, name, sprite) in manifest.sprites.iter() {
            assert!(
                part(&page, sprite.rect.grown(step), [1, step])
                    .pixels()
                    .all(|pixel| pixel.to_rgb() == colour(name).to_rgb()),
                "{name} at 1/{step}"
            );
        }
    }
}

#[test]
fn a_halved_pixel_is_the_mean_of_light_and_not_of_values() {
    let board = RgbaImage::from_fn(4, 4, |x, y| {
        if (x + y) % 2 == 0 { Rgba([255; 4]) } else { Rgba([0, 0, 0, 255]) }
    });
    let studio = Studio::new("atlas.scales = [0.5]");
    let manifest = studio.draw("a", &board).build().manifest;
    let page = read(&studio, &manifest.themes["default"].copies[0].pages[0]);
    assert_eq!(
        part(&page, manifest.sprites.get("a").unwrap().rect, [1, 2]),
        solid(2, 2, Rgba([188, 188, 188, 255]))
    );
}

#[test]
fn scaled_ground_has_exact_anchors_and_no_cracks() {
    let studio = Studio::new(&format!(
        "{ISO}[atlas]\nscales = [0.5, 0.25, 0.75, 2]\n[[assets]]\nmatch = 'grass.png'\nterrain = 'minitiles'"
    ));
    let manifest = studio
        .draw("floor", &padded(&block(0), [3, 8, 3, 0]))
        .draw("grass", &sheet(&vec![block(0); 5], 5))
        .build()
        .manifest;
    let copies = &manifest.themes["default"].copies;
    assert_eq!(copies.len(), 4);
    for (copy, name) in copies.iter().flat_map(|copy| {
        [(copy, "floor"), (copy, &*manifest.terrains.get("grass").unwrap().dual[15][0])]
    }) {
        let (Sprite { rect, anchor, offset, .. }, scale) =
            (manifest.sprites.get(name).unwrap(), copy.scale);
        let fraction = [scale.numerator, scale.denominator].map(i32::from);
        let tile = part(&read(&studio, &copy.pages[0]), *rect, fraction);
        assert!(<[i32; 2]>::from(*anchor - *offset).iter().all(|pixels| pixels % fraction[1] == 0));
        let mut ground = RgbaImage::new(scale.of(64) as u32, scale.of(32) as u32);
        for (x, y) in (-4..9).flat_map(|x| (-4..9).map(move |y| (x, y))) {
            let [left, top] =
                [16 * (x - y) + offset.x - anchor.x, 8 * (x + y) + offset.y - anchor.y]
                    .map(|at| scale.of(at).into());
            imageops::overlay(&mut ground, &tile, left, top);
        }
        assert!(ground.pixels().all(|pixel| pixel[3] == 255), "{name} at {scale:?}");
    }
}

#[test]
fn webp_and_the_best_png_hold_every_value_of_the_plain_page() {
    let mut rng = Rng::with_seed(0);
    let many = Vec::from_iter((0..12).map(|_| {
        RgbaImage::from_fn(20, 9, |_, _| Rgba([rng.u8(..), rng.u8(..), 3, rng.u8(..3) * 127]))
    }));
    let grey =
        vec![RgbaImage::from_fn(40, 40, |x, y| Rgba([x as u8, x as u8, x as u8, 6 * y as u8]))];
    let opaque = vec![RgbaImage::from_fn(40, 40, |x, y| Rgba([x as u8, y as u8, 0, 255]))];
    let palette = [RED, BLUE, Rgba([0, 200, 90, 255]), Rgba([250, 240, 10, 255])];
    let few = vec![RgbaImage::from_fn(64, 64, |_, _| palette[rng.usize(..4)])];
    for (art, kind) in [
        (many, ::png::ColorType::Rgba),
        (grey, ::png::ColorType::GrayscaleAlpha),
        (opaque, ::png::ColorType::Rgb),
        (few, ::png::ColorType::Indexed),
    ] {
        let studio = Studio::new("");
        art.iter().zip(0..).for_each(|(art, number)| _ = studio.draw(&format!("{number}"), art));
        let plain = studio.build().pages;
        let built =
            studio.settings("[atlas]\ncompression = 'best'\nformats = ['png', 'webp']").build();
        assert!(built.pages == plain, "{kind:?}");
        let webp = built.manifest.themes["default"]
            .copy(1.0, &[PageFormat::Bc7, PageFormat::Webp])
            .unwrap();
        assert!(read(&studio, &webp.pages[0]) == plain["default"][0], "{kind:?}");
        let file = std::io::Cursor::new(fs::read(studio.path("out/default/main-0.png")).unwrap());
        assert_eq!(::png::Decoder::new(file).read_info().unwrap().info().color_type, kind);
    }
}

#[test]
fn only_a_copy_is_premultiplied() {
    let studio = Studio::new("atlas.premultiply = true");
    let built = studio.draw("a", &solid(2, 2, Rgba([255, 100, 0, 51]))).build();
    let theme = &built.manifest.themes["default"];
    assert_eq!(built.sprite("a"), solid(2, 2, Rgba([255, 100, 0, 51])));
    assert_eq!(read(&studio, &theme.copies[0].pages[0]), solid(4, 4, Rgba([51, 20, 0, 51])));
    assert!(theme.copies[0].premultiplied && theme.copy(1.0, &[PageFormat::Png]).is_none());
}

#[test]
fn a_square_tile_and_a_nine_slice_keep_their_size_whatever_the_mipmaps_need() {
    let studio = Studio::new(
        "grid = { shape = 'square', tile = [20, 20] }\natlas = { scales = [1, 0.5], mipmaps = 3 }\n[[assets]]\nmatch = 'panel.png'\nnine_slice = [3, 3, 3, 3]",
    );
    let manifest = studio
        .draw("tile", &solid(20, 20, RED))
        .draw("panel", &solid(15, 15, BLUE))
        .build()
        .manifest;
    let smallest = read(&studio, &manifest.themes["default"].copies[1].mipmaps[2][0]);
    for (name, colour) in [("tile", RED), ("panel", BLUE)] {
        let sprite = manifest.sprites.get(name).unwrap();
        assert_eq!((sprite.rect.size, sprite.offset), (sprite.size, [0, 0].into()));
        assert_eq!(
            cropped(
                &smallest,
                [sprite.rect.origin.x as u32 / 16, sprite.rect.origin.y as u32 / 16, 2, 2]
            ),
            solid(2, 2, colour)
        );
    }
}

#[test]
fn a_nine_slice_as_large_as_a_page_fits_on_it_at_any_scale() {
    let studio = Studio::new(
        "atlas = { scales = [1, 0.25], max_size = 64 }\n\
         [[assets]]\nmatch = 'panel.png'\nnine_slice = [3, 3, 3, 3]\nanchor = [1, 1]",
    );
    let manifest = studio.draw("panel", &solid(64, 64, BLUE)).build().manifest;
    assert_eq!(manifest.sprites.get("panel").unwrap().rect.size, manifest.pages[0].size);
}

#[test]
fn ground_shares_no_scaled_pixels_with_a_prop_that_looks_the_same() {
    let studio = Studio::new(&format!(
        "{ISO}[atlas]\nscales = [0.5]\n[[assets]]\nmatch = 'a.png'\nbase = 'free'"
    ));
    let manifest = studio.draw("a", &block(0)).draw("b", &block(0)).build().manifest;
    let page = read(&studio, &manifest.themes["default"].copies[0].pages[0]);
    let is_soft = |name| {
        part(&page, manifest.sprites.get(name).unwrap().rect, [1, 2])
            .pixels()
            .any(|pixel| pixel[3] % 255 != 0)
    };
    assert_eq!(["a", "b"].map(is_soft), [true, false]);
}
