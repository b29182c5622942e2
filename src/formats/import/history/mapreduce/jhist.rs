//! A job's `.jhist` file: the name of its encoding, Avro's schema, and then events in JSON or in binary.

use std::collections::BTreeMap;
use std::io::{BufRead, ErrorKind, Read};

use serde::Deserialize;

use super::job::{Attempt, Job};
use crate::formats::import::stream::{each_line, unreadable};
use crate::formats::import::submission::AppId;
use crate::formats::syntax::avro::Schema;
use crate::formats::syntax::fault;
use crate::scenario::units::count;
use crate::scenario::{Place, Problem, Severity};

/// Hadoop's schema has about 8 KB.
const SCHEMA_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
struct Event {
    #[serde(rename = "type")]
    kind: String,
    /// One entry, under the name of its record.
    event: BTreeMap<String, Fields>,
}

/// The fields that are used, of all kinds of event.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Fields {
    jobid: String,
    job_name: String,
    user_name: String,
    job_queue_name: String,
    taskid: String,
    attempt_id: String,
    submit_time: i64,
    launch_time: i64,
    start_time: i64,
    shuffle_finish_time: i64,
    finish_time: i64,
    total_maps: i64,
    total_reduces: i64,
    uberized: bool,
    counters: Option<Counters>,
    total_counters: Counters,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Counters {
    groups: Vec<Group>,
}

#[derive(Deserialize)]
struct Group {
    counts: Vec<Counter>,
}

#[derive(Deserialize)]
struct Counter {
    name: String,
    value: i64,
}

impl Counters {
    fn get(&self, name: &str) -> Option<f64> {
        let counter =
            self.groups.iter().flat_map(|group| &group.counts).find(|counter| counter.name == name)?;
        (counter.value > 0).then_some(counter.value as f64)
    }

    /// The size of the containers of `MAPS` or `REDUCES`, as they were granted.
    fn container(&self, phase: &str) -> Option<[u32; 2]> {
        let over_time =
            |unit| Some(self.get(&format!("{unit}_MILLIS_{phase}"))? / self.get(&format!("MILLIS_{phase}"))?);
        Some([over_time("MB")?, over_time("VCORES")?].map(|amount| amount.round().clamp(1.0, 1e9) as u32))
    }
}

#[derive(Default)]
struct Reading {
    job: Job,
    events: u64,
    /// The task and the start of each attempt that has not ended.
    running: BTreeMap<String, (String, u64)>,
    last_ms: u64,
}

pub fn read(mut input: impl BufRead) -> Result<Job, Problem> {
    let mut line = || {
        let mut line = Vec::new();
        input.by_ref().take(SCHEMA_BYTES).read_until(b'\n', &mut line).map(|_| line).map_err(unreadable)
    };
    let (is_binary, schema) = (line()?.trim_ascii().ends_with(b"Avro-Binary"), line()?);
    let mut reading = Reading::default();
    let damage = if is_binary {
        let schema =
            Schema::parse(&schema).ok_or_else(|| fault(2, "its Avro schema is damaged or cut off"))?;
        reading.binary(&schema, &mut input)?
    } else {
        reading.json(input)?
    };
    let Reading { mut job, running, last_ms, .. } = reading;
    if job.id.is_none() || job.submitted_ms == 0 {
        let cause = damage.unwrap_or("it is cut off".to_owned());
        return Err(Problem::error(
            Place::Whole,
            format!("this history file has no JOB_SUBMITTED event: {cause}"),
        ));
    }
    for (task, started_ms) in running.into_values() {
        job.add(&task, task.contains("_r_"), Attempt { started_ms, ended_ms: last_ms, ..Attempt::default() });
    }
    let warning =
        |cause| Problem::new(Severity::Warning, Place::Whole, format!("Some of it cannot be read: {cause}."));
    job.remarks.extend(damage.map(warning));
    Ok(job)
}

