//! A container that was killed or lost.

use super::explainer::Explainer;
use super::explanation::{Explanation, Setting};
use super::snapshot::{PREEMPTION, PREEMPTION_SWITCH, Snapshot, decimal, exact_memory};
use crate::analysis::target::Target;
use crate::cluster::AppId;
use crate::nodes::{MemoryKill, MemoryLimit};
use crate::scenario::units::duration;
use crate::scenario::{ContainerKind, Place, Seconds};
use crate::scheduler::view::{Fate, Round, Rule, Victim};
use crate::sim::{Kill, KillCause};

/// The time in which the room of a killed container is handed out again.
const HANDOVER_S: Seconds = 3;

impl Explainer<'_> {
    pub fn kill(&mut self, kill: &Kill) -> Explanation {
        let record = &self.run.apps[kill.app.index()];
        let what = match (kill.is_am, record.container_kind) {
            (true, _) => "The ApplicationMaster",
            (_, ContainerKind::Executor) => "An executor",
            (_, ContainerKind::TaskManager) => "A TaskManager",
            (_, ContainerKind::Task) => "A task",
        };
        let subject = format!("{what} of “{}” on {}", record.name, self.run.nodes[kill.node.index()].name);
        let target = Some(Target::for_app(&record.name, kill.at_s));
        let explanation = match kill.cause {
            KillCause::Preempted => self.preempted(kill, &subject),
            KillCause::Memory(memory) => {
                Explanation { target, ..self.snapshot(kill.at_s).memory_kill(kill, &memory, &subject) }
            }
            KillCause::NodeLost => {
                Explanation::new(format!("{subject} was lost when that node left the cluster."))
            }
            KillCause::AmLost => {
                Explanation::new(format!("{subject} was stopped because its app or its app attempt ended."))
            }
            KillCause::ForMaps => Explanation::new(format!(
                "{subject}, a reducer, was killed by its own job to make room for maps."
            ))
            .step(
                "Reducers start once mapreduce.job.reduce.slowstart.completedmaps of the maps are \
                    done, and then use resources that the remaining maps need.",
            ),
        };
        let (size, ran) = (exact_memory(kill.memory_mb.into()), duration(kill.at_s - kill.started_s));
        explanation.step(format!("It had held {size} for {ran}, and that work is lost."))
    }

    fn preempted(&mut self, kill: &Kill, subject: &str) -> Explanation {
        if self.run.is_fair {
            return self.snapshot(kill.at_s).fair_kill(kill, subject);
        }
        let is_it = |victim: &Victim| victim.container.app == kill.app && victim.node == kill.node;
        let has_died = |victim: &&Victim| {
            is_it(victim) && matches!(victim.fate, Fate::Killed | Fate::Killable | Fate::StillKillable { .. })
        };
        // A lazy kill is made by a heartbeat, before that second's round.
        let is_lazy = self.snapshot(kill.at_s).scheduler.config().preemption.lazy;
        let round = self.replay.round_at(kill.at_s.saturating_sub(is_lazy.into())).unwrap_or_default();
        let is_futile = self.is_futile(kill);
        let snapshot = self.snapshot(kill.at_s);
        let Some(victim) = round.victims.iter().find(has_died) else {
            let sentence = format!(
                "{subject} was preempted: an earlier round had marked it as killable, and another container needed its resources."
            );
            return snapshot.caused_by(sentence, "yarn.scheduler.capacity.lazy-preemption-enabled");
        };
        let key = match victim.rule {
            Rule::IdealShare => PREEMPTION_SWITCH.to_owned(),
            Rule::Balance => [PREEMPTION, "preemption-to-balance-queue-after-satisfied.enabled"].concat(),
            Rule::Reservation => [PREEMPTION, "select_based_on_reserved_containers"].concat(),
            Rule::WithinQueue => [PREEMPTION, "intra-queue-preemption.enabled"].concat(),
            Rule::QueuePriority => "yarn.scheduler.capacity.ordering-policy.priority-utilization.underutilized-preemption.enabled".to_owned(),
        };
        let sentence = format!(
            "{subject} was preempted for {}: {}.",
            snapshot.beneficiary(victim),
            rule_in_words(victim.rule)
        );
        let mut explanation = snapshot.caused_by(sentence, &key);
        explanation.steps = snapshot.shares_in_words(&round, victim);
        explanation = explanation.step(format!(
            "It was marked at {}, and killed at {}.",
            snapshot.run.clock.show(victim.marked_s),
            snapshot.run.clock.show(kill.at_s)
        ));
        if is_futile {
            explanation =
                explanation.step("The kill helped nobody: the freed resources went back to the same app.");
        }
        explanation
    }

    /// Whether the victim's app got the room back, while no other got more.
    pub fn is_futile(&mut self, kill: &Kill) -> bool {
        let mut holdings = |at_s| -> Vec<(AppId, i64)> {
            let apps = self.snapshot(at_s).scheduler.apps();
            apps.map(|(id, app)| (id, app.used().memory_mb())).collect()
        };
        let (before, after) = (holdings(kill.at_s.saturating_sub(1)), holdings(kill.at_s + HANDOVER_S));
        let held =
            |app: AppId| before.binary_search_by_key(&app, |held| held.0).map_or(0, |index| before[index].1);
        after
            .iter()
            .all(|&(app, now_mb)| if app == kill.app { now_mb >= held(app) } else { now_mb <= held(app) })
    }

    /// The app that a kill was meant to help, or else any in the queue that it was meant for.
    pub fn meant_for(&mut self, kill: &Kill) -> Option<AppId> {
        if self.run.is_fair {
            let mut kills = self.snapshot(kill.at_s).scheduler.fair_kills().iter();
            return kills.find(|cause| cause.app == kill.app).map(|cause| cause.for_app);
        }
        let round = self.replay.round_at(kill.at_s)?;
        let victim = round.victims.iter().find(|victim| victim.container.app == kill.app)?;
        let mut apps = self.snapshot(kill.at_s).scheduler.apps();
        let waiting = apps.find(|(id, app)| {
            *id != kill.app && Some(app.queue) == victim.for_queue && app.first_ask().is_some()
        });
        victim.for_app.or(waiting.map(|app| app.0))
    }
}

