//! Findings, and fixes beyond the reports. Expected values follow from the scenarios by arithmetic.

use headroom::analysis::effects::Effects;
use headroom::analysis::findings::{Findings, Severity, findings};
use headroom::analysis::fixes::{FixKind, apply};
use headroom::analysis::target::{Aim, Target};
use headroom::editing::lesson::{solve, step_start};
use headroom::scenario::Scenario;
use headroom::scenario::link::Selection;
use headroom::scenario::units::duration;
use headroom::sim::{self, Outcome};
use headroom::ui::lessons;
use serde_json::json;

use super::{all_cases, case, explain, found, inquire, search};
use crate::models::{app, scenario};

/// Whether every app completes once the first fix of the first finding is made.
fn is_mended(mut scenario: Scenario) -> bool {
    let target = found(&scenario).findings[0].explanation.target.clone().unwrap();
    let fixes = search(&scenario, target).fixes;
    apply(&mut scenario, &fixes[0].edits).unwrap();
    sim::run(&scenario)
        .unwrap()
        .apps
        .iter()
        .all(|app| app.end.as_ref().is_some_and(|end| end.outcome == Outcome::Completed))
}

#[test]
fn a_healthy_run_says_so_and_names_no_property() {
    let healthy = case("am-limit-fifth-session-fixed");
    assert!(found(&healthy).health.unwrap().contains("5 of 5 apps completed"));
    assert!([10, 60, 300].into_iter().all(|at_s| explain(&healthy, "session5", at_s).setting.is_none()));
}

#[test]
fn the_first_finding_says_what_is_wrong() {
    for (name, words) in [
        ("user-limit-idle-tenth", "while 9 GB is idle"),
        ("rounding-strands-memory", "stranded"),
        ("preemption-for-blocked-app", "15 of 15 kills by preemption helped nobody"),
        ("lesson-masters-fill-queue", "deadlocks"),
        ("no-default-queue", "was rejected"),
    ] {
        let Findings { health, findings } = found(&case(name));
        assert!(health.is_none() && findings[0].headline.contains(words), "{name}: {findings:?}");
    }
}

#[test]
fn a_queue_under_its_guarantee_is_described_over_the_whole_wait() {
    // Two apps in `a` hold 4 and 12 GB, which is the whole cluster. From 0:00:10, `b` is owed half of them.
    let headline = |first_s: u32, second_s: u32| {
        let job = |name: &str, queue: &str, submit_s: u32, count: u32, duration_s: u32| {
            json!({"name": name, "user": name, "queue": queue, "submit_s": submit_s, "am": {"memory_mb": 1024},
                "stages": [{"count": count, "memory_mb": 1024, "duration_s": duration_s}]})
        };
        let apps =
            [job("one", "a", 0, 3, first_s), job("two", "a", 0, 11, second_s), job("late", "b", 10, 7, 900)];
        let scenario = json!({"version": 1, "duration_s": 600, "apps": apps,
        "node_groups": [{"name": "worker", "count": 2, "memory_mb": 8192, "vcores": 8}],
        "properties": {
            "yarn.scheduler.capacity.maximum-am-resource-percent": "1",
            "yarn.scheduler.capacity.root.queues": "a,b",
            "yarn.scheduler.capacity.root.a.capacity": "50",
            "yarn.scheduler.capacity.root.a.user-limit-factor": "2",
            "yarn.scheduler.capacity.root.b.capacity": "50",
        }});
        let findings = found(&Scenario::from_json(scenario.to_string().as_bytes()).unwrap()).findings;
        findings.into_iter().map(|finding| finding.headline).find(|line| line.starts_with("b holds")).unwrap()
    };
    let never = headline(900, 900);
    assert!(
        never.starts_with("b holds 0 GB of its guarantee of 8 GB") && !never.contains("reaches"),
        "{never}"
    );
    // Nothing for 200 s, and then 4 GB for 200 s, give or take the heartbeats.
    let recovers = headline(210, 410);
    let mean_gb: f64 =
        recovers.strip_prefix("b holds on average ").unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!((mean_gb - 2.0).abs() <= 0.1 && recovers.contains(", and reaches 8 GB at 0:06:5"), "{recovers}");
}

