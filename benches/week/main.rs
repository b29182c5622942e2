//! Times one run of the example week, part by part. With the argument `loop`, it repeats a planner's run for a profiler.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use headroom::analysis::plan::chance::TrialRun;
use headroom::analysis::plan::lateness;
use headroom::analysis::plan::{assess, judge};
use headroom::scenario::{DAY_S, Scenario, Variation};
use headroom::sim::{self, Simulation};
use headroom::ui::examples::WEEK;

const REPEATS: usize = 5;
const PROFILED_RUNS: usize = 30;

fn main() {
    // `cargo test --benches` passes no `--bench`.
    if !std::env::args().any(|arg| arg == "--bench") {
        return;
    }
    let week = Arc::new(WEEK.scenario());
    if std::env::args().any(|arg| arg == "loop") {
        return (0..PROFILED_RUNS).for_each(|_| _ = black_box(assess((*week).clone(), true)));
    }
    let run = sim::run(&week).expect("the example runs");
    assert!(judge(&week, &run).iter().all(|result| result.is_met), "the example meets its deadlines");
    println!("{} jobs, {} apps, {} containers", week.apps.len(), run.apps.len(), run.containers);

    let start = |scenario: &Arc<Scenario>| Simulation::new(scenario.clone()).expect("the example runs");
    let bare_s = best_s(&|| start(&week).run_to_end(&mut ()));
    let month = Arc::new(Scenario { duration_s: 28 * DAY_S, ..(*week).clone() });
    let varied = Scenario { variation: Variation::SUGGESTED, ..(*week).clone() };
    let parts: [(&str, &dyn Fn()); 7] = [
        ("Checks and timetable", &|| _ = black_box(start(&week))),
        ("Recorded, with reasons", &|| _ = black_box(sim::run(&week))),
        ("Judging its goals", &|| _ = black_box(judge(&week, &run))),
        ("As the planner runs it", &|| _ = black_box(assess((*week).clone(), true))),
        ("One trial with variation", &|| _ = black_box(TrialRun::new(&varied, 0).map(TrialRun::finish))),
        ("Why one run was late", &|| _ = black_box(lateness::explain(&week, &run, "export_requests"))),
        ("Four weeks, unrecorded", &|| start(&month).run_to_end(&mut ())),
    ];
    let each_us = bare_s * 1e6 / run.containers as f64;
    println!("{:26} {:7.1} ms, {each_us:.2} µs for each container", "Unrecorded", bare_s * 1e3);
    for (name, part) in parts {
        let time_s = best_s(part);
        println!("{name:26} {:7.1} ms, {:.2} times that", time_s * 1e3, time_s / bare_s);
    }
}

fn best_s(work: &dyn Fn()) -> f64 {
    let timed = |_| {
        let began = Instant::now();
        work();
        began.elapsed().as_secs_f64()
    };
    (0..REPEATS).map(timed).fold(f64::INFINITY, f64::min)
}
