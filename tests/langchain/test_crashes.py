"""Short, seeded rounds of `benchmarks.guard`."""

from benchmarks import guard
from tests.test_crashes import SOUND


def test_kills_pay_nothing_twice_and_lose_nothing(db):
    figures = guard.kills(db, keyed=False, refunds=24, count=4, seed=1)
    assert figures.items() >= SOUND.items() and figures["kills"] > 0


def test_threads_and_the_inbox_that_race_pay_only_what_was_approved(db):
    figures = guard.races(db, 6)
    assert not any(figures[name] for name in ("undecided", "extra", "lost", "threads told wrongly"))
