//! "What is cheapest for this one job?" Machines and executors, searched together, for a cluster that is rented for one run.
//!
//! Each candidate has a least time, and so a least cost, that follows from the job's tasks alone. Candidates are run
//! from the lowest such cost up, until none is left that could be among the plans.

mod job;
mod machines;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub use job::Job;
pub use machines::{Terms, hourly};

use super::assess::Assessment;
use super::problems::problems;
use super::search::Tried;
use super::space::Candidate;
use super::study::{Method, Results, Status, allowed_runs, lowest};
use crate::config::{self, PREFIX, queue_key};
use crate::nodes::Settings;
use crate::platform::{self, Platform, Vendor, emr};
use crate::scenario::{Goal, JobSize, NodeGroup, Place, Plan, Scenario, Seconds, Spot, limits, units};
use crate::workload::{Sizing, parts, spark};

pub const MOST_NODES: u32 = 400;
/// The plans that are kept on demand, and as many with spot nodes. Each has another type of machine.
const PLANS: usize = 3;
const BATCH: usize = 16;
/// The candidates that are run at most, for each of the two.
const CANDIDATES: f64 = 200.0;
/// A run lasts this many times the time allowed, so that a miss shows how long the job takes.
const PATIENCE: u32 = 4;

/// A cluster for the job. As a candidate, it is these numbers and then the seconds that are simulated. A candidate
/// without numbers is the job on today's cluster.
#[derive(Clone, Copy, PartialEq)]
pub struct Rental {
    /// Its place in [`Sizer::shapes`].
    shape: u32,
    pub nodes: u32,
    /// Whether all nodes but one are spot nodes.
    pub has_spot: bool,
}

/// Executors of one size on machines of one type.
struct Shape {
    machine: usize,
    cores: u32,
    slots: u32,
    /// The executors on a node, and on the node that has the ApplicationMaster.
    per_node: u32,
    beside_am: u32,
}

pub struct Sizer {
    pub today: Arc<Scenario>,
    pub size: JobSize,
    pub job: Job,
    pub terms: Terms,
    pub machines: Vec<NodeGroup>,
    /// A new cluster's settings, without nodes or work.
    cluster: Scenario,
    shapes: Vec<Shape>,
    /// The rentals that might be quick enough, each after its least cost, from the lowest.
    possible: OnceLock<Vec<(f64, Rental)>>,
}

/// A rental on which the job ends in time.
#[derive(Clone)]
pub struct Offer {
    pub rental: Rental,
    pub cost_per_run: f64,
    /// In the slowest of the seeds.
    pub run_s: Seconds,
    /// Its candidate is simulated until the job ends.
    pub tried: Tried,
}

#[derive(Default)]
pub struct Offers {
    /// Cheapest first.
    pub plans: Vec<Offer>,
    /// Whether no candidate is cheaper than the first plan, or without one in time.
    pub is_proved: bool,
    pub today: Option<Tried>,
    /// The largest that was tried, if none is in time.
    pub largest: Option<Tried>,
}

impl Sizer {
    /// The error says what keeps the question from being asked.
    pub fn new(today: Arc<Scenario>) -> Result<Self, String> {
        let is_own = |place: &Place| matches!(place, Place::Field(path) if path.starts_with("plan.size"));
        if let Some(problem) = problems(&today).iter().find(|problem| is_own(&problem.place)) {
            return Err(problem.to_string());
        }
        let size = today.plan.as_ref().and_then(|plan| plan.size.clone()).unwrap_or_default();
        let (job, machines) = (Job::new(&today, &size.app)?, machines::machines(&today)?);
        let mut sizer = Self {
            terms: Terms::new(&today, &size, &machines),
            cluster: new_cluster(&today, &job, size.within_s),
            shapes: Vec::new(),
            possible: OnceLock::new(),
            today,
            size,
            job,
            machines,
        };
        let pairs = sizer
            .job
            .cores()
            .into_iter()
            .flat_map(|cores| (0..sizer.machines.len()).map(move |machine| (machine, cores)));
        sizer.shapes = pairs.filter_map(|(machine, cores)| sizer.shape(machine, cores)).collect();
        if sizer.shapes.is_empty() {
            return Err(sizer.why_none_fits());
        }
        Ok(sizer)
    }

