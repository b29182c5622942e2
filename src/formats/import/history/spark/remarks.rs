//! What people should know of how an event log was read.

use super::app::StartUp;
use super::environment::Environment;
use super::{EventLog, stages};
use crate::formats::import::remark::some_of;
use crate::scenario::Severity::{NotSimulated, Note, Warning};
use crate::scenario::units::{count, duration, memory, plural};
use crate::scenario::{Place, Problem};
use crate::workload::spark::Settings;

impl EventLog {
    pub(super) fn remarks(
        &self,
        start_up: &StartUp,
        environment: &Environment,
        settings: &Settings,
        has_environment: bool,
    ) -> Vec<Problem> {
        let mut remarks = Vec::new();
        let mut say = |severity, message: &str| remarks.push(Problem::new(severity, Place::Whole, message));
        let so_far = duration(self.now_ms.saturating_sub(start_up.first_ms) / 1000);
        if self.is_full {
            let most = count(stages::MOST as u64);
            say(
                Warning,
                &format!("It has more stages than the limit of {most}. The first {so_far} are replayed."),
            );
        } else if self.ended_ms.is_none() {
            say(
                Warning,
                &format!(
                    "The log is in progress or cut off. The tasks that ended in its first {so_far} are replayed."
                ),
            );
        }
        if self.damaged_lines > 0 {
            let (lines, first) = (plural(self.damaged_lines, "line"), self.first_damaged_line);
            say(Warning, &format!("Skipped {lines} that could not be read, from line {first} on."));
        }
        if !has_environment {
            say(
                Warning,
                "The log has no settings, so its executors and its ApplicationMaster get the default memory.",
            );
        }
        if !environment.settings.unreadable.is_empty() {
            let keys = some_of(environment.settings.unreadable.iter().map(String::as_str));
            say(
                Warning,
                &format!(
                    "These settings could not be read or looked private, and have their defaults: {keys}."
                ),
            );
        }
        if environment.is_on_yarn == Some(false) {
            say(Note, "It did not run on YARN. It is replayed there with executors like those that it had.");
        }
        if let Some(wait_ms) = start_up.wait_ms {
            let wait = duration(wait_ms / 1000);
            say(
                Note,
                &format!(
                    "Its ApplicationMaster took {wait} to start. That counts as waiting for resources, and is not replayed as work."
                ),
            );
        }
        if start_up.launch_ms.is_none() && !self.executors.all.is_empty() {
            say(
                Note,
                "Its executors started long after it requested them. That counts as waiting for resources, and is not replayed as work.",
            );
        }
        if self
            .executors
            .all
            .iter()
            .any(|executor| !executor.is_standard || executor.cores != settings.executor.cores)
        {
            let cores = plural(settings.executor.cores, "core");
            say(
                NotSimulated,
                &format!(
                    "Its executors had several resource profiles. All are replayed with {cores} and the memory in its settings."
                ),
            );
        }
        let attempts = &self.stages.attempts;
        for (severity, number, noun, before, after) in [
            (
                Warning,
                attempts.missing,
                "task",
                "The log lacks the end of",
                "Each is given the duration of the other tasks in its stage.",
            ),
            (
                Note,
                attempts.failed,
                "failed task attempt",
                "It had",
                "Their time is replayed as part of their tasks.",
            ),
            (
                Note,
                attempts.lost,
                "task attempt",
                "Through preemption, lost nodes or failed fetches, it lost",
                "That time is not replayed.",
            ),
            (
                Note,
                attempts.speculative,
                "speculative attempt",
                "It had",
                "Each such task runs once, until its first attempt ended.",
            ),
        ] {
            if number > 0 {
                say(severity, &format!("{before} {}. {after}", plural(number, noun)));
            }
        }
        match self.usage.executor.memory_mb() {
            Some(peak_mb) if peak_mb > settings.executor.memory_mb() => {
                let (peak, asked) = (memory(peak_mb), memory(settings.executor.memory_mb()));
                say(
                    Warning,
                    &format!(
                        "An executor used {peak}, more than the {asked} that it asked for. It is replayed as using {asked}."
                    ),
                );
            }
            _ if self.usage.executor.is_of_jvm() => {
                say(
                    Note,
                    "The log has only the JVM's peak memory, so its executors really use somewhat more than is shown. Set spark.executor.processTreeMetrics.enabled to record the whole process.",
                );
            }
            _ => {}
        }
        remarks
    }
}
