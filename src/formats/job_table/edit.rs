//! Edits to the cells of a table of jobs. One that is refused changes nothing.

use super::{Column, Deadline, Job, show};
use crate::editing::{follow_name, rename_or_remove};
use crate::formats::import::run_time::{executors, is_fitted, only_stage, run_time_s, settings};
use crate::formats::import::traces::cells::{self, Parsed};
use crate::formats::import::work;
use crate::scenario::{
    App, Calendar, Goal, Properties, Scenario, Schedule, Seconds, Spark, WEEK_S, Work, limits,
};
use crate::workload::spark::key;

/// Cells are typed as in a file whose separator is a tab.
const SEPARATOR: u8 = b'\t';
const NEW_RUN_S: Seconds = 600;

/// Adds a small Spark job of this name, which runs once.
pub fn add(scenario: &mut Scenario, name: &str, queue: &str) -> Job {
    let properties = [
        (key::DEPLOY_MODE, "cluster"),
        (key::DYNAMIC, "false"),
        (key::INSTANCES, "2"),
        (key::EXECUTOR_CORES, "1"),
        (key::EXECUTOR_MEMORY, "1g"),
        (key::DRIVER_MEMORY, "1g"),
    ];
    let properties: Properties = properties.map(|(key, value)| (key.to_owned(), value.to_owned())).into();
    let stages = vec![work::waves(2, NEW_RUN_S.into()).0];
    scenario.apps.push(App {
        name: name.to_owned(),
        user: "user".to_owned(),
        queue: queue.to_owned(),
        spark: Some(Box::new(Spark { properties, stages, ..Spark::default() })),
        work: Work::Fitted,
        ..App::default()
    });
    Job { entries: vec![scenario.apps.len() - 1] }
}

/// Removes a job with all its runs and its goals. No job depends on it any more.
pub fn remove(scenario: &mut Scenario, job: &Job) {
    let name = job.name(scenario).to_owned();
    if let [only] = job.entries[..] {
        return rename_or_remove(scenario, only, None);
    }
    take_out(scenario, &job.entries);
    follow_name(scenario, &name, None);
}

fn take_out(scenario: &mut Scenario, entries: &[usize]) {
    let mut places = 0..;
    scenario.apps.retain(|_| places.next().is_some_and(|place| entries.binary_search(&place).is_err()));
}

/// Sets one cell, and gives the job as it then is. The error says what to type instead.
pub fn set(scenario: &mut Scenario, job: &Job, column: Column, text: &str) -> Result<Job, String> {
    let job = set_in_unit(scenario, job, column, text, None)?;
    if column == Column::DependsOn {
        inherit_schedule(scenario, &job);
    }
    Ok(job)
}

/// Gives a job that would run once the schedule of those that it depends on, if they have just one. It says whether it did.
pub(super) fn inherit_schedule(scenario: &mut Scenario, job: &Job) -> bool {
    let [entry] = job.entries[..] else { return false };
    let app = &scenario.apps[entry];
    let has_own_time =
        app.is_scheduled() || app.repeat.is_some() || app.observed.is_some() || app.submit_s > 0;
    if has_own_time || app.launched_by.is_some() || !app.after.is_empty() {
        return false;
    }
    let upstream =
        scenario.apps.iter().filter(|other| other.is_scheduled() && app.depends_on.contains(&other.name));
    let mut schedules: Vec<String> = upstream.map(|other| other.schedule.clone()).collect();
    schedules.dedup();
    let [schedule] = &schedules[..] else { return false };
    scenario.apps[entry].schedule.clone_from(schedule);
    true
}

