"""Which blocks of a page are the document.

The search starts at the heaviest paragraph of the heaviest box and climbs. At each level it takes in the neighbours
that read as part of the same document, so no share of the page's text decides alone where the body ends.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial

from lxml import etree

from crawler.extraction.blocks import Block
from crawler.extraction.boilerplate import Role, has_a_field, is_a_prompt, is_of_the_document
from crawler.extraction.layout import A_DOCUMENT, Layout, is_text, name, parts, shape, tag
from crawler.extraction.vocabulary import heads_contact_details, is_interface_label, named_kinds
from crawler.extraction.walk import HEADING_LEVELS, Box, Walk
from domain.text import split_number

_RESCUE_MARGIN = 3  # how many times the rest of the page a would-be footer must weigh to be a wrapper
_REMEMBERED_SHARE = 0.3  # of the page's weight; with less, the remembered container is not the body any more
_MOST_OF_THE_PAGE = 0.7
_A_MAJOR_PART = 0.25  # of what has been found so far; a footer's disclaimer weighs less
_PLAINLY_LEGAL = 3  # legal words; a banner that mentions the "términos y condiciones" has two
_A_FOOTER = 5  # menu entries
_FEWEST_PARAGRAPHS = 5  # an introduction alone has fewer
_A_CAPTION = 80  # characters
_A_CARD = 8  # lines: a heading, a paragraph or two, addresses and buttons
_TITLE_LINES = 3  # how far into the body its title may stand
_FEWEST_PERKS = 3  # two cards may be a pair of options
_WAYS_TO_WRITE = 3  # links; more are a menu
_A_SENTENCE = 6  # words
_FRAMES_THE_PAGE = etree.XPath("boolean(self::body or self::html or (not(self::main) and (.//main or ./nav)))")
_IS_IN_THE_CONTENT = etree.XPath("boolean(ancestor-or-self::main or ancestor-or-self::article)")


def find_body(root: etree._Element, container: str | None) -> tuple[list[Block], etree._Element, str | None]:
    """Return the document's blocks, the element that holds them, and that element's name."""
    page = _document_container(Layout(Walk(root)))
    if not page.total:
        return page.blocks, root, None
    remembered = _remembered(page, container) if container else None
    path = _path_to_heaviest(page, remembered)
    found, top, beyond = Box(None, path[-1].start, path[-1].end), path[-1], False
    for parent, child in zip(path[-2::-1], path[:0:-1], strict=True):
        beyond = beyond or child is remembered
        siblings = parts(parent)
        at = next(n for n, sibling in enumerate(siblings) if sibling.start == child.start)
        level = _Level(page, parent, child, found, _section_shapes(page, siblings, child, found), beyond)
        if level.take_in(reversed(siblings[:at])) | level.take_in(siblings[at + 1 :]):
            top = parent
        if tag(parent) == "main" and page.weight(found) > page.total / 2:
            break
    while found.start and page.blocks[found.start - 1].level:
        found.start -= 1
    holders = (box.element for box in path[path.index(top) :: -1] if box.element is not None)
    return page.blocks[found.start : found.end], next(holders), name(top)


@dataclass(frozen=True)
class _Level:
    """One level of the walk up the tree: `child` holds the text `found` so far, and its siblings may join it."""

    page: Layout
    parent: Box
    child: Box
    found: Box
    section_shapes: set[str]
    beyond: bool  # outside the remembered container, where a neighbour needs more to get in

    def take_in(self, neighbours: Iterable[Box]) -> bool:
        grew = False
        for box in neighbours:
            if self._belongs(box):
                self.found.start, self.found.end = min(self.found.start, box.start), max(self.found.end, box.end)
                grew = True
        return grew

    def _belongs(self, box: Box) -> bool:
        page, blocks = self.page, self.page.blocks[box.start : box.end]
        weight, legal = page.weight(box), page.legal_words(box)
        if weight >= max(A_DOCUMENT, _A_MAJOR_PART * page.weight(self.found)) and legal >= _PLAINLY_LEGAL:
            return True
        fenced_off = self._is_fenced_off(box)
        if is_text(box) and self._is_in_text and not self.beyond:
            return bool(legal) or not (fenced_off or page.menu_entries(box) > 1)
        if page.menu_entries(box) >= max(_A_FOOTER, 2 * sum(bool(block.prose) for block in blocks)):
            return False
        if self._is_a_last_section(box, blocks):
            return True
        if _is_a_row_of_perks(box, blocks):
            return False
        if weight < A_DOCUMENT and 2 * sum(block.linked for block in blocks) > sum(len(block.text) for block in blocks):
            return False
        is_titled = bool(blocks[0].level or blocks[0].emphasised)
        is_numbered = is_titled and split_number(blocks[0].text)[0][:1].isalnum() and bool(weight)
        is_section = shape(box) in self.section_shapes
        if is_numbered or (not fenced_off and self._opens_or_closes(box, blocks)):
            return True
        if self._is_whole and _is_an_advert(blocks, legal):
            return False
        if is_section and legal and is_titled:
            return True
        if box.element is not None and weight < A_DOCUMENT and is_a_prompt(box.element, blocks):
            return False
        if fenced_off:
            return legal >= _PLAINLY_LEGAL and (is_section or is_titled) and "." in shape(box)
        if self.beyond:
            return legal >= _PLAINLY_LEGAL or (bool(legal) and (is_titled or shape(box) == shape(self.child)))
        among_text = self._is_in_text or bool(self.section_shapes)
        if among_text and weight and not page.menu_entries(box):
            return True
        return bool(legal) or is_section or tag(box) in HEADING_LEVELS

    def _opens_or_closes(self, box: Box, blocks: list[Block]) -> bool:
        """Whether the box is the document's preamble or its closing "¿Dudas?" card, even with a button or a form."""
        if self.beyond or len(blocks) > _A_CARD:
            return False
        if any(map(is_of_the_document, blocks)):
            return True
        title = self.page.title
        if title is not None and box.end == self.found.start and title < box.end - 1:
            return bool(blocks[-1].prose) and not self.page.menu_entries(box)
        is_next = box.start == self.found.end and bool(blocks[0].level) and self._is_in_text
        return is_next and any(block.prose and "@" in block.text for block in blocks)

    def _is_a_last_section(self, box: Box, blocks: list[Block]) -> bool:
        """Whether the box ends the document with contact details or an annex, which have few legal words."""
        if self.beyond or box.start != self.found.end or box.element is None or not self._is_the_documents_own:
            return False
        if not (_is_a_contact_card(blocks, self.page.menu_entries(box)) or self._is_an_annex(blocks)):
            return False
        return not (self._is_fenced_off(box) or any("©" in block.text for block in blocks) or has_a_field(box.element))

    def _is_an_annex(self, blocks: list[Block]) -> bool:
        level, lines = blocks[0].level, blocks[1:]
        if not (level and lines and all((line.is_row or line.depth) and not line.leads_away for line in lines)):
            return False
        return any(self.page.blocks[n].level == level for n in range(self.found.end - 1, self.found.start, -1))

    @cached_property
    def _is_the_documents_own(self) -> bool:
        """Whether the parent is there for the document, and is not the frame of the whole page."""
        element, title = self.parent.element, self.page.title
        if element is None or _FRAMES_THE_PAGE(element):
            return False
        if _IS_IN_THE_CONTENT(element):
            return True
        return title is not None and self.parent.start <= title < self.parent.start + _TITLE_LINES

    @cached_property
    def _is_in_text(self) -> bool:
        """Whether the child is a paragraph, a list or the like. A table row that holds a whole document is not."""
        return is_text(self.child) and not (tag(self.child) == "tr" and self._paragraphs >= _FEWEST_PARAGRAPHS)

    @cached_property
    def _paragraphs(self) -> int:
        return sum(bool(block.prose) for block in self.page.blocks[self.child.start : self.child.end])

    @cached_property
    def _is_whole(self) -> bool:
        """Whether the child alone is a document, with its title and its sections."""
        title = self.page.title
        has_title = title is not None and self.child.start <= title < self.child.end
        return has_title and self._paragraphs >= _FEWEST_PARAGRAPHS

    def _is_fenced_off(self, box: Box) -> bool:
        """Whether the document's title or a menu of the site stands between the box and what has been found."""
        if box.start >= self.found.end:
            return self.page.has_menu_between(self.found.end, box.start)
        title = self.page.title
        if title is not None and box.start <= title < self.found.start + _TITLE_LINES:
            return box.end <= title
        return self.page.has_menu_between(box.end, self.found.start)


