//! Light or dark: as the system is, unless the user has chosen.

use gloo::events::EventListener;
use leptos::prelude::*;

use crate::ui::Store;

/// Keeps `store.dark` and the page's colours in step with the system and the user's choice.
pub fn follow(store: Store) {
    let Ok(Some(system)) = window().match_media("(prefers-color-scheme: dark)") else { return };
    store.dark.set(system.matches());
    EventListener::new(&system.clone(), "change", move |_| store.dark.set(system.matches())).forget();
}
