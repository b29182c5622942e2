//! Which containers are marked for a starved app. Agrees with Hadoop's `FSPreemptionThread`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::cluster::{AppId, Ask, Cluster, ContainerId, ContainerState, NodeId, RackId, app_hash};
use crate::config::{KINDS, Resources, java};
use crate::platform::Switch;
use crate::scheduler::fair::ALL_NODES;
use crate::scheduler::fair::order::Bound;
use crate::scheduler::fair::state::{FairScheduler, PlannedKills, minus, second_containing};
use crate::scheduler::view::FairKill;

/// Where a request asks to run.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Node(NodeId),
    Rack(RackId),
    Anywhere,
}

/// Containers that are to be made room for.
struct Wanted {
    size: Resources,
    count: u32,
    place: Place,
    may_run_elsewhere: bool,
}

/// The containers of one node that make room for another.
struct Victims {
    node: NodeId,
    containers: Vec<ContainerId>,
    ams: usize,
}

/// For each size, the nodes that have been looked at in this check, less those on which nothing could make room.
/// Marks only take room away, so those need no second look.
#[derive(Default)]
struct Search {
    looked_at: usize,
    /// Each with a number of ApplicationMasters of which no fewer could make room there.
    hopeful: Vec<(NodeId, usize)>,
}

/// The room that there would be on a node if each container died that could by itself.
struct MostRoom {
    all: Resources,
    without_ams: Resources,
    /// The most of each resource that one of those ApplicationMasters holds.
    largest_am: Resources,
}

impl MostRoom {
    /// None if there would be no room for the container at all.
    fn fewest_ams(&self, size: &Resources) -> Option<usize> {
        let lacking = (*size - self.without_ams).0.into_iter().zip(self.largest_am.0);
        let ams =
            lacking.map(|(lacking, each)| (lacking.max(0) as u64).div_ceil(each.max(1) as u64) as usize);
        ams.max().filter(|_| size.each_fits_in(&self.all))
    }
}

/// What one check has found out, for all sizes. Marks only take room away, so it stays an upper bound.
struct Prospects<'a> {
    /// The live nodes, in the order in which they are searched.
    nodes: &'a [NodeId],
    /// For the first so many of them, the most room that each could make.
    most_rooms: Vec<Option<Bound>>,
    /// The apps that may lose containers, in order.
    apps_with_surplus: Vec<AppId>,
}

impl FairScheduler {
    pub(super) fn mark_victims(&mut self, cluster: &mut Cluster, starved: &[AppId]) {
        let Some(settings) = &self.settings().preemption else { return };
        let (due_ms, next_check_ms) =
            (self.now_ms + settings.wait_before_kill_ms, self.now_ms.saturating_add(settings.pause_ms));
        let nodes = Arc::clone(
            self.preemption.search_order.get_or_insert_with(|| cluster.live_nodes_by_hash().into()),
        );
        let mut searches = BTreeMap::<[i64; KINDS], Search>::new();
        let mut prospects = Prospects {
            nodes: &nodes,
            most_rooms: Vec::new(),
            apps_with_surplus: self.apps_with_surplus(cluster),
        };
        for &app in starved {
            let mut kills = PlannedKills { due_ms, victims: Vec::new() };
            let has_victims = !prospects.apps_with_surplus.is_empty();
            for wanted in if has_victims { self.wanted_by(cluster, app) } else { Vec::new() } {
                let search = searches.entry(wanted.size.0).or_default();
                for _ in 0..wanted.count {
                    let found = self.best_victims(cluster, &wanted, &mut prospects, search);
                    let Some(victims) = found.filter(|victims| !victims.containers.is_empty()) else { break };
                    self.mark(cluster, app, victims, &mut kills);
                }
            }
            if self.tree.has(Switch::FairVictimsCountedLate) {
                kills.victims.iter().for_each(|victim| self.count_as_marked(cluster, victim.0));
            }
            self.preemption.kills.extend((!kills.victims.is_empty()).then_some(kills));
            self.apps[app].rare_mut().next_check_ms = next_check_ms;
            let leaf = &mut self.queues[cluster[app].queue.index()].starvation;
            leaf.checked_apps.remove(&app);
            leaf.paused_apps.insert((next_check_ms, app));
            cluster.queue_reconfigured(cluster[app].queue);
            self.check_again(cluster[app].queue);
        }
    }

