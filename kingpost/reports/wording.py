"""Counts, times and money as a person would say them."""


def count(number: int, noun: str, plural: str = "") -> str:
    """1 row, or 1,200 rows."""
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def duration(seconds: float) -> str:
    """12 ms, 3.4 s, 2 min 5 s or 1 h 30 min."""
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 1 or not amount else f"${amount:.4f}"


def price(cost: float, unpriced: bool) -> str:
    """A cost, which says so if it leaves out calls with no known price."""
    if not unpriced:
        return dollars(cost)
    return f"{dollars(cost)} (part unpriced)" if cost else "unpriced"


def spent(tokens: int, cost: float, unpriced: bool = False) -> str:
    """The tokens, and their price."""
    priced = f", {price(cost, unpriced)}" if cost or unpriced else ""
    return count(tokens, "token") + priced
