"""The ledger: what really happened in a schedule, written by everyone but Kingpost.

It is a file of JSON lines, so it outlives the processes that are killed.
"""

import json
import re
from pathlib import Path


class Ledger:
    def __init__(self, path):
        self.path = Path(path)

    def add(self, kind, /, **facts):
        with self.path.open("ab", buffering=0) as file:
            file.write(json.dumps({"kind": kind, **facts}).encode() + b"\n")

    def read(self):
        lines = self.path.read_bytes().splitlines()
        return Entries({**json.loads(line), "at": at} for at, line in enumerate(lines))


class Entries(list):
    """Entries in the order in which they happened. Each knows its place, as `at`."""

    def of(self, *kinds, **facts):
        return Entries(
            entry
            for entry in self
            if (not kinds or entry["kind"] in kinds)
            and all(entry.get(name) == value for name, value in facts.items())
        )

    def before(self, entry):
        return Entries(earlier for earlier in self if earlier["at"] < entry["at"])

    def after(self, entry):
        return Entries(later for later in self if later["at"] > entry["at"])

    def effects(self, **facts):
        """The calls that changed the world."""
        return self.of("call", changed=True, **facts)

    def standing(self, **facts):
        """The effects that have not been undone."""
        undone = {undo["receipt"] for undo in self.of("undo", changed=True)}
        return Entries(e for e in self.effects(**facts) if e["receipt"] not in undone)

    def decisions(self, **facts):
        """What people decided, less what Kingpost refused to take."""
        refused = {entry["move"] for entry in self.of("refused")}
        return Entries(d for d in self.of("decision", **facts) if d["move"] not in refused)

    def runs(self):
        """Each run as it was last seen, by its name."""
        return {seen["run"]: seen for seen in self.of("seen")}


def order_id(number):
    return f"KW-{41000 + number}"


def order_number(spelling):
    """The service takes an id however it is spelled."""
    return int(re.sub(r"\D", "", spelling)) - 41000


def total(number):
    """What an order cost, in cents. Those with odd numbers are large."""
    return (7000 if number % 2 else 1200) + 10 * (number % 97)


LARGE = 5000
