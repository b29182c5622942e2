//! What happens in a second, other than to containers.

use super::Outcome;
use crate::cluster::{AppId, ContainerId, NodeId, QueueId, UserId};
use crate::nodes::{MemoryKill, NodeEvent};
use crate::scenario::Problem;
use crate::scheduler::view::{InvalidRequest, Refusal};
use crate::workload::Arrival;

/// Something that happened, other than to a container. One second may have a million, so rare parts are boxed.
#[derive(Clone, Debug)]
pub enum Event {
    ChangeRefused(Box<Problem>),
    /// A node joined or left.
    Node {
        node: NodeId,
        is_live: bool,
    },
    Submitted {
        app: AppId,
        arrival: Arrival,
        user: UserId,
        queue: Result<QueueId, Box<Refusal>>,
    },
    /// What was decided for a node, whether or not the ResourceManager takes it.
    Fleet(NodeEvent),
    /// A node is about to report a container as killed.
    MemoryKill {
        container: ContainerId,
        kill: MemoryKill,
    },
    /// An app that had been accepted has ended.
    Ended {
        app: AppId,
        outcome: Outcome,
        invalid_request: Option<Box<InvalidRequest>>,
        /// Why it failed, unless the request says.
        cause: String,
    },
}
