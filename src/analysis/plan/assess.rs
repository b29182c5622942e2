//! Runs one scenario under all of its plan's conditions and seeds, and holds each run to the goals.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Reading, conditions, cost, goals};
use crate::scenario::{Figure, Goal, GroupEvent, Plan, Scenario};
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
    /// By group: its events in the first run with nodes down, if there is one.
    pub events: Vec<Vec<GroupEvent>>,
}

impl Assessment {
    /// How far it is from meeting its goals: up to 1 for each. None if it was not run to the end.
    pub fn shortfall(&self, plan: &Plan) -> Option<f64> {
        let short = |(spread, goal): (&Spread, &Goal)| match (spread.worst.value, goal.bound()) {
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
pub fn assess(scenario: Scenario, may_give_up: bool) -> Assessment {
    let mut assessor = Assessor::new(scenario, may_give_up);
    loop {
        if let Some(assessment) = assessor.step() {
            return assessment;
        }
    }
}

/// [`assess`] in steps, so that a worker can be stopped between them.
pub struct Assessor {
    /// With its growth, and the seed whose turn it is.
    scenario: Arc<Scenario>,
    plan: Plan,
    may_give_up: bool,
    so_far: Assessment,
    seeds_left: u32,
    running: Option<(Simulation, Recorder)>,
    /// During the run with nodes down: its scenario, and the readings of the run without the loss.
    damaged: Option<(Arc<Scenario>, Vec<Reading>)>,
}

/// Why a scenario does not run, or nothing if it was given up.
type Halt = Option<String>;

impl Assessor {
    pub fn new(mut scenario: Scenario, may_give_up: bool) -> Self {
        let plan = scenario.plan.clone().unwrap_or_default();
        conditions::grow(&mut scenario, &plan);
        let seeds =
            if conditions::has_chance(&scenario) { plan.seeds.unwrap_or(DEFAULT_SEEDS).max(1) } else { 1 };
        Self {
            scenario: Arc::new(scenario),
            plan,
            may_give_up,
            so_far: Assessment { seeds, ..Assessment::default() },
            seeds_left: seeds,
            running: None,
            damaged: None,
        }
    }

    /// Runs a small part of one run. The last step gives the assessment.
    pub fn step(&mut self) -> Option<Assessment> {
        let mut assessment = match self.advance() {
            Ok(()) if self.seeds_left > 0 => return None,
            Ok(()) => std::mem::take(&mut self.so_far),
            Err(problem) => {
                let least = |group| cost::least_per_hour(group, self.scenario.duration_s);
                let cost_per_hour = self.scenario.node_groups.iter().map(least).sum();
                Assessment { problem, cost_per_hour, ..Assessment::default() }
            }
        };
        for spread in assessment.goals.iter_mut().filter(|spread| spread.worst.is_met) {
            spread.worst.cause.clear();
        }
        assessment.cost_per_hour = cost::micros(assessment.cost_per_hour) as f64 / 1e6;
        assessment.added_per_month = cost::added_per_month(&self.scenario, assessment.cost_per_hour);
        Some(assessment)
    }

    fn advance(&mut self) -> Result<(), Halt> {
        let scenario = self.damaged.as_ref().map_or(&self.scenario, |(damaged, _)| damaged);
        let (simulation, recorder) = match &mut self.running {
            Some(running) => running,
            idle => idle.insert(begin(scenario, self.may_give_up)?),
        };
        if !simulation.is_done() {
            simulation.run_until(simulation.next_s() + scenario.duration_s / LOOKS, recorder);
        }
        if !simulation.is_done() {
            let is_hopeless = self.may_give_up && goals::is_lost(scenario, recorder.run());
            return if is_hopeless { Err(None) } else { Ok(()) };
        }
        let run = self.running.take().ok_or(None)?.1.finish();
        match self.damaged.take() {
            None => self.take_whole(&run),
            Some((damaged, whole)) => self.take_damaged(goals::judge(&damaged, &run), whole),
        }
        if self.damaged.is_some() { Ok(()) } else { self.end_seed() }
    }

    fn take_whole(&mut self, run: &Run) {
        self.so_far.cost_per_hour += cost::per_hour(&self.scenario, run) / f64::from(self.so_far.seeds);
        let readings = goals::judge(&self.scenario, run);
        self.so_far.take(readings.clone());
        if let Some(damaged) = conditions::with_nodes_down(&self.scenario, &self.plan, run) {
            if self.so_far.events.is_empty() {
                self.so_far.events = damaged.node_groups.iter().map(|group| group.events.clone()).collect();
            }
            self.damaged = Some((Arc::new(damaged), readings));
        }
    }

    fn take_damaged(&mut self, after_loss: Vec<Reading>, whole: Vec<Reading>) {
        let readings = after_loss.into_iter().zip(whole).zip(&self.plan.goals);
        let paid = readings.map(|((damaged, whole), goal)| match goal.bound() {
            // Nodes that are down are still paid for.
            Some((Figure::Budget, _)) => whole,
            _ => Reading { cause: format!("With nodes down: {}", damaged.cause), ..damaged },
        });
        self.so_far.take(paid.collect());
    }

    fn end_seed(&mut self) -> Result<(), Halt> {
        self.so_far.is_met = self.so_far.goals.iter().all(|spread| spread.worst.is_met);
        self.seeds_left -= 1;
        if self.seeds_left > 0 {
            if self.may_give_up && !self.so_far.is_met {
                return Err(None);
            }
            Arc::make_mut(&mut self.scenario).seed = self.scenario.seed.wrapping_add(1);
        }
        Ok(())
    }
}

fn begin(scenario: &Arc<Scenario>, may_give_up: bool) -> Result<(Simulation, Recorder), Halt> {
    let simulation =
        Simulation::new(scenario.clone()).map_err(|problems| problems.first().map(ToString::to_string))?;
    let mut recorder = Recorder::new(&simulation);
    if may_give_up {
        recorder.ask_no_reasons();
    }
    Ok((simulation, recorder))
}
