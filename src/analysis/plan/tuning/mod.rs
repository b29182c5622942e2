//! "Can the queues do it with no new nodes?" The fewest changes of settings that meet the goals.
//!
//! The search goes from today's settings to better and better ones, led by what apps wait for. Once the goals are
//! met, it takes back each change that is not needed. What is left of the allowed runs goes to all choices with fewer
//! changes, which proves the answer, and to milder values.

mod fair;
mod moves;
mod settings;

use std::sync::Arc;

use moves::{Choice, moves, with, with_changes};
use settings::{Setting, Value};

use super::assess::Assessment;
use super::clusters::Clusters;
use super::conditions::is_random;
use super::cost::micros;
use super::search::Tried;
use super::space::Candidate;
use super::study::{self, Method, Results, Status, allowed_runs, lowest};
use crate::editing::Outline;
use crate::editing::allocations::AllocationFile;
use crate::scenario::{Imported, Plan, Scenario, units};

/// The whole runs that it takes at most, give or take its last batch. One in which many apps wait takes half as long again.
const RUNS: f64 = 190.0;
/// The part of them in which it looks for settings that meet the goals.
const CLIMB_SHARE: f64 = 0.65;
const BATCH: usize = 8;

/// A candidate is 1 if it is run with one seed only and else 0, then a [`Choice`], and then a cluster of [`Clusters`]
/// unless it has today's nodes.
pub struct Tuner {
    pub today: Arc<Scenario>,
    /// If the nodes may vary too.
    pub clusters: Option<Clusters>,
    plan: Plan,
    outline: Outline,
    settings: Vec<Setting>,
    allowed_runs: f64,
    is_random: bool,
}

#[derive(Default)]
pub struct Tuned {
    pub today: Option<Tried>,
    /// It meets the goals.
    pub best: Option<Tried>,
    /// The one that misses them by least, if none meets them.
    pub nearest: Option<Tried>,
    /// Whether, on the same nodes, every choice with fewer changes was run; or without a plan, every choice.
    pub is_proved: bool,
    /// Every choice with up to so many changes was run.
    pub all_run_up_to: usize,
}

/// One call of the method: the results, the nodes that settings are tried on, and what has been found.
struct Pass<'a, 'r> {
    tuner: &'a Tuner,
    results: &'a mut Results<'r>,
    cluster: Candidate,
    found: Tuned,
}

impl Tuner {
    /// With `varies_nodes`, it seeks the cheapest of the plan's clusters for which some settings meet the goals.
    /// The error says what keeps the question from being asked.
    pub fn new(today: Arc<Scenario>, varies_nodes: bool) -> Result<Self, String> {
        study::check(&today, "plan.max_candidates")?;
        let checked = crate::sim::check(&today);
        let refusal = || checked.problems.first().map(ToString::to_string).unwrap_or_default();
        let (config, outline) =
            (checked.config.as_ref().ok_or_else(refusal)?, Outline::new(&today.properties));
        let plan = today.plan.clone().unwrap_or_default();
        let varies_nodes = varies_nodes && super::clusters::varies_counts(&plan);
        let settings = match &config.fair {
            Some(of_fair) => {
                AllocationFile::of(&today).map(|_| fair::settings(&today, config, of_fair, &outline))?
            }
            None => settings::settings(&today, config, &outline),
        };
        Ok(Self {
            clusters: varies_nodes.then(|| Clusters::new(&today, 1.0)).transpose()?,
            settings,
            allowed_runs: allowed_runs(&today, RUNS),
            is_random: is_random(&today) && plan.seeds != Some(1),
            plan,
            outline,
            today,
        })
    }

    /// For each setting that may change, the number of values besides today's.
    pub fn sizes(&self) -> Vec<u32> {
        self.settings.iter().map(|setting| setting.values.len() as u32).collect()
    }

    /// The keys that a candidate changes. A move of capacity from one queue to another changes two.
    pub fn changes(&self, candidate: &[u32]) -> usize {
        self.values(&candidate[1..]).map(Value::changes).sum()
    }

