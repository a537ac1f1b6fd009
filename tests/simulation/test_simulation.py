"""A short round of the simulation on each database. `benchmarks.simulation` plays long ones."""

from collections import Counter

import pytest

from kingpost.core.fault_points import FAULT_POINTS
from tests.services import Postgres
from tests.simulation.chosen import CHOSEN
from tests.simulation.judge import judge
from tests.simulation.rounds import play_seeds, report, shrink
from tests.simulation.schedule import play
from tests.simulation.world import World

pytestmark = pytest.mark.timeout(900)  # on a busy machine, with time to shrink a failure


def play_round(world, seeds):
    seen = Counter()
    for failure in play_seeds(world, seeds, seen):
        pytest.fail(report(world, *failure, tries=100), pytrace=False)
    return seen


@pytest.fixture(scope="module")
def world():
    with World() as world:
        yield world


def test_generated_schedules_break_no_promise_on_sqlite(world):
    seen = play_round(world, range(80))
    faults = [move["fault"] for c in CHOSEN.values() for move in c["moves"] if "fault" in move]
    seen.update(f"{fault['how']} {fault['point']}" for fault in faults)  # `test_chosen` plays them
    assert [point for point in FAULT_POINTS if not seen[f"crash {point}"]] == []
    assert seen["writes"] > 100 and seen["undos"] and seen["move settle"]
    assert seen["delegated"] > 15
    assert seen["received"] and seen["awake"] and seen["move signal_again"]


@pytest.mark.parametrize("name", CHOSEN)
def test_chosen(world, name):
    case = CHOSEN[name]
    ledger = play(world, case)
    assert judge(case, ledger) is None
    assert len(ledger.of("fault")) == sum("fault" in move for move in case["moves"])


def test_generated_schedules_break_no_promise_on_postgres():
    with Postgres() as server, World(server.database()) as world:
        assert play_round(world, range(80, 95))["deaths"]


def test_a_failing_case_shrinks_to_the_parts_that_fail():
    acts = [{"do": "ask"}, {"do": "pay", "twice": True, "goes_on": True}]
    case = {"steps": [{"id": "a"}, {"id": "b", "acts": acts}], "moves": [{"do": "start"}]}
    small = shrink(case, lambda case: "twice" in str(case))
    assert small == {"steps": [{"id": "b", "acts": [{"do": "pay", "twice": True}]}], "moves": []}
