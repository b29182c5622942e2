//! What surrounds a control: its label, its help and its problem.

use leptos::prelude::*;

use super::focus;
use crate::scenario::{Place, Problem, Severity, apply_edits};
use crate::ui::{Store, use_store};

/// A label, a control, and notes under it. The control must have `id`, and
/// `aria-describedby="{id}-notes"`. The ready-made fields do this themselves.
#[component]
pub fn Field(
    id: String,
    #[prop(into)] label: Signal<String>,
    #[prop(optional, into)] help: Signal<String>,
    /// Where its value is in the scenario. The field shows the problem there, and answers `Store::reveal`.
    #[prop(optional_no_strip)]
    place: Option<Place>,
    /// Why what was typed can't be taken; shown in place of the scenario's problem.
    #[prop(optional, into)]
    error: Signal<Option<String>>,
    #[prop(optional)] class: &'static str,
    /// More notes, after the help.
    #[prop(optional_no_strip)]
    notes: Option<Children>,
    children: Children,
) -> impl IntoView {
    let store = use_store();
    let name = match &place {
        Some(Place::Property(name) | Place::Field(name)) => Some(name.clone()),
        _ => None,
    };
    place.iter().for_each(|place| answer_reveal(store, place.clone(), format!("#{id}")));
    let problem = Memo::new(move |_| match error.get() {
        Some(message) => Some(Problem::new(Severity::Error, Place::Whole, message)),
        None => store.problem_at(place.as_ref()?),
    });
    let is_invalid = move || problem.read().as_ref().is_some_and(Problem::stops_run);
    let selector = format!("#{id}");
    Effect::new(move |_| {
        let state = if is_invalid() { "true" } else { "false" };
        document()
            .query_selector(&selector)
            .ok()
            .flatten()
            .map(|control| control.set_attribute("aria-invalid", state))
    });
    view! {
        <div class=format!("field {class}") data-place=name>
            <label for=id.clone()>{label}</label>
            <div class="control">{children()}</div>
            <div class="notes" id=format!("{id}-notes")>
                <div aria-live="polite">{move || problem.get().map(|problem| view! { <ProblemNote problem /> })}</div>
                <p class="help">{help}</p>
                {notes.map(|notes| notes())}
            </div>
        </div>
    }
}

/// Gives the focus to the control at `selector` whenever its `place` is to be revealed.
fn answer_reveal(store: Store, place: Place, selector: String) {
    Effect::new(move || {
        if store.reveal.read().as_ref() == Some(&place) {
            let selector = selector.clone();
            // By the next frame, whatever holds the field has been unfolded.
            request_animation_frame(move || {
                store.reveal.set(None);
                focus(&selector);
            });
        }
    });
}

/// A problem's message, with a button for its repair if it has one.
#[component]
pub fn ProblemNote(problem: Problem) -> impl IntoView {
    let store = use_store();
    let (class, prefix) = match problem.severity {
        Severity::Error | Severity::Refused => ("problem danger", ""),
        Severity::Warning => ("problem warning", ""),
        Severity::NotSimulated => ("problem", "Not simulated. "),
        Severity::Note => ("problem", ""),
    };
    let repair = problem.repair.map(|repair| {
        let apply = move |_| store.edit(|scenario| apply_edits(&mut scenario.properties, &repair.properties));
        view! { <button type="button" class="link" on:click=apply>{repair.title}</button> }
    });
    view! { <p class=class>{format!("{prefix}{} ", problem.message)} {repair}</p> }
}
