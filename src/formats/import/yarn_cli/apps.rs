//! `yarn application -list`, which shows no sizes or times, and `yarn application -status`, which does.

use std::collections::BTreeMap;

use super::{check_total, field};
use crate::formats::import::part::Part;
use crate::formats::import::replay;
use crate::formats::import::submission::{AppId, Detail, Submission, whole_seconds};
use crate::formats::import::timeline::check_apps;
use crate::formats::privacy;
use crate::formats::syntax::fault;
use crate::scenario::units::plural;
use crate::scenario::{App, ApplicationMaster, Observed, Problem, Stage};

/// The work that is made up for an app of which only the name is known.
const TASKS: u32 = 10;
const CONTAINER_MB: u32 = 1024;
const TASK_S: u32 = 60;

/// An app's fields, under the names that its report gives them.
type Report = BTreeMap<String, String>;

#[derive(Default)]
pub struct Listing {
    /// An app may be listed, and then reported on.
    reports: BTreeMap<AppId, Report>,
    last_id: Option<AppId>,
    stated: usize,
}

impl Listing {
    /// Takes a line, and says whether it is part of such output.
    pub fn take(&mut self, text: &str, line: usize) -> Result<bool, Problem> {
        if text.starts_with("Total number of applications") {
            self.stated = text.rsplit(':').next().and_then(|total| total.trim().parse().ok()).unwrap_or(0);
        } else if let Some(id) = text.split_whitespace().next().and_then(AppId::parse) {
            let cause =
                "the row of this app lacks some of its columns, as if the line were wrapped or cut off";
            self.reports.entry(id).or_default().extend(row(text).ok_or_else(|| fault(line, cause))?);
        } else if let Some((name, value)) = field(text) {
            if name == "Application-Id" {
                self.last_id = AppId::parse(value);
            }
            let Some(id) = self.last_id else { return Ok(false) };
            self.reports.entry(id).or_default().insert(name.to_owned(), value.to_owned());
        } else {
            return Ok(false);
        }
        check_apps(self.reports.len()).map(|()| true)
    }

    pub fn finish(self, part: &mut Part) {
        check_total(self.stated, self.reports.len(), "apps", part);
        part.apps = self.reports.iter().map(|(id, report)| submission(*id, report)).collect();
        let unsized_apps = part.apps.iter().filter(|app| app.detail == Detail::Name).count();
        if unsized_apps > 0 {
            part.warn(format!(
                "It shows no size or time for {}. Unless another file does, their work is assumed: each \
                 comes at second 0 with {TASKS} tasks of 1 GB and a minute. The apps reply has their real \
                 work.",
                plural(unsized_apps as u64, "app")
            ));
        }
    }
}

/// The cells are id, name, type, user, queue, state, final state, progress and URL. A paste may have turned
/// the tabs into spaces, which a name can hold too, so the cells are counted from the progress.
fn row(text: &str) -> Option<Report> {
    let cells: Vec<_> = match text.matches('\t').count() {
        7.. => text.split('\t').map(str::trim).collect(),
        _ => text.split_whitespace().collect(),
    };
    let progress = cells.iter().rposition(|cell| cell.ends_with('%'))?;
    let [_id, name @ .., _kind, user, queue, _state, _final_state] = &cells[..progress] else { return None };
    let fields =
        [("Application-Name", name.join(" ")), ("User", (*user).to_owned()), ("Queue", (*queue).to_owned())];
    Some(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}

fn submission(id: AppId, report: &Report) -> Submission {
    let text = |name: &str| report.get(name).map_or("", String::as_str);
    let label =
        |name| Some(text(name).to_owned()).filter(|label| !label.is_empty() && !label.starts_with('<'));
    let name = Some(text("Application-Name")).filter(|name| !name.is_empty()).unwrap_or("app");
    let stage =
        Stage { count: TASKS, memory_mb: CONTAINER_MB, vcores: 1, duration_s: TASK_S, ..Stage::default() };
    let am_label = label("AM container Node Label Expression");
    let app = App {
        name: privacy::name(name, text("AM Host")),
        user: privacy::user(text("User")),
        queue: text("Queue").to_owned(),
        priority: text("Application Priority").parse().ok().filter(|priority| *priority > 0),
        am: ApplicationMaster {
            memory_mb: CONTAINER_MB,
            vcores: 1,
            label: am_label,
            ..ApplicationMaster::default()
        },
        stages: vec![stage],
        admitted: true,
        ..App::default()
    };
    let mut submission = Submission { id: Some(id), detail: Detail::Name, ..Submission::job(0.0, app) };
    let number = |text: &str| text.parse::<u64>().ok().map(|number| number as f64);
    let time_s = |name| Some(number(text(name)).filter(|ms| *ms > 0.0)? / 1000.0);
    // It reads `141510 MB-seconds, 11 vcore-seconds`.
    let usage: Vec<_> = text("Aggregate Resource Allocation").split(' ').filter_map(number).collect();
    if let (Some(at_s), Some(until_s), &[memory_mb_s, vcore_s, ..]) =
        (time_s("Start-Time"), time_s("Finish-Time"), usage.as_slice())
    {
        let elapsed_s = Some(whole_seconds(until_s - at_s));
        submission.app.observed =
            Some(Observed { elapsed_s, memory_mb_s: memory_mb_s as u64, ..Observed::default() });
        submission.app.stages = vec![replay::unshaped_stage(memory_mb_s, vcore_s)];
        (submission.at_s, submission.detail) = (at_s, Detail::Finished { until_s });
    }
    submission.app.stages[0].label = label("Application Node Label Expression");
    submission
}
