//! Random histories of edits, on two branches too, never change what a painted cell shows.
//!
//! Every drawing is a plain square, so that shapes tell nothing. Its red says which drawing it is,
//! and its green how often it has been recoloured. A painted cell is a file that is named by that red.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fastrand::Rng;
use tilekiln::tools::{Answer, answer};
use tilekiln::{Finding, Rule};
use tilekiln_testkit::*;

const LOCK: &str = "config/tilekiln.lock";
const SETTINGS: &str = "exports = ['tiled', 'godot']
grid = { shape = 'square', tile = [8, 8] }
maps = [{ match = 'maps/*.tmx' }]
assets = [{ match = 'sheets/*', slice = [8, 8] }, { match = 'lawns/*', terrain = 'single' }]
terrains.paving0 = { joins = 'none', pieces = { 'pieces/*' = '' } }
";

type Files = BTreeMap<String, Vec<u8>>;

struct History {
    studio: Studio,
    rng: Rng,
    drawings: u8,
    /// The files that a drawing has left since the last build. A new drawing of the same shape
    /// in one of them would be a recolouring, for all that anybody could tell.
    vacated: BTreeSet<String>,
    log: Vec<String>,
}

impl History {
    fn new(seed: u64) -> Self {
        let kind = ["ids = 'small'\n", ""][seed as usize % 2];
        let studio = Studio::new(&format!("{kind}{SETTINGS}"));
        let (rng, log) = (Rng::with_seed(seed), vec![format!("seed {seed}")]);
        let mut history = Self { studio, rng, drawings: 0, vacated: BTreeSet::new(), log };
        for name in ["props/n0", "props/n1", "pieces/n2", "pieces/n5", "lawns/n0", "lawns/n0~3"] {
            let art = history.new_drawing();
            history.studio.draw(name, &art);
        }
        let cells = [(); 4].map(|()| history.new_drawing());
        history.studio.draw("sheets/n0", &sheet(&cells, 2)).build();
        (0..8).for_each(|_| history.paint());
        history
    }

    fn new_drawing(&mut self) -> RgbaImage {
        self.drawings += 1;
        solid(8, 8, Rgba([self.drawings, 0, 0, 255]))
    }

    /// All that version control would hold.
    fn files(&self) -> Files {
        let mut files = snapshot(&self.studio.path(""));
        files.retain(|path, _| !path.starts_with("out/"));
        files
    }

    fn check_out(&self, files: &Files) {
        for path in self.files().keys() {
            fs::remove_file(self.studio.path(path)).unwrap();
        }
        files.iter().for_each(|(path, bytes)| _ = self.studio.write(path, bytes));
    }

    fn art_in(&self, folder: &str) -> Vec<String> {
        let (files, start) = (self.files().into_keys(), format!("assets/{folder}"));
        files.filter(|path| path.starts_with(&start) && path.ends_with(".png")).collect()
    }

    fn free_name(&mut self, start: &str) -> String {
        loop {
            let path = format!("{start}{}.png", self.rng.u8(2..20));
            if !self.studio.path(&path).exists() && !self.vacated.contains(&path) {
                return path;
            }
        }
    }

    fn rename(&mut self, old: &str, new: &str) {
        fs::rename(self.studio.path(old), self.studio.path(new)).unwrap();
        self.vacated.insert(old.into());
    }

    fn erase_cells_of(&self, drawing: u8) {
        for path in self.files().into_keys().filter(|path| drawing_of(path) == Some(drawing)) {
            fs::remove_file(self.studio.path(&path)).unwrap();
        }
    }

    /// Paints a tile that the last build has exported, in Tiled and in Godot.
    fn paint(&mut self) {
        let out = self.studio.path("out");
        let is_drawn = |colour: &Rgba<u8>| colour[3] == 255;
        let in_tiled = tiled_cells(&out);
        let drawings =
            BTreeSet::from_iter(in_tiled.values().copied().filter(is_drawn).map(|one| one[0]));
        let drawing = *self.rng.choice(&drawings).unwrap();
        let shows_it = |colour: &Rgba<u8>| is_drawn(colour) && colour[0] == drawing;
        let name = format!("{drawing}-{}", self.log.len());

        let cells = Vec::from_iter(in_tiled.iter().filter(|(_, colour)| shows_it(colour)));
        let ((tileset, id), _) = self.rng.choice(cells).unwrap();
        let body = format!(
            "<tileset firstgid='1' source='../../out/default/tiled/{tileset}'/>{}",
            tile_layer("l", [1, 1], &[id + 1])
        );
        self.studio.write(&format!("assets/maps/{name}.tmx"), square_tmx([1, 1], &body));

        let cells =
            Vec::from_iter(godot_cells(&out).into_iter().filter(|(_, colour)| shows_it(colour)));
        let (cell, _) = self.rng.choice(cells).unwrap();
        self.studio.write(&format!("scenes/{name}.json"), format!("{cell:?}"));
        self.log.push(format!("paint {name} with {tileset} {id} and {cell:?}"));
    }

