//! A button that drops a list of actions.

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{Icon, px, unique_id};

/// Its children are `<button>`s or links, with `<h3>` and `<hr>` between groups; a `<small>` in one describes it.
#[component]
pub fn Menu(
    #[prop(into)] label: String,
    /// Shows this icon in place of the label.
    #[prop(optional)]
    icon: Option<&'static str>,
    #[prop(default = "button quiet")] class: &'static str,
    #[prop(optional, into)] on_open: Option<Callback<()>>,
    children: Children,
) -> impl IntoView {
    let id = unique_id();
    let list = NodeRef::<html::Div>::new();
    let (left_px, top_px) = (RwSignal::new(0.0), RwSignal::new(0.0));
    let place = move |event: web_sys::MouseEvent| {
        on_open.inspect(|on_open| on_open.run(()));
        let button = event.current_target().map(JsCast::unchecked_into::<web_sys::Element>);
        if let Some(bounds) = button.map(|button| button.get_bounding_client_rect()) {
            left_px.set(bounds.left());
            top_px.set(bounds.bottom());
        }
    };
    let close_on_choice = move |event: web_sys::MouseEvent| {
        if matches!(event_target::<web_sys::Element>(&event).closest("button, a"), Ok(Some(_))) {
            _ = list.get_untracked().map(|list| list.hide_popover());
        }
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowDown" => 1,
            "ArrowUp" => -1,
            _ => return,
        };
        event.prevent_default();
        list.get_untracked().and_then(|list| move_focus(&list, step));
    };
    let face = match icon {
        Some(name) => view! { <Icon name /> <span class="visually-hidden">{label}</span> }.into_any(),
        None => view! { {label} <Icon name="down" /> }.into_any(),
    };
    view! {
        <div class="menu" on:keydown=on_key>
            <button type="button" class=class popovertarget=id.clone() on:click=place>{face}</button>
            <div
                node_ref=list
                id=id.clone()
                class="menu-list"
                popover="auto"
                style=("--left", move || px(left_px.get()))
                style=("--top", move || px(top_px.get()))
                on:click:capture=close_on_choice
            >
                {children()}
            </div>
        </div>
    }
}

fn move_focus(list: &web_sys::Element, step: i32) -> Option<()> {
    let items = list.query_selector_all("button:enabled, a").ok()?;
    let count = items.length() as i32;
    let active = document().active_element().map(web_sys::Node::from);
    let from =
        (0..count).find(|&at| items.get(at as u32) == active).unwrap_or(step.min(0) * -count - step.max(0));
    let item = items.get((from + step).checked_rem_euclid(count)? as u32)?;
    item.unchecked_into::<web_sys::HtmlElement>().focus().ok()
}
