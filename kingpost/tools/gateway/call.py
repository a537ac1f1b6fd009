"""`Call`: a validated call, whose arguments have one value wherever it goes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from kingpost.checks.masking import redact
from kingpost.core import events as e
from kingpost.core.exact_values import Unavailable, secret_text
from kingpost.core.jsonish import Json
from kingpost.core.run import show_call
from kingpost.core.tool import Hook, Tool, wanted
from kingpost.tools.gateway.arguments import Arguments, stored
from kingpost.tools.scope import Scope
from kingpost.tools.step_view import Role

C = TypeVar("C", bound=e.OfCall)


@dataclass(frozen=True, slots=True)
class Call:
    """`key` is its place in the attempt, and `nth` counts the like calls before it there.
    `proposed` says that a model chose it, and `subject` names its request to a person, if any."""

    tool: Tool
    arguments: Arguments
    key: str
    nth: int = 0
    proposed: bool = False
    edited: bool = False
    subject: str = ""
    given: Mapping[str, Any] = field(default_factory=dict)
    """The arguments before validation."""
    was: Json | None = None
    """The arguments with which other code made or proposed this same call."""
    asked_as: str = ""
    """The subject of that code's request about it."""

    @classmethod
    def of(cls, tool: Tool, intent: e.Intent) -> "Call":
        """The call behind a stored intent. It raises `Unavailable` if that cannot be known."""
        intent = intent.whole
        arguments = stored(tool, intent.args, intent.exact, intent.identity)
        return cls(tool, arguments, intent.key, edited=intent.edited, subject=intent.subject)

    @property
    def args(self) -> Json:
        return self.arguments.shown

    def __str__(self) -> str:
        return show_call(self.tool.name, self.args)[:500]

    def is_same(self, args: Json | None, identity: str) -> bool:
        """Whether a stored call of the same tool is this one."""
        if args is not None and args == self.was:
            return True
        if identity:
            return identity == self.arguments.identity
        # Format 1 has only the arguments, to which the tool may have added since.
        steady = self.arguments.steady
        return args == {
            k: v for k, v in steady.items() if k in (args or ()) or k in (self.given or steady)
        }

    def values(self, scope: Scope, hook: Hook | None = None) -> dict[str, Any]:
        """A new copy of the arguments, or of those that a hook names, as the tool takes them."""
        exact, gained = self.arguments.exact, self.tool.parameters.defaults(self.arguments.exact)
        if hook is not None:
            exact, gained = wanted(hook, exact), wanted(hook, gained)
        try:
            return gained | {
                n: self.tool.parameters.codec.thaw(v, scope.site.vault.values.get)
                for n, v in exact.items()
            }
        except Unavailable as error:
            raise Unavailable(f"{self} cannot be put together again. {error}") from None

    def scrub(self, scope: Scope, text: str) -> str:
        """An error's text without any secret argument that it quotes."""
        secrets: list[str] = []

        def held(hash: str) -> str:
            secrets.append(secret_text(scope.site.vault.values.get(hash)))
            return hash

        with suppress(Unavailable):
            self.tool.parameters.codec.thaw(list(self.arguments.exact.values()), held)
        return str(redact(text, secrets))

    async def hook(self, scope: Scope, hook: Hook, role: Role = "rule", **extra: Any) -> Any:
        """Call one of the tool's rules with whichever values it names. `key` is given to `ctx`."""
        await scope.prepare_deps()
        ctx = scope.context.lent_to(role, extra.pop("key", ""))
        values = self.values(scope, hook)
        return await scope.run(hook, **wanted(hook, values, ctx=ctx, **extra))

    def event(self, kind: type[C], **fields: Any) -> C:
        about = {"identity": self.arguments.identity, "edited": self.edited, **fields}
        return kind(
            key=self.key, tool=self.tool.name, args=self.args, subject=self.subject, **about
        )
