//! The text of each cell.

use super::{Column, Deadline, Job, schedules};
use crate::formats::import::run_time::{executors, only_stage, run_time_s, settings};
use crate::formats::import::traces::cells::spark_size;
use crate::formats::import::traces::deadline::time;
use crate::scenario::{Scenario, Seconds, limits};
use crate::workload::spark::key;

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
        Column::Duration => run_time_s(scenario, app).map(time),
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

fn recorded_schedule(scenario: &Scenario, job: &Job) -> Option<String> {
    let mut times: Vec<Seconds> = job.apps(scenario).map(|app| app.submit_s).collect();
    times.sort_unstable();
    let end_s = scenario.apps.iter().map(|app| app.submit_s).max()?.min(limits::DURATION_S);
    schedules::infer(scenario.clock(), &times[..times.partition_point(|&at_s| at_s <= end_s)], end_s)
}
