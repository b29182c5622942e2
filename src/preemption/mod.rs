//! Preemption: ideal shares, then victims, decided from a snapshot.
//!
//! Agrees with Hadoop's `ProportionalCapacityPreemptionPolicy`.

mod between;
mod cause;
mod ideal;
mod java;
mod layout;
mod marks;
mod priority;
mod report;
mod reserved;
mod round;
mod selection;
mod snapshot;
mod timetable;
mod why_not;
mod within;

use std::sync::Arc;

pub use cause::{Cause, WhyNot};
pub use report::{Fate, QueueShare, Round, Victim};
pub use round::Failure;
pub use selection::Rule;

use crate::scenario::Seconds;
use crate::scheduler::{ContainerState, Scheduler};
use marks::Marks;
use round::Desk;
use timetable::Timetable;

/// The policy's state between rounds.
#[derive(Clone, Default)]
pub struct Policy {
    /// `None` while preemption is off.
    timetable: Option<Timetable>,
    marks: Marks,
    /// The scheduler's version at a round that did nothing, as all rounds will until it moves.
    settled_at: Option<u64>,
    keeps_reports: bool,
    report: Option<Arc<Round>>,
    desk: Desk,
}

impl Policy {
    /// Runs the rounds that are due in this second. Seconds before [`Self::next_needed_s`] may be left out.
    pub fn run_due(&mut self, scheduler: &mut Scheduler, now_s: Seconds) {
        let settings = scheduler.config().preemption;
        if !settings.enabled {
            if self.timetable.is_some() {
                *self = Self { keeps_reports: self.keeps_reports, ..Self::default() };
            }
            return;
        }
        let mut timetable = self.timetable.unwrap_or(Timetable::starting(now_s, settings.interval_ms));
        if let Some(last_s) = now_s.checked_sub(1).and_then(|before_s| timetable.pass(before_s)) {
            self.marks.forget_old(last_s);
        }
        while timetable.is_due(now_s) {
            if self.is_settled(scheduler) {
                timetable.pass(now_s);
                self.marks.forget_old(now_s);
            } else {
                timetable.step(now_s, settings.interval_ms);
                if !self.round(scheduler, &timetable, now_s) {
                    // The clock stands still within a second, so its other rounds would do nothing either.
                    timetable.pass(now_s);
                }
            }
        }
        self.timetable = Some(timetable);
    }

    /// The next second in which a round may do anything; `None` if none will until the scheduler changes.
    pub fn next_needed_s(&self, scheduler: &Scheduler) -> Option<Seconds> {
        let is_needed = scheduler.config().preemption.enabled && !self.is_settled(scheduler);
        is_needed.then(|| self.timetable.map_or(0, |timetable| timetable.next_s()))
    }

    /// The second of the last round up to `now_s`, the second that the simulation has reached.
    pub fn last_round_s(&self, now_s: Seconds) -> Option<Seconds> {
        let mut timetable = self.timetable?;
        timetable.pass(now_s);
        timetable.last_s
    }

    /// From now on, no round is skipped and each leaves a report. Decisions stay the same.
    pub fn keep_reports(&mut self) {
        self.keeps_reports = true;
    }

    /// The last round since [`Self::keep_reports`].
    pub fn report(&self) -> Option<&Round> {
        self.report.as_deref()
    }

    fn is_settled(&self, scheduler: &Scheduler) -> bool {
        !self.keeps_reports && self.settled_at == Some(scheduler.version)
    }

    /// Returns whether the round changed anything.
    fn round(&mut self, scheduler: &mut Scheduler, timetable: &Timetable, now_s: Seconds) -> bool {
        let (version, settings) = (scheduler.version, scheduler.config().preemption);
        let mut report = self.keeps_reports.then(|| Round::at(now_s));
        let outcome = self.desk.decide(scheduler, now_s, report.as_mut());
        let acts = outcome.is_ok() && !settings.observe_only;
        if let Some(mut report) = report {
            report.list_victims(scheduler, &self.desk, &self.marks, timetable, outcome.is_ok());
            report.add_deaths_of(self.report.as_deref());
            report.explain(scheduler, &self.desk, outcome.err());
            self.report = Some(Arc::new(report));
        }

        let selection = &self.desk.selection;
        for &reservation in selection.cancelled.iter().filter(|_| !settings.observe_only) {
            if scheduler.container(reservation).state == ContainerState::Reserved {
                scheduler.unreserve(reservation);
            }
        }
        let picks = if acts { &selection.picks[..] } else { &[] };
        self.marks.set_memory(acts.then_some(settings.wait_before_kill_ms));
        let marks_changed = self.marks.mark_or_kill(scheduler, picks, now_s) | self.marks.forget_old(now_s);
        let is_settled = picks.is_empty() && !self.desk.awaits_delay;
        self.settled_at = is_settled.then_some(version);
        marks_changed || scheduler.version != version
    }
}
