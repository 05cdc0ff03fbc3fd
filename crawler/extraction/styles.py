"""The few rules of a page's own style sheet that change what is read: those that strike, raise or hide."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from lxml.etree import _Element

# Classes that mean the same on every site, whose rules stand in a file that we do not fetch.
_UTILITIES = {
    **dict.fromkeys(("line-through", "text-decoration-line-through", "strikethrough", "tachado"), "line-through"),
    **dict.fromkeys(("d-none", "hidden", "hide", "oculto"), "display:none"),
}
_TELLING = re.compile(
    r"line-through|display:none|visibility:hidden|align:super"
    r"|(?:left|top|right|indent):-(?:999|\d{4})|font-size:0(?![.\d])"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
_SIMPLE = re.compile(r"(?:(?:body|main|article) )?([a-z][a-z1-6]{0,9})?([.#][\w-]{1,60})")
_ATTRIBUTES = {".": "class", "#": "id"}
_MOST_RULES = 60  # that apply to something on the page


@dataclass(frozen=True, slots=True)
class Styled:
    element: _Element
    name: str  # the class or the id that the rule selects
    rules: str  # in lower case and without spaces


def styled_elements(root: _Element, sheet: str) -> Iterator[Styled]:
    """Yield the elements that a telling rule selects by one class or id, outside any media query."""
    present = {
        mark: set(" ".join(root.xpath(f"//@{name}", smart_strings=False)).split()) for mark, name in _ATTRIBUTES.items()
    }
    utilities = [("", f".{name}", rules) for name, rules in _UTILITIES.items()]
    used = (rule for rule in (*utilities, *_telling_rules(sheet)) if rule[1][1:] in present[rule[1][0]])
    for tag, selector, rules in islice(dict.fromkeys(used), _MOST_RULES):
        attribute, name = _ATTRIBUTES[selector[0]], selector[1:]
        for element in root.xpath(f"//{tag or '*'}[contains(@{attribute}, $name)]", name=name):
            if name in element.get(attribute).split():
                yield Styled(element, name, rules)


@lru_cache(maxsize=16)
def rules_naming(name: str, sheet: str) -> int:
    """Count the selectors with this class or id. A second one may show what the first hides."""
    return len(re.findall(rf"{re.escape(name)}(?![\w-])(?<=[.#]{re.escape(name)})", sheet))


def _telling_rules(sheet: str) -> Iterator[tuple[str, str, str]]:
    depth = 0
    for piece in _COMMENT.sub("", sheet).split("}"):
        opened = piece.count("{")
        if not depth and opened == 1:
            selectors, _, declarations = piece.partition("{")
            if _TELLING.search(rules := "".join(declarations.lower().split())):
                simple = (_SIMPLE.fullmatch(selector.strip()) for selector in selectors.split(","))
                yield from ((found[1] or "", found[2], rules) for found in simple if found)
        depth = max(0, depth + opened - 1)
