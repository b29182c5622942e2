//! What clients and ApplicationMasters do.

mod arrivals;
mod backlog;
mod dependents;
mod keys;
mod link;
pub mod mapreduce;
mod master;
mod numbering;
mod parts;
mod problems;
pub mod spark;
mod stages;

pub use arrivals::{Arrival, OFFICE_DAY, arrivals, arrivals_of};
pub use dependents::{Dependents, Launch};
pub use link::Link;
pub use master::{Master, Turn, submit};
pub use parts::{Part, Sizing, parts};
pub use problems::problems;
