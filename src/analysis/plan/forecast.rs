//! "How many nodes, and when?" The cheapest cluster for each month of growth.
//!
//! Every sixth month is searched first, and the months between start from what those need. Each ends on a cluster
//! that meets the goals while the next smaller one misses. What is left of the allowed runs then goes to all cheaper
//! candidates, month by month, which proves those months.

use std::sync::{Arc, OnceLock};

use super::assess::Assessment;
use super::clusters::Clusters;
use super::conditions::queue_paths;
use super::cost::micros;
use super::growth::{factor, more_data, more_jobs, shares_of_work};
use super::search::{DEFAULT_MAX_CANDIDATES, Tried};
use super::space::Candidate;
use super::study::{self, Method, Results, Status, allowed_runs, lowest};
use crate::analysis::series::short_path;
use crate::scenario::{App, Forecast, Grows, NodeGroup, Scenario, limits, units};

const ANCHOR_EVERY: usize = 6;
/// The runs of today's work, in all, up to which months are proved.
const RUNS: f64 = 120.0;

/// A candidate is a month, and then a cluster of [`Clusters`]. A month alone has today's nodes.
pub struct Forecaster {
    pub today: Arc<Scenario>,
    pub forecast: Forecast,
    pub clusters: Clusters,
    /// By entry: its growth in percent for a month.
    rates: Vec<f64>,
    /// By entry: its part of today's work.
    weights: Vec<f64>,
    allowed_runs: f64,
    /// By month: the candidates that have the memory for its work.
    possible: Vec<OnceLock<Vec<Candidate>>>,
}

#[derive(Clone, Default)]
pub struct Month {
    /// The cheapest that was found to meet the goals.
    pub best: Option<Tried>,
    /// Whether its search has ended.
    pub is_done: bool,
    /// Whether every cheaper candidate is ruled out.
    pub is_proved: bool,
    /// The most nodes of a cluster that was found to miss a goal.
    missed_with: Option<u32>,
    /// The line of clusters on which `best` was found.
    line: usize,
}

#[derive(Default)]
pub struct Outlook {
    /// From month 0.
    pub months: Vec<Month>,
    /// Today's nodes under today's work.
    pub today: Option<Tried>,
    /// Today's nodes in the first month in which they miss a goal. The inner `None` is for no such month.
    pub first_miss: Option<Option<Tried>>,
    /// The largest cluster, in the first month for which none meets the goals.
    pub largest: Option<Tried>,
}

/// By entry of `apps`, who pays for it: its team, or else its queue.
pub fn teams(scenario: &Scenario) -> Vec<String> {
    let team = |(app, path): (&App, String)| {
        if app.team.is_empty() { short_path(&path) } else { &app.team }.to_owned()
    };
    scenario.apps.iter().zip(queue_paths(scenario)).map(team).collect()
}

impl Forecaster {
    /// The error says what keeps the question from being asked.
    pub fn new(today: Arc<Scenario>) -> Result<Self, String> {
        study::check(&today, "plan.forecast")?;
        let forecast = today.plan.as_ref().and_then(|plan| plan.forecast.clone());
        let forecast = forecast.ok_or("Enter the monthly growth, such as 4%, to get a forecast.")?;
        let teams = if forecast.teams.is_empty() { Vec::new() } else { teams(&today) };
        if let Some(unknown) = forecast.teams.keys().find(|team| !teams.contains(team)) {
            return Err(format!("plan.forecast.teams: no app belongs to `{unknown}`"));
        }
        let rate = |entry: usize| teams.get(entry).and_then(|team| forecast.teams.get(team)).copied();
        let rates: Vec<_> = (0..today.apps.len())
            .map(|entry| rate(entry).unwrap_or(forecast.growth_percent_per_month))
            .collect();
        let most = rates.iter().map(|&rate| factor(rate, forecast.months)).fold(1.0, f64::max);
        if forecast.grows == Grows::Jobs && today.app_count() as f64 * most > limits::APPS.into() {
            let limit = units::count(limits::APPS);
            return Err(format!(
                "plan.forecast: the last month would have more apps than the limit of {limit}"
            ));
        }
        Ok(Self {
            clusters: Clusters::new(&today, most)?,
            weights: shares_of_work(&today),
            allowed_runs: allowed_runs(&today, RUNS),
            possible: vec![OnceLock::new(); forecast.months as usize + 1],
            today,
            forecast,
            rates,
        })
    }

    /// The work of a month as a multiple of today's.
    pub fn growth(&self, month: usize) -> f64 {
        let gains = self.rates.iter().zip(&self.weights);
        1.0 + gains.map(|(&rate, weight)| (factor(rate, month as u32) - 1.0) * weight).sum::<f64>()
    }

    /// The groups of a candidate.
    pub fn groups(&self, candidate: &[u32]) -> Vec<&NodeGroup> {
        match &candidate[1..] {
            [] => self.today.node_groups.iter().collect(),
            cluster => self.clusters.groups(cluster).collect(),
        }
    }

