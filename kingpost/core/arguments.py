"""A tool's arguments: their schema, their validation, and the corrections that it declares."""

import dataclasses
import inspect
import re
import typing
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from hashlib import sha256
from math import inf
from typing import Any, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, ValidationError, create_model

from kingpost.core.editing import assign
from kingpost.core.errors import KingpostError, ToolError, did_you_mean
from kingpost.core.exact_values import Codec, trimmed
from kingpost.core.functions import behind, is_unbound, parameters_of
from kingpost.core.jsonish import Json, as_text, dumps, loads

Correction = Literal["upper", "lower", "spaces", "digits"]

_CORRECTIONS: dict[str, Callable[[str], str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "spaces": lambda text: "".join(text.split()),
    # Only from the first digit on, since a prefix such as ORD holds real letters.
    "digits": lambda text: re.sub(r"\d.*", lambda m: re.sub("[Oo]", "0", m[0]), text),
}
_ARGS_SECTION = re.compile(
    r"^(?:Args|Arguments|Parameters|参数)[:：][ \t]*\n((?:[ \t]+.*\n?)+)", re.MULTILINE
)
_ARG_LINE = re.compile(r"^[ \t]+(\w+)(?: \([^)\n]*\))?[:：][ \t]*", re.MULTILINE)
_MOST_PROBLEMS = 5
_BOUNDS = (("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems"))


class InvalidArguments(ToolError):
    """A call was not made because its arguments do not fit the tool's schema."""


class Parameters(Protocol):
    """What a tool accepts."""

    schema: dict[str, Any]
    codec: Codec
    usual: Mapping[str, Any] = {}
    """The defaults that are the same at every call."""

    def validate(self, args: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments as the function takes them, defaults included."""

    def edit(self, values: dict[str, Any], shown: Json, typed: Json) -> dict[str, Any]:
        """Validated values, with the changes that `typed` makes to how they were `shown`."""

    def defaults(self, besides: Mapping[str, Any]) -> dict[str, Any]:
        """The defaults of the arguments that a stored call lacks, since they are newer than it."""
        return {}


class Signature:
    """Parameters read from a Python function, with notes from its docstring."""

    def __init__(self, function: Callable[..., Any], notes: Mapping[str, str]) -> None:
        fields: dict[str, Any] = {}
        for number, p in enumerate([*parameters_of(function).values()][is_unbound(function) :]):
            if p.name == "ctx":
                continue
            if p.kind not in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY):
                raise KingpostError(f'A tool takes each argument by name, so "{p}" cannot work.')
            # Aliases let an argument be called "schema" or "json", which BaseModel also uses.
            kind = typing.Annotated[_annotation(function, p), Field(alias=p.name)]  # type: ignore[valid-type]
            fields[f"f{number}"] = (kind, ... if p.default is p.empty else p.default)
        config = ConfigDict(extra="forbid", allow_inf_nan=False)
        try:
            self._model: type[BaseModel] = create_model("Arguments", __config__=config, **fields)
            self.schema = without_titles(self._model.model_json_schema())
        except PydanticUserError as error:
            raise KingpostError(
                f"No call could give {getattr(behind(function), '__name__', 'this tool')} its "
                f"arguments, since JSON cannot hold the type of one ({_unfit(fields, config)}). "
                "Bind it with functools.partial, or take it from ctx.deps."
            ) from error
        self._names = {key: str(f.alias) for key, f in self._model.model_fields.items()}
        fixed = (
            f
            for f in self._model.model_fields.values()
            if not (f.is_required() or f.default_factory)
        )
        self.usual: Mapping[str, Any] = {str(f.alias): f.default for f in fixed}
        self.codec = Codec(self._model.__pydantic_core_schema__)
        del self.schema["additionalProperties"]
        for name, rules in self.schema["properties"].items():
            for low, high in _BOUNDS:
                if rules.get(low, -inf) > rules.get(high, inf):
                    raise KingpostError(f'No value fits "{name}": its {low} is above its {high}.')
        for name, note in notes.items():
            self.schema["properties"].get(name, {}).setdefault("description", note)

    def validate(self, args: Mapping[str, Any]) -> dict[str, Any]:
        try:
            valid = self._validated(args)
        except ValidationError as error:
            problems = explain(error, self._names.values(), quote=not self.codec.takes_secrets)
            raise InvalidArguments(problems) from None
        return {name: getattr(valid, key) for key, name in self._names.items()}

    def _validated(self, args: Mapping[str, Any]) -> BaseModel:
        """A strict type takes a date as text, or a model as an object, only from JSON."""
        try:
            return self._model.model_validate(args)
        except ValidationError as error:
            kinds = (problem["type"] for problem in error.errors())
            if not (any(kind.endswith(("_type", "_of")) for kind in kinds) and _is_json(args)):
                raise
        return self._model.model_validate_json(dumps(args))

    def edit(self, values: dict[str, Any], shown: Json, typed: Json) -> dict[str, Any]:
        values = self.defaults(values) | values
        for name in typed.keys() - values.keys():
            raise InvalidArguments(f'"{name[:60]}" is not expected.{did_you_mean(name, values)}')
        model = self._model.model_construct(**values)
        for name, new in typed.items():
            try:
                assign(model, shown, {name: new})
            except ValidationError as error:
                raise InvalidArguments(re.sub(r"^f\d+\b", name, explain(error))) from None
        return {name: getattr(model, key) for key, name in self._names.items()}

    def defaults(self, besides: Mapping[str, Any]) -> dict[str, Any]:
        new = ((name, key) for key, name in self._names.items() if name not in besides)
        fields = ((name, self._model.model_fields[key]) for name, key in new)
        return {
            n: f.get_default(call_default_factory=True) for n, f in fields if not f.is_required()
        }


class JsonSchema(Parameters):
    """Parameters given as a JSON schema, for tools that are defined elsewhere."""

    def __init__(self, schema: dict[str, Any], *, ecma: bool = False) -> None:
        from kingpost.core.json_schema import validator_of

        self.schema = {"type": "object", "properties": {}, **schema}
        self.codec = Codec()
        self._validator = validator_of(self.schema, ecma=ecma)

    def validate(self, args: Mapping[str, Any]) -> dict[str, Any]:
        problems = [
            f"{'.'.join(map(str, error.path)) or 'arguments'}: {error.message[:200]}"
            for error in self._validator.iter_errors(dict(args))
        ]
        if problems:
            raise InvalidArguments("; ".join(problems[:_MOST_PROBLEMS]))
        return dict(args)

    def edit(self, values: dict[str, Any], shown: Json, typed: Json) -> dict[str, Any]:
        return self.validate({**values, **typed})


def _is_json(value: Any) -> bool:
    with suppress(KingpostError, ValueError):
        return bool(loads(dumps(value)) == value)
    return False


def _unfit(fields: dict[str, Any], config: ConfigDict) -> str:
    """The name of the first argument that has no JSON schema."""
    for key, field in fields.items():
        try:
            create_model("Argument", __config__=config, **{key: field}).model_json_schema()
        except PydanticUserError:
            return f'"{typing.get_args(field[0])[-1].alias}"'
    return "nested in another"


def _annotation(function: Callable[..., Any], parameter: inspect.Parameter) -> Any:
    if parameter.annotation is parameter.empty:
        return Any
    if not isinstance(parameter.annotation, str):
        return parameter.annotation
    # One at a time, because `ctx` is often annotated with a name imported for type checks only.
    holder = type("Holder", (), {"__annotations__": {"it": parameter.annotation}})
    source = inspect.unwrap(behind(function))
    scope = getattr(source if inspect.isroutine(source) else source.__call__, "__globals__", {})
    try:
        return typing.get_type_hints(holder, scope, include_extras=True)["it"]
    except NameError as error:
        raise KingpostError(
            f'The type of the argument "{parameter.name}" is unknown: {error}. '
            "Define it at the top level of its module."
        ) from None


def without_titles(schema: Any) -> Any:
    """A schema without the titles that pydantic makes from names, which only cost tokens."""
    if isinstance(schema, list):
        return [without_titles(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: part if key in ("default", "const", "enum", "examples") else _subschemas(key, part)
        for key, part in schema.items()
        if key != "title"
    }


def _subschemas(key: str, part: Any) -> Any:
    if key in ("properties", "$defs"):
        return {name: without_titles(schema) for name, schema in part.items()}
    return without_titles(part)


def explain(error: ValidationError, names: typing.Iterable[str] = (), quote: bool = True) -> str:
    """A short account of what is wrong, precise enough for a model to fix it."""
    problems = []
    for problem in error.errors()[:_MOST_PROBLEMS]:
        place = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            hint = did_you_mean(place.rpartition(".")[2], names)
            problems.append(f'"{place[:60]}" is not expected.{hint}')
        elif problem["type"] == "missing":
            problems.append(f'"{place}" is missing.')
        else:
            given = f" (got {repr(problem['input'])[:80]})" if quote else ""
            problems.append(f"{place}{': ' if place else ''}{problem['msg']}{given}.")
    return " ".join(problems)


def as_shown(value: Any, drawn: bool = True) -> Any:
    """A value as a person sees it: with no trailing zeros on a decimal, and with or without the
    fields of a model that a factory filled in."""
    if isinstance(value, Decimal):
        return trimmed(value)
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return f"<{len(value)} bytes, SHA-256 {sha256(value).hexdigest()[:16]}>"
    if isinstance(value, BaseModel):
        fields = () if drawn else type(value).model_fields.items()
        made = {name for name, field in fields if field.default_factory} - value.model_fields_set
        value = value.model_dump(by_alias=True, exclude=made, round_trip=True)
    if isinstance(value, dict):
        return {key: as_shown(part, drawn) for key, part in value.items()}
    return [as_shown(part, drawn) for part in value] if isinstance(value, list | tuple) else value


def without_drawn(value: Any, given: Any) -> Any:
    """A value less the fields that a dataclass drew for itself, of which it keeps no record."""
    if dataclasses.is_dataclass(value) and isinstance(given, Mapping):
        fields = dataclasses.fields(value)
        made = {f.name for f in fields if f.default_factory is not dataclasses.MISSING}
        made -= given.keys()
        parts = {f.name: getattr(value, f.name) for f in fields}
        value = {name: part for name, part in parts.items() if not (name in made and part)}
    if isinstance(value, dict) and isinstance(given, Mapping):
        return {key: without_drawn(part, given.get(key)) for key, part in value.items()}
    if isinstance(value, list) and isinstance(given, list) and len(value) == len(given):
        return list(map(without_drawn, value, given))
    return value


def read_docstring(text: str) -> tuple[str, dict[str, str]]:
    """Split a docstring into the description and the notes under "Args:"."""
    section = _ARGS_SECTION.search(text)
    if section is None:
        return text.strip(), {}
    _, *parts = _ARG_LINE.split(section[1])
    notes = {
        name: " ".join(note.split()) for name, note in zip(parts[::2], parts[1::2], strict=True)
    }
    return (text[: section.start()].strip() + "\n" + text[section.end() :].strip()).strip(), notes


def corrected(args: Mapping[str, Any], rules: Mapping[str, Sequence[Correction]]) -> dict[str, Any]:
    """Apply a tool's declared corrections."""
    result = dict(args)
    for name, corrections in rules.items():
        if isinstance(result.get(name), str):
            for correction in corrections:
                result[name] = _CORRECTIONS[correction](result[name])
    return result


def check_corrections(tool: str, rules: Mapping[str, Sequence[Correction]], writes: bool) -> None:
    """Refuse a correction that does not exist, or that could change a write's target."""
    for correction in (c for corrections in rules.values() for c in corrections):
        if correction not in _CORRECTIONS:
            raise KingpostError(
                f'Tool "{tool}" asks for the correction "{as_text(correction)}". '
                f"Give a list of: {', '.join(_CORRECTIONS)}."
            )
        if writes and correction == "digits":
            raise KingpostError(
                f'Tool "{tool}" writes, so "digits" would guess its target. '
                "Declare it on the tool that looks the id up."
            )
