//! A run's few most important findings.

mod ends;
mod sizes;
mod versions;
mod waits;

use serde::{Deserialize, Serialize};

use super::fixes::Goal;
use super::why::{Explanation, Inquiry};
use crate::config::Calculator;
use crate::scenario::Seconds;
use crate::scenario::link::Selection;
use crate::scenario::units::{count, plural};
use crate::sim::{AppRecord, Run};

/// More would not be read, and each costs a replay.
const MOST_PROBLEMS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gravity {
    /// Work fails, or never ends.
    Failure,
    /// Work waits or is lost, where it need not be.
    Waste,
    /// Worth knowing, though the run may be healthy.
    Note,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub gravity: Gravity,
    pub headline: String,
    /// What shows it best, and when.
    pub example: Option<(Selection, Seconds)>,
    pub explanation: Explanation,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// That the run is healthy, if there are only notes.
    pub health: Option<String>,
    /// The gravest first.
    pub findings: Vec<Finding>,
}

/// A finding that has yet to be explained.
struct Lead {
    gravity: Gravity,
    /// Among those of its gravity, the heaviest is first.
    weight: f64,
    headline: String,
    example: (Selection, Seconds),
    /// In place of the example's own.
    goal: Option<Goal>,
}

pub fn findings(inquiry: &mut Inquiry) -> Findings {
    let mut leads = ends::leads(inquiry);
    let counts_all = inquiry.scene(0).scheduler.rules().calculator != Calculator::Memory;
    leads.extend(waits::leads(inquiry.run, counts_all));
    let mut findings = Vec::new();
    let rank = |lead: &Lead| (lead.gravity == Gravity::Failure, lead.weight.to_bits());
    while let Some(next) = (0..leads.len())
        .rev()
        .max_by_key(|&index| rank(&leads[index]))
        .filter(|_| findings.len() < MOST_PROBLEMS)
    {
        let Lead { gravity, headline, example, goal, .. } = leads.remove(next);
        let mut explanation = inquiry.explain(&example.0, example.1).unwrap_or_default();
        explanation.goal = goal.or(explanation.goal);
        // One setting is one finding, however many ways it shows.
        let is_same = |known: &Finding| {
            known.explanation.setting == explanation.setting
                && known.example.as_ref().is_some_and(|known| known.0 == example.0)
        };
        if !findings.iter().any(is_same) {
            findings.push(Finding { gravity, headline, example: Some(example), explanation });
        }
    }
    sizes::add(inquiry, &mut findings);
    versions::add(inquiry, &mut findings);
    let is_healthy = findings.iter().all(|finding| finding.gravity == Gravity::Note);
    Findings { health: is_healthy.then(|| health(inquiry.run)), findings }
}

fn health(run: &Run) -> String {
    let completed = run.apps.iter().filter_map(AppRecord::completed_s).count() as u64;
    match run.apps.len() as u64 {
        0 => "No app is submitted in this run.".to_owned(),
        apps => format!(
            "This run is healthy: no app failed, and no work waited long beside idle capacity. {} of {} completed{}.",
            count(completed),
            plural(apps, "app"),
            if completed < apps { " before the run's end" } else { "" }
        ),
    }
}