    fn why_none_fits(&self) -> String {
        let (name, executor) = (&self.job.app.name, &self.job.today.executor);
        let is_offered =
            |kind: &&String| self.machines.iter().any(|machine| machine.resources.contains_key(*kind));
        match executor.resources.keys().find(|kind| !is_offered(kind)) {
            Some(kind) => format!(
                "Each executor of {name} needs {kind}, which none of the compared machines offers to YARN. Import the \
                 job with a cluster whose nodes offer it, and compare their instance type."
            ),
            None => format!(
                "None of the compared machines can hold the driver of {name} ({}) and an executor ({}, {}). Compare \
                 larger instance types.",
                units::memory(self.job.today.am.memory_mb()),
                units::memory(executor.memory_mb()),
                units::plural(executor.cores, "core")
            ),
        }
    }

    /// Such as `5 × m5.xlarge (4 spot)`.
    pub fn describe(&self, rental: Rental) -> String {
        let (nodes, kind) = (rental.nodes, self.machine(rental).instance_type.as_deref().unwrap_or_default());
        let spot = if rental.has_spot { format!(" ({} spot)", nodes - 1) } else { String::new() };
        format!("{nodes} × {kind}{spot}")
    }

    /// None if such a machine cannot hold them. A node gets no more executors than it has cores for.
    fn shape(&self, machine: usize, cores: u32) -> Option<Shape> {
        let scenario = self.on(machine, (1, false), 1, cores);
        let resolved = platform::resolved(&scenario);
        let sizing = Sizing::new(&config::admit(&resolved).config?, &resolved);
        let (group, app) = (&resolved.node_groups[0], &resolved.apps[0]);
        let (node, parts) = (Settings::of_group(&resolved, group), parts(app));
        let (am, executor) = (sizing.granted(&parts[0])?, sizing.granted(&parts[1])?);
        let by_resources = parts[1]
            .resources
            .iter()
            .map(|(name, each)| group.resources.get(name).unwrap_or(&0) / each.max(&1));
        let most =
            by_resources.fold(group.machine.map_or(node.vcores, |machine| machine.cores) / cores, u32::min);
        let rest =
            Settings { memory_mb: node.memory_mb - am.0, vcores: node.vcores.saturating_sub(am.1), ..node };
        let [per_node, beside_am] = [&node, &rest].map(|node| sizing.holds(node, executor).min(most));
        let slots = spark::Settings::new(app.properties()?).slots;
        (per_node > 0 && slots > 0).then_some(Shape { machine, cores, slots, per_node, beside_am })
    }

    pub fn machine(&self, rental: Rental) -> &NodeGroup {
        &self.machines[self.shapes[rental.shape as usize].machine]
    }

    /// As many as the nodes hold, unless the job has too few tasks for them.
    pub fn executors(&self, rental: Rental) -> u32 {
        let shape = &self.shapes[rental.shape as usize];
        ((rental.nodes - 1) * shape.per_node + shape.beside_am)
            .min(self.job.widest().div_ceil(shape.slots).max(1))
    }

    fn slots(&self, rental: Rental) -> u32 {
        self.executors(rental) * self.shapes[rental.shape as usize].slots
    }

    /// All machines from the request for the cluster to the job's end, with the service's fee.
    pub fn cost(&self, rental: Rental, run_s: f64) -> f64 {
        let (machine, spot_nodes) =
            (self.machine(rental), if rental.has_spot { rental.nodes - 1 } else { 0 });
        let saved = machine.price_per_hour.unwrap_or(0.0) * self.terms.spot_discount_percent / 100.0;
        let nodes = hourly(&self.cluster, machine) * f64::from(rental.nodes) - saved * f64::from(spot_nodes);
        self.for_a_run(nodes, run_s)
    }

    /// The same for nodes that cost so much for an hour.
    pub fn for_a_run(&self, nodes_per_hour: f64, run_s: f64) -> f64 {
        let per_hour = nodes_per_hour + hourly(&self.cluster, &self.terms.primary);
        per_hour * (f64::from(self.terms.startup_s) + run_s) / 3600.0
    }

