//! A question that is answered from today's run alone.

use std::sync::Arc;

use super::{Answerer, Section, Topic, assumptions};
use crate::analysis::plan::study::{Method, Results, Status, Steps, TrialResult};
use crate::analysis::plan::{GoalRun, Trial};
use crate::scenario::Scenario;

pub struct SingleRun {
    today: Arc<Scenario>,
    topic: Topic,
    begin: fn(&Arc<Scenario>) -> Steps,
    /// Puts the result that `begin` gives into words.
    describe: fn(&Scenario, &TrialResult) -> Option<Section>,
}

impl SingleRun {
    /// The error says why the scenario does not run.
    pub fn new(
        today: Arc<Scenario>,
        topic: Topic,
        begin: fn(&Arc<Scenario>) -> Steps,
        describe: fn(&Scenario, &TrialResult) -> Option<Section>,
    ) -> Result<Self, String> {
        GoalRun::new(today.clone()).map(|_| Self { today, topic, begin, describe })
    }
}

impl Method for SingleRun {
    fn scenario(&self, _: &[u32]) -> Scenario {
        Scenario::clone(&self.today)
    }

    fn explore(&self, results: &mut Results) -> Status {
        results.result(Vec::new(), false);
        Status::default()
    }

    fn begin(&self, _: &Trial) -> Steps {
        (self.begin)(&self.today)
    }
}

impl Answerer for SingleRun {
    fn answer(&self, results: &mut Results) -> Section {
        let described =
            results.result(Vec::new(), false).and_then(|result| (self.describe)(&self.today, result));
        let Some(mut section) = described else { return Section::unanswered(self.topic.title()) };
        section.details.extend(assumptions::warnings(&self.today));
        section.assumed.extend(assumptions::of_nodes(&self.today));
        section
    }
}
