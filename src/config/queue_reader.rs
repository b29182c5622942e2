//! Reads one queue's settings. Agrees with `setupQueueConfigs` of Hadoop's `AbstractCSQueue` and its subclasses.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::queue_keys::QueueKeys;
use super::{
    Acl, AppOrdering, ChildOrdering, Config, LabelAccess, Origin, PriorityAcl, QueueConfig, QueueKind,
};
use super::{QueueState, Reader, Resources, java, queue_key};

const POLICY_PACKAGE: &str = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.";

pub(super) struct QueueReader<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub config: &'r Config,
    pub parent: Option<&'r QueueConfig>,
    pub path: &'r str,
    pub origin: Origin,
    pub keys: QueueKeys<'a>,
}

impl<'a> QueueReader<'_, 'a> {
    pub fn read(&mut self, name: &str, kind: QueueKind, labels: &[&str]) -> QueueConfig {
        let (parent, defaults) = (self.parent, self.config.defaults);
        // A leaf that `auto-queue-creation-v2` makes starts without these two limits.
        let is_unlimited = self.origin == Origin::Created && kind == QueueKind::Leaf;
        let am_share = self.float("maximum-am-resource-percent");
        let am_share = am_share.unwrap_or(if is_unlimited { 1.0 } else { defaults.am_share });
        let capacities = self.capacities(labels, am_share);
        let configured_state = self.state();
        let accessible_labels = self.accessible_labels();
        let (max_lifetime_s, default_lifetime_s, default_lifetime_given) = self.lifetimes();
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
        queue.user_limit_percent =
            self.float("minimum-user-limit-percent").unwrap_or(queue.user_limit_percent);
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

    fn state(&mut self) -> Option<QueueState> {
        let key = self.keys.get("state")?;
        let state = self.reader.parsed(key, "RUNNING or STOPPED", |text| {
            match text.to_ascii_uppercase().as_str() {
                "RUNNING" => Some(QueueState::Running),
                "STOPPED" => Some(QueueState::Stopped),
                _ => None,
            }
        })?;
        if state == QueueState::Running
            && self.parent.is_some_and(|parent| parent.state != QueueState::Running)
        {
            self.reader.refuse_for(key, "a queue cannot be RUNNING while its parent is STOPPED", None);
        }
        Some(state)
    }

    fn accessible_labels(&mut self) -> LabelAccess {
        let Some(parent) = self.parent else { return LabelAccess::Any };
        let Some((key, list)) = self.text("accessible-node-labels") else {
            return parent.accessible_labels.clone();
        };
        let labels: Vec<_> =
            list.split(',').map(java::trim).filter(|label| !label.is_empty()).map(str::to_owned).collect();
        if let Some(label) = labels.iter().find(|label| !parent.accessible_labels.allows(label)) {
            self.reader
                .refuse(key, &format!("`{label}` is not among the labels of its parent, {}", parent.path));
        }
        if labels.iter().any(|label| label == "*") { LabelAccess::Any } else { LabelAccess::Only(labels) }
    }

    fn default_label(&mut self, accessible: &LabelAccess) -> Option<String> {
        if let Some((_, label)) = self.text("default-node-label-expression") {
            return Some(java::trim(&label).to_owned());
        }
        let parent = self.parent?;
        let has_all = match &parent.accessible_labels {
            LabelAccess::Any => *accessible == LabelAccess::Any,
            LabelAccess::Only(labels) => labels.iter().all(|label| accessible.allows(label)),
        };
        parent.default_label.clone().filter(|_| has_all)
    }

    fn maximum_allocation(&mut self) -> Resources {
        let cluster = self.config.maximum_allocation;
        let mut maximum = self.parent.map_or(cluster, |parent| parent.maximum_allocation);
        if let Some((key, text)) = self.text("maximum-allocation").filter(|(_, text)| !text.is_empty()) {
            match self.config.parse_allocation(&text) {
                Some(own) if own.each_fits_in(&cluster) => return own,
                Some(_) => self
                    .reader
                    .refuse(key, &format!("it is above the cluster's, {}", self.config.describe(&cluster))),
                None => self.reader.refuse(
                    key,
                    &format!("`{text}` is not a list of known resources, such as memory-mb=4096,vcores=2"),
                ),
            }
            return maximum;
        }
        for (kind, suffix) in ["maximum-allocation-mb", "maximum-allocation-vcores"].into_iter().enumerate() {
            if let Some(own) = self.int(suffix).filter(|&own| own != -1) {
                maximum.0[kind] = own.into();
                if maximum.0[kind] > cluster.0[kind] {
                    self.refuse(
                        suffix,
                        &format!("{own} is above the cluster's maximum allocation, {}", cluster.0[kind]),
                    );
                }
            }
        }
        maximum
    }

    /// The maximum, the default, and whether this queue or one above gives a default.
    /// Agrees with Hadoop's `QueueAppLifetimeAndLimitSettings`.
    fn lifetimes(&mut self) -> (i64, i64, bool) {
        let mut own = |suffix| self.keys.get(suffix).and_then(|key| self.reader.long(key)).unwrap_or(-1);
        let (maximum, default) = (own("maximum-application-lifetime"), own("default-application-lifetime"));
        let Some(parent) = self.parent else { return (maximum, default, default >= 0) };
        let maximum = if maximum >= 0 { maximum } else { parent.max_lifetime_s };
        let given = default >= 0 || parent.default_lifetime_given;
        let default = if default < 0 && given { parent.default_lifetime_s.min(maximum) } else { default };
        if maximum > 0 && default > maximum {
            self.refuse(
                "default-application-lifetime",
                &format!("{default} s is above the maximum lifetime, {maximum} s"),
            );
        }
        (maximum, if default > 0 { default } else { maximum }, given)
    }

    fn user_weights(&mut self) -> BTreeMap<String, f32> {
        let mut weights = self.parent.map(|parent| parent.user_weights.clone()).unwrap_or_default();
        for &(suffix, key) in self.keys.under("user-settings.").entries() {
            if let Some(user) = suffix.strip_suffix(".weight")
                && let Some(weight) = self.reader.float(key)
            {
                weights.insert(user.to_owned(), weight);
            }
        }
        weights
    }

    fn acl(&mut self, suffix: &str) -> Acl {
        let everyone = self.parent.is_none();
        self.text(suffix).map_or_else(|| Acl { everyone, ..Acl::default() }, |(_, text)| Acl::parse(&text))
    }

    /// The full key and the value.
    pub fn text(&mut self, suffix: &str) -> Option<(&'a str, Cow<'a, str>)> {
        let key = self.keys.get(suffix)?;
        Some((key, self.reader.text(key)?))
    }

    pub fn flag(&mut self, suffix: &str) -> Option<bool> {
        self.reader.flag(self.keys.get(suffix)?)
    }

    fn int(&mut self, suffix: &str) -> Option<i32> {
        self.reader.int(self.keys.get(suffix)?)
    }

    fn float(&mut self, suffix: &str) -> Option<f32> {
        self.reader.float(self.keys.get(suffix)?)
    }

    pub fn refuse(&mut self, suffix: &str, message: &str) {
        let key = self.keys.get(suffix).map_or_else(|| queue_key(self.path, suffix), str::to_owned);
        self.reader.refuse(&key, message);
    }
}
