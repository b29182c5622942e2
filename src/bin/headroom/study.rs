//! Runs one of the planner's questions on every core, and prints its answer.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use headroom::analysis::plan::study::{Method, Study};
use headroom::analysis::plan::{assess, describe, suggested_goals, with_run_time_goal};
use headroom::analysis::table::{Cell, Table, Unit};
use headroom::report::{Block, Section};
use headroom::scenario::{Place, Problem, Scenario, Severity, units};

use crate::io::Failure;
use crate::print::{printable, write_table};
use crate::progress::{Progress, is_interrupted};

/// The rows of a table that are printed.
const MOST_ROWS: usize = 125;

/// Reports why a question cannot be asked.
pub fn refuse(file: &Path, cause: String) -> Failure {
    crate::io::fail(file, &[Problem::error(Place::Whole, cause)])
}

/// Gives a scenario that has no goals those that the page suggests, and says so.
pub fn suggest_goals(file: &Path, scenario: &mut Scenario) {
    if scenario.plan.as_ref().is_some_and(|plan| !plan.goals.is_empty()) {
        return;
    }
    let run_time = assess(with_run_time_goal(scenario), false).goals.pop().unwrap_or_default().worst;
    let goals = suggested_goals(scenario, &run_time);
    let names: Vec<_> = goals.iter().map(describe).collect();
    let note =
        format!("The scenario has no goals, so these are taken from today's run: {}.", names.join("; "));
    crate::io::report(file, &[Problem::new(Severity::Note, Place::Whole, note)]);
    scenario.plan.get_or_insert_default().goals = goals;
}

/// Runs until the answer is known or Ctrl-C is pressed, and tells standard error of the best so far.
pub fn finish(method: Arc<dyn Method>, threads: Option<NonZero<u8>>) -> Study {
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    let (progress, mut said) = (Progress::start(), String::new());
    Study::new(method).finish(
        threads.map_or_else(cores, |threads| threads.get().into()),
        &is_interrupted,
        &mut |study| {
            let status = study.status();
            if status.best != said && !status.best.is_empty() && !study.is_done() {
                said.clone_from(&status.best);
                progress.say(&format!("So far: {said}"));
            }
            progress
                .update(status.share, &format!("{} finished", units::plural(study.trials(), "simulation")));
        },
    )
}

/// An answer without its charts, and without what the page folds away.
pub fn write_section(out: &mut dyn Write, section: &Section) -> io::Result<()> {
    writeln!(out, "{}\n\n{}", printable(&section.title), printable(&section.headline))?;
    section.details.iter().try_for_each(|detail| writeln!(out, "  {}", printable(detail.trim_end())))?;
    for block in &section.blocks {
        match block {
            Block::Table(listing) => {
                let unit = |is_number| if is_number { Unit::Count } else { Unit::Text };
                let columns: Vec<_> = listing
                    .columns
                    .iter()
                    .map(|(heading, is_number)| (heading.as_str(), unit(*is_number)))
                    .collect();
                let row = |index: usize| {
                    (None, listing.rows[index].1.iter().map(|cell| Cell::text(cell)).collect())
                };
                write_table(
                    out,
                    &listing.title,
                    &Table::new(&columns, listing.rows.len().min(MOST_ROWS), row),
                    false,
                )?;
                if listing.rows.len() > MOST_ROWS {
                    writeln!(out, "  and {} more", units::count((listing.rows.len() - MOST_ROWS) as u64))?;
                }
            }
            Block::Code(title, text) => {
                writeln!(out, "\n{title}")?;
                text.lines()
                    .try_for_each(|line| writeln!(out, "{}", format!("  {}", printable(line)).trim_end()))?;
            }
            Block::Chart(_) | Block::Band(..) | Block::Folded(_) => {}
        }
    }
    writeln!(out, "\nAssumed")?;
    section.assumed.iter().try_for_each(|sentence| writeln!(out, "  {}", printable(sentence)))
}
