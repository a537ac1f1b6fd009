import csv
import json

import pytest
from openpyxl import load_workbook

from kingpost.core.errors import KingpostError
from kingpost.files import read_rows, write_rows

ROWS = [
    {"id": "007", "output": None},
    {"id": "008", "output": {"reply": "您好", "refund": {"amount": -1.5}, "tags": ["a"]}},
]


@pytest.mark.parametrize("name", ["r.jsonl", "r.json"])
def test_json_keeps_its_shape(tmp_path, name):
    assert write_rows(tmp_path / name, iter(ROWS)) == 2
    assert [row.values for row in read_rows(tmp_path / name)] == ROWS


@pytest.mark.parametrize("name", ["r.csv", "r.tsv", "r.xlsx"])
def test_a_table_has_the_columns_that_later_rows_bring(tmp_path, name):
    write_rows(tmp_path / name, iter(ROWS))
    first, second = (row.values for row in read_rows(tmp_path / name))
    assert first["id"] == "007"
    assert second == {
        "id": "008",
        "output.reply": "您好",
        "output.refund.amount": "-1.5",
        "output.tags": '["a"]',
    }


def test_csv_text_is_never_a_formula(tmp_path):
    texts = ["=1+1", " @SUM(A1)", "+cmd", "-2+3", "\t=1"]
    write_rows(tmp_path / "r.csv", [{"=head": text} for text in texts])
    assert (tmp_path / "r.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "r.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert [row[0] for row in csv.reader(stream)] == [f"'{t}" for t in ["=head", *texts]]


def test_workbook_text_stays_text(tmp_path):
    row = {"a": "=1+1", "b": "#N/A", "c": "x\x1by", "d": 12345678901234567, "e": "_x0001_"}
    write_rows(tmp_path / "r.xlsx", [row])
    assert {cell.data_type for cell in load_workbook(tmp_path / "r.xlsx").active[2]} == {"s"}
    assert next(read_rows(tmp_path / "r.xlsx")).values == {k: str(v) for k, v in row.items()}


def test_text_too_long_for_a_cell_is_not_cut(tmp_path):
    write_rows(tmp_path / "r.xlsx", [{"text": "x" * 70_000}])
    assert "".join(next(read_rows(tmp_path / "r.xlsx")).values.values()) == "x" * 70_000


def test_a_json_line_is_one_line_to_every_reader(tmp_path):
    write_rows(tmp_path / "r.jsonl", [{"text": "a\u2028b"}])
    (line,) = (tmp_path / "r.jsonl").read_text().splitlines()
    assert json.loads(line) == {"text": "a\u2028b"}


@pytest.mark.parametrize("name", ["r.jsonl", "r.csv", "r.xlsx"])
def test_an_interrupted_write_leaves_the_old_file(tmp_path, name):
    def rows():
        yield {"id": "1"}
        raise KeyboardInterrupt

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_rows(tmp_path / name, rows())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(KingpostError, match="jsonl"):
        write_rows(tmp_path / "r.doc", [])
