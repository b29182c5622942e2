//! A scenario's work as a table of jobs: its cells, edits to them, and pasted rows.
//!
//! Its CSV file is read by [`import`](super::import) and written by [`export`](super::export), with
//! the same headings and the same notations.

mod edit;
mod paste;
mod schedules;
mod show;

use std::collections::BTreeMap;

pub use edit::{add, remove, set};
pub use paste::paste;
pub use show::{inherited_deadline, show};

pub use super::import::run_time::lacks_cores;
pub use super::import::traces::deadline::Deadline;
pub use super::import::traces::header::Column;
use crate::scenario::{App, Scenario};

/// The columns that every table has, with their headings in a file and for people.
pub const COLUMNS: [(Column, &str, &str); 11] = [
    (Column::Name, "name", "Name"),
    (Column::User, "user", "User"),
    (Column::Team, "team", "Team"),
    (Column::Queue, "queue", "Queue"),
    (Column::Schedule, "schedule", "Schedule"),
    (Column::Deadline, "deadline", "Deadline"),
    (Column::Executors, "executors", "Executors"),
    (Column::ExecutorMemory, "executor_memory", "Executor memory"),
    (Column::ExecutorCores, "executor_cores", "Executor cores"),
    (Column::Duration, "runtime", "Run time"),
    (Column::DependsOn, "depends_on", "Depends on"),
];

/// One row: an entry of `apps`, or all the recorded runs of a recurring job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    /// Their places in `apps`, in order. There is at least one.
    pub entries: Vec<usize>,
}

/// The rows, in the order of their first entries.
pub fn jobs(scenario: &Scenario) -> Vec<Job> {
    let (mut jobs, mut places) = (Vec::<Job>::new(), BTreeMap::new());
    for (index, app) in scenario.apps.iter().enumerate() {
        let place =
            if app.job.is_empty() { jobs.len() } else { *places.entry(&app.job).or_insert(jobs.len()) };
        match jobs.get_mut(place) {
            Some(job) => job.entries.push(index),
            None => jobs.push(Job { entries: vec![index] }),
        }
    }
    jobs
}

impl Job {
    fn apps<'a>(&self, scenario: &'a Scenario) -> impl Iterator<Item = &'a App> {
        self.entries.iter().map(|&entry| &scenario.apps[entry])
    }

    pub fn name<'a>(&self, scenario: &'a Scenario) -> &'a str {
        scenario.apps[self.entries[0]].job_name()
    }

    /// The run that stands for the others: the median by the memory that they were observed to hold.
    pub(super) fn typical<'a>(&self, scenario: &'a Scenario) -> &'a App {
        let mut apps: Vec<&App> = self.apps(scenario).collect();
        let middle = apps.len() / 2;
        apps.select_nth_unstable_by_key(middle, |app| {
            (app.observed.as_ref().map(|seen| seen.memory_mb_s), app.submit_s)
        })
        .1
    }
}
