//! The meaning of Spark's event logs. The logs are made here, and times are in milliseconds from the app's start.

use headroom::formats::import::history::Record;
use headroom::formats::import::history::spark::EventLog;
use headroom::scenario::{App, Scenario, Spark, Work, validate};
use headroom::sim;
use serde_json::{Value, json};

const START_MS: u64 = 1_700_000_000_000;

#[derive(Clone, Default)]
struct Log {
    lines: Vec<String>,
    tasks: u64,
}

impl Log {
    /// An app on YARN whose ApplicationMaster registers at `registered_ms`.
    fn new(registered_ms: u64, mut properties: Value) -> Self {
        let mut log = Self::default();
        properties["spark.master"] = "yarn".into();
        let driver = json!({ "Executor ID": "driver", "Host": "edge.example.com" });
        log.event(
            "BlockManagerAdded",
            json!({ "Block Manager ID": driver, "Timestamp": START_MS + registered_ms }),
        );
        log.event("EnvironmentUpdate", json!({ "Spark Properties": properties }));
        let id = "application_1700000000000_0042";
        log.event(
            "ApplicationStart",
            json!({ "App Name": "orders", "App ID": id, "Timestamp": START_MS, "User": "ann" }),
        );
        log
    }

    /// An app whose `count` executors of 2 cores are there at 10 s.
    fn with_executors(count: u32) -> Self {
        let properties =
            json!({ "spark.executor.instances": count.to_string(), "spark.executor.cores": "2" });
        let mut log = Self::new(5000, properties);
        (1..=count).for_each(|id| log.executor(id, 10_000));
        log
    }

    fn event(&mut self, name: &str, fields: Value) {
        self.lines.push(format!("{{\"Event\":\"SparkListener{name}\",{}", &fields.to_string()[1..]));
    }

    fn executor(&mut self, id: u32, at_ms: u64) {
        let info = json!({ "Host": format!("node{id}.example.com"), "Total Cores": 2 });
        self.event(
            "ExecutorAdded",
            json!({ "Timestamp": START_MS + at_ms, "Executor ID": id.to_string(), "Executor Info": info }),
        );
    }

    fn job(&mut self, id: u32, stages: &[u32]) {
        self.event("JobStart", json!({ "Job ID": id, "Stage IDs": stages }));
    }

    fn submit(&mut self, stage: u32, tasks: u64, parents: &[u32], at_ms: u64) {
        let info = json!({
            "Stage ID": stage, "Stage Attempt ID": 0, "Stage Name": "load at /home/ann/orders.py:3", "Number of Tasks": tasks,
            "Parent IDs": parents, "Submission Time": START_MS + at_ms,
        });
        self.event("StageSubmitted", json!({ "Stage Info": info }));
    }

    /// `more` are further fields of the reason and of the task. The task keeps half a core busy.
    fn attempt(
        &mut self,
        stage: u32,
        (id, index): (u64, u64),
        [from_ms, to_ms]: [u64; 2],
        reason: &str,
        more: &str,
    ) {
        let (from, to, cpu_ns) = (START_MS + from_ms, START_MS + to_ms, (to_ms - from_ms) * 500_000);
        self.lines.push(format!(
            r#"{{"Event":"SparkListenerTaskEnd","Stage ID":{stage},"Stage Attempt ID":0,"Task End Reason":{{"Reason":"{reason}"{more}}},"Task Info":{{"Task ID":{id},"Index":{index},"Launch Time":{from},"Finish Time":{to}{more}}},"Task Metrics":{{"Executor CPU Time":{cpu_ns}}}}}"#
        ));
    }

    /// Runs equal tasks in waves of `slots`, and ends the stage.
    fn run(&mut self, stage: u32, tasks: u64, slots: u64, from_ms: u64, task_ms: u64) {
        for index in 0..tasks {
            let at_ms = from_ms + index / slots * task_ms;
            self.attempt(stage, (self.tasks + index, index), [at_ms, at_ms + task_ms], "Success", "");
        }
        self.tasks += tasks;
        self.complete(stage, from_ms + tasks.div_ceil(slots) * task_ms);
    }

