//! Normal maps and other channels.

use image::imageops;
use tilekiln_runtime::manifest::ColourSpace;
use tilekiln_testkit::*;

use crate::page_copies::read;

const NORMALS: &str = "[channels.normal]\nsuffix = '_normal'\n";

/// As it lies on the page.
fn in_channel(studio: &Studio, channel: &str, name: &str) -> RgbaImage {
    let manifest = studio.build().manifest;
    let sprite = manifest.sprites.get(name).expect(name);
    cropped(
        &read(studio, &manifest.channels[channel].pages[usize::from(sprite.page)]),
        <[i32; 4]>::from(sprite.rect).map(|pixels| pixels as u32),
    )
}

fn slope(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| Rgba([200 + x as u8, 40 + y as u8, 220, 255]))
}

#[test]
fn a_channel_is_cut_as_its_sprite_is_and_no_theme_recolours_it() {
    let studio = Studio::new(&format!(
        "{NORMALS}[channels.mask]\nsuffix = '_mask'\n[themes.dim]\nmultiply = '#404040'"
    ));
    let mask = solid(8, 8, Rgba([1, 2, 3, 0]));
    for name in ["wall", "twin"] {
        studio.draw(name, &padded(&solid(4, 5, RED), [3, 1, 1, 2]));
    }
    let manifest = studio
        .draw("wall_normal", &slope(8, 8))
        .draw("wall_mask", &mask)
        .draw("not_normal", &mask)
        .build()
        .manifest;
    assert_eq!(
        Vec::from_iter(manifest.sprites.iter().map(|(_, name, _)| name)),
        ["not_normal", "twin", "wall"]
    );
    assert_eq!(
        (manifest.themes.len(), manifest.channels["normal"].colour_space),
        (2, ColourSpace::Linear)
    );
    assert_eq!(in_channel(&studio, "normal", "wall"), cropped(&slope(8, 8), [3, 1, 4, 5]));
    assert_eq!(in_channel(&studio, "mask", "wall"), cropped(&mask, [3, 1, 4, 5]));
    assert_eq!(in_channel(&studio, "normal", "twin"), solid(4, 5, Rgba([128, 128, 255, 255])));
    studio.draw("wall_normal", &solid(8, 8, BLUE));
    assert_eq!(in_channel(&studio, "normal", "wall"), solid(4, 5, BLUE));
}

#[test]
fn a_mirrored_normal_points_the_other_way() {
    let studio = Studio::new(&format!(
        "{NORMALS}[[assets]]\nmatch = '*'\npattern = '*_{{facing}}'\nmirror = true"
    ));
    let manifest =
        studio.draw("car_e", &solid(4, 3, RED)).draw("car_e_normal", &slope(4, 3)).build().manifest;
    let mut wanted = imageops::flip_horizontal(&slope(4, 3));
    wanted.pixels_mut().for_each(|pixel| pixel[0] = 255 - pixel[0]);
    let mirrored =
        manifest.sprites.iter().map(|(_, name, _)| name).find(|&name| name != "car_e").unwrap();
    assert_eq!(in_channel(&studio, "normal", mirrored), wanted);
}

#[test]
fn a_normal_that_points_up_points_right_once_it_is_turned() {
    for (kind, up) in [("normal", 255), ("normal-down", 0)] {
        let studio = Studio::new(&format!(
            "{NORMALS}kind = '{kind}'\n[atlas]\nrotate = true\nmax_size = 40"
        ));
        for (name, [width, height]) in [("tall", [10, 36]), ("wide", [36, 10])] {
            studio
                .draw(name, &solid(width, height, RED))
                .draw(&format!("{name}_normal"), &solid(width, height, Rgba([128, up, 128, 255])));
        }
        let manifest = studio.build().manifest;
        let (_, turned, _) = manifest.sprites.iter().find(|(.., sprite)| sprite.rotated).unwrap();
        let Rgba([red, green, ..]) = *in_channel(&studio, "normal", turned).get_pixel(0, 0);
        assert!(red == 255 && green.abs_diff(128) <= 1, "{kind}: {red}, {green}");
    }
}

#[test]
fn halved_normals_are_of_unit_length() {
    let studio = Studio::new(&format!("atlas.scales = [0.5]\n{NORMALS}"));
    let ridges =
        RgbaImage::from_fn(4, 4, |x, _| Rgba([if x % 2 == 0 { 28 } else { 228 }, 128, 200, 255]));
    let manifest = studio.draw("a", &solid(4, 4, RED)).draw("a_normal", &ridges).build().manifest;
    assert_eq!(
        read(&studio, &manifest.channels["normal"].copies[0].pages[0]),
        solid(4, 4, Rgba([128, 128, 255, 255]))
    );
}

#[test]
fn a_terrain_s_tiles_and_a_sheet_s_cells_have_their_channel() {
    let studio = Studio::new(&format!(
        "{ISO}{NORMALS}[[assets]]\nmatch = 'grass.png'\nterrain = 'minitiles'\n[[assets]]\nmatch = 'cells.png'\nslice = [32, 16]"
    ));
    for name in ["grass", "cells"] {
        studio
            .draw(name, &sheet(&vec![block(0); 5], 5))
            .draw(&format!("{name}_normal"), &solid(160, 16, BLUE));
    }
    let built = studio.build();
    let mut pixels = built.pages["default"][0].pixels().zip(
        read(&studio, &built.manifest.channels["normal"].pages[0])
            .pixels()
            .copied()
            .collect::<Vec<_>>(),
    );
    assert!(pixels.all(|(colour, normal)| colour[3] == 0 || normal == BLUE));
}

#[test]
fn a_terrain_keeps_a_channel_s_own_alpha() {
    for (kind, values) in
        [("data", [10, 20, 30, 0]), ("data", [10, 20, 30, 40]), ("colour", [255, 200, 0, 128])]
    {
        let studio = Studio::new(&format!(
            "{ISO}[channels.c]\nsuffix = '_c'\nkind = '{kind}'\n[[assets]]\nmatch = '*'\nterrain = 'minitiles'"
        ));
        let strip = sheet(&vec![block(0); 5], 5);
        studio.draw("a", &strip).draw("a_c", &solid(160, 16, Rgba(values))).draw("b", &strip);
        assert_eq!(
            ["a#dual-15-0", "b#dual-15-0"]
                .map(|tile| in_channel(&studio, "c", tile).get_pixel(15, 8).0),
            [values, [0; 4]]
        );
    }
}

#[test]
fn halved_data_is_not_weighted_by_its_fourth_number() {
    let studio = Studio::new("atlas.scales = [0.5]\nchannels.c.suffix = '_c'");
    let columns = RgbaImage::from_fn(4, 4, |x, _| {
        Rgba(if x % 2 == 0 { [0, 0, 0, 255] } else { [200, 200, 200, 0] })
    });
    let manifest = studio.draw("a", &solid(4, 4, RED)).draw("a_c", &columns).build().manifest;
    assert_eq!(
        read(&studio, &manifest.channels["c"].copies[0].pages[0]),
        solid(4, 4, Rgba([100, 100, 100, 128]))
    );
}

#[test]
fn fix_parts_no_sprite_from_its_channel() {
    let (studio, art) =
        (Studio::new(&format!("{ISO}{NORMALS}")), shifted(&crate::rules::roomy(), 2, -1));
    let before = snapshot(&studio.draw("a", &art).draw("a_normal", &art).path("assets"));
    let fixed = tilekiln::tools::fix(&studio.project(), false).unwrap();
    assert!(
        fixed.refused[0].message.contains("a_normal.png")
            && snapshot(&studio.path("assets")) == before
    );
}
