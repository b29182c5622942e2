use headroom::analysis::plan::chance::{Chance, TrialRun};
use headroom::scenario::Scenario;
use headroom::sim;
use serde_json::{Value, json};

use super::{DAY_S, HOUR_S, goals, headroom, job, scenario, with};

/// 25 nights of a job that has five hours until its deadline.
fn nights(run_s: u32, variation: Value) -> Scenario {
    let over = json!({ "duration_s": 25 * DAY_S, "variation": variation });
    scenario(
        json!([job("nightly", "0 1 * * *", run_s, &[])]),
        with(goals(json!([{ "deadline": "06:00" }])), over),
    )
}

fn chance(scenario: &Scenario, trials: u32) -> Chance {
    let trials: Vec<_> = (0..trials).map(|index| TrialRun::new(scenario, index).unwrap().finish()).collect();
    Chance::of(scenario, &trials)
}

#[test]
fn the_share_of_nights_is_that_of_the_distribution() {
    // A factor with a mean of 1 and a deviation of 0.2 has σ = √ln 1.04 = 0.198, and is below 1.25 with a
    // chance of Φ((ln 1.25 + σ² / 2) / σ) = Φ(1.226) = 0.890. A delay is below its mean with a chance of 1 − 1/e.
    let cases =
        [("input_percent", 20, 0.890), ("daily_input_percent", 20, 0.890), ("delay_s", HOUR_S, 0.632)];
    for (field, amount, expected) in cases {
        let of = chance(&nights(4 * HOUR_S, json!({ field: amount })), 40).goals.remove(0);
        assert_eq!(of.result.occasions, 1000);
        // That is three standard errors of the widest.
        assert!((of.met_share - expected).abs() < 0.045, "{field}: {}", of.met_share);
        let [low, high] = of.met_interval;
        assert!(
            low < of.met_share && of.met_share < high && (0.03..0.09).contains(&(high - low)),
            "{low} {high}"
        );
    }
}

#[test]
fn no_miss_in_100_nights_still_leaves_a_chance() {
    let of = chance(&nights(HOUR_S, json!({ "input_percent": 1 })), 4).goals.remove(0);
    // Wilson's lower bound is then n / (n + 1.96²).
    assert!(of.met_share == 1.0 && (of.met_interval[0] - 100.0 / 103.8415).abs() < 1e-5, "{of:?}");
}

#[test]
fn the_jobs_of_one_day_share_its_factor() {
    let apps = json!([job("a", "0 1 * * *", 1001, &[]), job("b", "0 9 * * *", 1001, &[])]);
    let run = sim::run(&scenario(apps, json!({ "variation": { "daily_input_percent": 30 } }))).unwrap();
    let times: Vec<u32> = run.apps.iter().map(|app| app.completed_s().unwrap() - app.submit_s).collect();
    assert!(
        times[0].abs_diff(times[1]) <= 1
            && times[2].abs_diff(times[3]) <= 1
            && times[0].abs_diff(times[2]) > 1,
        "{times:?}"
    );
}

#[test]
fn nodes_fail_at_their_rate_and_come_back() {
    // A node is up for 18 hours on average and then down for 6, so four have about 120 failures in 30 days.
    let variation = json!({ "node_failures_per_year": 8760.0 / 18.0, "node_repair_s": 6 * HOUR_S });
    let run =
        sim::run(&scenario(json!([]), json!({ "duration_s": 30 * DAY_S, "variation": variation }))).unwrap();
    let repairs = run.nodes.iter().flat_map(|node| node.live.points.windows(2)).filter(|two| !two[0].1);
    let repairs_s: Vec<u32> = repairs.map(|two| two[1].0 - two[0].0).collect();
    assert!(
        (95..145).contains(&repairs_s.len()) && repairs_s.iter().all(|&down_s| down_s == 6 * HOUR_S),
        "{repairs_s:?}"
    );
}

#[test]
fn the_worst_seed_is_a_run_that_can_be_opened() {
    let scenario = nights(4 * HOUR_S, json!({}));
    let (status, text) = headroom("run", &scenario, &["--seeds", "6", "--vary-input", "20%", "--json"]);
    let goal = serde_json::from_str::<Value>(&text).unwrap()["goals"][0].clone();
    assert_eq!((status, &goal["occasions"]), (3, &json!(150)));
    assert_eq!(goal["met_share"], json!(1.0 - goal["missed"].as_f64().unwrap() / 150.0));

    let worst = Scenario {
        seed: goal["worst_seed"].as_u64().unwrap(),
        ..nights(4 * HOUR_S, json!({ "input_percent": 20 }))
    };
    let alone: Value = serde_json::from_str(&headroom("run", &worst, &["--json"]).1).unwrap();
    assert_eq!(alone["goals"][0]["value"], goal["worst_value"]);

    let (status, text) = headroom("run", &scenario, &["--seeds", "2", "--json"]);
    assert_eq!(
        (status, &serde_json::from_str::<Value>(&text).unwrap()["goals"][0]["met_share"]),
        (0, &json!(1.0))
    );
}

#[test]
fn a_night_is_missed_if_any_of_its_deadlines_is() {
    // Each job is in time with a chance of 0.890, as above, and so both are with 0.792.
    let apps = json!([job("a", "0 1 * * *", 4 * HOUR_S, &[]), job("b", "0 1 * * *", 4 * HOUR_S, &[])]);
    let both = goals(json!([{ "app": "a", "deadline": "06:00" }, { "app": "b", "deadline": "06:00" }]));
    let over = json!({ "duration_s": 25 * DAY_S, "variation": { "input_percent": 20 } });
    let shared = chance(&scenario(apps, with(both, over)), 40).shared_times.remove(0);
    assert!(
        (shared.chance.met_share - 0.792).abs() < 0.04 && shared.chance.result.occasions == 1000,
        "{shared:?}"
    );
    assert!(shared.sentence().starts_with("At least one of the 2 deadlines at 06:00 is missed on"));
}
