use fastrand::Rng;
use tilekiln_runtime::{PageRect, Size};
use tilekiln_testkit::*;

const BARE: &str = "[atlas]\npadding = 0\nextrude = 0\n";

#[test]
fn random_sprites_keep_their_gap_and_read_back_exactly() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let (max_size, padding, extrude) = (rng.i32(64..150), rng.i32(0..4), rng.i32(0..3));
        let [trim, rotate, dedupe, power_of_two] = [(); 4].map(|()| rng.bool());
        let studio = Studio::new(&format!(
            "[atlas]\nmax_size = {max_size}\npadding = {padding}\nextrude = {extrude}\n\
             trim = {trim}\nrotate = {rotate}\ndedupe = {dedupe}\npower_of_two = {power_of_two}\n\
             [[assets]]\nmatch = '*7.png'\natlas = 'ui'"
        ));
        let mut images: Vec<_> = (0..rng.u32(8..60)).map(|_| scribble(&mut rng, 40)).collect();
        images.push(images[0].clone());
        images
            .iter()
            .zip(0..)
            .for_each(|(image, index)| _ = studio.draw(&format!("{index}"), image));

        let built = studio.build();
        for (index, image) in images.iter().enumerate() {
            assert_same(&built.sprite(&index.to_string()), image, &format!("{index}, seed {seed}"));
        }
        for Size { width, height } in built.manifest.pages.iter().map(|page| page.size) {
            assert!(width.max(height) <= max_size, "seed {seed}");
            assert!(!power_of_two || width.count_ones() + height.count_ones() == 2, "seed {seed}");
        }
        let placed: Vec<_> =
            built.manifest.sprites.iter().filter(|s| !s.2.rect.is_empty()).collect();
        for (index, &(_, name, a)) in placed.iter().enumerate() {
            let page = &built.manifest.pages[usize::from(a.page)];
            // The edge of a page whose size is fixed stands in for extrusion.
            let extruded = a.rect.grown(if power_of_two { 0 } else { extrude });
            assert_eq!(
                extruded.intersection(PageRect::of_size(page.size)),
                extruded,
                "seed {seed}"
            );
            assert_eq!(page.atlas == "ui", name.ends_with('7'));
            assert!(rotate || !a.rotated);
            for &(_, other, b) in placed[..index].iter().filter(|b| b.2.page == a.page) {
                let is_apart = a.rect.grown(2 * extrude + padding).intersection(b.rect).is_empty();
                assert!(is_apart || dedupe && a.rect == b.rect, "{name} and {other}, seed {seed}");
            }
        }
    }
}

#[test]
fn threads_file_order_and_folder_change_no_byte() {
    let settings = format!(
        "exports = ['preview']\n{ISO}[atlas]\nmax_size = 512\n[themes.dim]\nsaturation = 50\nnoise = 4\n\
         [[assets]]\nmatch = '**'\nbase = 'none'\n[[assets]]\nmatch = '0.png'\nterrain = 'minitiles'\n\
         [boards.b]\nrows = ['ab', 'aa']\nlegend = {{ a = '0', b = '1' }}"
    );
    for seed in 0..3 {
        let mut rng = Rng::with_seed(seed);
        let mut images = vec![speckled(&mut rng, 160, 24)];
        images.extend((0..150).map(|_| scribble(&mut rng, 90)));
        let mut order: Vec<_> = (0..images.len()).collect();
        let [one, two] = [1, 2].map(|jobs| {
            let studio = Studio::new(&settings);
            rng.shuffle(&mut order);
            order.iter().for_each(|&index| _ = studio.draw(&index.to_string(), &images[index]));
            let mut project = studio.project();
            project.jobs = Some(jobs.try_into().unwrap());
            assert!(!project.build().unwrap().has_errors());
            studio.output()
        });
        assert!(one == two, "seed {seed}");
    }
}

#[test]
fn extrusion_repeats_the_trimmed_edge_and_its_corners() {
    let built = Studio::new("").draw("dot", &padded(&solid(2, 2, RED), [1; 4])).build();
    assert_eq!(built.pages["default"], [solid(4, 4, RED)]);
}

