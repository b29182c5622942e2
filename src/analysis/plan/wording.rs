//! Goals and plans in words, for the page and the terminal.

use super::assess::GoalRange;
use super::goals::GoalResult;
use crate::config::PREFIX;
use crate::nodes::Settings;
use crate::scenario::{DAY_S, Figure, Goal, NodeGroup, Plan, Scenario, Seconds, TimeOfDay, units};
use crate::workload::spark;

/// What every answer must say.
pub const NOT_SIZED: &str = "Only YARN's memory and cores are sized. HDFS, disks and the network are not.";

/// A goal as a sentence, without its full stop.
pub fn describe(goal: &Goal) -> String {
    let Some((figure, most)) = goal.bound() else { return "An unfinished goal".to_owned() };
    let (most, place) = (
        show(goal, Some(most)),
        if goal.queue.is_empty() { String::new() } else { format!(" in {}", goal.queue) },
    );
    let apps = match (goal.percentile.filter(|&share| share < 100.0), goal.app.as_str()) {
        (Some(share), "") => format!("{} of apps{place}", units::percent(share / 100.0)),
        (Some(share), app) => format!("{} of {app}{place}", units::percent(share / 100.0)),
        (None, "") => format!("All apps{place}"),
        (None, app) => format!("{app}{place}"),
    };
    let scope = if goal.app.is_empty() { place.clone() } else { format!(" for {}{place}", goal.app) };
    let sentence = match figure {
        Figure::DoneBy => format!("{apps} done by {most}"),
        Figure::Deadline => format!("{apps} done by {most} each time"),
        Figure::Within => format!("{apps} done within {most} of its scheduled start"),
        Figure::Wait => format!("{apps} started within {most}"),
        Figure::Run => format!("{apps} done within {most}"),
        Figure::Guarantee => format!("Guarantees{place} restored within {most}"),
        Figure::LostWork => format!("At most {most} of work lost{scope}"),
        Figure::Failures => format!("No failures or deadlocks{scope}"),
        Figure::Budget => format!("Added nodes cost at most {most} a month"),
    };
    match goal.met_percent.filter(|&percent| percent < 100.0) {
        Some(percent) => format!("{sentence}, {}% of the time", units::number(percent, 3)),
        None => sentence,
    }
}

/// A value of a goal's figure.
pub fn show(goal: &Goal, value: Option<f64>) -> String {
    let (Some(value), Some((figure, _))) = (value, goal.bound()) else {
        return if goal.budget_per_month.is_some() { "unknown" } else { "never" }.to_owned();
    };
    match figure {
        Figure::DoneBy => units::clock(value as Seconds),
        Figure::Deadline => {
            let time = TimeOfDay::of(value as i64);
            match (value as i64).div_euclid(DAY_S.into()) {
                0 => time.to_string(),
                ..0 => format!("{time} the day before"),
                1 => format!("{time} the next day"),
                days => format!("{time}, {days} days later"),
            }
        }
        Figure::Within | Figure::Wait | Figure::Run | Figure::Guarantee => units::duration(value as u64),
        Figure::LostWork => units::percent(value / 100.0),
        Figure::Failures => units::count(value as u64),
        Figure::Budget => dollars(value),
    }
}

/// `3 of 4`, for so many goals with these results. A goal that is not due counts as neither met nor missed.
pub fn goals_met<'a>(goals: usize, results: impl Iterator<Item = &'a GoalResult> + Clone) -> String {
    let not_due = results.clone().filter(|result| result.is_not_due()).count();
    let met = results.filter(|result| result.is_met).count() - not_due;
    let [met, due, others] = [met, goals - not_due, not_due].map(|count| units::count(count as u64));
    if not_due > 0 { format!("{met} of {due} ({others} not due)") } else { format!("{met} of {due}") }
}

/// `$1,460`.
pub fn dollars(amount: f64) -> String {
    format!("${}", units::number(amount, 0))
}

/// What nodes cost, where `amount` is for those of them that have a price.
pub fn show_cost(amount: f64, has_unpriced: bool) -> String {
    match has_unpriced {
        false => dollars(amount),
        true if amount > 0.0 => format!("over {}", dollars(amount)),
        true => "an unknown amount".to_owned(),
    }
}

