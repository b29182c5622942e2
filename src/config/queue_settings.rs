//! Reads one queue's settings. Agrees with `setupQueueConfigs` of Hadoop's `AbstractCSQueue` and its subclasses.

use std::cmp::Reverse;

use super::SORTING_POLICY_KEY;
use super::cluster::QueueDefaults;
use super::queue_reader::QueueReader;
use super::{Acl, AppOrdering, ChildOrdering, Origin, PriorityAcl, QueueConfig, QueueKind, QueueState, java};
use crate::platform::Switch;

const POLICY_PACKAGE: &str = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.";

impl QueueReader<'_, '_> {
    pub fn read(&mut self, name: &str, kind: QueueKind, labels: &[&str]) -> QueueConfig {
        let parent = self.parent;
        let defaults = if self.reads_only_template() { QueueDefaults::HADOOPS } else { self.config.defaults };
        // A leaf that `auto-queue-creation-v2` makes starts without these two limits.
        let is_unlimited = self.origin == Origin::Created && kind == QueueKind::Leaf;
        let am_share = self.float("maximum-am-resource-percent");
        let am_share = am_share.unwrap_or(if is_unlimited { 1.0 } else { defaults.am_share });
        let capacities = self.capacities(labels, am_share);
        let configured_state = self.state();
        let accessible_labels = self.accessible_labels();
        let (max_lifetime_s, default_lifetime_s, default_lifetime_given) = self.lifetimes(kind);
        let preemption_disabled = !self.config.monitors.enabled
            || self
                .flag("disable_preemption")
                .unwrap_or(parent.is_some_and(|parent| parent.preemption_disabled));
        let intra_queue_disabled_in_hierarchy = !self.config.preemption.intra_queue
            || self
                .flag("intra-queue-preemption.disable_preemption")
                .unwrap_or(parent.is_some_and(|parent| parent.intra_queue_disabled_in_hierarchy));
        let max_parallel_apps =
            self.keys.get("max-parallel-apps").and_then(|key| self.reader.untrimmed_int(key));
        let mut queue = QueueConfig {
            name: name.to_owned(),
            path: self.path.to_owned(),
            parent: None,
            kind,
            origin: self.origin,
            state: configured_state.or(parent.map(|parent| parent.state)).unwrap_or(QueueState::Running),
            configured_state,
            absolute: capacities[0].absolute,
            label_places: capacities.iter().map(|own| own.label.clone()).zip(0..).skip(1).collect(),
            capacities,
            allow_zero_sum: false,
            max_applications: -1,
            app_ordering: AppOrdering::Fifo,
            child_ordering: parent.map_or(ChildOrdering::Utilization, |parent| parent.child_ordering),
            priority: self.int("priority").unwrap_or(0),
            default_app_priority: 0,
            user_limit_percent: defaults.user_limit_percent,
            user_limit_factor: if is_unlimited { -1.0 } else { defaults.user_limit_factor },
            user_weights: self.user_weights(),
            am_share,
            maximum_allocation: self.maximum_allocation(),
            max_parallel_apps: max_parallel_apps.unwrap_or(defaults.max_parallel_apps),
            max_lifetime_s,
            default_lifetime_s,
            default_label: self.default_label(&accessible_labels),
            accessible_labels,
            sorts_nodes: self.sorts_nodes(),
            preemption_disabled,
            intra_queue_preemption_disabled: preemption_disabled || intra_queue_disabled_in_hierarchy,
            submit_acl: self.acl("acl_submit_applications"),
            administer_acl: self.acl("acl_administer_queue"),
            priority_acls: Vec::new(),
            creates_queues: false,
            max_children: 0,
            max_created_depth: defaults.max_created_depth,
            removable: self.flag("auto-queue-creation-v2.queue-auto-removal.enable").unwrap_or(true),
            template: None,
            fair: None,
            default_lifetime_given,
            intra_queue_disabled_in_hierarchy,
        };
        if kind == QueueKind::Leaf {
            self.read_leaf(&mut queue);
        } else {
            self.read_parent(&mut queue);
        }
        queue
    }

