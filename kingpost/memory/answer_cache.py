"""An opt-in cache of answers, for a request that the same user makes again."""

import asyncio
import re
import time
import unicodedata
from typing import TYPE_CHECKING, Any

from kingpost.core.jsonish import digest, dumps, loads
from kingpost.memory.records import checked_name
from kingpost.memory.terms import UNSPACED, is_not_latin
from kingpost.store.database import Database
from kingpost.store.memory import answers
from kingpost.store.memory.answers import Answer

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

SIMILAR = 0.8

_COURTESY = re.compile(
    r"(?<![\w@.-])(?:(?:can|could|would) you(?: please)? tell me|tell me|thank you|thanks|please"
    r"|kindly|hello|hi|hey)(?![\w@-])|(?<=[a-z])['’]s\b|请问|请告诉我|麻烦问|你好|您好|谢谢|一下|你们",
    re.I,
)
_FILLER = frozenset({"a", "an", "the", "your", "is", "are", "do", "does", *"请的吗呢啊呀吧"})
_WORD = rf"[^\W{UNSPACED}]+"
# A word, an id or a number with its separators, or one character other than plain punctuation.
_TOKEN = re.compile(
    rf"(?:\.(?=\d))?{_WORD}(?:(?:[-./@]|[,:](?=\d)){_WORD})*|!=|[^\s.,!?;:'\"’“”。、]"
)


class AnswerCache:
    """Vectors alone cannot tell "to Paris" from "to Rome", "3" from "三十" or "can" from "cannot".
    So two requests match only if the same words remain, in the same order, once courtesies,
    articles, case and punctuation are gone, and the embeddings agree that nothing was lost."""

    def __init__(
        self, database: Database, embeddings: "Embeddings | None" = None, ttl: float = 3600
    ) -> None:
        self._database, self._embeddings, self._ttl = database, embeddings, ttl

    async def find(self, input: Any, *, user: str | None, version: str) -> tuple[str, Any] | None:
        """The run that answered this request for this version of the team, and its output."""
        key = _key(input, checked_name("user", user), version)
        answer = await self._database.read(lambda c: answers.find_answer(c, key, time.time()))
        if answer is None:
            return None
        asked = loads(answer.request)
        reworded = isinstance(input, str) and _tokens(input) != _tokens(asked)
        if reworded and not await asyncio.to_thread(self._alike, input, asked):
            return None
        return answer.run, loads(answer.output)

    async def keep(
        self, input: Any, output: Any, *, run: str, user: str | None, version: str
    ) -> None:
        now, user = time.time(), checked_name("user", user)
        key = _key(input, user, version)
        answer = Answer(key, user, dumps(input), dumps(output), run, now + self._ttl)
        await self._database.write(lambda conn: answers.keep_answer(conn, answer, now))

    async def drop(self, user: str | None) -> None:
        """Forget a user's answers, since something that they rest on may have changed."""
        await self._database.write(lambda conn: answers.drop_answers(conn, user))

    def _alike(self, one: str, other: str) -> bool:
        from kingpost.memory.embedder import Embedder
        from kingpost.models import embeddings as local

        default = local.LocalEmbeddings(local.MULTILINGUAL if is_not_latin(one) else local.ENGLISH)
        try:
            pair = Embedder(self._embeddings or default, self._database).documents([one, other])
        except local.ModelUnavailable:
            return False  # A miss costs one run; an error would cost the answer.
        return bool(pair[0] @ pair[1] >= SIMILAR)


def _key(input: Any, user: str | None, version: str) -> str:
    if not isinstance(input, str):
        return digest(user, version, "data", input)
    words = [word for word in _tokens(_COURTESY.sub(" ", input)) if word not in _FILLER]
    return digest(user, version, "text", words or _tokens(input))


def _tokens(text: str) -> list[str]:
    """Only a capital that starts a plain word is lowered, since case may matter in an id."""
    # Only full-width forms are folded: NFKC on everything would make 10² the same as 102.
    text = re.sub("[！-～]+", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    return [w.lower() if w.isalpha() and w[1:].islower() else w for w in _TOKEN.findall(text)]
