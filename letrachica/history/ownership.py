"""Weighing a claim together with its page. It runs in the parser pool, so it imports nothing of the archive."""

import html
import re
from dataclasses import replace

from crawler.extraction.decoding import decode
from crawler.extraction.formats import Format, sniff
from domain.documents import Page
from domain.ownership import Claim, Ownership, Sign, Specimen, weigh

_TAG = re.compile(r"<[^<>]*+>")
_ALT = re.compile(r"""alt=["']([^"'<>]++)""")  # a logo's is often the only place where a page names its shop
_TITLE = re.compile(r"<title[^<>]*+>([^<>]{1,300}+)<", re.I)


def weigh_page(claim: Claim, body: bytes, content_type: str) -> Ownership:
    claim = replace(claim, text=_with_seller(claim.text), stored=claim.stored and _with_seller(claim.stored))
    by_text = weigh(claim)
    is_settled = claim.imported or Sign.TEXT_NAMES_IT in dict(by_text.signs)
    if is_settled or sniff(Page(claim.text.url, body, content_type)) is not Format.HTML:
        return by_text
    markup = decode(body)
    words, title = " ".join([_TAG.sub(" ", markup), *_ALT.findall(markup)]), _TITLE.search(markup)
    return weigh(replace(claim, page=html.unescape(words), page_title=html.unescape(title[1]) if title else ""))


def _with_seller(specimen: Specimen) -> Specimen:
    from analysis.formal import identify_seller  # it loads the statute rules, which a quiet night can spare

    return replace(specimen, seller=identify_seller(specimen.clauses))
