use headroom::scenario::{Place, Scenario, limits};
use headroom::ui::examples;
use serde_json::{Value, json};

use super::{read, sample, sample_with};

fn refusal(pointer: &str, value: Value) -> String {
    read(&sample_with(pointer, value)).unwrap_err().to_string()
}

fn refusal_of_text(text: &str) -> String {
    Scenario::from_json(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn what_is_written_reads_back_the_same() {
    let scenario = read(&sample()).unwrap();
    assert_eq!(Scenario::from_json(scenario.to_json().as_bytes()), Ok(scenario));
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_read_like_a_clean_file() {
    let saved = format!("\u{feff}{:#}\n", sample()).replace('\n', "\r\n");
    assert_eq!(Scenario::from_json(saved.as_bytes()), read(&sample()));
}

#[test]
fn numbers_and_booleans_in_properties_read_as_text() {
    let mut scenario =
        sample_with("/properties", json!({ "a": 50, "b": -1, "c": 0.25, "d": 4.0, "e": true }));
    scenario["changes"] = json!([{ "at_s": 5, "properties": { "a": 60, "b": null } }]);
    let scenario = read(&scenario).unwrap();
    assert_eq!(Vec::from_iter(scenario.properties.values()), ["50", "-1", "0.25", "4.0", "true"]);
    assert_eq!(Vec::from_iter(scenario.changes[0].properties.values()), [&Some("60".to_owned()), &None]);
}

#[test]
fn an_unknown_field_suggests_the_nearest_known_one() {
    let message = refusal("/apps/0/stages/0/duraton_s", json!(5));
    assert!(message.starts_with("apps[0].stages[0].duraton_s: "), "{message}");
    assert!(message.contains("did you mean `duration_s`?"), "{message}");
    assert!(refusal("/node_groups/0/memoryMB", json!(5)).contains("did you mean `memory_mb`?"));
}

#[test]
fn a_wrong_value_is_named_with_its_field_and_line() {
    let message = refusal_of_text("{\n\"version\": 1,\n\"duration_s\": -5}");
    assert!(message.starts_with("duration_s: expected a whole number"), "{message}");
    assert!(message.contains("`-5`") && message.contains("line 3"), "{message}");
}

/// The path and the JSON pointer of each value inside `value`.
fn places_in(value: &Value, path: &str, pointer: &str) -> Vec<(String, String)> {
    let inner: Vec<(String, String, &Value)> = match value {
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| (format!(".{key}"), key.replace('/', "~1"), value)).collect()
        }
        Value::Array(items) => {
            (0..).zip(items).map(|(index, item)| (format!("[{index}]"), format!("{index}"), item)).collect()
        }
        _ => Vec::new(),
    };
    let mut places = Vec::new();
    for (step, name, value) in inner {
        let (path, pointer) = (format!("{path}{step}"), format!("{pointer}/{name}"));
        places.extend(places_in(value, &path, &pointer));
        places.push((path[1..].to_owned(), pointer));
    }
    places
}

#[test]
fn a_wrong_value_anywhere_is_named_by_its_path_however_the_file_is_laid_out() {
    let mut refused = 0;
    for example in examples::ALL.iter().filter(|example| example.name != examples::WEEK.name) {
        let whole = serde_json::to_value(example.scenario()).unwrap();
        for (path, pointer) in places_in(&whole, "", "") {
            for wrong in [json!("?"), json!(-1.5), json!(true), json!({}), json!([])] {
                let mut scenario = whole.clone();
                *scenario.pointer_mut(&pointer).unwrap() = wrong;
                for text in [scenario.to_string(), format!("{scenario:#}")] {
                    if let Err(problem) = headroom::scenario::parse::<Scenario>(text.as_bytes()) {
                        assert_eq!(problem.place, Place::Field(path.clone()), "{problem}");
                        refused += 1;
                    }
                }
            }
        }
    }
    assert!(refused > 1000, "{refused}");
}

#[test]
fn a_missing_field_a_refused_text_and_broken_syntax_are_named_by_their_paths() {
    let cases = [
        (r#"{"apps": [{"am": {"vcores": 1}}]}"#, "apps[0].am: missing field `memory_mb`"),
        (r#"{"plan": {"goals": [{"deadline": "25:00"}]}}"#, "plan.goals[0].deadline: a time of day"),
        (
            r#"{"plan": {"goals": [{"deadline": "25:00", "app": "a"}]}}"#,
            "plan.goals[0].deadline: a time of day",
        ),
        (r#"{"apps": [{"name": "a" "user": "b"}]}"#, "apps[0]: not valid JSON"),
        (r#"{"apps": [{"name": nope}]}"#, "apps[0].name: not valid JSON"),
        (r#"{"apps": [{"name": "a", "user": "b"#, "apps[0].user: the JSON ends too early"),
    ];
    for (text, start) in cases {
        let message = refusal_of_text(text);
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn broken_json_is_told_from_a_file_that_is_cut_off_or_is_no_json() {
    let whole = sample().to_string();
    assert!(refusal_of_text(&whole[..whole.len() / 2]).contains("cut off"));
    assert!(refusal_of_text("{\"version\": 1,}").contains("trailing comma"));
    assert!(refusal_of_text(&format!("{whole} more")).contains("trailing characters"));
    assert!(refusal_of_text("<configuration/>").contains("not a scenario"));
    assert!(refusal_of_text(" \n").contains("empty"));
}

#[test]
fn a_newer_version_is_said_to_be_so_whatever_its_fields() {
    assert!(refusal("/version", json!(2)).contains("needs a newer Headroom"));
    assert!(refusal_of_text(r#"{"galaxies": [], "version": 2}"#).contains("needs a newer Headroom"));
}

#[test]
fn each_limit_is_taken_and_one_more_is_refused_by_name() {
    let series = |count: u32| json!({ "count": count, "every_s": 1 });
    let queues = |count: u32| json!(Vec::from_iter((0..count).map(|number| format!("q{number}"))).join(","));
    let cases = [
        ("/node_groups/0/count", json!(20_000), json!(20_001), "limit of 20,000"),
        ("/duration_s", json!(31 * 86_400), json!(31 * 86_400 + 1), "31 days"),
        ("/apps/0/repeat", series(1_000_000), series(1_000_001), "limit of 1,000,000"),
        ("/properties/yarn.scheduler.capacity.root.queues", queues(5000), queues(5001), "limit of 5,000"),
        ("/properties", nested(32), nested(33), "limit of 32"),
    ];
    for (pointer, most, too_many, limit) in cases {
        assert!(read(&sample_with(pointer, most)).is_ok(), "{pointer}");
        assert!(refusal(pointer, too_many).contains(limit), "{pointer}");
    }
    assert!(refusal("/changes", json!([{ "at_s": 1, "properties": nested(33) }])).contains("limit of 32"));
    assert!(limits::check_file(256 << 20).is_ok());
    assert!(limits::check_file((256 << 20) + 1).unwrap_err().message.contains("256 MB"));
}

fn nested(depth: usize) -> Value {
    (0..depth)
        .map(|level| (format!("yarn.scheduler.capacity.root{}.queues", ".q".repeat(level)), "q"))
        .collect()
}