    fn complete(&mut self, stage: u32, at_ms: u64) {
        let info = json!({ "Stage ID": stage, "Stage Attempt ID": 0, "Completion Time": START_MS + at_ms });
        self.event("StageCompleted", json!({ "Stage Info": info }));
    }

    fn end(mut self, at_ms: u64) -> Self {
        self.event("ApplicationEnd", json!({ "Timestamp": START_MS + at_ms }));
        self
    }

    fn read(&self) -> Record {
        let mut log = EventLog::default();
        self.lines.iter().for_each(|line| log.push(line.as_bytes()));
        log.finish().unwrap()
    }
}

fn spark(record: &Record) -> &Spark {
    record.app.spark.as_ref().unwrap()
}

/// The app's elapsed time on the nodes of its log, with these properties changed.
fn replay_s(record: &Record, changes: &[(&str, &str)]) -> u32 {
    let mut app = App { queue: "default".to_owned(), ..record.app.clone() };
    app.spark.as_mut().unwrap().properties.extend(super::properties(changes));
    let properties = super::properties(&[("~root.queues", "default"), ("~root.default.capacity", "100")]);
    let (apps, node_groups) = (vec![app], record.nodes.clone());
    let scenario = Scenario { apps, node_groups, properties, duration_s: 3600, ..Scenario::default() };
    sim::run(&scenario).unwrap().apps[0].completed_s().unwrap()
}

#[track_caller]
fn assert_says(record: &Record, words: &str) {
    assert!(record.remarks.iter().any(|remark| remark.message.contains(words)), "{:#?}", record.remarks);
}

/// Two scans at once and their join, then 5 s in the driver, a second job, and 2 s more.
fn join() -> Log {
    let mut log = Log::with_executors(4);
    log.job(0, &[0, 1, 2]);
    log.submit(0, 4, &[], 13_000);
    log.submit(1, 4, &[], 13_000);
    log.run(1, 4, 4, 13_000, 10_000);
    log.run(0, 4, 4, 13_000, 20_000);
    log.submit(2, 400, &[0, 1], 33_000);
    log.run(2, 400, 8, 33_000, 200);
    log.job(1, &[3]);
    log.submit(3, 1, &[], 48_000);
    log.run(3, 1, 8, 48_000, 4000);
    log.end(54_000)
}

#[test]
fn a_log_gives_the_graph_of_stages_the_drivers_time_and_the_delays() {
    let record = join().read();
    let stages =
        spark(&record).stages.iter().map(|own| (own.count, own.duration_s, &own.after[..], own.pause_s));
    let expected: [(u32, f64, &[u32], f64); 4] =
        [(4, 20.0, &[], 3.0), (4, 10.0, &[0], 3.0), (400, 0.2, &[1, 2], 0.0), (1, 4.0, &[], 5.0)];
    assert_eq!(Vec::from_iter(stages), expected);
    assert_eq!((spark(&record).final_pause_s, spark(&record).uses.unwrap().cores), (2.0, Some(0.5)));
    assert_eq!((record.app.delays.am_start_s, record.app.delays.launch_s), (Some(5.0), Some(4.0)));
    assert_eq!(
        (record.app.work, record.app.observed.as_ref().unwrap().elapsed_s),
        (Work::Recorded, Some(54))
    );
    assert_eq!((record.id.unwrap().number, record.app.user.as_str(), record.nodes[0].count), (42, "ann", 4));
    assert!(record.remarks.is_empty(), "{:?}", record.remarks);
}

#[test]
fn a_log_replays_in_its_time_and_half_the_executors_double_only_what_is_parallel() {
    let record = join().read();
    assert_eq!(replay_s(&record, &[]), 54);
    assert_eq!(replay_s(&record, &[("spark.executor.instances", "2")]), 13 + 30 + 20 + 5 + 4 + 2);
}

