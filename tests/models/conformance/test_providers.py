"""The runs of `kingpost try-model`, against a strict mock of each provider."""

import json
from dataclasses import dataclass, field

import pytest

from kingpost import Model
from kingpost.core.chat import Request, Usage
from kingpost.evals.model_trial import try_model
from kingpost.models.provider_names import PROVIDERS, split
from tests.models.asks import MESSAGES, TOOLS
from tests.models.conformance import anthropic, bedrock, chat, gemini, ollama, responses
from tests.models.conformance.mock import CACHED, PROMPT, WRITTEN, Mock

pytestmark = pytest.mark.filterwarnings("ignore:.*tool_choice", "ignore:.*toolConfig")


@dataclass
class Case:
    """`signs` says that each turn has something that must come back."""

    name: str
    protocols: dict
    habits: dict = field(default_factory=dict)
    options: dict = field(default_factory=dict)
    signs: bool = True
    caches: bool = True

    def mock(self):
        pytest.importorskip(PROVIDERS[split(self.name)[0] or "openai"].module)
        return Mock(self.protocols, **self.habits)

    def model(self, mock, **settings):
        key = None if self.name.startswith(("bedrock", "ollama")) else "key"
        return Model(self.name, mock.url, key, options=self.options, patience=2, **settings)


def on_chat(name, *rules, options=None, **habits):
    protocols = {"chat/completions": (chat, [*chat.COMMON, *rules])}
    return Case(name, protocols, habits, options or {}, signs="thinks" in habits)


THINKING = {"type": "enabled", "budget_tokens": 2000}
AZURE = {"api_version": "2025-04-01-preview"}
AWS = {"region_name": "us-east-1", "aws_access_key_id": "a", "aws_secret_access_key": "b"}
BOTH_APIS = {
    "chat/completions": (chat, [chat.tools_need_responses]),
    "responses": (responses, responses.RULES),
}
THINKER = [chat.reasoning_comes_back, chat.no_forcing_while_thinking, chat.default_temperature]
MISTRAL = [chat.no_user_after_tool, chat.short_call_ids, chat.known_fields]
ROUTED = {"thinks": "reasoning_details", "cost": 0.25}
CASES = {
    "OpenAI chat": on_chat("openai:gpt-4.1", chat.known_fields),
    "OpenAI Responses": Case("gpt-5.6", BOTH_APIS, options={"reasoning_effort": "low"}),
    "Azure": on_chat("azure_openai:gpt-4.1", chat.known_fields, options=AZURE),
    "Azure Responses": Case("azure_openai:gpt-5.6", BOTH_APIS, options=AZURE),
    "Anthropic": Case("anthropic:claude-sonnet-5", {"messages": (anthropic, anthropic.RULES)}),
    "Gemini": Case("google_genai:gemini-3-pro-preview", {"enerateContent": (gemini, gemini.RULES)}),
    "Gemini chat": on_chat("gemini-3-pro-preview", chat.calls_are_signed, thinks="extra_content"),
    "Bedrock": Case(
        "bedrock_converse:us.anthropic.claude-sonnet-4-5-20250929-v1:0",
        {"converse": (bedrock, bedrock.RULES)},
        options={**AWS, "additional_model_request_fields": {"thinking": THINKING}},
    ),
    "DeepSeek": on_chat("deepseek:deepseek-v4-flash", *THINKER, thinks="reasoning_content"),
    "Qwen": on_chat("qwen3-max", chat.no_forcing_while_thinking, thinks="reasoning_content"),
    "Kimi": on_chat("kimi-k2.5", *THINKER, thinks="reasoning_content"),
    "Mistral": on_chat("mistralai:mistral-large-latest", *MISTRAL),
    "Mistral chat": on_chat("mistral-large-latest", *MISTRAL),
    "Groq": on_chat("groq:openai/gpt-oss-120b", chat.groq_fields),
    "Groq chat": on_chat("openai/gpt-oss-120b", chat.groq_fields, thinks="reasoning"),
    "OpenRouter": on_chat("openrouter:google/gemini-3-pro-preview", **ROUTED),
    "OpenRouter chat": on_chat("anthropic/claude-sonnet-4.5", **ROUTED),
    "vLLM": on_chat("our-own", chat.roles_alternate, chat.no_user_after_tool, thinks="reasoning"),
    "Ollama": Case("ollama:qwen3:8b", {"api/chat": (ollama, ollama.RULES)}, signs=False),
}
TEXT_ONLY = ("Groq",)  # Its LangChain package knows that of this model.
CASES["Ollama"].caches = CASES["Mistral"].caches = False  # LangChain reports no cached tokens.


