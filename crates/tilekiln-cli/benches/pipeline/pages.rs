//! Packing over many pages, and the size of each format.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use image::imageops;
use tilekiln_testkit::{Built, Studio, files_under};

use crate::measure::compare;
use crate::{beside_fastpack, cold_build};

/// Sprites from all the folders, of which some are enlarged up to this many times.
const MIXES: [(usize, u32); 2] = [(900, 4), (600, 8)];

pub fn mixed_sizes(folders: &[PathBuf]) {
    let folders = Vec::from_iter(
        folders.iter().map(|folder| Vec::from_iter(files_under(folder).into_values())),
    );
    for (count, most) in MIXES {
        let (studio, mut rng) = (Studio::new(""), Rng::with_seed(0));
        let files = std::iter::repeat_with(|| {
            let folder = rng.choice(&folders).unwrap();
            (rng.choice(folder).unwrap(), rng.f32())
        });
        let enlarged = files.filter_map(|(file, share)| {
            let art = image::open(file).ok()?.into_rgba8();
            let [width, height] = [art.width(), art.height()]
                .map(|side| (side as f32 * (most as f32).powf(share)) as u32);
            (width.max(height) <= 1024)
                .then(|| imageops::resize(&art, width, height, imageops::Nearest))
        });
        enlarged.zip(0..count).for_each(|(art, number)| _ = studio.draw(&number.to_string(), &art));
        cold_build(&studio);
        let built = Built::read(&studio.path("out"));
        println!(
            "{count} sprites at 1 to {most} times their size: {} pages, {:.2}% occupied",
            built.manifest.pages.len(),
            built.occupancy() * 100.0
        );
        beside_fastpack(&studio, &built);
    }
}

pub fn smallest(folder: &Path) {
    let best_settings = "atlas.compression = 'best'";
    let studio = Studio::new(best_settings);
    studio.import(folder);
    let pages = |extension: &str| {
        Vec::from_iter(
            files_under(&studio.path("out/default"))
                .into_values()
                .filter(|file| file.extension().is_some_and(|own| own == extension)),
        )
    };
    let bytes = |extension: &str| {
        pages(extension).iter().map(|file| fs::metadata(file).unwrap().len() as f64).sum::<f64>()
    };
    cold_build(&studio);
    let best = bytes("png");
    cold_build(studio.settings("atlas.formats = ['webp']"));
    println!(
        "  bytes beside the plain pages': best {:.3}, WebP {:.3}",
        best / bytes("png"),
        bytes("webp") / bytes("png")
    );

    compare(
        "cold build with best / without",
        5,
        || cold_build(studio.settings(best_settings)),
        || cold_build(studio.settings("")),
    );
}
