//! The chance of missing each goal, from runs of one scenario under many seeds.
//!
//! Whoever asks runs each [`Trial`], on as many threads or workers as there are, and gives them to [`Chance::of`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::conditions::is_random;
use super::deadlines::{read_shared_times, shared_times};
use super::goal_run::GoalRun;
use super::goals::GoalResult;
use super::wording::{describe, show};
use crate::analysis::plots::{Form, Line, Plot, Tint};
use crate::analysis::series::{Grid, RunView, Scope};
use crate::analysis::table::{Cell, Table, Unit};
use crate::scenario::{DAY_S, Goal, Scenario, units};

/// The points of the chart of allocated memory: one for each half hour of a week.
const POINTS: u32 = 336;
/// A normal distribution has 95% within this many standard deviations.
const Z_95: f64 = 1.959_964;

/// What one seed made of the goals.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub seed: u64,
    /// The scenario's goals, and then its [`shared_times`].
    goals: Vec<GoalResult>,
    /// The mean allocated memory in each stretch of the chart.
    used_mb: Vec<f64>,
}

/// A trial under way.
pub struct TrialRun {
    seed: u64,
    scope: Scope,
    run: GoalRun,
}

fn scope(scenario: &Scenario) -> Scope {
    Scope { to_s: scenario.duration_s, points: POINTS, ..Scope::default() }
}

impl TrialRun {
    /// Trial 0 has the scenario's own seed, and each later one the next. The error says why it does not run.
    pub fn new(scenario: &Scenario, index: u32) -> Result<Self, String> {
        let mut copy = Scenario { seed: scenario.seed.wrapping_add(index.into()), ..scenario.clone() };
        // Only such a goal keeps the value of each of its occasions.
        copy.plan
            .iter_mut()
            .flat_map(|plan| &mut plan.goals)
            .for_each(|goal| _ = goal.met_percent.get_or_insert(100.0));
        let (seed, mut run) = (copy.seed, GoalRun::new(Arc::new(copy))?);
        run.ask_no_reasons();
        Ok(Self { seed, scope: scope(scenario), run })
    }

    /// Runs a small part of it. The last step gives the trial.
    pub fn step(&mut self) -> Option<Trial> {
        let mut goals = self.run.step(&mut ())?;
        goals.extend(read_shared_times(self.run.scenario(), self.run.run()));
        let mut run_view = RunView::new(self.run.run(), &self.scope);
        run_view.grid = Grid::new(&self.scope, self.scope.to_s);
        Some(Trial { seed: self.seed, goals, used_mb: run_view.queues(&[0], |track| &track.used) })
    }

    pub fn finish(mut self) -> Trial {
        std::iter::repeat_with(|| self.step()).flatten().next().unwrap_or_default()
    }
}

/// What the trials made of one goal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GoalChance {
    /// Of all trials together. It is met if it holds on as many occasions as the goal asks for.
    pub result: GoalResult,
    /// The share of its occasions on which it was met: its deadlines, such as nights, or else the trials.
    pub met_share: f64,
    /// The range that holds the true share, with 95% confidence.
    pub met_interval: [f64; 2],
    /// Its figure at best, at the median, at the 95th percentile and at worst. None stands for never.
    pub values: [Option<f64>; 4],
    /// The seed under which it did worst. The scenario with this seed is that run.
    pub worst_seed: u64,
}

/// What the trials made of a time of day that several goals share. It is missed whenever one of them is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedTime {
    pub goal: Goal,
    /// How many goals have it.
    pub goals: u32,
    pub chance: GoalChance,
}

