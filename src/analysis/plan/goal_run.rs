//! Runs a scenario for as long as its goals need.
//!
//! A deadline after `duration_s` moves the end of the run. A goal on waits, run times or the deadline of each run does not: the run goes on
//! past its end only until the apps submitted within it are known to have met the goal or missed it.

use std::sync::Arc;

use super::goals::{self, GoalResult, Index, goals_of};
use super::{carry_over, cost};
use crate::scenario::{DAY_S, Figure, Goal, Plan, Scenario, Seconds, limits};
use crate::sim::{Observer, Recorder, Run, Simulation, Span};

/// The steps in which the scenario's own duration is run.
pub(super) const STEPS: u32 = 48;

/// The last second of a run that reaches all of the scenario's deadlines.
pub fn needed_duration_s(scenario: &Scenario) -> Seconds {
    let deadlines = scenario.plan.iter().flat_map(|plan| &plan.goals).filter_map(|goal| goal.done_by_s);
    deadlines.map(|deadline_s| deadline_s.min(limits::DURATION_S)).fold(scenario.duration_s, Seconds::max)
}

/// The scenario, with a duration that reaches all of its deadlines.
pub fn reaching_deadlines(mut scenario: Arc<Scenario>) -> Arc<Scenario> {
    let needed_s = needed_duration_s(&scenario);
    if needed_s > scenario.duration_s {
        Arc::make_mut(&mut scenario).duration_s = needed_s;
    }
    scenario
}

/// What a scenario's goals come to, if its whole `run` is long enough to tell.
pub fn judge_within(scenario: &Scenario, run: &Run) -> Option<Vec<GoalResult>> {
    let is_long_enough = run.until_s >= needed_duration_s(scenario) && !goals::is_undecided(scenario, run);
    (is_long_enough || run.reached_container_limit).then(|| goals::read_goals(scenario, run))
}

/// What a scenario's goals come to. If its whole `run` is too short to tell, the scenario is run again for longer.
pub fn judge(scenario: &Scenario, run: &Run) -> Vec<GoalResult> {
    let run_longer = || {
        let mut longer = GoalRun::new(Arc::new(scenario.clone())).ok()?;
        std::iter::repeat_with(|| longer.step(&mut ())).find_map(|results| results)
    };
    judge_within(scenario, run).or_else(run_longer).unwrap_or_else(|| goals::read_goals(scenario, run))
}

/// Whether a scenario's whole `run` ends before all its runs with a deadline are known to meet or miss it.
pub fn has_open_deadline(scenario: &Scenario, run: &Run) -> bool {
    !run.reached_container_limit
        && Index::new(goals_of(scenario), scenario, run).scopes().any(|scope| scope.has_open_deadline())
}

/// The scenario run again for longer, if it [has an open deadline](has_open_deadline).
pub fn run_past_end(scenario: &Scenario, run: &Run) -> Option<GoalRun> {
    if !has_open_deadline(scenario, run) {
        return None;
    }
    let mut longer = GoalRun::new(Arc::new(scenario.clone())).ok()?;
    while longer.step(&mut ()).is_none() {}
    Some(longer)
}

/// A scenario with one goal, whose result gives the run time for [`suggested_goals`].
pub fn with_run_time_goal(scenario: &Scenario) -> Scenario {
    let goal = Goal { run_s: Some(scenario.duration_s), percentile: Some(95.0), ..Goal::default() };
    Scenario { plan: Some(Plan { goals: vec![goal], ..Plan::default() }), ..scenario.clone() }
}

/// Goals for someone who has stated none: nothing fails, and work takes at most a tenth longer than it does today.
pub fn suggested_goals(scenario: &Scenario, run_time: &GoalResult) -> Vec<Goal> {
    let run_s =
        run_time.value.map_or(scenario.duration_s, |run_s| (run_s * 1.1 / 10.0).ceil() as Seconds * 10);
    let timed = Goal { run_s: Some(run_s), percentile: Some(95.0), ..Goal::default() };
    vec![timed, Goal { no_failures: true, ..Goal::default() }]
}

