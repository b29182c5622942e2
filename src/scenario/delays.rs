//! The time that ApplicationMasters and containers take beyond their work.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::is_default;

/// Start-up and shutdown times, in seconds and fractions of one. One that is left out is inherited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Delays {
    /// The time from the grant of the ApplicationMaster's container to its first request.
    #[serde(default, skip_serializing_if = "is_default")]
    pub am_start_s: Option<f64>,
    /// The time that a container takes to launch, before it can work.
    #[serde(default, skip_serializing_if = "is_default")]
    pub launch_s: Option<f64>,
    /// The time for which the ApplicationMaster keeps its container after the app has finished.
    #[serde(default, skip_serializing_if = "is_default")]
    pub am_hold_s: Option<f64>,
}

impl Delays {
    /// These delays, and `other`'s for those that are left out.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            am_start_s: self.am_start_s.or(other.am_start_s),
            launch_s: self.launch_s.or(other.launch_s),
            am_hold_s: self.am_hold_s.or(other.am_hold_s),
        }
    }

    /// Each delay beside the name of its field.
    pub fn named(self) -> [(&'static str, Option<f64>); 3] {
        [("am_start_s", self.am_start_s), ("launch_s", self.launch_s), ("am_hold_s", self.am_hold_s)]
    }
}

/// The delays that an app runs with. See [`Delays`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DelaysInForce {
    pub am_start_s: f64,
    pub launch_s: f64,
    pub am_hold_s: f64,
}

/// What describes an app's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Framework {
    Stages,
    Spark,
    Mapreduce,
    Tez,
    Flink,
}

/// A cluster's delays, for the apps of each framework that do not have their own.
pub type ClusterDelays = BTreeMap<Framework, Delays>;

impl Framework {
    pub const ALL: &[Self] = &[Self::Spark, Self::Mapreduce, Self::Tez, Self::Flink, Self::Stages];

    pub fn title(self) -> &'static str {
        match self {
            Self::Stages => "Plain stages",
            Self::Spark => "Spark",
            Self::Mapreduce => "MapReduce",
            Self::Tez => "Hive on Tez",
            Self::Flink => "Flink",
        }
    }

    /// The framework that a ResourceManager's `applicationType` names, such as `MAPREDUCE` or `Apache Flink`.
    pub fn of_type(application_type: &str) -> Option<Self> {
        let name = application_type.to_lowercase();
        Self::ALL
            .iter()
            .copied()
            .find(|&framework| framework != Self::Stages && name.contains(framework.key()))
    }

    /// Its name in a scenario file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Stages => "stages",
            Self::Spark => "spark",
            Self::Mapreduce => "mapreduce",
            Self::Tez => "tez",
            Self::Flink => "flink",
        }
    }

    /// The delays on machines with cores to spare. MapReduce's hold is a sleep of 5 s in `MRAppMaster`, and its exit.
    pub fn default_delays(self) -> Delays {
        let [am_start_s, launch_s, am_hold_s] = match self {
            Self::Stages => [0.0, 0.0, 0.0],
            Self::Spark => [7.0, 4.0, 0.0],
            Self::Mapreduce => [5.0, 3.0, 6.0],
            // These starts and launches are not measured, but taken from MapReduce and Spark. Tez sleeps 5 s too.
            Self::Tez => [5.0, 3.0, 5.0],
            Self::Flink => [7.0, 4.0, 0.0],
        }
        .map(Some);
        Delays { am_start_s, launch_s, am_hold_s }
    }
}
