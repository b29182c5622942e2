//! `headroom check`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use headroom::analysis::effects::Effects;
use headroom::analysis::table::{Cell, Table, Unit};
use headroom::config::{Checked, Config, Resources};
use headroom::nodes::Settings;
use headroom::scenario::{NodeGroup, Place, Problem, Scenario, Severity, apply_edits, units};
use headroom::scheduler::tree::Queue;
use headroom::scheduler::{Demand, Mode, PartitionId, QueueId, Scheduler, Sharers, Topology};
use headroom::scheduler::{master_limit, user_limit, user_master_limit};
use headroom::sim;
use serde::Serialize;

use crate::io::{self, Outcome};
use crate::report::{printable, write_json, write_table};

/// Report a scenario's problems, and print each queue's real limits
#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, or `-` for standard input
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// What `--json` prints. Fields may be added, but none is ever renamed or removed.
#[derive(Default, Serialize)]
struct Report<'a> {
    /// By path, on the nodes without a label.
    leaves: BTreeMap<&'a str, Shares>,
    /// The same for each node label, of the leaves that may use it.
    labels: BTreeMap<&'a str, BTreeMap<&'a str, Shares>>,
    problems: Vec<Reported<'a>>,
}

/// In percent of the partition.
#[derive(Serialize)]
struct Shares {
    capacity: f64,
    maximum: f64,
}

#[derive(Serialize)]
struct Reported<'a> {
    severity: Severity,
    /// A property's key or a field's path.
    place: Option<&'a str>,
    message: &'a str,
}

pub fn run(args: &Args) -> Outcome {
    let scenario = io::read_scenario(&args.file)?;
    let Checked { config, mut problems } = sim::check(&scenario);
    let scheduler = config.map(|config| idle_cluster(&scenario, config));
    problems.extend(scheduler.iter().flat_map(|scheduler| refused_changes(&scenario, scheduler)));
    let outcome = io::check(&args.file, &problems);
    io::print(|out| match &scheduler {
        _ if args.json => write_json(out, &report(scheduler.as_ref(), &problems)),
        Some(scheduler) => {
            write_limits(out, scheduler).and_then(|()| write_advice(out, &scenario, scheduler))
        }
        None => Ok(()),
    })?;
    outcome
}

/// The cluster without apps, in the second in which its groups offer the most memory.
fn idle_cluster(scenario: &Scenario, config: Config) -> Scheduler {
    let mut scheduler = Scheduler::new(Arc::new(config), Arc::new(Topology::of(scenario)));
    scheduler.set_am_limit(scenario.am_limit);
    let groups: Vec<_> =
        scenario.node_groups.iter().map(|group| (group, Settings::of_group(scenario, group))).collect();
    let is_live =
        |group: &NodeGroup, at_s| group.join_s <= at_s && group.leave_s.is_none_or(|leave_s| at_s < leave_s);
    let live = |at_s| groups.iter().filter(move |(group, _)| is_live(group, at_s));
    let memory_mb = |&at_s: &u32| -> u64 {
        live(at_s).map(|(group, node)| u64::from(group.count) * u64::from(node.memory_mb)).sum()
    };
    let mut joins: Vec<_> = groups.iter().map(|(group, _)| group.join_s).collect();
    joins.sort_unstable();
    joins.dedup();
    for (group, node) in live(joins.into_iter().rev().max_by_key(memory_mb).unwrap_or(0)) {
        let size = scheduler.resources(node.memory_mb, node.vcores, &group.resources);
        let partition = scheduler.topology().partition(&group.label).unwrap_or(PartitionId::UNLABELLED);
        for index in 0..group.count {
            let id = scheduler.add_node(partition, scheduler.topology().rack_in(group, index));
            scheduler.join(id, size);
        }
    }
    scheduler.share_out();
    scheduler
}

/// Tries each change on the idle cluster. With apps in it, Hadoop may refuse more.
fn refused_changes(scenario: &Scenario, scheduler: &Scheduler) -> Vec<Problem> {
    let (mut tree, mut in_force) = (scheduler.tree().clone(), scenario.properties.clone());
    let mut changes: Vec<_> = scenario.changes.iter().enumerate().collect();
    changes.sort_by_key(|(_, change)| change.at_s);
    let refusals = changes.into_iter().filter_map(|(index, change)| {
        let mut properties = in_force.clone();
        apply_edits(&mut properties, &change.properties);
        let cause = tree.refresh(&properties).map(|()| in_force = properties).err()?;
        let message = format!("Hadoop would refuse this change on an idle cluster: {cause}");
        Some(Problem::new(Severity::Warning, Place::Field(format!("changes[{index}]")), message))
    });
    refusals.collect()
}

/// The queues that may use a partition.
fn queues_in(scheduler: &Scheduler, partition: PartitionId) -> impl Iterator<Item = (QueueId, &Queue)> {
    let queues = (0..).map(QueueId).zip(scheduler.tree().queues());
    queues.filter(move |&(id, _)| scheduler.tree().quota(id, partition).accessible)
}

