//! "What is the chance of missing 06:00?" in words.

use std::sync::Arc;

use super::{Answerer, Block, Listing, Section, Tone, assumptions};
use crate::analysis::plan::chance::{Chance, SharedTime, TrialRun};
use crate::analysis::plan::study::{self, Method, Results, Status, Steps, TrialResult};
use crate::analysis::plan::{GoalRun, Trial, describe, goals_of, is_random, show};
use crate::scenario::{Scenario, Variation, units};

const USUAL_TRIALS: u32 = 20;
/// The goals whose worst runs can be opened.
const MOST_OPENED: usize = 5;
/// A chance that is known no better than this gives no comfort.
const WIDE_INTERVAL: f64 = 0.2;

/// A candidate is the place of a seed, from the scenario's own on.
pub struct ChanceReader {
    /// Today's scenario, with the suggested variation if nothing in it varies.
    varied: Scenario,
    is_suggested: bool,
    trials: u32,
}

/// The question, with the first time of day that a goal names.
pub fn chance_title(scenario: &Scenario) -> String {
    let time = goals_of(scenario).iter().find_map(|goal| goal.deadline);
    format!("What is the chance of missing {}?", time.map_or("a goal".to_owned(), |time| time.to_string()))
}

/// What varies, as a phrase.
fn describe_variation(variation: &Variation) -> String {
    let percent = |percent: f64| units::percent(percent / 100.0);
    format!(
        "each run's input size varies by {}, each day's total input by {}, jobs start {} late on average, and each node fails {} times a year",
        percent(variation.input_percent),
        percent(variation.daily_input_percent),
        units::duration(variation.delay_s),
        units::number(variation.node_failures_per_year, 2)
    )
}

impl ChanceReader {
    pub fn new(today: Arc<Scenario>) -> Result<Self, String> {
        study::check(&today, "plan.trials")?;
        GoalRun::new(today.clone())?;
        let (is_suggested, trials) = (!is_random(&today), today.plan.as_ref().and_then(|plan| plan.trials));
        let variation = if is_suggested { Variation::SUGGESTED } else { today.variation };
        Ok(Self {
            varied: Scenario { variation, ..Scenario::clone(&today) },
            is_suggested,
            trials: trials.unwrap_or(USUAL_TRIALS),
        })
    }

    fn chance(&self, results: &mut Results) -> Chance {
        let done = (0..self.trials).filter_map(|index| match results.result(vec![index], false)? {
            TrialResult::Seed(trial) => Some(trial.clone()),
            _ => None,
        });
        Chance::of(&self.varied, &done.collect::<Vec<_>>())
    }

    /// The places of the goals that are due, the likeliest to be missed first. Of equal ones, a time of day comes first.
    fn by_risk(&self, chance: &Chance) -> Vec<usize> {
        let (goals, mut order) = (goals_of(&self.varied), Vec::from_iter(0..chance.goals.len()));
        order.retain(|&place| !chance.goals[place].result.is_not_due());
        order.sort_by_key(|&place| {
            ((chance.goals[place].met_share * 1e6) as u32, goals[place].deadline.is_none())
        });
        order
    }

    fn headline(&self, chance: &Chance) -> Option<String> {
        let (goals, order) = (goals_of(&self.varied), self.by_risk(chance));
        let time = goals.iter().find_map(|goal| goal.deadline);
        if let Some(shared) = chance.shared_times.iter().find(|shared| shared.goal.deadline == time) {
            return Some(shared.sentence());
        }
        let &place =
            order.iter().find(|&&place| time.is_none() || goals[place].deadline == time).or(order.first())?;
        Some(format!("{}. {}", describe(&goals[place]), chance.goals[place].sentence(&goals[place])))
    }
}

impl Method for ChanceReader {
    fn scenario(&self, candidate: &[u32]) -> Scenario {
        Scenario { seed: self.varied.seed.wrapping_add(candidate[0].into()), ..self.varied.clone() }
    }

    fn explore(&self, results: &mut Results) -> Status {
        let chance = self.chance(results);
        Status {
            share: f64::from(chance.trials) / f64::from(self.trials),
            best: self.headline(&chance).unwrap_or_default(),
        }
    }

    fn begin(&self, trial: &Trial) -> Steps {
        let mut run = TrialRun::new(&self.varied, trial.candidate[0]).expect("it ran without variation");
        Box::new(move || run.step().map(TrialResult::Seed))
    }
}

impl Answerer for ChanceReader {
    fn answer(&self, results: &mut Results) -> Section {
        let (title, chance, goals) =
            (chance_title(&self.varied), self.chance(results), goals_of(&self.varied));
        let Some(headline) = self.headline(&chance) else { return Section::unanswered(&title) };
        let is_met = chance.goals.iter().all(|goal| goal.result.is_met);
        let mut due = chance.goals.iter().filter(|goal| !goal.result.is_not_due());
        let is_unsure = due.any(|goal| goal.met_interval[1] - goal.met_interval[0] > WIDE_INTERVAL);
        let mut section =
            Section::new(&title, if is_met && !is_unsure { Tone::Good } else { Tone::Warning }, headline);
        section.details.extend(
            is_unsure.then(|| "With so few trials, some of the chances are uncertain. Run more trials to narrow their intervals.".to_owned()),
        );
        let order = self.by_risk(&chance);
        let first = order.first().copied().unwrap_or(0);
        let (name, riskiest) = (describe(&goals[first]), &chance.goals[first]);
        // The summary of a report has only headlines, so a greater risk than the one that was asked about belongs there.
        if riskiest.result.missed > 0 && !section.headline.starts_with(&name) {
            let share = units::percent(1.0 - riskiest.met_share);
            section.headline += &format!(" The goal most at risk is “{name}”, at {share}.");
        }
        let other_times = chance.shared_times.iter().map(SharedTime::sentence);
        section.details.extend(other_times.filter(|sentence| !section.headline.starts_with(sentence)));
        let varies = describe_variation(&self.varied.variation);
        section.details.extend(self.is_suggested.then(|| {
            format!("Nothing varies in the scenario, so this variation was assumed: {varies}. Enter your own for a more accurate result.")
        }));
        section.table(Listing::of_table(
            &format!("The chance of missing each goal, from {}", units::plural(chance.trials, "trial")),
            &chance.table(&self.varied),
        ));
        let mut worst = Listing::new("The worst trial for each goal", &["Trial", "Goal", "#Worst result"]);
        for &place in order.iter().take(MOST_OPENED) {
            let (goal, of) = (&goals[place], &chance.goals[place]);
            let cells = vec![format!("Seed {}", of.worst_seed), describe(goal), show(goal, of.values[3])];
            worst.push(Some(&vec![of.worst_seed.wrapping_sub(self.varied.seed) as u32]), cells);
        }
        section.blocks.push(Block::Band(chance.band, self.varied.clock()));
        section.table(worst);
        section.assumed.extend(
            self.varied.variation.varies_anything().then(|| format!("In the random trials, {varies}.")),
        );
        section.details.extend(assumptions::warnings(&self.varied));
        section.assumed.extend(assumptions::of_nodes(&self.varied));
        section
    }
}
