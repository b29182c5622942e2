//! What every question can do with its results.

use super::Section;
use crate::analysis::plan::study::{Method, Results, Study};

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
