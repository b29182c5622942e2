//! The control for each kind of field.

use leptos::prelude::*;
use serde_json::Value;

use super::{Form, Kind, Spec};
use crate::config::java;
use crate::ui::widgets::{NumberField, SelectField, Switch, TextField};

/// Remembers why an edit was refused, so that the field can say so for as long as it holds that text.
#[derive(Clone, Copy, Default)]
pub struct Refusal(RwSignal<Option<(String, String)>>);

impl Refusal {
    /// Notes what came of taking `text`.
    pub fn note(self, text: String, outcome: Result<(), String>) {
        self.0.try_set(outcome.err().map(|cause| (text, cause)));
    }

    /// A field's `check`.
    pub fn check(self) -> Callback<String, Option<String>> {
        Callback::new(move |typed: String| {
            self.0.get().filter(|(text, _)| text == typed.trim()).map(|(_, cause)| cause)
        })
    }
}

impl Form {
    /// Fields side by side, as many as fit. Switches and fields with help take a whole row.
    pub fn fields(self, specs: &[Spec]) -> AnyView {
        let fields: Vec<AnyView> = specs.iter().map(|spec| self.field(spec)).collect();
        view! { <div class="columns fields">{fields}</div> }.into_any()
    }

    pub fn field(self, spec: &Spec) -> AnyView {
        self.field_with(spec, spec.label, spec.path, None)
    }

    /// A field whose label and path are only known at run time, or that has more `notes` under it.
    pub fn field_with(self, spec: &Spec, label: &str, path: &str, notes: Option<AnyView>) -> AnyView {
        let Spec { kind, unit, help, absent, default, min, max, step, .. } = *spec;
        let (label, place, is_property) = (label.to_owned(), self.place(path), self.is_property(path));
        let at = self.at(path);
        let shown = Memo::new(move |_| if at.get("").is_some() { at.text("") } else { default.to_owned() });
        let placeholder = Signal::derive(move || at.inherited().unwrap_or_else(|| absent.to_owned()));
        let refusal = Refusal::default();
        let take = Callback::new(move |text: String| {
            let outcome =
                parse(kind, is_property, !absent.is_empty(), &text).and_then(|value| at.set("", value));
            match (kind, outcome) {
                (Kind::Switch | Kind::Object(_) | Kind::Choice(_) | Kind::Words(_), Err(cause)) => {
                    at.store.warn(cause)
                }
                (_, outcome) => refusal.note(text.trim().to_owned(), outcome),
            }
        });
        let take_number =
            move |number: Option<f64>| take.run(number.map(|number| number.to_string()).unwrap_or_default());
        match kind {
            Kind::Switch | Kind::Object(_) => {
                let value = Signal::derive(move || match kind {
                    Kind::Switch if shown.read().is_empty() => java::is_true(absent),
                    Kind::Switch => java::is_true(&shown.read()),
                    _ => !shown.read().is_empty(),
                });
                view! { <Switch label value help place on_change=move |on: bool| take.run(on.to_string())>{notes}</Switch> }.into_any()
            }
            Kind::Choice(_) | Kind::Words(_) => {
                let options = options(kind, absent);
                view! { <SelectField label value=shown options help place on_change=take>{notes}</SelectField> }.into_any()
            }
            // A property is shown as it is written, which need not be a number.
            Kind::Whole | Kind::Decimal if !is_property => view! {
                <NumberField
                    label help place unit min max step
                    value=Signal::derive(move || shown.read().parse::<f64>().ok())
                    placeholder=absent
                    optional=!absent.is_empty()
                    decimal=matches!(kind, Kind::Decimal)
                    check=refusal.check()
                    on_change=take_number
                >
                    {notes}
                </NumberField>
            }
            .into_any(),
            _ => view! {
                <TextField label help place unit value=shown placeholder multiline=matches!(kind, Kind::Lines) check=refusal.check() on_change=take>
                    {notes}
                </TextField>
            }
            .into_any(),
        }
    }

    /// A choice among `options` that change with the scenario. The value `""` leaves the field out,
    /// and `" "` stands for an empty text.
    pub fn choice(
        self,
        path: &'static str,
        label: &'static str,
        options: Signal<Vec<(String, String)>>,
    ) -> AnyView {
        let value =
            Signal::derive(
                move || if self.get(path) == Some("".into()) { " ".to_owned() } else { self.text(path) },
            );
        let on_change =
            move |text: String| _ = self.set(path, (!text.is_empty()).then(|| text.trim().into()));
        view! { <SelectField label value options place=self.place(path) on_change /> }.into_any()
    }
}

/// The values and labels of a choice.
fn options(kind: Kind, absent: &str) -> Vec<(String, String)> {
    let mut options = if absent.is_empty() { Vec::new() } else { vec![("", absent)] };
    match kind {
        Kind::Choice(choices) => options.extend(choices),
        Kind::Words(words) => options.extend(words.iter().map(|word| (*word, java::simple_name(word)))),
        _ => {}
    }
    options.into_iter().map(|(value, label)| (value.to_owned(), label.to_owned())).collect()
}

/// What a control's text stands for; `None` leaves the field out.
fn parse(kind: Kind, is_property: bool, is_optional: bool, text: &str) -> Result<Option<Value>, String> {
    let json = |text: &str| serde_json::from_str::<Value>(text).ok();
    let number =
        |text: &str| json(text).filter(Value::is_number).ok_or_else(|| format!("“{text}” is not a number."));
    let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
    Ok(match kind {
        Kind::Text | Kind::Lines if !is_optional => Some(text.into()),
        _ if text.is_empty() => None,
        _ if is_property => Some(text.into()),
        Kind::Text | Kind::Lines | Kind::Choice(_) | Kind::Words(_) => Some(text.into()),
        Kind::Whole | Kind::Decimal => Some(number(text)?),
        Kind::List => Some(items.map(Value::from).collect::<Vec<_>>())
            .filter(|items| !items.is_empty())
            .map(Value::Array),
        Kind::Numbers => Some(Value::Array(items.map(number).collect::<Result<_, _>>()?)),
        Kind::Switch => json(text),
        Kind::Object(object) => json(object).filter(|_| text == "true"),
    })
}
