//! What a run's nodes cost each team, queue and user, and how much of what they held they really used.
//!
//! An app pays for the memory that it held, at the price of its partition's nodes. The rest of the cost is idle.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::series::short_path;
use super::table::{Cell, Table, Unit};
use crate::nodes::Role;
use crate::platform::resolved_app;
use crate::scenario::{App, DAY_S, Scenario, Schedule, Seconds, Work};
use crate::sim::{AppRecord, Run, Series};
use crate::workload::{parts, spark};

pub const HOURS_IN_MONTH: f64 = 730.0;

/// The jobs that are listed as wasting most.
const MOST_WASTEFUL: usize = 10;

/// What was really used of an amount over time, in the containers of which that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub held: f64,
    pub used: f64,
}

/// The part of some apps in a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub name: String,
    pub memory_mb_s: u64,
    /// None if any node has no price.
    pub cost: Option<f64>,
    /// A container counts as using its peak throughout.
    pub memory: Use,
    pub cores: Use,
    /// The memory-time that was held and not used. Where only cores are known, it is the idle cores' part.
    pub wasted_mb_s: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Costs {
    pub until_s: Seconds,
    pub cost: Option<f64>,
    /// With the cost of all teams, it makes `cost`.
    pub idle_cost: Option<f64>,
    pub offered_mb_s: f64,
    /// Each has the largest first.
    pub teams: Vec<Share>,
    pub queues: Vec<Share>,
    pub users: Vec<Share>,
    pub wasteful_jobs: Vec<Share>,
}

impl Use {
    pub fn fraction(self) -> Option<f64> {
        (self.held > 0.0).then(|| (self.used / self.held).min(1.0))
    }

    fn add(&mut self, other: Self, times: f64) {
        (self.held, self.used) = (self.held + other.held * times, self.used + other.used * times);
    }
}

impl Costs {
    pub fn of(scenario: &Scenario, run: &Run) -> Self {
        Self::charging(scenario, (run, 1.0), run, &|app| Some(app.memory_mb_seconds as f64))
    }

    /// The costs of an average month. `longer` is the same run, continued until the scheduled runs that were due in it
    /// have ended. Each of those is charged in full, and as often as its schedule is due in such a month.
    pub fn per_month(scenario: &Scenario, run: &Run, longer: &Run) -> Self {
        let month_s = HOURS_IN_MONTH * 3600.0;
        let times = month_s / f64::from(run.until_s.max(1));
        let (schedules, mut per_day) = (scenario.schedules(), BTreeMap::new());
        let weight = |(&schedule, runs): (&Option<&str>, Option<u32>)| {
            // A run that stopped at the limit on containers lacks some of the scheduled runs.
            let (schedule, runs) = schedule.zip(runs).filter(|_| run.until_s >= scenario.duration_s)?;
            let read = || Some(Schedule::parse(schedule).ok()?.runs_per_day(run.clock));
            let per_day = (*per_day.entry(schedule.to_owned()).or_insert_with(read))?;
            Some(per_day * month_s / f64::from(DAY_S) / f64::from(runs.max(1)))
        };
        let weights: Vec<_> = schedules.iter().zip(scenario.series_lengths()).map(weight).collect();
        let within: BTreeMap<_, _> =
            run.apps.iter().map(|app| ((app.entry, app.number), app.memory_mb_seconds)).collect();
        let wanted = |app: &AppRecord| {
            let mb_s = match schedules[app.entry as usize] {
                Some(_) => (app.due_s < scenario.duration_s).then_some(app.memory_mb_seconds),
                None => within.get(&(app.entry, app.number)).copied(),
            };
            Some(mb_s? as f64 * weights[app.entry as usize].unwrap_or(times))
        };
        // The whole runs of an overloaded cluster come to more memory than its nodes have in a month.
        let all_mb_s: f64 = longer.apps.iter().filter_map(wanted).sum();
        let fitting = (offered_mb_seconds(run, run.until_s) * times / all_mb_s.max(1.0)).min(1.0);
        Self::charging(scenario, (run, times), longer, &|app| Some(wanted(app)? * fitting))
    }

