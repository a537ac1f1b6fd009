"""Amounts are read as the Unicode CLDR, by way of Babel, says that each country writes them."""

import pytest
from babel import Locale
from babel.localedata import locale_identifiers
from babel.numbers import format_currency, get_currency_name, list_currencies

from kingpost.checks import Evidence, ungrounded
from kingpost.core.notation import CODES, SIGNS

LANGUAGES = "en zh de fr es it pt nl pl sv nb da fi cs hu tr ru uk ja ko hi id vi th"


@pytest.mark.parametrize("amount", [1250.0, 1284500.75])
def test_an_amount_is_read_however_a_country_groups_it(amount):
    evidence = Evidence()
    evidence.add({"total": amount}, trusted=True)
    countries = [name for name in locale_identifiers() if name.split("_")[0] in ("en", "de", "fr")]
    for name in {*LANGUAGES.split(), *countries[::8], "en_IN", "de_CH", "pt_PT"}:
        right, wrong = (format_currency(n, "EUR", locale=name) for n in (amount, amount + 2000))
        assert ungrounded(f"It is {right} in all.", evidence) == [], name
        assert ungrounded(f"It is {wrong} in all.", evidence), name


def test_the_codes_and_signs_are_those_of_the_cldr():
    assert set(CODES.split("|")) - {"RMB"} <= list_currencies()
    symbols = {**Locale("en").currency_symbols, **Locale("en_001").currency_symbols}
    for code in SIGNS.values():
        for written in (symbols.get(code), get_currency_name(code, locale="zh")):
            assert SIGNS.get(written, code) == code
