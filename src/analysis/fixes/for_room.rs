//! What might get an app room on a node, or its turn.

use std::collections::BTreeSet;

use super::adjustment::{Adjustment, Change, NO_LABEL, values_between};
use super::for_limits::more_capacity;
use super::nodes::{larger_nodes, more_nodes};
use super::requests;
use crate::analysis::why::{
    MINIMUM_MB, PREEMPTION, PREEMPTION_SWITCH, Snapshot, asked_part, lost_to_rounding,
};
use crate::cluster::{Admission, AppId, PartitionId};
use crate::config::{AppOrdering, MULTI_NODE_KEY, PREFIX, SKIP_RESERVED_NODES_KEY, queue_key};
use crate::editing::{Capacity, Mode, Outline, capacity_key, maximum_key};
use crate::nodes::Role;
use crate::scheduler::view::Reason;

/// The ends of the keys that set how fast preemption gives a queue what it is owed.
const PREEMPTION_PACE: [&str; 3] =
    ["natural_termination_factor", "total_preemption_per_round", "max_wait_before_kill"];

/// `key` is the property that binds, or empty.
pub fn adjustments(snapshot: &Snapshot, app: AppId, reason: &Reason, key: &str) -> Vec<Adjustment> {
    let scheduler = snapshot.scheduler;
    let partition =
        scheduler.app(app).and_then(|state| state.first_ask()).map_or(NO_LABEL, |ask| ask.partition);
    let mut adjustments = Vec::new();
    match *reason {
        Reason::NoNode { largest, .. } => {
            let asked = scheduler
                .app(app)
                .and_then(|state| state.first_ask())
                .map(|ask| ask.size)
                .unwrap_or_default();
            let resource = largest.and_then(|largest| snapshot.lacking(asked, largest));
            let larger = resource.map(|resource| larger_nodes(snapshot, app, resource, Some(partition)));
            return [requests::smaller(snapshot, app, largest)].into_iter().chain(larger).collect();
        }
        Reason::Heartbeat | Reason::SharedLabelDelay { .. } => return vec![more_per_heartbeat(snapshot)],
        Reason::MultiNode { .. } => {
            let skip = (key == SKIP_RESERVED_NODES_KEY).then(|| Adjustment::choices(key, &["true"]));
            return skip.into_iter().chain([Adjustment::choices(MULTI_NODE_KEY, &["false"])]).collect();
        }
        Reason::Locality { strict: false, .. } => {
            let no_delay = |suffix| Change::set(&[PREFIX, suffix].concat(), "0".to_owned());
            let changes = vec![
                no_delay("node-locality-delay"),
                no_delay("node-locality-delay").and(&no_delay("rack-locality-additional-delay")),
            ];
            return vec![Adjustment::among(changes)];
        }
        Reason::Locality { .. } => {
            let Some(Role::Stage(stage)) = asked_part(snapshot, app).map(|part| part.role) else {
                return adjustments;
            };
            let field = format!("apps[{}].stages[{stage}].locality.strict", snapshot.entry(app).0);
            return vec![Adjustment::one(Change::of(
                format!("let the containers of {} run anywhere", snapshot.app(app)),
                &field,
                "false".to_owned(),
            ))];
        }
        Reason::QueuePriority { ahead, .. } => adjustments
            .push(Adjustment::one(Change::set(key, scheduler.queue(ahead).config.priority.to_string()))),
        Reason::Ordering { .. } | Reason::Blocked { .. } => {}
        _ => adjustments.extend(for_key(snapshot, key)),
    }
    if PREEMPTION_PACE.iter().any(|suffix| key.ends_with(suffix)) {
        adjustments.push(faster_preemption(snapshot));
    }
    adjustments.extend(sharing(snapshot, app, partition));
    if key != MINIMUM_MB && lost_to_rounding(snapshot, app).is_some() {
        adjustments.push(finer_steps(snapshot));
    }
    if matches!(reason, Reason::Fragments { .. } | Reason::Reservation { .. }) {
        adjustments.push(requests::packed(snapshot, app));
    }
    // A node may have room only for the moment between one container's end and the next one's start.
    if matches!(reason, Reason::Ordering { has_room: true, .. }) {
        let cluster = scheduler.partition_size(partition).memory_mb();
        let is_roomy = scheduler.free_in(partition).memory_mb() * 4 >= cluster;
        adjustments.insert(if is_roomy { 0 } else { adjustments.len() }, more_per_heartbeat(snapshot));
    }
    adjustments.extend(more_nodes(snapshot, partition));
    adjustments
}

