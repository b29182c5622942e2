//! Keys that work anywhere on the page, and the dialog that lists them.

use leptos::ev;
use leptos::prelude::*;

use super::files;
use crate::ui::widgets::Dialog;
use crate::ui::{Panel, Store, use_store};

const KEYS: [(&str, &str); 6] = [
    ("Ctrl Z", "Undo"),
    ("Ctrl Shift Z", "Redo"),
    ("Ctrl O", "Open a file"),
    ("Ctrl S", "Save as a file"),
    ("Ctrl K", "Share a link"),
    ("Ctrl /", "This help"),
];

/// Controls whose text is not in the scenario, or not yet, and so is the browser's to undo.
const OWN_UNDO: &str = "textarea, [data-draft], [type=search], .adder input";

pub fn listen(store: Store) {
    // Once a box has nothing more to undo, the browser goes on to the typing in other fields, which would edit the scenario.
    let undone_in = StoredValue::new_local(None::<web_sys::EventTarget>);
    window_event_listener(ev::beforeinput, move |event| {
        let is_elsewhere =
            undone_in.read_value().as_ref().is_some_and(|control| event.target().as_ref() != Some(control));
        if event.input_type().starts_with("history") && is_elsewhere {
            event.prevent_default();
        }
    });
    window_event_listener(ev::keyup, move |_| undone_in.set_value(None));
    window_event_listener(ev::keydown, move |event| {
        let target = event_target::<web_sys::Element>(&event);
        undone_in.set_value(event.target());
        let is_within = |selector| matches!(target.closest(selector), Ok(Some(_)));
        if !(event.ctrl_key() || event.meta_key())
            || event.alt_key()
            || event.default_prevented()
            || is_within("dialog")
        {
            return;
        }
        match event.key().to_ascii_lowercase().as_str() {
            "z" | "y" if is_within(OWN_UNDO) => return,
            "z" if !event.shift_key() => store.undo(),
            "z" | "y" => store.redo(),
            "o" => files::choose(),
            "s" => files::save_present(store),
            "k" => store.panel.set(Some(Panel::Share)),
            "/" => store.panel.set(Some(Panel::Help)),
            _ => return,
        }
        event.prevent_default();
    });
}

#[component]
pub fn HelpDialog() -> impl IntoView {
    let store = use_store();
    let row = |(keys, action): (&'static str, &'static str)| {
        view! { <tr><th scope="row">{action}</th><td class="number"><kbd>{keys}</kbd></td></tr> }
    };
    view! {
        <Dialog title="About Headroom" on_close=move || store.panel.set(None)>
            <p>
                "Headroom simulates Hadoop YARN's Capacity Scheduler or Fair Scheduler, a second at a time. Describe queues, \
                 nodes and work, or drop your cluster's files on the page. The simulation runs again after \
                 each change."
            </p>
            <h3>"How far to trust it"</h3>
            <p>
                <strong>"Checked: "</strong>
                "allocation, limits and preemption are tested against Hadoop's own schedulers, from 2.10 to 3.5, decision for decision."
            </p>
            <p>
                <strong>"Modelled: "</strong>
                "memory kills, CPU sharing, scaling, and what the frameworks ask for follow their source code, but \
                 are not compared with it decision for decision. HDFS, disks and the network are left out. A setting that has no effect on the simulation says so."
            </p>
            <h3>"Your data"</h3>
            <p>
                "Nothing leaves your browser, and the page works offline. The address holds the whole scenario, so anyone \
                 with the link can read it. Scenario files follow this "
                <a href="scenario.schema.json" target="_blank">"JSON Schema"</a>
                "."
            </p>
            <h3>"Keys"</h3>
            <table class="table"><tbody>{KEYS.into_iter().map(row).collect_view()}</tbody></table>
            <p class="muted small">{concat!("On a Mac, use ⌘ for Ctrl. Version ", env!("CARGO_PKG_VERSION"), ", Apache License 2.0.")}</p>
        </Dialog>
    }
}
