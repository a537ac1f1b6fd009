from datetime import datetime
from itertools import islice, takewhile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kingpost import KingpostError, Schedule, Task

DAY = 86_400


def at(text):
    return datetime.fromisoformat(text).timestamp()


@pytest.mark.parametrize(
    ("cron", "start", "times"),
    [
        ("0 8 * * *", "03-27T00:00+01", ["03-27T08:00+01", "03-28T08:00+02"]),
        ("30 2 * * *", "03-28T00:00+01", ["03-28T03:00+02", "03-29T02:30+02"]),
        ("30 2 * * *", "10-31T00:00+02", ["10-31T02:30+02", "11-01T02:30+01"]),
        ("30 2 * * *", "10-31T02:10+01", ["11-01T02:30+01"]),
        ("5 30 2 * * *", "10-31T00:00+02", ["10-31T02:30:05+02", "11-01T02:30:05+01"]),
        ("30 * * * *", "10-31T02:00+02", ["10-31T02:30+02", "10-31T02:30+01", "10-31T03:30+01"]),
        ("*/20 * * * * *", "01-01T00:00:20+01", ["01-01T00:00:40+01", "01-01T00:01+01"]),
        ("0 9 L * *", "02-01T00:00+01", ["02-28T09:00+01", "03-31T09:00+02"]),
    ],
)
def test_times_over_a_change_of_clocks(cron, start, times):
    found = Schedule(cron, "go", "Europe/Berlin").after(at(f"2027-{start}"))
    assert list(islice(found, len(times))) == [at(f"2027-{time}") for time in times]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from(["30 2 * * *", "0,30 1-3 * * *", "*/20 * * * *", "15 */30 2 * * *"]),
    st.sampled_from(["2027-03-27T22:00Z", "2027-10-30T22:00Z"]),
    st.lists(st.integers(1, 3000), min_size=5, max_size=25),
)
def test_the_same_times_are_run_whenever_a_process_looks(cron, start, pauses):
    schedule, now, run = Schedule(cron, "go", "Europe/Berlin", catch_up=50), at(start), []
    for pause in pauses:
        run += schedule.to_run(run[-1] if run else at(start), now := now + pause)
    assert run == list(takewhile(lambda due: due <= now, schedule.after(at(start))))


@pytest.mark.parametrize(("catch_up", "days"), [(0, []), (1, [5]), (2, [4, 5]), (9, [2, 3, 4, 5])])
def test_after_downtime_the_latest_times_are_run(catch_up, days):
    schedule = Schedule("0 8 * * *", "go", catch_up=catch_up)
    times = schedule.to_run(at("2027-01-01T08:00Z"), at("2027-01-05T09:00Z"))
    assert times == [at(f"2027-01-0{day}T08:00Z") for day in days]


def test_a_restart_skips_nothing_and_a_year_away_starts_no_flood():
    schedule = Schedule("* * * * * *", "go", catch_up=0)
    assert (len(schedule.to_run(1e9, 1e9 + 30)), len(schedule.to_run(1e9, 2e9))) == (30, 120)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"cron": "every day"}, "every day"),
        ({"cron": "0 25 * * *"}, "Bad hour"),
        ({"cron": "61 0 8 * * *"}, "Bad second"),
        ({"cron": "0 0 30 2 *"}, "no time"),
        ({"timezone": "Beijing"}, "Asia/Shanghai"),
        ({"timezone": "Asia"}, "Asia/Shanghai"),
        ({"input": None}, "needs an input"),
        ({"input": Task("go", id="x")}, "its own runs"),
        ({"catch_up": -1}, "catch_up"),
    ],
)
def test_a_mistake_is_named_at_once(given, words):
    with pytest.raises(KingpostError, match=words):
        Schedule(**{"cron": "0 8 * * *", "input": "go", **given})
