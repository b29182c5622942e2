//! The reply of `apps`. It has no tasks, only the memory that each app held over time.

use std::collections::{BTreeMap, BTreeSet};

use super::entries;
use crate::formats::import::part::Part;
use crate::formats::import::replay;
use crate::formats::import::submission::{AppId, Detail, Submission, Times, whole_seconds};
use crate::formats::import::timeline::check_apps;
use crate::formats::privacy;
use crate::formats::syntax::json::{Object, Value};
use crate::scenario::units::{duration, plural};
use crate::scenario::{App, ApplicationMaster, Framework, Observed, Place, Problem, Stage, limits};

const FETCH_AS_ADMIN: &str = "Fetch it as a user in yarn.admin.acl";

pub fn read(values: &[Value], part: &mut Part) -> Result<(), Problem> {
    part.format = "ResourceManager apps reply";
    let entries = entries(values, "apps", "app");
    check_apps(entries.len())?;
    let (mut apps, mut ids, mut finished) = (Vec::new(), BTreeSet::new(), 0);
    for entry in entries.into_iter().map(Value::object) {
        // Pages of one reply may overlap.
        if entry.text("id").is_none_or(|id| ids.insert((id, entry.text("startedTime"), entry.text("name")))) {
            let submission = submission(&entry, part)?;
            let has_ended = ["FINISHED", "FAILED", "KILLED"].iter().any(|state| entry.is("state", state));
            finished += usize::from(has_ended || matches!(submission.detail, Detail::Finished { .. }));
            apps.push(submission);
        }
    }
    let running = apps.iter().filter(|app| matches!(app.detail, Detail::Running { .. })).count();
    if apps.is_empty() {
        part.note("It lists no app.");
    } else if running > 0 {
        let apps = plural(running as u64, "app");
        part.note(format!(
            "{apps} had not finished. Each running app keeps the resources that it had, until \
            it has repeated the work that it had done so far."
        ));
    }
    warn_if_cut_off(&apps, finished, part);
    estimate_hidden_times(&mut apps, part)?;
    part.apps = apps;
    Ok(())
}

fn submission(entry: &Object, part: &mut Part) -> Result<Submission, Problem> {
    let seconds = |name| Ok::<_, Problem>(entry.number(name)?.filter(|ms| *ms > 0.0).map(|ms| ms / 1000.0));
    let started_s = part.moment_s(entry.needed("startedTime")?);
    let finished_s = seconds("finishedTime")?;
    let elapsed_s =
        seconds("elapsedTime")?.or(finished_s.map(|end_s| end_s - started_s)).unwrap_or(0.0).max(0.0);
    let cause = "is missing, so the app's work is unknown. Hadoop reports it from 2.6 on";
    let memory_mb_s =
        entry.number("memorySeconds")?.ok_or_else(|| entry.fault("memorySeconds", cause))?.max(0.0);
    let host = entry.text("amHostHttpAddress").unwrap_or_default();
    let name = entry.text("name").or(entry.text("id")).unwrap_or("app".to_owned());
    let label = |name| entry.text(name).filter(|label| !label.starts_with('<'));
    let mut stage = replay::unshaped_stage(memory_mb_s, entry.number("vcoreSeconds")?.unwrap_or(0.0));
    stage.label = label("appNodeLabelExpression");
    let mut app = App {
        name: privacy::name(&name, host.split(':').next().unwrap_or_default()),
        user: privacy::user(&entry.text("user").unwrap_or_default()),
        queue: entry.text("queue").unwrap_or("default".to_owned()),
        priority: entry.number("priority")?.map(|priority| priority as i32).filter(|priority| *priority > 0),
        am: ApplicationMaster {
            vcores: 1,
            label: label("amNodeLabelExpression"),
            ..ApplicationMaster::default()
        },
        admitted: true,
        ..App::default()
    };
    let (until_s, mut observed) = (started_s + elapsed_s, Observed::default());
    observed.memory_mb_s = memory_mb_s as u64;
    observed.preempted_mb_s = entry.number("preemptedMemorySeconds")?.unwrap_or(0.0) as u64;
    observed.framework = entry.text("applicationType").and_then(|name| Framework::of_type(&name));
    for name in ["numAMContainerPreempted", "numNonAMContainerPreempted"] {
        observed.preempted = observed.preempted.saturating_add(entry.number(name)?.unwrap_or(0.0) as u32);
    }
    // Where the caller may not view an app, all its times are 0.
    let detail = if started_s == 0.0 && elapsed_s == 0.0 {
        app.observed = Some(observed).filter(|_| memory_mb_s > 0.0);
        Detail::Usage
    } else if finished_s.is_some() {
        let wait_s =
            seconds("launchTime")?.map(|launch_s| whole_seconds((launch_s - started_s).min(elapsed_s)));
        app.observed = Some(Observed { wait_s, elapsed_s: Some(whole_seconds(elapsed_s)), ..observed });
        Detail::Finished { until_s }
    } else {
        hold(entry, memory_mb_s, &mut app.am, &mut stage)?;
        Detail::Running { until_s }
    };
    app.stages.push(stage);
    let id = entry.text("id").and_then(|id| AppId::parse(&id));
    let moment =
        |at_s: Option<f64>| at_s.filter(|at_s| *at_s > 0.0).map(|at_s| (at_s * 1000.0).round() as u64);
    let [submitted_ms, am_granted_ms, finished_ms] =
        [Some(started_s), seconds("launchTime")?, finished_s].map(moment);
    let times = Times { submitted_ms, am_granted_ms, finished_ms, ..Times::default() };
    Ok(Submission { id, detail, times, ..Submission::job(started_s, app) })
}

