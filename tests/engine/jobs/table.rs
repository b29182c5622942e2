use headroom::analysis::plan::judge;
use headroom::formats::export::{Format, export};
use headroom::formats::job_table::{self, Column, Deadline, jobs, paste, show};
use headroom::scenario::{Scenario, Severity, TimeOfDay};
use headroom::sim;
use serde_json::json;

use super::{DAY_S, HOUR_S, app, errors, import, remarks, scenario};

const TABLE: &str = include_str!("job-table.csv");

fn exported(scenario: &Scenario) -> String {
    let export = export(scenario, Format::Jobs).unwrap();
    assert_eq!(export.problems, []);
    export.text
}

fn column(scenario: &Scenario, column: Column) -> Vec<String> {
    jobs(scenario).iter().map(|job| show(scenario, job, column)).collect()
}

#[test]
fn a_table_imports_as_a_week_with_its_deadlines_as_goals() {
    let imported = import(&[TABLE]);
    assert!(!imported.has(Severity::Error) && !imported.has(Severity::Refused), "{}", remarks(&imported));
    let mut scenario = imported.scenario;
    assert_eq!((scenario.duration_s, scenario.app_count()), (7 * DAY_S, 168 + 7 + 7));
    assert_eq!(exported(&scenario), TABLE);

    scenario.duration_s = DAY_S;
    let run = sim::run(&scenario).unwrap();
    // Each takes its run time, and a little more for the heartbeats that grant its executors.
    for (name, end_min) in
        [("webrequest_refine-2", 78), ("pageview_daily-1", 78 + 95), ("search_index-1", 78 + 95 + 50)]
    {
        let end_s = app(&run, name).completed_s().unwrap();
        assert!((end_min * 60..end_min * 60 + 30).contains(&end_s), "{name} ends at {end_s}");
    }
    assert_eq!(run.team_of(&scenario, app(&run, "search_index-1")), "search");
    assert_eq!(judge(&scenario, &run).iter().map(|result| result.is_met).collect::<Vec<_>>(), [true; 3]);
}

#[test]
fn a_run_time_is_that_with_the_executors_that_a_job_gets_today() {
    let table =
        "name,schedule,executors,executor_memory,executor_cores,runtime\nwide,@daily,100,1500m,1,30 min\n";
    let imported = import(&[&scenario(json!([]), json!({})).to_json(), table]);
    // Four nodes hold 16 containers of 2 GB, and one is the driver's.
    assert!(remarks(&imported).contains("wide (15 of 100)"), "{}", remarks(&imported));
    assert_eq!(column(&imported.scenario, Column::Duration), ["30 min"]);
    let end_s = sim::run(&imported.scenario).unwrap().apps[0].completed_s().unwrap();
    assert!(end_s.abs_diff(1800) <= 36, "{end_s}");
}

#[test]
fn every_column_survives_an_export() {
    let table = "Job;Owner;Team;Queue;Cron;SLA;Executors;Executor memory;Executor cores;Runtime (min);Upstream;Driver memory;Tasks;Memory MB\n\
        load data;ann;=1+1;etl;daily;6 AM;4;1500m;2;90;;4g;;\n\
        b;bo;;etl;;+2h;;;;5;load data;;20;2048\n\
        c;bo;;etl;0 3 * * 1-5;;8;2g;1;1,5;\"load data; b\";1g;;\n";
    let first = import(&[table]).scenario;
    assert_eq!(column(&first, Column::Schedule), ["@daily", "@daily", "0 3 * * 1-5"]);
    assert_eq!(column(&first, Column::Duration), ["90 min", "5 min", "1 min 30 s"]);
    assert!(exported(&first).contains(",'=1+1,"));
    let second = import(&[&exported(&first)]).scenario;
    assert_eq!((second.apps, second.plan), (first.apps, first.plan));
}

#[test]
fn a_bad_row_is_named_with_its_cause() {
    let cases = [
        ("0 1 * * *", "0 25 * * *", "line 3: schedule"),
        ("45 min", "45", "line 2: deadline"),
        ("50 min,pageview_daily", "50 min,pageview_dialy", "did you mean"),
        (
            "18 min,",
            "18 min,search_index",
            "webrequest_refine → search_index → pageview_daily → webrequest_refine",
        ),
    ];
    for (old, new, words) in cases {
        let imported = import(&[&TABLE.replace(old, new)]);
        assert!(
            imported.has(Severity::Error) && remarks(&imported).contains(words),
            "{}",
            remarks(&imported)
        );
    }
}

#[test]
fn a_deadline_is_a_time_of_day_or_a_length_of_time() {
    let parse = |text| Deadline::parse(text, None, b',').ok();
    for text in ["18:00", "6 pm", "6:00 PM", "18:00:00", "by 18:00"] {
        assert_eq!(parse(text), Some(Deadline::At(TimeOfDay(18 * HOUR_S))), "{text}");
    }
    for text in ["90 min", "1h 30m", "+1.5h", "90 min after its start", "+1:30:00"] {
        assert_eq!(parse(text), Some(Deadline::Within(5400)), "{text}");
    }
    assert_eq!(["0.25", "25:00", "+1:30", "soon", "0 min"].map(parse), [None; 5]);
}

