//! The frame around the editors and the results: header, notices, dialogs, and where the work is kept.

mod drop_zone;
mod header;
mod notices;
mod theme;

use leptos::prelude::*;

use super::editors::Editors;
use super::export::ExportDialog;
use super::findings::Findings;
use super::import::ImportDialog;
use super::plan::PlanDialog;
use super::results::Results;
use super::worker::Runs;
use super::{Panel, Store, examples};

/// Shows the page.
pub fn start() {
    if let Some(splash) = document().get_element_by_id("splash") {
        splash.remove();
    }
    leptos::mount::mount_to_body(App);
}

/// The module that starts a worker from the very files that this page came from.
pub fn worker_url() -> String {
    let script = document().get_element_by_id("boot");
    script.and_then(|script| script.get_attribute("src")).expect("index.html loads the page through #boot")
}

#[component]
fn App() -> impl IntoView {
    let store = Store::new(examples::first());
    provide_context(store);
    Runs::provide(store);
    let panel = Memo::new(move |_| store.panel.get());
    let dialog = move || match panel.get()? {
        Panel::Import => Some(view! { <ImportDialog /> }.into_any()),
        Panel::Export => Some(view! { <ExportDialog /> }.into_any()),
        Panel::Plan => Some(view! { <PlanDialog /> }.into_any()),
        Panel::Share | Panel::Help => None,
    };
    view! {
        <div class="app">
            <header::Header />
            <main class="workspace">
                <section class="pane editors-pane" aria-label="Scenario">
                    <Editors />
                </section>
                <section class="pane results-pane" aria-label="Results">
                    <Findings />
                    <Results />
                </section>
            </main>
        </div>
        {dialog}
        <drop_zone::DropZone />
        <notices::Notices />
    }
}
