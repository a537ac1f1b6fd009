"""Each bundled team's graph under its own name, for the repository's langgraph.json."""

from kingpost.teams.loading import bundled
from kingpost.teams.studio import studio_graph

globals().update({name: studio_graph(name) for name in bundled()})
