//! Changes to what an app asks for, in the terms of whatever describes it.

use std::collections::{BTreeMap, BTreeSet};

use super::adjustment::{Adjustment, Change, values_between};
use crate::analysis::parallelism::parallelism_limit;
use crate::analysis::why::{Snapshot, asked_part, exact_memory};
use crate::cluster::{AppId, QueueId};
use crate::config::{PREFIX, Resources};
use crate::nodes::Role;
use crate::scenario::units::{duration, plural};
use crate::scenario::{App, Seconds, Spark};
use crate::workload::{flink, mapreduce, parts, spark, tez};

/// The step between the sizes that are tried: the minimum allocation, but 32 MB is fine enough for any request.
pub fn step_mb(snapshot: &Snapshot) -> i64 {
    snapshot.scheduler.config().increment().memory_mb().max(32)
}

/// Smaller containers of the kind that an app waits for: within `most`, or else down to half.
pub fn smaller(snapshot: &Snapshot, app: AppId, most: Option<Resources>) -> Adjustment {
    let Some(part) = asked_part(snapshot, app) else { return Adjustment::none() };
    let (now_mb, step_mb) = (i64::from(part.memory_mb), step_mb(snapshot));
    let sizes = match most {
        Some(most) if most.memory_mb() >= now_mb => return fewer_vcores(snapshot, app, most.vcores()),
        Some(most) => vec![most.memory_mb() / step_mb * step_mb],
        None => ((now_mb / 2 / step_mb).max(1)..=(now_mb - 1) / step_mb)
            .rev()
            .map(|steps| steps * step_mb)
            .collect(),
    };
    resized(snapshot, app, part.role, sizes)
}

/// For each size of node, the largest containers of which it holds one more.
pub fn packed(snapshot: &Snapshot, app: AppId) -> Adjustment {
    let (part, ask) =
        (asked_part(snapshot, app), snapshot.scheduler.app(app).and_then(|state| state.first_ask()));
    let (Some(part), Some(ask)) = (part, ask) else { return Adjustment::none() };
    let (now_mb, step_mb) =
        (ask.size.memory_mb().max(1), snapshot.scheduler.config().increment().memory_mb().max(1));
    let nodes_mb = snapshot.scheduler.node_sizes(ask.partition).map(|size| size.memory_mb());
    let sizes_mb: BTreeSet<i64> =
        nodes_mb.map(|node_mb| node_mb / (node_mb / now_mb + 1) / step_mb * step_mb).collect();
    let sizes_mb =
        sizes_mb.into_iter().rev().filter(|&size_mb| size_mb < i64::from(part.memory_mb)).collect();
    resized(snapshot, app, part.role, sizes_mb)
}

/// More executors or tasks at once, for an app that limits them.
pub fn more_parallel(snapshot: &Snapshot, app: AppId) -> Option<Adjustment> {
    let (index, entry) = snapshot.entry(app);
    let (limit, name) = (parallelism_limit(entry)?, snapshot.app(app));
    let counts = values_between(limit.containers.into(), limit.useful.into());
    Some(Adjustment::new(counts.len(), move |step| {
        let title = format!("let {name} run {} at once", plural(counts[step], limit.noun));
        Change::of(title, &format!("apps[{index}].{}", limit.field), counts[step].to_string())
    }))
}

/// A shorter timeout for the Hive sessions in a leaf that stay open after their queries, and so hold its AM limit.
pub fn shorter_sessions(snapshot: &Snapshot, leaf: QueueId) -> Adjustment {
    let sessions = snapshot.scheduler.apps_in(leaf).into_iter().filter_map(|app| {
        let (index, entry) = snapshot.entry(app);
        Some((index, entry.tez.as_ref().filter(|tez| tez.session_s.is_some())?))
    });
    let sessions: BTreeMap<_, _> = sessions.collect();
    let is_usable = |timeout_s: &Seconds| {
        sessions.values().all(|session| {
            tez::Settings::new(&session.properties).session_timeout_s.is_none_or(|now_s| *timeout_s < now_s)
                && session.queries.iter().all(|query| query.pause_s < *timeout_s)
        })
    };
    let timeouts_s: Vec<_> = [1800, 600, 300, 120, 60, 30].into_iter().filter(is_usable).collect();
    let (entries, key): (Vec<usize>, _) = (sessions.into_keys().collect(), tez::key::SESSION_TIMEOUT_S);
    Adjustment::new(if entries.is_empty() { 0 } else { timeouts_s.len() }, move |step| {
        let edit =
            |index| (format!("apps[{index}].tez.properties.{key}"), Some(timeouts_s[step].to_string()));
        let title = format!("end idle Hive sessions after {} ({key})", duration(timeouts_s[step]));
        Change { title, edits: entries.iter().map(edit).collect() }
    })
}

