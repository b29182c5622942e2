//! The teacher's editor: steps and checks for any scenario.

mod check;
mod homework;
mod prediction;
mod settings;
mod step;

use std::sync::Arc;

use leptos::prelude::*;

use super::menus::{LinkFor, copy_link};
use super::progress::{LessonProgress, use_lesson};
use crate::analysis::lesson_review::StepReview;
use crate::editing::lesson::setting_title;
use crate::scenario::lesson::Lesson;
use crate::scenario::{Scenario, Values};
use crate::ui::Panel;
use crate::ui::editors::form::{Form, Kind, Spec};
use crate::ui::runs::use_runs;
use crate::ui::widgets::Dialog;
use crate::worker::RequestHandle;
use crate::worker::lesson::ReviewLesson;

const ABOUT: &[Spec] = &[
    Spec::text("name", "Title"),
    Spec::new("lesson.about", "Introduction", Kind::Lines)
        .help("Each line is a paragraph, and `backticks` mark code."),
];
/// The most queues, apps or settings that a list offers.
const LISTED: usize = 100;

/// How each step plays, as of the latest edit that has been run.
#[derive(Clone, Copy)]
struct Reviews(RwSignal<Vec<StepReview>>);

#[component]
pub fn TeachDialog() -> impl IntoView {
    let course = use_lesson();
    let store = course.store;
    if untrack(|| course.is_student_copy()) {
        let advice = "This is the students' copy of the homework, which cannot be edited. \
            If you are the teacher, open your own copy from its link, its file or your recent work.";
        return view! { <Dialog title="Write a lesson" on_close=move || store.panel.set(None)><p>{advice}</p></Dialog> }
            .into_any();
    }
    let left_behind = left_behind(course);
    let close = untrack(|| start_editing(course));
    provide_context(review_each_edit(course));
    let try_it = move |_| {
        store.panel.set(None);
        course.preview();
    };
    let top = Form::new("");
    let footer = view! {
        <button type="button" class="button" on:click=move |_| copy_link(course, LinkFor::Embedding)>"Copy code to embed"</button>
        <button type="button" class="button" on:click=move |_| copy_link(course, LinkFor::Students)>
            {move || if course.is_homework() { "Copy the students' link" } else { "Copy link" }}
        </button>
        <button type="button" class="button primary" on:click=try_it>"Try it"</button>
    };
    view! {
        <Dialog title="Write a lesson" on_close=close footer=footer.into_any()>
            <p class="muted">"Students start from the scenario on the page. Close this dialog to change it. Your steps are kept."</p>
            {left_behind}
            {ABOUT.iter().map(|spec| top.field(spec)).collect_view()}
            {homework::rules(top)}
            {top.ordered_list("lesson.steps", "Step", r#"{"title": ""}"#, step::fields)}
        </Dialog>
    }
    .into_any()
}

/// Puts the scenario that the lesson starts from on the page, and gives what closes the editor.
/// If nothing has been edited by then, the page is as it was before, with no lesson left behind.
fn start_editing(course: LessonProgress) -> Callback<()> {
    let store = course.store;
    let mut start = course.as_it_begins();
    start.lesson.get_or_insert_with(Lesson::blank);
    let has_moved = store.move_in_lesson(start, None);
    let unedited = store.scenario.get();
    Callback::new(move |()| {
        // The dialog also reports its own removal.
        if store.panel.get_untracked() != Some(Panel::Teach) {
            return;
        }
        store.panel.set(None);
        let present = store.scenario.get_untracked();
        if has_moved && Arc::ptr_eq(&present, &unedited) {
            store.cancel_last();
        } else if present.lesson == Some(Lesson::blank()) {
            store.move_in_lesson(present.with_lesson(None), None);
        }
    })
}

/// Offers to keep what the author has changed in the scenario while taking the lesson.
fn left_behind(course: LessonProgress) -> AnyView {
    let (store, lesson) = (course.store, course.lesson.get_untracked().unwrap_or_default());
    let changes = RwSignal::new(course.other_changes());
    let scenario = store.scenario.get_untracked();
    let titles: Vec<_> =
        changes.read_untracked().keys().map(|name| setting_title(&scenario, &lesson, name)).collect();
    let keep = move |_| {
        let mut edit = |scenario: &mut Scenario| {
            scenario.set_values(&changes.read_untracked()).map_err(|problem| problem.to_string())
        };
        match store.try_edit(&mut edit) {
            Ok(()) => changes.set(Values::new()),
            Err(cause) => store.warn(cause),
        }
    };
    view! {
        <div class="callout warning stack" hidden=move || changes.read().is_empty()>
            <p>{format!("While taking the lesson, you changed: {}. Students start without these changes.", titles.join("; "))}</p>
            <div class="row"><button type="button" class="button small" on:click=keep>"Add them to the lesson"</button></div>
        </div>
    }
    .into_any()
}

fn review_each_edit(course: LessonProgress) -> Reviews {
    let (runs, reviews) = (use_runs(), RwSignal::new(Vec::new()));
    // Words change no run.
    let without_words = Memo::new(move |_| {
        let mut scenario = Scenario { name: String::new(), ..course.as_it_begins() };
        if let Some(lesson) = &mut scenario.lesson {
            lesson.about.clear();
            for step in &mut lesson.steps {
                [&mut step.title, &mut step.text, &mut step.explanation].into_iter().for_each(String::clear);
            }
        }
        Arc::new(scenario)
    });
    // The effect's value is the job, which is cancelled when it is replaced or disposed of.
    Effect::new(move |_: Option<Option<RequestHandle>>| {
        runs.begin(&ReviewLesson(without_words.get()), move |answer, _| {
            _ = answer.map(|answer| reviews.try_set(answer))
        })
    });
    Reviews(reviews)
}

/// The index that follows `list` in the form's path, as 2 follows `steps` in `lesson.steps[2].checks[0]`.
fn index_in(form: Form, list: &str) -> usize {
    let index = || form.full_path("").split_once(&format!("{list}["))?.1.split_once(']')?.0.parse().ok();
    index().unwrap_or_default()
}
