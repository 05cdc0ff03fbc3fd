"""A hash of a page's text that skips its markup, so that a quiet night parses nothing."""

import hashlib
import re

from crawler.extraction.emails import from_cloudflare, reveal_joomla
from crawler.extraction.formats import Format, sniff
from crawler.extraction.visibility import STRUCK, struck_names
from domain.documents import Page

# What follows the "<" of a script, a style, a comment or a tag. Whatever this fails to match is hashed, so a mistake
# costs a full reading and hides nothing.
_PIECE = (
    rb"(?:script(?:\s[^>]*+)?(?<!/)>[^<]*+(?:<(?!/[sS][cC][rR])[^<]*+)*+"
    rb"|style(?:\s[^>]*+)?(?<!/)>[^<]*+"
    rb"|(?!/?(?:s|del|strike|sup)[\s>]|t[dh]\b)[a-zA-Z/][^>]*+>?"
    rb"|!--[^>]*+(?:(?<!--)(?<!--!)>[^>]*+)*+>?)"
)
_MARKUP = re.compile(rb"<%b(?:\s*+<%b)*+" % (_PIECE, _PIECE))
_ICON = re.compile(rb"<td[^<>]*+>(?:\s*+<[^/<>][^<>]*+>)++(?=\s*+</)")  # a cell with no text
_HIDES = (STRUCK, b"tachado", b"strikethrough", b"-999")
_CLOUDFLARE = re.compile(rb"data-cfemail=[\"']?([0-9a-fA-F]+)")


def fingerprint(page: Page) -> str:
    """Return a hash that ignores tags, attributes, scripts, styles and comments, and never the wording.

    Markup that changes what is read counts too: a strike, a raised figure, a table's cells.
    It says nothing of text that scripts or frames bring in: take it from the page that the clauses came from.
    """
    body = page.body
    if sniff(page) is Format.HTML and b"\0" not in body[:100]:
        if b'id="cloak' in body or b"<joomla-hidden-mail" in body:
            body = reveal_joomla(body.decode("latin-1")).encode("latin-1", "replace")
        hidden = " ".join(from_cloudflare(code.decode()) for code in _CLOUDFLARE.findall(body))
        icons = b"".join(_ICON.findall(body))
        for sign in (*struck_names(body), *_HIDES):
            body = body.replace(sign, b">" + sign)  # which ends the tag there, so that the rest of it is hashed
        body = _MARKUP.sub(b"<", body) + hidden.encode() + icons
    return hashlib.sha256(body).hexdigest()
