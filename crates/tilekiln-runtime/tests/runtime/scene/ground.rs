use fastrand::Rng;
use serde_json::json;
use tilekiln_runtime::{
    Cell, Manifest, Map, MapSize, Outside, Position, RestoreError, Scene, ScreenPoint, Shift,
    TerrainMap, Tiling,
};

use super::everything;
use crate::common::with_boxes;

/// The name and the anchor of each sprite that a scene draws.
fn drawn(scene: &mut Scene, manifest: &Manifest) -> Vec<(String, [i32; 2])> {
    everything(scene, manifest)
        .sprites()
        .map(|drawn| {
            (manifest.sprites.name(drawn.sprite).into(), drawn.anchor.map(|pixels| pixels as i32))
        })
        .collect()
}

/// Sorts tiles, and cuts the variant off each name, because the variant depends on the tile's
/// place.
fn masks(sprites: impl Iterator<Item = (String, [i32; 2])>) -> Vec<(String, [i32; 2])> {
    let mut masks =
        Vec::from_iter(sprites.map(|(name, at)| (name.rsplit_once('-').unwrap().0.to_owned(), at)));
    masks.sort();
    masks
}

#[test]
fn terrain_grows_in_any_direction_with_the_tiles_of_a_terrain_map() {
    let (manifest, mut rng) = (with_boxes(&[]), Rng::with_seed(0));
    let (mut scene, mut map) =
        (Scene::new(&manifest), TerrainMap::new(&manifest, MapSize::new(40, 40)).with_bottom(None));
    for tiling in [Tiling::Blob, Tiling::Dual, Tiling::Dual, Tiling::Blob] {
        scene.set_tiling(tiling);
        for _ in 0..900 {
            let (cell, terrain) = (
                Cell::new(rng.i32(0..40), rng.i32(0..40)),
                rng.usize(..5).checked_sub(1).map(Into::into),
            );
            assert_eq!(scene.paint(cell.step(-20, -20), terrain), map.set(cell, terrain));
        }
        let on_screen = |at: Position| {
            manifest.grid.unwrap().to_screen(at + Shift::new(-20 * 256, -20 * 256, 0)).into()
        };
        let wanted = map
            .tiles(tiling)
            .map(|(at, tile)| (manifest.sprites.name(tile.sprite).into(), on_screen(at)));
        let found = drawn(&mut scene, &manifest);
        let last = |terrain: &str| found.iter().rposition(|(name, _)| name.starts_with(terrain));
        assert!(last("water") < found.iter().position(|(name, _)| name.starts_with("sand")));
        assert_eq!(masks(found.into_iter()), masks(wanted));
    }
}

/// A map with a row of water that was painted in Tiled, under a floor tile and a box.
fn map(manifest: &Manifest, corners: bool) -> Map {
    let tile = |sprite| json!({"sprite": sprite, "frame": [-16, -8, 32, 16], "anchor": [16, 8]});
    let mut water = tile("water#blob-0-2");
    if corners {
        water["corners"] = json!(vec!["water"; 4]);
    } else {
        water["terrain"] = "water".into();
    }
    let layer = |cells| json!({"name": "", "tint": [255, 255, 255, 128], "parallax": [1, 1], "content": {"tiles": cells}});
    let map = json!({"format": 1, "origin": [-2, 0], "size": [5, 1], "tiles": [water, tile("floor"), tile("box0")], "layers": [layer(json!([1, -4])), layer(json!([2, 0, 0, 0, 3]))]});
    Map::from_json(&map.to_string(), manifest).unwrap()
}

#[test]
fn a_map_s_tiles_stay_as_they_were_painted_until_a_neighbour_changes() {
    let manifest = with_boxes(&[[4, 4, 4]]);
    let names = |corners, at: Position| {
        let mut scene = Scene::new(&manifest);
        scene.load(&manifest, &map(&manifest, corners));
        assert!(scene.paint(at, None));
        Vec::from_iter(
            drawn(&mut scene, &manifest)
                .into_iter()
                .map(|(name, _)| name.trim_end_matches(['0', '1', '2']).to_owned()),
        )
    };
    let [kept, floor, thing] = ["water#blob-0-", "floor", "box"];
    assert_eq!(
        names(false, Cell::new(-2, 0).into()),
        ["water#blob-4-", kept, kept, kept, floor, thing]
    );
    assert_eq!(
        names(true, Position::new(-620, -100, 0)),
        ["water#dual-4-", "water#dual-4-", "water#dual-14-", kept, kept, kept, kept, floor, thing]
    );
}

