from decimal import Decimal

import pytest

from kingpost.checks.arguments import amounts, targets


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"order_id": "#a-1001"}, {"order_id": "A1001"}),
        ({"order_id": "Order A1001"}, {"order_id": "Ａ１００１"}),
        ({"order": 1001}, {"order": "1001"}),
        ({"order": 1001.0}, {"order": "#01001"}),
        ({"订单号": "SO 77"}, {"订单号": "so77"}),
        ({"to": "Ann <ANN@example.com>"}, {"to": ["ann@example.com"]}),
        ({"to": "a@example.com, b@example.com"}, {"to": ["b@example.com", "a@example.com"]}),
        ({"account": "alice", "reason": "late"}, {"account": "Alice", "reason": "broken"}),
        ({"x": "KW-48210", "why": "late"}, {"x": "kw48210", "why": "broken"}),
        ({"who": "alice", "note": "a"}, {"who": "ALICE", "note": "b"}),
        ({"lines": [{"sku": "a"}, {"sku": "b"}]}, {"lines": [{"sku": "B"}, {"sku": "A"}]}),
        ({"prices": {"SKU-1001": 5}}, {"prices": {"sku1001": 6}}),
    ],
)
def test_other_spellings_are_the_same_target(one, other):
    assert targets(one) == targets(other) != {}


@pytest.mark.parametrize("key", ["order_id", "order", "to", "sku", "account", "订单号", "who"])
def test_ids_without_digits_tell_targets_apart(key):
    assert targets({key: "alpha", "value": 5}) != targets({key: "beta", "value": 5})


@pytest.mark.parametrize(
    ("args", "found"),
    [
        ({"order": 1001, "amount": "499.5"}, {"amount": "499.5"}),
        ({"id": 7, "amount": {"cents": 499}}, {"amount.cents": "499"}),
        ({"account": "12345", "value": 20, "notify": True}, {"value": "20"}),
        ({"订单号": "1001", "金额": "1,250.00"}, {"金额": "1250"}),
        ({"sku": "A", "to": 19.99}, {"to": "19.99"}),
        ({"sku": "A", "quantity": 2, "priority": 3, "year": 2026}, {"quantity": "2"}),
        ({"ref": "A", "sum": "$20", "note": "20"}, {"sum": "20"}),
        ({"prices": {"SKU-1002": 6, "SKU-1001": 5}}, {"prices[0]": "5", "prices[1]": "6"}),
    ],
)
def test_amounts_are_found_whatever_their_type_or_name(args, found):
    assert amounts(args) == {path: Decimal(text) for path, text in found.items()}
    assert not any(path in targets(args) for path in found if "[" not in path)
