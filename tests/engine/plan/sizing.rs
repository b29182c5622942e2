//! The cheapest cluster for one job.

use std::process::Command;

use headroom::analysis::plan;
use headroom::analysis::plan::sizing::{Sizer, run_s};

use super::command::headroom;
use super::*;

/// The exit status and the JSON of `headroom size` on a `spark-submit` line.
fn size(line: &str, args: &str) -> (i32, Value) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, line).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_headroom"));
    let output = command.args(["size", "--json"]).args(args.split(' ')).arg(file.path()).output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap_or_default())
}

const LINE: &str = "spark-submit --deploy-mode cluster --class a.Job --num-executors 4 --executor-cores 2 --executor-memory 4g \
    --conf 'spark.sql.session.timeZone=a b' job.jar --day $DAY > out.log";

#[test]
fn the_cheapest_plan_is_that_of_trying_everything() {
    for (within_s, stages) in [
        (400, json!([{ "count": 24, "duration_s": 100 }])),
        (
            330,
            json!([{ "count": 20, "duration_s": 60, "task_times_ms": "19x100 400" }, { "count": 6, "duration_s": 30, "pause_s": 20 }]),
        ),
    ] {
        let size = json!({ "within_s": within_s, "spot_losses_per_hour": 0 });
        let mut document = document(json!({ "size": size, "compare_types": ["m5.xlarge", "c5.2xlarge"] }));
        document["platform"] = json!("emr-6.15.0");
        document["apps"] = json!([spark("job", 2, 1)]);
        document["apps"][0]["spark"]["stages"] = stages;
        document["apps"][0]["spark"]["properties"] =
            json!({ "spark.executor.memory": "4g", "spark.executor.cores": "2" });
        let sizer = Arc::new(Sizer::new(Arc::new(read(&document))).unwrap());
        let offers = sizer.offers(&mut finished(sizer.clone()).results());
        for has_spot in [false, true] {
            let costs = sizer.rentals().filter(|rental| rental.has_spot == has_spot).filter_map(|rental| {
                let tried = plan::assess(sizer.scenario(&sizer.candidate(rental)), true);
                Some(sizer.cost(rental, run_s(&tried).filter(|_| tried.is_met)?.into()))
            });
            let found = offers.plans.iter().find(|offer| offer.rental.has_spot == has_spot).unwrap();
            assert!((found.cost_per_run - costs.reduce(f64::min).unwrap()).abs() < 1e-6);
        }
        assert!(offers.is_proved);
    }
}

#[test]
fn a_run_pays_for_start_up_the_fee_and_the_primary_node_and_its_command_gives_its_executors() {
    let (status, answer) = size(
        LINE,
        "--takes 40m --within 30m --platform emr-6.15.0 --types m5.xlarge --spot-discount 0 --startup 6m",
    );
    let best = &answer["plans"][0];
    let (nodes, run_s) = (best["nodes"].as_f64().unwrap(), best["run_s"].as_f64().unwrap());
    // An m5.xlarge costs $0.192 an hour, and EMR a quarter of that.
    let cost = (nodes + 1.0) * 0.24 * (360.0 + run_s) / 3600.0;
    assert!(
        status == 0 && run_s <= 1800.0 && (best["cost_per_run"].as_f64().unwrap() - cost).abs() < 1e-5,
        "{best}"
    );
    // Four executors of two cores were busy for 40 minutes, though EMR's dynamic allocation would fill any nodes.
    assert_eq!(best["scenario"]["apps"][0]["spark"]["stages"][0]["count"], 4 * 2 * 10);
    let (status, run) = headroom(&["run", "--json"], &best["scenario"]);
    assert_eq!(
        (status, serde_json::from_str::<Value>(&run).unwrap()["apps"][0]["end_s"].as_f64()),
        (0, Some(run_s))
    );

    let command = best["command"].as_str().unwrap();
    assert!(command.contains(&format!("--num-executors {} ", best["executors"])), "{command}");
    assert!(command.contains("--conf spark.dynamicAllocation.enabled=false"), "{command}");
    assert!(
        command.ends_with("--class a.Job --conf 'spark.sql.session.timeZone=a b' job.jar --day $DAY"),
        "{command}"
    );
    assert!(!best["scenario"].to_string().contains("timeZone"));
}

#[test]
fn it_refuses_to_guess_a_run_time_and_says_when_no_cluster_is_quick_enough() {
    assert_eq!(size(LINE, "--within 30m").0, 1);
    assert_eq!(
        size("spark-submit --executor-memory 16g job.py", "--takes 2m --within 1m --platform emr").0,
        1
    );
    // Its work is fitted as ten waves, so no task takes less than a tenth of 40 minutes.
    let (status, answer) = size(LINE, "--takes 40m --within 2m --types m5.xlarge");
    assert_eq!(
        (status, &answer["plans"], &answer["summary"]),
        (3, &json!([]), &json!("No cluster finishes Job within 2 min."))
    );
}

#[test]
fn a_job_takes_today_what_it_is_said_to_even_where_its_executors_share_cores() {
    // EMR's dynamic allocation fills four nodes of 4 cores with 22 executors of 2.
    let line = tempfile::NamedTempFile::new().unwrap();
    let text =
        "spark-submit --master yarn --deploy-mode cluster --executor-cores 2 --executor-memory 1536m job.py";
    std::fs::write(&line, text).unwrap();
    let flags = "--takes 40m --platform emr --nodes 4 --node-type m5.xlarge".split(' ');
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_headroom"));
    let output = command.arg("import").arg(line.path()).args(flags).output().unwrap();
    let run = headroom::sim::run(&Scenario::from_json(&output.stdout).unwrap()).unwrap();
    assert!(
        run.apps[0].completed_s().is_some_and(|took_s| took_s.abs_diff(2400) <= 48),
        "{:?}",
        run.apps[0].end
    );
}

#[test]
fn the_new_command_repeats_the_rest_of_the_line_as_it_was_written() {
    let rest = [
        r#"--jars $(echo $(pwd)/lib/*.jar | tr " " ,)"#,
        r#"--conf "spark.executor.extraJavaOptions=-Da=b -Dc=$C" --name=nightly"#,
        r#"~/job.py --day `date +%F -d "1 day ago"` ${ENV:-prod} {{ ds }} '>5' *.csv "$@""#,
    ];
    let line = format!(
        "`spark-submit --num-executors 4 --executor-cores 16 --executor-memory 16g \\\n  \
         --conf spark.yarn.executor.memoryOverhead=4096 {}` > out.log",
        rest.join(" \\\n  ")
    );
    let (_, answer) = size(&line, "--takes 10m --within 20m --types m5.2xlarge --spot-discount 0");
    let command = answer["plans"][0]["command"].as_str().unwrap();
    assert!(command.ends_with(&rest.join(" ")), "{command}");
    // The machine has 8 cores, so the executors shrink, and their overhead is given once.
    assert_eq!(command.matches("memoryOverhead").count(), 1, "{command}");
}

#[test]
fn each_job_of_a_script_keeps_its_own_arguments_and_loses_its_comments() {
    let script = "spark-submit --num-executors 4 # That is enough.\n  --class a.Load load.jar orders#1 # Don't change it.\n\
        spark-submit --num-executors 8 --class a.Load load.jar clicks\n";
    let (_, answer) = size(script, "--app Load --takes 10m --within 20m --types m5.xlarge --spot-discount 0");
    let command = answer["plans"][0]["command"].as_str().unwrap();
    assert!(command.ends_with(" --class a.Load load.jar orders#1"), "{command}");
}
