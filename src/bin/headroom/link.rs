//! `headroom link`.

use std::path::PathBuf;

use headroom::formats::public_link;
use headroom::scenario::{Place, Problem, Severity, validate};

use crate::io::{self, Outcome};

/// Print the URL fragment (from `#` on) that opens a scenario in the page
#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, or `-` for standard input
    file: PathBuf,
}

pub fn run(args: &Args) -> Outcome {
    let scenario = io::read_scenario(&args.file)?;
    io::check(&args.file, &validate(&scenario))?;
    if public_link::has_private_words(&scenario) {
        io::report(&args.file, &[Problem::new(Severity::Note, Place::Whole, public_link::NOTICE)]);
    }
    let fragment =
        public_link::encode(&scenario.into()).map_err(|problem| io::fail(&args.file, &[problem]))?;
    io::print(|out| writeln!(out, "{fragment}"))
}
