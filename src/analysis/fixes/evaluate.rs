//! Whether a change may be tried, and what its run shows.

use std::sync::Arc;

use super::adjustment::{Adjustment, Change};
use super::fix::{Fix, FixKind, is_property};
use super::for_target::adjustments;
use super::score::Comparison;
use super::trial::Trial;
use crate::analysis::plan;
use crate::analysis::series::peak_vcores;
use crate::analysis::target::{Aim, Target};
use crate::analysis::waits::{first_wait_s, last_s};
use crate::analysis::why::Explainer;
use crate::config::table::lookup;
use crate::platform;
use crate::scenario::Scenario;
use crate::scenario::units::{count, dollars, duration, number, plural};
use crate::sim::{AppRecord, KillCause, Run};

/// What every trial of a search is measured against.
pub struct Baseline {
    pub scenario: Arc<Scenario>,
    pub target: Target,
    /// The run of the unchanged scenario, unless Hadoop refuses it.
    pub trial: Option<Trial>,
    /// The setting that holds the target's app in that run.
    pub binding: Option<String>,
}

/// What a change that helps achieves.
#[derive(Clone)]
pub struct Benefit {
    /// The delay that it saves the target, and the delay that it adds to other apps.
    pub saved: f64,
    pub harm: f64,
    pub fix: Fix,
}

impl Baseline {
    /// Adds the edits without which a timed change or a node group would override `change`, and drops those
    /// that change nothing.
    pub fn complete(&self, mut change: Change) -> Change {
        let scenario = &self.scenario;
        for (key, value) in change.edits.clone() {
            let changes =
                scenario.changes.iter().enumerate().filter(|(_, later)| {
                    later.at_s <= self.target.at_s && later.properties.contains_key(&key)
                });
            let groups = scenario
                .node_groups
                .iter()
                .enumerate()
                .filter(|(_, group)| group.properties.contains_key(&key));
            for (list, index) in
                changes.map(|found| ("changes", found.0)).chain(groups.map(|found| ("node_groups", found.0)))
            {
                change.edits.insert(format!("{list}[{index}].properties.{key}"), value.clone());
            }
        }
        change
            .edits
            .retain(|name, value| !is_property(name) || scenario.properties.get(name) != value.as_ref());
        change
    }

    /// Whether it changes anything, and only settings that the scenario's version of Hadoop has.
    pub fn is_possible(&self, change: &Change) -> bool {
        let version = platform::named_version(&self.scenario);
        let lacks = |(key, value): (&String, &Option<String>)| {
            let (version, found) = (version?, lookup(key)?);
            Some(!version.has(found.since(value.as_ref()?)) || !found.property.is_in(version))
        };
        !change.edits.is_empty() && !change.edits.iter().any(|edit| lacks(edit) == Some(true))
    }

    /// None if the change does not help the target's app, or breaks something.
    pub fn benefit(&self, change: &Change, trial: &mut Trial) -> Option<Benefit> {
        let (saved, harm, gains, losses) = match &self.trial {
            Some(base) => {
                let comparison = Comparison::of(&self.target, base, trial);
                let (saved, mut gains) = self.gains(&base.run, &trial.run, &comparison)?;
                let mut losses = comparison.losses();
                gains.extend(goals_met_only_in(trial, base).map(|goal| format!("This goal is met: {goal}.")));
                losses.extend(
                    goals_met_only_in(base, trial).map(|goal| format!("This goal is missed: {goal}.")),
                );
                losses.extend(added_nodes(&base.run, &trial.run));
                (saved, comparison.harm(&self.target), gains, losses)
            }
            None => {
                let (merit, gain) = loaded(&trial.run);
                (merit, 0.0, vec![gain], Vec::new())
            }
        };
        let fix = Fix {
            title: capitalised(&change.title),
            kind: FixKind::Smallest,
            edits: change.edits.clone(),
            allocation_file: (trial.scenario.fair_scheduler_xml.clone())
                .filter(|text| Some(text) != self.scenario.fair_scheduler_xml.as_ref()),
            gain: gains.join(" "),
            cost: losses.join(" "),
            next: self.next_limit(trial),
        };
        Some(Benefit { saved, harm, fix })
    }

    /// The delay that a trial saves, and what gets better in words.
    fn gains(&self, base: &Run, trial: &Run, comparison: &Comparison) -> Option<(f64, Vec<String>)> {
        let (target, mut gains) = (&self.target, comparison.gains());
        if comparison.breaks_an_app()
            || trial.refused_changes.len() > base.refused_changes.len()
            || trial.modelled.deadlocks.len() > base.modelled.deadlocks.len()
        {
            return None;
        }
        if target.aim == Aim::Vcores {
            let ((_, now, size), (_, was, was_size)) = (peak_vcores(trial)?, peak_vcores(base)?);
            let [now, size, containers] = [now, size, was].map(|vcores| count(vcores as u64));
            let before = if was > was_size { format!(" (was {containers})") } else { String::new() };
            gains.insert(
                0,
                format!("Vcores are granted as asked, and at most {now} of {size} are in use{before}."),
            );
            return Some((1.0, gains));
        }
        let subject = comparison.subject?;
        let is_unmended = has_memory_kill(base, target) && subject.after.kills >= subject.before.kills
            || has_failed(base, target) && subject.after.has_failed;
        (subject.is_helped(target.at_s) && !is_unmended).then(|| (comparison.saved(target), gains))
    }

