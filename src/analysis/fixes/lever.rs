//! One thing that could be changed, and the values to try.

use std::rc::Rc;
use std::sync::Arc;

use super::{Aim, Goal};
use crate::analysis::series::short_path;
use crate::analysis::why::{CALCULATOR, Inquiry, PREEMPTION, Scene};
use crate::config::table::lookup;
use crate::config::{DOMINANT_CALCULATOR, PREFIX};
use crate::scenario::units::number;
use crate::scenario::{PropertyEdits, Scenario};
use crate::sim::Outcome;

/// Edits, and what they do in a few words.
#[derive(Clone, Default)]
pub struct Change {
    pub title: String,
    pub edits: PropertyEdits,
}

impl Change {
    pub fn of(title: String, name: &str, value: String) -> Self {
        Self { title, edits: [(name.to_owned(), Some(value))].into() }
    }

    pub fn set(key: &str, value: String) -> Self {
        Self::of(
            format!("set {} to {}", short_key(key), value.rsplit(".resource.").next().unwrap_or(&value)),
            key,
            value,
        )
    }

    /// What `edit` does to a scenario's properties.
    pub fn made_by(title: String, scenario: &Scenario, edit: &dyn Fn(&mut Scenario)) -> Self {
        let mut edited = scenario.clone();
        edit(&mut edited);
        let (old, new) = (&scenario.properties, &edited.properties);
        let changed = old.keys().chain(new.keys()).filter(|&key| old.get(key) != new.get(key));
        let mut edits = PropertyEdits::new();
        changed.for_each(|key| _ = edits.insert(key.clone(), new.get(key).cloned()));
        Self { title, edits }
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.title = [
            &self.title[..],
            if self.title.is_empty() || other.title.is_empty() { "" } else { ", and " },
            &other.title,
        ]
        .concat();
        self.edits.extend(other.edits.clone());
        self
    }
}

/// `user-limit-factor of etl`, for a full key.
pub fn short_key(key: &str) -> String {
    match lookup(key).and_then(|found| Some((found.queue?, found))) {
        Some((path, found)) if found.name.is_none() => {
            let leaves = if found.template.is_some() { "the queues made in " } else { "" };
            let on = found.label.map(|label| format!(" on {label}")).unwrap_or_default();
            format!("{} of {leaves}{}{on}", found.property.key, short_path(path))
        }
        _ => [PREEMPTION, PREFIX, "yarn.scheduler.", "yarn.nodemanager.", "yarn.resourcemanager."]
            .iter()
            .find_map(|prefix| key.strip_prefix(prefix))
            .unwrap_or(key)
            .to_owned(),
    }
}

/// Changes of one kind, from the least to the most.
#[derive(Clone)]
pub struct Lever {
    pub rungs: usize,
    pub rung: Rc<dyn Fn(usize) -> Change>,
    /// The rung that lifts the limit for good, if one does.
    pub lasting: Option<usize>,
}

impl Lever {
    pub fn new(rungs: usize, rung: impl Fn(usize) -> Change + 'static) -> Self {
        Self { rungs, rung: Rc::new(rung), lasting: None }
    }

    pub fn one(change: Change) -> Self {
        Self::new(1, move |_| change.clone())
    }

    pub fn choices(key: &str, values: &'static [&'static str]) -> Self {
        let key = key.to_owned();
        Self::new(values.len(), move |rung| Change::set(&key, values[rung].to_owned()))
    }

    /// A property's values, each so many units of which `per_one` make 1.
    pub fn numbers(key: &str, values: Vec<u64>, per_one: u64) -> Self {
        let key = key.to_owned();
        Self::new(values.len(), move |rung| {
            Change::set(&key, number(values[rung] as f64 / per_one as f64, 4).replace(',', ""))
        })
    }

    /// A property's values above `from` and up to `to`, which lifts its limit for good.
    pub fn raise(key: &str, from: f64, to: f64, per_one: u64) -> Self {
        let units = per_one as f64;
        let lever = Self::numbers(
            key,
            ladder((from * units + 1e-3) as u64, (to * units - 1e-3).ceil() as u64),
            per_one,
        );
        Self { lasting: lever.rungs.checked_sub(1), ..lever }
    }

    /// An edit of the properties for each of `values`.
    pub fn edits(
        scenario: &Arc<Scenario>,
        values: Vec<u64>,
        title: impl Fn(u64) -> String + 'static,
        edit: impl Fn(&mut Scenario, u64) + 'static,
    ) -> Self {
        let scenario = scenario.clone();
        Self::new(values.len(), move |rung| {
            Change::made_by(title(values[rung]), &scenario, &|scenario| edit(scenario, values[rung]))
        })
    }
}

