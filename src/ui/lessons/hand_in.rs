//! The last page of homework: how each step stands, and the link to hand in.

use std::sync::Arc;

use leptos::prelude::*;

use super::marking::{marked, verdict_badge};
use super::progress::LessonProgress;
use crate::analysis::homework::{Mark, questions};
use crate::editing::lesson;
use crate::formats::public_link;
use crate::scenario::lesson::Lesson;
use crate::ui::widgets::{CopyField, TextField, button, page_address, text};

pub fn hand_in(course: LessonProgress) -> AnyView {
    let store = course.store;
    let student = Memo::new(move |_| {
        store.progress.read().as_ref().map(|progress| progress.student.clone()).unwrap_or_default()
    });
    let fragment = move || {
        Some(public_link::encode(&lesson::hand_in(&store.scenario.read(), store.progress.read().as_ref()?)))
    };
    let link = Memo::new(move |_| fragment());
    let link_field = move || match link.get()? {
        _ if store.progress.read_untracked().as_ref()?.student.trim().is_empty() => {
            Some(text("muted", "Enter your name to get the link."))
        }
        Ok(fragment) => {
            let help = "Send this link to your teacher. It holds your name, your answers and your values. Nothing is uploaded.";
            Some(view! { <CopyField label="Link to hand in" text=page_address(&fragment) help /> }.into_any())
        }
        Err(problem) => Some(text("callout warning", &problem.message)),
    };
    // The steps are run again as the teacher will run them, since a change in one step may undo a later one.
    let mut assignment = course.as_it_begins();
    assignment.lesson = assignment.lesson.as_ref().map(Lesson::for_students);
    let titles = assignment.lesson.as_ref().map(questions).unwrap_or_default();
    let (assignment, own_link) = (Arc::new(assignment), fragment().and_then(Result::ok).unwrap_or_default());
    let rows = marked(move || (assignment.clone(), own_link.clone()));
    let summary = move || {
        let Some(marks) = rows.read().0.first().cloned() else {
            return text("muted", "Checking your answers…");
        };
        let line = |(title, mark): (&String, &Mark)| view! { <li><span>{title.clone()}</span>{verdict_badge(mark.verdict)}</li> };
        view! { <ul class="hand-in-steps" aria-label="Your answers">{titles.iter().zip(&marks.marks).map(line).collect_view()}</ul> }.into_any()
    };
    view! {
        <div class="lesson-end stack">
            <h3 id="lesson-now" tabindex="-1">"Hand it in"</h3>
            {summary}
            <TextField label="Your name" value=student on_change=move |name: String| course.set_student(name) />
            {link_field}
            <div class="row">{button("button quiet", "Previous step", Box::new(move || course.previous()))}</div>
        </div>
    }
    .into_any()
}
