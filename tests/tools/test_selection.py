import pytest

from kingpost import Team, Worker, tool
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
