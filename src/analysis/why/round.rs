//! A round of preemption in detail: what it saw, what it marked, and why not more.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::explainer::Explainer;
use super::explanation::Explanation;
use super::kill::rule_in_words;
use super::snapshot::Snapshot;
use crate::analysis::table::{Sheet, Unit};
use crate::config::Resources;
use crate::scenario::Seconds;
use crate::scenario::link::Selection;
use crate::scenario::units::plural;
use crate::scheduler::view::{Fate, QueueShare, Round, Victim, WhyNot};
use crate::sim::KillCause;

/// The most queues, containers or causes that are listed.
const MOST_ROWS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoundReport {
    /// None while preemption is off.
    pub at_s: Option<Seconds>,
    pub interval_s: Seconds,
    /// What it does, and why it does nothing for each queue that asks in vain.
    pub verdicts: Vec<Explanation>,
    pub shares: Sheet,
    pub victims: Sheet,
}

impl Explainer<'_> {
    /// The last round in or before second `at_s`.
    pub fn round(&mut self, at_s: Seconds) -> RoundReport {
        let round = self.replay.round_at(at_s.min(self.run.until_s));
        let snapshot = self.snapshot(at_s);
        let Some(round) = round else {
            return RoundReport {
                verdicts: vec![if snapshot.is_fair() {
                    snapshot.fair_preemption()
                } else {
                    snapshot.verdict(&WhyNot::off())
                }],
                ..RoundReport::default()
            };
        };
        let is_at_stake = |share: &&QueueShare| {
            share.used != Resources::NONE || share.asked != Resources::NONE || share.guarantee.memory_mb() > 0
        };
        let shares: Vec<_> = round.shares.iter().filter(is_at_stake).collect();
        let titles =
            ["Queue", "Used", "Requested", "Counted as pending", "Guarantee", "Ideal share", "To preempt"];
        RoundReport {
            at_s: Some(round.at_s),
            interval_s: (snapshot.scheduler.config().preemption.interval_ms / 1000).clamp(1, i32::MAX.into())
                as Seconds,
            verdicts: snapshot.verdicts(&round),
            shares: sheet(&titles, 1, shares.len(), &|index| snapshot.share_row(shares[index])),
            victims: sheet(
                &["App", "Queue", "Node", "Size", "Preempted for", "Reason", "Marked at", "Outcome"],
                usize::MAX,
                round.victims.len(),
                &|index| snapshot.victim_row(&round, &round.victims[index]),
            ),
        }
    }
}

type Row = (Option<Selection>, Vec<String>);

/// The columns from `first_number` on hold amounts.
fn sheet(titles: &[&str], first_number: usize, len: usize, row: &dyn Fn(usize) -> Row) -> Sheet {
    let column = |(index, title): (usize, &&str)| {
        ((*title).to_owned(), if index < first_number { Unit::Text } else { Unit::MemoryMb })
    };
    Sheet {
        columns: titles.iter().enumerate().map(column).collect(),
        rows: (0..len.min(MOST_ROWS)).map(row).collect(),
        len,
    }
}

impl Snapshot<'_> {
    fn verdict(&self, why_not: &WhyNot) -> Explanation {
        match &why_not.property {
            Some(key) => self.caused_by(self.why_not(why_not), key),
            None => Explanation::new(self.why_not(why_not)),
        }
    }

    fn verdicts(&self, round: &Round) -> Vec<Explanation> {
        let count =
            |is_so: fn(Fate) -> bool| round.victims.iter().filter(|victim| is_so(victim.fate)).count() as u64;
        let first = match &round.why_not {
            Some(why_not) => self.verdict(why_not),
            None => Explanation::new(format!(
                "This round takes {}, and leaves {} marked.",
                plural(
                    count(|fate| matches!(fate, Fate::Killed | Fate::Killable | Fate::Cancelled)),
                    "container"
                ),
                plural(
                    count(|fate| matches!(fate, Fate::Marked { .. } | Fate::NeverDue { .. })),
                    "container"
                )
            )),
        };
        let is_news =
            |why_not: &&WhyNot| round.why_not.as_ref().is_none_or(|first| first.cause != why_not.cause);
        let helped: BTreeSet<_> = round.victims.iter().filter_map(|victim| victim.for_queue).collect();
        let others = round
            .shares
            .iter()
            .filter(|share| !helped.contains(&share.queue))
            .filter_map(|share| share.why_not.as_ref())
            .filter(is_news);
        [first].into_iter().chain(others.take(MOST_ROWS / 20).map(|why_not| self.verdict(why_not))).collect()
    }

    fn share_row(&self, share: &QueueShare) -> Row {
        let mut cells = vec![format!("{}{}", self.queue(share.queue), self.on(share.partition))];
        cells.extend(
            [share.used, share.asked, share.pending, share.guarantee, share.ideal, share.to_take]
                .map(|amount| self.size(amount)),
        );
        if let Some(balanced) =
            share.balanced.filter(|balanced| balanced.memory_mb() != share.ideal.memory_mb())
        {
            cells[5] += &format!(" ({} when balanced)", self.size(balanced));
        }
        (Some(Selection::Queue(self.run.queues[share.queue.index()].path.clone())), cells)
    }

    fn victim_row(&self, round: &Round, victim: &Victim) -> Row {
        let app = &self.run.apps[victim.container.app.index()];
        let dies_at = |at_s: Seconds| {
            self.run.kills_at(at_s).any(|kill| {
                kill.cause == KillCause::Preempted
                    && (kill.app, kill.node) == (victim.container.app, victim.node)
            })
        };
        let fate = match victim.fate {
            Fate::Marked { due_s } if dies_at(due_s) => {
                format!("will be killed at {}", self.run.clock.show(due_s))
            }
            Fate::Marked { due_s } => format!("due at {}, and not killed then", self.run.clock.show(due_s)),
            Fate::NeverDue { forgotten_s } => {
                format!("forgotten at {}, before it is due", self.run.clock.show(forgotten_s))
            }
            Fate::Killed => format!("killed at {}", self.run.clock.show(round.at_s)),
            Fate::Killable | Fate::StillKillable { .. } => {
                "killable: killed when its resources are needed".to_owned()
            }
            Fate::Missed => "not killed: the kill was sent to its old reservation".to_owned(),
            Fate::Cancelled => "reservation cancelled".to_owned(),
            Fate::Spared { forgotten_s } => {
                format!("not picked again; marked until {}", self.run.clock.show(forgotten_s))
            }
            Fate::Observed => "only observed".to_owned(),
        };
        let cells = vec![
            format!("{}{}", app.name, if victim.is_am { " (AM)" } else { "" }),
            self.queue(victim.queue).to_owned(),
            self.run.nodes[victim.node.index()].name.clone(),
            self.size(victim.size),
            self.beneficiary(victim),
            rule_in_words(victim.rule).to_owned(),
            self.run.clock.show(victim.marked_s),
            fate,
        ];
        (Some(Selection::App(app.name.clone())), cells)
    }
}
