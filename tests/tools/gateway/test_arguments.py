"""A call's arguments have one value, for the approver, the tool, a retry, `check` and `undo`."""

import dataclasses
import enum
import json
from base64 import b64encode
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import AfterValidator, BaseModel, Field, HttpUrl, SecretStr

from kingpost import KingpostError, Plan, Step, Team, Worker, tool
from kingpost.checks import redact
from kingpost.core.exact_values import Codec, Vault
from kingpost.testing import ScriptedModel, call
from tests.shop import failing, solo

Dollars = Annotated[float, Field(le=1000), AfterValidator(lambda dollars: round(dollars * 100))]


class Line(BaseModel):
    amount: Dollars
    note: str | None = None
    ref: str = Field(default_factory=lambda: uuid4().hex)


class Speed(enum.Enum):
    FAST = 1


class Point(NamedTuple):
    x: int
    y: Decimal


@dataclasses.dataclass
class Parcel:
    grams: int
    label: str = dataclasses.field(default_factory=lambda: uuid4().hex)


LEAVES = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.text(),
    st.sampled_from(["$", Speed.FAST, Point(1, Decimal("2.50")), HttpUrl("https://a.example/x")]),
    st.decimals(allow_nan=False, allow_infinity=False),
    st.dates(),
    st.datetimes(datetime(1990, 1, 1), datetime(2090, 1, 1)),
    st.just(datetime(2027, 3, 1, 9, tzinfo=ZoneInfo("Asia/Shanghai"))),
    st.uuids(),
    st.binary(),
)
VALUES = st.recursive(
    LEAVES | st.builds(Line, amount=st.integers(0, 9)) | st.builds(Parcel) | st.builds(Path),
    lambda inner: st.one_of(
        st.lists(inner),
        st.tuples(inner, inner),
        st.frozensets(LEAVES),
        st.dictionaries(LEAVES, inner),
    ),
    max_leaves=8,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(VALUES)
def test_a_value_comes_back_from_json_exactly(value):
    codec, vault = Codec(), Vault()
    frozen = json.loads(json.dumps(codec.freeze(value, lambda held: vault.hold(held, "k"))))
    back = codec.thaw(frozen, vault.values.get)
    assert (back, type(back), vault.values) == (value, type(value), {})


def shop(db, got, then=None, lines=({"amount": 12.5}, {"amount": 3, "note": "a"}), **options):
    @tool(risk="write", **options)
    async def pay(lines: list[Line], fee: Dollars, pin: SecretStr, memo: str = ""):
        """Pay."""
        given = [line.model_dump(exclude_unset=True) | {"ref": line.ref} for line in lines]
        got.append((given, fee, pin.get_secret_value(), memo))
        lines.clear()
        if then:
            await then()

    async def work(ctx):
        await ctx.call(pay, lines=lines, fee=2, pin="tulip-77")

    return solo(db, work, pay)


async def test_the_tool_gets_what_was_approved_in_another_process(db):
    got = []
    (ask,) = (await shop(db, got, approval=True).run("x")).approvals
    run = await shop(db, got, approval=True).approve(ask.id, by="ops", args={"memo": "b"})
    first, second = ask.args["lines"]
    lines = [{"amount": 1250, "ref": first["ref"]}, second]
    assert (run.status, got) == ("done", [(lines, 200, "tulip-77", "b")])
    assert not any(b"tulip-77" in file.read_bytes() for file in Path(db).parent.iterdir())


async def test_an_edit_inside_a_model_validates_only_what_it_changes(db):
    got = []
    team = shop(db, got, approval=True)
    (ask,) = (await team.run("x")).approvals
    first, second = ask.args["lines"]
    edit = {**ask.args, "lines": [{**first, "note": "n"}, {**second, "amount": 2.5}]}
    await team.approve(ask.id, by="ops", args=edit)
    assert [(line["amount"], line["note"]) for line in got[0][0]] == [(1250, "n"), (250, "a")]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"fee": 150}, "would turn fee=150 into 15000"),
        ({"fee": "much"}, "fee: Input should be"),
        ({"fea": 1}, 'Did you mean "fee"'),
        ({"pin": "other"}, "cannot be edited"),
        ({"lines": [{"amount": 1250}, {"amount": 300}]}, "less than or equal"),
        ({"lines": [{"amount": 1}, {"amount": 300}]}, 'leaves out "lines.0.ref"'),
    ],
)
async def test_an_edit_that_is_not_plainly_meant_leaves_the_request_open(db, edit, message):
    team = shop(db, got := [], approval=True)
    (ask,) = (await team.run("x")).approvals
    with pytest.raises(KingpostError, match=message):
        await team.approve(ask.id, by="ops", args=edit)
    assert (await team.approvals(), got) == ([ask], [])


