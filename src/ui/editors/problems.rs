//! Everything that is wrong with the scenario or not simulated, each with a way to its field.

use leptos::prelude::*;

use super::form::paged;
use crate::config::PREFIX;
use crate::scenario::units::plural;
use crate::scenario::{Place, Problem, Severity};
use crate::ui::use_store;
use crate::ui::widgets::{Disclosure, ProblemNote};

/// A bar that counts the problems, and unfolds to list them.
pub fn list() -> AnyView {
    let store = use_store();
    let open = RwSignal::new(false);
    let tone = move || match store.problems.read().first().map(|worst| worst.severity) {
        Some(Severity::Error | Severity::Refused) => "problem-bar danger",
        Some(Severity::Warning | Severity::NotSimulated) => "problem-bar warning",
        _ => "problem-bar",
    };
    let entry = move |problem: &Problem| {
        let place = problem.place.clone();
        let name = match &place {
            Place::Property(name) | Place::Field(name) => Some(name.trim_start_matches(PREFIX).to_owned()),
            _ => None,
        };
        let go = move |_| {
            open.set(false);
            store.reveal.set(Some(place.clone()));
        };
        let link = name.map(
            |name| view! { <button type="button" class="link" on:click=go><code>{name}</code></button> },
        );
        view! { <li>{link} <ProblemNote problem=problem.clone() /></li> }
    };
    view! {
        <div class=tone>
            <Disclosure title=Signal::derive(move || summary(&store.problems.read())) open>
                {
                    let (shown, more) = paged(Signal::derive(move || store.problems.read().len()));
                    view! {
                        <ul>{move || store.problems.read().iter().take(shown.get()).map(entry).collect_view()}</ul>
                        {more}
                        {move || store.problems.read().is_empty().then_some("Hadoop would load these settings, and all of them are simulated.")}
                    }
                }
            </Disclosure>
        </div>
    }
    .into_any()
}

fn summary(problems: &[Problem]) -> String {
    let of = |severities: &[Severity]| {
        Some(problems.iter().filter(|problem| severities.contains(&problem.severity)).count() as u64)
            .filter(|&found| found > 0)
    };
    let parts = [
        of(&[Severity::Error, Severity::Refused]).map(|found| plural(found, "error")),
        of(&[Severity::Warning]).map(|found| plural(found, "warning")),
        of(&[Severity::NotSimulated]).map(|found| plural(found, "setting") + " not simulated"),
        of(&[Severity::Note]).map(|found| plural(found, "note")),
    ];
    let summary = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    if summary.is_empty() { "No problems".to_owned() } else { summary }
}
