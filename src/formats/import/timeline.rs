//! Puts the apps of all files on one clock.

use std::collections::BTreeMap;

use super::join::join;
use super::submission::{Detail, Submission, whole_seconds};
use crate::scenario::units::plural;
use crate::scenario::{App, Calendar, Delays, Place, Problem, Severity, Work, limits};

const DAY_S: f64 = 86_400.0;
/// The year 2001. A time before it counts from something other than 1970.
const FIRST_DATE_S: f64 = 1e9;
/// An app that was up before the others gets this long to take its containers before they come.
const HEAD_START_S: f64 = 60.0;
/// A finished app that began this long before any app of its reply ended is a service, like a running one.
const SERVICE_S: f64 = 7.0 * DAY_S;

/// Refuses more apps than the limit.
pub fn check_apps(apps: usize) -> Result<(), Problem> {
    if apps <= limits::APPS as usize {
        return Ok(());
    }
    Err(Problem::error(Place::Whole, "there are more apps than the limit of 1,000,000"))
}

/// Refuses apps that are submitted over a longer time than the limit.
pub fn check_span(submissions: &[Submission]) -> Result<(), Problem> {
    let origin_s = origin_s(submissions);
    let span_s = submissions.iter().map(|next| next.at_s - origin_s).fold(0.0, f64::max);
    if span_s.round() <= f64::from(limits::DURATION_S) {
        return Ok(());
    }
    let cause = format!("apps are submitted over {:.0} days, past the limit of 31", (span_s / DAY_S).ceil());
    Err(Problem::error(Place::Whole, cause))
}

/// The date of second 0: that of the first app, but for services that had long been up.
fn origin_s(submissions: &[Submission]) -> f64 {
    let dated = || submissions.iter().filter(|next| next.is_dated());
    let first_end_s = dated().filter_map(Submission::until_s).fold(f64::INFINITY, f64::min);
    let is_service = |next: &&Submission| match next.detail {
        Detail::Running { .. } => next.app.work == Work::Assumed,
        Detail::Finished { .. } => next.at_s < first_end_s - SERVICE_S,
        _ => false,
    };
    let first_s = dated().map(|next| next.at_s).reduce(f64::min).unwrap_or(0.0);
    let first_job_s = dated().filter(|next| !is_service(next)).map(|next| next.at_s).reduce(f64::min);
    let earliest_s = first_job_s.map_or(first_end_s - DAY_S, |first_job_s| first_job_s - HEAD_START_S);
    if earliest_s.is_finite() { first_s.max(earliest_s).floor() } else { first_s.floor() }
}

/// The apps of all files.
pub struct Timeline {
    /// In order of submission.
    pub apps: Vec<App>,
    /// The date of second 0, if they have dates.
    pub calendar: Option<Calendar>,
    /// The [`Submission::other_words`] of those that have them, each with its app's place.
    pub other_words: Vec<(usize, Vec<String>)>,
}

/// What people should know of it is added to `notes`.
pub fn merge(files: Vec<Vec<Submission>>, notes: &mut Vec<Problem>) -> Result<Timeline, Problem> {
    let listed = files.iter().map(Vec::len).sum();
    check_apps(listed)?;
    let mut note = |message| notes.push(Problem::new(Severity::Note, Place::Whole, message));
    let (mut submissions, tally) = join(files);
    if tally.repeated > 0 {
        let apps = plural(tally.repeated, "app");
        note(format!(
            "Several files list the same {apps}. Each is replayed once, from the most detailed file."
        ));
    }
    if tally.retried > 0 {
        let apps = plural(tally.retried, "app");
        note(format!("Only the last attempt is replayed for {apps} with several attempts."));
    }
    if tally.has_unknown_zone {
        note("The audit log names no time zone and shares no app with the other files, so its times are taken as UTC.".to_owned());
    }
    use_full_paths(&mut submissions);
    let skips_days =
        check_span(&submissions).is_err() && submissions.iter().any(|next| next.detail == Detail::History);
    if skips_days {
        let days = plural(skip_idle_days(&mut submissions), "day");
        note(format!("The apps ran over more than 31 days, so the replay skips {days} on which none did."));
    }
    check_span(&submissions)?;
    let origin_s = origin_s(&submissions);
    let has_dates = !skips_days && submissions.iter().any(|next| next.at_s >= FIRST_DATE_S);
    let calendar = Calendar::starting_at(origin_s as i64).filter(|_| has_dates);
    let mut cut = 0_u64;
    for submission in submissions.iter_mut().filter(|next| next.is_dated()) {
        if submission.at_s < origin_s {
            submission.cut_at(origin_s);
            cut += 1;
        }
        submission.at_s -= origin_s;
    }
    if cut > 0 {
        let apps = plural(cut, "app");
        note(format!(
            "The replay begins when {apps} had been up for some time. Each starts at second 0, and stays for as long as it did from then on."
        ));
    }
    submissions.sort_by(|a, b| a.at_s.total_cmp(&b.at_s));
    for Delays { am_start_s, launch_s, am_hold_s } in submissions.iter_mut().map(|next| &mut next.app.delays)
    {
        for delay_s in [am_start_s, launch_s, am_hold_s].into_iter().flatten() {
            *delay_s = (delay_s.clamp(0.0, limits::DELAY_S.into()) * 1000.0).round() / 1000.0;
        }
    }
    let places = submissions.iter_mut().enumerate();
    let other_words = places.filter_map(|(place, next)| Some((place, next.other_words.take()?))).collect();
    let apps = submissions.into_iter().map(|next| App { submit_s: whole_seconds(next.at_s), ..next.app });
    Ok(Timeline { apps: apps.collect(), calendar, other_words })
}

/// Takes out the whole days in which nothing ran, and gives their number. Times of day stay as they are.
fn skip_idle_days(submissions: &mut [Submission]) -> u64 {
    submissions.sort_by(|a, b| a.at_s.total_cmp(&b.at_s));
    let (mut skipped_days, mut busy_until_s) = (0.0, None::<f64>);
    for submission in submissions.iter_mut().filter(|next| next.is_dated()) {
        let elapsed_s = submission.app.observed.as_ref().and_then(|observed| observed.elapsed_s).unwrap_or(0);
        let end_s = submission.until_s().unwrap_or(submission.at_s + f64::from(elapsed_s));
        // An hour stays between them, in case the one before is slower in the replay.
        skipped_days += busy_until_s
            .map_or(0.0, |until_s| ((submission.at_s - until_s - 3600.0) / DAY_S).floor().max(0.0));
        busy_until_s = Some(busy_until_s.unwrap_or(end_s).max(end_s));
        submission.shift((-skipped_days * DAY_S * 1000.0) as i64);
    }
    skipped_days as u64
}

/// Some sources have only the last name of a queue, where others have its path.
fn use_full_paths(submissions: &mut [Submission]) {
    let mut paths = BTreeMap::<String, Option<String>>::new();
    for app in
        submissions.iter().map(|next| &next.app).filter(|app| app.admitted && app.queue.starts_with("root."))
    {
        let name = app.queue.rsplit('.').next().unwrap_or_default();
        let known = paths.entry(name.to_owned()).or_insert_with(|| Some(app.queue.clone()));
        known.take_if(|path| *path != app.queue);
    }
    for next in submissions.iter_mut().filter(|next| next.times.is_local || next.detail == Detail::History) {
        if let Some(Some(path)) = paths.get(&next.app.queue) {
            next.app.queue.clone_from(path);
        }
    }
}
