//! Choices that are all on show.

use leptos::prelude::*;

use super::{focus, unique_id};

/// A row of tabs over one panel. The children show whatever `selected` calls for.
#[component]
pub fn Tabs(
    /// What the tabs choose among, for screen readers.
    label: &'static str,
    tabs: &'static [&'static str],
    #[prop(into)] selected: Signal<usize>,
    #[prop(into)] on_select: Callback<usize>,
    children: Children,
) -> impl IntoView {
    let id = StoredValue::new(unique_id());
    let tab_id = move |index: usize| format!("{}-{index}", id.read_value());
    let on_key = move |event: web_sys::KeyboardEvent| {
        let to = match event.key().as_str() {
            "ArrowRight" => (selected.get_untracked() + 1) % tabs.len(),
            "ArrowLeft" => (selected.get_untracked() + tabs.len() - 1) % tabs.len(),
            "Home" => 0,
            "End" => tabs.len() - 1,
            _ => return,
        };
        event.prevent_default();
        on_select.run(to);
        focus(&format!("#{}", tab_id(to)));
    };
    let tab = move |(index, name): (usize, &&'static str)| {
        let is_selected = move || selected.get() == index;
        view! {
            <button
                type="button"
                role="tab"
                id=tab_id(index)
                aria-controls=id.get_value()
                aria-selected=move || is_selected().to_string()
                tabindex=move || if is_selected() { "0" } else { "-1" }
                on:click=move |_| on_select.run(index)
            >
                {*name}
            </button>
        }
    };
    view! {
        <div class="tabs" role="tablist" aria-label=label on:keydown=on_key>
            {tabs.iter().enumerate().map(tab).collect_view()}
        </div>
        <div class="tab-panel" role="tabpanel" id=id.get_value() aria-labelledby=move || tab_id(selected.get())>
            {children()}
        </div>
    }
}

/// A few joined buttons, of which one is pressed.
#[component]
pub fn Segmented(
    label: &'static str,
    #[prop(into)] options: Signal<Vec<String>>,
    #[prop(into)] selected: Signal<usize>,
    #[prop(into)] on_select: Callback<usize>,
) -> impl IntoView {
    let option = move |(index, name): (usize, String)| {
        view! {
            <button type="button" aria-pressed=move || (selected.get() == index).to_string() on:click=move |_| on_select.run(index)>
                {name}
            </button>
        }
    };
    view! {
        <div class="segmented" role="group" aria-label=label>
            {move || options.get().into_iter().enumerate().map(option).collect_view()}
        </div>
    }
}
