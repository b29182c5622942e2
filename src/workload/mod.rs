//! What clients and ApplicationMasters do.

mod arrivals;
mod backlog;
mod dependents;
mod keys;
mod link;
pub mod mapreduce;
mod master;
mod parts;
mod problems;
pub mod spark;
mod stages;
mod yarn;

pub use arrivals::{Arrival, OFFICE_DAY, arrivals, arrivals_of};
pub use dependents::Dependents;
pub use link::Link;
pub use master::{Master, Turn, submission};
pub use parts::{Part, Role, parts};
pub use problems::problems;
pub use yarn::{Grant, Request, Verdict, Yarn};
