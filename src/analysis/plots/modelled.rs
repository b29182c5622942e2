//! The charts of real use, and of nodes and their cost. Each gives none if it has nothing to show.

use super::plot::{ALWAYS, Form, Line, Plot, Tint, marks};
use crate::analysis::modelled::change_name;
use crate::analysis::series::{RunView, hundredths};
use crate::analysis::table::Unit;
use crate::scenario::Seconds;
use crate::scenario::units::plural;
use crate::sim::{GroupRecord, RealUse, Steps};

/// Pools take their colours from past those of the first queues.
const FIRST_POOL_COLOR: usize = 4;

/// One part of the real use of the partitions in scope, summed and divided by `per`.
fn real(run_view: &RunView, part: fn(&RealUse) -> &Steps<i64>, per: f64) -> Vec<f64> {
    let seen = run_view
        .run
        .modelled
        .real
        .iter()
        .enumerate()
        .filter(|(partition, _)| run_view.sees_partition(*partition));
    run_view
        .grid
        .means(seen.map(|(_, real)| part(real)))
        .into_iter()
        .map(|value| hundredths(value / per))
        .collect()
}

fn has_any(run_view: &RunView, part: fn(&RealUse) -> &Steps<i64>) -> bool {
    run_view.run.modelled.real.iter().any(|real| !part(real).points.is_empty())
}

/// What all queues were granted of the resource at `kind`.
fn granted(run_view: &RunView, kind: usize) -> Vec<f64> {
    RunView { kind, ..*run_view }.queues(&[0], |track| &track.used)
}

pub fn memory(run_view: &RunView) -> Option<Plot> {
    has_any(run_view, |real| &real.resident_mb).then(|| {
        let lines = vec![
            Line::new("Really used", Form::Band, Tint::Grey, real(run_view, |real| &real.resident_mb, 1.0)),
            Line::new("Granted", Form::Dotted, Tint::Strong, granted(run_view, 0)),
            Line::new("Offered", Form::Solid, Tint::Ink, RunView { kind: 0, ..*run_view }.size()),
            Line::new(
                "Machines' RAM",
                Form::Dashed,
                Tint::Danger,
                real(run_view, |real| &real.machine_mb, 1.0),
            ),
        ];
        Plot {
            marks: marks(run_view, ALWAYS, &|_| true),
            ..Plot::new("Real memory (modelled)", Unit::MemoryMb, run_view.grid, lines)
        }
    })
}

pub fn cpu(run_view: &RunView) -> Option<Plot> {
    has_any(run_view, |real| &real.wanted_millicores).then(|| {
        let (busy, mut short) = (
            real(run_view, |real| &real.millicores, 1000.0),
            real(run_view, |real| &real.wanted_millicores, 1000.0),
        );
        short
            .iter_mut()
            .zip(&busy)
            .for_each(|(wanted, busy)| *wanted = hundredths((*wanted - busy).max(0.0)));
        let lines = vec![
            Line::new("Cores busy", Form::Band, Tint::Grey, busy),
            Line::new("Unmet CPU demand", Form::PaleBand, Tint::Grey, short),
            Line::new("Vcores granted", Form::Dotted, Tint::Strong, granted(run_view, 1)),
            Line::new(
                "Machines' cores",
                Form::Solid,
                Tint::Ink,
                real(run_view, |real| &real.machine_millicores, 1000.0),
            ),
        ];
        // Demand may be many machines, and should not flatten the rest.
        let most = lines[2].peak().max(lines[3].peak()) * 2.0;
        let plot = Plot::new("Real CPU beside vcores (modelled)", Unit::Count, run_view.grid, lines);
        Plot { top: plot.top.min(most), ..plot }
    })
}

/// The groups in scope, each with its place in the scenario.
fn groups<'a>(run_view: &RunView<'a>) -> impl Iterator<Item = (usize, &'a GroupRecord)> {
    run_view
        .run
        .modelled
        .groups
        .iter()
        .enumerate()
        .filter(|(_, group)| run_view.sees_partition(group.partition.index()))
}

/// Each group's nodes, with what happened to them.
pub fn nodes(run_view: &RunView) -> Option<Plot> {
    let modelled = &run_view.run.modelled;
    modelled.group_changes.first()?;
    let mut lines = Vec::new();
    for (index, group) in groups(run_view) {
        let mut live = run_view.grid.means(&group.paid);
        live.iter_mut()
            .zip(run_view.grid.means([&group.starting]))
            .for_each(|(paid, starting)| *paid = hundredths(*paid - starting));
        lines.push(Line::new(&group.name, Form::Band, Tint::Series(FIRST_POOL_COLOR + index), live));
    }
    if groups(run_view).any(|(_, group)| !group.starting.points.is_empty()) {
        lines.push(Line::new(
            "Starting",
            Form::HatchedBand,
            Tint::Grey,
            run_view.grid.means(groups(run_view).map(|(_, group)| &group.starting)),
        ));
    }
    let mut events: Vec<(Seconds, String)> = Vec::new();
    for change in &modelled.group_changes {
        let (group, stretch) = (&modelled.groups[change.group as usize], run_view.grid.index(change.at_s));
        match events.last_mut() {
            _ if stretch.is_none() || !run_view.sees_partition(group.partition.index()) => {}
            Some((at_s, text)) if run_view.grid.index(*at_s) == stretch => {
                text.push_str(if text.ends_with(", …") { "" } else { ", …" });
            }
            _ => events.push((
                change.at_s,
                format!("{}: {} {}", group.name, plural(change.nodes, "node"), change_name(change.change)),
            )),
        }
    }
    Some(Plot { events, ..Plot::new("Nodes by pool", Unit::Count, run_view.grid, lines) })
}

/// What has been spent by each moment, where that is no straight line.
pub fn cost(run_view: &RunView) -> Option<Plot> {
    run_view.run.modelled.group_changes.first()?;
    let line = |(index, group): (usize, &GroupRecord)| {
        let mut spent = group.cost(run_view.grid.from_s)?;
        let counts = [0, 1].map(|kind| run_view.grid.means([&group.paid[kind]]));
        let values = (0..run_view.grid.count()).map(|stretch| {
            let (from_s, end_s) = run_view.grid.span(stretch);
            let per_hour: f64 =
                (0..2).map(|kind| counts[kind][stretch] * group.prices[kind].unwrap_or(0.0)).sum();
            spent += per_hour * f64::from(end_s.min(run_view.run.until_s) - from_s) / 3600.0;
            (spent * 10_000.0).round() / 10_000.0
        });
        Some(Line::new(&group.name, Form::Band, Tint::Series(FIRST_POOL_COLOR + index), values.collect()))
    };
    let lines: Vec<Line> = groups(run_view).filter_map(line).collect();
    (!lines.is_empty()).then(|| Plot::new("Cost so far", Unit::Dollars, run_view.grid, lines))
}

/// When deadlocks began and were broken, for the chart of allocation.
pub fn deadlock_events(run_view: &RunView) -> Vec<(Seconds, String)> {
    let deadlocks = run_view.run.modelled.deadlocks.iter();
    let edges = deadlocks
        .flat_map(|deadlock| [(Some(deadlock.from_s), "Deadlock"), (deadlock.until_s, "Deadlock broken")]);
    let mut events: Vec<_> = edges.filter_map(|(at_s, text)| Some((at_s?, text.to_owned()))).collect();
    events.retain(|event| run_view.grid.index(event.0).is_some());
    events.sort_by_key(|event| event.0);
    events
}
