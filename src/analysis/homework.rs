//! Marks homework. Nothing that a student's link says about its own results is believed: only its answers and its
//! changed values are read, and they are run on the teacher's assignment.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::lesson::{Measurer, amount, describe};
use super::table::{Cell, Table, Unit};
use crate::editing::lesson::{
    changes_beyond_controls, field_unit, forbidden_changes, recorded_work, setting_title, step_start,
};
use crate::editing::setting;
use crate::scenario::lesson::{Lesson, Prediction, Step, StepWork};
use crate::scenario::link::{self, Link};
use crate::scenario::{Problem, Scenario, binding};

/// A student's text is cut to so many characters in a table.
const LONGEST_TEXT: usize = 120;

/// What one link has earned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    pub student: String,
    /// One for each of [`questions`]. There are none if the link could not be marked.
    pub marks: Vec<Mark>,
    /// What the teacher should know about the link.
    pub notes: Vec<String>,
    /// The fragment that opens the student's work.
    pub fragment: String,
}

/// The outcome of one prediction or task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub verdict: Verdict,
    /// The student's choice, or their values and what is wrong with them.
    pub details: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Right,
    Wrong,
    /// Answered, in a copy of the homework that lacks the right answer.
    Answered,
    NotAnswered,
    Done,
    NotDone,
    NotAllowed,
    /// Met as the step begins, which an earlier task that is not done may have caused.
    NotCounted,
}

impl Verdict {
    pub fn title(self) -> &'static str {
        ["Right", "Wrong", "Answered", "Not answered", "Done", "Not done", "Not allowed", "Not counted"]
            [self as usize]
    }

    pub fn earns_a_point(self) -> bool {
        matches!(self, Self::Right | Self::Done)
    }
}

impl Marks {
    pub fn points(&self) -> usize {
        self.marks.iter().filter(|mark| mark.verdict.earns_a_point()).count()
    }

    /// The points that could be earned.
    pub fn most_points(&self) -> usize {
        self.marks.iter().filter(|mark| mark.verdict != Verdict::Answered).count()
    }
}

/// The title of each prediction and each task, in order.
pub fn questions(lesson: &Lesson) -> Vec<String> {
    let mut titles = Vec::new();
    for (number, step) in (1..).zip(&lesson.steps) {
        let title = format!("{number}. {}", step.title).trim_end().to_owned();
        let has_task = !step.checks.is_empty();
        if step.predict.is_some() {
            titles.push(if has_task { format!("{title} (prediction)") } else { title.clone() });
        }
        titles.extend(has_task.then_some(title));
    }
    titles
}

/// Marks a link against the `assignment`, which is the homework as it begins. None if `measure` is not ready.
pub fn mark(assignment: &Scenario, link: &Result<Link, Problem>, measure: Measurer) -> Option<Marks> {
    let unmarked = |note: &str| Marks { notes: vec![note.to_owned()], ..Marks::default() };
    let Some(lesson) = &assignment.lesson else { return Some(unmarked("No homework is open.")) };
    let link = match link {
        Ok(link) => link,
        // A file would hold the homework as it begins, without the student's answers.
        Err(problem) => return Some(unmarked(&problem.message.replace(link::OR_A_FILE, ""))),
    };
    let Some((theirs, progress)) = link.scenario.lesson.as_ref().zip(link.progress.as_ref()) else {
        return Some(unmarked("This link holds no answers. Ask for the link from the homework's last page."));
    };
    let fragment = link::encode(link).unwrap_or_default();
    let mut marks = Marks { student: shortened(progress.student.trim()), fragment, ..Marks::default() };
    let has_same_start = assignment.differences(&progress.start).is_empty();
    if !has_same_start || theirs.for_students() != lesson.for_students() {
        let titles = |lesson: &Lesson| Vec::from_iter(lesson.steps.iter().map(|step| step.title.clone()));
        let is_related = link.scenario.name == assignment.name || titles(theirs) == titles(lesson);
        if !is_related || theirs.steps.len() != lesson.steps.len() {
            let name = shortened(&link.scenario.name);
            marks
                .notes
                .push(format!("This link is for other homework (“{name}”), or its steps are different."));
            return Some(marks);
        }
        if is_reordered(titles(theirs), titles(lesson)) {
            let note = "Its steps are in another order than yours. Mark it with the copy that the student was given.";
            marks.notes.push(note.to_owned());
            return Some(marks);
        }
        let part = if has_same_start { "steps differ" } else { "starting scenario differs" };
        marks.notes.push(format!("Its {part} from yours. Its answers were checked against yours."));
    }
    if progress.step < lesson.steps.len() {
        marks.notes.push(format!("This link was copied at step {}, not at the end.", progress.step + 1));
    }
    let mut work = recorded_work(&link.scenario, progress);
    for (index, step) in lesson.steps.iter().enumerate() {
        let is_missed = |earlier: &Mark| matches!(earlier.verdict, Verdict::NotDone | Verdict::NotAllowed);
        let follows_a_miss = marks.marks.iter().any(is_missed);
        let chosen = work.get(index).and_then(|work| work.answer);
        let asked = theirs.steps[index].predict.as_ref();
        if let Some(predict) = &step.predict {
            let mut mark = mark_prediction(predict, asked, chosen);
            if mark.verdict == Verdict::Wrong && follows_a_miss {
                mark.details
                    .push("An earlier task is not done, so their run may differ from yours.".to_owned());
            }
            marks.marks.push(mark);
        }
        let mark = mark_task(assignment, lesson, &mut work, index, follows_a_miss, measure)?;
        match mark.verdict {
            _ if !step.checks.is_empty() => marks.marks.push(mark),
            Verdict::NotAllowed => {
                marks.notes.push(format!("Step {}: {}", index + 1, mark.details.join(" ")))
            }
            _ => {}
        }
    }
    Some(marks)
}

