//! An app that renders to an image, with no window, from a copy of what `cargo build` left in
//! `out/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use bevy::camera::{CompositingSpace, RenderTarget};
use bevy::log::LogPlugin;
use bevy::log::tracing_subscriber::fmt;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use image::RgbaImage;

/// The size of the island's picture, whose middle is where the example's camera looks.
pub const SIZE: [u32; 2] = [480, 256];

/// All that any app has logged.
static LOG: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Log;

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        LOG.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

pub fn published() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../out")
}

pub fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from)
        .expect("`cargo build` has run at the root")
        .flatten()
        .filter(|entry| entry.file_name() != ".cache")
    {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

/// Builds a project in a new folder, after `prepare` has put its files there.
pub fn baked(prepare: impl FnOnce(&Path)) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    prepare(root.path());
    let report = tilekiln::Project::new(root.path()).build().unwrap();
    assert!(!report.has_errors(), "{:#?}", report.findings);
    root
}

/// Copies the sample's art and settings to a folder, and adds to the settings.
pub fn copy_sample(root: &Path, more_settings: &str) {
    for folder in ["assets", "config"] {
        copy(&published().join("..").join(folder), &root.join(folder));
    }
    let settings = root.join("config/tilekiln.toml");
    fs::write(&settings, fs::read_to_string(&settings).unwrap() + more_settings).unwrap();
}

pub struct Stage {
    pub app: App,
    pub folder: tempfile::TempDir,
    pub camera: Entity,
    pub target: Handle<Image>,
}

#[derive(Resource)]
struct Captured(Image);

impl Stage {
    /// Starts a game on the sample's art. Time stands still in it, and the game must spawn a
    /// camera.
    pub fn new(game: fn(&mut App)) -> Self {
        Self::with_art(&published(), game)
    }

    pub fn with_art(art: &Path, game: fn(&mut App)) -> Self {
        Self::with_assets(art, AssetPlugin::default(), game)
    }

    pub fn with_assets(art: &Path, assets: AssetPlugin, game: fn(&mut App)) -> Self {
        let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
        copy(art, folder.path());
        let plugins = DefaultPlugins
            .set(AssetPlugin {
                file_path: folder.path().display().to_string(),
                watch_for_changes_override: Some(true),
                ..assets
            })
            .set(ImagePlugin::default_nearest())
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .set(LogPlugin {
                fmt_layer: |_| Some(Box::new(fmt::layer().with_writer(|| Log))),
                ..default()
            })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        app.add_plugins((plugins, game))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.finish();
        app.cleanup();
        app.update();
        let world = app.world_mut();
        let target = world.add_asset(Image::new_target_texture(
            SIZE[0],
            SIZE[1],
            TextureFormat::Rgba8UnormSrgb,
            None,
        ));
        let camera = world.query_filtered::<Entity, With<Camera>>().single(world).unwrap();
        world.entity_mut(camera).insert((
            RenderTarget::from(target.clone()),
            CompositingSpace::Srgb,
            IsDefaultUiCamera,
            Transform::from_xyz(0.0, -104.0, 0.0),
        ));
        Self { app, folder, camera, target }
    }

    #[track_caller]
    pub fn run_until(&mut self, is_done: impl Fn(&mut World) -> bool) {
        for _ in 0..3000 {
            self.app.update();
            if is_done(self.app.world_mut()) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("it never happened:\n{}", String::from_utf8_lossy(&LOG.lock().unwrap()));
    }

    /// Runs the app until the art and any map have loaded.
    pub fn loaded(mut self) -> Self {
        self.run_until(|world| world.contains_resource::<bevy_tilekiln::Art>());
        self.app.update();
        self
    }

    #[track_caller]
    pub fn run_until_logged(&mut self, words: &[&str]) {
        self.run_until(|_| {
            String::from_utf8_lossy(&LOG.lock().unwrap())
                .lines()
                .any(|line| line.contains("ERROR") && words.iter().all(|word| line.contains(word)))
        });
    }

    pub fn picture(&mut self) -> RgbaImage {
        (0..3).for_each(|_| self.app.update());
        self.next_frame()
    }

    /// The picture, which is also written to the folder `TILEKILN_PICTURES`, if that is set.
    pub fn kept_picture(&mut self, name: &str) -> RgbaImage {
        let picture = self.picture();
        if let Some(folder) = std::env::var_os("TILEKILN_PICTURES") {
            picture.save(Path::new(&folder).join(format!("bevy-{name}.png"))).unwrap();
        }
        picture
    }

    pub fn next_frame(&mut self) -> RgbaImage {
        let keep = |captured: On<ScreenshotCaptured>, mut commands: Commands| {
            commands.insert_resource(Captured(captured.image.clone()));
        };
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(keep);
        self.run_until(|world| world.contains_resource::<Captured>());
        let Captured(image) = self.app.world_mut().remove_resource().unwrap();
        RgbaImage::from_raw(SIZE[0], SIZE[1], image.data.unwrap()).unwrap()
    }
}
