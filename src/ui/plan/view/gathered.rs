//! The tab on which a report's questions are chosen, and the answers as the page shows them.

use std::sync::Arc;

use leptos::prelude::*;

use super::planner::Planner;
use super::questions::{READY, title};
use crate::formats::public_link;
use crate::report::html::Reopen;
use crate::report::{Ask, Topic};
use crate::ui::editors::form::stack;
use crate::ui::plan::answers::Report;
use crate::ui::widgets::{Switch, boxed, copy_text, page_address, text};

/// All that a report can hold, in its order: those that recommend something come first.
fn offered(planner: Planner) -> Vec<Ask> {
    let topics =
        [Topic::Drop, Topic::Queues, Topic::Forecast, Topic::Size, Topic::Chance, Topic::Late, Topic::Costs];
    let mut asks: Vec<_> = topics
        .into_iter()
        .map(Ask::Topic)
        .chain(READY.iter().map(|ready| Ask::Inquiry(ready.0.clone())))
        .collect();
    let answered = planner.known.read_value().iter().map(|part| part.ask.clone()).collect::<Vec<_>>();
    for ask in answered.into_iter().chain(planner.chosen.get_untracked()) {
        if !asks.contains(&ask) {
            asks.push(ask);
        }
    }
    asks
}

pub fn choices(planner: Planner) -> AnyView {
    let switch = |ask: Ask| {
        let (label, chosen) = (title(&ask, &planner.store.scenario.read_untracked()), planner.chosen);
        let ask = StoredValue::new(ask);
        let value = Signal::derive(move || chosen.read().contains(&ask.read_value()));
        let on_change = move |is_on: bool| {
            chosen.update(|chosen| {
                chosen.retain(|other| *other != *ask.read_value());
                chosen.extend(is_on.then(|| ask.get_value()));
            });
        };
        view! { <Switch label value on_change /> }.into_any()
    };
    let how = "Choose the questions for the report. Those that you have already asked are selected. The others are answered now, with the values in the Questions tab.";
    stack(vec![
        text("muted", how),
        boxed("stack report-choices", offered(planner).into_iter().map(switch).collect()),
    ])
}

pub fn make(planner: Planner) {
    let mut asks = offered(planner);
    asks.retain(|ask| planner.chosen.read_untracked().contains(ask));
    if asks.is_empty() { planner.store.notify("Choose at least one question.") } else { planner.ask(asks) }
}

/// It is the HTML that the command writes, in which all users' text is escaped.
pub fn answers(planner: Planner, report: Arc<Report>) -> AnyView {
    let reopen = public_link::encode(&report.link()).map_or_else(
        |problem| Reopen::Not(problem.message),
        |fragment| Reopen::Address(page_address(&fragment)),
    );
    let html = report.html(&reopen);
    let click = move |event: web_sys::MouseEvent| {
        let target = event_target::<web_sys::Element>(&event);
        if let Some(code) = target.previous_element_sibling().filter(|_| target.has_attribute("data-copy")) {
            return copy_text(planner.store, "Text", &code.text_content().unwrap_or_default());
        }
        let numbers = target.get_attribute("data-run").unwrap_or_default();
        let numbers: Vec<u32> = numbers.split(' ').filter_map(|number| number.parse().ok()).collect();
        if let Some((&part, run)) = numbers.split_first() {
            let name = format!("The run of “{}”", target.text_content().unwrap_or_default());
            planner.open(&report.today, report.parts[part as usize].scenario(run), &name);
        }
    };
    view! { <div inner_html=html on:click=click /> }.into_any()
}
