//! Enters a grant or a reservation in the books of its node and its app.

use super::offer::Nearness;
use super::plain::Beat;
use super::{AppId, Container, ContainerId, ContainerState, Exit, NodeId, PartitionId, Phase, Scheduler};
use crate::config::Resources;

/// A container on its way into the books.
#[derive(Clone, Copy)]
pub(super) struct Booking {
    pub id: ContainerId,
    pub app: AppId,
    /// The place of the ask in the app's.
    pub ask: usize,
    pub node: NodeId,
    pub partition: PartitionId,
    pub size: Resources,
}

impl Scheduler {
    #[inline(always)]
    pub(super) fn create(&mut self, id: AppId, ask: usize, node: NodeId) -> ContainerId {
        let app = &mut self.apps[id];
        app.last_serial += 1;
        let ask = &app.asks[ask];
        self.containers.add(Container {
            size: ask.size_id,
            app: id,
            queue: app.queue,
            node,
            state: ContainerState::Reserved,
            is_master: false,
            killable: false,
            has_ambiguous_queue: self.leaves[app.queue.index()].has_ambiguous_name,
            was_reserved: false,
            has_moved: false,
            priority: ask.priority,
            asked_partition: ask.partition,
            attempt: app.attempt,
            serial: app.last_serial,
            stamp: 0,
            created_s: self.now_s,
            started_s: 0,
            tag: 0,
            start_order: 0,
            end_s: 0,
            exit: Exit::SUCCESS,
        })
    }

    /// Books a reservation on its node and to its app.
    #[inline(always)]
    pub(super) fn reserve(&mut self, Booking { id, app: app_id, ask, node, partition, size }: Booking) {
        let app = &mut self.apps[app_id];
        let (ask, reserved) = (&mut app.asks[ask], &mut app.usage[partition].reserved);
        if ask.reserved_nodes.capacity() == 0 {
            // Growing from nothing would take several allocations.
            ask.reserved_nodes.reserve(32);
        }
        ask.reserved_nodes.insert(ask.place_of(node), (node, id));
        ask.renewals = 0;
        let is_first = reserved.memory_mb() == 0;
        *reserved += size;
        self.nodes.reserve(node, id, (app_id, ask.priority));
        if is_first {
            self.note_reserved(app_id);
        }
    }

    /// Books a container on its node and to its app, and takes it off what the app asks for. Returns what
    /// the queues must take off their demand for the node's partition.
    #[inline(always)]
    pub(super) fn grant<A: Beat>(&mut self, booking: Booking, nearness: Nearness) -> Resources {
        let Booking { id, app: app_id, ask, node: node_id, partition, size } = booking;
        let node = &mut self.nodes[node_id];
        node.free -= size;
        node.containers.push(id, &mut self.containers.on_node);
        self.nodes.refile::<A>(node_id, &self.rules);

        let (app, container) = (&mut self.apps[app_id], &mut self.containers[id]);
        container.state = ContainerState::Granted;
        container.is_master = app.phase == Phase::Waiting;
        app.usage[partition].used += size;
        app.containers.push(id, &mut self.containers.in_app);
        if app.granted.is_empty() {
            self.news.push(app_id);
        }
        if app.phase == Phase::Waiting {
            (app.master, app.phase) = (Some(id), Phase::Granted);
            self.attempts.granted.push(app_id);
        } else {
            app.granted.push(id);
        }

        let ask = &mut app.asks[ask];
        ask.count -= 1;
        if let Some(places) = ask.places.as_mut().filter(|_| nearness != Nearness::Anywhere) {
            places.take(self.nodes[node_id].rack, (nearness == Nearness::Node).then_some(node_id));
        }
        let (asked, met, is_last) = (ask.partition, A::size(&ask.size), ask.count == 0);
        let is_lent = asked != partition;
        if !is_lent {
            app.usage[asked].pending -= met;
        }
        if is_last && app.first_ask().is_none() {
            self.set_asking(app_id, false);
        }
        if is_lent {
            self.add_pending(app_id, asked, &(met * -1));
            return Resources::NONE;
        }
        met
    }
}
