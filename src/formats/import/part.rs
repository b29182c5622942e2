//! What one file holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::submission::Submission;
use crate::formats::diagnostics::Diagnosis;
use crate::scenario::link::Link;
use crate::scenario::{Goal, NodeGroup, Place, Problem, Properties, Severity};

/// How much a file knows of the nodes. Of several files, those that know most are believed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Knowledge {
    /// It gives a number or a total in passing.
    #[default]
    Hint,
    /// It says what is to be built.
    Plan,
    /// It lists each node.
    List,
}

/// All that the nodes with one label offer together.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PartitionSize {
    pub label: String,
    pub memory_mb: u64,
    pub vcores: u64,
}

/// What `yarn queue -status` shows of a queue.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct QueueStatus {
    /// Its path, where that is shown.
    pub name: String,
    /// By what follows the path in their keys.
    pub settings: Properties,
    pub is_preemptable: Option<bool>,
}

#[derive(Default)]
pub struct Part {
    /// The name of its format, for people.
    pub format: &'static str,
    /// Whether it is a log of apps that ran, which tells of the cluster only in passing.
    pub is_history: bool,
    /// A scenario file or a link, which is whole as it is.
    pub link: Option<Link>,
    /// Settings as they are written, secrets and all.
    pub entries: Vec<Entry>,
    /// The Fair Scheduler's queues.
    pub allocations: Option<Allocations>,
    /// The cluster's defaults for Spark and MapReduce, as far as they are safe in a link.
    pub spark_defaults: Properties,
    pub mapred_site: Properties,
    /// For each setting of another service that is not held whole, its section, such as `hive-site`.
    pub other_sections: Vec<String>,
    /// Whether its settings are all those of a running cluster, and not only what its user set.
    pub has_defaults: bool,
    /// Settings that follow from a scheduler reply.
    pub inferred: Properties,
    /// The limit that binds each queue of a scheduler reply.
    pub binding: Vec<Problem>,
    /// A size of 0 is left to the settings.
    pub pools: Vec<NodeGroup>,
    pub knows_nodes: Knowledge,
    pub partition_sizes: Vec<PartitionSize>,
    /// For each node label, whether it is shared, and so not exclusive.
    pub labels: BTreeMap<String, bool>,
    pub queue_statuses: Vec<QueueStatus>,
    pub apps: Vec<Submission>,
    /// The deadlines of its jobs.
    pub goals: Vec<Goal>,
    /// The mean size of the ApplicationMasters that were running, by the path of their queue.
    pub am_memory_mb: BTreeMap<String, u32>,
    pub hadoop_version: Option<String>,
    /// As a scenario names it: `emr-6.15.0`.
    pub platform: Option<String>,
    /// The names of the values that a template needs and the files do not give.
    pub questions: Vec<String>,
    /// Why an app stays ACCEPTED, if the file is its diagnostics.
    pub diagnosis: Option<Diagnosis>,
    pub problems: Vec<Problem>,
}

impl Part {
    pub fn note(&mut self, message: impl Into<String>) {
        self.say(Severity::Note, message.into());
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        self.say(Severity::Warning, message.into());
    }

    pub fn not_simulated(&mut self, message: &str) {
        self.say(Severity::NotSimulated, message.to_owned());
    }

    /// Says a thing once, however many entries give cause.
    pub fn say(&mut self, severity: Severity, message: String) {
        if !self.problems.iter().rev().take(20).any(|said| said.message == message) {
            self.problems.push(Problem::new(severity, Place::Whole, message));
        }
    }

    /// A time in milliseconds since 1970, in seconds.
    pub fn moment_s(&mut self, moment_ms: f64) -> f64 {
        if (1e9..4e9).contains(&moment_ms) {
            self.warn("Some times look like seconds since 1970, and are read as milliseconds, as Hadoop writes them.");
        }
        moment_ms.max(0.0) / 1000.0
    }
}

/// An allocation file that is safe in a link.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Allocations {
    pub text: String,
    pub source: Source,
    /// The comments and values in which something has been hidden.
    pub hidden: u32,
}

/// Where an allocation file comes from. Of several, the last in this order is believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Source {
    /// It is inferred from a scheduler reply.
    Reply,
    /// It is written from Cloudera Manager's dynamic resource pools.
    Pools,
    /// It is the text of one of Cloudera Manager's settings.
    Snippet,
    File,
}
