"""Removes each safety rule in turn, in a copy of the project, and shows the test that then fails.

python -m benchmarks.mutations [WORD ...]   only the rules whose names hold one of the words
"""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
WRITES = "tests/tools/gateway/test_writes.py::"
APPROVAL = "tests/tools/gateway/test_approval.py::"
CONTRACT = "tests/store/test_contract.py::"


@dataclass(frozen=True)
class Rule:
    """It is removed by putting `without` in the place of `code`. `test` is the quickest to fail."""

    name: str
    file: str
    code: str
    without: str
    test: str


def chosen(name):
    return f"tests/simulation/test_simulation.py::test_chosen[{name}]"


RULES = [
    Rule(
        "The intent is on disk before the call",
        "tools/gateway/intent.py",
        "scope.note(intent)\n        await journal.flush()",
        "scope.note(intent)",
        WRITES + "test_the_intent_is_committed_and_synced_before_the_call",
    ),
    Rule(
        "The lease is looked at again after a freeze",
        "tools/gateway/intent.py",
        "if time.monotonic() - started > LEASE_SECONDS / 4:",
        "if False:",
        chosen("frozen_after_its_intent"),
    ),
    Rule(
        "The journal is flushed before a parent graph's checkpoint",
        "runtime/invocation.py",
        "if not self.fenced:\n            await run.journal.flush()",
        "if False:\n            await run.journal.flush()",
        "tests/graphs/external/test_parents.py::"
        "test_no_checkpoint_of_a_parent_is_ahead_of_the_journal",
    ),
    Rule(
        "A process that lost its lease is fenced off",
        "store/writer.py",
        "if row is None or row.epoch != self.epoch:",
        "if False:",
        CONTRACT + "test_a_live_lease_keeps_others_out_and_a_lapsed_one_is_fenced_off[sqlite]",
    ),
    Rule(
        "An unknown error is a doubt",
        "tools/gateway/faults.py",
        "harmless = _refused(behind) and",
        "harmless = True or",
        WRITES + "test_an_unforeseen_error_is_a_doubt_like_any_other",
    ),
    Rule(
        "A ToolError with a 5xx behind it is a doubt",
        "tools/gateway/faults.py",
        "harmless = _refused(behind[1:]) or",
        "harmless = True or",
        chosen("tool_error_hides_a_5xx"),
    ),
    Rule(
        "The same write gets the first result",
        "tools/gateway/write.py",
        "await _first_result(scope, call, others) or ",
        "",
        WRITES + "test_the_same_write_twice_gets_the_first_result",
    ),
    Rule(
        "A model's second write to a target goes to a person",
        "tools/gateway/repeat.py",
        "return _on_target(scope, call) if",
        'return "" if',
        chosen("model_rewords_its_write"),
    ),
    Rule(
        "A model's amount needs a source",
        "tools/gateway/write.py",
        "await check_sources(scope, call)",
        '""',
        chosen("model_invents_an_amount"),
    ),
    Rule(
        "A business key is taken once",
        "tools/gateway/intent.py",
        "if tool.key and business is not None:",
        "if False:",
        WRITES + "test_a_business_key_holds_across_runs_and_processes",
    ),
    Rule(
        "A rejection binds in every process",
        "tools/gateway/write.py",
        "    await journal.hear_decisions()\n",
        "",
        chosen("rejected_in_another_process"),
    ),
    Rule(
        "One decision wins",
        "store/approvals.py",
        ".where(_THIS, _PENDING, ",
        ".where(_THIS, ",
        APPROVAL + "test_racing_decisions_have_one_winner",
    ),
    Rule(
        "`require` runs again just before the call",
        "tools/gateway/write.py",
        "if call.subject:\n        await require(scope, call)",
        "if call.subject:\n        pass",
        chosen("blocked_while_waiting"),
    ),
    Rule(
        "A fan-out's list is worked out once",
        "core/board.py",
        "if name not in track.evaluated:",
        "if True:",
        chosen("list_moves_while_waiting"),
    ),
    Rule(
        "Pruning keeps a run with a doubt",
        "store/retention.py",
        '(write.status == "open" or (write.undo',
        "((write.undo",
        chosen("pruned_in_doubt"),
    ),
    Rule(
        "A fork makes no write",
        "tools/gateway/simulate.py",
        "if mode.real or not tool.writes:",
        "if True:",
        chosen("forked_past_a_failure"),
    ),
    Rule(
        "A run that kills its process is set aside",
        "runtime/crash_guard.py",
        "if recording.isolated:",
        "if False:",
        chosen("kills_every_process"),
    ),
]


def pytest(folder, *tests):
    command = [sys.executable, "-m", "pytest", "-x", "-q", "-p", "no:cacheprovider", *tests]
    env = {**os.environ, "PYTHONPATH": str(folder)}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def verdict(folder, rule):
    path = folder / "kingpost" / rule.file
    source = path.read_text()
    if source.count(rule.code) != 1:
        return "NOT FOUND"
    path.write_text(source.replace(rule.code, rule.without))
    try:
        # Any other exit code means that the test did not run.
        return {0: "SURVIVES", 1: "caught"}.get(pytest(folder, rule.test).returncode, "NOT RUN")
    finally:
        path.write_text(source)


def main(*words):
    rules = [rule for rule in RULES if not words or any(word in rule.name for word in words)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("kingpost", "tests", "benchmarks"):
            shutil.copytree(ROOT / part, folder / part)
        shutil.copy(ROOT / "pyproject.toml", folder)
        if (whole := pytest(folder, *(rule.test for rule in rules))).returncode:
            sys.exit(
                f"The tests do not pass with every rule in place.\n{whole.stdout}{whole.stderr}"
            )
        caught = 0
        for rule in rules:
            caught += (found := verdict(folder, rule)) == "caught"
            print(f"{found:9}  {rule.name}\n{'':11}{rule.test}", flush=True)
    print(f"{caught} of {len(rules)} removals make a test fail.")
    return caught < len(rules)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