/// When nodes were lost in a goal's worst run, and why the goal was missed. It is empty if there is neither.
pub fn explain(range: &GoalRange) -> String {
    let loss = range
        .nodes_lost_at_s
        .map(|at_s| format!("The worst time to lose the nodes is {}. ", units::clock(at_s)));
    (loss.unwrap_or_default() + &range.worst.cause).trim_end().to_owned()
}

/// A plan's conditions, each as a phrase.
pub fn describe_conditions(plan: &Plan) -> Vec<String> {
    let owned = plan
        .owned
        .iter()
        .map(|(group, count)| format!("{} already owned", units::plural(*count, &format!("{group} node"))));
    let growth = plan.growth.iter().map(|(queue, factor)| format!("{factor} times the work in {queue}"));
    let nodes = (plan.nodes_down > 0).then(|| units::plural(plan.nodes_down, "node"));
    let down = nodes.into_iter().chain(plan.group_down.iter().map(|group| format!("all {group} nodes")));
    owned.chain(growth).chain(down.map(|lost| format!("{lost} lost at the worst moment"))).collect()
}

/// One value, or the best and the worst where runs differ.
pub fn show_range(goal: &Goal, range: &GoalRange) -> String {
    let (best, worst) = (show(goal, range.best), range.worst.show(goal));
    if best == worst || range.worst.is_not_due() { worst } else { format!("{best} to {worst}") }
}

/// What a plan has and does, against the scenario that it was made from: a line for each group that has
/// nodes, and one for each setting that differs.
pub fn changes(today: &Scenario, plan: &Scenario) -> Vec<String> {
    let owned = |group: &NodeGroup| {
        today.plan.as_ref().and_then(|plan| plan.owned.get(&group.name).copied()).unwrap_or(0)
    };
    let groups = plan.node_groups.iter().filter(|group| group.slots() > 0);
    let mut lines: Vec<_> = groups.map(|group| group_line(plan, group, owned(group))).collect();
    let differing = plan.properties.iter().filter(|(key, value)| today.properties.get(*key) != Some(value));
    lines.extend(
        differing.map(|(key, value)| format!("{} = {value}", key.strip_prefix(PREFIX).unwrap_or(key))),
    );
    let mut apps = plan.apps.iter().zip(&today.apps).filter(|(new, old)| new.spark != old.spark);
    if let Some(app) = apps.find_map(|(new, _)| new.spark.as_ref()) {
        let executor = spark::Settings::new(&app.properties).executor;
        lines.push(format!(
            "Spark executors of {} and {}",
            units::memory(executor.heap_mb),
            units::plural(executor.cores, "core")
        ));
    }
    lines
}

fn group_line(scenario: &Scenario, group: &NodeGroup, owned: u32) -> String {
    let size = || units::memory(Settings::of_group(scenario, group).memory_mb);
    let kind = group.instance_type.clone().unwrap_or_else(size);
    let mut line = match group.autoscale {
        Some(rule) if group.count == rule.min => {
            format!("{}: {} to {} × {kind}", group.name, rule.min, rule.max)
        }
        Some(rule) => {
            format!("{}: {} to {} × {kind}, starting with {}", group.name, rule.min, rule.max, group.count)
        }
        None => format!("{}: {} × {kind}", group.name, group.count),
    };
    if let Some(spot) = group.spot.filter(|spot| spot.share > 0.0) {
        line += &format!(", {} spot", units::number(spot.share * 100.0, 6) + "%");
    }
    match (owned, group.count.saturating_sub(owned)) {
        (0, _) => line,
        (_, 0) if group.slots() > owned => line + &format!(" ({owned} owned)"),
        (_, 0) => line + " (all owned)",
        (_, added) => line + &format!(" (add {added} to the {owned} owned)"),
    }
}

impl GoalResult {
    /// Its value in words.
    pub fn show(&self, goal: &Goal) -> String {
        if self.is_not_due() { "not due".to_owned() } else { show(goal, self.value) }
    }
}
