//! The kinds of ApplicationMaster, and how an app is submitted.

use std::sync::Arc;

use super::launches::Launches;
use super::stages::Stages;
use super::{AmRmClient, Arrival, HeartbeatResult, flink, mapreduce, parts, spark, tez};
use crate::cluster::{AppId, NodeId, QueueId, UserId};
use crate::config::Config;
use crate::scenario::{App, Clock, Scenario, Seconds};
use crate::scheduler::view::{Refusal, Request};
use crate::scheduler::{ResourceManager, Submission};

/// The parts of an app's random stream that round its delays. Stages and phases have the low numbers.
const AM_START: u64 = u64::MAX;
const LAUNCHES: u64 = u64::MAX - 1;
const AM_HOLD: u64 = u64::MAX - 2;

#[derive(Clone, Debug)]
enum Framework {
    Stages(Box<Stages>),
    Spark(Box<spark::Driver>),
    MapReduce(Box<mapreduce::Job>),
    Tez(Box<tez::Session>),
    Flink(Box<flink::JobManager>),
}

/// What an app's ApplicationMasters know, from one attempt to the next.
#[derive(Clone, Debug)]
pub struct AppMaster {
    pub arrival: Arrival,
    /// Its work, where that differs from its entry's.
    own_work: Option<Arc<App>>,
    /// When the attempt that is starting up will register.
    registers_s: Option<Seconds>,
    /// None until the first attempt registers.
    framework: Option<Framework>,
    /// The attempts that have ended by their own fault.
    failures: u32,
}

impl AppMaster {
    pub fn new(arrival: Arrival, scenario: &Scenario, clock: Clock) -> Self {
        let own_work = arrival.with_own_input(scenario, clock).map(Arc::new);
        Self { arrival, own_work, registers_s: None, framework: None, failures: 0 }
    }

    /// Begins an attempt, whose container has just been granted.
    pub fn start_attempt(&mut self, scenario: &Scenario, now_s: Seconds) {
        let start_s = scenario.delays_of(self.arrival.app(scenario)).am_start_s;
        self.registers_s = Some(now_s + self.whole_s(scenario, AM_START, start_s));
    }

    /// Whether it has its container, but has yet to register.
    pub fn is_starting(&self) -> bool {
        self.registers_s.is_some()
    }

    /// How long it keeps its container once the app has completed.
    pub fn hold_s(&self, scenario: &Scenario) -> Seconds {
        self.whole_s(scenario, AM_HOLD, scenario.delays_of(self.arrival.app(scenario)).am_hold_s)
    }

    fn whole_s(&self, scenario: &Scenario, part: u64, delay_s: f64) -> Seconds {
        if delay_s == 0.0 { 0 } else { self.arrival.stream(scenario).part(part).whole_s(delay_s) }
    }

    /// Ends an attempt's start-up. It has no containers and has asked for none.
    fn register(&mut self, scenario: &Scenario, now_s: Seconds) {
        self.registers_s = None;
        match &mut self.framework {
            Some(Framework::Stages(stages)) => stages.start_attempt(),
            Some(Framework::Spark(driver)) => {
                work(&self.own_work, self.arrival, scenario)
                    .spark
                    .iter()
                    .for_each(|spark| driver.restart(spark, now_s));
            }
            Some(Framework::MapReduce(job)) => job.restart(now_s),
            Some(Framework::Tez(session)) => session.restart(),
            Some(Framework::Flink(job_manager)) => job_manager.restart(now_s),
            None => self.framework = Some(self.first_attempt(scenario, now_s)),
        }
    }

    fn first_attempt(&self, scenario: &Scenario, now_s: Seconds) -> Framework {
        let (app, stream) = (work(&self.own_work, self.arrival, scenario), self.arrival.stream(scenario));
        let delays = scenario.delays_of(app);
        if let Some(tez) = &app.tez {
            let settings = tez::Settings::new(&tez.properties);
            return Framework::Tez(Box::new(tez::Session::new(settings, stream, delays.launch_s, now_s)));
        } else if let Some(flink) = &app.flink {
            let settings = flink::Settings::new(&flink.properties);
            return Framework::Flink(Box::new(flink::JobManager::new(
                settings,
                stream,
                delays.launch_s,
                now_s,
            )));
        }
        let launches = Launches::new(delays.launch_s, stream.part(LAUNCHES));
        match (&app.spark, &app.mapreduce) {
            (Some(spark), _) => Framework::Spark(Box::new(spark::Driver::new(spark, delays, stream, now_s))),
            (_, Some(job)) => {
                Framework::MapReduce(Box::new(mapreduce::Job::new(job, stream, launches, now_s)))
            }
            _ => Framework::Stages(Box::new(Stages::new(stream, launches))),
        }
    }

