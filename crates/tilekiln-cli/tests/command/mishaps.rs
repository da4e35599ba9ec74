//! Builds that are killed, race, or run out of disk or memory.

use std::process::{Child, Stdio};
use std::thread;
use std::time::Instant;

use fastrand::Rng;
use tilekiln_testkit::*;

use crate::{command, run};

fn many_pages(rng: &mut Rng) -> Studio {
    let studio = Studio::new("atlas.max_size = 64\n[themes.dim]\nsaturation = 40");
    redraw(&studio, rng);
    studio
}

fn redraw(studio: &Studio, rng: &mut Rng) {
    (0..60).for_each(|n| _ = studio.draw(&n.to_string(), &scribble(rng, 50)));
}

fn start_build(studio: &Studio) -> Child {
    command(studio, "build").stdout(Stdio::null()).spawn().unwrap()
}

#[test]
fn a_killed_build_misleads_no_reader_and_the_next_mends_all() {
    let mut rng = Rng::with_seed(1);
    let studio = many_pages(&mut rng);
    let start = Instant::now();
    assert_eq!(run(&studio, "build").code, 0);
    let whole_build = start.elapsed();

    for moment in 0..40 {
        redraw(&studio, &mut rng);
        let mut build = start_build(&studio);
        thread::sleep(whole_build * moment / 30);
        build.kill().and_then(|()| build.wait()).unwrap();
        // This checks each page against the manifest's hash.
        Built::read(&studio.path("out"));
        // Every other time, the next build is killed too.
        if moment % 2 == 1 {
            assert_eq!(run(&studio, "build").code, 0);
            assert!(studio.output() == studio.clean_output(), "moment {moment}");
        }
    }
}

#[test]
fn builds_at_once_take_turns() {
    let mut rng = Rng::with_seed(2);
    let studio = many_pages(&mut rng);
    for _ in 0..5 {
        redraw(&studio, &mut rng);
        for mut build in [(); 3].map(|()| start_build(&studio)) {
            assert!(build.wait().unwrap().success());
        }
        assert!(studio.output() == studio.clean_output());
    }
}

#[test]
fn another_version_s_cache_gives_the_bytes_of_a_clean_build() {
    let studio = many_pages(&mut Rng::with_seed(3));
    // This program is another build of the pipeline than the command is.
    studio.build();
    let ran = run(&studio, "build --timings");
    assert!(ran.stderr.contains("60 made, 0 from the cache"), "{}", ran.stderr);
    assert!(studio.output() == studio.clean_output());
}

#[cfg(target_os = "linux")]
fn run_within(studio: &Studio, limit: &str, arguments: &str) -> crate::Ran {
    let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" --jobs 2 {arguments}");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_tilekiln")]).current_dir(studio.path(""));
    crate::finish(&mut shell)
}

#[test]
#[cfg(target_os = "linux")]
fn init_and_fix_leave_nothing_behind_on_a_full_disk() {
    let studio = Studio::without_settings();
    let before = snapshot(&studio.draw("a", &padded(&block(0), [0, 7, 0, 1])).path(""));
    assert_eq!(run_within(&studio, "-f 0", "init --tile 32x16").code, 2);
    assert!(snapshot(&studio.path("")) == before && !studio.path("config").exists());

    let before = snapshot(&studio.settings(ISO).path(""));
    assert_eq!(run_within(&studio, "-f 0", "fix").code, 2);
    assert!(snapshot(&studio.path("")) == before && !studio.path("out").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn results_that_can_t_be_printed_are_a_failure() {
    for format in ["human", "json", "github"] {
        let arguments = format!("check --format {format} >/dev/full");
        let ran = run_within(&Studio::new(""), "-c 0", &arguments);
        assert!(ran.code == 2 && ran.stderr.contains("can't write the results"), "{}", ran.stderr);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn art_of_400_mb_builds_and_exports_in_less_memory_than_that() {
    let studio = Studio::new("exports = ['tiled']\natlas.extrude = 0");
    for number in 0..100 {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 1000, 1000);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(vec![number, 0, 0]);
        encoder.write_header().unwrap().write_image_data(&vec![0; 1000 * 1000]).unwrap();
        studio.write(&format!("assets/{number}.png"), file);
    }
    let ran = run_within(&studio, "-d 250000", "build");
    assert_eq!(ran.code, 0, "{}", ran.stderr);
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_room_leaves_the_last_good_output() {
    let mut rng = Rng::with_seed(4);
    let studio = many_pages(&mut rng);
    assert_eq!(run(&studio, "build").code, 0);
    let good = studio.output();

    redraw(&studio, &mut rng);
    let ran = run_within(&studio, "-f 8", "build");
    assert!(ran.code == 2 && ran.stderr.contains("can't write"), "{}", ran.stderr);
    assert!(studio.output() == good);
    assert_eq!(run(&studio, "build").code, 0);
    assert!(studio.output() == studio.clean_output());
}

#[test]
#[cfg(target_os = "linux")]
fn a_header_that_claims_60000_px_is_refused_within_1_gb() {
    let mut file = png(&solid(1, 1, RED));
    file[16..24].copy_from_slice([60_000_u32.to_be_bytes(); 2].as_flattened());
    // The header's CRC-32, for this size.
    file[29..33].copy_from_slice(&0x80d2_7542_u32.to_be_bytes());
    let studio = Studio::new("");
    studio.write("assets/vast.png", file);
    let ran = run_within(&studio, "-v 1000000", "build");
    assert!(ran.code == 1 && ran.stdout.contains("60000×60000"), "{}{}", ran.stdout, ran.stderr);
}
