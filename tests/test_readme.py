"""The README's chat agent, whose commands need a model."""

import json
import subprocess
import sys

from tests.provider import Provider, calls
from tests.test_docs import ROOT, blocks


def test_the_chat_agent_pays_once_a_person_approves(tmp_path, monkeypatch):
    [code] = [code for _, title, code in blocks(ROOT / "README.md") if title == "shop.py"]
    (tmp_path / "shop.py").write_text(code)

    def kingpost(*args, input=""):
        command = [sys.executable, "-m", "kingpost", *args]
        return subprocess.check_output(command, input=input, cwd=tmp_path, text=True)

    look = calls(("lookup_order", {"order_id": "A1002"}))
    pay = calls(("refund", {"order_id": "A1002", "cents": 120_000}))
    with Provider([look, pay, "I have refunded $1,200."]) as provider:
        monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
        kingpost("chat", "shop.py", "--user", "ana", input="Please refund A1002.\n")
        [ask] = json.loads(kingpost("approvals", "--json"))
        assert kingpost("approve", "shop.py", ask["id"]) == "I have refunded $1,200.\n"
