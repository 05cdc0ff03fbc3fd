"""From the bytes of a page to its clauses. Nothing here touches the network."""

from crawler.extraction.document import EXTRACTOR_VERSION, extract
from crawler.extraction.fingerprints import fingerprint
from crawler.extraction.markup import parse_html
from crawler.extraction.pointers import base_url, frames, meta_refresh, next_page
from crawler.extraction.refusals import is_of_kind, refusal

__all__ = [
    "EXTRACTOR_VERSION",
    "base_url",
    "extract",
    "fingerprint",
    "frames",
    "is_of_kind",
    "meta_refresh",
    "next_page",
    "parse_html",
    "refusal",
]
