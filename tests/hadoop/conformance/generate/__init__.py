"""Small, contended scenarios from a seed.

Each seed has a focus: the traits without which one rare rule seldom decides anything. All other
traits come by chance, so that rules also meet in ways that nobody thought of.
"""

from ..scenario import Json
from . import changes, cluster, placement, preemption, queues, settings, workload
from .draft import Draft

FOCUSES = (
    "",
    "preemption drf",
    "preemption intra user-limits crowded",
    "preemption intra priority-first app-priorities crowded",
    "preemption for-reserved large",
    "preemption balancing",
    "preemption lazy",
    "preemption observe-only",
    "preemption drf conservative core-bound",
    "preemption intra user-limits drf intra-conservative core-bound crowded",
    "preemption by-priority queue-priorities large",
    "fair size-weight crowded user-weights user-limits",
    "labels",
    "labels shared-labels",
    "gpus drf",
    "legacy-mappings acls",
    "json-mappings flexible-queues",
    "managed-queues legacy-mappings",
    "racks locality",
    "changes stopped",
    "absolute lifetimes",
    "mixed app-limits",
    "weights large",
    "preemption protected",
    "preemption labels",
    "preemption for-reserved large weights",
    "preemption by-priority queue-priorities large bursts",
    "preemption intra priority-first app-priorities crowded user-limits",
    "preemption intra user-limits drf intra-conservative core-bound crowded fair",
)


def generate(seed: int) -> Json:
    draft = Draft(seed, FOCUSES[seed % len(FOCUSES)].split())
    cluster.add_nodes(draft)
    queues.add_tree(draft)
    settings.add_scheduler_settings(draft)
    placement.add_placement(draft)
    preemption.add_preemption(draft)
    apps = workload.apps(draft)
    refreshes = changes.changes(draft)
    if draft.chance(0.02):
        draft.properties.update(changes.mistake(draft))
    scenario: Json = {
        "version": 1,
        "duration_s": draft.duration_s,
        "properties": draft.properties,
        "node_groups": draft.groups,
        "apps": apps,
    }
    optional = {"shared_labels": draft.shared_labels, "changes": refreshes}
    return scenario | {field: value for field, value in optional.items() if value}
