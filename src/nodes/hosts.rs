//! All nodes' containers whose real use matters. A scenario that has none pays nothing for this.

use std::collections::{BTreeMap, BTreeSet};

use super::host::{Host, Report, Tenant, Work};
use super::{Footprint, MemoryKill, Role, Settings};
use crate::scenario::{Scenario, Seconds, Uses};
use crate::scheduler::{AppId, ContainerId, Exit, NodeId, Phase, Scheduler};

/// Memory that grows is read about this often in a run, for charts. Kills do not wait for a reading.
const READINGS: Seconds = 1000;

/// What containers really use at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Load {
    pub resident_mb: i64,
    /// Thousandths of a core that they get, and that they could keep busy.
    pub millicores: i64,
    pub wanted_millicores: i64,
}

/// What one container really used over its life.
#[derive(Clone, Copy, Debug)]
pub struct Stay {
    pub app: AppId,
    pub role: Role,
    pub seconds: Seconds,
    pub peak_mb: u32,
    pub core_seconds: f64,
}

#[derive(Clone, Debug)]
struct Place {
    host: Host,
    settings: Settings,
    load: Load,
    wake_s: Option<Seconds>,
}

#[derive(Clone, Debug, Default)]
pub struct Hosts {
    /// By node, for those that have joined. Empty while `is_used` is false.
    places: Vec<Option<Box<Place>>>,
    is_used: bool,
    reading_every_s: Seconds,
    wakes: BTreeSet<(Seconds, NodeId)>,
    changed: Vec<NodeId>,
    /// The entries of the scheduler's journal that have been read in this second.
    read: usize,
    /// By partition.
    loads: Vec<Load>,
    /// The tasks done in this second in containers that go on.
    done: BTreeMap<AppId, Vec<(ContainerId, u32)>>,
    stays: Vec<Stay>,
}

impl Hosts {
    pub fn new(scenario: &Scenario, scheduler: &Scheduler) -> Self {
        if !scenario.apps.iter().any(|app| app.spark.is_some() || app.all_uses().next().is_some()) {
            return Self::default();
        }
        Self {
            places: vec![None; scheduler.nodes().len()],
            is_used: true,
            reading_every_s: (scenario.duration_s / READINGS).max(1),
            loads: vec![Load::default(); scheduler.partitions().len()],
            ..Self::default()
        }
    }

    /// The next second in which anything happens on a node.
    pub fn next_s(&self) -> Option<Seconds> {
        self.wakes.first().map(|wake| wake.0)
    }

    /// What each partition's containers really use. It is empty if the scenario says nothing of that.
    pub fn loads(&self) -> &[Load] {
        &self.loads
    }

    /// The containers that ended in the last second in which anything happened.
    pub fn stays(&self) -> &[Stay] {
        &self.stays
    }

    /// The containers that still run, as if they ended at `now_s`.
    pub fn stays_so_far(&self, now_s: Seconds) -> impl Iterator<Item = Stay> {
        let hosts = self.places.iter().flatten().map(|place| &place.host);
        hosts.flat_map(move |host| host.tenants.iter().map(move |tenant| stay(host, tenant, now_s)))
    }

    /// A node's containers whose real use is known.
    pub fn tenants(&self, node: NodeId) -> &[Tenant] {
        self.places.get(node.index()).and_then(Option::as_ref).map_or(&[], |place| &place.host.tenants)
    }

    /// Gives a node that joins its settings.
    pub fn join(&mut self, node: NodeId, settings: Settings) {
        if let Some(place) = self.places.get_mut(node.index()) {
            let empty =
                || Box::new(Place { host: Host::default(), settings, load: Load::default(), wake_s: None });
            place.get_or_insert_with(empty).settings = settings;
        }
    }

    /// Opens a second, before the nodes' heartbeats: those report the containers that are done or killed by
    /// now. Gives the kills, and adds the apps that have other news to `awake`.
    pub fn begin_second(
        &mut self,
        scheduler: &mut Scheduler,
        awake: &mut Vec<AppId>,
    ) -> Vec<(ContainerId, MemoryKill)> {
        let (now_s, mut kills, mut reports) = (scheduler.now_s(), Vec::new(), Vec::new());
        self.read = 0;
        self.stays.clear();
        self.done.clear();
        self.follow(scheduler);
        while let Some(&(_, node)) = self.wakes.first().filter(|wake| wake.0 <= now_s) {
            self.wakes.pop_first();
            let Some(place) = &mut self.places[node.index()] else { continue };
            self.changed.push(node);
            place.host.settle(&place.settings.memory, now_s, &mut reports);
            for report in reports.drain(..) {
                match report {
                    Report::Done { container, tag } => {
                        self.done
                            .entry(scheduler.container(container).app)
                            .or_default()
                            .push((container, tag));
                    }
                    Report::Ended { tenant, kill } => {
                        // The containers of an app that is over are ending anyway.
                        let kill = kill.filter(|_| scheduler.apps[tenant.app].phase != Phase::Finishing);
                        scheduler.end_at(
                            tenant.container,
                            now_s,
                            kill.map_or(Exit::SUCCESS, |kill| kill.exit()),
                        );
                        kills.extend(kill.map(|kill| (tenant.container, kill)));
                        self.stays.push(stay(&place.host, &tenant, now_s));
                    }
                }
            }
        }
        awake.extend(self.done.keys());
        kills
    }

