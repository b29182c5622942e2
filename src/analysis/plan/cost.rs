//! What nodes cost.

use crate::analysis::costs::HOURS_IN_MONTH;
use crate::analysis::series::hundredths;
use crate::nodes::price_per_hour;
use crate::platform::with_fee;
use crate::scenario::{NodeGroup, Scenario};
use crate::sim::Run;

/// Costs are compared in millionths, so that equal sums tie whatever their order.
pub fn micros(cost: f64) -> u64 {
    (cost * 1e6).round() as u64
}

/// Whether a group has spot nodes that may be taken back.
pub fn loses_nodes(group: &NodeGroup) -> bool {
    group.spot.is_some_and(|spot| spot.share > 0.0 && spot.losses_per_hour > 0.0)
}

/// A group's cost for an hour, averaged over a run, or the least that it can be where only a run can tell.
pub fn least_per_hour(scenario: &Scenario, group: &NodeGroup) -> f64 {
    let (group, duration_s) = (&with_fee(scenario, group.clone()), scenario.duration_s);
    if loses_nodes(group) || !group.events.is_empty() {
        return 0.0;
    }
    let until_s =
        group.leave_s.filter(|&leave_s| leave_s > group.join_s).unwrap_or(duration_s).min(duration_s);
    let presence = if duration_s == 0 {
        1.0
    } else {
        f64::from(until_s.saturating_sub(group.join_s)) / f64::from(duration_s)
    };
    let prices = (0..group.slots()).map(|index| price_per_hour(group, index).unwrap_or(0.0));
    match group.autoscale {
        None => prices.sum::<f64>() * presence,
        Some(autoscale) => {
            prices.reduce(f64::min).unwrap_or(0.0) * f64::from(autoscale.min.min(group.count)) * presence
        }
    }
}

/// The groups that may have a node without a price.
pub fn unpriced_groups(scenario: &Scenario) -> impl Iterator<Item = &NodeGroup> {
    let groups = scenario.node_groups.iter();
    groups.filter(|group| (0..group.slots()).any(|index| price_per_hour(group, index).is_none()))
}

/// Whether some nodes without a price are not already owned.
pub fn adds_unpriced_nodes(scenario: &Scenario) -> bool {
    let owned = |group: &NodeGroup| scenario.plan.as_ref()?.owned.get(&group.name).copied();
    unpriced_groups(scenario).any(|group| group.slots() > owned(group).unwrap_or(0))
}

/// What those of a run's nodes that have a price cost for an hour, on average.
pub fn per_hour(scenario: &Scenario, run: &Run) -> f64 {
    let cost = if run.until_s == scenario.duration_s && run.until_s > 0 {
        let total: f64 = run.modelled.groups.iter().map(|group| group.priced_cost(run.until_s)).sum();
        total * 3600.0 / f64::from(run.until_s)
    } else {
        scenario.node_groups.iter().map(|group| least_per_hour(scenario, group)).sum()
    };
    micros(cost) as f64 / 1e6
}

/// What is left of a cost for an hour, without the nodes that are already owned, over a month.
pub fn added_per_month(scenario: &Scenario, per_hour: f64) -> f64 {
    let owned = |group: &NodeGroup| {
        let count = *scenario.plan.as_ref()?.owned.get(&group.name)?;
        let kept = NodeGroup { count, events: Vec::new(), spot: None, autoscale: None, ..group.clone() };
        Some(least_per_hour(scenario, &kept))
    };
    let added = per_hour - scenario.node_groups.iter().filter_map(owned).sum::<f64>();
    hundredths(added.max(0.0) * HOURS_IN_MONTH)
}
