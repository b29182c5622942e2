//! A job's size and its run time, as its settings and its tasks give them.

use super::work::spark_start_up_s;
use crate::platform::{self, Section};
use crate::scenario::{App, Scenario, Seconds, Spark, Stage, Work, limits};
use crate::workload::spark::Settings;

pub fn settings(scenario: &Scenario, spark: &Spark) -> Settings {
    Settings::new(&platform::in_force(scenario, Section::Spark, &spark.properties))
}

/// The executors that it asks for at most, unless dynamic allocation has no bound.
pub fn executors(settings: &Settings) -> Option<u32> {
    settings
        .dynamic
        .map_or(Some(settings.initial), |rule| Some(rule.max).filter(|&most| most < limits::NUMBER))
}

/// The stage of a plain app that has just one.
pub fn only_stage(app: &App) -> Option<&Stage> {
    match &app.stages[..] {
        [stage] if app.observed.is_none() => Some(stage),
        _ => None,
    }
}

/// Whether a Spark app's work is no more than its executors, busy for its run time.
pub fn is_fitted(app: &App) -> bool {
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
pub fn run_time_s(scenario: &Scenario, app: &App) -> Option<Seconds> {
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
