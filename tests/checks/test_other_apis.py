"""Results in the shapes that other APIs give: cents that are not named, and money that a write
moves on the side."""

import pytest

from kingpost.checks import Action, Evidence, unbacked_claims, ungrounded
from kingpost.checks.sources import Rules, unsourced

RULES = "Amounts are in pence. A change costs £10. Parking is £8 per day. Cancel two days before."


def seen(*results, said="", args=None):
    evidence = Evidence()
    evidence.add_from("operator", RULES)
    evidence.add(said)
    for result in results:
        evidence.add_from("tool", result, args)
    return evidence


@pytest.mark.parametrize(
    ("answer", "sound"),
    [
        ("The fare is £34.50, or £41.20 on the later train.", True),
        ("The later train is £6.70 more.", True),
        ("You would get £24.50 back after the fee.", True),
        ("The fare is £3,450, or £4,120 on the later train.", True),
        ("The fare is £34.50, or £4,120 on the later train.", False),
        ("The fare is £34.60.", False),
    ],
)
def test_whole_numbers_of_no_unit_are_read_in_one_unit_or_the_other(answer, sound):
    evidence = seen({"ref": "PC7K4M2Q", "fare_p": 3450}, [{"adv": {"value": 4120, "ccy": "GBP"}}])
    assert (ungrounded(answer, evidence) == []) == sound


@pytest.mark.parametrize(
    ("answer", "sound"),
    [
        ("违约金为129 × 4 × 30% = **154.8元**。", True),
        ("It is (£129 + £47.30) × 7 nights × 70% − £10 = £853.87.", True),
        ("It is £1,244.10 (7 × (£129 + £47.30) + £10 fee).", True),
        ("First £129 + £47.30 = £176.30, then £176.30 x 37 / 3 = £2,174.37.", True),
        ("It is (£129 + £47.30) × 7 nights × 70% − £10 = £863.87.", False),
        ("It is (£129 + £47.30) × 7 nights × 65% − £10 = £792.17.", False),
        ("It is (£129 + 47.90) × 7 nights × 70% − £10 = £856.81.", False),
        ("It is £129 / 0 + = £853.87.", False),
    ],
)
def test_a_sum_that_is_written_out_passes_if_it_is_right_and_its_figures_have_sources(
    answer, sound
):
    evidence = seen({"rate": "£129", "extra": 47.3, "terms": "Leaving early costs 30%."})
    assert (ungrounded(answer, evidence) == []) == sound


def test_a_unit_that_is_named_is_not_read_the_other_way():
    assert ungrounded("It cost $12.50.", seen({"total_usd": 1250}))


def test_a_fee_may_be_taken_off_a_record_in_cents():
    evidence = seen({"booking_id": "PC7K4M2Q", "fare_p": 13260})
    assert not unsourced({"booking_id": "PC7K4M2Q", "amount_p": 12260}, evidence, Rules())
    assert unsourced({"booking_id": "PC7K4M2Q", "amount_p": 12360}, evidence, Rules())


@pytest.mark.parametrize(
    ("answer", "sound"),
    [
        ("Parking comes to £104.", True),
        ("Parking comes to £117.", False),
        ("We have a car from 4 October until 17 October.", True),
        ("We have a car from 9 October.", False),
        ("You can cancel until 2 October.", True),
    ],
)
def test_the_days_that_were_looked_up_may_be_told_and_counted(answer, sound):
    days = {"start": "2025-10-04T10:00", "end": "2025-10-17T10:00"}
    assert (ungrounded(answer, seen({"available": True}, args=days)) == []) == sound


@pytest.mark.parametrize(
    ("said", "answer", "sound"),
    [
        ("We come June 20–26.", "You leave on June 26.", True),
        ("We come 14 to 26 June.", "You arrive on 14 June.", True),
        ("我们6月20日至26日入住", "6月26日退房。", True),
        ("It was on 6/27.", "That was on June 27.", True),
        ("It is June 20, and I am paid on the 3rd.", "You are paid on July 3.", True),
        ("It is June 20, and I am paid on the 3rd.", "You are paid on September 3.", False),
        ("We come June 20–26.", "You leave on June 29.", False),
    ],
)
def test_a_date_may_have_been_given_in_part(said, answer, sound):
    assert (ungrounded(answer, seen(said=said)) == []) == sound


