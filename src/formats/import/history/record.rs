//! What one source says of one app that really ran.

use crate::formats::import::part::Part;
use crate::formats::import::submission::{AppId, Detail, Submission, Times};
use crate::scenario::{App, NodeGroup, Problem};

/// One attempt of an app, as one source has it. No secret, host, path or SQL text may be in it.
#[derive(Clone)]
pub struct Record {
    /// None for an app that did not run on YARN, such as Spark's `local-1623876083964`.
    pub id: Option<AppId>,
    /// From 1, or 0 where the source does not tell attempts apart.
    pub attempt: u32,
    /// How much the source tells. Of several records of one app, the richest gives the work.
    pub detail: Detail,
    /// Its `submit_s` is set when the sources are joined.
    pub app: App,
    /// When the app was submitted, or else the first moment that the source knows of.
    pub first_ms: u64,
    pub times: Times,
    /// The nodes that it shows, which are used only if no other file has any.
    pub nodes: Vec<NodeGroup>,
    /// As a scenario names it: `emr-6.15.0`.
    pub platform: Option<String>,
    pub hadoop_version: Option<String>,
    pub remarks: Vec<Problem>,
}

impl Record {
    pub fn new(id: Option<AppId>, detail: Detail, app: App, first_ms: u64) -> Self {
        let (times, nodes, remarks) = Default::default();
        Self {
            id,
            attempt: 0,
            detail,
            app,
            first_ms,
            times,
            nodes,
            platform: None,
            hadoop_version: None,
            remarks,
        }
    }

    pub(in crate::formats::import) fn into_part(self, format: &'static str) -> Part {
        let Self { id, attempt, detail, app, first_ms, times, nodes, platform, hadoop_version, remarks } =
            self;
        let apps =
            vec![Submission { id, attempt, detail, times, ..Submission::job(first_ms as f64 / 1000.0, app) }];
        Part {
            format,
            is_history: true,
            apps,
            pools: nodes,
            platform,
            hadoop_version,
            problems: remarks,
            ..Part::default()
        }
    }
}