async def test_a_retry_by_key_and_an_undo_get_the_first_values(db):
    got, undone = [], []
    options = {"idempotent": True, "undo": lambda lines, fee: undone.append((lines, fee))}
    run = await shop(db, got, failing(1, TimeoutError()), **options).run("x")
    assert (run.status, got[0]) == ("done", got[1])
    await shop(db, got, **options).undo(run.id, by="ops")
    ((lines, fee),) = undone
    assert ([line.ref for line in lines], fee) == ([line["ref"] for line in got[0][0]], 200)


@pytest.mark.parametrize("approval", [False, True])
async def test_an_undo_in_another_process_gets_the_secret(db, approval):
    got, undone = [], []
    options = {"approval": approval, "undo": lambda pin: undone.append(pin.get_secret_value())}
    first = shop(db, got, **options)
    run = await first.run("x")
    for ask in run.approvals:
        await first.approve(ask.id, by="ops", args={"memo": "b"})
    await shop(db, got, **options).undo(run.id, by="ops")
    assert (len(got), undone) == (1, ["tulip-77"])


async def test_an_undo_is_never_given_a_masked_or_another_secret(db):
    undone = []

    @tool(risk="write", undo=lambda pin: undone.append(pin))
    def set_pin(pin: SecretStr):
        """Set it."""

    async def work(ctx):
        await ctx.call(set_pin, pin=uuid4().hex)

    run = await solo(db, work, set_pin).undo((await solo(db, work, set_pin).run("x")).id, by="ops")
    assert undone == [] and "never stored" in run.reason


async def test_calls_that_differ_in_a_secret_or_a_set_field_are_two_writes(db):
    got = []

    @tool(risk="write")
    def change(line: Line, pin: SecretStr, parcel: Parcel, extra: Any = None):
        """Change it."""
        got.append((sorted(line.model_fields_set), pin.get_secret_value()))

    async def work(ctx):
        for line, pin in [({}, "a"), ({}, "a"), ({}, "b"), ({"note": None}, "b")]:
            await ctx.call(change, line={"amount": 1, **line}, pin=pin, parcel={"grams": 1})
        await ctx.ask("More?")

    team = solo(db, work, change)
    run = await solo(db, work, change).answer((await team.run("x")).approvals[0].id, "no", by="a")
    assert run.status == "done"
    assert got == [(["amount"], "a"), (["amount"], "b"), (["amount", "note"], "b")]


def mailer(db, sent, model=None, tenant="acme"):
    @tool(risk="read")
    def customer() -> dict:
        """Look the customer up."""
        return {"email": "ana@acme.com"}

    @tool(risk="write", approval=model is None)
    def send(to: str, note: str = ""):
        """Send the receipt."""
        sent.append(to)

    async def work(ctx):
        if ctx.step.id == "find":
            return [(await ctx.call(customer))["email"]]
        await ctx.call(send, to=ctx.item)

    tools, credentials = [customer, send], {"tenant": tenant}
    worker = Worker("w", tools=tools, run=None if model else work, credentials=credentials)
    plan = None if model else Plan([Step("find"), Step("send", after="find", each="find")])
    return Team([worker], model=model, plan=plan, db=db)


async def test_striking_a_credential_out_does_not_change_what_code_writes(db):
    (ask,) = (await mailer(db, sent := []).run("x")).approvals
    run = await mailer(db, sent).approve(ask.id, by="ops", args={**ask.args, "note": "Hi"})
    assert (run.status, sent) == ("done", ["ana@acme.com"])
    assert not any(b"acme" in file.read_bytes() for file in Path(db).parent.iterdir())


async def test_what_was_struck_out_and_cannot_be_put_back_is_never_written(db):
    (ask,) = (await mailer(db, sent := []).run("x")).approvals
    run = await mailer(db, sent, tenant="rotated").approve(ask.id, by="ops")
    assert run.status != "done"
    model = ScriptedModel([call("customer"), call("send", to="ana@[secret].com"), *["No."] * 3])
    await mailer(db, sent, model).run("x")
    assert sent == []


