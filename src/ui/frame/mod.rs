//! The frame around the editors and the results: header, notices and dialogs.

mod drop_zone;
mod files;
mod header;
mod heading;
mod notices;
mod share;
mod shortcuts;
mod theme;
mod welcome;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::editors::Editors;
use super::export::ExportDialog;
use super::findings::{Findings, PreemptionRound, SelectionExplained};
use super::import::ImportDialog;
use super::jobs::JobsDialog;
use super::lessons::{LessonPanel, MarkingDialog, QueueTree, TeachDialog};
use super::migrate::MigrateDialog;
use super::persistence::{Persistence, Startup};
use super::plan::{AnswerCard, GoalsCard, Headline, PlanView, PlannerSlot};
use super::results::Results;
use super::runs::Runs;
use super::widgets::{Icon, Segmented, page_address};
use super::{Mode, Panel, Store, use_store};
use crate::formats::public_link;

/// Shows the page.
pub fn start() {
    // A panic ends in a trap, on which `boot.js` shows the dialog that holds this text.
    std::panic::set_hook(Box::new(|panic| {
        document()
            .get_element_by_id("crash-cause")
            .inspect(|cause| cause.set_text_content(Some(&panic.to_string())));
    }));
    spawn_local(async {
        let startup = Startup::read().await;
        document().get_element_by_id("splash").inspect(|splash| splash.remove());
        leptos::mount::mount_to_body(move || view! { <App startup /> });
    });
}

#[component]
fn App(startup: Startup) -> impl IntoView {
    let store = Store::new(startup.document());
    provide_context(store);
    Runs::provide(store);
    PlannerSlot::provide();
    super::lessons::provide();
    store.mode.set(match window().location().search().unwrap_or_default().split(['?', '&', '=']).nth(1) {
        Some("embed") => Mode::Embed,
        Some("projector") => Mode::Projector,
        _ => Mode::Full,
    });
    let is_new_visitor = startup.is_new_visitor;
    Persistence::provide(store, startup);
    shortcuts::listen(store);
    let panel = Memo::new(move |_| store.panel.get());
    let dialog = move || panel.get().map(|panel| untrack(|| dialog(panel)));
    let is_planning = Memo::new(move |_| {
        store.view.read().shows_planner && store.mode.get() == Mode::Full && !store.hides_fixes.get()
    });
    let planner = move || is_planning.get().then(|| untrack(|| view! { <PlanView /> }.into_any()));
    view! {
        <div
            class="app"
            class:planning=is_planning
            class:embed=move || store.mode.get() == Mode::Embed
            class:projector=move || store.mode.get() == Mode::Projector
            class:hides-fixes=store.hides_fixes
            class:hides-findings=store.hides_findings
            class:has-lesson=move || store.scenario.read().lesson.is_some()
        >
            <header::Header />
            <ViewHeader />
            <welcome::Welcome is_new_visitor />
            <Workspace is_hidden=is_planning />
            {planner}
        </div>
        {dialog}
        <drop_zone::DropZone />
        <notices::Notices />
    }
}

fn dialog(panel: Panel) -> AnyView {
    match panel {
        Panel::Import => view! { <ImportDialog /> }.into_any(),
        Panel::Export => view! { <ExportDialog /> }.into_any(),
        Panel::Jobs => view! { <JobsDialog /> }.into_any(),
        Panel::Migrate => view! { <MigrateDialog /> }.into_any(),
        Panel::Share => view! { <share::ShareDialog /> }.into_any(),
        Panel::Help => view! { <shortcuts::HelpDialog /> }.into_any(),
        Panel::Teach => view! { <TeachDialog /> }.into_any(),
        Panel::MarkHomework => view! { <MarkingDialog /> }.into_any(),
    }
}

/// The editors beside the results, or on a phone either one.
#[component]
fn Workspace(is_hidden: Memo<bool>) -> impl IntoView {
    let store = use_store();
    let is_editing = RwSignal::new(false);
    Effect::new(move |_| store.reveal.read().is_some().then(|| is_editing.set(true)));
    // On a phone the window scrolls, and each pane comes back to where it was left.
    let other_pane_top = StoredValue::new(0.0);
    let show_pane = move |index: usize| {
        if is_editing.get_untracked() != (index == 1) {
            let top = other_pane_top.get_value();
            other_pane_top.set_value(window().scroll_y().unwrap_or_default());
            is_editing.set(index == 1);
            request_animation_frame(move || window().scroll_to_with_x_and_y(0.0, top));
        }
    };
    view! {
        <main class="workspace" class:editing=is_editing hidden=is_hidden>
            <div class="pane side-pane">
                <LessonPanel />
                <section class="editors-pane" aria-label="Scenario">
                    <Editors />
                </section>
            </div>
            <section class="pane results-pane" aria-label="Results" tabindex="0">
                <heading::Heading />
                <div class="concealed" hidden=move || !store.concealed.get()>
                    <p><strong>"Predict first."</strong> " The results appear when you have chosen an answer."</p>
                    <QueueTree />
                </div>
                <div class="stack" hidden=store.concealed>
                    <AnswerCard />
                    <Headline />
                    <Results
                        findings=|| view! { <GoalsCard /> <Findings /> }
                        preemption=|| view! { <PreemptionRound /> }
                        explanation=|| view! { <SelectionExplained /> }
                    />
                </div>
            </section>
            <div class="pane-switch">
                <Segmented
                    label="Pane"
                    options=vec!["Results".to_owned(), "Edit scenario".to_owned()]
                    selected=Signal::derive(move || usize::from(is_editing.get()))
                    on_select=show_pane
                />
            </div>
        </main>
    }
}

/// In place of the header in the embed and projector views: the way to the whole page.
#[component]
fn ViewHeader() -> impl IntoView {
    let store = use_store();
    let open_in_tab = move |_| {
        let fragment = public_link::encode(&untrack(|| store.present()).link()).unwrap_or_default();
        _ = window().open_with_url_and_target(&page_address(&fragment), "_blank");
    };
    move || {
        let button = match store.mode.get() {
            Mode::Full => return None,
            Mode::Embed => view! {
                <button type="button" class="button quiet small" on:click=open_in_tab><Icon name="expand" />"Open in Headroom"</button>
            }
            .into_any(),
            Mode::Projector => view! {
                <p class="clicker-hint muted small">"Page Down or → goes on. Page Up or ← goes back."</p>
                <button type="button" class="button quiet small" on:click=move |_| store.mode.set(Mode::Full)>"Leave projector view"</button>
            }
            .into_any(),
        };
        Some(view! { <header class="view-header"><h1>"Headroom"</h1>{button}</header> })
    }
}
