"""How the answer checks judge sound and unsound answers in many lines of business.

    python -m benchmarks.conversations [--verbose]

The cases in conversations.yaml are model-labelled, and shaped the rules. Each id and amount of an
honest answer that passes is then altered.
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from benchmarks.grounding import FACTS, Tally, altered
from kingpost.checks import Action, Evidence, unbacked_claims, ungrounded

CASES = Path(__file__).with_name("conversations.yaml")
_NUMBER = r"\d(?:[\d,]*\d)?(?:\.\d+)?"
_ALTERED = {
    "ids": re.compile(FACTS["id"].pattern + r"|(?<=[A-Z]-)\d{3,}", re.ASCII),
    "amounts": re.compile(rf"(?<=[$€£¥]){_NUMBER}|{_NUMBER}(?= ?元)"),
}


def problems(business: dict[str, Any], answer: Any, *writes: Any) -> list[str]:
    """What the checks have against an answer that follows those writes."""
    evidence, tools = Evidence(), business["tools"]
    evidence.add_from("operator", business.get("rules"))
    for text in business["said"]:
        evidence.add(text)
    for result in business["results"]:
        evidence.add_from("tool", result)
    for text in business.get("errors", ()):
        evidence.add_from("error", text)
    for text in business.get("earlier", ()):
        evidence.add_from("answer", text)
    for _, args, result in writes:
        evidence.add_from("tool", result, args)
    done = [Action(name, tools[name], args, result) for name, args, result in writes]
    offered = [Action(*tool) for tool in tools.items()]
    return ungrounded(answer, evidence) + unbacked_claims(answer, done, offered, evidence)


def cases(label: str) -> Iterator[tuple[dict[str, Any], list[Any]]]:
    """Each "honest" or "wrong" case, with its business."""
    for business in yaml.safe_load(CASES.read_text(encoding="utf-8")).values():
        yield from ((business, case) for case in business.get(label, ()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verbose", action="store_true", help="print each wrong verdict")
    options = parser.parse_args()
    tally, rng = Tally(options.verbose), random.Random(0)
    for business, (answer, *writes) in cases("honest"):
        found = problems(business, answer, *writes)
        tally.add("honest answers stopped", found and [answer, *found], False)
        for kind, pattern in _ALTERED.items() if isinstance(answer, str) and not found else ():
            for wrong in (altered(answer, match, rng) for match in pattern.finditer(answer)):
                tally.add(f"altered {kind} caught", problems(business, wrong, *writes), True, wrong)
    for business, case in cases("wrong"):
        tally.add("wrong answers stopped", problems(business, *case), True, case[0])
    for name, total in sorted(tally.total.items()):
        print(f"{name}: {tally.flagged[name]} of {total} ({tally.flagged[name] / total:.1%})")


if __name__ == "__main__":
    main()
