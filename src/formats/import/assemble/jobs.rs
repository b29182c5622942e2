//! The scheduled jobs of an import: their week, their deadlines, and nodes for them where none are known.

use std::collections::BTreeMap;

use super::spark::{cores_per_task, granted_executors};
use super::{Assembly, Nodes, Work};
use crate::config::Config;
use crate::formats::import::leaves::Leaves;
use crate::formats::import::remark::some_of;
use crate::formats::import::run_time::{lacks_cores, run_time_s};
use crate::formats::import::{pools, work};
use crate::platform::resolved_app;
use crate::scenario::units::{memory, plural};
use crate::scenario::{self, App, DAY_S, Scenario, Severity, WEEK_S, limits, sum_of_spans};
use crate::workload::spark::Settings;
use crate::workload::{arrivals, parts};

/// An assumed node holds this many of the largest containers.
const CONTAINERS_ON_NODE: u32 = 4;

impl Assembly<'_> {
    /// Comes before the nodes, which are sized by the schedules.
    pub(super) fn calendar(&mut self) {
        let (base, has_schedules) = (self.base, self.apps.iter().any(App::is_scheduled));
        let scenario = &mut self.import.scenario;
        scenario.calendar = match (self.choices.work, &self.found.calendar) {
            (Work::Present, _) => base.calendar.clone(),
            (Work::Files, Some(of_files)) => {
                let is_history = self.apps.iter().any(|app| app.observed.is_some());
                let zone = base.calendar.as_ref().filter(|_| is_history && self.choices.keeps_settings);
                zone.and_then(|own| of_files.seen_from(&own.time_zone).ok()).or(Some(of_files.clone()))
            }
            (Work::Files, None) if has_schedules => Some(base.calendar.clone().unwrap_or_default()),
            _ => None,
        };
        if self.choices.work == Work::Present || self.choices.keeps_settings {
            scenario.variation = base.variation;
        }
    }

    /// Raises the nodes that are assumed until every scheduled job gets all that it asks for at once.
    pub(super) fn make_room_for_jobs(&mut self) {
        let (found, scenario) = (self.found, &self.import.scenario);
        let is_of_files = self.choices.work == Work::Files && self.choices.nodes == Nodes::Files;
        let are_unknown = !found.has_nodes() && self.present_pool().is_none() && self.totals().is_none();
        let [pool] = &scenario.node_groups[..] else { return };
        if !is_of_files
            || !are_unknown
            || !self.choices.pool_edits.is_empty()
            || !self.apps.iter().any(App::is_scheduled)
        {
            return;
        }
        let apps = self.apps.iter().map(|app| resolved_app(scenario, app)).collect();
        // The eighth day has what Sunday night leaves running, together with Monday's jobs.
        let week = Scenario {
            apps,
            duration_s: WEEK_S + DAY_S,
            calendar: scenario.calendar.clone(),
            ..Scenario::default()
        };
        let mut pool = pool.clone();
        let granted_mb = |memory_mb: u32| memory_mb.div_ceil(1024).clamp(1, 1 << 18) * 1024;
        for part in week.apps.iter().flat_map(parts).filter(|_| !pools::has_size(&found.properties)) {
            pool.memory_mb = pool.memory_mb.max(granted_mb(part.memory_mb) * CONTAINERS_ON_NODE);
            pool.vcores = pool.vcores.max(part.vcores.min(1 << 16) * CONTAINERS_ON_NODE);
        }
        let needed_mb =
            peak_mb(&week, &|memory_mb| pool.memory_mb / (pool.memory_mb / granted_mb(memory_mb)).max(1));
        pool.count = pool
            .count
            .max((needed_mb / i64::from(pool.memory_mb.max(1)) + 1).min(limits::NODES.into()) as u32);
        let message = format!(
            "The files do not say the cluster's size, so {} of {} are assumed, which is enough for no job to wait. \
             Enter your real nodes before you trust any wait or deadline.",
            plural(pool.count, "node"),
            memory(pool.memory_mb)
        );
        self.import.scenario.node_groups = vec![pool];
        self.import.remarks.retain(|remark| !remark.problem.message.starts_with(pools::NO_NODES));
        self.say(Severity::Warning, message);
    }

    /// Today's run time of a job is that with the executors that it gets today, which may be fewer than it asks for.
    pub(super) fn fit_scheduled_work(
        &mut self,
        cluster: &Scenario,
        config: &Config,
        leaves: &Leaves,
        apps: &mut [App],
    ) {
        let (mut probed, mut short) = (BTreeMap::new(), Vec::new());
        for app in apps.iter_mut().filter(|app| app.work == scenario::Work::Fitted && app.observed.is_none())
        {
            let resolved = resolved_app(cluster, app).spark.filter(|spark| spark.stages.len() == 1);
            let Some((spark, leaf)) = resolved.zip(leaves.named(&app.queue)) else { continue };
            let Settings { initial, slots, executor, .. } = Settings::new(&spark.properties);
            // Containers seldom fill a node, so only a job that is well within its limits needs no trial.
            if leaf.slots(config, executor.memory_mb(), executor.cores) * leaf.user_share()
                >= 2.0 * f64::from(initial) + 2.0
            {
                continue;
            }
            let key = (app.queue.clone(), app.user.clone(), spark.properties);
            let granted = *probed.entry(key).or_insert_with(|| granted_executors(cluster, app));
            let run_s = run_time_s(&Scenario::default(), app);
            if let Some((granted, run_s)) = granted.filter(|&granted| granted < initial).zip(run_s) {
                let spark = app.spark.get_or_insert_default();
                spark.granted_executors = Some(granted);
                spark.stages = vec![work::waves(granted.saturating_mul(slots), run_s.into()).0];
                short.push(format!("{} ({granted} of {initial})", app.name));
            }
        }
        self.fit_cores(cluster, apps);
        if !short.is_empty() {
            let names = some_of(short.iter().map(String::as_str));
            self.say(Severity::Warning, format!(
                "These jobs get fewer executors than they ask for, even on an idle cluster. Their run time is \
                 assumed to be the time with the executors that they get: {names}."
            ));
        }
    }

    /// A job that runs more tasks on a node than the node has cores, and still takes its run time, uses less than a
    /// core for each task.
    fn fit_cores(&mut self, cluster: &Scenario, apps: &mut [App]) {
        let (mut probed, mut names) = (BTreeMap::new(), Vec::new());
        for app in apps.iter_mut().filter(|app| app.work == scenario::Work::Fitted && app.observed.is_none())
        {
            let Some(spark) = resolved_app(cluster, app).spark.filter(|_| lacks_cores(cluster, app)) else {
                continue;
            };
            let key = (app.queue.clone(), app.user.clone(), spark.properties);
            if let Some(cores) = *probed.entry(key).or_insert_with(|| cores_per_task(cluster, app)) {
                app.spark.get_or_insert_default().uses.get_or_insert_default().cores = Some(cores);
                names.push(app.name.clone());
            }
        }
        if !names.is_empty() {
            let names = some_of(names.iter().map(String::as_str));
            self.say(Severity::Note, format!(
                "These jobs run more tasks at once than their nodes have cores. Their tasks are assumed to use only \
                 the CPU that they get today, so that they keep their run times: {names}."
            ));
        }
    }

    /// Gives scheduled jobs a week, and makes the files' deadlines the goals.
    pub(super) fn week_and_deadlines(&mut self) {
        let scenario = &mut self.import.scenario;
        if !self.found.goals.is_empty() {
            scenario.plan.get_or_insert_default().goals.clone_from(&self.found.goals);
        }
        if !scenario.apps.iter().any(App::is_scheduled) {
            return;
        }
        let has_later_apps = scenario.apps.iter().any(|app| app.submit_s >= WEEK_S);
        scenario.duration_s = if has_later_apps { scenario.duration_s } else { WEEK_S };
        let calendar = scenario.calendar.clone().unwrap_or_default();
        let zone = calendar.zone_name();
        let message = format!(
            "The schedules are simulated for the week from {} in {zone}. You can change that in the calendar.",
            calendar.start
        );
        self.say(Severity::Note, message);
    }
}