impl SharedTime {
    pub fn sentence(&self) -> String {
        let time = show(&self.goal, self.goal.bound().map(|bound| bound.1));
        let subject = format!("At least one of the {} deadlines at {time}", units::count(self.goals));
        self.chance.sentence_about(&subject, &self.goal)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chance {
    pub trials: u32,
    /// Whether anything in the scenario is random. If not, all trials are the same, and tell nothing of chance.
    pub is_random: bool,
    pub goals: Vec<GoalChance>,
    pub shared_times: Vec<SharedTime>,
    /// Allocated memory over time: its median, and the band that holds nine trials in ten.
    pub band: Plot,
}

/// What to say beside an answer that is not [`Chance::is_random`].
pub const NOTHING_VARIES: &str = "Nothing in this scenario varies, so all trials are the same.";

impl Chance {
    /// It may be given the trials that are done so far, in any order.
    pub fn of(scenario: &Scenario, trials: &[Trial]) -> Self {
        let mut trials: Vec<&Trial> = trials.iter().collect();
        trials.sort_by_key(|trial| trial.seed.wrapping_sub(scenario.seed));
        let goals =
            scenario.plan.iter().flat_map(|plan| &plan.goals).enumerate().filter(|_| !trials.is_empty());
        let shared = (goals.clone().count()..).zip(shared_times(scenario)).filter(|_| !trials.is_empty());
        let shared = shared.map(|(place, (goal, goals))| SharedTime {
            chance: goal_chance(scenario, &goal, place, &trials),
            goal,
            goals,
        });
        Self {
            shared_times: shared.collect(),
            trials: trials.len() as u32,
            is_random: is_random(scenario),
            goals: goals.map(|(place, goal)| goal_chance(scenario, goal, place, &trials)).collect(),
            band: band(scenario, &trials),
        }
    }

    /// A row for each goal that is due, the likeliest to be missed first.
    pub fn table(&self, scenario: &Scenario) -> Table<'static> {
        let mut goals: Vec<_> = scenario.plan.iter().flat_map(|plan| &plan.goals).zip(&self.goals).collect();
        goals.retain(|(_, chance)| !chance.result.is_not_due());
        goals.sort_by(|left, right| left.1.met_share.total_cmp(&right.1.met_share));
        let rows = goals.into_iter().map(|(goal, chance)| {
            let [low, high] = chance.missed_interval();
            let mut cells = vec![
                Cell::Text(describe(goal)),
                Cell::Number((1.0 - chance.met_share) * 100.0),
                Cell::Text(format!("{low} to {high}")),
                Cell::Text(chance.tally(goal)),
            ];
            cells.extend(chance.values[1..].iter().map(|&value| Cell::Text(show(goal, value))));
            (None, cells)
        });
        let columns = [
            ("Goal", Unit::Text),
            ("Chance of a miss", Unit::Percent),
            ("95% interval", Unit::Text),
            ("Missed", Unit::Text),
            ("Median", Unit::Text),
            ("95th percentile", Unit::Text),
            ("Worst", Unit::Text),
        ];
        Table::of_rows(&columns, rows.collect())
    }
}

impl GoalChance {
    fn missed_interval(&self) -> [String; 2] {
        [1, 0].map(|end| units::percent(1.0 - self.met_interval[end]))
    }

    /// `3 of 140 days`.
    fn tally(&self, goal: &Goal) -> String {
        let noun = match (goal.deadline, goal.within_s) {
            (Some(time), _) if time.0 <= DAY_S * 3 / 8 => "night",
            (Some(_), _) => "day",
            (_, Some(_)) => "deadline",
            _ => "trial",
        };
        format!("{} of {}", units::count(self.result.missed), units::plural(self.result.occasions, noun))
    }

    /// How often it is missed, and how sure that is.
    pub fn sentence(&self, goal: &Goal) -> String {
        self.sentence_about("It", goal)
    }

