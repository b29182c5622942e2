//! A scenario's configuration, with all that its author should know of it.

use super::{Checked, load};
use crate::scenario::Scenario;

/// Loads a scenario's properties.
pub fn check(scenario: &Scenario) -> Checked {
    load(&scenario.properties)
}
