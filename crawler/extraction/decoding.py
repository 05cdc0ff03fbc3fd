"""Bytes to text. The bytes decide, since the declared charset is often wrong."""

import re

from charset_normalizer import from_bytes

_UTF_16 = ["utf_16", "utf_16_le", "utf_16_be"]
_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}
_HEAD = 200  # bytes; Latin text in UTF-16 has a NUL among them
_MISREAD = re.compile("[ÂÃÅÆâãð][^ -~]")  # how UTF-8 looks in Windows-1252


def decode(body: bytes) -> str:
    encodings = ["utf_8", *(_UTF_16 if b"\0" in body[:_HEAD] else ())]
    found = from_bytes(body, cp_isolation=encodings, threshold=100, preemptive_behaviour=False).best()
    return _not_unicode(body) if found is None else str(found)


def repair(text: str) -> str:
    """Undo UTF-8 that was read as Windows-1252 and saved again, even twice: "tÃ©rminos"."""
    if text.isascii() or not _MISREAD.search(text):
        return text
    from ftfy import fix_encoding  # slow to import, and seldom needed

    return fix_encoding(text)


def _not_unicode(body: bytes) -> str:
    """Read the rest by hand: charset-normalizer misreads Mac Roman, and UTF-8 with Windows-1252 pasted into it."""
    text = body.decode("utf-8-sig", "surrogateescape")
    for encoding in ("cp1252", "mac-roman", "cp850"):
        if all(chr(0xDC00 + byte) in text for byte in "áéó".encode(encoding)):
            return text.translate(_WINDOWS_1252) if encoding == "cp1252" else body.decode(encoding)
    return text.translate(_WINDOWS_1252)
