//! The bar at the top.

use leptos::prelude::*;

use crate::ui::results::CompareButton;
use crate::ui::widgets::IconButton;
use crate::ui::{Panel, use_store};

#[component]
pub fn Header() -> impl IntoView {
    let store = use_store();
    super::theme::follow(store);
    let opener = move |label: &'static str, panel| {
        view! { <button type="button" class="button quiet" on:click=move |_| store.panel.set(Some(panel))>{label}</button> }
    };
    view! {
        <header class="header">
            <h1 class="brand"><img src="icon.svg" alt="" width="22" height="22" />"Headroom"</h1>
            <div class="header-actions">
                <IconButton icon="undo" label="Undo" on_click=move || store.undo() disabled=Signal::derive(move || !store.can_undo()) />
                <IconButton icon="redo" label="Redo" on_click=move || store.redo() disabled=Signal::derive(move || !store.can_redo()) />
                {opener("Import", Panel::Import)}
                {opener("Export", Panel::Export)}
                <CompareButton />
                {opener("Plan", Panel::Plan)}
            </div>
        </header>
    }
}
