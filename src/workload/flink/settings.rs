//! Flink's own settings, and the containers that follow from them. Agrees with Flink 1.20.

use super::key;
use super::memory::{self, Memory};
use super::restarts::Strategy;
use super::units::milliseconds;
use crate::scenario::Properties;
use crate::workload::properties::PropertyReader;

/// The container of the JobManager or of a TaskManager.
#[derive(Clone, Debug, PartialEq)]
pub struct Process {
    pub memory_mb: u32,
    pub vcores: u32,
    pub label: Option<String>,
    holds_its_parts: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub job_manager: Process,
    pub task_manager: Process,
    pub parallelism: u32,
    /// The slots of one TaskManager.
    pub slots: u32,
    /// The TaskManagers that it keeps, spare ones included.
    pub task_managers: u32,
    pub max_attempts: u32,
    /// Whether a new JobManager finds the checkpoints of the one before.
    pub(super) is_highly_available: bool,
    pub(super) slot_timeout_ms: u64,
    pub(super) checkpoint_every_ms: Option<u64>,
    pub(super) restarts: Strategy,
}

impl Settings {
    /// A value that cannot be read counts as its default; `workload::problems` reports it.
    pub fn new(properties: &Properties) -> Self {
        Self::read(&mut PropertyReader::new(properties))
    }

    pub(crate) fn read(reader: &mut PropertyReader) -> Self {
        let process = |Memory { process_mb, holds_its_parts }, vcores, label| Process {
            memory_mb: process_mb,
            vcores,
            label,
            holds_its_parts,
        };
        let (parallelism, slots) =
            (reader.positive(key::PARALLELISM).unwrap_or(1), reader.positive(key::SLOTS).unwrap_or(1));
        let cores = reader.number(key::TASK_MANAGER_CORES).map(|cores| (libm::ceil(cores) as u32).max(1));
        let vcores = reader.int(key::TASK_MANAGER_VCORES).filter(|&vcores| vcores > 0).map(i32::unsigned_abs);
        let label = reader.text(key::LABEL);
        let high_availability = reader.text(key::HIGH_AVAILABILITY).or(reader.text("high-availability"));
        let is_highly_available = high_availability.is_some_and(|mode| !mode.eq_ignore_ascii_case("none"));
        let checkpoint_every_ms =
            milliseconds(reader, key::CHECKPOINT_INTERVAL).filter(|&every_ms| every_ms > 0);
        Self {
            job_manager: process(
                memory::of_job_manager(reader),
                reader.positive(key::JOB_MANAGER_VCORES).unwrap_or(1),
                label.clone(),
            ),
            task_manager: process(
                memory::of_task_manager(reader),
                cores.or(vcores).unwrap_or(slots),
                reader.text(key::TASK_MANAGER_LABEL).or(label),
            ),
            parallelism,
            slots,
            task_managers: (parallelism.div_ceil(slots) + reader.count(key::REDUNDANT).unwrap_or(0))
                .max(reader.count(key::MIN_SLOTS).unwrap_or(0).div_ceil(slots))
                .min(reader.count(key::MAX_SLOTS).unwrap_or(i32::MAX as u32) / slots),
            max_attempts: reader.positive(key::ATTEMPTS).unwrap_or(if is_highly_available { 2 } else { 1 }),
            is_highly_available,
            slot_timeout_ms: milliseconds(reader, key::SLOT_TIMEOUT).unwrap_or(300_000).max(1),
            checkpoint_every_ms,
            restarts: Strategy::read(reader, checkpoint_every_ms.is_some()),
        }
    }

    /// The TaskManagers without which the job cannot run. All of its operators share slots.
    pub fn needed_task_managers(&self) -> u32 {
        self.parallelism.div_ceil(self.slots)
    }

    /// The key and the cause, if Flink would refuse these settings taken together or could never run the job.
    pub(crate) fn conflict(&self) -> Option<(&'static str, &'static str)> {
        const TOO_SMALL: &str = "this is less than the JVM's metaspace and overhead and Flink's own parts need, so Flink does not start";
        let conflicts = [
            (!self.job_manager.holds_its_parts, key::JOB_MANAGER_MEMORY, TOO_SMALL),
            (!self.task_manager.holds_its_parts, key::TASK_MANAGER_MEMORY, TOO_SMALL),
            (
                self.task_managers < self.needed_task_managers(),
                key::MAX_SLOTS,
                "this allows too few TaskManagers for the job's parallelism",
            ),
        ];
        conflicts.into_iter().find_map(|(applies, key, cause)| applies.then_some((key, cause)))
    }
}

/// The keys among `properties` that are simulated, and those of them whose values Flink could not read.
pub fn modelled(properties: &Properties) -> (Vec<&str>, Vec<&str>) {
    let mut reader = PropertyReader::new(properties);
    Settings::read(&mut reader);
    (reader.read, reader.errors.into_iter().map(|(key, _)| key).collect())
}
