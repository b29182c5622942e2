//! The `headroom` command: the page's engine, for scripts and CI.

mod answer;
mod check;
mod compare;
mod export;
mod goals;
mod import;
mod io;
mod late;
mod link;
mod machines;
mod migrate;
mod modelled;
mod node_flags;
mod paths;
mod plan;
mod plan_report;
mod print;
mod progress;
mod question_flags;
mod questions;
mod report;
mod run;
mod series;
mod set;
mod size;
mod study;
mod trials;
mod upgrade;
mod why;

use std::process::ExitCode;

use clap::Parser;

/// Shows what a Hadoop YARN cluster will do before anyone changes it.
#[derive(Parser)]
#[command(name = "headroom", version, after_help = EXIT_STATUS)]
enum Command {
    Run(run::Args),
    Check(check::Args),
    Why(why::Args),
    Set(set::Args),
    Compare(compare::Args),
    Upgrade(upgrade::Args),
    Migrate(migrate::Args),
    Plan(plan::Args),
    Size(size::Args),
    Report(plan_report::Args),
    Import(import::Args),
    Export(export::Args),
    Link(link::Args),
    Machines(machines::Args),
}

const EXIT_STATUS: &str = "Exit status: 0, or 1 for bad input or a refused configuration, 2 for bad usage, \
    3 for a missed goal, 130 after Ctrl-C.";

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(args) => run::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Why(args) => why::run(&args),
        Command::Set(args) => set::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Upgrade(args) => upgrade::run(&args),
        Command::Migrate(args) => migrate::run(&args),
        Command::Plan(args) => plan::run(&args),
        Command::Size(args) => size::run(&args),
        Command::Report(args) => plan_report::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Link(args) => link::run(&args),
        Command::Machines(args) => machines::run(&args),
    };
    outcome.map_or_else(io::Failure::exit_code, |()| ExitCode::SUCCESS)
}
