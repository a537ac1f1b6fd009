import json
import re
from pathlib import Path

import pytest

from kingpost.cli import main

TEAM = """
from kingpost import Team, Worker

def build(mood="good"):
    async def prepare():
        if mood == "broken":
            raise RuntimeError("No index.")

    async def shout(ctx):
        print("What a worker prints is no part of the JSON.")
        return ctx.input.upper() if mood == "good" else "<script>ann@example.com"

    return Team([Worker("shouter", run=shout)], version=mood, prepare=prepare)
"""


@pytest.fixture
def kingpost(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("team.py").write_text(TEAM)
    Path("evals").mkdir()
    cases = [{"input": word, "expect": {"output": word.upper()}} for word in "abcdefg"]
    Path("evals/words.jsonl").write_text("\n".join(map(json.dumps, cases)))

    def run(line, status=0):
        found, printed = main(line.split()), capsys.readouterr()
        assert found == status, printed
        return json.loads(printed.out) if "--json" in line else printed.out + printed.err

    return run


def test_gates_and_comparisons_set_the_exit_status(kingpost):
    good = kingpost("eval team.py words --json")
    assert (good["passed"], good["metrics"]["success"]["n"]) == (True, 7)
    assert "success is 0.0%" in kingpost("eval team.py words --set mood=bad --report r.html", 1)
    assert "Verdict: worse" in kingpost("evals compare --report c.html", 1)
    for page in (Path(name).read_text(encoding="utf-8") for name in ("r.html", "c.html")):
        assert "<svg" in page and "&lt;script&gt;[email]" in page and "<script" not in page
    lenient = "eval team.py words --set mood=bad --gate success=off"
    assert "passes its gates" in kingpost(lenient)
    assert kingpost(f"{lenient} --against {good['version']} --json", 1)["verdict"] == "worse"
    assert kingpost(f"evals compare {good['id']} {good['id']} --json")["verdict"] == "same"
    assert len(kingpost("evals list --json")) == 4 and "7 of 7" in kingpost("evals list")


def test_a_real_run_is_captured_rerun_graded_and_given_an_outcome(kingpost):
    kingpost("run team.py hello --id r1")
    kingpost("evals case r1 evals/seen.yaml")
    assert "1 of 1" in kingpost("eval team.py seen")
    assert kingpost("evals rerun team.py --set mood=bad --json")["changed"] == ["r1"]
    kingpost("evals outcome r1 margin -2.5")
    assert "team.py, line 7: RuntimeError" in kingpost("evals rerun team.py --set mood=broken", 2)
    assert re.search(r"margin +good-\w+ +-2.5 +1 ", kingpost("stats"))
    past = kingpost("evals list --json")[1]["id"]
    kingpost(f"evals export sheet.jsonl {past}")
    sheet = Path("sheet.jsonl")
    sheet.write_text(json.dumps({**json.loads(sheet.read_text()), "grade": "right"}))
    kingpost("evals import sheet.jsonl --by ops")
    metrics = kingpost(f"evals show {past} --json")["metrics"]
    assert (metrics["graded"]["value"], metrics["outcome:margin"]["value"]) == (1, -2.5)


def test_load_plots_its_sweep(kingpost):
    found = kingpost("load team.py words --concurrency 1,2 --runs 4 --report l.html --json")
    assert found["bottleneck"] == "shouter" and found["best"] in (1, 2)
    assert Path("l.html").read_text(encoding="utf-8").count('class="chart"') == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eval team.py word", 'Did you mean "words"'),
        ("eval team.py words --sample 0", "1 case or more"),
        ("eval team.py words --against nope", 'no evaluation "nope"'),
        ("eval team.py words --judge gpt", "needs a rubric"),
        ("eval team.py words --report r.pdf", ".html"),
        ("load team.py words --rate fast", "takes numbers"),
        ("evals rerun team.py", "no database"),
    ],
)
def test_a_mistake_is_one_line(kingpost, line, message):
    printed = kingpost(line, 2)
    assert message in printed and printed.count("\n") == 1


def test_a_candidate_that_fails_a_suite_too_small_for_significance_does_not_pass(kingpost):
    kingpost("eval team.py words --sample 3")
    kingpost("eval team.py words --sample 3 --set mood=bad", 1)
    printed = kingpost("evals compare", 1)
    assert "broke 3 and fixed 0" in printed and "Only the baseline passes" in printed


def test_a_mistyped_suite_file_is_suggested(kingpost):
    assert 'mean "evals/words.jsonl"' in kingpost("eval team.py evals/word.jsonl", 2)
