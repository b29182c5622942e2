//! A student's way through the scenario's lesson.

use std::sync::Arc;

use leptos::prelude::*;

use super::{ALL, typing};
use crate::editing::lesson::{self, Position};
use crate::scenario::lesson::{Lesson, Progress, Step};
use crate::scenario::link::View;
use crate::scenario::{Problem, Scenario, Values};
use crate::sim;
use crate::ui::runs::{Runs, use_runs};
use crate::ui::widgets::focus;
use crate::ui::{Store, use_store};
use crate::worker::RequestHandle;
use crate::worker::lesson::{Figures, ReviewLesson};

/// The figure of each check, by step.
type StepFigures = Arc<Vec<Vec<Option<f64>>>>;

/// Get it with [`use_lesson`].
#[derive(Clone, Copy)]
pub struct LessonProgress {
    pub store: Store,
    pub lesson: Memo<Option<Lesson>>,
    /// The index of the present step, which is one past the last when the lesson is over.
    pub at: Memo<usize>,
    pub answer: Memo<Option<usize>>,
    pub is_done: Memo<bool>,
    /// Whether a value may be only half typed, so that it must not tick a step yet.
    pub is_typing: ReadSignal<bool>,
    /// In homework, the first earlier task that is not done.
    pub skipped_task: Memo<Option<usize>>,
    /// After a skipped task: the present task as it begins, as a lesson of one step.
    task_start: Memo<Option<Arc<Scenario>>>,
    /// The latest `task_start` that has been run, and whether it meets its checks.
    judged_start: RwSignal<Option<(Arc<Scenario>, bool)>>,
    /// The latest figures, with the very scenario whose run they are from.
    measured: RwSignal<Option<(Arc<Scenario>, StepFigures)>>,
    /// A move to the next step that waits for the run.
    next_request: RwSignal<Option<Next>>,
}

/// When a student may go on to the next step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    IfDone,
    EvenIfNotDone,
}

/// Call it while a component is being built, not in an event handler.
pub fn use_lesson() -> LessonProgress {
    expect_context()
}

impl LessonProgress {
    /// From here on, each run ticks or unticks the present step.
    pub(super) fn provide() -> Self {
        let store = use_store();
        let steps = move || store.scenario.read().lesson.as_ref().map_or(0, |lesson| lesson.steps.len());
        let lesson = Memo::new(move |_| store.scenario.read().lesson.clone());
        let skipped_task = Memo::new(move |_| {
            lesson::skipped_task(lesson.read().as_ref()?, store.progress.read().as_ref()?)
        });
        let task_start = Memo::new(move |_| {
            skipped_task.get()?;
            task_alone(lesson.read().as_ref()?, store.progress.read().as_ref()?).map(Arc::new)
        });
        let course = Self {
            store,
            lesson,
            skipped_task,
            task_start,
            judged_start: RwSignal::new(None),
            at: Memo::new(move |_| {
                store.progress.read().as_ref().map_or(0, |progress| progress.step).min(steps())
            }),
            answer: Memo::new(move |_| store.progress.read().as_ref()?.answer),
            is_done: Memo::new(move |_| {
                store.progress.read().as_ref().is_some_and(|progress| progress.is_done)
            }),
            is_typing: typing::watch(),
            measured: RwSignal::new(None),
            next_request: RwSignal::new(None),
        };
        provide_context(course);
        course.measure_each_run(use_runs());
        course.judge_each_start(use_runs());
        Effect::new(move || course.judge());
        course
    }

    fn measure_each_run(self, runs: Runs) {
        // The effect's value is the query, which is cancelled when it is replaced.
        Effect::new(move |_: Option<Option<RequestHandle>>| {
            let scenario = runs.ended_scenario().filter(|scenario| scenario.lesson.is_some())?;
            let keep = move |figures: Option<_>, _| {
                self.measured.set(Some((scenario.clone(), Arc::new(figures.unwrap_or_default()))))
            };
            // After a refusal, the worker still holds the run before.
            if runs.has_failed() {
                keep(None, true);
                return None;
            }
            runs.begin(&Figures, keep)
        });
    }

