import asyncio
import threading

import numpy as np
import pytest

from kingpost.core.errors import KingpostError
from kingpost.models.embeddings import ModelUnavailable
from kingpost.teams.desk import calibration, classifier
from kingpost.teams.desk.batching import Batcher
from kingpost.teams.desk.gist import gist

THINGS = ["laptop", "printer", "monitor", "phone", "router", "camera"]
EXAMPLES = [
    *((f"please send the invoice for my {thing}", "billing") for thing in THINGS),
    *((f"my {thing} crashes with an error", "技术") for thing in THINGS),
    *((f"{thing}的发票请寄给我", "billing") for thing in ("电脑", "手机", "相机")),
    *((f"{thing}总是报错死机", "技术") for thing in ("电脑", "手机", "相机")),
]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KINGPOST_CACHE", str(tmp_path))
    return tmp_path


def learn(examples=EXAMPLES):
    return classifier.learn(examples, embeddings="none")


def test_a_few_examples_teach_it_both_languages():
    guesses = learn().classify(["send the invoice for my desk", "平板总是报错死机"])
    assert [(g.category, g.sure) for g in guesses] == [("billing", True), ("技术", True)]


def test_it_is_unsure_of_what_is_like_no_example():
    assert not any(guess.sure for guess in learn().classify(["zzz qqq", "", "???", "12345"]))


def test_it_is_never_sure_when_the_labels_are_noise():
    noise = [(text, label) for text, _ in EXAMPLES for label in "ab"]
    assert not any(guess.sure for guess in learn(noise).classify([text for text, _ in EXAMPLES]))


def test_one_category_is_refused():
    with pytest.raises(KingpostError, match="two categories"):
        learn([("a", "x"), ("b", "x")])


def test_the_same_examples_in_any_order_are_learnt_once(cache, monkeypatch):
    first = learn().classify(["invoice"])
    monkeypatch.setattr(classifier, "_train", None)
    assert learn(EXAMPLES[::-1]).classify(["invoice"]) == first


def test_a_damaged_cache_is_learnt_again(cache):
    first = learn().classify(["invoice"])
    (file,) = cache.glob("classifiers/*")
    file.write_bytes(file.read_bytes()[:500])
    assert learn().classify(["invoice"]) == first


def test_without_the_hub_it_says_so_and_learns_in_full_once_it_is_back(cache, monkeypatch, caplog):
    def unreachable(*args):
        raise ModelUnavailable("No hub.")

    monkeypatch.setattr(classifier, "load", unreachable)
    monkeypatch.setattr(classifier, "early_vectors", unreachable)
    assert classifier.learn(EXAMPLES).classify(["send the invoice"])[0].category == "billing"
    assert "by spelling alone" in caplog.text
    with pytest.raises(ModelUnavailable):
        classifier.learn(EXAMPLES, embeddings="multilingual")

    embedded = []

    def encode(texts, layers):
        embedded.extend(texts)
        return np.full((len(texts), 4), 0.5, np.float32)

    monkeypatch.setattr(classifier, "load", str)
    monkeypatch.setattr(classifier, "early_vectors", encode)
    classifier.learn(EXAMPLES)
    assert {text for text, _ in EXAMPLES} <= set(embedded)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Hi team, it leaks. Order number: A1234567. Thanks!", "it leaks."),
        ("你好，订单A1234567的杯子漏水，谢谢", "的杯子漏水,"),
        ("History of my order", "history of my order"),
        ("Hello!", "hello!"),
    ],
)
def test_greetings_and_order_numbers_do_not_count(text, left):
    assert gist(text).rstrip(" .") == left.rstrip(".")


def test_the_threshold_allows_for_chance_only_where_few_more_are_sent():
    margins = np.linspace(0.2, 1, 1000)
    easy, hard = np.arange(1000) >= 30, np.arange(1000) >= 200
    assert easy[margins >= calibration.threshold(margins, easy, 0.98)].mean() > 0.988
    assert 0.98 <= hard[margins >= calibration.threshold(margins, hard, 0.98)].mean() < 0.982


def test_a_set_too_large_for_one_fit_is_learnt_in_parts(monkeypatch):
    monkeypatch.setattr(classifier, "SHARD", 7)
    learnt = learn()
    assert learnt.held_back["right"] == 1
    assert learnt.classify(["my tablet crashes with an error"])[0].category == "技术"


def test_held_back_scores_are_those_of_a_fit_without_the_example():
    points = np.random.default_rng(0).normal(size=(12, 20)).astype(np.float32)
    kernel, targets = points @ points.T / 20, np.eye(3, dtype=np.float32)[np.arange(12) % 3]
    _, scores = classifier._ridge(kernel.copy(), targets, 0.2)
    weights = np.linalg.solve(kernel[1:, 1:] + 0.2 * np.eye(11), targets[1:])
    assert scores[0] == pytest.approx(kernel[0, 1:] @ weights, abs=1e-4)


async def test_tickets_that_arrive_together_are_classified_together():
    go, sizes = threading.Event(), []

    def double(numbers):
        go.wait()
        sizes.append(len(numbers))
        return [2 * number for number in numbers]

    batcher = Batcher(double)
    asked = [asyncio.create_task(batcher.ask(number)) for number in range(50)]
    await asyncio.sleep(0)
    asked.pop().cancel()
    go.set()
    assert await asyncio.gather(*asked) == list(range(0, 98, 2))
    assert len(sizes) <= 2


async def test_a_failed_batch_does_not_stop_the_next():
    batcher = Batcher(lambda numbers: [1 / number for number in numbers])
    with pytest.raises(ZeroDivisionError):
        await batcher.ask(0)
    assert await batcher.ask(2) == 0.5
