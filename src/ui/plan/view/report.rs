//! An answer, as the planner shows it. Without its controls, the same elements are printed and saved.

use std::sync::Arc;

use leptos::prelude::*;

use super::figure::figure;
use super::gathered;
use super::planner::Planner;
use super::table::{all_rows, table};
use crate::analysis::accuracy::Accuracy;
use crate::analysis::plan::NOT_SIZED;
use crate::analysis::plan::inquiry::Question;
use crate::formats::public_link;
use crate::report::{Ask, html};
use crate::ui::Store;
use crate::ui::plan::answer::Answer;
use crate::ui::plan::answers::Report;
use crate::ui::widgets::{boxed, button, copy_text, download, page_address, text};

pub fn report(planner: Planner, report: Arc<Report>) -> AnyView {
    let body = match report.inquiry() {
        Some(answer) => inquiry(planner, answer.clone()),
        None => gathered::answers(planner, report.clone()),
    };
    let stale = move || planner.is_stale(&report.today).then(|| stale(planner, report.asks.clone()));
    vec![stale.into_any(), body].into_any()
}

fn inquiry(planner: Planner, answer: Arc<Answer>) -> AnyView {
    let (question, verdict) = (&answer.inquiry.question, &answer.verdict);
    let mut sentences = vec![text("headline", &verdict.headline)];
    sentences.extend(verdict.details.iter().map(|detail| text("", detail)));
    sentences.push(text("small", NOT_SIZED));
    sentences.push(text("small", &Accuracy::of(&answer.inquiry.today, None).summary));
    let mut parts =
        vec![view! { <div class=format!("callout {}", verdict.tone.class())>{sentences}</div> }.into_any()];
    if answer.listed > 0 {
        parts.push(table(planner, &answer, "The answer", answer.listed));
    }
    if !answer.rows.is_empty() && !matches!(question, Question::Losses | Question::Executors) {
        parts.extend([figure(planner, answer.clone()), all_rows(planner, answer.clone())]);
    }
    parts.extend([
        text(
            "small muted",
            &answer.assumptions().into_iter().filter(|note| note != NOT_SIZED).collect::<Vec<_>>().join(" "),
        ),
        scenario_link(&answer),
    ]);
    let (name, title) = (text("muted", &answer.inquiry.today.name), question.title());
    view! {
        <article class="stack plan-report"><div>{name}<h3>{title}</h3></div>{parts}</article>
    }
    .into_any()
}

fn stale(planner: Planner, asks: Vec<Ask>) -> AnyView {
    let again = button("button small", "Ask again", Box::new(move || planner.ask(asks.clone())));
    boxed(
        "callout warning row range screen-only",
        vec![text("", "The scenario has changed since this answer."), again],
    )
}

/// The link that opens what the report is about.
fn scenario_link(answer: &Answer) -> AnyView {
    let link = answer.link();
    let href = match public_link::encode(&link) {
        Ok(fragment) => page_address(&fragment),
        Err(problem) => return text("small muted", &format!("This report has no link. {}", problem.message)),
    };
    let what = match answer.rows.first().filter(|_| link.pinned.is_some()) {
        Some(first) if answer.is_stopped => {
            format!("{}, the best so far, beside today's run, in Headroom", first.name)
        }
        None if link.view.question.is_none() => "This scenario, in Headroom".to_owned(),
        Some(first) => format!("This answer, and {} beside today's run, in Headroom", first.name),
        None => "This answer and its scenario, in Headroom".to_owned(),
    };
    view! { <p><a href=href target="_blank">{what}</a></p> }.into_any()
}

pub fn copy_link(store: Store, report: &Report) {
    match public_link::encode(&report.link()) {
        Ok(fragment) => copy_text(store, "Link to the answer", &page_address(&fragment)),
        Err(problem) => store.warn(problem.message),
    }
}

/// The browser writes the elements out, and so users' text stays text.
pub fn save() {
    if let Ok(Some(report)) = document().query_selector(".plan-report") {
        download("headroom-plan.html", "text/html", html::document(&report.outer_html()));
    }
}
