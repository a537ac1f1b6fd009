"""Writes the sample database of today's format. Earlier ones are never written again.

python -m tests.store.formats
"""

import asyncio
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from langchain_core.embeddings import DeterministicFakeEmbedding

from kingpost.store.format import MIGRATIONS
from tests.shop import Bank, over_500, paying, solo, until

MEMORY = "收货地址是上海市南京路 5 号。"


def team(db, bank, then=None):
    async def pay(ctx):
        return await paying(ctx.input["cents"], ctx.input["order"])(ctx)

    refund = bank.refund(then, idempotent=True, approval=over_500, key=lambda order_id: order_id)
    memory = {"embeddings": DeterministicFakeEmbedding(size=8)}
    return solo(db, pay, refund, approval_timeout=None, memory=memory)


async def fill(db):
    bank = Bank()
    async with team(db, bank) as shop:
        await shop.memory.remember(MEMORY, user="ann", key="地址")
        await shop.run({"order": "done", "cents": 100}, id="done", user="bob", session="s")
        await shop.run({"order": "waiting", "cents": 900}, id="waiting")
    async with team(db, bank, then=asyncio.Future) as shop:
        await shop.submit({"order": "crashed", "cents": 200}, id="crashed")
        await until(lambda: len(bank.refunds) == 2)


if __name__ == "__main__":
    sample = Path(__file__).with_name(f"format-{len(MIGRATIONS) + 1}.sqlite")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(fill(f"{folder}/runs.db"))
        with closing(sqlite3.connect(f"{folder}/runs.db", isolation_level=None)) as conn:
            conn.execute("PRAGMA secure_delete=ON")
            conn.execute("DELETE FROM holders")  # it names the machine
            conn.execute("VACUUM")
        sample.write_bytes(Path(folder, "runs.db").read_bytes())
