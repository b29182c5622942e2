//! Builds a run's record as it goes.

use std::collections::BTreeMap;

use super::decisions::node_names;
use super::holdings::HoldingsRecorder;
use super::modelled::Keeper;
use super::tracks::Tracks;
use super::{
    AppEnd, AppRecord, Event, Kill, KillCause, NodeRecord, Observer, Outcome, PartitionRecord, Run,
    Simulation, Span, Steps, Wait,
};
use crate::cluster::{AppId, ContainerEvent, ContainerId, Exit};
use crate::nodes::MemoryKill;
use crate::scenario::{App, Seconds, sum_of_spans};
use crate::scheduler::ResourceManager;
use crate::scheduler::view::{FairReason, Reason};

/// With more live apps than this, they are asked why they wait only every few seconds.
const APPS_ASKED_EACH_SECOND: usize = 256;

pub struct Recorder {
    run: Run,
    tracks: Tracks,
    keeper: Keeper,
    holdings: HoldingsRecorder,
    /// The numbers of the memory kills of this second.
    memory_kills: BTreeMap<ContainerId, MemoryKill>,
    /// The apps that hold containers, with the memory and vcores that they hold.
    holders: Vec<(AppId, u64, u64)>,
    /// By app, its last place among those. Another may have it by now.
    places: Vec<u32>,
    next_ask_s: Seconds,
    /// The scheduler's version when apps were last asked.
    inquired: u64,
}

impl Recorder {
    /// A recorder for a simulation that has not begun.
    pub fn new(simulation: &Simulation) -> Self {
        let scheduler = simulation.scheduler();
        let labels = scheduler.topology().labels().iter();
        let nodes = node_names(simulation.scenario()).zip(scheduler.nodes());
        let delayed = simulation.dependents().delayed(&simulation.setup.arrivals);
        let mut run = Run {
            clock: simulation.setup.clock,
            awaited: delayed.into_iter().map(|run| ((run.entry, run.number), run.due_s)).collect(),
            resolution_s: 1,
            is_fair: scheduler.config().fair.is_some(),
            resource_names: scheduler.config().resource_types.clone(),
            partitions: labels
                .map(|label| PartitionRecord { label: label.clone(), ..Default::default() })
                .collect(),
            nodes: nodes
                .map(|((group, name), node)| NodeRecord {
                    name,
                    group,
                    partition: node.partition,
                    ..Default::default()
                })
                .collect(),
            apps: Vec::with_capacity(simulation.setup.arrivals.len()),
            observed_mb: Steps {
                points: sum_of_spans(simulation.scenario().apps.iter().flat_map(App::observed_spans)),
            },
            observed_has_means: simulation
                .scenario()
                .apps
                .iter()
                .flat_map(|app| &app.observed)
                .any(|seen| seen.allocated_mb.is_empty()),
            ..Run::default()
        };
        let (tracks, memory_kills) = Default::default();
        let keeper = Keeper::new(simulation, &mut run.modelled);
        Self {
            run,
            tracks,
            keeper,
            holdings: HoldingsRecorder::default(),
            memory_kills,
            holders: Vec::new(),
            places: Vec::new(),
            next_ask_s: 0,
            inquired: 0,
        }
    }

    /// Leaves out what apps wait for, which is a good part of the cost of recording.
    pub fn ask_no_reasons(&mut self) {
        self.next_ask_s = Seconds::MAX;
    }

    /// Also records what each app holds, and the user limits. Call it before the run begins.
    pub fn record_holdings(&mut self) {
        self.run.holdings = Some(Default::default());
    }

    /// The record so far.
    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn finish(self) -> Run {
        self.run
    }

    #[inline(never)]
    fn note_event(&mut self, event: &Event, span: &Span) {
        let (run, at_s) = (&mut self.run, span.first_s);
        match event {
            Event::ChangeRefused(problem) => run.refused_changes.push((at_s, problem.to_string())),
            Event::Node { node, is_live } => run.nodes[node.index()].live.set(at_s, *is_live),
            Event::Fleet(_) => {}
            Event::MemoryKill { container, kill } => _ = self.memory_kills.insert(*container, *kill),
            Event::Submitted { arrival, user, queue, .. } => {
                let refusal = queue.as_ref().err();
                self.places.push(0);
                run.awaited.remove(&(arrival.entry, arrival.number));
                run.apps.push(AppRecord {
                    name: arrival.name(span.simulation.scenario()).into_owned(),
                    entry: arrival.entry,
                    number: arrival.number,
                    due_s: arrival.due_s,
                    has_tasks: span.simulation.scenario().apps[arrival.entry as usize].has_tasks(),
                    container_kind: arrival.app(span.simulation.scenario()).container_kind(),
                    user: *user,
                    queue: queue.as_ref().ok().copied(),
                    submit_s: at_s,
                    end: refusal.map(|refusal| AppEnd {
                        at_s,
                        outcome: Outcome::Rejected,
                        cause: refusal.sentence(),
                    }),
                    refusal: refusal.cloned(),
                    ..AppRecord::default()
                });
            }
            Event::Ended { app, outcome, invalid_request, cause } => {
                let record = &mut run.apps[app.index()];
                let cause = match (invalid_request, outcome) {
                    (Some(request), _) => request.sentence(),
                    (_, Outcome::Expired) => {
                        format!("It was killed at the end of its lifetime of {} s.", at_s - record.submit_s)
                    }
                    _ => cause.clone(),
                };
                record.end = Some(AppEnd { at_s, outcome: *outcome, cause });
                record.invalid_request = invalid_request.clone();
                record.waits.set(at_s, None);
                record.waits.points.shrink_to_fit();
            }
        }
    }

