//! Tries adjustments, in a bounded number of runs.
//!
//! It is written as a future only so that it can be paused: [`Search::step`] polls it.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Waker};

use super::adjustment::{Adjustment, Change};
use super::evaluate::{Baseline, Benefit, binding};
use super::fix::{Fix, FixKind, Fixes, apply, is_setting};
use super::trial::Trial;
use super::{for_refusal, for_target};
use crate::analysis::target::Target;
use crate::scenario::units::plural;
use crate::scenario::{Scenario, Seconds};

/// The work of all a search's runs together, in units of about one container.
const BUDGET: u64 = 4_000_000;
/// A run that has done this much work ends, once it is [`LEAST_AFTER_S`] past the target's moment.
const WORK_OF_A_RUN: u64 = 150_000;
const LEAST_AFTER_S: Seconds = 600;
const FEWEST_RUNS: u64 = 4;
const MOST_RUNS: u64 = 120;
/// The limits that are lifted together, where each hides the next.
const MOST_LIMITS: usize = 4;
const MOST_FIXES: usize = 6;

pub struct Search {
    work: Pin<Box<dyn Future<Output = ()>>>,
    results: Rc<RefCell<Results>>,
}

/// What a search has to show while it is under way.
#[derive(Default)]
struct Results {
    found: Fixes,
    /// The rank of each of the fixes in `found`: the higher, the better.
    ranks: Vec<f64>,
    /// The change that has helped most, though a smaller one of its kind may do.
    best_trial: Option<Benefit>,
    share_done: f64,
}

impl Search {
    pub fn new(scenario: Arc<Scenario>, target: Target) -> Self {
        let results = Rc::<RefCell<Results>>::default();
        let searcher = Searcher {
            until_s: scenario.duration_s,
            baseline: Baseline { scenario, target, trial: None, binding: None },
            runs_left: MOST_RUNS,
            results: results.clone(),
        };
        Self { work: Box::pin(searcher.search()), results }
    }

    /// Works for a moment, and says whether it is done.
    pub fn step(&mut self) -> bool {
        let is_done = self.results.borrow().found.is_done;
        is_done || self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready()
    }

    /// The changes that have been run so far, and the part of the adjustments that is done with.
    pub fn progress(&self) -> (u32, f64) {
        let results = self.results.borrow();
        (results.found.runs, results.share_done)
    }

    pub fn found(&self) -> Fixes {
        self.results.borrow().found.clone()
    }

    pub fn finish(mut self) -> Fixes {
        while !self.step() {}
        self.found()
    }

    /// Ends the search where it is, with the best that it has so far.
    pub fn stop(self) -> Fixes {
        let mut results = self.results.take();
        if !results.found.is_done {
            if let Some(benefit) = results.best_trial.take() {
                let rank = if results.ranks.is_empty() { benefit.saved } else { f64::MIN_POSITIVE };
                results.insert(benefit, FixKind::Smallest, rank);
            }
            let runs = plural(results.found.runs, "run");
            results.found.notes.push(format!(
                "The search was interrupted after {runs}, so a better or smaller change may exist."
            ));
        }
        results.found
    }
}

impl Results {
    /// Whether a change that has been tried saves ten times as much.
    fn has_far_better(&self, saved: f64) -> bool {
        !self.found.fixes.is_empty() && self.best_trial.as_ref().is_some_and(|best| best.saved > saved * 10.0)
    }

    /// Settings of the cluster go before all other changes. A fix is left out if a part of it alone does the same.
    fn insert(&mut self, Benefit { mut fix, .. }: Benefit, kind: FixKind, rank: f64) {
        let is_of_cluster = |name: &String| {
            is_setting(name) || name.starts_with("changes[") || name.contains("].properties.yarn.")
        };
        fix.kind = if fix.edits.keys().all(is_of_cluster) { kind } else { FixKind::NotASetting };
        let rank = if fix.kind == FixKind::NotASetting { -1.0 / rank } else { rank };
        let is_part =
            |known: &Fix| known.edits.iter().all(|(name, value)| fix.edits.get(name) == Some(value));
        let does_as_much =
            |known: &Fix| is_part(known) && (&known.gain, &known.cost) == (&fix.gain, &fix.cost);
        if !self.found.fixes.iter().any(|known| known.edits == fix.edits || does_as_much(known)) {
            let place = self.ranks.partition_point(|&known| known >= rank);
            self.ranks.insert(place, rank);
            self.found.fixes.insert(place, fix);
            self.ranks.truncate(MOST_FIXES);
            self.found.fixes.truncate(MOST_FIXES);
        }
    }
}

