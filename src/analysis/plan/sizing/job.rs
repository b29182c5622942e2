//! One Spark job, apart from its cluster: the executors that it may have, and the least time that it takes with them.

use crate::analysis::plan::vary::set_executors;
use crate::platform::{emr, resolved_app};
use crate::scenario::{App, Executor, Scenario, Spark, Work, limits};
use crate::sim;
use crate::workload::spark::{Settings, key};

/// The cores of an executor that are tried besides today's.
const CORES: [u32; 6] = [4, 2, 8, 5, 3, 1];
/// A smaller heap than this is tried only if it is today's. Spark keeps 300 MB of any heap for itself.
const LEAST_HEAP_MB: u32 = 1024;
/// The key of an executor's overhead before Spark 2.3.
const OLD_OVERHEAD: &str = "spark.yarn.executor.memoryOverhead";

pub struct Job {
    /// It is submitted at once to the default queue, and waits for nothing.
    pub app: App,
    pub today: Settings,
    /// Whether its work is taken to be that of the executors that it names, though it has dynamic allocation.
    pub is_cut_down: bool,
}

impl Job {
    /// The Spark app of this name, or without a name the only one.
    pub(super) fn new(today: &Scenario, name: &str) -> Result<Self, String> {
        let mut apps =
            today.apps.iter().filter(|app| app.spark.is_some() && (name.is_empty() || app.name == name));
        let app = match (apps.next(), apps.next()) {
            (None, _) if name.is_empty() => {
                return Err(
                    "There is no Spark app. Import its event log, or its spark-submit line.".to_owned()
                );
            }
            (None, _) => return Err(format!("No Spark app is named `{name}`.")),
            (Some(first), Some(second)) if name.is_empty() => {
                return Err(format!(
                    "There are several Spark jobs, such as “{}” and “{}”. Choose the one to size: under “Job” on the page, or with --app.",
                    first.name, second.name
                ));
            }
            (Some(app), _) => app,
        };
        let (entry, app) = (app, &on_stated_executors(today, app)?);
        let settings = Settings::new(&resolved_app(today, app).spark.unwrap_or_default().properties);
        let App { name, user, spark, am_uses, delays, work, .. } = app.clone();
        let app =
            App { name, user, queue: "default".to_owned(), spark, am_uses, delays, work, ..App::default() };
        Ok(Self { is_cut_down: app.spark != entry.spark, app, today: settings })
    }

    fn spark(&self) -> &Spark {
        self.app.spark.as_ref().expect("the job is a Spark app")
    }

    /// The cores that an executor may have, today's first.
    pub(super) fn cores(&self) -> Vec<u32> {
        let (executor, task_cores) = (&self.today.executor, self.today.task_cores);
        // GPUs, and memory off the heap or for Python, are set for an executor of just this size.
        let can_change = executor.resources.is_empty() && executor.other_mb == 0;
        let others = CORES.into_iter().filter(|&cores| {
            can_change
                && cores != executor.cores
                && cores.is_multiple_of(task_cores)
                && self.heap_mb(cores) >= LEAST_HEAP_MB
        });
        [executor.cores].into_iter().chain(others).collect()
    }

    fn in_step(&self, today_mb: u32, cores: u32) -> u32 {
        (u64::from(today_mb) * u64::from(cores)).div_ceil(self.today.executor.cores.max(1).into()) as u32
    }

    /// Nothing tells how little memory a task can do with, so it keeps what it has.
    fn heap_mb(&self, cores: u32) -> u32 {
        self.in_step(self.today.executor.heap_mb, cores)
    }

