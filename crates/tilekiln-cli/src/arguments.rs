//! The command-line arguments. The doc comments on the clap types are the `--help` text.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::{env, io};

use clap::{Args, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use tilekiln::Project;
use tilekiln_runtime::{Footprint, Size};

/// Checks isometric and tile art from its pixels, bakes tilesets, and packs atlases.
#[derive(Parser)]
#[command(name = "tilekiln", version, after_help = EXIT_CODES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

const EXIT_CODES: &str = "Exit codes: 0 done; 1 the art has errors; 2 could not run.";

#[derive(Subcommand)]
pub enum Command {
    /// Check the art, then write the atlases and the manifest, and add new ids to the lock
    Build {
        /// Print each stage's time, and what it took from the cache, on standard error
        #[arg(long)]
        timings: bool,
    },
    /// Check the art
    Check,
    /// Build again after every save; an open preview.html follows
    Watch {
        /// Look for saves twice a second, on a drive that reports none, such as NFS or WSL's /mnt/c
        #[arg(long)]
        poll: bool,
    },
    /// Set the project up by eye, in a browser, which shows each save
    Edit(Edit),
    /// Write settings that fit the art that is there, and a build.rs in a Cargo package
    Init(Init),
    /// Record where the art stands in the lock, so that a later move fails the check
    Accept {
        /// The names or files of the sprites to accept [default: all]
        #[arg(value_name = "GLOB")]
        globs: Vec<String>,
        /// Record new names only, and approve no change
        #[arg(long)]
        new: bool,
        /// Accept only this theme's replacements, or with `default` only the originals
        #[arg(long, value_name = "NAME")]
        theme: Option<String>,
    },
    /// Answer a build's question about the ids that maps are painted with
    #[command(subcommand)]
    Ids(Ids),
    /// Move and pad PNG art that is off the grid, or has moved since it was accepted
    Fix {
        /// Say what would change, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Write a guide to draw over, into templates/ or --out
    Template(Template),
    /// Save a picture of a whole map or board, of any size
    Draw(Draw),
    /// Say what a rule checks, why, and how to mend a fault
    Explain {
        /// The rule's name; without it, the rules are listed
        rule: Option<String>,
    },
    /// Print a script that completes this command in a shell
    Completions {
        /// The shell to write it for
        shell: Shell,
    },
}

#[derive(Subcommand)]
pub enum Ids {
    /// Say that the art which is gone from one name is now under another, and keeps its ids
    Move {
        /// The name of the sprite, terrain, sheet or folder that is gone
        old: String,
        /// Its name now
        new: String,
    },
    /// Say that the art which is gone from this name was deleted
    Retire {
        /// The name of the sprite, terrain, sheet or folder that is gone
        name: String,
    },
    /// Give art new ids in place of those that it shares with other art
    Renumber {
        /// The name of the sprite or terrain
        name: String,
    },
}

#[derive(Args)]
pub struct Draw {
    /// The name of the map or the board, or the map's file
    pub map: String,
    /// The PNG file to write
    pub file: PathBuf,
    /// The theme to draw it in [default: the art as it is drawn]
    #[arg(long, value_name = "NAME")]
    pub theme: Option<String>,
}

#[derive(Args)]
pub struct Edit {
    /// The port to listen on, at 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    pub port: u16,
    /// Only print the address, and start no browser
    #[arg(long)]
    pub no_open: bool,
    /// Look for saves twice a second, on a drive that reports none
    #[arg(long)]
    pub poll: bool,
}

#[derive(Args)]
pub struct Init {
    /// The tile's size, if the art can't tell it
    #[arg(long, value_name = "WxH", value_parser = parse_tile_size)]
    pub tile: Option<Size>,
    /// The tiles are square, not isometric
    #[arg(long, requires = "tile")]
    pub square: bool,
    /// The tiles are hexagons, whose size the art tells
    #[arg(long, conflicts_with_all = ["tile", "no_grid"])]
    pub hexagonal: bool,
    /// Pack a plain atlas, with no grid
    #[arg(long, conflicts_with = "tile")]
    pub no_grid: bool,
}

#[derive(Args)]
pub struct Template {
    /// The cells that it stands on [default: 1x1]
    #[arg(long, value_name = "XxY", value_parser = parse_footprint, conflicts_with = "terrain")]
    pub footprint: Option<Footprint>,
    /// Its height in blocks
    #[arg(long, value_name = "N", default_value_t)]
    pub height: u8,
    /// Draw a terrain sheet with a labelled key: a layout such as minitiles, or sides, corners, blob or slopes
    #[arg(long, value_name = "LAYOUT")]
    pub terrain: Option<String>,
    /// An isometric tile's size [default: the project's grid]
    #[arg(long, value_name = "WxH", value_parser = parse_tile_size)]
    pub tile: Option<Size>,
}

#[derive(Args)]
#[command(next_help_heading = "Project options")]
pub struct Options {
    /// The project's folder [default: the nearest upward with config/tilekiln.toml, else this one]
    #[arg(long, global = true, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The settings [default: config/tilekiln.toml in the project, if it is there]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The art [default: the settings' `source`, else assets in the project]
    #[arg(long, global = true, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Where to write [default: the settings' `out`, else out in the project]
    #[arg(long, global = true, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How to print findings
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    /// Treat warnings as errors
    #[arg(long, global = true)]
    deny_warnings: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, short, global = true, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Human,
    /// One object on standard output
    Json,
    /// Annotations and a job summary for GitHub Actions
    Github,
}

impl Options {
    /// Returns the project that these options describe. Without `--project`, it is searched for
    /// from the current folder upwards.
    pub fn project(self) -> io::Result<Project> {
        let mut project = match self.project {
            Some(folder) => Project::new(folder),
            None => Project::around(env::current_dir()?),
        };
        if let Some(folder) = self.assets {
            project = project.with_assets(folder);
        }
        project.config = self.config;
        project.out = self.out;
        project.deny_warnings = self.deny_warnings;
        project.jobs = self.jobs;
        Ok(project)
    }
}

fn parse_tile_size(text: &str) -> Result<Size, String> {
    let is_valid_side = |side: &i32| (2..=2048).contains(side) && side % 2 == 0;
    let sides = parse_pair(text).filter(|sides| sides.iter().all(is_valid_side));
    sides.map(Size::from).ok_or("give two even numbers up to 2048, as in 64x32".into())
}

fn parse_footprint(text: &str) -> Result<Footprint, String> {
    let cells = parse_pair(text).filter(|cells| cells.iter().all(|count| (1..=64).contains(count)));
    cells.map(Footprint::from).ok_or("give two numbers from 1 to 64, as in 2x1".into())
}

/// Parses two integers, such as `64x32` or `64,32`.
fn parse_pair(text: &str) -> Option<[i32; 2]> {
    let (first, second) = text.split_once(['x', 'X', '×', ','])?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

/// Whether the raw arguments ask for JSON output. This is for a command line that clap rejects.
pub fn asks_for_json() -> bool {
    let words: Vec<_> = env::args_os().collect();
    words.iter().any(|word| word == "--format=json")
        || words.windows(2).any(|pair| pair == ["--format", "json"])
}
