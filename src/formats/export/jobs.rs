//! The table of jobs as a CSV file.

use super::output::Export;
use crate::formats::import::remark::some_of;
use crate::formats::import::run_time::{is_fitted, only_stage};
use crate::formats::job_table::{COLUMNS, Column, Job, inherited_deadline, jobs, show};
use crate::scenario::{Place, Problem, Scenario, Severity, units};

/// The columns that are written only if some job needs them, each with the value that needs none.
const OTHER_COLUMNS: [(Column, &str, &str); 12] = [
    (Column::Submit, "submit_s", ""),
    (Column::Priority, "priority", ""),
    (Column::Label, "label", ""),
    (Column::ExecutorOverhead, "executor_overhead", ""),
    (Column::DriverMemory, "driver_memory", "1g"),
    (Column::DriverCores, "driver_cores", "1"),
    (Column::DeployMode, "deploy_mode", "cluster"),
    (Column::Tasks, "tasks", ""),
    (Column::Memory, "memory_mb", ""),
    (Column::Vcores, "vcores", ""),
    (Column::AmMemory, "am_memory_mb", ""),
    (Column::AmVcores, "am_vcores", "1"),
];

/// A row for each job that a table can describe. The others are named, and so are those of which it tells only a part.
pub fn write(scenario: &Scenario) -> Result<Export, Problem> {
    let has = |job: &Job, column| !show(scenario, job, column).is_empty();
    let (written, left_out): (Vec<Job>, Vec<Job>) = jobs(scenario).into_iter().partition(|job| {
        let app = job.typical(scenario);
        let has_time = app.repeat.is_none() && app.after.is_empty() && app.launched_by.is_none();
        let has_size = has(job, Column::Executors) || has(job, Column::Tasks);
        has_time
            && (job.entries.len() == 1 || has(job, Column::Schedule))
            && has_size
            && has(job, Column::Duration)
    });
    let names = |jobs: &mut dyn Iterator<Item = &Job>| {
        some_of(jobs.map(|job| job.name(scenario)).collect::<Vec<_>>())
    };
    let rule = "A table holds Spark jobs with a number of executors and plain apps of one stage, on a schedule or at one time";
    if written.is_empty() {
        return Err(Problem::error(Place::Whole, format!("there is no job to write. {rule}")));
    }
    let is_needed = |&(column, _, usual): &(Column, &str, &str)| {
        written.iter().any(|job| !["", usual].contains(&show(scenario, job, column).as_str()))
    };
    let columns: Vec<_> = COLUMNS.into_iter().chain(OTHER_COLUMNS.into_iter().filter(is_needed)).collect();
    let cell = |job: &Job, column: Column| match (column, show(scenario, job, column)) {
        (Column::Deadline, own) if own.is_empty() => {
            inherited_deadline(scenario, job).map_or(own, |of| of.0.to_string())
        }
        // Cron's nicknames are the only text that starts so, and none is a function of a spreadsheet.
        (Column::Schedule, text)
            if text.strip_prefix('@').is_some_and(|rest| rest.chars().all(char::is_alphabetic)) =>
        {
            text
        }
        (_, text) => units::never_a_formula(text),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(columns.iter().map(|column| column.1)).ok();
    for job in &written {
        writer.write_record(columns.iter().map(|column| cell(job, column.0))).ok();
    }
    let text = writer.into_inner().ok().and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default();
    let mut problems = Vec::new();
    let mut warn = |message: String| problems.push(Problem::new(Severity::Warning, Place::Whole, message));
    if !left_out.is_empty() {
        warn(format!("{rule}, so these are left out: {}.", names(&mut left_out.iter())));
    }
    let is_partial = |job: &&Job| {
        let app = job.typical(scenario);
        let is_plain = only_stage(app)
            .is_some_and(|stage| stage.duration_spread.is_none() && stage.parallelism.is_none());
        job.entries.len() > 1 || !is_fitted(app) && !is_plain
    };
    if written.iter().any(|job| is_partial(&job)) {
        let names = names(&mut written.iter().filter(is_partial));
        warn(format!("The table has only the size and the run time of these, and not their tasks: {names}."));
    }
    Ok(Export { text, problems, steps: Vec::new() })
}
