//! The File menu: a new scenario, files, and recent work.

use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::editing::lesson::as_it_begins;
use crate::scenario::Scenario;
use crate::scenario::link::Link;
use crate::ui::persistence::{Persistence, RecentEntry, fragments, use_persistence};
use crate::ui::widgets::{Icon, Menu, download, file_name, picked_files};
use crate::ui::{Panel, Store, examples, use_store};

/// Saves `scenario` as a file named after it.
fn save(store: Store, scenario: &Scenario) {
    let file_name = file_name(&scenario.name, "json");
    download(&file_name, "application/json", scenario.to_json());
    store.notify(format!("Saved as {file_name}."));
}

/// Saves the scenario that is being edited. A file has no place in a lesson, so that is saved as it begins.
pub fn save_present(store: Store) {
    save_link(store, &untrack(|| store.present()).link());
}

/// Saves what a file can hold of `link`.
pub fn save_link(store: Store, link: &Link) {
    let scenario = as_it_begins(&link.scenario, link.progress.as_ref());
    save(store, &scenario);
    if scenario != link.scenario {
        store.notify("Saved the lesson as it begins. Changes made while taking it are not in the file.");
    }
}

/// Asks for files to open.
pub fn choose() {
    if let Some(input) = document().get_element_by_id("open-files") {
        wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(input).click();
    }
}

/// Hands files to the import dialog, which reads scenarios too. A migration that is open takes them for itself.
pub fn open(store: Store, files: Vec<web_sys::File>) {
    if !files.is_empty() {
        store.dropped.set(files);
        if store.panel.get_untracked() != Some(Panel::Migrate) {
            store.panel.set(Some(Panel::Import));
        }
    }
}

#[component]
pub fn FileMenu() -> impl IntoView {
    let (store, persistence) = (use_store(), use_persistence());
    let entries = RwSignal::new(Vec::new());
    let is_in_lesson = Memo::new(move |_| store.progress.read().is_some() && !store.hides_fixes.get());
    let forget_all = move |_| {
        if confirm(
            "Remove all recent work from this browser? What you have not saved as a file or a link will be lost.",
        ) {
            persistence.remove(&entries.get_untracked());
            store.notify("Recent work was removed from this browser's storage.");
        }
    };
    let recent = move || {
        let entries = entries.get();
        (!entries.is_empty()).then(|| {
            view! {
                <hr />
                <h2>"Recent work in this browser"</h2>
                {entries.into_iter().map(|entry| recent_entry(store, persistence, entry)).collect_view()}
                <button type="button" class="muted" on:click=forget_all>"Forget recent work"</button>
            }
        })
    };
    view! {
        <Menu label="File" on_open=move || entries.set(persistence.recent())>
            <button type="button" on:click=move |_| store.open(examples::BLANK.scenario().into(), false)>"New scenario"</button>
            <button type="button" on:click=move |_| choose()>"Open a file…"</button>
            <button type="button" on:click=move |_| save_present(store)>"Save as a file"</button>
            {move || is_in_lesson.get().then(|| view! {
                <button type="button" on:click=move |_| save(store, &store.scenario.get_untracked().with_lesson(None))>
                    "Save without the lesson" <small>"The scenario as it is now, with your changes"</small>
                </button>
            })}
            {recent}
        </Menu>
        <input id="open-files" type="file" multiple hidden on:change=move |event| open(store, picked_files(&event)) />
    }
}

fn confirm(question: &str) -> bool {
    window().confirm_with_message(question).unwrap_or(false)
}

fn recent_entry(store: Store, persistence: Persistence, entry: RecentEntry) -> impl IntoView {
    let changed = js_sys::Date::new(&JsValue::from_f64(entry.changed_ms as f64));
    let mut detail = String::from(changed.to_locale_string("default", &JsValue::UNDEFINED));
    if entry.unsaved.is_some() {
        detail += " · only in this tab";
    }
    // Only ever a fragment, whatever else wrote to this origin's storage.
    let address = format!("#{}", fragments::address(&entry.fragment).trim_start_matches('#'));
    let (title, label) = (entry.title.clone(), format!("Remove {}", entry.title));
    let remove = move |_| {
        if confirm(&format!("Remove “{}” from this browser? Undo cannot bring it back.", entry.title)) {
            persistence.remove(std::slice::from_ref(&entry));
            store.notify(format!("“{}” was removed from this browser's storage.", entry.title));
        }
    };
    view! {
        <div class="recent-entry">
            <a href=address>{title} <small>{detail}</small></a>
            <button type="button" title="Remove from this browser" aria-label=label on:click=remove><Icon name="close" /></button>
        </div>
    }
}
