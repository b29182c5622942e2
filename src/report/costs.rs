//! "What does each team cost?" in words.

use std::sync::Arc;

use super::{Bar, Block, Chart, Listing, Section, Tone, Topic};
use crate::analysis::costs::Costs;
use crate::analysis::plan::carry_over::{self, CarryOver};
use crate::analysis::plan::study::{Steps, TrialResult};
use crate::analysis::plan::{GoalRun, dollars};
use crate::scenario::{App, Scenario, limits, units};

const MOST_DRAWN: usize = 12;

/// Runs the scenario, and runs it again for longer if scheduled runs are still going at its end.
pub(super) fn begin(today: &Arc<Scenario>) -> Steps {
    // Goals would make the run go on past its end.
    let mut scenario = Scenario::clone(today);
    scenario.plan.iter_mut().for_each(|plan| plan.goals.clear());
    let start = |scenario: Scenario| {
        let mut run = GoalRun::new(Arc::new(scenario)).ok()?;
        run.ask_no_reasons();
        Some(run)
    };
    let (mut own, mut longer) = (start(scenario.clone()).expect("it ran with its goals"), None::<GoalRun>);
    Box::new(move || {
        if let Some(longer) = &mut longer {
            let is_done = longer.step(&mut ()).is_some();
            let run = longer.run();
            if !is_done && (run.until_s < scenario.duration_s || CarryOver::of(&scenario, run).is_open) {
                return None;
            }
        } else {
            own.step(&mut ())?;
            if CarryOver::of(&scenario, own.run()).is_open {
                let duration_s = (scenario.duration_s + carry_over::LONGEST_S).min(limits::DURATION_S);
                longer = start(Scenario { duration_s, ..scenario.clone() });
            }
            if longer.is_some() {
                return None;
            }
        }
        Some(TrialResult::Costs(Costs::per_month(
            &scenario,
            own.run(),
            longer.as_ref().unwrap_or(&own).run(),
        )))
    })
}

pub(super) fn section(today: &Scenario, result: &TrialResult) -> Option<Section> {
    let TrialResult::Costs(costs) = result else { return None };
    let idle_mb_s = (costs.offered_mb_s * (1.0 - costs.utilisation())) as u64;
    let bar = |name: &str, cost: Option<f64>, memory_mb_s: u64, tone| {
        let value = costs.fraction(cost, memory_mb_s);
        let text = cost
            .map_or(units::percent(value), |cost| format!("{} ({})", dollars(cost), units::percent(value)));
        Bar { label: name.to_owned(), value, text, tone }
    };
    let mut bars: Vec<_> =
        costs.teams.iter().map(|team| bar(&team.name, team.cost, team.memory_mb_s, Tone::Plain)).collect();
    bars.sort_by(|left, right| right.value.total_cmp(&left.value));
    bars.truncate(MOST_DRAWN);
    let idle = bar("(idle)", costs.idle_cost, idle_mb_s, Tone::Warning);
    let headline = match (bars.first(), costs.cost) {
        (None, _) => "No app was submitted, so all nodes are idle.".to_owned(),
        (Some(top), Some(cost)) => format!(
            "Of {} a month, {} costs the most: {}. Idle capacity costs {}.",
            dollars(cost),
            top.label,
            top.text,
            idle.text
        ),
        (Some(top), None) => {
            format!(
                "{} is allocated the most memory: {} of the cluster. {} is idle.",
                top.label, top.text, idle.text
            )
        }
    };
    let mut section = Section::new(Topic::Costs.title(), Tone::Plain, headline);
    section.details.extend(
        costs.cost.is_none().then(|| "Enter a price for every pool to see the costs in dollars.".to_owned()),
    );
    section.details.extend(match costs.wasteful_jobs.first() {
        Some(job) => Some(format!(
            "{} wastes the most: it does not use {} of what it is allocated.",
            job.name,
            units::percent(job.wasted_mb_s / job.memory_mb_s as f64)
        )),
        None if costs.knows_use() => None,
        None => Some(
            "How much of their allocation the jobs really use is not known. Import their history to see the waste."
                .to_owned(),
        ),
    });
    bars.push(idle);
    let chart = if costs.cost.is_some() { "Cost per month, by team" } else { "Share of the memory, by team" };
    section.blocks.push(Block::Chart(Chart::rows(chart, bars)));
    let listing = |by: &str, shares| {
        Listing::of_table(&format!("Per month, by {}", by.to_lowercase()), &costs.table(by, shares))
    };
    section.table(listing("Team", &costs.teams));
    section.table(Listing::of_table("The jobs that waste most, per month", &costs.waste_table()));
    section.fold(Block::Table(listing("Queue", &costs.queues)));
    section.fold(Block::Table(listing("User", &costs.users)));
    section.assumed = vec![
        "An app pays for the memory that it is allocated, for as long as it has it. An app without a team is charged to its queue.".to_owned(),
        match today.apps.iter().any(App::is_scheduled) {
            true => "A scheduled job is charged for as many whole runs as it has in an average month.".to_owned(),
            false => format!("The {} that were simulated are taken as typical of the month.", units::duration(today.duration_s)),
        },
    ];
    section.assumed.extend(costs.knows_use().then(|| {
        "Memory used is each container's peak. Where that is not known, waste is the share of the cores that run no task.".to_owned()
    }));
    Some(section)
}
