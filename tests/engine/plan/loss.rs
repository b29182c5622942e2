//! The loss of nodes at the worst moment.

use headroom::analysis::plan::{self, GoalRange};
use headroom::scenario::{Action, GroupEvent, Scenario};
use headroom::sim;
use serde_json::{Value, json};

use super::{app, document, read};

fn on_nodes(count: u32, plan: Value) -> Value {
    let mut document = document(plan);
    document["node_groups"][0]["count"] = json!(count);
    document
}

fn first_goal(document: &Value) -> GoalRange {
    plan::assess(read(document), false).goals.remove(0)
}

/// The latest completion, over a loss of each of a group's nodes, or of all of them, in every `step`th second.
fn worst_of_every_loss(scenario: &Scenario, group: usize, nodes: &[Option<u32>], step: usize) -> f64 {
    let completion =
        |scenario: &Scenario| plan::judge(scenario, &sim::run(scenario).unwrap())[0].value.unwrap();
    let moments = (0..=completion(scenario) as u32).step_by(step);
    let losses = moments.flat_map(|at_s| nodes.iter().map(move |&node| (at_s, node))).map(|(at_s, node)| {
        let mut scenario = scenario.clone();
        let event =
            GroupEvent { at_s, action: Action::Remove, count: node.and(Some(1)), node, timeout_s: None };
        scenario.node_groups[group].events.push(event);
        completion(&scenario)
    });
    losses.fold(0.0, f64::max)
}

#[test]
fn a_node_is_lost_just_before_its_work_ends_however_many_others_are_idle() {
    // The seven tasks run from 1 s to 101 s on seven of the twenty nodes.
    let range = first_goal(&on_nodes(20, json!({ "goals": [{ "done_by_s": 300 }], "nodes_down": 1 })));
    assert_eq!(range.nodes_lost_at_s, Some(101));
    assert!(range.worst.value > Some(200.0) && range.worst.value < Some(205.0), "{range:?}");
    assert_eq!(range.best, range.worst.value);
    assert!(plan::explain(&range).starts_with("The worst time to lose the nodes is 0:01:41."));
}

#[test]
fn no_other_moment_or_node_is_much_worse() {
    let mut stages = app("nightly", 9, 20);
    stages["stages"].as_array_mut().unwrap().push(json!({ "count": 2, "memory_mb": 2048, "duration_s": 35 }));
    let executors = json!({ "spark.submit.deployMode": "cluster", "spark.executor.instances": 3 });
    let spark = json!({ "properties": executors, "stages": [{ "count": 6, "duration_s": 25 }] });
    let maps =
        json!({ "maps": { "count": 12, "duration_s": 15 }, "reduces": { "count": 1, "duration_s": 30 } });
    let framework = |field: &str, job| json!({ "name": "job", "user": "etl", "queue": "etl", field: job });
    for job in [app("nightly", 30, 20), stages, framework("spark", spark), framework("mapreduce", maps)] {
        let mut document = on_nodes(3, json!({ "goals": [{ "done_by_s": 600 }], "nodes_down": 1 }));
        document["apps"] = json!([job]);
        let worst = worst_of_every_loss(&read(&document), 0, &[Some(1), Some(2), Some(3)], 1);
        let found = first_goal(&document).worst.value.unwrap();
        assert!(found <= worst && found >= worst * 0.95, "{found} of {worst}: {job}");
    }
}

#[test]
fn a_pool_that_autoscales_is_lost_while_it_has_nodes() {
    let mut document = on_nodes(1, json!({ "goals": [{ "done_by_s": 600 }], "group_down": "task" }));
    let pool = json!({ "name": "task", "count": 0, "memory_mb": 4096, "price_per_hour": 0.1, "autoscale": { "max": 4, "startup_s": 30 } });
    document["node_groups"].as_array_mut().unwrap().push(pool);
    document["apps"] = json!([app("nightly", 19, 100)]);
    let (range, scenario) = (first_goal(&document), read(&document));
    assert!(range.worst.value.unwrap() >= 0.95 * worst_of_every_loss(&scenario, 1, &[None], 3), "{range:?}");
    assert!(range.nodes_lost_at_s > Some(40), "{range:?}");
}
