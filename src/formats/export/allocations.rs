//! The Fair Scheduler's allocation file: whole, as changes, or patched into the user's own.

use super::change::Change;
use super::format::Format;
use super::patch::declared_as_utf8;
use crate::config::fair::ALLOCATIONS_FIELD;
use crate::editing::allocations::{AllocationFile, QUEUE_TAG, parse_name};
use crate::editing::runs_fair;
use crate::formats::privacy::{self, HIDDEN};
use crate::formats::syntax::text;
use crate::platform::{Platform, Vendor};
use crate::scenario::{FAIR_FILE, Place, Problem, Properties, PropertyEdits, Scenario, Severity, limits};

fn error(cause: impl Into<String>) -> Problem {
    Problem::error(Place::Whole, cause)
}

/// Refuses a format that is of the other scheduler.
pub fn check_scheduler(scenario: &Scenario, format: Format) -> Result<(), Problem> {
    let is_of_api = matches!(format, Format::SchedulerConf | Format::SchedulerConfRollback);
    match (runs_fair(scenario), format) {
        (false, Format::FairScheduler) => {
            Err(error("this scenario runs the Capacity Scheduler, which has no allocation file"))
        }
        (true, Format::CapacityScheduler) => Err(error(
            "this scenario runs the Fair Scheduler. Export its allocation file, or migrate it first",
        )),
        (is_fair, _) if is_of_api && (is_fair || was_fair(scenario)) => Err(error(
            "the scheduler-conf API changes only a cluster that already runs the Capacity Scheduler",
        )),
        _ => Ok(()),
    }
}

/// Whether the scenario runs another scheduler than the cluster did when it was imported.
pub fn changes_scheduler(scenario: &Scenario) -> bool {
    scenario.imported.is_some() && was_fair(scenario) != runs_fair(scenario)
}

/// Whether the cluster ran the Fair Scheduler when it was imported.
fn was_fair(scenario: &Scenario) -> bool {
    let cluster = |properties: &Properties| Scenario {
        properties: properties.clone(),
        platform: scenario.platform.clone(),
        ..Scenario::default()
    };
    scenario.imported.as_ref().is_some_and(|imported| runs_fair(&cluster(&imported.properties)))
}

pub fn whole(scenario: &Scenario) -> Result<String, Problem> {
    AllocationFile::of(scenario).map(|file| declared_as_utf8(file.into_text())).map_err(error)
}

/// The settings as they were imported, and the edits since.
fn edits(scenario: &Scenario) -> Option<(Properties, PropertyEdits)> {
    let imported = scenario.imported.as_ref().filter(|_| runs_fair(scenario))?;
    let before = Scenario { fair_scheduler_xml: imported.fair_scheduler_xml.clone(), ..Scenario::default() };
    let (before, after) = (AllocationFile::of(&before).ok()?, AllocationFile::of(scenario).ok()?);
    Some((before.settings(), before.edits_to(&after)))
}

pub fn changes(scenario: &Scenario) -> Vec<Change> {
    let (before, edits) = edits(scenario).unwrap_or_default();
    let change = |(name, after): (String, Option<String>)| Change {
        key: name[ALLOCATIONS_FIELD.len() + 1..].to_owned(),
        file: FAIR_FILE.to_owned(),
        pool: None,
        before: before.get(&name).cloned(),
        after,
        was_assumed: false,
        needs: "no command: Hadoop reloads the file",
    };
    edits.into_iter().map(change).collect()
}

/// The user's own file with the changes since the import made in it.
pub fn patch(scenario: &Scenario, original: &[u8], problems: &mut Vec<Problem>) -> Result<String, Problem> {
    limits::check_file(original.len() as u64)?;
    let (imported, mut edits) = edits(scenario)
        .ok_or_else(|| error("nothing was imported, so there are no changes since an import"))?;
    let mut file =
        AllocationFile::read(&text::decode(original)?).map_err(|cause| error(cause.trim_end_matches('.')))?;
    let (own, is_seen) =
        (file.settings(), scenario.imported.as_ref().is_some_and(|imported| !imported.partial));
    let is_queue = |name: &str| parse_name(name).is_some_and(|(_, tag)| tag == QUEUE_TAG);
    let mut queues = imported.keys().filter(|name| is_queue(name)).peekable();
    if is_seen && queues.peek().is_some() && !queues.any(|name| own.contains_key(name)) {
        return Err(error("it has none of the queues that were imported, so it is another file"));
    }
    for (name, value) in &mut edits {
        let mut warn = |message: &str| {
            problems.push(Problem::new(Severity::Warning, Place::Field(name.clone()), message))
        };
        let now = own.get(name).map(|now| privacy::without_principals(now));
        if is_queue(name) && value.is_none() && now.is_some() {
            warn(
                "This queue is removed with all that the file has in it. If it was renamed or moved, its comments do not follow.",
            );
        } else if is_seen && now.is_some() && now.as_ref() != imported.get(name) && now != *value {
            warn("This file has another value than the one that was imported. The change replaces it.");
        } else if !is_seen && value.is_some() && name.ends_with(".weight") {
            warn(
                "The weights were inferred from fair shares, so the file's own may be on another scale. Compare it with its siblings'.",
            );
        }
        if let Some(value) = value.as_mut().filter(|value| value.contains(HIDDEN)) {
            let alike = own.values().find(|other| privacy::without_principals(other) == *value);
            let restored =
                own.get(name).or(alike).and_then(|original| privacy::with_principals(value, original));
            let cause =
                format!("the file does not tell what {HIDDEN} stands for; write it out in the setting");
            *value = restored.ok_or_else(|| Problem::error(Place::Field(name.clone()), cause))?;
        }
    }
    file.apply(&edits).map_err(error)?;
    let patched = declared_as_utf8(file.into_text());
    let has_crlf = original.windows(2).any(|pair| pair == b"\r\n");
    Ok(if has_crlf { patched.replace('\n', "\r\n") } else { patched })
}

/// What the reader of an export must know of the allocation file.
pub fn note(scenario: &Scenario, format: Format) -> Option<Problem> {
    let (severity, message) = match format {
        Format::CapacityScheduler
            if changes_scheduler(scenario)
                && scenario.properties.values().any(|value| value.contains(HIDDEN)) =>
        {
            (
                Severity::Warning,
                "Where an ACL has [hidden], write the Kerberos principal as it is in your allocation file.",
            )
        }
        _ if !runs_fair(scenario) => return None,
        Format::FairScheduler | Format::Changes if Platform::of(scenario).vendor == Vendor::Cdp => (
            Severity::Note,
            "Cloudera Manager writes the allocation file itself. Make the changes under Dynamic Resource Pools, or paste the file into the Fair Scheduler's XML snippet.",
        ),
        Format::YarnSite => (Severity::Note, "The queues are in fair-scheduler.xml."),
        Format::Ambari | Format::Emr | Format::Dataproc => (
            Severity::Warning,
            "Not in this file: the Fair Scheduler's queues. Export fair-scheduler.xml too.",
        ),
        _ => return None,
    };
    Some(Problem::new(severity, Place::Whole, message))
}
