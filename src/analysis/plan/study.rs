//! A question under way, and the results that it has so far.
//!
//! A [`Method`] is a plain function of those results. It is called again from its start as more come in, and gets as
//! far as they allow; what it looked for and lacked is run next. So parts that do not depend on each other run side
//! by side, an answer can be given at any time, and the final one is the same on any number of threads.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::assess::{Assessment, Assessor};
use super::chance;
use super::growth::tasks;
use super::inquiry::is_of_goals_or_conditions;
use super::lateness::Lateness;
use super::problems::problems;
use super::search::{DEFAULT_MAX_CANDIDATES, Tried};
use super::space::{Candidate, Trial};
use crate::analysis::costs::Costs;
use crate::scenario::{Place, Problem, Scenario};

/// A small scenario may be run for as many tasks as this in all, which takes a few seconds.
const FEW_SECONDS_IN_TASKS: f64 = 4e6;
/// What a run, a node and an app each take, in the time of a task.
const RUN_IN_TASKS: f64 = 500.0;
const NODE_OR_APP_IN_TASKS: f64 = 10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TrialResult {
    Goals(Assessment),
    Costs(Costs),
    /// One of the seeds from which the chance of a miss is told.
    Seed(chance::Trial),
    /// None if the run has no such app.
    Late(Option<Box<Lateness>>),
}

/// A trial under way. Each call runs a small part of it, and the last gives its result.
pub type Steps = Box<dyn FnMut() -> Option<TrialResult>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// An estimate of the part that is done.
    pub share: f64,
    /// The best so far, in a sentence, once there is any.
    pub best: String,
}

/// How a question is answered.
pub trait Method: Send + Sync {
    /// The scenario that a candidate stands for. Its plan's conditions are not applied.
    fn scenario(&self, candidate: &[u32]) -> Scenario;

    /// Looks up all the results that it needs next.
    fn explore(&self, results: &mut Results) -> Status;

    fn begin(&self, trial: &Trial) -> Steps {
        let mut assessor = Assessor::new(self.scenario(&trial.candidate), trial.may_give_up);
        Box::new(move || assessor.step().map(TrialResult::Goals))
    }
}

/// The results so far, as one call of a method reads them.
pub struct Results<'a> {
    known: &'a BTreeMap<Trial, TrialResult>,
    read: BTreeSet<&'a Trial>,
    lacking: Vec<Trial>,
    runs: f64,
}

impl<'a> Results<'a> {
    /// A trial's result. One that is lacking is run next.
    pub fn result(&mut self, candidate: Candidate, may_give_up: bool) -> Option<&'a TrialResult> {
        let trial = Trial { candidate, may_give_up };
        let Some((trial, result)) = self.known.get_key_value(&trial) else {
            self.lacking.push(trial);
            return None;
        };
        if self.read.insert(trial) {
            self.runs += if let TrialResult::Goals(assessment) = result { assessment.runs } else { 1.0 };
        }
        Some(result)
    }

    /// The same, for a trial that is held to the goals.
    pub fn get(&mut self, candidate: Candidate, may_give_up: bool) -> Option<&'a Assessment> {
        match self.result(candidate, may_give_up)? {
            TrialResult::Goals(assessment) => Some(assessment),
            _ => None,
        }
    }

    /// A candidate as it was run to the end, with the reasons for which apps waited.
    pub fn whole(&mut self, candidate: Candidate) -> Option<Tried> {
        Some(Tried { assessment: self.get(candidate.clone(), false)?.clone(), candidate })
    }

    /// The results of trials that can run side by side, once all are in.
    pub fn all(&mut self, candidates: Vec<Candidate>, may_give_up: bool) -> Option<Vec<&'a Assessment>> {
        let results: Vec<_> =
            candidates.into_iter().map(|candidate| self.get(candidate, may_give_up)).collect();
        results.into_iter().collect()
    }

    /// The whole runs that the results read so far took.
    pub fn runs(&self) -> f64 {
        self.runs
    }

    /// The trials that have been read so far.
    pub fn trials(&self) -> u32 {
        self.read.len() as u32
    }

    /// Whether all that has been looked for so far was there.
    pub fn is_complete(&self) -> bool {
        self.lacking.is_empty()
    }
}

pub struct Study {
    method: Arc<dyn Method>,
    known: BTreeMap<Trial, TrialResult>,
    waiting: VecDeque<Trial>,
    /// Those that wait, and those that are being run.
    unfinished: BTreeSet<Trial>,
    status: Status,
}

impl Study {
    pub fn new(method: Arc<dyn Method>) -> Self {
        let (known, waiting, unfinished, status) = Default::default();
        let mut study = Self { method, known, waiting, unfinished, status };
        study.explore();
        study
    }

    /// A trial for a free thread. There may be more once the others are in.
    pub fn next_trial(&mut self) -> Option<Trial> {
        self.waiting.pop_front()
    }

