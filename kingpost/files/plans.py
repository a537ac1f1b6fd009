"""A plan from a YAML or JSON file."""

import os

from kingpost.core.errors import KingpostError
from kingpost.core.plan import Plan
from kingpost.files.data import read_data


def load_plan(path: str | os.PathLike[str]) -> Plan:
    """Read a list of steps, or a mapping with "steps" and "revisions", and check it."""
    data = read_data(path)
    try:
        return Plan.from_json(data)
    except KingpostError as error:
        raise KingpostError(f"{os.fspath(path)}: {error}") from None
