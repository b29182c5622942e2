//! The work that is submitted to the cluster.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::observed::Span;
use super::{
    Delays, Flink, Framework, MapReduce, Observed, Pattern, Properties, Seconds, Spark, Spread, Tez, Uses,
    Work, is_default, is_one, limits, one,
};

/// An application, or with `repeat` or `schedule` a series of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct App {
    /// Its name in logs and charts.
    pub name: String,
    /// Who submits it.
    pub user: String,
    /// Who pays for it. Left out, its queue.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: String,
    /// The recurring job that it is one run of, as in imported history. It changes no simulation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub job: String,
    /// The queue that it names: a leaf's name, or its full path.
    #[serde(default = "default_queue")]
    pub queue: String,
    /// The second at which it is submitted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub submit_s: Seconds,
    /// A cron schedule in the calendar's time zone, such as `30 2 * * *`. It makes a series, from `submit_s` on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub schedule: String,
    /// The names of jobs that it needs. Each of its runs waits for their latest run that was due by its own time, and
    /// is not submitted if that does not complete.
    #[serde(default, skip_serializing_if = "is_default")]
    pub depends_on: Vec<String>,
    /// Its priority within its queue; higher goes first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: Option<i32>,
    /// The lifetime that it asks for. It is killed once this has passed since its submission.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lifetime_s: Option<Seconds>,
    /// Its ApplicationMaster's container. An app of a framework has none here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub am: ApplicationMaster,
    /// Its tasks. A stage starts when the one before is done.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "without_spare_room")]
    pub stages: Vec<Stage>,
    /// Makes it a Spark app, in place of `am` and `stages`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spark: Option<Box<Spark>>,
    /// Makes it a MapReduce job, in place of `am` and `stages`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mapreduce: Option<Box<MapReduce>>,
    /// Makes it a Hive session on Tez, in place of `am` and `stages`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tez: Option<Box<Tez>>,
    /// Makes it a Flink job, in place of `am` and `stages`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flink: Option<Box<Flink>>,
    /// What its ApplicationMaster really uses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub am_uses: Option<Box<Uses>>,
    /// Its start-up and shutdown times. One that is left out is the cluster's, or else its framework's default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delays: Delays,
    /// The names of apps that must have ended before it is submitted. Two series of one length pair off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after: Vec<String>,
    /// The name of its launcher, which submits it when its own stages are done, and waits for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub launched_by: Option<String>,
    /// Makes it a series, named `name-1`, `name-2` and so on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: Option<Repeat>,
    /// Whether it goes to the queue that it names, whatever mappings and ACLs say.
    #[serde(default, skip_serializing_if = "is_default")]
    pub admitted: bool,
    /// Where its task counts and times come from. It changes no simulation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub work: Work,
    /// What a real cluster reported of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub observed: Option<Observed>,
}

/// A list grows to at least four places, and over many apps the empty ones would be a quarter of a scenario.
fn without_spare_room<'de, D: serde::Deserializer<'de>>(reader: D) -> Result<Vec<Stage>, D::Error> {
    let mut stages = Vec::deserialize(reader)?;
    stages.shrink_to_fit();
    Ok(stages)
}

fn default_queue() -> String {
    "default".to_owned()
}

/// The container that an ApplicationMaster asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ApplicationMaster {
    /// The memory asked for.
    pub memory_mb: u32,
    /// The vcores asked for.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub vcores: u32,
    /// The custom resources asked for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resources: BTreeMap<String, u32>,
    /// The node label asked for. Left out, the queue's default applies; `""` asks for unlabelled nodes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
}

/// A number of equal tasks, each in a container of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Stage {
    /// The number of tasks.
    pub count: u32,
    /// The memory that each asks for.
    pub memory_mb: u32,
    /// The vcores that each asks for.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub vcores: u32,
    /// The custom resources that each asks for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resources: BTreeMap<String, u32>,
    /// How long each runs.
    pub duration_s: Seconds,
    /// The time before they are asked for, in which the ApplicationMaster works alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pause_s: Seconds,
    /// The most that run or are asked for at once. Left out, all are asked for at once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parallelism: Option<u32>,
    /// How their durations vary.
    #[serde(default, skip_serializing_if = "is_default")]
    pub duration_spread: Option<Spread>,
    /// What each really uses, whatever it asked for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uses: Option<Box<Uses>>,
    /// The node label asked for. Left out, the queue's default applies; `""` asks for unlabelled nodes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// Where the tasks would rather run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locality: Option<Box<Locality>>,
}

