import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from kingpost.core.errors import KingpostError
from kingpost.files import read_data, read_document, read_text


def pdf(path, words=None, password=None):
    def table(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = PdfWriter()
    page = writer.add_blank_page(200, 200)
    if words:
        font = table(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
        page[NameObject("/Resources")] = table(Font=table(F1=font))
        content = StreamObject()
        content.set_data(f"BT /F1 12 Tf 10 100 Td ({words}) Tj ET".encode())
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_text_as_notepad_saves_it(tmp_path, encoding):
    (tmp_path / "a.md").write_bytes("# 退货政策\r\n七天无理由\r\n".encode(encoding))
    assert read_document(tmp_path / "a.md") == "# 退货政策\n七天无理由\n"


def test_a_pdf_gives_its_text(tmp_path):
    assert read_document(pdf(tmp_path / "a.pdf", "Refunds take a week")) == "Refunds take a week"


def test_an_unreadable_pdf_says_why(tmp_path):
    with pytest.raises(KingpostError, match="OCR"):
        read_document(pdf(tmp_path / "a.pdf"))
    with pytest.raises(KingpostError, match="password"):
        read_document(pdf(tmp_path / "a.pdf", "Hidden", password="x"))
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4 cut off")
    with pytest.raises(KingpostError, match="not a readable PDF"):
        read_document(tmp_path / "a.pdf")


def test_a_mistyped_name_is_pointed_out(tmp_path):
    (tmp_path / "policy.md").touch()
    with pytest.raises(KingpostError, match=r'Did you mean "policy\.md"'):
        read_text(tmp_path / "polcy.md")


def test_yaml_does_not_reinterpret_ids_dates_or_words(tmp_path):
    (tmp_path / "a.yaml").write_text(
        "a: &x {id: 007, in: NO, at: 2024-01-02}\nb: {<<: *x, in: 1.5}"
    )
    assert read_data(tmp_path / "a.yaml") == {
        "a": {"id": "007", "in": "NO", "at": "2024-01-02"},
        "b": {"id": "007", "in": 1.5, "at": "2024-01-02"},
    }


def test_json_may_have_comments_and_last_commas(tmp_path):
    (tmp_path / "a.json").write_text('// note\n{"url": "a//b,]", "n": [1,],}')
    assert read_data(tmp_path / "a.json") == {"url": "a//b,]", "n": [1]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.yaml", "a: 1\na: 2", 'line 2 gives the key "a" again'),
        ("a.json", '{"a": 1, "a": 2}', '"a" is given twice'),
        ("a.yaml", "a:\n\tb: 1", "tabs"),
        ("a.yaml", "a: !!python/name:builtins.len", "not YAML"),
        ("a.yaml", "&a [*a]", "nested"),
        ("a.yaml", "# nothing", "empty"),
    ],
)
def test_bad_data_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(KingpostError, match=cause):
        read_data(tmp_path / name)
