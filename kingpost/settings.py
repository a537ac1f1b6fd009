"""One YAML or JSON file for a team's models, limits, budgets and prompts."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from kingpost.core.arguments import explain
from kingpost.core.budget import Budget, Per
from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.core.jsonish import digest
from kingpost.core.worker import Worker
from kingpost.files import read_data, read_text
from kingpost.files.plans import load_plan
from kingpost.models.model import Model, ToolCalling


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def given(self) -> dict[str, Any]:
        """The values that the file sets, as the objects that they describe."""
        return {name: _built(name, getattr(self, name)) for name in self.model_fields_set}


class _Model(_Section):
    name: str
    base_url: str | None = None
    api_key_env: str | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    timeout: float = 0
    patience: float = 0
    tool_calling: ToolCalling = "auto"
    fallback: "str | _Model | None" = None
    cheaper: "str | _Model | None" = None
    requests_per_minute: float | None = None
    tokens_per_minute: float | None = None
    price: tuple[float, float] | None = None
    context_tokens: int | None = None
    options: dict[str, Any] = {}


class _Budget(_Section):
    tool_calls: int = 0
    seconds: float = 0
    tokens: int | None = None
    money: float | None = None
    per: Per = "run"
    period: float | None = None


class _Worker(_Section):
    prompt: str = ""
    model: _Model | str | None = None
    cost: float = 0
    concurrency: int | None = None
    budget: _Budget | None = None
    min_confidence: float = 0
    prompt_tokens: int = 0
    fan_in_tokens: int = 0


class _Team(_Section):
    model: _Model | str | None = None
    plan: str = ""
    db: str = ""
    temporal: str | None = None
    version: str | None = None
    budget: _Budget | list[_Budget] | None = None
    approval_timeout: float | None = None
    console_url: str | None = None
    max_running: int = 0
    max_queued: int = 0
    cache: float | None = None
    workers: dict[str, _Worker] = {}


def _built(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return [_built(name, part) for part in value]
    if isinstance(value, _Budget):
        return Budget(**value.given())
    if not isinstance(value, _Model):
        return value
    given = value.given()
    if variable := given.pop("api_key_env", None):
        if variable not in os.environ:
            raise KingpostError(f"The {name} wants its key from {variable}, which is not set.")
        given["api_key"] = os.environ[variable]
    return Model(**given)


def read_settings(path: str | os.PathLike[str], workers: Sequence[Worker]) -> dict[str, Any]:
    """The arguments for `Team` that a file sets. Paths in it are relative to the file."""
    data, folder = read_data(path), Path(path).parent
    try:
        options = _Team.model_validate(data or {}).given()
        own: dict[str, _Worker] = options.pop("workers", {})
        names = [worker.name for worker in workers]
        for name in own.keys() - names:
            raise KingpostError(f'The team has no worker "{name}".{did_you_mean(name, names)}')
        options["workers"] = [
            _tuned(w, own[w.name], folder) if w.name in own else w for w in workers
        ]
    except ValidationError as error:
        known = [n for kind in (_Team, _Worker, _Model, _Budget) for n in kind.model_fields]
        raise KingpostError(f"{os.fspath(path)}: {explain(error, known)}") from None
    except KingpostError as error:
        raise KingpostError(f"{os.fspath(path)}: {error}") from None
    if "plan" in options:
        options["plan"] = load_plan(folder / options["plan"])
    if "://" not in options.get("db", "://"):
        options["db"] = folder / Path(options["db"]).expanduser()
    return options


def _tuned(worker: Worker, section: _Worker, folder: Path) -> Worker:
    changes = section.given()
    if name := changes.pop("prompt", None):
        text = read_text(folder / name).replace("\r\n", "\n").strip()
        # The hash shows when a file was edited without being given a new name.
        changes |= {"instructions": text, "prompt_version": f"{Path(name).stem}@{digest(text)[:6]}"}
    return replace(worker, **changes)
