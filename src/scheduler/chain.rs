//! The containers of one node or app, linked in the order of their grants, so that any can leave at once.

use super::{AppId, ContainerId, NodeId, Scheduler};

const END: u32 = u32::MAX;

/// A container's neighbours in one chain, kept by its slot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    before: u32,
    after: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Chain {
    first: u32,
    last: u32,
    count: u32,
    most: u32,
}

impl Link {
    /// The links that its removal changes.
    #[inline(always)]
    pub fn neighbours(self, links: &[Link]) -> [Option<&Link>; 2] {
        [links.get(self.before as usize), links.get(self.after as usize)]
    }
}

impl Default for Chain {
    fn default() -> Self {
        Self { first: END, last: END, count: 0, most: 0 }
    }
}

impl Chain {
    pub fn len(&self) -> usize {
        self.count as usize
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The most that it has held at once, which sizes Hadoop's hash table of them.
    pub fn most(&self) -> usize {
        self.most as usize
    }

    #[inline(always)]
    pub(super) fn push(&mut self, id: ContainerId, links: &mut [Link]) {
        links[id.index()] = Link { before: self.last, after: END };
        *links.get_mut(self.last as usize).map_or(&mut self.first, |last| &mut last.after) = id.0;
        self.last = id.0;
        self.count += 1;
        self.most = self.most.max(self.count);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, id: ContainerId, links: &mut [Link]) {
        let Link { before, after } = links[id.index()];
        *links.get_mut(before as usize).map_or(&mut self.first, |link| &mut link.after) = after;
        *links.get_mut(after as usize).map_or(&mut self.last, |link| &mut link.before) = before;
        self.count -= 1;
    }

    /// The link that [`Self::push`] changes.
    #[inline(always)]
    pub(super) fn last_link<'a>(&self, links: &'a [Link]) -> Option<&'a Link> {
        links.get(self.last as usize)
    }

    fn iter(self, links: &[Link]) -> impl Iterator<Item = ContainerId> {
        let id = |slot| (slot != END).then_some(ContainerId(slot));
        std::iter::successors(id(self.first), move |before| id(links[before.index()].after))
    }
}

impl Scheduler {
    /// A node's containers in the order of their grants, dying ones included.
    pub fn held_by_node(&self, node: NodeId) -> impl Iterator<Item = ContainerId> {
        self.nodes[node].containers.iter(&self.containers.on_node)
    }

    /// An app's granted and running containers, in the order of their grants.
    pub fn held_by_app(&self, app: AppId) -> impl Iterator<Item = ContainerId> {
        self.apps[app].containers.iter(&self.containers.in_app)
    }
}
