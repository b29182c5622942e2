//! Forecasts, growth, and dropping nodes.

use headroom::analysis::plan::forecast::{Forecaster, Outlook};
use headroom::analysis::plan::{self, questions};

use super::command::headroom;
use super::*;

fn forecast(document: &Value) -> (Arc<Forecaster>, Outlook) {
    let forecaster = Arc::new(Forecaster::new(Arc::new(read(document))).unwrap());
    let outlook = forecaster.outlook(&mut finished(forecaster.clone()).results());
    (forecaster, outlook)
}

fn nodes(document: &Value) -> Vec<Option<u32>> {
    let (forecaster, outlook) = forecast(document);
    outlook.months.iter().map(|month| Some(forecaster.nodes(&month.best.as_ref()?.candidate))).collect()
}

/// The nodes of four containers that hold an ApplicationMaster and so many tasks.
fn holding(tasks: f64) -> Option<u32> {
    Some((tasks.ceil() as u32 + 1).div_ceil(4))
}

#[test]
fn each_month_has_the_nodes_for_one_wave_and_today_misses_when_they_pass_its_own() {
    let mut document = one_wave(
        json!({ "counts": {}, "forecast": { "months": 8, "growth_percent_per_month": 20, "lead_time_days": 45 } }),
    );
    document["node_groups"][0]["count"] = json!(4);
    document["calendar"] = json!({ "start": "2026-06-01" });
    let (status, text) = headroom(&["plan", "--json"], &document);
    let answer: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((status, answer["forecast"].as_array().unwrap().len()), (0, 9));
    for (month, found) in (0..).zip(answer["forecast"].as_array().unwrap()) {
        let nodes = holding(7.0 * 1.2_f64.powi(month)).unwrap();
        assert_eq!(
            (&found["month"], &found["cost_per_month"]),
            (&json!(month), &json!(365.0 * f64::from(nodes)))
        );
    }
    // 7 × 1.2⁴ is 14.5 tasks, which four nodes hold, and 7 × 1.2⁵ is 17.4. 45 days before 1 November is 17 September.
    assert_eq!(answer["first_miss_month"], 5);
    assert_eq!(
        (&answer["orders"][0]["nodes"], &answer["orders"][0]["order_by"]),
        (&json!(1), &json!("2026-09-17"))
    );
    let mut last = answer["forecast"][8]["scenario"].clone();
    assert_eq!((headroom(&["run"], &last).0, &last["apps"][0]["stages"][0]["count"]), (0, &json!(31)));
    last["node_groups"][0]["count"] = json!(7);
    assert_eq!(headroom(&["run"], &last).0, 3);
    assert_eq!(headroom(&["plan", "--json", "--threads", "1"], &document).1, text);
}

#[test]
fn each_month_costs_what_trying_every_mix_does() {
    for (percent, price) in [(10, 1.1), (25, 1.4), (40, 1.6)] {
        let counts = json!({ "worker": [0, 5], "large": [0, 3] });
        let mut document = one_wave(
            json!({ "counts": counts, "forecast": { "months": 3, "growth_percent_per_month": percent } }),
        );
        let large =
            json!({ "name": "large", "count": 1, "memory_mb": 11264, "vcores": 8, "price_per_hour": price });
        document["node_groups"].as_array_mut().unwrap().push(large);
        let (forecaster, outlook) = forecast(&document);
        for (month, found) in (0..).zip(&outlook.months) {
            let space = Space::new(Arc::new(forecaster.scenario(&[month]))).unwrap();
            let all =
                space.all().into_iter().map(|candidate| plan::assess(space.scenario(&candidate), false));
            let cheapest = all.filter(|tried| tried.is_met).map(|tried| tried.cost_per_hour).reduce(f64::min);
            assert_eq!(
                (found.best.as_ref().map(|best| best.assessment.cost_per_hour), found.is_proved),
                (cheapest, true)
            );
        }
    }
}

#[test]
fn executors_keep_step_with_the_data() {
    let mut document = one_wave(json!({ "forecast": { "months": 2, "growth_percent_per_month": 50 } }));
    document["apps"] = json!([spark("nightly", 7, 7)]);
    assert_eq!(nodes(&document), [7.0, 10.5, 15.75].map(holding));

    // Eight nodes hold 31 executors, so four times the work runs in one wave and five times does not.
    document["node_groups"][0]["count"] = json!(8);
    let cases = questions::growth(&read(&document)).into_iter();
    let held = cases.take_while(|case| plan::assess(case.scenario.clone(), true).is_met).last().unwrap();
    assert_eq!(held.label, "+300%");
}

#[test]
fn one_team_grows_and_more_jobs_are_held_to_the_same_goal() {
    let forecast = json!({ "months": 2, "teams": { "ads": 100 }, "grows": "jobs" });
    let mut document = one_wave(json!({ "forecast": forecast, "counts": {} }));
    document["apps"] = json!([app("nightly", 7, 100), app("other", 3, 100)]);
    document["apps"][0]["team"] = json!("ads");
    document["plan"]["goals"] =
        json!([{ "app": "nightly", "done_by_s": 150 }, { "app": "other", "done_by_s": 150 }]);
    // Each copy of nightly takes two nodes, and the other job one.
    assert_eq!(nodes(&document), [Some(3), Some(5), Some(9)]);
    document["plan"]["forecast"]["teams"] = json!({ "adds": 5 });
    assert!(
        Forecaster::new(Arc::new(read(&document)))
            .is_err_and(|cause| cause.contains("no app belongs to `adds`"))
    );
}

