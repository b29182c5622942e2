//! Reading other tools' files.
//!
//! An import has two steps. [`read_files`] takes the files apart, which may be slow and needs no choices.
//! [`assemble`] makes a scenario of what was [`Found`], and runs again whenever a choice changes.

mod allocations;
mod assemble;
pub(super) mod cloud;
mod detect;
mod entry;
mod flink_run;
mod found;
pub mod history;
mod join;
mod leaves;
mod line_notes;
mod member;
mod names;
mod node_list;
mod part;
pub(super) mod pools;
mod recurring;
pub(super) mod remark;
pub mod replay;
mod rest;
pub(super) mod run_time;
pub(super) mod settings;
mod spark_settings;
pub(super) mod spark_submit;
mod stages;
mod starter;
mod stream;
mod submission;
mod timeline;
pub(super) mod traces;
mod unpack;
mod users;
pub(super) mod work;
mod yarn_cli;

pub use allocations::without_private_words;
pub use assemble::{Choices, Import, Nodes, PoolEdit, Work, assemble};
pub use found::Found;
pub use member::Input;
pub use remark::Remark;
pub use unpack::{Opened, is_bookkeeping, read, read_files, read_within};
