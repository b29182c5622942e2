//! One row of an answer: a plan, a case or a point of a sweep.

use crate::analysis::costs::HOURS_IN_MONTH;
use crate::analysis::plan::{Assessment, Candidate, Tried, show_cost};

pub struct Row {
    pub name: String,
    pub candidate: Candidate,
    pub assessment: Assessment,
    /// For a shape of executor: the fraction of the memory that it can't use.
    pub stranded: Option<f64>,
}

impl Row {
    pub(super) fn new(name: String, tried: &Tried) -> Self {
        Self {
            name,
            candidate: tried.candidate.clone(),
            assessment: tried.assessment.clone(),
            stranded: None,
        }
    }

    /// What all of its nodes that have a price cost.
    pub fn cost_per_month(&self) -> f64 {
        self.assessment.cost_per_hour * HOURS_IN_MONTH
    }

    pub fn has_unpriced_nodes(&self) -> bool {
        !self.assessment.unpriced_groups.is_empty()
    }

    /// What all of its nodes cost a month, in words.
    pub fn show_cost(&self) -> String {
        show_cost(self.cost_per_month(), self.has_unpriced_nodes())
    }
}
