"""Starts a user's project as a copy of a bundled team."""

import os
from pathlib import Path

from kingpost.core.errors import KingpostError, did_you_mean
from kingpost.teams.loading import bundled


def scaffold(name: str, folder: str | os.PathLike[str]) -> list[Path]:
    """Copy a team's team.py and data into `folder`, with a langgraph.json, and list the files.
    If one of them is there already with other contents, nothing is written."""
    from kingpost.teams.studio import project_files

    teams, target = bundled(), Path(folder).expanduser()
    if name not in teams:
        hint = did_you_mean(name, teams) or f" The bundled teams are: {', '.join(teams)}."
        raise KingpostError(f'There is no bundled team "{name}".{hint}')
    files = {
        target / file.relative_to(teams[name]): file.read_bytes()
        for file in sorted(teams[name].rglob("*"))
        if file.is_file() and (file.name == "team.py" or file.suffix not in (".py", ".pyc"))
    }
    files |= {target / file: text.encode() for file, text in project_files(name).items()}
    try:
        there = [file for file in files if os.path.lexists(file)]
        for file in there:
            if not file.is_file() or file.read_bytes() != files[file]:
                raise KingpostError(f"{file} exists, so nothing was written. Name a new folder.")
        for file in files.keys() - there:
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("xb") as out:
                out.write(files[file])
    except OSError as error:
        raise KingpostError(f"{error.filename} cannot be written: {error.strerror}.") from None
    return list(files)
