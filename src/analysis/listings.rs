//! The tables behind the charts and the summary.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use super::bars::queue_of;
use super::plots::Plot;
use super::series::short_path;
use super::summary::{FIGURES, Figures};
use super::table::{Cell, Row, Table, Unit};
use super::waits::{WAITS, first_wait_s, longest, main_wait, outcome_name, seconds_by_reason, wait_name};
use crate::cluster::Exit;
use crate::scenario::link::Selection;
use crate::sim::{KillCause, Run};

/// A row for each queue, with its figures.
pub fn summary(figures: &[Figures]) -> Table<'_> {
    let mut columns = vec![("Queue", Unit::Text)];
    columns.extend(FIGURES.map(|(title, unit, _)| (title, unit)));
    Table::new(&columns, figures.len(), |index| {
        queue_row(
            &figures[index],
            &mut FIGURES.iter().map(|(_, _, read)| Cell::number(read(&figures[index]))),
        )
    })
}

/// A row for each queue in which apps waited, and a column for each reason that occurred.
pub fn waiting(figures: &[Figures]) -> Table<'_> {
    let occurred = |&reason: &usize| figures.first().is_some_and(|root| root.waiting_s[reason] > 0);
    let reasons: Vec<usize> = (0..WAITS.len()).filter(occurred).collect();
    let waited: Vec<&Figures> = figures.iter().filter(|of| longest(&of.waiting_s).is_some()).collect();
    let mut columns = vec![("Queue", Unit::Text)];
    columns.extend(reasons.iter().map(|&reason| (WAITS[reason].1, Unit::Duration)));
    Table::new(&columns, waited.len(), move |index| {
        let seconds = reasons.iter().map(|&reason| waited[index].waiting_s[reason] as f64);
        queue_row(waited[index], &mut seconds.map(|seconds| Cell::number((seconds > 0.0).then_some(seconds))))
    })
}

fn queue_row(of: &Figures, cells: &mut dyn Iterator<Item = Cell>) -> Row {
    let mut row = vec![Cell::text(short_path(&of.path))];
    row.extend(cells);
    (Some(Selection::Queue(of.path.clone())), row)
}

/// The rows that a table over time keeps within, when it is saved.
pub const MOST_TIMED_ROWS: usize = 200_000;

/// A row for each stretch of a plot's grid.
pub fn plot(plot: Plot) -> Table<'static> {
    let names: Vec<String> = plot.lines.iter().map(|line| line.name.clone()).collect();
    let mut columns = vec![("Time", Unit::Clock)];
    columns.extend(names.iter().map(|name| (name.as_str(), plot.unit)));
    Table::new(&columns, plot.grid.count(), move |index| (None, plot_cells(&plot, index)))
}

fn plot_cells(plot: &Plot, index: usize) -> Vec<Cell> {
    let mut cells = vec![Cell::Number(plot.grid.span(index).0.into())];
    cells.extend(plot.lines.iter().map(|line| Cell::number(line.value(index))));
    cells
}

/// A row for each of `queues` in each stretch of the grid. `track` gives a queue's plot.
pub fn tracks<'a>(track: impl Fn(usize) -> Plot + 'a, queues: Vec<usize>) -> Table<'a> {
    let root = track(0);
    let mut columns = vec![("Queue", Unit::Text), ("Time", Unit::Clock)];
    columns.extend(root.lines.iter().map(|line| (line.name.as_str(), root.unit)));
    let points = root.grid.count();
    // Rows are mostly read in order, so one queue's track serves many.
    let latest = RefCell::new((0, root.clone()));
    Table::new(&columns, queues.len() * points, move |index| {
        let (queue, mut latest) = (queues[index / points], latest.borrow_mut());
        if latest.0 != queue {
            *latest = (queue, track(queue));
        }
        let mut cells = plot_cells(&latest.1, index % points);
        cells.insert(0, Cell::text(short_path(&latest.1.title)));
        (Some(Selection::Queue(latest.1.title.clone())), cells)
    })
}

const APP_COLUMNS: &[(&str, Unit)] = &[
    ("App", Unit::Text),
    ("User", Unit::Text),
    ("Queue", Unit::Text),
    ("Submitted", Unit::Clock),
    ("AM started", Unit::Clock),
    ("Wait", Unit::Duration),
    ("Ended", Unit::Clock),
    ("Outcome", Unit::Text),
    ("Time waiting", Unit::Duration),
    ("Main reason for waiting", Unit::Text),
    ("Memory held", Unit::MemoryMbSeconds),
    ("Cause", Unit::Text),
];

