"""A large source is read only in part, which must not show in the verdicts."""

import random
import unicodedata

import pytest

from benchmarks.large_results import ENGLISH, SHAPES, orders, told
from kingpost.checks import Evidence, ungrounded
from kingpost.checks.excerpts import MAX_NEEDLES, Excerpts, needle_for_id, size
from kingpost.checks.walking import normal

ROWS = orders(2500, random.Random(1))
ODD_SHAPES = {
    "one huge row": lambda rows: [*({"line": n} for n in range(200)), {"orders": rows}],
    "many large fields": lambda rows: {f"shop{n}": rows[n::50] for n in range(50)},
    "half a character": lambda rows: [*rows, {"note": "\ud800"}],
}


def seen(result):
    evidence = Evidence()
    evidence.add(result, trusted=True)
    return evidence


@pytest.mark.parametrize("shape", ["keyed", "pages", "csv", "chinese", *ODD_SHAPES])
def test_a_long_answer_is_faulted_only_for_what_it_made_up(shape):
    evidence = seen((SHAPES | ODD_SHAPES)[shape](ROWS))
    listing = "\n".join(told(ENGLISH, row) for row in ROWS[::100])
    assert ungrounded(listing, evidence) == []
    assert ungrounded(f"One was ${ROWS[-1]['total']:.2f}.", evidence) == []
    problems = ungrounded(f"{listing}\nORD999999 of 2031-03-03 was $7,654.32.", evidence)
    assert [problem.split()[2] for problem in problems] == ["ORD999999", "2031-03-03", "$7,654.32"]


@pytest.mark.parametrize("shape", ODD_SHAPES)
def test_a_search_hands_out_little_more_than_what_it_found(shape):
    excerpts, id = Excerpts(ODD_SHAPES[shape](ROWS), unpack=False), ROWS[-1]["order_id"]
    assert size(excerpts.start()) < 30_000
    found = excerpts.matching([needle_for_id(id.lower())])
    assert id in str(found) and size(found) < 10_000
    assert excerpts.matching([needle_for_id(id)]) == []


def test_an_answer_may_name_more_ids_than_are_worth_searching_for():
    ids = " ".join(row["order_id"] for row in ROWS[-MAX_NEEDLES - 1 :])
    assert len(ungrounded(f"{ids} ORD999999", seen(ROWS[-1200:]))) == 1


def test_text_is_normalised_as_nfkc():
    for text in ("合计：１２元", "Jose\u0301（José）", "ｶﾞ ㈱ ﬁ", "한\u1100\u1161", "plain"):
        assert normal(text) == unicodedata.normalize("NFKC", text)