    /// Every candidate: from one node to as many as the job has tasks for.
    pub fn rentals(&self) -> impl Iterator<Item = Rental> {
        let markets =
            [false, true].into_iter().take(if self.terms.spot_discount_percent > 0.0 { 2 } else { 1 });
        let lines =
            markets.flat_map(|has_spot| (0..self.shapes.len() as u32).map(move |shape| (shape, has_spot)));
        lines.flat_map(|(shape, has_spot)| self.line(shape, has_spot))
    }

    fn line(&self, shape: u32, has_spot: bool) -> impl Iterator<Item = Rental> {
        let of = &self.shapes[shape as usize];
        let useful = self.job.widest().div_ceil(of.slots).max(1);
        let most = (1 + useful.saturating_sub(of.beside_am).div_ceil(of.per_node)).min(MOST_NODES);
        let fewest = if has_spot || of.beside_am == 0 { 2 } else { 1 };
        (fewest..=most).map(move |nodes| Rental { shape, nodes, has_spot })
    }

    pub fn candidate(&self, rental: Rental) -> Candidate {
        let duration_s = self.size.within_s.saturating_mul(PATIENCE).min(limits::DURATION_S);
        vec![rental.shape, rental.nodes, rental.has_spot.into(), duration_s]
    }

    fn possible(&self) -> &[(f64, Rental)] {
        self.possible.get_or_init(|| {
            let mut times = BTreeMap::new();
            let mut possible = Vec::new();
            for rental in self.rentals() {
                let slots = self.slots(rental);
                let least_s = *times.entry(slots).or_insert_with(|| self.job.least_s(slots));
                possible.extend(
                    (least_s <= self.size.within_s.into()).then(|| (self.cost(rental, least_s), rental)),
                );
            }
            possible.sort_by(|left, right| left.0.total_cmp(&right.0));
            possible
        })
    }

    pub fn offers(&self, results: &mut Results) -> Offers {
        let mut offers = Offers { today: results.whole(Vec::new()), ..Offers::default() };
        let mut best = [false, true].map(|_| BTreeMap::new());
        if let Some(too_few) = self.too_few_slots(results, &mut best[0]) {
            let sweeps = [false, true]
                .map(|has_spot| self.sweep(results, has_spot, too_few, &mut best[usize::from(has_spot)]));
            offers.is_proved = sweeps == [Some(true); 2] && self.job.is_certain();
        }
        offers.plans = best.iter().flat_map(cheapest).cloned().collect();
        offers.plans.sort_by(|left, right| left.cost_per_run.total_cmp(&right.cost_per_run));
        if offers.plans.is_empty() && results.is_complete() {
            let largest = self
                .rentals()
                .filter(|rental| !rental.has_spot)
                .min_by_key(|&rental| std::cmp::Reverse(self.slots(rental)));
            offers.largest = largest.and_then(|rental| {
                // It runs for as long as today's may, to show how long the job takes at best.
                let mut candidate = self.candidate(rental);
                candidate[3] = candidate[3].max(self.today.duration_s);
                results.whole(candidate)
            });
        }
        offers
    }

    /// Runs a rental, and keeps it if it is the best on its type of machine.
    fn try_out(
        &self,
        results: &mut Results,
        rental: Rental,
        best: &mut BTreeMap<usize, Offer>,
    ) -> Option<bool> {
        let mut candidate = self.candidate(rental);
        let assessment = results.get(candidate.clone(), true)?;
        let Some(run_s) = run_s(assessment).filter(|_| assessment.is_met) else { return Some(false) };
        let (machine, cost_per_run) =
            (self.shapes[rental.shape as usize].machine, self.cost(rental, run_s.into()));
        // Among equal costs, the earlier shape has today's executors, or the more usual ones.
        let rank = |cost: f64, rental: Rental| (super::cost::micros(cost), rental.shape);
        if best
            .get(&machine)
            .is_none_or(|known| rank(cost_per_run, rental) < rank(known.cost_per_run, known.rental))
        {
            candidate[3] = run_s;
            let tried = Tried { candidate, assessment: assessment.clone() };
            best.insert(machine, Offer { rental, cost_per_run, run_s, tried });
        }
        Some(true)
    }

