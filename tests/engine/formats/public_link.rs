//! Host names and secrets that are typed into a scenario stay out of its links.

use headroom::formats::export::{self, Format};
use headroom::formats::public_link::{encode, has_private_words};
use headroom::scenario::Scenario;
use headroom::scenario::link::{self, Link};
use headroom::sim;
use serde_json::{Value, json};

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

/// One queue, with the `fields` of a scenario on top.
fn small(fields: Value) -> Scenario {
    let mut scenario = json!({"version": 1, "duration_s": 120, "apps": [], "properties": {},
        "node_groups": [{"name": "worker", "count": 2, "memory_mb": 16384, "vcores": 8}]});
    scenario.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    scenario["properties"]["yarn.scheduler.capacity.root.queues"] = json!("default");
    scenario["properties"]["yarn.scheduler.capacity.root.default.capacity"] = json!("100");
    Scenario::from_json(scenario.to_string().as_bytes()).unwrap()
}

fn through_a_link(scenario: &Scenario) -> Scenario {
    link::decode(&encode(&scenario.clone().into()).unwrap()).unwrap().scenario
}

#[test]
fn the_properties_of_frameworks_and_the_values_of_a_lesson_lose_only_hosts_and_secrets() {
    let kept = json!({
        "spark.executor.memory": "4g",
        "spark.executor.resource.token.amount": "1",
        "spark.yarn.resourceGpuDeviceName": "nvidia.com/gpu",
        "spark.yarn.executor.nodeLabelExpression": "gpu.local",
        "spark.authenticate.secret.enabled": "true",
    });
    let mut spark = kept.clone();
    spark["spark.driver.host"] = json!("edge7");
    spark["spark.executor.extraJavaOptions"] = json!("-Xss4m -Djavax.net.ssl.trustStorePassword=hunter2");
    let own = small(json!({
        "properties": {
            "yarn.scheduler.capacity.root.default.password": "hunter2",
            "yarn.scheduler.capacity.mapping-rule-json-file": "hdfs://nn.example.com/rules.json",
        },
        "spark_defaults": {"spark.eventLog.dir": "hdfs://nn.example.com/logs"},
        "mapred_site": {"mapreduce.map.java.opts": "-Dproxy=edge7.example.com -Xmx3g"},
        "apps": [
            {"name": "a", "user": "ann", "spark": {"properties": spark, "stages": []}},
            {"name": "b", "user": "ann", "tez": {"properties": {"hive.metastore.uris": "thrift://edge7:9083"}}},
            {"name": "c", "user": "ann", "flink": {"properties": {"s3.secret-key": "hunter2"}}},
        ],
        "lesson": {"steps": [{"title": "One", "setup": {
            ACL: "hive/edge7.example.com@EXAMPLE.COM",
            "apps[0].spark.properties": {"spark.ssl.keyPassword": "hunter2"},
        }}]},
    }));
    let public = through_a_link(&own);
    let json = public.to_json().to_lowercase();
    for word in ["example.com", "edge7", "hunter2"] {
        assert!(!json.contains(word), "{word} is in {json}");
    }
    for (key, value) in kept.as_object().unwrap() {
        assert_eq!(public.apps[0].properties().unwrap()[key], value.as_str().unwrap());
    }
    assert!(public.mapred_site["mapreduce.map.java.opts"].ends_with(" -Xmx3g"));
    assert!(!has_private_words(&public));
}

#[test]
fn a_link_keeps_the_variables_and_the_users_that_the_run_depends_on() {
    let hive = "hive/edge1.example.com@EXAMPLE.COM";
    let file = r#"<allocations><user name="ann@example.com"><maxRunningApps>1</maxRunningApps></user></allocations>"#;
    let app = |name: &str, user: &str| json!({"name": name, "user": user, "am": {"memory_mb": 1024}});
    let own = small(json!({
        "properties": {
            "yarn.scheduler.capacity.root.default.maximum-capacity": "${auth.share}",
            "auth.share": "${key.accounts}",
            "key.accounts": "100",
            ACL: format!("{hive},oozie/edge2.example.com@EXAMPLE.COM"),
        },
        "fair_scheduler_xml": file,
        "apps": [app("a", hive), app("b", "ann@example.com")],
    }));
    let mut expected = own.clone();
    expected.properties.insert(ACL.to_owned(), format!("{hive},oozie/[hidden]"));
    assert_eq!(through_a_link(&own), expected);
    assert!(sim::run(&expected).is_ok());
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
