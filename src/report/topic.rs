//! The planner's questions.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Topic {
    /// How many nodes, and when?
    Forecast,
    /// Can we drop ten nodes?
    Drop,
    /// What does each team cost?
    Costs,
    /// What is the chance of missing 06:00?
    Chance,
    /// Why was it late?
    Late,
    /// Can the queues do it with no new nodes?
    Queues,
    /// What is cheapest for this one job?
    Size,
    /// What is the cheapest cluster, if the queues may be tuned?
    Tuned,
}

impl Topic {
    pub const ALL: [Self; 8] = [
        Self::Forecast,
        Self::Drop,
        Self::Costs,
        Self::Chance,
        Self::Late,
        Self::Queues,
        Self::Size,
        Self::Tuned,
    ];

    /// Those that the planner opens on.
    pub const SEVEN: [Self; 7] =
        [Self::Forecast, Self::Drop, Self::Costs, Self::Chance, Self::Late, Self::Queues, Self::Size];

    /// How a link and the command name it.
    pub fn name(self) -> &'static str {
        ["forecast", "drop", "costs", "chance", "late", "queues", "size", "tuned"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|topic| topic.name() == name)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Forecast => "How many nodes, and when?",
            Self::Drop => "Can we drop ten nodes?",
            Self::Costs => "What does each team cost?",
            Self::Chance => "What is the chance of missing a goal?",
            Self::Late => "Why was it late?",
            Self::Queues => "Can the queues do it with no new nodes?",
            Self::Size => "What is cheapest for this one job?",
            Self::Tuned => "What is the cheapest cluster, if the queues may be tuned?",
        }
    }

    pub fn needs_goals(self) -> bool {
        !matches!(self, Self::Costs | Self::Late | Self::Size)
    }
}
