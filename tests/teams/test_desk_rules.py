from datetime import date
from pathlib import Path

import pytest

from kingpost.core.errors import KingpostError, ToolError
from kingpost.teams import desk
from kingpost.teams.desk.diagnosis import Sorting, diagnose, look_up
from kingpost.teams.desk.ledger import Ledger
from kingpost.teams.desk.orders import Orders
from kingpost.teams.desk.policy import Policy
from kingpost.teams.desk.replies import Replies
from kingpost.teams.desk.tickets import Ticket
from kingpost.teams.parts.settings import load

SAMPLES = Path(desk.__file__).parent
POLICY = load(SAMPLES / "policy.yaml", Policy)


@pytest.mark.parametrize(
    "text",
    [
        "Please refund order A10000000001.",
        "It doesn't work and I want my money back",
        "It does not turn on so please refund me.",
        "The kettle won't heat I want a refund",
        "I don't want a replacement, I want a refund.",
        "Can I get a refund?",
        "Broken. Refund!",
        "I'd like a refund, the lamp doesn't turn on or charge",
        "I want a refund for the mug that does not hold water",
        "I no longer need it and would like to return it for a refund.",
        "杯子碎了，请给我退款",
        "开不了机我要退款",
        "不想要了，申请退货退款",
        "质量不好想退款",
        "能不能退款",
        "I'm looking for a full refund",
        "Could you pay me back?",
        "I would like this order refunded",
        "I'd be grateful if you could issue me a refund",
        "Please reverse the charge",
        "麻烦帮忙安排一下退款",
        "请将货款退回",
        "請給我退錢",
    ],
)
def test_a_plain_request_is_a_wish_for_a_refund(text):
    assert Ticket(text).wish() == "refund"


@pytest.mark.parametrize(
    "text",
    [
        "It is broken.",
        "I don’t want a refund, just a new one.",
        "Please do NOT refund me.",
        "I want a replacement instead of a refund.",
        "No refund needed.",
        "I do not want a repair and a refund",
        "I never said I want a refund",
        "A refund is not what I want.",
        "Please cancel my refund request.",
        "I want a refund. Actually, never mind.",
        "If it breaks again, I want a refund.",
        "Please refund or replace it.",
        "Please refund the shipping fee.",
        "What is your refund policy?",
        "Please reimburse the return shipping I paid.",
        "Where is my refund?",
        "Please don't, under any circumstances, refund this",
        "I want to avoid a refund",
        "Please hold off on the refund",
        "I would like to know about refunds",
        "How can I get a refund?",
        "我想了解退款流程",
        "我拒绝退款，请维修",
        "My friend told me to ask for a refund but I just want it fixed.",
        "我不要退款，换一个就行",
        "不用给我退钱",
        "请不要给我退款",
        "我不是想退款",
        "退款就不用了",
        "再不发货我就申请退款",
        "请退运费，退款到原账户",
        "退款多久能到账",
        "Please do not pay me back",
        "我想把这款退了换新的",
        "我申请退款了，还没到",
    ],
)
def test_nothing_less_is(text):
    assert Ticket(text).wish() != "refund"


@pytest.mark.parametrize(
    "text",
    [
        "Why haven't you refunded me?",
        "Where is my refund?",
        "it doesn't work refund me",
        "What about my money?",
        "i want a refnd",
        "怎么还没退款",
        "你们得赔我",
    ],
)
def test_talk_of_money_that_is_not_understood_is_not_dropped(text):
    assert Ticket(text).wish() == "unclear"


@pytest.mark.parametrize("text", ["I don't want a refund.", "Is it refundable?", "不用给我退款"])
def test_declining_a_refund_or_asking_the_policy_needs_nobody(text):
    assert Ticket(text).wish() == "none"


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("La taza llegó rota, quiero mi dinero", True),
        ("Die Tasse ist kaputt, bitte Geld zurück", True),
        ("商品が壊れていました。返金してください", True),
        ("Чашка разбита, верните деньги", True),
        ("Mug cracked", False),
        ("The La Pavoni lever snapped", False),
        ("iPhone 充不进电", False),
    ],
)
def test_another_language_is_noticed(text, foreign):
    assert Ticket(text).foreign == foreign


