import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from kingpost.cli import main

SHOP = '''
import json, os, pathlib
from kingpost import Escalate, Plan, Step, Team, Worker, tool
from kingpost.files import usual

def enter(**line):
    with open("bank.jsonl", "a") as bank:
        bank.write(json.dumps(line) + "\\n")

@tool(risk="write", approval=lambda cents: cents > 500, undo=lambda to: enter(undone=to))
def pay(to: str, cents: int) -> dict:
    """Send money."""
    enter(to=to, cents=cents)
    return {"paid": cents}

def build(greeting="Hello"):
    async def read(ctx):
        row = ctx.input if isinstance(ctx.input, dict) else {"text": ctx.input}
        if row["text"] == "crash" and not os.path.exists("mended"):
            raise ValueError("cannot read it")
        if row["text"] == "unclear":
            raise Escalate("It is unclear.")
        return row

    async def settle(ctx):
        row = ctx.results["read"]
        paid = None
        if row.get("cents"):
            paid = await ctx.call(pay, to=row["text"], cents=int(float(row["cents"])))
        reply = f"{greeting}, {row['text']}"
        return {"reply": reply, "paid": paid, "category": row.get("kind", "none")}

    return Team(
        [
            Worker("reader", tags={"read"}, run=read),
            Worker("cashier", tags={"pay"}, tools=[pay], run=settle),
        ],
        plan=Plan([Step("read", needs={"read"}), Step("settle", needs={"pay"}, after=["read"])]),
        columns=usual("text"),
        required=["text"],
    )
'''


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refused(self, *words):
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        assert all(word in self.err for word in words), self.err


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Calls the command in a folder that holds shop.py."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("shop.py").write_text(SHOP)

    def call(*args):
        return Done(main(args), *capsys.readouterr())

    return call


@pytest.fixture
def bank(tmp_path):
    file = tmp_path / "bank.jsonl"
    return lambda: list(map(json.loads, file.read_text().splitlines())) if file.exists() else []
