import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from kingpost.files import read_rows, write_rows


@pytest.fixture
def batch(cli):
    def run(rows, *options, file="in.csv", team="shop.py"):
        if rows is not None:
            Path(file).write_text(rows, encoding="utf-8")
        summary = cli("batch", team, file, "--out", "out.jsonl", "--json", *options).json
        return list(map(json.loads, Path("out.jsonl").read_text().splitlines())), summary

    return run


def replies(lines):
    return [line["output"] and line["output"]["reply"] for line in lines]


def test_each_row_gets_a_line_in_order_and_a_bad_one_stops_nothing(batch):
    lines, summary = batch("Ticket No,Message\n007,a\n8,crash\n9,one,too many\n10,unclear\n11,b\n")
    assert [list(line) for line in lines] == [["id", "run", "status", "output", "reason"]] * 5
    assert [line["id"] for line in lines] == ["007", "8", "9", "10", "11"]
    assert [line["status"] for line in lines] == ["done", "failed", "failed", "escalated", "done"]
    assert "cannot read it" in lines[1]["reason"] and "Line 4" in lines[2]["reason"]
    assert summary["status"] == {"done": 2, "failed": 2, "escalated": 1}
    assert summary["needs_person"] == 3 and summary["category"] == {"none": 2}


def test_the_same_command_again_pays_nothing_again(batch, bank):
    first, _ = batch("id,text,cents\n1,ann,10\n2,bo,20\n")
    again, summary = batch(None)
    assert again == first and len(bank()) == 2
    assert summary["notes"]["earlier"] == 2 and summary["notes"]["other"] == 0


def test_a_file_that_counts_from_one_again_gets_its_own_runs(batch):
    batch("id,text\n1,monday\n")
    assert replies(batch("id,text\n1,tuesday\n")[0]) == ["Hello, tuesday"]


def test_rows_that_share_an_id_keep_their_own_results(batch, bank):
    lines, summary = batch("id,text,cents\n1,ann,10\n1,bo,20\n1,ann,10\n")
    assert replies(lines) == ["Hello, ann", "Hello, bo", "Hello, ann"]
    assert len(bank()) == 2 and summary["notes"]["repeats"] == 1


def test_identical_rows_with_no_id_are_each_done_once(batch, bank):
    lines, _ = batch("text,cents\nann,10\nann,10\n")
    assert [line["id"] for line in lines] == ["1", "2"] and lines[0]["run"] != lines[1]["run"]
    batch("text,cents\nbo,5\nann,10\nann,10\n")
    assert sorted(line["to"] for line in bank()) == ["ann", "ann", "bo"]


@pytest.mark.parametrize(
    ("header", "ids"),
    [
        ("alert_id,note", ["007", "007"]),
        ("alertId,Customer ID", ["007", "007"]),
        ("告警编号,订单编号", ["007", "007"]),
        ("alert_id,host_id", ["1", "2"]),
        ("order_id,note", ["1", "2"]),
        ("PAID,valid", ["1", "2"]),
        ("alert_id,id", ["x", "y"]),
    ],
)
def test_the_only_id_like_column_labels_results_and_merges_no_rows(batch, bank, header, ids):
    last = "y" if header.endswith(",id") else "x"
    lines, _ = batch(f"{header},text,cents\n007,x,ann,10\n007,{last},ann,10\n")
    assert [line["id"] for line in lines] == ids and len(bank()) == 2


def test_a_row_whose_id_lost_its_zeros_is_not_paid_again(batch, bank):
    batch("id,text,cents\n007,ann,10\n")
    (line,), _ = batch("id,text,cents\n7,ann,10\n")
    assert (line["status"], len(bank())) == ("waiting", 1)


def test_another_format_and_empty_rows_resume_the_same_runs(batch, bank):
    first, _ = batch("id,text,cents,note\n1,退款,10.50,\n2,bo,20,\n")
    rows = [{"cents": 10.5, "text": "退款", "id": "1"}, {"cents": 20, "text": "bo", "id": "2"}]
    for file in ("in.xlsx", "in.json", "in.jsonl"):
        write_rows(file, rows)
        assert batch(None, file=file)[0] == first
    assert batch("ID;Text;CENTS\n;;\n1;退款;10.5\n\n2;bo;20\n")[0] == first
    assert len(bank()) == 2


