//! Goals as `run` and `plan` print them.

use std::io::{self, Write};

use headroom::analysis::plan::chance::{Chance, GoalChance};
use headroom::analysis::plan::{self, GoalRange};
use headroom::scenario::{Goal, Scenario, Seconds, units};
use headroom::sim::Run;
use serde::Serialize;

use crate::print::printable;

/// Of more goals than this, those that are met are only counted.
const MOST_LISTED: usize = 25;

/// What `--json` prints of a goal. Fields may be added, but none is ever renamed or removed.
#[derive(Serialize)]
pub struct GoalReport {
    goal: Goal,
    pub met: bool,
    /// False for the deadline of a job that is not scheduled within the run. It is then not missed, so `met` is true.
    due: bool,
    /// The worst of all runs, in the goal's unit; null for never.
    value: Option<f64>,
    best_value: Option<f64>,
    /// For a goal on a time: the seconds to spare in the worst run, below 0 if it is late.
    margin_s: Option<f64>,
    cause: Option<String>,
    /// When nodes were lost in the worst run.
    nodes_lost_at_s: Option<Seconds>,
    #[serde(flatten)]
    trials: Option<Trials>,
    #[serde(skip)]
    shown: String,
    #[serde(skip)]
    explanation: String,
}

/// What `--seeds` adds.
#[derive(Serialize)]
struct Trials {
    met_share: f64,
    met_share_interval: [f64; 2],
    occasions: u32,
    missed: u32,
    median_value: Option<f64>,
    p95_value: Option<f64>,
    worst_value: Option<f64>,
    worst_seed: u64,
}

impl GoalReport {
    pub fn new(goal: &Goal, range: &GoalRange) -> Self {
        Self {
            goal: goal.clone(),
            met: range.worst.is_met,
            due: !range.worst.is_not_due(),
            value: range.worst.value,
            best_value: range.best,
            margin_s: plan::margin::margin_s(goal, range),
            cause: Some(range.worst.cause.clone()).filter(|cause| !cause.is_empty()),
            nodes_lost_at_s: range.nodes_lost_at_s,
            trials: None,
            shown: plan::show_range(goal, range),
            explanation: plan::explain(range),
        }
    }

    /// What many runs made of each of their scenario's goals.
    pub fn of_chance(scenario: &Scenario, chance: &Chance) -> Vec<Self> {
        let report = |(goal, of): (&Goal, &GoalChance)| {
            let [best, median_value, p95_value, worst_value] = of.values;
            let report = Self::new(goal, &GoalRange { best, ..of.result.clone().into() });
            let trials = Trials {
                met_share: of.met_share,
                met_share_interval: of.met_interval,
                occasions: of.result.occasions,
                missed: of.result.missed,
                median_value,
                p95_value,
                worst_value,
                worst_seed: of.worst_seed,
            };
            let explanation = format!("{} {}", of.sentence(goal), report.explanation).trim_end().to_owned();
            Self { trials: Some(trials), explanation, ..report }
        };
        scenario.plan.iter().flat_map(|plan| &plan.goals).zip(&chance.goals).map(report).collect()
    }

    /// What one run made of each of its scenario's goals.
    pub fn of_run(scenario: &Scenario, run: &Run) -> Vec<Self> {
        let goals = scenario.plan.iter().flat_map(|plan| &plan.goals).zip(plan::judge(scenario, run));
        goals.map(|(goal, result)| Self::new(goal, &result.into())).collect()
    }
}

pub fn write_goals(out: &mut dyn Write, goals: &[GoalReport]) -> io::Result<()> {
    let is_listed = |report: &&GoalReport| goals.len() <= MOST_LISTED || !report.met || !report.due;
    for report in goals.iter().filter(is_listed) {
        let verdict = match (report.due, report.met) {
            (false, _) => "n/a",
            (_, true) => "met",
            (_, false) => "MISSED",
        };
        let stop = if report.explanation.is_empty() { "" } else { ". " };
        let line = format!("{}: {}{stop}{}", plan::describe(&report.goal), report.shown, report.explanation);
        writeln!(out, "  {:6}  {}", verdict, printable(&line))?;
    }
    let others = goals.iter().filter(|report| !is_listed(report)).count() as u64;
    if others > 0 {
        writeln!(out, "  {:6}  {}, which --json lists", "met", units::plural(others, "goal"))?;
    }
    Ok(())
}
