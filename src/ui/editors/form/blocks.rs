//! What holds fields: sections that unfold, lists, and parts that come and go.

use leptos::prelude::*;
use serde_json::Value;

use super::Form;
use crate::scenario::{Place, units};
use crate::ui::use_store;
use crate::ui::widgets::{Disclosure, Icon, IconButton, ProblemNote, boxed, focus, unique_id};

/// A list of up to so many cards is shown whole, and a longer one begins with so many.
const ALL_CARDS: usize = 12;
const FIRST_CARDS: usize = 3;
/// A list whose cards can be moved shows so many, so that one does not move out of sight.
const ORDERED_CARDS: usize = 60;

/// How the items of a list are added and arranged.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Items {
    /// A new one is a copy of the last.
    Copies,
    Blanks,
    /// Blanks, with buttons that move them.
    Ordered,
}

/// Views one under another.
pub fn stack(views: Vec<AnyView>) -> AnyView {
    boxed("stack", views)
}

/// A view for each of `keys`, which lives for as long as its key is among them. With one key, this
/// is a part that is built afresh whenever the key changes.
pub fn each(keys: Signal<Vec<String>>, view: Callback<String, AnyView>) -> AnyView {
    let keys = Memo::new(move |_| keys.get());
    view! { <For each=move || keys.get() key=String::clone children=move |key| untrack(|| view.run(key)) /> }
        .into_any()
}

/// A small button with an icon and a text.
pub fn action(icon: &'static str, label: &str, on_click: impl Fn() + 'static) -> AnyView {
    fn button(icon: &'static str, label: String, on_click: Box<dyn Fn()>) -> AnyView {
        view! { <button type="button" class="button small" on:click=move |_| on_click()><Icon name=icon />{label}</button> }.into_any()
    }
    button(icon, label.to_owned(), Box::new(on_click))
}

/// A line that says what a setting comes to in this scenario. It takes no room while it is empty.
pub fn effect_note(text: Signal<String>) -> AnyView {
    view! { <p class="effect">{text}</p> }.into_any()
}

/// The name of an app or a pool, with buttons that duplicate and remove it.
pub fn heading(form: Form, noun: &str, duplicate: Callback<()>, remove: Callback<()>) -> AnyView {
    let remove = move |()| {
        focus(".editors [role=tab][aria-selected=true]");
        remove.run(());
    };
    view! {
        <div class="item-title">
            <h2>{move || form.text("name")}</h2>
            <IconButton icon="copy" label=format!("Duplicate {noun}") on_click=duplicate />
            <IconButton icon="trash" label=format!("Remove {noun}") on_click=remove />
        </div>
        {form.problem("")}
    }
    .into_any()
}

/// A box in which to search for something.
pub fn search(id: &'static str, label: &'static str, query: RwSignal<String>) -> AnyView {
    view! {
        <input
            type="search"
            class="search"
            id=id
            aria-label=label
            placeholder=label
            spellcheck="false"
            autocomplete="off"
            prop:value=query
            on:input=move |event| query.set(event_target_value(&event))
        />
    }
    .into_any()
}

/// How many of `total` rows to show, and a button that shows more while there are any.
pub fn paged(total: Signal<usize>) -> (ReadSignal<usize>, AnyView) {
    paged_from(40, total, total)
}

/// The same, from `first` rows, where only some of the `total` are `pageable`.
fn paged_from(first: usize, pageable: Signal<usize>, total: Signal<usize>) -> (ReadSignal<usize>, AnyView) {
    let (shown, set_shown) = signal(first);
    let button = view! {
        <button type="button" class="button small" hidden=move || pageable.get() <= shown.get() on:click=move |_| *set_shown.write() *= 3>
            {move || format!("Show more of {}", units::count(total.get() as u64))}
        </button>
    };
    (shown, button.into_any())
}

/// The titles of the sections that are open, so that they stay so from one queue or app to the next.
#[derive(Clone, Copy, Default)]
pub struct OpenSections(StoredValue<Vec<String>>);

/// A heading that unfolds, and does so by itself when a place that it `holds` is to be revealed.
/// It counts the problems in it.
pub fn section(title: &str, holds: Callback<Place, bool>, body: Callback<(), AnyView>) -> AnyView {
    let (store, title) = (use_store(), StoredValue::new(title.to_owned()));
    let remembered = use_context::<OpenSections>().unwrap_or_default().0;
    let open = RwSignal::new(remembered.read_value().contains(&title.read_value()));
    Effect::new(move || {
        if store.reveal.get().is_some_and(|place| holds.run(place)) {
            open.set(true);
        }
    });
    Effect::new(move || {
        let mut remembered = remembered.write_value();
        remembered.retain(|other| *other != *title.read_value());
        remembered.extend(open.get().then(|| title.get_value()));
    });
    let heading = Signal::derive(move || {
        match store.problems.read().iter().filter(|problem| holds.run(problem.place.clone())).count() {
            0 => title.get_value(),
            count => format!("{} ({count} to review)", title.read_value()),
        }
    });
    view! { <Disclosure title=heading open>{body.run(())}</Disclosure> }.into_any()
}

