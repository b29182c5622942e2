//! Makes stages of the containers that an app held. The log has no requests, so it must be inferred which
//! delays were the app's own, and which the cluster caused.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::formats::import::part::Part;
use crate::formats::import::stages::{mean_and_spread, stage};
use crate::formats::import::submission::whole_seconds;
use crate::scenario::{ApplicationMaster, Stage};

/// An ApplicationMaster cannot hear of a release and ask anew within this time, so a grant that comes sooner
/// had been asked for already.
const SAME_HEARTBEAT_MS: u64 = 500;
/// A grant within this time of any release in the cluster may have waited for that room.
const FREED_ROOM_MS: u64 = 1_500;
/// Containers that are released within this time were all ended by their app, as executors are.
const TOGETHER_MS: u64 = 2_000;
/// The time from a request to its grant on an idle cluster, which the simulation takes by itself.
const GRANT_MS: u64 = 1_000;

#[derive(Clone, Copy)]
pub struct Container {
    pub attempt: u32,
    pub number: u64,
    /// Its memory and vcores.
    pub size: [u32; 2],
    /// Each is 0 until its line has come.
    pub granted_ms: u64,
    pub released_ms: u64,
}

impl Container {
    pub fn life_s(&self) -> f64 {
        self.released_ms.saturating_sub(self.granted_ms) as f64 / 1000.0
    }

    pub fn memory_mb_s(&self) -> f64 {
        self.life_s() * f64::from(self.size[0])
    }
}

fn last_release_ms(containers: &[Container]) -> u64 {
    containers.iter().map(|container| container.released_ms).max().unwrap_or(0)
}

/// Whether one of the releases, which are in order, came just before this moment.
fn follows_release(at_ms: u64, releases_ms: &[u64], within_ms: u64) -> bool {
    releases_ms[..releases_ms.partition_point(|ms| *ms <= at_ms)]
        .last()
        .is_some_and(|ms| at_ms - ms <= within_ms)
}

/// `working` is the time from the ApplicationMaster's registration to the app's finish. `preempted` is the number
/// of its containers that were, and their MB × seconds. `releases_ms` are those of the whole cluster, in order.
pub fn stages(
    tasks: &[Container],
    am: &ApplicationMaster,
    working: Range<u64>,
    preempted: (u32, f64),
    releases_ms: &[u64],
    part: &mut Part,
) -> Vec<Stage> {
    let mut tasks = tasks.to_vec();
    leave_out_preempted(&mut tasks, preempted);
    // A container that was granted beyond the app's need is given back at its next heartbeat.
    let longest_s = tasks.iter().map(Container::life_s).fold(0.0, f64::max);
    tasks.retain(|task| task.life_s() >= 1.5 || task.life_s() * 10.0 >= longest_s);
    tasks.sort_by_key(|task| task.granted_ms);
    let (mut stages, mut idle_from_ms, mut rest) = (Vec::new(), working.start, tasks.as_slice());
    while let Some(first) = rest.first() {
        let mut busy_until_ms = first.released_ms;
        let overlaps = |task: &&Container| {
            let overlaps = task.granted_ms <= busy_until_ms + SAME_HEARTBEAT_MS;
            busy_until_ms = busy_until_ms.max(task.released_ms);
            overlaps
        };
        let (busy, later) = rest.split_at(rest.iter().take_while(overlaps).count());
        let index = stages.len();
        stages.extend(by_size(busy, part).iter().map(|group| stage_of(group)));
        if !follows_release(first.granted_ms, releases_ms, FREED_ROOM_MS) {
            stages[index].pause_s =
                whole_seconds(first.granted_ms.saturating_sub(idle_from_ms + GRANT_MS) as f64 / 1000.0);
        }
        (idle_from_ms, rest) = (last_release_ms(busy), later);
    }
    let last_s = whole_seconds(working.end.saturating_sub(idle_from_ms) as f64 / 1000.0);
    stages.extend((last_s > 1 || stages.is_empty()).then(|| Stage::pause(last_s, am)));
    stages
}

