"""Which model to call, and how."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args
from urllib.parse import urlsplit

from kingpost.core.errors import KingpostError
from kingpost.core.validation import AMOUNT, MAPPING, NONE, POSITIVE, require
from kingpost.models import provider_names

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

ToolCalling = Literal["auto", "native", "schema"]
OPENAI_URL = "https://api.openai.com/v1"
LIMIT_FIELDS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict")
"""The names that providers give to the limit on a reply's length."""
_TIMEOUT = 120
_KINDS = {
    **dict.fromkeys(("timeout", "patience"), POSITIVE),
    **dict.fromkeys(("max_tokens", "context_tokens"), POSITIVE | NONE),
    **dict.fromkeys(("requests_per_minute", "tokens_per_minute"), POSITIVE | NONE),
    "temperature": AMOUNT | NONE,
    "options": MAPPING,
}


@dataclass(frozen=True)
class Model:
    """A model with its limits: a name on an OpenAI-compatible server, a name with its provider
    such as "anthropic:claude-sonnet-4-5", or the LangChain model `chat`.

    `price` is US dollars for a million input and output tokens. `timeout` bounds one request and
    `patience` an outage, in seconds. `options` are further fields for the request's body, or with
    a provider's name, further arguments for its LangChain class.
    """

    name: str = ""
    base_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    temperature: float | None = None
    max_tokens: int | None = None
    timeout: float = _TIMEOUT
    tool_calling: ToolCalling = "auto"
    fallback: ModelLike | None = None
    cheaper: ModelLike | None = None
    requests_per_minute: float | None = None
    tokens_per_minute: float | None = None
    price: tuple[float, float] | None = None
    context_tokens: int | None = None
    patience: float = 600
    options: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)
    chat: BaseChatModel | None = field(default=None, repr=False, compare=False)
    id: str = field(default="", init=False, repr=False, compare=False)
    """The name that the provider knows it by."""
    provider: str = field(default="", init=False, repr=False, compare=False)
    """A key of `PROVIDERS`, or "" for a LangChain class that is from none of them."""
    # Two chat models with equal fields are still two models.
    _chat_id: int = field(default=0, init=False, repr=False)

    def __post_init__(self) -> None:
        if _is_chat_model(self.name):
            object.__setattr__(self, "chat", self.name)
            object.__setattr__(self, "name", "")
        if self.chat is not None:
            self._describe_chat()
        for other in ("fallback", "cheaper"):
            if getattr(self, other) is not None:
                object.__setattr__(self, other, as_model(getattr(self, other)))
        self._check()
        self._find_limit()
        self._find_provider()
        if self.price is not None:
            object.__setattr__(self, "price", tuple(self.price))  # A model is a key of dicts.

    def _describe_chat(self) -> None:
        chat = self.chat
        if not _is_chat_model(chat):
            raise KingpostError(f"chat must be a LangChain chat model, not {type(chat).__name__}.")
        object.__setattr__(self, "_chat_id", id(chat))
        for setting in ("base_url", "api_key"):
            if getattr(self, setting) is not None:
                raise KingpostError(f"Set {setting} on the LangChain model, not on its Model.")
        if not self.name:
            fields = ("model_name", "model", "model_id", "deployment_name")
            name = next(filter(None, (getattr(chat, field, None) for field in fields)), None)
            object.__setattr__(self, "name", name if isinstance(name, str) else type(chat).__name__)
        for setting in ("request_timeout", "default_request_timeout", "timeout"):
            own = getattr(chat, setting, None)
            own = getattr(own, "read", own)
            if self.timeout == _TIMEOUT and isinstance(own, int | float) and own > _TIMEOUT:
                object.__setattr__(self, "timeout", own)  # Its client keeps a shorter one itself.

    def _find_provider(self) -> None:
        if self.chat is not None:
            provider, id = provider_names.of_class(type(self.chat)), self.name
        else:
            provider, id = provider_names.split(self.name)
            provider = provider or "openai"
            about = provider_names.PROVIDERS[provider]
            if provider != "openai" and find_spec(about.module) is None:
                package = about.module.replace("_", "-")
                wanted = f"'kingpost[{about.extra}]'" if about.extra else package
                raise KingpostError(
                    f'The model "{self.name}" needs {package}: pip install {wanted}'
                )
        object.__setattr__(self, "provider", provider)
        object.__setattr__(self, "id", id)

    def _find_limit(self) -> None:
        """Set `max_tokens` from a limit given anywhere else, so that budgets know of it."""
        places = [self.options, {"max_tokens": self.max_tokens}]
        if self.chat is not None and self.max_tokens is None:
            own = vars(self.chat)
            places += [own, own.get("model_kwargs") or {}, own.get("extra_body") or {}]
        given = [place.get(name) for place in places for name in LIMIT_FIELDS]
        limit = min(filter(POSITIVE.fits, given), default=None)  # type: ignore[type-var]
        object.__setattr__(self, "max_tokens", limit)

    def _check(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise KingpostError(f'A model needs a name such as "gpt-4.1-mini", not {self.name!r}.')
        if self.tool_calling not in get_args(ToolCalling):
            raise KingpostError(
                f'tool_calling is "auto", "native" or "schema", not {self.tool_calling!r}.'
            )
        require(f'The model "{self.name}"', vars(self), _KINDS)
        if self.price is not None and not (
            isinstance(self.price, tuple | list)
            and len(self.price) == 2
            and all(map(AMOUNT.fits, self.price))
        ):
            raise KingpostError(
                "price is US dollars for a million input and output tokens, "
                f"such as (0.4, 1.6), not {self.price!r}."
            )
        if self.base_url is not None:
            self.url()

    def url(self) -> str:
        """Where a named model is served: `base_url`, else OPENAI_BASE_URL, else OpenAI."""
        return _sound((self.base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL).strip())

    def address(self) -> str:
        """Its server's URL with no secret in it, or "" where a provider's package chooses that."""
        if self.chat is not None:
            return public_url(str(getattr(self.chat, "openai_api_base", None) or ""))
        return public_url(self.url() if self.provider == "openai" else self.base_url or "")

    def served_by(self) -> str:
        """Its provider, as OpenTelemetry's conventions name providers, or else its class."""
        if not (provider := self.provider):
            return type(self.chat).__name__
        if provider == "openai":
            provider = provider_names.at_host(urlsplit(self.address()).hostname or "")
        return provider_names.PROVIDERS[provider].otel or provider

    def may_use_responses(self) -> bool:
        """Whether it may be moved to OpenAI's Responses API, which its user can forbid."""
        allowed = getattr(self.chat, "use_responses_api", None) is not False
        return allowed and self.provider in ("openai", "azure_openai")

    def settings(self) -> dict[str, Any]:
        """What shapes this model's answers, as plain JSON with no secret in it."""
        settings = {
            "name": self.name,
            "base_url": self.base_url and public_url(self.base_url),
            "class": None if self.chat is None else type(self.chat).__name__,
            "temperature": self.temperature,
            "max_tokens": self.max_tokens,
            "tool_calling": None if self.tool_calling == "auto" else self.tool_calling,
            "fallback": self.fallback and as_model(self.fallback).settings(),
            "cheaper": self.cheaper and as_model(self.cheaper).settings(),
        }
        return {key: value for key, value in settings.items() if value is not None}


ModelLike: TypeAlias = "str | Model | BaseChatModel"


def as_model(model: ModelLike) -> Model:
    """A `Model` from a name, a LangChain chat model or a `Model`."""
    if isinstance(model, Model):
        return model
    if isinstance(model, str):
        return Model(model)
    if _is_chat_model(model):
        return Model(chat=model)
    raise KingpostError(
        f"A model is a name, a Model or a LangChain chat model, not {type(model).__name__}."
    )


@lru_cache
def _sound(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url.rstrip("/")
    raise KingpostError(
        f'The base URL "{public_url(url)}" should look like "http://localhost:11434/v1".'
    )


def public_url(url: str) -> str:
    """A URL without the password or query that it may carry."""
    scheme, separator, rest = url.partition("?")[0].rpartition("://")
    return scheme + separator + rest.rpartition("@")[2]


def _is_chat_model(value: object) -> bool:
    # By name, so that describing a model does not import LangChain.
    return any(base.__name__ == "BaseChatModel" for base in type(value).__mro__)