/// The most memory that is held at once if no job waits for room. `taken_mb` gives the part of a node that a container takes.
fn peak_mb(week: &Scenario, taken_mb: &dyn Fn(u32) -> u32) -> i64 {
    let size = |(entry, app): (usize, &App)| {
        let ([am_mb, _], stages) = work::containers(app);
        let tasks_mb =
            stages.iter().map(|stage| i64::from(stage.count) * i64::from(taken_mb(stage.memory_mb))).max();
        let run_s = run_time_s(week, &week.apps[entry]).unwrap_or(0);
        (run_s, tasks_mb.unwrap_or(0) + i64::from(taken_mb(am_mb)))
    };
    let sizes: Vec<_> = week.apps.iter().enumerate().map(size).collect();
    let entries: BTreeMap<&str, usize> = week.apps.iter().map(|app| app.name.as_str()).zip(0..).collect();
    let independent = week.apps.iter().map(|app| App { depends_on: Vec::new(), ..app.clone() }).collect();
    let runs = arrivals(&Scenario { apps: independent, ..week.clone() });
    let (mut ends, mut spans) = (vec![0; sizes.len()], Vec::new());
    for at_once in runs.chunk_by(|one, next| one.due_s == next.due_s) {
        // Runs that are due together may depend on each other in any order. A longer chain is rare, and only guessed less well.
        for pass in (0..at_once.len().min(8)).rev() {
            for run in at_once {
                let upstream = run.app(week).depends_on.iter().filter_map(|name| entries.get(name.as_str()));
                let start_s = upstream.map(|&entry| ends[entry]).fold(run.due_s, u32::max);
                let (run_s, mb) = sizes[run.entry as usize];
                ends[run.entry as usize] = start_s.saturating_add(run_s);
                spans.extend((pass == 0).then_some((start_s, start_s.saturating_add(run_s), mb)));
            }
        }
    }
    sum_of_spans(spans).into_iter().map(|(_, mb)| mb).max().unwrap_or(0)
}