/// The work of a preempted container was done again in another. The log does not say which they were, so those
/// go whose memory over time comes nearest to what was lost.
fn leave_out_preempted(tasks: &mut Vec<Container>, (count, mut lost_mb_s): (u32, f64)) {
    // Those that lasted to the end were not preempted, and come last.
    let end_ms = last_release_ms(tasks);
    let lasted = |task: &Container| end_ms - task.released_ms <= TOGETHER_MS;
    let candidates = tasks.iter().filter(|task| !lasted(task)).count();
    let count = (count as usize).min(candidates);
    if count == 0 || lost_mb_s <= 0.0 {
        return;
    }
    tasks.sort_by(|a, b| lasted(a).cmp(&lasted(b)).then(a.memory_mb_s().total_cmp(&b.memory_mb_s())));
    // Of all runs of that many neighbours in size, the one whose sum is nearest.
    lost_mb_s -= tasks[..count].iter().map(Container::memory_mb_s).sum::<f64>();
    let mut first = 0;
    while let Some(next) = tasks[..candidates].get(first + count) {
        let after_mb_s = lost_mb_s + tasks[first].memory_mb_s() - next.memory_mb_s();
        if after_mb_s.abs() > lost_mb_s.abs() {
            break;
        }
        (lost_mb_s, first) = (after_mb_s, first + 1);
    }
    tasks.drain(first..first + count);
}

/// Stages run one after another, so containers of several sizes that ran side by side must be put in an order.
/// Sizes that ended together become their mean. A size that outlived another is taken to have waited for it, as
/// reducers wait for maps.
fn by_size(busy: &[Container], part: &mut Part) -> Vec<Vec<Container>> {
    let mut sizes = BTreeMap::<_, Vec<_>>::new();
    busy.iter().for_each(|task| sizes.entry(task.size).or_default().push(*task));
    if sizes.len() > 1 {
        part.note("Some apps held containers of several sizes at once. Sizes that ended together are replayed as their mean, and others one after another.");
    }
    let mut sizes: Vec<_> = sizes.into_values().map(|tasks| (last_release_ms(&tasks), tasks)).collect();
    sizes.sort_by_key(|(end_ms, _)| *end_ms);
    let mut ready_ms = 0;
    let group = |together: &[(u64, Vec<Container>)]| {
        let from_ready = |task: &Container| Container { granted_ms: task.granted_ms.max(ready_ms), ..*task };
        let group: Vec<_> = together.iter().flat_map(|(_, tasks)| tasks).map(from_ready).collect();
        ready_ms = last_release_ms(&group);
        group
    };
    sizes.chunk_by(|a, b| b.0 - a.0 <= TOGETHER_MS).map(group).collect()
}

fn stage_of(tasks: &[Container]) -> Stage {
    let lives_s: Vec<f64> = tasks.iter().map(Container::life_s).collect();
    let (mean_s, spread) = mean_and_spread(&lives_s).unwrap_or_default();
    let weight = |task: &Container| task.life_s().max(0.001);
    let [memory_mb, vcores] = [0, 1].map(|unit| {
        let held: f64 = tasks.iter().map(|task| weight(task) * f64::from(task.size[unit])).sum();
        (held / tasks.iter().map(weight).sum::<f64>()).round() as u32
    });
    let mut releases_ms: Vec<u64> = tasks.iter().map(|task| task.released_ms).collect();
    releases_ms.sort_unstable();
    let mut grants_ms: Vec<u64> = tasks.iter().map(|task| task.granted_ms).collect();
    grants_ms.sort_unstable();
    let held_after = |(index, at_ms): (usize, &u64)| {
        (index + 1).saturating_sub(releases_ms.partition_point(|ms| ms <= at_ms))
    };
    let most_at_once = grants_ms.iter().enumerate().map(held_after).max().unwrap_or(0).max(1);
    // An app that took its own room as soon as it came free wanted more than it had.
    let had_backlog = grants_ms.iter().any(|at_ms| follows_release(*at_ms, &releases_ms, SAME_HEARTBEAT_MS));
    let end_together = releases_ms[releases_ms.len() - 1] - releases_ms[0] <= TOGETHER_MS;
    Stage {
        parallelism: (!had_backlog && most_at_once < tasks.len()).then_some(most_at_once as u32),
        duration_spread: spread.filter(|_| !end_together),
        ..stage(tasks.len() as u32, memory_mb, vcores, mean_s)
    }
}