#[test]
fn an_app_at_the_am_limit_of_a_full_cluster_is_a_finding() {
    // A tenth of 8 GB is room for one ApplicationMaster, and the first app fills the node.
    let job = |name: &str, submit_s: u32| {
        json!({"name": name, "user": "ann", "submit_s": submit_s, "am": {"memory_mb": 1024},
            "stages": [{"count": 7, "memory_mb": 1024, "duration_s": 200}]})
    };
    let scenario = json!({"version": 1, "duration_s": 600, "apps": [job("first", 0), job("second", 20)],
    "node_groups": [{"name": "worker", "count": 1, "memory_mb": 8192, "vcores": 8}],
    "properties": {
        "yarn.scheduler.capacity.root.queues": "default",
        "yarn.scheduler.capacity.root.default.capacity": "100",
    }});
    let findings = found(&Scenario::from_json(scenario.to_string().as_bytes()).unwrap()).findings;
    let headline = &findings[0].headline;
    assert!(
        headline.starts_with("“second” waits 3 min") && headline.contains("its first task"),
        "{headline}"
    );
}

#[test]
fn a_wait_for_a_first_task_is_as_long_as_the_tables_say() {
    let start = lessons::ALL.iter().find(|lesson| lesson.name == lessons::OVERVIEW).unwrap().scenario();
    let lesson = start.lesson.clone().unwrap();
    let (mut scenario, _) = step_start(&start, &lesson, &[], 6);
    solve(&lesson.steps[6], &mut scenario).unwrap();
    let waited_s = sim::run(&scenario).unwrap().apps[2].started_s().unwrap() - scenario.apps[2].submit_s;
    let words = format!("“explore” waits {} for its first task", duration(waited_s));
    let findings = found(&scenario).findings;
    assert!(findings.iter().any(|finding| finding.headline.starts_with(&words)), "{words}: {findings:?}");
}

#[test]
fn kills_that_hand_room_over_are_not_called_futile() {
    let findings = found(&case("lesson-user-limit-fixed")).findings;
    assert!(findings.iter().all(|finding| !finding.headline.contains("helped nobody")), "{findings:?}");
}

#[test]
fn the_arithmetic_is_in_the_scenarios_numbers() {
    let steps = explain(&case("am-limit-fifth-session"), "session5", 60).steps;
    assert_eq!(steps[0], "10 GB in use + 2.5 GB for this app's AM = 12.5 GB, above 11 GB.");
    assert_eq!(steps[1], "Limit: AM share 0.1 × 110 GB (its guarantee), rounded up = 11 GB.");
}

#[test]
fn a_sum_is_in_one_unit() {
    let app = |name: &str, memory_mb: u32| {
        let stages = [json!({"count": 1, "memory_mb": 1024, "duration_s": 99})];
        json!({"name": name, "user": "ann", "queue": "a", "am": {"memory_mb": memory_mb}, "stages": stages})
    };
    let scenario = json!({
        "version": 1,
        "duration_s": 30,
        "properties": {
            "yarn.scheduler.minimum-allocation-mb": "128",
            "yarn.scheduler.capacity.root.queues": "a",
            "yarn.scheduler.capacity.root.a.capacity": "100",
        },
        "node_groups": [{"name": "worker", "count": 1, "memory_mb": 20480, "vcores": 8}],
        "apps": [app("first", 1408), app("second", 1024)],
    });
    let steps = explain(&Scenario::from_json(scenario.to_string().as_bytes()).unwrap(), "second", 20).steps;
    assert_eq!(steps[0], "1,408 MB in use + 1,024 MB for this app's AM = 2,432 MB, above 2,048 MB.");
}

#[test]
fn both_the_smallest_change_and_the_lasting_one_are_offered() {
    let fixes = search(
        &case("lesson-user-limit-stuck"),
        Target::for_app(&case("lesson-user-limit-stuck").apps[2].name, 200),
    )
    .fixes;
    let factor = |index: usize| fixes[index].edits.values().flatten().next().unwrap().parse::<f64>().unwrap();
    assert_eq!((fixes[0].kind, fixes[1].kind, factor(1)), (FixKind::Smallest, FixKind::Permanent, 10.0));
    assert!(factor(0) <= 5.0 && fixes[0].cost.contains("Q1"), "{fixes:?}");
}

