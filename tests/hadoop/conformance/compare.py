"""Holds a batch's logs from Headroom against those from Hadoop."""

from collections import Counter
from pathlib import Path
from statistics import median

from . import logs, scenario
from .engines import FAILED, Hadoop, Headroom, log_path, salts
from .features import without_each


def compare(files: list[Path], hadoop: Hadoop, headroom: Headroom, salt_count: int, shown: int) -> bool:
    """Prints a report, and says whether the logs are identical wherever Hadoop agrees with itself."""
    threw, differing = [], []
    # For each scenario on which Hadoop disagrees with itself: how near Headroom comes, and Hadoop itself.
    unsteady: dict[Path, tuple[float, float]] = {}
    for path in files:
        expected = hadoop.cached(path)
        if expected.startswith(FAILED):
            threw.append(path)
            print(f"{path.name}: Hadoop {expected}")
            continue
        actual = headroom.run_file(path)
        others = other_logs(path, hadoop, salt_count, None if actual == expected else actual)
        if any(other != expected for other in others) and not actual.startswith(FAILED):
            nearest = max(logs.likeness(log, actual) for log in (expected, *others))
            unsteady[path] = (nearest, min(logs.likeness(expected, other) for other in others))
        elif actual != expected:
            differing.append(path)
            if len(differing) <= shown:
                difference = logs.first_difference(expected, actual)
                print(f"{path.name} differs first at {difference.time_s} s\n{difference}", flush=True)
    if differing:
        print_suspects(files, differing)
    print(f"\n{len(files)} scenarios")
    print(f"{len(files) - len(threw) - len(differing) - len(unsteady):6} identical")
    print(f"{len(differing):6} differ", *(path.stem for path in differing[:60]))
    print(f"{len(unsteady):6} on which Hadoop disagrees with itself")
    if unsteady:
        print_nearness(list(unsteady.values()))
    print(f"{len(threw):6} on which Hadoop threw")
    return not differing


def other_logs(path: Path, hadoop: Hadoop, salt_count: int, sought: str | None) -> list[str]:
    """Hadoop's logs under other salts: those that are kept, and new ones until `sought` is among them."""
    found: list[str] = []
    for salt in salts(salt_count):
        searching = sought is not None and sought not in found and not sought.startswith(FAILED)
        if searching or log_path(path, salt).exists():
            found.append(hadoop.cached(path, salt))
    return found


def print_nearness(unsteady: list[tuple[float, float]]) -> None:
    apart = [pair for pair in unsteady if pair[0] < 1]
    print(f"{len(unsteady) - len(apart):10} where Headroom's log is one of Hadoop's")
    if apart:
        ours, own = (median(side) for side in zip(*apart, strict=True))
        print(f"{len(apart):10} where it shares a median {ours:.0%} of its lines with the nearest;", end=" ")
        print(f"Hadoop's own logs share {own:.0%}")


def print_suspects(files: list[Path], differing: list[Path]) -> None:
    """Lists the features whose scenarios differ most often."""
    features = {path: without_each(scenario.read(path)).keys() for path in files}
    having = Counter(name for path in files for name in features[path])
    failing = Counter(name for path in differing for name in features[path])
    print("\nScenarios that differ, of those that have a feature:")
    for name in sorted(failing, key=lambda name: -failing[name] / having[name])[:15]:
        print(f"{failing[name]:6} of {having[name]:<5} {name}")
