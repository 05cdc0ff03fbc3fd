"""What the reader of each format gives: blocks of text, of which clauses are made."""

from dataclasses import dataclass

from domain.documents import Gap, PageKind

BULLET = "•"
_PARAGRAPH = 90  # characters; longer than a label, a product name or a menu entry
_SHORT_SENTENCE = 30


@dataclass(slots=True)
class Block:
    text: str
    level: int = 0  # of a heading that the markup declares, 1 to 6
    emphasised: bool = False  # wholly bold, or the title of a fold-out
    marker: str = ""  # the number or bullet that the markup generates
    depth: int = 0  # how many lists it is inside
    continues: bool = False  # only a line break parts it from the block before
    linked: int = 0  # characters inside links
    is_row: bool = False
    leads_away: bool = False  # it links to another page, not to a place in this one

    @property
    def is_link(self) -> bool:
        return self.linked > 0.7 * len(self.text)

    @property
    def prose(self) -> int:
        """How many characters of running text it has."""
        own = len(self.text) - self.linked
        is_sentence = own >= _SHORT_SENTENCE and self.text[-1] in ".:;。"
        return own if is_sentence or own >= _PARAGRAPH else 0


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What a web page shows beside its text. A file or a pasted text has none of it."""

    is_web_page: bool = False
    title: str = ""
    heading: str = ""  # the page's main one, which may stand apart from the body
    has_scripts: bool = False
    asks_for_password: bool = False
    filed_as_news: bool = False
    notice: PageKind | None = None  # what the page as a whole says that it is


@dataclass(frozen=True, slots=True)
class ParsedPage:
    """The blocks of text read from one page or file, of any format."""

    blocks: list[Block]
    around: Surroundings = Surroundings()
    container: str | None = None
    gaps: tuple[Gap, ...] = ()
    ocr: bool = False