    /// Drops the containers that the scheduler has ended, before their ids are used again.
    fn follow(&mut self, scheduler: &Scheduler) {
        if !self.is_used {
            return;
        }
        let unread = &scheduler.journal()[std::mem::replace(&mut self.read, scheduler.journal().len())..];
        for event in unread.iter().filter(|event| event.exit.is_some()) {
            let Some(Place { host, .. }) = self.places[event.node.index()].as_deref_mut() else { continue };
            if let Some(index) = host.tenants.iter().position(|tenant| tenant.container == event.container) {
                host.advance(scheduler.now_s());
                let tenant = host.tenants.remove(index);
                self.stays.push(stay(host, &tenant, scheduler.now_s()));
                self.changed.push(event.node);
            }
        }
    }

    /// The node of a container that is about to change, brought up to date.
    fn open(&mut self, scheduler: &Scheduler, container: ContainerId) -> Option<&mut Place> {
        self.follow(scheduler);
        let node = scheduler.container(container).node;
        let place = self.places.get_mut(node.index())?.as_deref_mut()?;
        place.host.advance(scheduler.now_s());
        self.changed.push(node);
        Some(place)
    }

    /// Follows a container that has just started. It has no task yet, unless it is an ApplicationMaster.
    pub fn admit(&mut self, scheduler: &Scheduler, id: ContainerId, role: Role, uses: Uses) {
        let Some(place) = self.open(scheduler, id) else { return };
        let container = scheduler.container(id);
        let footprint = Footprint {
            uses,
            granted_mb: scheduler.size_of(container).memory_mb() as u32,
            started_s: container.started_s,
        };
        let mut tenant = Tenant::new(id, scheduler, role, footprint, &place.settings.memory);
        tenant.works.extend((role == Role::Master).then_some(Work { left_s: f64::INFINITY, tag: 0 }));
        place.host.tenants.push(tenant);
    }

    /// Gives a container a task, and tells whether it is one that is followed here.
    pub fn work(
        &mut self,
        scheduler: &Scheduler,
        container: ContainerId,
        tag: u32,
        duration_s: Seconds,
    ) -> bool {
        let Some(place) = self.open(scheduler, container) else { return false };
        let tenant = place.host.tenants.iter_mut().rfind(|tenant| tenant.container == container);
        tenant.map(|tenant| tenant.works.push(Work { left_s: duration_s.into(), tag })).is_some()
    }

    /// An app's tasks that were done in this second in containers that go on, by their tags.
    pub fn take_done(&mut self, app: AppId) -> Vec<(ContainerId, u32)> {
        self.done.remove(&app).unwrap_or_default()
    }

    /// Closes a second: each node on which anything changed shares out its cores anew.
    pub fn end_second(&mut self, scheduler: &Scheduler) {
        self.follow(scheduler);
        self.changed.sort_unstable();
        self.changed.dedup();
        let now_s = scheduler.now_s();
        for node in self.changed.drain(..) {
            let Some(place) = &mut self.places[node.index()] else { continue };
            let grows = place.host.tenants.iter().any(|tenant| tenant.footprint.uses.growth_mb_per_s > 0.0);
            let reading_s = grows.then(|| (now_s + 1).next_multiple_of(self.reading_every_s));
            let wake_s = place.host.plan(&place.settings, now_s).into_iter().chain(reading_s).min();
            if let Some(old_s) = std::mem::replace(&mut place.wake_s, wake_s) {
                self.wakes.remove(&(old_s, node));
            }
            self.wakes.extend(wake_s.map(|at_s| (at_s, node)));
            let (new, total) = (
                load(&place.host, now_s),
                &mut self.loads[scheduler.nodes()[node.index()].partition.index()],
            );
            let old = std::mem::replace(&mut place.load, new);
            total.resident_mb += new.resident_mb - old.resident_mb;
            total.millicores += new.millicores - old.millicores;
            total.wanted_millicores += new.wanted_millicores - old.wanted_millicores;
        }
    }
}

fn load(host: &Host, now_s: Seconds) -> Load {
    let millis =
        |cores: fn(&Tenant) -> f64| libm::round(host.tenants.iter().map(cores).sum::<f64>() * 1000.0) as i64;
    Load {
        resident_mb: host.resident_mb(now_s) as i64,
        millicores: millis(|tenant| tenant.cores),
        wanted_millicores: millis(Tenant::wanted_cores),
    }
}

fn stay(host: &Host, tenant: &Tenant, now_s: Seconds) -> Stay {
    Stay {
        app: tenant.app,
        role: tenant.role,
        seconds: now_s - tenant.footprint.started_s,
        peak_mb: tenant.footprint.peak_mb(now_s),
        core_seconds: host.core_seconds(tenant, now_s),
    }
}
