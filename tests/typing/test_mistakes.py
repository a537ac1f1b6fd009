import subprocess
import sys
from dataclasses import fields
from pathlib import Path

from kingpost import Task, Tool
from kingpost.core.task import Options
from kingpost.core.tool import ToolOptions


def test_mypy_finds_each_of_a_users_mistakes():
    command = [sys.executable, "-m", "mypy", Path(__file__).with_name("mistakes.py")]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stdout


def test_every_option_is_typed():
    assert {f.name for f in fields(Task)} - Options.__optional_keys__ == {"input"}
    untyped = {f.name for f in fields(Tool)} - ToolOptions.__optional_keys__
    assert untyped == {"function", "parameters", "risk"}