/// `unit` is the one that the column's heading names.
pub(super) fn set_in_unit(
    scenario: &mut Scenario,
    job: &Job,
    column: Column,
    text: &str,
    unit: Option<f64>,
) -> Result<Job, String> {
    let text = text.trim();
    if text == show(scenario, job, column) && unit.is_none() {
        return Ok(job.clone());
    }
    let mut each =
        |edit: &dyn Fn(&mut App)| job.entries.iter().for_each(|&entry| edit(&mut scenario.apps[entry]));
    match column {
        Column::Name | Column::User | Column::Queue if text.is_empty() => {
            return Err("this cannot be empty".to_owned());
        }
        Column::User => each(&|app| text.clone_into(&mut app.user)),
        Column::Team => each(&|app| text.clone_into(&mut app.team)),
        Column::Queue => each(&|app| text.clone_into(&mut app.queue)),
        Column::Priority => {
            let priority = (!text.is_empty()).then(|| cells::count(text, SEPARATOR)).transpose()?;
            each(&|app| app.priority = priority.map(|priority| priority as i32));
        }
        Column::Name => rename(scenario, job, text)?,
        Column::Schedule => return reschedule(scenario, job, &cells::schedule(text)),
        Column::Deadline => {
            let deadline =
                (!cells::means_nothing(text)).then(|| Deadline::parse(text, unit, SEPARATOR)).transpose()?;
            set_deadline(scenario, job, deadline);
        }
        Column::DependsOn => depend(scenario, job, text)?,
        Column::Duration if unit.is_none() && cells::number(text, SEPARATOR, false).is_ok() => {
            return Err("name the unit, as in 45 min".to_owned());
        }
        Column::Duration => set_run_time(scenario, job, cells::duration_s(text, unit, SEPARATOR)?)?,
        _ => set_spark(scenario, job, column, text, unit)?,
    }
    Ok(job.clone())
}

fn rename(scenario: &mut Scenario, job: &Job, name: &str) -> Parsed<()> {
    if scenario.apps.iter().any(|app| app.job_name() == name) {
        return Err("another job has this name");
    }
    let old = scenario.apps[job.entries[0]].job.clone();
    if old.is_empty() {
        rename_or_remove(scenario, job.entries[0], Some(name));
    } else {
        job.entries.iter().for_each(|&entry| name.clone_into(&mut scenario.apps[entry].job));
        scenario.plan.iter_mut().for_each(|plan| plan.rename_app(&old, Some(name)));
    }
    Ok(())
}

/// The recorded runs of a job give way to its typical one, on the schedule. A scenario's first schedule gives it a
/// calendar, and a week in which to be due.
fn reschedule(scenario: &mut Scenario, job: &Job, text: &str) -> Result<Job, String> {
    let first = job.entries[0];
    if text.is_empty() {
        job.entries.iter().for_each(|&entry| scenario.apps[entry].schedule.clear());
        return Ok(job.clone());
    }
    Schedule::parse(text)?;
    let (typical, name) = (job.typical(scenario), job.name(scenario).to_owned());
    if typical.launched_by.is_some() {
        return Err("its launcher submits it, so give that the schedule".to_owned());
    }
    let submit_s = if typical.is_scheduled() { typical.submit_s } else { 0 };
    let mut app = App { name, job: String::new(), schedule: text.to_owned(), submit_s, ..typical.clone() };
    (app.repeat, app.observed) = (None, None);
    app.depends_on.append(&mut app.after);
    if !scenario.apps.iter().any(|app| app.is_scheduled() || app.observed.is_some()) {
        scenario.calendar.get_or_insert_with(Calendar::default);
        scenario.duration_s = scenario.duration_s.max(WEEK_S);
    }
    scenario.apps[first] = app;
    take_out(scenario, &job.entries[1..]);
    Ok(Job { entries: vec![first] })
}

fn set_deadline(scenario: &mut Scenario, job: &Job, deadline: Option<Deadline>) {
    let name = job.name(scenario).to_owned();
    let goals = &mut scenario.plan.get_or_insert_default().goals;
    match (goals.iter().position(|goal| Deadline::is_own(goal, &name)), deadline) {
        (Some(place), Some(deadline)) => goals[place] = deadline.in_goal(goals[place].clone()),
        (Some(place), None) => _ = goals.remove(place),
        (None, _) => {
            goals.extend(deadline.map(|deadline| deadline.in_goal(Goal { app: name, ..Goal::default() })))
        }
    }
    scenario.plan.take_if(|plan| *plan == Default::default());
}

fn depend(scenario: &mut Scenario, job: &Job, text: &str) -> Result<(), String> {
    let find = |name: &str| scenario.apps.iter().position(|app| app.name == name);
    let names = cells::names(text, &|name| find(name).is_some());
    let (mut unvisited, mut seen) = (Vec::new(), vec![false; scenario.apps.len()]);
    for name in &names {
        if scenario.apps.iter().any(|app| app.job == *name) {
            return Err(format!("{name} has recorded runs, so give it a schedule first"));
        }
        unvisited.push((name, find(name).ok_or_else(|| format!("no job is named {name}"))?));
    }
    while let Some((name, entry)) = unvisited.pop() {
        if job.entries.contains(&entry) {
            return Err(format!("{name} waits for this job, so neither would ever start"));
        } else if !std::mem::replace(&mut seen[entry], true) {
            let app = &scenario.apps[entry];
            let earlier = app.depends_on.iter().chain(&app.after).chain(&app.launched_by);
            unvisited.extend(earlier.filter_map(|other| Some((name, find(other)?))));
        }
    }
    job.entries.iter().for_each(|&entry| scenario.apps[entry].depends_on.clone_from(&names));
    Ok(())
}

