"""What held-back answers say of a margin: how often it is right, and when it is enough."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SPARE = 0.09
"""Tickets that may go to a person, as a share, only to allow for chance in the calibration."""
LEAST_MARGIN = 0.15
"""A near tie is unsure even when the examples were too few or too easy to show it."""


def curve(margins: Array, right: Array) -> Array:
    """Slope and offset of the logistic curve from a margin to the chance of being right."""
    from scipy.optimize import minimize

    # Two wrong ties and a right landslide keep the curve rising when the examples are few.
    points = np.append(margins, [0, 0, 1])
    signs = np.where(np.append(right, [False, False, True]), 1.0, -1.0)

    def loss(fit: Array) -> float:
        slope, offset = fit
        return float(np.logaddexp(0, -signs * (slope * points + offset)).sum() + slope**2 / 60)

    return np.array(minimize(loss, [0, 0]).x)


def _least(margins: Array, right: Array, accuracy: float) -> float:
    """The least margin above which the held-back examples were right often enough."""
    order = np.argsort(-margins)
    enough = np.flatnonzero(np.cumsum(right[order]) >= accuracy * np.arange(1, len(order) + 1))
    if not len(enough):
        return float("inf")
    return max(LEAST_MARGIN, float(margins[order[enough[-1]]]))


def threshold(margins: Array, right: Array, accuracy: float) -> float:
    """The margin from which a guess is sure. A threshold that only just reaches `accuracy` on the
    examples misses it on half of all new files, so it aims higher where that sends few more."""
    chance = 2 * math.sqrt(accuracy * (1 - accuracy) / len(right))
    safer = _least(margins, right, min(accuracy + chance, (1 + accuracy) / 2))
    return max(_least(margins, right, accuracy), min(safer, float(np.quantile(margins, SPARE))))
