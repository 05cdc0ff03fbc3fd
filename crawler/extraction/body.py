"""Which blocks of a page are the document.

The search starts at the heaviest paragraph of the heaviest box and climbs. At each level it takes in the neighbours
that read as part of the same document, so no share of the page's text decides alone where the body ends.
"""

from collections.abc import Iterable
from itertools import accumulate

from lxml import etree

from crawler.extraction.blocks import Block
from crawler.extraction.furniture import Role
from crawler.extraction.vocabulary import legal_words, named_kinds
from crawler.extraction.walk import HEADING_LEVELS, TEXT_TAGS, Box, Walk
from domain.text import split_number

_ORDINARY_PROSE = 0.25  # what a character of marketing or news weighs against one of legal text
_A_DOCUMENT = 500  # weight; the shortest terms of a small shop have more
_RESCUE_MARGIN = 3  # how many times the rest of the page a would-be footer must weigh to be a wrapper
_REMEMBERED_SHARE = 0.3  # of the page's weight; with less, the remembered container is not the body any more
_MOST_OF_THE_PAGE = 0.7
_NAME_STEPS = 3  # ancestors in a container's name: enough to be unique, few enough to outlive a new wrapper


def find_body(root: etree._Element, container: str | None) -> tuple[list[Block], str | None]:
    """The document's blocks, and the name of the element that holds them."""
    page = _with_the_document(_Weighed(Walk(root)))
    if not page.total:
        return page.blocks, None
    remembered = page.named(container) if container else None
    path = page.path_to_heaviest(remembered)
    start, end, top = path[-1].start, path[-1].end, path[-1]
    beyond = False  # outside the remembered container, a neighbour needs more to get in
    for parent, child in zip(path[-2::-1], path[:0:-1], strict=True):
        beyond = beyond or child is remembered
        siblings = _with_loose_text(parent)
        at = next(n for n, sibling in enumerate(siblings) if sibling.start == child.start)
        alike = page.shapes_of_sections(siblings, child, page.weight(start, end))
        first = page.reach(reversed(siblings[:at]), child, alike, beyond)
        last = page.reach(siblings[at + 1 :], child, alike, beyond)
        if first or last:
            start, end, top = first.start if first else start, last.end if last else end, parent
        if _tag(parent) == "main" and page.weight(start, end) > page.total / 2:
            break
    while start and page.blocks[start - 1].level:
        start -= 1
    return page.blocks[start:end], _name(top)


