//! What the scenario is, above its results, and a word for those who are new.

use leptos::prelude::*;

use super::storage;
use crate::config::hierarchy;
use crate::scenario::Scenario;
use crate::scenario::units::{duration, plural};
use crate::ui::widgets::IconButton;
use crate::ui::{Panel, use_store};

const WELCOMED_KEY: &str = "headroom.welcomed";

/// The scenario's name, or else what it is made of.
pub fn title(scenario: &Scenario) -> String {
    if scenario.name.is_empty() { outline(scenario) } else { scenario.name.clone() }
}

/// `3 queues · 10 nodes · 8 apps · 10 min`.
fn outline(scenario: &Scenario) -> String {
    let queues = hierarchy(&scenario.properties);
    let leaves = queues.iter().skip(1).filter(|queue| queue.children.is_empty()).count();
    let nodes: u64 = scenario.node_groups.iter().map(|group| u64::from(group.count)).sum();
    [
        plural(leaves as u64, if leaves + 1 < queues.len() { "leaf queue" } else { "queue" }),
        plural(nodes, "node"),
        plural(scenario.app_count(), "app"),
        duration(scenario.duration_s),
    ]
    .join(" · ")
}

#[component]
pub fn Heading() -> impl IntoView {
    let store = use_store();
    let name = Memo::new(move |_| store.scenario.read().name.clone());
    Effect::new(move |_| match name.get().as_str() {
        "" => document().set_title("Headroom"),
        name => document().set_title(&format!("{name} · Headroom")),
    });
    view! {
        <div class="heading">
            <h2>{move || Some(name.get()).filter(|name| !name.is_empty()).unwrap_or("Untitled scenario".into())}</h2>
            <p class="muted">{move || outline(&store.scenario.read())}</p>
        </div>
    }
}

/// Shown until it is dismissed, except over a cluster that has been imported.
#[component]
pub fn Welcome() -> impl IntoView {
    let store = use_store();
    let is_dismissed =
        RwSignal::new(storage().is_some_and(|storage| matches!(storage.get_item(WELCOMED_KEY), Ok(Some(_)))));
    let dismiss = move || {
        is_dismissed.set(true);
        storage().map(|storage| storage.set_item(WELCOMED_KEY, ""));
    };
    view! {
        <aside class="welcome" aria-label="Welcome" hidden=move || is_dismissed.get() || store.scenario.read().imported.is_some()>
            <p>
                <strong>"See what a YARN cluster will do before you change it."</strong>
                " Each edit runs again, in your browser. "
                <button type="button" class="link" on:click=move |_| store.panel.set(Some(Panel::Import))>
                    "Import your cluster"
                </button>
                " or "
                <a href="#lesson.guarantees">"take a lesson"</a>
                "."
            </p>
            <IconButton icon="close" label="Dismiss the welcome" on_click=dismiss />
        </aside>
    }
}
