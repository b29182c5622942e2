//! Runs one scenario under all of its plan's conditions and seeds, and holds each run to the goals.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Reading, conditions, cost, goals};
use crate::scenario::{Figure, Plan, Scenario};
use crate::sim::{Recorder, Run, Simulation};

const DEFAULT_SEEDS: u32 = 5;
/// How often in a run it is asked whether a goal is lost.
const LOOKS: u32 = 48;

/// What several runs made of one goal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub best: Option<f64>,
    pub worst: Reading,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub is_met: bool,
    /// Of all nodes, on average over the run and the seeds.
    pub cost_per_hour: f64,
    /// Of the nodes that are not already owned.
    pub added_per_month: f64,
    /// By goal. Empty if it was given up or does not run.
    pub goals: Vec<Spread>,
    /// The seeds under which it ran to the end.
    pub seeds: u32,
    /// Why it does not run at all.
    pub problem: Option<String>,
}

impl Assessment {
    /// How far it is from meeting its goals: up to 1 for each. None if it was not run to the end.
    pub fn shortfall(&self, plan: &Plan) -> Option<f64> {
        let short =
            |(spread, goal): (&Spread, &crate::scenario::Goal)| match (spread.worst.value, goal.bound()) {
                _ if spread.worst.is_met => 0.0,
                (Some(value), Some((_, most))) => (value - most) / (value + 1.0),
                _ => 1.0,
            };
        (self.seeds > 0).then(|| self.goals.iter().zip(&plan.goals).map(short).sum())
    }

    fn take(&mut self, readings: Vec<Reading>) {
        if self.goals.is_empty() {
            self.goals = readings
                .iter()
                .map(|reading| Spread { best: reading.value, worst: reading.clone() })
                .collect();
        }
        let size = |value: Option<f64>| value.unwrap_or(f64::INFINITY);
        for (spread, reading) in self.goals.iter_mut().zip(readings) {
            if size(reading.value) < size(spread.best) {
                spread.best = reading.value;
            }
            if size(reading.value) > size(spread.worst.value) {
                spread.worst = reading;
            }
        }
    }
}

/// Assesses a scenario against its own plan. If it `may_give_up`, it stops as soon as a goal is lost, and
/// does not ask why apps wait.
pub fn assess(mut scenario: Scenario, may_give_up: bool) -> Assessment {
    let plan = scenario.plan.clone().unwrap_or_default();
    conditions::grow(&mut scenario, &plan);
    let least =
        scenario.node_groups.iter().map(|group| cost::least_per_hour(group, scenario.duration_s)).sum();
    let mut scenario = Arc::new(scenario);
    let mut assessment = run_all(&mut scenario, &plan, may_give_up).unwrap_or_else(|problem| Assessment {
        problem,
        cost_per_hour: least,
        ..Assessment::default()
    });
    assessment.cost_per_hour = cost::micros(assessment.cost_per_hour) as f64 / 1e6;
    assessment.added_per_month = cost::added_per_month(&scenario, assessment.cost_per_hour);
    assessment
}

/// The error is why it does not run, or nothing if it was given up.
fn run_all(
    scenario: &mut Arc<Scenario>,
    plan: &Plan,
    may_give_up: bool,
) -> Result<Assessment, Option<String>> {
    let seeds = if conditions::has_chance(scenario) { plan.seeds.unwrap_or(DEFAULT_SEEDS).max(1) } else { 1 };
    let mut assessment = Assessment { seeds, ..Assessment::default() };
    for turn in 0..seeds {
        if turn > 0 {
            Arc::make_mut(scenario).seed = scenario.seed.wrapping_add(1);
        }
        let whole = run(scenario, may_give_up)?;
        assessment.cost_per_hour += cost::per_hour(scenario, &whole) / f64::from(seeds);
        let readings = goals::judge(scenario, &whole);
        assessment.take(readings.clone());
        if let Some(damaged) = conditions::with_nodes_down(scenario, plan, &whole).map(Arc::new) {
            let after_loss = goals::judge(&damaged, &run(&damaged, may_give_up)?).into_iter();
            // Nodes that are down are still paid for.
            let paid = after_loss.zip(readings).zip(&plan.goals).map(|((damaged, whole), goal)| {
                match goal.bound() {
                    Some((Figure::Budget, _)) => whole,
                    _ => Reading { cause: format!("With nodes down: {}", damaged.cause), ..damaged },
                }
            });
            assessment.take(paid.collect());
        }
        assessment.is_met = assessment.goals.iter().all(|spread| spread.worst.is_met);
        if may_give_up && !assessment.is_met && turn + 1 < seeds {
            return Err(None);
        }
    }
    assessment
        .goals
        .iter_mut()
        .filter(|spread| spread.worst.is_met)
        .for_each(|spread| spread.worst.cause.clear());
    Ok(assessment)
}

fn run(scenario: &Arc<Scenario>, may_give_up: bool) -> Result<Run, Option<String>> {
    let mut simulation =
        Simulation::new(scenario.clone()).map_err(|problems| problems.first().map(ToString::to_string))?;
    let mut recorder = Recorder::new(&simulation);
    if may_give_up {
        recorder.ask_no_reasons();
    }
    while !simulation.is_done() {
        simulation.run_until(simulation.next_s() + scenario.duration_s / LOOKS, &mut recorder);
        if may_give_up && !simulation.is_done() && goals::is_lost(scenario, recorder.run()) {
            return Err(None);
        }
    }
    Ok(recorder.finish())
}
