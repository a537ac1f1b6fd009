import time

import pytest

from kingpost.memory.answer_cache import AnswerCache


async def answered(cache, first, second, user="ana", version="1"):
    await cache.keep(first, {"text": "Yes"}, run="r1", user="ana", version="1")
    return await cache.find(second, user=user, version=version)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("What is your return policy?", "Hi, what's the return policy, please"),
        ("Where is order A123?", "where is order A123"),
        ("退货政策是什么？", "请问你们的退货政策是什么"),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
    ],
)
async def test_the_same_request_in_nearly_the_same_words_is_answered(memory, first, second):
    assert await answered(AnswerCache(memory.database), first, second) == ("r1", {"text": "Yes"})


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Where is order A123?", "Where is order A124?"),
        ("Where is order a123?", "Where is order 123?"),
        ("Is seat 12a free?", "Is seat 12 free?"),
        ("Is code aBc valid?", "Is code abc valid?"),
        ("Convert 1.5 dollars", "Convert 15 dollars"),
        ("Convert -5 dollars", "Convert 5 dollars"),
        ("Convert $5", "Convert €5"),
        ("Ship two boxes", "Ship three boxes"),
        ("三天内能退货吗", "七天内能退货吗"),
        ("可以退货吗", "不可以退货吗"),
        ("I can log in", "I can't log in"),
        ("Flights from Rome to Paris", "Flights from Paris to Rome"),
        ("Hello", "Thanks"),
    ],
)
async def test_a_request_that_means_something_else_is_not(memory, words, first, second):
    class AllAlike(words):
        def embed_query(self, text):
            return [1.0]

    assert await answered(AnswerCache(memory.database, AllAlike()), first, second) is None


async def test_an_answer_is_for_one_user_one_version_and_a_while(memory, monkeypatch):
    cache = AnswerCache(memory.database, None, 1000)
    assert await answered(cache, "Hours?", "Hours?", user="bo") is None
    assert await answered(cache, "Hours?", "Hours?", version="2") is None
    await memory.forget_user("ana")
    assert await cache.find("Hours?", user="ana", version="1") is None
    assert await answered(cache, "Hours?", "Hours?")
    later = time.time() + 2000
    monkeypatch.setattr(time, "time", lambda: later)
    assert await cache.find("Hours?", user="ana", version="1") is None


async def test_no_answer_outlasts_a_change_to_the_memories_it_may_rest_on(memory):
    cache = AnswerCache(memory.database)
    for change in (
        lambda: memory.remember("Lives in Leeds.", "ana", id="home"),
        lambda: memory.correct("home", "Lives in York.", "ana"),
        lambda: memory.forget("home", "ana"),
    ):
        assert await answered(cache, "Where do I live?", "Where do I live?")
        await change()
        assert await cache.find("Where do I live?", user="ana", version="1") is None


async def test_no_answer_outlasts_a_change_to_what_the_whole_team_knows(memory, tmp_path):
    cache, policy = AnswerCache(memory.database), tmp_path / "returns.md"
    policy.write_text("Within 30 days.")
    for change in (lambda: memory.remember("We are closed."), lambda: memory.knowledge.add(policy)):
        assert await answered(cache, "Can I return it?", "Can I return it?")
        await change()
        assert await cache.find("Can I return it?", user="ana", version="1") is None
