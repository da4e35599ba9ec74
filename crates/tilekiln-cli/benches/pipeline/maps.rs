//! A large map beside the `tiled` crate, which only parses it, and the disk that many maps take.

use fastrand::Rng;
use tilekiln_testkit::{ISO, Studio, block, files_under, sheet, tile_layer, tmx};

use crate::measure::{compare, peak_megabytes, timed};
use crate::{build, cold_build, rebuild};

const SIZE: [usize; 2] = [1024, 1024];
const TILESET: &str = "<tileset firstgid='1' name='s' tilewidth='32' tileheight='16' tilecount='256' columns='16'><image source='s.png' width='512' height='256'/></tileset>";

pub fn large_map() {
    println!("a map of 1024×1024 cells and four layers");
    let (studio, mut rng) =
        (Studio::new(&format!("{ISO}[[maps]]\nmatch = '*.tmx'")), Rng::with_seed(0));
    let mut layer = |name| {
        tile_layer(name, SIZE, &Vec::from_iter((0..SIZE[0] * SIZE[1]).map(|_| rng.u32(0..=256))))
    };
    let layers = ["a", "b", "c", "d"].map(&mut layer).concat();
    studio
        .draw("s", &sheet(&vec![block(0); 256], 16))
        .write("assets/large.tmx", tmx(SIZE, &format!("{TILESET}{layers}")));
    let theirs =
        || timed(|| tiled::Loader::new().load_tmx_map(studio.path("assets/large.tmx")).unwrap());
    compare("cold build / the tiled crate", 15, || cold_build(&studio), theirs);
    let edited = || {
        let layer = tile_layer("a", [1, 1], &[rng.u32(1..=256)]);
        rebuild(studio.write("assets/small.tmx", tmx([1, 1], &format!("{TILESET}{layer}"))))
    };
    compare("another map edited / cold build", 5, edited, || cold_build(&studio));
    std::fs::remove_dir_all(studio.path("out")).unwrap();
    println!("  peak memory: {}", peak_megabytes(&build(&studio)));
}

/// Each layer has a name and a rarity: one cell in that many has a tile.
pub fn forty_maps(layers: &[(&str, u32)]) {
    println!("forty maps of 200×200 cells, in four themes, with the layers {layers:?}");
    let (studio, mut rng) = (Studio::new(""), Rng::with_seed(0));
    studio.draw("s", &sheet(&vec![block(0); 256], 16));
    for number in 0..40 {
        let layers = String::from_iter(layers.iter().map(|&(name, rarity)| {
            let tile = |_| if rng.u32(..rarity) == 0 { rng.u32(1..=256) } else { 0 };
            tile_layer(name, [200, 200], &Vec::from_iter((0..200 * 200).map(tile)))
        }));
        studio.write(
            &format!("assets/{number}.tmx"),
            tmx([200, 200], &(TILESET.to_owned() + &layers)),
        );
    }
    let themes = "themes = { a.saturation = 0, b.saturation = 30, c.saturation = 60 }";
    for exports in ["[]", "['preview']"] {
        studio.settings(&format!("exports = {exports}\n{themes}\n{ISO}[[maps]]\nmatch = '*.tmx'"));
        let time = cold_build(&studio);
        let files = files_under(&studio.path("out")).into_values();
        let bytes: u64 = files.map(|file| file.metadata().unwrap().len()).sum();
        println!("  exports = {exports}: {:.1} MB, in {time:.1?}", bytes as f64 / 1e6);
    }
}
