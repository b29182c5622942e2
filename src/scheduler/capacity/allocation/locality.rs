//! Delay scheduling: an ask takes a node that it names at once, and any other only after enough offers.

use crate::cluster::{Ask, Cluster, NodeId, NodeType};
use crate::config::Config;

/// Why an ask lets a node go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Declined {
    /// It can never run there, so the app's next ask is tried.
    Never,
    /// It waits for a better node, and so does the rest of the app.
    NotYet,
}

/// How near a node is, if an ask takes it. `fits` says whether the ask could have or reserve the room.
#[inline]
pub(super) fn check_locality(
    cluster: &Cluster,
    config: &Config,
    ask: &Ask,
    id: NodeId,
    fits: bool,
) -> Result<NodeType, Declined> {
    if ask.places.is_none() {
        return Ok(NodeType::OffSwitch);
    }
    check_locality_after(
        cluster,
        config,
        (ask, ask.offers),
        (id, cluster.node(id).reservation.is_some()),
        fits,
    )
}

/// The same after this many offers. An ask waits for no better node if it is filling a reservation.
pub(super) fn check_locality_after(
    cluster: &Cluster,
    config: &Config,
    (ask, offers): (&Ask, u32),
    (id, is_for_reservation): (NodeId, bool),
    fits: bool,
) -> Result<NodeType, Declined> {
    let Some(places) = &ask.places else { return Ok(NodeType::OffSwitch) };
    let (node, nodes) = (cluster.node(id), i64::from(cluster.live_nodes()));
    let (offers, node_delay) = (i64::from(offers) + 1, i64::from(config.node_locality_delay));
    match places.rack(node.rack) {
        Some(_) if fits && places.has_node(id) => return Ok(NodeType::NodeLocal),
        Some(false) => return Err(Declined::Never),
        Some(true) if fits && offers > node_delay.min(nodes) => return Ok(NodeType::RackLocal),
        _ if places.strict => return Err(Declined::Never),
        _ => {}
    }
    let has_waited = match config.rack_locality_additional_delay {
        _ if is_for_reservation || places.count() == 0 => true,
        rack_delay @ 0.. => offers > nodes.min(node_delay + i64::from(rack_delay)),
        _ => {
            let spread = (places.count() as f32 / nodes as f32).min(1.0);
            offers as f32 > (ask.count as f32 * spread).min(nodes as f32)
        }
    };
    if fits && has_waited { Ok(NodeType::OffSwitch) } else { Err(Declined::NotYet) }
}
