//! What a scenario remembers of the cluster that it was imported from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{NodeGroup, Origins, Properties, is_default};

/// The state of a real cluster when it was imported.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Imported {
    /// The settings as imported. Changes and their rollback are worked out from these.
    #[serde(deserialize_with = "super::text::properties")]
    pub properties: Properties,
    /// The Fair Scheduler's allocation file as imported.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fair_scheduler_xml: Option<String>,
    /// Whether the cluster has settings that the import could not see. Then only changes are exported.
    #[serde(default, skip_serializing_if = "is_default")]
    pub partial: bool,
    /// The key of each limit that held a queue in the scheduler reply.
    #[serde(default, skip_serializing_if = "is_default")]
    pub limits_reached: Vec<String>,
    /// Which file held each key, and what else the files held.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origins: Origins,
    /// The cluster's defaults for Spark, as imported.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spark_defaults: Properties,
    /// Those for MapReduce.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mapred_site: Properties,
    /// The nodes as imported.
    #[serde(default, skip_serializing_if = "is_default")]
    pub node_groups: Vec<NodeGroup>,
    /// Whether the files said nothing of the nodes, so that `node_groups` is not the real cluster's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nodes_assumed: bool,
    /// Whether the files gave only each partition's total, so that the number of nodes is assumed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only_totals: bool,
}

/// What is assumed of a queue's observed apps, to turn their memory over time into tasks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Replay {
    /// The memory of one task's container.
    pub memory_mb: u32,
    /// The vcores of one task's container.
    pub vcores: u32,
    /// The most tasks that one app runs at once. An app that a limit held back asks for this many.
    pub parallelism: u32,
    /// The memory of each ApplicationMaster. Left out, that of a task, but at most 2 GB.
    #[serde(default, skip_serializing_if = "is_default")]
    pub am_memory_mb: Option<u32>,
}

/// The assumptions for each queue, under the name that its apps give it.
pub type Replays = BTreeMap<String, Replay>;
