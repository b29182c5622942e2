//! Allocation stacked by user, team or app, in the whole cluster or in one queue.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::plot::{ALWAYS, Form, Line, Plot, Tint, marks, peak, stack_peak};
use super::queues::{BANDS, allocation, runs_under};
use super::user_limit::{self, LimitLine};
use crate::analysis::series::{Grid, RunView, short_path};
use crate::analysis::table::Unit;
use crate::scenario::link::Selection;
use crate::scenario::units::plural;
use crate::scenario::{Chart, Scenario, StackBy};
use crate::sim::{Holdings, Run, Steps};

/// A user, a team or an app, with what each of its apps holds in the partitions in scope.
struct Holder<'a> {
    name: &'a str,
    /// Places in `Run::apps`.
    apps: Vec<usize>,
    held: Vec<&'a Steps<i64>>,
}

/// The chart of allocation as `chart` asks for it. It is by queue for a run that was recorded without holdings.
pub fn stacked(run_view: &RunView, scenario: &Scenario, chart: &Chart) -> Option<Plot> {
    let (run, by) = (run_view.run, chart.stack_by);
    let whole = allocation(run_view)?;
    let Some(holdings) = run.holdings.as_ref().filter(|_| by != StackBy::Queue && !run.queues.is_empty())
    else {
        return Some(whole);
    };
    let found = find_queue(run, &chart.queue);
    let queue = found.unwrap_or(0);
    let mut holders = holders(run_view, holdings, scenario, by, queue);
    let (mut limit, mut notes) = (None, Vec::new());
    if found.is_none() {
        notes.push(format!("This run has no queue “{}”, so all queues are shown.", chart.queue));
    }
    if by == StackBy::User {
        match user_limit::line(run_view, holdings, scenario, queue) {
            Ok(LimitLine { leaf, line, notes: of_line }) => {
                // The line is measured from the floor, so the users whom it limits are stacked first.
                holders.sort_by_key(|holder| !holder.apps.iter().any(|&app| runs_under(run, app, leaf)));
                if holders
                    .iter()
                    .filter(|holder| holder.apps.iter().any(|&app| runs_under(run, app, leaf)))
                    .count()
                    > 1
                {
                    notes.push(
                        "The limit is for each user, so compare it with the thickness of each band."
                            .to_owned(),
                    );
                }
                limit = Some(line);
                notes.extend(of_line);
            }
            Err(note) => notes.extend(note),
        }
    }
    let mut lines = bands(run_view, &holders, by);
    let plot = match queue {
        0 => {
            lines.extend(whole.lines.iter().filter(|line| line.form != Form::Band).cloned().chain(limit));
            let top = lines.iter().map(Line::peak).fold(stack_peak(&lines), f64::max);
            Plot { top, lines, ..whole }
        }
        _ => Plot { events: whole.events, ..in_queue(run_view, queue, lines, limit) },
    };
    let place =
        if queue == 0 { String::new() } else { format!(" in {}", short_path(&run.queues[queue].path)) };
    Some(Plot { title: format!("Allocation by {}{place}", by.noun()), note: notes.join(" "), ..plot })
}

/// The place of the queue with this path, or of the first whose path ends so. No name stands for root.
fn find_queue(run: &Run, name: &str) -> Option<usize> {
    let name = if name.is_empty() { "root" } else { name };
    let find = |is_it: &dyn Fn(&str) -> bool| run.queues.iter().rposition(|queue| is_it(&queue.path));
    find(&|path| path == name)
        .or_else(|| find(&|path| short_path(path) == name))
        .or_else(|| run.queues.iter().position(|queue| queue.path.ends_with(&format!(".{name}"))))
}

/// Those with apps in `queue` or below it, in the order of their first submissions.
fn holders<'a>(
    run_view: &RunView<'a>,
    holdings: &'a Holdings,
    scenario: &'a Scenario,
    by: StackBy,
    queue: usize,
) -> Vec<Holder<'a>> {
    let run = run_view.run;
    let (mut holders, mut places, mut place_of_app) =
        (Vec::new(), BTreeMap::new(), vec![None; run.apps.len()]);
    for (index, app) in run.apps.iter().enumerate().filter(|(index, _)| runs_under(run, *index, queue)) {
        let name = match by {
            StackBy::User => &run.users[app.user.index()],
            StackBy::Team => run.team_of(scenario, app),
            _ => &app.name,
        };
        let place = *places.entry(name).or_insert_with(|| {
            holders.push(Holder { name, apps: Vec::new(), held: Vec::new() });
            holders.len() - 1
        });
        holders[place].apps.push(index);
        place_of_app[index] = Some(place);
    }
    for ((app, partition), series) in &holdings.apps {
        if let Some(place) = place_of_app[app.index()].filter(|_| run_view.sees_partition(partition.index()))
        {
            holders[place].held.extend(series.0.get(run_view.kind));
        }
    }
    holders
}

