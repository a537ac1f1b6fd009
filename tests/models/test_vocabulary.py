import random

from sentencepiece import SentencePieceProcessor

from kingpost.models.embeddings import MULTILINGUAL, LocalEmbeddings, cache_dir
from kingpost.models.vocabulary import Vocabulary
from kingpost.teams.desk.reader import INTENTS


def test_texts_are_cut_as_sentencepiece_cuts_them(tmp_path):
    LocalEmbeddings(MULTILINGUAL).encode(["fetch it"])
    file = next(cache_dir().glob("models/*paraphrase*/snapshots/*/sentencepiece.bpe.model"))
    Vocabulary(file, tmp_path)
    ours, theirs = Vocabulary(file, tmp_path), SentencePieceProcessor(model_file=str(file))
    lines, draw = INTENTS.read_text(encoding="utf-8").splitlines(), random.Random(1)
    odd = ["", " ", "<s> <unk></s>", "a\U00013000\U00013001b", "ＡＢ\t\n①\x00", "Привет שלום 😀"]
    texts = [*odd, *draw.sample(lines, 1000), *("".join(draw.sample(lines, 9)) for _ in range(50))]
    for text in texts:
        assert ours.numbers(text) == theirs.EncodeAsIds(text), text
