import math
from xml.etree import ElementTree

import pytest

from kingpost.reports import Report, bar_chart, line_chart

MARKUP = '"><script>alert(1)</script>'


def test_bars_are_as_long_as_their_values():
    svg = ElementTree.fromstring(bar_chart({"a": 10, "退款": 5, "c": 0}))
    first, second, third = (float(bar.get("width")[:-1]) for bar in svg.iter("rect"))
    assert first == pytest.approx(2 * second, abs=0.2) and third == 0


@pytest.mark.parametrize("log_x", [False, True])
@pytest.mark.parametrize(
    "points",
    [[], [(1, 0)], [(0, -3), (4, 1e9), (2, math.nan)], [(1, 0.001), (64, 0.0031), (4, 0.002)]],
)
def test_a_line_stays_inside_its_chart(points, log_x):
    svg = ElementTree.fromstring(line_chart({"a": points, "b": []}, log_x=log_x))
    height = float(svg.get("height"))
    for dot in svg.iter("circle"):
        assert 0 <= float(dot.get("cx").rstrip("%")) <= 100 and 0 <= float(dot.get("cy")) <= height


def test_text_is_never_markup_and_nothing_is_loaded():
    page = (
        Report(MARKUP, MARKUP)
        .figures({MARKUP: (MARKUP, MARKUP)})
        .note(MARKUP)
        .chart(MARKUP, bar_chart({MARKUP: 1}, label=MARKUP), MARKUP)
        .chart("", line_chart({MARKUP: [(1, 1)], "b": []}, x_label=MARKUP))
        .table(MARKUP, [MARKUP, "n"], [[MARKUP, 1234], [{"a": MARKUP}, 0.5]], MARKUP)
        .html()
    )
    assert "&lt;script&gt;" in page and "1,234" in page
    assert not any(sign in page for sign in ("<script", "src=", "href=", "url(", "//"))
