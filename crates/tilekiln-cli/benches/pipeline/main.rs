//! Times the command beside the least that its job can cost, and beside FastPack if it is on the
//! PATH. Each argument is a folder of PNGs; without one, it makes up its own art.
//!
//! ```text
//! cargo bench -p tilekiln-cli --bench pipeline -- [FOLDER…]
//! ```

mod floor;
mod maps;
mod measure;
mod pages;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use fastrand::Rng;
use measure::{compare, peak_megabytes, run, timed};
use tilekiln_testkit::{
    Built, RED, Studio, files_under, open, prism, repository, scribble, sheet, solid,
};

/// These flags ask FastPack for what tilekiln does by default.
const FASTPACK: &str = "--max-width 2048 --max-height 2048 --shape-padding 2 --border-padding 0 \
    --extrude 1 --trim-mode trim --trim-threshold 0 --no-allow-rotation --multipack";
/// FastPack's `good` takes minutes on more sprites than this.
const MOST_FOR_GOOD: usize = 1500;
const DEBOUNCE: Duration = Duration::from_millis(50);

fn main() {
    let folders = env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let mut folders = Vec::from_iter(folders.map(PathBuf::from));
    let made_up = Studio::new("");
    if folders.is_empty() {
        let rng = &mut Rng::with_seed(0);
        (0..1000).for_each(|number| _ = made_up.draw(&number.to_string(), &scribble(rng, 96)));
        folders.push(made_up.path("assets"));
    }
    for folder in &folders {
        println!("{}", folder.display());
        one_folder(folder);
    }
    pages::mixed_sizes(&folders);
    ten_copies(&folders[folders.len() - 1]);
    renames();
    themes();
    maps::large_map();
    maps::forty_maps(&[("ground", 1), ("things", 5)]);
    maps::forty_maps(&[("a", 1), ("b", 1), ("c", 1)]);
    save_to_output();
}

fn build(studio: &Studio) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilekiln"));
    command.arg("build").current_dir(studio.path(""));
    command
}

fn cold(studio: &Studio, command: &mut Command) -> Duration {
    _ = fs::remove_dir_all(studio.path("out"));
    run(command)
}

fn cold_build(studio: &Studio) -> Duration {
    cold(studio, &mut build(studio))
}

fn rebuild(studio: &Studio) -> Duration {
    run(&mut build(studio))
}

fn one_folder(folder: &Path) {
    let studio = Studio::new("");
    studio.import(folder);
    let assets = studio.path("assets");
    cold_build(&studio);
    let built = Built::read(&studio.path("out"));
    let files = files_under(&studio.path("out/default"));
    let bytes: u64 = files.values().map(|page| page.metadata().unwrap().len()).sum();
    let sprites = built.manifest.sprites.len();
    println!(
        "  {sprites} sprites, {:.2}% occupied, {:.3} MB",
        built.occupancy() * 100.0,
        bytes as f64 / 1e6
    );
    compare(
        "cold build / floor",
        15,
        || cold_build(&studio),
        || floor::build(&assets, &built.manifest),
    );
    compare("nothing changed / walk and stat", 51, || rebuild(&studio), || floor::walk(&assets));
    beside_fastpack(&studio, &built);

    pages::smallest(folder);
}

fn beside_fastpack(studio: &Studio, built: &Built) {
    let sprites = built.manifest.sprites.len();
    let pixels: usize =
        built.manifest.sprites.iter().map(|(.., sprite)| sprite.rect.size.area()).sum();
    if Command::new("fastpack").arg("--version").output().is_err() {
        return println!("  FastPack is not on the PATH");
    }
    for (mode, rounds) in [("fast", 9), ("good", usize::from(sprites <= MOST_FOR_GOOD))] {
        let mut peer = Command::new("fastpack");
        peer.args(["pack", "assets", "-o", "out", "--pack-mode", mode])
            .args(FASTPACK.split_whitespace());
        peer.current_dir(studio.path(""));
        if rounds > 0 {
            let mut area = 0;
            let theirs = || {
                let time = cold(studio, &mut peer);
                area = area_of_pages(&studio.path("out"));
                time
            };
            compare(&format!("FastPack {mode} / cold build"), rounds, theirs, || {
                cold_build(studio)
            });
            println!("    {:.2}% occupied", 100.0 * pixels as f64 / f64::from(area));
        }
    }
}

fn area_of_pages(folder: &Path) -> u32 {
    let pages =
        files_under(folder).into_values().filter_map(|file| image::image_dimensions(file).ok());
    pages.map(|(width, height)| width * height).sum()
}

/// Returns a project with ten copies of a folder. Each has other colours, or they would be packed
/// only once.
fn ten_recoloured_copies(folder: &Path) -> Studio {
    let studio = Studio::new("");
    for (name, path) in files_under(folder) {
        let Some(name) = name.strip_suffix(".png") else { continue };
        let mut picture = open(path);
        for copy in 0..10 {
            studio.draw(&format!("{copy}/{name}"), &picture);
            picture.pixels_mut().for_each(|pixel| pixel[1] = pixel[1].wrapping_add(1));
        }
    }
    studio
}

