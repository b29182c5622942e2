//! Finds out why a round took nothing for a queue that asks.

use super::cause::{Cause, WhyNot};
use super::marks::{memory_ms, wait_ms};
use super::report::{Fate, QueueShare, Round, Victim};
use super::round::{Desk, Failure};
use super::selection::{Obstacle, Rule};
use super::snapshot::Share;
use crate::config::Resources;
use crate::scheduler::amount::Scale;
use crate::scheduler::{PartitionId, QueueId, Scheduler};

impl Round {
    pub(super) fn explain(&mut self, scheduler: &Scheduler, desk: &Desk, failure: Option<Failure>) {
        let tree = scheduler.tree();
        let scale = Scale::of_cluster(scheduler);
        let picked: Vec<&Victim> = self
            .victims
            .iter()
            .filter(|v| !matches!(v.fate, Fate::Spared { .. } | Fate::StillKillable { .. }))
            .collect();
        let of_policy = failure.map(Cause::Fails).or_else(|| futility(scheduler, &picked));
        let mut neediest: Option<(f32, WhyNot)> = None;
        for row in &mut self.shares {
            if !tree[row.queue].config.is_leaf() || !scale.is_positive(row.asked) {
                continue;
            }
            let inquiry = Inquiry { scheduler, desk, scale, queue: row.queue, partition: row.partition };
            let cause = match inquiry.uncounted(row) {
                Some(cause) if !inquiry.is_helped_within(&picked) => Some(cause),
                _ if failure.is_some() || inquiry.is_helped(&picked) => of_policy,
                _ => Some(inquiry.cause()),
            };
            row.why_not = cause.map(|cause| WhyNot::new(scheduler, Some((row.queue, row.partition)), cause));
            let met = scale.calculator.divide(&scale.whole, &row.used, &row.guarantee).min(f32::MAX);
            if let Some(why_not) =
                row.why_not.as_ref().filter(|_| neediest.as_ref().is_none_or(|n| met < n.0))
            {
                neediest = Some((met, why_not.clone()));
            }
        }
        self.why_not = match (of_policy, neediest) {
            (Some(cause), _) => Some(WhyNot::new(scheduler, None, cause)),
            _ if !picked.is_empty() => None,
            (None, Some((_, why_not))) => Some(why_not),
            (None, None) => Some(WhyNot::new(scheduler, None, Cause::NothingPending)),
        };
    }
}

/// Why none of the containers that were picked will die, if none will.
fn futility(scheduler: &Scheduler, picked: &[&Victim]) -> Option<Cause> {
    let settings = &scheduler.config().preemption;
    if picked.is_empty() {
        return None;
    }
    if settings.observe_only {
        return Some(Cause::ObserveOnly { containers: picked.len() as u32 });
    }
    picked.iter().all(|victim| matches!(victim.fate, Fate::NeverDue { .. })).then(|| Cause::MarksForgotten {
        wait_ms: wait_ms(picked[0].rule, settings),
        forgotten_after_ms: memory_ms(settings.wait_before_kill_ms),
    })
}

/// The case of one leaf that asks for more of one partition.
struct Inquiry<'a> {
    scheduler: &'a Scheduler,
    desk: &'a Desk,
    scale: Scale,
    queue: QueueId,
    partition: PartitionId,
}

