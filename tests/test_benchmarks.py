"""The command that runs all the benchmarks."""

import re
from pathlib import Path

import pytest

import benchmarks.__main__ as runner

HELPERS = {"__main__", "contenders", "serving"}


def test_every_benchmark_is_listed():
    folder = Path(runner.__file__).parent
    scripts = {file.stem for file in folder.glob("*.py") if '"__main__"' in file.read_text()}
    packages = {file.parent.name for file in folder.glob("*/__main__.py")}
    assert {each.name for each in runner.BENCHMARKS} == (scripts | packages) - HELPERS


def test_what_lacks_a_model_or_data_is_skipped_with_the_reason(tmp_path, capsys):
    assert not runner.main(["planning", "triage", "--data", str(tmp_path)])
    said = capsys.readouterr().out
    assert "planning MODEL: skipped: it needs a model at OPENAI_BASE_URL; give --model" in said
    assert f"BANKING77; there is no {tmp_path / 'banking77'}" in said


def test_a_failure_sets_the_exit_status_and_the_rest_still_run(monkeypatch, capsys):
    both = [runner.Benchmark(f"startup {option}", "") for option in ("--unknown", "--help")]
    monkeypatch.setattr(runner, "BENCHMARKS", both)
    assert runner.main([])
    said = capsys.readouterr().out
    assert "--unknown: failed" in said and "--help: ok" in said


def test_an_unknown_name_is_refused(capsys):
    with pytest.raises(SystemExit):
        runner.main(["sped"])
    assert "There is no benchmark sped. Choose from speed" in capsys.readouterr().err


def test_the_manual_names_no_benchmark_that_is_gone():
    root = Path(runner.__file__).parents[1]
    manual = "".join(page.read_text() for page in [root / "README.md", *root.glob("docs/**/*.md")])
    named = set(re.findall(r"-m benchmarks\.([a-z_]+)", manual))
    assert named and named <= {each.name for each in runner.BENCHMARKS}