/// A row for each of `apps`, by place in `Run::apps`.
pub fn apps(run: &Run, apps: Vec<usize>) -> Table<'_> {
    Table::new(APP_COLUMNS, apps.len(), move |index| {
        let app = &run.apps[apps[index]];
        let (end, waiting_s) = (app.end.as_ref(), seconds_by_reason(app, run.until_s));
        let cells = vec![
            Cell::text(&app.name),
            Cell::text(&run.users[app.user.index()]),
            Cell::text(short_path(queue_of(run, app))),
            Cell::Number(app.submit_s.into()),
            Cell::number(app.am_s),
            Cell::number(app.queue.map(|_| first_wait_s(app, run.until_s))),
            Cell::number(end.map(|end| end.at_s)),
            Cell::text(outcome_name(app.outcome())),
            Cell::Number(waiting_s.iter().sum::<u64>() as f64),
            Cell::text(main_wait([app], run.until_s).map_or("", |(wait, _)| wait_name(wait))),
            Cell::Number(app.memory_mb_seconds as f64),
            Cell::text(end.map_or("", |end| &end.cause)),
        ];
        (Some(Selection::App(app.name.clone())), cells)
    })
}

/// The table of `apps` with one more column: the end of each app's namesake in the `pinned` run.
pub fn with_pinned_ends<'a>(table: Table<'a>, run: &'a Run, apps: Vec<usize>, pinned: &'a Run) -> Table<'a> {
    let ends: BTreeMap<&str, _> =
        pinned.apps.iter().filter_map(|app| Some((app.name.as_str(), app.end.as_ref()?.at_s))).collect();
    let columns = [APP_COLUMNS, &[("Ended when pinned", Unit::Clock)]].concat();
    Table::new(&columns, table.len, move |index| {
        let (subject, mut cells) = table.row(index);
        cells.push(Cell::number(ends.get(run.apps[apps[index]].name.as_str()).copied()));
        (subject, cells)
    })
}

const KILL_COLUMNS: &[(&str, Unit)] = &[
    ("Time", Unit::Clock),
    ("Cause", Unit::Text),
    ("App", Unit::Text),
    ("Queue", Unit::Text),
    ("Node", Unit::Text),
    ("Container", Unit::Text),
    ("Memory", Unit::MemoryMb),
    ("Vcores", Unit::Count),
    ("Run time", Unit::Duration),
    ("Exit code and details", Unit::Text),
];

/// A row for each container that was killed or lost, by place in `Run::kills`.
pub fn kills(run: &Run, kills: Range<usize>) -> Table<'_> {
    Table::new(KILL_COLUMNS, kills.len(), move |row| {
        let index = kills.start + row;
        let kill = &run.kills[index];
        let app = &run.apps[kill.app.index()];
        let cells = vec![
            Cell::Number(kill.at_s.into()),
            Cell::text(cause_name(kill.cause)),
            Cell::text(&app.name),
            Cell::text(short_path(queue_of(run, app))),
            Cell::text(&run.nodes[kill.node.index()].name),
            Cell::text(if kill.is_am { "AM" } else { app.container_noun() }),
            Cell::Number(kill.memory_mb.into()),
            Cell::Number(kill.vcores.into()),
            Cell::Number((kill.at_s - kill.started_s).into()),
            Cell::Text(exit_text(kill.cause)),
        ];
        (Some(Selection::Kill(index as u32)), cells)
    })
}

fn exit_text(cause: KillCause) -> String {
    let Exit(status) = match cause {
        KillCause::Memory(numbers) => return numbers.to_string(),
        KillCause::Preempted => Exit::PREEMPTED,
        KillCause::NodeLost => Exit::ABORTED,
        KillCause::AmLost => Exit::ORPHANED,
        KillCause::ForMaps => Exit::SIGTERM,
    };
    format!("Exit {status}")
}

pub fn cause_name(cause: KillCause) -> &'static str {
    match cause {
        KillCause::Preempted => "preempted",
        KillCause::Memory(_) => "over memory",
        KillCause::ForMaps => "killed for maps",
        KillCause::NodeLost => "node left",
        KillCause::AmLost => "ended with its ApplicationMaster",
    }
}