    fn judge_each_start(self, runs: Runs) {
        // The effect's value is the job, which is cancelled when it is replaced.
        Effect::new(move |_: Option<Option<RequestHandle>>| {
            let start = self.task_start.get().filter(|_| self.is_free().is_none())?;
            // It waits for the run on the screen, and so is asked again if that has needed a new worker.
            runs.ended_scenario()?;
            let task = start.lesson.as_ref()?.steps.first()?.clone();
            runs.begin(&ReviewLesson(start.clone()), move |reviews, _| {
                let is_met = reviews.iter().flatten().any(|review| task.is_met_by(&review.before));
                self.judged_start.set(Some((start.clone(), is_met)));
            })
        });
    }

    /// Whether the present task needs no change after a skipped one, so that marking will not count it.
    /// None until that has been run. Reactive.
    pub fn is_free(self) -> Option<bool> {
        let Some(start) = self.task_start.get() else { return Some(false) };
        self.judged_start.get().filter(|judged| judged.0 == start).map(|judged| judged.1)
    }

    /// While a run is under way, the tick stays as it is, but no one goes on by it.
    fn judge(self) {
        let (verdict, is_typing, request) = (self.verdict(), self.is_typing.get(), self.next_request.get());
        let Some(is_met) = verdict else { return };
        let was_done = self.store.progress.read_untracked().as_ref().is_some_and(|progress| progress.is_done);
        if is_met != was_done && !(is_met && is_typing && request.is_none()) {
            self.update(|progress| progress.is_done = is_met);
        }
        if let Some(request) = request {
            self.next_request.set(None);
            untrack(|| self.go_on(request, is_met));
        }
    }

    /// Whether the present step is done, unless that waits for a run. Reactive.
    fn verdict(self) -> Option<bool> {
        let (scenario, progress) = (self.store.scenario.get(), self.store.progress.get()?);
        let Some(step) = scenario.lesson.as_ref()?.steps.get(progress.step) else { return Some(false) };
        if step.is_only_text() || (step.predict.is_some() && progress.answer.is_none()) {
            return Some(false);
        }
        Some(step.checks.is_empty() || (!self.is_free()? && step.is_met_by(&self.figures(progress.step)?)))
    }

    /// The figures of a step's checks in the present scenario's run; none while that is under way. Reactive.
    pub fn figures(self, step: usize) -> Option<Vec<Option<f64>>> {
        let (present, (scenario, figures)) = (self.store.scenario.get(), self.measured.get()?);
        Arc::ptr_eq(&present, &scenario).then(|| figures.get(step).cloned().unwrap_or_default())
    }

    /// Reactive.
    pub fn step(self) -> Option<Step> {
        let at = self.store.progress.read().as_ref()?.step;
        self.store.scenario.read().lesson.as_ref()?.steps.get(at).cloned()
    }

    /// Reactive.
    pub fn is_homework(self) -> bool {
        self.store.scenario.read().homework().is_some()
    }

    /// Reactive.
    pub fn is_student_copy(self) -> bool {
        self.store.scenario.read().lesson.as_ref().is_some_and(Lesson::is_student_copy)
    }

    pub fn choose(self, choice: usize) {
        self.update(|progress| progress.answer = Some(choice));
    }

    pub fn set_student(self, name: String) {
        self.update(|progress| progress.student = name);
    }

    /// The scenario as the present step began, with the lesson.
    pub fn step_start(self) -> Scenario {
        let present = self.store.scenario.get_untracked();
        let (Some(lesson), Some(progress)) = (&present.lesson, self.store.progress.get_untracked()) else {
            return Scenario::clone(&present);
        };
        let (start, _) = lesson::step_start(&progress.start, lesson, &progress.work, progress.step);
        Scenario { name: present.name.clone(), lesson: present.lesson.clone(), ..start }
    }

    /// What has been changed in the present step, other than through its controls.
    pub fn other_changes(self) -> Values {
        let step = untrack(|| self.step()).unwrap_or_default();
        lesson::changes_beyond_controls(&step, &self.step_start(), &self.store.scenario.get_untracked())
    }

    /// The present step with its solution, and with none of the student's changes.
    pub fn solved(self) -> Result<Scenario, Problem> {
        let mut scenario = self.step_start();
        lesson::solve(&untrack(|| self.step()).unwrap_or_default(), &mut scenario).map(|()| scenario)
    }

    pub fn solve(self) {
        match self.solved() {
            Ok(solved) => self.store.edit(|scenario| *scenario = solved),
            Err(problem) => self.store.warn(format!("The solution could not be set. {problem}")),
        }
    }

