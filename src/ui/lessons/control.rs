//! A setting that a step offers, so that the learner need not hunt for it.

use leptos::prelude::*;
use serde_json::Value as Json;

use crate::config::java;
use crate::config::table::{Value, lookup, title};
use crate::scenario::lesson::Control;
use crate::scenario::{binding, setting};
use crate::ui::editors::form::Refusal;
use crate::ui::use_store;
use crate::ui::widgets::{SelectField, Switch, TextField};

pub fn control(Control { setting: name, label, choices, .. }: Control) -> AnyView {
    let store = use_store();
    let (property, place) = (lookup(&name).map(|found| found.property), setting::place(&name));
    let label = if label.is_empty() { title(&name) } else { label };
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
        setting::get(&store.scenario.read(), &name.read_value())
            .map_or_else(|| absent.clone(), |value| binding::text(&value))
    });
    let refusal = Refusal::default();
    let set = move |text: String| {
        let value = if text.trim().is_empty() { Json::Null } else { text.trim().into() };
        let mut edit = |scenario: &mut _| {
            setting::set(scenario, &name.read_value(), &value).map_err(|problem| problem.message)
        };
        refusal.note(text, store.try_edit(&mut edit));
    };
    let key = property.map(|property| view! { <p><code>{property.key}</code></p> });
    if choices == ["false", "true"] {
        let is_on = Signal::derive(move || java::is_true(&value.read()));
        return view! { <Switch label place value=is_on on_change=move |is_on: bool| set(is_on.to_string())>{key}</Switch> }.into_any();
    }
    if choices.is_empty() {
        let unit = match kind {
            Some(Value::Whole(unit)) => unit,
            Some(Value::Percent | Value::Capacity) => "%",
            _ => "",
        };
        return view! { <TextField label place value unit placeholder=default check=refusal.check() on_change=set>{key}</TextField> }.into_any();
    }
    let options: Vec<_> =
        choices.iter().map(|choice| (choice.clone(), java::simple_name(choice).to_owned())).collect();
    view! { <SelectField label place value options on_change=set>{key}</SelectField> }.into_any()
}
