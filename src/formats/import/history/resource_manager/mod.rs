//! The ResourceManager's logs: the lines of `RMAuditLogger` and of `RMAppManager$ApplicationSummary`.
//!
//! They may be in files of their own or among all its other lines. A log rolls over in the middle of apps, so
//! all files are read as one.

mod audit;
mod lines;
mod stages;
mod summary;

use std::collections::BTreeMap;
use std::io::{BufRead, ErrorKind};

use audit::Audit;
use lines::Line;
pub use lines::is_own_line;

use crate::formats::import::part::Part;
use crate::formats::import::stream::{each_line, unreadable};
use crate::formats::import::submission::AppId;
use crate::scenario::units::plural;
use crate::scenario::{Place, Problem};

#[derive(Default)]
pub struct Log {
    audit: Audit,
    summaries: BTreeMap<AppId, summary::Summary>,
}

impl Log {
    /// The part says what is wrong with this file. The apps of all files come from [`Self::finish`].
    pub fn read(&mut self, input: impl BufRead) -> Result<Part, Problem> {
        let (mut used, mut damaged) = (0_u64, 0_u64);
        let lines = each_line(input, &mut |line| {
            let Some(line) = Line::find(line) else { return };
            let taken = match line {
                Line::Audit { time, fields } => self.audit.take(time, &String::from_utf8_lossy(fields)),
                Line::Summary(fields) => summary::Summary::parse(&String::from_utf8_lossy(fields))
                    .map(|summary| _ = self.summaries.insert(summary.id, summary)),
            };
            *if taken.is_some() { &mut used } else { &mut damaged } += 1;
        });
        let mut part = Part { format: "ResourceManager log", is_history: true, ..Part::default() };
        match lines.error {
            Some(error) if used == 0 || error.kind() == ErrorKind::FileTooLarge => {
                return Err(unreadable(error));
            }
            Some(error) => part.warn(format!(
                "Only its first {} can be read: {}.",
                plural(lines.count as u64, "line"),
                unreadable(error).message
            )),
            None if used == 0 => {
                let cause = "it is a ResourceManager's log, but has no line of RMAuditLogger or of \
                    RMAppManager$ApplicationSummary that can be read. Those may be in files of their own";
                return Err(Problem::error(Place::Whole, cause));
            }
            None => {}
        }
        if damaged > 0 {
            part.warn(format!(
                "It has {} with a time or a field that is missing or damaged.",
                plural(damaged, "line")
            ));
        }
        Ok(part)
    }

    pub fn finish(self, part: &mut Part) {
        let audited = self.audit.finish(&self.summaries, part);
        part.apps.extend(audited);
        part.apps.extend(self.summaries.into_values().map(summary::Summary::submission));
    }
}
