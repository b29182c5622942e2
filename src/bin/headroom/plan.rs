//! `headroom plan`.

use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

use headroom::analysis::plan::{self, Search, Space, Tried};
use headroom::scenario::{Place, Problem, Scenario, units};
use headroom::sim;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;

use crate::goals::{GoalReport, write_goals};
use crate::io::{self, Failure, Outcome};
use crate::print::{printable, write_json};

/// Find the cheapest clusters that meet a scenario's goals
#[derive(clap::Args)]
pub struct Args {
    /// A scenario file with a `plan`, or `-` for standard input
    file: PathBuf,
    /// Print JSON, with each plan's scenario
    #[arg(long)]
    json: bool,
    /// The threads to run on, by default one for each core. The answer is the same on any number
    #[arg(long)]
    threads: Option<NonZero<u8>>,
}

/// What `--json` prints. Fields may be added, but none is ever renamed or removed.
#[derive(Serialize)]
struct Answer {
    proved: bool,
    plans: Vec<Found>,
    /// Only when there are no plans.
    nearest: Option<Found>,
}

#[derive(Serialize)]
struct Found {
    cost_per_hour: f64,
    added_cost_per_month: f64,
    /// By group: the nodes beyond those owned.
    add: BTreeMap<String, u32>,
    seeds: u32,
    goals: Vec<GoalReport>,
    scenario: Scenario,
}

pub fn run(args: &Args) -> Outcome {
    let (file, today) = (&args.file, Arc::new(io::read_scenario(&args.file)?));
    io::check(file, &sim::check(&today).problems)?;
    io::check(file, &plan::problems(&today))?;
    let space = Space::new(today.clone()).map_err(|problems| io::fail(file, &problems))?;
    let refuse = |cause: String| io::fail(file, &[Problem::error(Place::Whole, cause)]);
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, |threads| threads.get().into()));
    let search = threads.build().map_err(|error| refuse(error.to_string()))?.install(|| search(space));
    if let Some(problem) = search.problem() {
        return Err(refuse(format!("no candidate runs: {problem}")));
    }
    let plans: Vec<_> = search.plans().into_iter().map(|tried| found(search.space(), tried)).collect();
    let nearest = search.nearest().filter(|_| plans.is_empty()).map(|tried| {
        // The search may not have asked why apps waited.
        let assessment = plan::assess(search.space().scenario(&tried.candidate), false);
        found(search.space(), &Tried { assessment, ..tried.clone() })
    });
    let answer = Answer { proved: search.is_proved(), plans, nearest };
    io::print(|out| {
        if args.json { write_json(out, &answer) } else { write_answer(out, &answer, &today, &search) }
    })?;
    if answer.plans.is_empty() { Err(Failure::GoalMissed) } else { Ok(()) }
}

fn search(space: Space) -> Search {
    let bar = ProgressBar::new(1000)
        .with_style(ProgressStyle::with_template("{bar:30} {msg}").expect("the template is fixed"));
    let search = Search::new(Arc::new(space)).finish(|search, batch| {
        let best = search
            .plans()
            .first()
            .map(|best| format!(", best ${:.2} an hour", best.assessment.cost_per_hour));
        bar.set_position((search.progress().share * 1000.0) as u64);
        bar.set_message(format!("{} run{}", units::count(search.progress().run), best.unwrap_or_default()));
        batch.par_iter().with_max_len(1).map(|trial| search.space().run(trial)).collect()
    });
    bar.finish_and_clear();
    search
}

fn found(space: &Space, Tried { candidate, assessment }: &Tried) -> Found {
    let (scenario, plan) = (space.scenario(candidate), space.plan());
    let owned = |name: &String| plan.owned.get(name).copied().unwrap_or(0);
    Found {
        cost_per_hour: assessment.cost_per_hour,
        added_cost_per_month: assessment.added_per_month,
        add: scenario
            .node_groups
            .iter()
            .map(|group| (group.name.clone(), group.count.saturating_sub(owned(&group.name))))
            .collect(),
        seeds: assessment.seeds,
        goals: plan
            .goals
            .iter()
            .zip(&assessment.goals)
            .map(|(goal, spread)| GoalReport::new(goal, spread))
            .collect(),
        scenario,
    }
}

fn write_answer(
    out: &mut dyn Write,
    answer: &Answer,
    today: &Scenario,
    search: &Search,
) -> std::io::Result<()> {
    let verdict = match (answer.plans.is_empty(), answer.proved) {
        (false, true) => "Plan 1 is proved the cheapest",
        (false, false) => "These are the best plans found, not proved the cheapest",
        (true, true) => "No candidate meets the goals",
        (true, false) => "No plan was found, though not every candidate was ruled out",
    };
    let (size, run) = (units::number(search.space().size(), 0), units::count(search.progress().run));
    writeln!(out, "{verdict}. Of {size} candidates, {run} had to be run.")?;
    let titles = (1..).map(|number| format!("Plan {number}"));
    for (title, found) in
        titles.zip(&answer.plans).chain(answer.nearest.iter().map(|found| ("The nearest".to_owned(), found)))
    {
        let seeds = if found.seeds > 1 { format!(", over {} seeds", found.seeds) } else { String::new() };
        let added = units::number(found.added_cost_per_month, 0);
        writeln!(
            out,
            "\n{title}: ${added} a month to add, ${:.2} an hour in all{seeds}",
            found.cost_per_hour
        )?;
        for line in plan::changes(today, &found.scenario) {
            writeln!(out, "  {}", printable(&line))?;
        }
        write_goals(out, &found.goals)?;
    }
    writeln!(out, "\n{}", plan::NOT_SIZED)
}
