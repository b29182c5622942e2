//! The charts of real use, and of nodes and their cost. Each gives none if it has nothing to show.

use super::change_name;
use crate::analysis::plots::{ALWAYS, Form, Line, Plot, Tint, marks};
use crate::analysis::series::{Lens, hundredths};
use crate::analysis::table::Unit;
use crate::compact;
use crate::scenario::Seconds;
use crate::scenario::units::plural;
use crate::sim::{GroupRecord, RealUse, Steps};

/// Pools take their colours from past those of the first queues.
const FIRST_POOL_COLOR: usize = 4;

/// One part of the real use of the partitions in scope, summed and divided by `per`.
fn real(lens: &Lens, part: fn(&RealUse) -> &Steps<i64>, per: f64) -> Vec<f64> {
    let seen =
        lens.run.modelled.real.iter().enumerate().filter(|(partition, _)| lens.sees_partition(*partition));
    lens.grid
        .means(seen.map(|(_, real)| part(real)))
        .into_iter()
        .map(|value| hundredths(value / per))
        .collect()
}

fn has_any(lens: &Lens, part: fn(&RealUse) -> &Steps<i64>) -> bool {
    lens.run.modelled.real.iter().any(|real| !part(real).points.is_empty())
}

/// What all queues were granted of the resource at `kind`.
fn granted(lens: &Lens, kind: usize) -> Vec<f64> {
    Lens { kind, ..*lens }.queues(&[0], |track| &track.used)
}

pub fn memory(lens: &Lens) -> Option<Plot> {
    has_any(lens, |real| &real.resident_mb).then(|| {
        let lines = vec![
            Line::new("Really used", Form::Band, Tint::Grey, real(lens, |real| &real.resident_mb, 1.0)),
            Line::new("Granted", Form::Dotted, Tint::Strong, granted(lens, 0)),
            Line::new("Offered", Form::Solid, Tint::Ink, Lens { kind: 0, ..*lens }.size()),
            Line::new("Machines' RAM", Form::Dashed, Tint::Danger, real(lens, |real| &real.machine_mb, 1.0)),
        ];
        Plot {
            marks: marks(lens, ALWAYS, &|_| true),
            ..Plot::new("Real memory (modelled)", Unit::MemoryMb, lens.grid, lines)
        }
    })
}

pub fn cpu(lens: &Lens) -> Option<Plot> {
    has_any(lens, |real| &real.wanted_millicores).then(|| {
        let (busy, mut short) =
            (real(lens, |real| &real.millicores, 1000.0), real(lens, |real| &real.wanted_millicores, 1000.0));
        short
            .iter_mut()
            .zip(&busy)
            .for_each(|(wanted, busy)| *wanted = hundredths((*wanted - busy).max(0.0)));
        let lines = vec![
            Line::new("Cores busy", Form::Band, Tint::Grey, busy),
            Line::new("Wanted, not had", Form::PaleBand, Tint::Grey, short),
            Line::new("Vcores granted", Form::Dotted, Tint::Strong, granted(lens, 1)),
            Line::new(
                "Machines' cores",
                Form::Solid,
                Tint::Ink,
                real(lens, |real| &real.machine_millicores, 1000.0),
            ),
        ];
        // Demand may be many machines, and should not flatten the rest.
        let most = lines[2].peak().max(lines[3].peak()) * 2.0;
        let plot = Plot::new("Real CPU beside vcores (modelled)", Unit::Count, lens.grid, lines);
        Plot { top: plot.top.min(most), ..plot }
    })
}

/// The groups in scope, each with its place in the scenario.
fn groups<'a>(lens: &Lens<'a>) -> impl Iterator<Item = (usize, &'a GroupRecord)> {
    lens.run
        .modelled
        .groups
        .iter()
        .enumerate()
        .filter(|(_, group)| lens.sees_partition(group.partition.index()))
}

/// Each group's nodes, with what happened to them.
pub fn nodes(lens: &Lens) -> Option<Plot> {
    let modelled = &lens.run.modelled;
    modelled.group_changes.first()?;
    let mut lines = Vec::new();
    for (index, group) in groups(lens) {
        let mut live = lens.grid.means(&group.paid);
        live.iter_mut()
            .zip(lens.grid.means([&group.starting]))
            .for_each(|(paid, starting)| *paid = hundredths(*paid - starting));
        lines.push(Line::new(&group.name, Form::Band, Tint::Series(FIRST_POOL_COLOR + index), live));
    }
    if groups(lens).any(|(_, group)| !group.starting.points.is_empty()) {
        lines.push(Line::new(
            "Starting",
            Form::HatchedBand,
            Tint::Grey,
            lens.grid.means(groups(lens).map(|(_, group)| &group.starting)),
        ));
    }
    let mut events: Vec<(Seconds, String)> = Vec::new();
    for change in &modelled.group_changes {
        let (group, stretch) = (&modelled.groups[change.group as usize], lens.grid.index(change.at_s));
        match events.last_mut() {
            _ if stretch.is_none() || !lens.sees_partition(group.partition.index()) => {}
            Some((at_s, text)) if lens.grid.index(*at_s) == stretch => {
                text.push_str(if text.ends_with(", …") { "" } else { ", …" });
            }
            _ => events.push((
                change.at_s,
                format!("{}: {} {}", group.name, plural(change.nodes, "node"), change_name(change.change)),
            )),
        }
    }
    Some(Plot { events, ..Plot::new("Nodes by pool", Unit::Count, lens.grid, lines) })
}

/// What has been spent by each moment, where that is no straight line.
pub fn cost(lens: &Lens) -> Option<Plot> {
    lens.run.modelled.group_changes.first()?;
    let line = |(index, group): (usize, &GroupRecord)| {
        let mut spent = group.cost(lens.grid.from_s)?;
        let counts = [0, 1].map(|kind| lens.grid.means([&group.paid[kind]]));
        let values = (0..lens.grid.count()).map(|stretch| {
            let (from_s, end_s) = lens.grid.span(stretch);
            let per_hour: f64 =
                (0..2).map(|kind| counts[kind][stretch] * group.prices[kind].unwrap_or(0.0)).sum();
            spent += per_hour * f64::from(end_s.min(lens.run.until_s) - from_s) / 3600.0;
            (spent * 10_000.0).round() / 10_000.0
        });
        Some(Line::new(&group.name, Form::Band, Tint::Series(FIRST_POOL_COLOR + index), values.collect()))
    };
    let lines: Vec<Line> = groups(lens).filter_map(line).collect();
    (!lines.is_empty()).then(|| Plot::new("Cost so far", Unit::Dollars, lens.grid, lines))
}

/// When deadlocks began and were broken, for the chart of allocation.
pub fn deadlock_events(lens: &Lens) -> Vec<(Seconds, String)> {
    let deadlocks = lens.run.modelled.deadlocks.iter();
    let edges = deadlocks
        .flat_map(|deadlock| [(Some(deadlock.from_s), "Deadlock"), (deadlock.until_s, "Deadlock broken")]);
    let mut events: Vec<_> = edges.filter_map(|(at_s, text)| Some((at_s?, text.to_owned()))).collect();
    events.retain(|event| lens.grid.index(event.0).is_some());
    compact::sort_by_key(&mut events, |event| event.0);
    events
}
