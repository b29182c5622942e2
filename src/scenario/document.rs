//! A scenario as a whole.

use serde::{Deserialize, Serialize};

use super::common::is_default;
use super::steps::Lesson;
use super::{
    AmLimit, App, Calendar, Chart, Clock, ClusterDelays, DelaysInForce, Imported, MemoryMonitor, NodeGroup,
    Plan, Properties, PropertyEdits, Recording, Replays, Seconds, Variation, text,
};

/// The format version that this release writes.
pub const VERSION: u32 = 1;

/// A cluster, its settings and its work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// The format version.
    pub version: u32,
    /// A title for people.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// The last simulated second. Seconds run from 0 to this one, both included.
    pub duration_s: Seconds,
    /// The date and time zone of second 0, by which schedules run and times are shown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub calendar: Option<Calendar>,
    /// Keys of `capacity-scheduler.xml` and `yarn-site.xml`. An absent key has the default of Hadoop's code.
    #[serde(deserialize_with = "text::properties")]
    pub properties: Properties,
    /// The text of `fair-scheduler.xml`. It is read if `yarn.resourcemanager.scheduler.class` is the Fair Scheduler.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fair_scheduler_xml: Option<String>,
    /// Pools of equal nodes.
    pub node_groups: Vec<NodeGroup>,
    /// The node labels that are not exclusive.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shared_labels: Vec<String>,
    /// The work.
    pub apps: Vec<App>,
    /// Changes of properties while the cluster runs, each applied as `refreshQueues` would.
    #[serde(default, skip_serializing_if = "is_default")]
    pub changes: Vec<Change>,
    /// The seed of all random numbers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u64,
    /// How input sizes, arrivals and nodes vary at random.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variation: Variation,
    /// The user's Hadoop version. The rules stay those of 3.4.2.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hadoop_version: Option<String>,
    /// Whose defaults apply: `apache`, `emr`, `dataproc`, `hdp` or `cdp`, with an optional release, as in `emr-6.15.0`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub platform: Option<String>,
    /// Keys of the cluster's `spark-defaults.conf`, for each Spark app that does not set them.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "text::properties")]
    pub spark_defaults: Properties,
    /// Keys of the cluster's `mapred-site.xml`, for each MapReduce job that does not set them.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "text::properties")]
    pub mapred_site: Properties,
    /// The cluster's start-up and shutdown times, for the apps of each framework that do not have their own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delays: ClusterDelays,
    /// Which rule limits ApplicationMasters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub am_limit: AmLimit,
    /// Whether NodeManagers check memory as in this version of Hadoop, as documented, or with the bug YARN-11967.
    #[serde(default, skip_serializing_if = "is_default")]
    pub memory_monitor: MemoryMonitor,
    /// The real cluster's settings when it was imported.
    #[serde(default, skip_serializing_if = "is_default")]
    pub imported: Option<Imported>,
    /// For each queue, the assumptions from which the stages of its observed apps were made.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replay: Replays,
    /// What tells whether it is still the cluster on which its apps were observed, and the error of that replay.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recording: Option<Recording>,
    /// Goals, and what the planner may vary to meet them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plan: Option<Plan>,
    /// How the page draws allocation at first. It changes no result.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chart: Chart,
    /// Steps that teach with this scenario. They change no result.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lesson: Option<Lesson>,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            version: VERSION,
            name: String::new(),
            duration_s: 600,
            properties: Properties::new(),
            fair_scheduler_xml: None,
            node_groups: Vec::new(),
            shared_labels: Vec::new(),
            apps: Vec::new(),
            changes: Vec::new(),
            seed: 0,
            calendar: None,
            variation: Variation::default(),
            hadoop_version: None,
            platform: None,
            spark_defaults: Properties::new(),
            mapred_site: Properties::new(),
            delays: ClusterDelays::new(),
            imported: None,
            replay: Replays::new(),
            recording: None,
            plan: None,
            chart: Chart::default(),
            lesson: None,
            am_limit: AmLimit::default(),
            memory_monitor: MemoryMonitor::default(),
        }
    }
}

impl Scenario {
    /// The places of the changes in the order in which they apply: by time, and then as in the file.
    pub fn change_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.changes.len()).collect();
        order.sort_by_key(|&index| self.changes[index].at_s);
        order
    }

    /// A calendar that cannot be read counts as none; [`validate`](super::validate) reports it.
    pub fn clock(&self) -> Clock {
        self.calendar.as_ref().and_then(|calendar| calendar.clock().ok()).unwrap_or_default()
    }

    /// Changes the time zone. Observed apps stay at the moments at which they ran, and schedules at their local times.
    pub fn set_time_zone(&mut self, time_zone: &str) -> Result<(), String> {
        let old = self.calendar.clone().unwrap_or_default();
        let moved = old.seen_from(time_zone).map_err(|(_, cause)| cause)?;
        let is_history = self.calendar.is_some() && self.apps.iter().any(|app| app.observed.is_some());
        self.calendar = Some(if is_history { moved } else { Calendar { start: old.start, ..moved } });
        Ok(())
    }

    /// The app's own delays, or else the cluster's for its framework, or else the framework's defaults.
    pub fn delays_of(&self, app: &App) -> DelaysInForce {
        let framework = app.framework();
        let cluster = self.delays.get(&framework).copied().unwrap_or_default();
        let delays = app.delays.or(cluster).or(framework.default_delays());
        let [am_start_s, launch_s, am_hold_s] = delays.named().map(|(_, delay_s)| delay_s.unwrap_or(0.0));
        DelaysInForce { am_start_s, launch_s, am_hold_s }
    }

    /// Whether its nodes still have the number and the size that an import assumed for lack of the real ones.
    pub fn has_guessed_nodes(&self) -> bool {
        let size = |group: &NodeGroup| (group.count, group.memory_mb);
        self.imported.as_ref().is_some_and(|imported| {
            imported.nodes_assumed
                && imported.node_groups.iter().map(size).eq(self.node_groups.iter().map(size))
        })
    }
}

/// A change of properties, applied first in its second.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// The second of the change.
    pub at_s: Seconds,
    /// The values to set, over those in force; `null` removes a key. A refused change is dropped whole.
    #[serde(deserialize_with = "text::edits")]
    pub properties: PropertyEdits,
}
