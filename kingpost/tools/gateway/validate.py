"""The first stage: the worker has the tool, and the arguments fit it."""

import secrets
from collections.abc import Mapping
from typing import Any

from kingpost.checks import redact
from kingpost.checks.masking import STRUCK
from kingpost.core.errors import ToolError, did_you_mean
from kingpost.core.events import CallEnded, Evaluated
from kingpost.core.jsonish import dumps
from kingpost.core.step_id import NO_STEP
from kingpost.core.tool import Tool
from kingpost.tools.gateway.arguments import Arguments, accept
from kingpost.tools.gateway.call import Call
from kingpost.tools.scope import Scope


def permit(scope: Scope, wanted: Tool | str) -> Tool:
    name, tools = wanted.name if isinstance(wanted, Tool) else str(wanted), scope.worker.toolbox
    if name not in tools or (isinstance(wanted, Tool) and tools[name] is not wanted):
        known = f" Its tools are: {', '.join(list(tools)[:15])}." if tools else ""
        hint = "" if name in tools else did_you_mean(name, tools) or known
        hint = " Add it to the worker's tools=[...]." if isinstance(wanted, Tool) else hint
        raise ToolError(f'Worker "{scope.worker.name}" has no tool "{name[:100]}".{hint}')
    return tools[name]


def accepted(scope: Scope, tool: Tool, args: Mapping[str, Any]) -> Arguments:
    return accept(tool, args, scope.site.vault, lambda: hash_key(scope))


def validate(scope: Scope, tool: Tool, args: Mapping[str, Any], proposed: bool) -> Call:
    arguments, credentials = accepted(scope, tool, args), scope.journal.secrets
    if credentials:
        if STRUCK in dumps(arguments.shown).lower():
            raise ToolError(
                f'An argument of {tool.name} holds "{STRUCK}", where a credential was struck out.'
            )
        if proposed and redact(arguments.shown, credentials) != arguments.shown:
            raise ToolError(f"An argument of {tool.name} holds a credential. Use ctx.credentials.")
    while True:
        key, nth = scope.key("tool", tool.name, arguments.steady)
        call = Call(tool, arguments, key, nth, proposed, given=args)
        # Two calls may look alike, and differ in a secret or in which fields are set.
        earlier = scope.found(CallEnded, call.key)
        if not earlier or earlier.edited or earlier.identity in ("", arguments.identity):
            return call


def hash_key(scope: Scope) -> str:
    """A child has its parent's, so that a family can compare calls that hold secrets."""
    known = scope.recording.tracks[NO_STEP].evaluated.get("hash_key")
    known = known or scope.mode.evaluated(NO_STEP, "hash_key")
    key = scope.journal.record.options.get("hash_key") or secrets.token_hex(16)
    new = Evaluated(name="hash_key", value=key)
    return str((known or scope.journal.note(new)).value)
