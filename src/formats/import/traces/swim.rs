//! SWIM's traces: for each job its name, its second, the gap before it, and the bytes that it read,
//! shuffled and wrote. All else is assumed.

use super::rows::{OtherRow, Row};
use super::{CONTAINER_MB, MAPREDUCE_AM_MB, cells, master, stage};
use crate::formats::import::line_notes::LineNotes;
use crate::formats::import::part::Part;
use crate::formats::import::submission::{AppId, Submission};
use crate::formats::import::timeline::check_apps;
use crate::formats::privacy;
use crate::formats::syntax::fault;
use crate::scenario::{App, Problem, Stage};

const COLUMNS: [&str; 5] = ["the submit second", "the gap", "the input", "the shuffle", "the output"];
const MB: f64 = 1_048_576.0;
const MAP_BYTES: f64 = 128.0 * MB;
const REDUCE_BYTES: f64 = 1024.0 * MB;
const BYTES_PER_S: f64 = 16.0 * MB;
const START_S: f64 = 5.0;

/// Whether a row is meant as a job, even if one of its numbers is amiss.
pub fn is_job(row: &Row) -> bool {
    let numbers = row.filled().filter(|cell| cells::number(cell, row.separator, true).is_ok());
    (5..=6).contains(&row.filled().count()) && numbers.count() >= 4
}

/// Whether a row heads columns that are not SWIM's.
pub fn is_other_header(row: &Row) -> bool {
    row.filled().count() >= 5
        && row.other_kind().is_none()
        && !row.filled().any(|cell| cell.to_ascii_lowercase().contains("shuffle"))
}

/// The job's name and its five numbers.
fn numbers(row: &Row) -> Result<(&str, [f64; 5]), Problem> {
    let first = row.cells.iter().take_while(|cell| cell.is_empty()).count();
    if row.filled().count() != 6 {
        return Err(fault(
            row.line,
            "a SWIM job has 6 cells: name, second, gap, and input, shuffle and output bytes",
        ));
    }
    let mut numbers = [0.0; 5];
    for ((number, heading), column) in numbers.iter_mut().zip(COLUMNS).zip(first + 1..) {
        *number = cells::number(row.cell(column), row.separator, true)
            .map_err(|cause| row.fault(heading, column, cause))?;
    }
    Ok((row.cell(first), numbers))
}

pub fn read(
    rows: &mut dyn Iterator<Item = Row>,
    notes: &mut LineNotes,
    part: &mut Part,
) -> Result<(), Problem> {
    part.format = "SWIM trace";
    for row in rows {
        row.check_quotes()?;
        let redivided = row.with_other_separators().find(is_job);
        let row = redivided.unwrap_or(row);
        let is_named_with_hash = !row.cell(0).starts_with("# ") && numbers(&row).is_ok();
        if let Some(kind) = row.other_kind().filter(|kind| *kind != OtherRow::Comment || !is_named_with_hash)
        {
            notes.note(row.line, kind.why_left_out());
            continue;
        }
        check_apps(part.apps.len() + 1)?;
        let (name, [submit_s, _, input, shuffle, output]) = numbers(&row)?;
        let stages = if shuffle > 0.0 {
            vec![tasks(input, input + shuffle, MAP_BYTES), tasks(shuffle, shuffle + output, REDUCE_BYTES)]
        } else {
            vec![tasks(input.max(output), input + output, MAP_BYTES)]
        };
        let app =
            App { name: privacy::name(name, ""), am: master(MAPREDUCE_AM_MB, 1), stages, ..App::default() };
        part.apps.push(Submission { id: AppId::parse(name), ..Submission::job(submit_s, app) });
    }
    part.note(
        "SWIM gives only bytes, so the rest is assumed: a map for each 128 MB and a reduce for each GB shuffled; \
         tasks of 1 GB and 1 vcore that take 5 s to start and move 16 MB a second; ApplicationMasters of 1.5 GB.",
    );
    Ok(())
}

/// A task for each `share` of the `split` bytes. Together they move `moved` bytes.
fn tasks(split: f64, moved: f64, share: f64) -> Stage {
    let count = (split / share).ceil().max(1.0);
    stage(count as u32, CONTAINER_MB, 1, START_S + moved / count / BYTES_PER_S)
}
