//! The settings that a step offers, and those that it sets as it begins.

use leptos::prelude::*;

use super::check::at_step;
use super::{LISTED, index_in};
use crate::config::table::lookup;
use crate::config::{leaves, queue_key};
use crate::editing::allocations::{Owner, setting_name};
use crate::editing::lesson::{check_setting, own_title};
use crate::editing::{Outline, runs_fair, setting};
use crate::scenario::Scenario;
use crate::ui::editors::form::{Form, Kind, Spec, each, stack};
use crate::ui::widgets::{SelectField, TextField};

const CONTROL: &[Spec] = &[
    Spec::text("label", "Label").absent("its name"),
    Spec::text("solution", "Solution").absent("none"),
    Spec::new("choices", "Values to choose from", Kind::List)
        .absent("any value")
        .help("With commas between them, and the default first."),
];
/// What is offered first for each leaf, when a teacher picks a setting.
const LEAF_SETTINGS: [&str; 6] = [
    "capacity",
    "maximum-capacity",
    "user-limit-factor",
    "minimum-user-limit-percent",
    "maximum-am-resource-percent",
    "ordering-policy",
];
const PREEMPTION_SETTINGS: [&str; 6] = [
    "yarn.resourcemanager.scheduler.monitor.enable",
    "yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill",
    "yarn.resourcemanager.monitor.capacity.preemption.total_preemption_per_round",
    "yarn.resourcemanager.monitor.capacity.preemption.natural_termination_factor",
    "yarn.resourcemanager.monitor.capacity.preemption.max_ignored_over_capacity",
    "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled",
];
const FAIR_LEAF_SETTINGS: [&str; 5] =
    ["weight", "minResources", "maxResources", "maxRunningApps", "fairSharePreemptionTimeout"];
const TASK_FIELDS: [&str; 4] = ["count", "duration_s", "memory_mb", "vcores"];
/// It has a field of its own.
const STACKING: &str = "chart.stack_by";

pub fn control(form: Form) -> AnyView {
    let step = index_in(form, "steps");
    let scenario = move || at_step(&form.store.scenario.read(), step);
    let offered = move || {
        let scenario = scenario();
        let names = offered_properties(&scenario).into_iter().chain(offered_fields(&scenario));
        names.map(|name| (name.clone(), own_title(&scenario, &name))).collect::<Vec<_>>()
    };
    let name = Signal::derive(move || form.text("setting"));
    let set = move |name: String| _ = form.set("setting", Some(name.trim().into()));
    stack(vec![
        view! {
            <SelectField label="Setting" value=name options=Signal::derive(offered) on_change=set />
            <TextField
                label="Or type its key"
                help="A property's full key, or a field such as apps[0].stages[0].memory_mb."
                lazy=true
                value=name
                check=move |name: String| check_setting(&untrack(scenario), name.trim()).err()
                on_change=set
            />
        }
        .into_any(),
        form.fields(CONTROL),
    ])
}

/// A field for each value that the step sets, and a way to add one.
pub fn setup(step: Form) -> AnyView {
    let (values, index) = (step.at("setup"), index_in(step, "steps"));
    let add = move |name: String| {
        let scenario = at_step(&step.store.scenario.read_untracked(), index);
        check_setting(&scenario, &name)?;
        let default = lookup(&name).map(|found| found.property.default.into());
        values.set(&name, Some(setting::get(&scenario, &name).or(default).unwrap_or_default())).map(|()| name)
    };
    let names = Signal::derive(move || values.keys("").into_iter().filter(|name| name != STACKING).collect());
    let row = move |name: String| values.pair(&Spec::text("", ""), &name, &name, None);
    view! {
        {each(names, Callback::new(row))}
        {values.adder("Property or field to set", "apps[0].stages[0].count", Callback::new(add))}
    }
    .into_any()
}

/// The size of each pool, and of the tasks in each app's first stage.
fn offered_fields(scenario: &Scenario) -> Vec<String> {
    let pools = (0..scenario.node_groups.len().min(LISTED)).map(|pool| format!("node_groups[{pool}].count"));
    let apps = scenario.apps.iter().enumerate().take(LISTED).filter(|(_, app)| !app.stages.is_empty());
    let tasks = apps.flat_map(|(app, _)| TASK_FIELDS.map(|field| format!("apps[{app}].stages[0].{field}")));
    pools.chain(tasks).collect()
}

/// The usual settings of each leaf and of preemption, then whatever else the scenario sets.
fn offered_properties(scenario: &Scenario) -> Vec<String> {
    if runs_fair(scenario) {
        let outline = Outline::of(scenario);
        let leaves = outline.leaves().take(LISTED);
        let names =
            leaves.flat_map(|leaf| FAIR_LEAF_SETTINGS.map(|tag| setting_name(Owner::Queue(&leaf.path), tag)));
        return names.chain(["yarn.scheduler.fair.preemption".to_owned()]).collect();
    }
    let leaves = leaves(&scenario.properties).take(LISTED);
    let mut names: Vec<_> =
        leaves.flat_map(|leaf| LEAF_SETTINGS.map(|suffix| queue_key(&leaf.path, suffix))).collect();
    names.extend(PREEMPTION_SETTINGS.map(String::from));
    let others: Vec<_> =
        scenario.properties.keys().filter(|key| !names.contains(key)).take(LISTED).cloned().collect();
    names.extend(others);
    names
}
