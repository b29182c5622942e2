//! Keeps the store, the address and the browser's storage in step.

use std::collections::{BTreeMap, BTreeSet};

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use js_sys::Date;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::route::{self, Startup};
use super::storage::BrowserStorage;
use super::{OpenScenario, RecentEntry, Tab, address, fragments, large};
use crate::formats::public_link;
use crate::scenario::{Problem, link};
use crate::ui::document::{Document, DocumentId};
use crate::ui::history::{History, Snapshot};
use crate::ui::store::{Mode, Store, new_document_id};
use crate::ui::title::title;

/// The least time between two writes of the address. Safari allows 100 in 30 seconds.
const MIN_DELAY_MS: f64 = 400.0;
/// A scenario that is slow to write waits this many times as long, so that the page stays responsive.
const DELAY_PER_COST: f64 = 10.0;

const TOO_LARGE: &str =
    "This scenario is too large for a link. It is kept in this browser; save it as a file to share it.";
const NOT_SAVED: &str = "This browser's storage is full or blocked, so your changes are only in this tab. \
    Save the scenario as a file, or make room by removing recent work under File.";

/// Get it with [`use_persistence`].
#[derive(Clone, Copy)]
pub struct Persistence {
    store: Store,
    tab: StoredValue<Tab<BrowserStorage>, LocalStorage>,
    /// The present scenario as it was last saved or opened, against which an edit shows.
    baseline: StoredValue<Option<(DocumentId, Snapshot)>>,
    /// Runs while a change waits to be saved.
    timer: StoredValue<Option<Timeout>, LocalStorage>,
    delay_ms: StoredValue<f64>,
    /// The fragment of each large scenario that is being written, and whether it has been edited.
    large_writes: StoredValue<BTreeMap<DocumentId, (String, bool)>>,
    unsaved: RwSignal<BTreeSet<DocumentId>>,
}

/// Call it while a component is being built, not in an event handler.
pub fn use_persistence() -> Persistence {
    expect_context()
}