/// Gives a job that is known by its executors the work that keeps them busy for `run_s`.
fn fit(scenario: &mut Scenario, entry: usize, run_s: Seconds) {
    let Some(spark) = &scenario.apps[entry].spark else { return };
    let of = settings(scenario, spark);
    let count = executors(&of).into_iter().chain(spark.granted_executors).min().unwrap_or(of.initial.max(1));
    let stage = work::waves(count.saturating_mul(of.slots.max(1)), run_s.into()).0;
    scenario.apps[entry].spark.get_or_insert_default().stages = vec![stage];
}

fn set_run_time(scenario: &mut Scenario, job: &Job, run_s: Seconds) -> Parsed<()> {
    if !(1..=limits::DURATION_S).contains(&run_s) {
        return Err("a run time must be from 1 second to 31 days");
    }
    let old_s = run_time_s(scenario, job.typical(scenario))
        .ok_or("this job has no single run time, so change its tasks in its own form")?;
    let is_recorded = job.typical(scenario).observed.is_some();
    for &entry in &job.entries {
        let app = &mut scenario.apps[entry];
        if is_fitted(app) {
            fit(scenario, entry, run_s);
        } else if is_recorded {
            return Err("this is what was observed; give the job a schedule to change it");
        } else if only_stage(app).is_some() {
            app.stages[0].duration_s = run_s;
        } else {
            let fixed = app.spark.iter().flat_map(|spark| {
                spark.stages.iter().map(|stage| stage.pause_s).chain([spark.final_pause_s])
            });
            let fixed_s = work::spark_start_up_s() + fixed.sum::<f64>();
            let factor = (f64::from(run_s) - fixed_s).max(1.0) / (f64::from(old_s) - fixed_s).max(1.0);
            app.scale_task_times(factor, &|time_s| time_s.round() as Seconds);
        }
    }
    Ok(())
}

/// A job that is known by its executors and its run time keeps that run time. Any other keeps its tasks.
fn set_spark(
    scenario: &mut Scenario,
    job: &Job,
    column: Column,
    text: &str,
    unit: Option<f64>,
) -> Parsed<()> {
    let Some(spark) = &job.typical(scenario).spark else { return Err("only a Spark job has this") };
    let positive = || match cells::count(text, SEPARATOR)? {
        0 => Err("the minimum is 1"),
        count => Ok(count.to_string()),
    };
    let size = || cells::memory_mb(text, unit, SEPARATOR).map(cells::spark_size);
    let (key, value) = match column {
        Column::Executors if settings(scenario, spark).dynamic.is_some() => (key::MAX_EXECUTORS, positive()?),
        Column::Executors => (key::INSTANCES, positive()?),
        Column::ExecutorCores | Column::Vcores => (key::EXECUTOR_CORES, positive()?),
        Column::ExecutorMemory | Column::Memory => (key::EXECUTOR_MEMORY, size()?),
        Column::ExecutorOverhead => (key::EXECUTOR_OVERHEAD, size()?),
        Column::DriverMemory | Column::AmMemory => (key::DRIVER_MEMORY, size()?),
        Column::DriverCores | Column::AmVcores => (key::DRIVER_CORES, positive()?),
        Column::DeployMode => (key::DEPLOY_MODE, cells::deploy_mode(text)?.to_owned()),
        Column::Label => (key::EXECUTOR_LABEL, text.to_owned()),
        _ => return Err("this column is read only by Import"),
    };
    let run_s = run_time_s(scenario, job.typical(scenario));
    for &entry in &job.entries {
        let Some(spark) = &mut scenario.apps[entry].spark else { continue };
        spark.properties.insert(key.to_owned(), value.clone());
        if let Some(run_s) = run_s.filter(|_| is_fitted(&scenario.apps[entry])) {
            fit(scenario, entry, run_s);
        }
    }
    Ok(())
}
