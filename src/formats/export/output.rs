//! What an export gives.

use super::Step;
use crate::scenario::Problem;

/// A file's text, and what its reader should know.
#[derive(Debug)]
pub struct Export {
    pub text: String,
    pub problems: Vec<Problem>,
    /// For the API's formats, all that there is to do, in order. `text` is the body of the main step.
    pub steps: Vec<Step>,
}