impl Stage {
    /// A stage of no tasks, in which `am` works alone.
    pub fn pause(pause_s: Seconds, am: &ApplicationMaster) -> Self {
        Self { memory_mb: am.memory_mb, vcores: 1, duration_s: 1, pause_s, ..Self::default() }
    }
}

/// The places that a stage asks for. What it lacks is asked for at each of these nodes, at their
/// racks, at each of these racks, and anywhere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Locality {
    /// Nodes, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nodes: Vec<String>,
    /// Racks, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub racks: Vec<String>,
    /// Whether the tasks may run nowhere else.
    #[serde(default, skip_serializing_if = "is_default")]
    pub strict: bool,
}

/// "So many of these, every so many seconds."
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Repeat {
    /// The number of apps in all.
    pub count: u32,
    /// The time from one submission to the next, exactly or on average.
    pub every_s: Seconds,
    /// How they arrive.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pattern: Pattern,
    /// For a daily pattern, the relative rate in each of the 24 hours. Left out, an office's day.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hourly: Vec<f64>,
    /// Deals the apps in turn to this many users, named `user-1`, `user-2` and so on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub users: Option<u32>,
}

impl App {
    /// The job that it is, or is one run of.
    pub fn job_name(&self) -> &str {
        if self.job.is_empty() { &self.name } else { &self.job }
    }

    pub fn is_scheduled(&self) -> bool {
        !self.schedule.is_empty()
    }

    /// Whether other apps have a say in when it is submitted.
    pub fn waits_for_others(&self) -> bool {
        !self.after.is_empty() || !self.depends_on.is_empty() || self.launched_by.is_some()
    }

    /// Makes its tasks take `factor` times as long. `whole_s` rounds the times that are in whole seconds.
    pub fn scale_task_times(&mut self, factor: f64, whole_s: &dyn Fn(f64) -> Seconds) {
        let scale_spread =
            |spread: &mut Option<Spread>| spread.iter_mut().for_each(|of| of.stddev_s *= factor);
        let scale =
            |time_s: &mut Seconds| *time_s = whole_s(f64::from(*time_s) * factor).clamp(1, limits::NUMBER);
        for stage in self.spark.iter_mut().flat_map(|spark| &mut spark.stages) {
            stage.duration_s =
                (libm::round(stage.duration_s * factor * 1000.0) / 1000.0).min(limits::NUMBER.into());
            scale_spread(&mut stage.duration_spread);
        }
        let stages = self.stages.iter_mut().map(|stage| (&mut stage.duration_s, &mut stage.duration_spread));
        let tasks = self.mapreduce.iter_mut().flat_map(|job| [&mut job.maps, &mut job.reduces]);
        let tasks = tasks.map(|tasks| (&mut tasks.duration_s, &mut tasks.duration_spread));
        let vertices = self.tez.iter_mut().flat_map(|tez| tez.vertices_mut());
        let vertices = vertices.map(|vertex| (&mut vertex.duration_s, &mut vertex.duration_spread));
        for (time_s, spread) in stages.chain(tasks).chain(vertices).filter(|(time_s, _)| **time_s > 0) {
            scale(time_s);
            scale_spread(spread);
        }
        self.flink.iter_mut().flat_map(|job| &mut job.duration_s).for_each(scale);
    }

    /// Its framework's settings. A plain app has none.
    pub fn properties(&self) -> Option<&Properties> {
        match self {
            Self { spark: Some(spark), .. } => Some(&spark.properties),
            Self { mapreduce: Some(job), .. } => Some(&job.properties),
            Self { tez: Some(tez), .. } => Some(&tez.properties),
            Self { flink, .. } => flink.as_ref().map(|flink| &flink.properties),
        }
    }