/// An app's containers in one role, with each of these amounts of memory.
pub fn resized(snapshot: &Snapshot, app: AppId, role: Role, mut sizes_mb: Vec<i64>) -> Adjustment {
    let (index, entry) = snapshot.entry(app);
    let entry = entry.clone();
    sizes_mb.retain(|&mb| mb > 0);
    Adjustment::new(sizes_mb.len(), move |step| with_memory(index, &entry, role, sizes_mb[step] as u32))
}

pub fn with_memory(index: usize, entry: &App, role: Role, memory_mb: u32) -> Change {
    let (field, value) = match (&entry.spark, role) {
        (Some(described), _) => {
            let (name, mb) = spark_memory(described, role, memory_mb);
            (format!("spark.properties.{name}"), format!("{mb}m"))
        }
        (_, Role::Stage(stage)) => (format!("stages[{stage}].memory_mb"), memory_mb.to_string()),
        (_, Role::Map) => ("mapreduce.properties.mapreduce.map.memory.mb".to_owned(), memory_mb.to_string()),
        (_, Role::Reduce) => {
            ("mapreduce.properties.mapreduce.reduce.memory.mb".to_owned(), memory_mb.to_string())
        }
        (_, Role::TezContainer) => {
            (format!("tez.properties.{}", tez::key::CONTAINER_MB), memory_mb.to_string())
        }
        (_, Role::TaskManager) => {
            (format!("flink.properties.{}", flink::key::TASK_MANAGER_MEMORY), format!("{memory_mb}m"))
        }
        _ if entry.tez.is_some() => {
            (format!("tez.properties.{}", tez::key::AM_MEMORY_MB), memory_mb.to_string())
        }
        _ if entry.flink.is_some() => {
            (format!("flink.properties.{}", flink::key::JOB_MANAGER_MEMORY), format!("{memory_mb}m"))
        }
        _ if entry.mapreduce.is_some() => {
            (format!("mapreduce.properties.{}", mapreduce::key::AM_MEMORY_MB), memory_mb.to_string())
        }
        _ => ("am.memory_mb".to_owned(), memory_mb.to_string()),
    };
    let key =
        field.split_once(".properties.").map(|(_, key)| format!(" ({key} {value})")).unwrap_or_default();
    let title = format!(
        "ask for {} for {} of “{}”{key}",
        exact_memory(memory_mb.into()),
        containers(entry, role),
        entry.name
    );
    Change::of(title, &format!("apps[{index}].{field}"), value)
}

/// A smaller container has a smaller heap, and a larger one more overhead.
fn spark_memory(described: &Spark, role: Role, memory_mb: u32) -> (String, u32) {
    let read = |properties: &_| {
        let settings = spark::Settings::new(properties);
        match (role, settings.is_cluster_mode) {
            (Role::ApplicationMaster, true) => ("spark.driver.", settings.am),
            (Role::ApplicationMaster, false) => ("spark.yarn.am.", settings.am),
            _ => ("spark.executor.", settings.executor),
        }
    };
    let (prefix, jvm) = read(&described.properties);
    if memory_mb > jvm.memory_mb() {
        return (format!("{prefix}memoryOverhead"), jvm.overhead_mb + memory_mb - jvm.memory_mb());
    }
    let (key, mut properties) = (format!("{prefix}memory"), described.properties.clone());
    let (mut fits_mb, mut too_much_mb) = (1, jvm.heap_mb + 1);
    while too_much_mb - fits_mb > 1 {
        let heap_mb = fits_mb.midpoint(too_much_mb);
        properties.insert(key.clone(), format!("{heap_mb}m"));
        if read(&properties).1.memory_mb() <= memory_mb { fits_mb = heap_mb } else { too_much_mb = heap_mb }
    }
    (key, fits_mb)
}

