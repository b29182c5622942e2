//! Labelled controls. Each shows a signal and reports changes; the edits made while one has the focus
//! are one step of undo. Their children, if any, are further notes under the control.

use leptos::prelude::*;

use super::{Field, unique_id};
use crate::scenario::{Place, units};
use crate::ui::use_store;

/// A line of text, or with `multiline` several.
#[component]
pub fn TextField(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_change: Callback<String>,
    #[prop(optional, into)] help: Signal<String>,
    #[prop(optional, into)] placeholder: Signal<String>,
    #[prop(optional, into)] place: Option<Place>,
    /// Says why a text can't be taken. Such a text is shown with the reason, and not reported.
    #[prop(optional, into)]
    check: Option<Callback<String, Option<String>>>,
    #[prop(optional)] unit: &'static str,
    /// Reports on Enter or on leaving the field, not at each key. For names that others refer to.
    #[prop(optional)]
    lazy: bool,
    #[prop(optional)] multiline: bool,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let input = Input { label, value, on_change, help, placeholder, place, check, unit, notes: children };
    input.view(if multiline { Kind::Lines } else { Kind::Line }, lazy)
}

/// A number from `min` to `max`. The arrow keys step it. It reports `None` only if `optional`.
#[component]
pub fn NumberField(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] value: Signal<Option<f64>>,
    #[prop(into)] on_change: Callback<Option<f64>>,
    #[prop(optional, into)] help: Signal<String>,
    #[prop(optional, into)] placeholder: Signal<String>,
    #[prop(optional, into)] place: Option<Place>,
    #[prop(optional)] unit: &'static str,
    #[prop(default = 0.0)] min: f64,
    #[prop(default = u32::MAX.into())] max: f64,
    #[prop(default = 1.0)] step: f64,
    /// Allows fractions.
    #[prop(optional)]
    decimal: bool,
    /// Allows the field to be empty.
    #[prop(optional)]
    optional: bool,
    /// Says why a number that is in range can't be taken all the same.
    #[prop(optional, into)]
    check: Option<Callback<String, Option<String>>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let check = move |text: String| match text.trim().parse::<f64>() {
        _ if optional && text.trim().is_empty() => None,
        Ok(number) if number < min => Some(format!("The least is {}.", units::number(min, 3))),
        Ok(number) if number > max => Some(format!("The most is {}.", units::number(max, 3))),
        Ok(number) if number.fract() == 0.0 || (decimal && number.is_finite()) => check?.run(text),
        _ => Some(if decimal { "Enter a number, such as 1.5." } else { "Enter a whole number." }.to_owned()),
    };
    let input = Input {
        label,
        value: Signal::derive(move || value.get().map(|number| number.to_string()).unwrap_or_default()),
        on_change: Callback::new(move |text: String| on_change.run(text.trim().parse().ok())),
        help,
        placeholder,
        place,
        check: Some(Callback::new(check)),
        unit,
        notes: children,
    };
    input.view(Kind::Number { min, max, step }, false)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Line,
    Lines,
    Number { min: f64, max: f64, step: f64 },
}

impl Kind {
    fn control(self) -> AnyView {
        match self {
            Self::Lines => view! { <textarea rows="3" /> }.into_any(),
            Self::Line => view! { <input type="text" spellcheck="false" autocapitalize="off" /> }.into_any(),
            Self::Number { min, .. } => {
                view! { <input type="text" inputmode=(min >= 0.0).then_some("decimal") /> }.into_any()
            }
        }
    }
}

struct Input {
    label: Signal<String>,
    value: Signal<String>,
    on_change: Callback<String>,
    help: Signal<String>,
    placeholder: Signal<String>,
    place: Option<Place>,
    check: Option<Callback<String, Option<String>>>,
    unit: &'static str,
    notes: Option<Children>,
}