    fn read_leaf(&mut self, queue: &mut QueueConfig) {
        queue.app_ordering = self.app_ordering();
        queue.user_limit_percent = self.user_limit_percent().unwrap_or(queue.user_limit_percent);
        queue.user_limit_factor = self.float("user-limit-factor").unwrap_or(queue.user_limit_factor);
        queue.max_applications = self.int("maximum-applications").unwrap_or(-1);
        queue.default_app_priority = self.int("default-application-priority").unwrap_or(0);
        if let Some(key) = self.keys.get("acl_application_max_priority") {
            let expected = "a list such as [user=ann group=staff max_priority=5 default_priority=2]";
            queue.priority_acls =
                self.reader.parsed(key, expected, PriorityAcl::parse_all).unwrap_or_default();
            queue
                .priority_acls
                .iter_mut()
                .for_each(|acl| acl.max_priority = acl.max_priority.min(self.config.max_priority));
            queue.priority_acls.sort_by_key(|acl| Reverse(acl.max_priority));
        }
        let mut asked = queue.default_label.iter().flat_map(|labels| labels.split("&&")).map(java::trim);
        if let Some(label) = asked.find(|label| !queue.accessible_labels.allows(label)) {
            self.refuse(
                "default-node-label-expression",
                &format!("the queue has no access to the label `{label}`"),
            );
        }
        let most = 100.0 / queue.user_limit_percent.min(100.0);
        for (user, weight) in queue.user_weights.iter().filter(|&(_, &weight)| weight < 0.0 || weight > most)
        {
            let range = format!("0 to {most}, which is 100 / minimum-user-limit-percent of {}", self.path);
            self.refuse(
                &format!("user-settings.{user}.weight"),
                &format!("the weight of {user}, {weight}, is not from {range}"),
            );
        }
    }

    fn read_parent(&mut self, queue: &mut QueueConfig) {
        queue.allow_zero_sum = self.flag("allow-zero-capacity-sum").unwrap_or(false);
        queue.max_created_depth =
            self.int("auto-queue-creation-v2.maximum-queue-depth").unwrap_or(queue.max_created_depth);
        queue.creates_queues =
            self.origin == Origin::Created || self.flag("auto-queue-creation-v2.enabled") == Some(true);
        if queue.kind == QueueKind::ManagedParent {
            queue.max_children = self.int("auto-create-child-queue.max-queues").unwrap_or(1000);
            queue.template = Some(self.managed_template(queue));
        } else if queue.creates_queues {
            queue.max_children = self.int("auto-queue-creation-v2.max-queues").unwrap_or(1000);
        }
        let Some((key, policy)) = self.text("ordering-policy") else { return };
        match java::trim(&policy) {
            "utilization" => queue.child_ordering = ChildOrdering::Utilization,
            "priority-utilization" => queue.child_ordering = ChildOrdering::PriorityUtilization,
            other => {
                let message =
                    format!("a parent orders by `utilization` or `priority-utilization`, not by `{other}`");
                self.reader.refuse_for(key, &message, None);
            }
        }
    }

    /// A queue does not inherit its parent's policy.
    fn sorts_nodes(&mut self) -> bool {
        let own = self.keys.get("multi-node-sorting.policy");
        let key = own.or((!self.reads_only_template()).then_some(SORTING_POLICY_KEY));
        self.config.scheduling.sorting_interval_s.is_some()
            && key.and_then(|key| self.reader.text(key)).is_some_and(|name| !name.is_empty())
    }

    fn user_limit_percent(&mut self) -> Option<f32> {
        const SUFFIX: &str = "minimum-user-limit-percent";
        match self.has(Switch::UserLimitPercentIsWhole) {
            true => self.int(SUFFIX).map(|percent| percent as f32),
            false => self.float(SUFFIX),
        }
    }

    fn app_ordering(&mut self) -> AppOrdering {
        let Some((key, policy)) = self.text("ordering-policy") else { return AppOrdering::Fifo };
        match (java::trim(&policy), policy.strip_prefix(POLICY_PACKAGE)) {
            ("fair", _) | (_, Some("FairOrderingPolicy")) => {
                let by_size = self.text("ordering-policy.fair.enable-size-based-weight");
                let size_based_weight = by_size.is_some_and(|(_, value)| value.eq_ignore_ascii_case("true"));
                return AppOrdering::Fair { size_based_weight };
            }
            ("fifo" | "fifo-with-partitions" | "fifo-for-pending-apps", _)
            | (_, Some("FifoOrderingPolicy")) => {}
            (other, _) => {
                let meant = ["fifo", "fair"].into_iter().find(|known| known.eq_ignore_ascii_case(other));
                self.reader.refuse_for(
                    key,
                    &format!("a leaf orders by `fifo` or `fair`, not by `{other}`"),
                    meant,
                );
            }
        }
        AppOrdering::Fifo
    }

    fn acl(&mut self, suffix: &str) -> Acl {
        let everyone = self.parent.is_none();
        self.text(suffix).map_or_else(|| Acl { everyone, ..Acl::default() }, |(_, text)| Acl::parse(&text))
    }
}
