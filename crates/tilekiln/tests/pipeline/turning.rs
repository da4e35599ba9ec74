//! A turned view, against the same world built turned.

use std::time::Duration;

use fastrand::Rng;
use image::imageops::flip_horizontal;
use tilekiln_runtime::{
    Cell, Footprint, Heights, Manifest, MapSize, Position, Scene, ScreenPoint, ScreenRect, Shift,
    Tiling, Turn, Walker,
};
use tilekiln_testkit::*;

/// The settings of the art that [`studio`] adds to the sample's.
const SETTINGS: &str = "
[[assets]]
match = 'more/*'
base = 'free'
trim = false
[[assets]]
match = 'more/cart_*'
pattern = '_{facing}'
[[assets]]
match = ['more/bench.png', 'more/cart_e.png', 'more/cart_w.png']
footprint = [2, 1]
[[assets]]
match = ['more/bench-flipped.png', 'more/cart_n.png', 'more/cart_s.png']
footprint = [1, 2]
[[assets]]
match = 'more/fence.png'
box = [0, 0, 1, 0.25]
[[assets]]
match = 'more/fence-flipped.png'
box = [0, 0, 0.25, 1]
[[assets]]
match = 'more/sign.png'
when_turned = 'mirror'
";

pub fn sample(more_settings: &str) -> Studio {
    let settings = std::fs::read_to_string(repository().join("config/tilekiln.toml")).unwrap();
    let studio = Studio::new(&(settings + more_settings));
    studio.import(&repository().join("assets"));
    studio
}