impl Input {
    fn view(self, kind: Kind, lazy: bool) -> AnyView {
        let Self { label, value, on_change, help, placeholder, place, check, unit, notes } = self;
        let store = use_store();
        let id = unique_id();
        let gesture = StoredValue::new(id.clone());
        // What was typed, and the value that it left. It stays ("1." for 1) until the value changes some other way.
        let draft = RwSignal::new(None::<(String, String)>);
        let typed =
            Memo::new(move |_| draft.get().filter(|(_, left)| *left == value.get()).map(|(text, _)| text));
        let error = Signal::derive(move || check?.run(typed.get()?));
        let take = move |text: String, report: bool| {
            if report && check.and_then(|check| check.run(text.clone())).is_none() {
                store.merging(&gesture.get_value(), || on_change.run(text.clone()));
            }
            // The edit may have removed this field.
            draft.try_set(value.try_get_untracked().map(|left| (text, left)));
        };
        let shown = move || typed.get().unwrap_or_else(|| value.get());
        let on_key = move |event: web_sys::KeyboardEvent| match (kind, event.key().as_str()) {
            (Kind::Number { min, max, step }, key @ ("ArrowUp" | "ArrowDown")) => {
                event.prevent_default();
                let from =
                    [value, placeholder].iter().find_map(|text| text.get_untracked().parse::<f64>().ok());
                let to = from.unwrap_or(0.0) + if key == "ArrowUp" { step } else { -step };
                take(((to * 1e6).round() / 1e6).clamp(min, max).to_string(), true);
            }
            (_, "Escape") if error.get_untracked().is_some() || lazy => draft.set(None),
            _ => {}
        };
        let attributes = view! {
            <{..}
                id=id.clone()
                aria-describedby=format!("{id}-notes")
                autocomplete="off"
                data-draft=move || error.read().is_some() || (lazy && shown() != value.get())
                placeholder=placeholder
                prop:value=shown
                on:input=move |event| take(event_target_value(&event), !lazy)
                on:change=move |event| if lazy { take(event_target_value(&event), true) }
                on:keydown=on_key
                on:blur=move |_| store.end_merge()
            />
        };
        // Leptos keeps the old listeners of spread attributes when it reuses an element. It never reuses a closure's.
        let mut control = Some(kind.control().add_any_attr(attributes).into_any());
        view! {
            <Field id label help place error notes>
                {move || control.take()}
                {(!unit.is_empty()).then(|| view! { <span class="unit">{unit}</span> })}
            </Field>
        }
        .into_any()
    }
}

/// One of `options`, each a value and its label. A value that is not among them is shown as it is.
#[component]
pub fn SelectField(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] options: Signal<Vec<(String, String)>>,
    #[prop(into)] on_change: Callback<String>,
    #[prop(optional, into)] help: Signal<String>,
    #[prop(optional, into)] place: Option<Place>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let id = unique_id();
    let choices = move || {
        let (mut options, chosen) = (options.get(), value.get());
        if options.iter().all(|(value, _)| *value != chosen) {
            options.push((chosen.clone(), chosen.clone()));
        }
        let option = |(value, label): (String, String)| {
            let is_chosen = value == chosen;
            view! { <option value=value prop:selected=is_chosen>{label}</option> }
        };
        options.into_iter().map(option).collect_view()
    };
    view! {
        <Field id=id.clone() label help place notes=children>
            <select aria-describedby=format!("{id}-notes") id=id.clone() on:change=move |event| on_change.run(event_target_value(&event))>
                {choices}
            </select>
        </Field>
    }
}

/// Options for a [`SelectField`]: the empty value, labelled `none`, and then each of `names`.
pub fn options(none: &str, names: Vec<String>) -> Vec<(String, String)> {
    let named = names.into_iter().map(|name| (name.clone(), name));
    [(String::new(), none.to_owned())].into_iter().chain(named).collect()
}

/// On or off.
#[component]
pub fn Switch(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] value: Signal<bool>,
    #[prop(into)] on_change: Callback<bool>,
    #[prop(optional, into)] help: Signal<String>,
    #[prop(optional, into)] place: Option<Place>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let id = unique_id();
    view! {
        <Field id=id.clone() label help place class="switch" notes=children>
            <input
                type="checkbox"
                role="switch"
                aria-describedby=format!("{id}-notes")
                id=id.clone()
                prop:checked=value
                on:change=move |event| on_change.run(event_target_checked(&event))
            />
        </Field>
    }
}