    pub fn nodes(&self, candidate: &[u32]) -> u32 {
        self.groups(candidate).into_iter().map(NodeGroup::slots).sum()
    }

    pub fn outlook(&self, results: &mut Results) -> Outlook {
        let last = self.forecast.months as usize;
        let mut outlook = Outlook { months: vec![Month::default(); last + 1], ..Outlook::default() };
        let months = &mut outlook.months;
        for (month, found) in months.iter_mut().enumerate() {
            if month.is_multiple_of(ANCHOR_EVERY) || month == last {
                let guess = (self.clusters.today_micros as f64 * self.growth(month)) as u64;
                let lines: Vec<_> = (0..self.clusters.lines.len()).collect();
                found.is_done = self.search(results, month, found, &lines, (guess, true)).is_some();
            }
        }
        outlook.today = results.whole(vec![0]);
        for month in (0..last).filter(|month| !month.is_multiple_of(ANCHOR_EVERY)) {
            let before = month - month % ANCHOR_EVERY;
            let anchors = [before, (before + ANCHOR_EVERY).min(last)];
            if anchors.iter().all(|&anchor| months[anchor].is_done) {
                let guess = self.guess(month, anchors, months);
                let lines = anchors.map(|anchor| months[anchor].line);
                months[month].is_done =
                    self.search(results, month, &mut months[month], &lines, guess).is_some();
            }
        }
        if months.iter().all(|month| month.is_done) {
            self.conclude(results, &mut outlook);
        }
        outlook
    }

    /// What a month's nodes are likely to cost, going by the months before and after it, and whether that is rough.
    fn guess(&self, month: usize, anchors: [usize; 2], months: &[Month]) -> (u64, bool) {
        let cost = |anchor: usize| Some(self.least_micros(months[anchor].best.as_ref()?) as f64);
        let [before, after] = anchors.map(|anchor| self.growth(anchor));
        match anchors.map(cost) {
            [Some(low), Some(high)] => {
                let part =
                    if after == before { 0.0 } else { (self.growth(month) - before) / (after - before) };
                ((low + (high - low) * part) as u64, false)
            }
            [Some(low), None] => ((low * self.growth(month) / before) as u64, true),
            [None, _] => (u64::MAX, true),
        }
    }

    /// Searches the first of `lines` from the guess, and each other below the cost of what has been found.
    fn search(
        &self,
        results: &mut Results,
        month: usize,
        found: &mut Month,
        lines: &[usize],
        (guess, is_rough): (u64, bool),
    ) -> Option<()> {
        for &line in lines {
            let all = &self.clusters.lines[line];
            let to_beat = found.best.as_ref().map(|best| self.least_micros(best));
            let len = to_beat.map_or(all.len(), |cost| self.clusters.place(line, cost));
            // A miss is given up early and so costs less than a pass. That is why the search starts just below.
            let start = self.clusters.place(line, to_beat.unwrap_or(guess)).saturating_sub(1);
            let step = if is_rough { start / 10 } else { 1 };
            lowest(len, start, step, &mut |place| {
                let candidate = [&[month as u32], &all[place][..]].concat();
                let assessment = results.get(candidate.clone(), true)?;
                if !assessment.is_met {
                    found.missed_with = found.missed_with.max(Some(self.nodes(&candidate)));
                }
                if self.offer(found, candidate, assessment) {
                    found.line = line;
                }
                Some(assessment.is_met)
            })?;
        }
        Some(())
    }

    /// Takes a result as a month's best, if it is.
    fn offer(&self, found: &mut Month, candidate: Candidate, assessment: &Assessment) -> bool {
        let rank = |candidate: &[u32], assessment: &Assessment| {
            (micros(assessment.cost_per_hour), self.clusters.space.least_micros(&candidate[1..]))
        };
        let is_better = |best: &Tried| rank(&candidate, assessment) < rank(&best.candidate, &best.assessment);
        let is_best = assessment.is_met && found.best.as_ref().is_none_or(is_better);
        if is_best {
            found.best = Some(Tried { candidate, assessment: assessment.clone() });
        }
        is_best
    }

    fn least_micros(&self, tried: &Tried) -> u64 {
        self.clusters.space.least_micros(&tried.candidate[1..])
    }

