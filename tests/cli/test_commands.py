import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

LARGE = '{"text": "ann@example.com", "cents": 900}'
THINKER = '''
from kingpost import Team, Worker, tool
from kingpost.testing import ScriptedModel, call

@tool(risk="read")
def look_up(name: str) -> dict:
    """Find a customer."""
    return {"email": "ann@example.com"}

def reply(messages):
    if "Be brief" in messages[0]["content"]:
        return "Brief."
    return "Found her." if messages[-1]["role"] == "tool" else call("look_up", name="Ann")

team = Team([Worker("clerk", "Find people.", tools=[look_up])], model=ScriptedModel(reply))
'''


@pytest.fixture
def waiting(cli):
    done = cli("run", "shop.py", LARGE, "--id", "R")
    id = cli("approvals", "--json").json[0]["id"]
    assert (done.status, done.out) == (0, "") and f"kingpost approve shop.py {id}" in done.err
    return id


def test_run_gives_the_team_its_context(cli):
    Path("echo.py").write_text(
        "from kingpost import Team, Worker\n"
        "team = Team([Worker('echo', run=lambda ctx: dict(ctx.context))])"
    )
    assert cli("run", "echo.py", "hi", "--context", '{"tenant": "acme"}').json == {"tenant": "acme"}


def test_run_puts_the_output_on_stdout_and_masked_events_on_stderr(cli):
    done = cli("run", "shop.py", '{"text": "ann@example.com", "cents": 5}')
    assert done.json["reply"] == "Hello, ann@example.com"
    assert "cashier" in done.err and "pay(" in done.err and "ann@example.com" not in done.err


def test_a_goal_piped_from_notepad_is_read_or_refused(cli, monkeypatch):
    def piped(encoding):
        goal = io.BytesIO('{"text": "王芳"}\r\n'.encode(encoding))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(goal))
        return cli("run", "shop.py", "-")

    assert piped("utf-8-sig").json["reply"] == "Hello, 王芳"
    piped("utf-16").refused("UTF-8")


def test_the_teams_own_objects_are_finalised_at_exit(cli):
    Path("logger.py").write_text(
        "from kingpost import Team, Worker\n"
        "cycle = [open('log.txt', 'w')]; cycle.append(cycle)\n"
        "async def work(ctx): return cycle[0].write('heard')\n"
        "team = Team([Worker('w', run=work)])\n"
    )
    subprocess.run([sys.executable, "-m", "kingpost", "run", "logger.py", "x"], check=True)
    assert Path("log.txt").read_text() == "heard"


def test_a_failed_run_exits_1_and_can_be_retried(cli):
    done = cli("run", "shop.py", "crash", "--id", "R")
    assert done.status == 1 and "cannot read it" in done.err
    Path("mended").touch()
    assert cli("retry", "shop.py", "R").json["reply"] == "Hello, crash"


def test_the_approver_sees_the_exact_call_and_the_trace_is_masked(cli, waiting):
    assert 'pay(to="ann@example.com", cents=900)' in cli("approvals").out
    for command in (["show", "R"], ["history", "R"], ["runs"]):
        for form in ([], ["--json"]):
            out = cli(*command, *form).out
            assert "cents" in out or command == ["runs"]
            assert "R" in out or command[0] == "history"
            assert "ann@example.com" not in out


def test_approving_with_edits_pays_the_edited_call_once(cli, waiting, bank):
    cli("approve", "shop.py", waiting, "--arg", "cents=lots").refused("cents")
    cli("approve", "shop.py", waiting, "--arg", "cent=1").refused("cent")
    assert cli("approve", "shop.py", waiting, "--arg", "to=007", "--args", '{"cents": 7}').json
    cli("approve", "shop.py", waiting, "--by", "bo").refused("already approved")
    assert bank() == [{"to": "007", "cents": 7}]


def test_rejecting_moves_no_money_and_the_story_says_who_and_why(cli, waiting, bank):
    run = cli("reject", "shop.py", waiting, "--by", "ops", "--reason", "Fraud.", "--json").json
    assert run["status"] == "partial" and not bank()
    assert all(word in cli("show", "R").out for word in ("rejected", "by ops", "Fraud."))


def test_cancel_withdraws_the_request(cli, waiting):
    assert cli("cancel", "R", "--json").json["status"] == "cancelled"
    assert cli("approvals", "--json").json == []
    assert cli("runs", "--status", "waiting", "--json").json == []


def test_a_question_is_answered(cli):
    Path("asker.py").write_text(
        "from kingpost import Team, Worker\n"
        "async def work(ctx): return {'size': await ctx.ask('Which size?')}\n"
        "team = Team([Worker('w', run=work)])\n"
    )
    assert "kingpost answer asker.py" in cli("run", "asker.py", "go").err
    id = cli("approvals", "--json").json[0]["id"]
    assert cli("answer", "asker.py", id, "42").json == {"size": 42}


