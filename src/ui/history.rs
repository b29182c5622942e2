//! Undo and redo.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::scenario::Scenario;
use crate::scenario::lesson::Progress;

/// The most steps that can be undone.
const STEPS: usize = 200;
/// The most apps and properties that all steps together may hold, so that edits to a large trace fit in memory.
const ENTRIES: usize = 1_000_000;

/// What undo brings back: a scenario, and the place in its lesson.
pub type State = (Arc<Scenario>, Option<Progress>);

/// The states before and after the present one.
#[derive(Default)]
pub struct History {
    past: VecDeque<State>,
    future: Vec<State>,
    /// The gesture that made the last step, while it lasts.
    gesture: Option<String>,
}

impl History {
    /// Notes an edit that replaced `before`. Successive edits of one `gesture` make one step.
    pub fn record(&mut self, before: State, gesture: Option<&str>) {
        self.future.clear();
        if gesture.is_some() && gesture == self.gesture.as_deref() {
            return;
        }
        self.gesture = gesture.map(str::to_owned);
        self.past.push_back(before);
        let entries = |past: &VecDeque<State>| -> usize {
            past.iter().map(|(scenario, _)| scenario.apps.len() + scenario.properties.len()).sum()
        };
        while self.past.len() > STEPS || (self.past.len() > 1 && entries(&self.past) > ENTRIES) {
            self.past.pop_front();
        }
    }

    /// Makes the next edit a step of its own.
    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// The state to go back to from `present`.
    pub fn undo(&mut self, present: State) -> Option<State> {
        self.end_gesture();
        self.past.pop_back().inspect(|_| self.future.push(present))
    }

    /// The state to go forward to from `present`.
    pub fn redo(&mut self, present: State) -> Option<State> {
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
