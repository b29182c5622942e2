//! The form of one app.

use leptos::prelude::*;

use super::edits;
use crate::analysis::effects::Arrival;
use crate::scenario::{App, ContainerKind, Timetable, limits, units};
use crate::scheduler::view::Request;
use crate::ui::editors::form::{Form, Kind, Spec, effect_note, heading, stack};
use crate::ui::editors::models;
use crate::ui::editors::state::{EditorState, use_editor_state};
use crate::ui::widgets::{SelectField, TextField};

const USER: Spec = Spec::text("user", "User");
const SUBMIT: Spec = Spec::seconds("submit_s", "Submitted at").default("0");
const SERIES: Spec = Spec::new("repeat", "Repeat it", Kind::Object(r#"{"count":5,"every_s":60}"#));
const REPEAT: &[Spec] = &[
    Spec::whole("repeat.count", "Number of apps").range(0.0, limits::APPS as f64),
    Spec::seconds("repeat.every_s", "Interval"),
];
const JOB: &[Spec] = &[
    Spec::text("schedule", "Schedule").absent("none").help("Cron, such as 30 2 * * * or @hourly."),
    Spec::new("depends_on", "Depends on", Kind::List)
        .absent("no other job")
        .help("A comma-separated list of jobs. Each run waits for their latest runs."),
    Spec::text("team", "Team").absent("queue name"),
];
const TERMS: &[Spec] = &[
    Spec::whole("priority", "Priority").absent("queue default").range(i32::MIN as f64, i32::MAX as f64),
    Spec::seconds("lifetime_s", "Lifetime").absent("queue default"),
    Spec::switch("admitted", "Skip queue mappings and ACLs")
        .help("The app goes straight to the queue that it names."),
];
const SIZE: &[Spec] = &[Spec::memory("memory_mb", "Memory"), Spec::whole("vcores", "Vcores").default("1")];
const PLACES: &[Spec] = &[
    Spec::seconds("pause_s", "Delay before stage").absent("none"),
    Spec::new("locality.nodes", "Preferred nodes", Kind::List).absent("any"),
    Spec::new("locality.racks", "Preferred racks", Kind::List).absent("any"),
    Spec::switch("locality.strict", "Run only on these nodes and racks"),
];
const FIRST_STAGE: &str = r#"{"count":100,"memory_mb":2048,"duration_s":60}"#;

pub fn form(app: Form) -> AnyView {
    let (editor_state, store, index) = (use_editor_state(), app.store, app.index());
    let duplicate = move |()| {
        _ = store.scenario.get().apps.get(index).map(|original| add(editor_state, index + 1, original))
    };
    let rename_or_remove = move |name: Option<&str>| {
        let earlier = editor_state.earlier_kinds.write_value().remove(&untrack(|| app.text("name")));
        editor_state.earlier_kinds.write_value().extend(name.map(str::to_owned).zip(earlier));
        store.edit(|scenario| edits::rename_or_remove(scenario, index, name));
    };
    let (remove, rename) =
        (move |()| rename_or_remove(None), move |name: String| rename_or_remove(Some(name.trim())));
    let check = |name: String| name.trim().is_empty().then(|| "An app needs a name.".to_owned());
    let arrival = move |_: Option<&_>| {
        Some(editor_state.effects.read().as_ref()?.arrival(store.scenario.read().apps.get(index)?))
    };
    let arrival = Memo::new_with_compare(arrival, |_, _| true);
    provide_context(arrival);
    let sections = vec![
        app.section("Schedule, dependencies and team", &["schedule", "depends_on", "team"], |app| {
            stack(vec![app.fields(JOB), app.note(due_times)])
        }),
        app.section("Priority and lifetime", &["priority", "lifetime_s", "admitted"], |app| {
            app.fields(TERMS)
        }),
        models::app_sections(app),
    ];
    view! {
        <section class="stack details" aria-label="Selected app">
            {heading(app, "app", Callback::new(duplicate), Callback::new(remove))}
            <div class="columns">
                <TextField label="Name" value=Signal::derive(move || app.text("name")) place=app.place("name") lazy=true check on_change=rename />
                {app.field(&USER)}
            </div>
            <div class="columns">{queue(app)} {app.field(&SUBMIT)}</div>
            {app.note(first_time)}
            {effect_note(Signal::derive(move || arrival.read().as_ref().map(|arrival| arrival.sentence.clone()).unwrap_or_default()))}
            {app.field(&SERIES)}
            {app.when(|app| app.get("repeat").is_some(), series)}
            {models::kind(app)}
            {app.when(models::is_plain, stages)}
            <div class="sections">{sections}</div>
        </section>
    }
    .into_any()
}

/// Adds an app at `index`, and goes to its name.
pub fn add(editor_state: EditorState, index: usize, app: &App) {
    let index = index.min(editor_state.store.scenario.read().apps.len());
    editor_state.add(format!("apps[{index}].name"), &|scenario| edits::insert(scenario, index, app));
}

/// A choice of leaves; or a text, where queues are created as apps name them.
fn queue(app: Form) -> AnyView {
    let editor_state = use_editor_state();
    let creates_queues = Memo::new(move |_| {
        editor_state.is_fair.get()
            || editor_state
                .outline
                .with(|outline| (0..outline.queues.len()).any(|queue| outline.creates_children(queue)))
    });
    let value = Memo::new(move |_| app.text("queue"));
    let options = Memo::new(move |_| {
        let (outline, named) = (editor_state.outline.read(), value.get());
        let option = |leaf: usize| {
            let name = outline.reference(leaf).to_owned();
            (if outline.resolve(&named) == Some(leaf) { named.clone() } else { name.clone() }, name)
        };
        let mut options: Vec<_> =
            (0..outline.queues.len()).filter(|&queue| outline.is_leaf(queue)).map(option).collect();
        options.extend(
            outline
                .resolve("default")
                .is_none()
                .then(|| ("default".to_owned(), "default (as mapped)".to_owned())),
        );
        options
    });
    let choice = move || {
        let on_change = move |queue: String| {
            app.set("queue", Some(queue.into())).unwrap_or_else(|cause| app.store.warn(cause))
        };
        view! { <SelectField label="Queue" value options place=app.place("queue") on_change /> }.into_any()
    };
    (move || {
        if creates_queues.get() {
            untrack(|| app.field(&Spec::text("queue", "Queue")))
        } else {
            untrack(choice)
        }
    })
    .into_any()
}

/// The date and time that its `submit_s` stands for.
fn first_time(app: Form) -> String {
    let (clock, at_s) = (app.store.scenario.read().clock(), app.number("submit_s").unwrap_or(0.0) as u32);
    match app.get("schedule") {
        Some(_) => format!("It is submitted on its schedule, from {} on.", clock.show(at_s)),
        None if clock.is_dated => format!("It is submitted at {}.", clock.show(at_s)),
        None => String::new(),
    }
}

fn due_times(app: Form) -> String {
    let scenario = app.store.scenario.read();
    let timetable = Timetable::new(&scenario);
    match scenario.apps.get(app.index()).map_or(&[][..], |app| timetable.of(app)) {
        [] => String::new(),
        &[only_s] => format!("It is due once, at {}.", timetable.clock.show(only_s)),
        times @ &[first_s, second_s, ..] => {
            let [first, second] = [first_s, second_s].map(|at_s| timetable.clock.show(at_s));
            format!(
                "It is due {} times, at {first}, at {second} and so on.",
                units::count(times.len() as u64)
            )
        }
    }
}

fn series(app: Form) -> AnyView {
    let last = |app: Form| {
        let [submit_s, count, every_s] =
            ["submit_s", "repeat.count", "repeat.every_s"].map(|path| app.number(path).unwrap_or(0.0));
        let last_s = (submit_s + (count - 1.0).max(0.0) * every_s) as u32;
        match app.get("repeat.pattern") {
            None if last_s > app.store.scenario.read().duration_s => {
                format!(
                    "The last is due at {}, after the run has ended.",
                    app.store.scenario.read().clock().show(last_s)
                )
            }
            None => format!("The last is submitted at {}.", app.store.scenario.read().clock().show(last_s)),
            Some(_) => String::new(),
        }
    };
    stack(vec![app.fields(REPEAT), models::series(app), app.note(last)])
}

fn stages(app: Form) -> AnyView {
    view! {
        <div class="item" role="group" aria-label="ApplicationMaster">
            <div class="item-title"><strong>"ApplicationMaster"</strong></div>
            {am(app.at("am"))}
        </div>
        {app.list("stages", "Stage", FIRST_STAGE, stage)}
    }
    .into_any()
}

fn am(am: Form) -> AnyView {
    stack(vec![
        am.fields(SIZE),
        granted(am),
        am.section("Label and resources", &["label", "resources"], needs),
    ])
}

/// The labels of a stage's count, duration and parallelism. The stages of a replayed app may stand for executors.
fn stage_labels(stage: Form) -> [&'static str; 3] {
    let kind = stage.store.scenario.read().apps.get(stage.index()).map(App::container_kind);
    match kind.unwrap_or_default() {
        ContainerKind::Task => ["Tasks", "Task duration", "Maximum concurrent tasks"],
        ContainerKind::Executor => ["Executors", "Executor duration", "Maximum concurrent executors"],
        ContainerKind::TaskManager => {
            ["TaskManagers", "TaskManager duration", "Maximum concurrent TaskManagers"]
        }
    }
}

/// The fields that `specs` makes of the stage's labels. Undo can put another app in the same place.
fn labelled_fields(stage: Form, specs: fn([&'static str; 3]) -> Vec<Spec>) -> AnyView {
    let labels = Memo::new(move |_| stage_labels(stage));
    let fields = move || {
        let specs = specs(labels.get());
        untrack(|| stage.fields(&specs))
    };
    fields.into_any()
}

fn stage(stage: Form) -> AnyView {
    let places = |stage: Form| {
        let fields = labelled_fields(stage, |[.., label]| {
            let parallelism =
                Spec::whole("parallelism", label).absent("all").range(1.0, limits::NUMBER as f64);
            [&[parallelism][..], PLACES].concat()
        });
        stack(vec![needs(stage), fields, stage.problem("locality")])
    };
    stack(vec![
        labelled_fields(stage, |[count, duration, _]| {
            vec![Spec::whole("count", count), Spec::seconds("duration_s", duration)]
        }),
        stage.fields(SIZE),
        granted(stage),
        stage.section(
            "Label, resources and locality",
            &["label", "resources", "locality", "parallelism", "pause_s"],
            places,
        ),
        models::stage_sections(stage),
    ])
}

/// The label and the custom resources of a request.
fn needs(request: Form) -> AnyView {
    let editor_state = use_editor_state();
    let labels = Signal::derive(move || {
        let mut options =
            vec![(String::new(), "The queue's default".to_owned()), (" ".to_owned(), "No label".to_owned())];
        options.extend(editor_state.labels.get().into_iter().skip(1).map(|label| (label.clone(), label)));
        options
    });
    stack(vec![request.choice("label", "Node label", labels), request.resources()])
}

/// What Hadoop makes of the size that is asked for.
fn granted(request: Form) -> AnyView {
    let (editor_state, arrival) = (use_editor_state(), expect_context::<Memo<Option<Arrival>>>());
    let sentence = move || {
        let amount = |path: &str| request.number(path).map(|amount| amount as u32);
        let custom = |name: String| amount(&format!("resources.{name}")).map(|amount| (name, amount));
        let resources = request.keys("resources").into_iter().filter_map(custom).collect();
        let label = request.text("label");
        let plain = Request::plain(amount("memory_mb").unwrap_or(0), amount("vcores").unwrap_or(1));
        let asked = Request { resources: &resources, label: Some(&label), ..plain };
        Some(editor_state.effects.read().as_ref()?.grant(&asked, arrival.read().as_ref()?))
    };
    effect_note(Signal::derive(move || sentence().unwrap_or_default()))
}
