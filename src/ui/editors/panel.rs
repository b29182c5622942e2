//! The four tabs, and the problems under them.

use leptos::prelude::*;

use super::desk::{Desk, NODES, QUEUES, TABS, WORK};
use super::form::{OpenSections, each};
use super::{pools, problems, queues, settings, work};
use crate::ui::later;
use crate::ui::widgets::Tabs;

#[component]
pub fn Editors() -> impl IntoView {
    let desk = Desk::new();
    provide_context(desk);
    provide_context(OpenSections::default());
    provide_context(queues::Viewport::default());
    let open = Signal::derive(move || vec![desk.tab.get().to_string()]);
    let editor = |tab: String| match tab.parse().unwrap_or(QUEUES) {
        QUEUES => queues::editor(),
        tab => later::or_else(Box::new(move |later| (later.editor)(tab)), Box::new(later::awaited)),
    };
    view! {
        <div class="editors">
            <Tabs label="Parts of the scenario" tabs=&TABS selected=desk.tab on_select=move |tab| desk.tab.set(tab)>
                {each(open, Callback::new(editor))}
            </Tabs>
            {problems::list()}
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
