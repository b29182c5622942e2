//! The keys that are modelled, but for the parts of a process's memory and the restart strategies' own.

pub const PARALLELISM: &str = "parallelism.default";
pub const SLOTS: &str = "taskmanager.numberOfTaskSlots";
pub const TASK_MANAGER_MEMORY: &str = "taskmanager.memory.process.size";
pub const TASK_MANAGER_VCORES: &str = "yarn.containers.vcores";
pub const TASK_MANAGER_CORES: &str = "taskmanager.cpu.cores";
pub const TASK_MANAGER_LABEL: &str = "yarn.taskmanager.node-label";
pub const JOB_MANAGER_MEMORY: &str = "jobmanager.memory.process.size";
pub const JOB_MANAGER_VCORES: &str = "yarn.appmaster.vcores";
pub const LABEL: &str = "yarn.application.node-label";
pub const REDUNDANT: &str = "slotmanager.redundant-taskmanager-num";
pub const MIN_SLOTS: &str = "slotmanager.number-of-slots.min";
pub const MAX_SLOTS: &str = "slotmanager.number-of-slots.max";
pub const SLOT_TIMEOUT: &str = "slot.request.timeout";
pub const CHECKPOINT_INTERVAL: &str = "execution.checkpointing.interval";
pub const RESTART_STRATEGY: &str = "restart-strategy.type";
pub const HIGH_AVAILABILITY: &str = "high-availability.type";
pub const ATTEMPTS: &str = "yarn.application-attempts";
