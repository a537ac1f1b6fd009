import json
from pathlib import Path

BOTH = """
from kingpost.evals.rollout import Rollout
from kingpost import Team
from shop import build

def labelled(team, version):
    return Team(team.spec.workers, plan=team.spec.plan, version=version)

team = Rollout(labelled(build(), "old"), labelled(build("Hi"), "new"))
"""

WATCHED = """
import pathlib
from kingpost.evals.watching import Rule, watch
from shop import build

def page(alert):
    with open("pages", "a") as pages:
        pages.write(alert.kind + "\\n")

team = build()
watch(team, [Rule("escalation", limit=0.4, least=2)], on_alert=page)
"""


def batch(cli, team, *rows, options=()):
    Path("in.csv").write_text("\n".join(["text,cents", *rows]))
    done = cli("batch", team, "in.csv", "--out", "out.jsonl", *options)
    assert done.status == 0, done.err
    return [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]


def test_a_rollout_is_a_team_for_batch_and_obeys_the_commands(cli, bank):
    Path("both.py").write_text(BOTH)
    db = ("--db", "other.db")

    def reply(row):
        return batch(cli, "both.py", row, options=db)[0]["output"]["reply"]

    assert reply("ana,5") == "Hello, ana" and len(bank()) == 1
    status = cli("rollout", "status", "--json", *db).json
    assert (status["stage"], status["runs"], status["advice"]) == ("shadow", [1, 1], "wait")
    assert "Advice: wait" in cli("rollout", "status", *db).out
    assert cli("rollout", "catch-up", "both.py", *db).out == "Runs shadowed: 0.\n"
    cli("rollout", "canary", "5", *db).refused("share")
    assert "10% of users" in cli("rollout", "canary", "10%", "--by", "ana", *db).out
    assert cli("rollout", "promote", "--by", "ana", *db).status == 0
    assert reply("bo,5") == "Hi, bo"
    assert cli("rollout", "rollback", "--by", "bo", "--note", "too curt", *db).status == 0
    assert (reply("cy,5"), reply("bo,5"), len(bank())) == ("Hello, cy", "Hi, bo", 3)
    assert "too curt" in cli("rollout", "history", *db).out
    cli("rollout", "rollback", "--candidate", "nope", *db).refused("no rollout")


def test_stats_then_prune_then_the_same_batch_again(cli, bank):
    rows = "ana,5", "unclear,"
    batch(cli, "shop.py", *rows)
    found = cli("stats", "--since", "1h", "--per", "hour", "--json").json
    assert found["total"]["endings"] == {"done": 1, "escalated": 1}
    assert all(word in cli("stats").out for word in ("cashier", "pay", "50.0%"))
    cli("stats", "--since", "yesterday").refused("7d")
    assert cli("prune", "--json").json["runs"] == 0
    assert "would be pruned: 2" in cli("prune", "--days", "0", "--dry-run").out
    assert "Runs pruned: 2" in cli("prune", "--days", "0").out
    again = batch(cli, "shop.py", *rows, options=["--afresh"])
    assert [(r["status"], r["output"]) for r in again] == [("done", None), ("escalated", None)]
    assert "pruned" in again[0]["reason"] and len(bank()) == 1


def test_a_scheduled_check_calls_the_files_hook_once(cli):
    batch(cli, "shop.py", "ana,", "unclear,")
    Path("watched.py").write_text(WATCHED)
    for _ in range(2):
        done = cli("alerts", "watched.py", "--db", "kingpost.db")
        assert done.status == 1 and "firing" in done.out
    assert Path("pages").read_text() == "escalation\n"
    assert cli("alerts", "shop.py", "--rule", "tokens=2x", "--json").json[0]["state"] == "unknown"
    cli("alerts", "shop.py", "--rule", "tokens=many").refused("2x")


def test_a_user_is_forgotten_with_their_runs(cli):
    cli("run", "shop.py", '{"text": "zebra", "cents": 900}', "--user", "ana")
    cli("memory", "forget-user", "ana").refused("unfinished", "--force")
    cli("memory", "forget-user", "ana", "--team", "typo").refused("typo")
    assert cli("memory", "forget-user", "ana", "--force", "--json").json["runs"] == 1
    assert b"zebra" not in Path("kingpost.db").read_bytes()


def test_a_sample_is_exported_and_shown(cli):
    batch(cli, "shop.py", "ana,", "bo,")
    assert "Rows in sample.csv: 2" in cli("audit", "export", "sample.csv").out
    assert "Verdict: unknown" in cli("audit", "show").out
    cli("audit", "export", "more.csv").refused("not drawn before")
