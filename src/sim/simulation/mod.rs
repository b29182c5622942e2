//! The loop: one second after another, passing over those in which nothing can happen.

mod apps;
mod models;
mod nodes;
mod observer;

use std::sync::Arc;

pub use observer::{Observer, Span};

use super::setup::admit;
use super::{Event, Setup};
use crate::config::{Checked, Config};
use crate::scenario::{Problem, Properties, Scenario, Seconds, apply_edits, limits};
use crate::scheduler::ResourceManager;
use crate::scheduler::view::Round;
use crate::workload::Arrival;
use apps::Apps;
use nodes::Nodes;

/// A cluster at the end of some second. A clone holds only what is live, and goes on exactly alike.
#[derive(Clone)]
pub struct Simulation {
    pub(super) setup: Arc<Setup>,
    pub(super) scheduler: ResourceManager,
    pub(super) nodes: Nodes,
    pub(super) apps: Apps,
    pub(super) events: Vec<Event>,
    /// The properties in force, once a change has been made.
    changed: Option<Arc<Properties>>,
    changes_made: usize,
    next_s: Seconds,
    /// The next second in which anything can happen.
    busy_s: Seconds,
}

impl Simulation {
    /// A cluster before second 0, or what keeps the scenario from running.
    pub fn new(scenario: Arc<Scenario>) -> Result<Self, Vec<Problem>> {
        let Checked { config, problems } = admit(&scenario);
        config.map(|config| Self::with(scenario, config)).ok_or(problems)
    }

    /// The same, from the settings that [`check`](super::check) has given for the scenario.
    pub fn with(scenario: Arc<Scenario>, config: Config) -> Self {
        let mut scheduler = ResourceManager::new(&scenario, Arc::new(config));
        Self {
            apps: Apps::new(&scenario),
            nodes: Nodes::new(&scenario, &mut scheduler),
            setup: Arc::new(Setup::new(scenario)),
            scheduler,
            events: Vec::new(),
            changed: None,
            changes_made: 0,
            next_s: 0,
            busy_s: 0,
        }
    }

    /// As [`Self::new`], with `arrival` as the only app. It gets the random numbers that it has among the others.
    pub fn of_one(scenario: Arc<Scenario>, arrival: Arrival) -> Result<Self, Vec<Problem>> {
        let mut simulation = Self::new(scenario)?;
        Arc::get_mut(&mut simulation.setup).expect("it has not been cloned").arrivals = vec![arrival];
        Ok(simulation)
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.setup.scenario
    }

    pub fn scheduler(&self) -> &ResourceManager {
        &self.scheduler
    }

    /// The properties in force.
    pub fn properties(&self) -> &Properties {
        self.changed.as_deref().unwrap_or(&self.setup.scenario.properties)
    }

    /// The first second that has not been run.
    pub fn next_s(&self) -> Seconds {
        self.next_s
    }

    pub fn is_done(&self) -> bool {
        self.next_s > self.setup.scenario.duration_s || self.has_reached_container_limit()
    }

    pub fn has_reached_container_limit(&self) -> bool {
        self.scheduler.containers_started() >= limits::CONTAINERS
    }

    /// From now on, every heartbeat and every round is run. It changes no decision, as tests check.
    pub fn skip_nothing(&mut self) {
        self.scheduler.skip_nothing();
        self.report_rounds();
    }

    /// From now on, every round of preemption is run in full and leaves a report. It changes no decision.
    pub fn report_rounds(&mut self) {
        self.scheduler.report_rounds();
        self.busy_s = self.next_s;
    }

    /// The last round of preemption since [`Self::report_rounds`].
    pub fn last_round(&self) -> Option<&Round> {
        self.scheduler.last_round()
    }

    pub fn run_to_end(&mut self, observer: &mut dyn Observer) {
        self.run_until(Seconds::MAX, observer);
    }

    /// Runs through second `until_s`, or to the end.
    pub fn run_until(&mut self, until_s: Seconds, observer: &mut dyn Observer) {
        let until_s = until_s.min(self.setup.scenario.duration_s);
        while self.next_s <= until_s && !self.has_reached_container_limit() {
            let first_s = self.next_s;
            let is_busy = first_s == self.busy_s;
            if is_busy {
                self.run_second(first_s);
                self.busy_s = self.next_busy_s().max(first_s + 1);
            }
            let last_s = until_s.min(self.busy_s - 1);
            self.scheduler.pass_quiet_seconds(last_s - self.scheduler.now_s());
            self.next_s = last_s + 1;
            let (events, containers) = if is_busy {
                (&self.events[..], self.scheduler.container_events())
            } else {
                Default::default()
            };
            observer.observe(&Span { first_s, last_s, events, containers, simulation: self });
        }
    }

    fn run_second(&mut self, now_s: Seconds) {
        self.events = Vec::new();
        self.scheduler.begin_second(now_s);
        self.make_changes(now_s);
        self.join_and_leave(now_s);
        self.scheduler.maintain_queues();
        self.expire_apps(now_s);
        self.submit_apps(now_s);
        self.run_nodes();
        self.scheduler.node_heartbeats();
        self.send_am_heartbeats(now_s);
        self.scheduler.preempt();
        self.nodes.node_managers.end_second(&self.scheduler);
    }

    fn next_busy_s(&self) -> Seconds {
        let due = [
            self.scheduler.next_busy_s(),
            self.next_change_s(),
            self.nodes.fleet.next_s(),
            self.nodes.autoscalers.next_s(),
            self.nodes.node_managers.next_s(),
            self.apps.next_s(&self.setup),
        ];
        due.into_iter().flatten().min().unwrap_or(Seconds::MAX)
    }

    fn next_change_s(&self) -> Option<Seconds> {
        self.setup.changes.get(self.changes_made).map(|&index| self.setup.scenario.changes[index].at_s)
    }

    fn make_changes(&mut self, now_s: Seconds) {
        while self.next_change_s() == Some(now_s) {
            let mut properties = self.properties().clone();
            apply_edits(
                &mut properties,
                &self.setup.scenario.changes[self.setup.changes[self.changes_made]].properties,
            );
            self.changes_made += 1;
            match self.scheduler.refresh(&properties) {
                Ok(()) => self.changed = Some(Arc::new(properties)),
                Err(problem) => self.events.push(Event::ChangeRefused(Box::new(problem))),
            }
        }
    }
}
