//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::{env, io};

use clap::{Args, Parser, Subcommand, ValueEnum};
use tilekiln::Project;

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
    /// Check the art, then write the atlases and the manifest
    Build,
    /// Check the art
    Check,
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
    /// The art [default: assets in the project]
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
}

impl Options {
    pub fn project(self) -> io::Result<Project> {
        let mut project = match self.project {
            Some(folder) => Project::new(folder),
            None => Project::around(&env::current_dir()?),
        };
        project.assets = self.assets.unwrap_or(project.assets);
        project.config = self.config;
        project.out = self.out;
        project.deny_warnings = self.deny_warnings;
        project.jobs = self.jobs;
        Ok(project)
    }
}

/// Whether JSON was asked for on a command line that does not parse.
pub fn asks_for_json() -> bool {
    let words: Vec<_> = env::args_os().collect();
    words.iter().any(|word| word == "--format=json")
        || words.windows(2).any(|pair| pair == ["--format", "json"])
}
