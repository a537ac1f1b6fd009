"""Sentence vectors and passage scores made on this machine, by models downloaded once."""

import os
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from langchain_core.embeddings import Embeddings
from numpy.typing import NDArray
from platformdirs import user_cache_path

from kingpost.core.errors import KingpostError, did_you_mean

Vectors = NDArray[np.float32]

ENGLISH = "Xenova/all-MiniLM-L6-v2"
"""23 MB. It cannot read Chinese."""
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
"""470 MB, for fifty languages, Chinese among them."""
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
"""470 MB. It reads a question and a passage together, in English, Chinese and more."""

WIDTH = 384
MAX_CHARACTERS = 4000
"""The models read less than this, so the rest of a text is not even tokenised."""

_ONNX = "onnx/model_quantized.onnx"
_BERT = ("model.safetensors", "sentencepiece.bpe.model")
_FILES = {
    ENGLISH: (_ONNX, "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"),
    MULTILINGUAL: _BERT,
    RERANKER: _BERT,
}
# Idle onnxruntime and BLAS threads spin, so they get only some of the cores that the team runs on.
_THREADS = min(4, max(1, (os.cpu_count() or 1) // 2))
_loading = {model: threading.Lock() for model in _FILES}


class ModelUnavailable(KingpostError):
    """An embedding model is not in the cache and cannot be downloaded."""


def cache_dir() -> Path:
    """Where downloaded and derived files are kept: KINGPOST_CACHE, or the user's cache folder."""
    chosen = os.environ.get("KINGPOST_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("kingpost")


class LocalEmbeddings(Embeddings):
    """`ENGLISH` or `MULTILINGUAL`, loaded on first use and shared by the whole process."""

    def __init__(self, model: str = ENGLISH) -> None:
        if model not in (ENGLISH, MULTILINGUAL):
            raise KingpostError(
                f'"{model}" is not a local embedding model. Use "{ENGLISH}", "{MULTILINGUAL}" '
                f"or any LangChain Embeddings.{did_you_mean(model, (ENGLISH, MULTILINGUAL))}"
            )
        self.name = model

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text. It blocks, so call it in a thread."""
        if not texts:
            return np.empty((0, WIDTH), np.float32)
        return normalised(load(self.name).encode(list(map(_readable, texts))))

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [row.tolist() for row in self.encode(texts)]

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]


def early_vectors(texts: Sequence[str], layers: int) -> Vectors:
    """`MULTILINGUAL`'s vectors after its first layers, to learn a classifier from. It blocks."""
    return normalised(load(MULTILINGUAL).encode(list(map(_readable, texts)), layers))


def rerank(question: str, passages: Sequence[str]) -> list[float]:
    """How well each passage answers the question, as log-odds. It blocks."""
    scores: list[float] = load(RERANKER).relevance(
        _readable(question), list(map(_readable, passages))
    )
    return scores


def _readable(text: str) -> str:
    # Tokenisers refuse the lone surrogates that broken JSON can hold.
    return text[:MAX_CHARACTERS].encode(errors="replace").decode()


def normalised(vectors: Sequence[Sequence[float]] | Vectors) -> Vectors:
    """The rows scaled to length 1, so that a dot product is a cosine."""
    rows = np.asarray(vectors, np.float32)
    lengths = np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    return np.asarray(rows / lengths, np.float32)


def load(model: str) -> Any:
    """The model, which the first call fetches and loads. It blocks."""
    with _loading[model]:
        return _load(model, cache_dir() / "models")


@cache
def _load(model: str, folder: Path) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    files = _fetch(model, folder)
    try:
        if model == ENGLISH:
            return _Onnx(files)
        from kingpost.models.bert import Bert

        return Bert(files, _THREADS, folder.with_name("vocabularies"))
    except Exception as error:
        raise ModelUnavailable(
            f'The embedding model "{model}" cannot be loaded ({error}). '
            f"Delete {files.parent.parent} to download it again."
        ) from error


def _fetch(model: str, folder: Path) -> Path:
    wanted = ["config.json", *_FILES[model]]
    for found in (folder / f"models--{model.replace('/', '--')}").glob("snapshots/*"):
        if all((found / name).exists() for name in wanted):
            return found
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(model, cache_dir=folder, allow_patterns=wanted))
    except Exception as error:
        raise ModelUnavailable(
            f'The embedding model "{model}" is not in {folder} and could not be downloaded '
            f"({type(error).__name__}). Run `kingpost memory download` on a machine that reaches "
            "huggingface.co (or a mirror named by HF_ENDPOINT) and point KINGPOST_CACHE at a copy "
            "of its cache, or pass `embeddings=` any LangChain Embeddings."
        ) from error


class _Onnx:
    def __init__(self, files: Path) -> None:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType

        if all(known["model"] != ENGLISH for known in TextEmbedding.list_supported_models()):
            TextEmbedding.add_custom_model(
                ENGLISH, PoolingType.MEAN, True, ModelSource(hf=ENGLISH), WIDTH, _ONNX
            )
        self._model = TextEmbedding(ENGLISH, str(files), _THREADS, specific_model_path=str(files))

    def encode(self, texts: list[str]) -> Vectors:
        # fastembed sorts the texts by length before it batches them.
        return np.array(list(self._model.embed(texts, batch_size=32)), np.float32)
