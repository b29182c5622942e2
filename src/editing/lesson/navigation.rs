//! Moving between the steps of a lesson.
//!
//! A step's scenario is always built again from the lesson's start. So its question and its checks are about the
//! cluster that its author had in mind, whatever the student tried before.

use std::sync::Arc;

use super::solve;
use crate::editing::setting;
use crate::scenario::lesson::{Lesson, Progress, Step, StepWork};
use crate::scenario::{Problem, Scenario};

/// A scenario, and how far the student is in its lesson.
pub struct Position {
    pub scenario: Scenario,
    pub progress: Progress,
    /// Why some of the step's values could not be set.
    pub problem: Option<Problem>,
}

/// The first step of the scenario's lesson, if it has one.
pub fn begin(scenario: &Scenario) -> Option<Position> {
    let lesson = scenario.lesson.as_ref()?;
    let start = Arc::new(scenario.with_lesson(None));
    Some(enter(scenario, lesson, Progress { start, ..Progress::default() }))
}

/// Keeps the student's work on the present step, and moves to `step` with any work that they have done there.
pub fn go_to(present: &Scenario, progress: &Progress, step: usize) -> Option<Position> {
    let lesson = present.lesson.as_ref()?;
    let (work, step) = (recorded_work(present, progress), step.min(lesson.steps.len()));
    Some(enter(present, lesson, Progress { step, work, ..progress.clone() }))
}

/// The lesson as a link or a file gives it to someone who has not begun. Without `progress`, it is being written.
pub fn as_it_begins(present: &Scenario, progress: Option<&Progress>) -> Scenario {
    progress.map_or_else(|| present.clone(), |progress| titled_as(present, &progress.start))
}

/// The student's work on each step so far, the present one included.
pub fn recorded_work(present: &Scenario, progress: &Progress) -> Vec<StepWork> {
    let mut work = progress.work.clone();
    let Some(lesson) = &present.lesson else { return work };
    if let Some(step) = lesson.steps.get(progress.step) {
        let (before, _) = step_start(&progress.start, lesson, &work, progress.step);
        work.resize(work.len().max(progress.step + 1), StepWork::default());
        work[progress.step] = StepWork {
            answer: progress.answer,
            values: before.differences(present),
            is_skipped: !progress.is_done && !step.is_only_text(),
        };
    }
    work
}

/// The scenario as the step at `index` begins, without the lesson, and why any value could not be set.
/// Past the last step, it is the scenario as the student left that.
pub fn step_start(
    start: &Scenario,
    lesson: &Lesson,
    work: &[StepWork],
    index: usize,
) -> (Scenario, Option<Problem>) {
    let (mut scenario, mut first_problem) = (start.with_lesson(None), None);
    let mut attempt = |change: &dyn Fn(&mut Scenario) -> Result<(), Problem>| {
        let mut changed = scenario.clone();
        match change(&mut changed) {
            Ok(()) => scenario = changed,
            Err(problem) => _ = first_problem.get_or_insert(problem),
        }
    };
    for (place, step) in lesson.steps.iter().enumerate().take_while(|(place, _)| *place <= index) {
        attempt(&|scenario| set_up(step, scenario));
        if place == index {
            break;
        }
        if index < lesson.steps.len() || place + 1 < index {
            if lesson.homework.is_none() && step.has_solution() {
                attempt(&|scenario| solve(step, scenario));
                continue;
            }
            if is_only_a_question(step) {
                continue;
            }
        }
        if let Some(work) = work.get(place) {
            attempt(&|scenario| scenario.set_values(&work.values));
        }
    }
    (scenario, first_problem)
}

fn set_up(step: &Step, scenario: &mut Scenario) -> Result<(), Problem> {
    step.setup.iter().try_for_each(|(name, value)| setting::set(scenario, name, value))?;
    scenario.exceeded_limits().pop().map_or(Ok(()), Err)
}

/// Whether it asks for no change, so that later steps do not build on one.
fn is_only_a_question(step: &Step) -> bool {
    step.predict.is_some() && step.controls.is_empty() && step.checks.is_empty()
}

fn enter(present: &Scenario, lesson: &Lesson, progress: Progress) -> Position {
    let (mut scenario, problem) = step_start(&progress.start, lesson, &progress.work, progress.step);
    let work = progress.work.get(progress.step).cloned().unwrap_or_default();
    let problem = problem.or(scenario.set_values(&work.values).err());
    Position {
        scenario: titled_as(present, &scenario),
        progress: Progress { answer: work.answer, is_done: false, ..progress },
        problem,
    }
}

/// `scenario` with the title and the lesson of `present`.
fn titled_as(present: &Scenario, scenario: &Scenario) -> Scenario {
    Scenario { name: present.name.clone(), ..scenario.with_lesson(present.lesson.clone()) }
}
