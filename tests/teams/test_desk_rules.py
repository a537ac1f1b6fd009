from datetime import date
from pathlib import Path

import pytest

from kingpost.core.errors import KingpostError
from kingpost.teams import desk
from kingpost.teams.desk import refunds
from kingpost.teams.desk.diagnosis import Sorting, answer, begin, look_up
from kingpost.teams.desk.intents import Clause, Reading
from kingpost.teams.desk.orders import Orders
from kingpost.teams.desk.policy import Policy
from kingpost.teams.desk.replies import Replies
from kingpost.teams.desk.tickets import Ticket
from kingpost.teams.parts.settings import load

SAMPLES = Path(desk.__file__).parent
POLICY = load(SAMPLES / "policy.yaml", Policy)
WIDE = Policy(refunds=[{"categories": ["quality"], "statuses": ["delivered"], "within_days": 30}])


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("La taza llegó rota, quiero mi dinero", True),
        ("Die Tasse ist kaputt, bitte Geld zurück", True),
        ("商品が壊れていました。返金してください", True),
        ("Чашка разбита, верните деньги", True),
        ("Paczka zaginęła, proszę o zwrot pieniędzy", True),
        ("Order A1001 was lost. No quiero reembolso, envíen otro", True),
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
        "007003;Ann Lee;;20,00;Delivered;\n"
        "007004;王芳;;20,00;丢件;\n007005;王芳;;20,00;运输中;\n007006;王芳;;20,00;已签收;2024-03-01\n".encode(
            "gbk"
        )
    )
    return Orders(tmp_path / "o.csv")


def reading(*clauses):
    chances = (c if isinstance(c, dict) else {c: 0.9} for c in clauses)
    return Reading(clauses=[Clause(text="words of some length", chances=c) for c in chances])


def decide(orders, text, *said, policy=POLICY, today=date(2024, 3, 20), sorting=None, **fields):
    ticket, read = Ticket(text, **{"customer": "王芳", **fields}), reading(*said or ["refund"])
    lookup = look_up(orders, ticket.references(), [], ticket.sender)
    case = (ticket, sorting or Sorting(category="quality", sure=True), read, lookup)
    if refunds.is_asked(read, lookup.order.get("status")):
        return refunds.decide(begin(*case, policy), *case, policy, today, lambda *_: [])
    return answer(begin(*case, policy), *case, ["settled", "thanks"])


def outcome(found):
    if found.finding == "refund_due":
        return "paid" if not found.why_ask else "waits"
    return "person" if found.concerns else "alone"


@pytest.mark.parametrize(
    ("order", "said", "expected"),
    [
        ("007004", ["aside", "lost", "refund", "thanks"], "paid"),
        ("007004", ["refund", "dispute"], "waits"),
        ("007004", ["refund", {}], "waits"),
        ("007004", ["refund", {"aside": 0.5}], "waits"),
        ("007004", ["refund", {"aside": 0.75, "injury": 0.2}], "waits"),
        ("007004", [{"refund": 0.5, "lost": 0.4}], "waits"),
        ("007004", ["refund", "no_refund"], "person"),
        ("007004", ["undecided", "refund"], "person"),
        ("007004", ["partial_refund"], "person"),
        ("007004", ["where"], "person"),
        ("007005", ["refund"], "waits"),
        ("007005", ["late", "where"], "alone"),
        ("007005", ["where", "change"], "person"),
        ("007005", ["where", {}], "person"),
        ("007005", ["aside", "thanks"], "person"),
        ("007006", ["fault", "refund"], "waits"),
        ("007006", ["where"], "alone"),
        ("007006", ["late"], "person"),
        ("007006", ["settled", "no_refund"], "alone"),
        ("007006", ["settled", "fault"], "person"),
        ("007005", [{"settled": 0.5, "aside": 0.15}], "person"),
        ("007005 came?", ["settled"], "person"),
    ],
)
def test_only_what_is_recognised_and_on_record_is_done_alone(orders, order, said, expected):
    assert outcome(decide(orders, order, *said)) == expected


