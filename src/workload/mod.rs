//! What clients and ApplicationMasters do.

mod arrivals;

pub use arrivals::{Arrival, OFFICE_DAY, arrivals, arrivals_of};
