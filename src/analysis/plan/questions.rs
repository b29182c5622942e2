//! Ready questions. Each is a plan to search, or a few scenarios to assess side by side.

use super::vary;
use crate::config;
use crate::nodes::Settings;
use crate::platform::{self, Section};
use crate::scenario::{Executor, NodeGroup, Plan, Problem, Scenario, limits, units};
use crate::workload::{parts, spark};

/// The factors of growth that are tried.
pub const GROWTH: [f64; 16] =
    [1.0, 1.05, 1.1, 1.2, 1.3, 1.4, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0];

/// A scenario to assess, and what sets it apart.
pub struct Case {
    pub label: String,
    pub scenario: Scenario,
}

fn case(scenario: &Scenario, label: String, change: impl FnOnce(&mut Plan)) -> Case {
    let mut scenario = scenario.clone();
    change(scenario.plan.get_or_insert_default());
    Case { label, scenario }
}

/// The counts to try for a group of which nothing else is said: from none to twice today's.
pub fn usual_counts(group: &NodeGroup) -> [u32; 2] {
    [0, (group.count * 2).clamp(8, limits::NODES)]
}

/// Lets the count of each group vary, if the plan lets nothing vary. Groups without a price stay as they are,
/// unless no group has one.
pub fn vary_something(scenario: &mut Scenario) {
    let (groups, plan) = (&scenario.node_groups, scenario.plan.get_or_insert_default());
    let ranges = plan.counts.len() + plan.autoscale_min.len() + plan.autoscale_max.len();
    let lists = plan.instance_types.len() + plan.spot_shares.len() + plan.properties.len();
    if ranges + lists + plan.executors.len() == 0 {
        let has_prices = groups.iter().any(|group| group.price_per_hour.is_some());
        for group in groups.iter().filter(|group| group.price_per_hour.is_some() == has_prices) {
            plan.counts.insert(group.name.clone(), usual_counts(group));
        }
    }
}

/// "How much can this load grow before a goal is missed?" One case for each of [`GROWTH`].
pub fn growth(scenario: &Scenario) -> Vec<Case> {
    let grown = |factor: f64| {
        let label =
            if factor == 1.0 { "No growth".to_owned() } else { format!("+{}", units::percent(factor - 1.0)) };
        case(scenario, label, |plan| *plan.growth.entry("root".to_owned()).or_insert(1.0) *= factor)
    };
    GROWTH.into_iter().map(grown).collect()
}

/// "What if a node, or a whole group, is lost at the worst moment?"
pub fn losses(scenario: &Scenario) -> Vec<Case> {
    let down = |label: &str, nodes, group| {
        case(scenario, label.to_owned(), |plan| (plan.nodes_down, plan.group_down) = (nodes, group))
    };
    let groups = scenario.node_groups.iter().filter(|group| group.slots() > 0);
    let groups = groups.map(|group| down(&format!("All of {}", group.name), 0, Some(group.name.clone())));
    [down("Nothing", 0, None), down("The largest node", 1, None), down("The two largest nodes", 2, None)]
        .into_iter()
        .chain(groups)
        .collect()
}

/// "Which executor size wastes the least memory?" Today's shape, and those of 1 to 8 cores with the first Spark app's
/// heap for each core. None without a Spark app.
pub fn executors(scenario: &Scenario) -> Vec<Case> {
    let Some(app) = scenario.apps.iter().find_map(|app| app.spark.as_ref()) else { return Vec::new() };
    let today = spark::Settings::new(&platform::in_force(scenario, Section::Spark, &app.properties)).executor;
    let shaped = |cores: u32| {
        let memory_mb = (u64::from(today.heap_mb) * u64::from(cores) / u64::from(today.cores.max(1))) as u32;
        let mark = if cores == today.cores { " (today)" } else { "" };
        let mut case = case(
            scenario,
            format!("{}, {}{mark}", units::plural(cores, "core"), units::memory(memory_mb)),
            |_| {},
        );
        vary::set_executors(&mut case.scenario, Executor { memory_mb, cores });
        case
    };
    (1..=8).chain((today.cores > 8).then_some(today.cores)).map(shaped).collect()
}

/// The fraction of the nodes' memory that the first Spark app's executors can't use, when they fill the
/// cluster: what rounding adds to each, and what is left over on each node. None if no node takes one.
pub fn stranded_by_executors(scenario: &Scenario) -> Option<f64> {
    let scenario = &*platform::resolved(scenario);
    let config = config::admit(scenario).config?;
    let executor = parts(scenario.apps.iter().find(|app| app.spark.is_some())?).pop()?;
    let granted = executor.granted(&config)? + config.resources(0, 0, &executor.resources);
    let (mut offered_mb, mut asked_mb) = (0.0, 0.0);
    for group in
        scenario.node_groups.iter().filter(|group| group.label == executor.label.as_deref().unwrap_or(""))
    {
        let (node, count) = (Settings::of_group(scenario, group), f64::from(group.slots()));
        let fit = config
            .calculator
            .containers_in(&config.resources(node.memory_mb, node.vcores, &group.resources), &granted);
        offered_mb += count * f64::from(node.memory_mb);
        asked_mb += count * fit as f64 * f64::from(executor.memory_mb);
    }
    (asked_mb > 0.0).then(|| 1.0 - asked_mb / offered_mb)
}

/// The scenario at one point of a sweep over one or two settings, each a name and a value.
pub fn swept(scenario: &Scenario, settings: &[(&str, &str)]) -> Result<Scenario, Problem> {
    let mut scenario = scenario.clone();
    settings.iter().try_for_each(|(name, value)| vary(&mut scenario, name, value))?;
    Ok(scenario)
}
