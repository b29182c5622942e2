//! Host names and secrets that are typed into a scenario stay out of its links.

use headroom::formats::export::{self, Format};
use headroom::formats::public_link::{encode, has_private_words};
use headroom::scenario::Scenario;
use headroom::scenario::link::{self, Link};
use serde_json::json;

const ACL: &str = "yarn.scheduler.capacity.root.default.acl_submit_applications";

fn with_hosts() -> Scenario {
    let scenario = json!({
        "version": 1,
        "duration_s": 60,
        "properties": {
            "yarn.scheduler.capacity.root.queues": "default",
            "yarn.scheduler.capacity.root.default.capacity": "100",
            ACL: "ann,hive/edge1.example.com@EXAMPLE.COM staff",
            "yarn.resourcemanager.hostname": "master7",
            "ssl.server.keystore.password": "hunter2",
            "yarn.log-aggregation-enable": "true",
        },
        "fair_scheduler_xml": "<allocations><!-- from rm1.example.com --><queue name=\"etl\"/></allocations>",
        "changes": [{"at_s": 5, "properties": {ACL: "oozie/edge2.example.com@EXAMPLE.COM"}}],
        "node_groups": [{
            "name": "worker", "count": 1, "memory_mb": 8192,
            "properties": {"yarn.nodemanager.address": "nm1.example.com:8041"},
        }],
        "apps": [],
    });
    Scenario::from_json(scenario.to_string().as_bytes()).unwrap()
}

#[test]
fn neither_the_scenario_nor_the_pinned_one_brings_a_host_or_a_secret_into_a_link() {
    let own = Link { pinned: Some(with_hosts()), ..with_hosts().into() };
    let public = link::decode(&encode(&own).unwrap()).unwrap();
    let json = serde_json::to_string(&public).unwrap().to_lowercase();
    for word in ["example.com", "master7", "hunter2"] {
        assert!(!json.contains(word), "{word} is in {json}");
    }
    let Scenario { properties, fair_scheduler_xml, .. } = &public.scenario;
    assert_eq!(properties[ACL], "ann,hive/[hidden] staff");
    assert_eq!(properties["yarn.log-aggregation-enable"], "true");
    assert_eq!(
        fair_scheduler_xml.as_deref(),
        Some("<allocations><!-- from [hidden] --><queue name=\"etl\"/></allocations>")
    );
    assert!(has_private_words(&own.scenario) && !has_private_words(&public.scenario));
}

#[test]
fn an_export_of_what_a_link_held_warns_of_the_hidden_words() {
    let public = link::decode(&encode(&with_hosts().into()).unwrap()).unwrap().scenario;
    let problems = export::export(&public, Format::CapacityScheduler).unwrap().problems;
    assert!(problems.iter().any(|problem| problem.message.contains("[hidden]")), "{problems:?}");
}

#[test]
fn the_links_of_the_cases_and_of_version_1_lose_nothing() {
    for folder in ["cases", "fair", "frozen"] {
        for entry in std::fs::read_dir(format!("{}/tests/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "json") {
                let scenario = Scenario::from_json(&std::fs::read(&path).unwrap()).unwrap();
                assert!(!has_private_words(&scenario), "{}", path.display());
            }
        }
    }
}
