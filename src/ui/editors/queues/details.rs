//! The form of the selected queue.

use leptos::prelude::*;

use super::capacity;
use super::restructure::Change;
use super::scene::Scene;
use crate::config::edit::{ROOT, check_name};
use crate::config::table::{Group, lookup};
use crate::config::{MANAGED_TEMPLATE, TEMPLATES, queue_key};
use crate::ui::editors::desk::{after_frames, use_desk};
use crate::ui::editors::form::{Form, each, rows, settings, settings_section};
use crate::ui::widgets::{TextField, boxed, focus};

const SECTIONS: [Group; 10] = [
    Group::Apps,
    Group::Users,
    Group::Ordering,
    Group::Containers,
    Group::Preemption,
    Group::Labels,
    Group::Access,
    Group::AutoCreation,
    Group::Capacity,
    Group::Other,
];

pub fn form(scene: Scene) -> AnyView {
    let desk = scene.desk;
    let rows = Memo::new(move |_| {
        let queue = desk.queue.get();
        rows::of_queue(
            &desk.store.scenario.read().properties,
            &desk.outline.read(),
            queue,
            &desk.label.read(),
        )
    });
    let form = Form::properties();
    let list_key = Signal::derive(move || vec![queue_key(&desk.path(), "queues")]);
    // Weights are offered for any queue, though their section has no other field.
    let sections = SECTIONS.map(|group| settings_section(rows, group, group == Group::Users, more));
    view! {
        <section class="stack details" aria-label="Selected queue">
            <h2>
                <span class="swatch" style:background=move || desk.store.queue_color(&desk.path()).to_string() />
                {move || desk.path()}
            </h2>
            {each(list_key, Callback::new(move |key: String| form.problem(&key)))}
            {name(scene)}
            {capacity::capacity(scene)}
            {settings(rows, None)}
            {advice(scene)}
            {boxed("sections", sections.into())}
        </section>
    }
    .into_any()
}

/// What a leaf's settings come to together.
fn advice(Scene { desk, .. }: Scene) -> AnyView {
    let list = move || {
        let (effects, scenario) = (desk.effects.read(), desk.store.scenario.read());
        let effects = effects.as_ref().filter(|_| !desk.store.concealed.get())?;
        let advice = effects.advice(&desk.path(), &desk.label.read(), &effects.shapes(&scenario));
        let lines: Vec<_> = advice.into_iter().map(|line| view! { <li>{line}</li> }).collect();
        (!lines.is_empty())
            .then(|| view! { <ul class="advice" aria-label="What these settings come to">{lines}</ul> })
    };
    list.into_any()
}

fn name(scene: Scene) -> AnyView {
    let desk = scene.desk;
    let name = Memo::new(move |_| desk.outline.read().queues[desk.queue.get()].name.clone());
    let check = move |new: String| {
        let parent = scene.parent(desk.queue.get()).filter(|_| new.trim() != name.get())?;
        check_name(&desk.outline.read(), parent, new.trim()).err()
    };
    let rename = move |new: String| scene.change(desk.queue.get(), Change::Rename(new.trim().to_owned()));
    let back_to_drawing = move |event: web_sys::KeyboardEvent| match event.key().as_str() {
        "Enter" if check(event_target_value(&event)).is_none() => focus(".queue-drawing"),
        "Escape" => after_frames(1, Box::new(|| focus(".queue-drawing"))),
        _ => {}
    };
    view! {
        <div class="setting queue-name" hidden=move || desk.queue.get() == ROOT on:keydown=back_to_drawing>
            <TextField label="Name" value=name lazy=true check on_change=rename />
        </div>
    }
    .into_any()
}

/// What a section has besides its properties: ways to add keys that hold a name.
fn more(group: Group) -> Option<AnyView> {
    let (desk, form) = (use_desk(), Form::properties());
    match group {
        Group::Users => {
            let add = move |user: String| {
                form.add_key(queue_key(&desk.path(), &format!("user-settings.{user}.weight")))
            };
            Some(form.adder("Give a user a weight", "user name", Callback::new(add)))
        }
        Group::AutoCreation => {
            let add = move |setting: String| {
                let is_managed = form.is_on(&queue_key(&desk.path(), "auto-create-child-queue.enabled"));
                let template = match setting.split_once('.') {
                    _ if is_managed => MANAGED_TEMPLATE,
                    Some(("leaf-template" | "parent-template" | "template", _)) => "auto-queue-creation-v2.",
                    _ => TEMPLATES[0],
                };
                let key = queue_key(&desk.path(), &[template, &setting].concat());
                lookup(&key).ok_or(format!("A queue has no setting “{setting}”."))?;
                form.add_key(key)
            };
            let adder = form.adder(
                "Add a setting to the template",
                "ordering-policy, or leaf-template.capacity",
                Callback::new(add),
            );
            Some(view! { <div hidden=move || !desk.outline.read().creates_children(desk.queue.get())>{adder}</div> }.into_any())
        }
        _ => None,
    }
}
