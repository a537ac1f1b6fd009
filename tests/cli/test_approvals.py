import json
from pathlib import Path


def test_two_of_a_group_approve_from_the_command(cli):
    shop = Path("shop.py")
    shop.write_text(shop.read_text().replace('"write",', '"write", approvers=2, group="finance",'))
    for name in ("ann", "bob"):
        cli("tokens", "create", name, "--role", "approve", "--group", "finance,hr")
    assert cli("tokens", "list", "--json").json[0]["groups"] == ["finance", "hr"]
    run = cli("run", "shop.py", json.dumps({"text": "A", "cents": 900}), "--json").json
    approve = "approve", "shop.py", run["approvals"][0]["id"], "--by"
    cli(*approve, "eve").refused("finance")
    assert "--revision 1" in cli(*approve, "ann", "--arg", "cents=800").err
    assert "Approved so far by ann" in cli("approvals").out
    cli(*approve, "bob").refused("cents=800")
    assert cli(*approve, "bob", "--revision", "1", "--json").json["output"]["paid"] == {"paid": 800}


def test_the_command_records_who_cancelled(cli):
    cli("run", "shop.py", json.dumps({"text": "A", "cents": 900}), "--id", "T")
    assert cli("cancel", "T", "--by", "ann", "--json").json["reason"] == "Cancelled by ann."
    assert cli("retry", "shop.py", "T", "--by", "bob").status == 0
    assert "bob" in cli("show", "T", "--json").out
