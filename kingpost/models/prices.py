"""What tokens cost, from the price list that ships inside genai-prices."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from kingpost.models.model import Model
from kingpost.models.provider_names import PROVIDERS

# Some models charge more for every token of a long prompt, so each size has its own rate.
_PROMPT_SIZES = (32_000, 128_000, 200_000, 272_000, 1_000_000)
_SAMPLE = 1000


_Rates = tuple[float, float, float, float]
"""US dollars for a million tokens: of input, of output, read from the cache and written to it."""


def cost(
    model: Model, input: int, output: int, cached: int = 0, cache_write: int = 0
) -> float | None:
    """US dollars, or None if the price is unknown. The cached tokens are part of `input`."""
    rates: _Rates | None
    if model.price:
        rates = *model.price, model.price[0], model.price[0]
    else:
        size = next((size for size in _PROMPT_SIZES if input < size), _PROMPT_SIZES[-1])
        rates = _listed(model.id, model.provider, model.address(), size - 1)
    if rates is None:
        return None
    counts = max(input - cached - cache_write, 0), output, cached, cache_write
    return sum(count * rate for count, rate in zip(counts, rates, strict=True)) / 1e6


@lru_cache(maxsize=1024)
def _listed(name: str, provider: str, url: str, prompt: int) -> _Rates | None:
    from genai_prices import Usage, calc_price

    for model, where in _listings(name.removeprefix("models/"), provider, url):
        with suppress(LookupError):
            fresh, read, written = (
                calc_price(
                    Usage(input_tokens=prompt, output_tokens=_SAMPLE, **cache), model, **where
                )
                for cache in ({}, {"cache_read_tokens": prompt}, {"cache_write_tokens": prompt})
            )
            return (
                float(fresh.input_price) * 1e6 / prompt,
                float(fresh.output_price) * 1e6 / _SAMPLE,
                float(read.input_price) * 1e6 / prompt,
                float(written.input_price) * 1e6 / prompt,
            )
    return None


def _listings(name: str, provider: str, url: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Where a model may be listed: with who serves it, with its maker, or with a reseller."""
    from genai_prices.data_snapshot import get_snapshot

    if url:
        yield name, {"provider_api_url": url}
    if provider and provider != "openai":
        yield name, {"provider_id": PROVIDERS[provider].priced_as or provider}
    if provider == "ollama":
        return
    maker, _, bare = name.rpartition("/")
    yield name, {"provider_id": "openrouter"} if maker else {}
    if maker:
        yield bare, {"provider_id": maker}
    sellers = get_snapshot().providers
    yield from ((name, {"provider_id": seller.id}) for seller in sellers)
    for seller in sellers:
        if seller.id == "openrouter":
            listed = [model.id for model in seller.models if model.id.endswith(f"/{name}")]
            yield from ((model, {"provider_id": seller.id}) for model in listed)
