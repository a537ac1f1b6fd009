"""Which passages of the policy answer a question, and their text as a customer should read it."""

from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from kingpost.models.embeddings import rerank
from kingpost.teams.parts.words import is_chinese
from kingpost.teams.support.answers import Quote

# The reranker's log-odds, chosen on questions that two policies do and do not answer.
ANSWERS = -3.0
SURELY = 0.0
"""For a passage in another language, or a question that is like no example."""
NEARLY = 1.5
"""A passage that is this close to the best is quoted with it."""

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def answering(question: str, found: Sequence[Quote], surely: bool) -> list[Quote]:
    """The two passages at most that answer a question, in plain text. It blocks."""
    passages = [Quote(source=quote.source, text=plain(quote.text)) for quote in found]
    own = [p for p in passages if is_chinese(p.text) == is_chinese(question)]
    passages = own or passages
    scores = rerank(question, [passage.text for passage in passages])
    least = max(SURELY if surely or not own else ANSWERS, max(scores, default=0) - NEARLY)
    ranked = sorted(zip(scores, passages, strict=True), key=lambda pair: -pair[0])
    return [passage for score, passage in ranked[:2] if score >= least]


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