fn studio() -> Studio {
    let (studio, rng) = (sample(SETTINGS), &mut Rng::with_seed(0));
    let mut noisy = |mut image: RgbaImage| {
        image.pixels_mut().filter(|pixel| pixel[3] > 0).for_each(|pixel| pixel[0] = rng.u8(..));
        image
    };
    let mut fence = block(12);
    // This keeps the strip above the cell's north edge.
    fence
        .enumerate_pixels_mut()
        .filter(|(x, y, _)| *x < 12 || 2 * y > x + 14)
        .for_each(|(.., pixel)| *pixel = CLEAR);
    for (name, image) in
        [("bench", prism([32, 16], [2, 1], 8)), ("fence", fence), ("sign", block(20))]
    {
        let image = noisy(image);
        studio
            .draw(&format!("more/{name}"), &image)
            .draw(&format!("more/{name}-flipped"), &flip_horizontal(&image));
    }
    for (facing, footprint) in [("n", [1, 2]), ("e", [2, 1]), ("s", [1, 2]), ("w", [2, 1])] {
        studio.draw(&format!("more/cart_{facing}"), &noisy(prism([32, 16], footprint, 10)));
    }
    studio
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    Paint(Cell, Option<&'static str>),
    Lay(Cell, &'static str),
    Flatten(Cell, u8),
    Ramp(Cell, [u8; 4]),
    Add(Cell, &'static str),
}

const SIDE: i32 = 12;
const FACINGS: [&str; 4] = ["n", "e", "s", "w"];

fn random_edits(rng: &mut Rng, has_hills: bool) -> Vec<Edit> {
    let mut cell = {
        let mut rng = rng.fork();
        move || Cell::new(rng.i32(-2..SIDE - 2), rng.i32(-3..SIDE - 3))
    };
    let mut edits = Vec::from_iter(
        MapSize::new(SIDE, SIDE)
            .rows()
            .map(|at| Edit::Paint(at.step(-2, -3), Some("terrains/grass"))),
    );
    for _ in 0..60 {
        let terrains =
            [None, Some("terrains/water"), Some("terrains/sand"), Some("terrains/stone")];
        edits.push(match rng.u8(..if has_hills { 20 } else { 18 }) {
            0..8 => Edit::Paint(cell(), terrains[rng.usize(..4)]),
            8..18 => Edit::Lay(cell(), "terrains/road"),
            18 => Edit::Flatten(cell(), rng.u8(1..3)),
            _ => Edit::Ramp(cell(), [2, 2, 1, 1]),
        });
    }
    let names =
        ["props/tree", "more/bench", "more/fence", "more/sign", "more/cart_n", "more/cart_w"];
    // Things stand apart, so that their order on the screen is never a tie.
    let places = MapSize::new(3, 3).rows().map(|at| Cell::new(4 * at.x - 1, 4 * at.y - 2));
    edits.extend(places.map(|at| Edit::Add(at, names[rng.usize(..names.len())])));
    edits
}

/// Makes an edit as it would be in a world that is turned clockwise by this many quarters.
fn apply(scene: &mut Scene, manifest: &Manifest, edit: Edit, quarters: usize) {
    let turned = |cell: Cell| (0..quarters).fold(cell, |cell, _| Cell::new(-cell.y, cell.x));
    let terrain = |name: &str| manifest.terrains.id(name).unwrap();
    match edit {
        Edit::Paint(cell, name) => _ = scene.paint(turned(cell), name.map(terrain)),
        Edit::Lay(cell, name) => _ = scene.lay(turned(cell), terrain(name)),
        Edit::Flatten(cell, height) => scene.flatten(turned(cell), height).unwrap(),
        Edit::Ramp(cell, mut corners) => {
            corners.rotate_right(quarters);
            scene.set_heights(turned(cell), Heights::new(corners).unwrap()).unwrap();
        }
        Edit::Add(cell, name) => {
            let footprint = manifest.sprites.get(name).unwrap().footprint;
            let [a, b] = [cell, cell.step(footprint.x - 1, footprint.y - 1)].map(turned);
            let mut at = Position::from(Cell::new(a.x.min(b.x), a.y.min(b.y)));
            let shown = match name.strip_prefix("more/cart_") {
                Some(facing) => {
                    let index = FACINGS.iter().position(|&other| other == facing).unwrap();
                    format!("more/cart_{}", FACINGS[(index + quarters) % 4])
                }
                None if quarters % 2 == 1 && name != "props/tree" => format!("{name}-flipped"),
                None => name.to_owned(),
            };
            if name == "more/fence" {
                at += [
                    Shift::new(0, 0, 0),
                    Shift::new(192, 0, 0),
                    Shift::new(0, 192, 0),
                    Shift::new(0, 0, 0),
                ][quarters];
            }
            // Each thing gets level ground, as a game would give it.
            for step in MapSize::new(footprint.x, footprint.y).rows() {
                let under = turned(cell.step(step.x, step.y));
                scene.paint(under, Some(terrain("terrains/grass")));
                scene.flatten(under, 0).unwrap();
            }
            if name == "more/fence" {
                for step in MapSize::new(3, 3).rows() {
                    let near = turned(cell).step(step.x - 1, step.y - 1);
                    scene.paint(near, Some(terrain("terrains/grass")));
                    scene.flatten(near, 0).unwrap();
                }
            }
            scene.add(manifest.sprites.id(&shown).unwrap(), at);
        }
    }
}

const VIEW: ScreenRect = ScreenRect::from_edges(-480, -260, 480, 260);

pub fn picture(built: &Built, scene: &mut Scene) -> Screen {
    built.screen(scene.frame(&built.manifest, VIEW, Duration::ZERO).sprites(), View::plain(VIEW))
}

#[test]
fn one_turn_gives_the_world_built_turned_and_four_give_the_first_picture() {
    let built = studio().build();
    let manifest = &built.manifest;
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let edits = random_edits(rng, seed % 2 == 1);
        let world = |edits: &[Edit], quarters| {
            let mut scene = Scene::new(manifest);
            scene.set_tiling(if seed % 3 == 2 { Tiling::Dual } else { Tiling::Blob });
            edits.iter().for_each(|&edit| apply(&mut scene, manifest, edit, quarters));
            scene
        };
        let mut scene = world(&edits, 0);
        let first = picture(&built, &mut scene);
        for (quarters, turn) in Turn::ALL.into_iter().enumerate().skip(1) {
            let wanted = picture(&built, &mut world(&edits, quarters));
            scene.set_view(manifest, turn);
            let found = picture(&built, &mut scene);
            found.save(&format!("turn-{seed}-{quarters}"));
            assert_same(&found.picture, &wanted.picture, &format!("seed {seed}: {turn:?}"));

            // The same, with some of the edits made while the view is turned.
            let (before, after) = edits.split_at(rng.usize(..edits.len()));
            let mut edited = world(before, 0);
            edited.set_view(manifest, turn);
            for &edit in after {
                apply(&mut edited, manifest, edit, 0);
                edited.frame(manifest, VIEW, Duration::ZERO);
            }
            assert_same(
                &picture(&built, &mut edited).picture,
                &wanted.picture,
                &format!("seed {seed}: edited at {turn:?}"),
            );
            edited.set_view(manifest, Turn::None);
            assert_same(
                &picture(&built, &mut edited).picture,
                &first.picture,
                &format!("seed {seed}: back from {turn:?}"),
            );
        }
        scene.set_view(manifest, scene.view().then(Turn::Quarter));
        assert_same(&picture(&built, &mut scene).picture, &first.picture, &format!("seed {seed}"));
    }
}

#[test]
fn the_game_s_answers_are_the_same_in_every_view() {
    let built = studio().build();
    let manifest = &built.manifest;
    let mut scene = Scene::new(manifest);
    random_edits(&mut Rng::with_seed(1), true)
        .into_iter()
        .for_each(|edit| apply(&mut scene, manifest, edit, 0));
    let answers = Turn::ALL.map(|turn| {
        scene.set_view(manifest, turn);
        scene.frame(manifest, VIEW, Duration::ZERO);
        Vec::from_iter(MapSize::new(SIDE, SIDE).rows().map(|cell| {
            let cell = cell.step(-2, -3);
            let fits = scene.fit(Footprint::new(2, 1), cell, |_| true).ok();
            (
                scene.steps(cell, Walker::default(), |_| true),
                fits,
                scene.things_on(cell).min(),
                scene.heights(cell),
            )
        }))
    });
    assert!(answers.iter().all(|answer| *answer == answers[0]));

    for turn in Turn::ALL {
        scene.set_view(manifest, turn);
        scene.frame(manifest, VIEW, Duration::ZERO);
        let pixels = ScreenRect::from_edges(-200, -150, 200, 150).pixels().step_by(7);
        let mut things = 0;
        for pixel in pixels {
            // What is picked is shown at the pixel, to the rounding of a position.
            let pick = scene.pick(manifest, pixel);
            let ScreenPoint { x, y, .. } = scene.to_screen(pick.position);
            assert!(
                x.abs_diff(pixel.x) <= 2 && y.abs_diff(pixel.y) <= 2,
                "{turn:?} {pixel:?} {pick:?}"
            );
            assert!(
                pick.thing
                    .is_none_or(|thing| scene.things_on(pick.cell).any(|other| other == thing))
            );
            things += usize::from(pick.thing.is_some());
        }
        assert!(things > 200, "{things}");
    }
}

#[test]
fn a_map_keeps_its_own_tiles_through_a_turn() {
    let studio = sample("");
    let (built, (_, map)) = (studio.build(), studio.map("maps/island"));
    let mut scene = Scene::new(&built.manifest);
    scene.load(&built.manifest, &map);
    let first = picture(&built, &mut scene);
    for turn in [Turn::Quarter, Turn::Half, Turn::ThreeQuarters] {
        scene.set_view(&built.manifest, turn);
        let turned = picture(&built, &mut scene);
        turned.save(&format!("island-{turn:?}"));
        // The middle of each cell is drawn in every view.
        for cell in map.size.rows() {
            let ScreenPoint { x, y, .. } = scene.to_screen(cell);
            assert_eq!(turned.at([x.into(), y.into()])[3], 255, "{turn:?} {cell:?}");
        }
    }
    scene.set_view(&built.manifest, Turn::None);
    assert_same(&picture(&built, &mut scene).picture, &first.picture, "the island");
}
