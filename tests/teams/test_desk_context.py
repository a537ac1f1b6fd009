import pytest

from kingpost.teams.desk.forms import unsigned
from kingpost.teams.desk.intents import Clause, Reading

VAGUE = {"aside": 0.3, "fault": 0.1}


@pytest.mark.parametrize(
    ("text", "chances", "background"),
    [
        ("the plums are nearly ripe", VAGUE, True),
        ("can it go with the plums", VAGUE, False),
        ("please mind the plums", VAGUE, False),
        ("李子能不能一起寄", VAGUE, False),
        ("the plums are nearly ripe", {"aside": 0.3, "change": 0.25}, False),
        ("the plums are nearly ripe", {"aside": 0.3, "injury": 0.1, "privacy": 0.1}, False),
        ("the plums are nearly ripe", {}, False),
    ],
)
def test_only_a_statement_that_leans_to_nothing_is_background(text, chances, background):
    reading = Reading(clauses=[Clause(text=text, chances=chances)])
    assert reading.beyond(["where"])
    assert (not reading.less_background(["where"]).clauses) == background


@pytest.mark.parametrize(
    ("name", "line", "dropped"),
    [
        ("Ann Lee", "Head of Injury Claims", True),
        ("王芳", "市中医院 烧伤科", True),
        ("Ann Lee", "PS it burnt my hand", False),
        ("Ann Lee", "Please Cancel", False),
        ("Ann Lee", "New Address: 5 Mill Row", False),
        ("王芳", "请改寄到公司", False),
    ],
)
def test_only_a_post_or_a_firm_is_dropped_from_a_signature(name, line, dropped):
    assert (line not in unsigned(f"Where is it?\n{name}\n{line}", name)) == dropped
