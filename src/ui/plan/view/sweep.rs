//! The form of a sweep.

use leptos::prelude::*;

use super::layout::item;
use super::planner::Planner;
use crate::analysis::plan::inquiry::Question;
use crate::report::Ask;
use crate::ui::editors::form::stack;
use crate::ui::plan::settings::{Suggestion, suggestions, values};
use crate::ui::widgets::{SelectField, TextField, boxed, text};

pub fn form(planner: Planner) -> AnyView {
    let suggestions = suggestions(&planner.store.scenario.read());
    let [name, values] = planner.sweep[0];
    if name.read().is_empty() {
        name.set(suggestions[0].name.clone());
        values.set(suggestions[0].values.clone());
    }
    let axes = vec![
        item("First setting", axis(planner.sweep[0], suggestions.clone())),
        item("Second setting", axis(planner.sweep[1], suggestions)),
    ];
    let how = "A sweep simulates every value of a setting, and charts a goal's result or the cost. One setting gives a \
        curve, and two give a heat map. The conditions in the Goals tab apply.";
    stack(vec![text("muted", how), boxed("plan-columns", axes)])
}

fn axis([name, typed]: [RwSignal<String>; 2], suggestions: Vec<Suggestion>) -> Vec<AnyView> {
    let mut options = vec![(String::new(), "None".to_owned())];
    options.extend(suggestions.iter().map(|suggestion| (suggestion.name.clone(), suggestion.label.clone())));
    let choose = move |chosen: String| {
        typed.set(
            suggestions
                .iter()
                .find(|suggestion| suggestion.name == chosen)
                .map(|suggestion| suggestion.values.clone())
                .unwrap_or_default(),
        );
        name.set(chosen);
    };
    let read = move |text: &str| {
        Some(name.get()).filter(|name| !name.trim().is_empty()).map(|name| values(name.trim(), text))
    };
    let help = Signal::derive(move || match read(&typed.read()) {
        Some(Ok(values)) => format!("Tries {}.", values.join(", ")),
        Some(Err(cause)) => cause,
        None => String::new(),
    });
    let check = move |text: String| read(&text)?.err();
    let fields = view! {
        <SelectField label="Setting" value=name options on_change=choose />
        <TextField
            label="Or any property's key, or a field's path"
            value=name
            placeholder="apps[0].stages[0].count"
            on_change=move |text| name.set(text)
        />
        <TextField label="Values" value=typed placeholder="1, 2, 4 to 16 by 4" help check on_change=move |text| typed.set(text) />
    };
    vec![fields.into_any()]
}

pub fn run(planner: Planner) {
    let axes =
        planner.sweep.map(|[name, typed]| (name.get_untracked().trim().to_owned(), typed.get_untracked()));
    let named = axes.into_iter().filter(|(name, _)| !name.is_empty());
    match named
        .map(|(name, typed)| values(&name, &typed).map(|values| (name, values)))
        .collect::<Result<Vec<_>, String>>()
    {
        Ok(axes) if axes.is_empty() => planner.refuse("Choose a setting to sweep.".to_owned()),
        Ok(axes) => planner.ask(vec![Ask::Inquiry(Question::Sweep(axes))]),
        Err(cause) => planner.refuse(cause),
    }
}
