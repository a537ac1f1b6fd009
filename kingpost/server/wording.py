"""How the console words values and times. These are the templates' filters."""

import json
import time
from collections.abc import Callable
from typing import Any

from kingpost.checks.masking import Mask, mask
from kingpost.core.attachments import without_ids
from kingpost.core.jsonish import as_text, dumps
from kingpost.reports.translation import N_, _, gettext, ngettext
from kingpost.reports.wording import count, dollars, duration, spent

LONGEST_SHOWN = 20_000
MANY = 999
_SMALL = 6_000
_GIST = 160
_TONES = {
    **dict.fromkeys(("done", "ok", "approved", "up", "pass", "passed", "better"), "good"),
    **dict.fromkeys(("waiting", "partial", "expired", "open", "mixed"), "warning"),
    **dict.fromkeys(("escalated", "offline"), "urgent"),
    **dict.fromkeys(("failed", "fail", "error", "invalid", "failing", "worse"), "bad"),
    **dict.fromkeys(("rejected", "refused"), "bad"),
    "running": "busy",
}
WORDS = {
    N_("running"), N_("waiting"), N_("sleeping"), N_("done"), N_("partial"), N_("escalated"),
    N_("failed"), N_("cancelled"), N_("pending"), N_("skipped"), N_("approved"), N_("rejected"),
    N_("answered"), N_("expired"), N_("open"), N_("ok"), N_("error"), N_("invalid"), N_("refused"),
    N_("up"), N_("offline"), N_("failing"), N_("pass"), N_("passed"), N_("fail"), N_("better"),
    N_("worse"), N_("same"), N_("mixed"), N_("view"), N_("submit"), N_("approve"), N_("blocked"),
    N_("stopped"), N_("not started"), N_("idle"), N_("absent"), N_("shadow"), N_("replay"),
    N_("fork"), N_("eval"), N_("simulated"), N_("repeat"), N_("cached"), N_("edited"),
    N_("recorded"), N_("canary"), N_("promoted"), N_("rolled back"), N_("changed"),
    N_("not significant"), N_("alert"), N_("check"), N_("crash"), N_("retry"), N_("recall"),
    N_("resolve"), N_("end"), N_("wake"), N_("said"), N_("edit"),
}  # fmt: skip
"""The statuses, verdicts and roles that the console shows in the reader's language."""


def word(name: Any) -> Any:
    return gettext(name) if isinstance(name, str) and name in WORDS else name


def tone(status: Any) -> str:
    return _TONES.get(status, "") if isinstance(status, str) else ""


def span(seconds: float, finely: bool = False) -> str:
    """A stretch of time, roughly: 40 s, 12 min, 1 h 59 min or 3 days."""
    hours, minutes = divmod(int(max(seconds, 0) // 60), 60)
    if not hours:
        return _("%s min") % minutes if minutes else _("%s s") % round(max(seconds, 0))
    if hours == 24 and not minutes:
        return _("1 day")
    if hours < 48:
        return _("%s h %s min") % (hours, minutes) if minutes else _("%s h") % hours
    days, hours = divmod(hours, 24)
    return _("%s days %s h") % (days, hours) if finely and hours else _("%s days") % days


def ago(moment: float) -> str:
    past = time.time() - moment
    if past < 60:
        return _("just now")
    return _("%s ago") % span(past if past < 3600 else past // 3600 * 3600)


def gist(value: Any, hide: Mask = mask) -> str:
    """A masked line that says what a value is about: of a dict, its longest text."""
    if isinstance(value, dict):
        texts = {name: item for name, item in value.items() if isinstance(item, str)}
        longest = max(texts, key=lambda name: _prose(texts[name]), default=None)
        if longest is not None and _prose(texts[longest]) > 1:
            # It is cut to its length last, since half an address would not be recognised.
            [value] = hide({longest: texts[longest][: 10 * _GIST]}).values()
        else:
            short = {name: item for name, item in [*value.items()][:6] if is_small(item, _GIST)}
            pairs = (f"{name}: {as_text(item)}" for name, item in hide(short).items())
            value = " · ".join(pairs) or ", ".join(hide([*value][:50]))
    elif isinstance(value, list):
        value = hide(value[:20]) if is_small(value[:20]) else hide(dumps(value)[: 10 * _GIST])
    else:
        value = hide(as_text(value)[: 10 * _GIST])
    line = " ".join(without_ids(as_text(value)).split())
    return line if len(line) <= _GIST else f"{line[: _GIST - 1]}…"


def prose(value: Any) -> str:
    """What a person wrote in a value: text itself, or the longest text of a dict."""
    if isinstance(value, dict):
        longest = max((v for v in value.values() if isinstance(v, str)), key=_prose, default="")
        return longest if _prose(longest) > 1 else ""
    return value if isinstance(value, str) else ""


def _prose(text: str) -> int:
    """About how many words it has. Two Chinese characters count as one."""
    start = text[:400]
    return start.count(" ") + sum(letter > "\u2e80" for letter in start) // 2


def is_small(value: Any, limit: int = _SMALL) -> bool:
    return len(dumps(value)) <= limit


def pretty(value: Any) -> str:
    """Text as it is, and anything else as JSON, indented if it is long."""
    if isinstance(value, str) or is_small(value, 60):
        return as_text(value)
    return json.dumps(value, ensure_ascii=False, indent=2)


def cut(text: str) -> str:
    more = len(text) - LONGEST_SHOWN
    rest = ngettext("… and %s more character", "… and %s more characters", more) % f"{more:,}"
    return text if more <= 0 else text[:LONGEST_SHOWN] + rest


def exact(text: str) -> str:
    """With invisible characters spelt out, so that none can hide or reorder what is approved."""
    return "".join(
        letter if letter.isprintable() or letter in "\n\t\u3000" else f"\\u{ord(letter):04x}"
        for letter in text
    )


FILTERS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (ago, cut, exact, gist, is_small, pretty, span, tone, word)},
    **{f.__name__: f for f in (count, dollars, duration, spent)},
    "brief": lambda masked: gist(masked, lambda same: same),
    "json": dumps,
    "unlabelled": without_ids,
    "prose": prose,
    "thousands": "{:,}".format,
    "up_to_many": lambda number: f"{MANY}+" if number > MANY else str(number),
    "percent": "{:.1%}".format,
    "iso": lambda moment: time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment)),
    "left": lambda deadline: deadline - time.time(),
}
