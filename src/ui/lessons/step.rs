//! The step that the student is at.

use leptos::prelude::*;

use super::control::control;
use super::progress::{LessonProgress, Next};
use crate::analysis::lesson::{amount, describe};
use crate::editing::lesson::{PATTERN_TITLES, own_title};
use crate::scenario::lesson::{Check, Prediction, Step};
use crate::ui::results::CompactCharts;
use crate::ui::widgets::{Icon, ONE_COLUMN, button, media, text};

/// A lesson's text: each line a paragraph.
pub fn prose(text: &str) -> AnyView {
    text.lines().map(|line| view! { <p>{phrase(line)}</p> }).collect_view().into_any()
}

/// A line, with what is between backticks as code, and amounts kept with their units.
fn phrase(line: &str) -> AnyView {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.replace(" GB", "\u{a0}GB").replace(" MB", "\u{a0}MB").into_any(),
        _ => view! { <code>{part.to_owned()}</code> }.into_any(),
    };
    line.split('`').enumerate().map(part).collect_view().into_any()
}

#[component]
pub fn PresentStep(course: LessonProgress, index: usize, step: Step, is_homework: bool) -> impl IntoView {
    let buttons = buttons(course, index, &step, is_homework);
    let is_only_text = step.is_only_text();
    let Step { title, text, predict, controls, checks, explanation, .. } = step;
    let (is_asking, has_task) = (predict.is_some(), !checks.is_empty());
    let is_open = Memo::new(move |_| !is_asking || course.answer.get().is_some());
    let task = move || {
        let (controls, checks) =
            if is_open.get() { (controls.clone(), checks.clone()) } else { Default::default() };
        let goals = checks.into_iter().enumerate().map(|(place, check)| goal(course, index, place, check));
        untrack(|| {
            (controls.into_iter().map(|one| control(course, one)).collect_view(), goals.collect_view())
        })
    };
    let is_narrow = media(ONE_COLUMN);
    let outcome = move || {
        ((is_only_text || course.is_done.get()) && !is_homework && !explanation.is_empty())
            .then(|| view! { <div class="callout stack">{prose(&explanation)}</div> })
    };
    view! {
        <div class="stack">
            <h3 id="lesson-now" tabindex="-1">{title}</h3>
            {prose(&text)}
            {move || (!is_only_text).then(|| after_skipped_task(course))}
            {predict.map(|predict| prediction(course, predict, is_homework))}
            {(is_asking && is_homework).then(|| final_answer_note(course))}
            {task}
            {move || (has_task && is_open.get()).then(|| untrack(|| also_allowed(course)))}
            {move || (is_open.get() && is_narrow.get()).then(|| untrack(|| view! { <CompactCharts /> }))}
            <div class="lesson-outcome" aria-live="polite">{outcome}</div>
            {buttons}
        </div>
    }
}

fn buttons(course: LessonProgress, index: usize, step: &Step, is_homework: bool) -> AnyView {
    let (is_only_text, is_asking) = (step.is_only_text(), step.predict.is_some());
    let has_way_on = is_homework || step.has_solution();
    let is_last = index + 1 == course.lesson.get_untracked().unwrap_or_default().steps.len();
    let may_leave = move || is_only_text || course.is_done.get();
    let is_offered = move || may_leave() || (has_way_on && (!is_asking || course.answer.get().is_some()));
    // One button for all three, so that the focus stays on it when the solution ticks the step.
    let press = move |_| match untrack(may_leave) {
        true => course.next(Next::IfDone),
        false if is_homework => course.next(Next::EvenIfNotDone),
        false => course.solve(),
    };
    let words = move || match (may_leave(), is_last) {
        (false, _) if is_homework => "Skip this step",
        (false, _) => "Show me",
        (true, false) => "Next step",
        (true, true) => "Finish",
    };
    let is_changed =
        Memo::new(move |_| !course.step_start().differences(&course.store.scenario.get()).is_empty());
    view! {
        <div class="row">
            <button type="button" class="button" class:primary=may_leave hidden=move || !is_offered() on:click=press>
                {words}
                {move || may_leave().then(|| view! { <Icon name="right" /> })}
            </button>
            <button type="button" class="button quiet" hidden=index == 0 on:click=move |_| course.previous()>"Previous step"</button>
            <button type="button" class="button quiet" hidden=move || !is_changed.get() on:click=move |_| course.reset_step()>"Reset this step"</button>
        </div>
    }
    .into_any()
}

