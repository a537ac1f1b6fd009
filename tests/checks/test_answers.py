import pytest

from kingpost.checks import (
    Action,
    Evidence,
    leaks,
    mask,
    unbacked_claims,
    ungrounded,
    ungrounded_arguments,
)

TOOLS = [Action("refund", "Return money."), Action("restart_service"), Action("set_price", "改价")]
DONE = [Action("refund", "Return money.", {"order_id": "ORD000001", "cents": 1200}, {"ok": True})]


@pytest.fixture
def seen():
    evidence = Evidence()
    evidence.add("ORD000001 was refunded, they told me on 2025-03-04.")
    evidence.add({"id": "ORD000001", "cents": 1200, "fee_cents": 350}, trusted=True)
    evidence.add({"id": "ORD000007", "status": "cancelled"}, trusted=True)
    return evidence


def test_only_invented_facts_are_named(seen):
    assert ungrounded("订单ORD000001退12元, March 4, $15.50 in all", seen) == []
    assert len(ungrounded("订单ORD000002退13元,3月9日", seen)) == 3
    assert "wrong unit" in ungrounded("It is $1200.", seen)[0]
    assert len(ungrounded_arguments({"order_id": "ORD000001", "to": "a@b.org"}, seen)) == 1


@pytest.mark.parametrize(
    "answer",
    [
        "The refund has been processed",
        "I have successfully refunded $12.",
        "Refund successful",
        "The order ORD000001 has been refunded",
        "已为您退款",
        "根据您的订单信息，已进行全额退款操作。",
        "退款成功",
        "已改价",
        "I restarted the service.",
        {"refunded": True},
        {"status": "refunded"},
        "Order ORD000001 was cancelled.",
    ],
)
def test_an_action_that_was_only_said_is_stopped(answer, seen):
    assert unbacked_claims(answer, [], TOOLS, seen)


@pytest.mark.parametrize(
    "answer",
    [
        "No refund has been issued.",
        "It has not been refunded.",
        "Has it been refunded?",
        "尚未退款",
        "Once it has been refunded, we write.",
        "Order ORD000007 was cancelled last week.",
        "退款成功后会通知您",
        {"refunded": False},
        {"intent": "refund"},
    ],
)
def test_negations_conditions_and_known_state_pass(answer, seen):
    assert unbacked_claims(answer, [], TOOLS, seen) == []


def test_a_write_backs_only_its_target_and_amount(seen):
    assert unbacked_claims("I refunded $12.00 for ORD000001.", DONE, TOOLS, seen) == []
    assert unbacked_claims("I refunded $3.50 for ORD000001.", DONE, TOOLS, seen)
    assert unbacked_claims("I refunded ORD000007.", DONE, TOOLS, seen)


def test_instructions_and_secrets_do_not_leak():
    rules = " ".join(f"rule{n}" for n in range(60))
    assert leaks(rules, rules, []) and not leaks(rules[:70], rules, [])
    assert "sk-abc" not in leaks({"a": "key sk-abc"}, "", ["sk-abc"])[0]


def test_masking_spares_ids_amounts_and_times():
    assert (
        mask("邮箱a@b.com电话13812345678卡4111 1111 1111 1111") == "邮箱[email]电话[phone]卡[card]"
    )
    kept = "A12345678901 $1,234.56 2025-03-04 10:30:00 1735689600000 9f4111111111111111"
    assert mask(kept) == kept
