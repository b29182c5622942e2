//! Whether an app is accepted, and into which queue.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chain::Chain;
use super::tree::Rejection;
use super::{
    Admission, App, AppId, ByPartition, InvalidRequest, PartitionId, Phase, QueueId, Request, Scheduler,
    UserId,
};
use crate::config::QueueConfig;
use crate::scenario::Seconds;

/// An app as its client submits it.
#[derive(Clone, Copy, Debug)]
pub struct Submission<'a> {
    pub name: &'a str,
    pub user: UserId,
    pub queue: &'a str,
    pub priority: Option<i32>,
    pub lifetime_s: Option<Seconds>,
    pub master: Request<'a>,
    /// Whether it goes to the queue that it names, whatever mappings and ACLs say.
    pub admitted: bool,
}

/// Why an app is refused at submission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    Placement(Rejection),
    /// Its ApplicationMaster's request is not valid in this queue, or in the cluster.
    Master(InvalidRequest, Option<QueueId>),
    /// Spark's client does not submit it: its executor or its ApplicationMaster is above the cluster's maximum.
    SparkClient(InvalidRequest),
    /// `maximum-applications` of a leaf or, without one, of the cluster.
    TooManyApps {
        queue: Option<QueueId>,
        limit: i32,
    },
    /// A user's part of a leaf's `maximum-applications`.
    TooManyUserApps {
        queue: QueueId,
        limit: i32,
    },
}

impl Refusal {
    /// The cause, as a sentence.
    pub fn sentence(&self) -> String {
        match self {
            Self::Placement(rejection) => rejection.sentence(),
            Self::Master(invalid, _) => invalid.sentence(),
            Self::SparkClient(invalid) => ["Spark refuses to submit it. ", &invalid.sentence()].concat(),
            Self::TooManyApps { queue, limit } => {
                let whose = if queue.is_some() { "Its queue" } else { "The cluster" };
                format!("{whose} takes at most {limit} apps, running or waiting.")
            }
            Self::TooManyUserApps { limit, .. } => {
                format!("Its queue takes at most {limit} apps from one user, running or waiting.")
            }
        }
    }
}

impl Scheduler {
    /// The id of the user with this name, who may be new.
    pub fn user(&mut self, name: &str) -> UserId {
        if let Some(&user) = self.users.ids.get(name) {
            return user;
        }
        let users = Arc::make_mut(&mut self.users);
        let user = UserId(users.names.len() as u32);
        users.names.push(name.to_owned());
        users.ids.insert(name.to_owned(), user);
        user
    }

    /// Accepts an app, which must be newer than all before it. Agrees with Hadoop's `RMAppManager` and
    /// `CapacityScheduler.addApplication`.
    pub fn submit(&mut self, id: AppId, submission: &Submission) -> Result<QueueId, Refusal> {
        self.share_out();
        let user = &self.users.names[submission.user.index()];
        let route = match submission.admitted {
            true => self.tree.route_admitted(submission.queue),
            false => self.tree.route(user, submission.name, submission.queue).map_err(Refusal::Placement)?,
        };

        // Hadoop checks the request before it creates a queue, so a new queue's own settings do not apply.
        let known = route.existing;
        let invalid = |invalid| Refusal::Master(invalid, known);
        let config = Arc::clone(self.tree.config());
        let label =
            submission.master.label.filter(|label| !label.is_empty()).or(config.am_default_label.as_deref());
        let size = self.rounded(&self.valid_size(known, &submission.master).map_err(invalid)?, known);
        let checked = known.map(|queue| self.valid_partition(queue, label)).transpose().map_err(invalid)?;
        let known_config = known.map(|queue| &*self.tree[queue].config).filter(|config| config.is_leaf());
        let lifetime_s = lifetime_s(known_config, submission.lifetime_s);
        let priority = self.tree.priority(&route, user, submission.priority).map_err(Refusal::Placement)?;
        if self.apps.len() as i64 >= config.max_applications.into() {
            return Err(Refusal::TooManyApps { queue: None, limit: config.max_applications });
        }

        let placed = self.tree.place(&route);
        self.quotas_changed();
        let queue = placed.map_err(Refusal::Placement)?;
        let seat = self.check_app_counts(queue, submission.user)?;
        if label.is_none() {
            self.tree.find_again(&route).map_err(Refusal::Placement)?;
        }
        let partition =
            checked.map_or_else(|| self.unchecked_partition(queue, label), Ok).map_err(invalid)?;
        self.tree.app_added(queue, id);
        let app = App {
            usage: ByPartition::default(),
            queue,
            user: submission.user,
            seat,
            priority,
            admission: Admission::Held,
            phase: Phase::Waiting,
            asks: Vec::new(),
            containers: Chain::default(),
            master: None,
            master_size: size,
            master_partition: if checked.is_some() || label.is_some() {
                partition
            } else {
                PartitionId::UNLABELLED
            },
            attempt: 0,
            attempt_order: 0,
            expires_s: lifetime_s.map(|lifetime_s| self.now_s.saturating_add(lifetime_s)),
            magnitude: 0.0,
            granted: Vec::new(),
            ended: Vec::new(),
            master_request: (size, partition),
            asked_partitions: Vec::new(),
            last_serial: 0,
            is_asking: false,
            needs_sorting: false,
            measured: (0, 0),
        };
        self.apps.push(id, app);
        self.add_attempt(id);
        self.ask_for_master(id);
        Ok(queue)
    }

    /// The partition of an ApplicationMaster whose queue was created for it.
    fn unchecked_partition(
        &self,
        queue: QueueId,
        label: Option<&str>,
    ) -> Result<PartitionId, InvalidRequest> {
        let label = label.or(self.tree[queue].config.default_label.as_deref()).unwrap_or("").trim();
        self.topology.partition(label).ok_or_else(|| InvalidRequest::UnknownLabel { label: label.to_owned() })
    }

    /// The user's seat, if the leaf and the user may have another app. Agrees with Hadoop's
    /// `AbstractLeafQueue.validateSubmitApplication`.
    fn check_app_counts(&mut self, queue: QueueId, user: UserId) -> Result<u32, Refusal> {
        let (limits, leaf) = (&self.tree[queue], &mut self.leaves[queue.index()]);
        let apps = leaf.active.len() + leaf.pending.len() + leaf.held.len();
        if !limits.managed && apps as i64 >= limits.max_applications.into() {
            return Err(Refusal::TooManyApps { queue: Some(queue), limit: limits.max_applications });
        }
        let index = leaf.users.enter(user, &self.users.names[user.index()], &limits.config);
        let seat = leaf.users.seat(index);
        if !limits.managed && seat.pending_apps + seat.active_apps >= limits.max_applications_per_user {
            return Err(Refusal::TooManyUserApps { queue, limit: limits.max_applications_per_user });
        }
        Ok(index)
    }
}

/// Agrees with Hadoop's `CapacityScheduler.checkAndGetApplicationLifetime`.
fn lifetime_s(leaf: Option<&QueueConfig>, asked_s: Option<Seconds>) -> Option<Seconds> {
    let (default_s, most_s) = leaf.map_or((0, 0), |leaf| (leaf.default_lifetime_s, leaf.max_lifetime_s));
    let lifetime_s = match asked_s.map(i64::from) {
        None | Some(0) => default_s,
        Some(asked_s) if most_s > 0 => asked_s.min(most_s),
        Some(asked_s) => asked_s,
    };
    (lifetime_s > 0).then(|| lifetime_s.try_into().unwrap_or(Seconds::MAX))
}
