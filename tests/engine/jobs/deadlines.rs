use headroom::analysis::plan::{GoalResult, assess, judge, show};
use headroom::formats::anonymize;
use headroom::scenario::Scenario;
use headroom::sim;
use serde_json::json;

use super::{DAY_S, HOUR_S, goals, headroom, job, scenario, with};

fn judged(scenario: &Scenario) -> Vec<GoalResult> {
    judge(scenario, &sim::run(scenario).unwrap())
}

#[test]
fn each_run_has_its_own_deadline() {
    let apps =
        json!([job("daily_a", "0 1 * * *", 5 * HOUR_S, &[]), job("daily_b", "0 2 * * *", 600, &["daily_a"])]);
    let scenario = scenario(
        apps,
        goals(json!([
            { "app": "daily_a", "deadline": "06:00" },
            { "app": "daily*", "deadline": "06:00" },
            { "app": "*_b", "within_s": 4 * HOUR_S },
            { "app": "daily_b", "run_s": 600 },
            { "app": "daily_b-2", "deadline": "06:30" },
            { "app": "weekly*", "deadline": "06:00" },
        ])),
    );
    let results = judged(&scenario);
    let figures: Vec<_> =
        results.iter().map(|result| (result.is_met, result.value, result.missed, result.occasions)).collect();
    let [a_s, b_s] = [6.0 * 3600.0, 6.0 * 3600.0 + 601.0];
    let expected = [
        (true, Some(a_s), 0, 2),
        (false, Some(b_s), 2, 2),
        (false, Some(b_s - 7200.0), 2, 2),
        (true, Some(600.0), 0, 1),
        (true, Some(b_s), 0, 1),
        (false, None, 1, 1),
    ];
    assert_eq!(figures, expected);
    assert_eq!(show(&scenario.plan.unwrap().goals[1], results[1].value), "06:10:01");
    assert!(
        results[1].cause.contains("daily_b-1") && results[1].cause.contains("10 min 1 s late"),
        "{}",
        results[1].cause
    );
}

#[test]
fn the_last_night_is_run_to_its_end() {
    let night = |run_s| {
        let over = with(goals(json!([{ "deadline": "06:00" }])), json!({ "duration_s": DAY_S }));
        judged(&scenario(json!([job("a", "0 22 * * *", run_s, &[])]), over)).remove(0)
    };
    assert_eq!((night(7 * HOUR_S).value, night(7 * HOUR_S).occasions), (Some(5.0 * 3600.0), 1));
    assert_eq!(night(HOUR_S).value, Some(-3600.0));
    assert!(!night(8 * HOUR_S + 1).is_met);
}

#[test]
fn a_run_that_is_never_submitted_misses_its_deadline() {
    let child = with(job("child", "", 60, &[]), json!({ "launched_by": "b" }));
    let apps = json!([job("a", "0 0 2 * *", 9 * DAY_S, &[]), job("b", "0 1 * * *", 60, &["a"]), child]);
    let scenario = scenario(
        apps,
        goals(json!([{ "app": "b", "deadline": "06:00" }, { "app": "child", "deadline": "06:00" }])),
    );
    // `a` outlasts the run, so the third night counts too.
    for result in judged(&scenario) {
        assert_eq!((result.is_met, result.missed, result.occasions), (false, 2, 3));
        assert!(result.cause.contains("has not been submitted"), "{}", result.cause);
    }
}

#[test]
fn a_goal_may_ask_for_a_share_of_the_nights() {
    // Only Monday's run has a long one to wait for: six nights in seven are met, which is 85.7%.
    let apps =
        json!([job("weekly", "0 0 * * 1", 7 * HOUR_S, &[]), job("daily", "0 1 * * *", 60, &["weekly"])]);
    for (percent, is_met) in [(85.0, true), (86.0, false)] {
        let goal = goals(json!([{ "app": "daily", "deadline": "06:00", "met_percent": percent }]));
        let mut scenario = scenario(apps.clone(), with(goal, json!({ "duration_s": 7 * DAY_S })));
        assert_eq!(judged(&scenario)[0].is_met, is_met);
        scenario.variation.delay_s = 1;
        let assessment = assess(scenario, true);
        let worst = &assessment.goals[0].worst;
        assert_eq!((assessment.is_met, worst.missed, worst.occasions), (is_met, 5, 35));
    }
}

