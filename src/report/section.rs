//! One answer.

use super::{Chart, Tone};
use crate::analysis::plan::Candidate;
use crate::analysis::plan::study::Study;
use crate::analysis::plots::Plot;
use crate::analysis::table::{Table, Unit};
use crate::scenario::Clock;

pub const NO_RESULT: &str = "No simulation had finished yet.";
pub const STOPPED: &str = "The search was stopped early, so this answer is incomplete.";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    /// The question.
    pub title: String,
    pub tone: Tone,
    /// The answer, with what it costs or saves.
    pub headline: String,
    pub details: Vec<String>,
    pub blocks: Vec<Block>,
    /// What it rests on, a sentence each.
    pub assumed: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Table(Listing),
    Chart(Chart),
    /// The two edges of a band and its middle, over a run with this clock.
    Band(Plot, Clock),
    /// Text to be copied, under its title.
    Code(String, String),
    /// One that is shown only on request.
    Folded(Box<Block>),
}

/// A table as people read it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub title: String,
    /// Each heading, and whether it is over numbers.
    pub columns: Vec<(String, bool)>,
    /// The run that a row stands for, if any, and its cells.
    pub rows: Vec<(Option<Candidate>, Vec<String>)>,
}

impl Listing {
    /// A heading that starts with `#` is over numbers.
    pub fn new(title: &str, headings: &[&str]) -> Self {
        let column = |heading: &&str| (heading.trim_start_matches('#').to_owned(), heading.starts_with('#'));
        Self { title: title.to_owned(), columns: headings.iter().map(column).collect(), rows: Vec::new() }
    }

    pub fn of_table(title: &str, table: &Table) -> Self {
        let sheet = table.sheet(0, table.len);
        Self {
            title: title.to_owned(),
            columns: sheet.columns.into_iter().map(|(heading, unit)| (heading, unit != Unit::Text)).collect(),
            rows: sheet.rows.into_iter().map(|(_, cells)| (None, cells)).collect(),
        }
    }

    pub fn push(&mut self, run: Option<&Candidate>, cells: Vec<String>) {
        self.rows.push((run.cloned(), cells));
    }
}

impl Section {
    pub fn new(title: &str, tone: Tone, headline: String) -> Self {
        Self { title: title.to_owned(), tone, headline, ..Self::default() }
    }

    /// For a question that was stopped before it had anything to say.
    pub(super) fn unanswered(title: &str) -> Self {
        Self::new(title, Tone::Warning, NO_RESULT.to_owned())
    }

    /// Says so, if the study that it comes from was stopped.
    pub fn as_far_as(mut self, study: &Study) -> Self {
        let so_far = &study.status().best;
        if self.headline == NO_RESULT && !so_far.is_empty() {
            self.headline = format!("There is no answer yet. {so_far}");
        }
        self.details.extend((!study.is_done()).then(|| STOPPED.to_owned()));
        self
    }

    /// Adds a table, unless it has no rows.
    pub fn table(&mut self, listing: Listing) {
        self.blocks.extend((!listing.rows.is_empty()).then_some(Block::Table(listing)));
    }

    pub(super) fn fold(&mut self, block: Block) {
        self.blocks.push(Block::Folded(Box::new(block)));
    }
}