#[test]
fn editing_one_cell_leaves_the_others_as_they_are() {
    let mut scenario = import(&[TABLE]).scenario;
    let job = jobs(&scenario).remove(1);
    let edits = [
        (Column::Executors, "100"),
        (Column::ExecutorCores, "5"),
        (Column::Deadline, "3 h"),
        (Column::Name, "views"),
    ];
    edits
        .into_iter()
        .for_each(|(column, text)| _ = job_table::set(&mut scenario, &job, column, text).unwrap());
    let expected = TABLE.replace("06:00,128,16g,4", "3 h,100,16g,5").replace("pageview_daily", "views");
    assert_eq!(exported(&scenario), expected);

    let before = scenario.clone();
    let refused = [
        (Column::DependsOn, "search_index"),
        (Column::Name, "search_index"),
        (Column::Duration, "45"),
        (Column::Schedule, "x"),
    ];
    for (column, text) in refused {
        assert!(job_table::set(&mut scenario, &job, column, text).is_err() && scenario == before, "{text}");
    }
    job_table::remove(&mut scenario, &job);
    assert_eq!((errors(&scenario), scenario.plan.unwrap().goals.len()), (String::new(), 2));
}

#[test]
fn pasted_rows_give_what_the_file_gives() {
    let mut pasted = scenario(json!([]), json!({}));
    let mut lines: Vec<&str> = TABLE.lines().collect();
    lines[1..].reverse();
    paste(&mut pasted, &[], 0, "default", &lines.join("\r\n").replace(',', "\t")).unwrap();
    pasted.apps.reverse();
    assert_eq!((&pasted.apps, pasted.duration_s), (&import(&[TABLE]).scenario.apps, 7 * DAY_S));

    let targets = jobs(&pasted).split_off(1);
    paste(&mut pasted, &targets, 6, "default", "10\t8g\n20\t4g\n").unwrap();
    assert_eq!(column(&pasted, Column::Executors), ["64", "10", "20"]);
    let before = pasted.clone();
    let error = paste(&mut pasted, &targets, 6, "default", "30\nmany\n").unwrap_err();
    assert!(error.contains("Row 2: Executors") && pasted == before, "{error}");
}

#[test]
fn flags_give_the_nodes_that_no_file_lists_and_answers_say_when_they_are_a_guess() {
    let import = |flags: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_headroom"));
        let output =
            command.args(["import", "tests/engine/jobs/job-table.csv"]).args(flags.split_whitespace());
        headroom::scenario::Scenario::from_json(&output.output().unwrap().stdout).unwrap()
    };
    let is_called_a_guess =
        |scenario| super::headroom("report", scenario, &[]).1.contains("nodes are a guess");
    let (given, guessed) =
        (import("--nodes 60 --node-memory 120g --node-vcores 32 --node-price 1.5"), import(""));
    let pool = &given.node_groups[0];
    assert_eq!((pool.count, pool.memory_mb, pool.vcores, pool.price_per_hour), (60, 122_880, 32, Some(1.5)));
    assert_eq!([&given, &guessed].map(is_called_a_guess), [false, true]);
}

#[test]
fn pasted_and_typed_cells_take_the_schedules_that_a_file_takes() {
    let table = "name,schedule,deadline,executors,runtime,depends_on\n\
        c,,-,2,5 min,b\nb,-,06:00,2,5 min,a\na,Daily,n/a,2,5 min,\nother,hourly,,2,5 min,\nonce,,,2,5 min,\n";
    let (mut pasted, expected) =
        (scenario(json!([]), json!({})), ["@daily", "@daily", "@daily", "@hourly", ""]);
    assert_eq!(column(&import(&[table]).scenario, Column::Schedule), expected);
    for _ in 0..2 {
        paste(&mut pasted, &[], 0, "default", table).unwrap();
        assert_eq!(column(&pasted, Column::Schedule), expected);
    }
    let error = paste(&mut pasted, &[], 0, "default", "name,depends_on\nonce,a other\n").unwrap_err();
    assert!(error.contains("Row 2") && error.contains("different ones"), "{error}");
    let once = jobs(&pasted).remove(4);
    job_table::set(&mut pasted, &once, Column::DependsOn, "other").unwrap();
    assert_eq!(show(&pasted, &once, Column::Schedule), "@hourly");
}

#[test]
fn a_time_of_day_as_the_deadline_of_an_hourly_job_gets_a_warning() {
    let warns = |table: &str| remarks(&import(&[table])).contains("read as one time of day");
    assert_eq!([TABLE, &TABLE.replace("45 min", "0:45:00")].map(warns), [false, true]);
}

#[test]
fn a_job_keeps_its_run_time_where_its_tasks_outnumber_the_cores() {
    let mut cluster = scenario(json!([]), json!({}));
    cluster.node_groups[0].machine =
        serde_json::from_value(json!({ "cores": 4, "memory_mb": 16384 })).unwrap();
    // On four nodes of 4 cores, `wide` has 12 tasks on each, and `uneven` has 6 on one and 3 on the others.
    let table = "name,schedule,executors,executor_memory,executor_cores,runtime\n\
        wide,0 1 * * *,12,1g,4,1 h\nuneven,0 3 * * *,5,1g,3,1 h\nsmall,0 5 * * *,4,1g,4,1 h\n";
    let imported = import(&[&cluster.to_json(), table]);
    assert!(remarks(&imported).contains("keep their run times: wide, uneven."), "{}", remarks(&imported));
    assert_eq!(column(&imported.scenario, Column::Duration), ["1 h"; 3]);
    for app in &sim::run(&imported.scenario).unwrap().apps[..3] {
        assert!((app.completed_s().unwrap() - app.submit_s).abs_diff(HOUR_S) <= 20, "{app:?}");
    }
}
