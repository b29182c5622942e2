//! Why an app, a queue, a node or a killed container fares as it does, in words.
//!
//! The numbers are those that the engine's rules reported. Nothing here decides what holds an app.

mod app;
mod asks;
mod ends;
mod kill;
mod limits;
mod masters;
mod node;
mod queue;
mod refused;
mod room;
mod round;
mod scene;
mod why_not;

use serde::{Deserialize, Serialize};

pub(super) use asks::{asked_part, lost_to_rounding};
pub use refused::refused;
pub(super) use refused::zero_children;
pub use round::OpenRound;
pub(super) use scene::{
    AM_SHARE, CALCULATOR, MINIMUM_MB, PREEMPTION, PREEMPTION_SWITCH, Scene, exact_memory,
};

use super::bars::queue_of;
use super::effects::Effects;
use super::fixes::Goal;
use crate::config::table::lookup;
use crate::scenario::link::Selection;
use crate::scenario::{Place, Properties, Seconds};
use crate::scheduler::AppId;
use crate::sim::{Replay, Run};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub sentence: String,
    /// The rule's arithmetic, and what else bears on it.
    pub steps: Vec<String>,
    pub setting: Option<Setting>,
    /// What a fix should achieve, if there is anything to mend.
    pub goal: Option<Goal>,
    /// Another second that is worth a look, with what is to be seen there.
    pub see: Option<(Seconds, String)>,
}

/// The setting that binds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// Its full key, or the path of a scenario's field.
    pub name: String,
    /// Its value, or what stands for it.
    pub value: String,
    /// Where it is edited.
    pub place: Place,
}

impl Explanation {
    fn new(sentence: String) -> Self {
        Self { sentence, ..Self::default() }
    }

    fn step(mut self, step: impl Into<String>) -> Self {
        self.steps.push(step.into());
        self
    }

    /// The same with `sentence` first, and its own as the first step.
    fn led_by(mut self, sentence: String) -> Self {
        let cause = std::mem::replace(&mut self.sentence, sentence);
        if !cause.is_empty() {
            self.steps.insert(0, cause);
        }
        self
    }

    fn bound_by(mut self, key: &str, properties: &Properties) -> Self {
        self.setting = Some(Setting::of(key, properties));
        self
    }

    /// The full key that binds, if a property does.
    pub fn property(&self) -> Option<&str> {
        let name = &self.setting.as_ref()?.name;
        matches!(crate::scenario::setting::place(name), Place::Property(_)).then_some(name)
    }
}

impl Setting {
    pub(super) fn of(key: &str, properties: &Properties) -> Self {
        let value = match (properties.get(key), lookup(key).map_or("", |found| found.property.default)) {
            (Some(value), _) => value.clone(),
            (None, "") => "not set".to_owned(),
            (None, default) => format!("{default}, the default"),
        };
        Self { name: key.to_owned(), value, place: Place::Property(key.to_owned()) }
    }
}

/// A run that can be asked about any of its moments.
pub struct Inquiry<'a> {
    pub run: &'a Run,
    replay: &'a mut Replay,
}

impl<'a> Inquiry<'a> {
    pub fn new(run: &'a Run, replay: &'a mut Replay) -> Self {
        Self { run, replay }
    }

    /// None if the run has no such subject.
    pub fn explain(&mut self, subject: &Selection, at_s: Seconds) -> Option<Explanation> {
        let (run, at_s) = (self.run, at_s.min(self.run.until_s));
        Some(match subject {
            Selection::App(name) => self.app(self.find_app(name)?, at_s),
            Selection::Queue(path) => {
                self.queue(run.queues.iter().rposition(|queue| queue.path == *path)?, at_s)
            }
            Selection::Node(name) => self.node(run.nodes.iter().position(|node| node.name == *name)?, at_s),
            Selection::Kill(index) => self.kill(run.kills.get(*index as usize)?),
        })
    }

    /// What the settings of a leaf, or of an app's leaf, come to with the nodes of that second.
    pub fn advice(&mut self, subject: &Selection, at_s: Seconds) -> Vec<String> {
        let (run, app) =
            (self.run, if let Selection::App(name) = subject { self.find_app(name) } else { None });
        let scene = self.scene(at_s);
        let path = match subject {
            Selection::Queue(path) => path.as_str(),
            _ => app.map_or("", |app| queue_of(run, &run.apps[app.index()])),
        };
        let ask = app.and_then(|app| scene.scheduler.app(app)?.first_ask());
        let effects = Effects::of_scheduler(scene.scheduler);
        effects.advice(
            path,
            ask.map_or("", |ask| scene.label(ask.partition)),
            &effects.shapes(scene.scenario),
        )
    }

    pub fn find_app(&self, name: &str) -> Option<AppId> {
        self.run.apps.iter().position(|app| app.name == name).map(|index| AppId(index as u32))
    }

    /// The cluster at the end of second `at_s`.
    pub(super) fn scene(&mut self, at_s: Seconds) -> Scene<'_> {
        Scene::new(self.run, self.replay.at(at_s.min(self.run.until_s)))
    }
}
