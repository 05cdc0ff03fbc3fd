"""A stored fingerprint has two marks: of the page's text, and of the blocks that its clauses are made from.

The first needs no parsing, but moves with every menu and banner. The second costs half of a full reading.
"""

import hashlib
import marshal
from dataclasses import fields
from operator import attrgetter

from crawler.extraction.blocks import Block, ParsedPage

_BETWEEN = ":"
_VALUES = attrgetter(*(field.name for field in fields(Block)))
_PLAIN_MARSHAL = 2  # later versions write equal values differently when they are one object


def blocks_mark(page: ParsedPage) -> str:
    """Return a hash that is equal only for pages that give the same extraction."""
    rest = [repr(getattr(page, field.name)) for field in fields(page) if field.name != "blocks"]
    return hashlib.sha256(marshal.dumps((list(map(_VALUES, page.blocks)), rest), _PLAIN_MARSHAL)).hexdigest()


def joined(text: str, blocks: str) -> str:
    return text + _BETWEEN + blocks


def parted(fingerprint: str) -> tuple[str, str]:
    text, _, blocks = fingerprint.partition(_BETWEEN)
    return text, blocks


def blocks_only(fingerprint: str) -> str:
    """Return a fingerprint that no page matches without being parsed."""
    return joined("", parted(fingerprint)[1])
