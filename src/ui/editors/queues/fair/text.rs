//! The allocation file's text, with its lines numbered and its problems under it.

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlTextAreaElement, InputEvent};

use crate::config::fair::{ALLOCATIONS_FIELD, line_of};
use crate::formats::import::without_private_words;
use crate::scenario::{Place, Problem, Severity};
use crate::ui::Store;
use crate::ui::editors::state::after_frames;
use crate::ui::widgets::{ProblemNote, focus};

const ID: &str = "allocation-file";
/// The problem bar has the rest.
const LISTED: usize = 20;
const PRIVATE: &str =
    "This text has what looks like a host name or a secret. A link has [hidden] in its place.";
const HIDDEN: &str = "What looked like a host or a secret has become [hidden], as in an import.";

fn place() -> Place {
    Place::Field(ALLOCATIONS_FIELD.to_owned())
}

pub fn editor(store: Store) -> AnyView {
    let gutter = NodeRef::<html::Pre>::new();
    let text = Memo::new(move |_| store.scenario.read().fair_scheduler_xml.clone().unwrap_or_default());
    let lines = Memo::new(move |_| text.read().matches('\n').count() + 1);
    let is_private = Memo::new(move |_| text.with(|text| without_private_words(text) != *text));
    let is_refused = move || store.problem_at(&place()).is_some_and(|problem| problem.stops_run());
    let take = move |event: Event| {
        let mut typed = event_target_value(&event);
        let is_paste =
            event.dyn_ref::<InputEvent>().is_some_and(|input| input.input_type().starts_with("insertFrom"));
        // The whole text is filtered, which would also take out what the user has typed before.
        if is_paste && !is_private.get_untracked() {
            let public = without_private_words(&typed);
            if public != typed {
                event_target::<HtmlTextAreaElement>(&event).set_value(&public);
                store.notify(HIDDEN);
            }
            typed = public;
        }
        let typed = Some(typed).filter(|typed| !typed.is_empty());
        store.edit_merged(ID, |scenario| scenario.fair_scheduler_xml = typed);
    };
    let follow_scroll = move |event| {
        let top = event_target::<web_sys::Element>(&event).scroll_top();
        gutter.get_untracked().into_iter().for_each(|gutter| gutter.set_scroll_top(top));
    };
    Effect::new(move || {
        if store.reveal.read().as_ref() == Some(&place()) {
            request_animation_frame(move || {
                store.reveal.set(None);
                focus(&format!("#{ID}"));
            });
        }
    });
    view! {
        <div class="stack">
            <label class="visually-hidden" for=ID>"fair-scheduler.xml"</label>
            <div class="file-text" class:invalid=is_refused>
                <pre aria-hidden="true" node_ref=gutter>{move || (1..=lines.get()).map(|line| format!("{line}\n")).collect::<String>()}</pre>
                <textarea
                    id=ID
                    wrap="off"
                    spellcheck="false"
                    autocapitalize="off"
                    autocomplete="off"
                    placeholder="<allocations>…</allocations>"
                    aria-describedby="allocation-problems"
                    aria-invalid=move || is_refused().to_string()
                    prop:value=text
                    on:input=take
                    on:scroll=follow_scroll
                    on:blur=move |_| store.end_merge()
                />
            </div>
            <div id="allocation-problems" aria-live="polite">
                {move || is_private.get().then(|| view! { <p class="problem warning">{PRIVATE}</p> })}
                {problems(store, true)}
            </div>
        </div>
    }
    .into_any()
}

/// The file's problems, each with a way to its line. Beside the drawing, only those that stop the run are listed.
pub fn problems(store: Store, lists_all: bool) -> AnyView {
    let is_listed = move |problem: &&Problem| {
        problem.place == place() && (lists_all || problem.severity <= Severity::Refused)
    };
    let listed = Memo::new(move |_| {
        store.problems.read().iter().filter(is_listed).take(LISTED).cloned().collect::<Vec<_>>()
    });
    let entry = move |problem: Problem| {
        let located = line_of(&problem).map(|(line, cause)| (line, cause.to_owned()));
        let Some((line, message)) = located else {
            return view! { <li><ProblemNote problem /></li> }.into_any();
        };
        let go = move |_| {
            store.reveal.set(Some(place()));
            after_frames(3, Box::new(move || select_line(line)));
        };
        let problem = Problem { message, ..problem };
        view! { <li><button type="button" class="link" on:click=go>{format!("Line {line}")}</button><ProblemNote problem /></li> }.into_any()
    };
    let list = move || {
        let listed = Some(listed.get()).filter(|listed| !listed.is_empty())?;
        Some(
            view! { <ul class="file-problems" aria-label="Problems of the allocation file">{listed.into_iter().map(entry).collect_view()}</ul> },
        )
    };
    list.into_any()
}

fn select_line(line: usize) {
    let Some(area) = document().get_element_by_id(ID).map(JsCast::unchecked_into::<HtmlTextAreaElement>)
    else {
        return;
    };
    let lengths: Vec<u32> =
        area.value().split('\n').map(|text| text.encode_utf16().count() as u32 + 1).collect();
    let start = |line: usize| lengths.iter().take(line.saturating_sub(1)).sum::<u32>();
    _ = area.set_selection_range(start(line), start(line + 1).saturating_sub(1));
    let line_px = f64::from(area.scroll_height()) / lengths.len() as f64;
    area.set_scroll_top((line_px * line as f64) as i32 - area.client_height() / 2);
    area.set_scroll_left(0);
}
