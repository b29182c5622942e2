//! Homework: what students get, what they may change, and how their links are marked.

use std::cell::Cell;
use std::sync::Arc;

use headroom::analysis::homework::{Marks, Verdict, csv};
use headroom::editing::lesson::{
    Position, begin, check_edit, hand_in, keep_predictions, set_control, skipped_task,
};
use headroom::formats::public_link;
use headroom::scenario::lesson::Lesson;
use headroom::scenario::link;
use headroom::scenario::{Scenario, setting};
use headroom::worker::lesson::MarkHomework;
use headroom::worker::{Dispatcher, Job, Request, TimeSlice, from_json, to_json};
use serde_json::{Value, json};

use super::lesson;
use super::navigation::{moved, set};
use Verdict::*;

const FACTOR: &str = "yarn.scheduler.capacity.root.Q4.Q41.user-limit-factor";
const TASKS: &str = "apps[2].stages[0].count";

/// All the answers of a job, from a worker whose slices are a few simulated seconds long.
pub fn finish<J: Job>(job: &J) -> Vec<J::Answer> {
    let (mut worker, clock_ms) = (Dispatcher::default(), Cell::new(0.0));
    let clock = || clock_ms.replace(clock_ms.get() + 0.5);
    let begin = Request::Begin(1, J::NAME.to_owned(), to_json(job));
    let mut replies = Vec::from_iter(worker.take(begin, &TimeSlice::new(&clock)));
    while worker.is_busy() {
        replies.extend(worker.work(&TimeSlice::new(&clock)));
    }
    replies.into_iter().filter_map(|reply| Some(from_json(&reply.json?))).collect()
}

/// The teacher's copy: a prediction whose right answer is the first, and tasks that need factors of 4 and 5.
fn assignment(may_change: &[&str]) -> Scenario {
    let (mut scenario, steps) = lesson("user-limit");
    scenario.lesson.as_mut().unwrap().steps = [0, 2, 3].map(|index| steps[index].clone()).into();
    setting::set(&mut scenario, "lesson.homework", &json!({"may_change": may_change})).unwrap();
    scenario
}

fn students_copy(assignment: &Scenario) -> Position {
    begin(&assignment.with_lesson(assignment.lesson.as_ref().map(Lesson::for_students))).unwrap()
}

/// The last page of a student who has made this prediction, and set one value in each task.
fn finished(mut position: Position, name: &str, answer: usize, values: [(&str, Value); 2]) -> Position {
    position.progress.answer = Some(answer);
    for (step, (setting, value)) in (1..).zip(values) {
        position = moved(&position, step);
        set(&mut position, setting, value);
        position.progress.is_done = true;
    }
    position.progress.student = name.to_owned();
    moved(&position, 3)
}

fn with_factors(name: &str, answer: usize, factors: [&str; 2]) -> Position {
    finished(students_copy(&assignment(&[])), name, answer, factors.map(|factor| (FACTOR, factor.into())))
}

fn address(position: &Position) -> String {
    format!(
        "https://school.example/{}",
        link::encode(&hand_in(&position.scenario, &position.progress)).unwrap()
    )
}

fn marked(assignment: Scenario, text: &str) -> Vec<Marks> {
    finish(&MarkHomework(Arc::new(assignment), text.to_owned())).into_iter().map(|answer| answer.0).collect()
}

fn verdicts(marks: &Marks) -> Vec<Verdict> {
    marks.marks.iter().map(|mark| mark.verdict).collect()
}

#[test]
fn neither_the_students_copy_nor_a_link_to_hand_in_holds_an_answer() {
    let teachers = begin(&assignment(&[])).unwrap();
    for position in [students_copy(&assignment(&[])), teachers] {
        let json = to_json(&hand_in(&position.scenario, &position.progress).scenario);
        assert!(
            ["\"solution\"", "\"explanation\"", "\"answer\""].iter().all(|key| !json.contains(key)),
            "{json}"
        );
    }
    assert_eq!(students_copy(&assignment(&[])).scenario.lesson.unwrap().problems(), []);
}

#[test]
fn a_host_that_the_students_link_hid_is_no_difference_from_the_teachers_copy() {
    let mut teachers = assignment(&[]);
    teachers.properties.insert("yarn.resourcemanager.hostname".to_owned(), "master7".to_owned());
    let given = link::decode(&public_link::encode(&teachers.clone().into()).unwrap()).unwrap().scenario;
    assert_ne!(given, teachers);
    let work = finished(students_copy(&given), "Ann", 0, ["4", "5"].map(|factor| (FACTOR, factor.into())));
    let marks = &marked(teachers, &address(&work))[0];
    assert_eq!((verdicts(marks), &marks.notes[..]), (vec![Right, Done, Done], &[][..]));
}

