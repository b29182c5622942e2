//! Apps that other apps set off: those that come `after` others, and those that a launcher submits.

use std::collections::{BTreeMap, BTreeSet};

use super::{Arrival, arrivals_of};
use crate::scenario::{Scenario, Seconds};

/// An app, by its entry and its number in that entry's series.
type Key = (u32, u32);

/// An entry's tie to one that it comes after.
#[derive(Clone, Copy, Debug)]
struct Follower {
    entry: u32,
    /// Whether each of its apps waits only for the app of the same number.
    is_paired: bool,
}

/// The apps that wait to be submitted. It is empty for a scenario without any.
#[derive(Clone, Debug, Default)]
pub struct Dependents {
    /// By the entry that they wait for, with the number of its apps that have not ended.
    followers: BTreeMap<u32, (u32, Vec<Follower>)>,
    /// The earliest second of each held app, and the number of things that it still waits for.
    held: BTreeMap<Key, (Seconds, u32)>,
    /// The entries that each launcher's entry submits.
    children: BTreeMap<u32, Vec<u32>>,
    due: BTreeSet<Arrival>,
}

impl Dependents {
    pub fn new(scenario: &Scenario) -> Self {
        let mut all = Self::default();
        if scenario.apps.iter().all(|app| app.after.is_empty() && app.launched_by.is_none()) {
            return all;
        }
        let entries: BTreeMap<&str, u32> =
            scenario.apps.iter().map(|app| app.name.as_str()).zip(0..).collect();
        let lengths = scenario.series_lengths();
        for (entry, app) in (0..).zip(&scenario.apps) {
            if let Some(&launcher) = app.launched_by.as_deref().and_then(|name| entries.get(name)) {
                all.children.entry(launcher).or_default().push(entry);
            } else if !app.after.is_empty() {
                let before = app.after.iter().filter_map(|name| entries.get(name.as_str()).copied());
                all.hold(scenario, &lengths, entry, &before.collect());
            }
        }
        all
    }

    fn hold(&mut self, scenario: &Scenario, lengths: &[Option<u32>], entry: u32, before: &BTreeSet<u32>) {
        for &earlier in before {
            let length = lengths[earlier as usize];
            let follower =
                Follower { entry, is_paired: length.is_some() && length == lengths[entry as usize] };
            self.followers.entry(earlier).or_insert((length.unwrap_or(1), Vec::new())).1.push(follower);
        }
        for arrival in arrivals_of(scenario, entry) {
            self.held.insert((entry, arrival.number), (arrival.submit_s, before.len() as u32));
        }
    }

    /// Whether the apps of `entry` are launchers.
    pub fn launches(&self, entry: u32) -> bool {
        self.children.contains_key(&entry)
    }

    /// Has a launcher's children submitted in the next second, and gives their number.
    pub fn launch(&mut self, launcher: Arrival, now_s: Seconds) -> u32 {
        let children = self.children.get(&launcher.entry).map_or(&[][..], Vec::as_slice);
        self.due.extend(children.iter().map(|&entry| Arrival { submit_s: now_s + 1, entry, ..launcher }));
        children.len() as u32
    }

    /// Has the apps that waited only for `ended` submitted in the next second, or at their own time.
    pub fn ended(&mut self, ended: Arrival, now_s: Seconds) {
        let Some((left, followers)) = self.followers.get_mut(&ended.entry) else { return };
        *left = left.saturating_sub(1);
        for follower in followers {
            let numbers = match (follower.is_paired, *left) {
                (true, _) => ended.number..=ended.number,
                (false, 0) => 0..=u32::MAX,
                (false, _) => continue,
            };
            let keys = (follower.entry, *numbers.start())..=(follower.entry, *numbers.end());
            let freed = self.held.extract_if(keys, |_, (_, waits)| {
                *waits -= 1;
                *waits == 0
            });
            self.due.extend(freed.map(|((entry, number), (earliest_s, _))| Arrival {
                submit_s: earliest_s.max(now_s + 1),
                entry,
                number,
            }));
        }
    }

    /// The next app to submit.
    pub fn next(&self) -> Option<Arrival> {
        self.due.first().copied()
    }

    pub fn pop(&mut self) -> Option<Arrival> {
        self.due.pop_first()
    }
}