    /// Finds a first plan on the most promising machines, and gives the slots with which the job is just too slow there.
    fn too_few_slots(&self, results: &mut Results, best: &mut BTreeMap<usize, Offer>) -> Option<u32> {
        let Some(&(_, first)) = self.possible().iter().find(|(_, rental)| !rental.has_spot) else {
            return Some(0);
        };
        let is_possible =
            |&rental: &Rental| self.job.least_s(self.slots(rental)) <= self.size.within_s.into();
        let line: Vec<_> = self.line(first.shape, false).skip_while(|rental| !is_possible(rental)).collect();
        let place = lowest(line.len(), 0, 1, &mut |place| self.try_out(results, line[place], best))?;
        Some(place.unwrap_or(line.len()).checked_sub(1).map_or(0, |place| self.slots(line[place])))
    }

    /// Runs the rentals that could be among the plans, those with more than `too_few` slots first. It says whether it
    /// ran all that could be the cheapest.
    fn sweep(
        &self,
        results: &mut Results,
        has_spot: bool,
        too_few: u32,
        best: &mut BTreeMap<usize, Offer>,
    ) -> Option<bool> {
        let of_market = || self.possible().iter().filter(|(_, rental)| rental.has_spot == has_spot);
        let likely = of_market().filter(|(_, rental)| self.slots(*rental) > too_few);
        let mut rest = likely.chain(of_market().filter(|(_, rental)| self.slots(*rental) <= too_few));
        let alone = Scenario {
            apps: vec![self.job.app.clone()],
            plan: self.today.plan.clone(),
            ..Scenario::default()
        };
        let mut left = allowed_runs(&alone, CANDIDATES * 8.0) as usize / 8;
        loop {
            let costs: Vec<_> = cheapest(best).map(|offer| offer.cost_per_run).collect();
            let to_beat = |place: usize| costs.get(place).copied().unwrap_or(f64::INFINITY);
            if left == 0 {
                return Some(rest.all(|(least, _)| *least >= to_beat(0)));
            }
            let could_win = |(least, rental): &&(f64, Rental)| {
                let on_machine = best.get(&self.shapes[rental.shape as usize].machine);
                *least < to_beat(PLANS - 1) && on_machine.is_none_or(|known| *least < known.cost_per_run)
            };
            let batch: Vec<_> = rest.by_ref().filter(could_win).take(BATCH).collect();
            if batch.is_empty() {
                return Some(true);
            }
            left = left.saturating_sub(batch.len());
            let tried: Vec<_> =
                batch.into_iter().map(|&(_, rental)| self.try_out(results, rental, best)).collect();
            tried.into_iter().collect::<Option<Vec<_>>>()?;
        }
    }

    /// The job with so many executors, on so many nodes of a machine and with or without spot nodes.
    fn on(&self, machine: usize, (nodes, has_spot): (u32, bool), executors: u32, cores: u32) -> Scenario {
        let (mut scenario, machine) = (self.cluster.clone(), &self.machines[machine]);
        let mut core = NodeGroup { count: if has_spot { 1 } else { nodes }, ..machine.clone() };
        let platform = Platform::of(&scenario);
        if platform.labels_core_nodes(&scenario.properties) {
            emr::CORE_LABEL.clone_into(&mut core.label);
            scenario.shared_labels = vec![core.label.clone()];
        }
        if !matches!(platform.vendor, Vendor::Emr | Vendor::Dataproc) {
            let largest = [("mb", machine.memory_mb), ("vcores", machine.vcores)];
            let largest = largest
                .map(|(unit, most)| (format!("yarn.scheduler.maximum-allocation-{unit}"), most.to_string()));
            scenario.properties.extend(largest);
        }
        let spot = Spot {
            share: 1.0,
            losses_per_hour: self.terms.spot_losses_per_hour,
            replace_after_s: Some(self.terms.startup_s),
            price_per_hour: machine
                .price_per_hour
                .map(|price| price * (1.0 - self.terms.spot_discount_percent / 100.0)),
        };
        let task = has_spot.then(|| NodeGroup {
            name: "task".to_owned(),
            count: nodes - 1,
            spot: Some(spot),
            ..machine.clone()
        });
        scenario.node_groups = [core].into_iter().chain(task).collect();
        scenario.apps = vec![self.job.with_executors(&scenario, executors, cores)];
        scenario
    }
}

