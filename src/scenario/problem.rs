//! Something wrong with a scenario or a file, and where.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::PropertyEdits;

/// How much a problem matters, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Headroom cannot run this.
    Error,
    /// Hadoop would not load this configuration, so nothing runs.
    Refused,
    /// It runs, but perhaps not as meant.
    Warning,
    /// A setting that Hadoop reads and Headroom does not simulate.
    NotSimulated,
    /// Something assumed or left out.
    Note,
}

/// Where a problem is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// The input as a whole.
    Whole,
    /// A Hadoop property, by its full key.
    Property(String),
    /// A field of the scenario, such as `apps[2].stages[0].count`.
    Field(String),
    /// A line of a file, counted from 1.
    Line(usize),
}

/// A plain way to mend a problem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    /// What it does, as a button would say it.
    pub title: String,
    pub properties: PropertyEdits,
}

/// A located problem with its cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub severity: Severity,
    pub place: Place,
    /// The cause, in a sentence that stands without the place.
    pub message: String,
    pub repair: Option<Repair>,
}

impl Problem {
    pub fn new(severity: Severity, place: Place, message: impl Into<String>) -> Self {
        Self { severity, place, message: message.into(), repair: None }
    }

    /// A problem that Headroom cannot run with.
    pub fn error(place: Place, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, place, message)
    }

    /// Whether nothing can run until it is mended.
    pub fn stops_run(&self) -> bool {
        self.severity <= Severity::Refused
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Place::Whole => write!(f, "{}", self.message),
            Place::Property(place) | Place::Field(place) => write!(f, "{place}: {}", self.message),
            Place::Line(line) => write!(f, "line {line}: {}", self.message),
        }
    }
}

impl std::error::Error for Problem {}