    /// As many of an app's containers as its starvation has memory for.
    fn wanted_by(&self, cluster: &Cluster, app: AppId) -> Vec<Wanted> {
        let (mut lacking, mut all) = (self.apps[app].starvation(), Vec::new());
        for ask in cluster[app].asks().iter().filter(|ask| ask.count > 0) {
            for mut wanted in self.requests_of(cluster, ask) {
                let fit = (lacking.memory_mb() as f32 / ask.size.memory_mb() as f32) as u32;
                wanted.may_run_elsewhere |= fit < wanted.count;
                wanted.count = wanted.count.min(fit);
                lacking = minus(lacking, ask.size * wanted.count.into());
                all.push(wanted);
            }
        }
        all
    }

    /// An ask's requests for nodes, racks and any place, but for those that an earlier one covers.
    fn requests_of(&self, cluster: &Cluster, ask: &Ask) -> Vec<Wanted> {
        let wanted =
            |place, count, may_run_elsewhere| Wanted { size: ask.size, count, place, may_run_elsewhere };
        let mut requests = Vec::new();
        if let Some(places) = &ask.places {
            // Requests whose names share a bucket stay in the order in which they were made: each node, then its rack.
            let mut racks: Vec<_> =
                places.racks().iter().filter(|place| self.nodes.in_rack.contains_key(&place.0)).collect();
            let of_rack =
                |&(rack, count, any_node): &(RackId, u32, bool)| wanted(Place::Rack(rack), count, any_node);
            for &node in &places.named_nodes {
                let place = places.nodes.binary_search_by_key(&node, |place| place.0).ok();
                let count = place.filter(|_| cluster.node(node).is_live).map(|place| places.nodes[place].1);
                requests.extend(count.map(|count| wanted(Place::Node(node), count, true)));
                let rack = racks.iter().position(|rack| rack.0 == cluster.node(node).rack);
                requests.extend(rack.map(|place| of_rack(racks.remove(place))));
            }
            requests.extend(racks.into_iter().map(of_rack));
        }
        requests.push(wanted(Place::Anywhere, ask.count, false));
        let buckets = java::concurrent_map_buckets(requests.len());
        requests.sort_by_cached_key(|wanted| {
            let name = match wanted.place {
                Place::Node(node) => node.host(),
                Place::Rack(rack) => ["/", cluster.topology().rack_name(rack)].concat(),
                Place::Anywhere => "*".to_owned(),
            };
            java::bucket(java::hash_code(&name), buckets)
        });
        let (mut racks, mut racks_of_nodes, mut is_covered) = (BTreeSet::new(), BTreeSet::new(), false);
        requests.retain(|wanted| match wanted.place {
            _ if is_covered => false,
            Place::Anywhere => {
                is_covered = racks.is_empty() && racks_of_nodes.is_empty();
                is_covered
            }
            Place::Rack(rack) => !racks_of_nodes.contains(&rack) && racks.insert(rack),
            Place::Node(node) => {
                let rack = cluster.node(node).rack;
                racks_of_nodes.extend((!racks.contains(&rack)).then_some(rack));
                !racks.contains(&rack)
            }
        });
        requests
    }

    /// Those on the first node where fewest ApplicationMasters must die.
    fn best_victims(
        &self,
        cluster: &Cluster,
        wanted: &Wanted,
        prospects: &mut Prospects,
        search: &mut Search,
    ) -> Option<Victims> {
        let mut own: Vec<_> = match wanted.place {
            Place::Anywhere => return self.search(cluster, &wanted.size, prospects, search),
            Place::Node(node) => vec![node],
            Place::Rack(rack) => {
                prospects.nodes.iter().copied().filter(|&node| cluster.node(node).rack == rack).collect()
            }
        };
        own.sort_by_key(|&node| (cluster.node(node).joined_s, node));
        let mut of_own = Search {
            looked_at: prospects.nodes.len(),
            hopeful: own.into_iter().map(|node| (node, 0)).collect(),
        };
        let near = self.search(cluster, &wanted.size, prospects, &mut of_own)?;
        if near.ams == 0 || !wanted.may_run_elsewhere || self.tree.has(Switch::FairVictimsCountedLate) {
            return Some(near);
        }
        let far = self.search(cluster, &wanted.size, prospects, search);
        far.filter(|far| far.ams < near.ams || self.tree.has(Switch::FairVictimsFromAllNodes)).or(Some(near))
    }

