"""Finds a team: a bundled one by name, or a file that defines `team` or `build(**settings)`."""

import inspect
import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from kingpost.core.errors import KingpostError, did_you_mean

if TYPE_CHECKING:
    from kingpost.team import Team

_CREDENTIAL = re.compile(r"key|token|secret|passw|credential|auth|dsn", re.IGNORECASE)


def bundled() -> dict[str, Path]:
    """The folder of each bundled team."""
    return {
        file.parent.name: file.parent for file in sorted(Path(__file__).parent.glob("*/team.py"))
    }


def team_file(name: str | os.PathLike[str]) -> Path:
    """The Python file behind a bundled team's name, a file's path or a folder's."""
    teams, path = bundled(), Path(name)
    file = teams[name] if isinstance(name, str) and name in teams else path
    file = file / "team.py" if file.is_dir() else file
    if not file.is_file() or file.suffix != ".py":
        hint = did_you_mean(str(name), teams) or f" The bundled teams are: {', '.join(teams)}."
        raise KingpostError(f'"{name}" is neither a bundled team nor a Python file.{hint}')
    return file.resolve()


def load_team(
    name: str | os.PathLike[str],
    settings: Mapping[str, str] | None = None,
    *,
    db: str | os.PathLike[str] | None = None,
    temporal: str | None = None,
) -> "Team":
    """Build a team with `settings`. `db` and `temporal` override its own."""
    from kingpost.team import Team

    module, settings = _module(team_file(name)), dict(settings or {})
    build, team = getattr(module, "build", None), getattr(module, "team", None)
    if guards := sys.modules.get("kingpost.langchain.middleware"):
        team = team or guards.team_among(vars(module).values())
    if callable(build) and (settings or not isinstance(team, Team)):
        signature = inspect.signature(build)
        try:
            signature.bind(**settings)
        except TypeError as error:
            known = ", ".join(signature.parameters) or "none"
            raise KingpostError(f"{name} {error}. Its settings are: {known}.") from None
        team = build(**settings)
    elif settings:
        raise KingpostError(
            f"{name} takes no settings, since it does not define build(**settings)."
        )
    if not isinstance(team, Team):
        raise KingpostError(
            f"{name} must define `team`, a `build` that returns a Team, or one agent with a guard."
        )
    if db is not None or temporal is not None:
        team.relocate(db=db, temporal=temporal)
    team.remember_settings({key: _remembered(key, str(value)) for key, value in settings.items()})
    return team


def _remembered(key: str, value: str) -> str | None:
    """A setting as it will mean the same from any folder, or None if it may hold a credential."""
    if _CREDENTIAL.search(key) or re.search(r"://.*[@?]", value):
        return None
    with suppress(OSError, ValueError):
        # A bare word such as "none" is no path, though a file of that name may be there.
        if re.search(r"[./\\]", value) and Path(value).exists():
            return str(Path(value).absolute())
    return value


def _module(file: Path) -> ModuleType:
    name = f"kingpost_team_{sha256(bytes(file)).hexdigest()[:12]}"
    spec = spec_from_file_location(name, file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = module_from_spec(spec)
    # As for a script, so that a team's file can import its neighbours.
    if file.parent not in bundled().values() and str(file.parent) not in sys.path:
        sys.path.insert(0, str(file.parent))
    spec.loader.exec_module(module)
    return module
