//! What a lesson asks of the worker.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Job, Progress, Query, RecordedRun, TimeSlice, Work, WorkerState};
use crate::analysis::homework::{Marks, mark, note_repeats};
use crate::analysis::lesson::{Measured, does_not_run, figure, figures};
use crate::analysis::lesson_review::{StepReview, review};
use crate::formats::public_link;
use crate::scenario::lesson::Check;
use crate::scenario::{Scenario, find_links};

/// How many runs are remembered. Many students hand in the same values.
const REMEMBERED_RUNS: usize = 64;

/// Asks for the figures of the lesson's checks in the current run, by step.
#[derive(Serialize, Deserialize)]
pub struct Figures;

impl Query for Figures {
    const NAME: &'static str = "lesson";
    type Answer = Vec<Vec<Option<f64>>>;

    fn answer(self, state: &mut WorkerState) -> Option<Self::Answer> {
        let session = state.current.as_ref()?;
        Some(figures(&session.scenario, session.run()))
    }
}

/// Reviews each step of the lesson that begins with this scenario.
#[derive(Serialize, Deserialize)]
pub struct ReviewLesson(pub Arc<Scenario>);

impl Job for ReviewLesson {
    const NAME: &'static str = "review lesson";
    type Answer = Vec<StepReview>;

    fn begin(self, _: &mut WorkerState) -> Work<Self::Answer> {
        let (lesson, mut runs, mut reviews) =
            (self.0.lesson.clone().unwrap_or_default(), CheckedRuns::default(), Vec::new());
        Box::new(move |_, slice| {
            if reviews.len() == lesson.steps.len() {
                return Progress::Done(Some(std::mem::take(&mut reviews)));
            }
            if runs.advance(slice) {
                let mut measure = |scenario: &Scenario, checks: &[Check]| runs.measure(scenario, checks);
                reviews.extend(review(&self.0, &lesson, reviews.len(), &mut measure));
            }
            Progress::Continue(None)
        })
    }
}

/// Marks each link in a text against the homework that begins with this scenario.
#[derive(Serialize, Deserialize)]
pub struct MarkHomework(pub Arc<Scenario>, pub String);

impl Job for MarkHomework {
    const NAME: &'static str = "mark homework";
    /// The next link's marks, and the number of links.
    type Answer = (Marks, usize);

    fn begin(self, _: &mut WorkerState) -> Work<Self::Answer> {
        // The students began from a link, so their work is compared with what a link holds.
        let mut assignment = self.0;
        public_link::hide(Arc::make_mut(&mut assignment));
        let (links, mut runs, mut rows) = (find_links(&self.1), CheckedRuns::default(), Vec::new());
        Box::new(move |_, slice| {
            let Some(link) = links.get(rows.len()) else { return Progress::Done(None) };
            if !runs.advance(slice) {
                return Progress::Continue(None);
            }
            let mut measure = |scenario: &Scenario, checks: &[Check]| runs.measure(scenario, checks);
            Progress::Continue(mark(&assignment, &link.open().map(public_link::public), &mut measure).map(
                |mut marks| {
                    note_repeats(&mut marks, &rows);
                    if marks.student.is_empty() {
                        marks.notes.push(format!("It is on line {} of the pasted text.", link.line));
                    }
                    rows.push(marks.clone());
                    (marks, links.len())
                },
            ))
        })
    }
}

/// Runs scenarios for the figures of their checks, a slice at a time.
#[derive(Default)]
struct CheckedRuns {
    finished: VecDeque<(Arc<Scenario>, Vec<Check>, Measured)>,
    running: Option<(RecordedRun, Vec<Check>)>,
    /// The runs that were asked for since one last began. They are all asked for again, so none may be forgotten.
    needed: usize,
}

impl CheckedRuns {
    /// None if the scenario has yet to be run, which [`Self::advance`] then does.
    fn measure(&mut self, scenario: &Scenario, checks: &[Check]) -> Option<Measured> {
        self.needed += 1;
        if let Some(place) = self.finished.iter().position(|run| *run.0 == *scenario && run.1 == checks) {
            let run = self.finished.remove(place)?;
            let measured = run.2.clone();
            self.finished.push_back(run);
            return Some(measured);
        }
        match RecordedRun::new(Arc::new(scenario.clone())) {
            Err(problems) => return Some(Err(does_not_run(&problems))),
            Ok(_) if checks.is_empty() => return Some(Ok(Vec::new())),
            Ok(run) => self.running = Some((run, checks.to_vec())),
        }
        None
    }

    /// Works on the run under way, and says whether there is none left.
    fn advance(&mut self, slice: &TimeSlice) -> bool {
        if self.running.as_mut().is_some_and(|(run, _)| !run.advance(slice, false)) {
            return false;
        }
        if let Some((run, checks)) = self.running.take() {
            let figures = checks.iter().map(|check| figure(check, &run.scenario, run.run())).collect();
            self.finished.push_back((run.scenario, checks, Ok(figures)));
            let spare = self.finished.len().saturating_sub(REMEMBERED_RUNS.max(self.needed));
            self.finished.drain(..spare);
        }
        self.needed = 0;
        true
    }
}
