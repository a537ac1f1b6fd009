"""Validators for schemas that were written elsewhere, in their own draft and kind of pattern."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry
from regress import Regex, RegressError

Search = Callable[[str], object]


def validator_of(schema: dict[str, Any], *, ecma: bool) -> Any:
    """A validator for the draft that the schema names, or 2020-12.

    Patterns are read as ECMA-262 if `ecma`, as JSON Schema prescribes, and otherwise as Python's,
    whose `\\w` also matches Chinese. One that is valid only the other way is read that way.
    """
    draft = validators.validator_for(schema, default=Draft202012Validator)

    def matches(pattern: str, text: str) -> bool:
        return bool(_compiled(pattern, ecma)(text.encode(errors="replace").decode()))

    def pattern(_: Any, wanted: str, value: Any, __: Any) -> Iterator[ValidationError]:
        if isinstance(value, str) and not matches(wanted, value):
            yield ValidationError(f"{value!r} does not match {wanted!r}")

    def by_pattern(it: Any, schemas: Any, value: Any, _: Any) -> Iterator[ValidationError]:
        for name in value if isinstance(value, dict) else ():
            for wanted in (wanted for wanted in schemas if matches(wanted, name)):
                yield from it.descend(value[name], schemas[wanted], path=name)

    def additional(it: Any, rule: Any, value: Any, around: Any) -> Iterator[ValidationError]:
        if isinstance(value, dict):
            patterns = around.get("patternProperties", ())
            rest = {k: v for k, v in value.items() if not any(matches(p, k) for p in patterns)}
            named = {"properties": around.get("properties", {})}
            yield from draft.VALIDATORS["additionalProperties"](it, rule, rest, named)

    keywords = {"pattern": pattern, "patternProperties": by_pattern}
    kind = validators.extend(draft, {**keywords, "additionalProperties": additional})  # type: ignore[no-untyped-call]
    # With "$schema" in it, a reference to the root would go back to the stock validator.
    root = {key: value for key, value in schema.items() if key != "$schema"}
    return kind(root, registry=Registry())  # An empty registry fetches no "$ref" from the network.


@lru_cache(maxsize=1024)
def _compiled(pattern: str, ecma: bool) -> Search:
    readers = [partial(_ecma, pattern, "u"), partial(_ecma, pattern, "")]
    python = partial(_python, pattern)
    for read in [readers[0], python, readers[1]] if ecma else [python, *readers]:
        with suppress(RegressError, re.error):
            return read()
    return lambda _: True  # The tool itself still checks its arguments.


def _ecma(pattern: str, flags: str) -> Search:
    return Regex(pattern, flags).find


def _python(pattern: str) -> Search:
    return re.compile(pattern).search
