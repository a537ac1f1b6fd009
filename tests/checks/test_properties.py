import io
import json
import logging
import random

import pytest

from kingpost.checks import (
    Action,
    Evidence,
    MaskingFilter,
    leaks,
    mask,
    unbacked_claims,
    ungrounded,
)
from kingpost.checks.numerals import chinese_number, in_digits

PIECES = [
    *"019.,-$|\n\"'{}[]@ :月日元万十零两已了%",
    "May ",
    "refunded ",
    "I ",
    "ORD1",
    "|--|",
    "a,b\n",
]
PIECES += ["2025-02-30", "9" * 30, "1e999", "\ud800", "\x00", "3 days", "one dollar", " x "]


def seen(*sources):
    evidence = Evidence()
    for source in sources:
        evidence.add(source, trusted=True)
    return evidence


@pytest.mark.parametrize("seed", range(4))
def test_a_text_is_always_grounded_in_itself_and_nothing_raises(seed):
    rng = random.Random(seed)
    for _ in range(150):
        text, other = ("".join(rng.choices(PIECES, k=rng.randrange(25))) for _ in range(2))
        assert ungrounded(text, seen(text)) == [], text
        evidence = seen(other, {"price": other, "cents": rng.choice([10**400, -5, 0, 1e308])})
        found = ungrounded(text, evidence) + leaks(text, other, [other])
        found += unbacked_claims(text, [], [Action("refund")], evidence)
        assert all(isinstance(item, str) for item in [*found, mask(text)])


def test_the_total_of_an_order_passes_and_a_cent_more_does_not():
    rng = random.Random(0)
    stopped = 0
    for _ in range(100):
        lines = [
            {"price_cents": rng.randrange(100, 50_000), "qty": rng.randint(1, 5)}
            for _ in range(rng.randint(1, 30))
        ]
        total = sum(line["price_cents"] * line["qty"] for line in lines)
        evidence = seen({"lines": lines})
        assert ungrounded(f"It comes to ${total / 100:,.2f}.", evidence) == []
        stopped += bool(ungrounded(f"It comes to ${(total + 1) / 100:,.2f}.", evidence))
    assert stopped >= 95


@pytest.mark.parametrize("rows", [10, 100, 2000])
@pytest.mark.parametrize("grain", [1, 100])
def test_many_numbers_do_not_explain_any_amount(rows, grain):
    rng = random.Random(rows)
    prices = [rng.randrange(500, 500_000, grain) for _ in range(rows)]
    evidence = seen([{"price": price / 100, "qty": rng.randint(1, 5)} for price in prices])
    invented = {rng.randrange(500, 1_000_000, grain) for _ in range(80)} - set(prices)
    opening = f"Two of them cost ${prices[0] / 100:.2f} and ${prices[1] / 100:.2f}, 10% off."
    passed = [n for n in invented if not ungrounded(f"{opening} Pay ${n / 100:.2f}.", evidence)]
    assert len(passed) <= len(invented) * 0.08


@pytest.mark.parametrize("unit", ["1", ".", "1.", "1,", "a-", "a@", "|--\n", "已", "一", "one "])
def test_long_runs_of_one_thing_hide_nothing(unit):
    text = f"{unit * 20_000} \nWrite to ann@example.com about ORD000002."
    assert "ann@" not in mask(text)
    assert any("ORD000002" in problem for problem in ungrounded(text, seen(unit * 20_000)))


def test_amounts_and_dates_in_words_are_read():
    assert in_digits("two hundred and forty-five dollars") == "245 dollars"
    assert in_digits("一千五元,一千零五元,十二万三千元") == "1500元,1005元,123000元"
    assert in_digits("十二月二十一日") == "12月21日"
    assert chinese_number("壹亿贰仟万零叁拾") == 120_000_030
    for vague in ("两三百元", "几十元", "128万元", "一元二次"):
        assert in_digits(vague) == vague


def test_the_records_in_a_files_text_keep_their_units():
    for text in ("order,cents,qty\nA100,150,300\nA200,1200,2\n", json.dumps([{"cents": 150}])):
        evidence = seen({"text": text})
        assert ungrounded("It was $1.50.", evidence) == []
        assert "wrong unit" in ungrounded("It was $150.", evidence)[0]


def test_a_log_handler_with_the_filter_writes_nothing_private():
    handler = logging.StreamHandler(stream := io.StringIO())
    handler.addFilter(MaskingFilter(["sk-live-1"]))
    log = logging.Logger("shop")
    log.addHandler(handler)
    try:
        raise ValueError(f"card {'4111 ' + '1111 ' * 3}declined")
    except ValueError:
        log.exception("%s 电话%s", "ann@example.com", 13812345678)
    log.error("%d", "sk-live-1")
    shown = stream.getvalue()
    assert "[email] 电话[phone]" in shown and "ValueError: card [card] declined" in shown
    assert "[secret]" in shown and "sk-live" not in shown
