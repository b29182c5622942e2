//! What might lift `maxRunningApps`, `maxAMShare` or `maxResources`.

use super::names::own_setting;
use crate::analysis::fixes::adjustment::{Adjustment, Change, short_key, values_between};
use crate::analysis::fixes::requests::step_mb;
use crate::analysis::why::Snapshot;
use crate::cluster::{AppId, QueueId};
use crate::config::Amounts;
use crate::config::fair::Maximum;
use crate::editing::allocations::{Owner, setting_name};

/// The most steps between a maximum and the whole cluster.
const MOST_STEPS: i64 = 100;

/// The limit is that of a queue or, without one, of the app's user.
pub fn more_running_apps(snapshot: &Snapshot, app: AppId, queue: Option<QueueId>, limit: i32) -> Adjustment {
    let (user, fair) = (snapshot.user(app), snapshot.scheduler.config().fair.as_ref());
    let name = match queue {
        Some(queue) => own_setting(snapshot, queue, "maxRunningApps"),
        None if fair.is_some_and(|fair| fair.allocations.users.contains_key(user)) => {
            setting_name(Owner::User(user), "maxRunningApps")
        }
        None => setting_name(Owner::Top, "userMaxAppsDefault"),
    };
    Adjustment::raise(&name, limit.into(), 10_000.0, 1)
}

/// A larger share, and then no limit. Half counts as the permanent fix: any more, and ApplicationMasters can crowd out
/// their own tasks.
pub fn am_share(snapshot: &Snapshot, leaf: QueueId, share: f32) -> Vec<Adjustment> {
    let name = own_setting(snapshot, leaf, "maxAMShare");
    let larger = Adjustment::raise(&name, share.into(), 1.0, 100);
    let unlimited = Change::of(format!("turn {} off, with -1", short_key(&name)), &name, "-1".to_owned());
    // The steps are hundredths up to 1, so 50 of them lie above a half.
    let larger = Adjustment { permanent: larger.steps.checked_sub(51), ..larger };
    vec![larger, Adjustment { permanent: Some(0), ..Adjustment::one(unlimited) }]
}

/// Up to the whole cluster, written as a percentage if it is one now.
pub fn higher_maximum(snapshot: &Snapshot, queue: QueueId) -> Adjustment {
    let (name, cluster) = (own_setting(snapshot, queue, "maxResources"), snapshot.scheduler.rules().cluster);
    let Some(fair) = &snapshot.scheduler.queue(queue).config.fair else { return Adjustment::none() };
    let texts: Vec<_> = match fair.max_resources {
        Maximum::Share(shares) => {
            let [memory, cpu] = [shares[0], shares[1]].map(|share| (share * 100.0 + 1e-6) as u64);
            let text = |least: u64| match (memory.max(least), cpu.max(least)) {
                (memory, cpu) if memory == cpu => format!("{memory}%"),
                (memory, cpu) => format!("{memory}% memory, {cpu}% cpu"),
            };
            values_between(memory.min(cpu).min(99), 100).into_iter().map(text).collect()
        }
        Maximum::Amount(_) => {
            let (now, step_mb) = (fair.maximum(&cluster).each_min(cluster), step_mb(snapshot));
            let rest = cluster - now;
            let steps = (rest.memory_mb() / step_mb).max(rest.vcores()).clamp(1, MOST_STEPS);
            let amount = |step: i64| {
                let mut amount = now.zip(rest, |now, rest| now + (rest * step + steps - 1) / steps);
                amount.0[0] = ((amount.0[0] + step_mb - 1) / step_mb * step_mb).min(cluster.memory_mb());
                snapshot.scheduler.config().amount_in_allocation_file(amount)
            };
            (1..=steps).map(amount).collect()
        }
    };
    let adjustment = Adjustment::among(texts.into_iter().map(|text| Change::set(&name, text)).collect());
    Adjustment { permanent: adjustment.steps.checked_sub(1), ..adjustment }
}
