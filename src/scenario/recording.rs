//! Tells a scenario that replays a real cluster as it was from one that has been changed since.

use super::{App, NodeGroup, Recording, ReplayError, Scenario};

impl Scenario {
    /// Whether its settings, nodes and work are those under which its apps were observed.
    pub fn is_as_recorded(&self) -> bool {
        self.recording.as_ref().is_some_and(|recording| recording.fingerprint == self.fingerprint())
    }

    /// Says that it is as it was recorded, and has this error.
    pub fn mark_as_recorded(&mut self, error: Option<ReplayError>) {
        self.recording = Some(Recording { fingerprint: self.fingerprint(), error });
    }

    /// Titles, the names of apps, jobs and teams, prices, the calendar, the seed, the length of the run, goals and lessons do not make it another cluster.
    fn fingerprint(&self) -> u32 {
        let unpriced =
            |group: &NodeGroup| NodeGroup { price_per_hour: None, fee_per_hour: None, ..group.clone() };
        let cluster = Self {
            properties: self.properties.clone(),
            fair_scheduler_xml: self.fair_scheduler_xml.clone(),
            node_groups: self.node_groups.iter().map(unpriced).collect(),
            shared_labels: self.shared_labels.clone(),
            changes: self.changes.clone(),
            hadoop_version: self.hadoop_version.clone(),
            platform: self.platform.clone(),
            spark_defaults: self.spark_defaults.clone(),
            mapred_site: self.mapred_site.clone(),
            delays: self.delays.clone(),
            variation: self.variation,
            am_limit: self.am_limit,
            memory_monitor: self.memory_monitor,
            ..Self::default()
        };
        let apps = self.apps.iter().map(|app| {
            serde_json::to_vec(&App {
                name: String::new(),
                job: String::new(),
                team: String::new(),
                ..app.clone()
            })
        });
        [serde_json::to_vec(&cluster)]
            .into_iter()
            .chain(apps)
            .flatten()
            .fold(FNV_START, |hash, json| add(hash, &json))
    }
}

const FNV_START: u32 = 0x811C_9DC5;
const FNV_PRIME: u32 = 0x0100_0193;
/// Reading a long decimal back may change its last digits, so only these count.
const DECIMALS: u32 = 6;

fn add(mut hash: u32, json: &[u8]) -> u32 {
    let mut decimals = None;
    for &byte in json {
        decimals = match byte {
            b'.' => Some(0),
            b'0'..=b'9' => decimals.map(|before: u32| before + 1),
            _ => None,
        };
        if decimals <= Some(DECIMALS) {
            hash = (hash ^ u32::from(byte)).wrapping_mul(FNV_PRIME);
        }
    }
    hash
}
