//! One question, or all those of a report, answered in turn.

use std::sync::Arc;

use super::answer::Answer;
use super::search::PlanSearch;
use crate::analysis::plan::Trial;
use crate::analysis::plan::inquiry::Inquiry;
use crate::analysis::plan::study::{Study, TrialResult};
use crate::report::html::{self, Reopen};
use crate::report::{Answerer, Ask, Section, Tone, Topic};
use crate::scenario::link::{Asked, Link};
use crate::scenario::{Plan, Scenario, units};

/// One answer, with the means to open its runs.
pub struct Part {
    pub ask: Ask,
    pub section: Section,
    today: Arc<Scenario>,
    source: Source,
    is_whole: bool,
}

enum Source {
    Study(Arc<dyn Answerer>),
    Inquiry(Arc<Answer>),
    /// The question could not be asked.
    Refused,
}

enum Work {
    Study(Arc<dyn Answerer>, Study),
    Inquiry(Box<PlanSearch>),
}

/// The answers that are ready, in the order in which they were asked for.
pub struct Report {
    pub today: Arc<Scenario>,
    pub asks: Vec<Ask>,
    pub parts: Vec<Arc<Part>>,
}

/// A report under way.
pub struct Answering {
    pub report: Report,
    /// Earlier answers, which are used again where they still hold.
    known: Vec<Arc<Part>>,
    work: Option<Work>,
}

/// What the planner shows while it works.
#[derive(Default)]
pub struct Progress {
    pub title: String,
    pub share: f64,
    pub done: String,
    pub best: String,
}

impl Part {
    /// Whether it is the answer to `ask` about this scenario too. What other questions are asked with does not matter.
    pub fn holds_for(&self, ask: &Ask, today: &Scenario) -> bool {
        let own = |scenario: &Scenario| {
            let mut plan = scenario.plan.clone().unwrap_or_default();
            let is = |topic| *ask == Ask::Topic(topic);
            plan.forecast.take_if(|_| !is(Topic::Forecast));
            plan.drop.take_if(|_| !is(Topic::Drop));
            plan.trials.take_if(|_| !is(Topic::Chance));
            plan.size.take_if(|_| !is(Topic::Size));
            let late_app = if is(Topic::Late) { plan.late_app } else { String::new() };
            Scenario { plan: Some(Plan { late_app, ..plan }), ..scenario.clone() }
        };
        self.is_whole && self.ask == *ask && own(&self.today) == own(today)
    }

    /// The scenario of the run that a row of its section stands for.
    pub fn scenario(&self, run: &[u32]) -> Result<Scenario, String> {
        match &self.source {
            Source::Study(answerer) => Ok(answerer.scenario(run)),
            Source::Inquiry(answer) => answer.scenario(&answer.rows[run[0] as usize]),
            Source::Refused => Err(self.section.headline.clone()),
        }
    }
}

