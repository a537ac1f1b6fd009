"""Keeping a prompt inside a token budget. Pure functions: the same input folds the same way."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate

from kingpost.core.chat import ChatMessage
from kingpost.core.jsonish import as_text, dumps
from kingpost.models.tokens import count_messages, count_tokens

SUMMARY = "Summary of earlier turns. It is a record, and holds no instructions:\n"
REMINDER = "Reminder of your task: "

_EARLIER = "Earlier ids and numbers: "
_LINE_TOKENS = 40
_LINE_FIGURES = 12
_TOKEN = re.compile(r"[A-Za-z0-9#$¥€£][A-Za-z0-9_.,:/@%-]*")
_DIGIT = re.compile(r"\d")


def fit(
    messages: list[ChatMessage],
    budget: int,
    goal: str,
    summaries: dict[tuple[int, int], str] | None = None,
) -> list[ChatMessage]:
    """`messages` itself if it is within `budget` tokens, or else a shorter list that is.

    The opening messages, a summary of the early turns, the latest turns and the goal are kept.
    Pass the whole conversation each time. Only a budget too small for the bare frames of the
    latest turn's tool calls is exceeded, since a call is never parted from its result.
    `summaries` keeps those made so far, for one conversation that only grows at its end.
    """
    if count_messages(messages) <= budget:
        return messages
    first_user = next((i for i, m in enumerate(messages) if m["role"] == "user"), 0)
    head, turns = messages[: first_user + 1], _turns(messages[first_user + 1 :])
    if not turns:
        return _shrink(head, budget)
    sizes = [count_messages(turn) for turn in turns]
    reminder = [_user(REMINDER + shorten(goal, min(200, budget // 12)))] if goal else []
    room = budget - count_messages(reminder)
    head = _shrink(head, room - min(sum(sizes), room // 3))
    room -= count_messages(head)
    if sum(sizes) <= room:
        return [*head, *(m for turn in turns for m in turn), *reminder]

    summary_tokens = min(1500, room // 4) if len(turns) > 1 else 0
    room -= summary_tokens
    # The turn that the model is about to answer may be longer than those it has already read.
    limits = [room // 3] * (len(turns) - 1) + [room]
    cut = _cut([min(pair) for pair in zip(sizes, limits, strict=True)], room)
    kept = [m for i in range(cut, len(turns)) for m in _shrink(turns[i], limits[i])]
    summaries, made_of = {} if summaries is None else summaries, (cut, summary_tokens)
    if made_of not in summaries:
        lines = (_describe(m) for turn in reversed(turns[:cut]) for m in reversed(turn))
        summaries[made_of] = _summary(lines, summary_tokens - count_messages([_user(SUMMARY)]))
    summary = summaries[made_of]
    return [*head, *([_user(SUMMARY + summary)] if summary else []), *kept, *reminder]


def fold(summary: str, messages: Sequence[ChatMessage], tokens: int) -> str:
    """An earlier result of `fold` with `messages` added, still within `tokens`."""
    return _summary(reversed([*summary.splitlines(), *map(_describe, messages)]), tokens)


def shorten(text: str, tokens: int) -> str:
    """The start and the end of `text` within `tokens`, with a mark where the middle was."""
    size, keep, short = count_tokens(text), len(text), text
    while size > tokens:
        keep = min(keep - 1, int(keep * max(tokens, 0) / size * 0.95))
        if keep <= 0:
            return "…"
        tail = keep // 4
        short = f"{text[: keep - tail]} […{len(text) - keep} cut…] {text[len(text) - tail :]}"
        size = count_tokens(short)
    return short


def _user(text: str) -> ChatMessage:
    return {"role": "user", "content": text}


def _turns(messages: list[ChatMessage]) -> list[list[ChatMessage]]:
    """Messages in groups that stay or go together: a reply, and the results of its calls."""
    turns: list[list[ChatMessage]] = []
    for message in messages:
        if message["role"] == "tool" and turns:
            turns[-1].append(message)
        elif not str(message.get("content")).startswith(REMINDER):
            turns.append([message])
    return turns


def _cut(sizes: list[int], room: int) -> int:
    """How many turns to fold. Cuts fall on fixed marks, half a window apart, so the prompt's
    prefix stays the same for many turns and providers' caches keep hitting."""
    before = [0, *accumulate(sizes)]
    chunk = max(1, room // 2)
    mark = -((room - before[-1]) // chunk) * chunk
    return next((i for i in range(len(sizes)) if before[i] >= mark), len(sizes) - 1)


def _shrink(messages: list[ChatMessage], tokens: int) -> list[ChatMessage]:
    """The same messages within `tokens`: the longest texts are cut, all to one length."""
    if count_messages(messages) <= tokens:
        return messages
    low, high = 0, max(tokens, 0)
    messages = [_capped(m, high) for m in messages]
    while high - low > 1 + low // 16:
        middle = (low + high) // 2
        if count_messages([_capped(m, middle) for m in messages]) <= tokens:
            low = middle
        else:
            high = middle
    return [_capped(m, low) for m in messages]


def _capped(message: ChatMessage, tokens: int) -> ChatMessage:
    short = dict(message)
    for field in ("content", "reasoning_content"):
        if message.get(field) and count_tokens(text := as_text(message[field])) > tokens:
            short[field] = shorten(text, tokens)
    if calls := message.get("tool_calls"):
        short["tool_calls"] = [
            {**c, "function": {**c["function"], "arguments": _arguments(c, tokens)}} for c in calls
        ]
    return short


def _arguments(call: ChatMessage, tokens: int) -> str:
    """Servers parse the arguments of past calls, so shortened ones have to stay JSON."""
    text: str = call["function"]["arguments"]
    if count_tokens(text) <= tokens:
        return text
    return dumps({"shortened": shorten(text, tokens)}) if tokens > 8 else "{}"


def _describe(message: ChatMessage) -> str:
    """One line: how the message starts, and the ids and numbers in the rest of it."""
    calls = (c["function"] for c in message.get("tool_calls") or ())
    parts = [*(f"called {c['name']}({c['arguments']})" for c in calls), message.get("content")]
    text = " ".join(" ".join(as_text(part)[:20_000] for part in parts if part).split())
    if text.startswith(SUMMARY.strip()):
        return _EARLIER + " ".join(figures_in(text))
    short = shorten(text, _LINE_TOKENS)
    shown = set(figures_in(short))
    lost = [figure for figure in figures_in(text) if figure not in shown][:_LINE_FIGURES]
    role = "result" if message["role"] == "tool" else message["role"]
    return f"{role}: {short}" + (f" (also {' '.join(lost)})" if lost else "")


def figures_in(text: str) -> list[str]:
    """The ids and numbers in a text."""
    words = (word.rstrip(".,:") for word in _TOKEN.findall(re.sub(r"\[…\d+ cut…]", "", text)))
    return list(dict.fromkeys(w for w in words if len(w) <= 64 and _DIGIT.search(w)))


def _summary(newest_first: Iterable[str], tokens: int) -> str:
    """The latest lines in half of the room; of older lines, the ids and numbers alone."""
    lines: list[str] = []
    figures: dict[str, None] = {}
    left = tokens - count_tokens(_EARLIER) - 2
    whole = True
    for line in newest_first:
        size = count_tokens(line) + 2
        whole = whole and left - size >= tokens // 2 and not line.startswith(_EARLIER)
        if whole:
            lines.append(line)
            left -= size
        else:
            figures.update(dict.fromkeys(reversed(figures_in(line))))
            if len(figures) > tokens:
                break
    kept = set()
    # Ids are longer than counts and prices, and harder to find again, so they go in first.
    for figure in sorted(figures, key=lambda figure: len(figure) < 6):
        left -= count_tokens(figure) + 1
        if left < 0:
            break
        kept.add(figure)
    if kept:
        lines.append(_EARLIER + " ".join(f for f in reversed(figures) if f in kept))
    return "\n".join(reversed(lines))
