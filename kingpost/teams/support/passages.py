"""Which passages of the policy answer a question, and their text as a customer should read it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from kingpost.models.embeddings import MULTILINGUAL, LocalEmbeddings, Vectors, rerank
from kingpost.teams.parts.words import is_chinese
from kingpost.teams.support.answers import Quote

# A score is the reranker's log-odds, moved by how alike the two texts are in meaning. The limits
# were chosen on questions that three policies do and do not answer.
ANSWERS = -5.3
SURELY = -2.0
"""For a clause that may be no question."""
TRANSLATED = 0.0
"""The reranker's own odds for a passage in another language."""
NEARLY = 2.0
"""A passage that is this close to the best is quoted with it."""
OUTRIGHT = -1.2
"""Lower odds than these from the reranker alone need a second sign."""
CHINESE_SECTION = -3.2
"""Short Chinese texts are all rather alike, so there the whole section must reach these odds."""
RANKED = 5
"""So many of the statements that are most like the question are put to the reranker."""

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_STOP = re.compile(r"(?<=[.!?]) (?=[A-Z])|(?<=[。！？])")
_WARRANTY = re.compile(r"(?:warrant|guarantee)[a-z]*|保修|[质質]保|保固", re.IGNORECASE)
_OPEN = re.compile(
    r"\b(?:how|what|when|where|which|who)\b|多[少久]|[几幾哪]|[怎什][么麼]", re.IGNORECASE
)
# The words that any question may have, whatever it is about.
_FRAME = re.compile(
    r"\b(?:how|long|many|what|is|are|it|do|does|you|your|there|the|an?|any|on|for|of|with|have|has|"
    r"can|will|that|this|order|i|my|get|come|offer|last|period|years?|cover(?:ed)?|under|and|(?:item|product|thing|good)s?)\b|"
    r"'s|[请請][问問]|你[们們]家?|多[久长長少]|[时時][间間]|[几幾]年|商品|[产產]品|[东東]西|一般|[的是有期吗嗎啊呢]"
)


class Statement(NamedTuple):
    text: str
    """One sentence, item or row, after its heading."""
    quote: Quote
    """The section that it stands in, which may hold its conditions."""


def answering(question: str, found: Sequence[Quote], surely: bool) -> list[Quote]:
    """The two sections at most that answer a question, in plain text. It blocks."""
    every = [statement for passage in found for statement in statements(passage)]
    own = [s for s in every if is_chinese(s.text) == is_chinese(question)]
    alike = [(float(_vector(s.text) @ _vector(question)), s) for s in own or every]
    alike = sorted(alike, key=lambda pair: -pair[0])[:RANKED]
    texts = [s.text for _, s in alike]
    odds = dict(zip(texts, rerank(question, texts), strict=True))
    scored = [(odds[s.text] + 10 * (cosine - 0.5), s) for cosine, s in alike]
    scored.sort(key=lambda pair: -pair[0])
    least = SURELY if surely else ANSWERS
    least = max(least, scored[0][0] - NEARLY) if scored else least
    good = [s for score, s in scored if score >= least]
    # If the best does not answer, a worse one that passes does so by chance.
    good = [*takewhile(lambda s: _bears_out(question, s, odds[s.text]), good)]
    return [*{s.quote.text: s.quote for s in good}.values()][:2]


def _bears_out(question: str, statement: Statement, odds: float) -> bool:
    """Whether a statement on the question's topic also speaks of its case."""
    section = statement.quote.text
    if is_chinese(statement.text) != is_chinese(question) and odds < TRANSLATED:
        return False
    if _WARRANTY.search(question) or _WARRANTY.search(statement.text):
        # To the reranker, the term for one kind of goods answers as well for any other.
        narrowing = _topic(_WARRANTY.sub(" ", question))
        if narrowing and not narrowing & _stems(section):
            return False
    if odds >= OUTRIGHT:
        return True
    # "Do you offer...?" is how customers ask for what a policy leaves out.
    signs = [_OPEN.search(question), _topic(question) & _stems(section)]
    if is_chinese(question):
        return all(signs) or rerank(question, [section])[0] >= CHINESE_SECTION
    return any(signs)


def _topic(question: str) -> set[str]:
    return _stems(_FRAME.sub(" ", question.lower()))


def _stems(text: str) -> set[str]:
    words = {word.removesuffix("s")[:4] for word in re.findall(r"[a-z]{3,}", text.lower())}
    return words.union(re.findall(r"(?=([\u3400-\u9fff]{2}))", text))


@lru_cache(4096)
def _vector(text: str) -> Vectors:
    vector: Vectors = LocalEmbeddings(MULTILINGUAL).encode([text])[0]
    return vector


def statements(passage: Quote) -> Iterator[Statement]:
    """A long passage dilutes the one sentence that answers, so each is judged alone."""
    for section in _sections(passage):
        first, *lines = section.splitlines()
        heading = f"{first.rpartition(': ')[2]}: " if lines and _is_heading(first) else ""
        for line in lines if heading else [first, *lines]:
            for sentence in filter(None, _STOP.split(line)):
                yield Statement(heading + sentence, Quote(source=passage.source, text=section))


def _sections(passage: Quote) -> list[str]:
    """Markdown is already cut at its headings. In other text, a heading is a short line with no
    stop, above one that is not."""
    if passage.source.lower().endswith((".md", ".markdown")):
        return [*filter(None, [plain(passage.text)])]
    sections: list[list[str]] = []
    lines = _plain_lines(re.sub(r"(?m)^(.{1,40})\n(?=.)", "\\1\n\n", passage.text))
    for line, after in zip(lines, [*lines[1:], ""], strict=False):
        if not sections or (_is_heading(line) and len(line) <= 40 and not _is_heading(after)):
            sections.append([])
        sections[-1].append(line)
    return ["\n".join(section) for section in sections]


def _is_heading(line: str) -> bool:
    return not line.endswith((".", "!", "。", "！", ";", "；"))


def plain(passage: str) -> str:
    """A passage, whose first line may be its headings, with no Markdown."""
    first, _, rest = passage.partition("\n")
    if not rest or first.startswith("|"):
        return "\n".join(_plain_lines(passage))
    return "\n".join(_plain_lines(f"{first.replace(' > ', ': ')}\n\n{rest}"))


def _plain_lines(markdown: str) -> list[str]:
    """A line for each paragraph, list item and table row. A cell follows its column's name."""
    return list(filter(None, _lines(SyntaxTreeNode(_MARKDOWN.parse(markdown)))))


def _lines(node: SyntaxTreeNode) -> Iterator[str]:
    if node.type == "table":
        head, *rows = ([*map(_words, row.children)] for row in node.walk() if row.type == "tr")
        for first, *cells in rows:
            named = (f"{name} {cell}" for name, cell in zip(head[1:], cells, strict=True) if cell)
            yield f"{first}: {'; '.join(named)}."
    elif node.type in ("inline", "fence", "code_block"):
        yield _words(node)
    else:
        for child in node.children:
            yield from _lines(child)


def _words(node: SyntaxTreeNode) -> str:
    def text(part: SyntaxTreeNode) -> str:
        if part.type in ("s", "html_inline", "image"):  # What is struck out no longer holds.
            return ""
        inner = "".join(map(text, part.children)) if part.children else part.content or " "
        return f"{inner} ({part.attrs['href']})" if part.type == "link" else inner

    return " ".join(text(node).split())
