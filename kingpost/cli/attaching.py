"""`--attach`: files for a run's input."""

import base64
import mimetypes
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kingpost.core.attachments import MAX_BYTES
from kingpost.core.errors import KingpostError
from kingpost.files.text import existing, read_document


def with_attachments(input: str | dict[str, Any], paths: Sequence[Path]) -> Any:
    """Text becomes a list of content blocks, and an object gets the key "attachments"."""
    blocks = [_block(existing(path, MAX_BYTES)) for path in paths]
    if isinstance(input, str):
        return [{"type": "text", "text": input}, *blocks]
    if "attachments" in input:
        raise KingpostError('The goal has a key "attachments" already. Rename it, to use --attach.')
    return {**input, "attachments": blocks}


def _block(file: Path) -> dict[str, Any]:
    mimetypes.add_type("image/webp", ".webp")  # Python 3.11 lacks it.
    mime_type = mimetypes.guess_type(file)[0] or ""
    if mime_type.startswith(("image/", "audio/")) or mime_type == "application/pdf":
        data = file.read_bytes()
    else:
        mime_type, data = "text/plain", read_document(file).encode()
    encoded = base64.b64encode(data).decode()
    return {"type": "file", "base64": encoded, "mime_type": mime_type, "filename": file.name}