/// How long the job took in its slowest run, if it completed in all.
pub fn run_s(assessment: &Assessment) -> Option<Seconds> {
    Some(assessment.goals.first()?.worst.value? as Seconds)
}

fn cheapest(best: &BTreeMap<usize, Offer>) -> impl Iterator<Item = &Offer> {
    let mut offers: Vec<_> = best.values().collect();
    offers.sort_by(|left, right| left.cost_per_run.total_cmp(&right.cost_per_run));
    offers.into_iter().take(PLANS)
}

/// A cluster on today's platform with one queue. It keeps the settings that decide how large a container is.
fn new_cluster(today: &Scenario, job: &Job, within_s: Seconds) -> Scenario {
    let kept = [
        "yarn.scheduler.minimum-allocation",
        "yarn.resource-types",
        "yarn.scheduler.capacity.resource-calculator",
    ];
    let mut properties = today.properties.clone();
    // The Fair Scheduler takes a minimum allocation of 0, which the new cluster's Capacity Scheduler would refuse.
    properties.retain(|key, value| kept.iter().any(|start| key.starts_with(start)) && value.trim() != "0");
    properties.insert([PREFIX, "root.queues"].concat(), "default".to_owned());
    properties.insert(queue_key("root.default", "capacity"), "100".to_owned());
    let Plan { prices, fees, seeds, .. } = today.plan.clone().unwrap_or_default();
    let goals = vec![Goal { run_s: Some(within_s), ..Goal::default() }];
    let mut spark_defaults = today.spark_defaults.clone();
    spark_defaults
        .retain(|key, _| ![spark::key::AM_LABEL, spark::key::EXECUTOR_LABEL].contains(&key.as_str()));
    Scenario {
        name: format!("{} on a cluster of its own", job.app.name),
        properties,
        seed: today.seed,
        hadoop_version: today.hadoop_version.clone(),
        platform: today.platform.clone(),
        spark_defaults,
        delays: today.delays.clone(),
        plan: Some(Plan { goals, prices, fees, seeds, ..Plan::default() }),
        ..Scenario::default()
    }
}

impl Method for Sizer {
    fn scenario(&self, candidate: &[u32]) -> Scenario {
        let &[shape, nodes, has_spot, duration_s] = candidate else {
            let named =
                self.today.apps.iter().find(|app| app.spark.is_some() && app.name == self.job.app.name);
            let (queue, admitted) = named.map(|app| (app.queue.clone(), app.admitted)).unwrap_or_default();
            let apps = vec![crate::scenario::App { queue, admitted, ..self.job.app.clone() }];
            let duration_s = self.today.duration_s.max(self.size.within_s);
            return Scenario {
                apps,
                duration_s,
                plan: self.cluster.plan.clone(),
                ..Scenario::clone(&self.today)
            };
        };
        let (rental, of) = (Rental { shape, nodes, has_spot: has_spot == 1 }, &self.shapes[shape as usize]);
        Scenario {
            duration_s,
            ..self.on(of.machine, (nodes, rental.has_spot), self.executors(rental), of.cores)
        }
    }

    fn explore(&self, results: &mut Results) -> Status {
        let Offers { plans, today, .. } = self.offers(results);
        let best = plans.first().map(|best| {
            format!("{}, for {} per run.", self.describe(best.rental), units::to_the_cent(best.cost_per_run))
        });
        let best = best.or_else(|| {
            Some(format!("Today the job takes {}.", units::duration(run_s(&today?.assessment)?)))
        });
        Status {
            share: (f64::from(results.trials()) / (2.0 * CANDIDATES)).min(0.95),
            best: best.unwrap_or_default(),
        }
    }
}
