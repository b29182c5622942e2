//! A setting that a step offers, so that the student need not hunt for it.

use leptos::prelude::*;
use serde_json::Value as Json;

use super::progress::LessonProgress;
use crate::config::java;
use crate::config::table::{Value, lookup};
use crate::editing::lesson::{own_title, set_control};
use crate::editing::{self, Format};
use crate::scenario::lesson::Control;
use crate::scenario::{binding, setting};
use crate::ui::widgets::{InputField, SelectField, Switch};

pub fn control(course: LessonProgress, Control { setting: name, label, choices, .. }: Control) -> AnyView {
    let store = course.store;
    let (property, place) = (lookup(&name).map(|found| found.property), setting::place(&name));
    let label = if label.is_empty() { own_title(&store.scenario.read_untracked(), &name) } else { label };
    let kind = property.map(|property| property.value);
    let choices: Vec<String> = match kind {
        _ if !choices.is_empty() => choices.iter().map(binding::text).collect(),
        Some(Value::Flag) => vec!["false".into(), "true".into()],
        Some(Value::Choice(words)) => words.iter().map(|&word| word.into()).collect(),
        _ => Vec::new(),
    };
    let default =
        property.map(|property| property.default.to_owned()).or(choices.first().cloned()).unwrap_or_default();
    let absent = if choices.is_empty() { String::new() } else { default.clone() };
    let name = StoredValue::new(name);
    let value = Memo::new(move |_| {
        editing::setting::get(&store.scenario.read(), &name.read_value())
            .map_or_else(|| absent.clone(), |value| binding::text(&value))
    });
    let set = move |text: String| {
        let value = if text.trim().is_empty() { Json::Null } else { text.trim().into() };
        let (step, before) = (untrack(|| course.step()).unwrap_or_default(), course.step_start());
        let mut edit = |scenario: &mut _| {
            set_control(&step, &before, scenario, &name.read_value(), &value)
                .map_err(|problem| problem.message)
        };
        store.try_edit(&mut edit)
    };
    let choose = move |text: String| set(text).unwrap_or_else(|cause| store.warn(cause));
    let siblings = property
        .filter(|property| property.key == "capacity")
        .map(|_| " With percentages, the sibling queues adjust so that the total stays 100.");
    let key = property.map(|property| view! { <p><code>{property.key}</code>{siblings}</p> });
    if choices == ["false", "true"] {
        let is_on = Signal::derive(move || java::is_true(&value.read()));
        return view! { <Switch label place value=is_on on_change=move |is_on: bool| choose(is_on.to_string())>{key}</Switch> }.into_any();
    }
    if choices.is_empty() {
        let format = Format::of_setting(&name.read_value());
        return view! { <InputField label place value format placeholder=default on_change=set>{key}</InputField> }.into_any();
    }
    let options: Vec<_> =
        choices.iter().map(|choice| (choice.clone(), java::simple_name(choice).to_owned())).collect();
    view! { <SelectField label place value options on_change=choose>{key}</SelectField> }.into_any()
}