impl Form {
    /// A [`section`] whose fields' paths start with one of `paths`.
    pub fn section(self, title: &str, paths: &'static [&'static str], body: fn(Form) -> AnyView) -> AnyView {
        let holds = move |place: Place| match place {
            Place::Field(name) | Place::Property(name) => {
                paths.iter().any(|path| name.starts_with(&self.full_path(path)))
            }
            _ => false,
        };
        section(title, Callback::new(holds), Callback::new(move |()| body(self)))
    }

    /// `body`, for as long as `is_shown` holds. It is not built again while that stays so.
    pub fn when(self, is_shown: fn(Form) -> bool, body: fn(Form) -> AnyView) -> AnyView {
        let is_shown = Memo::new(move |_| is_shown(self));
        (move || is_shown.get().then(|| untrack(|| body(self)))).into_any()
    }

    /// What a setting comes to; see [`effect_note`].
    pub fn note(self, text: fn(Form) -> String) -> AnyView {
        effect_note(Signal::derive(move || text(self)))
    }

    /// The problem at a path that has no field of its own.
    pub fn problem(self, path: &str) -> AnyView {
        let place = self.place(path);
        let problem = Memo::new(move |_| self.store.problem_at(&place));
        (move || problem.get().map(|problem| view! { <div class="notes"><ProblemNote problem /></div> }))
            .into_any()
    }

    /// The list at `path`: a card for each `noun`, and a button that adds a copy of the last, or to
    /// an empty list the JSON `first`. A long list shows its first cards and its last, until more are asked for.
    pub fn list(
        self,
        path: &'static str,
        noun: &'static str,
        first: &'static str,
        body: fn(Form) -> AnyView,
    ) -> AnyView {
        self.cards(path, noun, first, Items::Copies, body)
    }

    /// As [`Form::list`], where each new item starts as the JSON `blank`.
    pub fn list_of_blanks(
        self,
        path: &'static str,
        noun: &'static str,
        blank: &'static str,
        body: fn(Form) -> AnyView,
    ) -> AnyView {
        self.cards(path, noun, blank, Items::Blanks, body)
    }

    /// As [`Form::list_of_blanks`], where each card can be moved up and down.
    pub fn ordered_list(
        self,
        path: &'static str,
        noun: &'static str,
        blank: &'static str,
        body: fn(Form) -> AnyView,
    ) -> AnyView {
        self.cards(path, noun, blank, Items::Ordered, body)
    }

    /// The buttons that move the item at `index` up and down in the list at `path`, whose element is `list_id`.
    fn move_buttons(
        self,
        path: &'static str,
        noun: &'static str,
        index: usize,
        list_id: StoredValue<String>,
    ) -> AnyView {
        let label =
            move |index: usize, way: &str| format!("Move {} {} {way}", noun.to_lowercase(), index + 1);
        let button = |way: &'static str, other_way: &'static str, to: Option<usize>| {
            let target = move || to.filter(|&to| to < self.count(path));
            let swap = move |()| {
                let (Some(to), Some(Value::Array(mut items))) = untrack(|| (target(), self.get(path))) else {
                    return;
                };
                let way = if to == 0 || to + 1 == items.len() { other_way } else { way };
                items.swap(index, to);
                self.set(path, Some(items.into())).unwrap_or_else(|cause| self.store.warn(cause));
                // The focus follows the item, to a button that is not disabled there.
                focus(&format!("#{} [aria-label='{}']", list_id.read_value(), label(to, way)));
            };
            view! { <IconButton icon=way label=label(index, way) on_click=swap disabled=Signal::derive(move || target().is_none()) /> }
        };
        (button("up", "down", index.checked_sub(1)), button("down", "up", Some(index + 1))).into_any()
    }

    fn cards(
        self,
        path: &'static str,
        noun: &'static str,
        first: &'static str,
        items: Items,
        body: fn(Form) -> AnyView,
    ) -> AnyView {
        let count = Memo::new(move |_| self.count(path));
        let id = StoredValue::new(unique_id());
        let item = move |index: usize| format!("{path}[{index}]");
        let card = move |index: usize| {
            let name = format!("{noun} {}", index + 1);
            let remove = move |()| {
                focus(&format!("#{} > .row > button", id.read_value()));
                self.set_json(&item(index), None);
            };
            view! {
                <div class="item" role="group" aria-label=name.clone()>
                    <div class="item-title">
                        <strong>{name.clone()}</strong>
                        {(items == Items::Ordered).then(|| self.move_buttons(path, noun, index, id))}
                        <IconButton icon="trash" label=format!("Remove {}", name.to_lowercase()) on_click=remove />
                    </div>
                    {self.problem(&item(index))}
                    {body(self.at(&item(index)))}
                </div>
            }
            .into_any()
        };
        let add = move || {
            let end = count.get_untracked();
            let last = end.checked_sub(1).and_then(|last| self.get(&item(last))).map(|last| last.to_string());
            self.set_json(
                &item(end),
                Some(last.as_deref().filter(|_| items == Items::Copies).unwrap_or(first)),
            );
        };
        let before_last = Signal::derive(move || count.get().saturating_sub(1));
        let first_shown = match items {
            Items::Ordered => ORDERED_CARDS,
            _ if count.get_untracked() > ALL_CARDS => FIRST_CARDS,
            _ => ALL_CARDS,
        };
        let (shown, more) = paged_from(first_shown, before_last, count.into());
        let keys = Signal::derive(move || {
            let (last, first) = (count.get().checked_sub(1), before_last.get().min(shown.get()));
            (0..first).chain(last).map(|index| index.to_string()).collect()
        });
        let cards = each(keys, Callback::new(move |index: String| card(index.parse().unwrap_or(0))));
        view! {
            <div class="stack" id=id.get_value()>
                {cards}
                <div class="row">{action("plus", &format!("Add {}", noun.to_lowercase()), add)}{more}</div>
            </div>
        }
        .into_any()
    }
}