def test_other_settings_are_never_passed_off_as_new(cli, batch, bank):
    batch("id,text,cents\n1,ann,10\n2,bo,\n")
    lines, summary = batch(None, "--set", "greeting=Hi")
    assert summary["notes"]["other"] == 2 and "other settings" in lines[1]["reason"]
    told = cli("batch", "shop.py", "in.csv", "--out", "o.csv", "--set", "greeting=Hi").out
    assert "other settings or another version of the team: 2 rows" in told and "--afresh" in told

    lines, summary = batch(None, "--set", "greeting=Hi", "--afresh")
    assert replies(lines) == ["Hello, ann", "Hi, bo"] and summary["notes"]["kept"] == 1
    assert batch(None, "--set", "greeting=Hi")[0] == lines
    assert replies(batch(None, "--set", "greeting=Yo", "--afresh")[0]) == ["Hello, ann", "Yo, bo"]
    assert len(bank()) == 1


def test_running_afresh_resumes_where_it_was_halted(cli, batch):
    Path("keyed.py").write_text(
        "import os\nfrom kingpost import Team, Worker\n"
        "from kingpost.core.errors import ProviderRefused\n"
        "async def work(ctx):\n"
        "    if os.path.exists(ctx.input['text']): raise ProviderRefused('The quota is spent.')\n"
        "    return 1\n"
        "team = Team([Worker('w', run=work)])\n"
    )
    first = [line["run"] for line in batch("text\na\nb\nc\n", team="keyed.py")[0]]
    Path("b").touch()
    afresh = "--afresh", "--concurrency", "1"
    assert cli("batch", "keyed.py", "in.csv", "--out", "out.jsonl", *afresh).status == 1
    Path("b").unlink()
    for suffix in (".2", ".3"):
        lines, _ = batch(None, *afresh, team="keyed.py")
        assert [line["run"] for line in lines] == [run + suffix for run in first]


def test_edited_code_is_noticed(batch):
    batch("id,text\n1,ann\n")
    Path("shop.py").write_text(Path("shop.py").read_text().replace('"Hello"', '"Howdy"'))
    assert batch(None)[1]["notes"]["other"] == 1
    assert replies(batch(None, "--afresh")[0]) == ["Howdy, ann"]


def test_an_unrelated_team_with_the_default_name_does_its_own_work(batch, bank):
    Path("count.py").write_text(
        "from kingpost import Team, Worker\n"
        "async def count(ctx): return len(ctx.input['text'])\n"
        "team = Team([Worker('counter', run=count)])\n"
    )
    first, _ = batch("id,text,cents\n1,ann,10\n")
    assert batch(None, team="count.py")[0][0]["output"] == 3
    assert batch(None)[0] == first and len(bank()) == 1


def test_a_decision_shows_in_the_results_of_the_next_call(cli, batch, bank):
    lines, summary = batch("id,text,cents\n1,ann,900\n")
    assert lines[0]["status"] == "waiting" and summary["needs_person"] == 1 and not bank()
    cli("approve", "shop.py", cli("approvals", "--json").json[0]["id"])
    assert batch(None)[0][0]["output"]["paid"] == {"paid": 900}


def test_retry_does_only_the_rows_that_failed(batch, bank):
    batch("id,text,cents\n1,ann,10\n2,crash,20\n2,crash,20\n")
    Path("mended").touch()
    assert [line["status"] for line in batch(None, "--retry")[0]] == ["done"] * 3
    assert [line["cents"] for line in bank()] == [10, 20]


def test_a_column_can_be_named(cli, batch):
    Path("in.csv").write_text("Ref,Words\nA1,hi\n")
    cli("batch", "shop.py", "in.csv", "--out", "o.csv").refused("Words", "--column text=HEADER")
    lines, _ = batch(None, "--column", "text=Words", "--column", "id=Ref")
    assert (lines[0]["id"], replies(lines)) == ("A1", ["Hello, hi"])


@pytest.mark.parametrize(
    ("options", "word"),
    [
        (["--out", "in.csv"], "input file"),
        (["--out", "sub/../in.csv"], "input file"),
        (["--out", "o.txt"], ".jsonl"),
        (["--out", "in.csv/o.csv"], "cannot be written"),
        (["--out", "o.csv", "--report", "shop.py"], ".html"),
        (["--out", "o.csv", "--sheet", "One"], "not a workbook"),
        (["--out", "o.csv", "--set", "greting=x"], "greeting"),
        ([], "--out"),
    ],
)
def test_a_mistake_is_refused_before_any_work(cli, bank, options, word):
    Path("in.csv").write_text(rows := "text,cents\nann,10\n")
    cli("batch", "shop.py", "in.csv", *options).refused(word)
    assert not bank() and Path("in.csv").read_text() == rows