#[test]
fn made_up_names_keep_dependencies_and_patterns() {
    let first = with(job("daily_a", "0 1 * * *", 5 * HOUR_S, &[]), json!({ "team": "payroll" }));
    let apps = json!([first, job("daily_b", "0 2 * * *", 600, &["daily_a"]), job("other", "@daily", 9, &[])]);
    let hidden =
        anonymize(&scenario(apps, goals(json!([{ "app": "daily*", "deadline": "06:00" }]))).into()).scenario;
    assert!(!hidden.to_json().contains("daily_") && !hidden.to_json().contains("payroll"));
    assert_eq!(judged(&hidden).iter().map(|result| result.is_met).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn the_deadline_of_a_job_that_is_not_due_is_no_miss_and_answers_name_the_job() {
    let apps = json!([job("monthly", "0 3 15 * *", 600, &[]), job("daily", "0 1 * * *", 600, &[])]);
    let deadline = |app| json!({ "app": app, "deadline": "06:00" });
    let both = scenario(apps.clone(), goals(json!([deadline("monthly"), deadline("daily")])));
    let figures: Vec<_> = judged(&both).iter().map(|result| (result.is_met, result.occasions)).collect();
    assert_eq!(figures, [(true, 0), (true, 2)]);
    let (status, text) = headroom("run", &both, &["--seeds", "2", "--vary-input", "10%"]);
    assert!(status == 0 && text.contains("not due") && !text.contains("NaN"), "{text}");
    let (status, text) = headroom("plan", &both, &["--drop", "3"]);
    assert!(status == 0 && text.contains("not due in the run: monthly."), "{text}");
    assert!(text.contains("1 of 1 (1 not due)"), "{text}");
    assert!(headroom("run", &both, &[]).1.contains("n/a     monthly done by 06:00"));
    // Alone, it would let a cluster of no nodes pass.
    assert!(!judged(&scenario(apps, goals(json!([deadline("monthly")]))))[0].is_met);
}

#[test]
fn why_follows_the_last_night_past_the_end_of_the_run() {
    let apps = json!([job("early", "0 1 * * *", 600, &[]), job("long", "0 23 * * *", 7 * HOUR_S + 60, &[])]);
    let over = with(goals(json!([{ "deadline": "06:00" }])), json!({ "duration_s": DAY_S }));
    for args in [&["--late"][..], &["--app", "long-1"], &["--app", "long-1", "--at", "90000"]] {
        let (status, text) = headroom("why", &scenario(apps.clone(), over.clone()), args);
        assert!(
            status == 0 && text.starts_with("“long-1”") && text.contains("1 min after its deadline"),
            "{text}"
        );
    }
}

#[test]
fn sunday_nights_work_delays_mondays() {
    // From 22:00 to 05:00, `weekly` and its ApplicationMaster fill all 32 GB. `daily` then takes until 07:00.
    let mut weekly = job("weekly", "0 22 * * SUN", 7 * HOUR_S, &[]);
    weekly["stages"][0]["count"] = json!(31);
    let over =
        with(goals(json!([{ "app": "daily", "deadline": "06:00" }])), json!({ "duration_s": 7 * DAY_S }));
    let week = scenario(json!([weekly, job("daily", "0 1 * * *", 2 * HOUR_S, &[])]), over);
    for result in [judged(&week).remove(0), assess(week.clone(), false).goals.remove(0).worst] {
        assert_eq!((result.is_met, result.missed, result.occasions), (false, 1, 8));
        assert!((result.value.unwrap() - 7.0 * 3600.0).abs() < 20.0, "{result:?}");
    }
}

#[test]
fn the_child_of_a_job_at_midnight_has_as_many_nights_as_the_job() {
    let child = with(job("child", "", 60, &[]), json!({ "launched_by": "a" }));
    let over = goals(json!([{ "app": "child", "deadline": "06:00" }]));
    let days = scenario(json!([job("a", "0 0 * * *", 60, &[]), child]), over);
    for result in [judged(&days).remove(0), assess(days.clone(), false).goals.remove(0).worst] {
        assert_eq!((result.is_met, result.occasions), (true, 2));
    }
}
