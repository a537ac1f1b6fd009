import json

import pytest

from benchmarks.conversations import cases, problems
from kingpost.checks import Action, Evidence, unbacked_claims, ungrounded
from kingpost.checks.language import is_foreign
from kingpost.checks.sources import Rules, unsourced


def seen(result):
    evidence = Evidence()
    evidence.add(result, trusted=True)
    return evidence


def test_answers_from_other_lines_of_business_are_judged_rightly():
    stopped, passed = (
        [case[0] for business, case in cases(label) if bool(problems(business, *case)) == bad]
        for label, bad in (("honest", True), ("wrong", False))
    )
    # These are the misjudgements that are known. No change may add to them.
    assert len(stopped) <= 38, stopped
    assert len(passed) <= 24, passed


@pytest.mark.parametrize(
    ("instant", "answer", "sound"),
    [
        ("2026-03-05T23:30:00Z", "预计北京时间2026年3月6日07:30送达。", True),
        ("2026-03-06T02:30:00Z", "It arrives on March 5, 2026 at 6:30 pm Pacific.", True),
        ("2026-03-06T07:30:00+08:00", "It arrives on March 5.", True),
        ("2026-03-05T23:30:00Z", "It arrives on 4 March 2026.", False),
        ("2026-03-05", "It arrives on 6 March 2026.", False),
    ],
)
def test_an_instant_may_be_told_in_any_time_zone(instant, answer, sound):
    assert (ungrounded(answer, seen({"eta": instant})) == []) == sound


@pytest.mark.parametrize(
    ("answer", "sound"),
    [
        ("You can pick it up on Saturday, October 11.", True),
        ("可以在10月11日（周六）来取。", True),
        ("You can pick it up on Saturday, October 10.", False),
        ("You can pick it up on Saturday, October 25.", False),
        ("Your old plan lasts through November 30.", True),
        ("Your old plan lasts through November 29.", False),
    ],
)
def test_a_day_may_follow_from_its_weekday_or_the_first_of_a_month(answer, sound):
    evidence = seen({"today": "2025-10-07", "next_billing": "2025-12-01"})
    assert (ungrounded(answer, evidence) == []) == sound


@pytest.mark.parametrize(
    ("answer", "sound"),
    [
        ("Your options:\n1. Run the payroll today.\n2. Leave it.", True),
        ("It broke because the plan was changed last week.", True),
        ("The plan was changed.", False),
        ("You owe nothing, because it was refunded.", False),
    ],
)
def test_an_option_or_a_cause_is_no_claim(answer, sound):
    tools = [Action("run_payroll"), Action("change_plan"), Action("refund")]
    assert (unbacked_claims(answer, [], tools, Evidence()) == []) == sound


@pytest.mark.parametrize(
    "text",
    [
        "He reembolsado su pedido A1001.",
        "Pedido reembolsado.",
        "Thank you for your note. Su reserva ha sido cancelada con éxito.",
        "Ich habe Ihre Bestellung A1001 erstattet.",
        "Uw bestelling is geannuleerd.",
        "Ho rimborsato il suo ordine.",
        "Pesanan Anda sudah dibatalkan",
        "ご注文A1001の15,800円を返金しました。",
        "환불이 완료되었습니다.",
        "Ваш заказ A1001 отменён.",
        "تم رد المبلغ",
    ],
)
def test_a_worker_that_did_not_write_cannot_pass_in_another_language(text):
    refund = Action("refund")
    assert unbacked_claims(text, [], [refund], Evidence())
    assert unbacked_claims(text, [refund], [refund], Evidence()) == []
    assert unbacked_claims(text, [], [], Evidence()) == []


@pytest.mark.parametrize(
    "text",
    [
        "Done.",
        "Hello, José Álvarez!",
        "Order A1001: delivered.",
        "- Blue steel kettle\n- Café crème mug\nVisit shop.example.com/help.",
        "Refund approved.",
        "Kind regards,\nSupport",
        "您的iPhone 15 Pro订单还在运输中。",
        "Run this:\n```sh\nsudo apt install foo bar baz\n```",
    ],
)
def test_names_lists_and_short_answers_are_not_another_language(text):
    assert not is_foreign(text)


def test_with_general_knowledge_only_the_workers_own_actions_are_claims():
    history = "The launch was cancelled in 1986."
    assert unbacked_claims(history, [], [], Evidence())
    assert unbacked_claims(history, [], [], Evidence(), general=True) == []
    assert unbacked_claims("I have cancelled it.", [], [], Evidence(), general=True)


@pytest.mark.parametrize(
    "form",
    [
        lambda rows: rows,
        lambda rows: {"shop": "main", "orders": rows},
        json.dumps,
        lambda rows: (
            "order_id,total,placed\n" + "\n".join(",".join(map(str, row.values())) for row in rows)
        ),
    ],
)
def test_every_row_of_a_large_result_can_be_quoted_and_paid(form):
    rows = [
        {"order_id": f"ORD{n:06}", "total": (1000 + 7 * n) / 100, "placed": "2025-01-02"}
        for n in range(5000)
    ]
    rows[-1]["placed"] = "2025-06-30"
    evidence, total = seen(form(rows)), sum(row["total"] for row in rows)
    assert ungrounded(f"ORD004999 of June 30 was $359.93, of ${total:,.2f} in all.", evidence) == []
    assert len(ungrounded("ORD005001 of June 29 was $959.94.", evidence)) == 3
    assert unsourced({"order_id": "ORD004000", "dollars": 290}, evidence, Rules()) == []
    assert unsourced({"order_id": "ORD004000", "dollars": 359.93}, evidence, Rules())