class _Weighed:
    def __init__(self, walk: Walk) -> None:
        self.walk, self.blocks = walk, walk.blocks
        prose = [block.prose for block in self.blocks]
        self._words = [own and legal_words(block.text) for own, block in zip(prose, self.blocks, strict=True)]
        weights = (own if words else own * _ORDINARY_PROSE for own, words in zip(prose, self._words, strict=True))
        self._weights = list(accumulate(weights, initial=0.0))
        self.total = self._weights[-1]

    def weight(self, start: int, end: int) -> float:
        return self._weights[end] - self._weights[start]

    def named(self, container: str) -> Box | None:
        heavy = [self.walk.box]
        for box in heavy:
            heavy += (c for c in box.children if self.weight(c.start, c.end) >= _REMEMBERED_SHARE * self.total)
        found = [box for box in heavy if _name(box) == container]
        return found[0] if len(found) == 1 else None

    def path_to_heaviest(self, through: Box | None) -> list[Box]:
        path = [self.walk.box]
        while path[-1].children:
            children = _with_loose_text(path[-1])
            if through and through not in path:
                children = [child for child in children if child.start <= through.start < child.end]
            path.append(max(children, key=lambda child: self.weight(child.start, child.end)))
        return path

    def shapes_of_sections(self, siblings: list[Box], child: Box, weight_so_far: float) -> set[str]:
        """How this level's parts of the document are marked up, if the document is spread over several."""
        shapes = [_shape(box) for box in siblings if box is child or any(self._words[box.start : box.end])]
        if weight_so_far < _MOST_OF_THE_PAGE * self.total:
            return set(shapes)
        return {shape for shape in set(shapes) if shapes.count(shape) > 1}

    def reach(self, neighbours: Iterable[Box], child: Box, alike: set[str], beyond: bool) -> Box | None:
        """The farthest neighbour that belongs. Menus on the way must be outweighed by what lies behind them."""
        farthest, balance = None, 0.0
        for box in neighbours:
            blocks = self.blocks[box.start : box.end]
            linked = sum(block.linked for block in blocks)
            legal = sum(self._words[box.start : box.end])
            prose = self.weight(box.start, box.end)
            if 2 * linked > sum(len(block.text) for block in blocks) and prose < _A_DOCUMENT:
                belongs = _tag(box) in ("", "p") and _is_text(child) and not beyond
            elif beyond:
                belongs = legal > 2
            else:
                belongs = legal > 1 or self._looks_like_a_part(box, child, alike, bool(legal))
            balance += prose + 1 if belongs else -linked
            if belongs and balance > 0:
                farthest, balance = box, 0.0
        return farthest

    def _looks_like_a_part(self, box: Box, child: Box, alike: set[str], legal: bool) -> bool:
        blocks = self.blocks[box.start : box.end]
        if _is_text(box) and (legal or _is_text(child) or _tag(box) in HEADING_LEVELS):
            return True
        if box.element is not None and box.element.find(".//input") is not None:
            return False
        opening = blocks[0]
        numbered = split_number(opening.text)[0][:1].isalnum() and (opening.level or opening.emphasised)
        return legal or bool(numbered) or _shape(box) in alike


def _with_the_document(page: _Weighed) -> _Weighed:
    """The page, or else the part left out as furniture that turns out to hold the document: a modal or a wrapper."""
    best, best_weight = page, 0.0
    least = max(_A_DOCUMENT, _RESCUE_MARGIN * page.total)
    for element, role in page.walk.left_out:
        titled = element.find(".//h1") is not None
        if (role is Role.CONSENT and not titled) or (
            role is Role.DIALOG and page.total > 2 * _A_DOCUMENT and titled is False and _is_legal_page(page)
        ):
            continue
        if (size := _size(element)) < least:
            continue
        inside = _Weighed(Walk(element, spare=lambda inner, size=size: 2 * _size(inner) > size))  # type: ignore[misc]
        names_terms = any("terms" in named_kinds(block.text[:80]) for block in inside.blocks[:2])
        if inside.total >= least and (weight := inside.total * (10 if names_terms else 1)) > best_weight:
            best, best_weight = inside, weight
    return best


def _is_legal_page(page: _Weighed) -> bool:
    return any(block.level and "terms" in named_kinds(block.text) for block in page.blocks)


def _size(element: etree._Element) -> int:
    return len(etree.tostring(element, method="text", encoding="utf-8", with_tail=False))


def _with_loose_text(parent: Box) -> list[Box]:
    boxes, position = [], parent.start
    for child in parent.children:
        boxes += [Box(None, loose, loose + 1) for loose in range(position, child.start)]
        boxes.append(child)
        position = child.end
    return boxes + [Box(None, loose, loose + 1) for loose in range(position, parent.end)]


def _tag(box: Box) -> str:
    return "" if box.element is None else str(box.element.tag)


def _is_text(box: Box) -> bool:
    return box.element is None or box.element.tag in TEXT_TAGS


def _shape(box: Box) -> str:
    return "" if box.element is None else _step(box.element, 3)


def _step(element: etree._Element, classes: int) -> str:
    # Classes with digits are generated, and differ from one section or one build to the next.
    names = [name for name in element.get("class", "").split() if not any(map(str.isdigit, name))]
    return ".".join([str(element.tag), *names[:classes]])


def _name(box: Box) -> str | None:
    if box.element is None:
        return None
    lineage = [box.element, *box.element.iterancestors()][:_NAME_STEPS]
    return " > ".join(_step(element, 1)[:60] for element in reversed(lineage))