#[test]
fn wide_extrusion_takes_the_edge_alone_even_at_the_page_s_edge() {
    let mut image = solid(3, 3, BLUE);
    image.put_pixel(1, 1, RED);
    let mut page = solid(7, 7, BLUE);
    page.put_pixel(3, 3, RED);
    let built = Studio::new("[atlas]\nextrude = 2").draw("eye", &image).build();
    assert_eq!(built.pages["default"], [page]);
}

#[test]
fn bilinear_sampling_meets_no_neighbour_and_no_dark_fringe() {
    let soft = RgbaImage::from_fn(9, 9, |x, y| match x.abs_diff(4) + y.abs_diff(4) {
        distance @ 0..=4 => Rgba([255, 0, 0, 255 - 50 * distance as u8]),
        _ => CLEAR,
    });
    let built = Studio::new("").draw("soft", &soft).draw("next", &solid(9, 9, BLUE)).build();
    let (page, rect) =
        (&built.pages["default"][0], built.manifest.sprites.get("soft").unwrap().rect);
    for corner in PageRect::new(rect.grown(1).origin, Size::new(10, 10)).pixels() {
        let texels = cropped(page, [corner.x as u32, corner.y as u32, 2, 2]);
        if texels.pixels().any(|texel| texel[3] > 0) {
            assert!(texels.pixels().all(|texel| texel.0[..3] == [255, 0, 0]), "at {corner:?}");
        }
    }
}

#[test]
fn pages_fill_to_their_last_pixel_and_no_further() {
    let page_sizes = |max_size: i32, count: u8| {
        let studio = Studio::new(&format!("{BARE}max_size = {max_size}"));
        (0..count)
            .for_each(|n| _ = studio.draw(&n.to_string(), &solid(32, 32, Rgba([n, 0, 0, 255]))));
        studio.build().manifest.pages.iter().map(|page| page.size.width).collect::<Vec<_>>()
    };
    assert_eq!(page_sizes(40, 2), [32, 32]);
    assert_eq!(page_sizes(64, 4), [64]);
    assert_eq!(page_sizes(64, 5), [64, 32]);
}

#[test]
fn duplicates_share_pixels_and_keep_their_own_canvas() {
    let (dot, far) = (solid(2, 2, RED), padded(&solid(2, 2, RED), [5, 1, 0, 0]));
    let built = Studio::new(BARE).draw("a/water", &dot).draw("b/water", &far).build();
    assert_eq!(built.names(), ["a/water", "b/water"]);
    assert_eq!(built.manifest.pages[0].size, Size::new(2, 2));
    assert_same(&built.sprite("b/water"), &far, "the duplicate");
}

#[test]
fn a_blank_sprite_keeps_its_size_and_takes_no_room() {
    let built = Studio::new("").draw("nothing", &solid(4, 4, CLEAR)).build();
    let sprite = built.manifest.sprites.get("nothing").unwrap();
    assert_eq!((sprite.size, sprite.rect.size), (Size::new(4, 4), Size::new(0, 0)));
}

#[test]
fn tall_and_short_art_put_their_bases_in_one_place() {
    let tile = prism([64, 32], [1, 1], 0);
    let studio = Studio::new("[grid]\ntile = [64, 32]");
    studio.draw("short", &padded(&tile, [0, 32, 0, 0])).draw("tall", &prism([64, 32], [1, 1], 160));
    let manifest = studio.build().manifest;
    let drawn = |name| manifest.sprites.get(name).unwrap().quad([0, 0].into()).destination;
    assert_eq!(drawn("short"), [-31, -16, 62, 32].into());
    assert_eq!(drawn("tall"), [-31, -176, 62, 192].into());
}

#[test]
fn pages_are_well_filled_for_any_mix_of_sizes() {
    for (count, sides, least) in [(40, 8..120, 0.88), (400, 4..60, 0.95), (1500, 20..33, 0.96)] {
        let mut rng = Rng::with_seed(count);
        let studio = Studio::new(&format!("{BARE}dedupe = false\nmax_size = 700"));
        for index in 0..count {
            studio.draw(
                &index.to_string(),
                &solid(rng.u32(sides.clone()), rng.u32(sides.clone()), RED),
            );
        }
        let occupancy = studio.build().occupancy();
        assert!(occupancy >= least, "{count} sprites: {occupancy}");
    }
}