impl Reading {
    /// Gives the damage that ended it early, if any did.
    fn binary(&mut self, schema: &Schema, input: &mut dyn BufRead) -> Result<Option<String>, Problem> {
        let mut damage = None;
        loop {
            match input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::FileTooLarge => return Err(unreadable(error)),
                Err(error) => return Ok(Some(unreadable(error).message)),
                Ok([]) => return Ok(damage.map(|_| "it is cut off".to_owned())),
                Ok(_) if damage.is_some() => return Ok(damage),
                Ok(_) => {}
            }
            match schema.read(input) {
                Ok(event) => self.take(event),
                Err(error) => {
                    damage = Some(format!("it is damaged after event {}, where {error}", count(self.events)))
                }
            }
        }
    }

    fn json(&mut self, input: impl BufRead) -> Result<Option<String>, Problem> {
        let mut damaged = 0_u64;
        let lines = each_line(input, &mut |line| match serde_json::from_slice(line) {
            Ok(event) => self.take(event),
            Err(_) => damaged += u64::from(!line.is_empty()),
        });
        match (lines.error, damaged + lines.passed_over as u64) {
            (Some(error), _) if error.kind() == ErrorKind::FileTooLarge => Err(unreadable(error)),
            (Some(error), _) => Ok(Some(unreadable(error).message)),
            (None, 0) => Ok(None),
            (None, 1) => Ok(Some("one event is damaged or cut off".to_owned())),
            (None, events) => Ok(Some(format!("{} events are damaged", count(events)))),
        }
    }

    fn take(&mut self, mut event: Event) {
        let (Some((_, fields)), job) = (event.event.pop_first(), &mut self.job) else { return };
        let moment = |ms: i64| u64::try_from(ms).ok().filter(|ms| *ms > 0);
        let (started_ms, ended_ms) = (moment(fields.start_time), moment(fields.finish_time));
        self.last_ms = self.last_ms.max(started_ms.max(ended_ms).unwrap_or(0));
        self.events += 1;
        match event.kind.as_str() {
            "AM_STARTED" => {
                (job.am_created_ms, job.am_attempts) = (started_ms, job.am_attempts.saturating_add(1))
            }
            "JOB_SUBMITTED" => {
                (job.id, job.submitted_ms) =
                    (AppId::parse(&fields.jobid), moment(fields.submit_time).unwrap_or(0));
                (job.name, job.user, job.queue) = (fields.job_name, fields.user_name, fields.job_queue_name);
            }
            "JOB_QUEUE_CHANGED" => job.queue = fields.job_queue_name,
            "JOB_INITED" => {
                (job.launched_ms, job.is_uber) = (moment(fields.launch_time), fields.uberized);
                job.planned_tasks = fields.total_maps.saturating_add(fields.total_reduces).max(0) as u64;
            }
            "JOB_FINISHED" | "JOB_FAILED" | "JOB_KILLED" | "JOB_ERROR" => {
                (job.finished_ms, job.has_succeeded) = (ended_ms, event.kind == "JOB_FINISHED");
                job.containers = ["MAPS", "REDUCES"].map(|phase| fields.total_counters.container(phase));
            }
            "MAP_ATTEMPT_STARTED" | "REDUCE_ATTEMPT_STARTED" => {
                self.running
                    .extend(started_ms.map(|started_ms| (fields.attempt_id, (fields.taskid, started_ms))));
            }
            kind if kind.starts_with("MAP_ATTEMPT_") || kind.starts_with("REDUCE_ATTEMPT_") => {
                let Some(((task, started_ms), ended_ms)) =
                    self.running.remove(&fields.attempt_id).zip(ended_ms)
                else {
                    return;
                };
                let counters = fields.counters.unwrap_or_default();
                let attempt = Attempt {
                    started_ms,
                    ended_ms,
                    shuffled_ms: moment(fields.shuffle_finish_time),
                    has_succeeded: kind.ends_with("FINISHED"),
                    cpu_ms: counters.get("CPU_MILLISECONDS"),
                    memory_bytes: [
                        "MAP_PHYSICAL_MEMORY_BYTES_MAX",
                        "REDUCE_PHYSICAL_MEMORY_BYTES_MAX",
                        "PHYSICAL_MEMORY_BYTES",
                    ]
                    .into_iter()
                    .find_map(|name| counters.get(name)),
                };
                job.add(&task, kind.starts_with("REDUCE"), attempt);
            }
            _ => {}
        }
    }
}