def test_results_are_whole_while_the_report_is_masked_and_inert(cli):
    kind = "<script>alert(1)</script> ann@example.com"
    Path("in.csv").write_text(f"id,text,kind\n=1+1,ann@example.com,{kind}\n<b>,unclear,\n")
    done = cli("batch", "shop.py", "in.csv", "--out", "o.xlsx", "--report", "r.html")
    row = next(read_rows("o.xlsx")).values
    assert (row["id"], row["output.reply"]) == ("=1+1", "Hello, ann@example.com")
    page = Path("r.html").read_text()
    assert "&lt;script&gt;" in page and "<svg" in page and "It is unclear." in page
    assert "<script" not in page and "<b>" not in page
    assert "ann@example.com" not in page + done.out


def test_the_report_tells_a_person_enough_to_choose_a_row(cli):
    Path("asks.py").write_text(
        "from kingpost import Escalate, Team, Worker, tool\n"
        "@tool(risk='write', approval=True)\n"
        "def refund(order_id: str, cents: int):\n"
        "    'Pay.'\n"
        "async def work(ctx):\n"
        "    if ctx.input['id'] == '4155550133':\n"
        "        await ctx.call(refund, order_id='A1', cents=80300)\n"
        "    if ctx.input['id'] == 'c':\n"
        "        raise Escalate('It is unclear.')\n"
        "    return {'needs_human': True, 'severity': 'high', 'reason': 'A burn.'}\n"
        "team = Team([Worker('clerk', run=work, tools=[refund])])\n"
    )
    rows = "4155550133,Cracked. Ring 07700900136,,,EUR\nb,烫伤了,A2,19.90,CNY\nc,Eh,,,\n"
    Path("in.csv").write_text(f"id,Message,Order No,Total,Currency\n{rows}", encoding="utf-8")
    cli("batch", "asks.py", "in.csv", "--out", "o.csv", "--report", "r.html")
    page = " ".join(re.sub("<[^>]+>", " ", Path("r.html").read_text("utf-8")).split())
    assert "4155550133 waiting A1 803.00 EUR Cracked. Ring [phone]" in page
    assert "b to follow up high A2 19.90 CNY 烫伤了 A burn." in page
    assert "c escalated Eh clerk: It is unclear." in page and "Done 0" in page


def test_a_refused_key_halts_with_one_line_and_the_same_command_resumes(cli, batch):
    Path("keyed.py").write_text(
        "import os\nfrom kingpost import Team, Worker\n"
        "from kingpost.core.errors import ProviderRefused\n"
        "async def work(ctx):\n"
        "    if not os.path.exists('key'): raise ProviderRefused('The key is refused.')\n"
        "    return 1\n"
        "team = Team([Worker('w', run=work)])\n"
    )
    Path("in.csv").write_text("text\na\nb\n")
    done = cli("batch", "keyed.py", "in.csv", "--out", "out.jsonl")
    assert done.status == 1 and not Path("out.jsonl").exists()
    assert done.err == "kingpost: The key is refused. The same command again resumes.\n"
    Path("key").touch()
    assert batch(None, team="keyed.py")[1]["status"] == {"done": 2}


def test_ctrl_c_then_the_same_command_pays_each_row_once(batch, bank):
    slow = Path("shop.py").read_text().replace(
        "    enter(to=to, cents=cents)\n",
        "    enter(to=to, cents=cents)\n"
        "    while to == 'p3' and not os.path.exists('go'): __import__('time').sleep(0.01)\n",
    )  # fmt: skip
    Path("shop.py").write_text(slow)
    Path("in.csv").write_text("text,cents\n" + "".join(f"p{n},1\n" for n in range(12)))
    command = "-m kingpost batch shop.py in.csv --out out.jsonl --concurrency 1"
    with subprocess.Popen([sys.executable, *command.split()], stderr=subprocess.PIPE) as process:
        while len(bank()) < 4 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert b"Finishing the rows" in process.stderr.readline()
        Path("go").touch()
        assert b"The same command again resumes" in process.stderr.read()
    assert process.returncode == 130 and len(bank()) == 4
    assert batch(None)[1]["status"] == {"done": 12}
    assert sorted(line["to"] for line in bank()) == sorted(f"p{n}" for n in range(12))


def test_running_again_after_a_prune_does_not_destroy_the_only_copy_of_the_outputs(cli):
    Path("in.csv").write_text("text\nAnn\nBo\n")
    again = ("batch", "shop.py", "in.csv", "--out", "r.jsonl")
    assert cli(*again).status == cli("prune", "--days", "0").status == 0
    assert "r.before-2-pruned.jsonl" in cli(*again).err
    assert cli(*again).status == 0
    assert "Hello, Ann" in Path("r.before-2-pruned.jsonl").read_text()
