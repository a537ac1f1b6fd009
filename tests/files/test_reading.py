import csv
import json
import random
import tracemalloc
from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook
from openpyxl.xml.constants import SHARED_STRINGS

from kingpost import files
from kingpost.core.errors import KingpostError

CLEAN = 'id,text,order_id\n001,"Where is it, please?",A1\n002,我要退款，杯子碎了,A2\n'
WANTED = [
    {"id": "001", "text": "Where is it, please?", "order_id": "A1"},
    {"id": "002", "text": "我要退款，杯子碎了", "order_id": "A2"},
]


def read(path, **options):
    columns = files.usual("id", "text", "order_id", "customer")
    return list(files.read_rows(path, columns=columns, required=["text"], **options))


def values(path, **options):
    rows = read(path, **options)
    assert [row.problem for row in rows if row.problem] == []
    return [row.values for row in rows]


@pytest.fixture
def save(tmp_path):
    def save(content, name="t.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    def workbook(formats=None, **sheets):
        book = Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        for cell, code in (formats or {}).items():
            sheet[cell].number_format = code
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return workbook


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_each_of_excels_encodings_reads_the_same(save, encoding):
    assert values(save(CLEAN, encoding=encoding)) == WANTED


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("big5", "包裹還在路上嗎？我等了兩個星期。"),
        ("cp932", "荷物はいつ届きますか。"),
        ("cp949", "배송이 언제 시작되나요?"),
        ("cp1251", "Когда придёт моя посылка?"),
        ("cp1250", "Przesyłka jeszcze nie dotarła"),
    ],
)
def test_a_legacy_encoding_is_read(save, encoding, text):
    assert values(save(f"id,text\n1,{text}\n", encoding=encoding)) == [{"id": "1", "text": text}]


@pytest.mark.parametrize(
    ("name", "content"), [("t.csv", "text\n杨磊\n"), ("t.json", '[{"text": "杨磊"}]')]
)
def test_an_encoding_that_is_named_is_not_guessed(save, name, content):
    path = save(content, name, "gbk")
    assert values(path, encoding="gbk") == [{"text": "杨磊"}]
    with pytest.raises(KingpostError, match='"gkb" is no text encoding'):
        values(path, encoding="gkb")


def test_windows_apostrophes_are_not_taken_for_chinese(save):
    path = save("text\nI don’t like the café\n", encoding="cp1252")
    assert values(path) == [{"text": "I don’t like the café"}]


def test_chinese_after_a_long_stretch_of_ascii(save):
    path = save("id,text\n" + f"1,{'a' * 200}\n" * 1000 + "2,快递到哪了\n", encoding="gbk")
    assert values(path)[-1]["text"] == "快递到哪了"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",\n"),
        "Tickets, March\n\n" + CLEAN,
        "Customer,ACME\nDescription,Weekly export\n" + CLEAN,
        "Details,,Order\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
        "sep=,\n" + CLEAN,
        CLEAN + "id,text,order_id\n",
        CLEAN.replace("id,text,order_id", "Ticket ID, MESSAGE ,Order No."),
        CLEAN.replace("id,text,order_id", "工单号,问题描述,订单号"),
        "id;text;order_id\n001;Where is it, please?;A1\n002;我要退款，杯子碎了;A2",
        "id\ttext\torder_id\n001\tWhere is it, please?\tA1\n002\t我要退款，杯子碎了\tA2",
    ],
)
def test_untidy_files_read_as_the_clean_one(save, content):
    assert values(save(content)) == WANTED


def test_commas_in_a_file_of_one_column_are_text(save):
    path = save("text\nHello, where is it?\nLate, again\n")
    assert values(path) == [{"text": "Hello, where is it?"}, {"text": "Late, again"}]


def test_a_title_is_skipped_even_when_no_column_is_known(save):
    rows = files.read_rows(save("Stock list\nsku,left\nA,1\nB,2\n"))
    assert [row.values for row in rows] == [{"sku": "A", "left": "1"}, {"sku": "B", "left": "2"}]


def test_two_columns_that_could_be_the_text_are_reported_and_one_can_be_named(save):
    path = save("Message,Description\na,b\n")
    with pytest.raises(KingpostError, match='"Message" and "Description"'):
        read(path)
    assert values(path, rename={"text": "description"}) == [{"Message": "a", "text": "b"}]


def test_no_column_is_lost_to_another_of_its_name(save):
    (row,) = values(save("text,note,note,Words\na,b,c,d\n"), rename={"text": "Words"})
    assert row["text"] == "d"
    assert sorted(row.values()) == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('2,"never closed,A2', "quote"),
        ("2,too,many,cells", "4 cells"),
        ("2", "only 1"),
        ("2," + "x" * 1_000_001 + ",A2", "longer than"),
    ],
    ids=["quote", "wide", "narrow", "long"],
)
def test_a_bad_row_costs_only_itself(save, bad, cause):
    rows = read(save(f'id,text,order_id\n1,a,A1\n{bad}\n3,c,A3\n4,"d, e",A4\n'))
    assert [row.line for row in rows] == [2, 3, 4, 5]
    assert cause in rows[1].problem
    assert [row.values["text"] for row in rows if not row.problem] == ["a", "c", "d, e"]


def test_quotes_typed_by_hand_are_kept(save):
    assert values(save('id\ttext\n1\t"Fast" delivery?\n'))[0]["text"] == '"Fast" delivery?'


