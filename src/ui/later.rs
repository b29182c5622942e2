//! The part of the program that the first screen does without, and that is downloaded after it.
//!
//! The build moves all that is reached only through [`LATER`] to a file of its own. To move something
//! there, give it a field here, and call it nowhere else.

use std::cell::Cell;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::examples::Example;
use super::widgets::{button, text};
use super::worker::looks::{Listing, Look};
use super::{Panel, Store, editors, findings, frame, lessons, plan, results, worker};
use crate::scenario::link::{self, Link};
use crate::scenario::{self, Problem, Scenario};

pub const MISSING: &str = "A part of Headroom could not be downloaded.";

pub struct Later {
    pub dialog: fn(Panel) -> AnyView,
    /// An editor other than the queues', by its tab.
    pub editor: fn(usize) -> AnyView,
    pub restructure: fn(editors::Desk, &str, editors::queues::Change),
    pub lesson_panel: fn() -> AnyView,
    pub answer_card: fn() -> AnyView,
    pub goals_card: fn() -> AnyView,
    pub comparison: fn() -> AnyView,
    pub inspector: fn() -> AnyView,
    pub round: fn() -> AnyView,
    pub tables: fn() -> AnyView,
    pub chart_table: fn(Signal<String>, Listing, Signal<Look>) -> AnyView,
    pub saving: results::Saving,
    pub save_scenario: fn(Store, &Scenario),
    /// Unlike the first screen's reader, it names the field at fault.
    pub read_link: fn(&[u8]) -> Result<Link, Problem>,
    pub lessons: &'static [Example],
    pub jobs: &'static [worker::Entry],
}

static LATER: Later = Later {
    dialog: frame::dialog,
    editor: editors::other_editor,
    restructure: editors::queues::restructure,
    lesson_panel: || lessons::LessonPanel().into_any(),
    answer_card: || plan::AnswerCard().into_any(),
    goals_card: || plan::GoalsCard().into_any(),
    comparison: || results::Comparison().into_any(),
    inspector: || results::Inspector().into_any(),
    round: || findings::PreemptionRound().into_any(),
    tables: || results::Tables().into_any(),
    chart_table: |title, listing, look| view! { <results::SheetTable title listing look /> }.into_any(),
    saving: results::SAVING,
    save_scenario: frame::save,
    read_link: |json| link::read(json, scenario::parse),
    lessons: lessons::ALL,
    jobs: worker::LATER_JOBS,
};

#[wasm_split(later, fallible)]
fn download() -> Result<&'static Later, SplitLoaderError> {
    Ok(&LATER)
}

thread_local! {
    static HERE: Cell<Option<&'static Later>> = const { Cell::new(None) };
    /// Whether the latest download has failed. It is set whenever one begins or ends.
    static HAS_FAILED: ArcRwSignal<bool> = ArcRwSignal::new(false);
}

/// The part, if it has come.
pub fn get() -> Option<&'static Later> {
    HERE.get()
}

/// Whether the part has come. Reactive.
pub fn has_come() -> bool {
    HAS_FAILED.with(Track::track);
    get().is_some()
}

/// Downloads the part, unless it has come. After a failure, the next call tries again.
pub async fn load() -> Option<&'static Later> {
    if get().is_none() {
        HAS_FAILED.with(|has_failed| has_failed.set(false));
        HERE.set(download().await.ok());
        HAS_FAILED.with(|has_failed| has_failed.set(get().is_none()));
    }
    get()
}

/// Does something with the part: at once if it has come, or else when it does.
pub fn then(store: Store, act: Box<dyn FnOnce(&'static Later)>) {
    match get() {
        Some(later) => act(later),
        None => spawn_local(async move {
            match load().await {
                Some(later) => act(later),
                None => store.warn(format!("{MISSING} Check the connection, and try again.")),
            }
        }),
    }
}

/// The `view`, once the part has come, and the `stand_in` until then.
pub fn or_else(
    view: Box<dyn Fn(&Later) -> AnyView + Send>,
    stand_in: Box<dyn Fn() -> AnyView + Send>,
) -> AnyView {
    let has_come = Memo::new(|_| has_come());
    let either = move || {
        let later = has_come.get().then(get).flatten();
        untrack(|| later.map_or_else(&stand_in, &view))
    };
    either.into_any()
}

/// A view that has nothing to show unless it `is_needed`, and so is not waited for until then.
pub fn when(is_needed: Signal<bool>, view: fn(&Later) -> AnyView) -> AnyView {
    let is_needed = Memo::new(move |_| is_needed.get());
    or_else(Box::new(view), Box::new(move || (move || is_needed.get().then(awaited)).into_any()))
}

/// Asks for the part, and says how that goes.
pub fn awaited() -> AnyView {
    retry();
    progress()
}

/// Says that the part is on its way, or that it has failed to come.
pub fn progress() -> AnyView {
    let state = || match HAS_FAILED.with(Get::get) {
        false => vec![text("muted", "Loading…")],
        true => vec![
            text("", &format!("{MISSING} Your work is unchanged.")),
            button("button small", "Try again", Box::new(retry)),
        ],
    };
    view! { <div class="awaited" role="status">{state}</div> }.into_any()
}

fn retry() {
    spawn_local(async { _ = load().await });
}
