//! The first tab: each question with its short form, and the ready ones.

use leptos::prelude::*;

use super::planner::{GOALS, Planner};
use super::types;
use crate::analysis::plan::forecast::teams;
use crate::analysis::plan::inquiry::Question;
use crate::analysis::plan::{describe, instance_types, is_random};
use crate::editing::runs_fair;
use crate::report::{Ask, Topic, chance_title};
use crate::scenario::{NodeGroup, Scenario, limits, units};
use crate::ui::Panel;
use crate::ui::editors::form::{Form, Kind, Spec, stack};
use crate::ui::widgets::{boxed, button, options, text, use_refusals};

pub static READY: [(Question, &str); 5] = [
    (Question::Cheapest, "Searches the choices under “What may vary” in the Goals tab."),
    (Question::Types, "Sizes a new cluster from the instance types below."),
    (Question::Growth, "Gives every job more data, and proportionally more executors."),
    (Question::Losses, "Removes nodes when the most work is at risk."),
    (Question::Executors, "Tries Spark executors of 1 to 8 cores."),
];

const GROWTH: Spec =
    Spec::decimal("forecast.growth_percent_per_month", "Monthly growth").unit("%").range(-99.0, 1000.0);
const FORECAST: &[Spec] = &[
    GROWTH.absent("such as 4"),
    Spec::whole("forecast.months", "Months").absent("12").range(0.0, limits::FORECAST_MONTHS as f64),
    Spec::new(
        "forecast.grows",
        "Growth comes from",
        Kind::Choice(&[("", "More data"), ("jobs", "More jobs")]),
    ),
    Spec::whole("forecast.lead_time_days", "Lead time").unit("days").absent("0").range(0.0, 3650.0),
];
const NODES: Spec = Spec::whole("drop.nodes", "Nodes to drop").absent("10").range(1.0, limits::NODES as f64);
const PRICE: Spec = Spec::decimal("price_per_hour", "").unit("$/h").absent("unknown");
const TRIALS: Spec = Spec::whole("trials", "Trials").absent("20").range(1.0, limits::TRIALS as f64);
const VARIATION: &[Spec] = &[
    Spec::decimal("variation.input_percent", "Input size varies by").unit("%").absent("0"),
    Spec::decimal("variation.daily_input_percent", "Daily volume varies by").unit("%").absent("0"),
    Spec::seconds("variation.delay_s", "Average start delay").absent("0"),
    Spec::decimal("variation.node_failures_per_year", "Failures per node").unit("a year").absent("0"),
];
const LATE: Spec = Spec::text("late_app", "App or job").absent("the worst run");
const WITHIN: Spec =
    Spec::seconds("size.within_s", "Done within").absent("30 min").range(1.0, limits::DURATION_S as f64);
const RENTING: &[Spec] = &[
    Spec::seconds("size.startup_s", "Cluster start-up time").absent("default"),
    Spec::decimal("size.spot_discount_percent", "Spot discount").unit("%").absent("60").range(0.0, 99.0),
    Spec::decimal("size.spot_losses_per_hour", "Spot interruptions per node")
        .unit("an hour")
        .absent("0.05")
        .range(0.0, 60.0),
];
/// With more than this, apps are named and not picked, and the other teams have no field.
const MOST_OPTIONS: usize = 400;
const MOST_TEAMS: usize = 40;
const MOST_PRICES: usize = 3;
const GOALS_SHOWN: usize = 3;

/// A question as this scenario has it.
pub fn title(ask: &Ask, scenario: &Scenario) -> String {
    let nodes =
        scenario.plan.as_ref().and_then(|plan| Some(plan.drop.as_ref()?.nodes)).filter(|&nodes| nodes != 10);
    match (ask, nodes) {
        (Ask::Topic(Topic::Drop), Some(nodes)) => format!("Can we drop {}?", units::plural(nodes, "node")),
        (Ask::Topic(Topic::Chance), _) => chance_title(scenario),
        (Ask::Inquiry(Question::Types), _) => instance_types::question(scenario),
        _ => ask.title().to_owned(),
    }
}

pub fn questions(planner: Planner) -> AnyView {
    let (plan, refusals, scenario) = (Form::new("plan"), use_refusals(), planner.store.scenario);
    let card = |topic: Topic| {
        let ((how, form), name) =
            (form(topic, plan), Memo::new(move |_| title(&Ask::Topic(topic), &scenario.read())));
        view! {
            <section class="card question-card" aria-label=name>
                <h3>{name}</h3>
                {text("small muted", how)}
                {form}
                <button type="button" class="button primary" disabled=move || refusals.any() on:click=move |_| planner.ask(vec![Ask::Topic(topic)])>
                    "Answer"
                </button>
            </section>
        }
        .into_any()
    };
    let has_spark = scenario.read().apps.iter().any(|app| app.spark.is_some());
    let ready = |(question, how): &'static (Question, &str)| {
        let (is_disabled, ask) =
            (*question == Question::Executors && !has_spark, || Ask::Inquiry(question.clone()));
        view! {
            <button type="button" class="question" disabled=move || is_disabled || refusals.any() on:click=move |_| planner.ask(vec![ask()])>
                <strong>{move || title(&ask(), &scenario.read())}</strong>
                <small>{if is_disabled { "Needs a Spark app in the workload." } else { *how }}</small>
            </button>
        }
        .into_any()
    };
    stack(vec![
        goals_line(planner),
        boxed("question-cards", Topic::SEVEN.map(card).into()),
        view! { <h3>"More questions"</h3> }.into_any(),
        boxed("questions", READY.iter().map(ready).collect()),
        types::to_compare(plan),
    ])
}

