//! The parts of the program that are downloaded after the first load, and how the page does without them until then.
//!
//! The build moves all that is reached only through a part's table to a file of its own. To move something
//! there, give it a field in that table, and call it from no earlier part.

mod later;
mod next;

use std::pin::Pin;
use std::sync::OnceLock;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

pub use later::{LATER, Later};
pub use next::NEXT;

use super::Store;
use super::widgets::{button, text};

pub const MISSING: &str = "A part of Headroom could not be downloaded.";

type Download<T> = Pin<Box<dyn Future<Output = Option<&'static T>>>>;

/// A part of the program, whose table is a `T`.
pub struct Part<T: 'static> {
    table: OnceLock<&'static T>,
    download: fn() -> Download<T>,
}

thread_local! {
    /// Whether the latest download has failed. It is set whenever one begins or ends.
    static HAS_FAILED: ArcRwSignal<bool> = ArcRwSignal::new(false);
}

impl<T: Sync> Part<T> {
    const fn new(download: fn() -> Download<T>) -> Self {
        Self { table: OnceLock::new(), download }
    }

    /// The part, if it has come.
    pub fn get(&self) -> Option<&'static T> {
        self.table.get().copied()
    }

    /// Whether the part has come. Reactive.
    pub fn has_come(&self) -> bool {
        HAS_FAILED.with(Track::track);
        self.get().is_some()
    }

    /// Downloads the part, unless it has come. After a failure, the next call tries again.
    pub async fn load(&self) -> Option<&'static T> {
        if self.get().is_none() {
            HAS_FAILED.with(|has_failed| has_failed.set(false));
            let table = (self.download)().await.map(|table| self.table.get_or_init(|| table));
            HAS_FAILED.with(|has_failed| has_failed.set(table.is_none()));
        }
        self.get()
    }

    /// Does something with the part: at once if it has come, or else when it does.
    pub fn then(&'static self, store: Store, act: Box<dyn FnOnce(&'static T)>) {
        match self.get() {
            Some(table) => act(table),
            None => spawn_local(async move {
                match self.load().await {
                    Some(table) => act(table),
                    None => store.warn(format!("{MISSING} Check the connection, and try again.")),
                }
            }),
        }
    }

    /// The `view`, once the part has come, and the `stand_in` until then.
    pub fn or_else(
        &'static self,
        view: impl Fn(&T) -> AnyView + Send + 'static,
        stand_in: impl Fn() -> AnyView + Send + 'static,
    ) -> AnyView {
        let either = move || self.get().map_or_else(&stand_in, &view);
        rebuilt(Box::new(|| self.has_come()), Box::new(either))
    }

    /// The `view`, once the part has come, and nothing until then.
    pub fn view(&'static self, view: impl Fn(&T) -> AnyView + Send + 'static) -> AnyView {
        self.or_else(view, || ().into_any())
    }

    /// A view that has nothing to show unless it `is_needed`, and so is not waited for until then.
    pub fn when(&'static self, is_needed: Signal<bool>, view: fn(&T) -> AnyView) -> AnyView {
        let is_needed = Memo::new(move |_| is_needed.get());
        self.or_else(view, move || (move || is_needed.get().then(awaited)).into_any())
    }
}

/// Builds `view` again when the part that it is from has come. Being untyped, this is compiled once.
fn rebuilt(has_come: Box<dyn Fn() -> bool + Send + Sync>, view: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
    let has_come = Memo::new(move |_| has_come());
    let build = move || {
        // Tracking alone would leave the memo unevaluated.
        has_come.get();
        untrack(&view)
    };
    build.into_any()
}

/// Downloads the parts that are missing, one after the other.
pub fn load_all() {
    spawn_local(async { _ = LATER.load().await });
}

/// Asks for the parts, and says how that goes.
pub fn awaited() -> AnyView {
    load_all();
    progress()
}

/// Says that a part is on its way, or that it has failed to come.
pub fn progress() -> AnyView {
    let state = || match HAS_FAILED.with(Get::get) {
        false => vec![text("muted", "Loading…")],
        true => vec![
            text("", &format!("{MISSING} Your work is unchanged.")),
            button("button small", "Try again", Box::new(load_all)),
        ],
    };
    view! { <div class="awaited" role="status">{state}</div> }.into_any()
}