impl Persistence {
    pub fn provide(store: Store, startup: Startup) {
        let first = startup.document();
        let this = Self {
            store,
            tab: StoredValue::new_local(startup.tab),
            baseline: StoredValue::new(Some((first.id, first.snapshot))),
            timer: StoredValue::new_local(None),
            delay_ms: StoredValue::new(MIN_DELAY_MS),
            large_writes: StoredValue::default(),
            unsaved: RwSignal::default(),
        };
        provide_context(this);
        address::replace(first.id, None);
        startup.warning.into_iter().for_each(|warning| store.warn(warning));
        Effect::new(move |last: Option<DocumentId>| {
            let id = store.present().id;
            untrack(|| if last == Some(id) { this.save_soon() } else { this.on_switch(last) });
            id
        });
        // Unlike `hashchange`, this also tells of a move between two scenarios that are equal.
        EventListener::new(&window(), "popstate", move |_| this.on_navigation()).forget();
        // A phone may end a hidden tab with no further event.
        EventListener::new(&document(), "visibilitychange", move |_| this.flush()).forget();
        EventListener::new(&window(), "pagehide", move |_| this.flush()).forget();
        let ask_if_unsaved = move |event: &web_sys::Event| {
            this.flush();
            if !this.unsaved.read_untracked().is_empty() || !this.large_writes.read_value().is_empty() {
                event.prevent_default();
            }
        };
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&window(), "beforeunload", options, ask_if_unsaved).forget();
    }

    /// Whether the present scenario has edits that the browser would not store. Reactive.
    pub fn is_unsaved(self) -> bool {
        self.unsaved.read().contains(&self.store.document())
    }

    pub fn recent(self) -> Vec<RecentEntry> {
        self.flush();
        self.tab.read_value().recent()
    }

    /// Removes recent work, and uses the room for whatever could not be stored.
    pub fn remove(self, entries: &[RecentEntry]) {
        for entry in entries {
            self.tab.write_value().remove(entry);
            self.release(&entry.fragment);
        }
        self.report_unsaved();
        let unsaved = self.tab.read_value().unsaved();
        unsaved.into_iter().for_each(|id| self.save(id));
    }

    /// The store has left the scenario `left` for another, or has just started.
    fn on_switch(self, left: Option<DocumentId>) {
        let present = self.store.present();
        self.timer.set_value(None);
        left.into_iter().for_each(|left| self.save(left));
        // One that an address opened has its entry in the browser's history already, and one that the page opened has not.
        let is_new = address::document_id() != Some(present.id);
        if is_new {
            address::push(present.id);
        }
        self.baseline.set_value((!is_new).then_some((present.id, present.snapshot)));
        self.save(present.id);
        let is_saved = |id| {
            self.tab.read_value().get(id).is_some_and(|open| !open.is_unsaved())
                && !self.large_writes.read_value().contains_key(&id)
        };
        self.store.inactive.write_value().trim(is_saved);
    }

    /// Back, Forward, a link or the address bar has moved to another entry of the browser's history.
    fn on_navigation(self) {
        self.flush();
        let (store, entry) = (self.store, (address::document_id(), address::fragment()));
        let open = self.tab.read_value().resolve(entry.0, &entry.1, new_document_id());
        let stay = move || {
            let id = untrack(|| store.document());
            address::replace(id, None);
            self.save(id);
        };
        if open.id == untrack(|| store.document()) {
            return stay();
        }
        let inactive = store.inactive.write_value().take(open.id);
        if let Some((document, history)) = inactive {
            address::replace(document.id, None);
            return store.switch_to(document, history);
        }
        let as_stored = self.tab.read_value().as_stored(&open);
        spawn_local(async move {
            match route::read(as_stored, open).await {
                _ if entry != (address::document_id(), address::fragment()) => {}
                Ok((open, document)) => {
                    self.tab.write_value().insert(open);
                    address::replace(document.id, None);
                    store.switch_to(document, History::default());
                }
                Err(message) => {
                    store.warn(format!("{message} Your work is unchanged."));
                    stay();
                }
            }
        });
    }

    fn save_soon(self) {
        let delay_ms = self.delay_ms.get_value() as u32;
        self.timer.write_value().get_or_insert_with(|| Timeout::new(delay_ms, move || self.flush()));
    }

    /// Saves now what waits to be saved.
    fn flush(self) {
        if self.timer.write_value().take().is_some() {
            self.save(untrack(|| self.store.document()));
        }
    }

    fn save(self, id: DocumentId) {
        let present = Some(untrack(|| self.store.present())).filter(|present| present.id == id);
        let Some(document) = present.or_else(|| self.store.inactive.read_value().get(id).cloned()) else {
            return;
        };
        let (started_ms, is_changed) = (Date::now(), self.move_baseline(&document));
        let open = self.tab.read_value().get(id).cloned();
        // A large scenario is not written again for a change of view.
        if !is_changed && self.large_writes.read_value().contains_key(&id) {
            return;
        }
        if let Some(open) =
            open.filter(|open| !is_changed && large::is_large(&open.fragment) && !open.is_unsaved())
        {
            return show_in_address(id, &open.fragment);
        }
        let superseded = self.large_writes.write_value().remove(&id);
        let is_edit = (is_changed && document.is_own) || superseded.is_some_and(|(_, is_edit)| is_edit);
        let (link, title) = (document.link(), title(&document.snapshot.scenario));
        match self.fragment_to_store(id, &link) {
            Ok(fragment) => self.record(id, fragment, title, is_edit),
            Err(_) => self.save_large(id, link, title, is_edit),
        }
        self.delay_ms.set_value(((Date::now() - started_ms) * DELAY_PER_COST).max(MIN_DELAY_MS));
    }

    /// Tells the user when the address of the scenario `id` begins to hide something.
    fn fragment_to_store(self, id: DocumentId, link: &link::Link) -> Result<String, Problem> {
        let contents = link::encode(link)?;
        let public = public_link::public(link.clone());
        if public == *link {
            return Ok(contents);
        }
        let is_whole = |open: &OpenScenario| fragments::address(&open.fragment) == open.fragment;
        if self.tab.read_value().get(id).is_none_or(is_whole) {
            self.store.notify(public_link::NOTICE);
        }
        Ok(fragments::join(&link::encode(&public)?, &contents))
    }

    /// Whether more than the view of `document` has changed since it was last saved.
    fn move_baseline(self, document: &Document) -> bool {
        let mut baseline = self.baseline.write_value();
        if baseline.as_ref().is_some_and(|(id, _)| *id != document.id) {
            return false;
        }
        let before = baseline.replace((document.id, document.snapshot.clone()));
        before.is_none_or(|(_, before)| !before.is_same(&document.snapshot))
    }

    /// Nothing refers to the new contents until they are written, so a write that fails or is cut short harms no copy.
    fn save_large(self, id: DocumentId, link: link::Link, title: String, is_edit: bool) {
        let fragment = large::new_fragment();
        self.large_writes.write_value().insert(id, (fragment.clone(), is_edit));
        spawn_local(async move {
            let is_written = large::put(&fragment, link).await.is_ok();
            if self.large_writes.read_value().get(&id).is_none_or(|(latest, _)| *latest != fragment) {
                return large::remove(&fragment);
            }
            self.large_writes.write_value().remove(&id);
            let before = self.tab.read_value().get(id).map(|open| open.fragment.clone());
            if !is_written {
                self.tab.write_value().update(
                    id,
                    before.unwrap_or(fragment),
                    title,
                    Some(Date::now() as u64),
                );
                return self.report_unsaved();
            }
            if !before.is_some_and(|before| large::is_large(&before)) {
                self.store.notify(TOO_LARGE);
            }
            self.record(id, fragment, title, is_edit);
        });
    }

    /// Makes `fragment` the latest state of a scenario: in the tab, in its stored copy and in the address.
    fn record(self, id: DocumentId, fragment: String, title: String, is_edit: bool) {
        show_in_address(id, &fragment);
        let mut tab = self.tab.write_value();
        let before = tab
            .get(id)
            .map(|open| [Some(open.fragment.clone()), tab.own_copy(open).map(|copy| copy.fragment)]);
        tab.update(id, fragment, title, is_edit.then(|| Date::now() as u64));
        tab.store(id);
        drop(tab);
        before.into_iter().flatten().flatten().for_each(|before| self.release(&before));
        self.report_unsaved();
    }

    /// Frees the contents of a large scenario once nothing refers to them.
    fn release(self, fragment: &str) {
        if large::is_large(fragment) && !self.tab.read_value().refers_to(fragment) {
            large::remove(fragment);
        }
    }

    fn report_unsaved(self) {
        // Browsers often block storage for a frame in another page, and the embed view offers no way to save.
        if self.store.mode.get_untracked() == Mode::Embed {
            return;
        }
        let (unsaved, before) =
            (BTreeSet::from_iter(self.tab.read_value().unsaved()), self.unsaved.get_untracked());
        if unsaved == before {
            return;
        }
        if unsaved.is_empty() {
            self.store.notices.write().retain(|notice| notice.text != NOT_SAVED);
        } else if !unsaved.is_subset(&before) {
            self.store.warn(NOT_SAVED);
        }
        self.unsaved.set(unsaved);
    }
}

/// Back, Forward or a link may have moved on to another scenario's entry, which must be left alone.
fn show_in_address(id: DocumentId, fragment: &str) {
    if address::document_id() == Some(id) {
        address::replace(id, Some(fragments::address(fragment)));
    }
}
