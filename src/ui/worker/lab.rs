//! What a worker keeps between requests.

use serde::{Deserialize, Serialize};

use super::Query;

#[derive(Default)]
pub struct Lab {
    /// Whether the runs under way should end where they are.
    pub(super) stopping: bool,
}

/// Ends the runs under way, which then show what they have.
#[derive(Serialize, Deserialize)]
pub struct Stop;

impl Query for Stop {
    const NAME: &'static str = "stop";
    type Answer = ();

    fn answer(self, lab: &mut Lab) -> Option<()> {
        lab.stopping = true;
        None
    }
}