fn ten_copies(folder: &Path) {
    println!("ten copies of {}", folder.display());
    let [one, equal] = [(); 2].map(|()| Studio::new(""));
    let [ten, locked] = [(); 2].map(|()| ten_recoloured_copies(folder));
    one.import(folder);
    let files = files_under(folder);
    for copy in 0..10 {
        for (name, path) in &files {
            equal.write(&format!("assets/{copy}/{name}"), fs::read(path).unwrap());
        }
    }
    compare("ten / one", 5, || cold_build(&ten), || cold_build(&one));

    run(Command::new(env!("CARGO_BIN_EXE_tilekiln")).arg("accept").current_dir(locked.path("")));
    compare("nothing changed, with a lock / without", 21, || rebuild(&locked), || rebuild(&ten));

    let name = files.keys().find_map(|name| name.strip_suffix(".png")).expect("a PNG");
    let recoloured = |studio: &Studio| {
        recolour(studio, &format!("3/{name}"));
        rebuild(studio)
    };
    compare("one sprite recoloured / cold build", 5, || recoloured(&ten), || cold_build(&ten));
    cold_build(&equal);
    compare("the same if the copies are equal", 5, || recoloured(&equal), || cold_build(&equal));
    compare("a recolouring with a lock / without", 9, || recoloured(&locked), || recoloured(&ten));
    fs::remove_dir_all(ten.path("out")).unwrap();
    println!("  peak memory: {}", peak_megabytes(&build(&ten)));
}

fn recolour(studio: &Studio, sprite: &str) {
    let mut picture = open(studio.path(&format!("assets/{sprite}.png")));
    picture.pixels_mut().for_each(|pixel| pixel[0] = pixel[0].wrapping_add(1));
    studio.draw(sprite, &picture);
}

/// Equal cells are the worst case for telling which art was renamed to which.
fn renames() {
    println!("three sheets of 15,625 equal cells");
    let [kept, renamed] = ["old", "new"].map(|name| {
        let studio = Studio::new("exports = ['tiled']\nids = 'small'\ngrid = { shape = 'square', tile = [2, 2] }\n[[assets]]\nmatch = '*'\nslice = [2, 2]");
        (0..3).for_each(|sheet| _ = studio.draw(&format!("old{sheet}"), &solid(250, 250, RED)));
        run(Command::new(env!("CARGO_BIN_EXE_tilekiln")).arg("accept").current_dir(studio.path("")));
        for sheet in 0..3 {
            let [old, new] = ["old", name].map(|name| studio.path(&format!("assets/{name}{sheet}.png")));
            fs::rename(old, new).unwrap();
        }
        studio
    });
    let check = |studio: &Studio| {
        run(Command::new(env!("CARGO_BIN_EXE_tilekiln")).arg("check").current_dir(studio.path("")))
    };
    compare("a check after renaming them / before", 5, || check(&renamed), || check(&kept));
}

fn themes() {
    println!("50 terrains");
    let studio = Studio::new("");
    let rng = &mut Rng::with_seed(0);
    for number in 0..50 {
        let ramp = [(); 4].map(|()| [rng.u8(..), rng.u8(..), rng.u8(..), 255]);
        let cells = [(); 5].map(|()| {
            let mut cell = prism([64, 32], [1, 1], 16);
            cell.pixels_mut()
                .filter(|pixel| pixel[3] > 0)
                .for_each(|pixel| pixel.0 = ramp[rng.usize(..4)]);
            cell
        });
        studio.draw(&number.to_string(), &sheet(&cells, 5));
    }
    for count in [2, 16, 8] {
        let themes =
            (1..count).map(|n| format!("[themes.t{n}]\nmultiply = '#ff{:02x}ff'\n", 255 - 9 * n));
        studio.settings(&format!(
            "grid.tile = [64, 32]\nassets = [{{ match = '*', terrain = 'minitiles' }}]\n{}",
            String::from_iter(themes)
        ));
        _ = fs::remove_dir_all(studio.path("out"));
        println!("  peak memory with {count} themes: {}", peak_megabytes(&build(&studio)));
    }
    let with = |jobs| cold(&studio, build(&studio).arg(jobs));
    compare("8 themes, one thread / two", 3, || with("-j1"), || with("-j2"));
}

/// On the sample, from the end of a save to the build's result.
fn save_to_output() {
    println!("watching the sample");
    let root = repository();
    let settings = fs::read_to_string(root.join("config/tilekiln.toml")).unwrap();
    let [watched, unwatched] = [(); 2].map(|()| Studio::new(&settings));
    watched.import(&root.join("assets"));
    unwatched.import(&root.join("assets"));
    // A first build adds ids to the lock, which `watch` would take for another save.
    cold_build(&watched);
    cold_build(&unwatched);

    let mut command = Command::new(env!("CARGO_BIN_EXE_tilekiln"));
    command.args(["watch", "--format", "json"]).current_dir(watched.path(""));
    let mut watch = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut builds = BufReader::new(watch.stdout.take().unwrap()).lines();
    builds.next();
    compare(
        "save to output / (debounce + incremental build)",
        15,
        || {
            recolour(&watched, "props/barrel");
            let time = timed(|| builds.next());
            // The timed build writes the sprite's new pixels to the lock. `watch` sees the lock change
            // and builds again, so wait for that second build before the next round.
            builds.next();
            time
        },
        || {
            recolour(&unwatched, "props/barrel");
            DEBOUNCE + rebuild(&unwatched)
        },
    );
    watch.kill().and_then(|()| watch.wait()).unwrap();
}