/// What the answers are held to, in a line.
fn goals_line(planner: Planner) -> AnyView {
    let words = move || {
        let own =
            planner.store.scenario.read().plan.as_ref().map(|plan| plan.goals.clone()).unwrap_or_default();
        let (lead, goals) = if own.is_empty() {
            ("There are no goals yet, so questions use these: ", planner.suggested.get())
        } else {
            ("Goals: ", own)
        };
        let named: Vec<_> = goals.iter().take(GOALS_SHOWN).map(describe).collect();
        let more = goals
            .len()
            .checked_sub(GOALS_SHOWN + 1)
            .map(|more| format!("; and {} more", units::count(more as u64 + 1)));
        if goals.is_empty() {
            "There are no goals yet. ".to_owned()
        } else {
            format!("{lead}{}{}. ", named.join("; "), more.unwrap_or_default())
        }
    };
    view! { <p class="muted">{words}{button("link", "Edit the goals", Box::new(move || planner.show(GOALS)))}</p> }.into_any()
}

/// What a question gives, and its fields.
fn form(topic: Topic, plan: Form) -> (&'static str, Vec<AnyView>) {
    let scenario = plan.store.scenario.get_untracked();
    match topic {
        Topic::Forecast => (
            "Gives the nodes and the cost for each month, the month in which today's cluster first misses a goal, and when to order.",
            vec![
                plan.fields(FORECAST),
                plan.problem("forecast.teams"),
                plan.section("Growth by team", &["forecast.teams"], by_team),
            ],
        ),
        Topic::Drop => {
            let pools: Vec<_> = scenario.node_groups.iter().map(|group| group.name.clone()).collect();
            let pool = (pools.len() > 1)
                .then(|| plan.choice("drop.group", "From the pool", options("The largest", pools).into()));
            (
                "Shows whether the goals are still met, by what margin, and how much you save.",
                vec![boxed("columns", [plan.field(&NODES)].into_iter().chain(pool).collect())],
            )
        }
        Topic::Costs => (
            "Splits the monthly cost by team, queue and user, and lists the jobs that waste most.",
            prices(&scenario),
        ),
        Topic::Chance => {
            let note = plan.note(|plan| match is_random(&plan.store.scenario.read()) {
                true => String::new(),
                false => "Nothing varies yet, so typical variation is assumed.".to_owned(),
            });
            let varies = Form::new("").section("What varies", &["variation"], |top| top.fields(VARIATION));
            (
                "Shows how often each goal is missed when input sizes and start times vary and nodes fail.",
                vec![plan.fields(&[TRIALS]), note, varies],
            )
        }
        Topic::Late => (
            "Splits a run's time into waiting for upstream jobs, waiting for YARN, and running.",
            vec![plan.field(&LATE)],
        ),
        Topic::Queues | Topic::Tuned if runs_fair(&scenario) => (
            "Looks for the fewest changes to weights, limits and preemption that meet the goals, and gives the new allocation file.",
            Vec::new(),
        ),
        Topic::Queues | Topic::Tuned => (
            "Looks for the fewest changes to capacities, limits and preemption that meet the goals, ready to deploy and to roll back.",
            Vec::new(),
        ),
        Topic::Size => (
            "Finds the machines and executors for a cluster that is rented for one run, and gives the new spark-submit line.",
            job(plan, &scenario),
        ),
    }
}

/// Without these, no answer has dollars.
fn prices(scenario: &Scenario) -> Vec<AnyView> {
    let field = |(index, group): (usize, &NodeGroup)| {
        let (label, path) =
            (format!("Price per {} node", group.name), format!("node_groups[{index}].price_per_hour"));
        Form::new("").field_with(&PRICE, &label, &path, None)
    };
    scenario.node_groups.iter().enumerate().take(MOST_PRICES).map(field).collect()
}

fn by_team(plan: Form) -> AnyView {
    let mut names =
        [teams(&plan.store.scenario.read_untracked()), untrack(|| plan.keys("forecast.teams"))].concat();
    names.sort();
    names.dedup();
    let field = |team: &String| {
        plan.field_with(&GROWTH.absent("same as overall"), team, &format!("forecast.teams.{team}"), None)
    };
    boxed("columns", names.iter().take(MOST_TEAMS).map(field).collect())
}

fn job(plan: Form, scenario: &Scenario) -> Vec<AnyView> {
    let names: Vec<_> =
        scenario.apps.iter().filter(|app| app.spark.is_some()).map(|app| app.name.clone()).collect();
    let app = match names.len() {
        0 => {
            let import = button(
                "link",
                "Import an event log or a spark-submit line",
                Box::new(move || plan.store.panel.set(Some(Panel::Import))),
            );
            return vec![view! { <p>"There is no Spark app yet. "{import}</p> }.into_any()];
        }
        1 => None,
        2..=MOST_OPTIONS => Some(plan.choice("size.app", "Job", options("Choose one", names).into())),
        _ => Some(plan.field(&Spec::text("size.app", "Job").absent("its name"))),
    };
    vec![
        boxed("columns", app.into_iter().chain([plan.field(&WITHIN)]).collect()),
        plan.section("Instance types and spot nodes", &["size.s"], |plan| {
            stack(vec![plan.fields(RENTING), types::to_try(plan, plan.at("compare_types"))])
        }),
    ]
}
