//! The four tabs, and the problems under them.

use leptos::prelude::*;

use super::desk::{Desk, TABS};
use super::form::{OpenSections, each};
use super::{pools, problems, queues, settings, work};
use crate::scenario::Place;
use crate::ui::Store;
use crate::ui::widgets::Tabs;

#[component]
pub fn Editors() -> impl IntoView {
    let desk = Desk::new();
    provide_context(desk);
    provide_context(OpenSections::default());
    provide_context(queues::Viewport::default());
    let open = Signal::derive(move || vec![TABS[desk.tab.get()].to_owned()]);
    let editor = |tab: String| match tab.as_str() {
        "Queues" => queues::editor(),
        "Nodes" => pools::editor(),
        "Work" => work::editor(),
        _ => settings::editor(),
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

/// Opens the editor that has `place`, selects its queue, pool or app, and gives its field the focus.
pub fn reveal(store: Store, place: Place) {
    store.reveal.set(Some(place));
}
