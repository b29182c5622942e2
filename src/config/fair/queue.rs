//! One queue's settings, with its defaults and what it inherits. Agrees with Hadoop's `FSQueue` and `QueueManager`.

use crate::config::fair_config::{FairConfig, FairQueue, Maximum, Policy, QueueElement, Written};
use crate::config::{Acl, Config, Origin, QueueConfig, QueueKind, Resources};

impl FairConfig {
    pub(super) fn policy_of(&self, path: &str) -> Policy {
        let own = self.allocations.queues.get(path).and_then(|queue| queue.policy);
        own.or(self.allocations.defaults.policy).unwrap_or_default()
    }

    /// Why Hadoop makes no queue of this kind at `path`, if it makes none.
    pub fn check_child(&self, parent: &QueueConfig, path: &str, kind: QueueKind) -> Result<(), String> {
        let (above, own) =
            (parent.fair.as_ref().map_or(Policy::Fair, |fair| fair.policy), self.policy_of(path));
        if parent.is_leaf() {
            Err(format!("{} is a leaf", parent.path))
        } else if !above.allows_child(own) {
            Err(format!(
                "a queue with the policy {} cannot be below {}, which has {}",
                own.name(),
                parent.path,
                above.name()
            ))
        } else if own == Policy::Fifo && kind != QueueKind::Leaf {
            Err(format!("{path} is a parent, and only a leaf may have the policy fifo"))
        } else {
            Ok(())
        }
    }

    /// The queue at `path`, whether or not the file has it.
    pub fn queue(
        &self,
        config: &Config,
        parent: Option<&QueueConfig>,
        path: &str,
        (kind, origin): (QueueKind, Origin),
    ) -> QueueConfig {
        let (defaults, unset) = (&self.allocations.defaults, QueueElement::default());
        let declared = self.allocations.queues.get(path);
        let (own, above) = (declared.unwrap_or(&unset), parent.and_then(|parent| parent.fair.as_deref()));
        let of_children = parent
            .filter(|_| declared.is_none())
            .and_then(|parent| self.allocations.queues.get(&parent.path));
        let max_resources = own.max_resources.or(of_children.and_then(|parent| parent.max_child_resources));
        let am_share = own.max_am_share.or(defaults.max_am_share).unwrap_or(0.5);
        let fair = FairQueue {
            weight: own.weight.unwrap_or(1.0),
            min_resources: own.min_resources.unwrap_or_default(),
            max_resources: max_resources.or(defaults.max_resources).unwrap_or(Maximum::NONE),
            max_am_share: ((am_share + 1.0).abs() >= 0.0001).then_some(am_share),
            policy: self.policy_of(path),
            min_share_timeout_s: own
                .min_share_timeout_s
                .or(above.map_or(defaults.min_share_timeout_s, |above| above.min_share_timeout_s)),
            fair_share_timeout_s: own
                .fair_share_timeout_s
                .or(above.map_or(defaults.fair_share_timeout_s, |above| above.fair_share_timeout_s)),
            fair_share_threshold: own
                .fair_share_threshold
                .or(above.map_or(defaults.fair_share_threshold, |above| Some(above.fair_share_threshold)))
                .unwrap_or(0.5),
            is_preemptable: !own.is_protected && above.is_none_or(|above| above.is_preemptable),
            creation_order: usize::MAX,
        };
        let acl =
            |own: &Option<Acl>| own.clone().unwrap_or(Acl { everyone: parent.is_none(), ..Acl::default() });
        let maximum_allocation = self.maximum_allocation(config, path);
        QueueConfig {
            maximum_allocation,
            max_parallel_apps: own.max_running_apps.or(defaults.max_running_apps).unwrap_or(i32::MAX),
            submit_acl: acl(&own.submit_acl),
            administer_acl: acl(&own.administer_acl),
            fair: Some(Box::new(fair)),
            ..QueueConfig::without_capacity(path, kind, origin)
        }
    }

    /// The nearest `maxContainerAllocation` at or above a path, within the cluster's maximum.
    pub fn maximum_allocation(&self, config: &Config, path: &str) -> Resources {
        let own = self.lineage(path).find_map(|queue| queue.max_container_allocation);
        own.map_or(config.maximum_allocation, |own| own.each_min(config.maximum_allocation))
    }

    /// Where the setting that a queue has under `tag` is written: in the queue, above it, or as a default.
    pub fn source<'a>(&'a self, path: &'a str, tag: &str) -> Option<&'a Written> {
        let declared = self.allocations.queues.get(path);
        let is_inherited = tag.contains("Preemption") || tag == "maxContainerAllocation";
        let written = match declared {
            _ if is_inherited => self.lineage(path).find_map(|queue| queue.written.get(tag)),
            Some(queue) => queue.written.get(tag),
            None if tag == "maxResources" => {
                let parent =
                    path.rsplit_once('.').and_then(|(parent, _)| self.allocations.queues.get(parent));
                parent.and_then(|parent| parent.written.get("maxChildResources"))
            }
            None => None,
        };
        written.or(self.allocations.defaults.written.get(tag))
    }

    /// Those that the file has of the queue at a path and of all above it.
    fn lineage<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a QueueElement> {
        let paths = std::iter::successors(Some(path), |path| Some(path.rsplit_once('.')?.0));
        paths.filter_map(|path| self.allocations.queues.get(path))
    }

    /// Whether the submit or administer ACL at a path, or above it, has a user.
    pub fn allows(&self, path: &str, user: &str, groups: &[String]) -> bool {
        let is_open = |root: &QueueElement| root.submit_acl.is_none() || root.administer_acl.is_none();
        let mut acls =
            self.lineage(path).flat_map(|queue| [&queue.submit_acl, &queue.administer_acl]).flatten();
        self.allocations.queues.get("root").is_none_or(is_open) || acls.any(|acl| acl.allows(user, groups))
    }
}
