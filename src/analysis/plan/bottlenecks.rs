//! Where runs miss their goals, and what each queue's apps wait for. It tells which settings are worth trying.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::critical_path::{Subject, apps_on_path};
use super::goals::{GoalResult, is_within, latest_app};
use crate::analysis::series::is_under;
use crate::analysis::waits::{WAITS, main_wait, seconds_by_reason};
use crate::scenario::Scenario;
use crate::sim::{Run, Wait};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bottlenecks {
    /// The paths of the leaves in which a goal is missed, or in which a late app's upstream jobs ran.
    late: BTreeSet<String>,
    /// By a leaf's path: the seconds that its apps waited, by the place of the reason in [`WAITS`].
    waits: BTreeMap<String, [u64; WAITS.len()]>,
    waits_for_room: bool,
}

impl Bottlenecks {
    pub(super) fn add(&mut self, scenario: &Scenario, run: &Run, results: &[GoalResult]) {
        let mut by_queue = BTreeMap::<usize, [u64; WAITS.len()]>::new();
        for (app, queue) in run.apps.iter().filter_map(|app| Some((app, app.queue?))) {
            add_to(by_queue.entry(queue.index()).or_default(), seconds_by_reason(app, run.until_s));
        }
        for (queue, seconds) in by_queue {
            add_to(self.waits.entry(run.queues[queue].path.clone()).or_default(), seconds);
        }
        let goals = scenario.plan.iter().flat_map(|plan| &plan.goals).zip(results);
        for (goal, _) in goals.filter(|(_, result)| !result.is_met) {
            let latest = latest_app(goal, scenario, run);
            let path = latest.map_or(Vec::new(), |app| apps_on_path(scenario, run, Subject::of(app)));
            let wait = main_wait(path.iter().copied(), run.until_s);
            self.waits_for_room |= wait.is_some_and(|(wait, _)| {
                matches!(wait, Wait::ClusterFull | Wait::Fragments | Wait::Reservation | Wait::Ordering)
            });
            self.late.extend(path.iter().filter_map(|app| Some(run.queues[app.queue?.index()].path.clone())));
            if latest.is_none_or(|app| app.queue.is_none()) {
                self.late.extend(self.waits.keys().filter(|path| is_within(path, &goal.queue)).cloned());
            }
        }
    }

    /// Whether a goal is missed in this queue or below it. Where no run shows which queue, any may be the one.
    pub(super) fn is_late(&self, queue: &str) -> bool {
        self.late.is_empty() || self.late.iter().any(|leaf| is_under(leaf, queue))
    }

    /// The seconds that apps in this queue and below it waited for any of these reasons.
    pub(super) fn waited_s(&self, queue: &str, reasons: &[Wait]) -> u64 {
        let leaves = self.waits.iter().filter(|(leaf, _)| is_under(leaf, queue));
        leaves.flat_map(|(_, seconds)| reasons.iter().map(|&reason| seconds[reason as usize])).sum()
    }

    /// Whether an app that is late, with its upstream jobs, mostly waits for room.
    pub fn lacks_room(&self) -> bool {
        self.waits_for_room
    }

    /// The seconds that apps waited in the leaves that miss a goal.
    pub(super) fn late_waited_s(&self) -> u64 {
        self.waits.iter().filter(|(leaf, _)| self.is_late(leaf)).flat_map(|(_, seconds)| seconds).sum()
    }
}

fn add_to(sums: &mut [u64; WAITS.len()], seconds: [u64; WAITS.len()]) {
    sums.iter_mut().zip(seconds).for_each(|(sum, part)| *sum += part);
}
