from pathlib import Path

import pytest

from kingpost.core.errors import Conflict
from kingpost.teams import load_team

LARGE = '{"text": "ann", "cents": 900}'


def test_approving_a_run_uses_the_settings_that_it_began_with(cli):
    cli("run", "shop.py", LARGE, "--set", "greeting=Hi")
    id = cli("approvals", "--json").json[0]["id"]
    assert cli("approve", "shop.py", id).json["reply"] == "Hi, ann"


def test_a_setting_that_may_hold_a_credential_is_not_stored_and_is_asked_for(cli, bank):
    secret = "greeting=https://ann:hunter2@example.com"
    cli("run", "shop.py", LARGE, "--set", secret)
    id = cli("approvals", "--json").json[0]["id"]
    assert not any(b"hunter2" in file.read_bytes() for file in Path().glob("kingpost.db*"))
    cli("approve", "shop.py", id).refused("--set greeting=…")
    assert (bank(), cli("approve", "shop.py", id, "--set", secret).status) == ([], 0)


async def test_a_team_without_a_runs_setting_does_not_go_on_with_its_default(cli, bank):
    Path("words.txt").touch()
    async with load_team("shop.py", {"greeting": "words.txt"}) as team:
        run = await team.run({"text": "ann", "cents": 900})
    async with load_team("shop.py") as team:
        with pytest.raises(Conflict) as refusal:
            await team.approve(run.approvals[0].id, by="ops")
    assert f"--set greeting={Path('words.txt').absolute()}" in str(refusal.value)
    assert bank() == []
