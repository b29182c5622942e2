//! A MapReduce job that ran, and the app that does its work again.

use std::collections::BTreeMap;

use crate::formats::import::history::Record;
use crate::formats::import::stages::{master, mean_and_spread};
use crate::formats::import::submission::{AppId, Detail, TaskContainers, Times, whole_seconds};
use crate::formats::privacy;
use crate::scenario::{
    App, Delays, MapReduce, Observed, Place, Problem, Properties, Severity, Stage, Tasks, Uses, Work,
};
use crate::workload::mapreduce::Settings;

/// From the grant of the ApplicationMaster's container to the start that it records. This and the next are
/// the medians of 24 jobs on Hadoop 3.4.2. The ResourceManager's audit log replaces both.
const AM_JVM_START_MS: u64 = 2_300;
/// What a task holds its container beyond the attempt's own time, which already has the start of its JVM.
const LAUNCH_S: f64 = 1.3;
const PHASES: [&str; 2] = ["map", "reduce"];

#[derive(Clone, Copy, Default)]
pub struct Attempt {
    pub started_ms: u64,
    pub ended_ms: u64,
    /// When a reducer had fetched the output of all maps.
    pub shuffled_ms: Option<u64>,
    pub has_succeeded: bool,
    pub cpu_ms: Option<f64>,
    pub memory_bytes: Option<f64>,
}

impl Attempt {
    fn held_ms(&self) -> u64 {
        self.ended_ms.saturating_sub(self.started_ms)
    }
}

#[derive(Default)]
pub struct Job {
    pub id: Option<AppId>,
    pub name: String,
    pub user: String,
    pub queue: String,
    pub submitted_ms: u64,
    pub am_attempts: u32,
    /// When the last ApplicationMaster's JVM had started.
    pub am_created_ms: Option<u64>,
    /// When it had registered, and began to ask for containers.
    pub launched_ms: Option<u64>,
    pub finished_ms: Option<u64>,
    pub has_succeeded: bool,
    /// Whether its tasks ran inside its ApplicationMaster.
    pub is_uber: bool,
    pub planned_tasks: u64,
    /// The memory and vcores of a map's container and of a reducer's, where the counters tell.
    pub containers: [Option<[u32; 2]>; 2],
    pub remarks: Vec<Problem>,
    /// The attempt that stands for each map, and for each reducer.
    tasks: [BTreeMap<String, Attempt>; 2],
    /// Every attempt's start and end, and its phase.
    held: Vec<(u64, u64, usize)>,
}

/// A job without its single tasks, which waits for its settings.
pub struct Summary {
    record: Record,
    tasks: [Tasks; 2],
    containers: [Option<[u32; 2]>; 2],
    /// The time for which all maps together held containers, and all reducers.
    held_s: [f64; 2],
    uber_s: Option<f64>,
}

impl Job {
    /// A task's last success stands for it, or else its longest attempt.
    pub fn add(&mut self, task: &str, is_reduce: bool, attempt: Attempt) {
        let phase = usize::from(is_reduce);
        self.held.push((attempt.started_ms, attempt.started_ms + attempt.held_ms(), phase));
        let known = self.tasks[phase].entry(task.to_owned()).or_insert(attempt);
        if attempt.has_succeeded || !known.has_succeeded && attempt.held_ms() > known.held_ms() {
            *known = attempt;
        }
    }

