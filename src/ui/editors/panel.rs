//! The four tabs, and the problems under them.

use leptos::prelude::*;

use super::desk::{Desk, NODES, QUEUES, TABS, WORK};
use super::form::OpenSections;
use super::{pools, queues, settings, work};
use crate::ui::parts::{self, LATER, NEXT};
use crate::ui::widgets::Tabs;

#[component]
pub fn Editors() -> impl IntoView {
    let desk = Desk::new();
    provide_context(desk);
    provide_context(OpenSections::default());
    provide_context(queues::Viewport::default());
    let tab = Memo::new(move |_| desk.tab.get());
    let editor = move || match tab.get() {
        QUEUES => untrack(queues::editor),
        tab => LATER.or_else(move |later| (later.editor)(tab), parts::awaited),
    };
    view! {
        <div class="editors">
            <Tabs label="Parts of the scenario" tabs=&TABS selected=desk.tab on_select=move |tab| desk.tab.set(tab)>
                {editor}
            </Tabs>
            {NEXT.view(|next| (next.problems)())}
        </div>
    }
}

pub fn other_editor(tab: usize) -> AnyView {
    match tab {
        NODES => pools::editor(),
        WORK => work::editor(),
        _ => settings::editor(),
    }
}
