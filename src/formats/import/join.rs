//! Makes one app of all that several files say of it. The richest file gives the work, and the ResourceManager
//! says where and when the app ran.

use std::collections::BTreeMap;

use super::submission::{AppId, Detail, Submission, whole_seconds};
use crate::scenario::{App, Work};
use crate::workload::mapreduce::key;

/// A job's client and the ResourceManager record its submission at most this far apart.
const SAME_MOMENT_S: f64 = 5.0;
/// Time zones differ by multiples of this.
const ZONE_STEP_MS: f64 = 15.0 * 60_000.0;

/// How far a clock in some time zone is ahead of UTC, from the times at which the two saw one event.
pub fn zone_offset_ms(local_ms: u64, utc_ms: u64) -> i64 {
    (((local_ms as f64 - utc_ms as f64) / ZONE_STEP_MS).round() * ZONE_STEP_MS) as i64
}

/// What the join has done, for people.
#[derive(Default)]
pub struct Tally {
    /// The apps that several files list.
    pub repeated: u64,
    /// The apps of which an earlier attempt is left out.
    pub retried: u64,
    /// Whether times without a zone stand beside others, and could not be matched with them.
    pub has_unknown_zone: bool,
}

/// The apps of earlier files, by what tells one from another.
#[derive(Default)]
struct Index {
    by_id: BTreeMap<AppId, usize>,
    /// By user, name and second.
    by_moment: BTreeMap<(String, String, i64), usize>,
}

impl Index {
    fn add(&mut self, index: usize, submission: &Submission) {
        self.by_id.extend(submission.id.map(|id| (id, index)));
        if submission.is_dated() {
            let App { user, name, .. } = &submission.app;
            self.by_moment.insert((user.clone(), name.clone(), submission.at_s as i64), index);
        }
    }

    /// Finds the same app by its id, or where one of the two has none, by its user, name and time.
    fn take(&mut self, submission: &Submission, earlier: &[Submission]) -> Option<usize> {
        if let Some(index) = submission.id.and_then(|id| self.by_id.get(&id)) {
            return Some(*index);
        }
        let App { user, name, .. } = &submission.app;
        let at = |offset_s: f64| (user.clone(), name.clone(), (submission.at_s + offset_s) as i64);
        let mut near = self.by_moment.range(at(-SAME_MOMENT_S)..=at(SAME_MOMENT_S));
        let (key, _) = near.find(|(_, index)| submission.id.and(earlier[**index].id).is_none())?;
        let index = self.by_moment.remove(&key.clone())?;
        self.by_id.extend(submission.id.map(|id| (id, index)));
        Some(index)
    }
}

/// Each app of the files once.
pub fn join(files: Vec<Vec<Submission>>) -> (Vec<Submission>, Tally) {
    // The ResourceManager's log lists an app twice: in its audit lines, and in its summary.
    let (mut audited, mut others) = (Vec::new(), Vec::new());
    for mut file in files {
        audited.extend(file.extract_if(.., |submission| submission.times.is_local));
        others.extend((!file.is_empty()).then_some(file));
    }
    let mut tally = Tally { has_unknown_zone: !set_zones(&mut audited, &others), ..Tally::default() };
    others.extend((!audited.is_empty()).then_some(audited));
    // Files with dates come first, so that one without can take its dates from an app that they share.
    others.sort_by_key(|file| !file[0].is_dated());
    let (mut all, mut index, mut indexed) = (Vec::<Submission>::new(), Index::default(), 0);
    let mut repeats = BTreeMap::<usize, Vec<Submission>>::new();
    for mut file in others {
        if all.is_empty() {
            all = file;
            continue;
        }
        (indexed..all.len()).for_each(|at| index.add(at, &all[at]));
        indexed = all.len();
        let is_undated_job = |job: &&Submission| job.detail == Detail::Tasks && !job.is_dated();
        let shift_s = |job: &Submission| Some(all[*index.by_id.get(&job.id?)?].at_s - job.at_s);
        if let Some(shift_s) = file.iter().filter(is_undated_job).find_map(shift_s) {
            file.iter_mut().for_each(|job| job.at_s += shift_s);
        }
        // Rows of one table may share an id, as the copies of a job in a trace do. Only the first is the same app.
        let mut taken = std::collections::BTreeSet::new();
        for submission in file {
            match index.take(&submission, &all).filter(|same| taken.insert(*same)) {
                Some(same) => repeats.entry(same).or_default().push(submission),
                None => all.push(submission),
            }
        }
    }
    for (same, mut poorer) in repeats {
        let kept = &mut all[same];
        for other in &mut poorer {
            if richness(other) > richness(kept) {
                std::mem::swap(kept, other);
            }
        }
        poorer.sort_by(|a, b| authority(b).partial_cmp(&authority(a)).unwrap_or(std::cmp::Ordering::Equal));
        tally.repeated +=
            u64::from(poorer.iter().any(|other| other.attempt == 0 || other.attempt >= kept.attempt));
        complete(kept, &poorer);
    }
    tally.retried = all.iter().filter(|kept| kept.attempt > 1).count() as u64;
    (all, tally)
}

