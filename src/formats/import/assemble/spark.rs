//! Spark apps in an import, and the work of those for which the files give only requests.

use super::flink::lacks_duration;
use super::{Assembly, Nodes, Work};
use crate::formats::import::found::Found;
use crate::formats::import::remark::some_of;
use crate::formats::import::spark_submit::{DEFAULTS_FORMAT, QUEUE_KEY, UNNAMED};
use crate::formats::import::work;
use crate::platform::resolved_app;
use crate::scenario::units::{duration, memory, plural};
use crate::scenario::{self, App, Problem, Scenario, Seconds, Severity, SparkStage, limits};
use crate::workload::spark::{Settings, key};
use crate::workload::{flink, parts};
use crate::{sim, workload};

/// The run time of an app for which none is given.
const ASSUMED_RUN_S: Seconds = 600;
/// The time for which an app with endless work is run, to see how many executors it gets.
const PROBE_S: Seconds = 300;
/// The time of the tasks that show how much an app is slowed by sharing cores.
const CPU_PROBE_S: Seconds = 3600;
/// The most executors that work is fitted to by running it, and that assumed nodes are raised for.
const MOST_EXECUTORS: u32 = 5000;
const MOST_SLOTS: u32 = 50_000;
/// The runs in which its tasks' time is corrected.
const CORRECTIONS: usize = 3;
/// Executors that share their nodes' cores may take this many times as long as their tasks would alone.
const MOST_SLOWDOWN: u32 = 32;

fn lacks_work(app: &App) -> bool {
    app.work == scenario::Work::Assumed && app.spark.as_ref().is_some_and(|spark| spark.stages.is_empty())
}

fn settings(scenario: &Scenario, app: &App) -> Settings {
    Settings::new(&resolved_app(scenario, app).spark.unwrap_or_default().properties)
}

impl Found {
    /// The names of the apps whose run time the files do not give. `spark-defaults.conf` alone describes one.
    pub fn untimed_apps(&self) -> Vec<String> {
        if self.apps.is_empty() && self.files.iter().any(|(_, format)| format.starts_with(DEFAULTS_FORMAT)) {
            return vec![UNNAMED.to_owned()];
        }
        self.apps
            .iter()
            .filter(|app| lacks_work(app) || lacks_duration(app))
            .map(|app| app.name.clone())
            .collect()
    }
}

