//! A round laid open. It is built only on request.

use serde::{Deserialize, Serialize};

use super::cause::WhyNot;
use super::marks::{Mark, Marks, memory_ms};
use super::round::Desk;
use super::selection::{Pick, Rule};
use super::snapshot::Snapshot;
use super::timetable::{Timetable, millis};
use crate::config::{PreemptionConfig, Resources};
use crate::scenario::Seconds;
use crate::scheduler::amount::Scale;
use crate::scheduler::{AppId, ContainerName, NodeId, PartitionId, QueueId, Scheduler};

/// What one round saw and decided.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub at_s: Seconds,
    /// By partition, and in each, every queue before its children.
    pub shares: Vec<QueueShare>,
    /// The containers that it picked, in order, and then those that only earlier rounds did.
    pub victims: Vec<Victim>,
    /// Why it takes nothing, for the queue that is furthest from its guarantee.
    pub why_not: Option<WhyNot>,
}

/// One queue in one partition, as the round found it. With the memory calculator, only the memory of
/// `ideal`, `balanced` and `to_take` has a meaning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QueueShare {
    pub queue: QueueId,
    pub partition: PartitionId,
    /// With reservations.
    pub used: Resources,
    /// All that its apps ask for.
    pub asked: Resources,
    /// The part of that which counts: that of apps that may start, as far as user limits allow.
    pub pending: Resources,
    pub guarantee: Resources,
    pub maximum: Resources,
    pub ideal: Resources,
    /// Its ideal share when balancing, if that is on.
    pub balanced: Option<Resources>,
    /// What a leaf should give up in this round to come nearer to `ideal`.
    pub to_take: Resources,
    /// For a leaf that asks for more, why nothing is taken for it.
    pub why_not: Option<WhyNot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Victim {
    pub container: ContainerName,
    pub queue: QueueId,
    pub node: NodeId,
    pub partition: PartitionId,
    pub size: Resources,
    pub is_master: bool,
    pub rule: Rule,
    /// The queue that it makes room for. Where the rule names none, the leaf that lacks most of its share.
    pub for_queue: Option<QueueId>,
    /// The app that it makes room for, where the rule names one.
    pub for_app: Option<AppId>,
    pub marked_s: Seconds,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It dies in the round at `due_s`, if that round picks it too.
    Marked { due_s: Seconds },
    /// The round at `forgotten_s` forgets its mark, before its wait is over.
    NeverDue { forgotten_s: Seconds },
    /// This round killed it.
    Killed,
    /// This round meant to kill it, but hit the reservation from which it came onto a shared label.
    Missed,
    /// This round gave it up to lazy preemption: it dies when another container needs its room.
    Killable,
    /// The round at `since_s` made it killable, and it still runs.
    StillKillable { since_s: Seconds },
    /// It was a reservation, and this round cancelled it.
    Cancelled,
    /// This round did not pick it. Its mark stands until the round at `forgotten_s`.
    Spared { forgotten_s: Seconds },
    /// The policy only observes.
    Observed,
}

impl Round {
    pub(super) fn at(at_s: Seconds) -> Self {
        Self { at_s, ..Self::default() }
    }

    pub fn share(&self, queue: QueueId, partition: PartitionId) -> Option<&QueueShare> {
        self.shares.iter().find(|share| (share.queue, share.partition) == (queue, partition))
    }

    pub(super) fn note_shares(&mut self, scheduler: &Scheduler, snapshot: &Snapshot, rule: Rule) {
        if rule == Rule::Balance {
            for row in &mut self.shares {
                row.balanced = Some(snapshot.share(row.queue, row.partition).ideal);
            }
            return;
        }
        for partition in (0..snapshot.layout.partitions.len() as u32).map(PartitionId) {
            for &queue in &snapshot.layout.top_down {
                let share = snapshot.share(queue, partition);
                self.shares.push(QueueShare {
                    queue,
                    partition,
                    used: share.used,
                    asked: scheduler.usage(queue, partition).pending,
                    pending: share.pending,
                    guarantee: share.guarantee,
                    maximum: share.maximum,
                    ideal: share.ideal,
                    to_take: share.to_take,
                    ..QueueShare::default()
                });
            }
        }
    }