fn more_per_heartbeat(snapshot: &Snapshot) -> Adjustment {
    let key = [PREFIX, "per-node-heartbeat.maximum-offswitch-assignments"].concat();
    Adjustment::raise(&key, snapshot.scheduler.config().max_off_switch_assignments.into(), 20.0, 1)
}

/// The obvious way to turn a property of the whole cluster, or of preemption.
fn for_key(snapshot: &Snapshot, key: &str) -> Option<Adjustment> {
    let settings = &snapshot.scheduler.config().preemption;
    Some(match key.rsplit('.').next()? {
        "minimum-allocation-mb" => finer_steps(snapshot),
        "enable"
        | "enabled"
        | "select_based_on_reserved_containers"
        | "additional_res_balance_based_on_reserved_containers"
        | "reservations-continue-look-all-nodes"
            if !key.contains("auto-create") =>
        {
            match key {
                PREEMPTION_SWITCH => {
                    Adjustment::one(Change::of("turn preemption on".to_owned(), key, "true".to_owned()))
                }
                _ => Adjustment::choices(key, &["true"]),
            }
        }
        "disable_preemption" | "observe_only" | "conservative-drf" => Adjustment::choices(key, &["false"]),
        "max-wait-before-kill" => {
            Adjustment::numbers(key, vec![settings.wait_before_kill_ms.max(0) as u64], 1)
        }
        "max_ignored_over_capacity" => Adjustment::numbers(
            key,
            (0..(settings.dead_zone.min(2.0) * 100.0).ceil() as u64).rev().collect(),
            100,
        ),
        "total_preemption_per_round" => Adjustment::raise(key, settings.round_total.into(), 1.0, 100),
        "natural_termination_factor" => Adjustment::raise(key, settings.termination_factor, 1.0, 100),
        "max_wait_before_kill" => {
            let waits_s = values_between(0, (settings.wait_before_kill_ms.max(1) as u64 - 1) / 1000);
            Adjustment::numbers(key, waits_s.into_iter().rev().map(|wait_s| wait_s * 1000).collect(), 1)
        }
        "minimum-threshold" => Adjustment::choices(key, &["0"]),
        _ => return None,
    })
}

/// Each round takes all that is owed, up to a larger part of the cluster.
fn faster_preemption(snapshot: &Snapshot) -> Adjustment {
    let [factor, total, _] = PREEMPTION_PACE.map(|suffix| [PREEMPTION, suffix].concat());
    let settings = &snapshot.scheduler.config().preemption;
    let all = if settings.termination_factor < 1.0 {
        Change::set(&factor, "1".to_owned())
    } else {
        Change::default()
    };
    let totals = Adjustment::raise(&total, settings.round_total.into(), 1.0, 100);
    Adjustment::new(totals.steps, move |step| all.clone().and(&(totals.step)(step)))
}

/// Steps that divide the present one, so that no container grows.
pub fn finer_steps(snapshot: &Snapshot) -> Adjustment {
    let (key, step_mb) = snapshot.rounding(i64::MAX);
    let step_mb = step_mb as u64;
    Adjustment::numbers(
        key,
        (5..16)
            .rev()
            .map(|power| 1 << power)
            .filter(|&mb| mb < step_mb && step_mb.is_multiple_of(mb))
            .chain((step_mb > 32 && !step_mb.is_multiple_of(32)).then_some(32))
            .collect(),
        1,
    )
}

/// Whether the queue of `app` has let more than one app start.
fn has_several_active_apps(snapshot: &Snapshot, app: AppId) -> bool {
    let (scheduler, apps) = (snapshot.scheduler, snapshot.scheduler.apps_in(snapshot.leaf(app)));
    apps.iter().filter(|&&app| scheduler[app].admission == Admission::Active).count() > 1
}