def test_undo_and_resolve(cli, bank):
    cli("run", "shop.py", '{"text": "ann", "cents": 5}', "--id", "paid")
    assert cli("undo", "shop.py", "paid").status == 0 and bank()[-1] == {"undone": "ann"}
    assert "undo pay(" in cli("show", "paid").out
    cli("run", "shop.py", "unclear", "--id", "odd")
    assert cli("resolve", "shop.py", "odd", '{"reply": "By phone."}').json == {"reply": "By phone."}


def test_recover_continues_a_halted_run(cli):
    Path("keyed.py").write_text(
        "import os\nfrom kingpost import Team, Worker\n"
        "async def work(ctx): return 1 if os.path.exists('go') else os._exit(9)\n"
        "team = Team([Worker('w', run=work)])\n"
    )
    command = [sys.executable, "-m", "kingpost", "run", "keyed.py", "x", "--id", "R"]
    assert subprocess.run(command, capture_output=True).returncode == 9
    Path("go").touch()
    assert [(r["id"], r["status"]) for r in cli("recover", "keyed.py", "--json").json] == [
        ("R", "done")
    ]


def test_a_replay_never_writes_and_exits_1_when_it_differs(cli, waiting, bank):
    cli("approve", "shop.py", waiting)
    assert cli("replay", "shop.py", "R", "--json").json["same"]
    for checkpoint in cli("history", "R", "--json").json[-2:]:
        assert cli("replay", "shop.py", "R", "--checkpoint", checkpoint["id"]).status == 0
    done = cli("replay", "shop.py", "R", "--set", "greeting=Hi")
    assert done.status == 1 and 'differs at step "settle"' in done.err
    fork = cli("replay", "shop.py", "R", "--state", '{"input": {"text": "bo", "cents": 1}}')
    assert fork.json["reply"] == "Hello, bo" and "Simulated, not made: pay(" in fork.err
    assert len(bank()) == 1


def test_show_tells_what_the_model_saw_and_said_and_a_fork_takes_another_prompt(cli):
    Path("thinker.py").write_text(THINKER)
    assert cli("run", "thinker.py", "Find Ann.", "--id", "R").out == "Found her.\n"
    (attempt,) = cli("show", "R", "--json").json["steps"][0]["attempts"]
    entries = [entry for entry in attempt["entries"] if entry["kind"] in ("model", "tool")]
    assert [entry["kind"] for entry in entries] == ["model", "tool", "model"]
    assert entries[0]["prompt"] and entries[1]["args"] == {"name": "Ann"}
    tree = cli("show", "R", "--full").out
    assert all(w in tree for w in ("Find people.", 'look_up(name="Ann")', "said: Found her."))
    assert "ann@example.com" not in tree
    Path("brief.txt").write_text("Be brief.")
    assert cli("replay", "thinker.py", "R", "--prompt", "clerk=brief.txt").out == "Brief.\n"


def test_users_text_stays_text_in_the_terminal(cli):
    text = "[bold]x[/nope] :smile: \x1b[2J\x9b\u202e"
    ran = cli("run", "shop.py", json.dumps({"text": text, "cents": 900}), "--id", "R")
    shown = [cli(*c).out for c in (["approvals"], ["show", "R", "--full"], ["runs"])]
    for out in (ran.err, *shown, cli("history", "R").out, cli("runs", "--json").out):
        assert "[bold]x[/nope] :smile:" in out and not set(out) & set("\x1b\x9b\u202e")


def test_a_worker_goes_offline_and_comes_back(cli):
    health = lambda *args: [w["health"] for w in cli("workers", "shop.py", "--json", *args).json]  # noqa: E731
    assert health() == ["up", "up"] and not Path("kingpost.db").exists()
    assert health("--offline", "cashier") == ["up", "offline"]
    assert "offline" in cli("run", "shop.py", "hi").err
    assert health("--online", "cashier") == ["up", "up"]
    cli("workers", "shop.py", "--offline", "cashir").refused('"cashier"')


def test_graph_draws_each_worker(cli):
    assert all(word in cli("graph", "shop.py").out for word in ("graph TD", "reader", "cashier"))


def test_init_copies_a_team_and_never_overwrites(cli):
    assert cli("init", "desk", "d").status == 0
    files = {file.name for file in Path("d").iterdir()}
    assert {"team.py", "tickets.csv", "langgraph.json"} <= files and "classifier.py" not in files
    Path("d/tickets.csv").write_text("mine")
    Path("d/team.py").unlink()
    cli("init", "desk", "d").refused("tickets.csv")
    assert Path("d/tickets.csv").read_text() == "mine" and not Path("d/team.py").exists()


@pytest.mark.parametrize(
    ("args", "word"),
    [
        (["runz"], "runs"),
        (["run", "dsek", "hi"], '"desk"'),
        (["run", "shop.py", " "], "empty"),
        (["run", "shop.py", '{"text": '], "JSON"),
        (["run", "shop.py", "hi", "--set", "x"], "KEY=VALUE"),
        (["runs", "--status", "odd"], "waiting"),
        (["runs"], "no database"),
        (["approve", "shop.py", "abc"], "no database"),
        (["init", "dsek", "d"], '"desk"'),
    ],
)
def test_a_mistake_is_one_line_and_leaves_no_database(cli, args, word):
    cli(*args).refused(word)
    assert not Path("kingpost.db").exists()