    pub fn record(&mut self, trial: Trial, result: TrialResult) {
        self.unfinished.remove(&trial);
        self.known.insert(trial, result);
        // A call reads all that is known, so there are fewer of them as that grows.
        if self.waiting.is_empty() || self.known.len().is_multiple_of(1 + self.known.len() / 64) {
            self.explore();
        }
    }

    pub fn is_done(&self) -> bool {
        self.unfinished.is_empty()
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The trials that have been run.
    pub fn trials(&self) -> u32 {
        self.known.len() as u32
    }

    pub fn results(&self) -> Results<'_> {
        Results { known: &self.known, read: BTreeSet::new(), lacking: Vec::new(), runs: 0.0 }
    }

    /// Runs it on `threads` threads until it is done or `is_stopped`. `look` sees it after each result, and
    /// a few times a second between them.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn finish(
        mut self,
        threads: usize,
        is_stopped: &(dyn Fn() -> bool + Sync),
        look: &mut dyn FnMut(&Self),
    ) -> Self {
        let (method, (sender, receiver)) = (self.method.clone(), std::sync::mpsc::channel());
        std::thread::scope(|scope| {
            let mut running = 0;
            loop {
                while running < threads.max(1)
                    && !is_stopped()
                    && let Some(trial) = self.next_trial()
                {
                    let (method, sender) = (&method, sender.clone());
                    running += 1;
                    scope.spawn(move || {
                        let run = || {
                            let mut steps = method.begin(&trial);
                            std::iter::from_fn(|| (!is_stopped()).then(&mut steps)).find_map(|result| result)
                        };
                        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
                        _ = sender.send((trial, result));
                    });
                }
                if running == 0 {
                    break;
                }
                let Ok((trial, result)) = receiver.recv_timeout(std::time::Duration::from_millis(250)) else {
                    look(&self);
                    continue;
                };
                running -= 1;
                if let Some(result) = result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                    self.record(trial, result);
                    look(&self);
                }
            }
        });
        self
    }

    fn explore(&mut self) {
        let mut results = self.results();
        let status = self.method.explore(&mut results);
        for trial in results.lacking {
            if self.unfinished.insert(trial.clone()) {
                self.waiting.push_back(trial);
            }
        }
        self.status = status;
    }
}

/// The whole runs that a search of this scenario may take: `usual`, or more if the scenario is small.
pub(super) fn allowed_runs(scenario: &Scenario, usual: f64) -> f64 {
    let lengths = scenario.series_lengths().into_iter().map(|length| f64::from(length.unwrap_or(1)));
    let of_apps = scenario.apps.iter().zip(lengths).map(|(app, length)| {
        (tasks(app).map(|(count, _)| f64::from(count)).sum::<f64>() + NODE_OR_APP_IN_TASKS) * length
    });
    let of_nodes = scenario.node_groups.iter().map(|group| f64::from(group.slots()) * NODE_OR_APP_IN_TASKS);
    let size = RUN_IN_TASKS + of_apps.chain(of_nodes).sum::<f64>();
    let most = scenario.plan.as_ref().and_then(|plan| plan.max_candidates).unwrap_or(DEFAULT_MAX_CANDIDATES);
    usual.max(FEW_SECONDS_IN_TASKS / size).min(most.into())
}

/// The first error in a plan's goals, its conditions, or the field that a question is asked with.
pub fn check(scenario: &Scenario, field: &str) -> Result<(), String> {
    let matters = |problem: &Problem| {
        is_of_goals_or_conditions(problem)
            || matches!(&problem.place, Place::Field(path) if path.starts_with(field))
    };
    let error = problems(scenario).into_iter().find(|problem| problem.stops_run() && matters(problem));
    error.map_or(Ok(()), |problem| Err(problem.to_string()))
}

/// The place below `len` at which `meets` begins to hold: it holds there, and not one lower. The search goes out from
/// `guess` in steps that double. The outer `None` is for a result that is lacking, and the inner for no such place.
pub(super) fn lowest(
    len: usize,
    guess: usize,
    mut step: usize,
    meets: &mut dyn FnMut(usize) -> Option<bool>,
) -> Option<Option<usize>> {
    let Some(last) = len.checked_sub(1) else { return Some(None) };
    let (mut missed, mut met, mut at) = (None, None, guess.min(last));
    loop {
        if meets(at)? {
            met = Some(at);
        } else {
            missed = Some(at);
        }
        at = match (missed, met) {
            (Some(low), Some(high)) if high > low + 1 => low.midpoint(high),
            (None, Some(high)) if high > 0 => high.saturating_sub(step.max(1)),
            (Some(low), None) if low < last => (low + step.max(1)).min(last),
            _ => return Some(met),
        };
        step = step.max(1) * 2;
    }
}
