//! What the pools add up to, when the cluster is at its largest.

use crate::nodes::{self, offered};
use crate::scenario::units::{dollars, memory, plural};
use crate::scenario::{NodeGroup, Scenario};

/// The memory of the nodes with `label`.
pub fn memory_mb(scenario: &Scenario, label: &str) -> i64 {
    let groups = offered(scenario).into_iter().filter(|group| group.label == label);
    groups.map(|group| i64::from(group.count) * i64::from(group.memory_mb)).sum()
}

/// Such as `6 nodes · 116 GB · 32 vcores · $1.60 an hour`.
pub fn describe(groups: &[NodeGroup]) -> String {
    let sum = |each: fn(&NodeGroup) -> u32| {
        groups.iter().map(|group| u64::from(group.count) * u64::from(each(group))).sum::<u64>()
    };
    let (count, memory_mb, vcores) = (sum(|_| 1), sum(|group| group.memory_mb), sum(|group| group.vcores));
    let mut parts = vec![plural(count, "node"), memory(memory_mb as i64), plural(vcores, "vcore")];
    let prices =
        groups.iter().flat_map(|group| (0..group.count).map(|node| nodes::price_per_hour(group, node)));
    let (priced, cost) = prices.flatten().fold((0, 0.0), |(priced, cost), price| (priced + 1, cost + price));
    if priced > 0 {
        parts.push(format!("{}{} an hour", if priced < count { "over " } else { "" }, dollars(cost)));
    }
    parts.join(" · ")
}
