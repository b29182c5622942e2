//! The clusters that a plan allows, set out in lines from small to large, for searches that cannot afford to run them all.

use std::sync::Arc;

use super::space::{Candidate, Space};
use crate::nodes::Settings;
use crate::scenario::{NodeGroup, Plan, Problem, Scenario, limits};

const MOST_LINES: usize = 8;
/// Where the plan gives no counts, a group may have this many times the nodes that would keep step with the work.
const ROOM: f64 = 4.0;

pub struct Clusters {
    pub(super) space: Space,
    /// The first grows all groups in today's proportions. Each other grows one group, of one type.
    pub(super) lines: Vec<Vec<Candidate>>,
    /// What today's nodes cost, in the unit of [`Space::least_micros`].
    pub(super) today_micros: u64,
    /// Without prices, the cluster with the least memory counts as the cheapest.
    is_priced: bool,
    plan: Option<Plan>,
}

/// Whether a plan lets the number of any nodes vary.
pub fn varies_counts(plan: &Plan) -> bool {
    plan.counts.len() + plan.autoscale_min.len() + plan.autoscale_max.len() > 0
}

impl Clusters {
    /// `growth` is the most that the work is multiplied by.
    pub fn new(today: &Scenario, growth: f64) -> Result<Self, String> {
        let mut scenario = today.clone();
        let has_types = today.plan.as_ref().is_some_and(|plan| !plan.instance_types.is_empty());
        let is_priced = has_types || today.node_groups.iter().any(|group| group.price_per_hour.is_some());
        for group in scenario.node_groups.iter_mut().filter(|_| !is_priced) {
            group.price_per_hour = Some(f64::from(Settings::of_group(today, group).memory_mb) / 1e6);
        }
        let of_today = scenario.node_groups.iter().map(|group| super::cost::least_per_hour(&scenario, group));
        let today_micros = super::cost::micros(of_today.sum());
        let (groups, plan) = (&scenario.node_groups, scenario.plan.get_or_insert_default());
        if !varies_counts(plan) {
            let limit = (limits::NODES / 2 / groups.len().max(1) as u32).max(1);
            for group in groups.iter().filter(|group| group.price_per_hour.is_some() || has_types) {
                let most = ((f64::from(group.slots()) * growth.max(1.0) * ROOM) as u32).max(8).min(limit);
                let most = most.max(group.slots());
                match group.autoscale {
                    Some(rule) => {
                        plan.autoscale_max.insert(group.name.clone(), [rule.min.max(group.count), most])
                    }
                    None => plan.counts.insert(group.name.clone(), [0, most]),
                };
            }
        }
        let space = Space::new(Arc::new(scenario)).map_err(|problems| {
            problems
                .into_iter()
                .find(Problem::stops_run)
                .map(|problem| problem.to_string())
                .unwrap_or_default()
        })?;
        Ok(Self {
            lines: lines(&space, &today.node_groups),
            space,
            today_micros,
            is_priced,
            plan: today.plan.clone(),
        })
    }

    pub fn scenario(&self, candidate: &[u32]) -> Scenario {
        let mut scenario = Scenario { plan: self.plan.clone(), ..self.space.scenario(candidate) };
        scenario
            .node_groups
            .iter_mut()
            .filter(|_| !self.is_priced)
            .for_each(|group| group.price_per_hour = None);
        scenario
    }

    /// A candidate's groups. They have a price even where today's have none.
    pub fn groups(&self, candidate: &[u32]) -> impl Iterator<Item = &NodeGroup> {
        let places = (0..self.space.groups()).zip(candidate);
        places.filter_map(|(group, &place)| self.space.choices(group).nth(place as usize))
    }

    /// The first place in a line that costs at least so much, or its length.
    pub(super) fn place(&self, line: usize, micros: u64) -> usize {
        self.lines[line].partition_point(|candidate| self.space.least_micros(candidate) < micros)
    }

    /// Such as "0 to 240 worker nodes".
    pub fn describe(&self) -> String {
        describe_nodes(&self.space)
    }
}

