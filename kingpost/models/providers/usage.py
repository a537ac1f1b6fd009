"""The tokens and the cost that a chat completion reports, under whichever names."""

from typing import Any

from kingpost.core.chat import Request, Usage
from kingpost.models.tokens import count_request, count_tokens


def read(reported: dict[str, Any], request: Request, written: str) -> Usage:
    """It is `unpriced` unless the provider gave a cost. Missing counts are estimated."""
    prompt, reply = _count(reported, "prompt_tokens"), _count(reported, "completion_tokens")
    of_prompt = reported.get("prompt_tokens_details") or {}
    # Gemini and Grok bill their reasoning, and count it only in the total.
    hidden = max(_count(reported, "total_tokens") - prompt - reply, 0) if prompt else 0
    cost = _cost(reported)
    return Usage(
        prompt or count_request(request),
        reply + hidden or count_tokens(written),
        cost or 0.0,
        model_calls=1,
        estimated=not prompt or bool(written and not reply + hidden),
        cached_tokens=_count(of_prompt, "cached_tokens")
        or _count(reported, "prompt_cache_hit_tokens", "num_cached_tokens", "cached_tokens"),
        cache_write_tokens=_count(of_prompt, "cache_write_tokens", "cache_creation_input_tokens"),
        reasoning_tokens=_count(reported.get("completion_tokens_details") or {}, "reasoning_tokens")
        or hidden,
        unpriced=cost is None,
    )


def _count(counts: dict[str, Any], *names: str) -> int:
    for name in names:
        if isinstance(count := counts.get(name), int) and count > 0:
            return count
    return 0


def _cost(reported: dict[str, Any]) -> float | None:
    cost = reported.get("cost")
    if isinstance(cost, dict):  # Perplexity
        cost = cost.get("total_cost")
    if not isinstance(cost, int | float) or not 0 <= cost < 1e6:
        return None
    # With the user's own key, OpenRouter's cost is only its fee.
    upstream = (reported.get("cost_details") or {}).get("upstream_inference_cost")
    return float(cost + (upstream if reported.get("is_byok") and upstream else 0))
