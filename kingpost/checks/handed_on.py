"""The ids and figures that a model has put in another agent's input, and where each comes from."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from kingpost.checks.evidence import Evidence, Unrecorded
from kingpost.checks.facts import emails
from kingpost.checks.sources import Problem, Remedy, Rules, unsourced_in_request, unsourced_values
from kingpost.checks.walking import containers, prose_of

_STANDINGS: dict[Remedy, Unrecorded] = {"refuse": "invented", "ask": "hearsay", "correct": "retold"}


def written_in(value: Any, texts: Sequence[Any]) -> set[str]:
    """The ids and figures of a value that stand in those texts, in any spelling or unit."""
    written = Evidence()
    for text in texts:
        written.add(text)
    still = _problems(value, written)
    return {fact for fact, p in _problems(value, Evidence()).items() if still.get(fact) != p}


def standings(value: Any, facts: Collection[str], evidence: Evidence) -> dict[str, Unrecorded]:
    """Where each of those facts of a value stands, unless it is on record."""
    # A field of an input is on record, which is more than the user's word for an amount.
    strict = unsourced_values(_named(value), evidence, Rules(prose=False))
    found: dict[str, Unrecorded] = {str(problem.argument.value): "stated" for problem in strict}
    found |= {fact: _STANDINGS[p.remedy] for fact, p in _problems(value, evidence).items()}
    return {fact: standing for fact, standing in found.items() if fact in facts}


def _named(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"request": value}


def _problems(value: Any, evidence: Evidence) -> dict[str, Problem]:
    keys = [key for part in containers(value) if isinstance(part, dict) for key in part]
    args = {**_named(value), "$keys": [key for key in keys if re.search("[0-9]", key)]}
    found = {fact.text: problem for fact, problem in unsourced_in_request(args, evidence)}
    args["$email"] = list(emails(prose_of(value)))
    problems = unsourced_values(args, evidence, Rules(None, prose=False))
    return found | {str(problem.argument.value): problem for problem in problems}
