//! Any value of a scenario, by name: a property's key, or a field such as `apps[0].stages[1].count`.

use serde_json::Value;

use super::{Place, Problem, Scenario};

/// Where the setting `name` is.
pub fn place(name: &str) -> Place {
    let is_property = name.starts_with("yarn.") || name.starts_with("hadoop.");
    if is_property { Place::Property(name.to_owned()) } else { Place::Field(name.to_owned()) }
}

/// The setting's value, unless it is left out.
pub fn get(scenario: &Scenario, name: &str) -> Option<Value> {
    match place(name) {
        Place::Property(key) => scenario.properties.get(&key).cloned().map(Value::String),
        _ => document(scenario).pointer_mut(&pointer(name)).map(Value::take),
    }
}

/// Sets a value; `null` leaves it out, and the place just past a list's end adds to the list.
/// On failure the scenario is as it was.
pub fn set(scenario: &mut Scenario, name: &str, value: &Value) -> Result<(), Problem> {
    if let Place::Property(key) = place(name) {
        match value {
            Value::Null => scenario.properties.remove(&key),
            _ => scenario.properties.insert(key, text(value)),
        };
        return Ok(());
    }
    let mut document = document(scenario);
    put(&mut document, &pointer(name), value.clone())
        .ok_or_else(|| Problem::error(place(name), "the scenario has no such field"))?;
    *scenario = Scenario::from_json(document.to_string().as_bytes())?;
    Ok(())
}

/// A value as a person would type it.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// What a person typed, as a value: JSON if it is that, and otherwise text.
pub fn typed(text: &str) -> Value {
    super::parse(text.as_bytes()).unwrap_or_else(|_| text.into())
}

fn document(scenario: &Scenario) -> Value {
    // By way of text, so that the page carries one writer of scenarios and not two.
    super::parse(&serde_json::to_vec(scenario).expect("a scenario's keys are strings")).unwrap_or_default()
}

/// `apps[0].user` as `/apps/0/user`.
fn pointer(field: &str) -> String {
    format!("/{}", field.replace(['.', '['], "/").replace(']', ""))
}

fn put(document: &mut Value, pointer: &str, value: Value) -> Option<()> {
    let (parent, last) = pointer.rsplit_once('/')?;
    match document.pointer_mut(parent)? {
        Value::Object(fields) if value.is_null() => drop(fields.remove(last)),
        Value::Object(fields) => drop(fields.insert(last.to_owned(), value)),
        Value::Array(items) => {
            let index = last.parse().ok().filter(|&index| index <= items.len())?;
            items.splice(index..items.len().min(index + 1), (!value.is_null()).then_some(value));
        }
        _ => return None,
    }
    Some(())
}