#[test]
fn rounding_has_no_fix_where_the_steps_are_already_the_finest() {
    let job = app("job", json!({ "count": 600, "memory_mb": 33, "duration_s": 100 }), json!({}));
    let finest =
        scenario(json!({ "apps": [job], "properties": { "yarn.scheduler.minimum-allocation-mb": "32" } }));
    let found = search(&finest, Target { aim: Aim::Rounding, ..Target::for_app("job", 50) });
    assert!(found.is_done && found.fixes.is_empty(), "{found:?}");
}

#[test]
fn a_maximum_over_the_whole_cluster_makes_no_larger_factor_useful() {
    let job = app("job", json!({ "count": 40, "memory_mb": 1024, "duration_s": 100 }), json!({}));
    let absurd = scenario(json!({ "apps": [job], "properties": {
        "yarn.scheduler.capacity.root.queues": "default,other",
        "yarn.scheduler.capacity.root.default.capacity": "25",
        "yarn.scheduler.capacity.root.default.maximum-capacity": "1e30",
        "yarn.scheduler.capacity.root.other.capacity": "75",
    } }));
    let fixes = search(&absurd, Target::for_app("job", 50)).fixes;
    let key = "yarn.scheduler.capacity.root.default.user-limit-factor";
    let factors = fixes.iter().filter_map(|fix| fix.edits.get(key)?.as_ref()?.parse().ok());
    assert_eq!(factors.fold(0.0, f64::max), 100.0 / 25.0);
}

#[test]
fn a_fix_uses_only_settings_that_the_version_has() {
    let old = Scenario { hadoop_version: Some("3.3.6".to_owned()), ..case("../versions/weights/scenario") };
    let fixes = search(&old, Target::default()).fixes;
    assert!(
        !fixes.is_empty() && fixes.iter().flat_map(|fix| fix.edits.keys()).all(|key| !key.contains("legacy"))
    );
}

#[test]
fn known_differences_of_the_version_are_a_note() {
    let findings =
        found(&Scenario { hadoop_version: Some("2.7.3".to_owned()), ..case("user-limit-idle-tenth") })
            .findings;
    assert!(
        findings.iter().any(|finding| finding.severity == Severity::Note
            && finding.headline.contains("In 2.7 the user limit"))
    );
}

#[test]
fn deadlocks_of_masters_and_of_launchers_are_mended() {
    assert!(is_mended(case("lesson-masters-fill-queue")));
    let child = app(
        "child",
        json!({"count": 1, "memory_mb": 1024, "duration_s": 20}),
        json!({"launched_by": "oozie"}),
    );
    assert!(is_mended(scenario(json!({
        "properties": {"yarn.scheduler.capacity.maximum-am-resource-percent": "0.1"},
        "apps": [{"name": "oozie", "user": "analyst", "am": {"memory_mb": 2048}}, child],
    }))));
}

#[test]
fn kills_for_physical_and_virtual_memory_are_mended() {
    for uses in [json!({"memory_mb": 1500}), json!({"memory_mb": 264, "virtual_mb": 2867})] {
        let stage = json!({"count": 2, "memory_mb": 1024, "duration_s": 30, "uses": uses});
        assert!(is_mended(scenario(json!({"apps": [app("hungry", stage, json!({}))]}))));
    }
}

#[test]
fn a_spark_executor_above_the_maximum_gets_the_largest_heap_that_fits() {
    let properties = json!({"spark.executor.memory": "16384m", "spark.executor.memoryOverhead": "2048m"});
    let too_large = scenario(json!({
        "node_groups": [{"name": "worker", "count": 3, "memory_mb": 11520, "vcores": 4}],
        "properties": {"yarn.scheduler.minimum-allocation-mb": "32"},
        "apps": [{"name": "job", "user": "analyst", "spark": {"properties": properties, "stages": [{"count": 4, "duration_s": 10}]}}],
    }));
    let fix = &search(&too_large, Target::for_app("job", 0)).fixes[0];
    assert_eq!(fix.edits["apps[0].spark.properties.spark.executor.memory"].as_deref(), Some("9472m"));
}

