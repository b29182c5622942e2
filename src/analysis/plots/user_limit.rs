//! The user limit as a line over the users' bands, where one line can stand for it.

use std::collections::BTreeSet;

use super::plot::{Form, Line, Tint};
use super::queues::runs_under;
use crate::analysis::series::{Grid, RunView, hundredths, short_path};
use crate::analysis::waits::spans;
use crate::cluster::{PartitionId, QueueId};
use crate::scenario::{Scenario, Seconds};
use crate::sim::{AppRecord, Holdings, Run, Series, Steps, Wait};

/// Stands for 1 in a mean, which is rounded to hundredths.
const WHOLE: i64 = 1_000_000;

/// The user limit of one leaf in one partition.
pub(super) struct LimitLine {
    pub leaf: usize,
    pub line: Line,
    /// What the line does not say by itself.
    pub notes: Vec<String>,
}

/// The line of the leaf at or below `queue` whose limit matters most. Or why there is none, if that needs saying.
pub(super) fn line(
    run_view: &RunView,
    holdings: &Holdings,
    scenario: &Scenario,
    queue: usize,
) -> Result<LimitLine, Option<String>> {
    let run = run_view.run;
    if run.is_fair {
        return Err(Some("The Fair Scheduler has no user limit.".to_owned()));
    }
    let is_in_scope = |&&(leaf, partition): &&(QueueId, PartitionId)| {
        run_view.sees_partition(partition.index()) && run.lineage(leaf).any(|above| above.index() == queue)
    };
    let limits: Vec<_> = holdings.user_limits.keys().filter(is_in_scope).collect();
    let leaves: BTreeSet<QueueId> = limits.iter().map(|key| key.0).collect();
    let leaf = most_limited(run, &leaves).ok_or(None)?;
    let partition = limits.iter().find(|key| key.0 == leaf).ok_or(None)?.1;

    let users: BTreeSet<_> =
        run.apps.iter().filter(|app| app.queue == Some(leaf)).map(|app| app.user).collect();
    let held = || {
        holdings.apps.keys().filter(|(app, held_in)| {
            users.contains(&run.apps[app.index()].user)
                && run_view.sees_partition(held_in.index())
                && runs_under(run, app.index(), queue)
        })
    };
    if held().any(|(app, _)| run.apps[app.index()].queue != Some(leaf)) {
        return Err(Some("Each queue has its own user limit. Choose a leaf queue to see it.".to_owned()));
    }
    if held().any(|key| key.1 != partition) || limits.iter().any(|key| key.0 == leaf && key.1 != partition) {
        return Err(Some("Each partition has its own user limit. Choose a partition to see it.".to_owned()));
    }
    let (limit, label) =
        (&holdings.user_limits[&(leaf, partition)], &run.partitions[partition.index()].label);
    if run_view.kind >= limit.0.len() {
        return Err(Some(
            "With the default resource calculator, the user limit counts only memory.".to_owned(),
        ));
    }
    let (mut name, mut notes) = ("User limit".to_owned(), Vec::new());
    let path = short_path(&run.queues[leaf.index()].path);
    if leaves.len() > 1 {
        name += &format!(" in {path}");
        notes.push(format!("The user limit is that of {path} only. Choose another queue to see its own."));
    }
    if !label.is_empty() {
        name += &format!(" on {label} nodes");
    }
    if holdings.weighted_leaves.contains(&leaf) {
        name += ", for a weight of 1";
    }
    if limit.0.len() > 1 {
        let note = "With the dominant resource calculator, reaching the limit in any one resource stops a user. \
            If a user stays below the line, look at the other resources.";
        notes.push(note.to_owned());
    }
    if scenario.shared_labels.contains(label) {
        notes.push(
            "Containers that borrow these nodes without asking for their label may exceed the limit."
                .to_owned(),
        );
    }
    let limit = by_dominant_share(limit, &run.partitions[partition.index()].size, run_view.kind);
    let line = Line::new(&name, Form::Limit, Tint::Strong, means_while_set(&limit, run_view.grid));
    Ok(LimitLine { leaf: leaf.index(), line, notes })
}

/// The amount of one resource at which a user is at the `limit`. The dominant resource calculator compares largest
/// shares of the partition, so that is the limit's largest share, whichever resource that is in.
fn by_dominant_share(limit: &Series, size: &Series, kind: usize) -> Steps<i64> {
    if let [memory] = &limit.0[..] {
        return memory.clone();
    }
    let changes = limit.0.iter().chain(&size.0).flat_map(|steps| &steps.points).map(|point| point.0);
    let mut steps = Steps::default();
    for at_s in changes.collect::<BTreeSet<Seconds>>() {
        let (limit, size) = (limit.at(at_s).0, size.at(at_s).0);
        let offered = limit.into_iter().zip(size).filter(|&(_, whole)| whole > 0);
        let amounts =
            offered.map(|(part, whole)| (part as f64 / whole as f64 * size[kind] as f64).round() as i64);
        steps.set(at_s, amounts.max().unwrap_or(0));
    }
    steps
}

/// The leaf whose apps waited longest for the user limit, or else the one with most users, or else the first.
fn most_limited(run: &Run, leaves: &BTreeSet<QueueId>) -> Option<QueueId> {
    let waited_s = |app: &AppRecord| -> u64 {
        let limited = spans(app, run.until_s).filter(|span| span.2 == Wait::UserLimit);
        limited.map(|(from_s, to_s, _)| u64::from(to_s.saturating_sub(from_s))).sum()
    };
    let mut figures = vec![(0, BTreeSet::new()); run.queues.len()];
    for (leaf, app) in run.apps.iter().filter_map(|app| Some((app.queue?, app))) {
        figures[leaf.index()].0 += waited_s(app);
        figures[leaf.index()].1.insert(app.user);
    }
    leaves.iter().rev().copied().max_by_key(|leaf| (figures[leaf.index()].0, figures[leaf.index()].1.len()))
}

/// For each stretch, the mean over the seconds that have a limit, or 0 if none has.
fn means_while_set(limit: &Steps<i64>, grid: Grid) -> Vec<f64> {
    let scaled = |scale: fn(i64) -> i64| {
        grid.means([&Steps {
            points: limit.points.iter().map(|&(at_s, value)| (at_s, scale(value))).collect(),
        }])
    };
    let (sums, shares) = (scaled(|value| value * WHOLE), scaled(|value| value.signum() * WHOLE));
    sums.iter()
        .zip(shares)
        .map(|(sum, share)| if share > 0.0 { hundredths(sum / share) } else { 0.0 })
        .collect()
}