    /// Shares out `times` the nodes of the run that is `paid` for among the apps of `run`, by the memory-time that each
    /// is `charged` for.
    fn charging(
        scenario: &Scenario,
        (paid, times): (&Run, f64),
        run: &Run,
        charged: &dyn Fn(&AppRecord) -> Option<f64>,
    ) -> Self {
        let (cost, prices) = (paid.cost().map(|cost| cost * times), prices_by_queue(run));
        let price = |app: &AppRecord| app.queue.map_or(0.0, |queue| prices[queue.index()]);
        let held: f64 = run.apps.iter().filter_map(|app| Some(charged(app)? * price(app))).sum();
        // What is held in the run's last second is counted, and that second is not paid for.
        let scale = cost.map(|cost| if held > cost { cost / held } else { 1.0 });
        let mut by_entry = Vec::from_iter(&run.apps);
        by_entry.sort_by_key(|app| app.entry);
        let mut sums: [BTreeMap<&str, Share>; 4] = Default::default();
        for apps in by_entry.chunk_by(|left, right| left.entry == right.entry) {
            let (entry, described) = (apps[0].entry, &scenario.apps[apps[0].entry as usize]);
            let all_mb_s = apps.iter().map(|app| app.memory_mb_seconds).sum::<u64>().max(1) as f64;
            let (memory, cores) = real_use(scenario, run, entry, apps);
            let idle_cores = || Some((1.0 - cores.fraction()?) * all_mb_s);
            let wasted_mb_s = memory.fraction().map(|used| (1.0 - used) * memory.held).or_else(idle_cores);
            for (app, mb_s) in apps.iter().filter_map(|app| Some((app, charged(app)?))) {
                let queue =
                    short_path(app.queue.map_or(&described.queue, |queue| &run.queues[queue.index()].path));
                let names =
                    [run.team_of(scenario, app), queue, &run.users[app.user.index()], described.job_name()];
                let part = mb_s / all_mb_s;
                for (sums, name) in sums.iter_mut().zip(names).take(if wasted_mb_s.is_some() { 4 } else { 3 })
                {
                    let sum = sums.entry(name).or_default();
                    sum.memory_mb_s += mb_s.round() as u64;
                    sum.cost = scale.map(|scale| sum.cost.unwrap_or(0.0) + mb_s * price(app) * scale);
                    sum.memory.add(memory, part);
                    sum.cores.add(cores, part);
                    sum.wasted_mb_s += wasted_mb_s.unwrap_or(0.0) * part;
                }
            }
        }
        let [teams, queues, users, mut wasteful_jobs] = sums.map(|sums| {
            let mut shares: Vec<_> =
                sums.into_iter().map(|(name, sum)| Share { name: name.to_owned(), ..sum }).collect();
            shares.sort_by_key(|share| std::cmp::Reverse(share.memory_mb_s));
            shares
        });
        wasteful_jobs.retain(|job| job.wasted_mb_s >= 0.01 * job.memory_mb_s.max(1) as f64);
        wasteful_jobs.sort_by_key(|job| std::cmp::Reverse(job.wasted_mb_s as u64));
        wasteful_jobs.truncate(MOST_WASTEFUL);
        let idle_cost =
            cost.map(|cost| (cost - teams.iter().filter_map(|team| team.cost).sum::<f64>()).max(0.0));
        let offered_mb_s = offered_mb_seconds(paid, paid.until_s) * times;
        Self {
            until_s: (f64::from(paid.until_s) * times).round() as Seconds,
            cost,
            idle_cost,
            offered_mb_s,
            teams,
            queues,
            users,
            wasteful_jobs,
        }
    }

    /// The part of the nodes' memory that apps held, from 0 to 1.
    pub fn utilisation(&self) -> f64 {
        (self.teams.iter().map(|team| team.memory_mb_s as f64).sum::<f64>() / self.offered_mb_s.max(1.0))
            .min(1.0)
    }

    /// Whether the real use of any container is known.
    pub fn knows_use(&self) -> bool {
        self.teams.iter().any(|team| team.memory.held + team.cores.held > 0.0)
    }

    /// A row for each of `shares` under the heading `by`, and one for what is idle.
    pub fn table(&self, by: &str, shares: &[Share]) -> Table<'static> {
        let idle_mb_s = (self.offered_mb_s * (1.0 - self.utilisation())) as u64;
        let idle = Share {
            name: "(idle)".to_owned(),
            memory_mb_s: idle_mb_s,
            cost: self.idle_cost,
            ..Share::default()
        };
        let columns = [
            (by, Unit::Text),
            ("Cost", Unit::Dollars),
            ("Share", Unit::Percent),
            ("Memory allocated", Unit::MemoryMbSeconds),
            ("Memory used", Unit::Percent),
            ("Cores used", Unit::Percent),
        ];
        let shown = if self.knows_use() { columns.len() } else { columns.len() - 2 };
        let row = |share: &Share| {
            let mut cells = vec![
                Cell::text(&share.name),
                Cell::number(share.cost),
                Cell::Number(100.0 * self.fraction(share.cost, share.memory_mb_s)),
                Cell::Number(share.memory_mb_s as f64),
                percent(share.memory),
                percent(share.cores),
            ];
            cells.truncate(shown);
            (None, cells)
        };
        Table::of_rows(&columns[..shown], shares.iter().chain([&idle]).map(row).collect())
    }

    /// A part of the whole cost, or without prices of the whole memory-time.
    pub fn fraction(&self, cost: Option<f64>, memory_mb_s: u64) -> f64 {
        let of_cost = cost.zip(self.cost.filter(|&all| all > 0.0)).map(|(part, all)| part / all);
        of_cost.unwrap_or(memory_mb_s as f64 / self.offered_mb_s.max(1.0))
    }

    pub fn waste_table(&self) -> Table<'static> {
        let columns = [
            ("Job", Unit::Text),
            ("Cost of the waste", Unit::Dollars),
            ("Memory wasted", Unit::MemoryMbSeconds),
            ("Memory allocated", Unit::MemoryMbSeconds),
            ("Memory used", Unit::Percent),
            ("Cores used", Unit::Percent),
        ];
        let row = |job: &Share| {
            let cells = vec![
                Cell::text(&job.name),
                Cell::number(job.cost.map(|cost| cost * job.wasted_mb_s / job.memory_mb_s.max(1) as f64)),
                Cell::Number(job.wasted_mb_s),
                Cell::Number(job.memory_mb_s as f64),
                percent(job.memory),
                percent(job.cores),
            ];
            (None, cells)
        };
        Table::of_rows(&columns, self.wasteful_jobs.iter().map(row).collect())
    }
}

