//! Feeds the lines of one attempt's event log, from one file or from several, to the reader of Spark's events.

use std::io::{self, BufRead, ErrorKind};

use super::spark::EventLog;
use crate::formats::import::part::Part;
use crate::formats::import::stream::{LINE_BYTES, each_line, unreadable};
use crate::scenario::units::plural;
use crate::scenario::{Place, Problem, Severity};

#[derive(Default)]
pub struct SparkLog {
    events: EventLog,
    warnings: Vec<Problem>,
    refusal: Option<Problem>,
}

impl SparkLog {
    /// `subject` is how a sentence about this file begins.
    pub fn read(&mut self, subject: &str, input: impl BufRead) {
        let lines = each_line(input, &mut |line| self.events.push(line));
        if lines.passed_over > 0 {
            let events = plural(lines.passed_over as u64, "event");
            self.warn(format!(
                "{subject} has {events} of over {} MB, which cannot be read.",
                LINE_BYTES >> 20
            ));
        }
        lines.error.into_iter().for_each(|error| self.ended_early(subject, error));
    }

    pub fn ended_early(&mut self, subject: &str, error: io::Error) {
        match error.kind() {
            ErrorKind::UnexpectedEof => {
                self.warn(format!("{subject} is cut off, and is read as far as it goes."))
            }
            ErrorKind::InvalidData | ErrorKind::InvalidInput => {
                self.warn(format!("{subject} is damaged ({error}), and is read only up to there."));
            }
            _ => self.refusal = Some(unreadable(error)),
        }
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        self.warnings.push(Problem::new(Severity::Warning, Place::Whole, message));
    }

    pub fn finish(self) -> Result<Part, Problem> {
        let with_causes = |mut problem: Problem| {
            self.warnings.iter().for_each(|warning| {
                problem.message += &format!(". {}", warning.message.trim_end_matches('.'))
            });
            problem
        };
        let record = self.refusal.map_or_else(|| self.events.finish().map_err(with_causes), Err)?;
        let mut part = record.into_part("Spark event log");
        part.problems.splice(..0, self.warnings);
        Ok(part)
    }
}
