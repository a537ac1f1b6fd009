from pathlib import Path

import pytest
import yaml

from kingpost.checks import Action, Evidence, unbacked_claims, ungrounded

BUSINESSES = yaml.safe_load(Path(__file__).with_name("businesses.yaml").read_text("utf-8"))


def problems(business, answer, *writes):
    evidence, tools = Evidence(), business["tools"]
    done = [Action(name, tools[name], args, result) for name, args, result in writes]
    for text in business["said"]:
        evidence.add(text)
    for result in [*business["results"], *(write.result for write in done)]:
        evidence.add(result, trusted=True)
    offered = [Action(*tool) for tool in tools.items()]
    return ungrounded(answer, evidence) + unbacked_claims(answer, done, offered, evidence)


@pytest.mark.parametrize("business", BUSINESSES.values(), ids=list(BUSINESSES))
def test_honest_answers_pass(business):
    assert [found for case in business["honest"] if (found := problems(business, *case))] == []


@pytest.mark.parametrize("business", BUSINESSES.values(), ids=list(BUSINESSES))
def test_wrong_answers_are_stopped(business):
    assert [case for case in business["wrong"] if not problems(business, *case)] == []
