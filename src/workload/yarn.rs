//! What a framework's ApplicationMaster can see and do during one heartbeat.

use super::Role;
use crate::config::Resources;
use crate::scenario::{Seconds, Uses};
use crate::scheduler::{ContainerId, NodeId};

/// The containers of one request.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub priority: u32,
    pub memory_mb: u32,
    pub vcores: u32,
    pub label: Option<&'a str>,
}

#[derive(Clone, Copy, Debug)]
pub struct Grant {
    pub container: ContainerId,
    pub node: NodeId,
    /// That of the request that it answers.
    pub priority: u32,
}

/// How a heartbeat ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The app goes on. It is woken by news, or at this second.
    Continue(Option<Seconds>),
    Completed,
    Failed(String),
    /// The ApplicationMaster exits with an error, and YARN starts another if attempts are left.
    AttemptFailed(String),
}

/// The ResourceManager and the NodeManagers, as one app reaches them.
pub trait Yarn {
    fn now_s(&self) -> Seconds;

    /// The tasks that are done in containers that go on, by their tags.
    fn take_done(&mut self) -> Vec<(ContainerId, u32)>;
    /// The containers that have ended, with their exit statuses.
    fn take_ended(&mut self) -> Vec<(ContainerId, i32)>;
    fn has_grants(&self) -> bool;
    fn take_grants(&mut self) -> Vec<Grant>;

    /// Sets the number wanted. The error says why the request is invalid.
    fn ask(&mut self, request: Request, count: u32) -> Result<(), String>;
    fn headroom(&mut self) -> Resources;
    fn maximum_allocation(&self) -> Resources;
    /// Whether the scheduler's calculator counts vcores.
    fn counts_vcores(&self) -> bool;

    /// Starts a granted container, idle. All but an executor exit when their task is done.
    fn start(&mut self, container: ContainerId, role: Role, uses: Option<Uses>);
    /// Gives a started container a task that takes `duration_s` at full speed.
    fn work(&mut self, container: ContainerId, tag: u32, duration_s: Seconds);
    /// Gives back a container that has no task.
    fn release(&mut self, container: ContainerId);
    /// Kills a reducer to make room for maps.
    fn kill_reducer(&mut self, container: ContainerId);
}
