//! A question about a scenario, and the scenarios that must be run to answer it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::goal_run::{needed_duration_s, reaching_deadlines};
use super::instance_types;
use super::problems::problems;
use super::questions::{self, Case};
use super::space::Space;
use crate::config::table::{Fidelity, lookup};
use crate::scenario::link::Asked;
use crate::scenario::{Place, Problem, Scenario, limits, setting};

/// A setting's name, and the values that a sweep gives it.
pub type Axis = (String, Vec<String>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// The search that the scenario's own plan describes.
    Cheapest,
    Types,
    Growth,
    Losses,
    Executors,
    Sweep(Vec<Axis>),
}

impl Question {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Cheapest => "What is the cheapest cluster that meets the goals?",
            Self::Types => "Which instance types, or what mix?",
            Self::Growth => "How much can this load grow before a goal is missed?",
            Self::Losses => "What if a node, or a whole pool, is lost at the worst moment?",
            Self::Executors => "Which executor size wastes the least memory?",
            Self::Sweep(_) => "What does each value do?",
        }
    }

    /// How a link holds it.
    pub fn asked(&self, of_pinned: bool) -> Asked {
        let kind = match self {
            Self::Cheapest => "cheapest",
            Self::Types => "types",
            Self::Growth => "growth",
            Self::Losses => "losses",
            Self::Executors => "executors",
            Self::Sweep(_) => "sweep",
        };
        Asked { axes: self.axes().to_vec(), of_pinned, ..Asked::of_kind(kind) }
    }

    /// None for a kind that this version lacks.
    pub fn from_link(asked: &Asked) -> Option<Self> {
        let sweep = (1..=2).contains(&asked.axes.len()).then(|| Self::Sweep(asked.axes.clone()));
        let mut all = [Self::Cheapest, Self::Types, Self::Growth, Self::Losses, Self::Executors]
            .into_iter()
            .chain(sweep);
        all.find(|question| question.asked(false).kind == asked.kind)
    }

    /// The settings that it sweeps, if any.
    pub fn axes(&self) -> &[Axis] {
        if let Self::Sweep(axes) = self { axes } else { &[] }
    }
}

/// The page and each worker make their own, so that a trial travels as a few numbers: a candidate of the
/// space, a case's place, or a place on each axis. No numbers stand for today's scenario.
pub struct Inquiry {
    pub question: Question,
    pub today: Arc<Scenario>,
    /// Today's scenario, with the pools and the plan that the question is about, and long enough for its deadlines.
    pub asked: Arc<Scenario>,
    /// If the question is a search.
    pub space: Option<Arc<Space>>,
    pub cases: Vec<Case>,
}

impl Inquiry {
    /// The error says what keeps the question from being asked.
    pub fn new(today: Arc<Scenario>, question: Question) -> Result<Self, String> {
        let asked = reaching_deadlines(match question {
            Question::Types => Arc::new(instance_types::compare(&today)?),
            _ => today.clone(),
        });
        let is_search = matches!(question, Question::Cheapest | Question::Types);
        let matters =
            |problem: &&Problem| problem.stops_run() && (is_search || is_of_goals_or_conditions(problem));
        if let Some(problem) = problems(&asked).iter().find(matters) {
            return Err(problem.to_string());
        }
        check_axes(&today, question.axes())?;
        let cases = match question {
            Question::Growth => questions::growth(&asked),
            Question::Losses => questions::losses(&asked),
            Question::Executors => Some(questions::executors(&asked))
                .filter(|cases| !cases.is_empty())
                .ok_or("There is no Spark app in this scenario.")?,
            _ => Vec::new(),
        };
        let space = is_search.then(|| Space::new(asked.clone()).ok().map(Arc::new)).flatten();
        Ok(Self { question, today, asked, space, cases })
    }

    /// All that is to be run, unless a search decides that. A sweep's first setting changes fastest.
    pub fn listed(&self) -> Vec<Vec<u32>> {
        let sizes: Vec<_> = self.question.axes().iter().map(|(_, values)| values.len() as u32).collect();
        match sizes[..] {
            _ if self.space.is_some() => vec![Vec::new()],
            [across, down] => (0..across * down).map(|place| vec![place % across, place / across]).collect(),
            _ => (0..sizes.first().copied().unwrap_or(self.cases.len() as u32))
                .map(|place| vec![place])
                .collect(),
        }
    }

    /// The names and values of a sweep's point.
    pub fn settings(&self, candidate: &[u32]) -> Vec<(&str, &str)> {
        let axes = self.question.axes().iter().zip(candidate);
        axes.map(|((name, values), &place)| (name.as_str(), values[place as usize].as_str())).collect()
    }

    /// The scenario that a trial stands for, without its conditions; or why there is none.
    pub fn scenario(&self, candidate: &[u32]) -> Result<Scenario, String> {
        match (candidate.first(), &self.space) {
            (None, _) => Ok(Scenario::clone(&self.today)),
            (_, Some(space)) => Ok(space.scenario(candidate)),
            (Some(&place), _) if !self.cases.is_empty() => Ok(self.cases[place as usize].scenario.clone()),
            _ => point(&self.today, &self.settings(candidate)),
        }
    }
}

/// Only a search cares what may vary.
pub(super) fn is_of_goals_or_conditions(problem: &Problem) -> bool {
    let fields = ["plan.goals", "plan.growth", "plan.seeds", "plan.group_down"];
    matches!(&problem.place, Place::Field(path) if fields.iter().any(|field| path.starts_with(field)))
}

fn point(today: &Scenario, settings: &[(&str, &str)]) -> Result<Scenario, String> {
    let scenario = questions::swept(today, settings).map_err(|problem| problem.to_string())?;
    let errors = problems(&scenario).into_iter().filter(is_of_goals_or_conditions);
    match scenario.exceeded_limits().into_iter().chain(errors).next() {
        Some(problem) => Err(problem.to_string()),
        None => Ok(Scenario { duration_s: needed_duration_s(&scenario), ..scenario }),
    }
}

/// A sweep of something that changes no run would draw a flat line, and be believed.
fn check_axes(today: &Scenario, axes: &[Axis]) -> Result<(), String> {
    if matches!(axes, [first, second] if first.0 == second.0) {
        return Err("Choose two different settings.".to_owned());
    }
    if axes.iter().map(|(_, values)| values.len()).fold(1, usize::saturating_mul) > limits::SWEEP_POINTS {
        return Err(format!("A sweep has at most {} points. Take fewer values.", limits::SWEEP_POINTS));
    }
    for (name, values) in axes {
        let first = values.first().ok_or_else(|| format!("Give some values for {name}."))?;
        if let Place::Property(key) = setting::place(name) {
            let found = lookup(&key).ok_or_else(|| format!("Hadoop reads no property named {key}."))?;
            if found.property.fidelity == Fidelity::NotSimulated {
                return Err(format!("{key} is not simulated."));
            }
            let queues = crate::config::hierarchy(&today.properties);
            if let Some(path) = found.queue.filter(|path| queues.iter().all(|queue| queue.path != *path)) {
                return Err(format!("No queue is named {path}."));
            }
        }
        questions::swept(today, &[(name, first)]).map_err(|problem| problem.to_string())?;
    }
    Ok(())
}