/// The whole numbers above `from` and up to `to`; past 200, only those of two figures.
pub fn ladder(mut from: u64, to: u64) -> Vec<u64> {
    let mut values = Vec::new();
    while from < to {
        let step = if from < 200 { 1 } else { 10u64.pow(from.ilog10() - 1) };
        from = (from / step + 1).saturating_mul(step).min(to);
        values.push(from);
    }
    values
}

/// What might help towards a goal. The first is for the limit that binds.
pub fn levers(inquiry: &mut Inquiry, goal: &Goal) -> Vec<Lever> {
    if goal.aim == Aim::Vcores {
        return vec![Lever::choices(CALCULATOR, &[DOMINANT_CALCULATOR])];
    }
    let (run, Some(app)) = (inquiry.run, inquiry.find_app(&goal.app)) else { return Vec::new() };
    let bad_end = run.apps[app.index()].end.as_ref().filter(|end| end.outcome != Outcome::Completed);
    let is_waiting = run.apps[app.index()].waits.at(goal.at_s).is_some()
        || inquiry.scene(goal.at_s).scheduler.why(app).is_some();
    let kill = inquiry
        .last_memory_kill(app)
        .filter(|_| bad_end.is_some() || !is_waiting || is_killed_at(inquiry, app, goal.at_s));
    let mut levers = Vec::new();
    if let Some(end) = bad_end.filter(|end| !is_waiting || end.at_s <= goal.at_s) {
        levers = super::for_ends::levers(&inquiry.scene(end.at_s), app, end);
    }
    if let Some(kill) = kill {
        levers.extend(super::for_ends::for_kill(&inquiry.scene(kill.at_s), kill));
    }
    if let Some(at_s) =
        if is_waiting { Some(goal.at_s) } else { inquiry.longest_wait(app).map(|wait| wait.0) }
    {
        let (deadlock, explanation) = (inquiry.deadlock_of(app, at_s), inquiry.app(app, at_s));
        let scene = inquiry.scene(at_s);
        if goal.aim == Aim::Rounding {
            return vec![super::for_room::finer_steps(&scene)];
        }
        levers.extend(
            deadlock.into_iter().flat_map(|deadlock| super::for_limits::for_deadlock(&scene, deadlock)),
        );
        levers.extend(for_wait(
            &scene,
            deadlock.map_or(app, |deadlock| deadlock.blocked.0),
            explanation.property().unwrap_or_default(),
        ));
    }
    levers.retain(|lever| lever.rungs > 0);
    levers
}

fn is_killed_at(inquiry: &Inquiry, app: crate::scheduler::AppId, at_s: u32) -> bool {
    let kills = &inquiry.run.kills;
    kills[kills.partition_point(|kill| kill.at_s < at_s)..]
        .iter()
        .take_while(|kill| kill.at_s == at_s)
        .any(|kill| kill.app == app)
}

/// `key` is the property that binds, or empty.
pub(super) fn for_wait(scene: &Scene, app: crate::scheduler::AppId, key: &str) -> Vec<Lever> {
    let Some(reason) = scene.scheduler.why(app) else { return Vec::new() };
    super::for_limits::levers(scene, app, &reason, key)
        .unwrap_or_else(|| super::for_room::levers(scene, app, &reason, key))
}
