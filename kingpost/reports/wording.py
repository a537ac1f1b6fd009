"""Counts, times and money as a person would say them."""

from kingpost.reports.translation import _, ngettext


def count(number: int, noun: str, plural: str = "") -> str:
    """1 row, or 1,200 rows."""
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def duration(seconds: float) -> str:
    """12 ms, 3.4 s, 2 min 5 s or 1 h 30 min."""
    if seconds < 0.9995:
        return _("%s ms") % f"{seconds * 1000:.0f}"
    if seconds < 59.95:
        return _("%s s") % f"{seconds:.1f}"
    minutes, rest = divmod(round(seconds), 60)
    return (
        _("%s min %s s") % (minutes, rest)
        if minutes < 60
        else _("%s h %s min") % divmod(minutes, 60)
    )


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 1 or not amount else f"${amount:.4f}"


def price(cost: float, unpriced: bool) -> str:
    """A cost, which says so if it leaves out calls with no known price."""
    if not unpriced:
        return dollars(cost)
    return _("%s (part unpriced)") % dollars(cost) if cost else _("unpriced")


def spent(tokens: int, cost: float, unpriced: bool = False) -> str:
    """The tokens, and their price."""
    priced = f", {price(cost, unpriced)}" if cost or unpriced else ""
    return ngettext("%s token", "%s tokens", tokens) % f"{tokens:,}" + priced