    fn note_container(&mut self, event: &ContainerEvent, at_s: Seconds) {
        let &ContainerEvent { app, node, memory_mb, vcores, started_s, is_am, .. } = event;
        let place = &mut self.places[app.index()];
        if self.holders.get(*place as usize).is_none_or(|holder| holder.0 != app) {
            *place = self.holders.len() as u32;
            self.holders.push((app, 0, 0));
        }
        let (held, record) = (&mut self.holders[*place as usize], &mut self.run.apps[app.index()]);
        let Some(exit) = event.exit else {
            (held.1, held.2) = (held.1 + u64::from(memory_mb), held.2 + u64::from(vcores));
            if is_am { &mut record.am_s } else { &mut record.first_task_s }.get_or_insert(at_s);
            return;
        };
        (held.1, held.2) = (held.1 - u64::from(memory_mb), held.2 - u64::from(vcores));
        let cause = match exit {
            Exit::PREEMPTED => KillCause::Preempted,
            Exit::ABORTED => KillCause::NodeLost,
            Exit::ORPHANED if record.completed_s().is_none() => KillCause::AmLost,
            Exit::SIGTERM => KillCause::ForMaps,
            _ if !exit.is_for_memory() => return,
            _ => match self.memory_kills.remove(&event.container) {
                Some(kill) => KillCause::Memory(kill),
                None => return,
            },
        };
        self.run.kills.push(Kill { at_s, started_s, app, node, memory_mb, vcores, is_am, cause });
    }

    #[inline(never)]
    fn ask_why(&mut self, scheduler: &ResourceManager, span: &Span) {
        // That multi-node placement has stalled shows only in a second in which nothing changes.
        let is_known = scheduler.version() == self.inquired && !scheduler.scheduling().is_multi_node;
        if span.last_s < self.next_ask_s || is_known {
            return;
        }
        let at_s = span.first_s.max(self.next_ask_s);
        let (mut apps, mut why) = (0, scheduler.explainer());
        for (app, _) in scheduler.apps() {
            let record = &mut self.run.apps[app.index()];
            if record.end.is_none() {
                let wait = why(app).as_ref().map(Wait::from);
                if wait.is_some() && record.waits.points.is_empty() {
                    // Most apps of a large backlog never have a second reason, and a vector would begin with room for four.
                    record.waits.points.reserve_exact(1);
                }
                record.waits.set(at_s, wait);
            }
            apps += 1;
        }
        self.inquired = scheduler.version();
        self.next_ask_s = at_s + 1 + (apps / APPS_ASKED_EACH_SECOND) as Seconds;
    }
}

impl Observer for Recorder {
    fn observe(&mut self, span: &Span) {
        let scheduler = span.simulation.scheduler();
        span.events.iter().for_each(|event| self.note_event(event, span));
        span.containers.iter().for_each(|event| self.note_container(event, span.first_s));
        let seconds = u64::from(span.last_s - span.first_s + 1);
        let mut kept = 0;
        self.holders.retain(|&(app, memory_mb, vcores)| {
            let record = &mut self.run.apps[app.index()];
            record.memory_mb_seconds += memory_mb * seconds;
            record.vcore_seconds += vcores * seconds;
            self.places[app.index()] = kept;
            kept += u32::from(memory_mb > 0);
            memory_mb > 0
        });
        self.tracks.observe(&mut self.run, span);
        self.keeper.observe(&mut self.run, span);
        if let Some(holdings) = &mut self.run.holdings {
            self.holdings.observe(holdings, span);
        }
        self.ask_why(scheduler, span);
        let run = &mut self.run;
        run.users.extend_from_slice(&scheduler.user_names()[run.users.len()..]);
        run.until_s = span.last_s;
        run.containers = scheduler.containers_started();
        run.reached_container_limit = span.simulation.has_reached_container_limit();
    }
}

impl From<&Reason> for Wait {
    fn from(reason: &Reason) -> Self {
        match reason {
            Reason::ParallelApps { .. } | Reason::UserForgotten => Self::ParallelApps,
            Reason::QueueAmLimit { .. } | Reason::UserAmLimit { .. } | Reason::AppCountLimit { .. } => {
                Self::AmLimit
            }
            Reason::UserLimit { .. } => Self::UserLimit,
            Reason::QueueMaximum { .. } => Self::QueueMaximum,
            Reason::NoNode { .. } | Reason::NoAccess { .. } | Reason::QueueRemoved => Self::NoNode,
            Reason::ClusterFull { .. } => Self::ClusterFull,
            Reason::Fragments { .. } => Self::Fragments,
            Reason::Reservation { .. } | Reason::MultiNode { reserved: Some(_), .. } => Self::Reservation,
            Reason::Locality { .. } | Reason::SharedLabelDelay { .. } | Reason::MultiNode { .. } => {
                Self::Locality
            }
            Reason::Ordering { .. } | Reason::QueuePriority { .. } | Reason::Blocked { .. } => Self::Ordering,
            Reason::Fair(FairReason::MaxRunningApps { .. }) => Self::ParallelApps,
            Reason::Fair(FairReason::MaxAmShare { .. }) => Self::AmLimit,
            Reason::Fair(FairReason::MaxResources { .. }) => Self::QueueMaximum,
            Reason::Heartbeat | Reason::Fair(FairReason::Update) => Self::Heartbeat,
        }
    }
}