def test_a_row_is_read_by_its_usual_names_and_its_category_is_not():
    ticket = Ticket.of({"Message": "订单A123456到哪了", "客户": "王芳", "category": "quality"})
    assert (ticket.customer, ticket.language, ticket.references()) == ("王芳", "zh", ["A123456"])
    assert "quality" not in repr(ticket)


def test_a_price_or_a_date_is_not_an_order_number():
    assert Ticket("I paid 1001 on 2024-01-02 for order #1002.").references() == ["1002"]


@pytest.fixture
def orders(tmp_path):
    (tmp_path / "o.csv").write_bytes(
        "订单号;客户;邮箱;金额;状态;签收日期\n"
        "007001;王芳;wang@example.com;1.234,50;已签收;2024年3月1日\n"
        "007002;Ann Lee;;n/a;Delivered;2024-03-01\n"
        "007003;Ann Lee;;20,00;Delivered;\n".encode("gbk")
    )
    return Orders(tmp_path / "o.csv")


def decide(orders, text, category="quality", today=date(2024, 3, 20), runner_up=None, **fields):
    ticket = Ticket(text, **fields)
    lookup = look_up(orders, ticket.references(), fields)
    sorting = Sorting(category=category, sure=not runner_up, runner_up=runner_up)
    return diagnose(ticket, sorting, lookup, POLICY, today)


@pytest.mark.parametrize(
    ("options", "finding"),
    [
        ({}, "refund_due"),
        ({"today": date(2024, 3, 31)}, "refund_due"),
        ({"today": date(2024, 4, 1)}, "too_late"),
        ({"today": date(2024, 6, 1), "date": "2024-03-05"}, "refund_due"),
        ({"today": date(2024, 6, 1), "date": "05/03/2024"}, "to_review"),
        ({"category": "returns"}, "too_late"),
        ({"category": "complaint"}, "not_covered"),
        ({"runner_up": "returns"}, "to_review"),
        ({"runner_up": "returns", "today": date(2024, 3, 5)}, "refund_due"),
        ({"runner_up": "inquiry", "today": date(2024, 3, 5)}, "refund_due"),
        ({"runner_up": "inquiry"}, "to_review"),
        ({"category": "logistics", "runner_up": "quality", "today": date(2024, 3, 5)}, "to_review"),
        ({"email": "other@example.com"}, "not_found"),
    ],
)
def test_the_policy_decides(orders, options, finding):
    assert decide(orders, "Please refund 007001", customer="王芳", **options).finding == finding


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Please refund 007002", '"n/a" is not an amount'),
        ("Please refund 007003", "delivery date is unknown"),
        ("Please refund $5 for 007003", "not the order's total"),
        ("Please refund twenty-five dollars for 007003", "not the order's total"),
        ("Please refund 007003, USD 5 will do", "not the order's total"),
        ("007003 请退款，五元就行", "not the order's total"),
        ("007003 请退款，5块就行", "not the order's total"),
        ("007003 请退款，十五块就行", "not the order's total"),
        ("007003 碎成两块，请退款", "delivery date is unknown"),
        ("007003 was fine. Please refund 007030", "also quotes 007030"),
        ("Please refund 007002 and 007003", "more than one order"),
    ],
)
def test_a_missing_or_doubtful_fact_goes_to_a_person(orders, text, cause):
    found = decide(orders, text, customer="ann  lee")
    assert found.finding != "refund_due"
    assert cause in " ".join(found.concerns)


@pytest.mark.parametrize("total", ["$1,234.50", "EUR 1.234,50", "1234.5元"])
def test_naming_the_orders_total_does_not_stop_its_refund(orders, total):
    assert decide(orders, f"Please refund {total} for 007001").finding == "refund_due"


def test_a_rule_may_name_a_status_in_the_shops_own_words():
    assert (
        Policy(refunds=[{"statuses": ["已签收"], "within_days": 7}]).window("x", "delivered") == 7
    )


