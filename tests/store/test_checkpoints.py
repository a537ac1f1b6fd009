import asyncio

from filelock import FileLock
from langgraph.checkpoint.conformance import checkpointer_test, validate

from kingpost import Team, Worker
from kingpost.store.checkpoints import Checkpointer
from kingpost.store.database import Database


async def test_the_checkpointer_passes_the_conformance_suite(db):
    @checkpointer_test(name="kingpost")
    async def saver():
        yield Checkpointer(Database(db))

    assert (await validate(saver)).passed_all_base()


async def test_a_process_that_froze_while_setting_up_holds_no_other_back(db):
    await Database(db).read(lambda conn: None)
    with FileLock(f"{db}.lock"):
        async with asyncio.timeout(30), Team([Worker("w", run=lambda ctx: 1)], db=db) as team:
            assert (await team.run("Go.")).status == "done"
