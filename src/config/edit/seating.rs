//! Finding capacity for a queue that arrives among siblings, and sharing out that of one that leaves.

use super::amount::apportion;
use super::convert::{absolute, convert_below, is_legacy};
use super::outline::{capacity, partition_size};
use super::shares::{fair_percent, fit_children, held, set_capacity, share_percent, squeeze, write};
use super::{Capacity, Mode, Outline, ROOT, capacity_key, maximum_key};
use crate::scenario::Scenario;

/// Gives a leaving queue's percentage to its siblings.
pub(super) fn unseat(scenario: &mut Scenario, outline: &Outline, queue: usize) {
    for label in outline.labels(scenario) {
        let own = capacity(&scenario.properties, &outline.queues[queue].path, &label).memory();
        if own.mode == Mode::Percent && own.value > 0.0 {
            share_percent(&mut scenario.properties, outline, &outline.others(queue), &label, 100.0);
        }
    }
}

/// Gives a newcomer a capacity in its siblings' mode. `claims` holds the part of its parent that a
/// moved queue is to have for each label; a new queue gets an equal part of the unlabelled nodes.
pub(super) fn seat(scenario: &mut Scenario, outline: &Outline, queue: usize, claims: &[(String, f64)]) {
    let entry = &outline.queues[queue];
    let Some(parent) = entry.parent else { return };
    let others = outline.others(queue);
    let was_absolute = capacity(&scenario.properties, &entry.path, "").mode() == Mode::Absolute;
    let model = &outline.queues[others.first().copied().unwrap_or(parent)].path;
    let mode = capacity(&scenario.properties, model, "").mode();
    for label in outline.labels(scenario) {
        let properties = &mut scenario.properties;
        let parent_has_any = capacity(properties, &outline.queues[parent].path, &label).memory().value > 0.0
            || (parent == ROOT && label.is_empty());
        let others_have_any = held(properties, outline, &others, &label).iter().any(|&has| has > 0.0);
        let claim = claims.iter().find(|claim| claim.0 == label).map(|claim| claim.1);
        let part = match claim {
            _ if !others_have_any => f64::from(parent_has_any),
            Some(claim) => claim.min(0.9),
            None if label.is_empty() => fair_percent(others.len() + 1) / 100.0,
            None => 0.0,
        };
        if part > 0.0 || label.is_empty() || properties.contains_key(&capacity_key(&entry.path, &label)) {
            if was_absolute != (mode == Mode::Absolute) {
                properties.remove(&maximum_key(&entry.path, &label));
            }
            take_part(scenario, outline, queue, &label, mode, part);
        }
    }
    if was_absolute != (mode == Mode::Absolute) && is_legacy(&scenario.properties) {
        convert_below(scenario, outline, outline.subtree(queue), mode);
    }
}

/// Makes `part` of its parent the queue's, at its siblings' cost.
fn take_part(scenario: &mut Scenario, outline: &Outline, queue: usize, label: &str, mode: Mode, part: f64) {
    let size = partition_size(scenario, label);
    let properties = &mut scenario.properties;
    let others = outline.others(queue);
    let others_have: f64 = held(properties, outline, &others, label).iter().sum();
    match mode {
        Mode::Percent if part == 0.0 => write(properties, outline, queue, label, &Capacity::new(mode, 0.0)),
        Mode::Percent => {
            let percent = apportion(100.0, &[part, 1.0 - part], 0.05)[0];
            set_capacity(properties, outline, queue, label, &Capacity::new(mode, percent));
        }
        Mode::Weight => {
            let exact = if others_have > 0.0 { others_have * part / (1.0 - part) } else { part };
            let weight = if exact >= 0.75 { exact.round() } else { (exact * 100.0).ceil() / 100.0 };
            write(properties, outline, queue, label, &Capacity::new(mode, weight.min(10_000.0)));
        }
        Mode::Absolute => {
            let parent = outline.queues[queue].parent.unwrap_or(ROOT);
            let room = Some(capacity(properties, &outline.queues[parent].path, label));
            let room = room.filter(|room| room.mode() == mode).unwrap_or_else(|| absolute(size, 1.0));
            let own = room.map(&|_, whole| (whole.value * part).floor());
            let rest = room.map(&|name, whole| whole.value - own.of(name).map_or(0.0, |own| own.value));
            if room.memory().value > 0.0 {
                squeeze(properties, outline, &others, label, &rest);
            }
            write(properties, outline, queue, label, &own);
            fit_children(properties, outline, parent, label);
        }
    }
}
