//! What slows an app that the scheduler does not hold: its own limit on tasks, or the machines' cores.

use crate::scenario::units::{count, plural};
use crate::scenario::{App, Seconds};
use crate::sim::{AppRecord, Run};
use crate::workload::spark::{self, key};

/// A setting of an app that keeps it from running all of a stage's tasks at once.
pub struct ParallelismLimit {
    /// The setting's path within the app, such as `stages[0].parallelism`.
    pub field: String,
    /// The most containers that the app asks for, besides its ApplicationMaster.
    pub containers: u32,
    /// The containers with which the whole stage would run at once.
    pub useful: u32,
    /// What a container is called.
    pub noun: &'static str,
    /// The limit and its effect, as the rest of a sentence that starts with the app's name.
    pub words: String,
}

/// The limit, if the app has more tasks in a stage than it lets itself run.
pub fn parallelism_limit(app: &App) -> Option<ParallelismLimit> {
    let Some(job) = &app.spark else {
        let limited = app.stages.iter().enumerate().filter_map(|(index, stage)| {
            Some((index, stage, stage.parallelism.filter(|&most| most < stage.count)?))
        });
        let (index, stage, most) = limited.max_by_key(|&(_, stage, most)| {
            u64::from(stage.count / most.max(1)) * u64::from(stage.duration_s)
        })?;
        let noun = app.container_kind().noun();
        return Some(ParallelismLimit {
            field: format!("stages[{index}].parallelism"),
            containers: most,
            useful: stage.count,
            noun,
            words: format!(
                "runs at most {} of the {} of stage {} at once",
                count(most),
                plural(stage.count, noun),
                index + 1
            ),
        });
    };
    let settings = spark::Settings::new(&job.properties);
    let (key, executors) = match settings.dynamic {
        Some(dynamic) => (key::MAX_EXECUTORS, dynamic.max),
        None => (key::INSTANCES, settings.initial),
    };
    let tasks = job.stages.iter().map(|stage| stage.count).max()?;
    let useful = tasks.div_ceil(settings.slots.max(1));
    (executors < useful).then(|| ParallelismLimit {
        field: format!("spark.properties.{key}"),
        containers: executors,
        useful,
        noun: "executor",
        words: format!(
            "asks for at most {} ({key}), enough for {} of its {} at once",
            plural(executors, "executor"),
            count(executors * settings.slots),
            plural(tasks, "task")
        ),
    })
}

/// How far the nodes that an app's queue uses are short of cores in this second, as the rest of a sentence.
pub fn core_shortage(run: &Run, app: &AppRecord, at_s: Seconds) -> Option<String> {
    let tracks = &run.queues[app.queue?.index()].tracks;
    let used = run.modelled.real.iter().zip(tracks).filter(|(_, track)| track.used.at(at_s).memory_mb() > 0);
    let (wanted, given) = used.fold((0, 0), |(wanted, given), (real, _)| {
        (wanted + real.wanted_millicores.at(at_s), given + real.millicores.at(at_s))
    });
    let cores = |millicores: i64| (millicores.unsigned_abs() + 500) / 1000;
    (wanted > given + given / 10 && cores(wanted) > cores(given)).then(|| {
        format!(
            "the containers on its nodes need {} and get {}, so they run slower",
            plural(cores(wanted), "core"),
            count(cores(given))
        )
    })
}
