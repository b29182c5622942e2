//! The planner's answer in a line, above the results: what the receiver of a link sees first.

use leptos::prelude::*;

use super::planner::{ANSWER, State, use_planner};
use crate::ui::widgets::button;

#[component]
pub fn AnswerCard() -> impl IntoView {
    let planner = use_planner();
    let words = Memo::new(move |_| match planner.state.get() {
        State::Running => Some((planner.progress.read().title.clone(), "", "Working it out…".to_owned())),
        State::Answered(report) if !planner.is_stale(&report.today) => {
            let first = &report.parts.first()?.section;
            Some((first.title.clone(), first.tone.class(), first.headline.clone()))
        }
        _ => None,
    });
    let caption = move || match planner.state.get() {
        State::Answered(report) => match report.inquiry() {
            Some(answer) => answer.caption(&planner.store.scenario.get()),
            None => {
                planner.opened_from().map(|_| "The charts below show a cluster from this answer.".to_owned())
            }
        },
        _ => None,
    };
    let is_running = move || matches!(*planner.state.read(), State::Running);
    let show = move || {
        planner.tab.set(ANSWER);
        planner.store.show_planner(true);
    };
    view! {
        <section
            class=move || format!("callout answer-card {}", words.get().unwrap_or_default().1)
            aria-label="The planner's answer"
            hidden=move || words.read().is_none()
        >
            <div role="status">
                <p class="small">{move || words.get().unwrap_or_default().0}</p>
                <strong>{move || words.get().unwrap_or_default().2}</strong>
                <p class="small">{caption}</p>
            </div>
            <progress aria-label="The planner's progress" hidden=move || !is_running() value=move || planner.progress.read().share.to_string() />
            {button("button small", "Details", Box::new(show))}
        </section>
    }
}
