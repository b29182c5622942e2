//! The kinds of ApplicationMaster, behind one face.

use super::stages::Stages;
use super::{Arrival, Link};
use crate::scenario::{App, Scenario, Seconds};
use crate::scheduler::{InvalidRequest, Request, Submission, UserId};

/// What an ApplicationMaster does after a heartbeat.
#[derive(Clone, Debug)]
pub enum Turn {
    /// It waits for news, or until this second if there is none before.
    Waits(Option<Seconds>),
    Completes,
    /// The scheduler has refused its request.
    Refused(InvalidRequest),
}

/// What an app's ApplicationMasters know, from one attempt to the next.
#[derive(Clone, Debug)]
pub struct Master {
    pub arrival: Arrival,
    stages: Stages,
}

impl Master {
    pub fn new(arrival: Arrival) -> Self {
        Self { arrival, stages: Stages::default() }
    }

    /// Begins an attempt, which has no containers and has asked for none.
    pub fn start_attempt(&mut self) {
        self.stages.start_attempt();
    }

    #[inline]
    pub fn heartbeat(&mut self, scenario: &Scenario, link: &mut Link) -> Turn {
        self.stages.heartbeat(&self.arrival.app(scenario).stages, link)
    }
}

/// What the client of an app submits.
pub fn submission<'a>(app: &'a App, name: &'a str, user: UserId) -> Submission<'a> {
    let am = &app.am;
    let master = Request {
        resources: &am.resources,
        label: am.label.as_deref(),
        ..Request::plain(am.memory_mb, am.vcores)
    };
    let App { priority, lifetime_s, admitted, .. } = *app;
    Submission { name, user, queue: &app.queue, priority, lifetime_s, master, admitted }
}
