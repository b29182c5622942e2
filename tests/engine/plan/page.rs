//! The planner's page without its browser: studies, answers, pictures, and edits that a plan must follow.

use headroom::analysis::plan::inquiry::{Inquiry, Question};
use headroom::editing;
use headroom::ui::editors::{pools, work};
use headroom::ui::plan::answer::Answer;
use headroom::ui::plan::chart::{Chart, Metric};
use headroom::ui::plan::search::PlanSearch;
use headroom::ui::plan::settings::{suggestions, values};
use headroom::{analysis::plan, sim, ui::examples};

use super::*;

fn study(document: &Value, question: Question) -> PlanSearch {
    PlanSearch::new(Inquiry::new(Arc::new(read(document)), question).unwrap())
}

/// Runs a study as `workers` would, of which the last to begin always ends first.
fn answered(document: &Value, question: Question, workers: usize) -> Answer {
    let mut study = study(document, question);
    while !study.is_done() {
        let trials: Vec<_> = (0..workers).filter_map(|_| study.next_trial()).collect();
        for (number, trial) in trials.into_iter().rev() {
            let scenario = study.inquiry.scenario(&trial.candidate).unwrap();
            study.record(number, plan::assess(scenario, trial.may_give_up));
        }
    }
    Answer::new(study)
}

fn sweep(axes: &[(&str, &str)]) -> Question {
    Question::Sweep(
        axes.iter().map(|(name, typed)| (name.to_string(), values(name, typed).unwrap())).collect(),
    )
}

#[test]
fn the_answer_is_the_same_whichever_worker_ends_first() {
    let document = one_wave(json!({ "owned": { "worker": 1 } }));
    let [alone, crowd] = [1, 7].map(|workers| answered(&document, Question::Cheapest, workers));
    let rows = |answer: &Answer| answer.rows.iter().map(|row| row.assessment.clone()).collect::<Vec<_>>();
    assert_eq!(rows(&alone), rows(&crowd));
    assert_eq!(crowd.verdict.headline, "worker: 2 × 4 GB (add 1 to the 1 owned), for $365 more a month.");
    assert!(crowd.verdict.details[0].starts_with("Proved"));
    let link = crowd.link();
    assert_eq!((link.scenario.node_groups[0].count, link.pinned), (2, Some(read(&document))));
}

#[test]
fn a_search_that_is_stopped_claims_no_proof() {
    let mut study = study(&one_wave(json!({})), Question::Cheapest);
    for _ in 0..3 {
        let (number, trial) = study.next_trial().unwrap();
        study.record(number, plan::assess(study.inquiry.scenario(&trial.candidate).unwrap(), false));
    }
    let answer = Answer::new(study);
    // Asked again, the question would have another answer than the plan that the link opens.
    assert_eq!((answer.link().view.question, answer.link().pinned.is_some()), (None, true));
    let details = answer.verdict.details;
    assert!(details[0].starts_with("This is the best plan that was found"), "{details:?}");
}

#[test]
fn the_headline_says_when_the_charts_are_of_another_cluster() {
    let answer = answered(&one_wave(json!({})), Question::Cheapest, 2);
    let caption = |row: usize| answer.caption(&answer.scenario(&answer.rows[row]).unwrap());
    assert_eq!(caption(0), None);
    assert_eq!(caption(1).unwrap(), "The charts below show another candidate, with worker: 3 × 4 GB.");
    assert_eq!(answer.caption(&answer.inquiry.today).unwrap(), "The charts below show today's cluster.");
}

#[test]
fn nodes_without_a_price_are_never_said_to_cost_nothing() {
    let mut document = one_wave(json!({}));
    document["node_groups"][0]["price_per_hour"] = Value::Null;
    let details = answered(&document, Question::Types, 2).verdict.details;
    assert_eq!(details[1], "Today's nodes cost an unknown amount a month, and miss a goal.");

    let mut document = one_wave(json!({}));
    document["node_groups"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "name": "old", "count": 1, "memory_mb": 4096 }));
    assert!(answered(&document, Question::Cheapest, 2).verdict.headline.ends_with("for over $365 a month."));
}

#[test]
fn without_a_plan_the_nearest_says_which_goal_fails() {
    let answer = answered(&one_wave(json!({ "counts": { "worker": [0, 1] } })), Question::Cheapest, 2);
    assert_eq!(answer.verdict.headline, "No candidate meets the goals.");
    assert!(answer.verdict.details[1].starts_with("The closest: the goal “nightly done by 0:02:30”"));
    assert!(
        answer.verdict.details[1].contains("The main reason for waiting"),
        "{}",
        answer.verdict.details[1]
    );
}