    #[inline]
    pub fn heartbeat(&mut self, scenario: &Scenario, client: &mut AmRmClient) -> HeartbeatResult {
        match self.registers_s {
            Some(at_s) if at_s > client.now_s() => return HeartbeatResult::Waits(Some(at_s)),
            Some(_) => self.register(scenario, client.now_s()),
            None => {}
        }
        match (&mut self.framework, work(&self.own_work, self.arrival, scenario)) {
            (Some(Framework::Stages(stages)), app) => stages.heartbeat(&app.stages, client),
            (Some(Framework::Spark(driver)), App { spark: Some(spark), .. }) => {
                driver.heartbeat(spark, client)
            }
            (Some(Framework::MapReduce(am)), App { mapreduce: Some(job), .. }) => am.heartbeat(job, client),
            (Some(Framework::Tez(session)), App { tez: Some(tez), .. }) => session.heartbeat(tez, client),
            (Some(Framework::Flink(job_manager)), App { flink: Some(flink), .. }) => {
                job_manager.heartbeat(flink, client)
            }
            _ => HeartbeatResult::Waits(None),
        }
    }

    /// Learns that a node has left, and tells whether that gives it something to do.
    pub fn node_lost(&mut self, node: NodeId, now_s: Seconds) -> bool {
        let Some(Framework::MapReduce(job)) = &mut self.framework else { return false };
        job.node_lost(node, now_s)
    }

    /// Counts an attempt as failed. If it was the last, gives the number that have.
    /// Agrees with Hadoop's `RMAppImpl`.
    pub fn fail_attempt(&mut self, config: &Config) -> Option<u32> {
        let asked = match &self.framework {
            Some(Framework::Spark(driver)) => driver.max_attempts(),
            Some(Framework::MapReduce(job)) => Some(job.max_attempts()),
            Some(Framework::Tez(session)) => Some(session.max_attempts()),
            Some(Framework::Flink(job_manager)) => Some(job_manager.max_attempts()),
            _ => None,
        };
        let most =
            asked.map_or(config.am_max_attempts.into(), i64::from).min(config.am_global_max_attempts.into());
        self.failures += 1;
        (i64::from(self.failures) >= most).then_some(self.failures)
    }
}

fn work<'a>(own: &'a Option<Arc<App>>, arrival: Arrival, scenario: &'a Scenario) -> &'a App {
    own.as_deref().unwrap_or_else(|| arrival.app(scenario))
}

/// Submits an app, as its client does.
pub fn submit(
    scheduler: &mut ResourceManager,
    id: AppId,
    app: &App,
    name: &str,
    user: UserId,
) -> Result<QueueId, Refusal> {
    let App { priority, lifetime_s, admitted, ref am, .. } = *app;
    let mut am = Request {
        resources: &am.resources,
        label: am.label.as_deref(),
        ..Request::plain(am.memory_mb, am.vcores)
    };
    let parts = if app.properties().is_some() { parts(app) } else { Vec::new() };
    if let Some(own) = parts.first() {
        am = Request {
            label: own.label.as_deref(),
            resources: &own.resources,
            ..Request::plain(own.memory_mb, own.vcores)
        };
    }
    // Spark's client checks memory alone, and against the cluster's maximum rather than the queue's.
    for part in parts.iter().rev().filter(|_| app.spark.is_some()) {
        scheduler
            .maximum_allocation_of(None)
            .check(&Request::plain(part.memory_mb, 0))
            .map_err(Refusal::SparkClient)?;
    }
    scheduler.submit(id, &Submission { name, user, queue: &app.queue, priority, lifetime_s, am, admitted })
}
