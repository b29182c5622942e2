//! An app as one file has it.

use std::fmt;

use crate::scenario::{App, Seconds, limits};

/// The ResourceManager's start time and the app's number, as in `application_1700000000000_0042`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AppId {
    pub cluster_ms: u64,
    pub number: u32,
}

impl AppId {
    /// A MapReduce job has the same numbers as its app.
    pub fn parse(text: &str) -> Option<Self> {
        let numbers = text.strip_prefix("application_").or(text.strip_prefix("job_"))?;
        let (cluster_ms, number) = numbers.split_once('_')?;
        Some(Self { cluster_ms: cluster_ms.parse().ok()?, number: number.parse().ok()? })
    }
}

impl fmt::Display for AppId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "application_{}_{:04}", self.cluster_ms, self.number)
    }
}

/// How much a file tells of an app, least first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Detail {
    /// Its name, user and queue.
    Name,
    /// The memory that it held over time, but not when.
    Usage,
    /// What it held when the reply was made.
    Running { until_s: f64 },
    /// The memory that it held over time, and when.
    Finished { until_s: f64 },
    /// The size and the life of each of its containers.
    Containers,
    /// Its tasks, from a trace or a table.
    Tasks,
    /// Its settings and its tasks, as its framework recorded them.
    History,
}

/// When things happened to an app, in milliseconds since 1970. A source leaves out what it does not know.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Times {
    /// The ResourceManager took the app.
    pub submitted_ms: Option<u64>,
    /// Its ApplicationMaster's container was granted. Until then it waited for the cluster.
    pub am_granted_ms: Option<u64>,
    /// Its ApplicationMaster or driver began its work.
    pub am_started_ms: Option<u64>,
    /// Its work was done.
    pub finished_ms: Option<u64>,
    /// Its ApplicationMaster's container was given back.
    pub am_released_ms: Option<u64>,
    pub tasks: Option<TaskContainers>,
    /// Whether the times are from a clock in an unknown time zone, as those of a log's lines are.
    pub is_local: bool,
}

/// The containers that an app's tasks had, and the time for which they were held in all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TaskContainers {
    pub count: u32,
    pub held_s: f64,
}

/// An app as one file has it. An empty user or queue is left to be chosen.
#[derive(Clone)]
pub struct Submission {
    /// Seconds since 1970, or since the start of a file that has no dates.
    pub at_s: f64,
    pub app: App,
    pub id: Option<AppId>,
    /// From 1, or 0 where the file does not tell attempts apart.
    pub attempt: u32,
    pub detail: Detail,
    pub times: Times,
    /// The words of its `spark-submit` line that are not among its settings, secrets and all.
    pub other_words: Option<Vec<String>>,
}

impl Submission {
    /// A job of a trace or a table.
    pub fn job(at_s: f64, app: App) -> Self {
        Self {
            at_s,
            app,
            id: None,
            attempt: 0,
            detail: Detail::Tasks,
            times: Times::default(),
            other_words: None,
        }
    }

    /// Moves all its times by this much.
    pub fn shift(&mut self, offset_ms: i64) {
        let (offset_s, times) = (offset_ms as f64 / 1000.0, &mut self.times);
        self.at_s += offset_s;
        if let Detail::Running { until_s } | Detail::Finished { until_s } = &mut self.detail {
            *until_s += offset_s;
        }
        let Times { submitted_ms, am_granted_ms, am_started_ms, finished_ms, am_released_ms, .. } = times;
        for at_ms in
            [submitted_ms, am_granted_ms, am_started_ms, finished_ms, am_released_ms].into_iter().flatten()
        {
            *at_ms = at_ms.saturating_add_signed(offset_ms);
        }
    }

    pub fn is_dated(&self) -> bool {
        self.at_s > f64::from(limits::DURATION_S)
    }

    pub(super) fn until_s(&self) -> Option<f64> {
        match self.detail {
            Detail::Running { until_s } | Detail::Finished { until_s } => Some(until_s),
            _ => None,
        }
    }

    /// Starts an app that was up before `origin_s` there. It still ends when it did.
    pub(super) fn cut_at(&mut self, origin_s: f64) {
        let left_s = (self.until_s().unwrap_or(origin_s) - origin_s).max(1.0);
        match &mut self.app.observed {
            Some(observed) => {
                let share = (left_s / (left_s + origin_s - self.at_s)).min(1.0);
                observed.memory_mb_s = (observed.memory_mb_s as f64 * share) as u64;
                (observed.wait_s, observed.elapsed_s) = (Some(0), Some(whole_seconds(left_s)));
            }
            None => self.app.stages.iter_mut().for_each(|stage| stage.duration_s = whole_seconds(left_s)),
        }
        self.at_s = origin_s;
    }
}

pub fn whole_seconds(seconds: f64) -> Seconds {
    (seconds.round() as Seconds).min(limits::NUMBER)
}
