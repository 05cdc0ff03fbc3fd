"""The four approaches of Braun and Matthes (2020) and our default, measured beside the paper's figures."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import unescape
from urllib.parse import unquote

from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import GroupKFold

from crawler.extraction import base_url, extract, parse_html
from crawler.locating.address_model import train_address_model
from crawler.locating.addresses import absolute, host, site
from crawler.locating.content_models import Encode, bag_of_words_regression, embed_pages, neural_network
from crawler.locating.datasets import Dataset, LabelledLink, LabelledPage, Landing
from crawler.locating.links import page_links
from crawler.locating.ranking import link_score, terms_link
from crawler.locating.rules import ANSWER, text_score, url_score
from domain.documents import Extraction, Page, PageKind
from domain.errors import BadInput, UnreadableDocument

FOLDS = 5
URL_RULES, TEXT_RULES, REGRESSION, NETWORK = "URL rules", "link-text rules", "logistic regression", "neural network"
DEFAULT = "default"
HELD_OUT, DEVELOPED = "sites held out", "development data"

# Precision / recall / F1 from its table 2 (the network trained on both languages), and the shares of its section 4.2.
PAPER = {
    (URL_RULES, "de links"): "de 0.99 / 0.91 / 0.95",
    (URL_RULES, "en links"): "en 0.98 / 0.81 / 0.88",
    (TEXT_RULES, "home pages"): "right: de 0.906, en 0.788",
    (REGRESSION, "page texts"): "de 0.98 / 0.82 / 0.89, en 0.96 / 0.72 / 0.81",
    (NETWORK, "page texts"): "de 0.95 / 0.84 / 0.89, en 0.95 / 0.72 / 0.82",
}


@dataclass(frozen=True, slots=True)
class Result:
    approach: str
    data: str
    count: int
    method: str  # or why it was not run
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    right: float | None = None  # of home pages: the right link, or rightly none

    @property
    def paper(self) -> str:
        return PAPER.get((self.approach, self.data), "")


def evaluate(dataset: Dataset, encode: Encode | None) -> list[Result]:
    """Measure each approach on the dataset. Without an encoder, the neural network is reported as not run."""
    results = [*_on_links(dataset.links), *_on_landings(dataset.landings), *_on_pages(dataset.pages, encode)]
    order = [URL_RULES, TEXT_RULES, REGRESSION, NETWORK, DEFAULT]
    return sorted(results, key=lambda result: order.index(result.approach))


def held_out(urls: Sequence[str], predict: Callable[[list[int], list[int]], Sequence[bool]]) -> list[bool]:
    """Return a cross-validated answer for each row, from `predict(known rows, unseen rows)`.

    No site is on both sides.
    """
    sites = [site(url) for url in urls]
    if len(set(sites)) < FOLDS:
        raise BadInput(f"holding sites out needs {FOLDS} sites or more, and the data has {len(set(sites))}")
    said: dict[int, bool] = {}
    for known, unseen in GroupKFold(FOLDS, shuffle=True, random_state=0).split(sites, groups=sites):
        said.update(zip(unseen.tolist(), predict(known.tolist(), unseen.tolist()), strict=True))
    return [said[row] for row in range(len(urls))]


def _on_links(links: Sequence[LabelledLink]) -> Iterator[Result]:
    def by_default(known: list[int], unseen: list[int]) -> list[bool]:
        model = train_address_model([links[n].url for n in known], [links[n].is_terms for n in known])
        return [link_score(links[n].url, links[n].text, guess=model.chance) >= ANSWER for n in unseen]

    default = held_out([link.url for link in links], by_default) if links else []
    for language in sorted({link.language for link in links}):
        own, data = [link for link in links if link.language == language], f"{language} links"
        truth = [link.is_terms for link in own]
        yield _result(URL_RULES, data, DEVELOPED, truth, [url_score(link.url) >= ANSWER for link in own])
        if worded := [link for link in own if link.text]:
            said = [text_score(link.text, brand=host(link.url)) >= ANSWER for link in worded]
            yield _result(TEXT_RULES, data, DEVELOPED, [link.is_terms for link in worded], said)
        said = [answer for link, answer in zip(links, default, strict=True) if link.language == language]
        yield _result(DEFAULT, data, f"model: {HELD_OUT}", truth, said)


def _on_landings(landings: Sequence[Landing]) -> Iterator[Result]:
    for approach, locate in ((TEXT_RULES, _by_text_alone), (DEFAULT, terms_link)) if landings else ():
        right = sum(_is_right(landing, locate(landing.page)) for landing in landings)
        yield Result(approach, "home pages", len(landings), DEVELOPED, right=right / len(landings))


def _by_text_alone(page: Page) -> str | None:
    scored = [(text_score(link.text, brand=host(page.url)), link.url) for link in page_links(page) if link.url]
    score, url = max(scored, key=lambda pair: pair[0], default=(0.0, None))
    return url if score >= ANSWER else None


def _is_right(landing: Landing, answer: str | None) -> bool:
    base = base_url(landing.page, parse_html(landing.page))
    wanted = [absolute(base, unescape(href)) for href in landing.terms_hrefs] or [None]
    return _comparable(answer) in map(_comparable, wanted)


def _comparable(url: str | None) -> str:
    return unquote(url or "").rstrip("/").lower()


def _on_pages(pages: Sequence[LabelledPage], encode: Encode | None) -> Iterator[Result]:
    if not pages:
        return
    urls, truth = [row.page.url for row in pages], [row.is_terms for row in pages]
    read = [_read(row.page) for row in pages]
    texts = [" ".join([page.title, *(clause.text for clause in page.clauses)]) for page in read]
    if min(len({site(row.page.url) for row in pages if row.is_terms == kind}) for kind in (True, False)) < FOLDS:
        raise BadInput(f"the content approaches need terms and other pages, each from {FOLDS} sites or more")

    def by_words(known: list[int], unseen: list[int]) -> list[bool]:
        return bag_of_words_regression([texts[n] for n in known], [truth[n] for n in known], [texts[n] for n in unseen])

    def by_meaning(known: list[int], unseen: list[int]) -> list[bool]:
        return neural_network(vectors[known], [truth[n] for n in known], vectors[unseen])

    yield _result(REGRESSION, "page texts", HELD_OUT, truth, held_out(urls, by_words))
    if encode:
        vectors = embed_pages(texts, encode)
        yield _result(NETWORK, "page texts", HELD_OUT, truth, held_out(urls, by_meaning))
    else:
        yield Result(NETWORK, "page texts", len(pages), "not run: needs the semantic extra")
    yield _result(DEFAULT, "page texts", DEVELOPED, truth, [page.is_terms for page in read])


def _read(page: Page) -> Extraction:
    try:
        return extract([page])
    except UnreadableDocument:
        return Extraction((), PageKind.OTHER)


def _result(approach: str, data: str, method: str, truth: Sequence[bool], said: Sequence[bool]) -> Result:
    precision, recall, f1, _ = precision_recall_fscore_support(truth, said, average="binary", zero_division=0)
    return Result(approach, data, len(truth), method, float(precision), float(recall), float(f1))
