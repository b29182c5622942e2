//! The audit log, which has the grant and the release of every container.

use std::collections::BTreeMap;

use super::lines::local_ms;
use super::stages::{Container, stages};
use super::summary::Summary;
use crate::formats::import::join::zone_offset_ms;
use crate::formats::import::part::Part;
use crate::formats::import::stages::master;
use crate::formats::import::submission::{AppId, Detail, Submission, TaskContainers, Times, whole_seconds};
use crate::formats::privacy;
use crate::scenario::units::plural;
use crate::scenario::{App, Delays, Observed, Work, limits};

#[derive(Default)]
struct AuditedApp {
    user: String,
    queue: String,
    submitted_ms: Option<u64>,
    ended_ms: Option<u64>,
    /// The last attempt that registered, and when it did.
    registered: Option<(u32, u64)>,
    /// The node label of the ApplicationMaster's container, and that of the others.
    labels: [Option<String>; 2],
    containers: Vec<Container>,
}

#[derive(Default)]
pub struct Audit {
    apps: BTreeMap<AppId, AuditedApp>,
    /// The containers of which only one line has come. Files may come in any order, so it may be either.
    unpaired: BTreeMap<(AppId, u32, u64), Container>,
    last_ms: u64,
    has_other_resources: bool,
    lacks_sizes: bool,
}

/// The app, the attempt and the number in `container_e17_1700000000000_0042_01_000007`. Numbers begin again
/// in each epoch of the ResourceManager, so that is put above them.
fn container_id(text: &str) -> Option<(AppId, u32, u64)> {
    let mut pieces = text.strip_prefix("container_")?.rsplit('_');
    let (number, attempt) = (pieces.next()?.parse::<u32>().ok()?, pieces.next()?.parse().ok()?);
    let id = AppId { number: pieces.next()?.parse().ok()?, cluster_ms: pieces.next()?.parse().ok()? };
    let epoch: u32 = pieces.next().map_or(Some(0), |epoch| epoch.strip_prefix('e')?.parse().ok())?;
    Some((id, attempt, u64::from(epoch) << 32 | u64::from(number)))
}

impl Audit {
    /// Takes a line, or gives `None` if it is damaged.
    pub fn take(&mut self, time: &[u8], fields: &str) -> Option<()> {
        let field =
            |name: &str| fields.split('\t').find_map(|field| field.strip_prefix(name)?.strip_prefix('='));
        let at_ms = local_ms(time)?;
        self.last_ms = self.last_ms.max(at_ms);
        let operation = field("OPERATION")?;
        if operation.starts_with("Application Finished") {
            self.apps.entry(AppId::parse(field("APPID")?)?).or_default().ended_ms = Some(at_ms);
            return Some(());
        }
        let is_grant = operation == "AM Allocated Container";
        let is_of_container = is_grant || operation == "AM Released Container";
        if field("RESULT")? != "SUCCESS"
            || !is_of_container && !["Submit Application Request", "Register App Master"].contains(&operation)
        {
            return Some(());
        }
        let app = self.apps.entry(AppId::parse(field("APPID")?)?).or_default();
        // A container's line has the app's own user and the queue that it ran in. Others may have those of the request.
        if is_grant || app.user.is_empty() {
            app.user = privacy::user(field("USER")?);
        }
        if let Some(queue) = field("QUEUENAME").filter(|_| is_grant || app.queue.is_empty()) {
            queue.clone_into(&mut app.queue);
        }
        if operation == "Submit Application Request" {
            app.submitted_ms = Some(at_ms);
        } else if !is_of_container {
            let attempt = field("APPATTEMPTID")?.rsplit('_').next()?.parse().ok()?;
            app.registered = app.registered.max(Some((attempt, at_ms)));
        } else {
            let key @ (_, attempt, number) = container_id(field("CONTAINERID")?)?;
            let Some(resource) = field("RESOURCE") else {
                self.lacks_sizes = true;
                return Some(());
            };
            let (memory_mb, rest) =
                resource.strip_prefix("<memory:")?.strip_suffix('>')?.split_once(", vCores:")?;
            let (vcores, others) = rest.split_once(',').unwrap_or((rest, ""));
            self.has_other_resources |=
                others.split(',').any(|other| !other.is_empty() && !other.ends_with(" 0"));
            let amount = |text: &str| text.parse::<u32>().ok().filter(|amount| *amount <= limits::NUMBER);
            let size = [amount(memory_mb)?, amount(vcores)?];
            if let Some(label) = field("NODELABEL").filter(|label| is_grant && !label.is_empty()) {
                app.labels[usize::from(number as u32 != 1)].get_or_insert_with(|| label.to_owned());
            }
            let unpaired = Container { attempt, number, size, granted_ms: 0, released_ms: 0 };
            let container = self.unpaired.entry(key).or_insert(unpaired);
            *if is_grant { &mut container.granted_ms } else { &mut container.released_ms } = at_ms;
            if container.granted_ms > 0 && container.released_ms > 0 {
                app.containers.extend(self.unpaired.remove(&key));
            }
        }
        Some(())
    }

