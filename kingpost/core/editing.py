"""A person's edit of validated arguments. Only what they changed is validated."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from kingpost.core.errors import did_you_mean


def assign(model: BaseModel, shown: Mapping[str, Any], typed: Mapping[str, Any]) -> None:
    """Set the fields for which `typed` has other JSON than `shown`."""
    names = {f.serialization_alias or name: name for name, f in type(model).model_fields.items()}
    for key, new in typed.items():
        if key not in shown or not _same(new, shown[key]):
            name = names.get(key, key)
            value = _merged(getattr(model, name, None), shown.get(key), new)
            model.__pydantic_validator__.validate_assignment(model, name, value)


def _merged(value: Any, shown: Any, typed: Any) -> Any:
    """`typed`, with the validated objects in the places that it leaves as they were."""
    if _same(typed, shown):
        return value
    if isinstance(typed, dict) and isinstance(shown, dict):
        if isinstance(value, BaseModel) and typed.keys() == shown.keys():
            assign(value, shown, typed)
            return value
        if isinstance(value, dict):
            return {
                k: _merged(value[k], shown[k], v) if k in value else v for k, v in typed.items()
            }
    if isinstance(typed, list) and isinstance(shown, list) and isinstance(value, list | tuple):
        if len(typed) == len(shown):
            return list(map(_merged, value, shown, typed))
        return [value[shown.index(item)] if item in shown else item for item in typed]
    return typed


def _same(one: Any, other: Any) -> bool:
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def side_effects(shown: Any, typed: Any, result: Any, path: str = "") -> Iterator[str]:
    """Says where an edit's validation changed what it left alone, or dropped what it gave."""
    if isinstance(shown, dict) and isinstance(typed, dict) and isinstance(result, dict):
        for key in typed.keys() - shown.keys() - result.keys():
            place = f"{path}.{key}"[1:80]
            yield f'"{place}" is not expected.{did_you_mean(key, shown)}'
        for key in (shown.keys() - typed.keys()) & result.keys():
            if result[key] != shown[key]:
                yield f'The edit leaves out "{path[1:]}.{key}", which would change. Give it too.'
        for key in shown.keys() & typed.keys():
            yield from side_effects(shown[key], typed[key], result.get(key), f"{path}.{key}")
    elif isinstance(shown, list) and isinstance(typed, list) and isinstance(result, list):
        for n, (new, got) in enumerate(zip(typed, result, strict=False)):
            old = new if new in shown else shown[n] if n < len(shown) else None
            yield from side_effects(old, new, got, f"{path}.{n}")
    elif isinstance(typed, bool) and not isinstance(result, bool):
        yield f'"{path[1:]}" is not true or false. Give a value like {shown!r}.'
    elif _same(typed, shown) and result != shown:
        yield f'The edit would change "{path[1:]}" too. Reject the call.'
