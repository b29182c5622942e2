//! What might keep a container from being killed for its memory.

use super::lever::{Change, Lever};
use super::requests;
use crate::analysis::why::{Scene, exact_memory};
use crate::nodes::{MemoryKill, MemoryLimit, Role, Settings, key};
use crate::sim::{Kill, KillCause};
use crate::workload::{Part, parts};

/// More memory for the container, a looser limit, or a node that promises no more than it has.
pub fn levers(scene: &Scene, kill: &Kill) -> Vec<Lever> {
    let KillCause::Memory(memory) = kill.cause else { return Vec::new() };
    let mut levers = Vec::from_iter(larger(scene, kill, &memory));
    match memory.limit {
        MemoryLimit::Virtual => {
            let ratio = f64::from(scene.simulation.node_settings(kill.node).memory.virtual_ratio);
            let needed = f64::from(memory.virtual_mb) / f64::from(memory.granted_mb.max(1));
            let looser = Lever::raise(key::VIRTUAL_RATIO, ratio, (needed * 4.0).ceil(), 10);
            levers.insert(0, Lever { lasting: None, ..looser });
            levers.push(Lever::choices(key::VIRTUAL_CHECK, &["false"]));
        }
        MemoryLimit::Machine => levers.insert(0, smaller_offer(scene, kill, &memory)),
        _ => {}
    }
    levers
}

/// Each size above the container's, up to four times what it used.
fn larger(scene: &Scene, kill: &Kill, memory: &MemoryKill) -> Option<Lever> {
    let (scheduler, had_mb) = (scene.scheduler, i64::from(kill.memory_mb));
    let was_killed = |part: &Part| {
        part.uses.is_some()
            && (part.role == Role::Master) == kill.is_master
            && part.granted(scheduler.config()).is_none_or(|size| size.memory_mb() == had_mb)
    };
    let part = parts(scene.entry(kill.app).1).into_iter().find(was_killed)?;
    let allowed_mb = scheduler.maximum_allocation(Some(scene.leaf(kill.app))).memory_mb();
    let most_mb = allowed_mb.min(i64::from(memory.resident_mb).max(had_mb) * 4);
    let step_mb = requests::step_mb(scene);
    let sizes_mb = (had_mb / step_mb + 1..=most_mb / step_mb).map(|steps| steps * step_mb).collect();
    Some(requests::resized(scene, kill.app, part.role, sizes_mb))
}

/// For a node that offers more than its machine has.
fn smaller_offer(scene: &Scene, kill: &Kill, memory: &MemoryKill) -> Lever {
    let index = scene.run.nodes[kill.node.index()].group as usize;
    let group = &scene.scenario.node_groups[index];
    let (title, field, value) = if group.misses_settings {
        let title = format!("give the nodes that join {} its settings", group.name);
        (title, "misses_settings", "false".to_owned())
    } else if Settings::of_group(scene.scenario, group).memory_mb > memory.node_limit_mb {
        let memory_mb = memory.node_limit_mb.saturating_sub(2048).max(memory.node_limit_mb / 2);
        let title = format!("let each node of {} offer {}", group.name, exact_memory(memory_mb.into()));
        (title, "memory_mb", memory_mb.to_string())
    } else {
        return Lever::none();
    };
    Lever::one(Change::of(title, &format!("node_groups[{index}].{field}"), value))
}
