"""The day's tickets, clustered into themes."""

import re
from collections import Counter
from typing import Any

from kingpost.checks import mask
from kingpost.teams.parts.tables import Table

MAX_CLUSTERED = 2000
"""Clustering costs the square of its size, so further tickets join the nearest theme."""
_APART = {"meaning": 0.55, "words": 0.88}
"""The mean cosine distance past which two groups are different themes."""
_CLOSE = {"meaning": 0.6, "words": 0.3}
"""The mean cosine likeness at which a group is one theme, even with no word in common."""
OTHER = "other"
_COURTESY = re.compile(
    r"(?i)\b(?:hi|hello|dear|please|thanks?|help|orders?)\b|[你您]好|请问|谢谢|订单"
)
_REFERENCE = re.compile(r"[A-Za-z0-9_#-]+")


def ticket_themes(tickets: Table, known: set[str], day: str) -> dict[str, Any]:
    """The themes of the newest day's tickets, largest first. A ticket like no other has none."""
    as_of = max((r["date"] for r in tickets.rows if r["date"] and r["date"] <= day), default=None)
    rows = [row for row in tickets.rows if row["date"] == as_of]
    for row in rows:
        if row["product_id"] and row["product_id"] not in known:
            tickets.refuse(row["line"], f'"{row["product_id"]}" is not a product of the shop.')
    texts = [_without_references(row["text"]) for row in rows]
    groups, other, method = _clusters(texts) if len(texts) > 1 else ([], [], "words")
    groups = sorted(groups, key=lambda group: (-len(group), group[0])) + [other] * bool(other)
    themes = []
    for group in groups:
        products = Counter(rows[n]["product_id"] for n in group if rows[n]["product_id"] in known)
        themes.append(
            {"tickets": len(group), "example": OTHER if group is other else texts[group[0]][:120]}
            | {"products": [product for product, _ in products.most_common(3)]}
        )
    return {
        "as_of": as_of,
        "tickets": len(rows),
        "themes": themes,
        "alone": len(rows) - sum(map(len, groups)),
        "clustered_by": method,
        "problems": tickets.problems,
    }


def _without_references(text: str) -> str:
    """Order numbers make no theme, and neither they nor a customer's details go in a report."""
    text = mask(text[:1000])
    return _REFERENCE.sub(lambda w: "…" if re.search(r"\d", w[0]) else w[0], text)


def _clusters(texts: list[str]) -> tuple[list[list[int]], list[int], str]:
    """Groups of two or more, each with its most typical member first, and then the members of
    groups that are only a catch-all."""
    import numpy as np
    from scipy.cluster.hierarchy import fcluster, linkage

    from kingpost.models.embeddings import normalised

    vectors, method = _vectors(texts)
    picked = np.linspace(0, len(texts) - 1, min(len(texts), MAX_CLUSTERED)).astype(int)
    sample = vectors[picked]
    distances = np.clip(1 - sample @ sample.T, 0, 2)[np.triu_indices(len(sample), 1)]
    found = fcluster(linkage(distances, "average"), _APART[method], "distance") - 1
    centres = normalised(np.array([sample[found == n].mean(0) for n in range(found.max() + 1)]))
    labels, nearness = np.empty(len(texts), int), np.empty(len(texts))
    for start in range(0, len(texts), MAX_CLUSTERED):
        part = slice(start, start + MAX_CLUSTERED)
        likeness = vectors[part] @ centres.T
        labels[part], nearness[part] = likeness.argmax(1), likeness.max(1)
    labels[nearness < 1 - _APART[method]] = -1
    labels[picked] = found
    groups: dict[int, list[int]] = {}
    for n in np.argsort(-nearness, kind="stable").tolist():
        groups.setdefault(labels[n], []).append(n)
    themes, other = [], []
    for label, group in groups.items():
        if label >= 0 and (size := len(group)) > 1:
            likeness = (np.square(vectors[group].sum(0)).sum() - size) / (size * (size - 1))
            if likeness >= _CLOSE[method] or _share_a_word([texts[n] for n in group]):
                themes.append(group)
            else:
                other += group
    return themes, other, method


def _share_a_word(texts: list[str]) -> bool:
    """Whether more than half of the texts have one word that is no mere courtesy."""
    from kingpost.memory.terms import terms

    counts = Counter(term for text in texts for term in set(terms(_COURTESY.sub(" ", text))))
    return max(counts.values(), default=0) * 2 > len(texts)


def _vectors(texts: list[str]) -> tuple[Any, str]:
    from kingpost.memory.terms import is_not_latin
    from kingpost.models.embeddings import ENGLISH, MULTILINGUAL, LocalEmbeddings, ModelUnavailable

    foreign = sum(map(is_not_latin, texts)) * 20 >= len(texts)
    try:
        return LocalEmbeddings(MULTILINGUAL if foreign else ENGLISH).encode(texts), "meaning"
    except ModelUnavailable:
        return _weighted_words(texts), "words"


def _weighted_words(texts: list[str]) -> Any:
    """TF-IDF, with each term hashed to a column."""
    import mmh3
    import numpy as np

    from kingpost.memory.terms import terms
    from kingpost.models.embeddings import normalised

    counts = np.zeros((len(texts), 2048), np.float32)
    for row, text in zip(counts, texts, strict=True):
        for term in terms(text):
            row[abs(mmh3.hash(term)) % len(row)] += 1
    counts *= 1 + np.log((1 + len(texts)) / (1 + np.count_nonzero(counts, axis=0)))
    return normalised(counts)
