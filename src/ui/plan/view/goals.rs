//! The goals: their form, and how the run on show stands with them.

use leptos::prelude::*;

use super::planner::{GOALS, Planner, has_goals, use_planner};
use crate::analysis::plan::{GoalResult, describe, goals_met, needed_duration_s};
use crate::editing::Outline;
use crate::scenario::{Goal, units};
use crate::ui::editors::form::{Form, Spec, each, stack};
use crate::ui::runs::use_runs;
use crate::ui::widgets::{SelectField, boxed, button, options, text};
use crate::worker::Status;

/// A kind of goal: its name, its field, and the JSON of a first bound.
const KINDS: [(&str, Spec, &str); 9] = [
    ("Deadline at a time of day", Spec::text("deadline", "Time of day"), r#""06:00""#),
    ("Deadline after each scheduled start", Spec::seconds("within_s", "Done within"), "2700"),
    ("Deadline from the start of the simulation", Spec::seconds("done_by_s", "Done by"), "3600"),
    ("Wait before work starts", Spec::seconds("wait_s", "Longest wait"), "60"),
    ("Run time", Spec::seconds("run_s", "Longest run time"), "600"),
    ("Time to get back a queue's guarantee", Spec::seconds("guarantee_within_s", "Within"), "60"),
    (
        "Work lost to killed containers",
        Spec::decimal("lost_work_percent", "At most").unit("%").range(0.0, 100.0),
        "5",
    ),
    ("No failures or deadlocks", Spec::switch("no_failures", ""), "true"),
    ("Budget", Spec::decimal("budget_per_month", "Added cost per month").unit("$"), "1000"),
];
const PERCENTILE: Spec = Spec::decimal("percentile", "Percentile").absent("100").range(0.0, 100.0);
const MET_PERCENT: Spec =
    Spec::decimal("met_percent", "On time at least").unit("%").absent("100").range(0.0, 100.0);
const PATTERN: Spec = Spec::text("app", "Job name or pattern").absent("all, or daily*");
/// With more apps or queues than this, one is named and not picked.
const MOST_OPTIONS: usize = 300;
/// With more goals than this, the results count them, and list only the first few that are missed.
const MOST_LISTED: usize = 8;
const MOST_MISSES: usize = 3;

pub fn form(planner: Planner, plan: Form) -> Vec<AnyView> {
    let suggestion = move || {
        let goals = planner.suggested.get();
        let mut views = vec![text(
            "",
            "There are no goals yet. Until you add some, questions use these, which come from today's run:",
        )];
        views.extend(goals.iter().map(|goal| text("suggested", &describe(goal))));
        let take = move || {
            planner.complete_plan(false);
            planner.show(GOALS);
        };
        views.push(boxed("row", vec![button("button small", "Use these goals", Box::new(take))]));
        (!goals.is_empty()).then(|| boxed("callout stack", views))
    };
    vec![suggestion.into_any(), plan.list("goals", "Goal", r#"{"wait_s": 60, "percentile": 95}"#, goal)]
}

/// The full paths of the queues.
pub fn queues(form: Form) -> Vec<String> {
    Outline::of(&form.store.scenario.read_untracked()).queues.into_iter().map(|queue| queue.path).collect()
}

fn goal(goal: Form) -> AnyView {
    let kind = Memo::new(move |_| {
        KINDS.iter().map(|kind| kind.1.path).find(|path| goal.get(path).is_some()).unwrap_or("").to_owned()
    });
    let choose = move |path: String| {
        let Some((_, _, bound)) = KINDS.iter().find(|kind| kind.1.path == path) else { return };
        let kept =
            subjects(&path).iter().filter_map(|field| Some(format!(",\"{field}\":{}", goal.get(field)?)));
        goal.set_json("", Some(&format!("{{\"{path}\":{bound}{}}}", kept.collect::<String>())));
    };
    let options = Vec::from(KINDS.map(|(name, spec, _)| (spec.path.to_owned(), name.to_owned())));
    stack(vec![
        view! { <SelectField label="Kind" value=kind options on_change=choose /> }.into_any(),
        each(
            Signal::derive(move || vec![kind.get()]),
            Callback::new(move |path: String| fields(goal, &path)),
        ),
        goal.note(|goal| {
            let json = goal.get("").unwrap_or_default().to_string();
            crate::scenario::parse(json.as_bytes()).map(|goal| describe(&goal)).unwrap_or_default()
        }),
    ])
}

/// The fields that narrow down a goal of this kind.
fn subjects(kind: &str) -> &'static [&'static str] {
    match kind {
        "budget_per_month" => &[],
        "guarantee_within_s" => &["queue"],
        "wait_s" | "run_s" => &["percentile", "queue", "app"],
        "deadline" | "within_s" | "done_by_s" => &["met_percent", "queue", "app"],
        _ => &["queue", "app"],
    }
}

fn fields(goal: Form, kind: &str) -> AnyView {
    let pick = |path, label, names: Vec<String>| match names.len() {
        ..=MOST_OPTIONS => goal.choice(path, label, options("All", names).into()),
        _ => goal.field(&Spec::text(path, label).absent("all")),
    };
    let apps = &goal.store.scenario.get_untracked().apps;
    let subject = |&path: &&'static str| match path {
        "percentile" => goal.field(&PERCENTILE),
        "met_percent" => goal.field(&MET_PERCENT),
        "app" if apps.iter().any(|app| app.is_scheduled() || !app.job.is_empty()) => goal.field(&PATTERN),
        "queue" => pick(path, "Queue", queues(goal)),
        _ => pick(path, "App", apps.iter().take(MOST_OPTIONS + 1).map(|app| app.name.clone()).collect()),
    };
    let bound = KINDS.iter().filter(|(_, spec, _)| spec.path == kind && !spec.label.is_empty());
    boxed(
        "columns",
        bound.map(|(_, spec, _)| goal.field(spec)).chain(subjects(kind).iter().map(subject)).collect(),
    )
}

/// The scenario's goals, met or missed in the run on show.
#[component]
pub fn GoalsCard() -> impl IntoView {
    let (planner, status) = (use_planner(), use_runs().current.status);
    let store = planner.store;
    let line = |(goal, result): (&Goal, &GoalResult)| {
        let (class, word, cause) = match result.is_met {
            _ if result.is_not_due() => {
                ("badge", "Not due", "The job is not scheduled within this run.".to_owned())
            }
            true => ("badge good", "Met", String::new()),
            false => ("badge danger", "Missed", result.cause.clone()),
        };
        let value = result.value.map(|_| format!(" (result: {})", result.show(goal)));
        let goal = format!(" {}{}. ", describe(goal), value.unwrap_or_default());
        view! { <li><span class=class>{word}</span>{goal}<span class="muted">{cause}</span></li> }.into_any()
    };
    let lines = move || {
        let (goals, results) = planner.judged.get();
        if results.len() <= MOST_LISTED {
            return goals.iter().zip(&results).map(line).collect();
        }
        let missed = goals.iter().zip(&results).filter(|(_, result)| !result.is_met);
        let mut tally = format!("{} are met.", goals_met(results.len(), results.iter()));
        if missed.clone().count() > MOST_MISSES {
            tally += &format!(" These are the first {MOST_MISSES} that are missed.");
        }
        let tally = view! { <li>{tally}</li> }.into_any();
        [tally].into_iter().chain(missed.take(MOST_MISSES).map(line)).collect::<Vec<_>>()
    };
    let longer = move || {
        let scenario = store.scenario.get();
        let needed_s = needed_duration_s(&scenario);
        let note = format!(
            "The goals are judged on a run of {}, which reaches the latest deadline.",
            units::duration(needed_s)
        );
        (needed_s > scenario.duration_s).then(|| text("small muted", &note))
    };
    let is_hidden = move || {
        let has_no_verdict = *status.read() != Status::Done && !status.read().is_under_way();
        has_no_verdict || !has_goals(&store.scenario.read()) || planner.judged.read().1.is_empty()
    };
    let edit = move || {
        planner.tab.set(GOALS);
        store.show_planner(true);
    };
    view! {
        <div class="card goals-card" class:pending=move || status.read().is_under_way() hidden=is_hidden>
            <h2>"Goals"</h2>
            <ul>{lines}</ul>
            {longer}
            {button("button small", "Edit goals", Box::new(edit))}
        </div>
    }
}
