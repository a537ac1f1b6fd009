"""Ready-made tools for the text files inside some folders."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kingpost.core.errors import KingpostError, ToolError
from kingpost.core.jsonish import dumps
from kingpost.core.tool import Tool, tool
from kingpost.tools.trimming import MAX_CHARACTERS

PAGE = 8000
MAX_BYTES = 20_000_000


@contextmanager
def _inside(roots: Sequence[Path], path: str) -> Iterator[Path]:
    """The real place of `path`, after links and `..`, if that is inside a root."""
    try:
        place = (roots[0] / path).resolve()
        if not any(place.is_relative_to(root) for root in roots):
            raise ToolError(
                f'"{path}" is outside the allowed folders: {", ".join(map(str, roots))}.'
            )
        yield place
    except (OSError, ValueError, RuntimeError) as error:
        raise ToolError(f'"{path}" cannot be used: {error}') from None


def file_tools(folders: str | Path | Sequence[str | Path], write: bool = False) -> list[Tool]:
    """`list_files` and `read_file`, and `write_file` if asked. Relative paths start in the first
    folder. Replacing a file needs approval."""
    given = [folders] if isinstance(folders, str | Path) else folders
    roots = [Path(folder).expanduser().resolve() for folder in given]
    if not roots or not all(root.is_dir() for root in roots):
        raise KingpostError(f"file_tools needs folders that exist, and got {folders!r}.")

    @tool(risk="read", rows=200)
    def list_files(path: str = ".") -> list[str]:
        """List the names in a folder. Those of folders end with a slash."""
        with _inside(roots, path) as place:
            return sorted(
                p.name + "/" * (not p.is_symlink() and p.is_dir()) for p in place.iterdir()
            )

    @tool(risk="read")
    def read_file(path: str, offset: int = 0) -> dict[str, Any]:
        """Read a UTF-8 text file. For more of a long one, pass next_offset as offset."""
        with _inside(roots, path) as place:
            if not place.is_file() or place.stat().st_size > MAX_BYTES or offset < 0:
                raise ToolError(f'"{path}" must be a file of at most 20 MB, and offset at least 0.')
            text = place.read_text(encoding="utf-8-sig")
        page = text[offset : offset + PAGE]
        # Quotes and line breaks grow in JSON, and a page that is trimmed would skip text unseen.
        while len(dumps(page)) > MAX_CHARACTERS - 100:
            page = page[: len(page) * 3 // 4]
        end = offset + len(page)
        return {"text": page, "next_offset": end if end < len(text) else None}

    @tool(risk="write", idempotent=True, approval=lambda overwrite: overwrite)
    def write_file(path: str, text: str, overwrite: bool = False) -> dict[str, Any]:
        """Save text as a file. Replacing a file takes overwrite=true, which a person approves."""
        with _inside(roots, path) as place:
            if len(data := text.encode()) > MAX_BYTES or place.is_dir():
                raise ToolError(f'"{path}" must name a file, and the text be at most 20 MB.')
            place.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=place.parent) as scratch:
                draft = Path(scratch, "draft")
                with draft.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                if overwrite:
                    if place.exists():
                        draft.chmod(place.stat().st_mode)
                    draft.replace(place)
                elif not place.exists():
                    place.hardlink_to(draft)  # Unlike a rename, this fails if another writer won.
                elif not place.is_file() or place.read_bytes() != data:
                    raise ToolError(f'"{path}" exists. Use another name, or overwrite=true.')
        return {"path": path, "bytes": len(data)}

    return [list_files, read_file, write_file] if write else [list_files, read_file]
