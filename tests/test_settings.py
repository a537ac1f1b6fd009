import pytest

from kingpost import KingpostError, Team, Worker
from kingpost.testing import ScriptedModel
from tests.shop import kinds

SETTINGS = """
db: data/runs.db
approval_timeout: 60
budget: [{tool_calls: 5}, {tokens: 100000, per: user}]
workers:
  clerk: {prompt: clerk.v2.md, concurrency: 2}
  expert: {model: {name: big, temperature: 0, api_key_env: BIG_KEY, fallback: small}, cost: 9}
"""
WORKERS = [Worker("clerk", tags="a"), Worker("expert", tags="a")]


async def test_models_limits_budgets_and_prompts_come_from_one_file(tmp_path, monkeypatch):
    monkeypatch.setenv("BIG_KEY", "k" * 20)
    (tmp_path / "kingpost.yaml").write_text(SETTINGS)
    (tmp_path / "clerk.v2.md").write_bytes("\ufeff请用中文回答。\r\n".encode())
    model = ScriptedModel(["好的。"])
    team = Team.from_settings(tmp_path / "kingpost.yaml", WORKERS, model=model)
    run = await team.run("你好", needs="a")
    assert model.requests[0].messages[0]["content"].startswith("请用中文回答。\n")
    assert (await kinds(team, run, "model"))[0].data["prompt"].startswith("clerk.v2@")
    assert (tmp_path / "data" / "runs.db").exists()
    assert (team.spec.budgets[0].seconds, team.spec.budgets[1].per) == (180, "user")
    assert team.spec.models["expert"].fallback.name == "small"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max_runing: 3", 'Did you mean "max_running"'),
        ("workers: {clrk: {cost: 2}}", 'Did you mean "clerk"'),
        ("workers: {clerk: {prompt: gone.md}}", "gone.md"),
        ("budget: {tokens: -1}", "above 0"),
        ("model: {name: m, api_key_env: NO_SUCH_KEY}", "NO_SUCH_KEY"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, message):
    (tmp_path / "kingpost.yaml").write_text(text)
    with pytest.raises(KingpostError, match=rf"kingpost\.yaml: .*{message}"):
        Team.from_settings(tmp_path / "kingpost.yaml", WORKERS)
