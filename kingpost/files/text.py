"""Bytes into text, and the limits on how much of it is read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import TextIO
from unicodedata import normalize

from kingpost.core.errors import KingpostError, did_you_mean

Where = str | PathLike[str]

MAX_TABLE_BYTES = 2_000_000_000
MAX_WHOLE_BYTES = 100_000_000
MAX_ROW_CHARS = 1_000_000
MAX_PDF_PAGES = 5_000

LEAST_CONFIDENCE = 0.005
"""Below this, chardet has found no language in the bytes, as in a file of mixed encodings."""
UNREADABLE = re.compile("[\ud800-\udfff]")
RESAVE = "Save the file as UTF-8, or name its encoding."


def existing(path: Where, limit: int) -> Path:
    """The path of a readable file of at most `limit` bytes."""
    file = Path(path).expanduser()
    try:
        if file.is_dir():
            raise KingpostError(f"{file} is a folder. Name a file in it.")
        if not file.exists():
            beside = (p.name for p in file.parent.glob("*"))
            raise KingpostError(f"There is no file {file}.{did_you_mean(file.name, beside)}")
        if not file.is_file():
            raise KingpostError(f"{file} is a pipe or a device. Save it to a file first.")
        file.open("rb").close()
    except OSError as error:
        raise KingpostError(f"{file} cannot be read: {error.strerror}.") from None
    if (size := file.stat().st_size) > limit:
        raise KingpostError(
            f"{file} is {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB. Split it."
        )
    return file


@contextmanager
def open_text(file: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """Open for streaming. Bytes that fit no character come through matching `UNREADABLE`."""
    try:
        encoding = encoding or _detected(file)
        with file.open(encoding=encoding, errors="surrogateescape", newline="") as stream:
            yield stream
    except LookupError:
        raise KingpostError(
            f'"{encoding}" is no text encoding. Give one such as utf-8, gbk, big5 or cp1252.'
        ) from None
    except UnicodeError as error:
        raise KingpostError(f"{file} is cut off or damaged ({error}). {RESAVE}") from None


@contextmanager
def readable(name: object, kind: str, fix: str = "Export it again.") -> Iterator[None]:
    """Around a library's reading of a file, since a damaged one fails with errors of every kind."""
    try:
        yield
    except KingpostError:
        raise
    except Exception as error:
        if any(word in repr(error) for word in ("Password", "NotDecrypted")):
            raise KingpostError(f"{name} has a password. Save a copy without one.") from None
        raise KingpostError(f"{name} is not a readable {kind} ({error}). {fix}") from None


def _detected(file: Path) -> str:
    # Plain ASCII says nothing of the encoding, so the sample is the first stretch with more.
    with file.open("rb") as raw:
        while (sample := raw.read(65_536) + raw.readline(4 * MAX_ROW_CHARS)) and sample.isascii():
            pass
    sample = b"".join(line for line in sample.splitlines(keepends=True) if not line.isascii())
    with suppress(UnicodeDecodeError):  # chardet would say the same, once it had loaded its models.
        sample.decode()
        return "utf-8-sig"
    from chardet import EncodingEra, detect

    found = detect(sample, encoding_era=EncodingEra.MODERN_WEB, prefer_superset=True)
    return (found["confidence"] >= LEAST_CONFIDENCE and found["encoding"]) or "utf-8"


def lines_of(file: Path, encoding: str | None = None) -> Iterator[str]:
    """Each line with its end. One that passes the row limit is cut just past it."""
    with open_text(file, encoding) as stream:
        while line := stream.readline(MAX_ROW_CHARS + 1):
            rest = line
            while len(rest) > MAX_ROW_CHARS and rest[-1] not in "\r\n":
                rest = stream.readline(MAX_ROW_CHARS + 1)
            yield line if len(line) > MAX_ROW_CHARS else line.removeprefix("\ufeff")


def tidy(text: str) -> str:
    """Drop the differences that nobody can see: padding, no-break spaces, split accents."""
    if not text.isascii():
        text = normalize("NFC", text).replace("\xa0", " ")
    return text.strip().strip("\0")


def read_text(path: Where, encoding: str | None = None) -> str:
    """A whole text file, with plain line ends. Its encoding is detected unless it is given."""
    file = existing(path, MAX_WHOLE_BYTES)
    with open_text(file, encoding) as stream:
        text = stream.read()
    if UNREADABLE.search(text) or text.count("\0", 0, 1000) > len(text[:1000]) / 20 + 1:
        raise KingpostError(f"{file} is not text, or mixes encodings. {RESAVE}")
    return normalize("NFC", text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def read_document(path: Where) -> str:
    """The text of a Markdown, plain text or PDF file."""
    file = existing(path, MAX_WHOLE_BYTES)
    with file.open("rb") as raw:
        start = raw.read(8)
    if start.startswith(b"%PDF-") or file.suffix.lower() == ".pdf":
        return _pdf(file)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise KingpostError(f"{file} is an office file or an archive. Save it as PDF or as text.")
    return read_text(file)


def _pdf(file: Path) -> str:
    from pypdf import PdfReader

    with readable(file, "PDF"):
        pages = PdfReader(file).pages
        if len(pages) > MAX_PDF_PAGES:
            raise KingpostError(f"{file} has more than {MAX_PDF_PAGES:,} pages. Split it.")
        text = "\n\n".join(page.extract_text() for page in pages).strip()
    if not text:
        raise KingpostError(f"{file} holds no text. If it is a scan, run it through OCR first.")
    return normalize("NFC", UNREADABLE.sub("\ufffd", text))
