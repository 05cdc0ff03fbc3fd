"""What to call a site. Anyone can claim a known brand's name, so a name counts only if the address bears it out."""

import re
import warnings
from collections.abc import Iterator, Sequence

from crawler.extraction.decoding import decode, repair
from crawler.locating.addresses import host, words
from crawler.network.addresses import is_localhost, literal
from domain.documents import Page
from domain.text import clean

LONGEST_NAME = 60  # characters; more is a slogan
_LEAST_SHARE = 0.6  # of the longer of the two, so that "Quillay" does not name ofertas-quillay-outlet.example
_BETWEEN_PARTS = re.compile(r"\s[-–—·•»/]+\s|[|:,]")
_NO_NAME = {"", "inicio", "home", "portada", "bienvenidos", "tienda", "tienda online", "mi tienda", "index"}
_FILLERS = re.compile("chile|tienda|online|store|shop|(?:spa|ltda|cl|com)$")


def merchant_name(page: Page, stated: Sequence[str], title: str, *, thorough: bool = False) -> str:
    """Return the first name that the page gives itself and that matches its host, or else the host."""
    address = host(page.url).removeprefix("www.")
    is_nameless = literal(address) or is_localhost(address)
    labels = [label for part in address.split(".")[:-1] if (label := _letters(part))]
    for claimed in _claims(page, stated, title, thorough):
        name = clean(repair(claimed))
        fits = len(name) <= LONGEST_NAME and words(name) not in _NO_NAME
        if fits and (is_nameless or any(_match(_letters(name), label) for label in labels)):
            return name
    return address


def _claims(page: Page, stated: Sequence[str], title: str, thorough: bool) -> Iterator[str]:
    for whole in (*stated, title):
        yield from _BETWEEN_PARTS.split(whole)
    if thorough:
        with warnings.catch_warnings(action="ignore"):  # of its own downloader, which we never use
            from trafilatura import extract_metadata  # last, since it costs more than all the rest of a site

        yield extract_metadata(decode(page.body), extensive=False).sitename or ""


def _letters(name: str) -> str:
    whole = words(name).replace(" ", "")
    return _FILLERS.sub("", whole) or whole


def _match(name: str, label: str) -> bool:
    shorter, longer = sorted((name, label), key=len)
    # A name may add words to the address's ("Farmacias Quillay"); an address that adds to a name may be a stranger's.
    adds_words = len(label) >= 4 and label in name and len(name) <= 3 * len(label)
    return adds_words or (shorter in longer and len(shorter) >= _LEAST_SHARE * len(longer))