#[test]
fn waiting_for_the_cluster_is_not_replayed() {
    let mut log = Log::new(300_000, json!({ "spark.executor.instances": "1", "spark.executor.cores": "2" }));
    log.submit(0, 2, &[], 301_000);
    log.executor(1, 900_000);
    log.run(0, 2, 2, 900_000, 10_000);
    let record = log.end(910_000).read();
    assert_eq!(record.app.observed.as_ref().unwrap().wait_s, Some(300));
    assert_says(&record, "Its executors started long after it requested them");
    // The default delays, 1 s in the driver, and the tasks.
    assert_eq!(replay_s(&record, &[]), 7 + 1 + 4 + 1 + 10);
}

#[test]
fn a_launch_is_measured_from_dynamic_allocations_request() {
    let mut log =
        Log::new(5000, json!({ "spark.dynamicAllocation.enabled": "true", "spark.executor.cores": "2" }));
    log.submit(0, 6, &[], 100_000);
    // One is asked for after a second of backlog, and two more a second later.
    [(1, 110_500), (2, 111_500), (3, 111_500)].into_iter().for_each(|(id, at_ms)| log.executor(id, at_ms));
    log.run(0, 6, 6, 111_500, 20_000);
    let record = log.end(132_000).read();
    assert_eq!((record.app.delays.launch_s, spark(&record).preallocated_executors), (Some(8.0), 0));
    assert!(replay_s(&record, &[]).abs_diff(132) <= 1);
}

#[test]
fn executors_that_no_setting_asks_for_are_preallocated() {
    let mut log =
        Log::new(2000, json!({ "spark.dynamicAllocation.enabled": "true", "spark.emr.default.x": "1" }));
    (1..=6).for_each(|id| log.executor(id, 6000));
    let record = log.end(20_000).read();
    assert_eq!((spark(&record).preallocated_executors, record.app.delays.launch_s), (6, Some(3.0)));
    assert_eq!(record.platform.as_deref(), Some("emr"));
}

