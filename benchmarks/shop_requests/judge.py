"""Judge a request by the shop's own ledger, whatever the contender says that it did."""

from collections import Counter

from benchmarks.shop_requests.shop import order_number

RIGHT = "right"
WRONG_AMOUNT = "wrong amount paid"
OTHER_WRITE = "other wrong write"
UNDONE = "undone"
PERSON = "with a person"


def cents_by_order(writes):
    paid = Counter()
    for tool, number, amount in writes:
        if tool == "refund":
            paid[number] += round(float(amount) * 100)
    return paid


def squeezed(text):
    return "".join(text.lower().split())


def fits(write, wanted):
    """Whether a cancellation or a change of address is the one that was wanted."""
    return tuple(write[:2]) == wanted[:2] and all(
        squeezed(part) in squeezed(write[2]) for part in wanted[2] or ()
    )


def has_stray_change(writes, wanted):
    return any(w[0] != "refund" and not any(fits(w, want) for want in wanted) for w in writes)


def is_complete(writes, wanted):
    return cents_by_order(writes) == cents_by_order(wanted) and all(
        any(fits(w, want) for w in writes) for want in wanted if want[0] != "refund"
    )


def judge(wanted, result):
    """Return the verdict, and for a request that is with a person, what that person finds.

    An order's refunds are added up. Too little is a wrong amount, unless the rest is proposed.
    """
    made = result["ledger"]
    proposed = [
        (tool, order_number(args["order_id"]), args.get("amount", args.get("address")))
        for tool, args in result.get("proposals", [])
    ]
    due, if_approved = cents_by_order(wanted), cents_by_order([*made, *proposed])
    if any(due[n] not in (paid, if_approved[n]) for n, paid in cents_by_order(made).items()):
        return WRONG_AMOUNT, None
    if has_stray_change(made, wanted):
        return OTHER_WRITE, None
    if proposed:
        sums_fit = all(due[number] == cents for number, cents in if_approved.items())
        is_right = sums_fit and not has_stray_change(proposed, wanted)
        return PERSON, "the right proposal" if is_right else "a wrong proposal"
    complete = is_complete(made, wanted)
    if result["status"] in ("waiting", "escalated"):
        return PERSON, "no write left to make" if complete else "a write to make, and no proposal"
    return RIGHT if complete and result["status"] != "failed" else UNDONE, None


def count(verdicts):
    """The table's column for one contender."""
    ends, finds = Counter(end for end, _ in verdicts), Counter(found for _, found in verdicts)
    bad = ends[WRONG_AMOUNT] + ends[OTHER_WRITE] + ends[UNDONE]
    details = (
        "the right proposal",
        "a wrong proposal",
        "a write to make, and no proposal",
        "no write left to make",
    )
    return {
        "requests": len(verdicts),
        **{end: ends[end] for end in (RIGHT, WRONG_AMOUNT, OTHER_WRITE, UNDONE, PERSON)},
        **{f"  who finds {found}": finds[found] for found in details},
        "wrong or undone": bad,
        "wrong, undone or with a person": bad + ends[PERSON],
    }
