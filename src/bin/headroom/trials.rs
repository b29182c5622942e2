//! `headroom run --seeds`: the chance of missing each goal.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use headroom::analysis::plan::chance::{Chance, NOTHING_VARIES, TrialRun};
use headroom::editing::Quantity;
use headroom::scenario::{Place, Problem, Scenario, Seconds, Severity, limits, units};
use rayon::prelude::*;

use crate::io::{self, Outcome};
use crate::print::write_table;
use crate::progress::{Progress, is_interrupted};
use crate::question_flags::percent;

/// The trials, and what varies in them in place of the scenario's `variation`.
#[derive(clap::Args)]
#[group(id = "trials")]
pub struct Args {
    /// Run the scenario with this many seeds, starting from its own, and print the chance of missing each goal
    #[arg(long, value_name = "N", conflicts_with_all = ["decisions", "series"], value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::TRIALS)))]
    pub seeds: Option<u32>,
    /// The standard deviation of each app's input size, such as 10%
    #[arg(long, value_name = "PERCENT", value_parser = percent, requires = "seeds")]
    vary_input: Option<f64>,
    /// The standard deviation of each day's input size, which applies to all the apps of that day
    #[arg(long, value_name = "PERCENT", value_parser = percent, requires = "seeds")]
    vary_days: Option<f64>,
    /// The mean time by which apps are submitted late, such as 5m
    #[arg(long, value_name = "TIME", value_parser = time, requires = "seeds")]
    vary_arrivals: Option<Seconds>,
    /// How often each node fails in a year
    #[arg(long, value_name = "N", requires = "seeds")]
    node_failures: Option<f64>,
}

fn time(text: &str) -> Result<Seconds, String> {
    Quantity::whole("s").range(0.0, limits::DURATION_S.into()).read(text).map(|seconds| seconds as Seconds)
}

impl Args {
    pub fn vary(&self, scenario: &mut Scenario) {
        let own = &mut scenario.variation;
        own.input_percent = self.vary_input.unwrap_or(own.input_percent);
        own.daily_input_percent = self.vary_days.unwrap_or(own.daily_input_percent);
        own.delay_s = self.vary_arrivals.unwrap_or(own.delay_s);
        own.node_failures_per_year = self.node_failures.unwrap_or(own.node_failures_per_year);
    }
}

/// Runs the trials on every core. After Ctrl-C, those that are done count.
pub fn run(file: &Path, scenario: &Scenario, seeds: u32) -> Outcome<Chance> {
    let (progress, done) = (Progress::start(), AtomicU32::new(0));
    let trial = |index: u32| {
        let mut run = match TrialRun::new(scenario, index) {
            Ok(run) => run,
            Err(cause) => return Some(Err(cause)),
        };
        let trial =
            std::iter::repeat_with(|| run.step()).take_while(|_| !is_interrupted()).flatten().next()?;
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        progress.update(f64::from(done) / f64::from(seeds), &units::plural(done, "trial"));
        Some(Ok(trial))
    };
    let trials: Result<Vec<_>, String> =
        (0..seeds).into_par_iter().filter(|_| !is_interrupted()).filter_map(trial).collect();
    drop(progress);
    let chance = Chance::of(
        scenario,
        &trials.map_err(|cause| io::fail(file, &[Problem::error(Place::Whole, cause)]))?,
    );
    let warn = |message: &str| io::report(file, &[Problem::new(Severity::Warning, Place::Whole, message)]);
    if !chance.is_random {
        warn(&format!("{NOTHING_VARIES} Give it a `variation`, or add --vary-input 10%."));
    }
    if scenario.plan.as_ref().is_none_or(|plan| plan.goals.is_empty()) {
        warn("The scenario has no goals, so there is no chance of missing one.");
    }
    Ok(chance)
}

pub fn write(out: &mut dyn Write, scenario: &Scenario, chance: &Chance) -> std::io::Result<()> {
    write_table(
        out,
        &format!("The chance of a miss, from {}", units::plural(chance.trials, "trial")),
        &chance.table(scenario),
        true,
    )?;
    chance.shared_times.iter().try_for_each(|shared| writeln!(out, "\n{}", shared.sentence()))
}
