//! A migration under way. It is made a little at a time, so that it can be watched and stopped.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::comparison::{self, Comparison};
use super::convert::{Approach, Conversion};
use super::gaps::{self, Gap};
use super::today::Today;
use super::tuning::Search;
use crate::config::{self, Config, queue_key};
use crate::scenario::{Place, Problem, Properties, Scenario, Seconds};
use crate::sim::{self, Recorder, Run, Simulation};

/// The simulated seconds that one call of [`Migration::step`] runs.
const STRIDE_S: Seconds = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The version of Hadoop to go to, if not the scenario's own.
    pub version: Option<String>,
    /// Settings that are already converted, to be compared as they are.
    pub own: Option<Properties>,
}

enum Stage {
    /// The scenario runs as it is, with these settings.
    Today(Box<Config>),
    Tuning(Box<Today>, Box<Search>),
    /// So many gaps have their cost.
    Costs(Box<Today>, Box<Search>, usize),
    Failed(Vec<Problem>),
}

pub struct Migration {
    scenario: Arc<Scenario>,
    request: Request,
    stage: Stage,
    running: Option<(Simulation, Recorder)>,
    gaps: Vec<Gap>,
    /// Why Hadoop would refuse the first settings that it would.
    refusal: Vec<Problem>,
    runs: u32,
}

fn error(cause: impl Into<String>) -> Vec<Problem> {
    vec![Problem::error(Place::Whole, cause)]
}

fn start(scenario: Arc<Scenario>) -> Result<(Simulation, Recorder), Vec<Problem>> {
    let simulation = Simulation::new(scenario)?;
    let mut recorder = Recorder::new(&simulation);
    recorder.ask_no_reasons();
    Ok((simulation, recorder))
}

impl Migration {
    /// Fails unless the scenario runs, and runs the Fair Scheduler.
    pub fn new(scenario: Arc<Scenario>, request: Request) -> Result<Self, Vec<Problem>> {
        let config::Checked { config, mut problems } = sim::check(&scenario);
        problems.retain(Problem::stops_run);
        let config = config.ok_or(problems)?;
        if config.fair.is_none() {
            return Err(error(
                "this scenario already runs the Capacity Scheduler, so there is nothing to migrate",
            ));
        } else if request.own.as_ref().is_some_and(|own| !own.contains_key(&queue_key("root", "queues"))) {
            return Err(error(
                "the files to compare list no queues; give the capacity-scheduler.xml that fs2cs wrote",
            ));
        }
        let (running, stage) = (Some(start(scenario.clone())?), Stage::Today(Box::new(config)));
        Ok(Self { scenario, request, stage, running, gaps: Vec::new(), refusal: Vec::new(), runs: 0 })
    }

    /// Does a little more, and says whether all is done.
    pub fn step(&mut self) -> bool {
        let Some((simulation, recorder)) = &mut self.running else { return !self.start_next() };
        simulation.run_until(simulation.next_s().saturating_add(STRIDE_S), recorder);
        if simulation.is_done() {
            let run = self.running.take().map(|(_, recorder)| recorder.finish());
            self.record(run);
        }
        false
    }

    /// The runs that have ended.
    pub fn runs(&self) -> u32 {
        self.runs
    }

    /// An estimate of the part that is done.
    pub fn share(&self) -> f64 {
        match &self.stage {
            Stage::Today(_) => 0.0,
            Stage::Tuning(_, search) => 0.9 * search.share(),
            Stage::Costs(_, _, known) => 0.9 + 0.1 * *known as f64 / self.gaps.len().max(1) as f64,
            Stage::Failed(_) => 1.0,
        }
    }

    /// The best scenario so far beside today's, once there is one; or why there will be none.
    pub fn result(&self) -> Result<Option<(&Scenario, Comparison)>, &[Problem]> {
        let (today, search) = match &self.stage {
            Stage::Today(_) => return Ok(None),
            Stage::Tuning(today, search) | Stage::Costs(today, search, _) => (today, search),
            Stage::Failed(problems) => return Err(problems),
        };
        let Some(best) = &search.best else { return Ok(None) };
        let mut comparison = Comparison::new(today, best, &self.gaps);
        if search.was_cut_short() {
            comparison
                .notes
                .push("The search reached its limit on runs, so a closer tuning may exist.".to_owned());
        }
        Ok(Some((&best.conversion.scenario, comparison)))
    }

    /// Says whether there is anything more to do.
    fn start_next(&mut self) -> bool {
        let scenario = match &mut self.stage {
            Stage::Tuning(today, search) => search.next_scenario(today),
            Stage::Costs(today, _, known) => match self.gaps.get(*known) {
                Some(gap) => gap.scenario_without(today),
                None => return false,
            },
            Stage::Today(_) | Stage::Failed(_) => return false,
        };
        match scenario.map(|scenario| start(Arc::new(scenario))) {
            Some(Ok(running)) => self.running = Some(running),
            Some(Err(mut problems)) => {
                problems.retain(Problem::stops_run);
                if self.refusal.is_empty() {
                    self.refusal = problems;
                }
                self.record(None);
            }
            None if matches!(self.stage, Stage::Tuning(..)) => self.end_tuning(),
            None => self.record(None),
        }
        true
    }

    fn record(&mut self, run: Option<Run>) {
        self.runs += u32::from(run.is_some());
        match &mut self.stage {
            Stage::Today(config) => {
                let today = Today::new(self.scenario.clone(), Config::clone(config), run.unwrap_or_default());
                self.stage =
                    today.map_or_else(|cause| Stage::Failed(error(cause)), |today| self.tuning(today));
            }
            Stage::Tuning(today, search) => search.record(today, run),
            Stage::Costs(today, search, known) => {
                let cost = &mut self.gaps[*known].cost;
                match run.zip(search.best.as_ref()) {
                    Some((without, best)) => *cost = comparison::cost(&today.run, &without, &best.run),
                    None if cost.is_empty() => {
                        "Not known: the Fair Scheduler cannot be simulated without this setting."
                            .clone_into(cost)
                    }
                    None => {}
                }
                *known += 1;
            }
            Stage::Failed(_) => {}
        }
    }

    fn tuning(&self, today: Today) -> Stage {
        let version = self.request.version.as_deref();
        let starts = match &self.request.own {
            Some(own) => vec![Conversion::of_own(&today, version, own)],
            None => Approach::all(&today)
                .into_iter()
                .map(|approach| Conversion::new(&today, version, approach))
                .collect(),
        };
        let search = Search::new(&today, starts, self.request.own.is_none());
        Stage::Tuning(Box::new(today), Box::new(search))
    }

    fn end_tuning(&mut self) {
        let failed = Stage::Failed(std::mem::take(&mut self.refusal));
        let Stage::Tuning(today, search) = std::mem::replace(&mut self.stage, failed) else { return };
        let Some(best) = &search.best else { return };
        let scenario = &best.conversion.scenario;
        let after = config::load_in(scenario, &scenario.properties).config;
        self.gaps =
            after.map(|after| gaps::find(&today, &best.conversion, &after, &best.run)).unwrap_or_default();
        self.stage = Stage::Costs(today, search, 0);
    }
}