    /// The adjustment for a limit that binds once `change` is made, and so may hide its gain.
    pub fn next_adjustment(&self, change: &Change, trial: &mut Trial) -> Option<Adjustment> {
        let mut explainer = trial.explainer();
        let key = binding(&mut explainer, &self.target)?;
        // These only share a full cluster out anew, and hide no gain.
        let is_limit = !["ordering-policy", "minimum-allocation-mb", "increment-allocation-mb", "memory-mb"]
            .iter()
            .any(|end| key.ends_with(end))
            && !["schedulingPolicy of ", "weight of "].iter().any(|start| key.starts_with(start));
        if !is_limit || change.edits.contains_key(&key) || self.binding.as_ref() == Some(&key) {
            return None;
        }
        adjustments(&mut explainer, &self.target).into_iter().next()
    }

    fn next_limit(&self, trial: &mut Trial) -> String {
        let mut explainer = trial.explainer();
        let Some(app) = explainer.find_app(&self.target.app) else { return String::new() };
        let (record, wait) =
            (&explainer.run.apps[app.index()], explainer.longest_wait(app).filter(|wait| wait.2 > 2));
        match (record.bad_end(), wait) {
            (Some(end), _) => explainer.app(app, end.at_s).sentence,
            (_, Some((at_s, _, seconds))) => {
                format!("{} That lasts {} in total.", explainer.app(app, at_s).sentence, duration(seconds))
            }
            _ => format!("Nothing else limits “{}”.", record.name),
        }
    }
}

/// The setting that holds the target's app at its moment, or else at the moment that says most about it.
pub fn binding(explainer: &mut Explainer, target: &Target) -> Option<String> {
    let app = explainer.find_app(&target.app)?;
    let moments_s = [target.at_s, explainer.most_relevant_s(app)];
    Some(moments_s.into_iter().find_map(|at_s| explainer.app(app, at_s).setting)?.name)
}

/// The merit of a change that makes Hadoop load a refused configuration, and its gain in words.
fn loaded(run: &Run) -> (f64, String) {
    let lost_s = |app: &AppRecord| match app.bad_end() {
        Some(_) => 4.0 * f64::from(run.until_s),
        None => {
            f64::from(last_s(app, run.until_s) - app.submit_s) + f64::from(first_wait_s(app, run.until_s))
        }
    };
    let gain = match run.apps.iter().filter(|app| app.started_s().is_some()).count() as u64 {
        0 => "Hadoop loads it.".to_owned(),
        started => format!(
            "Hadoop loads it, and starts {} of {} by {}.",
            count(started),
            plural(run.apps.len() as u64, "app"),
            run.clock.show(run.until_s)
        ),
    };
    (1e9 / (1e3 + run.apps.iter().map(lost_s).sum::<f64>()), gain)
}

/// The scenario's goals that one trial meets and the other misses, in words.
fn goals_met_only_in<'a>(meets: &'a Trial, misses: &'a Trial) -> impl Iterator<Item = String> {
    let goals = meets.scenario.plan.iter().flat_map(|plan| &plan.goals);
    let outcomes = meets.goals_met.iter().zip(&misses.goals_met);
    goals.zip(outcomes).filter(|(_, (here, there))| **here && !**there).map(|(goal, _)| plan::describe(goal))
}

/// What the nodes that a change adds cost.
fn added_nodes(base: &Run, trial: &Run) -> Option<String> {
    let (was, now) = (base.node_hours(), trial.node_hours());
    (now > was * 1.001).then(|| match base.cost().zip(trial.cost()) {
        Some((was, now)) => format!("The run's nodes cost {} (was {}).", dollars(now), dollars(was)),
        None => format!("The run's node-hours rise to {} (was {}).", number(now, 2), number(was, 2)),
    })
}

/// Whether the target is about a container that was killed for its memory.
fn has_memory_kill(run: &Run, target: &Target) -> bool {
    run.kills_at(target.at_s).any(|kill| {
        matches!(kill.cause, KillCause::Memory(_)) && run.apps[kill.app.index()].name == target.app
    })
}

/// Whether the target's app has ended badly by its moment.
fn has_failed(run: &Run, target: &Target) -> bool {
    let end = run.apps.iter().find(|app| app.name == target.app).and_then(AppRecord::bad_end);
    end.is_some_and(|end| end.at_s <= target.at_s)
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
