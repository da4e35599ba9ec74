//! Compares a frame of bevy_tilekiln with one of bevy_ecs_tilemap and plain sprites that are sorted by
//! their `y`. Run `cargo build` at the root, and then `cargo run --release -p bevy-benchmark` here.
//!
//! Each contender runs in a process of its own, whose memory and CPU time are read from the system,
//! which must be Linux. Only the time of Bevy's threads counts, and not that of a driver which stands
//! in for a GPU. The camera sees 1920×1080 pixels of the map, but draws them to a tiny image.

mod contenders;

use std::process::Command;
use std::time::Duration;

use bevy::app::{TaskPoolOptions, TaskPoolPlugin};
use bevy::camera::{RenderTarget, ScalingMode};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;

use contenders::{Movers, Ready};

const WARM_UP_FRAMES: usize = 60;
const TIMED_FRAMES: usize = 300;
/// How many times each contender runs. They take turns, and the median counts.
const ROUNDS: usize = 3;
/// The sides, in cells, of the squares in the middle of the map that the movers are spread over.
const SPREADS: [i32; 2] = [1024, 128];

fn main() -> Result {
    if let [contender, spread] = &Vec::from_iter(std::env::args().skip(1))[..] {
        let (milliseconds, megabytes) = measure(contender, spread.parse()?)?;
        println!("{milliseconds} {megabytes}");
        return Ok(());
    }
    for spread in SPREADS {
        let mut runs = [const { Vec::new() }; 2];
        for _ in 0..ROUNDS {
            for (contender, runs) in ["ours", "theirs"].into_iter().zip(&mut runs) {
                runs.push(run_alone(contender, spread)?);
            }
        }
        let [ours, theirs] = runs.map(|mut runs| {
            runs.sort_by(|a, b| a.0.total_cmp(&b.0));
            runs[ROUNDS / 2]
        });
        println!("movers on {spread}×{spread} cells, ours against bevy_ecs_tilemap:");
        println!(
            "  a frame: {:.2} ms against {:.2} ms, or {:.2}",
            ours.0,
            theirs.0,
            ours.0 / theirs.0
        );
        println!(
            "  peak memory: {:.0} MB against {:.0} MB, or {:.2}",
            ours.1,
            theirs.1,
            ours.1 / theirs.1
        );
    }
    Ok(())
}

fn run_alone(contender: &str, spread: i32) -> Result<(f64, f64)> {
    let output =
        Command::new(std::env::current_exe()?).args([contender, &spread.to_string()]).output()?;
    let (text, errors) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    let (milliseconds, megabytes) = text.trim().split_once(' ').ok_or(errors)?;
    Ok((milliseconds.parse()?, megabytes.parse()?))
}

/// Returns the mean CPU time of a frame in milliseconds, and the peak memory of the process in megabytes.
fn measure(contender: &str, spread: i32) -> Result<(f64, f64)> {
    let mut app = windowless_app();
    app.insert_resource(Movers::new(spread))
        .add_systems(PreUpdate, (contenders::wander, move_camera));
    app.add_plugins(if contender == "ours" { contenders::ours } else { contenders::theirs });
    app.finish();
    app.cleanup();
    while !app.world().contains_resource::<Ready>() {
        app.update();
    }
    let mut run = |frames| -> Result<Duration> {
        for _ in 0..frames {
            app.update();
            app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        }
        cpu_time()
    };
    let start = run(WARM_UP_FRAMES)?;
    let total = run(TIMED_FRAMES)? - start;
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let kilobytes: f64 = peak.ok_or("the system tells no peak memory")?.trim().parse()?;
    Ok((1000.0 * total.as_secs_f64() / TIMED_FRAMES as f64, kilobytes / 1000.0))
}

/// How long the main thread and those of Bevy's task pools have run.
fn cpu_time() -> Result<Duration> {
    let mut total = Duration::ZERO;
    for thread in std::fs::read_dir("/proc/self/task")? {
        let folder = thread?.path();
        let is_main = folder.ends_with(std::process::id().to_string());
        if is_main || std::fs::read_to_string(folder.join("comm"))?.contains("Task") {
            let statistics = std::fs::read_to_string(folder.join("schedstat"))?;
            total +=
                Duration::from_nanos(statistics.split(' ').next().unwrap_or_default().parse()?);
        }
    }
    Ok(total)
}

fn windowless_app() -> App {
    let plugins = DefaultPlugins
        .set(AssetPlugin {
            file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../out").into(),
            ..default()
        })
        .set(TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(1) })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<LogPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins(plugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    let target = app.world_mut().add_asset(Image::new_target_texture(
        64,
        36,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    let scaling_mode = ScalingMode::Fixed { width: 1920.0, height: 1080.0 };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    app.world_mut().spawn((
        Camera2d,
        Msaa::Off,
        RenderTarget::from(target),
        Projection::from(projection),
    ));
    app
}

/// Takes the camera round the middle of the map, at 500 pixels a second.
fn move_camera(mut camera: Single<&mut Transform, With<Camera>>, time: Res<Time>) {
    let middle = contenders::to_world(Vec2::splat(contenders::SIDE as f32 / 2.0));
    camera.translation = (middle + 500.0 * Vec2::from_angle(time.elapsed_secs())).extend(0.0);
}