    fn search(
        &self,
        cluster: &Cluster,
        size: &Resources,
        prospects: &mut Prospects,
        search: &mut Search,
    ) -> Option<Victims> {
        let (mut best, mut place) = (None::<Victims>, 0);
        while best.as_ref().is_none_or(|best| best.ams > 0) {
            if place == search.hopeful.len() {
                let Some(next) = self.next_hopeful_node(cluster, size, prospects, search) else { break };
                search.hopeful.push((next, 0));
            }
            let (node, known_ams) = search.hopeful[place];
            let is_no_better = |ams: usize| best.as_ref().is_some_and(|best| best.ams <= ams);
            if is_no_better(known_ams) {
                place += 1;
                continue;
            }
            let Some(ams) = self.most_room(cluster, node, prospects).and_then(|room| room.fewest_ams(size))
            else {
                search.hopeful.remove(place);
                continue;
            };
            search.hopeful[place].1 = ams;
            place += 1;
            if is_no_better(ams) {
                continue;
            }
            let found = self.victims_on(cluster, node, size);
            best = found.filter(|found| best.as_ref().is_none_or(|best| found.ams < best.ams)).or(best);
        }
        best
    }

    fn next_hopeful_node(
        &self,
        cluster: &Cluster,
        size: &Resources,
        prospects: &mut Prospects,
        search: &mut Search,
    ) -> Option<NodeId> {
        let size = Bound::of(size);
        loop {
            let (place, node) = (search.looked_at, *prospects.nodes.get(search.looked_at)?);
            if place == prospects.most_rooms.len() {
                let room = self.most_room(cluster, node, prospects);
                prospects.most_rooms.push(room.map(|room| Bound::of(&room.all)));
            }
            search.looked_at += 1;
            if prospects.most_rooms[place].is_some_and(|room| size.is_within(room)) {
                return Some(node);
            }
        }
    }

    /// The apps that hold their fair shares without their marked containers, in queues that allow preemption.
    fn apps_with_surplus(&self, cluster: &Cluster) -> Vec<AppId> {
        let has_surplus = |&app: &AppId| {
            let attempt = &self.apps[app];
            let marked = attempt.rare.as_ref().map_or(Resources::NONE, |rare| rare.marked);
            let left = cluster[app].usage(ALL_NODES).used - marked;
            !self.is_below(cluster, attempt.queue, &left, self.fair_share(attempt))
        };
        let leaves = self.tree.ids().filter(|&queue| self.tree[queue].fair.is_preemptable);
        let started = leaves.flat_map(|leaf| &self.queues[leaf.index()].started);
        let mut apps: Vec<_> = started.copied().filter(has_surplus).collect();
        apps.sort_unstable();
        apps
    }

    /// What is free on a node, and neither reserved nor promised.
    fn unclaimed_room(&self, cluster: &Cluster, id: NodeId) -> Resources {
        let node = cluster.node(id);
        let promised = self.preemption.promises.get(&id).into_iter().flatten().map(|promise| promise.1);
        minus(node.free, promised.chain(node.reservation.map(|id| *cluster.container_size(id))).sum())
    }

    /// None if the node has no container that is unmarked.
    fn most_room(&self, cluster: &Cluster, node: NodeId, prospects: &Prospects) -> Option<MostRoom> {
        let mut unmarked = cluster.held_by_node(node).filter(|&id| !self.is_marked(cluster, id)).peekable();
        unmarked.peek()?;
        let could_die = |&id: &ContainerId| {
            prospects.apps_with_surplus.binary_search(&cluster.container(id).app).is_ok()
                && self.may_preempt(cluster, id, Resources::NONE)
        };
        let free = self.unclaimed_room(cluster, node);
        let mut room = MostRoom { all: free, without_ams: free, largest_am: Resources::NONE };
        for id in unmarked.filter(could_die) {
            let size = *cluster.container_size(id);
            room.all += size;
            match cluster.container(id).is_am {
                true => room.largest_am = room.largest_am.each_max(size),
                false => room.without_ams += size,
            }
        }
        Some(room)
    }

