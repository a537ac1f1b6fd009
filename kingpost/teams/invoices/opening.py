"""A file as an e-invoice's XML or as lines of text, from a PDF, a picture or plain text."""

import logging
import os
import threading
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

from kingpost.core.errors import KingpostError
from kingpost.core.extras import needing
from kingpost.files import read_document
from kingpost.files.text import MAX_WHOLE_BYTES, UNREADABLE, existing, readable
from kingpost.teams.invoices.layout import Cell, Line, lines_of_text, lines_of_words

PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp")
SUFFIXES = (".pdf", ".xml", ".txt", ".text", ".md", *PICTURES)
MAX_PAGES = 200
MAX_SCANNED = 10
_PIXELS = 2000
"""The longer side of a page that is drawn for OCR."""
_ONE_AT_A_TIME = threading.Lock()
"""PDFium is not safe in threads, and the OCR engine uses every core by itself."""

# It warns of every odd font, in words that no user can act on.
logging.getLogger("pdfminer").setLevel(logging.ERROR)


def attached_xml(path: Path) -> list[bytes]:
    """The XML files inside a PDF."""
    from pypdf import PdfReader

    with readable("It", "PDF"):
        files = PdfReader(existing(path, MAX_WHOLE_BYTES)).attachment_list
        return [file.content for file in files if b"<" in file.content[:8]]


def read_lines(path: Path) -> tuple[list[Line], str]:
    """A file's lines, and whether they came from its "text" or from "ocr"."""
    if path.suffix.lower() == ".pdf":
        with readable("It", "PDF"):
            return _pdf(path)
    if path.suffix.lower() not in PICTURES:
        return lines_of_text(read_document(path)), "text"
    from PIL import Image, ImageOps, ImageSequence

    with readable("It", "picture"), Image.open(existing(path, MAX_WHOLE_BYTES)) as file:
        _check_scanned(getattr(file, "n_frames", 1))
        frames = ImageSequence.Iterator(file) if file.format == "TIFF" else [file]
        with _ONE_AT_A_TIME:
            return [line for f in frames for line in _ocr(ImageOps.exif_transpose(f))], "ocr"


def _pdf(path: Path) -> tuple[list[Line], str]:
    with needing("invoices", "Reading a PDF"):
        import pdfplumber

    pages: list[list[Line]] = []
    scanned = []
    with pdfplumber.open(path) as file:
        if len(file.pages) > MAX_PAGES:
            raise KingpostError(f"It has over {MAX_PAGES} pages, too many for an invoice.")
        for number, page in enumerate(file.pages):
            # Some programs make text bold by printing it twice.
            found = _rejoined(page.dedupe_chars().extract_words(x_tolerance_ratio=0.15))
            words = [
                Cell(text, w["x0"], w["x1"], (w["top"] + w["bottom"]) / 2, w["height"])
                for w in found
                if w["upright"] and "(cid:" not in (text := UNREADABLE.sub("\ufffd", w["text"]))
            ]
            # A scanner's stamp or a page number is not the page's text.
            drawn = page.images or len(page.curves) > 100 or len(found) > 2 * len(words)
            if drawn and sum(len(word.text) for word in words) < 60:
                scanned.append(number)
            pages.append(lines_of_words(words))
            page.close()
    # In a document that has text, a page without any is a cover or an advertisement.
    if len(scanned) < sum(1 for n, lines in enumerate(pages) if lines or n in scanned):
        scanned = []
    if scanned:
        import pypdfium2

        _check_scanned(len(scanned))
        with _ONE_AT_A_TIME, pypdfium2.PdfDocument(path) as drawing:
            for number in scanned:
                scale = _PIXELS / max(drawing[number].get_size())
                pages[number] = _ocr(drawing[number].render(scale=scale).to_pil())
    return [line for page in pages for line in page], "ocr" if scanned else "text"


def _rejoined(words: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Words that touch are one, though a space that takes no room was printed between them."""
    whole = words[:1]
    for word in words[1:]:
        last = whole[-1]
        if max(abs(word["x0"] - last["x1"]), abs(word["top"] - last["top"])) < word["height"] / 10:
            last |= {"text": last["text"] + word["text"], "x1": word["x1"]}
        else:
            whole.append(word)
    return whole


def _check_scanned(pages: int) -> None:
    if pages > MAX_SCANNED:
        raise KingpostError(f"It is a scan of over {MAX_SCANNED} pages. Split it.")


@cache
def _engine() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    with needing("ocr", "It is a scan, and OCR"):
        from rapidocr import RapidOCR
    return RapidOCR(params={"Global.log_level": "error"})


def _ocr(picture: Any) -> list[Line]:
    found = _engine()(picture.convert("RGB"))
    boxes = [] if found.boxes is None else found.boxes.tolist()
    # A photo is rarely level, and a line that slopes would be taken for several.
    slopes = [(b[1][1] - b[0][1]) / run for b in boxes if (run := b[1][0] - b[0][0]) > 150]
    slope = median(slopes or [0])
    return lines_of_words(
        Cell(text, a[0], c[0], (a[1] + c[1] - slope * (a[0] + c[0])) / 2, (d[1] - a[1]) * 0.8)
        for (a, _, c, d), text in zip(boxes, found.txts or (), strict=True)
    )