@pytest.mark.parametrize(
    ("result", "answer", "sound"),
    [
        ({"charged": {"value": 6050, "ccy": "EUR"}}, "I've charged €60.50.", True),
        ({"charged": {"value": 6050, "ccy": "EUR"}}, "I've charged €65.50.", False),
        ({"charged": {"value": 6050, "ccy": "EUR"}}, "I've refunded €60.50.", False),
        ({"adjustment": {"value": -11600}}, "A refund of €116.00 is on its way.", True),
        ({"adjustment": {"value": -11600}}, "I've charged €116.00.", False),
        ({"refund": "44.50"}, "$44.50 is being refunded.", True),
        ({"add_collect": 71.7, "amt": 95}, "I charged $166.70.", True),
        ({"voucher": {"val": 33.0}}, "I've issued a £33.00 voucher.", True),
        ({"voucher": {"val": 33.0}}, "I've refunded £33.00.", False),
        ({"退票费": 20, "实退": 1600}, "已为您退款1,600元。", True),
        ({"退票费": 20, "实退": 1600}, "已为您退款2,600元。", False),
        ({"退票费": 20, "实退": 1600}, "已为您退款20元。", False),
        ({"退款金额": 80, "退款状态": "失败"}, "已为您退款80元。", False),
        ({"adjustment": 80}, "$80 has been refunded.", False),
        ({"xyz": 80}, "$80 has been refunded.", False),
        ({"refund": {"amount": 80, "status": "failed"}}, "$80 has been refunded.", False),
        ({"refund": {"amount": 80, "status": "needs_approval"}}, "$80 has been refunded.", False),
        ({"estimated_refund": 80, "refund_issued": False}, "$80 has been refunded.", False),
        ({"refund": {"amount": 60, "original_amount": 80}}, "$80 has been refunded.", False),
        ({"lines": [{"type": "discount", "amount": -80}]}, "$80 has been refunded.", False),
        ({"transaction": {"type": "refund", "amount": 80}}, "$80 has been refunded.", True),
        ({"transaction": {"type": "refund", "amount": 80}}, "I've charged $80.", False),
        ({"total": 64.5, "weight": 2.5}, "I've refunded $64.50.", False),
        ({"totals": {"grand": 64.5}}, "I've refunded $64.50.", False),
        ({"refundable": 64.5}, "I've refunded $64.50.", False),
        ({"refund": "44.50", "ok": False}, "$44.50 has been refunded.", False),
        ({"refund": "44.50"}, "I've refunded $44.50 on booking BK-2002.", False),
    ],
)
def test_a_change_bears_out_the_money_that_its_result_moved(result, answer, sound):
    tools = [Action("amend_booking"), Action("refund")]
    done = [Action("amend_booking", "", {"booking_id": "BK-1001"}, result)]
    assert (unbacked_claims(answer, done, tools, Evidence()) == []) == sound


@pytest.mark.parametrize(
    ("tool", "result", "answer"),
    [
        ("deny_refund", {"amount": 80}, "$80 has been refunded."),
        ("create_refund", {"amount": 80, "status": "pending_review"}, "$80 has been refunded."),
        ("refund_order", {"amount": 80}, "Your card has been charged $80."),
        ("refund_order", {"amount": 20, "balance_after": 80}, "$80 has been refunded."),
        ("charge_credit_card", {"amount": 80}, "$80 has been credited to your account."),
        ("charge_card", {"amount": -80}, "$80 has been refunded."),
    ],
)
def test_a_write_that_moved_other_money_bears_out_nothing(tool, result, answer):
    write = Action(tool, "", {"order_id": "A1001"}, result)
    assert unbacked_claims(answer, [write], [write, Action("refund_order")], Evidence())


@pytest.mark.parametrize(("before", "sound"), [([], True), ([{"amount": 80}], False)])
def test_a_refund_that_the_record_had_before_is_not_the_writes_own(before, sound):
    after = {"address": "2 High St", "refunds": [{"amount": 80}]}
    evidence = seen({"address": "1 Low Rd", "refunds": before}, after)
    write = Action("update_order", "", {"order_id": "A1001"}, after)
    assert (unbacked_claims("I've refunded $80.", [write], [write], evidence) == []) == sound


def test_a_unit_beside_an_amount_is_its_unit():
    evidence = seen({"order_id": "A1001", "金额": 8000, "单位": "分"})
    assert ungrounded("一共8000元。", evidence)
    assert not unsourced({"order_id": "A1001", "yuan": 80}, evidence, Rules())
    assert unsourced({"order_id": "A1001", "yuan": 8000}, evidence, Rules())
    money = {"value": 8000, "unit": "yuan"}
    assert unsourced({"order_id": "A1001", "money": money}, evidence, Rules())
    assert unsourced({"order_id": "A1001", "金额": 8000, "单位": "元"}, evidence, Rules())


def test_a_price_counts_as_paid_only_where_no_tool_pays():
    invoice = Action("create_invoice", "", {"customer_id": "C-1001"}, {"total": 500.25})
    claim = "I've charged $500.25."
    assert unbacked_claims(claim, [invoice], [invoice], Evidence()) == []
    assert unbacked_claims(claim, [invoice], [invoice, Action("charge_card")], Evidence())


def test_a_payment_is_not_borne_out_by_another_number_in_its_own_result():
    paid = Action("refund", "", {"order_id": "A1001", "dollars": 5}, {"xyz": 120.5})
    assert unbacked_claims("I've refunded $120.50.", [paid], [paid], Evidence())


def test_the_id_of_a_file_is_no_new_path():
    evidence = seen(said="My file is AUSMB20418.")
    assert not unsourced({"file_ref": "AUSMB20418", "path": "out/a17.txt"}, evidence, Rules())
    assert unsourced({"file_ref": "AUSMB80418"}, evidence, Rules())


@pytest.mark.parametrize(
    ("value", "kind", "sound"),
    [
        ("302118774", "string", True),
        ("302118775", "string", False),
        (302118774, "integer", False),
        ("1500000", "string", False),
    ],
)
def test_a_long_number_taken_as_text_is_an_id(value, kind, sound):
    evidence = seen(said="My number is 302 118 774, and I want 1500000.")
    rules = Rules(schema={"properties": {"ffn": {"type": kind}}})
    assert (unsourced({"ffn": value}, evidence, rules) == []) == sound


@pytest.mark.parametrize(
    ("answer", "sound"),
    [
        ("I've made no changes, and I have charged you nothing.", True),
        ("You shouldn't have been charged for fuel.", True),
        ("If you cancel today:\n- Fare refunded: $1,590.00", True),
        ("I've refunded no less than $80.", False),
    ],
)
def test_what_is_denied_or_supposed_is_no_claim(answer, sound):
    tools = [Action("amend_booking"), Action("charge_card"), Action("refund")]
    assert (unbacked_claims(answer, [], tools, Evidence()) == []) == sound
