"""Sees to it that a write which was sent back is made after all, or that a person hears of it."""

from collections.abc import Collection, Sequence

from kingpost.checks.arguments import amounts, id_key, targets
from kingpost.checks.walking import leaves
from kingpost.core.events import CallEnded, CheckFailed
from kingpost.core.jsonish import Json
from kingpost.core.run import show_call
from kingpost.runtime.agent.must_call import Nudge
from kingpost.runtime.agent.toolset import Toolset
from kingpost.tools.scope import Scope

_Calls = Sequence[tuple[str, Json | str]]


def being_read(replies: Sequence[_Calls], reads: Collection[str]) -> set[str]:
    """The ids that the last reply looks up for the first time, beside other calls."""
    if not replies or len(replies[-1]) < 2:
        return set()
    seen = [call for reply in replies[:-1] for call in reply]
    new = (args for name, args in replies[-1] if name in reads and (name, args) not in seen)
    return {id_key(leaf) for args in new for _, leaf, _ in leaves(args)}


class SentBackWrites:
    """The writes that a model proposed, was refused, and has not yet put right."""

    def __init__(self, scope: Scope, toolset: Toolset | None) -> None:
        self._scope, self._toolset = scope, toolset
        self._open: list[CallEnded] = []
        self._replies: list[_Calls] = []
        self._made_to_look = self._reminded = False

    def begin_reply(self, calls: _Calls) -> None:
        """Tell the gateway which ids a reply looks up, whose results the model has yet to see."""
        self._replies.append(calls)
        self._scope.being_read = being_read(self._replies, self._scope.worker.reads)

    def see(self, ended: CallEnded) -> None:
        tool = self._scope.worker.toolbox.get(ended.tool)
        if self._toolset is None or tool is None or not tool.writes:
            return
        self._open = [earlier for earlier in self._open if not _replaces(ended, earlier)]
        # A call that was well formed and broke a `require` rule has had its answer.
        if ended.status == "invalid" and (ended.ungrounded or not ended.identity):
            self._open.append(ended)

    def look_up(self) -> Sequence[str]:
        """The reads of which the model has to call one, if it guessed an amount and has not looked.
        A model that lacks the id is not forced, since it would guess that too."""
        scope, toolset = self._scope, self._toolset
        guessed = any(ended.disputed and _sure_targets(ended) for ended in self._open)
        if toolset is None or self._made_to_look or scope.succeeded or not guessed:
            return ()
        self._made_to_look = True
        return [name for name in toolset.names if name in scope.worker.reads]

    def reminder(self) -> Nudge | None:
        """What to tell a model, once, that answers with a write undone. The write is never forced:
        the record may have shown that it should not be made."""
        if self._toolset is None or not self._open or self._reminded:
            return None
        self._reminded, name = True, self._toolset.alias(self._open[0].tool)
        self._scope.note_once(CheckFailed(check="sent_back", problems=[self._open[0].tool]))
        text = f"{name} was not run, so nothing has been done. {self._open[0].error[:500]}"
        return Nudge(f"{text} If it is due, call {name} now. If not, say why not.", ())

    def undone(self, answer: str) -> str:
        """Why a person has to see this answer. A question in a conversation goes to the user."""
        asks = self._scope.journal.record.session and answer.rstrip().endswith(("?", "？"))
        if not self._open or asks:
            return ""
        first = self._open[0]
        call = show_call(first.tool, first.args)[:300]
        return f"{call} was sent back, and the model did not put it right. {first.error[:500]}"


def _sure_targets(ended: CallEnded) -> set[str]:
    """The targets of a write that was sent back, unless something but an amount was at fault."""
    sums = {path.partition("[")[0] for path in amounts(ended.args)}
    sure = ended.identity and all(path in sums for path, _ in ended.disputed)
    return set(targets(ended.args).values()) if sure else set()


def _replaces(ended: CallEnded, earlier: CallEnded) -> bool:
    """Whether a write takes the place of one that was sent back."""
    known, now = _sure_targets(earlier), set(targets(ended.args).values())
    return bool(now) and (known <= now or now <= known) if known else ended.tool == earlier.tool
