//! A scenario's settings, or only their changes since the import, in a form that can be deployed.

mod allocations;
mod api;
mod change;
mod changes;
mod files;
mod format;
mod frameworks;
mod jobs;
mod nodes;
mod output;
mod patch;
mod refresh;
mod release;
mod settings;
mod spark_submit;
mod write;

pub use allocations::check_scheduler;
pub use api::Step;
pub use change::Change;
pub use changes::Changes;
pub use files::Sections;
pub use format::Format;
pub use output::Export;
pub use patch::dataproc_sections;
pub use spark_submit::spark_submit;
pub use write::{changes, export, export_into, export_into_with, needs_original};
