"""The suites that ship with the bundled teams."""

import re
from difflib import SequenceMatcher

import pytest

from kingpost.evals import evaluate, load_suite
from kingpost.files import read_rows
from kingpost.teams import load_team
from kingpost.teams.loading import bundled

DESK = bundled()["desk"]
SIZES = {"golden": 100, "boundary": 20, "robustness": 50}


def bare(text):
    return re.sub(r"a\d{11}|[\W_]", "", text.lower())


def pairs(text):
    return {text[n : n + 2] for n in range(len(text) - 1)}


def near_copies(texts, examples):
    known = [(example, pairs(example)) for example in map(bare, examples)]
    return [
        (text, example)
        for text in map(bare, texts)
        if len(text) > 5 and (own := pairs(text))
        for example, theirs in known
        if len(own & theirs) > 0.4 * len(own | theirs)
        and SequenceMatcher(None, text, example, autojunk=False).ratio() > 0.8
    ]


@pytest.mark.parametrize(("name", "size"), SIZES.items())
def test_the_desks_suites_are_whole_and_in_both_languages(name, size):
    suite = load_suite(DESK / "evals" / f"{name}.yaml")
    suite.check_against(load_team("desk"))
    chinese = sum(bool(re.search("[一-鿿]", case.input["text"])) for case in suite.cases)
    assert (len(suite.cases), suite.labelled) == (size, "model-labelled")
    assert size / 4 <= chinese <= size * 3 / 4


def test_the_desks_suites_are_apart_from_what_it_learns_from():
    examples = [row.values["text"] for row in read_rows(DESK / "examples.csv")]
    suites = [load_suite(DESK / "evals" / f"{name}.yaml") for name in SIZES]
    texts = [case.input["text"] for suite in suites for case in suite.cases]
    assert near_copies(texts, examples) == []
    assert near_copies(texts, [f"Hi! {texts[0]}"])


@pytest.mark.parametrize("name", sorted(bundled().keys() - {"desk"}))
async def test_a_bundled_team_passes_its_own_gates(name, db):
    async with load_team(name, db=db) as team:
        (await evaluate(team, bundled()[name] / "evals" / "smoke.yaml")).assert_passed()


async def test_the_desk_passes_its_own_gates_with_no_model(db):
    async with load_team("desk", db=db) as team:
        for name in SIZES:
            (await evaluate(team, DESK / "evals" / f"{name}.yaml")).assert_passed()
