//! What both queue modes do when quotas are worked out anew.

use super::QueueTree;
use crate::cluster::{ByPartition, QueueId};
use crate::config::Resources;
use crate::platform::Switch;
use crate::scheduler::view::Quota;

impl QueueTree {
    /// A queue's quotas to change, with its parent's to read.
    pub(super) fn quotas_under_parent(
        &mut self,
        id: QueueId,
    ) -> (&mut ByPartition<Quota>, Option<&ByPartition<Quota>>) {
        let (before, rest) = self.queues.split_at_mut(id.index());
        let queue = &mut rest[0];
        (&mut queue.quotas, queue.parent.map(|parent| &before[parent.index()].quotas))
    }

    pub(super) fn set_absolute(&mut self, id: QueueId) {
        let legacy_mode = self.config.legacy_mode;
        let (quotas, above) = self.quotas_under_parent(id);
        for (label, quota) in quotas.iter_mut() {
            quota.set_absolute(above.map(|above| &above[label]), legacy_mode);
        }
    }

    /// Works out the quotas anew, as far as Hadoop does when `updateClusterResource` is called on `id`.
    pub(super) fn update(&mut self, id: QueueId) {
        let top = if self.config.legacy_mode { id } else { self[id].parent.unwrap_or(id) };
        if self.config.legacy_mode {
            self.update_legacy(top);
        } else {
            self.update_mixed(top);
        }
        self.updates.push(top);
        self.revision += 1;
        self.needs_management = true;
    }

    /// What follows from a queue's new quotas. Agrees with Hadoop's `AbstractLeafQueue.updateMaximumApplications`.
    pub(super) fn finish_quotas(&mut self, id: QueueId) {
        self.set_usage_base(id);
        let share_of_apps = self.share_of_apps(id);
        let (config, queue) = (&self.config, &mut self.queues[id.index()]);
        let Some(settings) = queue.leaf_settings else { return };
        let each = Some(config.queue_max_applications).filter(|&each| each > 0);
        let base = each.map_or(config.max_applications, |each| each.min(config.max_applications));
        let has_shares = config.legacy_mode || self.cluster != Resources::NONE;
        let switches = config.switches;
        let part_of = |apps: i32| (apps as f32 * share_of_apps) as i32;
        let most = match settings.max_applications {
            _ if queue.absolute && switches.has(Switch::AbsoluteQueuesIgnoreMaximumApps) => {
                part_of(config.max_applications)
            }
            own @ 0.. => own,
            _ if switches.has(Switch::MaximumAppsByOnePartition) => match each {
                Some(each) if !queue.absolute => each,
                _ => part_of(each.unwrap_or(config.max_applications)),
            },
            _ if !has_shares || (each.is_some() && !queue.absolute) => base,
            own => {
                let configured = queue.quotas.values().filter(|quota| quota.configured);
                configured.map(|quota| (base as f32 * quota.absolute_capacity) as i32).fold(own, i32::max)
            }
        };
        let (percent, factor) = (settings.user_limit_percent, settings.user_limit_factor);
        queue.max_applications = most;
        queue.max_applications_per_user = if switches.lifts_user_limit(factor) {
            most
        } else {
            most.min((most as f32 * (percent / 100.0) * factor) as i32)
        };
    }
}
