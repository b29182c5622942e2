//! Tries levers, in a bounded number of runs.
//!
//! It is written as a future only so that it can be paused: [`Search::step`] polls it.

mod judge;

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Waker};

use super::for_goal::levers;
use super::lever::{Change, Lever};
use super::trial::Trial;
use super::{Fix, Fixes, Goal, Reach, apply, for_refusal, is_property};
use crate::scenario::units::{clock, plural};
use crate::scenario::{Scenario, Seconds};

/// The work of all a search's runs together, in units of about one container.
const BUDGET: u64 = 4_000_000;
/// A run that has done this much work ends, once it is [`LEAST_AFTER_S`] past the goal's moment.
const WORK_OF_A_RUN: u64 = 150_000;
const LEAST_AFTER_S: Seconds = 600;
const FEWEST_RUNS: u64 = 4;
const MOST_RUNS: u64 = 120;
/// The limits that are lifted together, where each hides the next.
const MOST_LIMITS: usize = 4;
const MOST_FIXES: usize = 6;

pub struct Search {
    work: Pin<Box<dyn Future<Output = ()>>>,
    found: Rc<RefCell<Fixes>>,
}

impl Search {
    pub fn new(scenario: Arc<Scenario>, goal: Goal) -> Self {
        let found = Rc::<RefCell<Fixes>>::default();
        let until_s = scenario.duration_s;
        let bench = Bench {
            scenario,
            goal,
            base: None,
            binding: None,
            until_s,
            runs_left: MOST_RUNS,
            merits: Vec::new(),
            found: found.clone(),
        };
        Self { work: Box::pin(bench.search()), found }
    }

    /// Works for a moment, and says whether it is done.
    pub fn step(&mut self) -> bool {
        let is_done = self.found.borrow().is_done;
        is_done || self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready()
    }

    pub fn found(&self) -> Fixes {
        self.found.borrow().clone()
    }

    pub fn finish(mut self) -> Fixes {
        while !self.step() {}
        self.found()
    }
}

struct Bench {
    scenario: Arc<Scenario>,
    goal: Goal,
    /// The scenario as it is, unless Hadoop refuses it.
    base: Option<Trial>,
    /// The setting that binds in it.
    binding: Option<String>,
    until_s: Seconds,
    runs_left: u64,
    /// Of each fix that has been found.
    merits: Vec<f64>,
    found: Rc<RefCell<Fixes>>,
}

/// A change that has been run.
#[derive(Clone, Default)]
struct Tried {
    change: Change,
    /// The part of it that is the last lever's.
    rung: Change,
    /// The delay that it saves, and its words, if it helps.
    gain: Option<(f64, Fix)>,
    harm: f64,
    /// If it does not help, the lever for the limit that binds instead.
    next: Option<Lever>,
}

impl Tried {
    fn saved(&self) -> f64 {
        self.gain.as_ref().map_or(0.0, |gain| gain.0)
    }
}

impl Bench {
    async fn search(mut self) {
        let last_s = self.goal.at_s.saturating_add(LEAST_AFTER_S);
        let levers = match Trial::of(self.scenario.clone(), self.until_s, &move |at_s, work| {
            at_s > last_s && work > WORK_OF_A_RUN
        })
        .await
        {
            Ok(trial) => {
                self.until_s = trial.run.until_s;
                self.runs_left = (BUDGET / trial.tally.work.max(1)).clamp(FEWEST_RUNS, MOST_RUNS);
                let mut inquiry = self.base.insert(trial).inquiry();
                self.binding = judge::binding(&mut inquiry, &self.goal);
                levers(&mut inquiry, &self.goal)
            }
            Err(problems) => {
                self.until_s = self.until_s.min(LEAST_AFTER_S);
                for_refusal::levers(&self.scenario, &problems)
            }
        };
        for (index, lever) in levers.iter().enumerate() {
            // Each later lever keeps one run, unless that would leave the first too few.
            let kept = ((levers.len() - index - 1) as u64).min(self.runs_left / 2);
            self.runs_left -= kept;
            self.pull(lever.clone(), index == 0).await;
            self.runs_left += kept;
        }
        self.conclude();
    }

    /// Finds a lever's fixes. If another limit hides what the first lever gains, both are lifted.
    async fn pull(&mut self, mut lever: Lever, is_first: bool) {
        let (mut before, mut earlier) = (Change::default(), None);
        for _ in 0..if is_first || self.base.is_none() { MOST_LIMITS } else { 1 } {
            let mut others = self.climb(&lever, &before).await;
            let (mut least, reach) = others.remove(0);
            if least.gain.is_some() {
                if let Some((earlier, rest)) = earlier.filter(|earlier: &(Lever, Change)| earlier.0.rungs > 1)
                {
                    let (trimmed, _) = self.climb(&earlier, &rest.and(&least.rung)).await.swap_remove(0);
                    least = if trimmed.saved() >= least.saved() * 0.98 { trimmed } else { least };
                }
                let merit = if is_first {
                    least.saved() * 2.0
                } else {
                    least.saved() - least.harm.min(least.saved() * 0.9)
                };
                self.record(least, reach, merit);
                return others.into_iter().for_each(|(other, reach)| self.record(other, reach, merit));
            }
            let Some(next) = least.next else { return };
            earlier =
                Some((std::mem::replace(&mut lever, next), std::mem::replace(&mut before, least.change)));
        }
    }