def test_an_absurd_amount_spoils_only_its_own_order(tmp_path):
    (tmp_path / "o.csv").write_text("id,total\nA1,1e99\nA2,7\n")
    assert [o.facts["amount"] for o in Orders(tmp_path / "o.csv")] == ["unknown", 7]


def test_a_parcel_that_never_came_is_not_refunded_as_a_likely_fault(orders):
    text = "007001 never arrived. Please refund it."
    found = decide(orders, text, today=date(2024, 3, 5), runner_up="logistics", customer="王芳")
    assert found.finding == "to_review"


def test_a_models_choice_cannot_lengthen_the_refund_window(orders):
    sorting = Sorting(category="quality", runner_up="returns").seconded("quality", "model")
    ticket = Ticket("Please refund 007001")
    lookup = look_up(orders, ticket.references(), {})
    assert sorting.sure
    assert diagnose(ticket, sorting, lookup, POLICY, date(2024, 3, 20)).finding == "to_review"


@pytest.mark.parametrize(("choice", "category"), [("b", "b"), ("c", "a")])
def test_a_model_that_disagrees_leaves_the_ticket_unsure(choice, category):
    sorting = Sorting(category="a", runner_up="b").seconded(choice, "model")
    assert (sorting.category, sorting.sure) == (category, False)


@pytest.mark.parametrize(
    ("table", "currency"),
    [
        (
            'Ref,Grand Total,Delivery Status,Date Delivered\nA1,"HK$1,020.50",Complete,1 Mar 2024',
            "HKD",
        ),
        (
            "订单编号,实付款,订单状态,物流状态,确认收货时间\nA1,￥1020.5,交易成功,x,2024/3/1 10:00",
            "¥",
        ),
    ],
)
def test_a_shops_own_export_is_understood(tmp_path, table, currency):
    (tmp_path / "o.csv").write_text(table, "utf-8")
    facts = Orders(tmp_path / "o.csv").get("a1").facts
    read = [facts[name] for name in ("amount", "currency", "status", "delivered")]
    assert read == [1020.5, currency, "delivered", "2024-03-01"]


def test_customers_are_recognised_in_a_text(orders):
    text = "Dear Ann Lee, 这是王芳的订单, see Wang@example.com."
    assert orders.people_in(text, ["Ann Lee"]) == ["wang@example.com", "王芳"]


def test_two_totals_for_one_order_are_refused(tmp_path):
    (tmp_path / "o.csv").write_text("id,total\nA1,5\nA1,7\n")
    with pytest.raises(KingpostError, match='two different rows for the order "A1"'):
        Orders(tmp_path / "o.csv")


def test_a_mistyped_rule_or_template_is_refused_before_any_ticket(tmp_path):
    (tmp_path / "p.yaml").write_text("refunds: [{statuses: [lost], within_day: 3}]")
    with pytest.raises(KingpostError, match="within_day"):
        load(tmp_path / "p.yaml", Policy)
    wording = (SAMPLES / "replies.yaml").read_text("utf-8").replace("{{ money }}", "{{ mony }}")
    (tmp_path / "r.yaml").write_text(wording, "utf-8")
    with pytest.raises(KingpostError, match="mony"):
        Replies(tmp_path / "r.yaml")
    (tmp_path / "r.yaml").write_text(wording.replace("mony", "money + 1"), "utf-8")
    with pytest.raises(KingpostError, match=r"money \+ 1"):
        Replies(tmp_path / "r.yaml")


def test_the_ledger_holds_one_refund_for_an_order(tmp_path):
    ledger = Ledger(tmp_path)
    assert ledger.refund("k1", "A1", 19.99, "USD") == ledger.refund("k1", "A1", 19.99, "USD")
    with pytest.raises(ToolError, match="already"):
        ledger.refund("k2", "A1", 19.99, "USD")
    ledger.undo("k1")
    assert not ledger.holds("A1")
    assert ledger.refund("k3", "A1", 5, "USD")["amount"] == 5
    assert ledger.holds("A1")
