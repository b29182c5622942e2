//! The scenarios of the Examples menu.

use crate::scenario::Scenario;

/// The scenario that the page opens on.
pub fn first() -> Scenario {
    Scenario::from_json(include_bytes!("stuck-queue.json")).expect("a test reads every example")
}
