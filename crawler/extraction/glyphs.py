"""Characters that a person sees otherwise than they are stored: ligatures, Word's symbols and footnote marks."""

import re

from crawler.extraction.blocks import BULLET

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISE, _LOWER = str.maketrans("0123456789", _RAISED), str.maketrans(_RAISED, "0123456789")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
# What Calibri's ligatures turn into in a PDF, and in text copied from one.
_CALIBRI = {"Ɵ": "ti", "ơ": "tí", "Ʃ": "tt", "ƫ": "tti", "ƞ": "tf", "Ō": "ft", "İ": "fí", "Į": "fi", "Ň": "fl"}
_MISMAPPED = re.compile(f"(?<=[a-záéíóúñ])[{''.join(_CALIBRI)}]|[ƟơƩƫ](?=[a-záéíóúñ])|İ(?=sic|cil|an)|Į(?=[a-zá])")
_VIETNAMESE = re.compile("[ưđ\u1ea0-\u1ef9]")  # in which "ơ" is a letter
_SYMBOLS = {"\uf0fc": "✓", "\uf0fe": "✓", "\uf0fb": "✗", "\uf0fd": "✗", "\uf020": " "}  # Wingdings and Symbol
_SYMBOL = re.compile("[\uf020-\uf0ff]")
_NOT_A_UNIT = "".join(rf"(?<![\d ]{unit})" for unit in ("m", "[ckm]m", "mt", "mts"))  # as in "3 m²"
_FOOTNOTE = re.compile(f"(?<![{_RAISED}]){_NOT_A_UNIT}[{_RAISED}]++(?:,[{_RAISED}]++)*+", re.I)
_MARK = re.compile(r"[(\[]?\d{1,2}(?:, ?\d{1,2}){0,5}[)\]]?")
_UNUSUAL = re.compile(f"[{_RAISED}{''.join(_CALIBRI)}\ufb00-\ufb06\uf020-\uf0ff]")


def raised(text: str) -> str:
    """Return superscript text with its figures raised, so that they never join the figure before them."""
    return re.sub(r"[()\[\] ]", "", text).translate(_RAISE) if _MARK.fullmatch(text.strip()) else text


def in_symbol_font(text: str) -> str:
    """Return the private character by which Word stores a letter set in Wingdings or Symbol."""
    return chr(0xF000 + ord(text.strip())) + " " if len(text.strip()) == 1 and ord(text.strip()) < 256 else text


def as_seen(text: str) -> str:
    """Return a line with plain letters and bullets, and without the marks that point to footnotes."""
    if not _UNUSUAL.search(text):
        return text
    text = text.translate(_LIGATURES)
    if not _VIETNAMESE.search(text):
        text = _MISMAPPED.sub(lambda found: _CALIBRI[found[0]], text)
    text = _SYMBOL.sub(lambda found: f"{_SYMBOLS.get(found[0], '' if found.start() else BULLET)} ", text)
    # A mark that opens a line numbers the footnote itself.
    text = _FOOTNOTE.sub(lambda found: "" if found.start() else f"({found[0].translate(_LOWER)}) ", text)
    return " ".join(text.split())
