//! The `headroom` command: the page's engine, for scripts and CI.

mod io;
mod link;

use std::process::ExitCode;

use clap::Parser;

/// Shows what a Hadoop YARN cluster will do before anyone changes it.
#[derive(Parser)]
#[command(name = "headroom", version, after_help = EXIT_STATUS)]
enum Command {
    Link(link::Args),
}

const EXIT_STATUS: &str =
    "Exit status: 0, or 1 for bad input or a refused configuration, 2 for bad usage, 3 for a missed goal.";

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Link(args) => link::run(&args),
    };
    outcome.map_or_else(io::Failure::exit_code, |()| ExitCode::SUCCESS)
}
