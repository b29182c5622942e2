//! What might help towards a goal: the levers for its app's end, its kills and its wait.

use super::lever::Lever;
use super::{Aim, Goal, for_ends, for_kills, for_limits, for_room};
use crate::analysis::why::{CALCULATOR, Inquiry, Scene};
use crate::config::DOMINANT_CALCULATOR;
use crate::scheduler::AppId;

/// Each has a rung or more. The first is for the limit that binds.
pub fn levers(inquiry: &mut Inquiry, goal: &Goal) -> Vec<Lever> {
    let mut levers = match inquiry.find_app(&goal.app) {
        _ if goal.aim == Aim::Vcores => vec![Lever::choices(CALCULATOR, &[DOMINANT_CALCULATOR])],
        Some(app) => for_app(inquiry, app, goal),
        None => Vec::new(),
    };
    levers.retain(|lever| lever.rungs > 0);
    levers
}

fn for_app(inquiry: &mut Inquiry, app: AppId, goal: &Goal) -> Vec<Lever> {
    let (run, mut levers) = (inquiry.run, Vec::new());
    let record = &run.apps[app.index()];
    let is_waiting =
        record.waits.at(goal.at_s).is_some() || inquiry.scene(goal.at_s).scheduler.why(app).is_some();
    if let Some(end) = record.bad_end().filter(|end| !is_waiting || end.at_s <= goal.at_s) {
        levers = for_ends::levers(&inquiry.scene(end.at_s), app, end);
    }
    if let Some(kill) = inquiry.last_memory_kill(app)
        && (record.bad_end().is_some() || !is_waiting || run.kills_at(goal.at_s).any(|kill| kill.app == app))
    {
        levers.extend(for_kills::levers(&inquiry.scene(kill.at_s), kill));
    }
    let wait_s = if is_waiting { Some(goal.at_s) } else { inquiry.longest_wait(app).map(|wait| wait.0) };
    let Some(at_s) = wait_s else { return levers };
    let (deadlock, explanation) = (inquiry.deadlock_of(app, at_s), inquiry.app(app, at_s));
    let scene = inquiry.scene(at_s);
    if goal.aim == Aim::Rounding {
        return vec![for_room::finer_steps(&scene)];
    }
    if let Some(deadlock) = deadlock {
        levers.extend(for_limits::for_deadlock(&scene, deadlock));
    }
    let held = deadlock.map_or(app, |deadlock| deadlock.blocked.0);
    levers.extend(for_wait(&scene, held, explanation.property().unwrap_or_default()));
    levers
}

/// `key` is the property that binds, or empty.
pub fn for_wait(scene: &Scene, app: AppId, key: &str) -> Vec<Lever> {
    let Some(reason) = scene.scheduler.why(app) else { return Vec::new() };
    for_limits::levers(scene, app, &reason, key).unwrap_or_else(|| for_room::levers(scene, app, &reason, key))
}
