//! The Fair Scheduler's keys. Agrees with Hadoop's `FairSchedulerConfiguration`.

use crate::config::fair_config::{FairPreemption, FairSettings};
use crate::config::{Config, PREFIX, Reader, Resources, units};
use crate::platform::Switch;

/// What most of the Fair Scheduler's keys start with.
pub const FAIR_PREFIX: &str = "yarn.scheduler.fair.";
pub const INCREMENT_MB_KEY: &str = "yarn.scheduler.increment-allocation-mb";
const INCREMENT_VCORES_KEY: &str = "yarn.scheduler.increment-allocation-vcores";
const RESERVATION_THRESHOLD_KEY: &str = "yarn.scheduler.reservation-threshold.increment-multiple";

/// Whether only the Fair Scheduler reads a key.
pub fn is_fair_key(key: &str) -> bool {
    key.starts_with(FAIR_PREFIX) || key.contains(".increment-allocation") || key == RESERVATION_THRESHOLD_KEY
}

/// Whether only the Capacity Scheduler, or one of its monitors, reads a key.
pub fn is_capacity_key(key: &str) -> bool {
    const STARTS: [&str; 5] = [
        PREFIX,
        "yarn.resourcemanager.monitor.capacity.",
        "yarn.resourcemanager.scheduler.monitor.",
        "yarn.scheduler.queue-placement-rules",
        "yarn.cluster.max-application-priority",
    ];
    STARTS.iter().any(|start| key.starts_with(start))
}

/// The whole key of a setting of the Fair Scheduler in `yarn-site.xml`.
pub fn fair_key(suffix: &str) -> String {
    [FAIR_PREFIX, suffix].concat()
}

impl FairSettings {
    pub(super) fn read(reader: &mut Reader, config: &Config) -> Self {
        let increment = increment(reader, config);
        let is_continuous = reader.flag(&fair_key("continuous-scheduling-enabled")) == Some(true);
        let thresholds = ["node", "rack"]
            .map(|place| reader.float(&fair_key(&["locality.threshold.", place].concat())).unwrap_or(-1.0));
        let has_delay = !is_continuous && thresholds.iter().all(|&part| part >= 0.0);
        let interval_ms =
            reader.long(&fair_key("update-interval-ms")).filter(|&interval_ms| interval_ms >= 0);
        Self {
            increment,
            reservation_threshold: increment
                .scale(reader.float(RESERVATION_THRESHOLD_KEY).unwrap_or(2.0).into()),
            reservable_nodes: reader.float(&fair_key("reservable-nodes")).unwrap_or(0.05),
            assigns_multiple: reader.flag(&fair_key("assignmultiple")).unwrap_or(false),
            assigns_half: reader.flag(&fair_key("dynamic.max.assign")).unwrap_or(true),
            max_assignments: reader.int(&fair_key("max.assign")).unwrap_or(-1),
            has_size_based_weight: reader.flag(&fair_key("sizebasedweight")).unwrap_or(false),
            locality_thresholds: has_delay.then(|| thresholds.map(|part| part.min(1.0))),
            update_interval_ms: interval_ms.unwrap_or(500).clamp(1, i64::from(u32::MAX)),
            allows_undeclared_pools: reader.flag(&fair_key("allow-undeclared-pools")).unwrap_or(true),
            has_user_as_default_queue: reader.flag(&fair_key("user-as-default-queue")).unwrap_or(true),
            preemption: (reader.flag(&fair_key("preemption")) == Some(true))
                .then(|| FairPreemption::read(reader, is_continuous)),
        }
    }
}

impl FairPreemption {
    fn read(reader: &mut Reader, is_continuous: bool) -> Self {
        let wait_before_kill_ms =
            i64::from(reader.int(&fair_key("waitTimeBeforeKill")).unwrap_or(15_000).max(0));
        // Hadoop means to add four heartbeats otherwise, but reads their interval before it has been set.
        let handover_ms = match is_continuous {
            true => 10 * i64::from(reader.int(&fair_key("continuous-scheduling-sleep-ms")).unwrap_or(5)),
            false => 0,
        };
        let pause_ms = reader.long(&fair_key("waitTimeBeforeNextStarvationCheck")).unwrap_or(10_000);
        let of_queues = reader.under(&fair_key("am.preemption.")).into_iter();
        Self {
            utilization_threshold: reader
                .float(&fair_key("preemption.cluster-utilization-threshold"))
                .unwrap_or(0.8),
            wait_before_kill_ms,
            pause_ms: pause_ms.saturating_add(handover_ms).saturating_add(wait_before_kill_ms),
            takes_ams: reader.flag(&fair_key("am.preemption")).unwrap_or(true),
            takes_ams_of: of_queues
                .map(|(path, key)| (path.to_owned(), reader.flag(key) != Some(false)))
                .collect(),
        }
    }
}

fn increment(reader: &mut Reader, config: &Config) -> Resources {
    let mut increment = Resources::NONE;
    for (kind, name) in config.resource_types.iter().enumerate() {
        let own_key = ["yarn.resource-types.", name, ".increment-allocation"].concat();
        let own =
            reader.text(&own_key).filter(|_| !config.switches.has(Switch::FairKnowsOnlyMemoryAndVcores));
        let (key, amount) = match (own, kind) {
            (Some(text), _) => {
                let amount = with_unit(&text, &config.resource_units[kind]);
                if amount.is_none() {
                    reader
                        .refuse(&own_key, &format!("`{text}` is not a whole number, with or without a unit"));
                }
                (own_key.as_str(), amount.unwrap_or(1))
            }
            (None, 0) => (INCREMENT_MB_KEY, reader.int(INCREMENT_MB_KEY).unwrap_or(1024).into()),
            (None, 1) => (INCREMENT_VCORES_KEY, reader.int(INCREMENT_VCORES_KEY).unwrap_or(1).into()),
            (None, _) => continue,
        };
        if amount <= 0 && kind < 2 {
            reader.refuse_for(key, "the increment must be above 0", None);
        }
        increment.0[kind] = amount.clamp(0, i32::MAX.into());
    }
    increment
}

/// Reads `512` or `1 Gi`, in the unit of its resource.
fn with_unit(text: &str, unit: &str) -> Option<i64> {
    let (digits, given) = units::split(text);
    let digits = digits.strip_suffix(' ').unwrap_or(digits);
    let amount = digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
    if given.is_empty() { Some(amount) } else { units::convert(amount, given, unit) }
}
