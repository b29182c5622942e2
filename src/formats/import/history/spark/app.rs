//! The app that an event log comes to.

use super::environment::Environment;
use super::stages::seconds;
use super::{EventLog, LONGEST_START_MS, Start, usage};
use crate::formats::import::history::Record;
use crate::formats::import::submission::{AppId, Detail, Times, whole_seconds};
use crate::formats::privacy;
use crate::scenario::{App, Delays, NodeGroup, Observed, Place, Problem, Properties, Spark, Work, limits};
use crate::workload::spark::{Jvm, Settings, key};

/// YARN's default minimum allocation, to which it rounds requests up.
const MINIMUM_MB: u32 = 1024;

/// The moments of an app's start, in milliseconds since 1970.
pub(super) struct StartUp {
    /// When it was submitted, as far as the log shows.
    pub first_ms: u64,
    /// How long it then waited for the cluster, where that is plain to see.
    pub wait_ms: Option<u64>,
    /// When its ApplicationMaster registered.
    registered_ms: u64,
    am_start_ms: Option<u64>,
    pub launch_ms: Option<u64>,
    /// When the driver stopped waiting for executors.
    ready_ms: u64,
}

impl EventLog {
    /// The app as far as the log goes.
    pub fn finish(mut self) -> Result<Record, Problem> {
        let Some(start) = self.start.take() else {
            let cause = "this Spark event log has no SparkListenerApplicationStart. If it is one part of a \
                rolling log, import the whole folder";
            return Err(Problem::error(Place::Whole, cause));
        };
        let (id, has_environment) = (AppId::parse(&start.id), self.environment.is_some());
        let mut environment = self.environment.take().unwrap_or_default();
        let is_on_yarn = *environment.is_on_yarn.get_or_insert(id.is_some());
        let properties = self.properties(&environment, is_on_yarn && has_environment);
        let settings = Settings::new(&properties);
        let start_up = self.start_up(&start, &environment, &settings);
        let last_ms = self.ended_ms.unwrap_or(self.now_ms).max(start.at_ms);
        let (stages, final_pause_s) = self.stages.finish(start_up.ready_ms, last_ms);
        let cores = self.usage.cores().filter(|_| !self.stages.runs_python);
        let spark = Spark {
            properties,
            stages,
            final_pause_s,
            preallocated_executors: self.executors.preallocated,
            uses: usage::uses(self.usage.executor, settings.executor.memory_mb(), cores),
            ..Spark::default()
        };
        let am_uses = usage::uses(self.usage.driver, settings.am.memory_mb(), None);
        let name = Some(privacy::name(&start.name, "")).filter(|name| !name.is_empty());
        let app = App {
            name: name.unwrap_or_else(|| "Spark app".to_owned()),
            user: privacy::user(&start.user).chars().filter(|next| !next.is_control()).take(200).collect(),
            queue: environment
                .settings
                .queue
                .clone()
                .or(is_on_yarn.then(|| "default".to_owned()))
                .unwrap_or_default(),
            priority: environment.settings.priority,
            spark: Some(Box::new(spark)),
            am_uses: am_uses.filter(|_| settings.is_cluster_mode).map(Box::new),
            delays: Delays {
                am_start_s: start_up.am_start_ms.map(seconds),
                launch_s: start_up.launch_ms.map(seconds),
                am_hold_s: None,
            },
            work: Work::Recorded,
            observed: Some(self.observed(&start_up, last_ms, &environment, &settings)),
            ..App::default()
        };
        let mut record = Record::new(id, Detail::History, app, start_up.first_ms);
        record.attempt = start.attempt;
        record.times = Times {
            am_started_ms: Some(start_up.registered_ms),
            finished_ms: self.ended_ms,
            ..Times::default()
        };
        record.nodes = vec![self.nodes(&start, &environment, &settings)];
        record.remarks = self.remarks(&start_up, &environment, &settings, has_environment);
        record.platform = environment.platform.filter(|_| is_on_yarn);
        Ok(record)
    }

    /// The app's settings, with what its executors show where those do not say it in YARN's terms.
    fn properties(&self, environment: &Environment, has_yarn_settings: bool) -> Properties {
        let mut properties = environment.settings.properties.clone();
        let driver_memory = properties.get(key::DRIVER_MEMORY).cloned();
        let is_dynamic = Settings::new(&properties).dynamic.is_some() && !environment.is_local;
        let mut set = |key: &str, value: String| properties.insert(key.to_owned(), value);
        if let Some(cores) = self.executors.usual_cores() {
            set(key::EXECUTOR_CORES, cores.min(limits::NUMBER).to_string());
        }
        if !has_yarn_settings && !is_dynamic {
            set(key::DYNAMIC, "false".to_owned());
            set(key::INSTANCES, self.executors.most_live.max(1).to_string());
        }
        if environment.is_on_yarn == Some(false) {
            // Only YARN's and Kubernetes' drivers wait for executors, and the log shows how long this one did.
            set(key::REGISTERED_RATIO, "0".to_owned());
        }
        if environment.is_local {
            set(key::EXECUTOR_MEMORY, driver_memory.unwrap_or_else(|| "1g".to_owned()));
        }
        if !is_dynamic {
            properties.entry(key::INSTANCES.to_owned()).or_insert_with(|| "2".to_owned());
        }
        properties
    }