#[test]
fn a_fraction_more_jobs_is_that_fraction_of_them() {
    let mut document =
        one_wave(json!({ "forecast": { "months": 1, "growth_percent_per_month": 30, "grows": "jobs" } }));
    document["apps"] = (0..100).map(|number| app(&format!("job{number}"), 1 + number, 10)).collect();
    document["plan"]["goals"] = json!([{ "no_failures": true }]);
    let grown = Forecaster::new(Arc::new(read(&document))).unwrap().scenario(&[1]);
    let tasks: u32 = grown.apps.iter().map(|app| app.stages[0].count).sum();
    assert!(
        (129..=131).contains(&grown.apps.len()) && (f64::from(tasks) / 5050.0 - 1.3).abs() < 0.03,
        "{tasks}"
    );
}

#[test]
fn where_no_nodes_help_it_says_what_holds_the_job() {
    let mut document = one_wave(json!({ "forecast": { "months": 1, "growth_percent_per_month": 10 } }));
    document["apps"] = json!([spark("nightly", 2, 8)]);
    let section = answer(&document, Topic::Forecast);
    assert!(
        section.headline.ends_with("In month 0, no cluster that was tried meets the goals."),
        "{section:?}"
    );
    assert!(section.details[0].contains("asks for at most 2 executors"), "{section:?}");
    assert!(section.details[1].starts_with("More nodes would not help"), "{section:?}");

    let document = one_wave(
        json!({ "counts": { "worker": [0, 2] }, "forecast": { "months": 1, "growth_percent_per_month": 50 } }),
    );
    assert!(answer(&document, Topic::Forecast).details[1].contains("Raise the number of nodes"));
    assert_eq!(headroom(&["plan"], &document).0, 3);
}

#[test]
fn nodes_without_a_price_are_still_counted_by_month() {
    let mut document =
        one_wave(json!({ "counts": {}, "forecast": { "months": 1, "growth_percent_per_month": 100 } }));
    document["node_groups"][0]["price_per_hour"] = Value::Null;
    let answer: Value = serde_json::from_str(&headroom(&["plan", "--json"], &document).1).unwrap();
    let month = &answer["forecast"][1];
    assert_eq!((&month["nodes"]["worker"], &month["cost_per_month"]), (&json!(4), &Value::Null));
    assert!(month["scenario"]["node_groups"][0]["price_per_hour"].is_null());
}

#[test]
fn nodes_can_be_dropped_down_to_those_of_one_wave() {
    let mut document = one_wave(json!({ "drop": { "nodes": 3 } }));
    document["node_groups"][0]["count"] = json!(6);
    let yes = answer(&document, Topic::Drop);
    assert_eq!(
        yes.headline,
        "Yes: the goals are still met without 3 worker nodes, which saves $1,095 a month."
    );
    assert_eq!(yes.details[1], "You can drop up to 4 nodes, which saves $1,460 a month.");

    let (status, text) = headroom(&["plan", "--json", "--drop", "5"], &document);
    let no: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((status, &no["drop"]["met"], &no["drop"]["most_nodes"]), (3, &json!(false), &json!(4)));
    // One node takes three waves of 100 s, and the deadline is at 150 s.
    assert!((-160.0..=-150.0).contains(&no["nearest"]["goals"][0]["margin_s"].as_f64().unwrap()));
    assert_eq!(headroom(&["plan", "--drop", "7"], &document).0, 1);
}

#[test]
fn a_plan_that_is_in_time_by_seconds_says_so() {
    let thin = |done_by_s: u32| {
        headroom(&["plan"], &one_wave(json!({ "goals": [{ "done_by_s": done_by_s }] })))
            .1
            .contains("The margin is tight")
    };
    assert_eq!([thin(105), thin(150)], [true, false]);
}

#[test]
fn flags_ask_for_a_forecast_and_a_team_counts_by_its_work() {
    let mut document = one_wave(json!({ "counts": {} }));
    document["apps"] = json!([app("nightly", 9, 100), app("other", 1, 100)]);
    document["apps"][0]["team"] = json!("ads");
    let (status, text) =
        headroom(&["plan", "--json", "--team-growth", "ads=100%", "--months", "1"], &document);
    let month = &serde_json::from_str::<Value>(&text).unwrap()["forecast"][1];
    // Ten tasks have become 19.
    assert_eq!((status, &month["growth"]), (0, &json!(1.9)));
    assert_eq!(headroom(&["plan", "--months", "3"], &document).0, 1);
    assert_eq!(headroom(&["plan", "--drop", "1", "--growth", "4"], &document).0, 2);
}

#[test]
fn without_goals_the_command_holds_work_to_a_tenth_more_than_today() {
    let mut document = document(json!({}));
    document["node_groups"][0]["count"] = json!(5);
    let (status, text) = headroom(&["plan", "--json", "--drop", "1"], &document);
    // Only one wave is that quick, and it takes two nodes.
    assert_eq!(
        (status, &serde_json::from_str::<Value>(&text).unwrap()["drop"]["most_nodes"]),
        (0, &json!(3))
    );
}

#[test]
fn a_late_job_is_explained_by_what_holds_its_upstream_job() {
    let mut document = document(json!({
        "counts": { "worker": [0, 1] },
        "forecast": { "months": 0 },
        "goals": [{ "app": "report", "within_s": 200 }],
    }));
    document["apps"] = json!([app("nightly", 7, 100), app("report", 1, 10)]);
    document["apps"][1]["depends_on"] = json!(["nightly"]);
    let details = answer(&document, Topic::Forecast).details;
    assert!(
        details[0].contains("It has to wait for nightly.") && details[0].contains("Cluster full"),
        "{details:?}"
    );
    assert!(details[1].contains("Raise the number of nodes"), "{details:?}");
}
