//! Readers and writers of other tools' files.
//!
//! An import has two steps. [`read`] takes the files apart, which may be slow and needs no choices.
//! [`assemble`] makes a scenario of what was [`Found`], and runs again whenever a choice changes.

mod anonymize;
mod assemble;
mod census;
mod detect;
mod found;
mod leaves;
mod part;
mod pools;
mod privacy;
pub mod replay;
mod rest;
mod settings;
mod starter;
mod syntax;
mod traces;
mod users;
mod work;
pub mod write;

pub use anonymize::anonymize;
pub use assemble::{Choices, Import, Nodes, Work, assemble};
pub use found::{Found, Input, Remark, read};
