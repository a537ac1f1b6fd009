"""The inbox in a real Chromium, on a phone's screen: double taps, and a backlog by keyboard.

    python -m benchmarks.console [TAPS] [BACKLOG] [CLOSED]

It exits with 1 if a pair of taps decides other than one card, or if any text is lost.
"""

import asyncio
import sys
import tempfile
from collections import Counter

from tests.server.browser import PHONE, chromium, signed_in
from tests.server.helpdesk import helpdesk
from tests.server.serving import serving
from tests.server.trials import double_taps, work_through
from tests.shop import Bank


async def main(taps: int = 100, backlog: int = 500, closed: int = 20) -> bool:
    gaps, bank = [0.05 + 0.95 * n / max(taps - 1, 1) for n in range(taps)], Bank()
    with tempfile.TemporaryDirectory() as folder:
        async with chromium() as browser:
            async with (
                serving(helpdesk(bank, db=f"{folder}/taps.db")) as site,
                signed_in(browser, site, **PHONE) as page,
            ):
                decided, seen = zip(*await double_taps(site, page, bank, gaps), strict=True)
            print(f"{taps} double taps, {min(seen) * 1000:.0f} to {max(seen) * 1000:.0f} ms apart")
            print(f"Cards decided by each: {dict(Counter(decided))}. Refunds: {len(bank.refunds)}")
            async with (
                serving(helpdesk(Bank(), db=f"{folder}/backlog.db")) as site,
                signed_in(browser, site, **PHONE) as page,
            ):
                first, kept, draft, reloads = await work_through(site, page, backlog, closed)
    print(f"First of {backlog}: {first}. Closed with the reply as typed: {kept} of {closed}")
    print(f"Reloads: {reloads}. The draft on the first, afterwards: {draft!r}")
    whole = (first, kept, reloads) == ("T-urgent", closed, 0) and draft.endswith("Half a thought")
    return whole and set(decided) == {1} and len(bank.refunds) == taps


if __name__ == "__main__":
    sys.exit(not asyncio.run(main(*map(int, sys.argv[1:]))))