    fn sentence_about(&self, subject: &str, goal: &Goal) -> String {
        if self.result.is_not_due() {
            return "No run with this deadline is due, so its chance is not known.".to_owned();
        }
        let ([low, high], share) = (self.missed_interval(), units::percent(1.0 - self.met_share));
        let is_open =
            |percent: f64| self.met_interval[0] * 100.0 < percent && percent < self.met_interval[1] * 100.0;
        let doubt = match goal.met_percent.filter(|&percent| is_open(percent)) {
            Some(percent) => format!(" More trials are needed to be sure of {}%.", units::number(percent, 3)),
            None => String::new(),
        };
        format!(
            "{subject} is missed on {}: a chance of {share} (95% interval: {low} to {high}).{doubt}",
            self.tally(goal)
        )
    }
}

fn goal_chance(scenario: &Scenario, goal: &Goal, place: usize, trials: &[&Trial]) -> GoalChance {
    let results: Vec<&GoalResult> = trials.iter().map(|trial| &trial.goals[place]).collect();
    let worst_of = |index: usize| results[index].values.last().copied().flatten().unwrap_or(f64::INFINITY);
    let worst = (0..trials.len()).rev().max_by(|&a, &b| worst_of(a).total_cmp(&worst_of(b))).unwrap_or(0);
    let cause = [worst].into_iter().chain(0..trials.len()).find(|&index| !results[index].cause.is_empty());
    let cause = cause.map(|index| format!("With seed {}: {}", trials[index].seed, results[index].cause));
    let pooled = Goal { met_percent: goal.met_percent.or(Some(100.0)), ..goal.clone() };
    let values = results.iter().flat_map(|result| &result.values).copied().collect();
    let mut result = GoalResult::of(&pooled, values, cause.unwrap_or_default());
    let sorted = std::mem::take(&mut result.values);
    let met_share = 1.0 - f64::from(result.missed) / f64::from(result.occasions.max(1));
    // Misses come in runs, so no more than one occasion in a day counts as independent.
    let days = f64::from(scenario.duration_s.div_ceil(DAY_S).max(1)) * trials.len() as f64;
    let independent = independent_occasions(&results, 1.0 - met_share).min(days);
    GoalChance {
        met_share,
        met_interval: if is_random(scenario) { wilson(met_share, independent) } else { [met_share; 2] },
        values: [0.0, 0.5, 0.95, 1.0].map(|share| rank(&sorted, share).flatten()),
        worst_seed: trials[worst].seed,
        result,
    }
}

/// How many independent occasions would tell as much as these. The occasions of one trial may fail together, as after
/// the loss of a node, and then the trials differ more than chance alone would make them.
fn independent_occasions(results: &[&GoalResult], missed_share: f64) -> f64 {
    let (trials, all) =
        (results.len() as f64, results.iter().map(|result| f64::from(result.occasions)).sum::<f64>());
    let deviation =
        |result: &&GoalResult| f64::from(result.missed) - missed_share * f64::from(result.occasions);
    let squares: f64 = results.iter().map(deviation).map(|by| by * by).sum();
    if squares < 1e-9 {
        return all;
    }
    let variance = squares * trials / (trials - 1.0) / (all * all);
    (missed_share * (1.0 - missed_share) / variance).clamp(trials, all)
}

/// Wilson's score interval for a share of `count`.
fn wilson(share: f64, count: f64) -> [f64; 2] {
    if count == 0.0 {
        return [0.0, 1.0];
    }
    let weight = Z_95 * Z_95 / count;
    let half = Z_95 * libm::sqrt(share * (1.0 - share) / count + weight / count / 4.0);
    let [low, high] = [-half, half].map(|by| (share + weight / 2.0 + by) / (1.0 + weight));
    [low.clamp(0.0, share), high.clamp(share, 1.0)]
}

/// The nearest rank.
fn rank<T: Copy>(sorted: &[T], share: f64) -> Option<T> {
    sorted.get(((sorted.len() as f64 * share - 1e-9).ceil() as usize).saturating_sub(1)).copied()
}

fn band(scenario: &Scenario, trials: &[&Trial]) -> Plot {
    let grid = Grid::new(&scope(scenario), scenario.duration_s);
    let sorted = |index: usize| {
        let mut values: Vec<f64> =
            trials.iter().filter_map(|trial| trial.used_mb.get(index)).copied().collect();
        values.sort_by(f64::total_cmp);
        values
    };
    let stretches: Vec<Vec<f64>> = (0..grid.count()).map(sorted).collect();
    let lines = [
        ("5th percentile", Form::Range, 0.05),
        ("95th percentile", Form::Range, 0.95),
        ("Median", Form::Solid, 0.5),
    ];
    let lines = lines.map(|(name, form, share)| {
        let values = stretches.iter().map(|values| rank(values, share).unwrap_or(0.0));
        Line::new(name, form, Tint::Series(0), values.collect())
    });
    Plot::new("Allocated memory over all trials", Unit::MemoryMb, grid, lines.to_vec())
}
