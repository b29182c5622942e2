//! The apps of an import: those found, those kept, or a starting workload.

use std::collections::BTreeSet;

use super::assembly::Assembly;
use super::choices::{Nodes, Work};
use super::fair::list_created_queues;
use super::repairs::repair;
use crate::config::{self, Config};
use crate::formats::import::leaves::Leaves;
use crate::formats::import::remark::some_of;
use crate::formats::import::{replay, starter, work};
use crate::scenario::units::{memory, plural};
use crate::scenario::{App, Framework, Plan, Scenario, Severity, Stage, limits};

impl Assembly<'_> {
    pub(super) fn work(&mut self) {
        let scenario = &mut self.import.scenario;
        if self.choices.keeps_settings || self.choices.work == Work::Present {
            scenario.delays.clone_from(&self.base.delays);
        }
        match self.choices.work {
            Work::None => return,
            Work::Present => {
                (scenario.apps, scenario.replay) = (self.base.apps.clone(), self.base.replay.clone());
                scenario.duration_s = self.base.duration_s;
                // Goals are about the work, and the rest of a plan is about the nodes.
                scenario.plan = match self.base.plan.clone() {
                    Some(plan) if self.choices.nodes != Nodes::Present => {
                        (!plan.goals.is_empty()).then(|| Plan { goals: plan.goals, ..Plan::default() })
                    }
                    plan => plan,
                };
                return;
            }
            Work::Files => {
                scenario.delays = replay::measured_delays(&self.apps, &scenario.delays);
                self.allow_largest_container();
            }
        }
        // Work is fitted to a refused configuration as it would be once repaired, or else to its apps' queues.
        let mut cluster = self.import.scenario.clone();
        repair(&mut cluster);
        list_created_queues(&mut cluster, &self.apps);
        let config = config::load_in(&cluster, &cluster.properties).config.or_else(|| {
            cluster.properties = work::queues_for(&self.apps);
            config::load_in(&cluster, &cluster.properties).config.filter(|_| !self.apps.is_empty())
        });
        match config {
            Some(config) => self.fit_work(&cluster, &config),
            None => self.import.scenario.apps = std::mem::take(&mut self.apps),
        }
        self.week_and_deadlines();
    }

    fn fit_work(&mut self, cluster: &Scenario, config: &Config) {
        let leaves = Leaves::new(cluster, config);
        let mut apps = std::mem::take(&mut self.apps);
        if apps.is_empty() {
            apps = starter::apps(cluster, &leaves);
            let queues: BTreeSet<_> = apps.iter().map(|app| &app.queue).collect();
            let note = format!(
                "The files have no apps, so a sample workload is generated: {} in {}.",
                plural(apps.len() as u64, "app"),
                plural(queues.len() as u64, "queue")
            );
            self.say(
                Severity::Note,
                if apps.is_empty() {
                    "The files have no apps, and no queue has capacity on these nodes for a sample workload."
                        .to_owned()
                } else {
                    note
                },
            );
        } else {
            self.place(&mut apps, &leaves);
            self.fit_scheduled_work(cluster, config, &leaves, &mut apps);
            self.fit_spark_work(cluster, &mut apps);
            self.fit_flink_durations(cluster, &mut apps);
            // The apps ran under the settings as they were imported, whatever has been changed since.
            let imported = cluster.imported.as_ref().map(|imported| &imported.properties);
            let changed = imported.filter(|imported| **imported != cluster.properties);
            let real = changed.and_then(|imported| config::load_in(cluster, imported).config);
            self.replay(
                &mut apps,
                real.as_ref().map(|real| Leaves::new(cluster, real)).as_ref().unwrap_or(&leaves),
            );
        }
        self.import.scenario.apps = apps;
        self.import.scenario.duration_s = work::duration_s(&self.import.scenario, &leaves);
    }

    /// Apps that ran were within the maximum allocation, so an unknown one is taken to allow them.
    fn allow_largest_container(&mut self) {
        let sizes = self.apps.iter().filter(|app| !app.is_estimated()).flat_map(|app| {
            let (am, stages) = work::containers(app);
            let tasks =
                stages.iter().filter(|stage| stage.count > 0).map(|stage| [stage.memory_mb, stage.vcores]);
            tasks.chain([am]).collect::<Vec<_>>()
        });
        let largest = sizes.fold([0, 0], |largest, size| [largest[0].max(size[0]), largest[1].max(size[1])]);
        // A maximum between two whole gigabytes would keep the largest container from being rounded up.
        let largest = [largest[0].div_ceil(1024).saturating_mul(1024).min(limits::NUMBER), largest[1]];
        for ((unit, default), largest) in [("mb", 8192), ("vcores", 4)].into_iter().zip(largest) {
            let key = format!("yarn.scheduler.maximum-allocation-{unit}");
            let value = crate::platform::properties(&self.import.scenario).get(&key).cloned();
            // What was assumed for the apps of an earlier import says nothing of these.
            let was_assumed = self.base.imported.as_ref().is_some_and(|earlier| {
                earlier.nodes_assumed
                    && earlier.origins.assumed.contains(&key)
                    && earlier.properties.get(&key) == value.as_ref()
                    && !self.found.properties.contains_key(&key)
            });
            let allowed =
                value.map_or(Some(default), |value| value.parse::<u32>().ok().filter(|_| was_assumed));
            if allowed.is_some_and(|allowed| largest > allowed) && !self.found.has_site {
                self.say(
                    Severity::Note,
                    format!("{key} is not in the files, so it is assumed to be {largest}, as the apps need."),
                );
                self.edit_imported(|properties| _ = properties.insert(key.clone(), largest.to_string()));
            }
        }
    }

    fn place(&mut self, apps: &mut [App], leaves: &Leaves) {
        let has_unknown_queue = |app: &App| !app.queue.is_empty() && !leaves.takes(app);
        let unknown: BTreeSet<_> =
            apps.iter().filter(|app| has_unknown_queue(app)).map(|app| app.queue.as_str()).collect();
        self.import.has_unknown_queues = apps.iter().any(|app| has_unknown_queue(app) && !app.admitted);
        let moves = self.choices.reassigns_queues && self.import.has_unknown_queues;
        if !unknown.is_empty() {
            let fate = if moves {
                "They are spread over the queues that do"
            } else {
                "They are rejected, unless a mapping or auto-creation gives them one"
            };
            let names = some_of(unknown.iter().copied());
            self.say(
                Severity::Warning,
                format!("Some apps name a queue that does not exist: {names}. {fate}."),
            );
        }
        if apps.iter().any(|app| app.queue.is_empty()) && leaves.open.len() > 1 {
            self.say(
                Severity::Note,
                "Apps that name no queue are spread over the queues in proportion to their capacities.",
            );
        }
        if apps.iter().any(|app| app.user.is_empty()) {
            self.say(Severity::Note, "Apps without a user are given a made-up one.");
        }
        work::place(apps, leaves, &|app| {
            app.queue.is_empty() || moves && has_unknown_queue(app) && !app.admitted
        });
    }

    fn replay(&mut self, apps: &mut [App], leaves: &Leaves) {
        let largest_node_mb = self
            .import
            .scenario
            .node_groups
            .iter()
            .map(|pool| pool.memory_mb)
            .max()
            .filter(|mb| *mb > 0)
            .unwrap_or(u32::MAX);
        let delays = self.import.scenario.delays.clone();
        let cluster = replay::Cluster {
            leaves,
            largest_node_mb,
            am_memory_mb: &self.found.am_memory_mb,
            delays: &delays,
        };
        let mut replays = replay::suggest(apps, &cluster);
        replays
            .iter_mut()
            .for_each(|(queue, replay)| *replay = self.choices.replay.get(queue).copied().unwrap_or(*replay));
        let mut unstarted = 0_u64;
        for app in apps.iter_mut().filter(|app| app.admitted && app.framework() == Framework::Stages) {
            replays.get(&app.queue).into_iter().for_each(|replay| replay::shape(app, *replay, &delays));
            if app.am.memory_mb == 0 {
                app.am.memory_mb = 1024;
                app.stages =
                    vec![Stage { count: 1, memory_mb: 1024, vcores: 1, duration_s: 60, ..Stage::default() }];
                unstarted += 1;
            }
        }
        if unstarted > 0 {
            self.say(
                Severity::Note,
                format!(
                    "{} had not started, and each is given one container for a minute.",
                    plural(unstarted, "app")
                ),
            );
        }
        if !replays.is_empty() {
            let sizes = replays.iter().map(|(queue, replay)| {
                let (task, am) = (memory(replay.memory_mb), memory(replay::am_memory_mb(*replay)));
                format!(
                    "{queue} (ApplicationMasters of {am} and up to {} of {task})",
                    plural(replay.parallelism, "container")
                )
            });
            let sizes = sizes.collect::<Vec<_>>();
            self.say(Severity::Note, format!("Finished apps keep their queue, and do the work that their memorySeconds show, not their elapsed time, which includes waiting. The sizes of the ApplicationMaster and of the other containers, and the parallelism, are assumed for each queue: {}.", some_of(sizes.iter().map(String::as_str))));
        }
        self.import.scenario.replay = replays;
    }
}
