"""What a browser should click when the terms have no address of their own."""

import re
from collections.abc import Iterator

from crawler.locating.addresses import host, words
from crawler.locating.links import page_links, page_tree
from crawler.locating.rules import ANSWER, text_score
from domain.documents import Page
from domain.text import clean

MOST_TRIGGERS = 3  # each costs a click and a wait
MOST_ELEMENTS = 500  # from the end of the page, where the footer is
_AGREES = re.compile(r"\b(?:acept|accept|agree\b|akzeptier|rechaz)")
_SCRIPTED_ELEMENTS = (
    "//*[self::span or self::li or self::div or self::p]"
    "[@onclick or @data-toggle or @data-bs-toggle or @role='button' or @role='link' or contains(@class, 'pointer')]"
    "[not(*/*/*)][not(.//a or .//button or ancestor::a)]"
)


def modal_triggers(page: Page) -> list[str]:
    """The texts of links and buttons that promise the terms but have no address, the best first."""
    texts = [*(link.text for link in page_links(page) if not link.url), *_scripted_texts(page)]
    scores = {text: text_score(text, brand=host(page.url)) for text in texts}
    # A click on "Acepto los términos" would agree to them.
    offered = [text for text, score in scores.items() if score >= ANSWER and not _AGREES.search(words(text))]
    return sorted(offered, key=lambda text: -scores[text])[:MOST_TRIGGERS]


def _scripted_texts(page: Page) -> Iterator[str]:
    tree = page_tree(page)
    elements = [] if tree is None else tree.xpath(_SCRIPTED_ELEMENTS)
    yield from (clean(element.text_content()) for element in elements[-MOST_ELEMENTS:])