    /// Lists the picks, unless the round failed, and the marks that stood before it.
    pub(super) fn list_victims(
        &mut self,
        scheduler: &Scheduler,
        desk: &Desk,
        marks: &Marks,
        timetable: &Timetable,
        succeeded: bool,
    ) {
        let settings = &scheduler.config().preemption;
        let forgotten_s = |mark: &Mark| {
            let last_ms = millis(mark.at_s).saturating_add(memory_ms(settings.wait_before_kill_ms));
            if last_ms < millis(self.at_s) {
                self.at_s
            } else {
                timetable.first_from(last_ms.saturating_add(1))
            }
        };
        let mut fates = Vec::new();
        for &pick in desk.selection.picks.iter().filter(|_| succeeded) {
            let earlier_s = marks.get(&pick.container.name).map(|mark| mark.at_s);
            let mark = Mark { pick, at_s: earlier_s.unwrap_or(self.at_s) };
            let ripe_ms = mark.ripe_ms(pick.rule, settings);
            let is_ripe = earlier_s.is_some() && ripe_ms <= millis(self.at_s);
            let is_cancelled = desk.selection.cancelled.contains(&pick.container.id);
            let times_s = (timetable.first_from(ripe_ms), forgotten_s(&mark));
            fates.push((mark, fate(settings, &pick, is_cancelled, is_ripe, times_s)));
        }
        for mark in marks.iter().filter(|mark| scheduler.is_still_held(&mark.pick.container)) {
            if !(succeeded && desk.selection.has(mark.pick.container.id)) {
                fates.push((*mark, Fate::Spared { forgotten_s: forgotten_s(mark) }));
            }
        }
        let given_up =
            marks.given_up.iter().filter(|(mark, _)| scheduler.is_still_held(&mark.pick.container));
        fates.extend(given_up.map(|&(mark, since_s)| (mark, Fate::StillKillable { since_s })));
        self.name_victims(scheduler, fates);
    }

    fn name_victims(&mut self, scheduler: &Scheduler, fates: Vec<(Mark, Fate)>) {
        let neediest: Vec<_> = scheduler
            .partitions()
            .map(|partition| [false, true].map(|balanced| self.neediest(scheduler, partition, balanced)))
            .collect();
        for (Mark { pick: Pick { container, rule, for_app }, at_s }, fate) in fates {
            let by_share = neediest[container.partition.index()][usize::from(rule == Rule::Balance)];
            self.victims.push(Victim {
                container: container.name,
                queue: container.queue,
                node: container.node,
                partition: container.partition,
                size: container.size,
                is_master: container.is_master,
                rule,
                for_queue: for_app.map_or(by_share, |app| scheduler.app(app).map(|app| app.queue)),
                for_app,
                marked_s: at_s,
                fate,
            });
        }
    }

    /// With an interval below a second, the last round of a second also stands for those before it.
    pub(super) fn add_deaths_of(&mut self, previous: Option<&Self>) {
        let victims =
            previous.filter(|round| round.at_s == self.at_s).into_iter().flat_map(|round| &round.victims);
        let deaths =
            victims.filter(|victim| matches!(victim.fate, Fate::Killed | Fate::Killable | Fate::Cancelled));
        self.victims.splice(0..0, deaths.cloned());
    }

    /// The leaf that lacks most of its ideal share, or else the one that asks for most.
    fn neediest(&self, scheduler: &Scheduler, partition: PartitionId, balanced: bool) -> Option<QueueId> {
        let scale = Scale::of_cluster(scheduler);
        let ideal = |row: &QueueShare| row.balanced.filter(|_| balanced).unwrap_or(row.ideal);
        let lack = |row: &QueueShare| (ideal(row) - row.used).each_max(Resources::NONE);
        let compare = |a: Resources, b: Resources| scale.calculator.compare(&scale.whole, &a, &b);
        let leaves = self.shares.iter().filter(|row| scheduler.tree()[row.queue].config.is_leaf());
        let asking = leaves.filter(|row| row.partition == partition && scale.is_positive(row.pending));
        asking
            .max_by(|a, b| compare(lack(a), lack(b)).then(compare(a.pending, b.pending)))
            .map(|row| row.queue)
    }
}

fn fate(
    settings: &PreemptionConfig,
    pick: &Pick,
    is_cancelled: bool,
    is_ripe: bool,
    times_s: (Seconds, Seconds),
) -> Fate {
    let (due_s, forgotten_s) = times_s;
    match (is_ripe, settings.lazy) {
        _ if settings.observe_only => Fate::Observed,
        _ if is_cancelled => Fate::Cancelled,
        (true, true) => Fate::Killable,
        (true, false) if pick.container.is_outdated => Fate::Missed,
        (true, false) => Fate::Killed,
        _ if forgotten_s < due_s => Fate::NeverDue { forgotten_s },
        _ => Fate::Marked { due_s },
    }
}
