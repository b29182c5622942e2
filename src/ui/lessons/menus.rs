//! The Lessons menu in the header, and the menu of the lesson that is open.

use leptos::prelude::*;

use super::progress::{LessonProgress, use_lesson};
use super::{ALL, IN_A_CLASS, OVERVIEW};
use crate::formats::public_link;
use crate::scenario::lesson::Lesson;
use crate::ui::examples::Example;
use crate::ui::widgets::{Menu, copy_text, page_address};
use crate::ui::{Mode, Panel};

/// What a link to the lesson is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinkFor {
    Students,
    /// The HTML that shows the students' link in another page.
    Embedding,
    /// Homework with its answers and solutions.
    Teacher,
}

/// Copies the address at which the lesson begins.
pub fn copy_link(course: LessonProgress, purpose: LinkFor) {
    let (store, mut scenario) = (course.store, untrack(|| course.as_it_begins()));
    if purpose != LinkFor::Teacher {
        scenario.lesson = scenario.lesson.as_ref().map(Lesson::for_students);
    }
    let is_homework = scenario.homework().is_some();
    let fragment = match untrack(|| course.listed()) {
        Some(index) => Ok(format!("#lesson.{}", ALL[index].name)),
        None => public_link::encode(&scenario.into()),
    };
    match (fragment, purpose) {
        (Err(problem), _) => return store.warn(problem.message),
        (Ok(fragment), LinkFor::Embedding) => {
            let address = page_address(&format!("?embed{fragment}"));
            let code = format!(
                r#"<iframe src="{address}" title="Headroom lesson" width="100%" height="720"></iframe>"#
            );
            copy_text(store, "Code to embed the lesson", &code);
        }
        (Ok(fragment), LinkFor::Teacher) => {
            copy_text(store, "Link to your own copy", &page_address(&fragment))
        }
        (Ok(fragment), _) if is_homework => copy_text(store, "Link for students", &page_address(&fragment)),
        (Ok(fragment), _) => copy_text(store, "Link to the lesson", &page_address(&fragment)),
    }
    if !is_homework && !course.other_changes().is_empty() {
        store.warn(
            "The link starts the lesson from its beginning, without the changes that you have made while taking it. \
             To add them, choose “Edit the lesson”.",
        );
    }
}

#[component]
pub fn LessonsMenu() -> impl IntoView {
    let course = use_lesson();
    let open = move |panel| move |_| course.store.panel.set(Some(panel));
    let links = |is_listed: fn(usize, &Example) -> bool| {
        let link = |(index, lesson): (usize, &Example)| {
            let number = if lesson.name == OVERVIEW { String::new() } else { format!("{}. ", index + 1) };
            view! { <a href=format!("#lesson.{}", lesson.name)>{number + lesson.title} <small>{lesson.summary}</small></a> }
        };
        ALL.iter().enumerate().filter(|(index, lesson)| is_listed(*index, lesson)).map(link).collect_view()
    };
    let is_editable = move || course.lesson.read().is_some() && !course.is_student_copy();
    view! {
        <Menu label="Lessons">
            <h2>"In 20 minutes"</h2>
            {links(|_, lesson| lesson.name == OVERVIEW)}
            <h2>"A one-hour class"</h2>
            {links(|index, _| index < IN_A_CLASS)}
            <h2>"Going further"</h2>
            {links(|index, lesson| index >= IN_A_CLASS && lesson.name != OVERVIEW)}
            <hr />
            <button type="button" on:click=open(Panel::Teach)>
                "Write a lesson…"
                <small>{move || if is_editable() { "Edit the lesson that is open" } else { "Add steps to this scenario, for a class or as homework" }}</small>
            </button>
            <button type="button" on:click=open(Panel::MarkHomework)>
                "Mark homework…"
                <small>"Paste the links that students have handed in"</small>
            </button>
        </Menu>
    }
}

pub fn lesson_options(course: LessonProgress) -> AnyView {
    let store = course.store;
    let open = move |panel| move |_| store.panel.set(Some(panel));
    let is_not_teachers = move || !course.is_homework() || course.is_student_copy();
    let leave = move |_| _ = store.move_in_lesson(store.scenario.get_untracked().with_lesson(None), None);
    // A hidden button would still be a stop for the menu's arrow keys.
    let of_teacher = move || {
        (!is_not_teachers()).then(|| view! {
            <button type="button" on:click=move |_| copy_link(course, LinkFor::Teacher)>
                "Copy your own link" <small>"It has the answers and solutions. Keep it for marking"</small>
            </button>
            <button type="button" on:click=open(Panel::MarkHomework)>"Mark homework…"</button>
        })
    };
    let of_author = move || {
        (!course.is_student_copy()).then(|| view! {
            <hr />
            <button type="button" on:click=open(Panel::Teach)>"Edit the lesson…"</button>
            <button type="button" on:click=leave>
                {move || if store.progress.read().is_some() { "Leave the lesson" } else { "Remove the lesson" }}
                <small>"Keeps the scenario as it is now"</small>
            </button>
        })
    };
    view! {
        <Menu label="Lesson options" icon="more" class="button quiet square">
            <button type="button" on:click=move |_| copy_link(course, LinkFor::Students)>
                {move || if is_not_teachers() { "Copy a link to this lesson" } else { "Copy the students' link" }}
            </button>
            {of_teacher}
            <button type="button" on:click=move |_| copy_link(course, LinkFor::Embedding)>
                "Copy code to embed it" <small>"For a course page or a wiki"</small>
            </button>
            <button type="button" on:click=move |_| store.mode.set(Mode::Projector)>
                "Projector view" <small>"Large type. A clicker moves between steps"</small>
            </button>
            {of_author}
        </Menu>
    }
    .into_any()
}