/// Moves the audit log's times to UTC, each by the nearest app that another file has a date for. Tells whether
/// all files are then on one clock.
fn set_zones(audited: &mut [Submission], others: &[Vec<Submission>]) -> bool {
    if audited.is_empty() {
        return true;
    }
    let dated = || others.iter().flatten().filter(|other| other.is_dated());
    let known: BTreeMap<_, _> = dated().filter_map(|other| Some((other.id?, other))).collect();
    let offset = |own: &Submission| {
        let (own_times, other) = (own.times, known.get(&own.id?)?);
        let pairs = [
            own_times.submitted_ms.zip(other.times.submitted_ms),
            own_times.finished_ms.zip(other.times.finished_ms),
            own_times.am_granted_ms.zip(other.times.am_granted_ms.or(other.times.am_started_ms)),
            own_times.submitted_ms.zip(Some((other.at_s * 1000.0) as u64)),
        ];
        let (local_ms, utc_ms) = pairs.into_iter().flatten().next()?;
        Some((own.id?, zone_offset_ms(local_ms, utc_ms)))
    };
    let offsets: BTreeMap<AppId, i64> = audited.iter().filter_map(offset).collect();
    for own in audited {
        let nearest = own.id.and_then(|id| offsets.range(..=id).next_back().or(offsets.first_key_value()));
        own.shift(-nearest.map_or(0, |(_, offset_ms)| *offset_ms));
    }
    !offsets.is_empty() || dated().next().is_none()
}

/// Of two attempts the later is richer, and of two copies of one the copy that has its end.
fn richness(submission: &Submission) -> impl PartialOrd {
    (submission.detail, submission.attempt, submission.times.finished_ms.is_some())
}

/// Whose word counts for an app's queue and times: a reply or the app summary, then the audit log, then the rest.
fn authority(submission: &Submission) -> impl PartialOrd {
    let is_reply = submission.detail < Detail::Containers && !submission.times.is_local;
    (is_reply && submission.is_dated(), submission.times.is_local, submission.detail)
}

/// Adds what poorer files know, those with the most authority first.
fn complete(kept: &mut Submission, poorer: &[Submission]) {
    let has_authority = |other: &&Submission| !kept.app.admitted || authority(other) > authority(kept);
    // The audit log has only a queue's last name, which the job's own history may have in full.
    let placed =
        poorer.iter().filter(has_authority).find(|other| other.app.admitted && !other.app.queue.is_empty());
    let placed = placed.map(|other| other.app.queue.clone());
    if let Some(queue) = placed {
        if !kept.app.queue.ends_with(&format!(".{queue}")) || !kept.app.admitted {
            kept.app.queue = queue;
        }
        kept.app.admitted = true;
    }
    let app = &mut kept.app;
    let is_unnamed = kept.id.is_some_and(|id| id.to_string() == app.name);
    if let Some(other) = poorer.iter().find(|other| !other.times.is_local).filter(|_| is_unnamed) {
        app.name.clone_from(&other.app.name);
    }
    // A driver may run as the NodeManager's user.
    let names_user =
        |other: &&Submission| (app.user.is_empty() || other.app.admitted) && !other.app.user.is_empty();
    if let Some(other) = poorer.iter().find(names_user) {
        app.user.clone_from(&other.app.user);
    }
    app.priority = app.priority.or(poorer.iter().find_map(|other| other.app.priority));
    // Only the last attempt is replayed, which the times of the whole app are not those of.
    if app.work == Work::Recorded && kept.attempt <= 1 {
        take_observed(kept, poorer);
    }
    if kept.detail > Detail::Containers {
        measure_delays(kept, poorer);
    }
}

