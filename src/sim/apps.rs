//! Apps arriving, their ApplicationMasters' heartbeats, and their ends.

use std::collections::BTreeSet;

use super::{Event, Outcome, Setup, Simulation};
use crate::scenario::Seconds;
use crate::scheduler::{AppId, Exit, InvalidRequest, Phase, Window};
use crate::workload::{self, Arrival, Link, Master, Turn};

#[derive(Clone, Default)]
pub struct Apps {
    /// Those that have been accepted and have not ended.
    masters: Window<Master>,
    /// The setup's arrivals that have been submitted.
    arrived: usize,
    submitted: u32,
    alarms: BTreeSet<(Seconds, AppId)>,
    expiries: BTreeSet<(Seconds, AppId)>,
    /// Room for the apps whose turn it is.
    awake: Vec<AppId>,
}

impl Apps {
    /// The next second in which an app arrives, wakes or expires.
    pub fn next_s(&self, setup: &Setup) -> Option<Seconds> {
        let timers = [&self.alarms, &self.expiries].into_iter().filter_map(|timers| Some(timers.first()?.0));
        timers.chain(setup.arrivals.get(self.arrived).map(|arrival| arrival.submit_s)).min()
    }
}

fn pop_due(timers: &mut BTreeSet<(Seconds, AppId)>, now_s: Seconds) -> Option<AppId> {
    timers.first().filter(|timer| timer.0 <= now_s)?;
    timers.pop_first().map(|timer| timer.1)
}

impl Simulation {
    pub(super) fn expire_apps(&mut self, now_s: Seconds) {
        while let Some(app) = pop_due(&mut self.apps.expiries, now_s) {
            self.end_app(app, Outcome::Expired, None);
            self.scheduler.kill_app(app);
        }
    }

    pub(super) fn submit_apps(&mut self, now_s: Seconds) {
        while let Some(&arrival) =
            self.setup.arrivals.get(self.apps.arrived).filter(|due| due.submit_s <= now_s)
        {
            self.apps.arrived += 1;
            self.submit(arrival);
        }
    }

    fn submit(&mut self, arrival: Arrival) {
        let (app, scenario) = (AppId(self.apps.submitted), &*self.setup.scenario);
        self.apps.submitted += 1;
        let user = self.scheduler.user(&arrival.user(scenario));
        let queue = self
            .scheduler
            .submit(app, &workload::submission(arrival.app(scenario), &arrival.name(scenario), user));
        if let Some(accepted) = self.scheduler.app(app) {
            self.apps.masters.push(app, Master::new(arrival));
            self.apps.expiries.extend(accepted.expires_s.map(|at_s| (at_s, app)));
        }
        self.events.push(Event::Submitted { app, arrival, user, queue });
    }

    /// Runs the heartbeats of the ApplicationMasters that have news or an alarm, in order of submission.
    pub(super) fn beat_masters(&mut self, now_s: Seconds) {
        let mut awake = std::mem::take(&mut self.apps.awake);
        self.scheduler.take_news(&mut awake);
        awake.extend(std::iter::from_fn(|| pop_due(&mut self.apps.alarms, now_s)));
        awake.sort_unstable();
        awake.dedup();
        awake.drain(..).for_each(|app| self.beat_master(app));
        self.apps.awake = awake;
        self.scheduler.answer_idle_masters();
    }

    fn beat_master(&mut self, app: AppId) {
        let Some(master) = self.apps.masters.get_mut(app) else { return };
        match self.scheduler.apps[app].phase {
            Phase::Running => {}
            Phase::Granted => {
                self.scheduler.start_master(app);
                master.start_attempt();
            }
            _ => return,
        }
        match master.heartbeat(&self.setup.scenario, &mut Link::new(&mut self.scheduler, app)) {
            Turn::Waits(until_s) => self.apps.alarms.extend(until_s.map(|at_s| (at_s, app))),
            Turn::Completes => self.finish(app, Outcome::Completed, None),
            Turn::Refused(request) => self.finish(app, Outcome::Failed, Some(request)),
        }
    }

    /// Ends an app at its ApplicationMaster's word. That container ends in the next second.
    fn finish(&mut self, app: AppId, outcome: Outcome, invalid_request: Option<InvalidRequest>) {
        self.end_app(app, outcome, invalid_request);
        self.scheduler.unregister(app);
        if let Some(container) = self.scheduler.apps[app].master {
            self.scheduler.end_at(container, 0, Exit::SUCCESS);
        }
    }

    fn end_app(&mut self, app: AppId, outcome: Outcome, invalid_request: Option<InvalidRequest>) {
        self.apps.masters.remove(app);
        if let Some(at_s) = self.scheduler.apps[app].expires_s {
            self.apps.expiries.remove(&(at_s, app));
        }
        self.events.push(Event::Ended { app, outcome, invalid_request });
    }
}