pub(super) fn rule_in_words(rule: Rule) -> &'static str {
    match rule {
        Rule::QueuePriority => "it was in the way of a reservation of higher priority",
        Rule::Reservation => "it was in the way of a reservation",
        Rule::IdealShare => "its queue held more than its ideal share",
        Rule::Balance => "its queue held more than its share of the capacity beyond the guarantees",
        Rule::WithinQueue => "its app held more than its share of the queue",
    }
}

impl Snapshot<'_> {
    pub(super) fn beneficiary(&self, victim: &Victim) -> String {
        match (victim.for_app, victim.for_queue) {
            (Some(app), _) => self.app(app),
            (_, Some(queue)) => self.queue(queue).to_owned(),
            _ => "another queue".to_owned(),
        }
    }

    /// How the round saw the queue that gives and the one that takes.
    pub(super) fn shares_in_words(&self, round: &Round, victim: &Victim) -> Vec<String> {
        let queues =
            [victim.queue].into_iter().chain(victim.for_queue.filter(|&queue| queue != victim.queue));
        let is_owed = |&queue: &_| {
            round
                .share(queue, victim.partition)
                .is_some_and(|share| share.ideal.memory_mb() > share.used.memory_mb())
        };
        let parent = victim
            .for_queue
            .and_then(|queue| self.scheduler.lineage(queue).find(is_owed))
            .filter(|&queue| Some(queue) != victim.for_queue);
        let shares = queues.chain(parent).filter_map(|queue| round.share(queue, victim.partition));
        let sentences = shares.map(|share| {
            let ideal = share.balanced.filter(|_| victim.rule == Rule::Balance).unwrap_or(share.ideal);
            let [used, pending, guarantee, ideal] = [share.used, share.pending, share.guarantee, ideal].map(|amount| self.size(amount));
            format!("{} held {used} and wanted {pending} more; its guarantee was {guarantee}, and its ideal share {ideal}.", self.queue(share.queue))
        });
        sentences.collect()
    }

    fn memory_kill(&self, kill: &Kill, memory: &MemoryKill, subject: &str) -> Explanation {
        let index = self.run.nodes[kill.node.index()].group as usize;
        let (key, own) = (memory.property(), &self.scenario.node_groups[index].properties);
        let mut explanation =
            self.caused_by(format!("{subject} was killed for using too much memory. {memory}"), key);
        if own.contains_key(key) {
            let place = Place::Field(format!("node_groups[{index}].properties.{key}"));
            explanation.setting = Some(Setting { place, ..Setting::of(key, own) });
        }
        if memory.limit != MemoryLimit::Virtual {
            return explanation;
        }
        let ratio = decimal(self.simulation.node_settings(kill.node).memory.virtual_ratio);
        let [granted, limit] =
            [memory.granted_mb.into(), (memory.virtual_limit_bytes >> 20) as i64].map(exact_memory);
        explanation.step(format!("Virtual limit: {granted} granted × vmem-pmem-ratio {ratio} = {limit}."))
    }
}
