//! The charts of what queues hold.

use super::modelled;
use super::plot::{ALWAYS, Form, Line, Plot, Tint, marks, peak, stack_peak};
use crate::analysis::series::{RunView, matches, outline, short_path};
use crate::analysis::table::Unit;
use crate::scenario::units::plural;
use crate::sim::{QueueRecord, Run};

/// The most bands in the stack. Beyond it the smallest queues share one.
pub(super) const BANDS: usize = 12;
/// With more leaves, each would be a sliver, so the queues under root are stacked in their place.
const MOST_LEAVES: usize = 48;

/// What each leaf holds, stacked up to the cluster's size.
pub fn allocation(run_view: &RunView) -> Option<Plot> {
    let run = run_view.run;
    let (named, others) = bands(run, run_view.kind);
    let band = |queue: usize| {
        let path = &run.queues[queue].path;
        let used = run_view.queues(&[queue], |track| &track.used);
        Line::new(short_path(path), Form::Band, Tint::Queue(path.clone()), used)
    };
    let mut lines: Vec<Line> = named.into_iter().map(band).collect();
    if !others.is_empty() {
        let name = plural(others.len() as u64, "other queue");
        lines.push(Line::new(&name, Form::Band, Tint::Grey, run_view.queues(&others, |track| &track.used)));
    }
    let reserved = run_view.queues(&[0], |track| &track.reserved);
    if peak(&reserved) > 0.0 {
        lines.push(Line::new("Reserved", Form::HatchedBand, Tint::Grey, reserved));
    }
    // A cluster reports neither vcores nor partitions over time.
    if run_view.kind == 0
        && (run_view.partition.is_none() || run.partitions.len() == 1)
        && !run.observed_mb.points.is_empty()
    {
        let name = if run.observed_has_means { "Observed (app averages)" } else { "Observed" };
        lines.push(Line::new(name, Form::Dotted, Tint::Strong, run_view.grid.means([&run.observed_mb])));
    }
    let whole = if run_view.partition.is_some() { "Partition size" } else { "Cluster size" };
    lines.push(Line::new(whole, Form::Solid, Tint::Ink, run_view.size()));
    let plot = Plot::new("Allocation by queue", Unit::of_resource(run_view.kind), run_view.grid, lines);
    Some(Plot {
        marks: marks(run_view, ALWAYS, &|_| true),
        events: modelled::deadlock_events(run_view),
        ..plot
    })
}

/// The queues with a band of their own, and the rest.
fn bands(run: &Run, kind: usize) -> (Vec<usize>, Vec<usize>) {
    let outline = outline(run);
    let listed = |is_listed: &dyn Fn(&QueueRecord) -> bool| {
        Vec::from_iter(outline.iter().copied().filter(|&queue| is_listed(&run.queues[queue])))
    };
    let leaves = listed(&|queue| queue.is_leaf);
    let tops = listed(&|queue| queue.parent.is_some_and(|parent| parent.index() == 0));
    let queues = if leaves.len() > MOST_LEAVES && tops.len() > 1 { tops } else { leaves };
    if queues.len() <= BANDS {
        return (queues, Vec::new());
    }
    let rank = |queue: usize| (-run.queues[queue].used_seconds.0[kind], queue);
    let mut ranks: Vec<_> = queues.iter().map(|&queue| rank(queue)).collect();
    ranks.sort();
    queues.into_iter().partition(|&queue| rank(queue) < ranks[BANDS - 1] && rank(queue).0 < 0)
}

/// The queues that have a track and whose path holds `filter`, in the order of an outline, but
/// with those that never held or wanted anything last.
pub fn tracked_queues(run: &Run, filter: &str) -> Vec<usize> {
    let is_busy = |&queue: &usize| {
        let series = run.queues[queue].tracks.iter().flat_map(|track| [&track.used, &track.pending]);
        series.flat_map(|series| &series.0).any(|steps| !steps.points.is_empty())
    };
    let listed = outline(run).into_iter().skip(1).filter(|&queue| matches(&run.queues[queue].path, filter));
    let (busy, idle): (Vec<usize>, Vec<usize>) = listed.partition(is_busy);
    [busy, idle].concat()
}

/// One queue's use and demand against its guarantee and maximum. The title is its path.
pub fn track(run_view: &RunView, queue: usize) -> Plot {
    let path = &run_view.run.queues[queue].path;
    let own = || Tint::Queue(path.clone());
    let guarantee = if run_view.run.is_fair { "Steady fair share" } else { "Guarantee" };
    let mut lines = vec![
        Line::new("Used", Form::Band, own(), run_view.queues(&[queue], |track| &track.used)),
        Line::new("Reserved", Form::HatchedBand, own(), run_view.queues(&[queue], |track| &track.reserved)),
        Line::new("Pending", Form::PaleBand, own(), run_view.queues(&[queue], |track| &track.pending)),
        Line::new(guarantee, Form::Dashed, Tint::Ink, run_view.queues(&[queue], |track| &track.guarantee)),
        Line::new("Maximum", Form::Solid, Tint::Ink, run_view.queues(&[queue], |track| &track.maximum)),
    ];
    if run_view.run.is_fair {
        let share = run_view.queues(&[queue], |track| &track.fair_share);
        lines.push(Line::new("Instantaneous fair share", Form::Dotted, Tint::Strong, share));
    }
    // Demand may be many clusters, and a maximum many times the use. Neither should flatten the rest.
    let (held, wanted, maximum) = (stack_peak(&lines[..2]), stack_peak(&lines), lines[4].peak());
    let share = lines[3].peak().max(lines.get(5).map_or(0.0, Line::peak));
    let needed = held.max(share).max(wanted.min(maximum));
    let top = if maximum <= needed * 4.0 { needed.max(maximum) } else { needed };
    let marks = marks(run_view, ALWAYS, &|app| runs_under(run_view.run, app, queue));
    Plot {
        top: if top > 0.0 { top } else { wanted },
        marks,
        ..Plot::new(path, Unit::of_resource(run_view.kind), run_view.grid, lines)
    }
}

pub(super) fn runs_under(run: &Run, app: usize, queue: usize) -> bool {
    run.apps[app].queue.is_some_and(|leaf| run.lineage(leaf).any(|above| above.index() == queue))
}