#[test]
fn an_apps_own_failures_are_work_but_lost_and_speculative_attempts_are_not() {
    let mut log = Log::with_executors(2);
    log.submit(0, 3, &[], 10_000);
    log.attempt(0, (0, 0), [10_000, 12_000], "ExceptionFailure", "");
    log.attempt(0, (3, 0), [12_000, 15_000], "Success", "");
    log.attempt(0, (1, 1), [10_000, 17_000], "ExecutorLostFailure", r#","Exit Caused By App":false"#);
    log.attempt(0, (4, 1), [17_000, 18_000], "Success", "");
    log.attempt(0, (5, 2), [18_000, 19_000], "Success", r#","Speculative":true"#);
    log.complete(0, 19_000);
    log.attempt(0, (2, 2), [10_000, 19_500], "TaskKilled", "");
    let record = log.end(20_000).read();
    let stage = &spark(&record).stages[0];
    assert_eq!((stage.count, stage.duration_s), (3, 5.0));
    assert_eq!(stage.task_times_ms.0, [(1, 5000), (1, 9000), (1, 1000)]);
    for words in ["1 failed task attempt", "lost 1 task attempt", "1 speculative attempt"] {
        assert_says(&record, words);
    }
}

#[test]
fn many_tasks_come_to_a_short_summary_in_which_an_early_straggler_stays_early() {
    let mut log = Log::with_executors(2);
    log.submit(0, 6001, &[], 10_000);
    for index in 0..6000 {
        let at_ms = 10_000 + index / 3 * 100;
        let id = index + u64::from(index >= 30);
        log.attempt(0, (id, id), [at_ms, at_ms + 95 + index * 7 % 11], "Success", "");
    }
    log.attempt(0, (30, 30), [11_000, 210_000], "Success", "");
    log.complete(0, 210_000);
    let record = log.end(210_000).read();
    assert!(serde_json::to_string(&spark(&record).stages).unwrap().len() < 500);
    assert!(replay_s(&record, &[]).abs_diff(210) <= 3, "{}", replay_s(&record, &[]));
}

#[test]
fn a_log_that_is_cut_anywhere_is_read_as_far_as_it_goes() {
    let whole = join();
    for lines in (4..whole.lines.len()).filter(|lines| *lines < 24 || lines % 100 == 0) {
        let mut log = whole.clone();
        log.lines.truncate(lines);
        log.lines[lines - 1].truncate(60);
        let record = log.read();
        assert_says(&record, "in progress or cut off");
        assert_says(&record, &format!("from line {lines} on"));
        let ended = log.lines[..lines - 1].iter().filter(|line| line.contains("TaskEnd")).count();
        assert_eq!(spark(&record).stages.iter().map(|stage| stage.count as usize).sum::<usize>(), ended);
        assert_eq!(record.app.observed.unwrap().elapsed_s, None);
    }
    assert!(EventLog::default().finish().err().unwrap().message.contains("import the whole folder"));
}

#[test]
fn only_modelled_settings_are_kept_and_no_host_or_path() {
    let mut log = Log::new(
        5000,
        json!({
            "spark.executor.memory": "4g", "spark.yarn.queue": "etl", "spark.driver.memory": "*********(redacted)",
            "spark.hadoop.fs.s3a.secret.key": "hunter2", "spark.ssl.keyPassword": "123456", "spark.driver.host": "edge.example.com",
            "spark.yarn.executor.nodeLabelExpression": "edge.example.com", "spark.executor.resource.edge.example.com/x.amount": "1",
        }),
    );
    log.executor(1, 10_000);
    log.submit(0, 1, &[], 11_000);
    let peaks = json!({ "JVMHeapMemory": 1 << 30, "ProcessTreeJVMRSSMemory": 3_u64 << 30 });
    log.event("StageExecutorMetrics", json!({ "Executor ID": "1", "Executor Metrics": peaks }));
    let record = log.end(12_000).read();
    let kept = format!("{:?}{:?}{:?}", record.app, record.nodes, record.remarks);
    assert!(
        ["hunter2", "123456", "example", "/home", "redacted"].iter().all(|word| !kept.contains(word)),
        "{kept}"
    );
    assert_eq!(
        (spark(&record).properties["spark.executor.memory"].as_str(), record.app.queue.as_str()),
        ("4g", "etl")
    );
    assert_eq!(spark(&record).uses.unwrap().memory_mb, Some(3072));
    assert_says(&record, "spark.driver.memory");
}

#[test]
fn spaces_between_fields_and_keys_inside_texts_change_nothing() {
    let mut log = join();
    let decoy = r#""Details": "{\"Stage ID\":9,\"Launch Time\":1}", "Stage ID""#;
    log.lines
        .iter_mut()
        .for_each(|line| *line = line.replace("\":", "\" : ").replace("\"Stage ID\"", decoy) + "\r");
    assert_eq!(log.read().app, join().read().app);
}

#[test]
fn wild_numbers_and_events_out_of_order_still_give_valid_stages() {
    let seed = include_str!("../../fuzz/seeds/spark-events.txt");
    let is_digit = |next: char| next.is_ascii_digit();
    let starts = seed.match_indices(is_digit).map(|(at, _)| at).filter(|&at| !seed[..at].ends_with(is_digit));
    let wild = starts.flat_map(|at| {
        let rest = seed[at..].trim_start_matches(is_digit);
        [0, u32::MAX.into(), (1 << 44) - 1, u64::MAX].map(|number| format!("{}{number}{rest}", &seed[..at]))
    });
    let lines: Vec<&str> = seed.lines().collect();
    let swapped = (0..lines.len() * lines.len()).map(|pair| {
        let mut lines = lines.clone();
        let count = lines.len();
        lines.swap(pair / count, pair % count);
        lines.join("\n")
    });
    for text in wild.chain(swapped) {
        let mut log = EventLog::default();
        text.lines().for_each(|line| log.push(line.as_bytes()));
        let Ok(record) = log.finish() else { continue };
        let problems = validate(&Scenario { apps: vec![record.app], ..Scenario::default() });
        assert!(
            !problems.iter().any(|problem| problem.to_string().contains("apps[0]")),
            "{problems:?}\n{text}"
        );
    }
}