#[test]
fn nothing_cheaper_beats_a_mark_on_the_frontier() {
    let answer = answered(&one_wave(json!({})), Question::Cheapest, 2);
    let marks = Chart::new(&answer, Metric::new(&answer, 0)).marks;
    let frontier: Vec<_> = marks.iter().filter(|mark| mark.is_on_line).collect();
    let costs: Vec<_> = frontier.iter().map(|mark| answer.rows[mark.row].cost_per_month()).collect();
    assert_eq!(costs[..2], [365.0, 730.0]);
    assert!(frontier.iter().all(|best| marks.iter().all(|mark| mark.x > best.x || mark.y >= best.y)));
}

#[test]
fn a_case_of_growth_or_loss_opens_with_it() {
    // Three nodes hold an ApplicationMaster and 11 tasks: 7 × 1.5 rounds up to 11, and 7 × 1.75 to 13.
    let mut document = one_wave(json!({}));
    document["node_groups"][0]["count"] = json!(3);
    let growth = answered(&document, Question::Growth, 2);
    assert_eq!(growth.verdict.headline, "The goals are met up to +50%, and one is missed at +75%.");
    assert_eq!(growth.scenario(&growth.rows[7]).unwrap().apps[0].stages[0].count, 13);

    let losses = answered(&document, Question::Losses, 2);
    let two_down = losses.scenario(&losses.rows[2]).unwrap();
    let run = sim::run(&two_down).unwrap();
    assert_eq!(run.nodes.iter().filter(|node| node.live.at(600)).count(), 1);
    assert!(!plan::judge(&two_down, &run)[0].is_met);
}

#[test]
fn a_sweep_runs_each_pair_of_values() {
    let axes = [("node_groups[0].count", "1 to 3"), ("apps[0].stages[0].count", "3, 7, 11")];
    let answer = answered(&one_wave(json!({})), sweep(&axes), 4);
    let met: Vec<_> = answer.rows.iter().map(|row| row.assessment.is_met).collect();
    assert_eq!(met, [true, true, true, false, true, true, false, false, true]);
}

#[test]
fn a_sweep_that_could_change_nothing_is_refused() {
    let names = [
        "yarn.scheduler.minimum-alocation-mb",
        "yarn.scheduler.capacity.root.elt.user-limit-factor",
        "node_groups[4].count",
        "apps[0].colour",
    ];
    for name in names {
        assert!(
            Inquiry::new(Arc::new(read(&one_wave(json!({})))), sweep(&[(name, "1, 2")])).is_err(),
            "{name}"
        );
    }
}

#[test]
fn every_offered_setting_can_be_swept() {
    for example in examples::ALL {
        let mut scenario = example.scenario();
        scenario.plan = read(&document(json!({ "goals": [{ "no_failures": true }] }))).plan;
        let scenario = Arc::new(scenario);
        for suggestion in suggestions(&scenario) {
            let refusal =
                Inquiry::new(scenario.clone(), sweep(&[(&suggestion.name, &suggestion.values)])).err();
            assert_eq!(refusal, None, "{}", suggestion.name);
        }
    }
}

#[test]
fn values_are_lists_and_ranges() {
    assert_eq!(
        values("any", "1, 0.1 to 0.3 by 0.1,[memory=1,vcores=2]").unwrap(),
        ["1", "0.1", "0.2", "0.3", "[memory=1,vcores=2]"]
    );
    for bad in ["", "3 to 1", "1 to 2 by 0", "1 to", "0 to 1e300", "1 to inf"] {
        assert!(values("any", bad).is_err(), "{bad}");
    }
}

#[test]
fn a_plan_follows_renames_and_removals() {
    let plan = |pool: &str, app: &str, queue: &str| {
        json!({
            "goals": [{ "app": app, "queue": queue, "done_by_s": 150 }],
            "owned": { pool: 1 }, "counts": { pool: [1, 8] }, "group_down": pool, "growth": { queue: 2 },
            "properties": { format!("yarn.scheduler.capacity.root.{queue}.user-limit-factor"): ["1", "2"] },
        })
    };
    let mut before = document(plan("worker", "nightly", "etl"));
    before["properties"]["yarn.scheduler.capacity.root.queues"] = json!("etl,spare");
    let mut scenario = read(&before);
    pools::edits::rename(&mut scenario, 0, "core");
    work::edits::rename_or_remove(&mut scenario, 0, Some("daily"));
    editing::rename(&mut scenario, "root.etl", "batch").unwrap();
    assert_eq!(scenario.plan, read(&document(plan("core", "daily", "batch"))).plan);

    pools::edits::remove(&mut scenario, 0);
    editing::remove(&mut scenario, "root.batch").unwrap();
    work::edits::rename_or_remove(&mut scenario, 0, None);
    assert_eq!(scenario.plan, Some(Default::default()));
}
