//! What clients and ApplicationMasters do.

mod arrivals;
mod backlog;
mod dependents;
mod keys;
pub mod mapreduce;
mod parts;
mod problems;
pub mod spark;
mod yarn;

pub use arrivals::{Arrival, OFFICE_DAY, arrivals, arrivals_of};
pub use dependents::Dependents;
pub use parts::{Part, Role, parts};
pub use problems::problems;
pub use yarn::{Grant, Request, Verdict, Yarn};
