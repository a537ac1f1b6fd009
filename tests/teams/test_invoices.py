import asyncio
import random
import re
from contextlib import suppress
from pathlib import Path

import pypdfium2
import pytest

from kingpost import KingpostError
from kingpost.cli import main
from kingpost.files import read_rows, read_text
from kingpost.teams.invoices.layout import lines_of_text
from kingpost.teams.invoices.opening import read_lines
from kingpost.teams.invoices.reading import Document
from kingpost.teams.invoices.structured import read_xml
from kingpost.teams.invoices.team import build
from kingpost.testing import ScriptedModel
from tests.teams import bills
from tests.teams.pdfs import pdf

LAYOUTS = {
    "Acme\nInvoice # 17\nSub-total 100.00\nTax 8.25% 8.25\nTOTAL DUE: $108.25": (
        "17",
        108.25,
        "USD",
    ),
    "INVOICE\nInvoice No Date Customer\nA-7 2025-01-02 Bob\nTotal\n£1,200": ("A-7", 1200, "GBP"),
    "Invoice INV-2025-03-01\nSubtotal\nVAT\nTotal\n€100,00\n€21,00\n€121,00": (
        "INV-2025-03-01",
        121,
        "EUR",
    ),
    "Invoice no. 5\nSubtotal Tax Total\n$10.00 $1.00 $11.00": ("5", 11, "USD"),
    "Invoice no. 5\nItem Qty Total\nPen 2 $4.00\nTotal (2 items) $4.00": ("5", 4, "USD"),
    "Invoice no. 5\nTotal $500.00\nPaid $200.00\nBalance due $300.00": ("5", 500, "USD"),
    "Invoice no. 5\nSubtotal $90\nTax $10\nDeposit -$40\nAmount due $60": ("5", 100, "USD"),
    "Invoice no. 5\nTotal 100.00\nVAT @ 20% 20.00\nAmount due GBP 120.00": ("5", 120, "GBP"),
    "Invoice no. 5\nSubtotal $100\nDiscount (10%) -$10\nShipping $5\nTax $9\nTotal $104": (
        "5",
        104,
        "USD",
    ),
    "Invoice no. 5\nAll amounts in CAD\nSubtotal $100\nGST $5\nPST $7\nTotal $112": (
        "5",
        112,
        "CAD",
    ),
    "Invoice no. 5\nTotal (EUR) ........ 1 234,50": ("5", 1234.5, "EUR"),
    "Invoice no. 5\nTotal: CHF 1'234.50 (EUR 1,300.00)": ("5", 1234.5, "CHF"),
    "Invoice no. 5\nTotal: $1,234.50 CAD": ("5", 1234.5, "CAD"),
    "Invoice no. 5\nTotal: ¥12,000\nBank: Tokyo": ("5", 12000, "JPY"),
    "Invoice number: X1\nTotal excluding tax $20\nTax $2\nTotal $22\nAmount due $22.00 USD": (
        "X1",
        22,
        "USD",
    ),
    "Invoice ID: X1\nTotal amount due by March 3, 2025: $75.10": ("X1", 75.1, "USD"),
    "Credit note no. C-4\nAgainst invoice no. 5\nTotal $30.00": ("C-4", -30, "USD"),
    "发票号码：００１２３４５６\n合    计 ¥100.00 ¥13.00\n价税合计（小写）¥113.00": (
        "00123456",
        113,
        "CNY",
    ),
    "发票号码:\n开票日期:\n价税合计(大写) (小写)\n25312000000087654321\n2025年01月02日\n"
    "¥9433.96 ¥566.54\n壹万圆零伍角 ¥10000.50": ("25312000000087654321", 10000.5, "CNY"),
    "发票号码:77\n价税合计(大写)(负数)壹佰零陆圆整 (小写)¥-106.00": ("77", -106, "CNY"),
    "账单编号:Z9\n地址:3单元\n合计 3 件\n总计:1,500.00美元": ("Z9", 1500, "USD"),
    "发票号码: 9\n金额: 2,000.00元": ("9", 2000, "CNY"),
    "Invoice\n10115 Berlin\nNo. 6\nTotal €4.00": ("6", 4, "EUR"),
    "Invoice: 9\nAmount: $45.00": ("9", 45, "USD"),
}


def read(text):
    document = Document(lines_of_text(text) if isinstance(text, str) else text)
    return document.row(document.amounts.sums())


@pytest.mark.parametrize(("text", "expected"), LAYOUTS.items())
def test_layouts(text, expected):
    row = read(text)
    assert (row["number"], row["total"], row["currency"]) == expected
    assert bool(row["note"]) != bool(row["confirmed_by"])