/// Whether two lists have the same titles, in different orders.
fn is_reordered(mut theirs: Vec<String>, mut ours: Vec<String>) -> bool {
    let is_different = theirs != ours;
    theirs.sort();
    ours.sort();
    is_different && theirs == ours
}

/// The choice is found by its text, in case the teacher has reordered the choices since, or else by its place, if
/// they have only been reworded.
fn mark_prediction(predict: &Prediction, theirs: Option<&Prediction>, chosen: Option<usize>) -> Mark {
    let Some(text) = chosen.zip(theirs).and_then(|(chosen, theirs)| theirs.choices.get(chosen)) else {
        return Mark { verdict: Verdict::NotAnswered, details: Vec::new() };
    };
    let asked = theirs.map_or(&[][..], |theirs| &theirs.choices);
    let is_reworded =
        |&place: &usize| asked.len() == predict.choices.len() && !asked.contains(&predict.choices[place]);
    let listed = predict.choices.iter().position(|choice| choice == text).or(chosen.filter(is_reworded));
    let verdict = match predict.answer {
        None => Verdict::Answered,
        right if right == listed => Verdict::Right,
        _ => Verdict::Wrong,
    };
    Mark { verdict, details: vec![shortened(&text.replace('`', ""))] }
}

/// Values that are not allowed are taken out of `work`, so that they cannot help in a later step.
/// If an earlier task is not done, this one may begin on an easier cluster than the teacher meant.
fn mark_task(
    assignment: &Scenario,
    lesson: &Lesson,
    work: &mut [StepWork],
    index: usize,
    follows_a_miss: bool,
    measure: Measurer,
) -> Option<Mark> {
    let (step, (before, _)) = (&lesson.steps[index], step_start(assignment, lesson, work, index));
    let Some(work) = work.get_mut(index) else {
        return Some(Mark { verdict: Verdict::NotAnswered, details: Vec::new() });
    };
    let mut after = before.clone();
    let refusal = match after.set_values(&work.values) {
        Err(problem) => Some(format!("The values cannot be set: {problem}")),
        Ok(()) => {
            let forbidden = forbidden_changes(lesson, index, &before, &after);
            let titles: Vec<_> = forbidden.iter().map(|name| setting_title(&before, lesson, name)).collect();
            (!titles.is_empty()).then(|| format!("Changed: {}.", titles.join("; ")))
        }
    };
    if let Some(refusal) = refusal {
        work.values.clear();
        return Some(Mark { verdict: Verdict::NotAllowed, details: vec![shortened(&refusal)] });
    }
    let mut details = changed_values(lesson, step, &before, &after);
    let faults = match step.checks.is_empty() {
        true => Vec::new(),
        false => {
            measure(&after, &step.checks)?.map_or_else(|cause| vec![cause], |figures| unmet(step, &figures))
        }
    };
    let verdict = if faults.is_empty() { Verdict::Done } else { Verdict::NotDone };
    if verdict == Verdict::Done
        && follows_a_miss
        && !step.checks.is_empty()
        && measure(&before, &step.checks)?.is_ok_and(|figures| step.is_met_by(&figures))
    {
        details.push("An earlier task is not done, and this one then needs no change.".to_owned());
        return Some(Mark { verdict: Verdict::NotCounted, details });
    }
    if verdict == Verdict::Done && details.is_empty() {
        details.push("Nothing was changed in this step.".to_owned());
    }
    details.extend(faults);
    Some(Mark { verdict, details })
}

