"""What the console's forms accept, whoever sends them."""

import asyncio
import re
from decimal import Decimal
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from kingpost import Escalate, KingpostError, Team, Worker, tool
from kingpost.checks.money import money_of
from kingpost.core.outputs import schema_of
from kingpost.server.editing import edited, fields_of
from kingpost.server.write_reports import guarded
from kingpost.teams.desk.team import build
from tests.server.helpdesk import ticket
from tests.server.serving import serving, words
from tests.shop import ORDER as PAID
from tests.shop import paying, solo, until

JSON = {"Accept": "application/json"}


class Address(BaseModel):
    city: str
    floor: int | None = None


class Order(BaseModel):
    size: Literal["S", "M"] | None
    price: Decimal
    gift: bool
    tags: list[str]
    to: Address
    code: str = Field(min_length=3)


ORDER = {"size": None, "price": "9.90", "gift": False, "tags": ["a"], "code": "007"}
ORDER["to"] = {"city": "上海\r\n", "floor": None}


def test_a_form_that_is_sent_back_untouched_changes_nothing():
    for schema in (schema_of(Order), None):
        fields = fields_of(ORDER, schema)
        assert edited(ORDER, fields, {field.name: field.text for field in fields}) == ORDER


def test_each_field_is_read_by_its_type():
    fields = fields_of(ORDER, schema_of(Order))
    typed = {"/size": "M", "/price": "10.10", "/gift": "true", "/tags": "x\n\ny", "/to/floor": "03"}
    changed = {"size": "M", "price": "10.10", "gift": True, "tags": ["x", "y"]}
    assert edited(ORDER, fields, typed) == ORDER | changed | {"to": ORDER["to"] | {"floor": 3}}
    bad = [("/size", "XL"), ("/gift", "1"), ("/code", " "), ("/to/city", "")]
    bad += [("/price", text) for text in ("", "0", "-5", "1,200", "1e3", "NaN", "true")]
    for name, text in bad:
        with pytest.raises(KingpostError) as refused:
            edited(ORDER, fields, {name: text})
        assert refused.value.name == name


def test_where_a_team_writes_only_plain_words_and_choices_may_be_edited():
    @tool(risk="write")
    def issue_credit(account_id: str, amount: float) -> None:
        """Credit an account."""

    locked = {"paid": 0, "money_back": False, "credit_status": "none", "transaction_id": ""}
    locked |= {"credited": "no", "lines": [{"sum": 1}], "退款金额": 0}
    free = {"reply": "Hello", "account_id": "A1", "credit_reason": "late", "category": "credit"}
    for tools, expected in (([issue_credit], [*locked]), ([], ["paid"])):
        fields = [guarded(field, tools, []) for field in fields_of(locked | free)]
        assert [field.key for field in fields if field.locked] == expected
    [own] = fields_of({"score": 3}, {"properties": {"score": {"readOnly": False}}})
    assert not guarded(own, [issue_credit], []).locked


@pytest.mark.parametrize(
    ("args", "known", "shown"),
    [
        ({"cents": 123456, "currency": "eur"}, [{"currency": "USD"}], "1,234.56 EUR"),
        ({"amount_minor": 500, "currency": "JPY"}, [], "500.00 JPY"),
        ({"amount_minor": 500, "currency": "IDR"}, [], "5.00 IDR"),
        ({"amount_minor": 1234, "currency": "KWD"}, [], "1.234 KWD"),
        ({"amount_usd": "0.125"}, [], "0.125 USD"),
        (
            {"id": "A2", "金额": 5},
            [{"no": "A1", "币种": "USD"}, {"no": "a2", "币种": "CNY"}],
            "5.00 CNY",
        ),
        ({"amount": 5}, [{"currency": "USD"}, {"currency": "CNY"}], "5.00"),
        ({"price": 5, "fee": 1}, [], "None"),
        ({"order_id": 1001, "quantity": 2}, [], "None"),
    ],
)
def test_a_sum_has_its_targets_currency_and_none_is_guessed(args, known, shown):
    assert str(money_of(args, known)) == shown


async def test_no_result_reports_a_write_that_was_not_made(desk):
    await desk.team.run(ticket("T"), id="T")
    for name, typed in (("refunded", "803"), ("state", "refunded"), ("category", "qualty ")):
        refused = await desk.api.post("/runs/T/resolve", data={f"/{name}": typed}, headers=JSON)
        assert (refused.status_code, refused.json()["field"]) == (422, f"/{name}")
    assert (await desk.team.get("T")).escalation == "open"


async def test_true_is_no_amount_through_the_api_either(desk):
    [ask] = (await desk.team.run(ticket("T", "refund"))).approvals
    with pytest.raises(KingpostError, match='"amount" is not true or false'):
        await desk.team.approve(ask.id, "ana", {"amount": True})


