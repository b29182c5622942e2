//! Spark on YARN.

mod heartbeat;
mod ramp;
mod settings;

pub use heartbeat::Heartbeat;
pub use ramp::{Load, Ramp};
pub use settings::{Dynamic, Jvm, Settings, key};
