//! What the page asks its worker about causes and fixes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::analysis::accuracy::Accuracy;
use crate::analysis::findings::{Findings, findings};
use crate::analysis::fixes::{Fixes, Search};
use crate::analysis::plan::lateness::{self, Lateness};
use crate::analysis::plan::{GoalRun, has_open_deadline};
use crate::analysis::target::Target;
use crate::analysis::why::{Explanation, KillSteps, RoundPicture, RoundReport};
use crate::scenario::link::Selection;
use crate::scenario::{Recording, Scenario, Seconds};
use crate::worker::{Job, Progress, Query, Work, WorkerState};

#[derive(Serialize, Deserialize)]
pub struct Find;

/// A job and not a query, since a run counts as drawn without its findings.
impl Job for Find {
    const NAME: &'static str = "findings";
    /// With the path of the queue that the first is about.
    type Answer = (Findings, Option<String>);

    fn begin(self, _: &mut WorkerState) -> Work<Self::Answer> {
        Box::new(|state, _| {
            Progress::Done(state.current.as_mut().map(|session| {
                let found = findings(&mut session.explainer());
                let queue = found.findings.first().and_then(|finding| finding.queue(session.run()));
                (found, queue)
            }))
        })
    }
}

/// What the run's times rest on, and the scenario's recording with the error that is now known.
#[derive(Serialize, Deserialize)]
pub struct Assess;

impl Job for Assess {
    const NAME: &'static str = "accuracy";
    type Answer = (String, Option<Recording>);

    fn begin(self, _: &mut WorkerState) -> Work<Self::Answer> {
        Box::new(|state, _| {
            Progress::Done(state.current.as_ref().map(|session| {
                let Accuracy { error, summary, .. } = Accuracy::of(&session.scenario, Some(session.run()));
                (summary, session.scenario.recording.clone().map(|stored| Recording { error, ..stored }))
            }))
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Explain(pub Selection, pub Seconds);

impl Query for Explain {
    const NAME: &'static str = "explain";
    type Answer = Explanation;

    fn answer(self, state: &mut WorkerState) -> Option<Explanation> {
        state.current.as_mut()?.explainer().explain(&self.0, self.1)
    }
}

/// Where the time of the app of this name went.
#[derive(Serialize, Deserialize)]
pub struct SplitTime(pub String);

/// An app that is unfinished at the end of the run is followed for as long as the deadlines are.
impl Job for SplitTime {
    const NAME: &'static str = "split time";
    type Answer = Lateness;

    fn begin(self, state: &mut WorkerState) -> Work<Lateness> {
        let mut longer = state.current.as_ref().and_then(|session| {
            let has_ended = session.run().apps.iter().any(|app| app.name == self.0 && app.end.is_some());
            let goes_on = !has_ended && has_open_deadline(&session.scenario, session.run());
            goes_on.then(|| GoalRun::new(session.scenario.clone()).ok()).flatten()
        });
        Box::new(move |state, slice| {
            let Some(session) = &state.current else { return Progress::Done(None) };
            while longer.as_mut().is_some_and(|longer| longer.step(&mut ()).is_none()) {
                if slice.is_over() {
                    return Progress::Continue(None);
                }
            }
            let run = longer.as_ref().map_or(session.run(), GoalRun::run);
            Progress::Done(lateness::explain(&session.scenario, run, &self.0))
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct RoundAt(pub Seconds);

impl Query for RoundAt {
    const NAME: &'static str = "round";
    type Answer = RoundReport;

    fn answer(self, state: &mut WorkerState) -> Option<RoundReport> {
        Some(state.current.as_mut()?.explainer().round(self.0))
    }
}

/// The steps of the kills by preemption near a second. The answer repeats that second.
#[derive(Serialize, Deserialize)]
pub struct StepsNear(pub Seconds);

impl Query for StepsNear {
    const NAME: &'static str = "kill steps";
    type Answer = (Seconds, Option<KillSteps>);

    fn answer(self, state: &mut WorkerState) -> Option<Self::Answer> {
        Some((self.0, state.current.as_mut()?.explainer().kill_steps(self.0)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct PictureAt(pub Seconds, pub Option<KillSteps>);

impl Query for PictureAt {
    const NAME: &'static str = "round picture";
    type Answer = RoundPicture;

    fn answer(self, state: &mut WorkerState) -> Option<RoundPicture> {
        state.current.as_mut()?.explainer().round_picture(self.0, self.1.as_ref())
    }
}

/// Searches for fixes to the run on show, or to a scenario that has no run because it is refused.
#[derive(Serialize, Deserialize)]
pub struct SearchFixes(pub Target, pub Option<Arc<Scenario>>);

impl Job for SearchFixes {
    const NAME: &'static str = "fixes";
    type Answer = Fixes;

    fn begin(self, state: &mut WorkerState) -> Work<Fixes> {
        let scenario = self.1.or_else(|| Some(state.current.as_ref()?.scenario.clone()));
        let (mut search, mut told) = (scenario.map(|scenario| Search::new(scenario, self.0)), Vec::new());
        Box::new(move |_, slice| {
            let Some(search) = &mut search else { return Progress::Done(None) };
            while !search.step() && !slice.is_over() {}
            let found = search.found();
            if found.is_done {
                return Progress::Done(Some(found));
            }
            let is_news = std::mem::replace(&mut told, found.fixes.clone()) != found.fixes;
            Progress::Continue(is_news.then_some(found))
        })
    }
}
