//! The form of what may vary.

use leptos::prelude::*;

use super::layout::item;
use super::types;
use crate::analysis::plan::questions::usual_counts;
use crate::config::table::lookup;
use crate::platform;
use crate::scenario::{NodeGroup, limits};
use crate::ui::editors::form::{Form, Kind, Spec, each, stack};
use crate::ui::plan::settings::{self, suggestions};
use crate::ui::widgets::{IconButton, InputField, NumberField, SelectField, Switch, boxed, focus};

const PRICE: Spec = Spec::decimal("price_per_hour", "Price of a node").unit("$/h").absent("unknown");
const SPOT_PRICE: Spec =
    Spec::decimal("spot.price_per_hour", "Price of a spot node").unit("$/h").absent("unknown");
const EXECUTOR: &[Spec] = &[Spec::memory("memory_mb", "Heap"), Spec::whole("cores", "Cores")];
const TUNES: Spec = Spec::switch("tune_queues", "Queue capacities and limits");
const MOST_CANDIDATES: Spec = Spec::whole("max_candidates", "Maximum number of simulations").absent("20000");
/// Their problems name the pool that they are about.
const BY_POOL: [&str; 5] = ["counts", "instance_types", "autoscale_min", "autoscale_max", "spot_shares"];

pub fn form(plan: Form, has_spark: bool) -> Vec<AnyView> {
    let groups = &plan.store.scenario.get_untracked().node_groups;
    let mut views: Vec<_> =
        groups.iter().enumerate().map(|(index, group)| pool(plan, index, group)).collect();
    views.extend(BY_POOL.map(|path| plan.problem(path)));
    views.extend([plan.problem(""), plan.field(&TUNES), properties(plan)]);
    if has_spark || plan.count("executors") > 0 {
        let first = r#"{"memory_mb": 4096, "cores": 2}"#;
        views.push(plan.list("executors", "Executor size", first, |shape| shape.fields(EXECUTOR)));
    }
    views.extend([plan.problem("executors"), plan.field(&MOST_CANDIDATES)]);
    views
}

fn pool(plan: Form, index: usize, group: &NodeGroup) -> AnyView {
    let at = |field: &str| plan.at(&format!("{field}.{}", group.name));
    let mut views = vec![range(at("counts"), "Number of nodes", usual_counts(group))];
    if let Some(autoscale) = group.autoscale {
        views.push(range(at("autoscale_min"), "Autoscaling's minimum", [0, autoscale.max]));
        views.push(range(at("autoscale_max"), "Autoscaling's maximum", [autoscale.min, autoscale.max]));
    }
    if group.spot.is_some() {
        let spec = Spec::new("", "Spot shares to try", Kind::Numbers).absent("such as 0, 0.5, 1");
        views.push(at("spot_shares").field(&spec));
        views.push(Form::new(&format!("node_groups[{index}]")).field(&SPOT_PRICE));
    }
    views.extend([
        Form::new(&format!("node_groups[{index}]")).field(&PRICE),
        types::to_try(plan, at("instance_types")),
    ]);
    item(&format!("Pool {}", group.name), views)
}

/// A switch that lets a number vary, and then its two ends.
fn range(at: Form, label: &'static str, first: [u32; 2]) -> AnyView {
    let is_on = Memo::new(move |_| at.get("").is_some());
    let switch = move |is_on: bool| _ = at.set("", is_on.then(|| Vec::from(first).into()));
    let end = move |(place, label): (usize, &'static str)| {
        let value = Signal::derive(move || at.get("")?.get(place)?.as_f64());
        let on_change = move |number: Option<f64>| {
            if let Some((mut ends, number)) = at.get("").zip(number) {
                ends[place] = (number as u32).into();
                _ = at.set("", Some(ends));
            }
        };
        view! { <NumberField label value on_change max=f64::from(limits::NODES) /> }.into_any()
    };
    let ends = move || is_on.get().then(|| boxed("columns", [(0, "From"), (1, "To")].map(end).into()));
    view! { <Switch label value=is_on on_change=switch />{ends} }.into_any()
}

fn properties(plan: Form) -> AnyView {
    let (map, scenario) = (plan.at("properties"), plan.store.scenario);
    let add = move |key: String| {
        let found = lookup(&key).ok_or("This is not the full key of a property that Hadoop reads.")?;
        let scenario = scenario.get_untracked();
        let offered = suggestions(&scenario).into_iter().find(|suggestion| suggestion.name == key);
        // Today's value comes first, since among equal costs the earlier value wins.
        let in_force = platform::properties(&scenario);
        let today = in_force.get(&key).map_or(found.property.default, String::as_str);
        let mut values = offered
            .and_then(|suggestion| settings::values(&key, &suggestion.values).ok())
            .unwrap_or_default();
        values.retain(|value| value != today);
        if !today.is_empty() {
            values.insert(0, today.to_owned());
        }
        map.set(&key, Some(values.into())).map(|()| key)
    };
    let options = Signal::derive(move || {
        let unused = suggestions(&scenario.read())
            .into_iter()
            .filter(|suggestion| suggestion.name.starts_with("yarn.") && map.get(&suggestion.name).is_none());
        [(String::new(), "Choose one to add".to_owned())]
            .into_iter()
            .chain(unused.map(|suggestion| (suggestion.name, suggestion.label)))
            .collect::<Vec<_>>()
    });
    stack(vec![
        each(Signal::derive(move || map.keys("")), Callback::new(move |key| property(map, key))),
        view! { <SelectField label="A setting to vary" value=String::new() options on_change=move |key| _ = add(key) /> }.into_any(),
        map.adder("Or any property", "its full key", Callback::new(add)),
    ])
}

fn property(map: Form, key: String) -> AnyView {
    let (at, label) = (map.at(&key), settings::label(&map.store.scenario.read_untracked(), &key));
    let name = key.clone();
    let on_change = move |text: String| at.set("", Some(settings::values(&name, &text)?.into()));
    let remove = move |()| {
        focus(".plan-columns > :last-child .adder input");
        at.set_json("", None);
    };
    view! {
        <div class="pair">
            <InputField
                label=label.clone() value=Signal::derive(move || at.text("")) help=key place=at.place("")
                on_change
            />
            <IconButton icon="trash" label=format!("Remove {label}") on_click=remove />
        </div>
    }
    .into_any()
}
