"""Nodes, their labels, racks and custom resources."""

from ..scenario import Json
from .draft import Draft

GPU = "yarn.io/gpu"


def add_nodes(draft: Draft) -> None:
    labels = draft.sample(["fast", "SSD", "core_2"], draft.pick(1, 1, 2)) if draft.has("labels", 0.12) else []
    names = draft.sample(["worker", "big", "m4.xl", "spot-a", "N"], len(labels) + draft.pick(1, 2, 2, 3))
    draft.groups = [group(draft, name, 4 if len(names) > 2 else 6) for name in names]
    if "large" in draft.focus:
        draft.groups[0]["count"] += 2
    elif len(names) < 3:
        draft.groups[0]["count"] += 1
    for labelled, label in zip(draft.groups[1:], labels, strict=False):
        labelled["label"] = label
    if labels and draft.has("shared-labels", 0.3):
        draft.shared_labels = labels[: draft.randint(1, len(labels))]
    for later in draft.groups[1:]:
        come_and_go(draft, later)
    if draft.chance(0.03):
        come_and_go(draft, draft.groups[0])
    if draft.has("gpus", 0.06):
        add_custom_resources(draft)
    draft.shuffle(draft.groups)


def group(draft: Draft, name: str, most: int) -> Json:
    memory_mb = draft.pick(4096, 6144, 8192, 8192, 10240, 14336, 16384, draft.randint(4500, 15000))
    nodes: Json = {
        "name": name,
        "count": draft.randint(1, most),
        "memory_mb": memory_mb,
        "vcores": draft.pick(5, 6, 8) if draft.has("core-bound") else draft.pick(3, 4, 6, 8, 8, 8, 12, 16),
    }
    if draft.has("racks", 0.1) and draft.chance(0.9):
        nodes["racks"] = draft.sample(["r1", "r2", "r3", "east-7"], draft.randint(1, 3))
    return nodes


def come_and_go(draft: Draft, nodes: Json) -> None:
    if draft.chance(0.2):
        nodes["join_s"] = draft.randint(1, draft.duration_s // 2)
    if draft.chance(0.2):
        nodes["leave_s"] = draft.randint(nodes.get("join_s", 0) + 5, draft.duration_s - 5)


def add_custom_resources(draft: Draft) -> None:
    types = [GPU, "licence"] if draft.chance(0.25) else [GPU]
    draft.set("yarn.resource-types", ",".join(types))
    draft.maybe(0.2, f"yarn.resource-types.{GPU}.maximum-allocation", 1, 2, 4)
    for index, nodes in enumerate(draft.groups):
        if index == 0 or draft.chance(0.5):
            nodes["resources"] = {name: draft.pick(2, 2, 3, 4, 8) for name in types}
