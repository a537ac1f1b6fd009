import json
import subprocess
import sys

import pytest
from langchain.chat_models import init_chat_model
from langchain_openai import ChatOpenAI

from kingpost.core.chat import Request
from kingpost.core.errors import KingpostError
from kingpost.models.model import Model, as_model
from kingpost.models.prices import cost
from kingpost.models.provider_names import PROVIDERS
from kingpost.models.tokens import ceiling, count_request, count_tokens
from tests.models.asks import TOOLS


def test_no_secret_is_shown_or_stored():
    spare = Model("b", api_key="secret")
    model = Model("a", "https://me:secret@example.com/v1?key=secret", "secret", fallback=spare)
    assert "secret" not in repr(model) + json.dumps(model.settings())
    assert model.settings()["base_url"] == "https://example.com/v1"


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"name": " "}, "needs a name"),
        ({"timeout": None}, "timeout"),
        ({"requests_per_minute": 0}, "requests_per_minute"),
        ({"tool_calling": "json"}, "json"),
        ({"price": 3}, "price"),
        ({"base_url": "localhost:11434"}, "localhost:11434"),
        ({"fallback": 4}, "not int"),
    ],
)
def test_a_bad_setting_is_named(settings, named):
    with pytest.raises(KingpostError, match=named):
        Model(**{"name": "m", **settings})


def test_building_a_gateway_imports_no_client():
    code = (
        "import sys; from kingpost.models.gateway import Model, ModelGateway;"
        "Model('m'), ModelGateway(); assert not {'openai', 'langchain_core'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_prices_are_given_listed_or_unknown():
    assert cost(Model("gpt-4.1-mini", price=(1, 2)), 1_000_000, 500_000) == 2
    assert cost(as_model("gpt-4.1-mini"), 1000, 1000) == pytest.approx(0.002)
    assert cost(as_model("our-own"), 1000, 1000) is None


def test_chinese_is_counted_by_the_character():
    assert count_tokens("退款" * 500) == 1000
    assert count_tokens("word " * 1000) == 1250
    assert count_tokens("") == 0


@pytest.mark.parametrize("content", ["Refund it. " * 99, "退款" * 99, "9f3A-" * 99, "😀" * 99])
def test_the_ceiling_is_well_above_the_estimate(content):
    request = Request([{"role": "user", "content": content}], TOOLS)
    assert ceiling(request) > 1.5 * count_request(request)


def test_a_name_may_start_with_any_provider_that_langchain_knows():
    with pytest.raises(ValueError, match="Supported model providers are: ") as raised:
        init_chat_model("m", model_provider="nobody")
    assert set(str(raised.value).rpartition(": ")[2].split(", ")) <= PROVIDERS.keys()
    assert [(m.provider, m.id) for m in map(Model, ["openai:ft:gpt-4.1:a", "qwen3:8b"])] == [
        ("openai", "ft:gpt-4.1:a"),
        ("openai", "qwen3:8b"),
    ]


def test_a_missing_package_gives_the_line_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_anthropic", None)
    with pytest.raises(KingpostError, match=r"pip install 'kingpost\[anthropic\]'"):
        Model("anthropic:claude-sonnet-5")


def test_a_langchain_model_keeps_its_longer_timeout():
    assert as_model(ChatOpenAI(api_key="k", timeout=900)).timeout == 900
    assert Model(ChatOpenAI(api_key="k", timeout=900), timeout=5).timeout == 5


def test_cached_tokens_have_their_own_prices():
    claude = Model("claude-sonnet-4-5")
    assert cost(claude, 10_000, 0, cached=8000) == pytest.approx(0.006 + 0.0024)
    assert cost(claude, 10_000, 0, cache_write=10_000) == pytest.approx(0.0375)


def test_a_price_is_that_of_whoever_serves_the_model():
    name = "openai/gpt-oss-120b"
    hosts = ["https://api.groq.com/openai/v1", "https://openrouter.ai/api/v1"]
    assert len({cost(Model(name, host), 1000, 1000) for host in hosts}) == 2
