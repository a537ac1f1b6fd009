import pytest

from kingpost import Team, Worker
from kingpost.testing import ScriptedModel


@pytest.fixture
async def chat(db, bank):
    """Makes a team of one model worker. `team.tell` sends a message to Ana's session."""
    teams = []

    def make(replies, *tools, workers=None, user="ana", refund=None, **options):
        model = ScriptedModel(replies)
        tools = [bank.lookup(), bank.refund(**refund or {}), *tools]
        team = Team(workers or [Worker("agent", "Help.", tools=tools)], model, db=db, **options)
        team.tell = lambda text, **more: team.run(text, user=user, session="s", **more)
        team.requests = model.requests

        async def said():
            found = await team.transcript("s", user=user)
            return [m["content"] for m in found if m["role"] != "tool" and m["content"]]

        team.said = said
        teams.append(team)
        return team

    yield make
    for team in teams:
        await team.aclose()