def _is_an_advert(blocks: list[Block], legal_words: int) -> bool:
    """Whether the blocks are a call to action, a footer, or cards such as "Despacho gratis" and "Compra segura"."""
    links = (block for block in blocks if block.is_link and "@" not in block.text)
    invites = any(link.leads_away or not is_interface_label(link.text) for link in links)
    if legal_words < _PLAINLY_LEGAL and (invites or "©" in blocks[-1].text):
        return True
    titles = sum(bool(block.level or block.emphasised) for block in blocks)
    return titles > 1 and all(len(block.text) < _A_CAPTION for block in blocks)


def _is_a_contact_card(blocks: list[Block], links: int) -> bool:
    first = blocks[0]
    if len(blocks) > _A_CARD or links > _WAYS_TO_WRITE:
        return False
    if (first.level or first.emphasised) and heads_contact_details(first.text):
        return len(blocks) > 1 + links
    return not links and "@" in first.text and len(first.text.split()) >= _A_SENTENCE


def _is_a_row_of_perks(box: Box, blocks: list[Block]) -> bool:
    """Whether the box has only small cards of a title and a line each, which sites print under every page."""
    while len(box.children) == 1:
        box = box.children[0]
    if len(box.children) < _FEWEST_PERKS or any(card.end - card.start != 2 for card in box.children):
        return False
    if any(len(block.text) >= _A_CAPTION or "@" in block.text or split_number(block.text)[0] for block in blocks):
        return False
    return len(blocks) == 2 * len(box.children) and all(block.level > 2 for block in blocks[::2])


