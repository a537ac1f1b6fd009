"""What a write acts on, and a run's writes by what they act on."""

from collections import defaultdict
from collections.abc import Sequence

from kingpost.checks.arguments import amounts, targets
from kingpost.core.jsonish import Json
from kingpost.core.recording import Write


class Target:
    """The ids in a call's arguments, however they are spelt."""

    def __init__(self, args: Json) -> None:
        self.by_argument: defaultdict[str, set[str]] = defaultdict(set)
        for path, id in targets(args).items():
            self.by_argument[path.partition("[")[0]].add(id)
        self.ids = set[str]().union(*self.by_argument.values())

    def touches(self, other: "Target") -> bool:
        """Whether two calls, of any tools, have an id in common, or one of them has none."""
        return not (self.ids and other.ids and self.ids.isdisjoint(other.ids))

    def overlaps(self, other: "Target") -> bool:
        """Whether two calls of one tool may act on one thing: no argument tells them apart."""
        shared = self.by_argument.keys() & other.by_argument.keys()
        return self.touches(other) and all(
            self.by_argument[name] & other.by_argument[name] for name in shared
        )


def substance(args: Json) -> Json:
    """A payment to the same ids may be the same one, whatever its note or its amount says."""
    return (amounts(args) and targets(args)) or args


class WriteIndex:
    """It reads a write only once a model's call has to be compared with it."""

    def __init__(self) -> None:
        self._by_id: defaultdict[str, list[int]] = defaultdict(list)
        self._read = 0

    def near(self, target: Target, writes: Sequence[Write]) -> list[Write]:
        """Those of a growing list that `target` touches, in order."""
        for place in range(self._read, len(writes)):
            for id in Target(writes[place].intent.whole.args).ids or [""]:
                self._by_id[id].append(place)
        self._read = len(writes)
        if not target.ids:
            return list(writes)
        places = {place for id in ("", *target.ids) for place in self._by_id.get(id, ())}
        return [writes[place] for place in sorted(places)]