#[test]
fn a_student_may_change_only_what_the_teacher_allows() {
    let allowed = |may_change: &[&str], step: usize, name: &str, value: Value| {
        let position = moved(&students_copy(&assignment(may_change)), step);
        let mut edited = position.scenario.clone();
        setting::set(&mut edited, name, &value).unwrap();
        check_edit(&position.scenario, &position.progress, &edited).is_ok()
    };
    let maximum = "yarn.scheduler.capacity.root.Q1.maximum-capacity";
    assert!(allowed(&[], 1, FACTOR, json!("3")));
    for (name, value) in
        [(TASKS, json!(1)), (maximum, json!("20")), ("duration_s", json!(60)), ("seed", json!(2))]
    {
        assert!(!allowed(&[], 1, name, value), "{name}");
    }
    assert!(!allowed(&[], 1, "lesson.steps[1].checks[0].at_least", json!(1)));
    assert!(allowed(&["apps"], 1, TASKS, json!(1)));
    assert!(allowed(&["apps[*].stages[*].count"], 1, TASKS, json!(1)));
    assert!(!allowed(&["apps[1]", "app", "node_groups"], 1, TASKS, json!(1)));
    assert!(allowed(&["yarn.scheduler.capacity.root.*.maximum-capacity"], 1, maximum, json!("20")));
    assert!(!allowed(&["yarn.scheduler.capacity.root.*.capacity"], 1, maximum, json!("20")));
    assert!(!allowed(&["apps"], 0, TASKS, json!(1)), "a prediction has no task");
    assert!(!allowed(&["apps"], 3, FACTOR, json!("3")), "the last page belongs to no step");
}

#[test]
fn an_offered_capacity_moves_its_siblings_but_does_not_free_them() {
    let key = |queue: &str| format!("yarn.scheduler.capacity.root.{queue}.capacity");
    let mut teachers = assignment(&[]);
    let control = json!({"setting": key("Q1"), "choices": [20, 60]});
    setting::set(&mut teachers, "lesson.steps[1].controls[0]", &control).unwrap();
    let Position { scenario: before, progress, .. } = moved(&students_copy(&teachers), 1);
    let typed = |value: &str| {
        let (mut edited, step) = (before.clone(), &teachers.lesson.as_ref().unwrap().steps[1]);
        set_control(step, &before, &mut edited, &key("Q1"), &value.into()).unwrap();
        edited
    };
    let mut edited = typed("60");
    assert_eq!(check_edit(&before, &progress, &edited), Ok(()));
    assert!(check_edit(&before, &progress, &typed("50")).is_err(), "it is not among the choices");
    edited.properties.extend([(key("Q2"), "1".to_owned()), (key("Q3"), "19".to_owned())]);
    assert!(check_edit(&before, &progress, &edited).is_err());
}

#[test]
fn a_setting_with_choices_may_be_cleared_only_if_its_default_is_one_of_them() {
    let may_clear = |choices: Value| {
        let mut teachers = assignment(&[]);
        teachers.properties.insert(FACTOR.to_owned(), "0.5".to_owned());
        setting::set(&mut teachers, "lesson.steps[1].controls[0].choices", &choices).unwrap();
        let Position { scenario, progress, .. } = moved(&students_copy(&teachers), 1);
        let mut edited = scenario.clone();
        edited.properties.remove(FACTOR).unwrap();
        check_edit(&scenario, &progress, &edited).is_ok()
    };
    assert!(may_clear(json!(["0.5", "1"])));
    assert!(!may_clear(json!(["0.5", "0.8"])));
}

#[test]
fn a_choice_is_recognised_when_moved_or_reworded_but_not_when_removed() {
    let with_choices = |choices: &[&str], answer: usize| {
        let mut teachers = assignment(&[]);
        let predict = json!({"choices": choices, "answer": answer});
        setting::set(&mut teachers, "lesson.steps[0].predict", &predict).unwrap();
        teachers
    };
    let copy = students_copy(&with_choices(&["a", "b", "c"], 1));
    let link = address(&finished(copy, "Ann", 0, [(FACTOR, json!("4")), (FACTOR, json!("5"))]));
    let verdict = |choices: &[&str], answer| marked(with_choices(choices, answer), &link)[0].marks[0].verdict;
    assert_eq!(verdict(&["c", "b", "a"], 2), Right);
    assert_eq!(verdict(&["A", "b", "c"], 0), Right);
    assert_eq!(verdict(&["b", "c"], 0), Wrong);
    assert_eq!(verdict(&["b", "c", "d"], 0), Wrong);
}

