//! What a student may change in homework, and the link that they hand in.

use super::names::covers;
use super::{changes_beyond_controls, setting_title, step_start};
use crate::scenario::Scenario;
use crate::scenario::lesson::{Lesson, Progress, StepWork};
use crate::scenario::link::Link;

/// Groups of settings that a teacher may let students change, each as a pattern and its name.
pub const PATTERN_TITLES: [(&str, &str); 8] = [
    ("yarn.scheduler.capacity.root.*.capacity", "Queue capacities"),
    ("yarn.scheduler.capacity.root.*.maximum-capacity", "Maximum capacities"),
    ("yarn.scheduler.capacity.root.*user-limit*", "User limits"),
    ("yarn.resourcemanager.*monitor*", "Preemption settings"),
    ("yarn.scheduler.capacity.*", "Any Capacity Scheduler setting"),
    ("fair_scheduler_xml", "The Fair Scheduler's queues"),
    ("node_groups", "Nodes"),
    ("apps", "Apps and their tasks"),
];

/// The settings that differ between `before` and `after`, and that the step at `index` does not let a student change.
pub fn forbidden_changes(lesson: &Lesson, index: usize, before: &Scenario, after: &Scenario) -> Vec<String> {
    let Some(homework) = &lesson.homework else { return Vec::new() };
    let (changes, patterns) = match lesson.steps.get(index) {
        Some(step) if !step.checks.is_empty() => {
            (changes_beyond_controls(step, before, after), &homework.may_change[..])
        }
        Some(step) => (changes_beyond_controls(step, before, after), &[][..]),
        None => (before.differences(after), &[][..]),
    };
    changes.into_keys().filter(|name| !patterns.iter().any(|pattern| covers(pattern, name))).collect()
}

/// Says why a student may not turn the `present` scenario into `edited`.
pub fn check_edit(present: &Scenario, progress: &Progress, edited: &Scenario) -> Result<(), String> {
    let Some(lesson) = present.lesson.as_ref().filter(|lesson| lesson.homework.is_some()) else {
        return Ok(());
    };
    if edited.lesson != present.lesson {
        return Err("This homework does not let you change its steps.".to_owned());
    }
    let (before, _) = step_start(&progress.start, lesson, &progress.work, progress.step);
    match forbidden_changes(lesson, progress.step, &before, edited).first() {
        None => Ok(()),
        Some(_) if progress.step >= lesson.steps.len() => {
            Err("The homework is finished. Go back to a step to change your answer.".to_owned())
        }
        Some(name) => Err(format!(
            "This step does not let you change this setting: {}.",
            setting_title(&before, lesson, name)
        )),
    }
}

/// In homework, the index of the first task before the present step that the student has left undone.
pub fn skipped_task(lesson: &Lesson, progress: &Progress) -> Option<usize> {
    let mut earlier = lesson.steps.iter().zip(&progress.work).take(progress.step);
    earlier
        .position(|(step, work)| work.is_skipped && !step.checks.is_empty())
        .filter(|_| lesson.homework.is_some())
}

/// Gives `next` the predictions of `present`, if `scenario` is a student's homework. The student has seen their
/// results, so neither Reset nor Undo may take them back.
pub fn keep_predictions(scenario: &Scenario, present: &Progress, next: &mut Progress) {
    if !scenario.lesson.as_ref().is_some_and(Lesson::is_student_copy) {
        return;
    }
    let recorded = present.work.iter().map(|work| work.answer).enumerate();
    for (index, answer) in recorded.chain([(present.step, present.answer)]) {
        if answer.is_some() && index == next.step {
            next.answer = answer;
        } else if answer.is_some() && index < scenario.lesson.as_ref().map_or(0, |lesson| lesson.steps.len())
        {
            next.work.resize(next.work.len().max(index + 1), StepWork::default());
            next.work[index].answer = answer;
        }
    }
}

/// The link that a student hands in. It holds no solutions, even when the teacher has made it.
pub fn hand_in(present: &Scenario, progress: &Progress) -> Link {
    let scenario = present.with_lesson(present.lesson.as_ref().map(Lesson::for_students));
    Link { progress: Some(Progress { is_preview: false, ..progress.clone() }), ..scenario.into() }
}
