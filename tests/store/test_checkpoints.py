from langgraph.checkpoint.conformance import checkpointer_test, validate

from kingpost.store.checkpoints import Checkpointer
from kingpost.store.database import Database


async def test_the_checkpointer_passes_the_conformance_suite(db):
    @checkpointer_test(name="kingpost")
    async def saver():
        yield Checkpointer(Database(db))

    assert (await validate(saver)).passed_all_base()
