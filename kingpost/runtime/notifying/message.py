"""The words of a notice. What users, tools and models wrote is masked, and stays text."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import quote

from kingpost.checks import mask
from kingpost.core.alerts import Alert
from kingpost.core.jsonish import plain as as_json
from kingpost.core.run import Approval

_LONGEST_SUMMARY, _LONGEST_REST = 320, 110
"""Characters. At three bytes each, a notice still fits in WeCom's 2,048 bytes."""
_TITLES = {
    "call": "Approval needed",
    "review": "Review needed",
    "question": "Question",
    "doubt": "Write in doubt",
}
_MARKUP = re.compile(r"[<>@*`~|]|(?<=\])\(|:(?=//)|(?<![^\W_])_|_(?![^\W_])")
_TO_FULL_WIDTH = 0xFEE0


def message(news: Approval | Alert, team: str, console: str, plain: bool) -> tuple[str, str]:
    """A title and a body. Unless the service is known to show `plain` text, what could make a
    mention, a link or formatting there becomes its full-width twin."""

    def line(text: str, most: int = _LONGEST_REST) -> str:
        text = " ".join(mask(text).split())  # so that it cannot pass for a line of ours
        text = "".join(c if c.isprintable() else f"\\u{ord(c):04x}" for c in text[: most + 1])
        text = text if len(text) <= most else f"{text[: most - 1]}…"
        return text if plain else _MARKUP.sub(lambda m: chr(ord(m[0]) + _TO_FULL_WIDTH), text)

    if isinstance(news, Alert):
        # A run's id is its caller's text, and may be an email address.
        run = news.run if news.run == mask(news.run) else None
        page = f"runs/{quote(run, safe='')}" if run else "dashboard"
        body = f"{console}/{page}\nAlert: {line(news.message, _LONGEST_SUMMARY)}"
        return f"{team}: Alert, {news.kind}", body
    masked = replace(news, args=mask(as_json(news.args)), draft=mask(as_json(news.draft)))
    lines = [f"{console}/?open=ask-{news.id}", f"Asks: {line(masked.summary, _LONGEST_SUMMARY)}"]
    if news.kind != "question":
        lines.append(f"Why: {line(news.reason)}")
    if news.status != "pending":
        lines.append(f"It is already {news.status}.")
    else:
        lines += [line(news.signatures)] if news.signatures else []
        if news.deadline is not None:
            lines.append(f"Until {datetime.fromtimestamp(news.deadline, UTC):%Y-%m-%d %H:%M} UTC")
    return f"{team}: {_TITLES[news.kind]}{' (reminder)' * news.reminder}", "\n".join(lines)
