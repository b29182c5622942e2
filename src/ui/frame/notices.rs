//! Messages at the foot of the page.

use gloo::timers::callback::Timeout;
use leptos::html;
use leptos::prelude::*;

use crate::ui::store::Notice;
use crate::ui::use_store;
use crate::ui::widgets::{Icon, IconButton};

const SHOWN_MS: u32 = 7_000;

#[component]
pub fn Notices() -> impl IntoView {
    let store = use_store();
    let list = NodeRef::<html::Div>::new();
    // Showing it again puts it over any dialog that has opened since.
    Effect::new(move |_| {
        store.notices.track();
        list.get().map(|list| list.hide_popover().and_then(|()| list.show_popover()))
    });
    let notice = move |Notice { id, text, is_warning }| {
        let dismiss = move || store.notices.write().retain(|notice| notice.id != id);
        StoredValue::new_local((!is_warning).then(|| Timeout::new(SHOWN_MS, dismiss)));
        view! {
            <div class="notice" class:warning=is_warning role=is_warning.then_some("alert")>
                <Icon name=if is_warning { "warning" } else { "check" } />
                <p>{text}</p>
                <IconButton icon="close" label="Dismiss" on_click=dismiss />
            </div>
        }
    };
    view! {
        <div node_ref=list class="notices" popover="manual" role="status">
            {move || store.notices.get().into_iter().map(notice).collect_view()}
        </div>
    }
}
