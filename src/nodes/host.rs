//! The containers on one node whose real use is known: how fast they work, and which are killed.

use super::cpu::Claim;
use super::memory::{Footprint, MemoryKill, MemoryLimit, first_true};
use super::{MemoryPolicy, Settings};
use crate::scenario::Seconds;
use crate::scheduler::{AppId, ContainerId, Scheduler};

/// Work left below this is done; it absorbs the rounding of speeds.
const DONE_S: f64 = 1e-6;

/// The job that a container has in its app.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Master,
    /// A task of the plain stage at this place.
    Stage(u32),
    Map,
    Reduce,
    Executor,
}

impl Role {
    pub fn name(self) -> String {
        match self {
            Self::Master => "AM".to_owned(),
            Self::Stage(index) => format!("stage {}", index + 1),
            Self::Map => "map".to_owned(),
            Self::Reduce => "reducer".to_owned(),
            Self::Executor => "executor".to_owned(),
        }
    }
}

/// A task within a container.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    /// The seconds that it still needs at full speed.
    pub left_s: f64,
    /// What its ApplicationMaster calls it.
    pub tag: u32,
}

/// A running container.
#[derive(Clone, Debug)]
pub struct Tenant {
    pub container: ContainerId,
    pub app: AppId,
    pub role: Role,
    pub footprint: Footprint,
    pub vcores: u32,
    /// Its running tasks, each of which can keep `footprint.uses.cores` busy.
    pub works: Vec<Work>,

    /// The cores that it gets now.
    pub cores: f64,
    /// The sum over time of the cores that it got.
    pub core_seconds: f64,
    doom: Option<(Seconds, MemoryKill)>,
}

impl Tenant {
    /// A container that has no task yet.
    pub fn new(
        id: ContainerId,
        scheduler: &Scheduler,
        role: Role,
        footprint: Footprint,
        policy: &MemoryPolicy,
    ) -> Self {
        let container = scheduler.container(id);
        Self {
            container: id,
            app: container.app,
            role,
            footprint,
            vcores: scheduler.size_of(container).vcores() as u32,
            works: Vec::new(),
            cores: 0.0,
            core_seconds: 0.0,
            doom: policy.doom(&footprint),
        }
    }

    /// The cores that it could keep busy.
    pub fn wanted_cores(&self) -> f64 {
        self.footprint.uses.cores.unwrap_or(0.0) * self.works.len() as f64
    }

    fn speed(&self) -> f64 {
        let wanted = self.wanted_cores();
        if wanted > 0.0 { self.cores / wanted } else { 1.0 }
    }
}

/// What a node has to report.
#[derive(Clone, Debug)]
pub enum Report {
    /// A task is done, in a container that goes on.
    Done { container: ContainerId, tag: u32 },
    /// A container is over: its task is done, or it was killed.
    Ended { tenant: Tenant, kill: Option<MemoryKill> },
}

/// One node's tenants, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Host {
    pub tenants: Vec<Tenant>,
    advanced_s: Seconds,
}

impl Host {
    /// Counts the work done up to `now_s`. It must be called before any change to the tenants.
    pub fn advance(&mut self, now_s: Seconds) {
        let passed_s = f64::from(now_s - std::mem::replace(&mut self.advanced_s, now_s));
        if passed_s == 0.0 {
            return;
        }
        for tenant in &mut self.tenants {
            let done_s = tenant.speed() * passed_s;
            tenant.works.iter_mut().for_each(|work| work.left_s -= done_s);
            tenant.core_seconds += tenant.cores * passed_s;
        }
    }

    /// The sum over time of the cores that a tenant has had by `now_s`.
    pub fn core_seconds(&self, tenant: &Tenant, now_s: Seconds) -> f64 {
        tenant.core_seconds + tenant.cores * f64::from(now_s.saturating_sub(self.advanced_s))
    }

