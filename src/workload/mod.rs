//! What clients and ApplicationMasters do.

mod arrivals;
mod dependents;
mod keys;
pub mod mapreduce;
mod problems;
pub mod spark;

pub use arrivals::{Arrival, OFFICE_DAY, arrivals, arrivals_of};
pub use dependents::Dependents;
pub use problems::problems;
