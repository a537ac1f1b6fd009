import pytest

from kingpost.core.json_schema import validator_of

DRAFT_7 = "http://json-schema.org/draft-07/schema#"
LETTERS = {"patternProperties": {r"^\p{L}+$": {"type": "integer"}}, "additionalProperties": False}


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"$schema": DRAFT_7, "items": [{"type": "number"}, {"type": "string"}]}, [1, "a"], [1, 2]),
        ({"prefixItems": [{"type": "number"}]}, [1, "a"], ["a"]),
        ({"pattern": r"^\p{L}+$"}, "张三", "a1"),
        ({"pattern": r"^(?<year>\d{4})$"}, "2027", "２０２７"),
        ({"pattern": r"^\d+$"}, "12", "12\n"),
        ({"pattern": r"^(?P<n>a)\-b$"}, "a-b", "ab"),
        (LETTERS, {"价": 1}, {"价": "1"}),
        (LETTERS, {}, {"a1": 1}),
        ({"$schema": DRAFT_7, "pattern": r"^\p{L}$", "items": {"$ref": "#"}}, ["é"], ["1"]),
    ],
)
def test_a_schema_is_read_in_its_own_draft_with_ecma_patterns(schema, good, bad):
    validator = validator_of(schema, ecma=True)
    assert validator.is_valid(good) and not validator.is_valid(bad)


def test_a_python_tools_pattern_keeps_its_meaning():
    assert validator_of({"pattern": r"^\w+$"}, ecma=False).is_valid("张三")