    /// The maps and the reducers. The time in which a reducer waited for the last map is no work.
    fn work(&self) -> ([Tasks; 2], f64) {
        let maps_done_ms = self.tasks[0].values().map(|map| map.ended_ms).max().unwrap_or(0);
        let work_s = |phase: usize, task: &Attempt| {
            let ready_ms =
                if phase == 0 { 0 } else { maps_done_ms.min(task.shuffled_ms.unwrap_or(u64::MAX)) };
            task.ended_ms.saturating_sub(task.started_ms.max(ready_ms)) as f64 / 1000.0
        };
        let mut rounding_s = 0.0;
        let tasks = [1, 0].map(|phase| {
            let attempts = || self.tasks[phase].values();
            let times_s: Vec<f64> = attempts().map(|task| work_s(phase, task)).collect();
            let Some((mean_s, duration_spread)) = mean_and_spread(&times_s) else { return Tasks::default() };
            let duration_s = whole_seconds(mean_s).max(1);
            rounding_s = mean_s - f64::from(duration_s);
            let cpu_ms = attempts().filter_map(|task| task.cpu_ms).reduce(|sum, ms| sum + ms);
            // A reducer fetches while it waits, so its CPU time is spread over all its life.
            let life_ms: f64 =
                attempts().filter(|task| task.cpu_ms.is_some()).map(|task| task.held_ms() as f64).sum();
            let cores =
                cpu_ms.map(|cpu_ms| (cpu_ms / life_ms.max(1.0) * 100.0).round().clamp(1.0, 25_600.0) / 100.0);
            let peak_bytes = attempts().filter_map(|task| task.memory_bytes).reduce(f64::max);
            let uses = Uses {
                cores,
                memory_mb: peak_bytes.map(|bytes| (bytes / 1_048_576.0).ceil() as u32),
                ..Uses::default()
            };
            Tasks {
                count: times_s.len() as u32,
                duration_s,
                duration_spread,
                uses: (uses != Uses::default()).then_some(uses),
            }
        });
        ([tasks[1], tasks[0]], rounding_s)
    }

    fn what_is_left_out(&self) -> impl Iterator<Item = Problem> {
        let tasks = self.tasks[0].len() + self.tasks[1].len();
        let is_short = (tasks as u64) < self.planned_tasks;
        [
            (self.finished_ms.is_none() && self.am_attempts > 0, Severity::Warning, "The job had not ended. Only the work that it had done is replayed."),
            (self.finished_ms.is_some() && !self.has_succeeded, Severity::Note, "The job failed or was killed. The work that it did until then is replayed."),
            (is_short && self.has_succeeded, Severity::Warning, "Tasks that have no recorded attempt are left out."),
            (self.held.len() > tasks, Severity::Note, "Each task runs once. Attempts that failed, were preempted or were speculative are not replayed."),
            (self.am_attempts > 1, Severity::Note, "Its ApplicationMaster was started more than once. It is replayed as one attempt that does all the tasks."),
            (self.is_uber, Severity::Note, "It is an uber job, whose tasks ran inside its ApplicationMaster. Only that container is replayed."),
        ]
        .into_iter()
        .filter(|(holds, ..)| *holds)
        .map(|(_, severity, message)| Problem::new(severity, Place::Whole, message))
    }