struct Searcher {
    baseline: Baseline,
    until_s: Seconds,
    runs_left: u64,
    results: Rc<RefCell<Results>>,
}

/// A change that has been run.
#[derive(Clone, Default)]
struct Tried {
    change: Change,
    /// The part of it that comes from the last adjustment.
    last_part: Change,
    /// None if it does not help.
    benefit: Option<Benefit>,
    /// If it does not help, the adjustment for the limit that binds instead.
    next: Option<Adjustment>,
}

impl Tried {
    fn saved(&self) -> f64 {
        self.benefit.as_ref().map_or(0.0, |benefit| benefit.saved)
    }
}

impl Searcher {
    async fn search(mut self) {
        let Baseline { scenario, target, .. } = &self.baseline;
        let last_s = target.at_s.saturating_add(LEAST_AFTER_S);
        let is_enough = move |at_s, work| at_s > last_s && work > WORK_OF_A_RUN;
        let adjustments = match Trial::of(scenario.clone(), self.until_s, &is_enough).await {
            Ok(mut trial) => {
                self.until_s = trial.run.until_s;
                self.runs_left = (BUDGET / trial.totals.work.max(1)).clamp(FEWEST_RUNS, MOST_RUNS);
                let binding = binding(&mut trial.explainer(), target);
                let adjustments = for_target::adjustments(&mut trial.explainer(), target);
                (self.baseline.trial, self.baseline.binding) = (Some(trial), binding);
                adjustments
            }
            Err(problems) => {
                self.until_s = self.until_s.min(LEAST_AFTER_S);
                for_refusal::adjustments(scenario, &problems)
            }
        };
        for (index, adjustment) in adjustments.iter().enumerate() {
            // Each later adjustment keeps one run, unless that would leave the first too few.
            let kept = ((adjustments.len() - index - 1) as u64).min(self.runs_left / 2);
            self.runs_left -= kept;
            self.try_adjustment(adjustment.clone(), index == 0).await;
            self.runs_left += kept;
            self.results.borrow_mut().share_done = (index + 1) as f64 / adjustments.len() as f64;
        }
        self.conclude();
    }

    /// Finds an adjustment's fixes. If another limit hides what the first adjustment gains, both are lifted.
    /// The fix for the limit that binds goes first, unless another gains twice as much.
    async fn try_adjustment(&mut self, mut adjustment: Adjustment, is_first: bool) {
        let (mut before, mut earlier) = (Change::default(), None::<(Adjustment, Change)>);
        for _ in 0..if is_first || self.baseline.trial.is_none() { MOST_LIMITS } else { 1 } {
            let mut best = self.best_steps(&adjustment, &before).await;
            let least = &mut best[0].0;
            if least.benefit.is_none() {
                let Some(next) = least.next.take() else { return };
                let rest = std::mem::replace(&mut before, least.change.clone());
                earlier = Some((std::mem::replace(&mut adjustment, next), rest));
                continue;
            }
            // The earlier limit was lifted all the way, which may be more than is needed.
            if let Some((earlier, rest)) = earlier.filter(|earlier| earlier.0.steps > 1) {
                let (trimmed, _) =
                    self.best_steps(&earlier, &rest.and(&least.last_part)).await.swap_remove(0);
                if trimmed.saved() >= least.saved() * 0.98 {
                    *least = trimmed;
                }
            }
            let (saved, harm) = (least.saved(), least.benefit.as_ref().map_or(0.0, |benefit| benefit.harm));
            if !is_first && harm > saved && self.results.borrow().has_far_better(saved) {
                return;
            }
            let rank = if is_first { saved * 2.0 } else { saved - harm.min(saved * 0.9) };
            for (benefit, kind) in best.into_iter().filter_map(|(tried, kind)| Some((tried.benefit?, kind))) {
                self.results.borrow_mut().insert(benefit, kind, rank);
            }
            return;
        }
    }

