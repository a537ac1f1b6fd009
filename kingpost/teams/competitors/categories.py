"""The user's own categories, and which of them a listing or a goal belongs to."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveFloat

from kingpost.checks.walking import fold
from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.teams.parts.settings import Strict, load

_NEXT_NOUN = re.compile(r" (?!(?:with|and|for)\b)[a-z]{3}|[\u3400-\u9fff]")
_FOR = re.compile(r"\b(?:for|fits)\b|适用")


class Category(Strict):
    words: list[str] = Field(default=[])
    without: list[str] = Field(default=[], alias="not")
    bands: list[PositiveFloat] = Field(default=[])


def _pattern(words: list[str]) -> re.Pattern[str]:
    """Any of the words, singular or plural, and whole where words are spaced."""
    folded = {_fold(word) for word in words if word.strip()}
    folded |= {word[:-1] for word in folded if len(word) > 3 and word.endswith("s")}
    forms = (
        rf"(?<![a-z0-9]){re.escape(word)}(?:e?s)?(?![a-z])" if word.isascii() else re.escape(word)
        for word in sorted(folded, key=len, reverse=True)
    )
    return re.compile("|".join(forms) or "(?!)")


def _fold(text: str) -> str:
    return fold(re.sub("[-－]", " ", text))


class Categories:
    def __init__(self, by_name: Mapping[str, Category]) -> None:
        self.by_name = by_name

    @classmethod
    def read(cls, path: Path) -> "Categories":
        """Each name has its rules, a plain list of words, or nothing, when the name is the word."""
        shape: Any = dict[str, Category | list[str] | None]
        found = load(path, shape)
        return cls(
            {
                name: rule if isinstance(rule, Category) else Category(words=rule or [])
                for name, rule in found.items()
            }
        )

    @cached_property
    def _patterns(self) -> dict[str, tuple[re.Pattern[str], re.Pattern[str]]]:
        return {
            name: (_pattern([name, *rule.words]), _pattern(rule.without))
            for name, rule in self.by_name.items()
        }

    def of(self, title: str, theirs: str | None = None) -> list[str]:
        """The categories that fit a listing best: one, none, or several that tie."""
        title = _fold(title)
        for text in (title, _fold(theirs or "")):
            scores = {
                name: max(map(len, found))
                for name, (words, without) in self._patterns.items()
                if (found := words.findall(text)) and not without.search(title)
            }
            if scores:
                return [name for name, score in scores.items() if score == max(scores.values())]
        return []

    def doubtful(self, name: str, title: str) -> bool:
        """Whether a title may name something else: "kettle descaler", or "filter for kettles"."""
        title = fold(title)
        return not any(
            not _NEXT_NOUN.match(title, found.end()) and not _FOR.search(title, 0, found.start())
            for found in self._patterns[name][0].finditer(re.sub(r"(?<=\w)-(?=\w)", " ", title))
        )

    def rules_out(self, name: str, title: str) -> bool:
        return bool(self._patterns[name][1].search(_fold(title)))

    def asked_for(self, goal: str) -> str:
        """The one category that a goal names."""
        exact = [name for name in self.by_name if _fold(name) == _fold(goal)]
        if len(found := exact or self.of(goal)) == 1:
            return found[0]
        names = list(self.by_name)
        raise KingpostError(
            f'Name one category in "{goal[:80]}". Yours are: {", ".join(names[:30]) or "none"}.'
            + did_you_mean(goal[:80], names)
        )
