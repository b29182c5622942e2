"""The settings of preemption. Its waits are mostly short, so that kills fall within the run."""

from ..scenario import BY_PRIORITY, CS, MONITOR, PREEMPTION
from .draft import Draft

INTRA = PREEMPTION + "intra-queue-preemption."
BALANCING = PREEMPTION + "preemption-to-balance-queue-after-satisfied."


def add_preemption(draft: Draft) -> None:
    if not draft.has("preemption", 0.3):
        return
    draft.set(MONITOR, "true")
    draft.maybe(0.6, PREEMPTION + "monitoring_interval", 700, 1000, 1000, 2000, 2500, 5000)
    draft.maybe(0.85, PREEMPTION + "max_wait_before_kill", 0, 1000, 2000, 3500, 6000)
    draft.maybe(0.7, PREEMPTION + "total_preemption_per_round", 0.05, 0.2, 0.35, 0.5, 1, 1)
    draft.maybe(0.5, PREEMPTION + "max_ignored_over_capacity", 0, 0, 0.02, 0.3, 0.6, 1)
    draft.maybe(0.8, PREEMPTION + "natural_termination_factor", 0.1, 0.5, 0.75, 1, 1, 1)
    if "large" in draft.focus:
        # Room for a large container is made only if one round may take it all.
        draft.set(PREEMPTION + "total_preemption_per_round", 0.3, 0.5, 1)
    switches = {
        "observe-only": (0.01, PREEMPTION + "observe_only"),
        "lazy": (0.1, CS + "lazy-preemption-enabled"),
        "for-reserved": (0.15, PREEMPTION + "select_based_on_reserved_containers"),
        "balancing": (0.15, BALANCING + "enabled"),
        "conservative": (0.5 if draft.has("drf") else 0.05, PREEMPTION + "conservative-drf"),
        "intra": (0.2, INTRA + "enabled"),
        "by-priority": (0.6 if draft.has("queue-priorities") else 0, BY_PRIORITY + "enabled"),
    }
    for trait, (probability, key) in switches.items():
        if draft.has(trait, probability):
            draft.set(key, "true")
    if draft.chance(0.5 if draft.has("large") else 0.1):
        draft.set(PREEMPTION + "additional_res_balance_based_on_reserved_containers", "true")
    if draft.has("balancing"):
        draft.maybe(0.95, BALANCING + "max-wait-before-kill", 0, 2000, 5000, 10000)
    if draft.has("by-priority"):
        draft.maybe(0.95, BY_PRIORITY + "reserved-container-delay-ms", 0, 1000, 4000, 10000)
        draft.maybe(0.4, BY_PRIORITY + "allow-move-reservation", "true")
    if draft.has("intra"):
        add_intra_queue(draft)
    if draft.has("protected", 0.25):
        for queue in draft.root.walk():
            draft.maybe(0.5, queue.key("disable_preemption"), "true", "true", "true", "false")


def add_intra_queue(draft: Draft) -> None:
    draft.maybe(0.7, INTRA + "max-allowable-limit", 0.1, 0.5, 0.5, 1, 1)
    draft.maybe(0.4, INTRA + "minimum-threshold", 0, 0.2, 0.9, 1.2)
    if draft.has("priority-first", 0.2):
        draft.set(INTRA + "preemption-order-policy", "priority_first")
    if draft.has("intra-conservative", 0.4 if draft.has("drf") else 0):
        # This one is on unless it is switched off.
        draft.set(INTRA + "conservative-drf", "false")
    for queue in draft.root.walk():
        draft.maybe(0.05, queue.key("intra-queue-preemption.disable_preemption"), "true")