    /// The lowest step that gains all that any does, or else the highest. After it comes the permanent step or,
    /// if it is that one already, the lowest that gains half as much.
    /// More is not always better, so a few steps are sampled before the bisection begins.
    async fn best_steps(&mut self, adjustment: &Adjustment, before: &Change) -> Vec<(Tried, FixKind)> {
        let top = adjustment.steps - 1;
        let mut tried: Vec<(usize, Tried)> = Vec::new();
        for step in [top, adjustment.permanent.unwrap_or(top).min(top), top / 2, top / 4, top / 8] {
            if tried.iter().all(|known| known.0 != step) {
                tried.push((step, self.attempt(before, (adjustment.step)(step)).await));
            }
        }
        let best = tried.iter().map(|known| known.1.saved()).fold(0.0, f64::max);
        let Some((high, least)) =
            self.bisect(adjustment, before, &tried, best - (best * 0.02).min(2.0 + best * 0.002)).await
        else {
            return vec![(tried.swap_remove(0).1, FixKind::Smallest)];
        };
        let is_permanent = |step: usize| adjustment.permanent.is_some_and(|permanent| step >= permanent);
        if high == top && is_permanent(high) {
            let half = self.bisect(adjustment, before, &tried, best / 2.0).await.filter(|half| half.0 < high);
            return [(least, FixKind::Permanent)]
                .into_iter()
                .chain(half.map(|half| (half.1, FixKind::Smallest)))
                .collect();
        }
        let permanent = tried
            .into_iter()
            .filter(|known| is_permanent(known.0) && known.0 > high && known.1.saved() >= best * 0.8);
        [(least, FixKind::Smallest)]
            .into_iter()
            .chain(permanent.min_by_key(|known| known.0).map(|known| (known.1, FixKind::Permanent)))
            .collect()
    }

    /// The lowest step that saves `enough`, found by bisection below the lowest that is known to.
    async fn bisect(
        &mut self,
        adjustment: &Adjustment,
        before: &Change,
        tried: &[(usize, Tried)],
        enough: f64,
    ) -> Option<(usize, Tried)> {
        let is_enough = |known: &Tried| known.benefit.is_some() && known.saved() >= enough;
        let (mut high, mut least) =
            tried.iter().filter(|known| is_enough(&known.1)).min_by_key(|known| known.0)?.clone();
        let mut low = tried.iter().map(|known| known.0 + 1).filter(|&above| above <= high).max().unwrap_or(0);
        while low < high && self.runs_left > 0 {
            let step = low.midpoint(high);
            let middle = self.attempt(before, (adjustment.step)(step)).await;
            if is_enough(&middle) { (high, least) = (step, middle) } else { low = step + 1 }
        }
        Some((high, least))
    }

    async fn attempt(&mut self, before: &Change, last_part: Change) -> Tried {
        let baseline = &self.baseline;
        let change = baseline.complete(before.clone().and(&last_part));
        let mut tried = Tried { change, last_part, ..Tried::default() };
        if self.runs_left == 0 || !baseline.is_possible(&tried.change) {
            return tried;
        }
        self.runs_left -= 1;
        let mut scenario = Scenario::clone(&baseline.scenario);
        if apply(&mut scenario, &tried.change.edits).is_err() {
            return tried;
        }
        let scenario = Arc::new(scenario);
        match Trial::of(scenario.clone(), self.until_s, &|_, _| false).await {
            Ok(mut trial) => {
                tried.benefit = baseline.benefit(&tried.change, &mut trial);
                if tried.benefit.is_none() {
                    tried.next = baseline.next_adjustment(&tried.change, &mut trial);
                }
            }
            Err(problems) if baseline.trial.is_none() => {
                tried.next = for_refusal::adjustments(&scenario, &problems).into_iter().next()
            }
            Err(_) => {}
        }
        let mut results = self.results.borrow_mut();
        results.found.runs += 1;
        if tried.saved() > results.best_trial.as_ref().map_or(0.0, |best| best.saved) {
            results.best_trial.clone_from(&tried.benefit);
        }
        tried
    }

    fn conclude(&mut self) {
        let found = &mut self.results.borrow_mut().found;
        let (runs, mut notes) = (plural(found.runs, "run"), Vec::new());
        match found.fixes.first() {
            None if self.baseline.trial.is_none() && found.runs == 0 => {
                notes.push("Only you know what was meant there, so no change is suggested.".to_owned())
            }
            None if found.runs == 0 => notes
                .push("No setting is known to help: the app, or the nodes, would have to change.".to_owned()),
            None => notes.push(format!("No setting was found to help, in {runs}.")),
            Some(first) if first.kind == FixKind::NotASetting => {
                notes.push("No setting of the scheduler was found to help, but this would.".to_owned())
            }
            Some(_) => {}
        }
        if self.until_s < self.baseline.scenario.duration_s {
            notes.push(format!(
                "Each change was simulated only up to {}.",
                self.baseline.scenario.clock().show(self.until_s)
            ));
        }
        if self.runs_left == 0 {
            notes.push(format!("The search stopped after {runs}, so a smaller change may also work."));
        }
        (found.notes, found.is_done) = (notes, true);
    }
}
