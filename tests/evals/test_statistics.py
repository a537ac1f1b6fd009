import random

import pytest
from pytest import approx

from kingpost import KingpostError
from kingpost.evals import statistics
from kingpost.evals.comparison import compare, compare_groups
from kingpost.evals.metrics import summarise, trend


def runs(**columns):
    rows = zip(*columns.values(), strict=True)
    return {
        str(n): {k: (v, 1) for k, v in zip(columns, row, strict=True)} for n, row in enumerate(rows)
    }


def test_a_rate_has_wilsons_interval():
    found = statistics.rate([(1, 1)] * 81 + [(0, 1)] * 182)
    assert (found.hits, found.n) == (81, 263)
    assert (found.low, found.high) == approx((0.2553, 0.3662), abs=1e-4)


def test_calls_that_fail_together_count_as_their_runs():
    together, runs_alone = [(10, 10), (0, 10)] * 5, [(1, 1), (0, 1)] * 5
    assert statistics.rate(together).n == 100
    assert statistics.rate(together).low == approx(statistics.rate(runs_alone).low)


def test_a_mean_has_students_interval():
    found = statistics.mean([10, 12, 14])
    assert (found.value, found.low, found.high) == approx((12, 7.032, 16.968), abs=1e-3)
    assert statistics.mean([3]).low is None


def test_latency_percentiles_are_bounded_by_rank_or_not_at_all():
    found = summarise([{"latency": (seconds, 1)} for seconds in range(1, 101)])
    p50, p95, p99 = (found[f"latency_p{n}"] for n in (50, 95, 99))
    assert (p50.value, p50.low, p50.high) == (50, 40, 61)
    assert (p95.value, p99.value, p99.high) == (95, 99, None)


def test_pass_or_fail_is_compared_by_mcnemars_exact_test():
    found = compare(runs(success=[1] * 8 + [0, 1]), runs(success=[0] * 8 + [1, 1]))
    assert found.differences[0].p == approx(20 / 512)
    assert (found.verdict, found.fixed, len(found.broken)) == ("worse", ["8"], 8)


def test_a_few_cases_prove_nothing():
    found = compare(runs(success=[0] * 5), runs(success=[1] * 5))
    assert (found.verdict, len(found.fixed)) == ("same", 5)


def test_chance_alone_rarely_shows_a_difference():
    chance, names = random.Random(1), ("success", "escalation", "rework", "completion")

    def noisy():
        return runs(**{name: [chance.random() < 0.5 for _ in range(40)] for name in names})

    assert sum(compare(noisy(), noisy()).verdict != "same" for _ in range(100)) <= 12


def test_fewer_escalations_do_not_count_when_they_cost_accuracy():
    before = runs(escalation=[1] * 20, success=[1] * 20)
    honest, gamed = (runs(escalation=[0] * 20, success=[ok] * 2 + [1] * 18) for ok in (1, 0))
    assert compare(before, honest).verdict == "better"
    assert compare(before, gamed).verdict == "mixed"
    assert compare(before, gamed).reason == "escalation gained while success fell."
    assert compare(before, gamed, {"escalation": []}).verdict == "better"


def test_jitter_in_latency_is_no_difference_but_a_slowdown_is():
    before = runs(latency=[0.1] * 30)
    assert compare(before, runs(latency=[0.3] * 30)).verdict == "same"
    assert compare(before, runs(latency=[3.0] * 30)).verdict == "worse"


def test_groups_on_different_inputs_are_compared_by_fishers_test():
    before, after = runs(completion=[1] * 9 + [0]), runs(completion=[1] * 3 + [0] * 11)
    found = compare_groups(list(before.values()), list(after.values()))
    assert (found.verdict, found.differences[0].p) == ("worse", approx(0.002759, abs=1e-6))


def test_versions_with_no_case_in_common_are_not_compared():
    with pytest.raises(KingpostError, match="no case in common"):
        compare(runs(success=[1]), {})


def test_compliance_that_falls_over_a_batch_is_noticed():
    tiring = list(runs(format_compliance=[1] * 30 + [0] * 20).values())
    assert [part.value for part in trend(tiring).parts] == [1, 1, 1, 0, 0]
    assert trend(tiring).worsening
    assert not trend(tiring[::-1]).worsening
    assert not trend([]).worsening
