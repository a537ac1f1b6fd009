import pytest

from kingpost import Budget, KingpostError, Model, Plan, Step, Team, Worker, tool


def refund(order_id: str, cents: int) -> dict:
    """Return money to the customer."""


def refund_each(order_ids: list[str]):
    """Return money to each customer."""
    yield from order_ids


def team(**options):
    return Team([Worker("w", run=print)], **options)


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        # Each of these three would otherwise move money unasked, twice, or not at all.
        (lambda: tool(risk="write", approval=50_000)(refund), "approval=50000. Give a function"),
        (lambda: tool(risk="write", idempotent="no")(refund), "idempotent='no'"),
        (lambda: tool(risk="write")(refund_each), "would never run"),
        (lambda: tool(risk="write", key="order_id")(refund), "key='order_id'. Give a function"),
        (lambda: tool(risk="read", fields="status")(refund), "fields='status'. Give a list"),
        (lambda: tool(risk="read", retries=-1)(refund), "retries=-1"),
        (lambda: Worker("w", tools=tool(risk="write")(refund)), "Give a list"),
        (lambda: Worker("w", checks=print), "Give a list"),
        (lambda: Worker("w", tags=None), "tags=None"),
        (lambda: Worker(None), "cannot name a worker"),
        (lambda: Step("a", must_call=3), "Expected a name"),
        (lambda: Plan([Step("a")], revisions="2"), "revisions='2'"),
        (lambda: Budget(seconds=None), "seconds=None"),
        (lambda: Model("m", temperature="0"), "temperature='0'"),
        (lambda: team(approval_timeout="2h"), "approval_timeout='2h'. Give seconds"),
        (lambda: team(on_approval="ops"), "on_approval='ops'"),
        (lambda: team(max_running=0), "max_running=0"),
    ],
)
def test_a_setting_of_the_wrong_kind_is_refused_when_declared(declare, message):
    with pytest.raises(KingpostError, match=message):
        declare()


@pytest.mark.parametrize("credentials", ["sk-secret", {"bank": "sk-secret", "mail": None}])
def test_bad_credentials_are_refused_without_being_shown(credentials):
    with pytest.raises(KingpostError, match="must map names to text") as refusal:
        Worker("w", credentials=credentials)
    assert "sk-secret" not in str(refusal.value)