@pytest.mark.parametrize("provider", CASES)
async def test_every_ability_works(provider):
    case = CASES[provider]
    async with case.mock() as mock:
        findings = [finding async for finding in try_model(case.model(mock))]
    blind = [f for f in findings if "cannot take this image" in f.note]
    assert [(f.ability, f.note) for f in findings if not f.works and f not in blind] == []
    assert len(blind) == (2 if provider in TEXT_ONLY else 0)
    assert mock.streamed >= 7 and any(
        "has not been done yet" in json.dumps(b) for b in mock.requests
    )
    # A call that was chosen under a schema has no turn of its own to send back.
    expected = (
        {chat.reasoning_comes_back} if chat.no_forcing_while_thinking in mock.broken else set()
    )
    assert {rule for rule in mock.broken if not hasattr(rule, "learned")} <= expected

    usage, calls = sum((f.usage for f in findings), Usage()), len(mock.requests)
    assert (usage.input_tokens, usage.output_tokens) == (PROMPT * calls, WRITTEN * calls)
    assert usage.cached_tokens == (CACHED * calls if case.caches else 0)
    assert usage.unpriced == (provider in ("vLLM", "Ollama")) == (usage.cost == 0)
    if cost := case.habits.get("cost"):
        assert usage.cost == cost * calls
    if case.signs:
        following = zip(mock.turns, mock.requests[1:], strict=False)
        sent = [turn.signature in json.dumps(body) for turn, body in following if turn.name]
        assert len(sent) >= 6 and all(sent)


@pytest.mark.parametrize("provider", CASES)
async def test_another_providers_turn_is_taken_over_without_its_signature(provider, gateway):
    case = CASES[provider]
    first = CASES["Kimi" if provider == "Anthropic" else "Anthropic"]
    async with first.mock() as one, case.mock() as other:
        turn = (await gateway.complete(first.model(one), Request(MESSAGES, TOOLS))).message()
        turn["tool_calls"][0]["id"] = id = "toolu_01A09q90qw90lq917835lq9"
        result = {"role": "tool", "tool_call_id": id, "content": "Blue kettle"}
        reply = await gateway.complete(case.model(other), Request([*MESSAGES, turn, result], TOOLS))
    assert "SIGNED" in json.dumps(turn) and "SIGNED" not in json.dumps(other.requests)
    assert reply.calls[0].name == "refund"


async def test_on_bedrock_a_signature_goes_only_to_its_own_maker(gateway):
    claude = CASES["Bedrock"]
    nova = Case("bedrock_converse:us.amazon.nova-pro-v1:0", claude.protocols, options=AWS)
    async with claude.mock() as mock:
        turn = (await gateway.complete(claude.model(mock), Request(MESSAGES, TOOLS))).message()
        result = {"role": "tool", "tool_call_id": turn["tool_calls"][0]["id"], "content": "Kettle"}
        for case in (claude, nova):
            await gateway.complete(case.model(mock), Request([*MESSAGES, turn, result], TOOLS))
    assert ["SIGNED" in json.dumps(body) for body in mock.requests] == [False, True, False]


def test_each_rule_cites_its_source():
    served = [rules for case in CASES.values() for _, rules in case.protocols.values()]
    assert all(rule.__doc__ for rules in served for rule in rules)
