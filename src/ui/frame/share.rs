//! The Share dialog.

use leptos::prelude::*;

use super::files;
use crate::formats::{anonymize, public_link};
use crate::scenario::lesson::Lesson;
use crate::scenario::link::Link;
use crate::ui::widgets::{CopyField, Dialog, Switch, copy_text, page_address};
use crate::ui::{Store, use_store};

/// Many mail and chat programs cut an address off beyond about this length.
const LONG_LINK_BYTES: usize = 8_000;

fn shared(store: Store, is_anonymous: bool) -> Link {
    let mut link = untrack(|| store.present()).link();
    // Whoever gets a lesson that is being written takes it from its first step.
    link.view.edits_lesson = false;
    if is_anonymous { anonymize(&link) } else { link }
}

/// Opening it copies the link, or saves a scenario that is too large for one.
#[component]
pub fn ShareDialog() -> impl IntoView {
    let store = use_store();
    let is_anonymous = RwSignal::new(false);
    let link = Memo::new(move |_| {
        public_link::encode(&shared(store, is_anonymous.get())).map(|fragment| page_address(&fragment))
    });
    let save = move || files::save_link(store, &shared(store, is_anonymous.get_untracked()));
    Effect::new(move |_| match link.get() {
        Ok(address) => {
            copy_text(store, if is_anonymous.get() { "Link with replaced names" } else { "Link" }, &address)
        }
        Err(_) => save(),
    });
    let body = move || match link.get() {
        Ok(address) => {
            let help = if address.len() > LONG_LINK_BYTES {
                "This link is long, and some mail and chat programs would cut it off. A file is safer there."
            } else {
                "The link itself holds the scenario and what you are looking at. Nothing is uploaded."
            };
            view! { <CopyField label="Link" text=address help /> }.into_any()
        }
        Err(problem) => {
            view! { <p class="callout warning">{problem.message} " The file has been saved."</p> }.into_any()
        }
    };
    let has_solutions = store.scenario.read_untracked().lesson.as_ref().is_some_and(Lesson::is_teacher_copy);
    let has_private_words = public_link::has_private_words(&store.scenario.read_untracked());
    let footer = view! {
        <button type="button" class="button" on:click=move |_| save()>"Save as a file"</button>
        <button type="button" class="button primary" on:click=move |_| store.panel.set(None)>"Done"</button>
    };
    view! {
        <Dialog title="Share" on_close=move || store.panel.set(None) footer=footer.into_any()>
            {body}
            {has_private_words.then(|| view! { <p class="callout">{public_link::NOTICE}</p> })}
            {has_solutions.then(|| view! {
                <p class="callout warning">
                    "This is your own copy of the homework, with its answers and solutions. For students, use “Copy the students' link” in the lesson's menu."
                </p>
            })}
            <Switch
                label="Replace user, queue and app names"
                help="For showing a problem outside your organisation. Your own copy keeps its names."
                value=is_anonymous
                on_change=move |is_on| is_anonymous.set(is_on)
            />
        </Dialog>
    }
}