def test_a_totals_row_is_not_a_record(save):
    assert "totals" in read(save("id,text,amount\n1,a,5\nTotal,,5\n"))[-1].problem


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "t.csv", "empty"),
        ("a,b\n1,2\n", "t.csv", 'no "text" column'),
        ('{"a": 1}\n{"a": 2}\n', "t.jsonl", 'no "text" column'),
        (b"PK\x03\x04broken", "t.xlsx", "not a readable Excel"),
        (b"\xd0\xcf\x11\xe0", "t.xls", "old .xls"),
        ('[{"text": "a"},\n{"text": ', "t.json", "line 2"),
        ("[" * 100_000, "t.json", "nested"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_cause(save, content, name, cause):
    with pytest.raises(KingpostError, match=cause):
        read(save(content, name))


@pytest.mark.parametrize("name", ["t.json", "t.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(WANTED),
        json.dumps(WANTED, indent=2),
        json.dumps({"count": 2, "tickets": WANTED}, indent=2),
        "\n\n".join(map(json.dumps, WANTED)),
        "// export\n" + json.dumps(WANTED)[:-1] + ",]",
    ],
)
def test_json_in_any_layout(save, name, content):
    assert values(save(content, name)) == WANTED


def test_bad_json_lines_cost_only_themselves(save):
    lines = [
        '{"text": "a',
        '{"text": "b"}',
        '{"text": "c", "text": "d"}',
        '{"text": "\\ud800"}',
        "7",
    ]
    rows = read(save("\n".join([*lines, '{"Message": "e"}']), "t.jsonl"))
    assert [row.line for row in rows if row.problem] == [1, 3, 4, 5]
    assert [row.values["text"] for row in rows if not row.problem] == ["b", "e"]


def test_workbook_cells_read_as_they_are_shown(workbook):
    path = workbook(
        {"B4": "00000"},
        Notes=[["Notes"], ["Exported on Monday"]],
        Data=[
            ["Tickets"],
            [],
            [None, "ID", "Text", "when", "sum"],
            [None, 42, "=A1", datetime(2024, 1, 2), 0.1 + 0.2],
        ],
    )
    assert values(path) == [{"id": "00042", "text": "=A1", "when": "2024-01-02", "sum": "0.3"}]


def test_two_sheets_of_tickets_are_reported_and_one_can_be_named(workbook):
    path = workbook(May=[["id", "text"], [1, "a"]], June=[["id", "text"], [2, "b"]])
    with pytest.raises(KingpostError, match='"May" and "June"'):
        read(path)
    assert values(path, sheet="june") == [{"id": "2", "text": "b"}]


@pytest.mark.parametrize("separator", ",;\t|")
def test_whatever_a_csv_writer_writes_is_read_back(tmp_path, separator):
    dice = random.Random(separator)
    for _ in range(30):
        rows = [
            {"id": f"{n:03}", "text": "x" + "".join(dice.choices('a退 ,;|\t"\n', k=12)) + "x"}
            for n in range(dice.randint(1, 8))
        ]
        with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as out:
            writer = csv.DictWriter(out, ["id", "text"], delimiter=separator)
            writer.writeheader()
            writer.writerows(rows)
        assert values(tmp_path / "t.csv") == rows


@pytest.fixture
def as_excel_saves(workbook, tmp_path):
    """Unlike openpyxl, Excel keeps texts in a table of their own, and formulas' results."""

    def save(texts, rows):
        space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
        table = "".join(f"<si><t>{text}</t></si>" for text in texts)
        cells = "".join(f'<row ht="30" customHeight="1">{row}</row>' for row in rows)
        own = {
            "xl/sharedStrings.xml": f"<sst {space}>{table}</sst>",
            "xl/worksheets/sheet1.xml": f"<worksheet {space}><sheetData>{cells}</sheetData>"
            "</worksheet>",
        }
        path = tmp_path / "excel.xlsx"
        with ZipFile(workbook(Data=[])) as empty, ZipFile(path, "w", ZIP_DEFLATED) as saved:
            part = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/>'
            kinds = empty.read("[Content_Types].xml").decode()
            own["[Content_Types].xml"] = kinds.replace("</Types>", f"{part}</Types>")
            for name in {*empty.namelist(), *own}:
                saved.writestr(name, own.get(name) or empty.read(name))
        return path

    return save


def shared(number):
    return f'<c t="s"><v>{number}</v></c>'


def test_excels_own_texts_and_formulas_read_as_they_are_shown(as_excel_saves):
    results = '<c><f>1+1</f><v>2</v></c><c t="str"><f>""</f><v></v></c><c><f>A1</f></c>'
    texts = ["text", "sum", "blank", "never", "退款_x000D_ _x005F_x000D_"]
    path = as_excel_saves(texts, ["".join(map(shared, range(4))), shared(4) + results])
    assert values(path) == [{"text": "退款\r _x000D_", "sum": "2", "blank": "", "never": "=A1"}]


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl", "t.xlsx"])
def test_memory_does_not_grow_with_the_file(tmp_path, as_excel_saves, name):
    def peak(count):
        path, texts = tmp_path / name, [f"{n} {'word ' * 200}" for n in range(count)]
        if path.suffix == ".xlsx":
            path = as_excel_saves(["text", *texts], map(shared, range(count + 1)))
        else:
            files.write_rows(path, ({"text": text} for text in texts))
        tracemalloc.start()
        try:
            assert sum(1 for _ in files.read_rows(path)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # the imports
    assert peak(2500) - peak(500) < 500_000  # the texts come to 2,000,000 bytes