fn percent(amount: Use) -> Cell {
    Cell::number(amount.fraction().map(|fraction| fraction * 100.0))
}

/// The memory that the nodes offered, summed over the seconds before `until_s`.
pub(super) fn offered_mb_seconds(run: &Run, until_s: Seconds) -> f64 {
    run.partitions.iter().map(|partition| mb_seconds(&partition.size, until_s)).sum()
}

/// The sum of a series' memory over the seconds before `until_s`.
fn mb_seconds(series: &Series, until_s: Seconds) -> f64 {
    let points = series.0.first().map_or(&[][..], |steps| &steps.points);
    let ends_s = points.iter().skip(1).map(|point| point.0).chain([until_s]);
    points
        .iter()
        .zip(ends_s)
        .map(|(&(from_s, mb), end_s)| mb as f64 * f64::from(end_s.min(until_s).saturating_sub(from_s)))
        .sum()
}

/// By queue: what it pays for one MB for a second, on the partitions as it used them.
fn prices_by_queue(run: &Run) -> Vec<f64> {
    let of_partition = |(index, partition): (usize, &crate::sim::PartitionRecord)| {
        let groups = run.modelled.groups.iter().filter(|group| group.partition.index() == index);
        groups.map(|group| group.priced_cost(run.until_s)).sum::<f64>()
            / mb_seconds(&partition.size, run.until_s).max(1.0)
    };
    let prices: Vec<_> = run.partitions.iter().enumerate().map(of_partition).collect();
    let of_queue = |queue: &crate::sim::QueueRecord| {
        let used = queue.tracks.iter().map(|track| mb_seconds(&track.used, run.until_s + 1));
        let (cost, mb_s) = used
            .zip(&prices)
            .fold((0.0, 0.0), |(cost, all), (mb_s, price)| (cost + mb_s * price, all + mb_s));
        cost / f64::max(mb_s, 1.0)
    };
    run.queues.iter().map(of_queue).collect()
}

/// The memory and the cores that the containers of an entry's `apps` really used.
fn real_use(scenario: &Scenario, run: &Run, entry: u32, apps: &[&AppRecord]) -> (Use, Use) {
    let (mut memory, mut cores, described) = (Use::default(), Use::default(), &scenario.apps[entry as usize]);
    if run.modelled.measured.is_empty() && described.spark.is_none() {
        return (memory, cores);
    }
    let app = resolved_app(scenario, described);
    for part in parts(&app) {
        let granted = run.modelled.sizing.and_then(|sizing| sizing.granted(&part));
        let Some((measured, (granted_mb, _))) = run.modelled.measured.get(&(entry, part.role)).zip(granted)
        else {
            continue;
        };
        let seconds = measured.seconds as f64;
        if part.uses.is_some_and(|uses| uses.memory_mb.is_some()) {
            memory
                .add(Use { held: granted_mb.into(), used: measured.peak_mb.min(granted_mb).into() }, seconds);
        }
        if measured.has_cores && part.role != Role::ApplicationMaster {
            cores.add(Use { held: f64::from(part.vcores) * seconds, used: measured.core_seconds }, 1.0);
        }
    }
    if described.work == Work::Fitted {
        // Its tasks were made to keep its executors busy, which says nothing of the real job.
        return (memory, Use::default());
    }
    if cores.held == 0.0 && !scenario.variation.varies_anything() {
        cores = busy_slots(run, &app, apps).unwrap_or_default();
    }
    (memory, cores)
}

/// For a Spark job whose cores were not measured: its executors' slots, and the time that tasks took in them.
fn busy_slots(run: &Run, app: &App, apps: &[&AppRecord]) -> Option<Use> {
    let job = app.spark.as_ref().filter(|job| job.batch_every_s.is_none())?;
    let (parts, settings) = (parts(app), spark::Settings::new(&job.properties));
    let granted_mb = |part: usize| Some(f64::from(run.modelled.sizing?.granted(&parts[part])?.0));
    let (am_mb, executor_mb) = (granted_mb(0)?, granted_mb(1)?);
    let task_s: f64 = job.stages.iter().map(|stage| f64::from(stage.count) * stage.duration_s).sum();
    let mut slots = Use::default();
    for (app, am_s) in apps.iter().filter_map(|app| Some((app, app.completed_s()? - app.am_s?))) {
        let executor_s = (app.memory_mb_seconds as f64 - am_mb * f64::from(am_s)).max(0.0) / executor_mb;
        slots.add(
            Use { held: executor_s * f64::from(settings.slots), used: task_s },
            settings.task_cores.into(),
        );
    }
    Some(slots)
}