impl Assembly<'_> {
    /// Completes the apps of `spark-submit` lines from `spark-defaults.conf`.
    pub(super) fn submitted_apps(&mut self) {
        let (found, scenario) = (self.found, &mut self.import.scenario);
        scenario.imported.iter_mut().for_each(|imported| _ = imported.spark_defaults.remove(QUEUE_KEY));
        let queue = scenario.spark_defaults.remove(QUEUE_KEY).unwrap_or_else(|| "default".to_owned());
        let is_wanted = self.choices.takes_s.contains_key(UNNAMED) || found.properties.is_empty();
        if self.apps.is_empty() && is_wanted && !found.untimed_apps().is_empty() {
            self.apps.push(App { name: UNNAMED.to_owned(), spark: Some(Box::default()), ..App::default() });
        }
        for app in self.apps.iter_mut().filter(|app| lacks_work(app) && app.queue.is_empty()) {
            app.queue.clone_from(&queue);
        }
    }

    /// Makes the nodes fit the Spark and Flink apps where nothing else is known of them, and else the apps' labels fit the nodes.
    pub(super) fn make_room_for_spark(&mut self) {
        if self.choices.work != Work::Files {
            return;
        }
        if self.choices.nodes == Nodes::Files && !self.found.has_nodes() && self.choices.pool_edits.is_empty()
        {
            self.grow_assumed_nodes();
        }
        let (groups, mut dropped) = (&self.import.scenario.node_groups, Vec::new());
        for properties in self.apps.iter_mut().filter_map(App::properties_mut) {
            let is_unknown = |key: &String, label: &mut String| {
                [key::AM_LABEL, key::EXECUTOR_LABEL, flink::key::LABEL, flink::key::TASK_MANAGER_LABEL]
                    .contains(&key.as_str())
                    && !label.is_empty()
                    && groups.iter().all(|group| group.label != *label)
            };
            dropped.extend(properties.extract_if(.., is_unknown).map(|(_, label)| label));
        }
        dropped.sort();
        dropped.dedup();
        if !dropped.is_empty() {
            let labels = some_of(dropped.iter().map(String::as_str));
            let message = format!(
                "No node has the label {labels}, so the apps that ask for it run without a label. Add the nodes reply to keep it."
            );
            self.say(Severity::Warning, message);
        }
    }

    fn grow_assumed_nodes(&mut self) {
        let scenario = &mut self.import.scenario;
        let workers = |app: &App| match &app.flink {
            Some(job) => flink::Settings::new(&job.properties).task_managers,
            None => {
                let own = settings(scenario, app);
                own.dynamic.map(|rule| rule.max).filter(|&most| most < limits::NUMBER).unwrap_or(own.initial)
            }
        };
        let apps = self.apps.iter().filter(|app| lacks_work(app) || lacks_duration(app));
        let apps: Vec<_> = apps.map(|app| (parts(&resolved_app(scenario, app)), workers(app))).collect();
        let [pool] = &mut scenario.node_groups[..] else { return };
        let before = (pool.count, pool.memory_mb, pool.vcores);
        for (parts, most) in apps {
            let [am_mb, executor_mb] =
                [0, 1].map(|part| parts[part].memory_mb.div_ceil(1024).clamp(1, 1 << 20) * 1024);
            pool.memory_mb = pool.memory_mb.max(executor_mb).max(am_mb);
            pool.vcores = pool.vcores.max(parts[0].vcores).max(parts[1].vcores);
            pool.count = pool
                .count
                .max(most.min(MOST_EXECUTORS).div_ceil(pool.memory_mb / executor_mb) + 1)
                .min(limits::NODES);
        }
        if before != (pool.count, pool.memory_mb, pool.vcores) {
            let (nodes, size) = (plural(pool.count, "node"), memory(pool.memory_mb));
            let vcores = plural(pool.vcores, "vcore");
            self.say(
                Severity::Note,
                format!(
                    "To hold the apps' containers, the assumed nodes are raised to {nodes} of {size} and {vcores}."
                ),
            );
        }
    }

    /// Gives each app that has only requests the work with which it takes its run time, alone on the cluster.
    pub(super) fn fit_spark_work(&mut self, cluster: &Scenario, apps: &mut [App]) {
        for app in apps.iter_mut().filter(|app| lacks_work(app)) {
            let takes_s = self.choices.takes_s.get(&app.name).copied();
            let run_s = takes_s.unwrap_or(ASSUMED_RUN_S).clamp(1, limits::DURATION_S);
            let (executors, elapsed_s) = fit(cluster, app, run_s);
            let (name, time, executors) =
                (format!("“{}”", app.name), duration(run_s), plural(executors, "executor"));
            let is_met = elapsed_s.is_some_and(|elapsed_s| elapsed_s.abs_diff(run_s) <= 1 + run_s / 50);
            app.work = if takes_s.is_some() { scenario::Work::Fitted } else { app.work };
            let (severity, message) = match (takes_s, elapsed_s) {
                (None, _) => (
                    Severity::Warning,
                    format!(
                        "The files do not say how long {name} takes, so its work is assumed: {executors} busy for {time}. Give its run time (--takes on the command line), or import its event log."
                    ),
                ),
                _ if is_met => (
                    Severity::Note,
                    format!(
                        "The work of {name} is fitted to {time}, with {executors} busy throughout. Its event log would show how much of it can really run in parallel."
                    ),
                ),
                (_, Some(elapsed_s)) => (
                    Severity::Warning,
                    format!(
                        "{name} cannot be fitted to {time}: with its start-up, it takes {}.",
                        duration(elapsed_s)
                    ),
                ),
                (_, None) => (
                    Severity::Warning,
                    format!(
                        "{name} does not finish on this cluster. It is given the work that keeps {executors} busy for {time}."
                    ),
                ),
            };
            self.say(severity, message);
            // What Spark would refuse may lie partly in the cluster's defaults.
            let alone = Scenario { apps: vec![resolved_app(cluster, app)], ..Scenario::default() };
            for problem in workload::problems(&alone, None).into_iter().filter(Problem::stops_run) {
                self.say(
                    Severity::Error,
                    format!("Spark would refuse {name}: {problem}").replace("apps[0].spark.properties.", ""),
                );
            }
        }
    }
}