    pub fn summary(mut self) -> Summary {
        let seconds = |from_ms: u64, to_ms: u64| to_ms.saturating_sub(from_ms) as f64 / 1000.0;
        let (tasks, rounding_s) = self.work();
        let last_task_ms = self.held.iter().map(|(_, ended_ms, _)| *ended_ms).max();
        let granted_ms =
            self.am_created_ms.map(|ms| ms.saturating_sub(AM_JVM_START_MS).max(self.submitted_ms));
        // The model has no phase in which the job commits its output, so that time counts with the start.
        let commit_s = last_task_ms.zip(self.finished_ms).map_or(0.0, |(from, to)| seconds(from, to));
        let am_start_s = granted_ms.zip(self.launched_ms).map(|(from, to)| seconds(from, to) + commit_s);
        let name = if self.name.is_empty() {
            self.id.map_or("job".to_owned(), |id| id.to_string())
        } else {
            privacy::name(&self.name, "")
        };
        let observed = self.finished_ms.map(|finished_ms| Observed {
            wait_s: granted_ms
                .filter(|_| self.am_attempts == 1)
                .map(|ms| whole_seconds(seconds(self.submitted_ms, ms))),
            elapsed_s: Some(whole_seconds(seconds(self.submitted_ms, finished_ms))),
            ..Observed::default()
        });
        let app = App {
            name,
            user: privacy::user(&self.user),
            admitted: self.am_attempts > 0 && !self.queue.is_empty(),
            queue: std::mem::take(&mut self.queue),
            work: Work::Recorded,
            delays: Delays { am_start_s, launch_s: Some(LAUNCH_S + rounding_s), am_hold_s: None },
            observed,
            ..App::default()
        };
        let detail = if self.am_attempts > 0 { Detail::History } else { Detail::Tasks };
        let mut record = Record::new(self.id, detail, app, self.submitted_ms);
        let held_s = [0, 1].map(|phase| {
            self.held
                .iter()
                .filter(|held| held.2 == phase)
                .map(|(from, to, _)| seconds(*from, *to))
                .sum::<f64>()
        });
        let count = self.held.len() as u32;
        record.times = Times {
            submitted_ms: Some(self.submitted_ms),
            // The ResourceManager reports the launch of the first attempt, which these must not be set against.
            am_granted_ms: granted_ms.filter(|_| self.am_attempts <= 1),
            am_started_ms: self.launched_ms.filter(|_| self.am_attempts <= 1),
            finished_ms: self.finished_ms,
            tasks: Some(TaskContainers {
                count,
                held_s: held_s[0] + held_s[1] + LAUNCH_S * f64::from(count),
            }),
            ..Times::default()
        };
        record.remarks = self.what_is_left_out().collect();
        record.remarks.append(&mut self.remarks);
        let uber_s = self
            .is_uber
            .then(|| seconds(self.launched_ms.unwrap_or(self.submitted_ms), last_task_ms.unwrap_or(0)));
        Summary { record, tasks, containers: self.containers, held_s, uber_s }
    }
}

impl Summary {
    pub fn id(&self) -> Option<AppId> {
        self.record.id
    }

    /// `settings` are those of the job that Headroom models, if they are known.
    pub fn into_record(self, settings: Option<Properties>) -> Record {
        let Self { mut record, tasks: mut phases, containers, held_s, uber_s } = self;
        let has_settings = settings.is_some();
        let mut properties = settings.unwrap_or_default();
        let asked = Settings::new(&properties);
        let mut memory_mb_s = 0.0;
        for (phase, task) in [&asked.map, &asked.reduce].into_iter().enumerate() {
            let size = if has_settings { Some([task.memory_mb, task.vcores]) } else { containers[phase] };
            for (key, amount) in ["memory.mb", "cpu.vcores"].into_iter().zip(size.into_iter().flatten()) {
                properties.insert(format!("mapreduce.{}.{key}", PHASES[phase]), amount.to_string());
            }
            // It was not killed for its memory, so its replay is not either.
            if let Some(uses) = &mut phases[phase].uses {
                uses.memory_mb = uses.memory_mb.zip(size).map(|(used_mb, [most_mb, _])| used_mb.min(most_mb));
            }
            memory_mb_s +=
                held_s[phase] * f64::from(containers[phase].or(size).map_or(task.memory_mb, |[mb, _]| mb));
        }
        if !has_settings {
            let message = "Its _conf.xml is not among the files, so the job uses the cluster's settings, and its container sizes are taken from its counters.";
            record.remarks.push(Problem::new(Severity::Note, Place::Whole, message));
        }
        let app = &mut record.app;
        if let Some(Observed { wait_s, elapsed_s: Some(elapsed_s), memory_mb_s: held, .. }) =
            &mut app.observed
        {
            let am_mb_s =
                f64::from(elapsed_s.saturating_sub(wait_s.unwrap_or(0))) * f64::from(asked.am.memory_mb);
            *held = (am_mb_s + if uber_s.is_some() { 0.0 } else { memory_mb_s }) as u64;
        }
        match uber_s {
            Some(uber_s) => {
                app.am = master(asked.am.memory_mb, asked.am.vcores);
                app.stages = vec![Stage::pause(whole_seconds(uber_s), &app.am)];
                (app.delays.launch_s, record.times.tasks) = (None, None);
            }
            None => {
                app.mapreduce = Some(Box::new(MapReduce { properties, maps: phases[0], reduces: phases[1] }))
            }
        }
        record
    }
}