    /// The lowest rung that gains all that any does, or else the highest. After it comes the rung that lasts or,
    /// if it is that one already, the lowest that gains half as much.
    /// More is not always better, so a few rungs are sounded before the halving begins.
    async fn climb(&mut self, lever: &Lever, before: &Change) -> Vec<(Tried, Reach)> {
        let top = lever.rungs - 1;
        let mut tried: Vec<(usize, Tried)> = Vec::new();
        for rung in [top, lever.lasting.unwrap_or(top).min(top), top / 2, top / 4, top / 8] {
            if tried.iter().all(|known| known.0 != rung) {
                tried.push((rung, self.attempt(before, (lever.rung)(rung)).await));
            }
        }
        let best = tried.iter().map(|known| known.1.saved()).fold(0.0, f64::max);
        let Some((high, least)) =
            self.narrow(lever, before, &tried, best - (best * 0.02).min(2.0 + best * 0.002)).await
        else {
            return vec![(tried.swap_remove(0).1, Reach::Smallest)];
        };
        let lasts = |rung: usize| lever.lasting.is_some_and(|lasting| rung >= lasting);
        if high == top && lasts(high) && top > 0 {
            let half = self.narrow(lever, before, &tried, best / 2.0).await.filter(|half| half.0 < high);
            return [(least, Reach::ForGood)]
                .into_iter()
                .chain(half.map(|half| (half.1, Reach::Smallest)))
                .collect();
        }
        let lasting = tried
            .into_iter()
            .filter(|known| lasts(known.0) && known.0 > high && known.1.saved() >= best * 0.8);
        [(least, Reach::Smallest)]
            .into_iter()
            .chain(lasting.min_by_key(|known| known.0).map(|known| (known.1, Reach::ForGood)))
            .collect()
    }

    /// The lowest rung that saves `enough`, found by halving below the lowest that is known to.
    async fn narrow(
        &mut self,
        lever: &Lever,
        before: &Change,
        tried: &[(usize, Tried)],
        enough: f64,
    ) -> Option<(usize, Tried)> {
        let is_enough = |known: &Tried| known.gain.is_some() && known.saved() >= enough;
        let (mut high, mut least) =
            tried.iter().filter(|known| is_enough(&known.1)).min_by_key(|known| known.0)?.clone();
        let mut low = tried.iter().map(|known| known.0 + 1).filter(|&above| above <= high).max().unwrap_or(0);
        while low < high && self.runs_left > 0 {
            let rung = low.midpoint(high);
            let middle = self.attempt(before, (lever.rung)(rung)).await;
            if is_enough(&middle) { (high, least) = (rung, middle) } else { low = rung + 1 }
        }
        Some((high, least))
    }

    async fn attempt(&mut self, before: &Change, rung: Change) -> Tried {
        let mut tried =
            Tried { change: self.everywhere(before.clone().and(&rung)), rung, ..Tried::default() };
        if self.runs_left == 0 || !self.is_possible(&tried.change) {
            return tried;
        }
        self.runs_left -= 1;
        self.found.borrow_mut().runs += 1;
        let mut scenario = Scenario::clone(&self.scenario);
        if apply(&mut scenario, &tried.change.edits).is_err() {
            return tried;
        }
        let scenario = Arc::new(scenario);
        match Trial::of(scenario.clone(), self.until_s, &|_, _| false).await {
            Ok(mut trial) => self.judge(&mut trial, &mut tried),
            Err(problems) if self.base.is_none() => {
                tried.next = for_refusal::levers(&scenario, &problems).into_iter().next()
            }
            Err(_) => {}
        }
        tried
    }

    /// The fix for the limit that binds goes first, unless another gains twice as much. Settings go before the rest.
    fn record(&mut self, tried: Tried, reach: Reach, mut merit: f64) {
        let (Some((_, mut fix)), found) = (tried.gain, &mut self.found.borrow_mut().fixes) else { return };
        let is_setting = |name: &String| {
            is_property(name) || name.starts_with("changes[") || name.contains("].properties.yarn.")
        };
        fix.reach = if fix.edits.keys().all(is_setting) { reach } else { Reach::Elsewhere };
        if fix.reach == Reach::Elsewhere {
            merit = -1.0 / merit;
        }
        if found.iter().all(|known| known.edits != fix.edits) {
            let place = self.merits.partition_point(|&known| known >= merit);
            self.merits.insert(place, merit);
            found.insert(place, fix);
            self.merits.truncate(MOST_FIXES);
            found.truncate(MOST_FIXES);
        }
    }

    fn conclude(&mut self) {
        let mut found = self.found.borrow_mut();
        let (runs, mut notes) = (plural(found.runs, "run"), Vec::new());
        match found.fixes.first() {
            None if found.runs == 0 => notes
                .push("No setting is known to help: the app, or the nodes, would have to change.".to_owned()),
            None => notes.push(format!("No setting was found to help, in {runs}.")),
            Some(first) if first.reach == Reach::Elsewhere => {
                notes.push("No setting of the cluster helps, but this would.".to_owned())
            }
            Some(_) => {}
        }
        if self.until_s < self.scenario.duration_s {
            notes.push(format!("Changes are measured up to {}.", clock(self.until_s)));
        }
        if self.runs_left == 0 {
            notes.push(format!("The search stopped after {runs}, so a smaller change may do too."));
        }
        (found.notes, found.is_done) = (notes, true);
    }
}
