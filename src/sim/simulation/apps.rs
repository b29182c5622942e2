//! Apps arriving, their ApplicationMasters' heartbeats, and their ends.

use std::collections::BTreeSet;

use super::Simulation;
use crate::cluster::{AppId, AppMap, Exit, Phase};
use crate::scenario::{Scenario, Seconds};
use crate::scheduler::view::{InvalidRequest, Refusal};
use crate::sim::{Event, Outcome, Setup};
use crate::workload::{self, AmRmClient, AppMaster, Arrival, Dependents, HeartbeatResult};

#[derive(Clone, Default)]
pub struct Apps {
    /// Those that have been accepted and have not ended.
    pub ams: AppMap<AppMaster>,
    pub dependents: Dependents,
    /// Whether any app keeps output on nodes, and so cares when one leaves.
    pub keeps_output: bool,
    /// The setup's arrivals that have been submitted.
    arrived: usize,
    submitted: u32,
    alarms: BTreeSet<(Seconds, AppId)>,
    expiries: BTreeSet<(Seconds, AppId)>,
    /// The apps to wake in this second, beside those that the scheduler has news for.
    pub awake: Vec<AppId>,
}

impl Apps {
    pub fn new(scenario: &Scenario) -> Self {
        let keeps_output = scenario.apps.iter().any(|app| app.mapreduce.is_some());
        Self { dependents: Dependents::new(scenario), keeps_output, ..Self::default() }
    }

    /// The next app to be submitted, by the clock or by another app.
    fn next_arrival(&self, setup: &Setup) -> Option<Arrival> {
        setup.arrivals.get(self.arrived).copied().into_iter().chain(self.dependents.first()).min()
    }

    /// Sets off what waited for an app that has ended, or was rejected.
    fn follow_end(&mut self, app: AppId, arrival: Arrival, has_completed: bool, now_s: Seconds) {
        let launcher = self.dependents.ended(app, arrival, has_completed, now_s);
        self.alarms.extend(launcher.map(|launcher| (now_s + 1, launcher)));
    }

    /// The next second in which an app arrives, wakes or expires.
    pub fn next_s(&self, setup: &Setup) -> Option<Seconds> {
        let timers = [&self.alarms, &self.expiries].into_iter().filter_map(|timers| Some(timers.first()?.0));
        timers.chain(self.next_arrival(setup).map(|arrival| arrival.submit_s)).min()
    }
}

fn pop_due(timers: &mut BTreeSet<(Seconds, AppId)>, now_s: Seconds) -> Option<AppId> {
    timers.first().filter(|timer| timer.0 <= now_s)?;
    timers.pop_first().map(|timer| timer.1)
}

impl Simulation {
    pub(super) fn expire_apps(&mut self, now_s: Seconds) {
        while let Some(app) = pop_due(&mut self.apps.expiries, now_s) {
            self.end_app(app, Outcome::Expired, None, String::new());
            self.scheduler.kill_app(app);
        }
    }

    pub(super) fn submit_apps(&mut self, now_s: Seconds) {
        while let Some(arrival) = self.apps.next_arrival(&self.setup).filter(|due| due.submit_s <= now_s) {
            if self.apps.dependents.first() == Some(arrival) {
                self.apps.dependents.pop();
            } else {
                self.apps.arrived += 1;
            }
            self.submit(arrival);
        }
    }

    fn submit(&mut self, arrival: Arrival) {
        let (app, scenario) = (AppId(self.apps.submitted), &*self.setup.scenario);
        self.apps.submitted += 1;
        let user = self.scheduler.user(&arrival.user(scenario));
        let queue = match self.apps.dependents.take_failed_upstream(arrival) {
            Some(upstream) => Err(Refusal::UpstreamFailed(upstream.name(scenario).into_owned())),
            None => workload::submit(
                &mut self.scheduler,
                app,
                arrival.app(scenario),
                &arrival.name(scenario),
                user,
            ),
        };
        self.apps.dependents.submitted(app, arrival);
        if let Some(accepted) = self.scheduler.app(app) {
            self.apps.ams.push(app, AppMaster::new(arrival, scenario, self.setup.clock));
            self.apps.expiries.extend(accepted.expires_s.map(|at_s| (at_s, app)));
        } else {
            self.apps.follow_end(app, arrival, false, self.scheduler.now_s());
        }
        self.events.push(Event::Submitted { app, arrival, user, queue: queue.map_err(Box::new) });
    }

    /// Runs the heartbeats of the ApplicationMasters that have news or an alarm, in order of submission.
    pub(super) fn send_am_heartbeats(&mut self, now_s: Seconds) {
        let mut awake = std::mem::take(&mut self.apps.awake);
        self.scheduler.take_apps_with_news(&mut awake);
        awake.extend(std::iter::from_fn(|| pop_due(&mut self.apps.alarms, now_s)));
        awake.sort_unstable();
        awake.dedup();
        awake.iter().for_each(|&app| self.send_am_heartbeat(app, now_s));
        awake.clear();
        self.apps.awake = awake;
        self.scheduler.answer_idle_ams();
    }

    fn send_am_heartbeat(&mut self, app: AppId, now_s: Seconds) {
        let Some(am) = self.apps.ams.get_mut(app) else { return };
        match self.scheduler[app].phase {
            Phase::Running => {}
            Phase::Granted => {
                let container = self.scheduler.start_am(app);
                am.start_attempt(&self.setup.scenario, now_s);
                self.watch_am(app, container);
            }
            _ => return,
        }
        let client = &mut AmRmClient::new(&mut self.scheduler, &mut self.nodes.node_managers, app);
        match self.apps.ams[app].heartbeat(&self.setup.scenario, client) {
            HeartbeatResult::Waits(until_s) => self.apps.alarms.extend(until_s.map(|at_s| (at_s, app))),
            HeartbeatResult::Completes => self.complete(app, now_s),
            HeartbeatResult::Refused(request) => {
                self.finish(app, Outcome::Failed, Some(request), String::new())
            }
            HeartbeatResult::Fails(cause) => self.finish(app, Outcome::Failed, None, cause),
            HeartbeatResult::Crashes(cause) => self.crash(app, &cause),
        }
    }

    /// Ends an app at its ApplicationMaster's word. That container ends after its hold, or in the next second.
    pub(super) fn finish(
        &mut self,
        app: AppId,
        outcome: Outcome,
        invalid_request: Option<InvalidRequest>,
        cause: String,
    ) {
        let am = self.apps.ams.get(app).filter(|_| outcome == Outcome::Completed);
        let hold_s = am.map_or(0, |am| am.hold_s(&self.setup.scenario));
        self.end_app(app, outcome, invalid_request, cause);
        self.scheduler.unregister(app);
        if let Some(container) = self.scheduler[app].am() {
            self.scheduler.end_at(container, self.scheduler.now_s() + hold_s, Exit::SUCCESS);
        }
    }

    pub(super) fn end_app(
        &mut self,
        app: AppId,
        outcome: Outcome,
        invalid_request: Option<InvalidRequest>,
        cause: String,
    ) {
        if let Some(am) = self.apps.ams.remove(app) {
            self.apps.follow_end(app, am.arrival, outcome == Outcome::Completed, self.scheduler.now_s());
        }
        if let Some(at_s) = self.scheduler[app].expires_s {
            self.apps.expiries.remove(&(at_s, app));
        }
        self.events.push(Event::Ended {
            app,
            outcome,
            invalid_request: invalid_request.map(Box::new),
            cause,
        });
    }
}
