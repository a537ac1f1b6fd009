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


def pdf(text):
    font = _dict(Type="Font", Subtype="Type1", BaseFont="Helvetica", Encoding="WinAnsiEncoding")
    encoding = "cp1252"
    if any(character >= "\u3400" for character in text):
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
    page = writer.add_blank_page(595, 842)
    lines = "".join(f"<{line.encode(encoding).hex()}> Tj T*\n" for line in text.splitlines())
    stream = StreamObject()
    stream.set_data(f"BT /F1 11 Tf 18 TL 50 790 Td\n{lines}ET".encode())
    page[NameObject("/Resources")] = _dict(Font=_dict(F1=font))
    page.replace_contents(stream)
    writer.write(out := BytesIO())
    return out.getvalue()
