"""What a study freezes. Stored studies must open in every later release, so a new field needs a default."""

from dataclasses import dataclass, field
from datetime import date, datetime


@dataclass(frozen=True, slots=True)
class Subject:
    """A category or a topic, as it was defined then."""

    slug: str
    name_es: str
    name_en: str
    article: str = ""
    query: str = ""  # of a topic


@dataclass(frozen=True, slots=True)
class Text:
    version: str
    kind: str
    url: str
    first_seen_at: datetime
    sha256: str


@dataclass(frozen=True, slots=True)
class Quotation:
    """A likely or confirmed finding, or a clause on a topic."""

    subject: str
    words: str
    finding: str = ""
    kind: str = ""
    article: str = ""
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class Member:
    slug: str  # empty, like the name, once it may no longer be named
    name: str
    url: str
    sector: str
    extra: dict[str, str]
    left_out: str = ""  # why it is not in the sample
    last_outcome: str = ""
    read_at: datetime | None = None
    grade: str = ""
    provisional: bool = False
    texts: tuple[Text, ...] = ()
    quotations: tuple[Quotation, ...] = ()
    checks: dict[str, bool] = field(default_factory=dict)  # whether it passed each formal check that we could make


@dataclass(frozen=True, slots=True)
class Stratum:
    ranked_by: str  # empty, with a band of 0, for the merchants that no list ranks
    band: int
    frame: int
    drawn: int


@dataclass(frozen=True, slots=True)
class Draw:
    """How the members were drawn at random."""

    seed: int
    strata: tuple[Stratum, ...]
    origins: dict[str, int]  # how many merchants of the frame came from each source


@dataclass(frozen=True, slots=True)
class Study:
    day: date
    within_days: int
    analyzer: str
    categories: tuple[Subject, ...]
    topics: tuple[Subject, ...]
    checks: dict[str, str]  # the article of each formal check
    members: tuple[Member, ...]
    withheld: int = 0  # merchants that were withheld then, and are left out unnamed
    sectors: tuple[str, ...] = ()  # that it was limited to
    groups: tuple[str, ...] = ()  # the list's columns that it is grouped by
    draw: Draw | None = None  # None if it covers every merchant

    @property
    def sample(self) -> list[Member]:
        return [member for member in self.members if not member.left_out]
