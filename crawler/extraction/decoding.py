"""Bytes to text. The bytes decide, since the declared charset is often wrong."""

import re

from charset_normalizer import from_bytes

# Left to choose among all, the library takes Spanish in Windows-1252 for Central European. Latin-1 fits any bytes.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_MISREAD = re.compile("[ÂÃÅÆâãð][^ -~]")  # how UTF-8 looks in Windows-1252


def decode(body: bytes) -> str:
    return str(from_bytes(body, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False).best() or "")


def repair(text: str) -> str:
    """Undo UTF-8 that was read as Windows-1252 and saved again, even twice: "tÃ©rminos"."""
    if text.isascii() or not _MISREAD.search(text):
        return text
    from ftfy import fix_encoding  # slow to import, and seldom needed

    return fix_encoding(text)
