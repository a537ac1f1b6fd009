"""A document as lines of cells, each with its place across the page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

from kingpost.core.errors import KingpostError

MAX_CHARACTERS = 500_000
MAX_CELL = 1000

# Forms space their labels out: 合    计.
_LAST_ALONE = re.compile(r"(?:^| )[\u3400-\u9fff]$")
_FIRST_ALONE = re.compile(r"[\u3400-\u9fff](?![\u3400-\u9fff])")
_SPACED = re.compile(
    r"(?<![\u3400-\u9fff]{2})(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff](?![\u3400-\u9fff]))"
)


@dataclass(frozen=True, slots=True)
class Cell:
    """Words that stand together. `middle` counts down the page, and `size` is their height."""

    text: str
    left: float
    right: float
    middle: float = 0
    size: float = 10

    def part(self, start: int, end: int) -> "Cell":
        each = (self.right - self.left) / len(self.text)
        left, right = self.left + each * start, self.left + each * end
        return Cell(self.text[start:end], left, right, self.middle, self.size)


Line = list[Cell]


def lines_of_words(words: Iterable[Cell]) -> list[Line]:
    """One page's words by where they stand, whatever order the file has them in."""
    rows: list[Line] = []
    for word in sorted(words, key=lambda word: word.middle):
        first = rows[-1][0] if rows else None
        if first and word.middle - first.middle <= min(word.size, first.size) / 2:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [line for row in rows if (line := _joined(sorted(row, key=lambda word: word.left)))]


def lines_of_text(text: str) -> list[Line]:
    """Plain text, in which a tab or two spaces part the cells."""
    if len(text) > MAX_CHARACTERS:
        raise KingpostError(f"It has over {MAX_CHARACTERS:,} characters, too many for an invoice.")
    rows = (
        [Cell(m[0], m.start(), m.end(), size=1) for m in re.finditer(r"[^\s|]+", line)]
        for line in text.replace("\t", " " * 4).splitlines()
    )
    return [line for row in rows if (line := _joined(row, gap=1.5))]


def _joined(words: Line, gap: float = 0.9) -> Line:
    cells: list[Line] = []
    for word in words:
        last = cells[-1][-1] if cells else None
        near = last and word.left - last.right < gap * min(word.size, last.size)
        if near or (last and _LAST_ALONE.search(last.text) and _FIRST_ALONE.match(word.text)):
            cells[-1].append(word)
        else:
            cells.append([word])
    texts = (" ".join(word.text for word in cell).replace("°", "º") for cell in cells)
    texts = (_SPACED.sub("", normalize("NFKC", text).replace("−", "-")).strip() for text in texts)
    return [
        replace(cell[0], text=text[-MAX_CELL:], right=cell[-1].right)
        for cell, text in zip(cells, texts, strict=True)
        if text
    ]


def text_of(lines: Sequence[Line]) -> str:
    return "\n".join("  ".join(cell.text for cell in line) for line in lines)


def in_column(cell: Cell, lines: Iterable[Line]) -> Iterator[Cell]:
    """From each of these lines, the cell that overlaps this one's column most, if any does."""

    def overlap(other: Cell) -> float:
        return min(cell.right, other.right) - max(cell.left, other.left)

    for line in lines:
        if overlap(best := max(line, key=overlap)) > 0:
            yield best
