//! Undo and redo.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::scenario::Scenario;

/// The most steps that can be undone.
const STEPS: usize = 200;
/// The most apps and properties that all steps together may hold, so that edits to a large trace fit in memory.
const ENTRIES: usize = 1_000_000;

/// The scenarios before and after the present one.
#[derive(Default)]
pub struct History {
    past: VecDeque<Arc<Scenario>>,
    future: Vec<Arc<Scenario>>,
    /// The gesture that made the last step, while it lasts.
    gesture: Option<String>,
}

impl History {
    /// Notes an edit that replaced `before`. Successive edits of one `gesture` make one step.
    pub fn record(&mut self, before: Arc<Scenario>, gesture: Option<&str>) {
        self.future.clear();
        if gesture.is_some() && gesture == self.gesture.as_deref() {
            return;
        }
        self.gesture = gesture.map(str::to_owned);
        self.past.push_back(before);
        let entries = |past: &VecDeque<Arc<Scenario>>| -> usize {
            past.iter().map(|step| step.apps.len() + step.properties.len()).sum()
        };
        while self.past.len() > STEPS || (self.past.len() > 1 && entries(&self.past) > ENTRIES) {
            self.past.pop_front();
        }
    }

    /// Makes the next edit a step of its own.
    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// The scenario to go back to from `present`.
    pub fn undo(&mut self, present: Arc<Scenario>) -> Option<Arc<Scenario>> {
        self.end_gesture();
        self.past.pop_back().inspect(|_| self.future.push(present))
    }

    /// The scenario to go forward to from `present`.
    pub fn redo(&mut self, present: Arc<Scenario>) -> Option<Arc<Scenario>> {
        self.end_gesture();
        self.future.pop().inspect(|_| self.past.push_back(present))
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}