    pub fn finish(mut self, summaries: &BTreeMap<AppId, Summary>, part: &mut Part) -> Vec<Submission> {
        for ((id, ..), container) in self.unpaired {
            self.apps.entry(id).or_default().containers.push(container);
        }
        let all = self.apps.values().flat_map(|app| &app.containers);
        let mut releases_ms: Vec<u64> = all.map(|container| container.released_ms).collect();
        releases_ms.sort_unstable();
        let (mut submissions, mut left_out) = (Vec::new(), 0_u64);
        for (id, app) in self.apps {
            let summary = summaries.get(&id);
            match app.submission(id, summary, self.last_ms, &releases_ms, part) {
                Some(submission) => submissions.push(submission),
                None => left_out += u64::from(summary.is_none()),
            }
        }
        if self.lacks_sizes {
            part.warn("Some audit lines name no RESOURCE, as in older releases of Hadoop. Their apps need the app summary or the apps reply.");
        }
        if left_out > 0 {
            let apps = plural(left_out, "app");
            part.note(format!("The log does not show the ApplicationMaster's start for {apps}. Those are replayed only if another file has them."));
        }
        if self.has_other_resources {
            part.not_simulated("Its containers' resources other than memory and vcores are left out.");
        }
        submissions
    }
}

impl AuditedApp {
    /// The app's last attempt, unless the log lacks its start.
    fn submission(
        mut self,
        id: AppId,
        summary: Option<&Summary>,
        last_ms: u64,
        releases_ms: &[u64],
        part: &mut Part,
    ) -> Option<Submission> {
        let attempt = self.containers.iter().map(|container| container.attempt).max()?;
        let mut containers = std::mem::take(&mut self.containers);
        containers.retain(|container| container.attempt == attempt);
        // A line may be in two files.
        containers.sort_by_key(|container| {
            (container.number, container.granted_ms == 0 || container.released_ms == 0)
        });
        containers.dedup_by_key(|container| container.number);
        let registered_ms = self.registered.filter(|(known, _)| *known == attempt).map(|(_, at_ms)| at_ms);
        // A release may never be logged, as when the ResourceManager restarts.
        let end_ms = Some(containers[0].released_ms).filter(|ms| *ms > 0).or(self.ended_ms);
        let (is_running, end_ms) = (end_ms.is_none(), end_ms.unwrap_or(last_ms));
        // Reservations use up numbers, so the ApplicationMaster's need not be 1.
        let has_am =
            registered_ms.map_or(containers[0].number as u32 == 1, |ms| containers[0].granted_ms <= ms);
        if !has_am || containers.iter().any(|container| container.granted_ms == 0) {
            return None;
        }
        for container in &mut containers {
            let released_ms = if container.released_ms == 0 { end_ms } else { container.released_ms };
            container.released_ms = released_ms.max(container.granted_ms);
        }
        let (am, tasks) = (containers[0], &containers[1..]);
        let started_ms = registered_ms.unwrap_or(am.granted_ms).clamp(am.granted_ms, am.released_ms);
        // Without the summary, an app is taken to have finished when its last task did.
        let finished_ms = match summary {
            _ if is_running => am.released_ms,
            Some(summary) => {
                summary.finished_ms.saturating_add_signed(zone_offset_ms(am.released_ms, summary.finished_ms))
            }
            None => tasks.iter().map(|task| task.released_ms).max().unwrap_or(am.released_ms),
        }
        .clamp(started_ms, am.released_ms);
        let submitted_ms = self.submitted_ms.filter(|ms| attempt == 1 && *ms <= am.granted_ms);
        let first_ms = submitted_ms.unwrap_or(am.granted_ms);
        let seconds = |from_ms: u64, to_ms: u64| to_ms.saturating_sub(from_ms) as f64 / 1000.0;
        let [am_label, task_label] = self.labels;
        let mut app = App {
            name: id.to_string(),
            user: self.user,
            admitted: !self.queue.is_empty(),
            queue: self.queue,
            am: master(am.size[0], am.size[1]),
            work: Work::Recorded,
            delays: Delays {
                am_start_s: Some(seconds(am.granted_ms, started_ms)),
                launch_s: Some(0.0),
                am_hold_s: Some(seconds(finished_ms, am.released_ms)),
            },
            ..App::default()
        };
        app.am.label = am_label;
        let preempted =
            summary.map_or((0, 0.0), |summary| (summary.preempted_tasks, summary.preempted_mb_s as f64));
        app.stages = stages(tasks, &app.am, started_ms..finished_ms, preempted, releases_ms, part);
        app.stages.iter_mut().for_each(|stage| stage.label.clone_from(&task_label));
        let held = |container: &Container| {
            (
                seconds(first_ms, container.granted_ms),
                seconds(first_ms, container.released_ms),
                container.size[0],
            )
        };
        app.observed = (!is_running).then(|| Observed {
            wait_s: submitted_ms.map(|ms| whole_seconds(seconds(ms, am.granted_ms))),
            elapsed_s: Some(whole_seconds(seconds(first_ms, finished_ms))),
            memory_mb_s: containers.iter().map(Container::memory_mb_s).sum::<f64>() as u64,
            allocated_mb: Observed::steps(containers.iter().map(held)),
            ..Observed::default()
        });
        if is_running {
            part.note("Some apps had not ended when the log did. Their containers are replayed up to its last line.");
        }
        let times = Times {
            submitted_ms,
            am_granted_ms: Some(am.granted_ms),
            am_started_ms: registered_ms,
            finished_ms: (!is_running).then_some(finished_ms),
            am_released_ms: (!is_running).then_some(am.released_ms),
            tasks: Some(TaskContainers {
                count: tasks.len() as u32,
                held_s: tasks.iter().map(Container::life_s).sum(),
            }),
            is_local: true,
        };
        let detail = if is_running {
            Detail::Running { until_s: last_ms as f64 / 1000.0 }
        } else {
            Detail::Containers
        };
        Some(Submission {
            id: Some(id),
            attempt,
            detail,
            times,
            ..Submission::job(first_ms as f64 / 1000.0, app)
        })
    }
}
