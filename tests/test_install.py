"""The package works once installed, away from the checkout. Its dependencies are this
environment's, so that nothing is downloaded, with those of the extras hidden."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
ALONE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
OF_EXTRAS = "apprise babel defusedxml fastapi langgraph_api mcp pdfplumber psycopg temporalio"


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done.stdout


@pytest.fixture
def source(tmp_path):
    copy = tmp_path / "source"
    shutil.copytree(ROOT / "kingpost", copy / "kingpost", ignore=lambda *_: ["__pycache__"])
    for file in ROOT.iterdir():
        if file.is_file() and file.name.startswith(("pyproject", "README", "LICENSE", ".gitig")):
            shutil.copy(file, copy)
    return copy


def wheel(source):
    call(*PIP, "wheel", *ALONE, "--wheel-dir", source.parent, source)
    return next(source.parent.glob("kingpost-*.whl"))


def git_url(source):
    if not shutil.which("git"):
        pytest.skip("needs git")
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in ("init", "add .", "commit --no-gpg-sign --no-verify -m Package"):
        call(*git, *words.split())
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_runs_the_desk_on_its_samples(package, source, tmp_path):
    site, home = tmp_path / "site", tmp_path / "home"
    call(*PIP, "install", *ALONE, "--no-compile", "--target", site, package(source))
    shutil.rmtree(source, ignore_errors=True)
    home.mkdir()
    hiding = f"import sys; sys.modules.update(dict.fromkeys({OF_EXTRAS.split()}))"
    (site / "sitecustomize.py").write_text(hiding)
    away = {"cwd": home, "env": {**os.environ, "PYTHONPATH": str(site)}}
    found = call(sys.executable, "-c", "import kingpost; print(kingpost.__file__)", **away)
    assert Path(found.strip()).is_relative_to(site)

    kingpost = site / "bin" / "kingpost"
    call(kingpost, "init", "desk", "d", **away)
    batch = "batch d/team.py d/tickets.csv --out r.jsonl --report r.html --set embeddings=none"
    call(kingpost, *batch.split(), **away)

    lines = list(map(json.loads, (home / "r.jsonl").read_bytes().splitlines()))
    assert len(lines) == len((home / "d" / "tickets.csv").read_bytes().splitlines()) - 1
    assert {line["status"] for line in lines} <= {"done", "waiting"}
    assert any(line["output"] and line["output"]["reply"] for line in lines)
    assert b"<svg" in (home / "r.html").read_bytes()

    refused = subprocess.run([kingpost, "run", "invoices", "."], capture_output=True, **away)
    assert b'pip install "kingpost[invoices]"' in refused.stderr
