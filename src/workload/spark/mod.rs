//! Spark on YARN.

mod driver;
mod heartbeat;
mod jobs;
mod ramp;
mod settings;

pub use driver::Driver;
pub use ramp::{Load, Ramp};
pub use settings::{Dynamic, Jvm, Settings, key};