fn shares(scheduler: &Scheduler, queue: QueueId, partition: PartitionId) -> Shares {
    // Hadoop's 32-bit floats make 60 into 60.000004, and a share of no nodes into NaN.
    let percent = |share: f32| if share.is_nan() { 0.0 } else { (f64::from(share) * 1e6).round() / 1e4 };
    let quota = scheduler.tree().quota(queue, partition);
    Shares { capacity: percent(quota.absolute_capacity), maximum: percent(quota.absolute_max_capacity) }
}

fn report<'a>(scheduler: Option<&'a Scheduler>, problems: &'a [Problem]) -> Report<'a> {
    let reported = problems.iter().map(|problem| {
        let place = match &problem.place {
            Place::Property(place) | Place::Field(place) => Some(place.as_str()),
            Place::Whole | Place::Line(_) => None,
        };
        Reported { severity: problem.severity, place, message: &problem.message }
    });
    let mut report = Report { problems: reported.collect(), ..Report::default() };
    let Some(scheduler) = scheduler else { return report };
    for (partition, label) in scheduler.partitions().zip(scheduler.topology().labels()) {
        let leaves = queues_in(scheduler, partition).filter(|(_, queue)| queue.config.is_leaf());
        let leaves = leaves.map(|(id, queue)| (queue.config.path.as_str(), shares(scheduler, id, partition)));
        if label.is_empty() { &mut report.leaves } else { report.labels.entry(label).or_default() }
            .extend(leaves);
    }
    report
}

fn write_limits(out: &mut dyn Write, scheduler: &Scheduler) -> std::io::Result<()> {
    const COLUMNS: [(&str, Unit); 9] = [
        ("Queue", Unit::Text),
        ("Capacity", Unit::Percent),
        ("Maximum", Unit::Percent),
        ("Guarantee", Unit::MemoryMb),
        ("At most", Unit::MemoryMb),
        ("One user", Unit::MemoryMb),
        ("AMs", Unit::MemoryMb),
        ("One user's AMs", Unit::MemoryMb),
        ("Apps", Unit::Count),
    ];
    writeln!(out, "Hadoop loads this configuration. These are its limits while the cluster is idle.")?;
    for (partition, label) in scheduler.partitions().zip(scheduler.topology().labels()) {
        let size = scheduler.partition_size(partition);
        let nodes = match label.as_str() {
            "" if scheduler.partitions().len() == 1 => "The cluster".to_owned(),
            "" => "Nodes without a label".to_owned(),
            label => format!("Nodes with the label {label}"),
        };
        let vcores = units::plural(size.vcores().unsigned_abs(), "vcore");
        let rows =
            queues_in(scheduler, partition).map(|(id, _)| (None, row(scheduler, id, partition))).collect();
        let title = format!("{nodes}: {}, {vcores}", units::memory(size.memory_mb()));
        write_table(out, &title, &Table::of_rows(&COLUMNS, rows), false)?;
    }
    Ok(())
}

fn write_advice(out: &mut dyn Write, scenario: &Scenario, scheduler: &Scheduler) -> std::io::Result<()> {
    let effects = Effects::of_scheduler(scheduler);
    let shapes = effects.shapes(scenario);
    for label in scheduler.topology().labels() {
        for path in scheduler.tree().queues().iter().map(|queue| &queue.config.path) {
            let advice = effects.advice(path, label, &shapes);
            if !advice.is_empty() {
                writeln!(
                    out,
                    "\n{}",
                    printable(&format!("{path}{}{label}", if label.is_empty() { "" } else { " on " }))
                )?;
            }
            advice.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        }
    }
    Ok(())
}

fn row(scheduler: &Scheduler, id: QueueId, partition: PartitionId) -> Vec<Cell> {
    let (queue, quota) = (&scheduler.tree()[id], scheduler.tree().quota(id, partition));
    let Shares { capacity, maximum } = shares(scheduler, id, partition);
    let (rules, config, whole) = (scheduler.rules(), &*queue.config, scheduler.partition_size(partition));
    let alone = Demand { whole, ratio: 1.0, used_by_active: whole, weight: 1.0 };
    let user = user_limit(rules, config, quota, &alone, Mode::Own, Sharers::Active).limit.each_min(quota.max);
    // Only on the nodes without a label does the AM limit grow with what other queues leave.
    let left = if partition == PartitionId::UNLABELLED { quota.max } else { Resources::NONE };
    let masters = master_limit(rules, quota, left).limit;
    let user_masters = user_master_limit(rules, config, quota, masters, 1, 1.0).limit;
    let memory = |amount: Resources| amount.memory_mb() as f64;
    let of_leaf = [memory(user), memory(masters), memory(user_masters), queue.max_applications.into()];
    let mut cells = vec![Cell::text(&config.path)];
    cells.extend([capacity, maximum, memory(quota.min), memory(quota.max)].map(Cell::Number));
    cells.extend(of_leaf.map(|figure| Cell::number(config.is_leaf().then_some(figure))));
    cells
}
