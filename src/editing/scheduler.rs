//! Changing a scenario's scheduler. The other's settings stay, so that it can be changed back.

use super::allocations::{self, Writer};
use super::outline::{Outline, runs_fair};
use crate::config::fair::{CAPACITY_SCHEDULER, FAIR_SCHEDULER, SCHEDULER_KEY};
use crate::scenario::Scenario;
use crate::scenario::units::number;

/// A scenario without an allocation file gets one that has its queues, with their capacities as weights.
pub fn choose_fair(scenario: &mut Scenario) {
    if scenario.fair_scheduler_xml.is_none() {
        let outline = Outline::new(&scenario.properties);
        scenario.fair_scheduler_xml = Some(allocation_file(scenario, &outline));
        // The Fair Scheduler takes a queue's own name for that of a child of root.
        for app in scenario.apps.iter_mut().filter(|app| app.queue != "default") {
            if let Some(queue) = outline
                .resolve(&app.queue)
                .map(|queue| &outline.queues[queue])
                .filter(|queue| queue.depth > 1)
            {
                app.queue.clone_from(&queue.path);
            }
        }
    }
    scenario.properties.insert(SCHEDULER_KEY.to_owned(), FAIR_SCHEDULER.to_owned());
}

pub fn choose_capacity(scenario: &mut Scenario) {
    scenario.properties.remove(SCHEDULER_KEY);
    if runs_fair(scenario) {
        scenario.properties.insert(SCHEDULER_KEY.to_owned(), CAPACITY_SCHEDULER.to_owned());
    }
}

/// Its rules leave each app in the queue that it names.
fn allocation_file(scenario: &Scenario, outline: &Outline) -> String {
    let (mut writer, fractions) = (Writer::default(), outline.fractions(scenario, ""));
    for (index, queue) in outline.queues.iter().enumerate().skip(1) {
        let kind = outline.creates_children(index).then(|| "parent".to_owned());
        writer.start("queue", &[("name", Some(queue.name.clone())), ("type", kind)]);
        writer.setting("weight", &number(fractions[index] * 100.0, 3));
        let next_depth = outline.queues.get(index + 1).map_or(1, |next| next.depth);
        (next_depth..=queue.depth).for_each(|_| writer.end());
    }
    writer.start("queuePlacementPolicy", &[]);
    for rule in ["specified", "default"] {
        writer.start("rule", &[("name", Some(rule.to_owned()))]);
        writer.end();
    }
    writer.end();
    writer.finish()
}

impl Outline {
    /// The queues of whichever scheduler a scenario runs.
    pub fn of(scenario: &Scenario) -> Self {
        if runs_fair(scenario) { allocations::outline(scenario) } else { Self::new(&scenario.properties) }
    }
}
