//! MapReduce on YARN.

mod reducers;
mod settings;

pub use reducers::{Counts, Standing};
pub use settings::{Settings, Task, key};
