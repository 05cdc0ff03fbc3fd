"""Pages to clauses."""

from collections.abc import Sequence

from crawler.extraction.markup import parse_html
from domain.documents import Clause, Extraction, Page, PageKind
from domain.language import detect_language
from domain.text import clean

EXTRACTOR_VERSION = "1"


def extract(pages: Sequence[Page], *, selector: str | None = None, container: str | None = None) -> Extraction:
    texts = [clean(p.text_content()) for page in pages for p in parse_html(page).iter("p", "li")]
    whole = " ".join(texts)
    kind = PageKind.TERMS if "condiciones" in whole.lower() or "terms" in whole.lower() else PageKind.OTHER
    return Extraction(tuple(Clause(text) for text in texts if text), kind, language=detect_language(whole))