fn containers(entry: &App, role: Role) -> String {
    match role {
        Role::ApplicationMaster => "the ApplicationMaster".to_owned(),
        Role::Stage(stage) => format!("each {} in stage {}", entry.container_kind().noun(), stage + 1),
        Role::Map => "each map".to_owned(),
        Role::Reduce => "each reducer".to_owned(),
        Role::Executor => "each executor".to_owned(),
        Role::TezContainer | Role::TaskManager => format!("each {}", role.name()),
    }
}

/// No container of the app asks for more than `most` vcores.
pub fn fewer_vcores(snapshot: &Snapshot, app: AppId, most: i64) -> Adjustment {
    let (index, entry) = snapshot.entry(app);
    let mut change = Change {
        title: format!("ask for at most {most} vcores in a container of “{}”", entry.name),
        ..Change::default()
    };
    for part in parts(entry).iter().filter(|part| i64::from(part.vcores) > most) {
        let field = match (part.role, &entry.spark) {
            (Role::Stage(stage), _) => format!("stages[{stage}].vcores"),
            (Role::Map, _) => "mapreduce.properties.mapreduce.map.cpu.vcores".to_owned(),
            (Role::Reduce, _) => "mapreduce.properties.mapreduce.reduce.cpu.vcores".to_owned(),
            (Role::Executor, _) => format!("spark.properties.{}", spark::key::EXECUTOR_CORES),
            (Role::TezContainer, _) => format!("tez.properties.{}", tez::key::CONTAINER_VCORES),
            (Role::TaskManager, _) => format!("flink.properties.{}", flink::key::TASK_MANAGER_VCORES),
            _ if entry.tez.is_some() => format!("tez.properties.{}", tez::key::AM_VCORES),
            _ if entry.flink.is_some() => format!("flink.properties.{}", flink::key::JOB_MANAGER_VCORES),
            (_, Some(spark)) if spark::Settings::new(&spark.properties).is_cluster_mode => {
                format!("spark.properties.{}", spark::key::DRIVER_CORES)
            }
            (_, Some(_)) => "spark.properties.spark.yarn.am.cores".to_owned(),
            _ if entry.mapreduce.is_some() => format!("mapreduce.properties.{}", mapreduce::key::AM_VCORES),
            _ => "am.vcores".to_owned(),
        };
        change.edits.insert(format!("apps[{index}].{field}"), Some(most.to_string()));
    }
    Adjustment::one(change)
}

/// Sends an app to a leaf: by a mapping if it names no queue of its own, and else by naming the leaf.
pub fn sent_to(snapshot: &Snapshot, app: AppId, path: &str) -> Change {
    if snapshot.is_fair() {
        return naming(snapshot, app, path);
    }
    let (entry, user) = (snapshot.entry(app).1, snapshot.user(app));
    let is_users_only = snapshot
        .scenario
        .apps
        .iter()
        .filter(|other| other.user == entry.user && other.queue == entry.queue)
        .count()
        == 1;
    let has_many_users = entry.repeat.as_ref().is_some_and(|repeat| repeat.users.is_some());
    let leaf = path.rsplit('.').next().unwrap_or(path);
    let is_unique = snapshot
        .run
        .queues
        .iter()
        .filter(|queue| queue.path != path)
        .all(|queue| queue.path.rsplit('.').next() != Some(leaf));
    let (target, is_rejected) =
        (if is_unique { leaf } else { path }, snapshot.run.apps[app.index()].queue.is_none());
    let (key, rule) = match entry.queue == "default" && !entry.admitted && !has_many_users {
        true if is_users_only || is_rejected => {
            ([PREFIX, "queue-mappings"].concat(), format!("u:{user}:{target}"))
        }
        true if entry.repeat.is_none() && !entry.is_scheduled() => {
            ("yarn.scheduler.queue-placement-rules.app-name".to_owned(), format!("{}:{target}", entry.name))
        }
        _ => return naming(snapshot, app, target),
    };
    let rules = [&rule[..]]
        .into_iter()
        .chain(snapshot.value(&key).filter(|old| !old.is_empty()))
        .collect::<Vec<_>>()
        .join(",");
    Change::of(format!("add the mapping {rule}"), &key, rules)
}

pub fn naming(snapshot: &Snapshot, app: AppId, queue: &str) -> Change {
    let (index, entry) = snapshot.entry(app);
    Change::of(
        format!("submit “{}” to {queue}", entry.name),
        &format!("apps[{index}].queue"),
        queue.to_owned(),
    )
}
