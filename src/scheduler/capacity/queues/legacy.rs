//! Quotas in legacy queue mode, where siblings are all percentages, all weights or all absolute.
//! Agrees with `updateClusterResourceLegacyMode` of Hadoop's `AbstractParentQueue` and `AbstractLeafQueue`.

use std::array::from_fn;

use super::QueueTree;
use crate::cluster::{ByPartition, PartitionId, QueueId};
use crate::config::Resources;
use crate::config::siblings::Mode;
use crate::platform::Switch;

impl QueueTree {
    pub(super) fn update_legacy(&mut self, id: QueueId) {
        let asked = self[id].parent.map(|parent| self.absolute_sums(parent)).unwrap_or_default();
        self.update_subtree(id, &asked);
    }

    /// `asked` is what the absolute resources of the queue and its siblings sum to.
    pub(super) fn update_subtree(&mut self, id: QueueId, asked: &ByPartition<Resources>) {
        self.set_absolute(id);
        for label in self[id].quotas.partitions() {
            if self[id].quotas[label].configured {
                let scaling =
                    self[id].parent.and_then(|parent| self.scaling(parent, label, *asked.get(label)?));
                self.set_resources(id, label, scaling);
            }
        }
        self.finish_quotas(id);
        if self[id].children.is_empty() {
            return;
        }
        self.share_by_weight(id);
        let asked = self.absolute_sums(id);
        for index in 0..self[id].children.len() {
            self.update_subtree(self[id].children[index], &asked);
        }
    }

    fn set_resources(&mut self, id: QueueId, label: PartitionId, scaling: Option<(Resources, Resources)>) {
        let (calculator, cluster, size) = (self.config.calculator, self.cluster, self.sizes[label.index()]);
        let is_absolute = self[id].absolute;
        let (switches, step) = (self.config.switches, self.config.minimum_allocation);
        let (quotas, above) = self.quotas_under_parent(id);
        let quota = &mut quotas[label];
        let Some(parent) = above.map(|above| &above[label]) else {
            (quota.min, quota.max) = (size, size);
            return;
        };
        if !is_absolute {
            quota.min = size.scale(quota.absolute_capacity.into());
            quota.max = size.scale(quota.absolute_max_capacity.into());
            quota.rounded_min = switches
                .has(Switch::GuaranteeRoundedUp)
                .then(|| calculator.scale_and_round_up(&size, quota.absolute_capacity.into(), &step));
            return;
        }
        quota.min = Resources(from_fn(|kind| match (quota.configured_min.0[kind], scaling) {
            (amount, Some((have, asked))) if asked.0[kind] != 0 => {
                (amount as f32 * (have.0[kind] as f32 / asked.0[kind] as f32)) as i64
            }
            (amount, _) => amount,
        }));
        let ceiling =
            if parent.configured_max == Resources::NONE { parent.max } else { parent.configured_max };
        let has_own = quota.configured_max != Resources::NONE;
        quota.max = if has_own { calculator.min(&size, quota.configured_max, ceiling) } else { ceiling };
        quota.derive_shares(parent, calculator, &cluster);
        let of_whole = |share: f32, parents: f32| match switches.has(Switch::AbsoluteShareDividedByParents) {
            true => share / parents,
            false => share * parents,
        };
        quota.absolute_capacity = of_whole(quota.capacity, parent.absolute_capacity);
        quota.absolute_max_capacity = of_whole(quota.max_capacity, parent.absolute_max_capacity);
    }

    fn absolute_sums(&self, parent: QueueId) -> ByPartition<Resources> {
        let mut sums = ByPartition::default();
        for (label, quota) in self[parent].children.iter().flat_map(|&child| self[child].quotas.iter()) {
            *sums.entry(label) += quota.configured_min;
        }
        sums
    }

    /// What a parent has and what its children's absolute resources sum to, if they must be scaled down.
    fn scaling(
        &self,
        parent: QueueId,
        label: PartitionId,
        asked: Resources,
    ) -> Option<(Resources, Resources)> {
        let have = self[parent].quotas[label].min;
        let is_empty_root = parent == QueueId::ROOT && have == Resources::NONE;
        (!is_empty_root && self.config.calculator.compare(&self.cluster, &have, &asked).is_lt())
            .then_some((have, asked))
    }

    /// How the children of `parent` have their capacities written.
    pub(super) fn mode_under(&self, parent: QueueId) -> Mode {
        let labels = self.labels_of(&self[parent].config);
        let quotas = self[parent]
            .children
            .iter()
            .flat_map(|&child| labels.iter().map(move |&label| &self[child].quotas[label]));
        Mode::of(quotas.map(|quota| {
            (quota.capacity, quota.weight.unwrap_or(-1.0), quota.configured_min != Resources::NONE)
        }))
    }

    /// A created parent has a weight for each of its own parent's labels, and passes them on.
    pub(super) fn weighted_labels(&self, parent: QueueId) -> Vec<PartitionId> {
        let with_label =
            self[parent].quotas.iter().filter(|(_, quota)| quota.configured || quota.weight.is_some());
        with_label.map(|(label, _)| label).collect()
    }

    pub(super) fn sum_of_weights(&self, parent: QueueId, label: PartitionId) -> f32 {
        self[parent].children.iter().filter_map(|&child| self[child].quotas[label].weight).sum()
    }

    pub(super) fn set_weight_share(&mut self, child: QueueId, label: PartitionId, sum: f32) {
        if let Some(quota) =
            self.queues[child.index()].quotas.get_mut(label).filter(|_| f64::from(sum) > 1e-6)
        {
            quota.weight_share = quota.weight.unwrap_or(-1.0) / sum;
        }
    }

    fn share_by_weight(&mut self, parent: QueueId) {
        let (labels, children) = (self.weighted_labels(parent), self[parent].children.clone());
        for &child in &children {
            let queue = &mut self.queues[child.index()];
            if queue.auto_created && !queue.managed {
                labels.iter().for_each(|&label| _ = queue.quotas[label].weight.get_or_insert(1.0));
            }
        }
        if self.mode_under(parent) == Mode::Weight {
            for label in labels {
                let sum = self.sum_of_weights(parent, label);
                children.iter().for_each(|&child| self.set_weight_share(child, label, sum));
            }
        }
    }
}
