"""Cutting text into sentences, in English and Chinese."""

import re
from itertools import pairwise

_END = re.compile(r"""(?:[.!?]["')”’*]*\s+|[。！？][”’」）]*\s*|\n\s*)(?=[^\s。！？”’」）])""")


def sentences(text: str) -> list[str]:
    """Pieces that add up to the text. The last one may be unfinished."""
    ends = [0, *(end.end() for end in _END.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(ends) if start < end]