fn take_observed(kept: &mut Submission, poorer: &[Submission]) {
    let is_of_resource_manager = |other: &&Submission| other.detail <= Detail::Containers && other.is_dated();
    let mut reports =
        poorer.iter().filter(is_of_resource_manager).filter(|other| other.detail != Detail::Usage);
    // A job that is known only in part must not be compared with the whole of it.
    let is_whole =
        kept.app.observed.as_ref().is_some_and(|own| own.elapsed_s.is_some()) || kept.detail == Detail::Tasks;
    let Some(best) = reports.clone().find(|other| other.app.observed.is_some()).filter(|_| is_whole) else {
        kept.at_s = reports.next().map_or(kept.at_s, |other| other.at_s);
        return;
    };
    let Some(mut observed) = best.app.observed.clone() else { return };
    let with_steps =
        |other: &&Submission| other.app.observed.as_ref().is_some_and(|seen| !seen.allocated_mb.is_empty());
    if let Some(source) = reports.chain([&*kept]).find(with_steps) {
        let later =
            |(at_s, mb): &(u32, u32)| (whole_seconds(f64::from(*at_s) + source.at_s - best.at_s), *mb);
        observed.allocated_mb =
            source.app.observed.iter().flat_map(|seen| &seen.allocated_mb).map(later).collect();
    }
    observed.wait_s = observed.wait_s.or(kept.app.observed.as_ref().and_then(|own| own.wait_s));
    (kept.at_s, kept.app.observed) = (best.at_s, Some(observed));
}

/// The framework knows when its work began and ended, and the ResourceManager when its containers did.
fn measure_delays(kept: &mut Submission, poorer: &[Submission]) {
    let seconds = |from_ms: u64, to_ms: u64| (to_ms as f64 - from_ms as f64) / 1000.0;
    let audited =
        poorer.iter().find(|other| other.times.is_local && [0, other.attempt].contains(&kept.attempt));
    let replies = poorer.iter().filter(|other| other.detail < Detail::Containers && kept.attempt <= 1);
    let granted_ms = audited.into_iter().chain(replies).find_map(|other| other.times.am_granted_ms);
    let (own, delays) = (kept.times, &mut kept.app.delays);
    let am_start_s = match (granted_ms, delays.am_start_s.zip(own.am_granted_ms), own.am_started_ms) {
        (Some(granted_ms), Some((start_s, estimate_ms)), _) => {
            Some(start_s + seconds(granted_ms, estimate_ms))
        }
        (Some(granted_ms), None, Some(started_ms)) => Some(seconds(granted_ms, started_ms)),
        _ => None,
    };
    delays.am_start_s = am_start_s.filter(|start_s| *start_s >= 0.0).or(delays.am_start_s);
    let Some(audited) = audited else { return };
    let am_hold_s =
        own.finished_ms.zip(audited.times.am_released_ms).map(|(from, to)| seconds(from, to).max(0.0));
    delays.am_hold_s = am_hold_s.or(delays.am_hold_s);
    delays.am_start_s = delays.am_start_s.or(audited.app.delays.am_start_s);
    if let Some((own, held)) =
        own.tasks.zip(audited.times.tasks).filter(|(own, held)| (1..=held.count).contains(&own.count))
    {
        let beyond_s = (held.held_s - own.held_s) / f64::from(own.count);
        delays.launch_s = delays.launch_s.map(|launch_s| (launch_s + beyond_s).max(0.0));
    }
    if let Some(job) = &mut kept.app.mapreduce {
        job.properties.entry(key::AM_MEMORY_MB.to_owned()).or_insert(audited.app.am.memory_mb.to_string());
    }
}
