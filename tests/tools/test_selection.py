import pytest

from kingpost import Plan, Step, Team, Worker, tool
from kingpost.models import embeddings
from kingpost.testing import ScriptedModel, call
from kingpost.tools.selection import ToolIndex

ABOUT = {f"get_topic_{letter}": f"查看主题{letter}" for letter in "abcdefghijklmnopqrst"}
ABOUT |= {"billing.sendInvoice": "寄送发票", "give_back": "给订单退款"}
TOOLS = [tool(risk="read", name=n, description=d)(lambda: "ok") for n, d in ABOUT.items()]


@pytest.fixture
def no_embedder(monkeypatch):
    def encode(self, texts):
        raise embeddings.ModelUnavailable("It is not in the cache.")

    monkeypatch.setattr(embeddings.LocalEmbeddings, "encode", encode)


def shown(request):
    return [spec["function"]["name"] for spec in request.tools]


def test_a_tool_is_found_by_its_name_description_arguments_or_choices():
    unit = {"type": "string", "enum": ["celsius"], "description": "The scale."}
    specs = [
        {"name": "other", "description": "Does the rest."},
        {"name": "crm.findCustomers", "description": "查询客户"},
        {"name": "convert", "parameters": {"properties": {"heatUnit": unit}}},
    ]
    index = ToolIndex(specs, embeddings=False)
    for query in ("finding a customer", "帮我查一下客户"):
        assert index.search(query, 1) == ["crm.findCustomers"]
    for query in ("in Celsius", "the heat", "which scale"):
        assert index.search(query, 1) == ["convert"]
    assert ToolIndex([]).search("anything", 3) == []


def test_without_an_embedder_keywords_rank_alone_and_it_is_said_once(no_embedder, caplog):
    index = ToolIndex([t.spec for t in TOOLS])
    assert index.search("send the invoice", 1) == index.search("invoices", 1) == [TOOLS[-2].name]
    assert caplog.text.count("keywords alone") == 1


async def test_a_worker_sees_fourteen_tools_and_a_search_in_chinese(db, no_embedder):
    model = ScriptedModel([call("search_tools", query="发票"), "好的"])
    async with Team([Worker("clerk", "Help.", tools=TOOLS)], model=model, db=db) as team:
        assert (await team.run("我要退款")).status == "done"
    first, second = map(shown, model.requests)
    assert (len(first), first[0], first[-1]) == (15, "give_back", "search_tools")
    assert len(second) == 15 and second[0].endswith("sendInvoice") and "give_back" in second


async def test_a_dotted_name_reaches_the_model_without_its_dot(db):
    dotted = tool(risk="write", name="a.b", description="Save.")(lambda: "saved")
    plain = tool(risk="write", name="a_b", description="Other.")(lambda: "other")
    model = ScriptedModel(["Hello.", call("a_b_2"), "Hello."])
    plan = Plan([Step("save", "Save.", must_call=["a.b"])])
    worker = Worker("clerk", "Help.", tools=[dotted, plain])
    async with Team([worker], model=model, plan=plan, db=db) as team:
        run = await team.run("Go.")
    assert (run.status, [effect.tool for effect in run.effects]) == ("done", ["a.b"])
    assert shown(model.requests[0]) == ["a_b_2", "a_b"] and model.requests[1].force == ("a_b_2",)
    assert "a.b" not in str(model.requests[2].messages)
