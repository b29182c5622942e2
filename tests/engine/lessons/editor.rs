//! What the lesson editor checks for a teacher.

use headroom::analysis::lesson_review::StepReview;
use headroom::editing::lesson::{PATTERN_TITLES, check_pattern, check_setting, follow_answer, own_title};
use headroom::scenario::{Scenario, setting};
use headroom::ui::lessons;
use headroom::worker::lesson::ReviewLesson;
use serde_json::json;

use super::homework::finish;
use super::{GB, lesson};

fn reviews(scenario: Scenario) -> Vec<StepReview> {
    finish(&ReviewLesson(scenario.into())).pop().unwrap()
}

/// The right answer after the text of the choices has gone through `texts`, from `first` with this `answer`.
fn answer_after(first: &str, answer: usize, texts: &[&str]) -> Option<usize> {
    let lines =
        |text: &str| Vec::from_iter(text.split('/').filter(|line| !line.is_empty()).map(String::from));
    let first_text = lines(first).remove(answer);
    let edit = |(old, answer): (Vec<String>, _), text: &&str| {
        (lines(text), follow_answer(&old, answer, &first_text, &lines(text)))
    };
    texts.iter().fold((lines(first), Some(answer)), edit).1
}

#[test]
fn the_right_answer_follows_its_choice() {
    assert_eq!(answer_after("Yes/No", 1, &["M/Yes/No", "Maybe/Yes/No"]), Some(2), "inserted above");
    assert_eq!(answer_after("Yes/No", 1, &["Yes/MNo", "Yes/MayNo", "Yes/May/No"]), Some(2), "split off");
    assert_eq!(answer_after("2/5", 0, &["2/2/5", "20/2/5"]), Some(1), "equal while half typed");
    assert_eq!(answer_after("A/B/C", 2, &["B/C"]), Some(1), "removed above");
    assert_eq!(answer_after("A/B/C", 0, &["B/C", "B/C/A"]), Some(2), "cut and pasted");
    assert_eq!(answer_after("A/B/C", 1, &["A/Be/C", "X/A/Be/C"]), Some(2), "reworded, and then moved");
    assert_eq!(answer_after("A/B/C", 1, &["A/C"]), None, "removed");
}

#[test]
fn a_mistyped_setting_is_refused_with_its_cause() {
    let (scenario, _) = lesson("user-limit");
    let refusals = [
        (
            "yarn.scheduler.capacity.root.Q1.user-limit-facter",
            "Did you mean yarn.scheduler.capacity.root.Q1.user-limit-factor",
        ),
        ("yarn.scheduler.capacity.root.Q9.capacity", "no queue root.Q9"),
        ("yarn.resourcemanager.nonesuch", "no property"),
        ("user-limit-factor", "neither"),
        ("apps[0].stages[0].memroy_mb", "neither"),
        ("apps[9].user", "neither"),
        ("apps[0].stages[5].count", "neither"),
        ("lesson.about", "its own steps"),
        ("", "Give"),
    ];
    for (name, cause) in refusals {
        let refusal = check_setting(&scenario, name).expect_err(name);
        assert!(refusal.contains(cause), "{name}: {refusal}");
    }
    for name in
        ["yarn.scheduler.capacity.root.Q4.Q42.ordering-policy", "apps[0].priority", "am_limit", "apps"]
    {
        assert_eq!(check_setting(&scenario, name), Ok(()), "{name}");
    }
    for pattern in PATTERN_TITLES.iter().map(|listed| listed.0).filter(|pattern| pattern.contains('*')) {
        assert_eq!(check_pattern(&scenario, pattern), Ok(()), "{pattern}");
    }
    assert_eq!(check_pattern(&scenario, "node_groups[*].count"), Ok(()));
    for pattern in ["node_groups[*].cuont", "yarn.*.capasity", "nodes*"] {
        assert!(check_pattern(&scenario, pattern).is_err(), "{pattern}");
    }
}

#[test]
fn a_setting_is_named_as_in_the_forms() {
    let (mut scenario, _) = lesson("user-limit");
    let stage = scenario.apps[1].stages[0].clone();
    scenario.apps[1].stages.push(stage);
    for (name, title) in [
        ("yarn.scheduler.capacity.root.Q4.Q41.user-limit-factor", "User limit factor of Q4.Q41"),
        ("apps[0].stages[0].count", "Tasks of “first”"),
        ("apps[1].stages[1].duration_s", "Task duration in stage 2 of “second”"),
        ("apps[2].queue", "Queue of “late”"),
        ("apps[*].stages[*].count", "Tasks of any app"),
        ("apps[0].spark.properties.spark.executor.cores", "spark.executor.cores of “first”"),
        ("apps[0]", "Settings of “first”"),
        ("apps", "Apps"),
        ("node_groups[0].memory_mb", "Memory of pool worker"),
        ("node_groups[4].spot.share", "Spot share of pool 5"),
        ("duration_s", "Duration of the run"),
    ] {
        assert_eq!(own_title(&scenario, name), title);
    }
}

#[test]
fn no_lesson_that_comes_with_the_page_draws_a_warning() {
    for listed in lessons::ALL {
        let warnings: Vec<_> =
            reviews(listed.scenario()).into_iter().flat_map(|review| review.warnings).collect();
        assert!(warnings.is_empty(), "{}: {warnings:?}", listed.name);
    }
}

#[test]
fn homework_whose_later_step_sets_a_solution_is_warned_of() {
    // The last step begins with the factor of 5 that solves the one before it.
    let (mut scenario, _) = lesson("user-limit");
    setting::set(&mut scenario, "lesson.homework", &json!({})).unwrap();
    let warnings: Vec<_> = reviews(scenario).into_iter().map(|review| review.warnings.concat()).collect();
    assert!(warnings[..4].concat().is_empty() && warnings[4].contains("solution of step 4"), "{warnings:?}");
}

#[test]
fn a_step_is_measured_as_it_begins_and_with_its_solution() {
    // The user limit is 10 GB times the factor, and one container more is granted.
    let review = reviews(lesson("user-limit").0).remove(2);
    assert_eq!(review.before, [Some(11.0 * GB)]);
    assert!(review.solved.unwrap()[0] >= Some(40.0 * GB));
}

#[test]
fn a_step_that_cannot_be_finished_or_needs_no_change_is_warned_of() {
    let faults = [
        ("controls[0].solution", json!("2"), "misses a check"),
        ("controls[0].solution", json!("many"), "does not work"),
        ("checks[0].at_least", json!(1024), "without changing anything"),
        ("controls[0].setting", json!("yarn.scheduler.capacity.root.Q41.capacity"), "no queue"),
        ("setup.apps[7].user", json!("ann"), "cannot be set"),
    ];
    for (field, value, warning) in faults {
        let (mut scenario, _) = lesson("user-limit");
        setting::set(&mut scenario, &format!("lesson.steps[2].{field}"), &value).unwrap();
        let warnings = reviews(scenario).remove(2).warnings;
        assert!(warnings.iter().any(|found| found.contains(warning)), "{field}: {warnings:?}");
    }
}
