//! The `tilekiln` command: parses the arguments, runs a subcommand and prints its result.

mod arguments;
mod commands;
mod edit;
mod github;
mod print;
mod progress;
mod saves;
mod watch;

use std::error::Error;
use std::process::ExitCode;

use clap::Parser;
use tilekiln::Report;

use arguments::{Arguments, Command, Format};
use print::Printer;

/// A large project makes millions of small allocations, on every core.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXIT_ART_HAS_ERRORS: u8 = 1;
const EXIT_COULD_NOT_RUN: u8 = 2;

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(usage) if usage.use_stderr() && arguments::asks_for_json() => {
            Printer { format: Format::Json, project: ".".into() }.error(&usage);
            return EXIT_COULD_NOT_RUN.into();
        }
        Err(usage) => usage.exit(),
    };
    let mut printer = Printer { format: arguments.options.format, project: ".".into() };
    run(arguments, &mut printer).unwrap_or_else(|error| {
        printer.error(&*error);
        EXIT_COULD_NOT_RUN.into()
    })
}

/// Runs the subcommand and prints its result. Sets the printer's project root, so that the caller
/// can print an error with the right paths.
fn run(arguments: Arguments, printer: &mut Printer) -> Result<ExitCode, Box<dyn Error>> {
    let project = arguments.options.project()?;
    printer.project.clone_from(&project.root);
    let outcome = match arguments.command {
        Command::Build { timings } => commands::build(&project, timings)?,
        Command::Check => project.check()?.into(),
        Command::Watch { poll } => match watch::run(&project, poll, printer)? {},
        Command::Edit(edit) => match edit::run(&project, &edit)? {},
        Command::Completions { shell } => commands::completions(shell),
        Command::Init(init) => commands::init(&project, &init)?,
        Command::Accept { globs, new, theme } => commands::accept(&project, globs, new, theme)?,
        Command::Ids(ids) => commands::ids(&project, ids)?,
        Command::Fix { dry_run } => commands::fix(&project, dry_run)?,
        Command::Template(template) => commands::template(&project, template)?,
        Command::Draw(draw) => commands::draw(&project, draw)?,
        Command::Explain { rule } => commands::explain(rule.as_deref())?,
    };
    printer.outcome(&outcome)?;
    let has_errors = outcome.report.as_ref().is_some_and(Report::has_errors);
    Ok(if has_errors { EXIT_ART_HAS_ERRORS.into() } else { ExitCode::SUCCESS })
}