/// Says what an earlier task that is not done means for this step. Reactive.
fn after_skipped_task(course: LessonProgress) -> Option<AnyView> {
    let skipped = course.skipped_task.get()?;
    let effect = match course.is_free() {
        Some(true) => "Without it, this task needs no change, so it earns no point.",
        _ => "This step assumes that it is, so your results may differ.",
    };
    let back = button(
        "link",
        &format!("Go back to step {}", skipped + 1),
        Box::new(move || course.go_back_to(skipped)),
    );
    Some(view! { <p class="callout warning" role="status">{format!("Step {} is not done. {effect} ", skipped + 1)}{back}</p> }.into_any())
}

fn final_answer_note(course: LessonProgress) -> AnyView {
    view! { <p class="muted small" hidden=move || course.answer.get().is_some()>"Your first answer counts. You cannot change it."</p> }
        .into_any()
}

/// What homework lets a student change in the editors, besides the step's controls.
fn also_allowed(course: LessonProgress) -> Option<AnyView> {
    let scenario = course.store.scenario.get();
    let name = |pattern: &String| {
        let listed = PATTERN_TITLES.iter().find(|listed| listed.0 == pattern);
        listed.map_or_else(|| own_title(&scenario, pattern), |listed| listed.1.to_owned())
    };
    let names: Vec<_> = scenario.homework()?.may_change.iter().map(name).collect();
    (!names.is_empty())
        .then(|| text("muted small", &format!("You may change these in the editors: {}.", names.join("; "))))
}

/// Homework does not say which answer is right, even in the teacher's own copy.
fn prediction(
    course: LessonProgress,
    Prediction { choices, answer }: Prediction,
    is_homework: bool,
) -> AnyView {
    let answer = answer.filter(|_| !is_homework);
    let choice = move |(index, text): (usize, &String)| {
        let is_chosen = move || course.answer.get() == Some(index);
        let is_answered = move || course.answer.get().is_some();
        let is_right = move || is_answered() && answer == Some(index);
        let verdict = move || match (is_right(), is_chosen()) {
            (true, _) => "Right answer",
            (false, true) => "Your answer",
            (false, false) => "",
        };
        // Not `disabled`, which would throw the keyboard's focus away.
        view! {
            <button
                type="button"
                class="choice"
                class:good=is_right
                class:chosen=move || is_chosen() && answer.is_none()
                class:warning=move || is_chosen() && answer.is_some_and(|answer| answer != index)
                aria-disabled=move || is_answered().to_string()
                on:click=move |_| if !is_answered() { course.choose(index) }
            >
                <span>{phrase(text)}</span>
                <strong>{verdict}</strong>
            </button>
        }
    };
    view! { <div class="choices" role="group" aria-label="Your prediction">{choices.iter().enumerate().map(choice).collect_view()}</div> }.into_any()
}

/// A check, with its figure in the present run.
fn goal(course: LessonProgress, step: usize, place: usize, check: Check) -> AnyView {
    let words = describe(&check);
    let shown = Memo::new(move |last: Option<&(bool, String)>| {
        let is_refused = course.store.problems.read().iter().any(|problem| problem.stops_run());
        let (figures, is_typing) = (course.figures(step), course.is_typing.get());
        let figure = match figures {
            _ if is_refused => return (false, "Does not run".to_owned()),
            // The last figure stays while the next run is under way, so that the line does not flicker.
            None => return last.cloned().unwrap_or((false, "Running…".to_owned())),
            Some(figures) => figures.get(place).copied().flatten(),
        };
        let is_met = check.is_met(figure) && (!is_typing || last.is_some_and(|last| last.0));
        let now =
            |figure| format!("{} {}", if is_met { "Met:" } else { "Now" }, amount(check.measure, figure));
        (is_met, figure.map_or("Nothing to measure".to_owned(), now))
    });
    view! { <p class="goal" class:good=move || shown.read().0><span>{words}</span> <strong role="status">{move || shown.get().1}</strong></p> }
        .into_any()
}
