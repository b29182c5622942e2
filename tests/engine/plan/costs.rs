//! What each team costs.

use super::command::headroom;
use super::*;

fn run(document: &Value) -> Value {
    serde_json::from_str(&headroom(&["run", "--json"], document).1).unwrap()
}

fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() / expected - 1.0).abs() < 0.02, "{value} is not {expected}");
}

/// An hour of eight containers at $1, in which one team holds four for half of it and another two.
fn shared() -> Value {
    let mut document = document(json!({}));
    (document["duration_s"], document["node_groups"][0]["count"]) = (json!(3600), json!(2));
    document["apps"] = json!([app("large", 3, 1800), app("small", 1, 1800)]);
    document["apps"][0]["team"] = json!("ads");
    document
}

#[test]
fn teams_pay_for_what_they_hold_and_the_rest_is_idle() {
    let run = run(&shared());
    assert_near(&run["teams"]["ads"]["memory_mb_s"], 4096.0 * 1800.0);
    assert_near(&run["teams"]["ads"]["cost"], 0.25);
    assert_near(&run["teams"]["etl"]["cost"], 0.125);
    assert_near(&run["cost_by_user"]["etl"]["cost"], 0.375);
    let parts = [&run["teams"]["ads"]["cost"], &run["teams"]["etl"]["cost"], &run["idle_cost"]];
    assert!(
        (parts.map(|part| part.as_f64().unwrap()).iter().sum::<f64>() - run["cost"].as_f64().unwrap()).abs()
            < 1e-9
    );
    assert!(
        answer(&shared(), Topic::Costs)
            .headline
            .starts_with("Of $730 a month, ads costs the most: $183 (25%).")
    );
}

#[test]
fn a_team_on_labelled_nodes_pays_their_price() {
    let mut document = shared();
    let gpu = json!({ "name": "gpu", "count": 1, "memory_mb": 4096, "label": "gpu", "price_per_hour": 8 });
    document["node_groups"].as_array_mut().unwrap().push(gpu);
    let settings = [
        ("queues", "etl,ml"),
        ("ml.capacity", "0"),
        ("accessible-node-labels.gpu.capacity", "100"),
        ("ml.accessible-node-labels.gpu.capacity", "100"),
        ("ml.default-node-label-expression", "gpu"),
        ("ml.maximum-applications", "10"),
    ];
    for (key, value) in settings {
        document["properties"][format!("yarn.scheduler.capacity.root.{key}")] = json!(value);
    }
    document["apps"][0]["queue"] = json!("ml");
    let run = run(&document);
    assert_near(&run["teams"]["ads"]["cost"], 4.0);
    assert_near(&run["teams"]["etl"]["cost"], 0.125);
}

#[test]
fn waste_is_what_is_held_and_not_used_and_nothing_is_priced_without_prices() {
    let mut document = shared();
    document["apps"][0]["stages"][0]["uses"] = json!({ "memory_mb": 256 });
    document["node_groups"][0]["price_per_hour"] = Value::Null;
    let run = run(&document);
    assert_near(&run["teams"]["ads"]["memory_used_share"], 0.25);
    assert_near(&run["wasteful_jobs"]["large"]["wasted_memory_mb_s"], 3.0 * 768.0 * 1800.0);
    let unknown = [
        &run["teams"]["etl"]["memory_used_share"],
        &run["teams"]["ads"]["cost"],
        &run["idle_cost"],
        &run["wasteful_jobs"]["small"],
    ];
    assert!(unknown.iter().all(|value| value.is_null()));
}

#[test]
fn executors_without_a_task_are_waste() {
    let mut document = shared();
    document["apps"] = json!([spark("job", 4, 1)]);
    document["apps"][0]["spark"]["stages"][0]["duration_s"] = json!(3000);
    assert_near(&run(&document)["wasteful_jobs"]["job"]["cores_used_share"], 0.25);
}

#[test]
fn a_scheduled_job_pays_for_the_whole_runs_of_an_average_month() {
    // Each job holds a quarter of $1 an hour for 10 hours. The week has one run of each, and ends 2 hours into `weekly`.
    let mut document = shared();
    document["duration_s"] = json!(7 * 86_400);
    document["apps"] = json!([app("monthly", 1, 36_000), app("weekly", 1, 36_000)]);
    for (entry, team, schedule) in [(0, "finance", "@monthly"), (1, "ml", "0 22 * * SUN")] {
        (document["apps"][entry]["team"], document["apps"][entry]["schedule"]) =
            (json!(team), json!(schedule));
    }
    let blocks = answer(&document, Topic::Costs).blocks;
    let Some(headroom::report::Block::Table(teams)) = blocks.get(1) else { panic!("{blocks:?}") };
    let cost = |row: usize| json!(teams.rows[row].1[1].trim_start_matches('$').parse::<f64>().unwrap());
    assert_near(&cost(0), 2.5 * 730.0 / 168.0);
    assert_near(&cost(1), 2.5);
    assert_near(&cost(2), 730.0 - 2.5 - 2.5 * 730.0 / 168.0);
}

#[test]
fn an_app_pays_as_often_as_its_launcher_is_scheduled() {
    // Once a month, three containers of eight are held for 10 hours: the child's two, and the launcher's AM.
    let mut document = shared();
    document["duration_s"] = json!(7 * 86_400);
    document["apps"] = json!([app("launcher", 1, 1), app("child", 1, 36_000)]);
    document["properties"]["yarn.scheduler.capacity.maximum-am-resource-percent"] = json!("1");
    document["node_groups"][0]["price_per_hour"] = json!(400);
    document["apps"][0]["schedule"] = json!("@monthly");
    document["apps"][1]["launched_by"] = json!("launcher");
    let blocks = answer(&document, Topic::Costs).blocks;
    let Some(headroom::report::Block::Table(teams)) = blocks.get(1) else { panic!("{blocks:?}") };
    let cost: f64 = teams.rows[0].1[1].replace(['$', ','], "").parse().unwrap();
    assert_near(&json!(cost), 3.0 * 100.0 * 10.0);
}

#[test]
fn no_team_has_more_than_the_whole_of_an_overloaded_cluster() {
    // Each day's run fills the cluster for 36 hours.
    let mut document = shared();
    document["duration_s"] = json!(2 * 86_400);
    document["node_groups"][0]["price_per_hour"] = Value::Null;
    document["apps"] = json!([app("daily", 7, 36 * 3600)]);
    document["apps"][0]["schedule"] = json!("@daily");
    let headline = answer(&document, Topic::Costs).headline;
    assert!(headline.contains("the most memory: 100% of the cluster"), "{headline}");
}
