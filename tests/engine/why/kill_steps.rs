//! Preemption step by step, against Hadoop's logs.

use std::fs;

use headroom::analysis::why::{Explainer, KillSteps, Phase, RoundPicture, Sign};
use headroom::scenario::Scenario;
use serde_json::json;

use super::{case, in_tests, inquire};
use crate::generated;

/// The second, event, app and node of a line in Hadoop's log.
type Line = (u32, String, String, String);

fn log(text: &str) -> Vec<Line> {
    let lines = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap);
    lines
        .map(|line| (line[0].parse().unwrap(), line[1].to_owned(), line[2].to_owned(), line[3].to_owned()))
        .collect()
}

/// The app and node of each container in the picture that has such a sign, in order.
fn signed(picture: &RoundPicture, is_so: impl Fn(Sign) -> bool) -> Vec<(String, String)> {
    let tags = picture.tags.iter().filter(|tag| is_so(tag.sign)).map(|tag| {
        let node = &picture.map.nodes[tag.node];
        (picture.map.holders[node.2[tag.piece].1].1.clone(), node.0.clone())
    });
    let mut found = Vec::from_iter(tags);
    found.sort();
    found
}

fn picture(explainer: &mut Explainer, steps: &KillSteps, at_s: u32) -> RoundPicture {
    explainer.round_picture(at_s, Some(steps)).unwrap()
}

/// Checks the steps of a scenario's first `most` seconds with kills.
fn assert_steps_agree(name: &str, scenario: &Scenario, log: &[Line], most: usize) {
    let is_logged = |event: &str, (from_s, to_s), (app, node): &(String, String)| {
        log.iter().any(|line| {
            (from_s..=to_s).contains(&line.0) && (&*line.1, &line.2, &line.3) == (event, app, node)
        })
    };
    let mut seconds = Vec::from_iter(log.iter().filter(|line| line.1 == "preempted").map(|line| line.0));
    seconds.dedup();
    inquire(scenario, |explainer| {
        for (place, &kill_s) in seconds.iter().enumerate().take(most) {
            let steps = explainer.kill_steps(kill_s).unwrap();
            assert_eq!((steps.kill_s, steps.later_s), (kill_s, seconds.get(place + 1).copied()), "{name}");
            let stops = steps.stops();
            assert!(stops.is_sorted() && stops[0].1 == Phase::Shares, "{name}: {stops:?}");
            // One that was marked as a reservation may have had no room to be drawn in.
            let had_started = explainer.run.kills_at(kill_s).all(|kill| kill.started_s <= steps.marked_s);
            if steps.marked_s < kill_s && had_started {
                let is_marked = |sign| matches!(sign, Sign::Marked { .. } | Sign::Killable);
                let marked = signed(&picture(explainer, &steps, steps.marked_s), is_marked);
                assert!(marked.iter().any(|it| is_logged("preempted", (kill_s, kill_s), it)), "{name}");
            }
            let killed = signed(&picture(explainer, &steps, kill_s), |sign| sign == Sign::Killed);
            assert!(
                killed.iter().all(|it| is_logged("preempted", (kill_s.saturating_sub(5), kill_s), it)),
                "{name}"
            );
            let granted =
                signed(&picture(explainer, &steps, steps.handover_s), |sign| sign == Sign::Successor);
            assert!(granted.iter().all(|it| is_logged("allocated", (kill_s, u32::MAX), it)), "{name}");
        }
    });
}

#[test]
fn the_steps_agree_with_hadoops_logs_under_both_schedulers() {
    for folder in ["cases", "fair"] {
        let files = fs::read_dir(in_tests(folder)).unwrap().map(|entry| entry.unwrap().path());
        let logs = files.filter(|path| path.extension().is_some_and(|end| end == "csv"));
        let mut logs = Vec::from_iter(logs.map(|path| (fs::read_to_string(&path).unwrap(), path)));
        logs.retain(|(text, _)| text.contains(",preempted,"));
        assert!(logs.len() >= 2);
        for (text, path) in logs {
            let scenario = Scenario::from_json(&fs::read(path.with_extension("json")).unwrap()).unwrap();
            assert_steps_agree(&path.display().to_string(), &scenario, &log(&text), 3);
        }
    }
}

#[test]
fn the_steps_agree_with_hadoops_logs_of_generated_scenarios_lazy_ones_too() {
    let mut lazy = 0;
    for case in generated::read("cases").into_iter().filter(|case| case.log.contains(",preempted,")) {
        let scenario = case.scenario();
        lazy += usize::from(scenario.properties.keys().any(|key| key.ends_with("lazy-preemption-enabled")));
        assert_steps_agree(&case.name, &scenario, &log(&case.log), 1);
    }
    assert!(lazy > 0);
}