@pytest.mark.parametrize(
    ("code", "word"),
    [
        ("team = (", "SyntaxError"),
        ("import no_such_module", "no_such_module"),
        ("team = json.loads('x')", "JSONDecodeError"),
        ("team = kingpost.Team([])", "one or more"),
    ],
)
def test_an_error_in_a_team_file_names_the_line(cli, code, word):
    Path("bad.py").write_text(f"import json, kingpost\n{code}\n")
    cli("graph", "bad.py").refused("bad.py, line 2", word)


def test_commands_without_a_team_leave_langgraph_alone(waiting):
    code = (
        "import sys; from kingpost.cli import main\n"
        "assert main(['--help']) == main(['--version']) == 0\n"
        "assert not {'pydantic', 'sqlalchemy', 'rich'} & set(sys.modules)\n"
        "for args in ('runs', 'approvals', 'show R', 'history R'):\n"
        "    assert main(args.split()) == 0 and 'langgraph' not in sys.modules, args\n"
        # The checkpoints are LangGraph's own, so `cancel` takes its saver, though not its graphs.
        "assert main(['cancel', 'R']) == 0 and 'langgraph.graph' not in sys.modules\n"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("typed", "paid"), [(b"y\n", 1), (b"\n", 0)])
def test_a_terminal_is_asked_and_the_default_is_no(cli, bank, typed, paid):
    keyboard, terminal = os.openpty()
    command = [sys.executable, "-m", "kingpost", "run", "shop.py", LARGE, "--json"]
    with subprocess.Popen(command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE) as run:
        os.close(terminal)
        screen = b""
        while b"[y/N]" not in screen:
            screen += os.read(keyboard, 4096)
        os.write(keyboard, typed)
        status = json.loads(run.stdout.read())["status"]
    os.close(keyboard)
    assert b"ann@example.com" in screen
    assert (status, len(bank())) == ("done" if paid else "partial", paid)


def test_a_runs_id_decides_nothing_and_leads_to_the_request(cli, waiting, bank):
    for verb, *value in (["approve"], ["reject"], ["answer", "yes"]):
        cli(verb, "shop.py", "R", *value).refused("run's id", waiting)
    cli("approve", "shop.py", "nothing").refused("kingpost approvals")
    cli("approve", waiting).refused("approve TEAM ID")
    assert not bank() and len(cli("approvals", "--json").json) == 1


def test_the_list_of_requests_tells_alike_calls_apart_by_their_masked_input(cli):
    cli("run", "shop.py", '{"text": "Parcel for ann@example.com", "cents": 900}')
    (line,) = (line for line in cli("approvals").out.splitlines() if "input:" in line)
    assert "Parcel for" in line and "ann@example.com" not in line


def test_a_failed_run_names_the_command_that_shows_its_traceback(cli):
    done = cli("run", "shop.py", "crash", "--id", "R", "--db", "own.db", "--set", "greeting=Hi")
    assert "`kingpost show R --full --db own.db`" in done.err
    assert "shop.py" in cli("show", "R", "--full", "--db", "own.db").out


def test_a_pasted_top_level_await_is_explained(cli):
    Path("pasted.py").write_text("async with team:\n    pass\n")
    cli("run", "pasted.py", "Hello").refused("line 1", "only has to define")


def test_stats_show_waiting_runs_and_do_not_call_an_unpriced_model_free(cli, waiting):
    header, row = cli("stats").out.splitlines()[:2]
    assert row[header.index("Waiting") :].startswith("100.0%")
    Path("thinker.py").write_text(THINKER)
    cli("run", "thinker.py", "Find Ann.")
    assert "unpriced" in cli("stats").out


def test_a_signal_continues_its_run_and_a_repeat_changes_nothing(cli):
    Path("post.py").write_text(
        "from kingpost import Schedule, Team, Worker\n"
        "team = Team([Worker('post', run=lambda ctx: ctx.wait_for('parcel'))], "
        "schedules=[Schedule('0 8 * * *', 'go', name='daily')])"
    )
    asleep = cli("run", "post.py", "go", "--id", "R1")
    assert asleep.status == 0 and 'waits for the signal "parcel"' in asleep.err
    assert "kingpost signal post.py R1 parcel VALUE" in asleep.err
    for _ in range(2):
        run = cli("signal", "post.py", "R1", "parcel", '{"kg": 2}', "--json").json
        assert (run["status"], run["output"]) == ("done", {"kg": 2})
    cli("signal", "post.py", "R1", "parcel", "another").refused("already done")
    assert "daily" in cli("schedules", "post.py").out


def test_a_code_that_reads_as_an_endless_number_stays_text(cli):
    Path("post.py").write_text(
        "from kingpost import Team, Worker\n"
        "team = Team([Worker('post', run=lambda ctx: ctx.wait_for('code'))])"
    )
    cli("run", "post.py", "go", "--id", "R1")
    assert cli("signal", "post.py", "R1", "code", "12e456", "--json").json["output"] == "12e456"