async def test_a_write_by_hand_is_made_once_and_the_team_cannot_make_it_again(desk, bank):
    await desk.team.run(ticket("T", "escalate"), id="T")

    async def write(amount, **more):
        data = {"/order_id": "A-T", "/amount": amount, **more}
        return (await desk.api.post("/runs/T/write/refund", data=data)).status_code

    async def ended():
        return all(run.ended for run in await desk.team.store.runs.list())

    assert sorted(await asyncio.gather(write("5"), write("5"), write("6")))[:2] == [303, 409]
    await until(ended)
    [(_, paid)] = bank.refunds
    assert await write(str(paid)) == 409
    with pytest.raises(KingpostError, match="A person has made a write"):
        await desk.team.retry("T")
    assert await write("600") == 303
    [ask] = await until(desk.team.approvals)
    with pytest.raises(KingpostError, match="has not ended"):
        await desk.team.resolve("T", "Done.", "ana")
    await desk.team.reject(ask.id, "bob")
    await desk.api.post("/runs/T/resolve", data={"/category": "other", "/reply": "Sent."})
    assert (await desk.team.get("T")).output["refunded"] == paid
    assert await write("7") == 409 and len(bank.refunds) == 1


async def test_a_refund_from_a_desk_card_reaches_the_ledger(db):
    async with serving(build(db=db, embeddings="none")) as site:
        text = "I want to speak to a manager about order A10000000004."
        run = await site.team.run({"id": "004", "text": text, "customer": "Tom Becker"}, id="T")
        assert run.escalation == "open"
        assert '<option value="quality"' in (await site.api.get("/")).text
        data = {"/order_id": "A10000000004", "/amount": "89.5", "/sender_is_owner": "false"}
        for wrong in ({"/amount": "895"}, {"/amount": "8.955"}, {"/order_id": "A10000000003"}):
            refused = await site.api.post("/runs/T/write/refund", data=data | wrong, headers=JSON)
            assert refused.json()["field"] in wrong
        await site.api.post("/runs/T/write/refund", data=data)
        [ask] = await until(site.team.approvals)
        assert "makes a complaint" in ask.reason
        [entry] = (await site.team.approve(ask.id, "ana")).effects
        assert (entry.result["amount"], entry.result["currency"]) == (89.5, "USD")
        await site.api.post("/runs/T/resolve")
        assert (await site.team.get("T")).output["refunded"] == 89.5
        text = "Order A10000000004 is faulty, please refund it."
        again = await site.team.run({"text": text, "customer": "Tom Becker"})
        assert "refunded before" in again.output["reason"]
        [own] = [run for run in await site.team.store.runs.list() if "by-hand" in run.id]
        assert "Written by a person for T" in await words(site, f"/runs/{own.id}")
        await site.team.undo(own.id, "ana")
        assert re.search("Written by a person: refund.* undone", await words(site, "/runs/T"))


async def test_a_desk_card_refunds_an_order_that_the_desk_did_not_settle_on(db):
    async with serving(build(db=db, embeddings="none")) as site:
        await site.team.run("I want to speak to a manager about order A10000000009.", id="anon")
        await site.team.run({"text": "Get me a manager.", "customer": "王芳"}, id="vague")
        assert 'value="A10000000009"' in (await site.api.get("/runs/anon")).text

        async def refund(run, order):
            data = {"/order_id": order, "/amount": "20", "/sender_is_owner": "true"}
            return await site.api.post(f"/runs/{run}/write/refund", data=data, headers=JSON)

        # Another customer's, one that is not there, and a spelling that would escape the key.
        for order in ("A10000000003", "A99999999999", "a20000000001"):
            assert (await refund("vague", order)).json()["field"] == "/order_id"
        for run, order, currency in (
            ("anon", "A10000000009", "USD"),
            ("vague", "A20000000001", "CNY"),
        ):
            await refund(run, order)
            [ask] = await until(site.team.approvals)
            assert "does not show that its sender owns" in ask.reason
            [entry] = (await site.team.approve(ask.id, "ana")).effects
            assert (entry.result["order_id"], entry.result["currency"]) == (order, currency)


async def test_a_refund_by_hand_is_put_with_what_the_records_hold_against_it(db, tmp_path):
    (orders := tmp_path / "orders.csv").write_text("order_id,amount,refunded\nB70001,50,10\n")
    async with serving(build(orders=orders, db=db, embeddings="none")) as site:
        await site.team.run("I want to speak to a manager about order B70001.", id="T")
        data = {"/order_id": "B70001", "/amount": "40", "/sender_is_owner": "true"}
        await site.api.post("/runs/T/write/refund", data=data)
        [ask] = await until(site.team.approvals)
        assert 'refunded is "10"' in ask.reason


