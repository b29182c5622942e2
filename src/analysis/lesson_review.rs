//! Runs each step of a lesson for its author: as the step begins, and with its solution.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::lesson::{Measured, Measurer};
use crate::editing::lesson::{check_setting, solve, step_start};
use crate::scenario::lesson::{Control, Lesson, Step};
use crate::scenario::{Scenario, binding};

/// How one step plays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StepReview {
    /// The figure of each check as the step begins. There are none if it does not run.
    pub before: Vec<Option<f64>>,
    /// The same with the solution, if there is one.
    pub solved: Option<Vec<Option<f64>>>,
    /// What would keep a student from finishing the step, or let them finish it without a change.
    pub warnings: Vec<String>,
}

/// Reviews the step at `index` of the lesson that begins with `start`. None if `measure` is not ready.
pub fn review(start: &Scenario, lesson: &Lesson, index: usize, measure: Measurer) -> Option<StepReview> {
    let step = &lesson.steps[index];
    // Homework goes on from the student's values, for which the solutions stand here.
    let (before, problem) = step_start(start, &Lesson { homework: None, ..lesson.clone() }, &[], index);
    let mut warnings = Vec::from_iter(problem.map(|problem| format!("A value cannot be set. {problem}")));
    for name in step.controls.iter().map(|control| &control.setting).chain(step.setup.keys()) {
        let is_removed = step.setup.get(name).is_some_and(Value::is_null);
        let cause = check_setting(&before, name).err().filter(|_| !is_removed);
        warnings.extend(cause.map(|cause| format!("{name}: {cause}")));
    }
    let as_it_begins = measure(&before, &step.checks)?;
    let mut solved = before;
    let with_solution = match solve(step, &mut solved) {
        _ if !step.has_solution() => None,
        Ok(()) => Some(measure(&solved, &step.checks)?),
        Err(problem) => Some(Err(format!("It cannot be set. {problem}"))),
    };
    warnings.extend(warning_of_runs(step, &as_it_begins, with_solution.as_ref()));
    let may_change_nothing = lesson.homework.as_ref().is_some_and(|homework| homework.may_change.is_empty());
    if may_change_nothing && step.controls.is_empty() && !step.checks.is_empty() && step.predict.is_none() {
        warnings.push(
            "Students may change nothing here. Offer a setting, or allow some under Homework.".to_owned(),
        );
    }
    warnings.extend(given_away(lesson, index));
    let solved = with_solution.map(Result::unwrap_or_default);
    Some(StepReview { before: as_it_begins.unwrap_or_default(), solved, warnings })
}

/// A student can skip a task, read its solution in a later step's settings, and go back.
fn given_away(lesson: &Lesson, index: usize) -> Option<String> {
    let text = |value: Option<&Value>| value.map(binding::text);
    let is_set = |control: &Control| {
        control.solution.is_some()
            && text(control.solution.as_ref()) == text(lesson.steps[index].setup.get(&control.setting))
    };
    let earlier = lesson.steps[..index].iter().position(|step| step.controls.iter().any(is_set))?;
    lesson.homework.as_ref().map(|_| {
        format!(
            "This step begins by setting the solution of step {}. Students can read it here, and go back.",
            earlier + 1
        )
    })
}

fn warning_of_runs(step: &Step, before: &Measured, solved: Option<&Measured>) -> Option<String> {
    let is_task = step.predict.is_none() && !step.checks.is_empty();
    match (before, solved) {
        (_, Some(Err(cause))) => Some(format!("The solution does not work. {cause}")),
        (_, Some(Ok(figures))) if !step.is_met_by(figures) => Some("The solution misses a check.".to_owned()),
        (Ok(figures), _) if is_task && step.is_met_by(figures) => Some(
            "The checks are met as the step begins, so students pass without changing anything.".to_owned(),
        ),
        (Err(cause), None) => Some(cause.clone()),
        _ => None,
    }
}