/// A line for each control that the student has changed, and for each of their other changes.
fn changed_values(lesson: &Lesson, step: &Step, before: &Scenario, after: &Scenario) -> Vec<String> {
    let offered = step.controls.iter().map(|control| control.setting.clone());
    let offered = offered.filter(|name| setting::get(before, name) != setting::get(after, name));
    let mut values = changes_beyond_controls(step, before, after);
    values.extend(offered.map(|name| (name.clone(), setting::get(after, &name).unwrap_or_default())));
    let line = |(name, value): (String, Value)| {
        let value = match &value {
            Value::Null => "not set".to_owned(),
            Value::Object(_) => "changed".to_owned(),
            Value::Array(items) if items.iter().any(Value::is_object) => "changed".to_owned(),
            Value::String(text) if text.contains('\n') => "changed".to_owned(),
            _ => binding::text(&value) + field_unit(&name),
        };
        shortened(&format!("{}: {value}", setting_title(before, lesson, &name)))
    };
    values.into_iter().map(line).collect()
}

fn unmet(step: &Step, figures: &[Option<f64>]) -> Vec<String> {
    let unmet = step.checks.iter().zip(figures).filter(|(check, figure)| !check.is_met(**figure));
    unmet
        .map(|(check, figure)| match figure {
            Some(figure) => format!("{}. The run gives {}.", describe(check), amount(check.measure, *figure)),
            None => format!("{}. The run has nothing to measure.", describe(check)),
        })
        .collect()
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_TEXT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Notes on `marks` if one of the `earlier` rows is the same link, or has the same name.
pub fn note_repeats(marks: &mut Marks, earlier: &[Marks]) {
    let is_same_link = |other: &Marks| !marks.fragment.is_empty() && other.fragment == marks.fragment;
    let is_same_name = |other: &Marks| {
        !marks.student.is_empty() && other.student.to_lowercase() == marks.student.to_lowercase()
    };
    let note = match (earlier.iter().position(is_same_link), earlier.iter().position(is_same_name)) {
        (Some(row), _) => format!("This is the same link as in row {}.", row + 1),
        (None, Some(row)) => format!("Row {} has the same name.", row + 1),
        (None, None) => return,
    };
    marks.notes.push(note);
}

/// The table for a spreadsheet: a row for each link.
pub fn csv(lesson: &Lesson, rows: &[Marks]) -> String {
    let questions = questions(lesson);
    let titles = questions.iter().flat_map(|title| [title.clone(), format!("{title}: details")]);
    let titles: Vec<String> =
        ["Student", "Points", "Out of"].map(String::from).into_iter().chain(titles).collect();
    let columns =
        Vec::from_iter(titles.iter().map(String::as_str).chain(["Notes"]).map(|title| (title, Unit::Text)));
    let row = |marks: &Marks| {
        let points = |points: usize| Cell::number((!marks.marks.is_empty()).then_some(points as f64));
        let mut cells = vec![Cell::text(&marks.student), points(marks.points()), points(marks.most_points())];
        for index in 0..questions.len() {
            cells.extend(marks.marks.get(index).map_or([Cell::Empty, Cell::Empty], |mark| {
                [Cell::text(mark.verdict.title()), Cell::Text(mark.details.join("; "))]
            }));
        }
        cells.push(Cell::Text(marks.notes.join(" ")));
        (None, cells)
    };
    Table::of_rows(&columns, rows.iter().map(row).collect()).csv()
}