    /// The log begins with the `SparkContext`. In client mode the app is submitted only then, and in cluster mode its
    /// ApplicationMaster is already running.
    fn start_up(&self, start: &Start, environment: &Environment, settings: &Settings) -> StartUp {
        let first_executor_ms =
            self.executors.all.first().map(|executor| executor.added_ms.saturating_sub(1000));
        let first_stage_ms = self.stages.first_submitted_ms();
        let latest_ms = first_executor_ms.into_iter().chain(first_stage_ms).min().unwrap_or(u64::MAX);
        let registered_ms = self.driver_up_ms.unwrap_or(0).min(latest_ms).max(start.at_ms);
        let start_ms = registered_ms - start.at_ms;
        let may_have_waited = environment.is_on_yarn == Some(true) && !settings.is_cluster_mode;
        let am_start_ms = Some(start_ms).filter(|&ms| ms <= LONGEST_START_MS || !may_have_waited);
        // A later attempt has the first one's time of submission.
        let queued_ms = environment.submitted_ms.filter(|_| settings.is_cluster_mode && start.attempt <= 1);
        let queued_ms = queued_ms.map(|at_ms| start.at_ms.saturating_sub(at_ms));
        let queued_ms =
            queued_ms.filter(|ms| (LONGEST_START_MS..u64::from(limits::DURATION_S) * 1000).contains(ms));
        let has_executors_ms = match settings.awaited_executors().checked_sub(1) {
            Some(last) => {
                self.executors.all.get(last as usize).map_or(u64::MAX, |executor| executor.added_ms)
            }
            None => registered_ms,
        };
        let ready_ms = has_executors_ms.min(registered_ms + settings.longest_wait_ms(start_ms));
        StartUp {
            first_ms: start.at_ms - queued_ms.unwrap_or(0),
            wait_ms: queued_ms.or(am_start_ms.is_none().then_some(start_ms)),
            registered_ms,
            am_start_ms,
            launch_ms: self.executors.launch_ms(registered_ms, settings.initial),
            ready_ms: ready_ms
                .min(first_stage_ms.or(self.ended_ms).unwrap_or(self.now_ms))
                .max(registered_ms),
        }
    }

    fn observed(
        &self,
        start_up: &StartUp,
        last_ms: u64,
        environment: &Environment,
        settings: &Settings,
    ) -> Observed {
        let since_s = |at_ms: u64| seconds(at_ms.min(last_ms).saturating_sub(start_up.first_ms));
        let size_mb = |jvm| granted_mb(jvm, environment.minimum_mb.unwrap_or(MINIMUM_MB));
        let executors = self.executors.all.iter().map(|executor| {
            let granted_ms = executor.added_ms.saturating_sub(start_up.launch_ms.unwrap_or(0));
            let from_s = since_s(granted_ms.max(start_up.registered_ms));
            (from_s, since_s(executor.removed_ms.unwrap_or(last_ms)).max(from_s), size_mb(&settings.executor))
        });
        let master = (
            since_s(start_up.first_ms + start_up.wait_ms.unwrap_or(0)),
            since_s(last_ms),
            size_mb(&settings.am),
        );
        let containers: Vec<_> = executors.chain([master]).collect();
        Observed {
            wait_s: start_up.wait_ms.map(|wait_ms| whole_seconds(seconds(wait_ms))),
            elapsed_s: self.ended_ms.map(|_| whole_seconds(since_s(last_ms))),
            memory_mb_s: containers
                .iter()
                .map(|&(from_s, to_s, mb)| (to_s - from_s) * f64::from(mb))
                .sum::<f64>() as u64,
            preempted: self.executors.preempted,
            allocated_mb: Observed::steps(containers),
            ..Observed::default()
        }
    }

    /// The nodes that the app ran on. Each is as large as the driver's Hadoop settings say, or as the fullest was.
    fn nodes(&self, start: &Start, environment: &Environment, settings: &Settings) -> NodeGroup {
        let mut nodes = self.executors.most_by_node();
        let am_node = start.node.as_deref().filter(|_| settings.is_cluster_mode);
        let fullest = nodes.values().copied().max().unwrap_or(1);
        let beside_am = am_node.map_or(fullest, |node| *nodes.entry(node).or_default());
        let needed = |executor: u32, master: u32| {
            let with_am = beside_am.saturating_mul(executor).saturating_add(master);
            fullest.saturating_mul(executor).max(with_am).min(limits::NUMBER)
        };
        // Only a platform's defaults bring another minimum allocation into the scenario.
        let minimum_mb =
            environment.minimum_mb.filter(|_| environment.platform.is_some()).unwrap_or(MINIMUM_MB);
        let memory_mb =
            needed(granted_mb(&settings.executor, minimum_mb), granted_mb(&settings.am, minimum_mb));
        let is_on_yarn = |_: &u32| environment.is_on_yarn == Some(true);
        NodeGroup {
            name: "worker".to_owned(),
            count: (nodes.len() as u32).clamp(1, limits::NODES),
            memory_mb: memory_mb.max(environment.node_mb.filter(is_on_yarn).unwrap_or(0)),
            vcores: needed(settings.executor.cores, settings.am.cores)
                .max(environment.node_vcores.filter(is_on_yarn).unwrap_or(0)),
            ..NodeGroup::default()
        }
    }
}

fn granted_mb(jvm: &Jvm, minimum_mb: u32) -> u32 {
    jvm.memory_mb().div_ceil(minimum_mb).saturating_mul(minimum_mb)
}
