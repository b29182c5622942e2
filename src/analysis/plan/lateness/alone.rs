//! How long an app takes with all that it asks for: alone, in a queue without limits, on as many nodes as it can use.

use std::sync::Arc;

use crate::analysis::waits::spans;
use crate::config::{PREFIX, fair, queue_key};
use crate::platform;
use crate::scenario::{App, NodeGroup, Scenario, Seconds, Variation, limits};
use crate::sim::{AppRecord, Recorder, Simulation, Wait};
use crate::workload::Arrival;

/// The factor by which the nodes grow for as long as the app waits for room.
const GROWTH: u32 = 4;
/// The scheduler's keys that are kept, since they decide the size of a container and the pace of granting.
const KEPT: [&str; 3] = ["resource-calculator", "per-node-heartbeat.", "schedule-asynchronously."];
const ONE_FAIR_QUEUE: &str = r#"<allocations><queue name="default"/><queueMaxAMShareDefault>-1</queueMaxAMShareDefault></allocations>"#;

pub struct Cluster {
    /// Without apps.
    empty: Scenario,
    /// With every default written out.
    apps: Vec<App>,
}

impl Cluster {
    pub fn new(scenario: &Scenario) -> Self {
        let whole = platform::resolved(scenario).into_owned();
        let (is_fair, mut properties) = (fair::is_fair(&whole.properties), whole.properties);
        properties.retain(|key, _| match key.strip_prefix(PREFIX) {
            Some(rest) => KEPT.iter().any(|kept| rest.starts_with(kept)),
            None if is_fair => true,
            None => {
                !["yarn.resourcemanager.scheduler.", "yarn.scheduler.fair.", "yarn.scheduler.queue-placement"]
                    .iter()
                    .any(|prefix| key.starts_with(prefix))
            }
        });
        let settings = [
            ("root", "queues", "default"),
            ("root.default", "capacity", "100"),
            ("root.default", "accessible-node-labels", "*"),
        ];
        properties.extend(settings.map(|(path, suffix, value)| (queue_key(path, suffix), value.to_owned())));
        let mut node_groups = Vec::new();
        for group in whole.node_groups.into_iter().filter(|group| group.slots() > 0) {
            let group = NodeGroup {
                count: group.slots(),
                join_s: 0,
                leave_s: None,
                events: Vec::new(),
                spot: None,
                autoscale: None,
                ..group
            };
            if !group.label.is_empty() {
                let suffix = format!("accessible-node-labels.{}.capacity", group.label);
                properties.extend(
                    ["root", "root.default"].map(|path| (queue_key(path, &suffix), "100".to_owned())),
                );
                // An app may have had the label from its queue.
                let name = format!("{} without its label", group.name);
                node_groups.push(NodeGroup { name, label: String::new(), ..group.clone() });
            }
            node_groups.push(group);
        }
        let empty = Scenario {
            properties,
            fair_scheduler_xml: is_fair.then(|| ONE_FAIR_QUEUE.to_owned()),
            node_groups,
            hadoop_version: platform::hadoop_version(scenario).map(|version| version.to_string()),
            calendar: whole.calendar,
            seed: whole.seed,
            variation: Variation { node_failures_per_year: 0.0, ..whole.variation },
            delays: whole.delays,
            memory_monitor: whole.memory_monitor,
            ..Scenario::default()
        };
        Self { empty, apps: whole.apps }
    }

    /// None unless it completes within `most_s`.
    pub fn run_time_s(&self, app: &AppRecord, most_s: Seconds) -> Option<Seconds> {
        let entry = App {
            queue: "default".to_owned(),
            admitted: true,
            submit_s: 0,
            schedule: String::new(),
            repeat: None,
            depends_on: Vec::new(),
            after: Vec::new(),
            launched_by: None,
            ..self.apps[app.entry as usize].clone()
        };
        let mut scenario = Scenario { apps: vec![entry], duration_s: most_s, ..self.empty.clone() };
        let arrival = Arrival { submit_s: 0, entry: 0, number: app.number, due_s: app.due_s };
        loop {
            let mut simulation = Simulation::of_one(Arc::new(scenario.clone()), arrival).ok()?;
            let mut recorder = Recorder::new(&simulation);
            simulation.run_to_end(&mut recorder);
            let alone = recorder.run().apps.first()?;
            let lacks_room = spans(alone, most_s)
                .any(|span| !matches!(span.2, Wait::Heartbeat | Wait::Locality | Wait::NoNode));
            let nodes: u32 = scenario.node_groups.iter().map(|group| group.count).sum();
            if !lacks_room || nodes == 0 || nodes * GROWTH > limits::NODES {
                return alone.completed_s();
            }
            scenario.node_groups.iter_mut().for_each(|group| group.count *= GROWTH);
        }
    }
}
