"""Bytes to text. The bytes decide, since the declared charset is often wrong."""

import re
from codecs import BOM_UTF8

from charset_normalizer import from_bytes

_UTF_16 = ["utf_16", "utf_16_le", "utf_16_be"]
_LEGACY = ("sloppy-windows-1252", "mac-roman", "cp850")
_HEAD = 200  # bytes; Latin text in UTF-16 has a NUL among them
_MISREAD = re.compile("[ÂÃÅÆâãð][^ -~]")  # how UTF-8 looks in Windows-1252


def decode(body: bytes, content_type: str = "") -> str:
    """Return the text. Where a file mixes UTF-8 with Windows-1252, `repair` mends each line."""
    encodings = ["utf_8", *(_UTF_16 if b"\0" in body[:_HEAD] else ())]
    found = from_bytes(body, cp_isolation=encodings, threshold=100, preemptive_behaviour=False).best()
    return body.removeprefix(BOM_UTF8).decode(_legacy_encoding(body)) if found is None else str(found)


def repair(text: str) -> str:
    """Undo UTF-8 that was read as Windows-1252 and saved again, even twice: "tÃ©rminos"."""
    if text.isascii() or not _MISREAD.search(text):
        return text
    from ftfy import fix_encoding  # slow to import, and seldom needed

    return fix_encoding(text)


def _legacy_encoding(body: bytes) -> str:
    """Word and Excel still save Mac Roman and DOS text, which charset-normalizer misreads in Spanish."""
    import ftfy.bad_codecs  # noqa: F401  (registers the codec that reads all 256 bytes, as browsers do)

    stray = set(body.decode(errors="surrogateescape"))
    fitting = (name for name in _LEGACY if all(chr(0xDC00 + byte) in stray for byte in "áéó".encode(name)))
    return next(fitting, _LEGACY[0])
