//! Preemption at one second, to be drawn: each queue against its share, and the nodes with their marked containers.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::explainer::Explainer;
use super::kill_steps::{KillSteps, is_dying_of};
use super::snapshot::Snapshot;
use crate::analysis::amounts::{amount_of, resource_name};
use crate::analysis::moment::{NodeMap, map_of_nodes};
use crate::analysis::series::{RunView, Scope};
use crate::cluster::{Container, ContainerName, ContainerState, NodeId, PartitionId, QueueId};
use crate::config::Resources;
use crate::scenario::Seconds;
use crate::scheduler::view::{Fate, Round, Rule};

/// A larger cluster shows only the nodes on which something is preempted, and no more of them than this.
const MOST_NODES: usize = 40;
const MOST_QUEUES: usize = 10;
/// Of a queue that preempts within itself.
const MOST_USERS: usize = 6;
/// A killed container is gone from its node within so long.
const DYING_S: Seconds = 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoundPicture {
    pub is_fair: bool,
    /// Memory first, and then each other resource that the scheduler counts and that these queues use or ask for.
    pub resources: Vec<ResourceShares>,
    /// The queues in use that have no bar.
    pub queues_left_out: usize,
    /// In memory.
    pub map: NodeMap,
    /// The live nodes that the map leaves out.
    pub nodes_left_out: usize,
    pub tags: Vec<Tag>,
}

/// The queues' bars in one resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResourceShares {
    /// `memory`, `vcores`, or the name of a custom resource.
    pub name: String,
    pub bars: Vec<ShareBar>,
    /// What the whole length of a bar stands for.
    pub whole: i64,
}

/// A queue, or one of a leaf's users, in one resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShareBar {
    pub name: String,
    /// The queue's path.
    pub queue: String,
    pub used: i64,
    pub pending: i64,
    /// The ideal share in the last round, or the instantaneous fair share. A user has none, and nor has a
    /// resource that a queue's fair share leaves out.
    pub share: Option<i64>,
    /// None under the Fair Scheduler, and for a user.
    pub guarantee: Option<i64>,
    /// What it holds and its share, in words.
    pub figures: String,
}

/// A queue in a partition, with its share and its guarantee.
type Row = (QueueId, PartitionId, Resources, Option<Resources>);

/// What preemption does with one container of the map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tag {
    /// The place of its node in the map, and its own among that node's pieces.
    pub node: usize,
    pub piece: usize,
    pub sign: Sign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sign {
    /// With the seconds until it is due, unless the last round has left it with no kill due.
    Marked { since_s: Seconds, due_in_s: Option<Seconds> },
    /// Lazy preemption kills it when its room is needed.
    Killable,
    /// Its node has yet to report it gone.
    Killed,
    /// It was granted in the room of a killed one.
    Successor,
}

