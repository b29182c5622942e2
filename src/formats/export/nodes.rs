//! What has changed about the nodes since the import.

use std::collections::BTreeSet;

use crate::formats::import::pools::{MEMORY_KEY, VCORES_KEY};
use crate::platform::Platform;
use crate::platform::catalogue::InstanceType;
use crate::scenario::units::plural;
use crate::scenario::{Imported, NodeGroup, Properties, PropertyEdits, Scenario};

/// A key of `yarn-site.xml` that has changed on the nodes of one pool.
pub struct PoolSetting {
    pub pool: String,
    pub key: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Default)]
pub struct NodeChanges {
    pub settings: Vec<PoolSetting>,
    /// The changes that are no settings, such as a number of nodes, each as a sentence.
    pub others: Vec<String>,
    /// Those of the settings that are now the same on every node.
    pub common: PropertyEdits,
}

/// The keys that a pool's NodeManagers have of their own.
pub fn own_settings(pool: &NodeGroup) -> Properties {
    let mut own = pool.properties.clone();
    if pool.memory_mb > 0 {
        own.insert(MEMORY_KEY.to_owned(), pool.memory_mb.to_string());
        own.insert(VCORES_KEY.to_owned(), pool.vcores.to_string());
    }
    let resource = |(name, amount): (&String, &u32)| {
        (format!("yarn.nodemanager.resource-type.{name}"), amount.to_string())
    };
    own.extend(pool.resources.iter().map(resource));
    own
}

pub fn node_changes(scenario: &Scenario) -> NodeChanges {
    let (mut changes, pools) = (NodeChanges::default(), &scenario.node_groups);
    let Some(imported) = &scenario.imported else { return changes };
    let earlier = imported_pools(imported, pools);
    let is_in = |pools: &[NodeGroup], pool: &NodeGroup| pools.iter().any(|other| other.name == pool.name);
    let mut gone: Vec<_> = earlier.iter().filter(|old| !is_in(pools, old)).collect();
    // As many new names as lost ones are taken for renamings.
    let are_renamed = gone.len() == pools.iter().filter(|pool| !is_in(&earlier, pool)).count();
    for pool in pools.iter().filter(|_| !earlier.is_empty()) {
        let same = earlier.iter().find(|old| old.name == pool.name);
        let old = same.or_else(|| (are_renamed && !gone.is_empty()).then(|| gone.remove(0)));
        changes.compare(old, pool, imported, Platform::of(scenario));
    }
    // A pool that was only assumed is not there to be removed.
    if !imported.nodes_assumed {
        changes
            .others
            .extend(gone.iter().map(|old| format!("Remove the pool {}, of {}.", old.name, nodes(old))));
    }
    for PoolSetting { key, after, .. } in &changes.settings {
        if pools.iter().all(|pool| own_settings(pool).get(key) == after.as_ref()) && after.is_some() {
            changes.common.insert(key.clone(), after.clone());
        }
    }
    changes
}

/// A scenario that does not remember its nodes has a lone pool's size among its imported settings.
fn imported_pools(imported: &Imported, pools: &[NodeGroup]) -> Vec<NodeGroup> {
    let stated = |key| imported.properties.get(key)?.trim().parse::<u32>().ok();
    match (pools, stated(MEMORY_KEY)) {
        ([pool], Some(memory_mb)) if imported.node_groups.is_empty() => {
            vec![NodeGroup { memory_mb, vcores: stated(VCORES_KEY).unwrap_or(pool.vcores), ..pool.clone() }]
        }
        _ => imported.node_groups.clone(),
    }
}

impl NodeChanges {
    fn compare(
        &mut self,
        old: Option<&NodeGroup>,
        pool: &NodeGroup,
        imported: &Imported,
        platform: Platform,
    ) {
        let name = &pool.name;
        let mut before = old.map(own_settings).unwrap_or_default();
        let after = own_settings(pool);
        // EMR and Dataproc size a new type of machine by themselves, unless a key says otherwise.
        if imported.origins.one_list && old.is_none_or(|old| old.instance_type != pool.instance_type) {
            let is_left_to_platform = |key: &String| !imported.properties.contains_key(key);
            before.extend(
                platform_sizes(pool, platform).into_iter().filter(|(key, _)| is_left_to_platform(key)),
            );
        }
        for key in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            let (before, after) = (before.get(key).cloned(), after.get(key).cloned());
            if before != after {
                self.settings.push(PoolSetting { pool: name.clone(), key: key.clone(), before, after });
            }
        }
        let Some(old) = old else {
            return self.others.push(format!("Add the pool {name}, of {}.", nodes(pool)));
        };
        if (old.count, &old.instance_type) != (pool.count, &pool.instance_type) {
            self.others.push(match imported.nodes_assumed {
                true => format!(
                    "Give the pool {name} {}, unless it has that many already. The import did not give the real number.",
                    nodes(pool)
                ),
                false => format!("Change the pool {name} from {} to {}.", nodes(old), nodes(pool)),
            });
        }
        if old.label != pool.label {
            let [from, to] = [old, pool].map(|pool| if pool.label.is_empty() { "none" } else { &pool.label });
            self.others.push(format!(
                "Change the label of the nodes of {name} from {from} to {to}, with yarn rmadmin -replaceLabelsOnNode."
            ));
        }
        let spot_percent = |pool: &NodeGroup| pool.spot.map_or(0.0, |spot| (spot.share * 100.0).round());
        if spot_percent(old) != spot_percent(pool) {
            let (from, to) = (spot_percent(old), spot_percent(pool));
            self.others.push(format!("Change the spot nodes of {name} from {from}% to {to}%."));
        }
        let limits = |pool: &NodeGroup| {
            pool.autoscale.map_or("none".to_owned(), |rule| format!("{} to {} nodes", rule.min, rule.max))
        };
        if limits(old) != limits(pool) {
            self.others.push(format!(
                "Change the autoscaling of {name} from {} to {}.",
                limits(old),
                limits(pool)
            ));
        }
    }
}

fn platform_sizes(pool: &NodeGroup, platform: Platform) -> Properties {
    InstanceType::of(pool).map(|known| own_settings(&known.group("", 0, platform))).unwrap_or_default()
}

fn nodes(pool: &NodeGroup) -> String {
    match &pool.instance_type {
        Some(instance_type) => format!("{} {instance_type}", pool.count),
        None => plural(pool.count, "node"),
    }
}
