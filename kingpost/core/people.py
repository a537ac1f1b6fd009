"""Who may approve a request, and when two names are one person."""

from collections.abc import Collection, Iterable
from unicodedata import category, normalize

from kingpost.core.errors import KingpostError, NotAllowed
from kingpost.core.jsonish import Json
from kingpost.core.run import Approval
from kingpost.core.task import MAX_NAME


def named(by: str) -> str:
    if not (isinstance(by, str) and by.strip() and len(by) <= MAX_NAME and "\0" not in by):
        raise KingpostError(f"Say who decides, with by= and a name of up to {MAX_NAME} characters.")
    return by


def is_among(name: str, names: Iterable[str | None]) -> bool:
    """Case, width, spaces and invisible characters do not make another person."""

    def folded(name: str) -> list[str]:
        seen = "".join(letter for letter in name if category(letter) != "Cf")
        return normalize("NFKC", seen).casefold().split()

    return any(other and folded(other) == folded(name) for other in names)


def check_may_approve(
    request: Approval, by: str, groups: Collection[str], user: str | None, options: Json
) -> None:
    """`user` is whom the run is for. Whoever submitted it is left out too if they are a model, or
    the tool names its approvers. Otherwise one operator can still work alone."""
    strict = request.approvers > 1 or request.group is not None or "proposed" in options
    if is_among(by, [user, options.get("by") if strict else None]):
        raise NotAllowed(f'{by} asked for run "{request.run}", so someone else has to decide this.')
    if request.group is not None and request.group not in groups:
        raise NotAllowed(
            f'Only the group "{request.group}" may decide this, and {by} is not in it. '
            f"A token made with --group {request.group} is."
        )
