//! Fetches into the processor's cache what the next heartbeats will read. It changes nothing but the time.
//!
//! A large cluster's nodes and containers leave the cache between two heartbeats, and waiting for each in
//! turn would take longer than all the rules.

use super::{Container, NodeId, Scheduler};

/// Smaller clusters stay in the cache.
pub(super) const MANY_NODES: usize = 512;

#[inline(always)]
pub(super) fn fetch<T: Copy>(place: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch is only a hint.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(std::ptr::from_ref(place).cast(), _MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(*place);
}

impl Scheduler {
    /// Prepares for the 64 nodes that `node` is among, and returns the first after them. What is fetched for
    /// a later group tells, when that is nearer, what else to fetch.
    #[inline(never)]
    pub(super) fn fetch_ahead(&self, node: NodeId, is_room_wanted: bool) -> usize {
        let (group, sets, reports) = (node.index() / 64, &self.nodes.sets, &self.beats.reports);
        for id in sets.busy_in(group + 2, is_room_wanted) {
            fetch(&self.nodes[id].partition);
            fetch(&self.nodes[id].most_containers);
        }
        for id in sets.reporting_in(group + 2) {
            let Some(report) = reports.first(id) else { continue };
            fetch(&self.containers[report.container].app);
            fetch(&self.containers.places[report.container.index()]);
        }
        let ending =
            |id| reports.first(id).map(|report| (report.container, &self.containers[report.container]));
        for id in sets.reporting_in(group + 1) {
            self.nodes[id].containers.first().into_iter().for_each(fetch);
            self.nodes[id].containers.last().into_iter().for_each(fetch);
            let Some(app) = ending(id).and_then(|(_, container)| self.apps.get(container.app)) else {
                continue;
            };
            fetch(&app.queue);
            fetch(&app.usage[Default::default()].used.0[0]);
            fetch(&app.most_containers);
        }
        for (id, &Container { app, .. }) in sets.reporting_in(group).filter_map(ending) {
            let Some(app) = self.apps.get(app) else { continue };
            app.containers.get(self.containers.places[id.index()] as usize).into_iter().for_each(fetch);
            app.containers.last().into_iter().for_each(fetch);
        }
        (group + 1) * 64
    }
}
