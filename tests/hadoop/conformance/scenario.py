"""The scenario format, as plain JSON values."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

CS = "yarn.scheduler.capacity."
PREEMPTION = "yarn.resourcemanager.monitor.capacity.preemption."
MONITOR = "yarn.resourcemanager.scheduler.monitor.enable"
BY_PRIORITY = CS + "ordering-policy.priority-utilization.underutilized-preemption."


def read(path: Path) -> Json:
    scenario: Json = json.loads(path.read_text(encoding="utf-8"))
    return scenario


def write(path: Path, scenario: Json) -> None:
    path.write_text(json.dumps(scenario, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def stages(scenario: Json) -> Iterator[Json]:
    for app in scenario["apps"]:
        yield from app["stages"]


def requests(scenario: Json) -> Iterator[Json]:
    """Every AM and every stage."""
    yield from (app["am"] for app in scenario["apps"])
    yield from stages(scenario)


def property_sets(scenario: Json) -> Iterator[Json]:
    """The properties at the start, and those of each change."""
    yield scenario["properties"]
    yield from (change["properties"] for change in scenario.get("changes", []))
