//! The method that answers each question.

use std::sync::Arc;

use super::chance::ChanceReader;
use super::single_run::SingleRun;
use super::{Answerer, Topic, costs, lateness};
use crate::analysis::plan::forecast::Forecaster;
use crate::analysis::plan::removal::Remover;
use crate::analysis::plan::sizing::Sizer;
use crate::analysis::plan::tuning::Tuner;
use crate::scenario::Scenario;

impl Topic {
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
