//! The `tilekiln` command.

mod arguments;
mod print;

use std::error::Error;
use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command, Format};

const ART_HAS_ERRORS: u8 = 1;
const COULD_NOT_RUN: u8 = 2;

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(usage) if usage.use_stderr() && arguments::asks_for_json() => {
            print::error(&usage, Format::Json);
            return COULD_NOT_RUN.into();
        }
        Err(usage) => usage.exit(),
    };
    let format = arguments.options.format;
    run(arguments).unwrap_or_else(|error| {
        print::error(&error, format);
        COULD_NOT_RUN.into()
    })
}

fn run(Arguments { command, options }: Arguments) -> Result<ExitCode, Box<dyn Error>> {
    let format = options.format;
    let project = options.project()?;
    let report = match command {
        Command::Build => project.build()?,
        Command::Check => project.check()?,
    };
    print::report(&report, format);
    Ok(if report.has_errors() { ART_HAS_ERRORS.into() } else { ExitCode::SUCCESS })
}