    fn values(&self, choice: &[u32]) -> impl Iterator<Item = &Value> {
        let chosen = self.settings.iter().zip(choice);
        chosen.filter_map(|(setting, place)| setting.values.get(place.checked_sub(1)? as usize))
    }

    pub fn tuned(&self, results: &mut Results) -> Tuned {
        let mut pass = Pass { tuner: self, results, cluster: Vec::new(), found: Tuned::default() };
        pass.search();
        let mut found = pass.found;
        found.nearest.take_if(|_| found.best.is_some());
        found
    }
}

impl<'r> Pass<'_, 'r> {
    fn search(&mut self) -> Option<()> {
        let unchanged = vec![0; self.tuner.settings.len()];
        self.found.today = self.results.whole(self.candidate(&unchanged, false));
        self.found.today.as_ref()?;
        let met = match &self.tuner.clusters {
            Some(clusters) => self.shrink(clusters, unchanged)?,
            None => self.climb(unchanged, CLIMB_SHARE)?,
        };
        let fewer = match met {
            Some(choice) => Some(self.take_back(choice)?),
            None => None,
        };
        match self.prove(fewer)? {
            Some(choice) => self.soften(choice),
            None => Some(()),
        }
    }

    fn candidate(&self, choice: &[u32], has_one_seed: bool) -> Candidate {
        [&[has_one_seed.into()], choice, &self.cluster].concat()
    }

    /// Whether less than this share of the allowed runs is spent.
    fn has_runs(&self, share: f64) -> bool {
        self.results.runs() < self.tuner.allowed_runs * share
    }

    /// How far an assessment is from the goals, and then how long the apps that matter waited.
    fn distance(&self, assessment: &Assessment) -> (u64, u64) {
        let shortfall = assessment.shortfall(&self.tuner.plan).map_or(u64::MAX, micros);
        (shortfall, assessment.bottlenecks.late_waited_s())
    }

    /// Runs choices side by side, and notes the best and the nearest among them.
    fn run(
        &mut self,
        choices: &[Choice],
        has_one_seed: bool,
        may_give_up: bool,
    ) -> Option<Vec<&'r Assessment>> {
        let mut assessments = Vec::new();
        for choice in choices {
            let candidate = self.candidate(choice, has_one_seed);
            let result = self.results.get(candidate.clone(), may_give_up);
            assessments.push(result);
            let Some(assessment) = result else { continue };
            let rank = |candidate: &[u32], assessment: &Assessment| {
                let cost = if self.cluster.is_empty() { 0 } else { micros(assessment.cost_per_hour) };
                (cost, self.tuner.changes(candidate))
            };
            let is_better =
                |best: &Tried| rank(&candidate, assessment) < rank(&best.candidate, &best.assessment);
            let is_nearer =
                |nearest: &Tried| self.distance(assessment).0 < self.distance(&nearest.assessment).0;
            if assessment.is_met && !has_one_seed && self.found.best.as_ref().is_none_or(is_better) {
                self.found.best = Some(Tried { candidate, assessment: assessment.clone() });
            } else if !assessment.is_met && !may_give_up && self.found.nearest.as_ref().is_none_or(is_nearer)
            {
                self.found.nearest = Some(Tried { candidate, assessment: assessment.clone() });
            }
        }
        assessments.into_iter().collect()
    }

    fn meets(&mut self, choice: &Choice) -> Option<bool> {
        Some(self.run(std::slice::from_ref(choice), false, true)?[0].is_met)
    }

    /// Settings that meet the goals, if it finds any within `share` of the runs. It first goes by one seed alone.
    fn climb(&mut self, mut choice: Choice, share: f64) -> Option<Option<Choice>> {
        let mut assessment = self.run(std::slice::from_ref(&choice), false, false)?[0];
        let passes: &[bool] = if self.tuner.is_random { &[true, false] } else { &[false] };
        for &has_one_seed in passes.iter().filter(|_| !assessment.is_met).collect::<Vec<_>>() {
            assessment = self.run(std::slice::from_ref(&choice), has_one_seed, false)?[0];
            while !assessment.is_met
                && let Some(better) = self.step(&choice, assessment, has_one_seed, share)?
            {
                (choice, assessment) = better;
            }
        }
        Some(assessment.is_met.then_some(choice))
    }

    /// The best of the first batch of moves that has one nearer to the goals.
    fn step(
        &mut self,
        from: &Choice,
        now: &Assessment,
        has_one_seed: bool,
        share: f64,
    ) -> Option<Option<(Choice, &'r Assessment)>> {
        let (shortfall, waited_s) = self.distance(now);
        // Where each choice takes many runs, a whole batch would take most of those that are allowed.
        let size = (BATCH as f64 * 2.0 / now.runs.max(1.0)).clamp(2.0, BATCH as f64) as usize;
        for batch in moves(&self.tuner.settings, from, &now.bottlenecks).chunks(size) {
            if !self.has_runs(share) {
                break;
            }
            let tried = batch.iter().zip(self.run(batch, has_one_seed, false)?);
            let rank = |(choice, assessment): &(&Choice, &Assessment)| {
                let changes: usize = self.tuner.values(choice).map(Value::changes).sum();
                (
                    !assessment.is_met,
                    if assessment.is_met { (0, 0) } else { self.distance(assessment) },
                    changes,
                )
            };
            let Some((choice, best)) = tried.min_by_key(rank) else { continue };
            let (its_shortfall, its_waited_s) = self.distance(best);
            let waits_less = its_shortfall <= shortfall && its_waited_s < waited_s - waited_s / 10;
            if best.is_met || its_shortfall < shortfall - shortfall / 50 || waits_less {
                return Some(Some((choice.clone(), best)));
            }
        }
        Some(None)
    }

    /// Takes nodes away while the goals hold, and tunes again for one node fewer, until that fails.
    fn shrink(&mut self, clusters: &Clusters, mut choice: Choice) -> Option<Option<Choice>> {
        let line = &clusters.lines[0];
        let (mut len, mut guess, mut met) = (line.len(), clusters.place(0, clusters.today_micros), None);
        loop {
            let place = lowest(len, guess, guess / 16, &mut |place| {
                self.cluster.clone_from(&line[place]);
                self.meets(&choice)
            })?;
            len = place.unwrap_or(len);
            met = place.map(|place| (line[place].clone(), choice.clone())).or(met);
            let Some(fewer) = len.checked_sub(1).filter(|_| self.has_runs(CLIMB_SHARE)) else { break };
            self.cluster.clone_from(&line[fewer]);
            let Some(tuned) = self.climb(choice, CLIMB_SHARE)? else { break };
            (choice, guess, len) = (tuned.clone(), fewer.saturating_sub(1), fewer);
            met = Some((line[fewer].clone(), tuned));
        }
        Some(met.map(|(cluster, choice)| {
            self.cluster = cluster;
            choice
        }))
    }

    /// Takes back the changes that the goals do not need, as many at once as it can.
    fn take_back(&mut self, mut choice: Choice) -> Option<Choice> {
        loop {
            let (before, changed): (_, Vec<_>) =
                (choice.clone(), (0..choice.len()).filter(|&at| choice[at] > 0).collect());
            let mut size = changed.len().div_ceil(4).max(1);
            loop {
                let without = |choice: &Choice, part: &[usize]| {
                    part.iter().fold(choice.clone(), |choice, &at| with(&choice, at, 0))
                };
                let left: Vec<_> = changed.iter().copied().filter(|&at| choice[at] > 0).collect();
                if !self.has_runs(1.0) {
                    return Some(choice);
                }
                let each: Vec<_> = left.chunks(size).map(|part| without(&choice, part)).collect();
                let alone = self.run(&each, false, true)?;
                for (part, _) in left.chunks(size).zip(alone).filter(|(_, alone)| alone.is_met) {
                    let fewer = without(&choice, part);
                    if self.meets(&fewer)? {
                        choice = fewer;
                    }
                }
                if size == 1 {
                    break;
                }
                size = size.div_ceil(2);
            }
            if choice == before {
                return Some(choice);
            }
        }
    }

    /// Runs all choices with one change, then with two and so on, while they have fewer than `best` and there are runs.
    fn prove(&mut self, best: Option<Choice>) -> Option<Option<Choice>> {
        let settings = &self.tuner.settings;
        let all: usize = settings.iter().map(|setting| setting.values[0].changes()).sum();
        let fewest = best.as_ref().map_or(all + 1, |best| self.tuner.values(best).map(Value::changes).sum());
        for changes in 0..fewest {
            let left = (self.tuner.allowed_runs - self.results.runs()).max(1.0);
            let Some(choices) = with_changes(settings, changes, left as usize) else { return Some(best) };
            for batch in choices.chunks(4 * BATCH) {
                if let Some(place) = self.run(batch, false, true)?.iter().position(|tried| tried.is_met) {
                    self.found.is_proved = true;
                    return Some(Some(batch[place].clone()));
                }
            }
            self.found.all_run_up_to = changes;
        }
        self.found.is_proved = true;
        Some(best)
    }

    /// Gives each changed setting the mildest value of its effect that still meets the goals with room to spare.
    fn soften(&mut self, mut choice: Choice) -> Option<()> {
        for (index, setting) in self.tuner.settings.iter().enumerate() {
            let Some(chosen) = choice[index].checked_sub(1).filter(|_| self.has_runs(1.0)) else { continue };
            let effect = setting.values[chosen as usize].effect;
            let places = (0..chosen).filter(|&place| setting.values[place as usize].effect == effect);
            let milder: Vec<_> = places.map(|place| with(&choice, index, place + 1)).collect();
            let tried = self.run(&milder, false, true)?;
            let has_room = |tried: &Assessment| {
                tried.is_met && !super::margin::is_tight(&self.tuner.plan.goals, &tried.goals)
            };
            if let Some((milder, tried)) = milder.into_iter().zip(tried).find(|(_, tried)| has_room(tried)) {
                self.found.best =
                    Some(Tried { candidate: self.candidate(&milder, false), assessment: tried.clone() });
                choice = milder;
            }
        }
        Some(())
    }
}

