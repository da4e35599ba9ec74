//! The command, as scripts and people run it.

#[cfg(unix)]
mod advice;
mod draw;
mod edit;
mod mishaps;
mod output;
mod released;
mod tools;
mod watch;

use std::process::Command;

use serde_json::Value;
use tilekiln_testkit::Studio;

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}", self.stdout))
    }
}

fn command(studio: &Studio, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilekiln"));
    command
        .current_dir(studio.path(""))
        .args(arguments.split(' '))
        .env_remove("GITHUB_STEP_SUMMARY");
    command
}

fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap(), stdout, stderr }
}

fn run(studio: &Studio, arguments: &str) -> Ran {
    finish(&mut command(studio, arguments))
}