#[test]
fn a_setting_of_the_allocation_file_can_be_offered_alone() {
    let weight = |queue: &str| format!("fair_scheduler_xml.root.{queue}.weight");
    let mut teachers = assignment(&[]);
    teachers.fair_scheduler_xml =
        Some(r#"<allocations><queue name="a"/><queue name="b"/></allocations>"#.into());
    setting::set(&mut teachers, "lesson.steps[1].controls[0]", &json!({"setting": weight("a")})).unwrap();
    let step = &teachers.lesson.as_ref().unwrap().steps[1];
    let Position { scenario: before, progress, .. } = moved(&students_copy(&teachers), 1);
    let mut edited = before.clone();
    for value in [json!("2"), json!(null), json!("3")] {
        set_control(step, &before, &mut edited, &weight("a"), &value).unwrap();
        assert_eq!(check_edit(&before, &progress, &edited), Ok(()), "{value}");
    }
    set_control(step, &before, &mut edited, &weight("b"), &json!("3")).unwrap();
    assert!(check_edit(&before, &progress, &edited).is_err());
}

#[test]
fn links_are_marked_by_running_them_and_not_by_their_ticks() {
    let students = [("Ann", 0, ["4", "5"]), ("Bo", 1, ["4", "4"]), ("Cy", 0, ["2", "many"])];
    let links = students.map(|(name, answer, factors)| address(&with_factors(name, answer, factors)));
    let rows = marked(assignment(&[]), &links.join("\n"));
    let found: Vec<_> = rows.iter().map(|row| (row.student.as_str(), row.points(), verdicts(row))).collect();
    let expected = [
        ("Ann", 3, vec![Right, Done, Done]),
        ("Bo", 1, vec![Wrong, Done, NotDone]),
        ("Cy", 1, vec![Right, NotDone, NotDone]),
    ];
    assert_eq!(found, expected);
    assert!(rows.iter().all(|row| row.notes.is_empty()), "{rows:?}");
    // The 20 GB that are free. Nothing is preempted for a user who is at their limit.
    assert!(rows[2].marks[1].details[1].ends_with("The run gives 20 GB."), "{:?}", rows[2]);
    assert!(rows[2].marks[2].details[1].contains("does not run"), "{:?}", rows[2]);
}

#[test]
fn a_change_that_is_not_allowed_earns_nothing_in_its_step_or_a_later_one() {
    // Without the other jobs' tasks, a factor of 5 would do for both.
    let mut position = moved(&students_copy(&assignment(&[])), 1);
    set(&mut position, "apps[0].stages[0].count", 1);
    set(&mut position, FACTOR, "5");
    let rows = marked(assignment(&[]), &address(&moved(&moved(&position, 2), 3)));
    assert_eq!(verdicts(&rows[0]), [NotAnswered, NotAllowed, NotDone]);
    assert_eq!(rows[0].marks[1].details, ["Changed: Tasks of “first”."]);
}

#[test]
fn a_task_that_a_skipped_one_has_made_free_earns_no_point() {
    let (mut teachers, _) = lesson("capacity-scheduler");
    setting::set(&mut teachers, "lesson.homework", &json!({})).unwrap();
    // With the user limit left as it was, 59 GB stay free for `prod`, which then needs no preemption.
    let mut position = moved(&moved(&students_copy(&teachers), 1), 2);
    position.progress.answer = Some(2);
    let mut position = moved(&position, 3);
    assert_eq!(skipped_task(teachers.lesson.as_ref().unwrap(), &position.progress), Some(1));
    let unchanged = address(&moved(&position, 4));
    set(&mut position, "yarn.resourcemanager.scheduler.monitor.enable", "false");
    let rows = marked(teachers, &[unchanged, address(&moved(&position, 4))].join("\n"));
    for row in &rows {
        assert_eq!((&verdicts(row)[1..4], row.points()), (&[NotDone, Wrong, NotCounted][..], 0));
    }
    assert!(rows[0].marks[2].details[1].starts_with("An earlier task is not done"), "{:?}", rows[0]);
}

#[test]
fn a_task_that_is_solved_after_a_skipped_one_earns_its_point() {
    let rows = marked(assignment(&[]), &address(&with_factors("Ann", 0, ["1", "5"])));
    assert_eq!(verdicts(&rows[0]), [Right, NotDone, Done]);
}

#[test]
fn a_students_predictions_outlast_reset_and_undo() {
    let mut teachers = assignment(&[]);
    let steps = &mut teachers.lesson.as_mut().unwrap().steps;
    steps.push(steps[0].clone());
    let first = students_copy(&teachers);
    let mut last = students_copy(&teachers);
    last.progress.answer = Some(1);
    last = moved(&last, 3);
    last.progress.answer = Some(2);

    let mut again = first.progress.clone();
    keep_predictions(&teachers, &last.progress, &mut again);
    assert_eq!(again, first.progress, "a teacher may try again");
    keep_predictions(&first.scenario, &last.progress, &mut again);
    assert_eq!(again.answer, Some(1));
    assert_eq!(moved(&Position { progress: again, ..first }, 3).progress.answer, Some(2));
}

#[test]
fn a_link_from_before_the_steps_were_reordered_is_not_marked_wrongly() {
    let mut teachers = assignment(&[]);
    teachers.lesson.as_mut().unwrap().steps.swap(0, 1);
    let rows = marked(teachers, &address(&with_factors("Ann", 0, ["4", "5"])));
    assert!(rows[0].marks.is_empty() && rows[0].notes[0].contains("another order"), "{rows:?}");
}

#[test]
fn a_link_whose_checks_or_cluster_were_altered_is_run_on_the_teachers() {
    for (name, value) in [("lesson.steps[1].checks[0].at_least", json!(1)), (FACTOR, json!("5"))] {
        let mut altered = assignment(&[]);
        setting::set(&mut altered, name, &value).unwrap();
        let idle = ("name", json!(altered.name));
        let position = finished(students_copy(&altered), "Di", 0, [idle.clone(), idle]);
        let rows = marked(assignment(&[]), &address(&position));
        assert_eq!(verdicts(&rows[0]), [Right, NotDone, NotDone], "{name}");
        assert!(rows[0].notes[0].contains("from yours"), "{:?}", rows[0].notes);
    }
}

#[test]
fn every_link_of_a_pasted_text_gets_a_row() {
    let good = address(&with_factors("=Ann", 0, ["4", "5"]));
    let wrapped: Vec<_> = good.as_bytes().chunks(70).map(|line| String::from_utf8_lossy(line)).collect();
    let unfinished = moved(&students_copy(&assignment(&[])), 1);
    let text = [
        format!("Ann,{good},late"),
        format!("> {}\nThanks again", wrapped.join("\n> ")),
        good[..good.len() / 2].to_owned(),
        "https://school.example/#lesson.masters".to_owned(),
        link::encode(&assignment(&[]).into()).unwrap(),
        address(&begin(&lesson("masters").0).unwrap()),
        address(&unfinished),
    ];
    let rows = marked(assignment(&[]), &text.join("\n\n"));
    let notes =
        ["", "same link as in row 1", "cut off", "no scenario", "no answers", "other homework", "at step 2"];
    assert_eq!(rows.len(), notes.len());
    for (row, note) in rows.iter().zip(notes) {
        assert!(row.notes.concat().contains(note), "{note}: {:?}", row.notes);
    }
    let line = format!("It is on line {} of the pasted text.", wrapped.len() + 5);
    assert_eq!(rows[2].notes, ["This link is cut off. Ask for the whole link.", &line]);
    assert_eq!(rows.iter().map(Marks::points).collect::<Vec<_>>(), [3, 3, 0, 0, 0, 0, 0]);
    let table = csv(assignment(&[]).lesson.as_ref().unwrap(), &rows);
    assert_eq!(table.lines().count(), 1 + rows.len());
    assert!(table.lines().nth(1).unwrap().starts_with("'=Ann,3,3,Right,11 GB,Done,"), "{table}");
}

#[test]
fn the_students_copy_marks_tasks_but_not_predictions() {
    let position = with_factors("Bo", 1, ["4", "5"]);
    let copy = students_copy(&assignment(&[])).scenario;
    let rows = marked(copy, &address(&position));
    assert_eq!((verdicts(&rows[0]), rows[0].most_points()), (vec![Answered, Done, Done], 2));
}
