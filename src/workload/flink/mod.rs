//! Flink on YARN.

mod job_manager;
pub mod key;
mod memory;
mod restarts;
mod settings;
mod units;

pub use job_manager::JobManager;
pub use settings::{Process, Settings, modelled};
