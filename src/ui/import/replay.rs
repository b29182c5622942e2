//! The assumptions by which a cluster's finished apps are replayed.

use leptos::prelude::*;

use super::fields::{field_row, whole_field};
use crate::formats::import::replay::{am_memory_mb, assume};
use crate::scenario::{Replay, Replays, limits};
use crate::ui::use_store;
use crate::ui::widgets::TextField;

/// Beyond this many queues, the rest are found by name.
const SHOWN: usize = 8;

/// The scenario's assumptions. Changing one makes its queue's observed apps again.
#[component]
pub fn Assumptions() -> impl IntoView {
    let store = use_store();
    let change =
        move |(queue, replay): (String, Replay)| store.edit(|scenario| assume(scenario, &queue, replay));
    editor(Signal::derive(move || store.scenario.read().replay.clone()), Callback::new(change))
}

pub fn editor(replays: Signal<Replays>, on_change: Callback<(String, Replay)>) -> AnyView {
    let (replays, filter) = (Memo::new(move |_| replays.get()), RwSignal::new(String::new()));
    let queues = Memo::new(move |_| {
        replays
            .read()
            .keys()
            .filter(|queue| queue.contains(filter.read().trim()))
            .take(SHOWN)
            .cloned()
            .collect::<Vec<_>>()
    });
    let row = move |queue: String| {
        let queue = StoredValue::new(queue);
        let replay = move || replays.read().get(&*queue.read_value()).copied().unwrap_or_default();
        let field = move |label, unit, field: fn(&mut Replay) -> &mut u32| {
            let set = move |number| {
                let mut replay = untrack(replay);
                *field(&mut replay) = number;
                on_change.run((queue.get_value(), replay));
            };
            whole_field(
                label,
                unit,
                limits::NUMBER,
                Signal::derive(move || *field(&mut replay())),
                Callback::new(set),
            )
        };
        let fields = vec![
            field("Container", "MB", |replay| &mut replay.memory_mb),
            field("Vcores", "", |replay| &mut replay.vcores),
            field("Parallelism", "at once", |replay| &mut replay.parallelism),
            field("AM", "MB", |replay| {
                let memory_mb = am_memory_mb(*replay);
                replay.am_memory_mb.insert(memory_mb)
            }),
        ];
        field_row(queue.get_value().into(), fields)
    };
    view! {
        <section class="stack replay" aria-label="Replay assumptions" hidden=move || replays.read().is_empty()>
            <div>
                <h3>"Replay assumptions"</h3>
                <p class="muted small">
                    "A cluster reports how much memory an app held over time, but not the size of its \
                     containers and its ApplicationMaster (AM), nor how many containers it would have run at once if nothing had held it back. An app that was near a limit is replayed with the \
                     parallelism below, and no app runs more containers than that."
                </p>
            </div>
            <div hidden=move || replays.read().len() <= SHOWN>
                <TextField label="Find a queue" value=filter on_change=move |text| filter.set(text) />
            </div>
            {move || queues.get().into_iter().map(row).collect_view()}
        </section>
    }
    .into_any()
}
