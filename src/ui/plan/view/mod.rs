//! The planner's components.

mod card;
mod choices;
mod conditions;
mod figure;
mod gathered;
mod goals;
mod headline;
mod layout;
mod planner;
mod questions;
mod report;
mod sweep;
mod table;
mod types;

use leptos::context::Provider;
use leptos::prelude::*;

pub use card::AnswerCard;
pub use goals::GoalsCard;
pub use headline::Headline;
pub use planner::PlannerSlot;

use crate::analysis::plan;
use crate::analysis::plan::inquiry::Question;
use crate::report::Ask;
use crate::ui::widgets::{Tabs, boxed, button, focus, text, use_refusals};
use crate::ui::{Store, use_store};
use planner::{ANSWER, GOALS, Planner, QUESTIONS, REPORT, SWEEP, State, use_planner};

const TABS: [&str; 5] = ["Questions", "Goals", "Sweep", "Answer", "Report"];

/// The planner, in place of the editors and the results.
#[component]
pub fn PlanView() -> impl IntoView {
    let (planner, store, refusals) = (use_planner(), store_of_plan(), use_refusals());
    // The forms are made for the scenario's pools and apps, which Undo can change under them.
    let shape = Memo::new(move |_| {
        let scenario = store.scenario.read();
        (
            store.document(),
            scenario.apps.len(),
            Vec::from_iter(scenario.node_groups.iter().map(|group| group.name.clone())),
        )
    });
    let panel = move || {
        shape.track();
        let tab = planner.tab.get();
        untrack(|| match tab {
            QUESTIONS => questions::questions(planner),
            GOALS => conditions::goals_and_conditions(planner),
            SWEEP => sweep::form(planner),
            REPORT => gathered::choices(planner),
            _ => outcome(planner),
        })
    };
    let leave = move || {
        store.show_planner(false);
        focus(".header-tools > :last-child");
    };
    let name = Memo::new(move |_| store.scenario.read().name.clone());
    // The tab can take the focus only once it is on the page.
    Effect::new(move || planner.show(planner.tab.get_untracked()));
    view! {
        <Provider value=store>
            <Provider value=refusals>
                <main class="plan" aria-label="Plan">
                    <div class="plan-heading">
                        <h2>"Plan"</h2>
                        <p class="muted">{name}</p>
                        {button("button small", "Back to the results", Box::new(leave))}
                    </div>
                    {move || opened_note(planner)}
                    <Tabs label="Planner" tabs=&TABS selected=planner.tab on_select=move |tab| planner.tab.set(tab)>{panel}</Tabs>
                    <div class="plan-actions">
                        {move || refusals.first()}
                        <fieldset role="none" disabled=move || refusals.any()>{move || actions(planner)}</fieldset>
                    </div>
                </main>
            </Provider>
        </Provider>
    }
}

/// Gives the planner's fields the plan's problems, which stop no run and so are not among the page's. Its
/// fields are also revealed without the editors behind it stirring.
fn store_of_plan() -> Store {
    let page = use_store();
    let mut store = page;
    store.reveal = RwSignal::default();
    store.problems =
        Memo::new(move |_| [plan::problems(&page.scenario.read()), page.problems.get()].concat());
    store
}

/// A question would be about the run that was opened, which may have another month's work or other nodes.
fn opened_note(planner: Planner) -> Option<AnyView> {
    let today = planner.opened_from().filter(|_| planner.tab.get() != ANSWER)?;
    let back =
        button("button small", "Return to today's cluster", Box::new(move || planner.return_to(&today)));
    Some(boxed(
        "callout warning row plan-note",
        vec![
            text(
                "",
                "You have opened a cluster from an answer, so a new question will be about that cluster.",
            ),
            back,
        ],
    ))
}

fn actions(planner: Planner) -> Vec<AnyView> {
    let primary = |label, act| button("button primary", label, act);
    match (planner.tab.get(), planner.state.get()) {
        (QUESTIONS, _) => Vec::new(),
        (GOALS, _) => vec![
            button("button", "Back to the questions", Box::new(move || planner.show(QUESTIONS))),
            primary(
                "Find the cheapest",
                Box::new(move || planner.ask(vec![Ask::Inquiry(Question::Cheapest)])),
            ),
        ],
        (SWEEP, _) => vec![primary("Run the sweep", Box::new(move || sweep::run(planner)))],
        (REPORT, _) => vec![primary("Make the report", Box::new(move || gathered::make(planner)))],
        (_, State::Running) => vec![primary("Stop", Box::new(move || planner.stop()))],
        (_, State::Answered(report)) => vec![
            button("button", "Print", Box::new(|| _ = window().print())),
            button("button", "Save the report", Box::new(report::save)),
            primary("Copy the link", Box::new(move || report::copy_link(planner.store, &report))),
        ],
        _ => vec![primary("Back to the questions", Box::new(move || planner.show(QUESTIONS)))],
    }
}

fn outcome(planner: Planner) -> AnyView {
    let body = move || match planner.state.get() {
        State::Idle => text("muted", "Ask a question or run a sweep, and the answer appears here."),
        State::Refused(cause) => text("callout danger", &cause),
        State::Running => progress(planner),
        State::Answered(report) => untrack(|| report::report(planner, report)),
    };
    let crash = move || planner.crash.get().map(|cause| text("callout danger screen-only", &cause));
    view! { <div class="stack plan-outcome">{crash}{body}</div> }.into_any()
}

fn progress(planner: Planner) -> AnyView {
    let progress = planner.progress;
    view! {
        <div class="stack plan-progress">
            <h3>{move || progress.read().title.clone()}</h3>
            <progress aria-label="Progress" max="1" value=move || progress.read().share.to_string() />
            <p class="muted">{move || progress.read().done.clone()}</p>
            <p aria-live="polite">{move || progress.read().best.clone()}</p>
            {text("small muted", "The search continues if you go back to the results.")}
        </div>
    }
    .into_any()
}
