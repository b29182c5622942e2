//! Spark's own settings, and the containers that follow from them. The defaults are Spark 3.5's.

use std::collections::BTreeMap;

use super::NEVER_MS;
use crate::platform::emr;
use crate::scenario::Properties;
use crate::workload::properties::{PropertyReader, with_unit};

/// The keys that are modelled.
pub mod key {
    pub const DEPLOY_MODE: &str = "spark.submit.deployMode";
    pub const EXECUTOR_MEMORY: &str = "spark.executor.memory";
    pub const EXECUTOR_OVERHEAD: &str = "spark.executor.memoryOverhead";
    pub const EXECUTOR_CORES: &str = "spark.executor.cores";
    pub const INSTANCES: &str = "spark.executor.instances";
    pub const DRIVER_MEMORY: &str = "spark.driver.memory";
    pub const DRIVER_OVERHEAD: &str = "spark.driver.memoryOverhead";
    pub const DRIVER_CORES: &str = "spark.driver.cores";
    pub const AM_MEMORY: &str = "spark.yarn.am.memory";
    pub const TASK_CPUS: &str = "spark.task.cpus";
    pub const TASK_FAILURES: &str = "spark.task.maxFailures";
    pub const EXECUTOR_FAILURES: &str = "spark.executor.maxNumFailures";
    pub const ATTEMPTS: &str = "spark.yarn.maxAppAttempts";
    pub const DYNAMIC: &str = "spark.dynamicAllocation.enabled";
    pub const MIN_EXECUTORS: &str = "spark.dynamicAllocation.minExecutors";
    pub const MAX_EXECUTORS: &str = "spark.dynamicAllocation.maxExecutors";
    pub const RATIO: &str = "spark.dynamicAllocation.executorAllocationRatio";
    pub const IDLE_TIMEOUT: &str = "spark.dynamicAllocation.executorIdleTimeout";
    pub const SHUFFLE_SERVICE: &str = "spark.shuffle.service.enabled";
    pub const PERIODIC_GC: &str = "spark.cleaner.periodicGC.interval";
    pub const INITIAL_EXECUTORS: &str = "spark.dynamicAllocation.initialExecutors";
    pub const REGISTERED_RATIO: &str = "spark.scheduler.minRegisteredResourcesRatio";
    pub const REGISTERED_WAIT: &str = "spark.scheduler.maxRegisteredResourcesWaitingTime";
    pub const AM_LABEL: &str = "spark.yarn.am.nodeLabelExpression";
    pub const EXECUTOR_LABEL: &str = "spark.yarn.executor.nodeLabelExpression";
    pub const IS_PYTHON: &str = "spark.yarn.isPython";
}

/// A JVM's container.
#[derive(Clone, Debug, PartialEq)]
pub struct Jvm {
    pub heap_mb: u32,
    pub overhead_mb: u32,
    /// Memory off the heap, and Python's.
    pub other_mb: u32,
    pub cores: u32,
    /// The custom resources that YARN is asked for, by its names for them.
    pub resources: BTreeMap<String, u32>,
    pub label: Option<String>,
}

