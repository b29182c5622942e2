//! A run of a job, and how it stands with its deadline.

use crate::cluster::AppId;
use crate::scenario::{Scenario, Seconds};
use crate::sim::{AppRecord, Run};
use crate::workload::Arrival;

/// One run of a job that has a deadline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DueRun {
    /// None if it has not been submitted.
    pub app: Option<AppId>,
    pub entry: u32,
    pub number: u32,
    pub due_s: Seconds,
    pub deadline_s: Seconds,
}

impl DueRun {
    pub fn name(&self, scenario: &Scenario) -> String {
        let Self { entry, number, due_s, .. } = *self;
        Arrival { submit_s: due_s, entry, number, due_s }.name(scenario).into_owned()
    }

    pub(super) fn record<'a>(&self, run: &'a Run) -> Option<&'a AppRecord> {
        self.app.map(|app| &run.apps[app.index()])
    }

    /// The seconds that it had to spare, if it completed. They are below 0 if it was late.
    pub fn completed_margin_s(&self, run: &Run) -> Option<i64> {
        Some(i64::from(self.deadline_s) - i64::from(self.record(run)?.completed_s()?))
    }

    /// What runs are ordered by, worst first: one that has not completed comes before any that has.
    pub fn margin_s(&self, run: &Run) -> i64 {
        self.completed_margin_s(run).unwrap_or(i64::MIN)
    }

    /// Whether it has not ended, and may yet complete in time.
    pub fn is_undecided(&self, run: &Run) -> bool {
        run.until_s < self.deadline_s && self.record(run).is_none_or(|app| app.end.is_none())
    }

    /// Whether it completed after its deadline, or can no longer complete before it.
    pub fn is_late(&self, run: &Run) -> bool {
        !self.is_undecided(run) && self.margin_s(run) < 0
    }
}
