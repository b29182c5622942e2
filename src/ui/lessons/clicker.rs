//! The keys that a presentation clicker sends, in the projector view.

use leptos::ev;
use leptos::prelude::*;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::progress::{LessonProgress, Next};
use crate::ui::Mode;

/// Where the arrow keys have a meaning of their own.
const USES_ARROWS: &str = "input:not([type=checkbox]), select, textarea, .table-scroll";

pub fn listen(course: LessonProgress) {
    let store = course.store;
    // A clicker cannot scroll, so the explanation is brought into view when it appears.
    Effect::new(move || {
        if course.is_done.get() && store.mode.get() == Mode::Projector {
            request_animation_frame(|| _ = show_explanation());
        }
    });
    window_event_listener(ev::keydown, move |event| {
        let is_within =
            |selector| matches!(event_target::<web_sys::Element>(&event).closest(selector), Ok(Some(_)));
        let is_modified = event.ctrl_key() || event.meta_key() || event.alt_key() || event.shift_key();
        let is_presenting =
            store.mode.get_untracked() == Mode::Projector && course.lesson.read_untracked().is_some();
        if !is_presenting || is_modified || event.default_prevented() || is_within("dialog") {
            return;
        }
        let act = match event.key().as_str() {
            "ArrowRight" | "ArrowLeft" if is_within(USES_ARROWS) => return,
            "PageDown" | "ArrowRight" => forward,
            "PageUp" | "ArrowLeft" => LessonProgress::previous,
            _ => return,
        };
        event.prevent_default();
        if !event.repeat() {
            untrack(|| act(course));
        }
    });
}

fn show_explanation() -> Option<()> {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    document()
        .query_selector(".lesson-outcome")
        .ok()??
        .scroll_into_view_with_scroll_into_view_options(&options);
    Some(())
}

/// Like the builds of a slide: the answer, then the solution, then the next step.
fn forward(course: LessonProgress) {
    if course.store.progress.read().is_none() {
        return course.preview();
    }
    let Some(step) = course.step() else { return };
    // A later step's results would give the answer away.
    if course.is_student_copy() && course.store.concealed.get() {
        return course.store.notify("Choose an answer first.");
    }
    let may_show = !course.is_homework();
    let answer =
        step.predict.as_ref().and_then(|predict| predict.answer).filter(|_| course.answer.get().is_none());
    let is_unsolved = || course.solved().is_ok_and(|solved| solved != *course.store.scenario.get());
    match answer {
        Some(answer) if may_show => course.choose(answer),
        _ if may_show && step.has_solution() && !course.is_done.get() && is_unsolved() => course.solve(),
        _ => course.next(Next::EvenIfNotDone),
    }
}
