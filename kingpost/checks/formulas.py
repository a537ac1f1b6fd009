"""The sums that an answer writes out, such as "129 × 4 × 30% = 154.80" or "$100 (2 × $50)"."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from kingpost.checks.evidence import cents

MAX_TOKENS = 40
MAX_FORMULAS = 300

_NUMBER = r"\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,6})?"
_TOKEN = re.compile(rf"{_NUMBER}%?|[+×*÷−()]|(?<![A-Za-z])(?:[-–x](?![A-Za-z])|/(?= ?\W?\d))")
_SIGNS = str.maketrans("×x÷−–", "**/--", ",")
_RESULT = re.compile(rf"[=≈][^\d=\n]{{0,12}}({_NUMBER})")
_EXPLAINED = re.compile(
    rf"({_NUMBER})[^\d(\n]{{0,20}}(\((?:[^()\n]|\([^()\n]{{0,80}}\)){{3,200}}\))"
)
_OPERATORS: dict[type, Callable[[Any, Any], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


class Formula(NamedTuple):
    """A sum that is right. `result` is in hundredths, and `operands` are as they are written."""

    result: int
    operands: list[str]


def formulas(text: str) -> list[Formula]:
    """The sums in a normalised text that come to what it says, in order."""
    text = text.replace("**", "")
    written = [(m[1], text[max(m.start() - 300, 0) : m.start()]) for m in _RESULT.finditer(text)]
    written += _EXPLAINED.findall(text)
    found = (_right(result, sum_) for result, sum_ in written[:MAX_FORMULAS])
    return [formula for each in found for formula in each]


def _right(written: str, text: str) -> Iterator[Formula]:
    """The longest end of a line that comes to the result. Words between the numbers are skipped."""
    tokens = _TOKEN.findall(re.split("[\n=:]", text)[-1].rstrip() or text.split("\n")[-1])
    result = cents(float(written.replace(",", "")))
    for start in range(max(len(tokens) - MAX_TOKENS, 0), len(tokens) - 2):
        source = " ".join(tokens[start:]).translate(_SIGNS).replace("( )", "")
        with suppress(SyntaxError, KeyError, AttributeError, ZeroDivisionError):
            tree = ast.parse(re.sub(r"([\d.]+)%", r"(\1/100)", source).strip(), mode="eval").body
            if isinstance(tree, ast.BinOp) and abs(cents(abs(_value(tree))) - result) <= 1:
                yield Formula(
                    result, [t.replace(",", "") for t in tokens[start:] if t[0].isdigit()]
                )
                return


def _value(node: Any) -> float:
    if isinstance(node, ast.Constant):
        return float(node.value)  # type: ignore[arg-type]
    return _OPERATORS[type(node.op)](_value(node.left), _value(node.right))
