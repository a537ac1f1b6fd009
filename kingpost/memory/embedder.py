"""Wraps any LangChain embeddings, and gives them a name that changes when their vectors do."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from langchain_core.embeddings import Embeddings

from kingpost.core.errors import KingpostError
from kingpost.models.embeddings import (
    MAX_CHARACTERS,
    LocalEmbeddings,
    ModelUnavailable,
    Vectors,
    normalised,
)
from kingpost.store.database import Database
from kingpost.store.memory import memories

_PROBE = "Please refund order 4417 to the customer's card. 请把订单退款给客户。"


class Embedder:
    """Its methods block."""

    def __init__(self, embeddings: Embeddings, database: Database) -> None:
        self._embeddings, self.database = embeddings, database

    @cached_property
    def name(self) -> str:
        """Embeddings have no name that can be trusted, so they are known by their vector for one
        sentence, which a hosted model repeats only roughly."""
        if isinstance(self._embeddings, LocalEmbeddings):
            return self._embeddings.name
        probe = self.documents([_PROBE])[0]
        label = f"{type(self._embeddings).__name__}/{len(probe)}"
        known = self.database.read_now(lambda conn: memories.known_embedders(conn, label))
        for name, stored in known.items():
            if np.linalg.norm(np.frombuffer(stored, np.float32) - probe) < 0.05:
                return name
        with self.database.transaction() as conn:
            return memories.add_embedder(conn, label, probe.tobytes())

    def documents(self, texts: Sequence[str]) -> Vectors:
        return self._embed([text[:MAX_CHARACTERS] for text in texts], query=False)

    def query(self, text: str) -> Vectors:
        vector: Vectors = self._embed([text[:MAX_CHARACTERS]], query=True)[0]
        return vector

    def _embed(self, texts: list[str], query: bool) -> Vectors:
        model = self._embeddings
        try:
            if isinstance(model, LocalEmbeddings):
                return model.encode(texts)
            rows = normalised(
                [model.embed_query(*texts)] if query else model.embed_documents(texts)
            )
            if len(rows) != len(texts) or not np.isfinite(rows).all():
                raise ValueError("it did not return one finite vector for each text")
        except KingpostError:
            raise
        except Exception as error:
            raise ModelUnavailable(f"{type(model).__name__} could not embed: {error}") from error
        return rows
