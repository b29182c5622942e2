//! Fits imported apps to a cluster: their queues, their users, and how long to simulate them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::leaves::Leaves;
use super::stages::stage;
use crate::config::queue_key;
use crate::scenario::{App, Framework, Properties, Scenario, Seconds, SparkStage, Stage, Tasks, limits};
use crate::workload::{flink, mapreduce, spark};

/// The time for which a job that streams for ever is simulated at least.
const STREAM_S: Seconds = 600;
const MOST_WAVES: u32 = 10;
const SHORTEST_WAVE_S: f64 = 30.0;
/// With the half that [`duration_s`] adds, a Spark app is simulated for over twice its time.
const SPARK_ALLOWANCE: f64 = 1.5;

/// The names of each parent's children, by its path, in the smallest hierarchy that has these queues.
pub fn children_of<'a>(queues: impl Iterator<Item = &'a str>) -> BTreeMap<String, BTreeSet<&'a str>> {
    let mut children = BTreeMap::<String, BTreeSet<&str>>::new();
    for queue in BTreeSet::from_iter(queues).into_iter().take(limits::QUEUES + 1) {
        let mut parent = "root".to_owned();
        for name in queue.strip_prefix("root.").unwrap_or(queue).split('.').take(limits::QUEUE_DEPTH + 1) {
            children.entry(parent.clone()).or_default().insert(name);
            parent = format!("{parent}.{name}");
        }
    }
    children
}

/// Queues for apps that come without a configuration: those that they name, with equal shares,
/// and with user limits that hold nobody back.
pub fn queues_for(apps: &[App]) -> Properties {
    let named: BTreeSet<_> =
        apps.iter().map(|app| app.queue.as_str()).filter(|queue| !queue.is_empty()).collect();
    let children = children_of(named.iter().copied().chain(named.is_empty().then_some("default")));
    let mut properties = Properties::new();
    for (parent, names) in &children {
        properties.insert(queue_key(parent, "queues"), Vec::from_iter(names.iter().copied()).join(","));
        for (name, percent) in names.iter().zip(percentages(&vec![1.0; names.len()])) {
            let path = format!("{parent}.{name}");
            properties.insert(queue_key(&path, "capacity"), percent);
            if named.len() > 1 && !children.contains_key(&path) {
                properties.insert(queue_key(&path, "user-limit-factor"), named.len().max(100).to_string());
            }
        }
    }
    properties
}

/// Percentages in proportion to `weights`, with three decimals, that sum to exactly 100.
pub fn percentages(weights: &[f64]) -> Vec<String> {
    let (total, mut sum, mut given) = (weights.iter().sum::<f64>().max(f64::MIN_POSITIVE), 0.0, 0.0);
    let next = |weight: &f64| {
        sum += weight;
        let thousandths = (sum / total * 100_000.0).round() - given;
        given += thousandths;
        (thousandths / 1000.0).to_string()
    };
    weights.iter().map(next).collect()
}

/// Spreads the apps that `needs_queue` picks over the open queues, in proportion to their guarantees,
/// and gives a user to each app that has none.
pub fn place(apps: &mut [App], leaves: &Leaves, needs_queue: &dyn Fn(&App) -> bool) {
    // For each open leaf: the apps given to it, and its users, once they are needed.
    let mut given = vec![(0usize, None); leaves.open.len()];
    let mut due: BTreeSet<(u64, usize)> =
        (0..leaves.open.len()).map(|index| (turn(leaves, index, 0), index)).collect();
    for app in apps {
        let next = if needs_queue(app) { due.pop_first() } else { None };
        if let Some((_, index)) = next {
            let (leaf, (count, users)) = (&leaves.open[index], &mut given[index]);
            let (users, admitted) = users.get_or_insert_with(|| leaves.users(leaf));
            app.admitted = *admitted || !app.user.is_empty() && leaves.config.acls_enabled;
            leaves.config.name_for_apps(&leaf.queue).clone_into(&mut app.queue);
            if app.user.is_empty() {
                app.user.clone_from(&users[*count % users.len()]);
            }
            app.am.label = leaf.asked_label();
            app.stages.iter_mut().for_each(|stage| stage.label = stage.label.take().or(app.am.label.clone()));
            *count += 1;
            due.insert((turn(leaves, index, *count), index));
        }
        for (name, default) in [(&mut app.user, "user"), (&mut app.queue, "default")] {
            if name.is_empty() {
                default.clone_into(name);
            }
        }
    }
}

/// When a leaf that has had `count` apps gets its next. The bits of floats above 0 sort as they do.
fn turn(leaves: &Leaves, index: usize, count: usize) -> u64 {
    let leaf = &leaves.open[index];
    ((count as f64 + 0.5) / (leaf.share * leaf.total_mb)).to_bits()
}