/// A run under way.
pub struct GoalRun {
    scenario: Arc<Scenario>,
    simulation: Simulation,
    recorder: Recorder,
    /// The results at the end of the scenario's duration, once that has been run.
    at_end: Option<Vec<GoalResult>>,
    cost_per_hour: f64,
}

impl GoalRun {
    /// The error says why the scenario does not run.
    pub fn new(scenario: Arc<Scenario>) -> Result<Self, String> {
        let scenario = reaching_deadlines(scenario);
        let goals = scenario.plan.iter().flat_map(|plan| &plan.goals);
        let mut simulated = scenario.clone();
        // A day on which daylight saving ends is longer.
        let day_s = |goal: &Goal| goal.deadline.map(|_| DAY_S + 2 * 3600);
        let times = goals.filter_map(|goal| goal.wait_s.or(goal.run_s).or(goal.within_s).or(day_s(goal)));
        if let Some(longest_s) = times.max() {
            let carried_s = if carry_over::may_carry_over(&scenario) { carry_over::LONGEST_S } else { 0 };
            let wanted_s = longest_s.saturating_add(carried_s);
            let extra_s = wanted_s.min(limits::DURATION_S.saturating_sub(scenario.duration_s));
            Arc::make_mut(&mut simulated).duration_s += extra_s;
        }
        let simulation = Simulation::new(simulated)
            .map_err(|problems| problems.first().map(ToString::to_string).unwrap_or_default())?;
        Ok(Self {
            recorder: Recorder::new(&simulation),
            scenario,
            simulation,
            at_end: None,
            cost_per_hour: 0.0,
        })
    }

    /// Leaves out what apps wait for, which makes it faster and its causes shorter.
    pub fn ask_no_reasons(&mut self) {
        self.recorder.ask_no_reasons();
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn run(&self) -> &Run {
        self.recorder.run()
    }

    /// What the nodes that have a price cost, on average over the scenario's duration, once that has been run.
    pub fn cost_per_hour(&self) -> f64 {
        self.cost_per_hour
    }

    /// Whether a goal is missed whatever happens in the rest of the run.
    pub fn has_lost_a_goal(&self) -> bool {
        goals::is_lost(&self.scenario, self.run())
    }

    /// Runs a small part of it. The last step gives the results.
    pub fn step(&mut self, observer: &mut dyn Observer) -> Option<Vec<GoalResult>> {
        let (end_s, next_s) = (self.scenario.duration_s, self.simulation.next_s());
        let until_s = match self.at_end {
            None => end_s.min(next_s + end_s / STEPS),
            Some(_) => next_s + next_s / STEPS,
        };
        self.simulation.run_until(until_s, &mut Both(&mut self.recorder, observer));
        let (run, is_done) = (self.recorder.run(), self.simulation.is_done());
        if self.at_end.is_none() && (is_done || until_s == end_s) {
            self.cost_per_hour = cost::per_hour(&self.scenario, run);
            self.at_end = Some(goals::read_goals(&self.scenario, run));
        }
        let at_end = self.at_end.as_ref().filter(|_| is_done || !goals::is_undecided(&self.scenario, run))?;
        if run.until_s <= end_s {
            return Some(at_end.clone());
        }
        let goals = self.scenario.plan.iter().flat_map(|plan| &plan.goals);
        let results = goals.zip(at_end).zip(goals::read_goals(&self.scenario, run));
        let chosen = results.map(|((goal, at_end), later)| match goal.bound() {
            Some((Figure::DoneBy | Figure::Deadline | Figure::Within | Figure::Wait | Figure::Run, _)) => {
                later
            }
            _ => at_end.clone(),
        });
        Some(chosen.collect())
    }
}

struct Both<'a>(&'a mut Recorder, &'a mut dyn Observer);

impl Observer for Both<'_> {
    fn observe(&mut self, span: &Span) {
        self.0.observe(span);
        self.1.observe(span);
    }
}