@pytest.mark.parametrize(("text", "expected"), bills.CONFIRMED.items(), ids=lambda x: str(x[:12]))
def test_a_page_is_read_by_where_its_words_stand(tmp_path, text, expected):
    (file := tmp_path / "a.pdf").write_bytes(pdf(text))
    row = read(read_lines(file)[0])
    assert tuple(row[k] for k in ("number", "date", "seller", "currency", "total")) == expected
    assert row["note"] == "" and row["confirmed_by"]
    assert row["seller_guessed"] != any(w in text for w in ("Sold by", "Sprzedawca", "名称："))


@pytest.mark.parametrize(("text", "expected"), bills.NOTED.items())
def test_a_total_that_nothing_confirms_has_a_note(text, expected):
    row = read(text)
    assert row["total"] == expected[0] and expected[1] in row["note"]


def test_no_misprint_gives_a_wrong_total_without_a_note():
    chance = random.Random(2)
    for text, (*_, total) in list(bills.CONFIRMED.items()) * 20:
        at = chance.choice([m.start() for m in re.finditer(r"\d(?=\d*[.,]\d\d\b)", text)])
        with suppress(KingpostError):
            row = read(f"{text[:at]}{(int(text[at]) + chance.randint(1, 9)) % 10}{text[at + 1 :]}")
            assert row["total"] == total or row["note"], (text, at)


@pytest.mark.parametrize(("text", "kind"), bills.NOT_COUNTED.items())
def test_other_kinds_of_document_are_not_counted(text, kind):
    with pytest.raises(KingpostError, match=f"It is a {kind}"):
        read(text)


@pytest.mark.parametrize(
    ("content", "total"),
    [
        (bills.CII.format(code=380).encode(), 119),
        (bills.CII.format(code=381).encode("utf-8-sig"), -119),
        (bills.CII.format(code=389).encode(), 119),
        (bills.ZUGFERD_1.format(code=380).encode(), 119),
        (bills.UBL.format(root="Invoice").encode("utf-16"), 119),
        (bills.UBL.format(root="CreditNote").encode(), -119),
        (bills.CHINESE.encode("gbk"), 119),
    ],
    ids=range(7),
)
def test_e_invoices(tmp_path, content, total):
    (file := tmp_path / "a.xml").write_bytes(content)
    row = read_xml(read_text(file))
    assert (row["number"], row["date"], row["total"], row["note"]) == (
        "X-1",
        "2025-03-04",
        total,
        "",
    )
    assert abs(row["tax"]) == 19 and row["seller"] in ("Föhr GmbH", "白鹭示例食品有限公司")


async def test_xml_comes_before_text_and_is_not_trusted_with_entities(db, tmp_path):
    (folder := tmp_path / "bills").mkdir()
    page = "Nordbank AG\nInvoice no. X-1\nDate: 2025-03-04\nTotal €119.00"
    files = {
        "both.pdf": pdf("Anlage", bills.CII.format(code=380).encode()),
        "a.pdf": pdf(page, b"<cut"),
        "pro forma.pdf": pdf(page, bills.CII.format(code=325).encode()),
        "dtd.xml": b'<!DOCTYPE Invoice [<!ENTITY a "1">]><Invoice><ID>&a;</ID></Invoice>',
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    async with build(db=db, folder=folder) as team:
        output = (await team.run("go")).output
    assert [(r["file"], r["read_from"]) for r in output["invoices"]] == [("both.pdf", "xml")]
    assert [row["file"] for row in output["duplicates"]] == ["a.pdf"]
    dtd, pro_forma = (row["reason"] for row in output["unreadable"])
    assert "DTD" in dtd and "pro forma" in pro_forma
    out, key = str(tmp_path / "again.csv"), Path(output["file"]).stem
    command = ["records", "invoices/tables", key, "--field", "rows", "--out", out, "--db", db]
    assert await asyncio.to_thread(main, command) == 0
    assert Path(out).read_bytes() == Path(output["file"]).read_bytes()


def test_a_crooked_scan_is_read(tmp_path):
    pytest.importorskip("rapidocr")
    text = "Invoice no. 77\nSubtotal\t$200.00\nTax\t$16.00\nTotal\t$216.00"
    page = pypdfium2.PdfDocument(pdf(text))[0].render(scale=1.5).to_pil()
    page.crop((0, 0, 1263, 300)).rotate(1.5, fillcolor="white").save(tmp_path / "a.pdf")
    lines, source = read_lines(tmp_path / "a.pdf")
    row = read(lines)
    assert (source, row["number"], row["total"], row["note"]) == ("ocr", "77", 216, "")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Invoice no. 1\nSubtotal $5.00", "No total"),
        ("Invoice no. 1\nTotal 1.234", "could be"),
        ("Invoice no. 1\nTotal $5\nInvoice no. 2\nTotal $5", "several invoices"),
        ("Quotation\nWe invoice on delivery.\nTotal $5", "not counted"),
        ("Shopping list\nTotal $5", "does not say"),
        ("发票号码:1\n价税合计(大写)壹佰圆整 (小写)¥900.00", "do not agree"),
    ],
)
def test_what_is_unclear_is_refused(text, why):
    with pytest.raises(KingpostError, match=why):
        read(text)