    fn edit(&mut self) {
        let folder = self.rng.choice(["props/", "pieces/", "lawns/", "sheets/"]).unwrap();
        let all = self.art_in(folder);
        let file = self.rng.choice(&all).unwrap().clone();
        let mut art = open(self.studio.path(&file));
        let terrain = file.trim_end_matches(".png").split('~').next().unwrap().to_owned();
        let start =
            if folder == "lawns/" { format!("{terrain}~") } else { format!("assets/{folder}n") };
        let deed = match (self.rng.u8(..6), folder) {
            (0, "sheets/") if art.width() < 40 => {
                // A column is put in on the right, or, if nothing else has changed, on the left.
                let is_left = self.vacated.is_empty() && self.rng.bool();
                let left = if is_left { 8 } else { 0 };
                let mut wider = padded(&art, [left, 0, 8 - left, 0]);
                for y in (0..art.height()).step_by(8) {
                    let x = if is_left { 0 } else { art.width() };
                    image::imageops::replace(&mut wider, &self.new_drawing(), x.into(), y.into());
                }
                self.studio.write(&file, png(&wider));
                if is_left {
                    // A cell that both moves and changes before a build is known by nothing.
                    self.studio.project().build().unwrap();
                }
                "widen".into()
            }
            (0 | 1, _) => {
                let (name, art) = (self.free_name(&start), self.new_drawing());
                self.studio.write(&name, png(&art));
                format!("add {name} beside")
            }
            (2, _) => {
                art.pixels_mut().for_each(|pixel| pixel[1] += 1);
                self.studio.write(&file, png(&art));
                self.vacated.insert(file.clone());
                "recolour".into()
            }
            (3, _) => {
                let name = self.free_name(&start);
                self.rename(&file, &name);
                format!("give the name {name} to")
            }
            (4, "lawns/") => {
                let new = format!("assets/lawns/m{}", self.log.len());
                all.iter().for_each(|old| self.rename(old, &old.replace(&terrain, &new)));
                format!("give the name {new} to the terrain of")
            }
            (4, "pieces/") => {
                let settings = self.studio.read("config/tilekiln.toml");
                self.studio.settings(&settings.replace("terrains.paving", "terrains.paving1"));
                "rename the terrain of".into()
            }
            _ if all.len() > 1 => {
                let drawings = BTreeSet::from_iter(art.pixels().map(|pixel| pixel[0]));
                drawings.into_iter().for_each(|drawing| self.erase_cells_of(drawing));
                fs::remove_file(self.studio.path(&file)).unwrap();
                self.vacated.insert(file.clone());
                "delete".into()
            }
            _ => "leave".into(),
        };
        self.log.push(format!("{deed} {file}"));
    }

    /// The errors of a build. If there are none, every painted cell must show its drawing.
    fn build(&mut self) -> Vec<Finding> {
        if self.rng.u8(..4) == 0 {
            fs::remove_dir_all(self.studio.path("out")).unwrap();
        }
        self.log.push("build".into());
        let report = self.studio.project().build().unwrap();
        self.vacated.clear();
        if report.has_errors() {
            return report.findings;
        }
        assert_eq!(self.studio.check().findings, [], "{:#?}", self.log);

        let out = self.studio.path("out");
        let (built, in_tiled, in_godot) = (Built::read(&out), tiled_cells(&out), godot_cells(&out));
        for (path, bytes) in self.files() {
            let Some(drawing) = drawing_of(&path) else { continue };
            let shown = match path.strip_prefix("assets/") {
                Some(map) => {
                    let baked =
                        self.studio.read(&format!("out/maps/{}", map.replace(".tmx", ".json")));
                    let baked: serde_json::Value = serde_json::from_str(&baked).unwrap();
                    let in_game = built.sprite(baked["tiles"][0]["sprite"].as_str().unwrap());
                    vec![
                        Some(in_game.get_pixel(4, 4)[0]),
                        in_tiled.get(&cell_on(&bytes)).map(|one| one[0]),
                    ]
                }
                None => {
                    let cell: GodotCell = serde_json::from_slice(&bytes).unwrap();
                    vec![in_godot.get(&cell).map(|colour| colour[0])]
                }
            };
            assert!(
                shown.iter().all(|&one| one == Some(drawing)),
                "{path}: {shown:?}\n{:#?}",
                self.log
            );
        }
        Vec::new()
    }

    /// Each edit is built, as under `watch`, and none may stop the build.
    fn work(&mut self, steps: usize) {
        for _ in 0..steps {
            self.edit();
            assert_eq!(self.build(), [], "{:#?}", self.log);
            self.paint();
        }
    }

