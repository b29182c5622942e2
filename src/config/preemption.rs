//! The settings of preemption.

use super::{PREFIX, Reader};

/// What preemption within a queue puts right first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntraQueueOrder {
    UserLimitFirst,
    PriorityFirst,
}

/// All that Hadoop's `ProportionalCapacityPreemptionPolicy` and its selectors read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PreemptionConfig {
    /// Whether monitors are on, with this policy among them.
    pub enabled: bool,
    pub interval_ms: i64,
    pub wait_before_kill_ms: i64,
    /// `total_preemption_per_round`.
    pub round_total: f32,
    /// `max_ignored_over_capacity`.
    pub dead_zone: f64,
    pub termination_factor: f64,
    pub observe_only: bool,
    pub lazy: bool,
    /// The `conservative-drf` between queues.
    pub conservative_drf: bool,
    /// `select_based_on_reserved_containers`.
    pub for_reserved_containers: bool,
    /// `additional_res_balance_based_on_reserved_containers`.
    pub balance_for_reserved_containers: bool,
    /// `preemption-to-balance-queue-after-satisfied.enabled`.
    pub balance: bool,
    pub balance_wait_before_kill_ms: i64,
    pub intra_queue: bool,
    pub intra_queue_threshold: f32,
    pub intra_queue_limit: f32,
    pub intra_queue_order: IntraQueueOrder,
    pub intra_queue_conservative_drf: bool,
    /// `priority-utilization.underutilized-preemption.enabled`.
    pub by_queue_priority: bool,
    pub by_queue_priority_delay_ms: i64,
    pub by_queue_priority_moves_reservations: bool,
}

impl PreemptionConfig {
    pub(super) fn read(reader: &mut Reader, enabled: bool) -> Self {
        let known_problems = reader.problems.len();
        let key = |suffix| ["yarn.resourcemanager.monitor.capacity.preemption.", suffix].concat();
        let intra = |suffix| key("intra-queue-preemption.") + suffix;
        let balance = |suffix| key("preemption-to-balance-queue-after-satisfied.") + suffix;
        let priority = |suffix| {
            [PREFIX, "ordering-policy.priority-utilization.underutilized-preemption.", suffix].concat()
        };
        let order =
            reader.parsed(&intra("preemption-order-policy"), "userlimit_first or priority_first", order);
        let config = Self {
            enabled,
            interval_ms: reader.long(&key("monitoring_interval")).unwrap_or(3000),
            wait_before_kill_ms: reader.long(&key("max_wait_before_kill")).unwrap_or(15_000),
            round_total: reader.float(&key("total_preemption_per_round")).unwrap_or(0.1),
            dead_zone: reader.double(&key("max_ignored_over_capacity")).unwrap_or(0.1),
            termination_factor: reader.double(&key("natural_termination_factor")).unwrap_or(0.2),
            observe_only: reader.flag(&key("observe_only")).unwrap_or(false),
            lazy: reader.flag("yarn.scheduler.capacity.lazy-preemption-enabled").unwrap_or(false),
            conservative_drf: reader.flag(&key("conservative-drf")).unwrap_or(false),
            for_reserved_containers: reader
                .flag(&key("select_based_on_reserved_containers"))
                .unwrap_or(false),
            balance_for_reserved_containers: reader
                .flag(&key("additional_res_balance_based_on_reserved_containers"))
                .unwrap_or(false),
            balance: reader.flag(&balance("enabled")).unwrap_or(false),
            balance_wait_before_kill_ms: reader.long(&balance("max-wait-before-kill")).unwrap_or(300_000),
            intra_queue: reader.flag(&intra("enabled")).unwrap_or(false),
            intra_queue_threshold: reader.float(&intra("minimum-threshold")).unwrap_or(0.5),
            intra_queue_limit: reader.float(&intra("max-allowable-limit")).unwrap_or(0.2),
            intra_queue_order: order.unwrap_or(IntraQueueOrder::UserLimitFirst),
            intra_queue_conservative_drf: reader.flag(&intra("conservative-drf")).unwrap_or(true),
            by_queue_priority: reader.flag(&priority("enabled")).unwrap_or(false),
            by_queue_priority_delay_ms: reader
                .long(&priority("reserved-container-delay-ms"))
                .unwrap_or(60_000),
            by_queue_priority_moves_reservations: reader
                .flag(&priority("allow-move-reservation"))
                .unwrap_or(false),
        };
        if !enabled {
            // Only the policy reads these keys, so while it is off they can hold anything.
            reader.problems.truncate(known_problems);
        } else if config.interval_ms <= 0 {
            reader.refuse(&key("monitoring_interval"), "the interval must be above 0");
        }
        config
    }
}

fn order(text: &str) -> Option<IntraQueueOrder> {
    match text.to_ascii_lowercase().as_str() {
        "userlimit_first" => Some(IntraQueueOrder::UserLimitFirst),
        "priority_first" => Some(IntraQueueOrder::PriorityFirst),
        _ => None,
    }
}
