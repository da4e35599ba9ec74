//! Terrains that are laid on others, the tiles of a loaded map, and worlds.

use std::time::Duration;

use tilekiln_runtime::depth::Volume;
use tilekiln_runtime::{
    Cell, Manifest, Map, MapError, MapSize, Offset, Scene, ScreenPoint, ScreenRect, Tiling, Turn,
};
use tilekiln_testkit::*;

use crate::turning::{picture, sample};

/// The names of the ground's sprites that are drawn on a cell, without their masks.
fn drawn_on(scene: &mut Scene, manifest: &Manifest, cell: Cell) -> Vec<String> {
    let ScreenPoint { x, y, .. } = scene.to_screen(cell);
    let frame = scene.frame(manifest, ScreenRect::from_edges(x, y, x + 1, y + 1), Duration::ZERO);
    let on_cell = frame.ground().filter(|drawn| drawn.anchor == [x as f32, y as f32]);
    let kind =
        |name: &str| name.trim_start_matches("terrains/").split('#').next().unwrap().to_owned();
    on_cell.map(|drawn| kind(manifest.sprites.name(drawn.sprite))).collect()
}

const LANE: &str = "[terrains.lane]\njoins = 'sides'\npieces = { 'roads/n-s' = 'n s', 'roads/e-w' = 'e w', 'roads/n-e' = 'n e', 'roads/e-s' = 'e s', 'roads/s-w' = 's w', 'roads/n-w' = 'n w' }";

#[test]
fn a_road_lies_on_grass_sand_and_water_and_changes_none_of_them() {
    let built = sample(LANE).build();
    let manifest = &built.manifest;
    let terrain = |name: &str| manifest.terrains.id(name).unwrap();
    for tiling in [Tiling::Blob, Tiling::Dual] {
        let mut beach = Scene::new(manifest);
        beach.set_tiling(tiling);
        for cell in MapSize::new(9, 3).rows() {
            let name = ["terrains/grass", "terrains/sand", "terrains/water"][cell.x as usize / 3];
            beach.paint(cell, Some(terrain(name)));
        }
        let mut road_alone = Scene::new(manifest);
        let (mut laid, mut painted) = (beach.clone(), beach.clone());
        for cell in (0..9).map(|x| Cell::new(x, 1)) {
            road_alone.paint(cell, Some(terrain("lane")));
            // The first is declared to lie over grass, and the second over nothing.
            assert!(
                laid.lay(cell, terrain("terrains/road"))
                    && painted.paint(cell, Some(terrain("lane")))
            );
            assert!(!laid.lay(cell, terrain("terrains/road")));
        }
        let mut wanted = picture(&built, &mut beach).picture;
        image::imageops::overlay(&mut wanted, &picture(&built, &mut road_alone).picture, 0, 0);
        assert_same(&picture(&built, &mut laid).picture, &wanted, "laid");
        assert_same(&picture(&built, &mut painted).picture, &wanted, "painted");
        picture(&built, &mut laid).save("beach-road");

        (0..9).for_each(|x| assert_eq!(laid.peel(Cell::new(x, 1)), Some(terrain("terrains/road"))));
        assert_same(
            &picture(&built, &mut laid).picture,
            &picture(&built, &mut beach).picture,
            "peeled",
        );
    }
}

#[test]
fn a_map_s_road_on_the_beach_stays_there_when_it_is_autotiled() {
    let studio = sample("");
    let (built, (_, map)) = (studio.build(), studio.map("maps/island"));
    let (manifest, cell) = (&built.manifest, Cell::new(9, 10));
    let mut json = serde_json::to_value(&map).unwrap();
    json["layers"].as_array_mut().unwrap().retain(|layer| layer["name"] != "ground/grass");
    let mut scene = Scene::new(manifest);
    scene.load(manifest, &Map::from_json(&json.to_string(), manifest).unwrap());
    assert_eq!(drawn_on(&mut scene, manifest, cell), ["water", "sand", "road"]);
    scene.paint(cell.step(0, 1), manifest.terrains.id("terrains/water"));
    for turn in Turn::ALL {
        scene.set_view(manifest, turn);
        assert_eq!(drawn_on(&mut scene, manifest, cell), ["water", "sand", "road"]);
    }
}

