"""A walked page with the weight of its text, for asking where a document lies."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from lxml.etree import _Element

from crawler.extraction.vocabulary import PLAIN_TITLES, legal_words, named_kinds, plain
from crawler.extraction.walk import TEXT_TAGS, Box, Walk

A_DOCUMENT = 500  # weight; the shortest terms of a small shop have more
_ORDINARY_PROSE = 0.25  # what a character of marketing or news weighs against one of legal text
_A_LINE = 50  # characters; a shorter line with a legal word is a label
_A_BANNER = 150  # weight
_A_MENU = 3  # links
_NAME_STEPS = 3  # ancestors in a container's name: enough to be unique, few enough to outlive a new wrapper


class Layout:
    """A page's blocks with running totals, so that any run of them is measured in constant time."""

    def __init__(self, walk: Walk) -> None:
        self.walk, self.blocks = walk, walk.blocks
        prose = [block.prose for block in self.blocks]
        words = [
            legal_words(block.text) if own or len(block.text) - block.linked > _A_LINE else 0
            for own, block in zip(prose, self.blocks, strict=True)
        ]
        weights = (own if legal else own * _ORDINARY_PROSE for own, legal in zip(prose, words, strict=True))
        self._weights = list(accumulate(weights, initial=0.0))
        self._words = list(accumulate(words, initial=0))
        self._menu = list(accumulate((block.leads_away and block.is_link for block in self.blocks), initial=0))
        self.total = self._weights[-1]
        titles = (n for n, block in enumerate(self.blocks) if block.level == 1 and "terms" in named_kinds(block.text))
        self.title = next(titles, None)
        if self.title is None:
            self.title = self._lesser_title()

    def _lesser_title(self) -> int | None:
        """Return the position of a title that is no h1, if at most a banner's text stands above it."""
        for n, block in enumerate(self.blocks):
            if self._weights[n] > _A_BANNER:
                break
            if block.level and plain(block.text) in PLAIN_TITLES:
                return n
        return None

    def weight(self, box: Box) -> float:
        return self._weights[box.end] - self._weights[box.start]

    def legal_words(self, box: Box) -> int:
        return self._words[box.end] - self._words[box.start]

    def menu_entries(self, box: Box) -> int:
        return self._menu[box.end] - self._menu[box.start]

    def has_menu_between(self, start: int, end: int) -> bool:
        fences = self.walk.fences
        return bisect_right(fences, end) > bisect_left(fences, start) or self._menu[end] - self._menu[start] >= _A_MENU


def parts(parent: Box) -> list[Box]:
    """Return a box's children, with a box for each block of text that lies loose between them."""
    boxes, position = [], parent.start
    for child in parent.children:
        boxes += [Box(None, loose, loose + 1) for loose in range(position, child.start)]
        boxes.append(child)
        position = child.end
    return boxes + [Box(None, loose, loose + 1) for loose in range(position, parent.end)]


def tag(box: Box) -> str:
    return "" if box.element is None else str(box.element.tag)


def is_text(box: Box) -> bool:
    return box.element is None or box.element.tag in TEXT_TAGS


def shape(box: Box) -> str:
    """Return a box's tag and classes, which the sections of one document share."""
    return "" if box.element is None else _step(box.element, 3)


def name(box: Box) -> str | None:
    if box.element is None:
        return None
    lineage = [box.element, *box.element.iterancestors()][:_NAME_STEPS]
    return " > ".join(_step(element, 1)[:60] for element in reversed(lineage))


def _step(element: _Element, classes: int) -> str:
    # Classes with digits are generated, and differ from one section or one build to the next.
    names = [word for word in element.get("class", "").split() if not any(map(str.isdigit, word))]
    return ".".join([str(element.tag), *names[:classes]])
