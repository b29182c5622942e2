//! Fetches into the processor's cache what the next heartbeats will read. It changes nothing but the time.
//!
//! A large cluster's nodes and containers leave the cache between two heartbeats, and waiting for each in
//! turn would take longer than all the rules.

use super::{App, AppId, NodeId, PartitionId, Scheduler};

/// Whether a cluster gains by it. Small ones stay in the cache.
#[inline(always)]
pub(crate) fn is_worthwhile(nodes: usize) -> bool {
    nodes >= 512
}

/// As [`fetch`], in a tight loop. There plain reads overlap too, and so do where the processor takes no hint.
#[inline(always)]
fn fetch_now<T: Copy>(place: &T) {
    if cfg!(target_arch = "x86_64") {
        fetch(place);
    } else {
        std::hint::black_box(*place);
    }
}

#[inline(always)]
pub(crate) fn fetch<T>(place: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch is only a hint.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(std::ptr::from_ref(place).cast(), _MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}

/// What a grant or an end changes in an app.
#[inline(always)]
pub(super) fn fetch_books(app: &App) {
    let usage = &app.usage[PartitionId::UNLABELLED];
    fetch(&usage.pending.0[0]);
    fetch(&usage.used.0[0]);
    fetch(&app.containers);
}

impl Scheduler {
    /// Prepares for an ApplicationMaster's heartbeat.
    #[inline]
    pub(crate) fn fetch_news(&self, app: AppId) {
        let Some(app) = self.apps.get(app) else { return };
        app.ended.first().map(|end| &end.tag).into_iter().for_each(fetch);
        app.granted.iter().for_each(|&id| fetch(&self.containers[id].app));
    }

    /// Prepares for the first nodes of a second, which no earlier ones have done.
    pub(super) fn fetch_first(&self) {
        self.fetch_nodes(0, true);
        self.fetch_nodes(1, true);
        self.fetch_apps(0);
    }

    /// Prepares for the nodes after the group of 64 that `node` is in, and returns the first of them.
    pub(super) fn fetch_ahead(&self, node: NodeId, is_room_wanted: bool) -> usize {
        let group = node.index() / 64;
        self.fetch_nodes(group + 2, is_room_wanted);
        self.fetch_apps(group + 1);
        (group + 1) * 64
    }

    /// A group's busy nodes, and the containers that end on them.
    #[inline(never)]
    fn fetch_nodes(&self, group: usize, is_room_wanted: bool) {
        for id in self.nodes.sets.busy_in(group, is_room_wanted) {
            fetch_now(&self.nodes[id].partition);
            fetch_now(&self.nodes[id].reserved_for.0);
        }
        for id in self.nodes.sets.reporting_in(group) {
            for report in self.beats.reports.of(id) {
                fetch_now(&self.containers[report.container].app);
                fetch_now(&self.containers.in_app[report.container.index()]);
                fetch_now(&self.containers.on_node[report.container.index()]);
            }
        }
    }

    /// The apps and the neighbours of the containers that end in a group. Those containers have been fetched by now.
    #[inline(never)]
    fn fetch_apps(&self, group: usize) {
        for id in self.nodes.sets.reporting_in(group) {
            for report in self.beats.reports.of(id) {
                for links in [&self.containers.on_node, &self.containers.in_app] {
                    links[report.container.index()].neighbours(links).into_iter().flatten().for_each(fetch);
                }
                let Some(app) = self.apps.get(self.containers[report.container].app) else { continue };
                fetch_now(&app.queue);
                fetch_now(&app.containers);
                fetch_now(&app.usage[PartitionId::UNLABELLED].used.0[0]);
            }
        }
    }
}
