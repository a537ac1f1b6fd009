"""The bundled teams, and loading a team by its name or its file."""

from kingpost.teams.loading import bundled, load_team

__all__ = ["bundled", "load_team"]
