//! "Can we drop ten nodes?"

use std::sync::Arc;

use super::search::Tried;
use super::study::{self, Method, Results, Status, lowest};
use crate::scenario::{NodeGroup, Scenario, units};

/// A candidate is the number of nodes that are dropped.
pub struct Remover {
    pub today: Arc<Scenario>,
    pub nodes: u32,
    /// The place of the group that they leave.
    group: usize,
}

#[derive(Default)]
pub struct Removed {
    pub today: Option<Tried>,
    pub without: Option<Tried>,
    /// The most that can go: the goals hold without them, and one more is too many. None if not even today's hold.
    pub most: Option<Tried>,
}

/// The nodes that a group has, or may have by autoscaling.
fn size(group: &NodeGroup) -> u32 {
    group.autoscale.map_or(group.count, |rule| rule.max.max(group.count))
}

impl Remover {
    /// The error says what keeps the question from being asked.
    pub fn new(today: Arc<Scenario>) -> Result<Self, String> {
        study::check(&today, "plan.drop")?;
        let removal = today.plan.as_ref().and_then(|plan| plan.drop.clone()).unwrap_or_default();
        let groups = today.node_groups.iter().enumerate().rev();
        let named = groups.filter(|(_, group)| removal.group.is_empty() || group.name == removal.group);
        let (group, pool) =
            named.max_by_key(|(_, group)| size(group)).ok_or("There are no nodes to drop.")?;
        if removal.nodes > size(pool) {
            let has = units::plural(size(pool), "node");
            return Err(format!(
                "The pool {} has only {has}, so {} cannot be dropped. Enter a smaller number.",
                pool.name, removal.nodes
            ));
        }
        Ok(Self { today, nodes: removal.nodes, group })
    }

    pub fn group(&self) -> &NodeGroup {
        &self.today.node_groups[self.group]
    }

    pub fn removed(&self, results: &mut Results) -> Removed {
        let (without, today) = (results.whole(vec![self.nodes]), results.whole(vec![0]));
        let mut removed = Removed { today, without, most: None };
        if removed.today.is_some() && removed.without.is_some() {
            let all = size(self.group());
            let mut get = |kept: usize| {
                let dropped = all - kept as u32;
                results
                    .get(vec![dropped], dropped != 0 && dropped != self.nodes)
                    .map(|found| (dropped, found))
            };
            let (len, start) = (all as usize + 1, (all - self.nodes) as usize);
            let kept = lowest(len, start, len / 16, &mut |kept| Some(get(kept)?.1.is_met)).flatten();
            removed.most = kept.and_then(get).map(|(dropped, assessment)| Tried {
                candidate: vec![dropped],
                assessment: assessment.clone(),
            });
        }
        removed
    }
}

impl Method for Remover {
    fn scenario(&self, candidate: &[u32]) -> Scenario {
        let mut scenario = Scenario::clone(&self.today);
        let group = &mut scenario.node_groups[self.group];
        let kept = size(group) - candidate[0];
        group.count = group.count.min(kept);
        group
            .autoscale
            .iter_mut()
            .for_each(|rule| (rule.min, rule.max) = (rule.min.min(kept), rule.max.min(kept)));
        let owned = scenario.plan.as_mut().and_then(|plan| plan.owned.get_mut(&group.name));
        owned.into_iter().for_each(|owned| *owned = kept.min(*owned));
        scenario
    }

    fn explore(&self, results: &mut Results) -> Status {
        let Removed { today, without, .. } = self.removed(results);
        let verdict =
            |tried: Tried| if tried.assessment.is_met { "the goals are met" } else { "a goal is missed" };
        let best = without
            .map(|without| format!("Without {}, {}.", units::plural(self.nodes, "node"), verdict(without)))
            .or_else(|| Some(format!("With today's nodes, {}.", verdict(today?))));
        Status { share: (f64::from(results.trials()) / 8.0).min(0.95), best: best.unwrap_or_default() }
    }
}
