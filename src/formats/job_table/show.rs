//! The text of each cell.

use super::{Column, Deadline, Job, schedules};
use crate::formats::import::traces::cells::spark_size;
use crate::formats::import::traces::deadline::time;
use crate::formats::import::work::spark_start_up_s;
use crate::platform::{self, Section};
use crate::scenario::{App, Scenario, Seconds, Spark, Stage, Work, limits};
use crate::workload::spark::{Settings, key};

/// A cell as it would be typed. It is empty where a job has no such thing.
pub fn show(scenario: &Scenario, job: &Job, column: Column) -> String {
    let app = job.typical(scenario);
    let spark = || app.spark.as_ref().map(|spark| settings(scenario, spark));
    let stage = only_stage(app);
    let text = match column {
        Column::Name => Some(job.name(scenario).to_owned()),
        Column::User => Some(app.user.clone()),
        Column::Team => Some(app.team.clone()),
        Column::Queue => Some(app.queue.clone()),
        Column::Schedule if job.entries.len() > 1 => recorded_schedule(scenario, job),
        Column::Schedule => Some(app.schedule.clone()),
        Column::Submit => (app.submit_s > 0 && job.entries.len() == 1).then(|| app.submit_s.to_string()),
        Column::Deadline => {
            let mut goals = scenario.plan.iter().flat_map(|plan| &plan.goals);
            goals
                .find(|goal| Deadline::is_own(goal, job.name(scenario)))
                .and_then(Deadline::of)
                .map(|at| at.to_string())
        }
        Column::DependsOn => Some(app.depends_on.join(", ")),
        Column::Duration => run_time_s(scenario, job).map(time),
        Column::Priority => app.priority.map(|priority| priority.to_string()),
        Column::Executors => spark().and_then(|of| executors(&of)).map(|count| count.to_string()),
        Column::ExecutorMemory => spark().map(|of| spark_size(of.executor.heap_mb)),
        Column::ExecutorCores => spark().map(|of| of.executor.cores.to_string()),
        Column::ExecutorOverhead => {
            let is_set = app.properties().is_some_and(|own| own.contains_key(key::EXECUTOR_OVERHEAD));
            spark().filter(|_| is_set).map(|of| spark_size(of.executor.overhead_mb))
        }
        Column::DriverMemory => spark().filter(|of| of.is_cluster_mode).map(|of| spark_size(of.am.heap_mb)),
        Column::DriverCores => spark().filter(|of| of.is_cluster_mode).map(|of| of.am.cores.to_string()),
        Column::DeployMode => {
            spark().map(|of| if of.is_cluster_mode { "cluster" } else { "client" }.to_owned())
        }
        Column::Label => {
            spark().and_then(|of| of.executor.label).or(stage.and_then(|stage| stage.label.clone()))
        }
        Column::Tasks => stage.map(|stage| stage.count.to_string()),
        Column::Memory => stage.map(|stage| stage.memory_mb.to_string()),
        Column::Vcores => stage.map(|stage| stage.vcores.to_string()),
        Column::AmMemory => stage.map(|_| app.am.memory_mb.to_string()),
        Column::AmVcores => stage.map(|_| app.am.vcores.to_string()),
        Column::Id | Column::Date => None,
    };
    text.unwrap_or_default()
}

/// The deadline that a job has from a goal for several jobs, with that goal's pattern.
pub fn inherited_deadline(scenario: &Scenario, job: &Job) -> Option<(Deadline, String)> {
    let (app, goals) = (&scenario.apps[job.entries[0]], &scenario.plan.as_ref()?.goals);
    let mut shared =
        goals.iter().filter(|goal| goal.queue.is_empty() && goal.app != app.job_name() && goal.names(app));
    shared.find_map(|goal| Some((Deadline::of(goal)?, goal.app.clone())))
}

pub(super) fn settings(scenario: &Scenario, spark: &Spark) -> Settings {
    Settings::new(&platform::in_force(scenario, Section::Spark, &spark.properties))
}

/// The executors that it asks for at most, unless dynamic allocation has no bound.
pub(super) fn executors(settings: &Settings) -> Option<u32> {
    settings
        .dynamic
        .map_or(Some(settings.initial), |rule| Some(rule.max).filter(|&most| most < limits::NUMBER))
}

/// The stage of a plain app that has just one.
pub(super) fn only_stage(app: &App) -> Option<&Stage> {
    match &app.stages[..] {
        [stage] if app.observed.is_none() => Some(stage),
        _ => None,
    }
}

/// Whether a Spark app's work is no more than its executors, busy for its run time.
pub(super) fn is_fitted(app: &App) -> bool {
    app.work == Work::Fitted && app.spark.as_ref().is_some_and(|spark| spark.stages.len() == 1)
}

/// Whether a fitted job, spread evenly over the nodes, would keep more cores busy than one of them has. It then takes
/// longer than its run time, even on an idle cluster.
pub fn lacks_cores(scenario: &Scenario, app: &App) -> bool {
    let Some(spark) = app.spark.as_ref().filter(|_| is_fitted(app)) else { return false };
    let groups = scenario.node_groups.iter().filter(|group| group.slots() > 0);
    let Some(node_cores) = groups.clone().filter_map(|group| Some(group.machine?.cores)).min() else {
        return false;
    };
    let (of, nodes) = (settings(scenario, spark), groups.map(|group| group.slots()).sum::<u32>());
    let on_a_node = spark.granted_executors.unwrap_or(of.initial).div_ceil(nodes);
    let task_cores = spark.uses.and_then(|uses| uses.cores).unwrap_or(of.task_cores.into());
    f64::from(on_a_node) * f64::from(of.slots) * task_cores > f64::from(node_cores) * 1.02
}

/// Today's run time: as it was observed, or else as the tasks take on the job's executors. For a plain app, a task's.
pub fn run_time_s(scenario: &Scenario, job: &Job) -> Option<Seconds> {
    let app = job.typical(scenario);
    if let Some(observed) = app.observed.as_ref().filter(|_| !is_fitted(app)) {
        return Some(observed.elapsed_s?.saturating_sub(observed.wait_s.unwrap_or(0)));
    }
    let Some(spark) = &app.spark else { return only_stage(app).map(|stage| stage.duration_s) };
    let settings = settings(scenario, spark);
    let executors = executors(&settings).into_iter().chain(spark.granted_executors).min().unwrap_or(u32::MAX);
    let slots = executors.saturating_mul(settings.slots).max(1);
    let stages = spark
        .stages
        .iter()
        .map(|stage| stage.pause_s + f64::from(stage.count.div_ceil(slots)) * stage.duration_s);
    let is_batch = spark.session_s.is_none() && spark.batch_every_s.is_none();
    is_batch.then(|| (spark_start_up_s() + stages.sum::<f64>() + spark.final_pause_s).round() as Seconds)
}

fn recorded_schedule(scenario: &Scenario, job: &Job) -> Option<String> {
    let mut times: Vec<Seconds> = job.apps(scenario).map(|app| app.submit_s).collect();
    times.sort_unstable();
    let end_s = scenario.apps.iter().map(|app| app.submit_s).max()?.min(limits::DURATION_S);
    schedules::infer(scenario.clock(), &times[..times.partition_point(|&at_s| at_s <= end_s)], end_s)
}