/// The memory and vcores of an app's ApplicationMaster, and its tasks as containers.
pub fn containers(app: &App) -> ([u32; 2], Cow<'_, [Stage]>) {
    if let Some(job) = &app.mapreduce {
        let mapreduce::Settings { am, map, reduce, .. } = mapreduce::Settings::new(&job.properties);
        let phase = |(task, tasks): (mapreduce::Task, &Tasks)| {
            stage(tasks.count, task.memory_mb, task.vcores, tasks.duration_s.into())
        };
        return (
            [am.memory_mb, am.vcores],
            [(map, &job.maps), (reduce, &job.reduces)].map(phase).to_vec().into(),
        );
    }
    if let Some(job) = &app.flink {
        let flink::Settings { job_manager, task_manager, task_managers, .. } =
            flink::Settings::new(&job.properties);
        let task_managers = Stage {
            count: task_managers,
            memory_mb: task_manager.memory_mb,
            vcores: task_manager.vcores,
            duration_s: job.duration_s.unwrap_or(STREAM_S),
            ..Stage::default()
        };
        return ([job_manager.memory_mb, job_manager.vcores], vec![task_managers].into());
    }
    let Some(job) = &app.spark else {
        return ([app.am.memory_mb, app.am.vcores], app.stages.as_slice().into());
    };
    let spark::Settings { am, executor, slots, initial, dynamic, .. } = spark::Settings::new(&job.properties);
    let (slots, most) = (slots.max(1), dynamic.map_or(initial, |rule| rule.max).max(1));
    let count = job.stages.iter().map(|stage| stage.count.div_ceil(slots)).max().unwrap_or(0).clamp(1, most);
    let waves = |stage: &SparkStage| f64::from(stage.count.div_ceil(slots).div_ceil(count));
    let stage_s = |stage: &SparkStage| stage.pause_s + SPARK_ALLOWANCE * waves(stage) * stage.duration_s;
    // It gets the time that it needs with half its executors, which is the first thing that people try.
    let executors = Stage {
        count,
        memory_mb: executor.memory_mb(),
        vcores: executor.cores,
        duration_s: (job.stages.iter().map(stage_s).sum::<f64>() + job.final_pause_s) as Seconds,
        ..Stage::default()
    };
    ([am.memory_mb(), am.cores], vec![executors].into())
}

/// The usual time from a Spark app's submission to its first task.
pub fn spark_start_up_s() -> f64 {
    let delays = Framework::Spark.default_delays();
    // The executors are granted in the second after they are asked for.
    delays.am_start_s.unwrap_or(0.0) + 1.0 + delays.launch_s.unwrap_or(0.0)
}

/// A Spark stage that keeps so many slots busy for all of `run_s` but the usual start-up, and the number of its waves.
/// The time is cut into waves of tasks so that more executors can shorten it.
pub fn waves(slots: u32, run_s: f64) -> (SparkStage, u32) {
    let busy_s = (run_s - spark_start_up_s()).max(1.0);
    let waves = ((busy_s / SHORTEST_WAVE_S) as u32).clamp(1, MOST_WAVES);
    let count = slots.saturating_mul(waves).min(limits::NUMBER);
    let duration_s = (busy_s / f64::from(waves) * 1000.0).round() / 1000.0;
    (SparkStage { count, duration_s, ..SparkStage::default() }, waves)
}

/// Spells each queue's name as `known` does, or else as the first app that names it. Gives the spellings
/// that were replaced, with their replacements. A cluster's own report of a queue is left as it is.
pub fn match_case<'a>(apps: &mut [App], known: impl Iterator<Item = &'a str>) -> BTreeMap<String, String> {
    let known: BTreeSet<&str> = known.collect();
    let mut spellings: BTreeMap<_, _> =
        known.iter().map(|name| (name.to_lowercase(), (*name).to_owned())).collect();
    let mut replaced = BTreeMap::new();
    for app in apps.iter_mut().filter(|app| !app.admitted && !known.contains(app.queue.as_str())) {
        let spelling = spellings.entry(app.queue.to_lowercase()).or_insert_with(|| app.queue.clone());
        if *spelling != app.queue {
            replaced.insert(std::mem::replace(&mut app.queue, spelling.clone()), spelling.clone());
        }
    }
    replaced
}

/// A time by which the apps have likely ended: each queue works through its apps at one user's limit,
/// and the cluster through all of them.
pub fn duration_s(scenario: &Scenario, leaves: &Leaves) -> Seconds {
    let (mut busy_until, mut cluster_s, mut end_s) = (BTreeMap::<&str, f64>::new(), 0.0_f64, 0.0_f64);
    for app in &scenario.apps {
        let submit_s = f64::from(app.submit_s);
        end_s = end_s.max(
            submit_s + app.observed.as_ref().and_then(|observed| observed.elapsed_s).map_or(0.0, f64::from),
        );
        let Some(leaf) = leaves.named(&app.queue) else { continue };
        // ApplicationMasters take a few places, which in a small cluster are many.
        // A Spark app's time already allows for that.
        let [for_ams, for_rounding] = if app.spark.is_some() { [0.0, 0.0] } else { [4.0, 1.0] };
        let slots = |stage: &Stage| {
            let slots = leaf.slots(leaves.config, stage.memory_mb, stage.vcores);
            (slots - for_ams).max(slots / 2.0).max(1.0)
        };
        let granted = |stage: &Stage| (slots(stage) * leaf.user_share() - for_rounding).max(1.0);
        let stages = containers(app).1;
        let sum = |time_s: &dyn Fn(&Stage, f64) -> f64| -> f64 {
            stages
                .iter()
                .map(|stage| {
                    time_s(stage, stage.count.into()) * f64::from(stage.duration_s.saturating_add(2))
                })
                .sum()
        };
        let alone_s = sum(&|stage, count| {
            (count / granted(stage).min(stage.parallelism.map_or(f64::MAX, f64::from))).ceil()
        });
        let queue_s = busy_until.entry(&leaf.queue.path).or_default();
        *queue_s = queue_s.max(submit_s) + sum(&|stage, count| count / granted(stage));
        cluster_s = cluster_s.max(submit_s) + sum(&|stage, count| count / slots(stage));
        // What is left when the app comes takes half as long again, since nothing packs perfectly.
        end_s = end_s.max(submit_s + 1.5 * (queue_s.max(cluster_s) - submit_s).max(alone_s));
    }
    (((end_s / 60.0).ceil() + 2.0) * 60.0).min(limits::DURATION_S.into()) as Seconds
}
