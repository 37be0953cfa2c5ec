"""Put together counts that are kept for each machine."""

from epl_run.model import Tally


def highest(one: Tally, other: Tally) -> Tally:
    """Return for each machine the higher of its two counts."""
    machines = sorted(one.keys() | other.keys())
    return {machine: max(one.get(machine, 0), other.get(machine, 0)) for machine in machines}


def relabelled(tally: Tally, old_uid: str, new_uid: str) -> Tally:
    """A count made under another uid is `machine@uid`, so it is the same count by whatever way it arrives."""
    result = {}
    for label, count in tally.items():
        if "@" not in label:
            label = f"{label}@{old_uid}"
        result[label.removesuffix(f"@{new_uid}")] = count
    return result