def test_shuffled_and_cut_text_is_read_or_refused():
    chance, words = random.Random(1), " ".join(LAYOUTS).replace("\n", " \n ").split(" ")
    for _ in range(500):
        text = " ".join(word[: chance.randint(1, 20)] for word in chance.sample(words, 15))
        try:
            assert isinstance(read(f"Invoice\n{text}")["total"], float)
        except KingpostError as error:
            assert str(error)


async def test_the_samples_make_one_table_that_replays(db):
    async with build(db=db) as team:
        run = await team.run("Put these invoices in one table")
        assert (await team.replay(run.id)).output == run.output
    assert run.output["totals"] == {"CNY": 9836, "EUR": 2499, "USD": 1612.8}
    assert [row["total"] for row in run.output["invoices"]] == [8480, 1356, 2499, 1350, 262.8]
    assert "do not make the total" in run.output["invoices"][-1]["note"]
    assert len(list(read_rows(run.output["file"]))) == 7


async def test_every_file_is_counted_once_or_listed(db, tmp_path):
    (folder := tmp_path / "bills" / "march").mkdir(parents=True)
    one = "Acme\nInvoice no. 1\nPens $10.00\nTotal $10.00"
    files = {
        "a.pdf": pdf(one),
        "a (1).txt": one.encode("utf-16"),
        "resent.txt": f"{one}\nPlease pay soon".encode(),
        "other seller.txt": one.replace("Acme", "Birch").encode(),
        "revised.txt": one.replace("10.00", "12.00").encode(),
        "发票.txt": "发票号码：1\n价税合计：伍圆整 5元".encode("gbk"),
        "no currency.txt": b"Invoice no. 8\nTotal 99.00",
        "cut.pdf": pdf(one)[:200],
        "photo.jpg": b"\xff\xd8\xff",
        "empty.txt": b"",
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    (tmp_path / "private.txt").write_text(one)
    (folder / "link.txt").symlink_to(tmp_path / "private.txt")
    async with build(db=db, folder=folder.parent, out=str(tmp_path / "all.xlsx")) as team:
        output = (await team.run("Tabulate the invoices in march")).output
        outside = await team.run({"folder": ".."})
        mistyped = await team.run("Tabulate ./april")
    assert output["totals"] == {"CNY": 5, "USD": 32}
    assert {(d["file"], d["of"], d["same"]) for d in output["duplicates"]} == {
        ("a (1).txt", "a.pdf", "content"),
        ("resent.txt", "a.pdf", "number"),
    }
    assert [r["file"] for r in output["unreadable"]] == [
        "cut.pdf",
        "empty.txt",
        "link.txt",
        "photo.jpg",
    ]
    noted = {row["file"] for row in output["invoices"] if row["note"]}
    assert noted == {"a.pdf", "revised.txt", "no currency.txt"}
    assert len(list(read_rows(tmp_path / "all.xlsx"))) == len(files) + 1
    assert "outside" in outside.reason and "no folder" in mistyped.reason


async def test_a_model_sees_one_invoice_and_its_total_has_to_stand_in_it(db, tmp_path):
    (folder := tmp_path / "bills").mkdir()
    (folder / "a.txt").write_text("Invoice no. 1\nKindly remit $70.00")
    (folder / "b.txt").write_text("Invoice no. 2\nTwo hours at $40.00")
    (folder / "c.txt").write_text("Invoice no. 3\nInk $5.00\nTotal $5.00")
    model = ScriptedModel(lambda messages: {"total": 70 if "Kindly" in str(messages) else 80})
    async with build(db=db, folder=folder, model=model) as team:
        output = (await team.run("go")).output
    assert [(r["total"], r["note"]) for r in output["invoices"]] == [
        (70, "A model chose the total."),
        (5, ""),
    ]
    assert [row["file"] for row in output["unreadable"]] == ["b.txt"]
    assert all(str(request.messages).count("Invoice no.") == 1 for request in model.requests)


async def test_the_table_of_an_earlier_run_is_not_taken_for_an_invoice(db, tmp_path):
    (folder := tmp_path / "invoices").mkdir()
    (folder / "a.txt").write_text("Invoice no. 3\nTotal $5.00")
    async with build(db=db, folder=folder) as team:
        first, second = [(await team.run("go")).output for _ in range(2)]
    assert first["file"].startswith(str(folder)) and second == first


async def test_a_mistyped_folder_does_not_become_the_samples(db):
    async with build(db=db) as team:
        run = await team.run("Total the invoices in bills/marhc.")
    assert run.status == "failed" and "no folder" in run.reason and "marhc" in run.reason


async def test_a_table_that_cannot_be_written_is_refused_before_any_invoice_is_read(db):
    async with build(db=db, out="table.doc") as team:
        run = await team.run("go")
    assert (run.status, dict(run.results)) == ("failed", {}) and ".xlsx" in run.reason
