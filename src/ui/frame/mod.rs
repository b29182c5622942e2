//! The frame around the editors and the results: header, notices, dialogs, and where the work is kept.

mod drop_zone;
mod files;
mod header;
mod heading;
mod keeping;
mod notices;
mod share;
mod shortcuts;
mod theme;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

pub(super) use {files::save, share::address};

use super::editors::Editors;
use super::export::ExportDialog;
use super::import::ImportDialog;
use super::lessons::TeachDialog;
use super::parts::{self, LATER, NEXT};
use super::plan::{PlanDialog, PlannerSlot};
use super::results::Results;
use super::widgets::{Dialog, Icon, Segmented};
use super::worker::Runs;
use super::{Mode, Panel, Store, use_store};

/// Shows the page.
pub fn start() {
    // A panic ends in a trap, on which `boot.js` shows the dialog that holds this text.
    std::panic::set_hook(Box::new(|panic| {
        document()
            .get_element_by_id("crash-cause")
            .inspect(|cause| cause.set_text_content(Some(&panic.to_string())));
    }));
    spawn_local(async {
        let Some(first) = keeping::first().await else {
            let text = format!("{} Reload to try again.", parts::MISSING);
            document()
                .get_element_by_id("splash-text")
                .inspect(|splash| splash.set_text_content(Some(&text)));
            return;
        };
        document().get_element_by_id("splash").inspect(|splash| splash.remove());
        leptos::mount::mount_to_body(move || view! { <App first /> });
    });
}

/// The module that starts a worker from the very files that this page came from.
pub fn worker_url() -> String {
    let script = document().get_element_by_id("boot");
    script.and_then(|script| script.get_attribute("src")).expect("index.html loads the page through #boot")
}

/// The browser's lasting storage, unless it is blocked.
fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

#[component]
fn App(first: keeping::Arrival) -> impl IntoView {
    let store = Store::new();
    provide_context(store);
    download_the_rest(Runs::provide(store));
    Effect::new(announce_when_whole);
    PlannerSlot::provide();
    keeping::keep(store, first);
    shortcuts::listen(store);
    store.mode.set(match window().location().search().unwrap_or_default().split(['?', '&', '=']).nth(1) {
        Some("embed") => Mode::Embed,
        Some("projector") => Mode::Projector,
        _ => Mode::Full,
    });
    let panel = Memo::new(move |_| store.panel.get());
    let stand_in = move || {
        view! { <Dialog title="Headroom" on_close=move || store.panel.set(None)>{parts::awaited()}</Dialog> }
            .into_any()
    };
    let dialog = move || {
        let panel = panel.get()?;
        Some(LATER.or_else(move |later| (later.dialog)(panel), stand_in))
    };
    view! {
        <div
            class="app"
            class:embed=move || store.mode.get() == Mode::Embed
            class:projector=move || store.mode.get() == Mode::Projector
            class:has-lesson=move || store.scenario.read().lesson.is_some()
        >
            <header::Header />
            <WayBack />
            <heading::Welcome />
            <Workspace />
        </div>
        {dialog}
        <drop_zone::DropZone />
        <notices::Notices />
    }
}

/// Gets the rest of the program as soon as that cannot hold up the first chart.
fn download_the_rest(runs: Runs) {
    Effect::new(move |has_begun: Option<bool>| {
        let is_due = || runs.is_shown() || runs.has_failed() || runs.is_slow();
        has_begun == Some(true) || is_due().then(parts::load_all).is_some()
    });
}

/// Has `boot.js` keep the program for use offline. Reactive.
fn announce_when_whole() {
    if LATER.has_come() {
        _ = web_sys::Event::new("headroom-whole").and_then(|event| window().dispatch_event(&event));
    }
}

pub(super) fn dialog(panel: Panel) -> AnyView {
    match panel {
        Panel::Import => view! { <ImportDialog /> }.into_any(),
        Panel::Export => view! { <ExportDialog /> }.into_any(),
        Panel::Plan => view! { <PlanDialog /> }.into_any(),
        Panel::Share => view! { <share::ShareDialog /> }.into_any(),
        Panel::Help => view! { <shortcuts::HelpDialog /> }.into_any(),
        Panel::Teach => view! { <TeachDialog /> }.into_any(),
    }
}

/// The editors beside the results, or on a phone either one.
#[component]
fn Workspace() -> impl IntoView {
    let store = use_store();
    let is_editing = RwSignal::new(false);
    Effect::new(move |_| store.reveal.read().is_some().then(|| is_editing.set(true)));
    let has_lesson = Signal::derive(move || store.scenario.read().lesson.is_some());
    let has_question = Signal::derive(move || store.view.read().question.is_some());
    // A lesson may ask for a prediction first. Its panel decides, once that has come.
    Effect::new(move |_| LATER.get().is_none().then(|| store.concealed.set(has_lesson.get())));
    view! {
        <main class="workspace" class:editing=is_editing>
            <div class="pane side-pane">
                {LATER.when(has_lesson, |later| (later.lesson_panel)())}
                <section class="editors-pane" aria-label="Scenario">
                    <Editors />
                </section>
            </div>
            <section class="pane results-pane" aria-label="Results" tabindex="0">
                <heading::Heading />
                <div class="concealed" hidden=move || !store.concealed.get()>
                    <strong>"Predict first"</strong>
                    "The results appear when you have chosen an answer."
                </div>
                <div class="stack" hidden=store.concealed>
                    {LATER.when(has_question, |later| (later.answer_card)())}
                    {NEXT.view(|next| (next.findings)())}
                    <Results />
                </div>
            </section>
            <div class="pane-switch">
                <Segmented
                    label="Pane"
                    options=vec!["Results".to_owned(), "Edit scenario".to_owned()]
                    selected=Signal::derive(move || usize::from(is_editing.get()))
                    on_select=move |index| is_editing.set(index == 1)
                />
            </div>
        </main>
    }
}

/// In place of the header in the embed and projector views: the way to the whole page.
#[component]
fn WayBack() -> impl IntoView {
    let store = use_store();
    let open_in_tab = move |_| {
        let fragment = crate::scenario::link::encode(&untrack(|| store.work()).link()).unwrap_or_default();
        _ = window().open_with_url_and_target(&address(&fragment), "_blank");
    };
    move || {
        let button = match store.mode.get() {
            Mode::Full => return None,
            Mode::Embed => view! {
                <button type="button" class="button quiet small" on:click=open_in_tab><Icon name="expand" />"Open in Headroom"</button>
            }
            .into_any(),
            Mode::Projector => view! {
                <button type="button" class="button quiet small" on:click=move |_| store.mode.set(Mode::Full)>"Leave projector view"</button>
            }
            .into_any(),
        };
        Some(view! { <header class="way-back"><h1>"Headroom"</h1>{button}</header> })
    }
}