    /// The app with a fixed number of executors of so many cores. `cluster` gives the defaults that it runs under.
    pub(super) fn with_executors(&self, cluster: &Scenario, executors: u32, cores: u32) -> App {
        let mut app = self.app.clone();
        let own = &mut app.spark.get_or_insert_default().properties;
        own.insert(key::EXECUTOR_CORES.to_owned(), self.today.executor.cores.to_string());
        let mut alone = Scenario { apps: vec![app], ..Scenario::default() };
        set_executors(&mut alone, Executor { memory_mb: self.heap_mb(cores), cores });
        let mut app = alone.apps.remove(0);
        let spark = app.spark.get_or_insert_default();
        spark.preallocated_executors = 0;
        let (own, today) = (&mut spark.properties, &self.today);
        own.retain(|name, _| {
            let is_label = name == key::AM_LABEL || name == key::EXECUTOR_LABEL;
            !is_label && !name.starts_with("spark.dynamicAllocation.") && name != emr::MAXIMIZE_KEY
        });
        let is_stated = |name: &str| {
            self.spark().properties.contains_key(name) || cluster.spark_defaults.contains_key(name)
        };
        let mut set = |name: &str, value: String| _ = own.insert(name.to_owned(), value);
        set(key::INSTANCES, executors.to_string());
        set(key::EXECUTOR_MEMORY, size(self.heap_mb(cores)));
        if today.is_cluster_mode {
            set(key::DRIVER_MEMORY, size(today.am.heap_mb));
        }
        if today.dynamic.is_some() || self.spark().properties.contains_key(key::DYNAMIC) {
            set(key::DYNAMIC, "false".to_owned());
        }
        if cores != today.executor.cores && (is_stated(key::EXECUTOR_OVERHEAD) || is_stated(OLD_OVERHEAD)) {
            let least_mb = today.executor.overhead_mb.min(384);
            set(key::EXECUTOR_OVERHEAD, size(self.in_step(today.executor.overhead_mb, cores).max(least_mb)));
            own.remove(OLD_OVERHEAD);
        }
        app
    }

    /// The most tasks that can run at once.
    pub(super) fn widest(&self) -> u32 {
        let stages = &self.spark().stages;
        let counts = stages.iter().map(|stage| stage.count);
        let is_chain = (0..stages.len()).all(|index| self.spark().waits_for(index).contains(&(index as u32)));
        if is_chain { counts.max().unwrap_or(0) } else { counts.fold(0, u32::saturating_add) }
    }

    /// Whether its tasks' times are certain, so that [`Self::least_s`] is a true bound.
    pub(super) fn is_certain(&self) -> bool {
        self.spark().stages.iter().all(|stage| stage.duration_spread.is_none())
    }

    /// It takes at least this long when so many tasks run at once, on any machines.
    pub(super) fn least_s(&self, slots: u32) -> f64 {
        let (spark, mut ends_s, mut all_s) = (self.spark(), vec![0.0_f64], 0.0);
        for (index, stage) in spark.stages.iter().enumerate() {
            let waves = f64::from(stage.count) / f64::from(slots.max(1));
            let is_even = stage.task_times_ms.0.is_empty() && stage.duration_spread.is_none();
            let own_s =
                stage.duration_s * if is_even { waves.ceil() } else { waves.max(stage.count.min(1).into()) };
            let before =
                spark.waits_for(index).into_iter().filter_map(|number| ends_s.get(number as usize).copied());
            ends_s.push(before.fold(0.0, f64::max) + stage.pause_s + own_s);
            all_s += waves * stage.duration_s;
        }
        (ends_s.into_iter().fold(all_s, f64::max) + spark.final_pause_s).floor()
    }
}

/// Work that was fitted under dynamic allocation is as large as the nodes that it filled. Where those are only assumed,
/// it is cut down to the executors that the command line names.
fn on_stated_executors(today: &Scenario, app: &App) -> Result<App, String> {
    let settings = Settings::new(&resolved_app(today, app).spark.unwrap_or_default().properties);
    let is_unbounded = settings.dynamic.is_some_and(|rule| rule.max == limits::NUMBER);
    let are_nodes_assumed = today
        .imported
        .as_ref()
        .is_some_and(|imported| imported.nodes_assumed && imported.node_groups == today.node_groups);
    let mut app = app.clone();
    if app.work != Work::Fitted || !is_unbounded || !are_nodes_assumed {
        return Ok(app);
    }
    if app.properties().is_none_or(|own| !own.contains_key(key::INSTANCES)) {
        return Err(format!(
            "Under dynamic allocation, the files do not say how many executors {} has today. Add --num-executors to its line, or import its cluster or its event log.",
            app.name
        ));
    }
    let alone = Scenario { apps: vec![app.clone()], ..today.clone() };
    let filled = sim::run(&alone)
        .map_or(0, |run| run.containers.saturating_sub(1))
        .max(settings.initial.into())
        .max(1);
    let spark = app.spark.get_or_insert_default();
    spark.properties.insert(key::DYNAMIC.to_owned(), "false".to_owned());
    for stage in &mut spark.stages {
        stage.count = (u64::from(stage.count) * u64::from(settings.initial)).div_ceil(filled) as u32;
    }
    Ok(app)
}

/// A size as Spark's settings write it.
fn size(mb: u32) -> String {
    if mb.is_multiple_of(1024) { format!("{}g", mb / 1024) } else { format!("{mb}m") }
}