    fn victims_on(&self, cluster: &Cluster, node: NodeId, size: &Resources) -> Option<Victims> {
        let is_considered = |&id: &ContainerId| {
            !self.is_marked(cluster, id) && cluster.app(cluster.container(id).app).is_some()
        };
        let mut containers: Vec<_> = cluster.held_by_node(node).filter(is_considered).collect();
        let buckets = java::hash_map_buckets(cluster.node(node).containers.most());
        containers.sort_by_key(|&id| java::bucket(cluster.container(id).id_hash(), buckets));
        let of_kind =
            |is_am| containers.iter().copied().filter(move |&id| cluster.container(id).is_am == is_am);
        let (mut room, mut victims) =
            (self.unclaimed_room(cluster, node), Victims { node, containers: Vec::new(), ams: 0 });
        for id in of_kind(false).rev().chain(of_kind(true)) {
            let container = cluster.container(id);
            let counts = |&&other: &&ContainerId| {
                cluster.container(other).app == container.app
                    && !self.tree.has(Switch::FairVictimsCountedLate)
            };
            let chosen =
                victims.containers.iter().filter(counts).map(|&other| *cluster.container_size(other)).sum();
            if self.may_preempt(cluster, id, chosen) {
                room += *cluster.size_of(container);
                victims.ams += usize::from(container.is_am);
                victims.containers.push(id);
            }
            if size.each_fits_in(&room) {
                return Some(victims);
            }
        }
        None
    }

    /// Whether its app would still have its fair share without it, its marked containers and those `chosen`.
    #[inline]
    fn may_preempt(&self, cluster: &Cluster, id: ContainerId, chosen: Resources) -> bool {
        let container = cluster.container(id);
        let queue = &self.tree[container.queue];
        let takes_ams = || {
            self.settings()
                .preemption
                .as_ref()
                .is_some_and(|settings| settings.takes_ams_of(&queue.config.path))
        };
        if container.state == ContainerState::Dying || !queue.fair.is_preemptable {
            return false;
        }
        let attempt = &self.apps[container.app];
        let marked = attempt.rare.as_ref().map_or(Resources::NONE, |rare| rare.marked);
        let left =
            cluster[container.app].usage(ALL_NODES).used - marked - chosen - *cluster.size_of(container);
        !self.is_below(cluster, container.queue, &left, self.fair_share(attempt))
            && (!container.is_am || takes_ams())
    }

    /// Marks containers, and promises their room to a starved app.
    fn mark(
        &mut self,
        cluster: &Cluster,
        for_app: AppId,
        Victims { node, mut containers, .. }: Victims,
        kills: &mut PlannedKills,
    ) {
        let counts_late = self.tree.has(Switch::FairVictimsCountedLate);
        if !counts_late {
            containers.sort_by_key(|&id| java::bucket(app_hash(cluster.container(id).app), 16));
        }
        let freed = containers.iter().map(|&id| *cluster.container_size(id)).sum();
        self.apps[for_app].rare_mut().promised_nodes.insert(node);
        let promises = self.preemption.promises.entry(node).or_default();
        match promises.iter_mut().find(|promise| promise.0 == for_app) {
            Some(promise) => promise.1 += freed,
            None => promises.push((for_app, freed)),
        }
        for id in containers {
            let (container, starved) = (cluster.container(id), &self.apps[for_app]);
            let kill = FairKill {
                app: container.app,
                node,
                marked_s: second_containing(self.now_ms),
                used: cluster[container.app].usage(ALL_NODES).used,
                fair_share: *self.fair_share(&self.apps[container.app]),
                for_app,
                is_for_minimum: starved
                    .rare
                    .as_ref()
                    .is_some_and(|rare| rare.fair_share_starvation == Resources::NONE),
                starvation: starved.starvation(),
            };
            kills.victims.push((id, container.creation_order, kill));
            let marks = &mut self.preemption.marks;
            marks.resize(marks.len().max(id.index() + 1), None);
            marks[id.index()] = Some(container.creation_order);
            if !counts_late {
                self.count_as_marked(cluster, id);
            }
        }
    }

    fn count_as_marked(&mut self, cluster: &Cluster, id: ContainerId) {
        self.apps[cluster.container(id).app].rare_mut().marked += *cluster.container_size(id);
    }
}
