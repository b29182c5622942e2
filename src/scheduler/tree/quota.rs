//! What a queue is due in one partition.

use crate::config::{Calculator, Capacity, Resources, Vector};

/// What a queue is due in one partition. Capacities are fractions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quota {
    /// The guarantee: Hadoop's effective minimum resource.
    pub min: Resources,
    /// Hadoop's effective maximum resource.
    pub max: Resources,
    /// The capacity if it is written as absolute resources, else none.
    pub configured_min: Resources,
    pub configured_max: Resources,
    pub capacity: f32,
    pub absolute_capacity: f32,
    pub max_capacity: f32,
    pub absolute_max_capacity: f32,
    /// What `CSQueueUtils.updateUsedCapacity` divides by, before it is raised to the minimum allocation:
    /// `min`, but the template's for an auto-created leaf that has been given no capacity.
    pub usage_base: Resources,
    /// `QueueCapacities.getMaxAMResourcePercentage`: 0 for a label of which the queue has no key.
    pub am_share: f32,
    /// Whether the queue may use the partition.
    pub accessible: bool,
    /// Whether the partition is among the queue's configured labels.
    pub configured: bool,
    pub(super) weight: Option<f32>,
    /// Its part of its siblings' weights. Hadoop never clears it, even when a refresh ends the use of weights.
    pub(super) weight_share: f32,
    pub(super) vector: Option<Vector>,
    pub(super) max_vector: Option<Vector>,
    /// Whether a managed parent has given this leaf the template's guarantee.
    pub(super) active: bool,
}

impl Quota {
    /// Its maximum as a share of the partition. Hadoop takes one of over 100%, but there is no more to be had.
    pub fn reachable_maximum(&self) -> f32 {
        self.absolute_max_capacity.min(1.0)
    }

    /// The `user-limit-factor` at which one user can reach the maximum. None without a guarantee.
    pub fn largest_useful_factor(&self) -> Option<f64> {
        (self.absolute_capacity > 0.0).then(|| f64::from(self.reachable_maximum() / self.absolute_capacity))
    }

    /// Takes on a queue's keys for this label, if it has any. What Hadoop does not clear stays.
    pub(super) fn configure(&mut self, capacity: Option<&Capacity>) {
        self.configured = capacity.is_some();
        (self.capacity, self.absolute_capacity, self.max_capacity, self.absolute_max_capacity) =
            Default::default();
        (self.weight, self.vector, self.max_vector) = (None, None, None);
        let Some(own) = capacity else { return };
        (self.capacity, self.max_capacity, self.am_share) = (own.share, own.max_share, own.am_share);
        (self.configured_min, self.configured_max) = (own.min, own.max);
        (self.weight, self.vector, self.max_vector) =
            ((own.weight >= 0.0).then_some(own.weight), own.vector, own.max_vector);
    }

    /// Multiplies its shares by its parent's. Agrees with Hadoop's `CSQueueUtils`.
    pub(super) fn set_absolute(&mut self, parent: Option<&Self>, legacy_mode: bool) {
        let (above, max_above) =
            parent.map_or((1.0, 1.0), |parent| (parent.absolute_capacity, parent.absolute_max_capacity));
        let share =
            if legacy_mode && self.weight_share > self.capacity { self.weight_share } else { self.capacity };
        if share > 0.0 || !legacy_mode {
            self.absolute_capacity = share * above;
        }
        if self.max_capacity > 0.0 {
            self.absolute_max_capacity = self.max_capacity * max_above;
        }
    }

    /// Works its shares out backwards, from the resources that it and its parent have.
    pub(super) fn derive_shares(&mut self, parent: &Self, calculator: Calculator, whole: &Resources) {
        let share =
            |own, above| Some(calculator.divide(whole, own, above)).filter(|share| !share.is_infinite());
        self.capacity = share(&self.min, &parent.min).unwrap_or(0.0);
        self.max_capacity = share(&self.max, &parent.max).unwrap_or(0.0);
    }
}
