//! Readers and writers of other tools' files.

mod anonymize;
pub mod diagnostics;
pub mod export;
pub mod import;
pub mod job_table;
pub mod prices;
mod privacy;
pub mod public_link;
mod syntax;

pub use anonymize::anonymize;
