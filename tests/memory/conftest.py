from zlib import crc32

import numpy as np
import pytest
from langchain_core.embeddings import Embeddings

from kingpost.memory import Memory
from kingpost.store.database import Database

SYNONYMS = {"automobile": "car", "physician": "doctor"}


class Words(Embeddings):
    """Sums of random word vectors. Its synonyms can be found by vectors and not by keywords."""

    def __init__(self, seed=0):
        self.seed, self.embedded = seed, []

    def embed_documents(self, texts):
        self.embedded += texts
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text):
        seeds = (crc32(SYNONYMS.get(w, w).encode()) + self.seed for w in text.lower().split())
        return sum(np.random.default_rng(seed).standard_normal(64) for seed in seeds).tolist()


@pytest.fixture
def words():
    return Words


@pytest.fixture
async def open_memory(db):
    """Each call stands for another process: its own connections, indexes."""
    opened = []

    def open_(**options):
        opened.append(Memory(Database(db), **{"embeddings": Words(), **options}))
        return opened[-1]

    yield open_
    for memory in opened:
        await memory.aclose()
        await memory.database.close()


@pytest.fixture
def memory(open_memory):
    return open_memory()
