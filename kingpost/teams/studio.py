"""What `langgraph dev` needs to open a team in LangGraph Studio."""

import json
import os
import re
from typing import TYPE_CHECKING

from kingpost.teams.loading import load_team

if TYPE_CHECKING:
    from kingpost.graphs.team_graph import TeamGraph
    from kingpost.team import Team

_ENTRY = '''"""What `langgraph dev` opens."""

from pathlib import Path

from kingpost.teams.studio import studio_graph

graph = studio_graph(Path(__file__).with_name("team.py"))
'''


def project_files(name: str) -> dict[str, str]:
    """The files that let `langgraph dev` open the team.py beside them, as the graph `name`."""
    graphs = {re.sub(r"[^\w-]", "_", name) or "team": "./studio.py:graph"}
    config = {"dependencies": ["."], "graphs": graphs, "env": ".env"}
    return {"langgraph.json": json.dumps(config, indent=2) + "\n", "studio.py": _ENTRY}


def studio_graph(team: "Team | str | os.PathLike[str]") -> "TeamGraph":
    """The graph of a team, or of the one that a name or file gives, for a server that brings
    its own checkpointer. Its runs are still kept in the team's database."""
    from kingpost.control.public_events import Describer
    from kingpost.graphs.team_graph import build_graph

    found = load_team(team) if isinstance(team, str | os.PathLike) else team
    return build_graph(found.driver.engine, Describer, studio=True)
