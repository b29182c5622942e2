//! The decision log, which is compared with Hadoop's byte for byte.

use std::ops::Range;

use super::{Event, Observer, Outcome, Span};
use crate::scenario::{Problem, Scenario, Seconds, Severity, units};
use crate::scheduler::{AppId, ContainerEvent, Exit};

const HEADER: &str = "time_s,event,app,node,memory_mb,vcores\n";

/// The events of the log, in the order of their words.
#[derive(Clone, Copy, PartialEq)]
enum Word {
    Allocated,
    Completed,
    Expired,
    Failed,
    Killed,
    Preempted,
    Refused,
    Rejected,
}

const WORDS: [&str; 8] =
    ["allocated", "completed", "expired", "failed", "killed", "preempted", "refused", "rejected"];

#[derive(Clone, Copy)]
struct Decision {
    word: Word,
    app: Option<AppId>,
    /// The place in the second's containers of the one that it is about.
    container: Option<usize>,
}

/// Writes one line for each decision. The lines of one second are sorted by their bytes.
#[derive(Default)]
pub struct DecisionLog {
    text: String,
    is_for_spreadsheets: bool,
    /// Each app's name, and its first ten bytes as a number.
    apps: Vec<(String, u128)>,
    /// Each node's name and its comma, with its place among them in the order of their bytes.
    nodes: Vec<(String, u32)>,
    decisions: Vec<Decision>,
    /// For each decision, a number that nearly always sorts as its line does, and ends in its place.
    keys: Vec<u128>,
    lines: Vec<Range<usize>>,
}

impl DecisionLog {
    /// A log in which no name starts like a formula.
    pub fn for_spreadsheets() -> Self {
        Self { is_for_spreadsheets: true, ..Self::default() }
    }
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

    /// A name as a field of CSV.
    fn field(&self, name: String) -> String {
        let name = if self.is_for_spreadsheets { units::never_a_formula(name) } else { name };
        if name.contains([',', '"']) { format!("\"{}\"", name.replace('"', "\"\"")) } else { name }
    }

    fn begin(&mut self, scenario: &Scenario) {
        self.text.push_str(HEADER);
        self.nodes = node_names(scenario).map(|(_, name)| (self.field(name) + ",", 0)).collect();
        let mut order: Vec<usize> = (0..self.nodes.len()).collect();
        order.sort_by_key(|&node| &self.nodes[node].0);
        (0..).zip(order).for_each(|(rank, node)| self.nodes[node].1 = rank);
    }

    #[inline]
    fn note(&mut self, word: Word, app: Option<AppId>, container: Option<(usize, &ContainerEvent)>) {
        let start = (word as u128) << 80 | app.map_or(0, |app| self.apps[app.index()].1);
        let node = container.map_or(0, |(_, event)| self.nodes[event.node.index()].1);
        self.keys.push(start << 44 | u128::from(node) << 28 | self.decisions.len() as u128);
        self.decisions.push(Decision { word, app, container: container.map(|(place, _)| place) });
    }

    fn note_event(&mut self, event: &Event, scenario: &Scenario) {
        match event {
            Event::ChangeRefused(_) => self.note(Word::Refused, None, None),
            Event::Submitted { app, arrival, queue, .. } => {
                let name = self.field(arrival.name(scenario).into_owned());
                let start = name
                    .bytes()
                    .chain(std::iter::repeat(b','))
                    .take(10)
                    .fold(0, |start, byte| start << 8 | u128::from(byte));
                self.apps.push((name, start));
                if queue.is_err() {
                    self.note(Word::Rejected, Some(*app), None);
                }
            }
            Event::Ended { app, outcome, .. } => {
                let word = match outcome {
                    Outcome::Completed => Word::Completed,
                    Outcome::Expired => Word::Expired,
                    Outcome::Rejected | Outcome::Failed => Word::Failed,
                };
                self.note(word, Some(*app), None);
            }
            _ => {}
        }
    }

    /// Most lines begin and end as the one before does, so those parts are written only when they change.
    fn write_lines(&mut self, at_s: Seconds, containers: &[ContainerEvent]) {
        let mut digits = itoa::Buffer::new();
        let (mut head, mut tail) = ((None, String::new()), (None, String::new()));
        self.keys.sort_unstable();
        for key in self.keys.drain(..) {
            let Decision { word, app, container } = self.decisions[key as usize & ((1 << 28) - 1)];
            if head.0.replace((word, app)) != Some((word, app)) {
                let name = app.map_or("", |app| &self.apps[app.index()].0);
                head.1.clear();
                head.1.extend([digits.format(at_s), ",", WORDS[word as usize], ",", name, ","]);
            }
            let start = self.text.len();
            self.text.push_str(&head.1);
            if let Some(&ContainerEvent { node, memory_mb, vcores, .. }) =
                container.map(|place| &containers[place])
            {
                if tail.0.replace((memory_mb, vcores)) != Some((memory_mb, vcores)) {
                    tail.1.clear();
                    tail.1.extend([digits.format(memory_mb), ","]);
                    tail.1.extend([digits.format(vcores), "\n"]);
                }
                self.text.push_str(&self.nodes[node.index()].0);
                self.text.push_str(&tail.1);
            } else {
                self.text.push_str(",,\n");
            }
            self.lines.push(start..self.text.len());
        }
        self.decisions.clear();
    }

    /// Sorts the second's lines where their keys have not, as when apps' names begin alike.
    fn finish_sorting(&mut self) {
        let bytes = |line: &Range<usize>| &self.text.as_bytes()[line.clone()];
        if !self.lines.is_sorted_by_key(bytes) {
            let start = self.lines[0].start;
            self.lines.sort_by_key(bytes);
            let sorted: String = self.lines.iter().map(|line| &self.text[line.clone()]).collect();
            self.text.replace_range(start.., &sorted);
        }
        self.lines.clear();
    }
}

/// Every node's group and name, by its id.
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
            self.begin(scenario);
        }
        span.events.iter().for_each(|event| self.note_event(event, scenario));
        for (place, event) in span.containers.iter().enumerate() {
            let word = match event.exit {
                None => Word::Allocated,
                Some(Exit::PREEMPTED) => Word::Preempted,
                Some(exit) if exit.is_for_memory() || exit == Exit::SIGTERM => Word::Killed,
                Some(_) => continue,
            };
            self.note(word, Some(event.app), Some((place, event)));
        }
        self.write_lines(span.first_s, span.containers);
        self.finish_sorting();
    }
}
