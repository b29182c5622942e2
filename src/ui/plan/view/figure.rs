//! An answer's picture: cost against a goal, a curve, or a heat map. It is made of plain elements, so that it
//! fits any width, prints, and is saved with the report.

use std::sync::Arc;

use leptos::prelude::*;

use super::planner::Planner;
use super::table::{grid, heading, open_button};

use crate::analysis::plan::inquiry::Axis;
use crate::ui::plan::answer::Answer;
use crate::ui::plan::chart::{Chart, Mark, Metric};
use crate::ui::plan::row::Row;
use crate::ui::plan::settings::label;
use crate::ui::widgets::{SelectField, boxed, text};

pub fn figure(planner: Planner, answer: Arc<Answer>) -> AnyView {
    // A search has the cost across, and so offers only the goals.
    let metrics = answer.goals().len() + usize::from(answer.inquiry.space.is_none());
    let options: Vec<_> =
        (0..metrics).map(|place| (place.to_string(), Metric::new(&answer, place).title())).collect();
    let chosen = RwSignal::new("0".to_owned());
    let picture = move || {
        let place = chosen.read().parse().unwrap_or(0);
        let title = text("paper-only figure-title", &Metric::new(&answer, place).title());
        let picture = match answer.inquiry.question.axes() {
            [across, down] => heat_map(planner, &answer, place, across, down),
            _ => plot(planner, &answer, place),
        };
        vec![title, picture]
    };
    let choice =
        view! { <SelectField label="Plot" value=chosen options on_change=move |place| chosen.set(place) /> };
    boxed("stack", vec![boxed("screen-only gauge", vec![choice.into_any()]), picture.into_any()])
}

fn percent(fraction: f64) -> String {
    format!("{}%", (fraction * 1000.0).round() / 10.0)
}

/// Something at a place in the plot.
fn placed(class: &'static str, (x, y): (f64, f64), label: &str) -> AnyView {
    view! { <span class=class style:left=percent(x) style:bottom=percent(y)>{label.to_owned()}</span> }
        .into_any()
}

fn plot(planner: Planner, answer: &Arc<Answer>, place: usize) -> AnyView {
    let metric = Metric::new(answer, place);
    let (chart, is_search) = (Chart::new(answer, metric), answer.inquiry.space.is_some());
    let readout =
        RwSignal::new("Point at a mark for its figures. A click opens it beside today's run.".to_owned());
    let mut parts: Vec<_> = chart.y_ticks.iter().map(|(y, tick)| placed("y-tick", (0.0, *y), tick)).collect();
    parts.extend(chart.y_ticks.iter().map(|(y, _)| placed("rule", (0.0, *y), "")));
    parts.extend(chart.x_ticks.iter().map(|(x, tick)| placed("x-tick", (*x, 0.0), tick)));
    parts.extend(chart.bound.map(|y| placed("rule bound", (0.0, y), "goal")));
    let corners = chart.marks.iter().filter(|mark| mark.is_on_line);
    let points: String = corners.map(|mark| format!("{},{} ", mark.x, 1.0 - mark.y)).collect();
    parts.push(
        view! { <svg viewBox="0 0 1 1" preserveAspectRatio="none"><polyline points=points /></svg> }
            .into_any(),
    );
    parts.extend(chart.marks.iter().map(|at| mark(planner, answer, at, place, readout)));
    let mut key =
        vec![text("plot-key good", "Meets all goals"), text("plot-key hollow danger", "Misses one")];
    key.extend(
        chart
            .marks
            .iter()
            .any(|mark| mark.is_off_scale)
            .then(|| text("plot-key off-scale danger", "Off the scale, or never")),
    );
    key.extend(is_search.then(|| text("plot-key frontier", "Best result found at each cost")));
    view! {
        <div class="plan-plot" role="img" aria-label=format!("{} against {}", metric.title(), chart.x_title)>{parts}</div>
        {text("small muted x-title", &chart.x_title)}
        {boxed("row small", key)}
        <p class="small muted screen-only readout">{readout}</p>
    }
    .into_any()
}

fn mark(
    planner: Planner,
    answer: &Arc<Answer>,
    mark: &Mark,
    place: usize,
    readout: RwSignal<String>,
) -> AnyView {
    let (index, row) = (mark.row, &answer.rows[mark.row]);
    let (is_best, is_today) = (index == 0 && answer.listed > 0, row.candidate.is_empty());
    let classes = [
        (true, if row.assessment.is_met { "mark good" } else { "mark hollow danger" }),
        (mark.is_off_scale, " off-scale"),
        (is_best, " best"),
        (is_today, " today"),
    ];
    let class: String = classes.into_iter().filter(|class| class.0).map(|class| class.1).collect();
    let name = if is_best || is_today { row.name.clone() } else { String::new() };
    let (pointed, clicked) = (answer.clone(), answer.clone());
    let point = move |_| readout.set(describe(&pointed, &pointed.rows[index], place));
    let open = move |_| planner.open_row(&clicked, &clicked.rows[index]);
    view! {
        <span class=class style:left=percent(mark.x) style:bottom=percent(mark.y) on:pointerenter=point on:click=open><b>{name}</b></span>
    }
    .into_any()
}

fn describe(answer: &Answer, row: &Row, place: usize) -> String {
    let mut parts = vec![row.name.clone()];
    parts.extend(answer.lines(row));
    if place < answer.goals().len() {
        parts.push(Metric::new(answer, place).text(row, true));
    }
    parts.push(format!("{} a month", row.show_cost()));
    parts.join(" · ")
}

fn heat_map(planner: Planner, answer: &Arc<Answer>, place: usize, across: &Axis, down: &Axis) -> AnyView {
    let metric = Metric::new(answer, place);
    let values: Vec<_> = answer.rows.iter().filter_map(|row| metric.value(row)).collect();
    let (least, most) =
        values.iter().fold((f64::MAX, 0.0_f64), |(least, most), &x| (least.min(x), most.max(x)));
    let cell = |index: usize| {
        let row = &answer.rows[index];
        let heat = metric.value(row).map_or(1.0, |value| (value - least) / (most - least).max(1e-9));
        let class = if row.assessment.is_met { "met" } else { "missed" };
        let button = open_button(planner, answer, index, class, metric.text(row, false));
        view! { <td style=("--heat", heat.to_string())>{button}</td> }.into_any()
    };
    let line = |(first, value): (usize, &String)| {
        let cells = (first..answer.rows.len()).take(across.1.len()).map(cell);
        [heading("row", value.clone().into_any())].into_iter().chain(cells).collect()
    };
    let rows = (0..answer.rows.len()).step_by(across.1.len()).zip(&down.1).map(line).collect();
    let today = &answer.inquiry.today;
    let headings = [&[label(today, &down.0)][..], &across.1].concat();
    let key = vec![
        text("met", "Meets all goals"),
        text("missed", "Misses one"),
        text("muted", "A stronger colour is a higher figure."),
    ];
    vec![
        text("small muted x-title", &label(today, &across.0)),
        grid("heat-map", "Heat map", &headings, rows),
        boxed("row small heat-key", key),
    ]
    .into_any()
}
