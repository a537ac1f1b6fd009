import os
import subprocess
import sys

import numpy as np
import pytest

from kingpost.models.embeddings import ENGLISH, MULTILINGUAL, LocalEmbeddings, rerank

EMBED = "from kingpost.models.embeddings import *; LocalEmbeddings().encode(['hello'])"


@pytest.mark.parametrize("model", [ENGLISH, MULTILINGUAL])
def test_a_text_gets_nearly_the_same_unit_vector_alone_and_in_a_batch(model):
    texts = ["The parcel is late and nobody answers the phone. " * 4, "refund", "", "\ud83d ok"]
    embeddings = LocalEmbeddings(model)
    together = embeddings.encode(texts)
    assert np.allclose(np.linalg.norm(together, axis=1), 1, atol=1e-4)
    assert all(
        row @ embeddings.embed_query(t) > 0.9 for row, t in zip(together, texts, strict=True)
    )


def test_the_multilingual_model_knows_a_translation():
    english, same, other = LocalEmbeddings(MULTILINGUAL).encode(
        ["I want my money back", "我想把钱退回来", "快递还没到"]
    )
    assert english @ same > 0.85 > 0.4 > english @ other


def test_the_reranker_tells_an_answer_from_a_passage_on_the_same_subject():
    passages = ["Sale items are not refunded.", "A refund takes 5 to 10 working days."]
    beside, answer = rerank("How long does a refund take?", passages)
    assert answer > 0 > beside


def test_offline_a_cached_model_works_and_a_missing_one_names_the_remedy(tmp_path):
    LocalEmbeddings().encode(["hello"])
    offline = {**os.environ, "HF_HUB_OFFLINE": "1"}
    subprocess.run([sys.executable, "-c", EMBED], env=offline, check=True)
    empty = {**offline, "KINGPOST_CACHE": str(tmp_path)}
    failed = subprocess.run(
        [sys.executable, "-c", EMBED], env=empty, capture_output=True, text=True
    )
    assert "kingpost memory download" in failed.stderr.splitlines()[-1]
