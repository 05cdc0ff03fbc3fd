"""A hash of a page's text that skips its markup, so that a quiet night parses nothing."""

import hashlib
import re

from crawler.extraction.emails import from_cloudflare, reveal_joomla
from crawler.extraction.formats import Format, sniff
from domain.documents import Page

# What follows the "<" of a script, a style, a comment or a tag. Whatever this fails to match is hashed, so a mistake
# costs a full reading and hides nothing.
_PIECE = (
    rb"(?:script(?:\s[^>]*+)?(?<!/)>[^<]*+(?:<(?!/[sS][cC][rR])[^<]*+)*+"
    rb"|style(?:\s[^>]*+)?(?<!/)>[^<]*+"
    rb"|[a-zA-Z/][^>]*+>?"
    rb"|!--[^>]*+(?:(?<!--)(?<!--!)>[^>]*+)*+>?)"
)
_MARKUP = re.compile(rb"<%b(?:\s*+<%b)*+" % (_PIECE, _PIECE))
_CLOUDFLARE = re.compile(rb"data-cfemail=[\"']?([0-9a-fA-F]+)")


def fingerprint(page: Page) -> str:
    """Equal when only tags, attributes, scripts, styles or comments differ; never when the wording does.

    It says nothing of text that scripts or frames bring in: take it from the page that the clauses came from.
    """
    body = page.body
    if sniff(page) is Format.HTML and b"\0" not in body[:100]:
        if b'id="cloak' in body or b"<joomla-hidden-mail" in body:
            body = reveal_joomla(body.decode("latin-1")).encode("latin-1", "replace")
        hidden = " ".join(from_cloudflare(code.decode()) for code in _CLOUDFLARE.findall(body))
        body = _MARKUP.sub(b"<", body) + hidden.encode()
    return hashlib.sha256(body).hexdigest()