/// A band for each holder or, if they are many, for those that hold most in the window, and one for the rest.
fn bands(run_view: &RunView, holders: &[Holder], by: StackBy) -> Vec<Line> {
    let grid = run_view.grid;
    let mut named: BTreeSet<usize> = (0..holders.len()).collect();
    let mut others = Vec::new();
    if holders.len() > BANDS {
        let mut ranks: Vec<_> = holders.iter().map(|holder| Reverse(area(holder, grid))).zip(0..).collect();
        ranks.retain(|rank| rank.0.0 > 0);
        ranks.sort_unstable();
        let most = if ranks.len() > BANDS { BANDS - 1 } else { ranks.len() };
        named = ranks[..most].iter().map(|rank| rank.1).collect();
        others = ranks[most..].iter().map(|rank| rank.1).collect();
    }
    // The leaves have the palette's first colours, which would be taken for theirs here.
    let first_color = run_view.run.queues.iter().filter(|queue| queue.is_leaf).count();
    let band = |(place, index): (usize, usize)| {
        let Holder { name, held, .. } = &holders[index];
        let line =
            Line::new(name, Form::Band, Tint::Series(first_color + place), grid.means(held.iter().copied()));
        Line { subject: (by == StackBy::App).then(|| Selection::App((*name).to_owned())), ..line }
    };
    let mut lines: Vec<Line> = named.into_iter().enumerate().map(band).collect();
    if !others.is_empty() {
        let held = others.iter().flat_map(|&index: &usize| holders[index].held.iter().copied());
        let name = plural(others.len() as u64, &format!("other {}", by.noun()));
        lines.push(Line::new(&name, Form::Band, Tint::Grey, grid.means(held)));
    }
    lines
}

/// What a holder holds, summed over the seconds of a grid.
fn area(holder: &Holder, grid: Grid) -> i64 {
    let of_steps = |steps: &&Steps<i64>| {
        let ends = steps.points.iter().skip(1).map(|next| next.0).chain([grid.end_s]);
        let stretch = |(&(from_s, value), end_s): (&(u32, i64), u32)| {
            value * i64::from(end_s.min(grid.end_s).saturating_sub(from_s.max(grid.from_s)))
        };
        steps.points.iter().zip(ends).map(stretch).sum::<i64>()
    };
    holder.held.iter().map(of_steps).sum()
}

/// The bands of one queue, under its own limits.
fn in_queue(run_view: &RunView, queue: usize, mut lines: Vec<Line>, limit: Option<Line>) -> Plot {
    let run = run_view.run;
    let reserved = run_view.queues(&[queue], |track| &track.reserved);
    if peak(&reserved) > 0.0 {
        lines.push(Line::new("Reserved", Form::HatchedBand, Tint::Grey, reserved));
    }
    let guarantee = if run.is_fair { "Steady fair share" } else { "Guarantee" };
    lines.push(Line::new(
        guarantee,
        Form::Dashed,
        Tint::Ink,
        run_view.queues(&[queue], |track| &track.guarantee),
    ));
    let needed = lines.iter().chain(&limit).map(Line::peak).fold(stack_peak(&lines), f64::max);
    let maximum =
        Line::new("Maximum", Form::Solid, Tint::Ink, run_view.queues(&[queue], |track| &track.maximum));
    // A maximum that is many times the use would flatten the rest.
    let top = if maximum.peak() <= needed * 4.0 { needed.max(maximum.peak()) } else { needed };
    lines.extend([maximum].into_iter().chain(limit));
    Plot {
        top,
        marks: marks(run_view, ALWAYS, &|app| runs_under(run, app, queue)),
        ..Plot::new("", Unit::of_resource(run_view.kind), run_view.grid, lines)
    }
}