/// Ways to get a part of what the other apps in its queue hold.
pub fn within_queue(snapshot: &Snapshot, app: AppId) -> Vec<Adjustment> {
    let (scheduler, leaf, mut adjustments) = (snapshot.scheduler, snapshot.leaf(app), Vec::new());
    let config = scheduler.queue(leaf).config;
    let in_leaf = snapshot.run.apps.iter().filter(|other| other.queue == Some(leaf));
    let users = in_leaf.map(|other| other.user).collect::<BTreeSet<_>>().len() as u64;
    if has_several_active_apps(snapshot, app) && config.app_ordering == AppOrdering::Fifo {
        adjustments
            .push(Adjustment::choices(&snapshot.own_key(leaf, NO_LABEL, "ordering-policy"), &["fair"]));
    }
    if users > 1 {
        // An equal share for 2 users, for 3, and so on up to all who use the queue in this run.
        let mut shares: Vec<u64> = (2..=users.min(100))
            .map(|users| 100 / users)
            .filter(|&share| (share as f32) < config.user_limit_percent)
            .collect();
        shares.dedup();
        let shares =
            Adjustment::numbers(&snapshot.own_key(leaf, NO_LABEL, "minimum-user-limit-percent"), shares, 1);
        let even = shares.steps.checked_sub(1).map(|last| (shares.step)(last)).unwrap_or_default();
        let mut within =
            Change::of("turn on intra-queue preemption".to_owned(), PREEMPTION_SWITCH, "true".to_owned());
        within.edits.insert([PREEMPTION, "intra-queue-preemption.enabled"].concat(), Some("true".to_owned()));
        adjustments.extend([shares, Adjustment::one(even.and(&within))]);
    }
    adjustments
}

/// Ways to get a part of what other apps hold, in any queue.
fn sharing(snapshot: &Snapshot, app: AppId, partition: PartitionId) -> Vec<Adjustment> {
    let (scheduler, leaf, mut adjustments) =
        (snapshot.scheduler, snapshot.leaf(app), within_queue(snapshot, app));
    if let Some(borrower) = snapshot.borrower(partition).filter(|&borrower| borrower != leaf) {
        let quota = scheduler.quota(borrower, partition);
        let [least, now] = [quota.capacity, quota.max_capacity].map(|share| (share * 100.0).round() as u64);
        let lower =
            values_between(least.saturating_sub(1), now.saturating_sub(1)).into_iter().rev().collect();
        adjustments.push(Adjustment::numbers(
            &snapshot.own_key(borrower, partition, "maximum-capacity"),
            lower,
            1,
        ));
        adjustments.push(more_capacity(snapshot, leaf, partition));
    } else if has_several_active_apps(snapshot, app) {
        adjustments.push(own_queue(snapshot, app));
    }
    adjustments
}

/// Halves an app's queue, and sends the app to the new half. Neither half may take all of the other.
pub fn own_queue(snapshot: &Snapshot, app: AppId) -> Adjustment {
    let (properties, path) =
        (&snapshot.scenario.properties, &snapshot.run.queues[snapshot.leaf(app).index()].path);
    let outline = Outline::new(properties);
    let found = outline.find(path).and_then(|index| Some((index, outline.queues[index].parent?)));
    let now = found.map(|(index, _)| outline.capacities(properties, "").swap_remove(index));
    let (Some((index, parent)), Some(now)) = (found, now.filter(|now| now.mode() != Mode::Absolute)) else {
        return Adjustment::none();
    };
    let name = (2..)
        .map(|number| format!("{}{number}", outline.queues[index].name))
        .find(|name| outline.resolve(name).is_none())
        .unwrap_or_default();
    let (parent, half) = (&outline.queues[parent].path, now.resized(now.memory().value / 2.0));
    let (new, list) = (format!("{parent}.{name}"), queue_key(parent, "queues"));
    let quota = snapshot.scheduler.quota(snapshot.leaf(app), NO_LABEL);
    let half_percent = outline.fractions(snapshot.scenario, "")[index] * 50.0;
    let most = Capacity::new(
        Mode::Percent,
        (f64::from(quota.max_capacity) * 100.0 - half_percent).max(half_percent).round(),
    );
    let title = format!(
        "give {} a queue of its own, with half of {}",
        snapshot.app(app),
        snapshot.queue(snapshot.leaf(app))
    );
    let mut change =
        Change::of(title, &list, format!("{},{name}", properties.get(&list).map_or("", String::as_str)));
    for path in [path, &new] {
        change.edits.insert(capacity_key(path, ""), Some(half.to_string()));
        change.edits.insert(maximum_key(path, ""), Some(most.to_string()));
    }
    Adjustment::one(change.and(&Change { title: String::new(), ..requests::sent_to(snapshot, app, &new) }))
}