    pub fn properties_mut(&mut self) -> Option<&mut Properties> {
        match self {
            Self { spark: Some(spark), .. } => Some(&mut spark.properties),
            Self { mapreduce: Some(job), .. } => Some(&mut job.properties),
            Self { tez: Some(tez), .. } => Some(&mut tez.properties),
            Self { flink, .. } => flink.as_mut().map(|flink| &mut flink.properties),
        }
    }

    /// All that it says of real use: its ApplicationMaster's, and its tasks'.
    pub fn all_uses(&self) -> impl Iterator<Item = &Uses> {
        let stages = self.stages.iter().filter_map(|stage| stage.uses.as_deref());
        let spark = self.spark.iter().flat_map(|spark| &spark.uses);
        let tasks = self.mapreduce.iter().flat_map(|job| job.maps.uses.iter().chain(&job.reduces.uses));
        let tez = self.tez.iter().flat_map(|tez| &tez.uses);
        let flink = self.flink.iter().flat_map(|flink| &flink.uses);
        self.am_uses.as_deref().into_iter().chain(stages).chain(spark).chain(tasks).chain(tez).chain(flink)
    }

    /// A Spark app that is replayed from its memory alone has plain stages, but its containers were executors.
    pub fn container_kind(&self) -> ContainerKind {
        match self.observed.as_ref().and_then(|observed| observed.framework) {
            _ if self.spark.is_some() => ContainerKind::Executor,
            _ if self.flink.is_some() => ContainerKind::TaskManager,
            _ if self.stages.is_empty() => ContainerKind::Task,
            Some(super::Framework::Spark) => ContainerKind::Executor,
            Some(super::Framework::Flink) => ContainerKind::TaskManager,
            _ => ContainerKind::Task,
        }
    }

    /// Whether it has work besides its ApplicationMaster.
    pub fn has_tasks(&self) -> bool {
        self.stages.iter().any(|stage| stage.count > 0)
            || self.spark.as_ref().is_some_and(|spark| spark.stages.iter().any(|stage| stage.count > 0))
            || self.mapreduce.as_ref().is_some_and(|job| job.maps.count > 0 || job.reduces.count > 0)
            || self.tez.as_ref().is_some_and(|tez| tez.vertices().any(|vertex| vertex.count > 0))
            || self.flink.is_some()
    }

    /// Whether any of its containers could be killed for its memory.
    pub fn states_memory(&self) -> bool {
        self.all_uses().any(|uses| uses.memory_mb.or(uses.virtual_mb).is_some())
    }

    pub fn framework(&self) -> Framework {
        match self {
            Self { spark: Some(_), .. } => Framework::Spark,
            Self { mapreduce: Some(_), .. } => Framework::Mapreduce,
            Self { tez: Some(_), .. } => Framework::Tez,
            Self { flink: Some(_), .. } => Framework::Flink,
            _ => Framework::Stages,
        }
    }

    /// What it was observed to hold, on the scenario's clock. Where only the total is known, it holds its mean throughout.
    pub fn observed_spans(&self) -> Vec<Span> {
        let Some(observed) = &self.observed else { return Vec::new() };
        let at_s = |after_s| self.submit_s.saturating_add(after_s);
        match (&observed.allocated_mb[..], observed.wait_s.unwrap_or(0), observed.elapsed_s) {
            ([], wait_s, Some(elapsed_s)) if wait_s < elapsed_s => {
                let mean_mb = observed.memory_mb_s / u64::from(elapsed_s - wait_s);
                vec![(at_s(wait_s), at_s(elapsed_s), i64::try_from(mean_mb).unwrap_or(i64::MAX))]
            }
            (steps, ..) => {
                steps.windows(2).map(|two| (at_s(two[0].0), at_s(two[1].0), two[0].1.into())).collect()
            }
        }
    }

    /// Whether its stages are estimated from the memory that it was observed to hold.
    pub fn is_estimated(&self) -> bool {
        self.observed.is_some() && self.work == Work::Assumed && self.framework() == Framework::Stages
    }
}

/// What an app's containers are, besides its ApplicationMaster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ContainerKind {
    #[default]
    Task,
    Executor,
    TaskManager,
}

impl ContainerKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Executor => "executor",
            Self::TaskManager => "TaskManager",
        }
    }
}
