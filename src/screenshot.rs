//! `--screenshot FILE [SCENE]`: plays the short script that `SCENE` names, saves its last frame and
//! exits.

use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;

use macroquad::prelude::*;
use tilekiln_runtime::{Cell, Direction};

use crate::art::Art;
use crate::view::View;
use crate::world::World;

const USAGE: &str =
    "the arguments are `--screenshot FILE.png [lift|ferry|hill|wall|loft]`, or none";

/// What happens before the picture is taken. The hero, who is the player's character, starts on the
/// cell, walks one cell in the direction, and then waits for the number of ticks, which are the
/// game's fixed time steps.
type Script = (Cell, Direction, u32);

pub struct Request {
    file: PathBuf,
    script: Script,
}

impl Request {
    /// Reads the command line. It gives `None` if there are no arguments, and the usage if they are
    /// wrong.
    pub fn parse(arguments: impl Iterator<Item = OsString>) -> Result<Option<Self>, &'static str> {
        let arguments = Vec::from_iter(arguments);
        let (file, scene) = match &arguments[..] {
            [] => return Ok(None),
            [flag, file] if flag == "--screenshot" => (PathBuf::from(file), Some("lift")),
            [flag, file, scene] if flag == "--screenshot" => (file.into(), scene.to_str()),
            _ => return Err(USAGE),
        };
        if file.extension().is_none_or(|extension| extension != "png") {
            return Err(USAGE);
        }
        let script = match scene {
            Some("lift") => (Cell::new(4, 10), Direction::North, 70),
            Some("ferry") => (Cell::new(8, 13), Direction::East, 128),
            Some("hill") => (Cell::new(0, 6), Direction::West, 0),
            Some("wall") => (Cell::new(2, 9), Direction::North, 0),
            Some("loft") => (Cell::new(5, 9), Direction::North, 0),
            _ => return Err(USAGE),
        };
        Ok(Some(Self { file, script }))
    }

    /// Plays the script, and saves the last frame.
    pub async fn take(self) {
        let (art, (start, heading, wait)) = (Art::embedded(), self.script);
        let mut world = World::new(&art.manifest, &art.island);
        world.hero = start.into();
        // The hero takes 16 ticks to walk one cell.
        (0..16).for_each(|_| world.tick(Some(heading), &art.manifest));
        (0..wait).for_each(|_| world.tick(None, &art.manifest));
        View::new().draw(&mut world, &art);

        let mut picture = get_screen_data();
        // Blending leaves shadows translucent in the frame buffer, so every pixel is made opaque.
        picture.get_image_data_mut().iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
        // macroquad panics on a file that it can't write, so the file is tried first.
        if let Err(error) = File::create(&self.file) {
            eprintln!("error: can't write {}: {error}", self.file.display());
            std::process::exit(2);
        }
        picture.export_png(&self.file.to_string_lossy());
    }
}
