import json

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes as conventions
from opentelemetry.trace import StatusCode

from kingpost import Team, Worker
from kingpost.core.chat import Reply, Usage
from kingpost.telemetry import instrument
from kingpost.testing import ScriptedModel, call
from tests.shop import ORDER, paying, solo


@pytest.fixture
def provider():
    found, exporter = TracerProvider(shutdown_on_exit=False), InMemorySpanExporter()
    found.add_span_processor(SimpleSpanProcessor(exporter))
    found.spans = lambda: sorted(exporter.get_finished_spans(), key=lambda span: span.name)
    return found


async def converse(db, bank, provider, **options):
    replies = [call("lookup_order", order_id=ORDER), Reply("Delivered.", usage=Usage(30, 12))]
    clerk = Worker("clerk", "Find the order.", tools=[bank.lookup()])
    async with Team([clerk], ScriptedModel(replies), db=db) as team:
        instrument(team, provider, **options)
        instrument(team, provider, **options)
        return await team.run(f"Where is {ORDER}? 我的邮箱是ana@example.com", session="s1")


async def test_a_run_is_one_trace_with_no_content(db, bank, provider):
    with provider.get_tracer("app").start_as_current_span("request"):
        run = await converse(db, bank, provider)
    *chats, tool, agent, workflow, request = spans = provider.spans()
    assert [span.name for span in spans[:-1]] == [
        *["chat scripted"] * 2,
        *["execute_tool lookup_order", "invoke_agent clerk", "invoke_workflow team"],
    ]
    assert {span.parent.span_id for span in (*chats, tool)} == {agent.context.span_id}
    assert agent.parent.span_id == workflow.context.span_id
    assert workflow.parent.span_id == request.context.span_id
    assert workflow.start_time <= agent.start_time <= agent.end_time <= workflow.end_time
    assert chats[1].attributes["gen_ai.usage.input_tokens"] == 30
    assert workflow.attributes["kingpost.run.version"] == run.version
    everything = "".join(span.to_json() for span in spans)
    assert not any(text in everything for text in (ORDER, "example.com", "Delivered", "Find the"))


async def test_content_is_masked_and_the_names_are_the_conventions(db, bank, provider):
    await converse(db, bank, provider, content=True)
    first, _, tool, *_ = spans = provider.spans()
    assert json.loads(tool.attributes["gen_ai.tool.call.arguments"]) == {"order_id": ORDER}
    assert "[email]" in first.attributes["gen_ai.input.messages"]
    assert "ana@" not in "".join(span.to_json() for span in spans)
    used = {name for span in spans for name in span.attributes if name.startswith("gen_ai.")}
    assert used <= {value for name, value in vars(conventions).items() if name.startswith("GEN_AI")}
    operations = {span.attributes["gen_ai.operation.name"] for span in spans}
    assert operations <= {known.value for known in conventions.GenAiOperationNameValues}


async def test_a_pause_ends_the_spans_and_a_decision_starts_new_ones(db, bank, provider):
    async with solo(db, paying(), bank.refund(approval=True)) as team:
        instrument(team, provider)
        run = await team.run("refund")
        await team.approve(run.approvals[0].id, by="ops")
    tool, _, _, *visits = provider.spans()
    assert tool.attributes["kingpost.tool.write"] is True
    assert {span.attributes["kingpost.run.status"] for span in visits} == {"waiting", "done"}


async def test_a_failure_shows_its_kind_and_not_its_words(db, provider):
    def crash(ctx):
        raise ValueError("zebra")

    async with solo(db, crash) as team:
        instrument(team, provider)
        await team.run("hi")
    spans = provider.spans()
    assert {span.status.status_code for span in spans} == {StatusCode.ERROR}
    assert "zebra" not in "".join(span.to_json() for span in spans)


async def test_nothing_listens_unless_asked(db):
    async with solo(db, lambda ctx: "ok") as team:
        await team.run("hi")
        assert team.store.listeners == []