async def test_a_desk_trace_shows_no_part_of_a_phone_number_or_an_address(db):
    text = "A10000000010 broke. My number: 4155550133 或者打02162345679, wang@例子.com, josé@x.de"
    async with serving(build(db=db, embeddings="none")) as site:
        await site.team.run(text, id="T")
        viewer = await site.token("view")
        for path in ("/runs/T", "/api/runs/T/trace", "/api/runs/T/events"):
            shown = (await site.api.get(path, headers=viewer)).text
            assert "A10000000010" in shown
            assert not re.search("4155550133|2162345679|wang|例子|josé", shown)


async def test_a_programs_result_has_to_fit_the_type_in_the_fields_that_it_gives(desk):
    async def resolve(id, output):
        return await desk.api.post(f"/api/runs/{id}/resolve", json={"output": output})

    for id, do in ("A", "hand over"), ("B", "escalate"), ("C", "hand over"):
        run = await desk.team.run(ticket(id, do), id=id)
        for name, wrong in ("category", "qualty "), ("reply", None), ("refunded", 99):
            refused = await resolve(id, {**(run.output or {}), name: wrong})
            assert refused.status_code == 422 and f'"{name}"' in refused.json()["detail"]
    with pytest.raises(KingpostError, match=r'"category" cannot be "qualty ".*quality'):
        await desk.team.resolve("A", {"category": "qualty "}, "ana")
    fitting = {"A": {**run.output, "category": "quality"}, "B": {"reply": "Sent."}, "C": "Called."}
    for id, output in fitting.items():
        assert (await resolve(id, output)).json()["output"] == output


async def test_a_desk_ticket_is_closed_only_in_a_category_of_the_examples(db):
    async with build(db=db, embeddings="none") as team:
        run = await team.run("")
        with pytest.raises(KingpostError, match="logistics"):
            await team.resolve(run.id, {**run.output, "category": "qualty"}, "ana")
        assert (await team.resolve(run.id, run.output, "ana")).output["category"] == "unknown"


async def test_retry_is_not_offered_where_it_would_do_nothing(desk):
    [ask] = (await desk.team.run(ticket("T", "refund"), id="T")).approvals
    assert (await desk.team.reject(ask.id, "ana")).status == "partial"
    assert "/retry" not in (await desk.api.get("/runs/T")).text
    await desk.team.run(ticket("E", "escalate"), id="E")
    assert "/retry" in (await desk.api.get("/runs/E")).text


async def test_closing_a_turn_says_only_its_reply_to_the_user(desk):
    await desk.team.run(ticket("T"), id="T", user="maria", session="chat")
    assert "User maria" in await words(desk, "/")
    await desk.api.post("/runs/T/resolve", data={"/reply": "We will call you."})
    said = (await desk.team.transcript("chat", user="maria"))[-1]
    assert (said["by"], said["content"]) == ("ana", "We will call you.")


class Receipt(BaseModel):
    reply: str = Field(max_length=20)
    refunded_cents: int
    refund_made: bool
    score: int = Field(gt=0)


async def test_an_escalation_after_a_write_is_closed_with_that_write(db, bank):
    async def work(ctx) -> Receipt:
        await paying()(ctx)
        raise Escalate("No words.", work="A draft that is no receipt.")

    async with serving(solo(db, work, bank.refund())) as site:
        await site.team.run("Refund me.", id="T")
        assert "A draft that is no receipt." in (await site.api.get("/")).text
        refused = await site.api.post("/runs/T/resolve", data={"/reply": "x" * 21}, headers=JSON)
        assert refused.json()["field"] == "/reply"
        await site.api.post("/runs/T/resolve", data={"/reply": "Sent."})
        closed = {"reply": "Sent.", "refunded_cents": 1200, "refund_made": True, "score": 0}
        assert (await site.team.get("T")).output == closed


async def test_a_childs_request_is_edited_here_and_its_write_locks_the_parents_result(db, bank):
    billing = solo(None, paying(), bank.refund(approval=True), name="billing")

    async def serve(ctx):
        return {"back": (await ctx.delegate(billing, "pay"))["refunded"], "needs_human": True}

    async with billing, serving(Team([Worker("clerk", run=serve)], db=db)) as site:
        [ask] = (await site.team.run("Refund me.", id="T-9")).approvals
        assert "12.00 T-9 Allow refund" in await words(site, "/")
        await site.api.post(f"/approvals/{ask.id}/edit", data={"/cents": "700"})
        await site.reaches("T-9", "done")
        assert f'Earlier writes refund(order_id="{PAID}", cents=700)' in await words(site, "/")
        assert (await site.api.post("/runs/T-9/resolve", data={"/back": "1"})).status_code == 422
