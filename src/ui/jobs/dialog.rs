//! The window around the table of jobs: finding, paging, pasting and files.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, KeyboardEvent};

use super::cells::{self, Row, cell_of, focus_cell, sentence};
use crate::analysis::series::matches;
use crate::editing::Outline;
use crate::formats::export::{Format, export};
use crate::formats::job_table::{self, Job};
use crate::scenario::units::{count, duration, plural};
use crate::scenario::{Place, Scenario};
use crate::ui::editors::form::{action, search};
use crate::ui::editors::work::edits::free_app_name;
use crate::ui::widgets::{Dialog, IconButton, button, download, file_name};
use crate::ui::{Panel, Store, use_store};

const PAGE_ROWS: usize = 15;
const HELP: &str = "A schedule is cron, such as 30 2 * * * or @hourly. A deadline is a time of day, such as 06:00, or a time \
    after each scheduled start, such as 45 min. The run time is how long the job takes today with these executors. Paste cells from a spreadsheet \
    anywhere, or rows with their headings to add and update jobs by name.";

/// What the last action came to, and whether that needs attention.
type Message = RwSignal<(String, bool)>;

#[component]
pub fn JobsDialog() -> impl IntoView {
    let (store, query, first) = (use_store(), RwSignal::new(String::new()), RwSignal::new(0_usize));
    let message: Message = RwSignal::default();
    let found = Memo::new(move |_| find(&store.scenario.read(), &query.read()));
    let len = move || found.read().len();
    let shown_first = move || first.get().min(len().saturating_sub(1) / PAGE_ROWS * PAGE_ROWS);
    let rows = Memo::new(move |_| {
        let (from, scenario) = (shown_first(), store.scenario.read());
        found.read().iter().skip(from).take(PAGE_ROWS).map(|job| Row::of(&scenario, job)).collect::<Vec<_>>()
    });
    Effect::new(move |earlier: Option<()>| {
        query.track();
        earlier.into_iter().for_each(|()| first.set(0));
    });

    let pasting = window_event_listener(ev::paste, move |event| {
        let event: &ClipboardEvent = event.unchecked_ref();
        let text =
            event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default();
        if !text.trim_end().contains(['\t', '\n']) {
            return;
        }
        event.prevent_default();
        let (row, column) = cell_of(event).unwrap_or((usize::MAX, 0));
        let targets: Vec<Job> =
            found.get_untracked().into_iter().skip(untrack(shown_first).saturating_add(row)).collect();
        let mut told = String::new();
        let outcome = store.try_edit(&mut |scenario| {
            let queue = first_queue(scenario);
            job_table::paste(scenario, &targets, column, &queue, &text).map(|said| told = said)
        });
        message.set(outcome.map_or_else(
            |cause| (format!("Nothing was pasted. {}", cause.replace('`', "")), true),
            |()| (told, false),
        ));
    });
    on_cleanup(move || pasting.remove());

    let add = move || {
        query.set(String::new());
        store.edit(|scenario| {
            let (name, queue) = (free_app_name(scenario, "job"), first_queue(scenario));
            job_table::add(scenario, &name, &queue);
        });
        request_animation_frame(move || {
            first.try_set(usize::MAX);
            let last = found.try_get_untracked().unwrap_or_default().len().saturating_sub(1);
            request_animation_frame(move || focus_cell(last % PAGE_ROWS, 0));
        });
    };
    // The page's own keys are off in a dialog. Text that is being typed is the browser's to undo.
    let on_key = move |event: KeyboardEvent| {
        let is_typing =
            matches!(event_target::<Element>(&event).closest("[data-draft], [type=search]"), Ok(Some(_)));
        if (event.ctrl_key() || event.meta_key()) && event.key().eq_ignore_ascii_case("z") && !is_typing {
            event.prevent_default();
            if event.shift_key() { store.redo() } else { store.undo() }
        }
    };
    let place = move || {
        let [from, to, of] =
            [shown_first() + 1, (shown_first() + PAGE_ROWS).min(len()), len()].map(|n| count(n as u64));
        format!("{from} to {to} of {of}")
    };
    let turn =
        move |pages: isize| first.set(untrack(shown_first).saturating_add_signed(pages * PAGE_ROWS as isize));
    let change_calendar = move || {
        store.panel.set(None);
        let path =
            if store.scenario.read_untracked().calendar.is_some() { "calendar.start" } else { "calendar" };
        store.reveal.set(Some(Place::Field(path.to_owned())));
    };
    let footer = vec![
        button("button", "Read a CSV file…", Box::new(move || store.panel.set(Some(Panel::Import)))),
        button("button", "Save as CSV", Box::new(move || save(store, message))),
        button("button primary", "Done", Box::new(move || store.panel.set(None))),
    ];
    view! {
        <Dialog title="Table of jobs" wide=true on_close=move |()| store.panel.set(None) footer=footer.into_any()>
            <div class="stack jobs" on:keydown=on_key>
                <p class="small">
                    {move || summary(&store.scenario.read())} " " {button("link", "Change the calendar", Box::new(change_calendar))}
                </p>
                <div class="row job-tools">
                    {search("job-search", "Find by name, user, team or queue", query)}
                    {action("plus", "Add job", add)}
                    <IconButton icon="undo" label="Undo" disabled=Signal::derive(move || !store.can_undo()) on_click=move |()| store.undo() />
                    <IconButton icon="redo" label="Redo" disabled=Signal::derive(move || !store.can_redo()) on_click=move |()| store.redo() />
                </div>
                <p role="status" class=move || if message.read().1 { "callout warning" } else { "callout" } hidden=move || message.read().0.is_empty()>
                    {move || message.get().0}
                </p>
                {cells::table(store, rows)}
                <p class="muted" hidden=move || len() != 0>"There is no job to show. Add one, or paste rows from a spreadsheet."</p>
                <div class="pager muted small" hidden=move || len() <= PAGE_ROWS>
                    {place}
                    <IconButton icon="left" label="Earlier jobs" disabled=Signal::derive(move || shown_first() == 0) on_click=move |()| turn(-1) />
                    <IconButton icon="right" label="Later jobs" disabled=Signal::derive(move || { shown_first() + PAGE_ROWS >= len() }) on_click=move |()| turn(1) />
                </div>
                <p class="muted small">{HELP}</p>
            </div>
        </Dialog>
    }
}

