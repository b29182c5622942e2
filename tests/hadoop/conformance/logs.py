"""How two decision logs differ."""

from collections import Counter
from dataclasses import dataclass

from .engines import FAILED

REFUSED = "time_s,event,app,node,memory_mb,vcores\n0,refused,,,,\n"


@dataclass
class Difference:
    """The first second in which two logs differ, with the lines of it that only one has."""

    time_s: int
    only_hadoop: list[str]
    only_headroom: list[str]

    def __str__(self) -> str:
        sides = (("Hadoop  ", self.only_hadoop), ("Headroom", self.only_headroom))
        return "\n".join(f"  {name} {'  '.join(lines[:6]) or '(nothing more)'}" for name, lines in sides)


def ran(log: str) -> bool:
    return log != REFUSED and not log.startswith(FAILED)


def first_difference(hadoop: str, headroom: str) -> Difference:
    if hadoop.startswith(FAILED) or headroom.startswith(FAILED):
        return Difference(0, hadoop.splitlines()[:2], headroom.splitlines()[:2])
    expected, actual = decisions(hadoop), decisions(headroom)
    missing, extra = list((expected - actual).elements()), list((actual - expected).elements())
    if not missing + extra:
        return Difference(0, [], ["the same decisions, but in another order or under another header"])
    time_s = min(map(second, missing + extra))
    return Difference(
        time_s, *([line for line in side if second(line) == time_s] for side in (missing, extra))
    )


def likeness(first: str, other: str) -> float:
    """The part of the longer log's decisions that both have, in the same second and on the same node."""
    ours, theirs = decisions(first), decisions(other)
    return (ours & theirs).total() / max(ours.total(), theirs.total(), 1)


def decisions(log: str) -> Counter[str]:
    return Counter(log.splitlines()[1:])


def second(line: str) -> int:
    return int(line.split(",", 1)[0])
