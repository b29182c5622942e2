//! What every answer about a scenario rests on.

use crate::analysis::plan::carry_over::may_carry_over;
use crate::analysis::plan::{NOT_SIZED, describe_conditions, is_random, needed_duration_s, seeds};
use crate::formats::job_table::lacks_cores;
use crate::platform::catalogue::PRICE_SOURCE;
use crate::platform::{self, Platform};
use crate::scenario::{Scenario, Timetable, units};

pub const LOSS_MOMENTS: &str = "The loss of nodes is simulated at up to 12 moments when the most work is at risk, and the worst result counts.";

/// The conditions, the length of a run and the prices, a sentence each.
pub fn assumptions(scenario: &Scenario) -> Vec<String> {
    let (plan, mut notes) = (scenario.plan.clone().unwrap_or_default(), Vec::new());
    let conditions = describe_conditions(&plan);
    if !conditions.is_empty() {
        notes.push(format!("Conditions: {}.", conditions.join("; ")));
    }
    if is_random(scenario) && seeds(&plan) > 1 {
        notes.push(format!(
            "Each cluster is simulated in {} random trials, and the worst result counts.",
            seeds(&plan)
        ));
    }
    if plan.nodes_down > 0 || plan.group_down.is_some() {
        notes.push(LOSS_MOMENTS.to_owned());
    }
    let needed_s = needed_duration_s(scenario);
    let reason = if needed_s > scenario.duration_s { ", to reach the latest deadline" } else { "" };
    let length = units::duration(needed_s);
    notes.push(format!("Each simulation covers {length}{reason}. “Never” means that an app did not finish in that time. A month is 730 hours."));
    if may_carry_over(scenario) {
        notes.push("Scheduled runs that are unfinished at the end are followed further. The runs that are due while they last, for up to a day, must meet their deadlines too.".to_owned());
    }
    [notes, of_nodes(scenario)].concat()
}

/// The part of them that holds for a question which applies no conditions.
pub(super) fn of_nodes(scenario: &Scenario) -> Vec<String> {
    let (plan, mut notes) = (scenario.plan.clone().unwrap_or_default(), Vec::new());
    for group in scenario.node_groups.iter().filter(|group| !plan.instance_types.contains_key(&group.name)) {
        let group = &platform::with_fee(scenario, group.clone());
        notes.push(match group.price_per_hour {
            Some(price) => format!("Each {} node costs {}.", group.name, hourly(price)),
            None => format!("The {} nodes have no price, so the costs leave them out.", group.name),
        });
        let spot_price = group.spot.and_then(|spot| spot.price_per_hour);
        notes.extend(
            spot_price.map(|price| format!("Each {} spot node costs {}.", group.name, hourly(price))),
        );
    }
    let chosen = plan
        .prices
        .iter()
        .filter(|(kind, _)| plan.instance_types.values().flatten().any(|name| name == *kind));
    notes.extend(chosen.map(|(kind, price)| format!("Each {kind} node costs {}.", hourly(*price))));
    if scenario.node_groups.iter().any(|group| group.instance_type.is_some())
        || !plan.instance_types.is_empty()
    {
        notes.push(PRICE_SOURCE.to_owned());
    }
    notes.extend(Platform::of(scenario).explain_fee().map(str::to_owned));
    notes.push(NOT_SIZED.to_owned());
    notes
}

/// What an answer about today's cluster must say beside its headline.
pub(super) fn warnings(scenario: &Scenario) -> impl Iterator<Item = String> {
    guessed_nodes(scenario).into_iter().chain(jobs_not_due(scenario)).chain(jobs_short_of_cores(scenario))
}

fn jobs_not_due(scenario: &Scenario) -> Option<String> {
    let timetable = Timetable::new(scenario);
    let jobs = scenario.apps.iter().filter(|app| app.is_scheduled() && timetable.of(app).is_empty());
    let names: Vec<&str> = jobs.map(|app| app.name.as_str()).collect();
    (!names.is_empty()).then(|| {
        format!(
            "This answer leaves out the jobs that are not due in the run: {}. To include them, start the calendar \
             on another day or make the run longer.",
            units::some_of(names)
        )
    })
}

/// An import fits its jobs to the machines that it knows of, so these got theirs later.
fn jobs_short_of_cores(scenario: &Scenario) -> Option<String> {
    let jobs = scenario.apps.iter().filter(|app| app.is_scheduled() && lacks_cores(scenario, app));
    let names: Vec<&str> = jobs.map(|app| app.name.as_str()).collect();
    (!names.is_empty()).then(|| {
        format!(
            "These jobs run more tasks at once than today's nodes have cores, so they take longer than their stated \
             run times: {}. If those times were measured on these nodes, import the table again and keep the present pools.",
            units::some_of(names)
        )
    })
}

fn guessed_nodes(scenario: &Scenario) -> Option<String> {
    let warning = "Today's nodes are a guess, since the imported files do not list them. Enter the real ones before you rely on this.";
    scenario.has_guessed_nodes().then(|| warning.to_owned())
}

/// A price in cents, or finer if it is.
pub(super) fn hourly(price: f64) -> String {
    let text = units::number(price, 4);
    let is_in_tenths = text.rsplit_once('.').is_some_and(|(_, decimals)| decimals.len() == 1);
    format!("${text}{} an hour", if is_in_tenths { "0" } else { "" })
}
