"""A hash of the code behind some functions, which tells one release of a program from the next."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from kingpost.core.jsonish import digest

_STANDARD = ("<", str(Path(os.__file__).parent))


def fingerprint(functions: Iterable[Any]) -> str:
    """It covers their bodies, and those of the program's own functions that they name. Comments,
    line numbers and the values of variables do not count, so every process gives the same."""
    given = map(_functions_of, functions)
    found = {f: None for fs in given for f in fs if f is fs[0] or _is_own(f, fs[0])}
    queue = list(found)
    for function in queue:
        named = (f for value in _named_by(function) for f in _functions_of(value))
        for other in named:
            if other not in found and _is_own(other, function):
                found[other] = None
                queue.append(other)
    return digest(sorted({_of_code(function.__code__) for function in found}))[:10]


def _functions_of(value: Any) -> list[FunctionType]:
    """A function and what it wraps, or the methods of a class or of an object."""
    kind = type(value)  # not isinstance, which would set off a lazy proxy
    if kind is partial or kind is MethodType:
        return _functions_of(value.func if kind is partial else value.__self__)
    if kind is FunctionType:
        return [value, *_functions_of(vars(value).get("__wrapped__"))]
    classes = (value if issubclass(kind, type) else kind).__mro__
    return [f for each in classes for f in vars(each).values() if type(f) is FunctionType]


def _named_by(function: FunctionType) -> Iterator[Any]:
    names, outer = _names_in(function.__code__), function.__globals__
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it is not yet assigned
            yield cell.cell_contents
    for value in (outer[name] for name in names if name in outer):
        if type(value) is ModuleType:
            yield from (vars(value)[name] for name in names if name in vars(value))
        else:
            yield value


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def _is_own(function: FunctionType, user: FunctionType) -> bool:
    """Whether it is of the program and not of a library. A bundled team is a program."""
    module = str(function.__module__)
    if module.startswith("kingpost."):
        return module.startswith("kingpost.teams.")
    same = module.partition(".")[0] == str(user.__module__).partition(".")[0]
    file = function.__code__.co_filename
    return same or not (file.startswith(_STANDARD) or f"-packages{os.sep}" in file)


def _of_code(code: Any) -> str:
    if isinstance(code, CodeType):
        return digest(code.co_code.hex(), code.co_names, [*map(_of_code, code.co_consts)])
    return ascii(sorted(map(ascii, code)) if isinstance(code, frozenset) else code)