/// Makes a running app hold what it holds now. One that has not started is left with no tasks.
fn hold(
    entry: &Object,
    memory_mb_s: f64,
    am: &mut ApplicationMaster,
    stage: &mut Stage,
) -> Result<(), Problem> {
    let (held_mb, containers) =
        (entry.number("allocatedMB")?.unwrap_or(0.0), entry.number("runningContainers")?.unwrap_or(0.0));
    if held_mb < 1.0 || containers < 1.0 {
        return Ok(());
    }
    // An app keeps its ApplicationMaster only while it has a task, so one that has none is given half.
    let tasks = (containers - 1.0).max(1.0);
    am.memory_mb = (held_mb / (tasks + 1.0)).clamp(1.0, 1024.0) as u32;
    stage.count = tasks.min(f64::from(limits::NUMBER)) as u32;
    stage.memory_mb = ((held_mb - f64::from(am.memory_mb)) / tasks).round().max(1.0) as u32;
    stage.vcores = (entry.number("allocatedVCores")?.unwrap_or(0.0) / containers).round().max(1.0) as u32;
    stage.duration_s = whole_seconds(memory_mb_s / held_mb).max(1);
    Ok(())
}

/// A ResourceManager forgets its oldest finished apps beyond a limit, which is always a round number.
fn warn_if_cut_off(apps: &[Submission], finished: usize, part: &mut Part) {
    let has_first_app = apps.iter().any(|app| app.id.is_some_and(|id| id.number == 1));
    if finished == 0 || !finished.is_multiple_of(if has_first_app { 1000 } else { 100 }) {
        return;
    }
    let ends = || {
        apps.iter().filter_map(|app| {
            if let Detail::Finished { until_s } = app.detail { Some(until_s) } else { None }
        })
    };
    let span_s = ends().fold(0.0, f64::max) - ends().fold(f64::INFINITY, f64::min);
    part.warn(format!(
        "It lists exactly {}, which ended within {}, so it is probably cut off: a ResourceManager keeps only \
         the last yarn.resourcemanager.max-completed-applications. Fetch the reply more often, and import all \
         the files together.",
        plural(finished as u64, "finished app"),
        duration(whole_seconds(span_s)),
    ));
}

/// Ids are given out in order, so an app whose times are hidden came between its neighbours. Before the
/// first of them the ResourceManager started, and after the last the apps are taken to keep their pace.
fn estimate_hidden_times(apps: &mut Vec<Submission>, part: &mut Part) -> Result<(), Problem> {
    let is_hidden = |app: &Submission| app.detail == Detail::Usage;
    let (listed, hidden) = (apps.len(), apps.iter().filter(|app| is_hidden(app)).count());
    if hidden == 0 {
        return Ok(());
    }
    let mut known = BTreeMap::<u64, BTreeMap<u32, f64>>::new();
    for (id, at_s) in apps.iter().filter(|app| !is_hidden(app)).filter_map(|app| Some((app.id?, app.at_s))) {
        let start = || [(0, id.cluster_ms as f64 / 1000.0)].into();
        known.entry(id.cluster_ms).or_insert_with(start).insert(id.number, at_s);
    }
    let estimate = |id: AppId| {
        let times = known.get(&id.cluster_ms)?;
        let before = times.range(..=id.number).next_back()?;
        let other = times.range(id.number..).next().or(times.first_key_value())?;
        let apps_between = f64::from(*other.0) - f64::from(*before.0);
        let gap_s = if apps_between == 0.0 { 0.0 } else { (other.1 - before.1) / apps_between };
        Some(before.1 + gap_s.max(0.0) * f64::from(id.number - before.0))
    };
    apps.retain_mut(|app| !is_hidden(app) || app.id.and_then(estimate).map(|at_s| app.at_s = at_s).is_some());
    if apps.is_empty() {
        let cause =
            format!("ACLs hide the times of all its apps from the user who fetched it. {FETCH_AS_ADMIN}");
        return Err(Problem::error(Place::Whole, cause));
    }
    let left_out = match listed - apps.len() {
        0 => String::new(),
        lost => {
            format!(
                " That leaves out {}, because no app with a nearby id has a known time.",
                plural(lost as u64, "app")
            )
        }
    };
    part.warn(format!(
        "ACLs hide the times of {} from the user who fetched it. Their work is known, and their submission is \
         estimated from the order of their ids.{left_out} {FETCH_AS_ADMIN} for the real times.",
        plural(hidden as u64, "app"),
    ));
    Ok(())
}
