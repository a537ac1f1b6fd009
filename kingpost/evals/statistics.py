"""Estimates with 95% intervals, and tests of whether two samples differ."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev

ALPHA = 0.05
_Z = NormalDist().inv_cdf(1 - ALPHA / 2)

Tally = tuple[float, float]
"""An amount, and what it is out of: 3 of 4 calls, or 1.2 seconds of 1 run."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value from `n` observations. A bound is None where they are too few to set one.
    For a rate, `hits` is how many of them counted."""

    value: float
    low: float | None
    high: float | None
    n: int
    hits: float | None = None


def rate(tallies: Sequence[Tally]) -> Estimate:
    """A share, with Wilson's interval. The calls of one run tend to go wrong together, so they
    count for less than as many calls of different runs."""
    hits, total = sum(hit for hit, _ in tallies), sum(of for _, of in tallies)
    share = hits / total
    spread = sum((hit - share * of) ** 2 for hit, of in tallies) / total**2
    n = min(total, share * (1 - share) / spread) if spread > 1e-18 else len(tallies)
    centre = share + _Z**2 / (2 * n)
    reach = _Z * math.sqrt(share * (1 - share) / n + _Z**2 / (4 * n * n))
    low, high = ((centre + sign * reach) / (1 + _Z**2 / n) for sign in (-1, 1))
    return Estimate(share, low if hits else 0.0, high if hits < total else 1.0, int(total), hits)


def mean(values: Sequence[float]) -> Estimate:
    """A mean, with Student's interval."""
    from scipy.special import stdtrit

    centre, n = fmean(values), len(values)
    if n < 2:
        return Estimate(centre, None, None, n)
    reach = float(stdtrit(n - 1, 1 - ALPHA / 2)) * stdev(values) / math.sqrt(n)
    floor = 0.0 if min(values) >= 0 else -math.inf
    return Estimate(centre, max(centre - reach, floor), centre + reach, n)


def percentile(values: Sequence[float], share: float) -> Estimate:
    """The least value that `share` of them do not exceed. The bounds are values too, chosen by
    rank, so they assume nothing about the distribution."""
    from scipy.special import bdtr

    ordered, n = sorted(values), len(values)
    at_most = bdtr(range(n + 1), n, share)
    low, high = int((at_most <= ALPHA / 2).sum()), int((at_most < 1 - ALPHA / 2).sum())
    value = ordered[max(math.ceil(share * n - 1e-9) - 1, 0)]
    return Estimate(
        value, ordered[low - 1] if low else None, ordered[high] if high < n else None, n
    )


def paired_p(differences: Sequence[float]) -> float:
    """How often chance alone would give differences this one-sided. For pass or fail this is
    McNemar's exact test, and otherwise Wilcoxon's signed-rank test."""
    moved = [difference for difference in differences if abs(difference) > 1e-12]
    if not moved:
        return 1.0
    from scipy.stats import binomtest, wilcoxon

    if len({round(abs(difference), 12) for difference in moved}) == 1:
        return float(binomtest(sum(difference > 0 for difference in moved), len(moved)).pvalue)
    return float(wilcoxon(moved).pvalue)


def unpaired_p(first: Sequence[float], second: Sequence[float]) -> float:
    """The same for two separate groups: Fisher's exact test, or else Mann and Whitney's."""
    seen = {*first, *second}
    if len(seen) < 2 or not (first and second):
        return 1.0
    from scipy.stats import fisher_exact, mannwhitneyu

    if len(seen) == 2:
        table = [[list(group).count(value) for value in seen] for group in (first, second)]
        return float(fisher_exact(table).pvalue)
    return float(mannwhitneyu(first, second).pvalue)


def corrected(p_values: Mapping[str, float]) -> dict[str, float]:
    """Holm's correction: among many tests, one would otherwise come out significant by luck."""
    found, floor = {}, 0.0
    for place, name in enumerate(sorted(p_values, key=p_values.__getitem__)):
        found[name] = floor = max(floor, min(1.0, p_values[name] * (len(p_values) - place)))
    return found
