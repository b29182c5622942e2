//! The report, and answers that are stopped early.

use headroom::analysis::headline::figures;
use headroom::analysis::plan::inquiry::Question;
use headroom::report::Ask;
use headroom::scenario::link;
use headroom::sim;
use headroom::ui::plan::answers::{Answering, Part, Report};

use super::command::headroom;
use super::*;

fn asked() -> Value {
    let forecast = json!({ "months": 2, "growth_percent_per_month": 50 });
    let mut document = one_wave(
        json!({ "forecast": forecast, "drop": { "nodes": 1 }, "trials": 4, "compare_types": ["m5.xlarge"] }),
    );
    (document["name"], document["node_groups"][0]["count"]) = (json!("<script>alert(1)</script>"), json!(3));
    document["apps"] = json!([spark("nightly", 7, 7)]);
    document["apps"][0]["team"] = json!("<img src=x>");
    document
}

#[test]
fn the_report_has_every_answer_first_stands_alone_and_links_to_its_questions() {
    let questions = "drop,forecast,costs,chance,late,queues,size";
    let (status, html) =
        headroom(&["report", "--ask", questions, "--page", "https://example.org/"], &asked());
    let places = [
        "which saves $365 a month",
        "Month 2 needs 5 nodes",
        "per run: ",
        "<svg",
        "What was assumed",
        "How well the replay matched",
    ];
    assert!(status == 0 && places.map(|text| html.find(text).unwrap()).is_sorted());
    assert!(!html.contains("<script") && !html.contains("<img") && html.contains("&lt;img src=x&gt;"));
    let address = html.split("href=\"").nth(1).unwrap().split('"').next().unwrap();
    let link = link::decode(address).unwrap();
    let kinds: Vec<_> = link.view.question.unwrap().parts.into_iter().map(|part| part.kind).collect();
    assert_eq!((link.scenario, kinds.join(",")), (read(&asked()), questions.to_owned()));
}

#[test]
fn every_question_has_an_answer_wherever_it_is_stopped_and_claims_no_proof() {
    for topic in Topic::ALL {
        let answerer = topic.answerer(Arc::new(read(&asked()))).unwrap();
        let mut study = Study::new(answerer.clone());
        for _ in 0..12 {
            let Some(trial) = study.next_trial() else { break };
            let details = answerer.section(&study).details;
            assert!(
                details.last().unwrap().contains("stopped") && !details.concat().contains("Proved"),
                "{details:?}"
            );
            let result = std::iter::repeat_with(answerer.begin(&trial)).flatten().next().unwrap();
            study.record(trial, result);
        }
    }
}

/// The page's report, and the trials that it took.
fn gathered(document: &Value, asks: &[Ask], known: Vec<Arc<Part>>) -> (Report, u32) {
    let (today, mut trials) = (Arc::new(read(document)), 0);
    let mut answering = Answering::new(today.clone(), asks.to_vec(), known).unwrap();
    while let Some((number, trial)) = answering.next_trial() {
        let steps = answering.current().unwrap().clone().trials(today.clone()).unwrap()(&trial);
        answering.record((number, trial), std::iter::repeat_with(steps).flatten().next().unwrap());
        trials += 1;
    }
    (answering.stop(), trials)
}

#[test]
fn the_page_works_an_answer_out_again_only_if_it_no_longer_holds() {
    let (asks, mut document) = ([Ask::Topic(Topic::Drop), Ask::Inquiry(Question::Growth)], asked());
    let (report, _) = gathered(&document, &asks, Vec::new());
    assert!(report.is_whole() && Ask::from_link(&report.link().view.question.unwrap()) == asks);
    assert_eq!(report.parts[0].scenario(&[1]).unwrap().node_groups[0].count, 2);

    document["plan"]["forecast"]["months"] = json!(5);
    assert_eq!(gathered(&document, &asks, report.parts.clone()).1, 0);
    document["plan"]["drop"]["nodes"] = json!(2);
    let (again, _) = gathered(&document, &asks, report.parts.clone());
    assert!(
        again.parts[0].section.headline.starts_with("No:") && Arc::ptr_eq(&again.parts[1], &report.parts[1])
    );
}

#[test]
fn the_headline_figures_are_those_of_the_run() {
    let mut document =
        document(json!({ "goals": [{ "within_s": 400 }, { "app": "second", "done_by_s": 100 }] }));
    (document["duration_s"], document["apps"]) =
        (json!(3600), json!([app("first", 1, 1800), app("second", 1, 10)]));
    let scenario = read(&document);
    let [utilisation, cost, deadlines, _] = figures(&scenario, &sim::run(&scenario).unwrap());
    // Two of four containers are held for half an hour and a little more, and only the first app is late.
    assert!(utilisation.value.starts_with("25."), "{utilisation:?}");
    assert_eq!([cost.value, cost.note, deadlines.value], ["$0.50", "$365 a month", "2 of 3"]);
}

#[test]
fn each_search_has_something_to_say_after_its_first_simulation() {
    let forecast = json!({ "months": 3, "growth_percent_per_month": 10 });
    let mut document = one_wave(json!({ "forecast": forecast, "drop": { "nodes": 1 } }));
    document["apps"].as_array_mut().unwrap().push(spark("job", 2, 4));
    for topic in [Topic::Forecast, Topic::Drop, Topic::Queues, Topic::Tuned, Topic::Size] {
        let answerer = topic.answerer(Arc::new(read(&document))).unwrap();
        let mut study = Study::new(answerer.clone());
        let trial = study.next_trial().unwrap();
        let result = std::iter::repeat_with(answerer.begin(&trial)).flatten().next().unwrap();
        study.record(trial, result);
        let section = answerer.section(&study);
        assert!(
            !study.status().best.is_empty() && section.headline != headroom::report::NO_RESULT,
            "{topic:?}"
        );
        assert!(section.details.iter().any(|detail| detail == headroom::report::STOPPED), "{topic:?}");
        assert!(!section.headline.contains("Order"), "{}", section.headline);
    }
}