impl Inquiry<'_> {
    fn share(&self, queue: QueueId) -> &Share {
        self.desk.snapshot.share(queue, self.partition)
    }

    fn is_helped_within(&self, picked: &[&Victim]) -> bool {
        picked.iter().any(|victim| victim.for_app.is_some() && victim.for_queue == Some(self.queue))
    }

    fn is_helped(&self, picked: &[&Victim]) -> bool {
        let share = self.share(self.queue);
        let is_owed = self.scale.exceeds(share.ideal, share.used);
        let frees_room =
            |victim: &&Victim| victim.partition == self.partition && victim.rule != Rule::WithinQueue;
        self.is_helped_within(picked) || (is_owed && picked.iter().any(frees_room))
    }

    /// Why none of what the queue asks for counts, if none does.
    fn uncounted(&self, row: &QueueShare) -> Option<Cause> {
        if self.scale.is_positive(row.pending) {
            return None;
        }
        let asks = |&app: &_| self.scale.is_positive(self.scheduler.claim(app, self.partition).pending);
        let (asked, leaf) = (row.asked, self.scheduler.leaf(self.queue));
        let mut unstarted = leaf.pending.iter().map(|&(_, app)| app).chain(leaf.held.iter().copied());
        match leaf.active.iter().copied().find(asks) {
            Some(app) => Some(Cause::UserLimit { app, asked }),
            None => unstarted.find(asks).map(|app| Cause::AppsNotStarted { app, asked }),
        }
    }

    fn cause(&self) -> Cause {
        let share = self.share(self.queue);
        let is_owed = self.scale.exceeds(share.ideal, share.used);
        let lacks_guarantee = self.scale.exceeds(share.guarantee, share.used);
        if !is_owed && let Some(cause) = self.at_maximum().or_else(|| self.only_reserved()) {
            return self.within_queue().unwrap_or(cause);
        }
        if (is_owed || lacks_guarantee)
            && let Some(cause) = self.spared_holder()
        {
            return cause;
        }
        if is_owed {
            let free = self.scheduler.partition_size(self.partition) - self.share(QueueId::ROOT).used;
            return Cause::RoomIsFree { free: free.each_max(Resources::NONE) };
        }
        let balances = self.scheduler.config().preemption.balance;
        if !lacks_guarantee && !balances && self.holders().any(|holder| self.is_further_over(holder)) {
            return Cause::GuaranteeMet { used: share.used, guarantee: share.guarantee };
        }
        self.within_queue().unwrap_or(Cause::ShareMet { used: share.used, ideal: share.ideal })
    }

    fn at_maximum(&self) -> Option<Cause> {
        let smallest = self.scheduler.config().minimum_allocation;
        let whole = self.scheduler.partition_size(self.partition);
        self.scheduler.lineage(self.queue).find_map(|queue| {
            let Share { used, maximum, .. } = *self.share(queue);
            let is_full = !self.scale.calculator.fits_in(&(used + smallest), &maximum);
            (is_full && self.scale.exceeds(whole, maximum)).then_some(Cause::AtMaximum {
                queue,
                used,
                maximum,
            })
        })
    }

    fn only_reserved(&self) -> Option<Cause> {
        let reserved = self.scheduler.usage(self.queue, self.partition).reserved;
        let rest = self.share(self.queue).pending_unreserved;
        (self.scale.is_positive(reserved) && !self.scale.is_positive(rest))
            .then_some(Cause::Reserved { reserved })
    }

    /// Why the queue's own apps do not give way to each other, if it has several.
    fn within_queue(&self) -> Option<Cause> {
        let tree = self.scheduler.tree();
        let apps = self.scheduler.runnable_apps(self.queue).count() as u32;
        let used = self.scheduler.used_capacity(self.queue, self.partition);
        let threshold = tree.config().preemption.intra_queue_threshold;
        match apps {
            0 | 1 => None,
            _ if tree[self.queue].config.intra_queue_preemption_disabled => {
                Some(Cause::WithinQueueOff { apps })
            }
            _ if used < threshold => Some(Cause::WithinQueueThreshold { used, threshold }),
            _ => Some(Cause::WithinQueueEven { apps }),
        }
    }

    /// The other leaves that hold more than their guarantees.
    fn holders(&self) -> impl Iterator<Item = QueueId> {
        let is_over = |share: &Share| self.scale.exceeds(share.used, share.guarantee);
        let leaves = self.desk.snapshot.layout.leaves.iter().copied();
        leaves.filter(move |&leaf| leaf != self.queue && is_over(self.share(leaf)))
    }

    fn is_further_over(&self, holder: QueueId) -> bool {
        let over =
            |share: &Share| self.scale.calculator.divide(&self.scale.whole, &share.used, &share.guarantee);
        over(self.share(holder)) > over(self.share(self.queue))
    }

    /// Why the holder that has most to give gives nothing.
    fn spared_holder(&self) -> Option<Cause> {
        let own = self.share(self.queue);
        // A protected queue's extra is part of its ideal share, and comes out of what others are due.
        let due = self.scale.min(own.guarantee, own.used + own.pending_unreserved);
        let is_cut_short = self.scale.exceeds(due, own.ideal) || self.lacks_free_room(own);
        let spare = |holder: QueueId| match self.share(holder) {
            share if share.is_protected && is_cut_short => share.used - share.guarantee,
            share => share.used - share.ideal,
        };
        let holders = self.holders().filter(|&holder| self.scale.is_positive(spare(holder)));
        let holder = holders.reduce(|a, b| if self.scale.exceeds(spare(b), spare(a)) { b } else { a })?;
        Some(self.why_spared(holder))
    }

    fn lacks_free_room(&self, own: &Share) -> bool {
        let free = self.scheduler.partition_size(self.partition) - self.share(QueueId::ROOT).used;
        self.scale.exceeds(own.ideal - own.used, free)
    }

    fn why_spared(&self, holder: QueueId) -> Cause {
        let share = self.share(holder);
        let Share { used, guarantee, dead_zone_end, killable, to_take, .. } = *share;
        let mut obstacles = self.desk.selection.obstacles.iter();
        match obstacles.find(|found| (found.0, found.1) == (holder, self.partition)).map(|found| found.2) {
            _ if share.is_protected => Cause::Protected { holder, used, guarantee },
            _ if !share.is_exposed => Cause::DeadZone { holder, used, guarantee, dead_zone_end },
            Some(Obstacle::RoundTotal { size, left }) => Cause::RoundTotal { holder, container: size, left },
            Some(Obstacle::Drf { owed }) => Cause::DominantResource { holder, owed },
            None if self.scale.is_positive(killable) => Cause::AlreadyKillable { holder, killable },
            None if self.scale.is_positive(to_take) => Cause::OnlyMasters { holder, to_take },
            None => Cause::RoundedToNothing { holder, excess: used - share.ideal },
        }
    }
}
