//! Follows a run back through the runs that held it up.

use super::due_run::DueRun;
use crate::analysis::waits::last_s;
use crate::scenario::{Scenario, Seconds};
use crate::sim::{AppRecord, Run};
use crate::workload::Arrival;

/// A path is followed back no further than this. Each step costs a small simulation.
const MOST_STEPS: usize = 100;

/// An app, whether or not it has been submitted.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub app: Option<&'a AppRecord>,
    pub entry: u32,
    pub number: u32,
    pub due_s: Seconds,
}

impl<'a> Subject<'a> {
    pub fn of(app: &'a AppRecord) -> Self {
        Self { app: Some(app), entry: app.entry, number: app.number, due_s: app.due_s }
    }

    pub fn due(run: &'a Run, due: &DueRun) -> Self {
        let app = due.app.map(|app| &run.apps[app.index()]);
        Self { app, entry: due.entry, number: due.number, due_s: due.due_s }
    }

    pub fn named(scenario: &Scenario, run: &'a Run, name: &str) -> Option<Self> {
        let submitted = run.apps.iter().find(|app| app.name == name).map(Self::of);
        submitted
            .or_else(|| awaited(run).find(|other| other.due_s <= run.until_s && other.name(scenario) == name))
    }

    pub fn name(self, scenario: &Scenario) -> String {
        let Self { entry, number, due_s, .. } = self;
        Arrival { submit_s: due_s, entry, number, due_s }.name(scenario).into_owned()
    }

    pub fn is(self, other: Self) -> bool {
        (self.entry, self.number) == (other.entry, other.number)
    }

    fn end_s(self) -> Seconds {
        self.app.and_then(|app| app.end.as_ref()).map_or(Seconds::MAX, |end| end.at_s)
    }
}

fn awaited(run: &Run) -> impl Iterator<Item = Subject<'_>> {
    run.awaited.iter().map(|(&(entry, number), &due_s)| Subject { app: None, entry, number, due_s })
}

/// An app on the path, until the moment at which the next takes over.
pub struct Link<'a> {
    pub subject: Subject<'a>,
    pub end_s: Seconds,
    /// Whether another app kept it from being submitted when it was due.
    pub has_waited: bool,
}

/// The apps that `last` waited for one after another, then itself, and then any that it launched.
pub fn critical_path<'a>(scenario: &Scenario, run: &'a Run, last: Subject<'a>) -> Vec<Link<'a>> {
    let finder = Finder { scenario, run };
    let mut path = finder.with_launched(last);
    while path.len() < MOST_STEPS {
        let first = path[0].subject;
        let before = match finder.launcher(first) {
            Some(launcher) => vec![finder.link(launcher, Some(first))],
            None => finder.upstream(first).map(|upstream| finder.with_launched(upstream)).unwrap_or_default(),
        };
        if before.is_empty() {
            break;
        }
        path.splice(0..0, before);
    }
    path
}

/// Those of the critical path's apps that have been submitted. Without reasons in the run, it is not followed back.
pub fn apps_on_path<'a>(scenario: &Scenario, run: &'a Run, last: Subject<'a>) -> Vec<&'a AppRecord> {
    if run.apps.iter().all(|app| app.waits.points.is_empty()) {
        return Vec::from_iter(last.app);
    }
    critical_path(scenario, run, last).into_iter().filter_map(|link| link.subject.app).collect()
}

struct Finder<'s, 'a> {
    scenario: &'s Scenario,
    run: &'a Run,
}

impl<'a> Finder<'_, 'a> {
    /// The apps of the entry of this name.
    fn runs(&self, name: &str) -> impl Iterator<Item = Subject<'a>> {
        let entry = self.scenario.apps.iter().position(|app| app.name == name).map(|entry| entry as u32);
        let all = self.run.apps.iter().map(Subject::of).chain(awaited(self.run));
        all.filter(move |other| Some(other.entry) == entry)
    }

    fn link(&self, subject: Subject<'a>, launched: Option<Subject>) -> Link<'a> {
        let own_s = subject.app.map_or(self.run.until_s, |app| last_s(app, self.run.until_s));
        let end_s = launched.and_then(|child| child.app).map_or(own_s, |child| child.submit_s);
        Link { subject, end_s, has_waited: self.launcher(subject).or(self.upstream(subject)).is_some() }
    }

    fn with_launched(&self, first: Subject<'a>) -> Vec<Link<'a>> {
        let last_launched = |launcher: &Subject| {
            let name = &self.scenario.apps[launcher.entry as usize].name;
            let is_child = |app: &&AppRecord| {
                app.number == launcher.number
                    && self.scenario.apps[app.entry as usize].launched_by.as_ref() == Some(name)
            };
            self.run.apps.iter().filter(is_child).map(Subject::of).max_by_key(|child| child.end_s())
        };
        let chain: Vec<_> = std::iter::successors(Some(first), last_launched).take(MOST_STEPS).collect();
        (0..chain.len()).map(|index| self.link(chain[index], chain.get(index + 1).copied())).collect()
    }

    fn launcher(&self, child: Subject) -> Option<Subject<'a>> {
        let name = self.scenario.apps[child.entry as usize].launched_by.as_ref()?;
        self.runs(name).find(|launcher| launcher.number == child.number)
    }

    /// The app whose end let `subject` be submitted, or one that it still waits for.
    fn upstream(&self, subject: Subject) -> Option<Subject<'a>> {
        let entry = &self.scenario.apps[subject.entry as usize];
        let latest = entry.depends_on.iter().filter_map(|name| {
            self.runs(name)
                .filter(|other| other.due_s <= subject.due_s)
                .max_by_key(|other| (other.due_s, other.number))
        });
        let candidates = latest.chain(entry.after.iter().flat_map(|name| self.runs(name)));
        let awaited_s = match subject.app {
            Some(app) => Some(app.submit_s).filter(|&submit_s| submit_s > app.due_s)? - 1,
            None => Seconds::MAX,
        };
        // Of a series that it comes `after`, its own partner goes first.
        candidates
            .filter(|other| other.end_s() == awaited_s)
            .min_by_key(|other| other.number != subject.number)
    }
}
