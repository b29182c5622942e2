//! Hadoop properties, checked as Hadoop would and turned into typed settings.

mod calculator;
mod resources;

pub use calculator::Calculator;
pub use resources::{KINDS, Resources};