#[test]
fn every_tile_of_a_map_is_read_and_can_be_changed_and_removed() {
    let studio = sample("");
    let (built, (_, map)) = (studio.build(), studio.map("maps/island"));
    let manifest = &built.manifest;
    let mut scene = Scene::new(manifest);
    scene.load(manifest, &map);
    scene = Scene::restore(&scene.save(manifest), manifest).unwrap();
    for cell in map.size.rows() {
        let painted = map.layers.iter().enumerate();
        let painted =
            painted.filter_map(|(index, layer)| Some((index.into(), map.tile_at(layer, cell)?)));
        let found = scene.tiles(cell).map(|(layer, sprite)| (layer, manifest.sprites.name(sprite)));
        assert_eq!(
            Vec::from_iter(found),
            Vec::from_iter(painted.map(|(layer, tile)| (layer, &*tile.sprite)))
        );
    }

    // A lamp that is taken off a raised layer, and put back, stands where it did.
    let first = picture(&built, &mut scene);
    let (raised, cell) = (map.layer_index("on the wall").unwrap(), Cell::new(12, 3));
    let lamp = scene.tile(raised, cell);
    assert!(
        scene.set_tile(manifest, raised, cell, None)
            && picture(&built, &mut scene).picture != first.picture
    );
    assert!(scene.set_tile(manifest, raised, cell, lamp));
    assert_same(&picture(&built, &mut scene).picture, &first.picture, "the lamp");

    // A flat tile is ground, in every view.
    let (wood, cell) = (map.layer_index("ground/wood").unwrap(), Cell::new(8, 6));
    scene.set_view(manifest, Turn::Half);
    scene.set_tile(manifest, wood, cell, manifest.sprites.id("terrains/sand#blob-255-0"));
    assert_eq!(drawn_on(&mut scene, manifest, cell), ["water", "sand", "grass", "sand"]);

    // The map's road is its cell's own terrain, and leaves the grass that it lies over.
    let cell = Cell::new(5, 10);
    assert_eq!(scene.peel(cell), manifest.terrains.id("terrains/road"));
    assert_eq!(drawn_on(&mut scene, manifest, cell), ["water", "sand", "grass"]);

    // An edit that is not drawn yet outlasts a change of tileset.
    scene.paint(Cell::new(11, 2), manifest.terrains.id("terrains/grass"));
    scene.set_tiling(scene.tiling());
    scene.update(manifest);
    let room = Volume::standing(Cell::new(11, 2).into(), 64, 64);
    assert_eq!(scene.intersecting(room).count(), 0);

    for cell in map.size.rows() {
        for (layer, _) in Vec::from_iter(scene.tiles(cell)).into_iter().rev() {
            assert!(scene.set_tile(manifest, layer, cell, None));
        }
    }
    assert!(picture(&built, &mut scene).picture.pixels().all(|pixel| pixel[3] == 0));
}

#[test]
fn the_maps_of_a_world_load_as_one() {
    let studio = Studio::new(&format!("{ISO}[[maps]]\nmatch = '*.tmx'"));
    studio.draw("floor", &diamond([32, 16], |_, _| GREEN)).draw("crate", &block(16));
    let objects = "<objectgroup name='props'><object id='7' gid='2' x='32' y='16' width='32' height='32'/></objectgroup>";
    for (name, gids) in [("west", [1, 1, 1, 1]), ("east", [1, 0, 1, 2])] {
        let body = collection(&["floor", "crate"]) + &tile_layer("ground", [2, 2], &gids) + objects;
        studio.write(&format!("assets/{name}.tmx"), tmx([2, 2], &body));
    }
    let places = r#"{"maps": [{"fileName": "west.tmx", "x": 0, "y": 0}, {"fileName": "east.tmx", "x": 32, "y": 16}]}"#;
    let built = studio.write("assets/land.world", places).build();
    let (manifest, grid) = (&built.manifest, built.manifest.grid.unwrap());
    let mut maps = Vec::from_iter(
        manifest.worlds["land"].maps.iter().map(|one| (studio.map(&one.map).1, one.offset)),
    );
    let world = Map::join(&maps, grid).unwrap();
    assert_eq!((world.size, world.layers.len()), (MapSize::new(4, 2), 2));

    assert!(world.layers.iter().all(|layer| layer.offset == Offset::ZERO));
    let start = maps[0].1;
    let moved = |(map, offset): &(Map, Offset)| {
        Vec::from_iter(map.sprites(manifest, Duration::ZERO).map(|placed| {
            let [x, y] = placed.drawn.anchor;
            (placed.drawn.sprite, x as i32 + offset.x - start.x, y as i32 + offset.y - start.y)
        }))
    };
    let [mut found, mut wanted] =
        [moved(&(world.clone(), start)), maps.iter().flat_map(moved).collect()];
    found.sort();
    wanted.sort();
    assert_eq!(found, wanted);

    let mut scene = Scene::new(manifest);
    scene.load(manifest, &world);
    let cells = world.objects().map(|object| {
        assert_eq!(object.referenced_id(7), object.id);
        scene.position(scene.object(object.id).unwrap()).unwrap().cell()
    });
    let cells = Vec::from_iter(cells);
    assert_eq!(cells, [cells[0], cells[0].step(2, 0)]);

    maps[1].1 = Offset::new(0, 1 << 20);
    assert_eq!(Map::join(&maps, grid), Err(MapError::WorldTooLarge));
}
