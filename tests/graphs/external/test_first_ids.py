import shutil
from pathlib import Path

import pytest
from langgraph.types import Command

from tests.graphs import released_threads
from tests.graphs.released_threads import PLACES, opened, thread


@pytest.mark.parametrize("recovers_first", [False, True])
async def test_threads_that_version_0_1_stored_go_on_and_write_once(db, recovers_first):
    sample = Path(released_threads.__file__).with_name("format-1-threads.sqlite")
    for suffix in ("", ".parent"):
        shutil.copy(f"{sample}{suffix}", f"{db}{suffix}")
    async with opened(db, made := []) as (team, graphs):
        before = len(await team.store.runs.list())
        if recovers_first:
            await team.recover()
        for way, graph in graphs.items():
            for place in PLACES:
                name = f"{way}-{place}"
                if place != "approval":
                    assert "__interrupt__" in await graph.ainvoke(None, thread(name)), name
                ended = await graph.ainvoke(Command(resume="approve"), thread(name))
                assert (name, ended["status"], ended["simulated"]) == (name, "done", False)
        await team.recover()
        assert len(await team.store.runs.list()) == before == 12
    wanted = [(f"{way}-{place}", "pay") for way in graphs for place in PLACES]
    assert sorted(made) == sorted(wanted + [(f"{way}-intake", "hold") for way in graphs])
