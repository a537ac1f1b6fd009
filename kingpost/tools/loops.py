"""Notices a model that is going round in circles."""

from collections import Counter

from kingpost.core.events import CallEnded
from kingpost.core.jsonish import digest


class LoopWatch:
    """Knows A-A-A, A-B-A-B, and one tool failing twice in a row."""

    def __init__(self) -> None:
        self._calls: list[str] = []
        self._failures: Counter[str] = Counter()

    def see(self, ended: CallEnded, polling: bool) -> str:
        """What the loop is, if this call completes one."""
        tool = ended.tool
        self._failures[tool] = 0 if ended.status == "ok" else self._failures[tool] + 1
        if self._failures[tool] >= 2:
            return f"{tool} failed {self._failures[tool]} times in a row"
        if polling:
            return ""
        calls = self._calls = [*self._calls[-3:], digest(tool, ended.args)]
        if calls[-3:] == [calls[-1]] * 3:
            return f"{tool} was called three times with the same arguments"
        if len(calls) == 4 and calls[:2] == calls[2:]:
            return f"{tool} and the call before it were both repeated"
        return ""
