//! The job histories that Rumen extracts.

use super::CONTAINER_MB;
use crate::formats::import::history::mapreduce::{Attempt, Job, settings};
use crate::formats::import::part::Part;
use crate::formats::import::submission::{AppId, Submission};
use crate::formats::syntax::json::{Object, Value};
use crate::scenario::{Problem, Properties};

/// If most jobs took longer than this to be launched, they all waited, and the trace does not show a start.
const LONGEST_AM_START_MS: u64 = 30_000;

pub fn read(values: &[Value], part: &mut Part) -> Result<(), Problem> {
    part.format = "Rumen trace";
    for logged in values.iter().map(|value| value.object()) {
        let record = job(&logged, part)?.summary().into_record(Some(job_settings(&logged)));
        let Part { apps, problems, .. } = record.into_part(part.format);
        part.apps.extend(apps);
        problems.into_iter().for_each(|problem| part.say(problem.severity, problem.message));
    }
    estimate_am_starts(&mut part.apps);
    Ok(())
}

/// The time from a job's submission to its launch is its ApplicationMaster's start, and any wait before that. A job
/// that took over twice as long as the quickest quarter is taken to have waited, and to have started as they did.
fn estimate_am_starts(jobs: &mut [Submission]) {
    let until_launch_ms = |job: &Submission| job.times.am_started_ms?.checked_sub(job.times.submitted_ms?);
    let mut all_ms: Vec<u64> = jobs.iter().filter_map(until_launch_ms).collect();
    all_ms.sort_unstable();
    let Some(&usual_ms) = all_ms.get(all_ms.len() / 4).filter(|ms| **ms <= LONGEST_AM_START_MS) else {
        return;
    };
    for job in jobs {
        let start_ms =
            until_launch_ms(job).map(|own_ms| if own_ms <= 2 * usual_ms { own_ms } else { usual_ms });
        job.app.delays.am_start_s = start_ms.map(|ms| ms as f64 / 1000.0);
        job.times.am_granted_ms = job.times.am_started_ms.zip(start_ms).map(|(at_ms, ms)| at_ms - ms);
    }
}

/// Rumen writes -1 for what it does not know.
fn known(object: &Object, name: &str) -> Result<Option<f64>, Problem> {
    Ok(object.number(name)?.filter(|number| *number >= 0.0))
}

fn job(logged: &Object, part: &mut Part) -> Result<Job, Problem> {
    let moment = |object: &Object, name| Ok::<_, Problem>(known(object, name)?.map(|ms| ms as u64));
    let mut job = Job::default();
    job.id = logged.text("jobID").and_then(|id| AppId::parse(&id));
    [job.name, job.user, job.queue] =
        ["jobName", "user", "queue"].map(|name| logged.text(name).unwrap_or_default());
    job.submitted_ms = (part.moment_s(logged.needed("submitTime")?) * 1000.0).round() as u64;
    (job.launched_ms, job.finished_ms) = (moment(logged, "launchTime")?, moment(logged, "finishTime")?);
    job.has_succeeded = logged.text("outcome").is_none_or(|outcome| outcome == "SUCCESS");
    for (is_reduce, list) in [(false, "mapTasks"), (true, "reduceTasks")] {
        for (number, task) in logged.objects(list).enumerate() {
            job.planned_tasks += 1;
            for attempt in task.objects("attempts") {
                let times = moment(&attempt, "startTime")?.zip(moment(&attempt, "finishTime")?);
                let Some((started_ms, ended_ms)) = times.filter(|(start, end)| end >= start) else {
                    continue;
                };
                let usage = attempt.object("resourceUsageMetrics");
                let used = |name| Ok::<_, Problem>(known(&usage, name)?.filter(|amount| *amount > 0.0));
                let attempt = Attempt {
                    started_ms,
                    ended_ms,
                    shuffled_ms: moment(&attempt, "shuffleFinished")?.filter(|ms| *ms >= started_ms),
                    has_succeeded: attempt.text("result").is_none_or(|result| result == "SUCCESS"),
                    cpu_ms: used("cumulativeCpuUsage")?,
                    memory_bytes: used("physicalMemoryUsage")?,
                };
                job.add(&number.to_string(), is_reduce, attempt);
            }
        }
    }
    Ok(job)
}

fn job_settings(logged: &Object) -> Properties {
    let all = logged.object("jobProperties").fields.into_iter();
    let mut kept = settings::modelled(
        &all.filter_map(|(key, value)| Some((key.into_owned(), value.text()?.into_owned()))).collect(),
    );
    // The job's own figure may be only its heap, so it counts only where the settings are silent.
    for (phase, figure) in [("map", "jobMapMB"), ("reduce", "jobReduceMB")] {
        if let Some(memory_mb) = logged.count(figure).ok().flatten().filter(|mb| *mb > CONTAINER_MB) {
            kept.entry(format!("mapreduce.{phase}.memory.mb")).or_insert(memory_mb.to_string());
        }
    }
    kept
}
