//! The decision log, which is compared with Hadoop's byte for byte.

use std::ops::Range;

use super::{Event, Observer, Outcome, Span};
use crate::scenario::{Problem, Scenario, Severity};
use crate::scheduler::{AppId, Exit};

const HEADER: &str = "time_s,event,app,node,memory_mb,vcores\n";

/// Writes one line for each decision. The lines of one second are sorted by their bytes.
pub struct DecisionLog {
    text: String,
    apps: Vec<String>,
    nodes: Vec<String>,
    /// This second's lines, without their time.
    pending: String,
    lines: Vec<Range<usize>>,
}

impl Default for DecisionLog {
    fn default() -> Self {
        Self {
            text: HEADER.to_owned(),
            apps: Vec::new(),
            nodes: Vec::new(),
            pending: String::new(),
            lines: Vec::new(),
        }
    }
}

impl DecisionLog {
    /// The whole log of a scenario that does not run, if it is Hadoop that refuses it.
    pub fn of_refusal(problems: &[Problem]) -> Option<String> {
        (problems.first()?.severity == Severity::Refused).then(|| [HEADER, "0,refused,,,,\n"].concat())
    }

    /// The text written since this was last called.
    pub fn take(&mut self) -> String {
        let capacity = self.text.capacity().min(1 << 20);
        std::mem::replace(&mut self.text, String::with_capacity(capacity))
    }

    /// The length of that text.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    fn note(&mut self, event: &str, app: Option<AppId>) {
        let start = self.pending.len();
        self.pending.extend([event, ",", app.map_or("", |app| &self.apps[app.index()]), ",,,"]);
        self.lines.push(start..self.pending.len());
    }
}

/// Every node's name, by its id.
pub(super) fn node_names(scenario: &Scenario) -> impl Iterator<Item = (u32, String)> {
    let groups = (0..).zip(&scenario.node_groups);
    groups.flat_map(|(index, group)| {
        (1..=group.slots()).map(move |number| (index, format!("{}-{number}", group.name)))
    })
}

impl Observer for DecisionLog {
    fn observe(&mut self, span: &Span) {
        let scenario = span.simulation.scenario();
        if span.first_s == 0 {
            self.nodes = node_names(scenario).map(|(_, name)| name).collect();
        }
        for event in span.events {
            match event {
                Event::Node { .. } | Event::Fleet(_) | Event::MemoryKill { .. } => {}
                Event::ChangeRefused(_) => self.note("refused", None),
                Event::Submitted { app, arrival, queue, .. } => {
                    self.apps.push(arrival.name(scenario).into_owned());
                    if queue.is_err() {
                        self.note("rejected", Some(*app));
                    }
                }
                Event::Ended { app, outcome, .. } => {
                    let word = match outcome {
                        Outcome::Completed => "completed",
                        Outcome::Expired => "expired",
                        Outcome::Rejected | Outcome::Failed => "failed",
                    };
                    self.note(word, Some(*app));
                }
            }
        }
        let mut digits = itoa::Buffer::new();
        for container in span.containers {
            let word = match container.exit {
                None => "allocated,",
                Some(Exit::PREEMPTED) => "preempted,",
                Some(exit) if exit.is_for_memory() || exit == Exit::SIGTERM => "killed,",
                Some(_) => continue,
            };
            let start = self.pending.len();
            self.pending.extend([
                word,
                &self.apps[container.app.index()],
                ",",
                &self.nodes[container.node.index()],
            ]);
            for number in [container.memory_mb, container.vcores] {
                self.pending.push(',');
                self.pending.push_str(digits.format(number));
            }
            self.lines.push(start..self.pending.len());
        }
        let pending = self.pending.as_bytes();
        self.lines.sort_by(|left, right| pending[left.clone()].cmp(&pending[right.clone()]));
        let time = digits.format(span.first_s);
        for line in self.lines.drain(..) {
            self.text.extend([time, ",", &self.pending[line], "\n"]);
        }
        self.pending.clear();
    }
}
