"""Writing to a terminal. Users' text is shown as text: never as markup or an escape sequence."""

import io
import json
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

COLOURS = {
    **dict.fromkeys(("done", "ok", "approved", "up"), "green"),
    **dict.fromkeys(("waiting", "partial", "escalated", "expired", "open", "offline"), "yellow"),
    **dict.fromkeys(("failed", "error", "rejected", "invalid", "refused", "failing"), "red"),
}

_LOG_SECONDS = 10.0
# Control codes, and the marks that hide or reorder what a person is shown.
_UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def visible(text: str) -> str:
    """The text with each control code spelt out as JSON would, so that JSON stays valid."""
    return _UNSEEN.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def one_line(value: Any, width: int | None = None) -> str:
    """Text or JSON on a single line, cut to `width` characters."""
    if not isinstance(value, str):
        from kingpost.core.jsonish import dumps

        value = dumps(value)
    cut = value if width is None or len(value) <= width else f"{value[: width - 1]}…"
    return visible(re.sub(r"\r?\n|\t", " ", cut))


def masked(value: Any) -> Any:
    """`checks.mask`, imported only when it is used, since that takes a tenth of a second."""
    from kingpost.checks import mask

    return mask(value)


def styled(*parts: str | tuple[str, str]) -> "Text":
    """Join text and (text, style) pairs."""
    from rich.text import Text

    return Text.assemble(
        *(visible(p) if isinstance(p, str) else (visible(p[0]), p[1]) for p in parts)
    )


def coloured(status: str) -> tuple[str, str]:
    return status, COLOURS.get(status, "")


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    # What goes to a file or a pipe is not folded to a screen's width.
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 1_000_000
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def say(*parts: str | tuple[str, str], stderr: bool = False) -> None:
    stream = sys.stderr if stderr else sys.stdout
    if stream.isatty():
        console(stderr=stderr).print(styled(*parts), soft_wrap=True)
    else:  # where there is nothing to colour, Rich costs more for a line than running a step
        text = "".join(part if isinstance(part, str) else part[0] for part in parts)
        print(visible(text), file=stream, flush=True)


def complain(message: str) -> None:
    sys.stderr.write(f"kingpost: {one_line(message, 2000)}\n")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Aligned columns. Only the last is cut to fit the screen, so that ids can be copied."""
    from rich.cells import cell_len

    table, out = [list(headers), *([one_line(cell) for cell in row] for row in rows)], console()
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    room = max(out.width - sum(widths[:-1]) - 2 * len(widths), 20)
    for number, (*cells, last) in enumerate(table):
        padded = [
            (cell + " " * (width + 2 - cell_len(cell)), COLOURS.get(cell, ""))
            for cell, width in zip(cells, widths, strict=False)
        ]
        if not out.is_terminal:
            say(*padded, last)
            continue
        (end := styled(last)).truncate(room, overflow="ellipsis")
        line = styled(*padded) + end
        out.print(line, style="" if number else "bold", soft_wrap=True)


def print_section(
    headers: Sequence[str], rows: Sequence[Sequence[str]], most: int | None = None
) -> None:
    """A table and a blank line after it, or nothing if there are no rows."""
    if rows:
        print_table(headers, rows[:most])
        more = len(rows[most:]) if most else 0
        say(f"And {more:,} more, which --json and --report show.\n" if more else "")


def print_output(output: Any) -> None:
    """A run's output on stdout: text as it is, and anything else as JSON."""
    if not isinstance(output, str):
        output = visible(json.dumps(output, ensure_ascii=False, indent=2))
    sys.stdout.write((visible(output) if sys.stdout.isatty() else output) + "\n")


@contextmanager
def progress(noun: str) -> Iterator[Callable[[int, int], None]]:
    """Shows how many are done, and of how many: in a bar at a terminal, now and then in a log."""
    if not sys.stderr.isatty():
        due = time.monotonic() + _LOG_SECONDS

        def log(done: int, total: int) -> None:
            nonlocal due
            if time.monotonic() > due:
                say(f"{done:,} of {total:,} {noun}", stderr=True)
                due = time.monotonic() + _LOG_SECONDS

        yield log
        return
    from rich import progress as rich

    counts = rich.SpinnerColumn(), rich.BarColumn(), rich.MofNCompleteColumn()
    times = rich.TimeElapsedColumn(), rich.TimeRemainingColumn()
    with rich.Progress(
        *counts, *times, console=console(stderr=True), transient=True, refresh_per_second=5
    ) as bar:
        row = bar.add_task("", total=None)
        yield lambda done, total: bar.update(row, completed=done, total=total)


def command(*words: str) -> str:
    """A command that can be pasted into a shell."""
    return shlex.join(["kingpost", *words])


def when(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(moment))


def tolerate_any_text() -> None:
    """A console that cannot show Chinese gets escapes, not a crash."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
