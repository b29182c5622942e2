//! The lesson beside the results.

use leptos::prelude::*;

use super::hand_in::hand_in;
use super::menus::{LinkFor, copy_link, lesson_options};
use super::progress::{LessonProgress, scroll_to_top, use_lesson};
use super::step::{PresentStep, prose};
use super::{ALL, OVERVIEW};
use crate::scenario::lesson::{Lesson, Step};
use crate::scenario::units::plural;
use crate::ui::Panel;
use crate::ui::widgets::{Disclosure, Icon, boxed, button, text};

/// Shows the scenario's lesson, if it has one.
#[component]
pub fn LessonPanel() -> impl IntoView {
    let course = use_lesson();
    let store = course.store;
    let shown = Memo::new(move |_| {
        let is_taken = store.progress.read().is_some();
        store.scenario.read().lesson.as_ref().map(|_| (store.document(), is_taken))
    });
    Effect::new(move |_| shown.get().map(|_| scroll_to_top(".side-pane")));
    move || {
        let (_, is_taken) = shown.get()?;
        Some(untrack(|| if is_taken { taken(course) } else { being_written(course) }))
    }
}

fn title(course: LessonProgress) -> String {
    Some(course.store.scenario.read().name.clone())
        .filter(|name| !name.is_empty())
        .unwrap_or("Untitled".into())
}

fn kind(course: LessonProgress) -> &'static str {
    if course.is_homework() { "Homework" } else { "Lesson" }
}

/// While a lesson is being written, the scenario on the page is the one that it starts from.
fn being_written(course: LessonProgress) -> AnyView {
    let open = move |panel| move |_| course.store.panel.set(Some(panel));
    let eyebrow = move || {
        let steps = course.store.scenario.read().lesson.as_ref().map_or(0, |lesson| lesson.steps.len());
        format!("{} · editing · {}", kind(course), plural(steps as u64, "step"))
    };
    view! {
        <section class="lesson" aria-label="Lesson">
            <div class="lesson-title">
                <div>
                    <p class="eyebrow">{eyebrow}</p>
                    <h2>{move || title(course)}</h2>
                </div>
                {lesson_options(course)}
            </div>
            <p class="muted">"Students start from this scenario. After you change it or the steps, copy the link again."</p>
            <div class="row">
                <button type="button" class="button" on:click=open(Panel::Teach)>"Edit the steps"</button>
                <button type="button" class="button" on:click=move |_| course.preview()>"Try it"</button>
                <button type="button" class="button" on:click=move |_| copy_link(course, LinkFor::Students)>
                    {move || if course.is_homework() { "Copy the students' link" } else { "Copy link" }}
                </button>
                <button type="button" class="button" hidden=move || !course.is_homework() on:click=open(Panel::MarkHomework)>"Mark homework"</button>
            </div>
        </section>
    }
    .into_any()
}

fn taken(course: LessonProgress) -> AnyView {
    let store = course.store;
    let listed = Memo::new(move |_| course.listed());
    let place = Memo::new(move |_| {
        let lesson = store.scenario.read().lesson.clone().unwrap_or_default();
        (store.progress.read().as_ref().map_or(0, |progress| progress.step).min(lesson.steps.len()), lesson)
    });
    let eyebrow = move || {
        let index = listed.get().filter(|&index| ALL[index].name != OVERVIEW);
        let name =
            format!("{}{}", kind(course), index.map(|index| format!(" {}", index + 1)).unwrap_or_default());
        match place.with(|(at, lesson)| (*at, lesson.steps.len())) {
            (at, all) if at < all => format!("{name} · step {} of {all}", at + 1),
            _ => format!("{name} · finished"),
        }
    };
    // Later steps are left out, since they could give away a result or a fix.
    let items = move || {
        let (at, Lesson { steps, homework, .. }) = place.get();
        let item = |(index, step)| untrack(|| item(course, index, step, index < at, homework.is_some()));
        steps.into_iter().take(at + 1).enumerate().map(item).collect_view()
    };
    let ending = move || {
        let (at, lesson) = place.get();
        let ending =
            || if lesson.homework.is_some() { hand_in(course) } else { complete(course, listed.get()) };
        (at == lesson.steps.len()).then(|| untrack(ending))
    };
    let is_preview = move || store.progress.read().as_ref().is_some_and(|progress| progress.is_preview);
    view! {
        <section class="lesson" aria-label="Lesson">
            <div class="lesson-title">
                <div>
                    <p class="eyebrow">{eyebrow}</p>
                    <h2>{move || title(course)}</h2>
                </div>
                <button type="button" class="button quiet" on:click=move |_| course.restart()>"Reset"</button>
                {lesson_options(course)}
            </div>
            <p class="lesson-preview small" hidden=move || !is_preview()>
                "You are trying it as a student. Changes made now are not part of the lesson. "
                {button("link", "Back to editing", Box::new(move || store.panel.set(Some(Panel::Teach))))}
            </p>
            <div class="lesson-about">{move || prose(&place.read().1.about)}</div>
            <ol class="lesson-steps">{items}</ol>
            {ending}
        </section>
    }
    .into_any()
}

fn complete(course: LessonProgress, listed: Option<usize>) -> AnyView {
    let next = listed.and_then(|index| ALL.get(index + 1));
    view! {
        <div class="lesson-end stack" id="lesson-now" tabindex="-1">
            <p><strong>"Lesson complete."</strong> " You can go on experimenting with the scenario."</p>
            {next.map(|next| view! { <a class="button primary" href=format!("#lesson.{}", next.name)>{format!("Next: {}", next.title)}</a> })}
            <div class="row">{button("button quiet", "Previous step", Box::new(move || course.previous()))}</div>
        </div>
    }
    .into_any()
}

/// A step in the list: folded if it is behind, and open if it is the present one.
fn item(course: LessonProgress, index: usize, mut step: Step, is_behind: bool, is_homework: bool) -> AnyView {
    if step.title.is_empty() {
        step.title = format!("Step {}", index + 1);
    }
    let is_ticked = Memo::new(move |_| match is_behind {
        true => course
            .store
            .progress
            .read()
            .as_ref()
            .and_then(|progress| progress.work.get(index))
            .is_none_or(|work| !work.is_skipped),
        false => course.is_done.get(),
    });
    let mark = move || match is_ticked.get() {
        true => view! { <Icon name="check" /> <span class="visually-hidden">"Done:"</span> }.into_any(),
        false => (index + 1).to_string().into_any(),
    };
    let body = if is_behind {
        let words = [step.text.as_str(), if is_homework { "" } else { &step.explanation }].join("\n");
        let contents = move || {
            let skipped = (!is_ticked.get()).then(|| text("muted", "You skipped this step."));
            let back = button("link", "Go back to this step", Box::new(move || course.go_back_to(index)));
            (prose(&words), skipped, boxed("row", vec![back]))
        };
        view! { <Disclosure title=step.title>{contents.clone()}</Disclosure> }.into_any()
    } else {
        view! { <PresentStep course index step is_homework /> }.into_any()
    };
    view! {
        <li class:done=is_ticked aria-current=(!is_behind).then_some("step")>
            <span class="step-mark">{mark}</span>
            {body}
        </li>
    }
    .into_any()
}