impl Method for Tuner {
    /// It remembers today's settings as imported, so that its changes and their rollback can be exported.
    fn scenario(&self, candidate: &[u32]) -> Scenario {
        let (choice, cluster) = candidate[1..].split_at(self.settings.len());
        let mut scenario = match &self.clusters {
            Some(clusters) if !cluster.is_empty() => clusters.scenario(cluster),
            _ => Scenario::clone(&self.today),
        };
        self.values(choice).for_each(|value| value.apply(&mut scenario, &self.outline));
        if self.changes(candidate) > 0 {
            scenario.imported.get_or_insert_with(|| Imported {
                properties: self.today.properties.clone(),
                spark_defaults: self.today.spark_defaults.clone(),
                mapred_site: self.today.mapred_site.clone(),
                node_groups: self.today.node_groups.clone(),
                ..Imported::default()
            });
        }
        scenario.plan.iter_mut().filter(|_| candidate[0] == 1).for_each(|plan| plan.seeds = Some(1));
        scenario
    }

    fn explore(&self, results: &mut Results) -> Status {
        let Tuned { best, nearest, today, .. } = self.tuned(results);
        let changes = |tried: &Tried| units::plural(self.changes(&tried.candidate) as u64, "change");
        let missed =
            |tried: &Tried| tried.assessment.goals.iter().filter(|range| !range.worst.is_met).count() as u64;
        let best = match (best, nearest.or(today)) {
            (Some(best), _) => format!("The goals are met with {}.", changes(&best)),
            (_, Some(near)) => {
                format!("{} missed, with {}.", units::plural(missed(&near), "goal"), changes(&near))
            }
            _ => String::new(),
        };
        Status { share: (results.runs() / self.allowed_runs).min(0.95), best }
    }
}
