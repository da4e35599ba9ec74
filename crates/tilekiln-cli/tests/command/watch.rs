//! `tilekiln watch`, while files are saved as editors save them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;
use tilekiln_testkit::{Built, ISO, Studio, block, png, shifted};

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watch {
    child: Child,
    builds: Receiver<Value>,
}

impl Watch {
    fn start(studio: &Studio) -> Self {
        Self::with_options(studio, "")
    }

    fn with_options(studio: &Studio, options: &str) -> Self {
        let mut command = crate::command(studio, &format!("watch --format json{options}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, builds) = mpsc::channel();
        std::thread::spawn(move || {
            lines.try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self { child, builds }
    }

    /// Waits for a build whose result has this text.
    fn sees(&self, text: &str) {
        while !self.builds.recv_timeout(PATIENCE).expect(text).to_string().contains(text) {}
    }

    fn sees_verified(&self, count: usize) {
        self.sees(&format!(r#""failed":0,"guarded":0,"not_judged":0,"verified":{count}}}"#));
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn published(studio: &Studio) -> Vec<String> {
    Built::read(&studio.path("out")).names().into_iter().map(String::from).collect()
}

#[test]
fn good_art_is_published_misaligned_art_is_reported_and_mended_art_is_published() {
    let studio = Studio::new(ISO);
    let watch = Watch::start(&studio);
    watch.sees_verified(0);
    studio.draw("blocks/new/crate", &block(16));
    watch.sees_verified(1);
    assert_eq!(published(&studio), ["blocks/new/crate"]);

    studio.draw("blocks/new/wall", &shifted(&block(32), 0, -1));
    watch.sees("base-off-grid");
    assert_eq!(published(&studio), ["blocks/new/crate"]);

    studio.write("wall.tmp", png(&block(32)));
    fs::rename(studio.path("wall.tmp"), studio.path("assets/blocks/new/wall.png")).unwrap();
    watch.sees_verified(2);
    assert_eq!(published(&studio), ["blocks/new/crate", "blocks/new/wall"]);
}

#[test]
fn it_outlives_half_written_files_bursts_broken_settings_and_replaced_folders() {
    let studio = Studio::new(ISO);
    let watch = Watch::start(&studio);
    studio.write("assets/crate.png", &png(&block(16))[..60]);
    watch.sees("unreadable-image");
    studio.draw("crate", &block(16));
    (0..50).for_each(|number| _ = studio.draw(&format!("burst/{number}"), &block(16)));
    watch.sees_verified(51);

    studio.settings("[gird]");
    watch.sees("gird");
    fs::remove_dir_all(studio.path("config")).unwrap();
    studio.settings(&format!("out = 'elsewhere'\n{ISO}"));
    watch.sees_verified(51);
    assert!(studio.path("elsewhere/manifest.json").exists());

    fs::rename(studio.path("assets"), studio.path("old")).unwrap();
    watch.sees("\"error\":");
    studio.draw("one", &block(16));
    watch.sees_verified(1);
    studio.draw("two", &block(16));
    watch.sees_verified(2);
}

#[test]
fn its_own_reading_and_writing_start_no_build() {
    let studio = Studio::new(&format!("out = 'config'\nexports = ['preview']\n{ISO}"));
    studio.draw("crate", &block(16));
    let watch = Watch::start(&studio);
    watch.sees_verified(1);
    studio.write("assets/.crate.png.swp", "").write("notes.txt", "");
    assert_eq!(watch.builds.recv_timeout(Duration::from_millis(500)).ok(), None);
}

#[test]
fn polling_sees_new_and_changed_art() {
    let studio = Studio::new(ISO);
    let watch = Watch::with_options(&studio, " --poll");
    watch.sees_verified(0);
    studio.draw("blocks/crate", &block(16));
    watch.sees_verified(1);
    studio.draw("blocks/crate", &shifted(&block(16), 0, -1));
    watch.sees("base-off-grid");
}

#[test]
#[cfg(unix)]
fn a_link_that_makes_a_loop_is_reported_once() {
    let studio = Studio::new(ISO);
    studio.draw("blocks/crate", &block(16));
    let watch = Watch::start(&studio);
    watch.sees_verified(1);
    std::os::unix::fs::symlink(studio.path("assets"), studio.path("assets/blocks/back")).unwrap();
    watch.sees("makes a loop");
    let more = std::iter::from_fn(|| watch.builds.recv_timeout(Duration::from_millis(700)).ok());
    assert!(more.take(5).count() < 3);
}
