//! A stage's tasks that have yet to run, and how often each has failed.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

/// Tasks are numbered from 0. Those that were started before go first.
#[derive(Clone, Debug, Default)]
pub(super) struct Backlog {
    fresh: Range<u32>,
    again: VecDeque<u32>,
    failures: BTreeMap<u32, u32>,
}

impl Backlog {
    pub fn new(count: u32) -> Self {
        Self { fresh: 0..count, ..Self::default() }
    }

    pub fn len(&self) -> u32 {
        (self.fresh.len() + self.again.len()) as u32
    }

    pub fn take(&mut self) -> Option<u32> {
        self.again.pop_front().or_else(|| self.fresh.next())
    }

    pub fn put_back(&mut self, task: u32) {
        self.again.push_back(task);
    }

    /// Counts a failure of `task`, and gives the number that it has had.
    pub fn fail(&mut self, task: u32) -> u32 {
        let failures = self.failures.entry(task).or_default();
        *failures += 1;
        *failures
    }
}
