//! The work that is submitted to the cluster.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Seconds, is_default, is_one, one};

/// An application, or with `repeat` a series of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct App {
    /// Its name in logs and charts.
    pub name: String,
    /// Who submits it.
    pub user: String,
    /// The queue that it names: a leaf's name, or its full path.
    #[serde(default = "default_queue")]
    pub queue: String,
    /// The second at which it is submitted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub submit_s: Seconds,
    /// Its priority within its queue; higher goes first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: Option<i32>,
    /// The lifetime that it asks for. It is killed once this has passed since its submission.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lifetime_s: Option<Seconds>,
    /// Its ApplicationMaster's container.
    pub am: Master,
    /// Its tasks. A stage starts when the one before is done.
    pub stages: Vec<Stage>,
    /// Makes it a series, named `name-1`, `name-2` and so on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: Option<Repeat>,
}

fn default_queue() -> String {
    "default".to_owned()
}

/// The container that an ApplicationMaster asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Master {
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
    /// The node label asked for. Left out, the queue's default applies; `""` asks for unlabelled nodes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// Where the tasks would rather run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locality: Option<Box<Locality>>,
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
    /// The time from one submission to the next.
    pub every_s: Seconds,
}