#[test]
fn a_kill_is_followed_from_the_ideal_shares_to_the_app_that_gets_the_room() {
    let name = "lesson-user-limit-fixed";
    let log = log(&fs::read_to_string(in_tests(&format!("cases/{name}.csv"))).unwrap());
    let kill_s = log.iter().find(|line| line.1 == "preempted").unwrap().0;
    let mut killed = Vec::from_iter(
        log.iter()
            .filter(|line| line.0 == kill_s && line.1 == "preempted")
            .map(|line| (line.2.clone(), line.3.clone())),
    );
    killed.sort();
    let next = log.iter().find(|line| line.0 > kill_s && line.1 == "allocated").unwrap();
    inquire(&case(name), |explainer| {
        let steps = explainer.kill_steps(0).unwrap();
        // By default a container waits 15 s, and a round runs every 3 s.
        let before_kill: Vec<_> =
            steps.stops().iter().filter_map(|stop| kill_s.checked_sub(stop.0)).collect();
        assert_eq!(before_kill, [15, 15, 12, 9, 6, 3, 0]);
        let marks = picture(explainer, &steps, kill_s - 15);
        assert_eq!(marks.resources.len(), 1, "the default calculator counts only memory");
        assert!(marks.resources[0].bars.iter().any(|bar| Some(bar.used) > bar.share));
        assert!(marks.resources[0].bars.iter().any(|bar| Some(bar.used) < bar.share));
        let due = signed(&picture(explainer, &steps, kill_s - 4), |sign| {
            matches!(sign, Sign::Marked { due_in_s: Some(4), .. })
        });
        assert_eq!(due, killed);
        assert_eq!(signed(&picture(explainer, &steps, kill_s), |sign| sign == Sign::Killed), killed);
        let granted = signed(&picture(explainer, &steps, steps.handover_s), |sign| sign == Sign::Successor);
        assert_eq!((granted.len(), steps.handover_s), (killed.len(), next.0));
        assert!(steps.text((next.0, Phase::Handover)).contains(&format!("to “{}”", next.2)));
    });
}

#[test]
fn a_kill_for_vcores_shows_the_shares_of_vcores() {
    // Each task takes 1 GB and 4 vcores of 100 GB and 80 vcores, so only vcores run out.
    let job = |name: &str, submit_s: u32| {
        json!({"name": name, "user": name, "queue": name, "submit_s": submit_s, "am": {"memory_mb": 1024, "vcores": 4},
            "stages": [{"count": 50, "memory_mb": 1024, "vcores": 4, "duration_s": 900}]})
    };
    let scenario = json!({"version": 1, "duration_s": 200, "apps": [job("a", 0), job("b", 30)],
    "node_groups": [{"name": "worker", "count": 10, "memory_mb": 10240, "vcores": 8}],
    "properties": {
        "yarn.scheduler.capacity.resource-calculator": "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
        "yarn.resourcemanager.scheduler.monitor.enable": "true",
        "yarn.scheduler.capacity.root.queues": "a,b",
        "yarn.scheduler.capacity.root.a.capacity": "50",
        "yarn.scheduler.capacity.root.a.user-limit-factor": "2",
        "yarn.scheduler.capacity.root.b.capacity": "50",
    }});
    inquire(&Scenario::from_json(scenario.to_string().as_bytes()).unwrap(), |explainer| {
        let steps = explainer.kill_steps(0).unwrap();
        let resources = picture(explainer, &steps, steps.marked_s).resources;
        let of_a = resources.iter().map(|it| (&*it.name, it.bars[0].used, it.bars[0].guarantee, it.whole));
        let expected = [("memory", 20 * 1024, Some(50 * 1024), 100 * 1024), ("vcores", 80, Some(40), 80)];
        assert_eq!(Vec::from_iter(of_a), expected);
    });
}

#[test]
fn a_run_without_kills_has_no_steps_and_no_countdown_that_never_ends() {
    inquire(&case("lesson-user-limit-stuck"), |explainer| assert_eq!(explainer.kill_steps(0), None));
    inquire(&case("user-limit-idle-tenth"), |explainer| assert_eq!(explainer.round_picture(50, None), None));
    inquire(&case("equal-queues-stay-uneven-balancing"), |explainer| {
        let tags = explainer.round_picture(explainer.run.until_s / 2, None).unwrap().tags;
        assert!(
            !tags.is_empty()
                && tags.iter().all(|tag| matches!(tag.sign, Sign::Marked { due_in_s: None, .. }))
        );
    });
}
