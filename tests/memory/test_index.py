import asyncio
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import chromadb
import numpy as np
import pytest

from kingpost.core.errors import KingpostError
from kingpost.memory.vector_index import VectorIndex

FILLER = [f"note n{number}x" for number in range(150)]


async def stocked(memory, user="ana"):
    await memory.remember_many(["car", *FILLER], user)
    assert await by_vector(memory, user) == "car"
    return memory


async def by_vector(memory, user="ana", query="automobile"):
    return (await memory.recall(query, user))[0].text


def index_files(db):
    return b"".join(f.read_bytes() for f in Path(f"{db}.chroma").rglob("*") if f.is_file())


@pytest.mark.parametrize("damage", ["deleted", "*.sqlite3", "*.bin"])
async def test_a_lost_or_damaged_index_is_rebuilt_without_embedding_again(open_memory, db, damage):
    await (await stocked(open_memory())).aclose()
    if damage == "deleted":
        shutil.rmtree(f"{db}.chroma")
    for file in Path(f"{db}.chroma").rglob(damage):
        file.write_bytes(b"\xff" * file.stat().st_size)
    memory = open_memory()
    assert await by_vector(memory) == "car"
    assert "car" not in memory.embeddings.embedded


@pytest.fixture
def refill_may_go(monkeypatch):
    """Holds a refill back, as a large one would take minutes."""
    go, fill = threading.Event(), VectorIndex._fill
    monkeypatch.setattr("kingpost.memory.vector_index.BACKLOG", 100)
    monkeypatch.setattr(VectorIndex, "_fill", lambda *given: go.wait() and fill(*given))
    yield go
    go.set()


def indexed(memory):
    with memory._search._chroma.using() as client:
        return sum(collection.count() for collection in client.list_collections())


async def test_recall_does_not_wait_for_a_large_index_to_fill(memory, refill_may_go):
    await stocked(memory)
    await memory.remember("doctor", "ana")
    await memory.forget((await memory.recall("car", "ana"))[0].id, "ana")
    assert await by_vector(memory, query="physician") == "doctor"
    assert await by_vector(memory) != "car"
    assert indexed(memory) == 0
    refill_may_go.set()
    await memory.index("ana")
    assert indexed(memory) == len(FILLER) + 1
    assert await by_vector(memory, query="physician") == "doctor"


@pytest.mark.parametrize("ending", ["closed", "forgotten"])
async def test_a_refill_brings_back_nothing_that_has_gone(memory, refill_may_go, db, ending):
    await stocked(memory)
    await (memory.aclose() if ending == "closed" else memory.forget_user("ana"))
    refill_may_go.set()
    for thread in threading.enumerate():
        if thread.name == "kingpost-refill":
            await asyncio.to_thread(thread.join)
    assert not memory._search._chroma.is_open
    assert indexed(memory) == 0


async def test_forgetting_one_user_does_not_disturb_the_recalls_of_another(memory):
    await stocked(await stocked(memory), "bo")
    recalls = [by_vector(memory, "bo") for _ in range(20)]
    found = await asyncio.gather(*recalls[:10], memory.forget_user("ana"), *recalls[10:])
    assert found.count("car") == 20


async def test_a_sound_index_is_used_again(open_memory, db):
    await (await stocked(open_memory())).aclose()
    segments = set(Path(f"{db}.chroma").glob("0/*/"))
    assert await by_vector(open_memory()) == "car"
    assert segments and segments == set(Path(f"{db}.chroma").glob("0/*/"))


async def test_an_index_deleted_while_in_use_is_rebuilt(memory, db):
    await stocked(memory)
    shutil.rmtree(f"{db}.chroma")
    await memory.remember("doctor", "ana")
    assert await by_vector(memory, query="physician") == "doctor"


async def test_another_embedder_of_the_same_class_and_width_gets_its_own_index(open_memory, words):
    await (await stocked(open_memory())).aclose()
    assert await by_vector(open_memory(embeddings=words(seed=7))) == "car"


async def test_two_users_of_one_folder_see_each_others_writes(open_memory):
    app, command = await stocked(open_memory()), open_memory()
    assert await by_vector(command) == "car"
    id = await command.remember("doctor", "ana")
    assert await by_vector(app, query="physician") == "doctor"
    await app.forget(id, "ana")
    assert await by_vector(command, query="physician") != "doctor"


async def test_concurrent_recalls_and_writes_lose_nothing(memory):
    async def one(number):
        await memory.remember(f"parcel P{number}000", "ana")
        return await by_vector(memory, query=f"P{number}000")

    await stocked(memory)
    found = await asyncio.gather(*map(one, range(20)))
    assert found == [f"parcel P{number}000" for number in range(20)]


async def test_a_forgotten_user_leaves_every_table_and_every_index(open_memory, db):
    idle, busy, command = open_memory(), open_memory(), open_memory()
    await stocked(await stocked(idle), "bo")
    await idle.after_run(
        "r", input="a", output="b", status="done", reason="", user="ana", session="s"
    )
    assert await by_vector(busy) == "car"
    await idle.aclose()
    with command.database.connection() as conn:
        hers = (
            "SELECT vector FROM memory_vectors JOIN memory_scopes ON scope = id WHERE user = 'ana'"
        )
        stored = conn.exec_driver_sql(hers).scalars().all()
    vectors = {np.frombuffer(v, np.float16).astype(np.float32).tobytes() for v in stored}
    await command.forget_user("ana")
    assert any(map(index_files(db).__contains__, vectors)), "The busy process still has its copy."
    assert await busy.recall("car", "ana") == []
    assert await busy.for_prompt("car", user="ana", session="s") == []
    await busy.aclose()
    assert not any(map(index_files(db).__contains__, vectors))
    with command.database.connection() as conn:
        for table, rows in (("memories", 151), ("memory_vectors", 151)):
            assert conn.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar() == rows
    assert await by_vector(command, "bo") == "car"


def test_a_killed_writer_loses_nothing_it_acknowledged():
    command = [sys.executable, "-m", "benchmarks.memory_scale", "crash", "--each", "110"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert "220 acknowledged, 220 listed, 220 recalled" in done.stdout, done.stderr


@pytest.fixture
def server(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    program = Path(sys.executable).with_name("chroma")
    options = ["--path", tmp_path / "server", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen([program, "run", *options], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield process, port
        process.kill()


async def test_a_chroma_server_is_shared_refilled_and_missed_clearly(open_memory, server, db):
    process, port = server
    one, two = (open_memory(chroma_url=f"http://127.0.0.1:{port}") for _ in range(2))
    await stocked(one)
    await two.remember("doctor", "ana")
    assert await by_vector(two, query="physician") == await by_vector(one, query="physician")
    client = chromadb.HttpClient(
        "127.0.0.1", port, settings=chromadb.Settings(anonymized_telemetry=False)
    )
    (collection,) = client.list_collections()
    assert collection.count() == 152
    client.delete_collection(collection.name)
    assert await by_vector(one) == await by_vector(two) == "car"
    await two.forget_user("ana")
    assert client.count_collections() == 0
    assert not Path(f"{db}.chroma").exists()

    process.kill()
    process.wait()
    await one.remember("car", "bo")
    with pytest.raises(KingpostError, match="chroma run"):
        await one.recall("car", "bo")
    with pytest.raises(KingpostError, match="chroma run"):
        await one.forget_user("bo")
    assert await one.list("bo"), "Nothing would lead a second try to the user's vectors."