    fn conclude(&self, results: &mut Results, outlook: &mut Outlook) -> Option<()> {
        let outgrown = |month: &Month| {
            month.best.as_ref().is_none_or(|best| self.least_micros(best) > self.clusters.today_micros)
        };
        let (count, misses_now) = (outlook.months.len(), !outlook.today.as_ref()?.assessment.is_met);
        let guess = outlook.months.iter().position(outgrown).unwrap_or(count);
        let mut misses = |month: usize| Some(month > 0 && !results.get(vec![month as u32], true)?.is_met);
        let mut first = if misses_now { Some(0) } else { lowest(count, guess, 1, &mut misses)? };
        // So far, only the month before the first miss is known to hold.
        let mut left = self.allowed_runs - results.runs() * self.growth(count / 2);
        let earlier: Vec<_> = (1..first.unwrap_or(count)).map(|month| vec![month as u32]).collect();
        let of_earlier =
            outlook.today.as_ref()?.assessment.runs * earlier.len() as f64 * self.growth(count / 2);
        let checked = (of_earlier <= left).then(|| {
            left -= of_earlier;
            results.all(earlier, true)
        });
        for (month, found) in outlook.months.iter_mut().enumerate() {
            self.prove(results, month, found, &mut left);
        }
        let missed =
            checked.map_or(Some(Vec::new()), |checked| checked)?.iter().position(|month| !month.is_met);
        first = missed.map(|place| place + 1).or(first);
        outlook.first_miss = first.map_or(Some(None), |month| results.whole(vec![month as u32]).map(Some));
        let month =
            outlook.months.iter().position(|month| month.best.is_none()).filter(|_| results.is_complete())?;
        outlook.largest = results.whole([&[month as u32], &self.clusters.lines[0].last()?[..]].concat());
        Some(())
    }

    /// Runs every candidate that could be cheaper than a month's best, if there are runs `left` for them all.
    fn prove(&self, results: &mut Results, month: usize, found: &mut Month, left: &mut f64) {
        let space = &self.clusters.space;
        if *left <= 0.0 || space.size() > DEFAULT_MAX_CANDIDATES.into() {
            return;
        }
        let possible = self.possible[month].get_or_init(|| {
            let mut grown = Scenario::clone(&space.scenario);
            self.grow(&mut grown, month as u32);
            let of_month = super::space::Space::new(Arc::new(grown)).ok();
            let is_possible =
                |candidate: &Candidate| !of_month.as_ref().unwrap_or(space).is_too_small(candidate);
            space.all().into_iter().filter(is_possible).collect()
        });
        let to_beat = |best: &Tried| match best.assessment.cost_per_hour {
            0.0 => self.least_micros(best),
            // Each group's part of a least cost is rounded down.
            cost => micros(cost).saturating_sub(space.groups() as u64),
        };
        let to_beat = found.best.as_ref().map_or(u64::MAX, to_beat);
        let cheaper: Vec<_> =
            possible.iter().filter(|candidate| space.least_micros(candidate) < to_beat).collect();
        *left -= cheaper.len() as f64 * self.growth(month);
        found.is_proved = *left >= 0.0;
        for cluster in cheaper.into_iter().filter(|_| *left >= 0.0) {
            let candidate = [&[month as u32], &cluster[..]].concat();
            match results.get(candidate.clone(), true) {
                Some(assessment) => _ = self.offer(found, candidate, assessment),
                None => found.is_proved = false,
            }
        }
    }

    fn grow(&self, scenario: &mut Scenario, month: u32) {
        let factors: Vec<_> = self.rates.iter().map(|&rate| factor(rate, month)).collect();
        match self.forecast.grows {
            Grows::Data => more_data(scenario, &factors),
            Grows::Jobs => more_jobs(scenario, &factors),
        }
    }
}

impl Method for Forecaster {
    /// It has the month's work, and so no forecast.
    fn scenario(&self, candidate: &[u32]) -> Scenario {
        let mut scenario = match &candidate[1..] {
            [] => Scenario::clone(&self.today),
            cluster => self.clusters.scenario(cluster),
        };
        self.grow(&mut scenario, candidate[0]);
        scenario.plan.iter_mut().for_each(|plan| plan.forecast = None);
        scenario
    }

    fn explore(&self, results: &mut Results) -> Status {
        let Outlook { months, today, .. } = self.outlook(results);
        let known =
            months.iter().enumerate().filter_map(|(month, found)| Some((month, found.best.as_ref()?)));
        let ends = [known.clone().next(), known.skip(1).last()].into_iter().flatten();
        let parts: Vec<_> = ends
            .map(|(month, best)| {
                format!("{} in month {month}", units::plural(self.nodes(&best.candidate), "node"))
            })
            .collect();
        let done = months.iter().filter(|month| month.is_done).count();
        let by_trials = f64::from(results.trials()) / (5 * months.len()) as f64;
        let share = (done as f64 / months.len() as f64).max(by_trials).min(0.95);
        let first_miss =
            months.iter().enumerate().find_map(|(month, found)| Some((month, found.missed_with?)));
        let best = match (first_miss, today) {
            _ if !parts.is_empty() => format!("The goals are met with {}.", parts.join(", and ")),
            (Some((month, nodes)), _) => {
                format!("A goal is missed with {} in month {month}.", units::plural(nodes, "node"))
            }
            (_, Some(today)) if today.assessment.is_met => {
                "Today's nodes meet the goals in month 0.".to_owned()
            }
            (_, Some(_)) => "Today's nodes miss a goal in month 0.".to_owned(),
            (None, None) => String::new(),
        };
        Status { share, best }
    }
}