#[test]
fn advice_needs_no_run() {
    let queue = "yarn.scheduler.capacity.root.";
    let scenario = scenario(json!({
        "node_groups": [{"name": "worker", "count": 10, "memory_mb": 10240, "vcores": 8}],
        "properties": {
            format!("{queue}queues"): "default,rest,tiny",
            format!("{queue}default.capacity"): "20",
            format!("{queue}default.maximum-capacity"): "80",
            format!("{queue}default.user-limit-factor"): "3",
            format!("{queue}default.minimum-user-limit-percent"): "25",
            format!("{queue}rest.capacity"): "79.5",
            format!("{queue}tiny.capacity"): "0.5",
            "yarn.scheduler.capacity.maximum-am-resource-percent": "0.1",
        },
        "apps": [{"name": "job", "user": "analyst", "am": {"memory_mb": 2048}}],
    }));
    let effects = Effects::new(&sim::check(&scenario).config.unwrap(), &scenario);
    let advice = |path| effects.advice(path, "", &effects.am_sizes(&scenario));
    let expected = [
        "One user can get 60 GB alone, 40 GB with 2 users active, and 20 GB with 10.",
        "The largest useful user-limit-factor is 4: its maximum capacity of 80% divided by its capacity of 20%.",
        "With an AM of 2 GB, like “job”: 4 apps at once, or 1 while other queues are busy; 3 for one user.",
    ];
    assert_eq!(advice("root.default"), expected);
    assert!(
        advice("root.tiny").iter().any(|line| line.contains("rounds to zero")),
        "{:?}",
        advice("root.tiny")
    );
}

#[test]
fn everything_in_every_case_has_an_explanation() {
    for (name, scenario) in all_cases().into_iter().filter(|case| sim::check(&case.1).config.is_some()) {
        inquire(&scenario, |explainer| {
            let run = explainer.run;
            let apps = run.apps.iter().take(8).map(|app| Selection::App(app.name.clone()));
            let queues = run.queues.iter().map(|queue| Selection::Queue(queue.path.clone()));
            let nodes = run.nodes.iter().take(3).map(|node| Selection::Node(node.name.clone()));
            for subject in
                apps.chain(queues).chain(nodes).chain((0..run.kills.len().min(2) as u32).map(Selection::Kill))
            {
                let sentence = explainer.explain(&subject, run.until_s / 3).unwrap().sentence;
                assert!(sentence.ends_with('.'), "{name}, {subject:?}: {sentence}");
            }
            assert!(!explainer.round(run.until_s / 3).verdicts.is_empty());
            assert!(
                findings(explainer).findings.iter().all(|finding| !finding.explanation.sentence.is_empty()),
                "{name}"
            );
        });
    }
}

#[test]
fn memory_without_vcores_to_go_with_it_is_not_idle_capacity() {
    // Each of two users may hold 4 GB and 4 vcores, and one container more: 5 of 1 vcore, or 2 of 4, which
    // together take all 16 vcores.
    let headlines = |vcores: u32| {
        let stage = json!({ "count": 100, "memory_mb": 1024, "vcores": vcores, "duration_s": 999 });
        let job = |queue| {
            app(
                queue,
                stage.clone(),
                json!({ "queue": queue, "am": { "memory_mb": 1024, "vcores": vcores } }),
            )
        };
        let scenario = scenario(json!({
            "properties": {
                "yarn.scheduler.capacity.resource-calculator": headroom::config::DOMINANT_CALCULATOR,
                "yarn.scheduler.capacity.root.queues": "default,other,idle",
                "yarn.scheduler.capacity.root.default.capacity": "25",
                "yarn.scheduler.capacity.root.other.capacity": "25",
                "yarn.scheduler.capacity.root.idle.capacity": "50",
            },
            "apps": [job("default"), job("other")],
        }));
        found(&scenario).findings.into_iter().map(|finding| finding.headline).collect::<String>()
    };
    assert!(headlines(1).contains("for the user limit of default while 6 GB is idle"));
    assert!(!headlines(4).contains("user limit"), "{}", headlines(4));
}

#[test]
fn the_top_finding_names_the_queue_whose_form_should_open() {
    for (name, queue) in [("lesson-user-limit-stuck", "root.Q4.Q41"), ("user-limit-idle-tenth", "root.main")]
    {
        let scenario = case(name);
        let run = sim::run(&scenario).unwrap();
        assert_eq!(found(&scenario).findings[0].queue(&run).as_deref(), Some(queue));
    }
}
