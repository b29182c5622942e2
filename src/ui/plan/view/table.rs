//! An answer's rows, each with its cost and its goals.

use std::sync::Arc;

use leptos::prelude::*;

use super::planner::Planner;
use crate::analysis::plan::inquiry::Question;
use crate::analysis::plan::{GoalRange, describe, explain, show_cost, show_range};
use crate::scenario::{Goal, units};
use crate::ui::editors::form::paged;
use crate::ui::plan::answer::Answer;
use crate::ui::plan::row::Row;
use crate::ui::widgets::{Disclosure, boxed, text};

/// Every row, folded away. This is the way to a picture's marks by keyboard.
pub fn all_rows(planner: Planner, answer: Arc<Answer>) -> AnyView {
    let body = move || {
        let ((shown, more), answer) = (paged(Signal::stored(answer.rows.len())), answer.clone());
        let rows = move || table(planner, &answer, "Everything that was simulated in full", shown.get());
        vec![rows.into_any(), boxed("row", vec![more])]
    };
    boxed(
        "screen-only",
        vec![view! { <Disclosure title="The chart as a table">{body()}</Disclosure> }.into_any()],
    )
}

/// The first `count` rows.
pub fn table(planner: Planner, answer: &Arc<Answer>, label: &'static str, count: usize) -> AnyView {
    let subject = match answer.inquiry.question {
        Question::Cheapest | Question::Types => "Cluster",
        Question::Losses => "What is lost",
        _ => "Case",
    };
    let mut headings = vec![subject.to_owned()];
    headings.extend(
        answer
            .rows
            .first()
            .into_iter()
            .flat_map(|row| figures(answer, row))
            .map(|figure| figure.0.to_owned()),
    );
    headings.extend(answer.goals().iter().map(describe));
    let row = |(index, row): (usize, &Row)| {
        let mut name = vec![open_button(planner, answer, index, "link", row.name.clone())];
        name.extend(answer.lines(row).iter().chain(&row.assessment.problem).map(|line| text("small", line)));
        let loses_none = answer.inquiry.question == Question::Losses
            && index > 0
            && row.assessment.seeds > 0
            && row.assessment.worst_loss.is_none();
        name.extend(loses_none.then(|| text("small", "This pool has no node at any time in the run.")));
        let mut cells = vec![heading("row", boxed("", name))];
        cells.extend(figures(answer, row).into_iter().map(|(_, figure)| cell(text("figure", &figure))));
        let ranges =
            answer.goals().iter().enumerate().map(|(place, goal)| (goal, row.assessment.goals.get(place)));
        cells.extend(ranges.map(|(goal, range)| {
            cell(range.map_or_else(|| text("", "–"), |range| goal_result(goal, range)))
        }));
        cells
    };
    grid("", label, &headings, answer.rows.iter().enumerate().take(count).map(row).collect())
}

/// The columns before the goals: each one's heading, and this row's figure.
fn figures(answer: &Answer, row: &Row) -> Vec<(&'static str, String)> {
    let owns = answer.inquiry.asked.plan.as_ref().is_some_and(|plan| !plan.owned.is_empty());
    let mut figures = Vec::new();
    match answer.inquiry.question {
        Question::Executors => {
            figures.push(("Unusable memory", row.stranded.map_or("does not fit".to_owned(), units::percent)))
        }
        Question::Losses | Question::Growth => {}
        _ => {
            figures.extend(owns.then(|| {
                (
                    "Added cost per month",
                    show_cost(row.assessment.added_per_month, row.assessment.adds_unpriced_nodes),
                )
            }));
            figures.push(("Total cost per month", row.show_cost()));
        }
    }
    figures
}

fn goal_result(goal: &Goal, range: &GoalRange) -> AnyView {
    let class = match range.worst.is_met {
        _ if range.worst.is_not_due() => "figure muted",
        true => "figure met good",
        false => "figure missed danger",
    };
    boxed("", vec![text(class, &show_range(goal, range)), text("small muted", &explain(range))])
}

/// A button that opens a row.
pub fn open_button(
    planner: Planner,
    answer: &Arc<Answer>,
    index: usize,
    class: &'static str,
    label: String,
) -> AnyView {
    let (title, answer) = (format!("Open {} beside today's run", answer.rows[index].name), answer.clone());
    view! { <button type="button" class=class title=title on:click=move |_| planner.open_row(&answer, &answer.rows[index])>{label}</button> }.into_any()
}

pub fn heading(scope: &'static str, content: AnyView) -> AnyView {
    view! { <th scope=scope>{content}</th> }.into_any()
}

fn cell(content: AnyView) -> AnyView {
    view! { <td>{content}</td> }.into_any()
}

/// A table of ready-made cells, which scrolls sideways if it must.
pub fn grid(
    class: &'static str,
    label: &'static str,
    headings: &[String],
    rows: Vec<Vec<AnyView>>,
) -> AnyView {
    let line = |cells: Vec<AnyView>| view! { <tr>{cells}</tr> }.into_any();
    let head = line(headings.iter().map(|title| heading("col", title.clone().into_any())).collect());
    let rows: Vec<_> = rows.into_iter().map(line).collect();
    view! {
        <div class="table-scroll" tabindex="0" role="group" aria-label=label>
            <table class=format!("table {class}")><thead>{head}</thead><tbody>{rows}</tbody></table>
        </div>
    }
    .into_any()
}