fn describe_nodes(space: &Space) -> String {
    let range = |group: usize| {
        let counts = || space.choices(group).map(NodeGroup::slots);
        let (fewest, most, name) = (counts().min()?, counts().max()?, &space.choices(group).next()?.name);
        (fewest < most).then(|| format!("{fewest} to {most} {name} nodes"))
    };
    let ranges: Vec<_> = (0..space.groups()).filter_map(range).collect();
    if ranges.is_empty() { "today's number of nodes".to_owned() } else { ranges.join(" and ") }
}

/// What a search's answer is proved among, in a sentence.
pub fn describe_candidates(space: &Space) -> String {
    let plan = space.plan();
    let others = [
        (plan.instance_types.is_empty(), "instance types"),
        (plan.autoscale_min.is_empty(), "minimums"),
        (plan.spot_shares.is_empty(), "spot shares"),
        (plan.properties.is_empty(), "settings"),
        (plan.executors.is_empty(), "executors"),
    ];
    let others: Vec<_> = others.into_iter().filter(|other| !other.0).map(|other| other.1).collect();
    let others =
        if others.is_empty() { String::new() } else { format!(", with the plan's {}", others.join(", ")) };
    format!("The candidates have {}{others}.", describe_nodes(space))
}

fn lines(space: &Space, today: &[NodeGroup]) -> Vec<Vec<Candidate>> {
    let kinds: Vec<_> = (0..space.groups()).map(|group| by_kind(space, group, &today[group])).collect();
    let lowest: Candidate =
        (0..space.sizes.len()).map(|axis| kinds.get(axis).map_or(0, |kinds| kinds[0][0].0)).collect();
    let (mut together, mut steps, mut next) = (vec![lowest.clone()], vec![0; kinds.len()], lowest.clone());
    loop {
        // The group that is furthest behind today's proportions gets the next node.
        let share = |group: usize| {
            let &(_, nodes) = kinds[group][0].get(steps[group] + 1)?;
            Some((f64::from(nodes) / f64::from(today[group].slots()).max(1e-3), group))
        };
        let Some((_, group)) =
            (0..kinds.len()).filter_map(share).min_by(|left, right| left.0.total_cmp(&right.0))
        else {
            break;
        };
        steps[group] += 1;
        next[group] = kinds[group][0][steps[group]].0;
        together.push(next.clone());
    }
    let mut lines = vec![together];
    for (group, choices) in
        kinds.iter().enumerate().flat_map(|(group, kinds)| kinds.iter().map(move |kind| (group, kind)))
    {
        let with = |&(place, _): &(u32, u32)| {
            let mut candidate = lowest.clone();
            candidate[group] = place;
            candidate
        };
        let line: Vec<_> = choices.iter().map(with).collect();
        if line.len() > 1 && lines.len() < MOST_LINES && !lines.contains(&line) {
            lines.push(line);
        }
    }
    let has_nodes = |candidate: &Candidate| {
        (0..space.groups()).any(|group| {
            space.choices(group).nth(candidate[group] as usize).is_some_and(|choice| choice.slots() > 0)
        })
    };
    for line in &mut lines {
        line.drain(..line.iter().take_while(|candidate| !has_nodes(candidate)).count());
    }
    lines
}

/// A group's choices by their type and share of spot nodes, today's first. Each is its place and its nodes.
fn by_kind(space: &Space, group: usize, today: &NodeGroup) -> Vec<Vec<(u32, u32)>> {
    let kind = |group: &NodeGroup| (group.instance_type.clone(), group.spot.map(|spot| spot.share.to_bits()));
    let (mut kinds, mut empty) = (Vec::<(_, Vec<_>)>::new(), Vec::new());
    for (place, choice) in (0..).zip(space.choices(group)) {
        if choice.slots() == 0 {
            empty.push((place, 0));
        } else if let Some((_, choices)) = kinds.iter_mut().find(|known| known.0 == kind(choice)) {
            choices.push((place, choice.slots()));
        } else {
            kinds.push((kind(choice), vec![(place, choice.slots())]));
        }
    }
    if kinds.is_empty() {
        return vec![empty];
    }
    kinds.sort_by_key(|known| known.0 != kind(today));
    kinds.into_iter().map(|(_, choices)| [&empty[..], &choices].concat()).collect()
}
