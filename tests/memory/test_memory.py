import asyncio
import random
import subprocess
import sys
import time

import pytest

from kingpost.core.errors import KingpostError, NotFound
from kingpost.memory import Memory
from kingpost.store.database import Database


async def texts(memory, query, user="ana", k=5):
    return [record.text for record in await memory.recall(query, user=user, k=k)]


async def test_one_users_memories_never_reach_another(memory, open_memory):
    for user in ("ana", "bo", None):
        await memory.remember(f"The door code of {user}", user=user, id="same")
    for user in ("ana", "bo", None):
        assert await texts(memory, "door code", user) == [f"The door code of {user}"]
    assert await texts(memory, "door code", "cy") == []
    assert await texts(open_memory(team="other"), "door code") == []


async def test_default_settings_recall_by_meaning_in_english_and_chinese(open_memory):
    memory = open_memory(embeddings=None)
    english = ["I am allergic to peanuts.", "My daughter plays the violin.", "I live in Leeds."]
    chinese = ["我对花生过敏。", "我女儿会拉小提琴。", "我住在杭州。"]
    await memory.remember_many(english, user="ana")
    await memory.remember_many(chinese, user="李雷")
    assert await texts(memory, "Which musical instrument?", k=1) == [english[1]]
    assert await texts(memory, "孩子学什么乐器", "李雷", k=1) == [chinese[1]]
    assert await texts(memory, "Which food is unsafe?", "李雷", k=1) == [chinese[0]]
    assert await texts(memory, "孩子学什么乐器", k=1) == [english[1]]


async def test_an_exact_id_beats_lookalikes_even_inside_chinese(memory):
    await memory.remember_many([f"Refund status of order A-{n}" for n in range(1000, 1050)], "ana")
    await memory.remember("订单Ｂ７７３１９已经发货", user="ana")
    assert await texts(memory, "refund status of a-1017?", k=1) == ["Refund status of order A-1017"]
    assert await texts(memory, "Refund status of order B77319", k=1) == ["订单Ｂ７７３１９已经发货"]
    assert await texts(memory, "发货了吗", k=1) == ["订单Ｂ７７３１９已经发货"]


async def test_the_reply_to_a_matching_question_is_recalled_also_once_corrected(memory):
    await memory.remember_many([f"Unrelated note {n}" for n in range(30)], "ana")
    await memory.remember("Where did you spend the holiday?", "ana", "s1")
    await memory.remember("Somewhere else entirely", "ana", "s2")
    reply = await memory.remember("Lisbon, mostly.", "ana", "s1")
    assert "Lisbon, mostly." in await texts(memory, "holiday", k=2)
    await memory.correct(reply, "Porto, mostly.", "ana")
    assert "Porto, mostly." in await texts(memory, "holiday", k=2)


async def test_a_keyed_fact_replaces_its_older_value(memory):
    await memory.remember("1 Old Road", user="ana", key="address", run="r1")
    assert await texts(memory, "address") == ["1 Old Road"]
    await memory.remember("2 New Street", user="ana", key="address", run="r2")
    (found,) = await memory.recall("address", user="ana")
    assert (found.text, found.run) == ("2 New Street", "r2")


async def test_an_expired_memory_is_hidden_and_then_pruned(memory, monkeypatch):
    await memory.remember("Away this week", user="ana", expires_in=1000)
    assert await texts(memory, "away") == ["Away this week"]
    later = time.time() + 2000
    monkeypatch.setattr(time, "time", lambda: later)
    assert await texts(memory, "away") == await memory.list("ana") == []
    assert await memory.prune() == 1


async def test_any_order_of_changes_looks_the_same_from_another_process(memory, open_memory):
    other, dice, expected = open_memory(), random.Random(1), {}
    for number in range(80):
        id = str(dice.randrange(8))
        if id in expected and dice.random() < 0.3:
            await memory.forget(id, "ana")
            del expected[id]
        else:
            items = [
                {
                    "text": f"note {number} {part}",
                    "id": str(dice.randrange(8)),
                    "key": dice.choice([None, None, "a", "b"]),
                    "session": dice.choice([None, "s", "t"]),
                }
                for part in range(dice.randint(1, 3))
            ]
            await memory.remember_many(items, "ana")
            for item in items:
                kept = {
                    i: e for i, e in expected.items() if not e["key"] or e["key"] != item["key"]
                }
                expected = kept | {item["id"]: item}
        seen = {r.id: r.text for r in await other.recall("note", "ana", k=50)}
        assert seen == {id: item["text"] for id, item in expected.items()}


@pytest.mark.parametrize(
    "bad", [{"text": " "}, {"text": "x" * 100_001}, {"user": ""}, {"expires_in": -1}, {"nope": 1}]
)
async def test_one_bad_memory_is_named_and_none_is_stored(memory, bad):
    with pytest.raises(KingpostError, match="Memory 2"):
        await memory.remember_many(["fine", {"text": "text", **bad}], "ana")
    assert await memory.list(everyone=True) == []


async def test_another_users_id_cannot_be_changed(memory):
    id = await memory.remember("Mine \0 \ud83d", user="ana")
    with pytest.raises(NotFound):
        await memory.forget(id, "bo")
    with pytest.raises(NotFound):
        await memory.correct(id, "Theirs", "bo")
    assert len(await memory.list("ana")) == 1


async def test_a_run_still_gets_memories_when_the_embedder_is_down(open_memory, words):
    class Down(words):
        def embed_query(self, text):
            raise ConnectionError("no route")

    memory = open_memory(embeddings=Down())
    await memory.remember_many([f"note {n}" for n in range(9)] + ["Owns a kayak"], "ana")
    assert [m.text for m in await memory.for_prompt("kayak", user="ana")] == ["Owns a kayak"]
    with pytest.raises(KingpostError, match="no route"):
        await memory.recall("kayak", "ana")


def test_one_memory_serves_one_loop_and_then_another(db, words):
    memory = Memory(Database(db), embeddings=words())
    asyncio.run(memory.remember("Owns a car", "ana"))
    assert asyncio.run(texts(memory, "car")) == asyncio.run(texts(memory, "car")) == ["Owns a car"]


def test_a_user_with_no_memories_loads_nothing_heavy(db):
    code = """if True:
        import asyncio, sys
        from kingpost.memory import Memory
        from kingpost.store.database import Database
        memory = Memory(Database(sys.argv[1]))
        assert not {"numpy", "chromadb", "langchain_core"} & set(sys.modules)
        assert asyncio.run(memory.for_prompt("hi", user="ana", session="s")) == []
        assert not {"chromadb", "fastembed", "onnxruntime"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", code, db], check=True)