    /// Ends the tasks that are done, and then the containers that are over a limit.
    pub fn settle(&mut self, policy: &MemoryPolicy, now_s: Seconds, reports: &mut Vec<Report>) {
        self.advance(now_s);
        let mut index = 0;
        while let Some(tenant) = self.tenants.get_mut(index) {
            let mut has_exited = false;
            for work in tenant.works.extract_if(.., |work| work.left_s <= DONE_S) {
                has_exited = tenant.role != Role::Executor;
                if !has_exited {
                    reports.push(Report::Done { container: tenant.container, tag: work.tag });
                }
            }
            // A cgroup's kill in the second in which a container started is reported in the next.
            let doom = tenant.doom.filter(|&(at_s, _)| at_s < now_s || (at_s == now_s && !has_exited));
            if has_exited || doom.is_some() {
                reports.push(Report::Ended {
                    tenant: self.tenants.remove(index),
                    kill: doom.map(|(_, kill)| kill),
                });
            } else {
                index += 1;
            }
        }
        while let Some((index, kill)) = self.victim(policy, now_s) {
            reports.push(Report::Ended { tenant: self.tenants.remove(index), kill: Some(kill) });
        }
    }

    pub fn resident_mb(&self, at_s: Seconds) -> u64 {
        self.tenants.iter().map(|tenant| u64::from(tenant.footprint.resident_mb(at_s))).sum()
    }

    /// Who dies if the node is over its limit. The kernel takes the largest; Hadoop's `DefaultOOMHandler`
    /// takes the newest of those above their grants, or else the newest.
    fn victim(&self, policy: &MemoryPolicy, now_s: Seconds) -> Option<(usize, MemoryKill)> {
        let (node_limit_mb, limit) = policy.node_limit()?;
        let used_mb = self.resident_mb(now_s);
        if used_mb <= node_limit_mb.into() {
            return None;
        }
        let footprints = self.tenants.iter().map(|tenant| &tenant.footprint).enumerate();
        let (index, footprint) = footprints
            .filter(|(_, footprint)| footprint.resident_mb(now_s) > 0)
            .max_by_key(|(_, footprint)| match (limit, footprint.resident_mb(now_s)) {
                (MemoryLimit::Elastic, resident_mb) => u32::from(resident_mb > footprint.granted_mb),
                (_, resident_mb) => resident_mb,
            })?;
        let node_used_mb = u32::try_from(used_mb).unwrap_or(u32::MAX);
        Some((index, MemoryKill { node_used_mb, node_limit_mb, ..policy.kill(limit, footprint, now_s) }))
    }

    /// Shares out the cores after a change, and gives the next second at which anything happens here.
    pub fn plan(&mut self, settings: &Settings, now_s: Seconds) -> Option<Seconds> {
        self.advance(now_s);
        let claim = |tenant: &Tenant| Claim { cores: tenant.wanted_cores(), vcores: tenant.vcores };
        let shares = settings.cpu.share(&self.tenants.iter().map(claim).collect::<Vec<_>>());
        let mut next_s = Seconds::MAX;
        for (tenant, cores) in self.tenants.iter_mut().zip(shares) {
            tenant.cores = cores;
            let left_s = tenant.works.iter().fold(f64::INFINITY, |least, work| least.min(work.left_s));
            let done_s = now_s.saturating_add(libm::ceil((left_s - DONE_S) / tenant.speed()) as Seconds);
            let edges_s = tenant.footprint.spike_s().into_iter().flatten().filter(|&edge_s| edge_s > now_s);
            next_s = edges_s.chain(tenant.doom.map(|(at_s, _)| at_s)).fold(next_s.min(done_s), Seconds::min);
        }
        // No spike ends before `next_s`, so until then memory only rises.
        let full_s = settings.memory.node_limit().and_then(|(limit_mb, _)| {
            first_true(now_s + 1, next_s, |at_s| self.resident_mb(at_s) > limit_mb.into())
        });
        Some(full_s.unwrap_or(next_s).max(now_s + 1)).filter(|&at_s| at_s < Seconds::MAX)
    }
}
