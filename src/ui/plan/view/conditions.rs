//! The tab of the plan's goals, conditions and choices.

use leptos::prelude::*;

use super::layout::part;
use super::planner::Planner;
use super::{choices, goals, types};
use crate::ui::editors::form::{Form, Spec, each, stack};
use crate::ui::widgets::{boxed, options, text};

const NODES_DOWN: Spec = Spec::whole("nodes_down", "Node failures to survive").absent("0");
const SEEDS: Spec = Spec::whole("seeds", "Random trials").absent("5").range(1.0, 100.0);
const GROWTH: Spec = Spec::decimal("", "").unit("×").absent("1").range(0.0, 1000.0);
/// With more queues than this, the others' growth is added by name.
const QUEUES_SHOWN: usize = 12;

pub fn goals_and_conditions(planner: Planner) -> AnyView {
    let plan = Form::new("plan");
    let has_spark = planner.store.scenario.read().apps.iter().any(|app| app.spark.is_some());
    let columns = vec![
        part("Goals", goals::form(planner, plan)),
        part("Conditions", conditions(plan)),
        part("What may vary", choices::form(plan, has_spark)),
    ];
    boxed("plan-columns", columns)
}

fn conditions(plan: Form) -> Vec<AnyView> {
    let groups = &plan.store.scenario.get_untracked().node_groups;
    let pools: Vec<_> = groups.iter().map(|group| group.name.clone()).collect();
    let owned = |pool: &String| {
        plan.field_with(
            &Spec::whole("", "").absent("0"),
            &format!("Nodes you already own in {pool}"),
            &format!("owned.{pool}"),
            None,
        )
    };
    vec![
        text(
            "small muted",
            "The goals must be met under all these conditions at once. Every plan keeps the nodes that you already own.",
        ),
        boxed("columns", pools.iter().map(owned).collect()),
        plan.problem("owned"),
        boxed(
            "columns",
            vec![
                plan.field(&NODES_DOWN),
                plan.choice("group_down", "Pool failure to survive", options("None", pools).into()),
            ],
        ),
        growth(plan),
        plan.problem("growth"),
        plan.field(&SEEDS),
        boxed("sections", vec![plan.section("Prices of instance types", &["prices"], types::prices)]),
    ]
}

fn growth(plan: Form) -> AnyView {
    let mut listed = goals::queues(plan);
    let has_more = listed.len() > QUEUES_SHOWN;
    listed.truncate(QUEUES_SHOWN);
    // A field stays once it is there, so that emptying it does not take it away.
    let names = Memo::new(move |before: Option<&Vec<String>>| {
        let mut names = before.unwrap_or(&listed).clone();
        names
            .extend(plan.keys("growth").into_iter().filter(|name| !before.unwrap_or(&listed).contains(name)));
        names
    });
    let field = move |queue: String| {
        let name = if queue == "root" { "all work" } else { queue.strip_prefix("root.").unwrap_or(&queue) };
        plan.field_with(&GROWTH, &format!("Growth of {name}"), &format!("growth.{queue}"), None)
    };
    let add = move |queue: String| {
        let path = format!("growth.{queue}");
        plan.set(&path, Some(1.into())).map(|()| path)
    };
    let mut views = vec![boxed("columns", vec![each(names.into(), Callback::new(field))])];
    views.extend(has_more.then(|| plan.adder("Growth of another queue", "its name", Callback::new(add))));
    stack(views)
}