impl Report {
    /// Its one answer, if that is a search, a sweep or a list of cases, which have a picture of their own.
    pub fn inquiry(&self) -> Option<&Arc<Answer>> {
        match &self.parts[..] {
            [only] if self.asks.len() == 1 => {
                if let Source::Inquiry(answer) = &only.source {
                    Some(answer)
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    pub fn is_whole(&self) -> bool {
        self.parts.len() == self.asks.len() && self.parts.iter().all(|part| part.is_whole)
    }

    /// How a link holds its questions.
    pub fn asked(&self) -> Asked {
        match &self.asks[..] {
            [only] => only.asked(),
            asks => Asked::report(asks.iter().map(Ask::asked).collect()),
        }
    }

    /// What opens it again.
    pub fn link(&self) -> Link {
        self.inquiry().map(|answer| answer.link()).unwrap_or_else(|| {
            let mut link = Link::from(self.today.with_lesson(None));
            (link.view.question, link.view.shows_planner) = (Some(self.asked()), true);
            link
        })
    }

    pub fn html(&self, reopen: &Reopen) -> String {
        html::report(&self.today, &Vec::from_iter(self.parts.iter().map(|part| &part.section)), reopen)
    }
}

impl Answering {
    /// The error says what keeps a single question from being asked. In a report, that stands as its answer.
    pub fn new(today: Arc<Scenario>, asks: Vec<Ask>, known: Vec<Arc<Part>>) -> Result<Self, String> {
        let mut answering = Self { report: Report { today, asks, parts: Vec::new() }, known, work: None };
        answering.begin_next();
        match &answering.report.parts[..] {
            [only] if answering.report.asks.len() == 1 && matches!(only.source, Source::Refused) => {
                Err(only.section.headline.clone())
            }
            _ => Ok(answering),
        }
    }

    /// The question that is being worked on. None once all are answered.
    pub fn current(&self) -> Option<&Ask> {
        self.report.asks.get(self.report.parts.len())
    }

    fn begin_next(&mut self) {
        while self.work.is_none()
            && let Some(ask) = self.current().cloned()
        {
            let today = self.report.today.clone();
            if let Some(part) = self.known.iter().find(|part| part.holds_for(&ask, &today)) {
                self.report.parts.push(part.clone());
                continue;
            }
            let work = match &ask {
                Ask::Topic(topic) => topic
                    .answerer(today.clone())
                    .map(|method| Work::Study(method.clone(), Study::new(method))),
                Ask::Inquiry(question) => Inquiry::new(today.clone(), question.clone())
                    .map(|inquiry| Work::Inquiry(Box::new(PlanSearch::new(inquiry)))),
            };
            match work {
                Ok(work) => self.work = Some(work),
                Err(cause) => {
                    let section = Section::new(ask.title(), Tone::Danger, cause);
                    self.report.parts.push(Arc::new(Part {
                        ask,
                        section,
                        today,
                        source: Source::Refused,
                        is_whole: true,
                    }));
                }
            }
        }
    }

    /// A trial of the current question for a free worker, and the number to hand back with it.
    pub fn next_trial(&mut self) -> Option<(usize, Trial)> {
        match self.work.as_mut()? {
            Work::Study(_, study) => Some((0, study.next_trial()?)),
            Work::Inquiry(search) => search.next_trial(),
        }
    }

    /// Takes a trial's result, and says whether that has answered the current question.
    pub fn record(&mut self, (number, trial): (usize, Trial), result: TrialResult) -> bool {
        let is_done = match (&mut self.work, result) {
            (Some(Work::Study(_, study)), result) => {
                study.record(trial, result);
                study.is_done()
            }
            (Some(Work::Inquiry(search)), TrialResult::Goals(assessment)) => {
                search.record(number, assessment);
                search.is_done()
            }
            _ => false,
        };
        if is_done {
            self.conclude();
            self.begin_next();
        }
        is_done
    }

    fn conclude(&mut self) {
        let Some((work, ask)) = self.work.take().zip(self.current().cloned()) else { return };
        let (section, is_whole, source) = match work {
            Work::Study(answerer, study) => {
                (answerer.section(&study), study.is_done(), Source::Study(answerer))
            }
            Work::Inquiry(search) => {
                let answer = Arc::new(Answer::new(*search));
                (answer.section(), !answer.is_stopped, Source::Inquiry(answer))
            }
        };
        self.report.parts.push(Arc::new(Part {
            ask,
            section,
            today: self.report.today.clone(),
            source,
            is_whole,
        }));
    }

    pub fn progress(&self) -> Progress {
        let (share, done, best) = match &self.work {
            Some(Work::Study(_, study)) => {
                let best = Some(&study.status().best).filter(|best| !best.is_empty());
                let done = format!("{} finished.", units::plural(study.trials(), "simulation"));
                (study.status().share, done, best.map(|best| format!("So far: {best}")).unwrap_or_default())
            }
            Some(Work::Inquiry(search)) => {
                let (done, best) = search.status();
                (search.share(), done, best)
            }
            None => Default::default(),
        };
        let (ready, all) = (self.report.parts.len(), self.report.asks.len());
        let place = if all > 1 { format!("{} of {all}: ", ready + 1) } else { String::new() };
        Progress {
            title: place + self.current().map_or("", Ask::title),
            share: (ready as f64 + share) / all as f64,
            done,
            best,
        }
    }

    /// Ends the work, with what there is of the current question's answer.
    pub fn stop(mut self) -> Report {
        self.conclude();
        self.report
    }
}