def _section_shapes(page: Layout, siblings: list[Box], child: Box, found: Box) -> set[str]:
    """Return the tags and classes of the document's sections at this level, if it has several."""
    shapes = Counter(shape(box) for box in siblings if box is child or page.legal_words(box) >= _PLAINLY_LEGAL)
    least = 1 if page.weight(found) < _MOST_OF_THE_PAGE * page.total else 2
    return {kind for kind, count in shapes.items() if count >= least}


def _remembered(page: Layout, container: str) -> Box | None:
    heavy = [page.walk.box]
    for box in heavy:
        heavy += (child for child in box.children if page.weight(child) >= _REMEMBERED_SHARE * page.total)
    found = [box for box in heavy if name(box) == container]
    return found[0] if len(found) == 1 else None


def _path_to_heaviest(page: Layout, through: Box | None) -> list[Box]:
    path = [page.walk.box]
    while path[-1].children:
        children = parts(path[-1])
        if through and through not in path:
            children = [child for child in children if child.start <= through.start < child.end]
        path.append(max(children, key=page.weight))
    return path


def _document_container(page: Layout) -> Layout:
    """Return the page, or the modal or wrapper that was left out as boilerplate but holds the document."""
    least = max(A_DOCUMENT, _RESCUE_MARGIN * page.total)
    is_titled = any(block.level and "terms" in named_kinds(block.text) for block in page.blocks)
    rescued = []
    for element, role in page.walk.left_out:
        if (role is Role.CONSENT and element.find(".//h1") is None) or (size := _size(element)) < A_DOCUMENT:
            continue
        if role is Role.DIALOG and is_titled and page.total >= A_DOCUMENT:
            continue
        if role is Role.DIALOG or size >= least:
            inside = Layout(Walk(element, spare=partial(_is_most_of, size)))
            is_named = any("terms" in named_kinds(block.text[:80]) for block in inside.blocks[:2])
            if inside.total >= (max(A_DOCUMENT, page.total) if is_named else least):
                rescued.append((is_named, inside.total, inside))
    return max(rescued, key=lambda entry: entry[:2])[2] if rescued else page


def _is_most_of(size: int, element: etree._Element) -> bool:
    return 2 * _size(element) > size


def _size(element: etree._Element) -> int:
    return len(etree.tostring(element, method="text", encoding="utf-8", with_tail=False))
