"""What a single element does on the page, as far as its markup tells."""

from lxml.etree import _Element

from crawler.extraction.emails import from_cloudflare

_TOGGLES = ("aria-expanded", "aria-controls", "data-toggle", "data-bs-toggle")
_MOST_PARTS_OF_A_LINK = 3  # a product card has a name, a price and a caption
_SEVERAL_PARAGRAPHS = 600  # characters


def is_a_bookmark(anchor: _Element) -> bool:
    """Whether an anchor only names a place. Word wraps whole paragraphs in such anchors."""
    return anchor.get("href") is None and anchor.get("name") is not None


def is_left_open(link: _Element) -> bool:
    """Whether a link was never closed, and so swallowed the paragraphs after it."""
    if not len(link) or len(paragraphs := list(link.iter("p"))) <= _MOST_PARTS_OF_A_LINK:
        return False
    return link is paragraphs[-1].getparent() or sum(map(len, link.itertext())) > _SEVERAL_PARAGRAPHS


def opens_a_panel(element: _Element) -> bool:
    if element.get("aria-haspopup", "false") != "false" or element.get("role") in ("combobox", "tab"):
        return False
    kind = element.get("data-toggle") or element.get("data-bs-toggle") or "collapse"
    return kind == "collapse" and any(element.get(name) is not None for name in _TOGGLES)


def heads_a_panel(button: _Element) -> bool:
    """Whether a button titles a section: it holds a heading, or it and a neighbour each have a panel after them."""
    if next(button.iter("h2", "h3", "h4"), None) is not None:
        return True
    panel, section = button.getnext(), button.getparent()
    if panel is None or section is None or panel.tag not in ("div", "p", "section"):
        return False
    cousins = [next(iter(box), None) for box in (section.getprevious(), section.getnext()) if box is not None]
    earlier = button.getprevious()
    others = (*cousins, panel.getnext(), None if earlier is None else earlier.getprevious())
    return any(other is not None and other.tag == "button" and other.getnext() is not None for other in others)


def keeps_line_breaks(element: _Element) -> bool:
    text = element.text
    if not text or len(text) < _SEVERAL_PARAGRAPHS or "\n" not in text:
        return False
    looks = element.get("class", "") + element.get("style", "")
    return "pre-line" in looks or "pre-wrap" in looks


def preformatted(element: _Element) -> str:
    parts = ["\n" if element.tag == "br" else from_cloudflare(element.get("data-cfemail", "")) or element.text or ""]
    for child in element:
        parts += (preformatted(child), child.tail or "")
    return "".join(parts)