/// Gives an app this one stage, and runs it once, alone.
fn run_alone(cluster: &Scenario, app: &mut App, stage: SparkStage, duration_s: Seconds) -> Option<sim::Run> {
    app.spark.get_or_insert_default().stages = vec![stage];
    let apps = vec![App { submit_s: 0, schedule: String::new(), depends_on: Vec::new(), ..app.clone() }];
    let (changes, variation) = Default::default();
    sim::run(&Scenario { apps, duration_s, changes, variation, ..cluster.clone() }).ok()
}

/// The executors that an app gets when it is alone and has endless work. None if it gets none, or asks for too many to try.
pub(super) fn granted_executors(cluster: &Scenario, app: &App) -> Option<u32> {
    let settings = Some(settings(cluster, app)).filter(|settings| !is_too_large(settings))?;
    let count = MOST_EXECUTORS.saturating_mul(settings.slots).min(MOST_SLOTS);
    let endless = SparkStage { count, duration_s: PROBE_S.into(), ..SparkStage::default() };
    let run = run_alone(cluster, &mut app.clone(), endless, PROBE_S)?;
    Some(run.containers.saturating_sub(1) as u32).filter(|&granted| granted > 0)
}

/// The cores that each task gets on the app's busiest node when the app is alone, if that is less than it asks for.
pub(super) fn cores_per_task(cluster: &Scenario, app: &App) -> Option<f64> {
    let settings = Some(settings(cluster, app)).filter(|settings| !is_too_large(settings))?;
    let executors = app.spark.as_ref()?.granted_executors.unwrap_or(settings.initial);
    let wave = SparkStage {
        count: executors * settings.slots,
        duration_s: CPU_PROBE_S.into(),
        ..SparkStage::default()
    };
    let run = run_alone(cluster, &mut app.clone(), wave, CPU_PROBE_S * MOST_SLOWDOWN)?;
    let slowdown =
        (f64::from(run.apps.first()?.completed_s()?) - work::spark_start_up_s()) / f64::from(CPU_PROBE_S);
    (slowdown > 1.02).then(|| (f64::from(settings.task_cores) / slowdown * 1000.0).floor() / 1000.0)
}

/// The real cores of all nodes. Where a machine is not known, its cores are never short.
fn machine_cores(cluster: &Scenario) -> u32 {
    let groups = cluster.node_groups.iter();
    let each = groups
        .map(|group| group.count.saturating_mul(group.machine.map_or(u32::MAX, |machine| machine.cores)));
    each.fold(0, u32::saturating_add)
}

fn is_too_large(settings: &Settings) -> bool {
    settings.initial > MOST_EXECUTORS.min(MOST_SLOTS / settings.slots.max(1))
}

/// Gives the executors that the work is made for, and the time that the app then takes if it completes.
fn fit(cluster: &Scenario, app: &mut App, run_s: Seconds) -> (u32, Option<Seconds>) {
    let settings = settings(cluster, app);
    if is_too_large(&settings) {
        let stage = work::waves(settings.initial.saturating_mul(settings.slots), run_s.into()).0;
        app.spark.get_or_insert_default().stages = vec![stage];
        return (settings.initial, Some(run_s));
    }
    let executors = granted_executors(cluster, app).unwrap_or(settings.initial.max(1));
    let (mut stage, waves) = work::waves(executors.saturating_mul(settings.slots), run_s.into());
    let mut elapsed_s = None;
    for round in 1..=CORRECTIONS {
        let run = run_alone(
            cluster,
            app,
            stage.clone(),
            run_s.saturating_mul(MOST_SLOWDOWN).saturating_add(PROBE_S).min(limits::DURATION_S),
        );
        elapsed_s = run.and_then(|run| run.apps.first()?.completed_s());
        let Some(elapsed_s) = elapsed_s.filter(|&elapsed_s| elapsed_s != run_s && round < CORRECTIONS) else {
            break;
        };
        let slowdown =
            (f64::from(elapsed_s) - work::spark_start_up_s()) / (stage.duration_s * f64::from(waves));
        // Where cores are short, a second of a task takes several. A slow start is no such thing.
        let is_short_of_cores =
            executors.saturating_mul(settings.slots * settings.task_cores) > machine_cores(cluster);
        let each_s = f64::from(waves) * if is_short_of_cores { slowdown.max(1.0) } else { 1.0 };
        let task_s = stage.duration_s + (f64::from(run_s) - f64::from(elapsed_s)) / each_s;
        stage.duration_s = (task_s * 100.0).round().max(1.0) / 100.0;
    }
    (executors, elapsed_s)
}