impl Explainer<'_> {
    /// The picture at the end of second `at_s`, with the successors of `steps`. None while the Capacity Scheduler's
    /// preemption is off.
    pub fn round_picture(&mut self, at_s: Seconds, steps: Option<&KillSteps>) -> Option<RoundPicture> {
        let (run, at_s) = (self.run, at_s.min(self.run.until_s));
        let round = if run.is_fair { None } else { Some(self.replay.round_at(at_s)?) };
        let (snapshot, steps) = (self.snapshot(at_s), steps.filter(|steps| steps.phase_at(at_s).is_some()));
        let scheduler = snapshot.scheduler;
        let mut signs = round.as_ref().map_or_else(|| snapshot.fair_signs(), |round| signs_of(round, at_s));
        for &name in steps.iter().flat_map(|steps| &steps.successors) {
            signs.entry(name).or_insert(Sign::Successor);
        }
        let kills = &run.kills[..run.kills.partition_point(|kill| kill.at_s <= at_s)];
        let sign = |container: &Container| match container.state {
            ContainerState::Dying => {
                let mut recent = kills.iter().rev().take_while(|kill| at_s - kill.at_s <= DYING_S);
                recent.any(|kill| is_dying_of(container, kill)).then_some(Sign::Killed)
            }
            _ => signs.get(&container.name()).copied(),
        };
        // A reservation can be marked too. It is drawn in its node's free room, after the containers.
        let signs_on = |node: usize| {
            let state = &scheduler.nodes()[node];
            let reservation = state.reservation.filter(|_| state.free.memory_mb() > 0);
            scheduler
                .held_by_node(NodeId(node as u32))
                .chain(reservation)
                .map(|id| sign(scheduler.container(id)))
        };

        let mut nodes: Vec<usize> =
            (0..run.nodes.len()).filter(|&node| scheduler.nodes()[node].is_live).collect();
        let live = nodes.len();
        if live > MOST_NODES {
            let is_followed = |node: usize| {
                steps.is_some_and(|steps| steps.nodes.binary_search(&NodeId(node as u32)).is_ok())
            };
            nodes.retain(|&node| is_followed(node) || signs_on(node).any(|sign| sign.is_some()));
            nodes.sort_by_key(|&node| !is_followed(node));
            nodes.truncate(MOST_NODES);
        }
        let tags = nodes.iter().enumerate().flat_map(|(place, &node)| {
            signs_on(node)
                .enumerate()
                .filter_map(move |(piece, sign)| Some(Tag { node: place, piece, sign: sign? }))
        });
        let (rows, queues_left_out) = snapshot.queues_to_draw(round.as_ref());
        let counted = 0..run.resource_names.len().min(scheduler.rules().calculator.counted());
        let mut resources = Vec::new();
        for resource in counted {
            let bars = snapshot.share_bars(round.as_ref(), &rows, resource);
            let reach = bars.iter().flat_map(|bar| [Some(bar.used), bar.share, bar.guarantee]).flatten();
            // The partition's size keeps the scale from step to step, but would flatten a few queues among many.
            let sizes = rows.iter().map(|row| scheduler.partition_size(row.1).0[resource]);
            let whole = reach.chain(sizes.filter(|_| queues_left_out == 0)).max().unwrap_or(0);
            let is_in_play = |bar: &ShareBar| bar.share.is_some() && (bar.used > 0 || bar.pending > 0);
            if resource == 0 || bars.iter().any(is_in_play) {
                let name = resource_name(resource, &run.resource_names).to_owned();
                resources.push(ResourceShares { name, bars, whole });
            }
        }
        Some(RoundPicture {
            is_fair: run.is_fair,
            resources,
            queues_left_out,
            tags: tags.collect(),
            nodes_left_out: live - nodes.len(),
            map: map_of_nodes(&RunView::new(run, &Scope::default()), snapshot.simulation, &nodes),
        })
    }
}

fn signs_of(round: &Round, at_s: Seconds) -> BTreeMap<ContainerName, Sign> {
    let signs = round.victims.iter().filter_map(|victim| {
        let marked = |due_in_s| Sign::Marked { since_s: victim.marked_s, due_in_s };
        let sign = match victim.fate {
            Fate::Marked { due_s } => marked(Some(due_s.saturating_sub(at_s))),
            Fate::NeverDue { .. } | Fate::Spared { .. } => marked(None),
            Fate::Killable | Fate::StillKillable { .. } => Sign::Killable,
            Fate::Killed | Fate::Missed | Fate::Cancelled | Fate::Observed => return None,
        };
        Some((victim.container, sign))
    });
    signs.collect()
}