/// The jobs that have each word of `query`.
fn find(scenario: &Scenario, query: &str) -> Vec<Job> {
    let mut jobs = job_table::jobs(scenario);
    jobs.retain(|job| {
        let app = &scenario.apps[job.entries[0]];
        let texts = [app.job_name(), &app.user, &app.team, &app.queue];
        query.split_whitespace().all(|word| texts.iter().any(|text| matches(text, word)))
    });
    jobs
}

fn first_queue(scenario: &Scenario) -> String {
    let outline = Outline::of(scenario);
    let leaf = (0..outline.queues.len()).find(|&queue| outline.is_leaf(queue));
    leaf.map_or("default", |leaf| outline.reference(leaf)).to_owned()
}

fn summary(scenario: &Scenario) -> String {
    let (jobs, apps) =
        (plural(job_table::jobs(scenario).len() as u64, "job"), plural(scenario.app_count(), "app"));
    let from = scenario
        .calendar
        .as_ref()
        .map(|calendar| format!(" from {}, {}", scenario.clock().show(0), calendar.zone_name()));
    format!("{jobs}, with {apps} in {}{}.", duration(scenario.duration_s), from.unwrap_or_default())
}

fn save(store: Store, message: Message) {
    let scenario = store.scenario.get_untracked();
    message.set(match export(&scenario, Format::Jobs) {
        Ok(export) => {
            let name = file_name(&format!("jobs {}", scenario.name), "csv");
            download(&name, "text/csv", &export.text);
            let warnings = export.problems.iter().map(|problem| format!(" {}", problem.message));
            (format!("Saved as {name}.{}", warnings.collect::<String>()), !export.problems.is_empty())
        }
        Err(problem) => (format!("{}.", sentence(&problem.message)), true),
    });
}
