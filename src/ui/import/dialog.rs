//! The dialog's state and frame.

use std::cell::RefCell;

use leptos::prelude::*;

use super::draft::Draft;
use super::file_list::file_list;
use super::questions::questions;
use super::reading::Reading;
use super::{choices, preview, sources};
use crate::formats::import::Remark;
use crate::scenario::{Problem, Severity};
use crate::ui::use_store;
use crate::ui::widgets::{Dialog, Disclosure, focus};

thread_local! {
    /// What bound the queues of the last scheduler reply that was imported, to be looked at again.
    static LAST_BINDING: RefCell<Vec<Problem>> = const { RefCell::new(Vec::new()) };
}

fn confirm(draft: Draft) {
    let (store, scenario) = (draft.store, draft.import.get_untracked().scenario.clone());
    LAST_BINDING.set(draft.found.read_value().binding.clone());
    store.panel.set(None);
    store.replace(scenario);
    store.notify("Imported as a new scenario. Back returns to the previous one.");
    request_animation_frame(|| focus(".results-pane"));
}

#[component]
pub fn ImportDialog() -> impl IntoView {
    let (store, reading) = (use_store(), Reading::new());
    let close = move || store.panel.set(None);
    Effect::new(move || {
        if !store.dropped.read().is_empty() {
            let files = std::mem::take(&mut *store.dropped.write_untracked());
            untrack(|| reading.add(files));
        }
    });
    // A scenario or a link opens as a new scenario, and needs no choices.
    Effect::new(move || {
        if let Some(link) =
            reading.found.get().filter(|found| found.is_only_link()).and_then(|found| found.link.clone())
        {
            close();
            store.open(link, true);
        }
    });
    let has_files = Memo::new(move |_| !reading.files.read().is_empty());
    let (drafted, decisions) = (RwSignal::new(None), StoredValue::new(None));
    let body = move || {
        let found = reading.found.get().filter(|found| !found.is_only_link());
        untrack(|| {
            let draft = found
                .clone()
                .filter(|found| found.is_readable())
                .map(|found| Draft::new(store, found, decisions));
            drafted.set(draft);
            match (draft, found) {
                (Some(draft), _) => preview_of(draft, reading),
                (_, Some(found)) => {
                    // A question has a field, which says more than its error would.
                    let is_asked = |remark: &Remark| {
                        found
                            .questions
                            .iter()
                            .any(|name| remark.problem.message.contains(&format!("`{name} = ")))
                    };
                    let errors: Vec<_> = found
                        .remarks
                        .iter()
                        .filter(|remark| !is_asked(remark) && !found.is_diagnosis(remark))
                        .cloned()
                        .collect();
                    let errors = preview::remarks(&errors, &[Severity::Error], None);
                    (
                        preview::diagnoses(&found),
                        questions(&found.questions, reading),
                        errors,
                        sources::sources(reading),
                    )
                        .into_any()
                }
                _ => ().into_any(),
            }
        })
    };
    // The button that chose the files is gone once they are read.
    Effect::new(move || {
        if drafted.read().is_some() {
            request_animation_frame(|| {
                if document().query_selector("dialog:focus-within").is_ok_and(|found| found.is_none()) {
                    focus(".import-summary");
                }
            });
        }
    });
    let footer = (move || drafted.get().and_then(actions)).into_any();
    let start = move || (!has_files.get()).then(|| untrack(|| (sources::sources(reading), last_binding())));
    view! {
        <Dialog title="Import" wide=true on_close=move |()| close() can_cancel=Signal::derive(move || drafted.read().is_some()) footer>
            {move || has_files.get().then(|| file_list(reading))}
            {start}
            {body}
        </Dialog>
    }
}

fn last_binding() -> Option<AnyView> {
    let has_any = LAST_BINDING.with_borrow(|binding| !binding.is_empty());
    has_any.then(|| view! { <Disclosure title="The last scheduler reply">{LAST_BINDING.with_borrow(|binding| preview::binding(binding, None))}</Disclosure> }.into_any())
}

fn preview_of(draft: Draft, reading: Reading) -> AnyView {
    let remarks = move |severities: &'static [Severity]| {
        move || preview::remarks(&draft.import.read().remarks, severities, Some(draft))
    };
    view! {
        <p class="import-summary" role="status" tabindex="-1">{move || preview::summary(&draft.import.read().scenario)}</p>
        {preview::diagnoses(&draft.found.read_value())}
        {preview::passed_over(&draft.found.read_value())}
        {remarks(&[Severity::Error, Severity::Refused])}
        {preview::binding(&draft.found.read_value().binding, Some(draft))}
        {choices::choices(draft)}
        {remarks(&[Severity::Warning, Severity::NotSimulated, Severity::Note])}
        <Disclosure title="Add more files">{sources::sources(reading)}</Disclosure>
    }
    .into_any()
}

/// Reactive. None once other files have replaced the draft.
fn actions(draft: Draft) -> Option<AnyView> {
    let import = draft.import.try_get()?;
    let can_repair =
        import.remarks.iter().any(|remark| remark.problem.stops_run() && remark.problem.repair.is_some());
    let label = if import.has(Severity::Refused) { "Import as it is" } else { "Import" };
    let repair = move |_| {
        draft.choices.write().repairs = true;
        // This button is about to go.
        request_animation_frame(|| focus("dialog footer fieldset button:last-of-type"));
    };
    let buttons = view! {
        <button type="button" class="button primary" hidden=!can_repair on:click=repair>"Make the repairs"</button>
        <button type="button" class="button" class:primary=!can_repair disabled=import.has(Severity::Error) on:click=move |_| confirm(draft)>{label}</button>
    };
    Some(buttons.into_any())
}
