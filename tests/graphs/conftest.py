import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil
import pytest

from kingpost.teams.studio import project_files
from tests.graphs import shop
from tests.provider import Provider

ROOT = Path(__file__).parents[2]
TEAM = """
from kingpost import Model
from tests.graphs import shop

team = shop.build({folder!r}, Model("scripted", base_url={url!r}))
"""
OTHERS = """
import os

from kingpost.teams.loading import load_team
from kingpost.teams.studio import studio_graph
from tests.graphs import shop
from tests.graphs.external import test_parents

parent = test_parents.sent(load_team("team.py").graph, None)
strict, rollout = (studio_graph(shop.TEAMS[name](os.getcwd())) for name in ("strict", "rollout"))
"""


@pytest.fixture(scope="session")
def studio_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("project")


@pytest.fixture(scope="session")
def studio_url(studio_folder):
    """A project as `kingpost init` leaves it, which also serves the repository's graphs."""
    folder = studio_folder
    for name, text in project_files("shop").items():
        (folder / name).write_text(text)
    config = json.loads((folder / "langgraph.json").read_text())
    config["graphs"] |= json.loads((ROOT / "langgraph.json").read_text())["graphs"]
    config["graphs"] |= {name: f"./others.py:{name}" for name in ("parent", "strict", "rollout")}
    (folder / "others.py").write_text(OTHERS)
    (folder / "langgraph.json").write_text(json.dumps(config))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, log = f"http://127.0.0.1:{port}", folder / "server.log"
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--n-jobs-per-worker", "16"]
    env = {k: v for k, v in os.environ.items() if not k.startswith(("OPENAI_", "KINGPOST_"))}
    with Provider(lambda _: "Hello there, dear customer.") as provider, log.open("w") as out:
        (folder / "team.py").write_text(TEAM.format(folder=str(folder), url=provider.url))
        env["PYTHONPATH"] = str(ROOT)
        server = subprocess.Popen(command, cwd=folder, env=env, stdout=out, stderr=out)
        try:
            while not answers(url):
                assert server.poll() is None, log.read_text()[-3000:]
                time.sleep(0.2)
            yield url
        finally:
            if server.poll() is None:
                for child in psutil.Process(server.pid).children(recursive=True):
                    child.kill()
                server.kill()
            server.wait()


def answers(url):
    try:
        return httpx.get(f"{url}/ok", trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.fixture
def books(tmp_path):
    return shop.Books(tmp_path)


@pytest.fixture
async def team(tmp_path):
    async with shop.build(tmp_path) as team:
        yield team