impl Snapshot<'_> {
    fn fair_signs(&self) -> BTreeMap<ContainerName, Sign> {
        let marks = self.scheduler.fair_marks().into_iter().map(|mark| {
            let due_in_s = Some(mark.due_s.saturating_sub(self.at_s()));
            (mark.container, Sign::Marked { since_s: mark.marked_s, due_in_s })
        });
        marks.collect()
    }

    /// The queues in use that matter most, and the number of the others. Parents are among them, since
    /// containers are also taken for a parent that lacks its share.
    fn queues_to_draw(&self, round: Option<&Round>) -> (Vec<Row>, usize) {
        let scheduler = self.scheduler;
        let victims = round.map_or(&[][..], |round| &round.victims[..]);
        let balances = victims.iter().any(|victim| victim.rule == Rule::Balance);
        let mut rows: Vec<Row> = match round {
            Some(round) => Vec::from_iter(round.shares.iter().map(|share| {
                let ideal = share.balanced.filter(|_| balances).unwrap_or(share.ideal);
                (share.queue, share.partition, ideal, Some(share.guarantee))
            })),
            None => Vec::from_iter(scheduler.queue_ids().filter_map(|queue| {
                Some((queue, PartitionId::UNLABELLED, scheduler.fair_shares(queue)?.instantaneous, None))
            })),
        };
        rows.retain(|&(queue, partition, ..)| {
            let usage = scheduler.usage(queue, partition);
            queue != QueueId::ROOT && (usage.used.memory_mb() > 0 || usage.is_asking())
        });
        let in_use = rows.len();
        let leaves = victims.iter().flat_map(|victim| victim.for_queue.into_iter().chain([victim.queue]));
        let involved: BTreeSet<_> = leaves.flat_map(|leaf| scheduler.lineage(leaf)).collect();
        rows.sort_by_key(|&(queue, partition, share, _)| {
            (
                !involved.contains(&queue),
                -(scheduler.usage(queue, partition).used.memory_mb() - share.memory_mb()).abs(),
            )
        });
        rows.truncate(MOST_QUEUES);
        rows.sort_by_cached_key(|row| {
            (row.1, Vec::from_iter(Vec::from_iter(scheduler.lineage(row.0)).into_iter().rev()))
        });
        let left_out = in_use - rows.len();
        (rows, left_out)
    }

    /// A bar for each of `rows`, and for the users of a queue that preempts within itself.
    fn share_bars(&self, round: Option<&Round>, rows: &[Row], resource: usize) -> Vec<ShareBar> {
        let (scheduler, victims) = (self.scheduler, round.map_or(&[][..], |round| &round.victims[..]));
        let words = |amount: i64| amount_of(resource, amount, &self.run.resource_names);
        let kind = if self.run.is_fair { "fair" } else { "ideal" };
        let mut bars = Vec::new();
        for &(queue, partition, share, guarantee) in rows {
            let (usage, path) = (scheduler.usage(queue, partition), &self.run.queues[queue.index()].path);
            let used = usage.used.0[resource];
            // The Fair Scheduler's default policy shares only memory.
            let share =
                Some(share.0[resource]).filter(|&share| share > 0 || resource == 0 || !self.run.is_fair);
            let of_share = share.map_or(String::new(), |share| format!(", {kind} share {}", words(share)));
            bars.push(ShareBar {
                name: format!("{}{}", self.queue(queue), self.on(partition)),
                queue: path.clone(),
                used,
                pending: usage.pending.0[resource],
                share,
                guarantee: guarantee.map(|guarantee| guarantee.0[resource]),
                figures: format!("Holds {}{of_share}", words(used)),
            });
            if victims.iter().any(|victim| {
                (victim.rule, victim.queue, victim.partition) == (Rule::WithinQueue, queue, partition)
            }) {
                let users = scheduler.leaf_usage(queue, partition).users.into_iter().take(MOST_USERS);
                bars.extend(users.map(|(user, used)| ShareBar {
                    name: format!("User {}", self.run.users[user.index()]),
                    queue: path.clone(),
                    used: used.0[resource],
                    figures: format!("Holds {}", words(used.0[resource])),
                    ..ShareBar::default()
                }));
            }
        }
        bars
    }
}
