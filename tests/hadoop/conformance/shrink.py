"""Makes a scenario on which Headroom and Hadoop differ as small as it can be."""

import copy
from collections.abc import Callable, Iterator
from typing import Any

from . import logs
from .engines import FAILED, Hadoop, Headroom, salts
from .scenario import Json

# The way from the top of a scenario to one of its values.
Place = tuple[str | int, ...]
# A place and its new value; None removes it.
Cut = tuple[Place, int | None]

OPTIONAL = {
    *("shared_labels", "changes", "resources", "label", "racks", "join_s", "leave_s", "priority"),
    *("lifetime_s", "repeat", "locality", "nodes", "strict", "vcores"),
}


def shrink(scenario: Json, hadoop: Hadoop, headroom: Headroom) -> tuple[Json, logs.Difference]:
    """Keeps each cut after which the logs still differ and Hadoop still agrees with itself."""
    expected, actual = hadoop.run(scenario), headroom.run(scenario)
    if expected == actual:
        raise SystemExit("the logs are identical, so there is nothing to shrink")
    kind = (logs.ran(expected), logs.ran(actual))
    difference = logs.first_difference(expected, actual)

    def attempt(candidate: Json) -> bool:
        nonlocal scenario, difference
        # Headroom goes first, being cheap. A cut must not turn one fault into another.
        actual = headroom.run(candidate)
        if logs.ran(actual) != kind[1]:
            return False
        expected = hadoop.run(candidate)
        if expected == actual or expected.startswith(FAILED) or logs.ran(expected) != kind[0]:
            return False
        if any(hadoop.run(candidate, salt) != expected for salt in salts(2)):
            return False
        scenario, difference = candidate, logs.first_difference(expected, actual)
        if not actual.startswith(FAILED):
            scenario["duration_s"] = difference.time_s
        return True

    attempt(scenario | {"duration_s": difference.time_s})
    while sweep(lambda: scenario, attempt):
        pass
    return scenario, difference


def sweep(current: Callable[[], Json], attempt: Callable[[Json], bool]) -> bool:
    """Tries each cut once, and says whether any held."""
    held = False
    for stage in (removals, reductions):
        gone: Place | None = None
        for cut in list(stage(current(), ())):
            if gone and cut[0][: len(gone)] == gone:
                continue
            candidate = after(current(), cut)
            if candidate is not None and attempt(candidate):
                held, gone = True, cut[0]
    return held


def children(value: object) -> list[tuple[Any, Any]]:
    """Last first, so that removing an item does not move those still to be tried."""
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return list(items)[::-1]


def removals(value: object, place: Place) -> Iterator[Cut]:
    for key, child in children(value):
        if isinstance(key, int) or key in OPTIONAL or place[-1:] == ("properties",):
            yield (*place, key), None
        yield from removals(child, (*place, key))


def reductions(value: object, place: Place) -> Iterator[Cut]:
    for key, child in children(value):
        if key in ("count", "submit_s") and child > 1:
            yield from (((*place, key), smaller) for smaller in sorted({child - 1, child // 2, 1}))
        yield from reductions(child, (*place, key))


def after(scenario: Json, cut: Cut) -> Json | None:
    """The scenario after a cut, or None if an earlier cut has made this one pointless."""
    (*path, last), smaller = cut
    candidate = copy.deepcopy(scenario)
    owner: Any = candidate
    try:
        for key in path:
            owner = owner[key]
        if smaller is None:
            del owner[last]
        elif smaller < owner[last]:
            owner[last] = smaller
    except LookupError:
        return None
    return candidate if candidate != scenario else None