    /// Takes back the student's changes in the present step.
    pub fn reset_step(self) {
        self.store.move_in_lesson(self.step_start(), self.store.progress.get_untracked());
        focus_step();
    }

    /// Goes on as soon as the present run has been judged.
    pub fn next(self, when: Next) {
        self.next_request.set(Some(when));
    }

    fn go_on(self, when: Next, is_met: bool) {
        let Some(step) = self.step() else { return };
        if when == Next::IfDone && !is_met && !step.is_only_text() {
            return;
        }
        let (present, at) = (self.store.scenario.get(), self.at.get());
        let Some(next) = self.position(at + 1) else { return };
        let is_refused = |scenario: &Scenario| sim::check(scenario).config.is_none();
        if is_refused(&present) && is_refused(&next.scenario) && !is_refused(&self.step_start()) {
            let advice = "The scenario does not run with your changes. Correct them or reset the step, and then go on.";
            return self.store.notify(advice);
        }
        self.enter(next);
    }

    pub fn previous(self) {
        self.at.get_untracked().checked_sub(1).into_iter().for_each(|step| self.go_back_to(step));
    }

    pub fn go_back_to(self, step: usize) {
        self.position(step).into_iter().for_each(|position| self.enter(position));
    }

    fn position(self, step: usize) -> Option<Position> {
        lesson::go_to(&self.store.scenario.get_untracked(), &self.store.progress.get_untracked()?, step)
    }

    /// Goes back to the first step, and to the scenario as it was then. A student's homework keeps its predictions.
    pub fn restart(self) {
        let is_preview =
            self.store.progress.read_untracked().as_ref().is_some_and(|progress| progress.is_preview);
        self.begin(is_preview);
    }

    /// Lets the author take the lesson as a student would.
    pub fn preview(self) {
        self.begin(true);
    }

    fn begin(self, is_preview: bool) {
        let Some(mut first) = lesson::begin(&untrack(|| self.as_it_begins())) else { return };
        first.progress.is_preview = is_preview;
        if let Some(present) = self.store.progress.get_untracked() {
            lesson::keep_predictions(&first.scenario, &present, &mut first.progress);
        }
        if first.progress.answer.is_some() || !first.progress.work.is_empty() {
            self.store
                .notify("Your changes were reset. Your predictions stay, since you have seen their results.");
        }
        self.store.in_one_step(|| {
            self.store.pin(None);
            self.enter(first);
        });
    }

    fn enter(self, Position { scenario, progress, problem }: Position) {
        self.next_request.set(None);
        self.store.move_in_lesson(scenario, Some(progress));
        self.store.view.set(View::default());
        scroll_to_top(".results-pane");
        problem
            .into_iter()
            .for_each(|problem| self.store.warn(format!("A value of this step could not be set. {problem}")));
        focus_step();
    }

    /// What a link to the lesson holds. Reactive.
    pub fn as_it_begins(self) -> Scenario {
        lesson::as_it_begins(&self.store.scenario.read(), self.store.progress.read().as_ref())
    }

    /// Its index in [`ALL`], if it is a lesson that comes with the page, unchanged. Reactive.
    pub fn listed(self) -> Option<usize> {
        let scenario = self.as_it_begins();
        ALL.iter().position(|listed| listed.title == scenario.name && listed.scenario() == scenario)
    }

    fn update(self, change: impl FnOnce(&mut Progress)) {
        if let Some(progress) = self.store.progress.write().as_mut() {
            change(progress);
        }
    }
}

/// The scenario as the present step begins, with only that step's checks as its lesson. None if it has no checks.
fn task_alone(lesson: &Lesson, progress: &Progress) -> Option<Scenario> {
    let checks = Some(lesson.steps.get(progress.step)?.checks.clone()).filter(|checks| !checks.is_empty())?;
    let (start, _) = lesson::step_start(&progress.start, lesson, &progress.work, progress.step);
    let steps = vec![Step { checks, ..Step::default() }];
    Some(Scenario { lesson: Some(Lesson { steps, ..Lesson::default() }), ..start })
}

/// A pane stays where it was scrolled to, which would hide the new lesson or its first chart.
pub fn scroll_to_top(pane: &str) {
    if let Ok(Some(pane)) = document().query_selector(pane) {
        pane.set_scroll_top(0);
    }
}

/// The control that had the focus goes with the step that is left.
fn focus_step() {
    request_animation_frame(|| focus("#lesson-now"));
}
