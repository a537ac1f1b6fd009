"""Makes small PDFs of text, in English or Chinese."""

from io import BytesIO

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    StreamObject,
    TextStringObject,
)


def _dict(**entries):
    named = {k: NameObject(f"/{v}") if type(v) is str else v for k, v in entries.items()}
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in named.items()})


def pdf(text, attached=None):
    """Cells after a tab align right, and are drawn last, as a form's values often are."""
    polish = ArrayObject([NumberObject(1), NameObject("/lslash")])
    latin = _dict(BaseEncoding="WinAnsiEncoding", Differences=polish)
    font = _dict(Type="Font", Subtype="Type1", BaseFont="Courier", Encoding=latin)
    encoding, text = "cp1252", text.replace("ł", "\1")
    if text.encode(encoding, "ignore").decode(encoding) != text:
        system = _dict(
            Registry=TextStringObject("Adobe"),
            Ordering=TextStringObject("GB1"),
            Supplement=NumberObject(2),
        )
        about = _dict(Type="FontDescriptor", FontName="STSong-Light", Flags=NumberObject(6))
        song = _dict(
            Type="Font",
            Subtype="CIDFontType0",
            BaseFont="STSong-Light",
            CIDSystemInfo=system,
            FontDescriptor=about,
        )
        font = _dict(
            Type="Font",
            Subtype="Type0",
            BaseFont="STSong-Light",
            Encoding="UniGB-UTF16-H",
            DescendantFonts=ArrayObject([song]),
        )
        encoding = "utf-16-be"
    writer = PdfWriter()
    page = writer.add_blank_page(842, 842)
    drawn = []
    for n, line in enumerate(text.splitlines()):
        for place, cell in enumerate(cells := line.split("\t")):
            width = len(cell) * (6.6 if encoding == "cp1252" else 11)
            x = 800 - 150 * (len(cells) - 1 - place) - width if place else 20
            shown = f"<{cell.encode(encoding).hex()}> Tj"
            drawn.append((place, f"BT /F1 11 Tf {x} {790 - 18 * n} Td {shown} ET"))
    stream = StreamObject()
    stream.set_data("\n".join(command for _, command in sorted(drawn)).encode())
    if attached:
        writer.add_attachment("factur-x.xml", attached)
    page[NameObject("/Resources")] = _dict(Font=_dict(F1=font))
    page.replace_contents(stream)
    writer.write(out := BytesIO())
    return out.getvalue()