class Payment(BaseModel):
    cents: int
    payee: str = "shop"


@dataclasses.dataclass
class Hook:
    url: HttpUrl


def taking(db, kind, value, got):
    def send(what, memo: str = ""):
        """Send it."""
        got.append(what)

    async def work(ctx):
        await ctx.call("send", what=value)

    send.__annotations__["what"] = kind
    return solo(db, work, tool(risk="write", approval=True, undo=send)(send))


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (HttpUrl | None, HttpUrl("https://a.example/x")),
        (list[Hook], [Hook(HttpUrl("https://a.example/x"))]),
        (Fraction, Fraction(1, 3)),
        (bytes, b"%PDF\xff"),
        (int, 10**30),
    ],
)
async def test_another_process_edits_and_undoes_a_call_of_any_type(db, kind, value):
    got = []
    (ask,) = (await taking(db, kind, value, got).run("x")).approvals
    run = await taking(db, kind, value, got).approve(ask.id, by="ops", args={"memo": "b"})
    await taking(db, kind, value, got).undo(run.id, by="ops")
    assert got == [value, value]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"cents": 4}, 'leaves out "what.payee"'),
        ({"cents": 5, "payee": "ana", "cent": 4}, 'Did you mean "cents"'),
    ],
)
async def test_an_edit_neither_resets_a_field_nor_is_ignored(db, edit, message):
    team = taking(db, Payment, {"cents": 5, "payee": "ana"}, got := [])
    (ask,) = (await team.run("x")).approvals
    with pytest.raises(KingpostError, match=message):
        await team.approve(ask.id, by="ops", args={"what": edit})
    assert (await team.approvals(), got) == ([ask], [])


class Login(BaseModel):
    user: str
    password: SecretStr


@pytest.mark.parametrize(
    "login", [{"user": "ana", "password": "tulip-77"}, {"password": "tulip-77"}, ["tulip-77"]]
)
async def test_a_call_that_fails_stores_no_secret(db, login):
    @tool(risk="write")
    def enrol(login: Login):
        """Enrol a user."""
        raise ValueError(f"{login.password.get_secret_value()} is too short.")

    async def work(ctx):
        await ctx.call(enrol, login=login)

    assert "enrol" in (await solo(db, work, enrol).run("x")).reason
    assert not any(b"tulip-77" in file.read_bytes() for file in Path(db).parent.iterdir())


async def test_an_edit_that_would_validate_another_item_again_is_refused(db):
    team = taking(db, dict[str, Dollars], {"a": 1, "b": 2}, [])
    (ask,) = (await team.run("x")).approvals
    with pytest.raises(KingpostError, match=r'change "what\.b" too'):
        await team.approve(ask.id, by="ops", args={"what": {"a": 3, "b": 200}})


@pytest.mark.parametrize("rule", ["require", "approval", "undo"])
async def test_a_rules_error_does_not_store_a_secret(db, rule):
    def quotes(pin):
        raise ValueError(pin.get_secret_value())

    team = shop(db, [], **{rule: quotes})
    run = await team.run("x")
    run = await team.undo(run.id, by="ops") if rule == "undo" else run
    assert "[secret]" in f"{run.reason} {run.approvals}"
    assert not any(b"tulip-77" in file.read_bytes() for file in Path(db).parent.iterdir())


@pytest.mark.parametrize("user", ["a", "ab", "abc"])
def test_a_credential_is_struck_out_of_a_basic_header(user):
    header = b64encode(f"{user}:sk-live-0123456789".encode()).decode()
    assert len(redact(header, ["sk-live-0123456789"]).replace("[secret]", "")) <= 12


async def test_a_models_amount_is_held_to_the_record_before_a_validator_converts_it(db):
    paid = []

    @tool(risk="write")
    def refund(order_id: str, amount: Dollars):
        """Return money."""
        paid.append(amount)

    model = ScriptedModel([call("refund", order_id="A1001", amount=74.1), "Thank you."])
    team = Team([Worker("w", tools=[refund])], model=model, db=db)
    await team.run({"order_id": "A1001", "dollars": 74.1})
    assert paid == [7410]
