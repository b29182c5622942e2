//! The planner's questions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chance::ChanceReader;
use super::single_run::SingleRun;
use super::{Section, costs, lateness};
use crate::analysis::plan::forecast::Forecaster;
use crate::analysis::plan::removal::Remover;
use crate::analysis::plan::sizing::Sizer;
use crate::analysis::plan::study::Results;
use crate::analysis::plan::study::{Method, Study};
use crate::analysis::plan::tuning::Tuner;
use crate::scenario::Scenario;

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

/// A method whose results can be put into words.
pub trait Answerer: Method {
    /// The answer, as far as the results go.
    fn answer(&self, results: &mut Results) -> Section;
}

impl dyn Answerer {
    pub fn section(&self, study: &Study) -> Section {
        self.answer(&mut study.results()).as_far_as(study)
    }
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

    /// The error says what keeps it from being asked of this scenario.
    pub fn answerer(self, today: Arc<Scenario>) -> Result<Arc<dyn Answerer>, String> {
        Ok(match self {
            Self::Forecast => Arc::new(Forecaster::new(today)?),
            Self::Drop => Arc::new(Remover::new(today)?),
            Self::Costs => Arc::new(SingleRun::new(today, self, costs::begin, costs::section)?),
            Self::Chance => Arc::new(ChanceReader::new(today)?),
            Self::Late => Arc::new(SingleRun::new(today, self, lateness::begin, lateness::section)?),
            Self::Queues | Self::Tuned => Arc::new(Tuner::new(today, self == Self::Tuned)?),
            Self::Size => Arc::new(Sizer::new(today)?),
        })
    }
}