impl Jvm {
    /// The memory that YARN is asked for.
    pub fn memory_mb(&self) -> u32 {
        self.heap_mb.saturating_add(self.overhead_mb).saturating_add(self.other_mb)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dynamic {
    pub min: u32,
    pub max: u32,
    pub ratio: f64,
    pub backlog_ms: u64,
    pub sustained_ms: u64,
    pub idle_ms: u64,
    pub cached_idle_ms: u64,
    /// Whether executors serve their own shuffle output, and so stay while they have any.
    pub tracks_shuffles: bool,
    /// How long the shuffle output of a finished job holds an idle executor, unless it is collected sooner.
    pub shuffle_idle_ms: u64,
    /// The time between the driver's garbage collections, which remove the shuffle output of finished jobs.
    pub collection_ms: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Whether the driver runs in the ApplicationMaster.
    pub is_cluster_mode: bool,
    pub am: Jvm,
    pub executor: Jvm,
    /// The cores that a task asks for.
    pub task_cores: u32,
    /// The tasks that an executor runs at once, as its cores and its GPUs allow.
    pub slots: u32,
    /// The executors asked for at the start.
    pub initial: u32,
    pub dynamic: Option<Dynamic>,
    /// The share of the first executors that the driver waits for, and for how long at most.
    pub registered_ratio: f64,
    pub registered_wait_ms: u64,
    pub max_task_failures: u32,
    pub max_executor_failures: u32,
    pub max_attempts: Option<u32>,
    pub heartbeat_ms: u64,
    pub eager_heartbeat_ms: u64,
}

impl Settings {
    /// A value that cannot be read counts as its default; `workload::problems` reports it.
    pub fn new(properties: &Properties) -> Self {
        Self::read(&mut PropertyReader::new(properties))
    }

    /// The executors that must have registered before the driver begins. Agrees with Spark's `YarnSchedulerBackend`.
    pub fn awaited_executors(&self) -> u32 {
        libm::ceil(f64::from(self.initial) * self.registered_ratio) as u32
    }

    /// The longest that the driver waits for them once its ApplicationMaster has registered. In client mode, the
    /// time has been running while the ApplicationMaster started.
    pub fn longest_wait_ms(&self, am_start_ms: u64) -> u64 {
        self.registered_wait_ms.saturating_sub(if self.is_cluster_mode { 0 } else { am_start_ms })
    }

    /// Agrees with Spark's `Client`, `ResourceProfile` and `ExecutorFailureTracker`.
    pub(crate) fn read(reader: &mut PropertyReader) -> Self {
        let mode = |text: &str| ["client", "cluster"].iter().position(|mode| *mode == text.trim());
        let is_cluster_mode = reader.get(key::DEPLOY_MODE, "`client` or `cluster`", mode) == Some(1);
        let (driver, mut am) = (jvm(reader, "spark.driver.", 1024), jvm(reader, "spark.yarn.am.", 512));
        if is_cluster_mode {
            am = driver;
        }
        am.label = reader.text(key::AM_LABEL);
        let executor = executor(reader);
        let task_cores = reader.positive(key::TASK_CPUS).unwrap_or(1);
        let instances = reader.count(key::INSTANCES);
        let dynamic = Some(dynamic(reader)).filter(|_| reader.flag(key::DYNAMIC));
        let dynamic_initial = reader.count(key::INITIAL_EXECUTORS).max(instances).unwrap_or(0);
        let most = dynamic.map_or(instances.unwrap_or(0), |dynamic| dynamic.max);
        let failures =
            reader.positive(key::EXECUTOR_FAILURES).or(reader.positive("spark.yarn.max.executor.failures"));
        Self {
            is_cluster_mode,
            am,
            task_cores,
            slots: slots_by_resource(reader).into_iter().fold(executor.cores / task_cores, u32::min),
            executor,
            initial: dynamic.map_or(instances.unwrap_or(2), |dynamic| dynamic_initial.max(dynamic.min)),
            dynamic,
            registered_ratio: reader.number(key::REGISTERED_RATIO).unwrap_or(0.8).min(1.0),
            registered_wait_ms: time_ms(reader, key::REGISTERED_WAIT, 1).unwrap_or(30_000),
            max_task_failures: reader.positive(key::TASK_FAILURES).unwrap_or(4),
            max_executor_failures: failures.unwrap_or(most.saturating_mul(2).max(3)),
            max_attempts: reader.positive(key::ATTEMPTS),
            heartbeat_ms: time_ms(reader, "spark.yarn.scheduler.heartbeat.interval-ms", 1).unwrap_or(3000),
            eager_heartbeat_ms: time_ms(reader, "spark.yarn.scheduler.initial-allocation.interval", 1)
                .unwrap_or(200),
        }
    }
}

/// Those of the properties that are modelled, and the modelled keys whose values cannot be read.
pub fn modelled(properties: &Properties) -> (Properties, Vec<&str>) {
    let mut reader = PropertyReader::new(properties);
    Settings::read(&mut reader);
    let unreadable: Vec<&str> = reader.errors.iter().map(|error| error.0).collect();
    let keys = reader.read.into_iter().filter(|key| !unreadable.contains(key));
    (keys.map(|key| (key.to_owned(), properties[key].trim().to_owned())).collect(), unreadable)
}

fn jvm(reader: &mut PropertyReader, prefix: &str, default_mb: u32) -> Jvm {
    let key = |name| [prefix, name].concat();
    let heap_mb = size_mb(reader, &key("memory"), 1 << 20).unwrap_or(default_mb);
    let has_factor = prefix != "spark.yarn.am.";
    let emrs_factor =
        (prefix == "spark.executor.").then(|| reader.number(emr::OVERHEAD_FACTOR_KEY)).flatten();
    let factor = has_factor.then(|| reader.number(&key("memoryOverheadFactor"))).flatten();
    let factor = factor.or(emrs_factor).unwrap_or(0.1);
    // Before Spark 2.3 the key began with `spark.yarn.`, and that spelling still works.
    let old_key = has_factor.then(|| key("memoryOverhead").replacen("spark.", "spark.yarn.", 1));
    let old_mb = old_key.and_then(|key| size_mb(reader, &key, 1 << 20));
    let overhead_mb = size_mb(reader, &key("memoryOverhead"), 1 << 20).or(old_mb);
    let least_mb = has_factor.then(|| size_mb(reader, &key("minMemoryOverhead"), 1 << 20)).flatten();
    Jvm {
        heap_mb,
        overhead_mb: overhead_mb
            .unwrap_or(((factor * f64::from(heap_mb)) as u32).max(least_mb.unwrap_or(384))),
        other_mb: 0,
        cores: reader.positive(&key("cores")).unwrap_or(1),
        resources: resources(reader, prefix),
        label: None,
    }
}

/// Spark passes on only its GPUs and FPGAs. Any other resource has a key under `spark.yarn.` as well.
/// Agrees with Spark's `ResourceRequestHelper`.
fn resources(reader: &mut PropertyReader, prefix: &str) -> BTreeMap<String, u32> {
    if prefix == "spark.yarn.am." {
        return reader.resources("spark.yarn.am.resource.", ".amount");
    }
    let mut resources =
        reader.resources(&[&prefix.replacen("spark.", "spark.yarn.", 1), "resource."].concat(), ".amount");
    let own = reader.resources(&[prefix, "resource."].concat(), ".amount");
    for (name, key) in
        [("gpu", "spark.yarn.resourceGpuDeviceName"), ("fpga", "spark.yarn.resourceFpgaDeviceName")]
    {
        let yarn_name = reader.text(key).unwrap_or_else(|| ["yarn.io/", name].concat());
        resources.extend(own.get(name).map(|&amount| (yarn_name, amount)));
    }
    resources
}

/// For each resource that tasks ask for, the tasks that an executor has enough of it for. Several tasks may
/// share one GPU, or one task take several. Agrees with Spark's `ResourceProfile`.
fn slots_by_resource(reader: &mut PropertyReader) -> Vec<u32> {
    let mut slots = Vec::new();
    for (name, key) in reader.names("spark.task.resource.", ".amount") {
        let Some(amount) = reader.number(key).filter(|&amount| amount > 0.0) else { continue };
        let held = reader.count(&["spark.executor.resource.", name, ".amount"].concat()).unwrap_or(0);
        if amount <= 0.5 && held > 0 {
            slots.push(held.saturating_mul((1.0 / amount) as u32));
        } else if amount > 0.5 && amount.fract() != 0.0 {
            reader.errors.push((key, "this must be a whole number, or a fraction of at most 0.5".to_owned()));
        } else if amount <= f64::from(held) {
            slots.push(held / amount as u32);
        } else {
            let cause =
                format!("a task needs more than an executor has in spark.executor.resource.{name}.amount");
            reader.errors.push((key, cause));
        }
    }
    slots
}

fn executor(reader: &mut PropertyReader) -> Jvm {
    let is_off_heap = reader.flag("spark.memory.offHeap.enabled");
    let off_heap_mb = size_mb(reader, "spark.memory.offHeap.size", 1).filter(|_| is_off_heap);
    // Only Python apps are given this key, so it counts unless the app says that it is not one.
    let is_python = reader.optional_flag(key::IS_PYTHON).unwrap_or(true);
    let python_mb = size_mb(reader, "spark.executor.pyspark.memory", 1 << 20).filter(|_| is_python);
    Jvm {
        other_mb: off_heap_mb.unwrap_or(0).saturating_add(python_mb.unwrap_or(0)),
        label: reader.text(key::EXECUTOR_LABEL),
        ..jvm(reader, "spark.executor.", 1024)
    }
}

fn dynamic(reader: &mut PropertyReader) -> Dynamic {
    let mut time = |name| time_ms(reader, &["spark.dynamicAllocation.", name].concat(), 1000);
    let backlog_ms = time("schedulerBacklogTimeout").unwrap_or(1000);
    let sustained_ms = time("sustainedSchedulerBacklogTimeout").unwrap_or(backlog_ms);
    let idle_ms = time("executorIdleTimeout").unwrap_or(60_000);
    let cached_idle_ms = time("cachedExecutorIdleTimeout").unwrap_or(NEVER_MS);
    let shuffle_idle_ms = time("shuffleTracking.timeout").unwrap_or(NEVER_MS);
    let is_tracked = reader.optional_flag("spark.dynamicAllocation.shuffleTracking.enabled").unwrap_or(true);
    Dynamic {
        min: reader.count(key::MIN_EXECUTORS).unwrap_or(0),
        max: reader.positive(key::MAX_EXECUTORS).unwrap_or(i32::MAX as u32),
        ratio: reader.number(key::RATIO).unwrap_or(1.0),
        backlog_ms,
        sustained_ms,
        idle_ms,
        cached_idle_ms,
        tracks_shuffles: !reader.flag(key::SHUFFLE_SERVICE) && is_tracked,
        shuffle_idle_ms,
        collection_ms: time_ms(reader, key::PERIODIC_GC, 1000).unwrap_or(30 * 60_000).max(1),
    }
}

/// A size such as `4g`, in MB. A bare number counts units of `bare_bytes`.
fn size_mb(reader: &mut PropertyReader, key: &str, bare_bytes: u64) -> Option<u32> {
    const UNITS: [(&str, u64); 9] = [
        ("b", 1),
        ("k", 1 << 10),
        ("kb", 1 << 10),
        ("m", 1 << 20),
        ("mb", 1 << 20),
        ("g", 1 << 30),
        ("gb", 1 << 30),
        ("t", 1 << 40),
        ("tb", 1 << 40),
    ];
    let parse = |text: &str| i32::try_from(with_unit(text, bare_bytes, &UNITS)? >> 20).ok();
    reader.get(key, "a whole size, such as `512m` or `4g`", parse).map(|mb| mb as u32)
}

/// A time such as `60s`, in milliseconds. A bare number counts units of `bare_ms`.
fn time_ms(reader: &mut PropertyReader, key: &str, bare_ms: u64) -> Option<u64> {
    const UNITS: [(&str, u64); 6] =
        [("ms", 1), ("s", 1000), ("m", 60_000), ("min", 60_000), ("h", 3_600_000), ("d", 86_400_000)];
    let parse = |text: &str| with_unit(text, bare_ms, &UNITS).map(|ms| ms.min(NEVER_MS));
    reader.get(key, "a whole time, such as `500ms`, `60s` or `5min`", parse)
}
