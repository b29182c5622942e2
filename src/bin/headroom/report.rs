//! A run as `run` and `compare` print it: tables for people, and JSON for programs.

use std::io::{self, Write};

use headroom::analysis::bars::queue_of;
use headroom::analysis::findings::Findings;
use headroom::analysis::summary::{Figures, summarize};
use headroom::analysis::table::{Table, Unit};
use headroom::analysis::waits::outcome_name;
use headroom::scenario::{Seconds, units};
use headroom::scheduler::AppId;
use headroom::sim::{AppRecord, Run};
use serde::{Serialize, Serializer};

use crate::goals::GoalReport;

/// A wider table goes on below, with its first column repeated.
const WIDTH: usize = 100;

/// What `--json` prints of a run. Fields may be added, but none is ever renamed or removed.
#[derive(Serialize)]
pub struct Report<'a> {
    until_s: Seconds,
    containers: u64,
    reached_container_limit: bool,
    refused_changes: Vec<RefusedChange<'a>>,
    node_hours: f64,
    cost: Option<f64>,
    deadlocks: Vec<Deadlock<'a>>,
    #[serde(serialize_with = "by_path")]
    pub queues: Vec<Figures>,
    apps: Vec<App<'a>>,
    pub goals: Vec<GoalReport>,
    #[serde(serialize_with = "in_brief")]
    pub findings: Findings,
}

#[derive(Serialize)]
struct RefusedChange<'a> {
    at_s: Seconds,
    cause: &'a str,
}

#[derive(Serialize)]
struct Deadlock<'a> {
    queue: &'a str,
    from_s: Seconds,
    until_s: Option<Seconds>,
    holding: Vec<&'a str>,
    waiting: Vec<&'a str>,
}

#[derive(Serialize)]
struct App<'a> {
    name: &'a str,
    user: &'a str,
    queue: Option<&'a str>,
    submit_s: Seconds,
    am_start_s: Option<Seconds>,
    first_task_s: Option<Seconds>,
    end_s: Option<Seconds>,
    outcome: &'static str,
    cause: Option<&'a str>,
}

fn by_path<S: Serializer>(queues: &[Figures], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(queues.iter().map(|figures| (&figures.path, figures)))
}

fn in_brief<S: Serializer>(found: &Findings, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(found.findings.iter().map(|finding| {
        let property = finding.explanation.property();
        serde_json::json!({"gravity": finding.gravity, "headline": finding.headline, "property": property})
    }))
}

impl<'a> Report<'a> {
    pub fn of(run: &'a Run) -> Self {
        let app = |app: &'a AppRecord| App {
            name: &app.name,
            user: &run.users[app.user.index()],
            queue: app.queue.map(|_| queue_of(run, app)),
            submit_s: app.submit_s,
            am_start_s: app.master_s,
            first_task_s: app.first_task_s,
            end_s: app.end.as_ref().map(|end| end.at_s),
            outcome: outcome_name(app.end.as_ref().map(|end| end.outcome)),
            cause: app.end.as_ref().map(|end| end.cause.as_str()).filter(|cause| !cause.is_empty()),
        };
        let names = |apps: &[AppId]| apps.iter().map(|app| run.apps[app.index()].name.as_str()).collect();
        let deadlocks = run.modelled.deadlocks.iter().map(|deadlock| Deadlock {
            queue: &run.queues[deadlock.queue.index()].path,
            from_s: deadlock.from_s,
            until_s: deadlock.until_s,
            holding: names(&deadlock.holders),
            waiting: names(&deadlock.waiting),
        });
        Self {
            goals: Vec::new(),
            node_hours: run.node_hours(),
            cost: run.cost(),
            deadlocks: deadlocks.collect(),
            until_s: run.until_s,
            containers: run.containers,
            reached_container_limit: run.reached_container_limit,
            refused_changes: run
                .refused_changes
                .iter()
                .map(|(at_s, cause)| RefusedChange { at_s: *at_s, cause })
                .collect(),
            findings: Findings::default(),
            queues: summarize(run),
            apps: run.apps.iter().map(app).collect(),
        }
    }
}

/// A run in one line.
pub fn headline(run: &Run) -> String {
    let (apps, containers) =
        (units::plural(run.apps.len() as u64, "app"), units::plural(run.containers, "container"));
    format!("{} simulated: {apps}, {containers}", units::duration(run.until_s))
}

pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// `text` with control characters spelled out, so that a name cannot drive the terminal.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Writes a table under a title, if it has rows. With `wraps`, one wider than [`WIDTH`] is written in parts.
pub fn write_table(out: &mut dyn Write, title: &str, table: &Table, wraps: bool) -> io::Result<()> {
    if table.len == 0 {
        return Ok(());
    }
    let sheet = table.sheet(0, table.len);
    let headings = sheet.columns.iter().map(|column| printable(&column.0)).collect();
    let rows = sheet.rows.iter().map(|row| row.1.iter().map(|cell| printable(cell)).collect());
    let rows: Vec<Vec<String>> = std::iter::once(headings).chain(rows).collect();
    let widths: Vec<usize> = (0..sheet.columns.len())
        .map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0))
        .collect();
    write!(out, "\n{title}")?;
    for part in parts(&widths, if wraps { WIDTH } else { usize::MAX }) {
        writeln!(out)?;
        for row in &rows {
            let cell = |&column: &usize| match (sheet.columns[column].1, &row[column], widths[column]) {
                (Unit::Text, text, width) => format!("  {text}{}", " ".repeat(width - text.chars().count())),
                (_, text, width) => format!("  {}{text}", " ".repeat(width - text.chars().count())),
            };
            writeln!(out, "{}", part.iter().map(cell).collect::<String>().trim_end())?;
        }
    }
    Ok(())
}

/// The columns in groups that fit in `most` characters, each led by the first column.
fn parts(widths: &[usize], most: usize) -> Vec<Vec<usize>> {
    let mut parts = vec![vec![0]];
    for column in 1..widths.len() {
        match parts.last_mut() {
            Some(part)
                if part.len() == 1
                    || part.iter().chain([&column]).map(|&at| widths[at] + 2).sum::<usize>() <= most =>
            {
                part.push(column);
            }
            _ => parts.push(vec![0, column]),
        }
    }
    parts
}
