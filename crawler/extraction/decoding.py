"""Bytes to text. The bytes outrank the declared charset, which is often wrong."""

import codecs
import re

_MARKS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
_DECLARED = re.compile(rb"charset\s*=\s*[\"']?([\w-]+)", re.I)
_HEAD = 4096  # where a page declares its charset, with room for a bloated head
# Declarations worth believing when the bytes are not UTF-8; the western ones all mean Windows-1252 in practice.
_OTHER_SCRIPTS = re.compile(r"gb|big5|shift_jis|euc_|koi8|cp125[013-8]|cp9|iso8859-(?:[2-9]|15)$|mac-roman")
_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_BYTE_OF = {**{chr(byte): byte for byte in range(256)}, **{char: byte for byte, char in enumerate(_WINDOWS_1252)}}
_TRAIL = "[" + "".join(char for char, byte in _BYTE_OF.items() if 0x80 <= byte < 0xC0) + "]"
_MISREAD = re.compile(f"[ÂÃ]{_TRAIL}|[ÅÆ][’“”¡¸½¾]|â{_TRAIL}{{2}}")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
# Word offers these for plain text. Their "á", "é" and "ó" are signs in Windows-1252 that no text has all together.
_OLD_SYSTEMS = ("mac-roman", "cp850")


def decode(body: bytes, content_type: str = "") -> str:
    for mark, encoding in _MARKS:
        if body.startswith(mark):
            return body.decode(encoding, "replace")
    for offset, encoding in enumerate(("utf-16-be", "utf-16-le")):
        if len(body) > 8 and body[offset:200:2].count(0) > 0.8 * len(body[offset:200:2]):
            return body.decode(encoding, "replace")
    try:
        return body.decode()
    except UnicodeDecodeError:
        pass
    declared = _DECLARED.search(content_type.encode("ascii", "ignore") + b" " + body[:_HEAD])
    try:
        if declared and _OTHER_SCRIPTS.match(encoding := codecs.lookup(declared[1].decode()).name):
            return body.decode(encoding)
    except (LookupError, UnicodeDecodeError):
        pass
    text = body.decode("utf-8", "surrogateescape")
    for encoding in _OLD_SYSTEMS:
        if _has_accents_of(encoding, text) and not _has_accents_of("cp1252", text):
            return body.decode(encoding)
    # Byte by byte, because templates in UTF-8 often hold text pasted in Windows-1252.
    return _ESCAPED_BYTE.sub(lambda byte: _WINDOWS_1252[ord(byte[0]) - 0xDC00], text)


def _has_accents_of(encoding: str, escaped: str) -> bool:
    return all(chr(0xDC00 + byte) in escaped for byte in "áéó".encode(encoding))


def repair(text: str) -> str:
    """Undo UTF-8 that was read as Windows-1252 and saved again, even twice: "tÃ©rminos"."""
    for _ in range(2):
        if "Ã" in text or "Â" in text or "â" in text:
            text = _MISREAD.sub(lambda run: bytes(map(_BYTE_OF.__getitem__, run[0])).decode(), text)
    return text
