import pytest

from kingpost.core.fingerprint import fingerprint

PROGRAM = """
CALLS = 0

class Shop:
    def price(self):
        return 10

shop = Shop()

def helper(kind):
    return kind in {"a", "b"}

def unused():
    return 1

async def work(ctx):
    return [helper(kind) for kind in ctx.input], shop.price(), CALLS
"""


def of(source):
    names = {"__name__": "program"}
    exec(source, names)
    return fingerprint([names["work"]])


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ("ctx.input", "ctx.item", True),
        ('"b"', '"c"', True),
        ("return 10", "return 20", True),
        ("return 1\n", "return 2\n", False),
        ("CALLS = 0", "# A comment.\n\nCALLS = 5", False),
    ],
)
def test_only_code_that_a_worker_reaches_counts(old, new, differs):
    assert (of(PROGRAM) != of(PROGRAM.replace(old, new))) == differs