#[test]
fn a_plateau_is_among_the_things_and_its_top_is_picked() {
    let mut json = json!(with_boxes(&[]));
    json["terrains"]["lava"]["block_height"] = 1.into();
    json["sprites"]
        .as_object_mut()
        .unwrap()
        .iter_mut()
        .filter(|(name, _)| name.starts_with("lava"))
        .for_each(|(_, tile)| {
            (tile["rect"][3], tile["anchor"][1], tile["block_height"]) =
                (32.into(), 24.into(), 1.into());
        });
    let manifest: Manifest = serde_json::from_value(json).unwrap();
    let mut scene = Scene::new(&manifest);
    MapSize::new(3, 3).rows().for_each(|cell| _ = scene.paint(cell, manifest.terrains.id("lava")));
    assert_eq!(everything(&mut scene, &manifest).things().len(), 9);
    let pick = scene.pick(&manifest, ScreenPoint::new(0, 0));
    assert_eq!((pick.thing, pick.cell, pick.position.z), (None, Cell::new(1, 1), 256));
    scene.paint(Cell::new(1, 1), manifest.terrains.id("water"));
    assert_eq!(everything(&mut scene, &manifest).things().len(), 8);
}

/// The same manifest with more art, which takes the first ids and so shifts all the others.
fn with_more_art(manifest: &Manifest) -> Manifest {
    let mut json = json!(manifest);
    (json["sprites"]["a"], json["terrains"]["a"]) =
        (json["sprites"]["floor"].clone(), json["terrains"]["water"].clone());
    serde_json::from_value(json).unwrap()
}

#[test]
fn a_saved_scene_outlasts_added_art_and_names_what_is_gone() {
    let manifest = with_boxes(&[[4, 4, 4], [1, 1, 1]]);
    let mut scene = Scene::new(&manifest);
    scene.load(&manifest, &map(&manifest, false));
    scene.paint(Cell::new(-3, 0), manifest.terrains.id("grass"));
    let [gone, kept] =
        [0, 1].map(|x| scene.add(manifest.sprites.id("box1").unwrap(), Cell::new(x, 4)));
    scene.remove(gone);
    let (json, later) = (json!(scene.save(&manifest)).to_string(), with_more_art(&manifest));
    let restore =
        |json: &str, manifest| Scene::restore(&serde_json::from_str(json).unwrap(), manifest);
    let mut restored = restore(&json, &later).unwrap();
    assert_eq!(drawn(&mut restored, &later), drawn(&mut scene, &manifest));
    assert_eq!(
        [gone, kept].map(|thing| restored.position(thing)),
        [None, Some(Cell::new(1, 4).into())]
    );
    let earlier = with_boxes(&[[4, 4, 4]]);
    assert_eq!(restore(&json, &earlier).unwrap_err(), RestoreError::MissingArt("box1".into()));
    assert_eq!(
        restore(&json.replace("\"format\":3", "\"format\":4"), &later).unwrap_err(),
        RestoreError::NewerFormat(4)
    );
    assert_eq!(
        restore(&json.replace("\"sprite\":1", "\"sprite\":99"), &later).unwrap_err(),
        RestoreError::Damaged
    );
}

#[test]
fn a_saved_terrain_map_outlasts_added_art() {
    let (manifest, mut rng) = (with_boxes(&[]), Rng::with_seed(0));
    let map = TerrainMap::from_fn(&manifest, MapSize::new(9, 7), |_| {
        rng.usize(..5).checked_sub(1).map(Into::into)
    });
    let (map, later) =
        (map.with_seed(5).with_outside(Outside::Terrain(2.into())), with_more_art(&manifest));
    let restored =
        TerrainMap::restore(&serde_json::from_value(json!(map.save(&manifest))).unwrap(), &later)
            .unwrap();
    let tiles = |map: &TerrainMap, manifest: &Manifest| {
        Vec::from_iter(
            map.tiles(Tiling::Dual)
                .map(|(at, tile)| (at, manifest.sprites.name(tile.sprite).to_owned())),
        )
    };
    assert_eq!(tiles(&restored, &later), tiles(&map, &manifest));
}

#[test]
fn serde_refuses_the_manifests_that_from_json_does() {
    let mut json = json!(with_boxes(&[]));
    json["sprites"]["floor"]["page"] = 7.into();
    assert!(
        serde_json::from_value::<Manifest>(json).unwrap_err().to_string().contains("missing page")
    );
}