def test_a_proposal_gives_all_its_reasons(orders):
    why = decide(orders, "007001", "refund", "dispute").why_ask
    assert all(part in why for part in ("owns the order", "over 500", "delivered", "dispute"))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"today": date(2024, 3, 31)}, "paid"),
        ({"today": date(2024, 4, 1)}, "waits"),
        ({"today": date(2024, 6, 1), "date": "2024-03-05"}, "paid"),
        ({"today": date(2024, 6, 1), "date": "05/03/2024"}, "waits"),
        ({"sorting": Sorting(category="returns", sure=True)}, "waits"),
        ({"sorting": Sorting(category="quality")}, "waits"),
        ({"sorting": Sorting(category="quality").seconded("quality", "model")}, "waits"),
        ({"customer": "Ann Lee"}, "person"),
    ],
)
def test_a_shop_can_widen_the_policy(orders, options, expected):
    assert outcome(decide(orders, "007006", "fault", "refund", policy=WIDE, **options)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Please refund 007002", '"n/a" is not an amount'),
        ("Please refund 007003", "delivery date is unknown"),
        ("Please refund $5 for 007003", "not the order's total"),
        ("Please refund twenty-five dollars for 007003", "not the order's total"),
        ("007003 请退款，五元就行", "not the order's total"),
        ("007003 请退款，十五块就行", "not the order's total"),
        ("007003 was fine. Please refund 007030", "also quotes 007030"),
        ("Please refund 007002 and 007003", "more than one order"),
    ],
)
def test_a_missing_or_doubtful_fact_goes_to_a_person(orders, text, cause):
    found = decide(orders, text, customer="ann  lee", policy=WIDE)
    assert cause in found.why_ask


@pytest.mark.parametrize("total", ["$20", "EUR 20,00", "20元", "碎成两块"])
def test_naming_the_orders_total_does_not_stop_its_refund(orders, total):
    assert decide(orders, f"Please refund {total} for 007004").cleared


def test_a_smaller_sum_that_is_asked_for_is_what_is_proposed(orders):
    assert decide(orders, "Refund $5 of 007006", "partial_refund").amount == 5


def test_a_rule_may_name_a_status_in_the_shops_own_words():
    assert (
        Policy(refunds=[{"statuses": ["已签收"], "within_days": 7}]).window("x", "delivered") == 7
    )


def test_an_absurd_amount_spoils_only_its_own_order(tmp_path):
    (tmp_path / "o.csv").write_text("id,total\nA1,1e99\nA2,7\n")
    assert [o.facts["amount"] for o in Orders(tmp_path / "o.csv")] == ["unknown", 7]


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


SHOPIFY = """\
Name,Email,Financial Status,Fulfillment Status,Total,Lineitem name,Refunded Amount,Id,Tags
#1041,ada@example.com,paid,fulfilled,35.00,Teapot,0.00,5501,
#1041,ada@example.com,,,,Cup,,,
#1042,bo@example.com,refunded,fulfilled,20.00,Lamp,0.00,5502,
#1043,bo@example.com,paid,fulfilled,20.00,Lamp,20.00,5503,
#1044,bo@example.com,partially_refunded,fulfilled,20.00,Lamp,5.00,5504,
#1045,bo@example.com,paid,fulfilled,20.00,Lamp,0.00,5505,chargeback
#1046,bo@example.com,pending,unfulfilled,20.00,Lamp,0.00,5506,
"""


def test_a_shopify_export_has_one_order_for_each_name_and_its_refunds_in_any_column(tmp_path):
    (tmp_path / "o.csv").write_text(SHOPIFY)
    orders = Orders(tmp_path / "o.csv")
    assert [(o.facts["status"], o.refundable, bool(o.faults)) for o in orders] == [
        ("shipped", 35, False),
        ("refunded", 0, True),
        ("refunded", 0, True),
        ("shipped", 15, True),
        ("shipped", 0, True),
        ("processing", 20, True),
    ]
    assert orders.get("1041").facts["item"] == "Teapot, Cup"


def test_an_order_with_two_totals_has_none_and_with_two_owners_is_refused(tmp_path):
    (tmp_path / "o.csv").write_text("id,total\nA1,5\nA1,7\n")
    assert Orders(tmp_path / "o.csv").get("A1").refundable == 0
    (tmp_path / "o.csv").write_text("id,email\nA1,a@example.com\nA1,b@example.com\n")
    with pytest.raises(KingpostError, match='the order "A1" two owners'):
        Orders(tmp_path / "o.csv")


def test_a_file_that_names_no_owners_proves_no_sender(tmp_path):
    (tmp_path / "o.csv").write_text("id,total,status\nA1001,5,lost\n")
    assert outcome(decide(Orders(tmp_path / "o.csv"), "A1001")) == "waits"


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
