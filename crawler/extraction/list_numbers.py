"""The numbers that a browser would print beside the items of an ordered list."""

import re
from collections.abc import Iterator

from lxml.etree import _Element

_STYLES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i",
           "upper-roman": "I"}  # fmt: skip
_STYLE = re.compile("|".join(_STYLES))
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def markers(ordered_list: _Element) -> Iterator[tuple[_Element, str]]:
    styled = _STYLE.search(ordered_list.get("style", ""))
    style = _STYLES[styled[0]] if styled else ordered_list.get("type", "1")
    position = _position(ordered_list.get("start"), 1)
    for item in ordered_list.iterchildren("li"):
        position = _position(item.get("value"), position)
        yield item, marker(position, style)
        position += 1


def marker(position: int, style: str) -> str:
    """Return the printed number of a list item. `style` is as in HTML: "1", "a", "A", "i" or "I"."""
    if style in ("a", "A") and 1 <= position <= 26:
        return f"{chr(ord(style) + position - 1)})"
    if style in ("i", "I") and 1 <= position < 40:
        roman = "x" * (position // 10) + _ROMAN_UNITS[position % 10]
        return f"{roman if style == 'i' else roman.upper()}."
    return f"{position}."


def _position(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 5 else default