    /// Returns how many questions the merge raised, or `None` if both branches changed one file.
    fn branch_and_merge(&mut self) -> Option<usize> {
        let base = self.files();
        self.work(3);
        let ours = self.files();
        self.check_out(&base);
        self.log.push("start another branch".into());
        self.work(3);
        let merged = merge(&base, &ours, &self.files(), &mut self.rng)?;
        // One branch may have renamed a terrain while the other added a variant under its old name.
        let lawns = merged.keys().filter_map(|path| path.strip_prefix("assets/lawns/"));
        let has_lawn =
            BTreeSet::from_iter(lawns.map(|name| name.split(['~', '.']).next())).len() == 1;
        let has_all = ["props/", "pieces/", "sheets/"]
            .map(|folder| merged.keys().any(|path| path.starts_with(&format!("assets/{folder}"))));
        if !has_lawn || has_all.contains(&false) {
            return None;
        }
        self.check_out(&merged);
        self.log.push("merge".into());

        // Art that one branch has deleted is erased from what the other has painted.
        let art = self.art_in("").into_iter().map(|file| open(self.studio.path(&file)));
        let present =
            BTreeSet::from_iter(art.flat_map(|art| Vec::from_iter(art.pixels().map(|one| one[0]))));
        (1..=self.drawings)
            .filter(|one| !present.contains(one))
            .for_each(|one| self.erase_cells_of(one));

        let mut questions = 0;
        while let Some(finding) = self.build().into_iter().next() {
            assert_eq!(finding.rule, Rule::IdCollision, "{finding}\n{:#?}", self.log);
            let name = finding.help.split("renumber ").nth(1).unwrap().split('`').next().unwrap();
            let name = name.trim_matches('"');
            let (sheet, cell) = name.rsplit_once('/').unwrap();
            let file =
                format!("assets/{}.png", if sheet.starts_with("sheets/") { sheet } else { name });
            if let Ok(art) = image::open(self.studio.path(&file)).map(|art| art.into_rgba8()) {
                let (cell, columns) = (cell.parse().unwrap_or(0), art.width() / 8);
                self.erase_cells_of(art.get_pixel(cell % columns * 8, cell / columns * 8)[0]);
            }
            answer(&self.studio.project(), &Answer::Renumber(name.into())).unwrap();
            self.log.push(format!("renumber {name}"));
            questions += 1;
        }
        Some(questions)
    }
}

pub fn square_tmx(size: [usize; 2], body: &str) -> String {
    let map = tmx(size, body).replace("isometric", "orthogonal");
    map.replace("tilewidth=\"32\" tileheight=\"16\"", "tilewidth=\"8\" tileheight=\"8\"")
}

/// The drawing that a map or a scene was painted with.
fn drawing_of(path: &str) -> Option<u8> {
    let name = path.strip_prefix("assets/maps/").or(path.strip_prefix("scenes/"))?;
    name.split('-').next()?.parse().ok()
}

fn cell_on(map: &[u8]) -> TiledCell {
    let after = |start: &str| str::from_utf8(map).unwrap().split_once(start).unwrap().1;
    let gid: u32 = after("\"csv\">").split('<').next().unwrap().parse().unwrap();
    (after("/tiled/").split('"').next().unwrap().into(), gid - 1)
}

/// As Git merges with `merge=union`: a line that one side dropped may come back, if the other side
/// changed a line near it.
fn merge(base: &Files, ours: &Files, theirs: &Files, rng: &mut Rng) -> Option<Files> {
    let mut merged = Files::new();
    for path in BTreeSet::from_iter(ours.keys().chain(theirs.keys())) {
        let [base, ours, theirs] = [base, ours, theirs].map(|files| files.get(path));
        let bytes = if ours == base || ours == theirs {
            theirs.cloned()
        } else if theirs == base {
            ours.cloned()
        } else if path == LOCK {
            let [base, ours, theirs] = [base, ours, theirs]
                .map(|file| Vec::from_iter(str::from_utf8(file.unwrap()).unwrap().lines()));
            let mut lines = [&ours[..], &theirs[..]].concat();
            lines.retain(|line| {
                !base.contains(line) || ours.contains(line) && theirs.contains(line) || rng.bool()
            });
            Some(lines.join("\n").into_bytes())
        } else {
            return None;
        };
        merged.extend(bytes.map(|bytes| (path.clone(), bytes)));
    }
    Some(merged)
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TILEKILN_HISTORIES").map_or(10, |count| count.parse().unwrap())
}

#[test]
fn no_cell_changes_and_only_a_contested_id_stops_the_build() {
    let mut questions = Vec::new();
    for seed in seeds() {
        let mut history = History::new(seed);
        for _ in 0..3 {
            history.work(2);
            questions.extend(history.branch_and_merge());
        }
    }
    let quiet = questions.iter().filter(|&&count| count == 0).count();
    println!("{} merges, {quiet} of them with no question", questions.len());
    assert!(quiet >= 10 && quiet < questions.len(), "{questions:?}");
}

#[test]
fn after_many_edits_at_once_a_build_is_right_or_asks() {
    let (mut passed, mut asked) = (0, 0);
    for seed in seeds() {
        let mut history = History::new(seed);
        for _ in 0..10 {
            let before = history.files();
            (0..3).for_each(|_| history.edit());
            let errors = history.build();
            if errors.is_empty() {
                passed += 1;
                history.paint();
            } else {
                assert!(
                    errors.iter().all(|one| one.rule == Rule::IdInDoubt),
                    "{errors:#?}\n{:#?}",
                    history.log
                );
                asked += 1;
                history.check_out(&before);
            }
        }
    }
    println!("{passed} builds passed, and {asked} asked");
    assert!(asked > 0 && passed > 2 * asked, "{passed} and {asked}");
}
