import random
from datetime import date
from decimal import Decimal

import pytest

from kingpost.core.errors import KingpostError
from kingpost.files import day_first_in, decimal_mark_in, parse_amount, parse_date


@pytest.mark.parametrize(
    "text",
    [
        "1234.5",
        "1,234.50",
        "1.234,50",
        "1\xa0234,5 €",
        "¥1234.50",
        "１２３４．５元",
        "1.2345E+03",
        1234.5,
    ],
)
def test_an_amount_however_it_is_typed(text):
    assert parse_amount(text) == Decimal("1234.5")


@pytest.mark.parametrize(
    ("text", "amount"),
    [("(12.00)", -12), ("-$5", -5), ("1.5万", 15000), ("$1,234", 1234), ("1,234,567", 1234567)],
)
def test_signs_scales_and_groups(text, amount):
    assert parse_amount(text) == amount


@pytest.mark.parametrize(
    "text", ["", "n/a", "NaN", "about 12", "1,23,4", "12 5", "1.2.3", None, True]
)
def test_what_is_no_amount_is_refused(text):
    with pytest.raises(KingpostError, match="not an amount"):
        parse_amount(text)


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-31",
        "2024/1/31 9:30",
        "2024-01-31T23:00:00+08:00",
        "31/01/2024",
        "1/31/24",
        "31.01.2024",
        "31-Jan-24",
        "Wed, January 31st, 2024",
        "2024年1月31日",
        "20240131",
        "45322",
    ],
)
def test_a_date_however_it_is_typed(text):
    assert parse_date(text) == date(2024, 1, 31)


def test_what_could_mean_two_things_is_refused_unless_its_column_settles_it():
    with pytest.raises(KingpostError, match=r"1234 or 1\.234"):
        parse_amount("1.234")
    with pytest.raises(KingpostError, match="2024-02-01 or 2024-01-02"):
        parse_date("01/02/2024")
    assert parse_amount("1.234", decimal_mark=decimal_mark_in(["1.234", "7,50"])) == 1234
    assert parse_date("01/02/2024", day_first=day_first_in(["01/02/2024", "1/31/2024"])).month == 1
    assert day_first_in(["31/01/2024", "1/31/2024"]) is None


def test_no_text_crashes_a_parser():
    dice = random.Random(1)
    for _ in range(3000):
        text = "".join(
            dice.choices([*"0123456789.,-/ ()$e年万²", "2024", "may"], k=dice.randint(0, 9))
        )
        for parse, kind in (parse_amount, Decimal), (parse_date, date):
            try:
                assert isinstance(parse(text), kind)
            except KingpostError as error:
                assert "Write" in str(error)
