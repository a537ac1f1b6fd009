"""What tokens cost, from the price list that ships inside genai-prices."""

from functools import lru_cache

from kingpost.models.model import Model

# Some models charge more for every token of a long prompt, so each size has its own rate.
_PROMPT_SIZES = (32_000, 128_000, 200_000, 272_000, 1_000_000)
_SAMPLE = 1000


def cost(model: Model, input_tokens: int, output_tokens: int) -> float | None:
    """US dollars at list price, with no discount for cached prompts; None if it is unknown."""
    size = next((size for size in _PROMPT_SIZES if input_tokens < size), _PROMPT_SIZES[-1])
    price = model.price or _listed(model.name, size - 1)
    return None if price is None else (input_tokens * price[0] + output_tokens * price[1]) / 1e6


@lru_cache(maxsize=1024)
def _listed(name: str, prompt: int) -> tuple[float, float] | None:
    from genai_prices import Usage, calc_price

    provider, _, bare = name.rpartition("/")
    try:
        usage = Usage(input_tokens=prompt, output_tokens=_SAMPLE)
        found = calc_price(usage, bare, provider_id=provider or None)
    except LookupError:
        return None
    return float(found.input_price) * 1e6 / prompt, float(found.output_price) * 1e6 / _SAMPLE
