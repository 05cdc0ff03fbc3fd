"""What kind of page a text is: by what it calls itself, checked against what it talks about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from crawler.extraction.articles import is_an_article
from crawler.extraction.blocks import Surroundings
from crawler.extraction.notices import notice_in_text
from crawler.extraction.vocabulary import (
    NOTICES,
    PLAIN_TITLES,
    POLICIES,
    SUBJECTS,
    TOPICS,
    legal_words,
    mentions,
    named_kinds,
    names_a_legal_text,
    plain,
)
from domain.documents import Clause, Extraction, PageKind
from domain.kinds import GRADED_KINDS

_A_NOTICE = 1200  # characters; an error or a challenge says less
_A_DOCUMENT = 250  # characters; the shortest terms of a small shop say more
_A_POLICY = 150  # two rules on one matter, under its title
_SAMPLED_CLAUSES = 30  # spread over the document; enough to measure a share
_SAMPLED_CHARACTERS = 15_000
_DOMINANT = 0.6  # share of the text on one topic; general terms give it a section or two
_NEARLY_ALL = 0.8
_SEVERAL_SUBJECTS = 4
_MANY_SUBJECTS = 6  # of the eleven in the vocabulary
_A_HEADING = 50  # characters; a product's name or a slogan is longer
_LONG_PARAGRAPH = 200
_LONG_TEXT = 4000
_A_DUMP = re.compile(r"Stack [tT]race|Traceback \(most|Fatal error|Uncaught \w|SQLSTATE")  # the one long kind of notice


@dataclass(frozen=True, slots=True)
class _Content:
    length: int
    clauses: int
    subjects: frozenset[str]
    topics: dict[str, float]  # share of the text
    legal: float  # share of the text in paragraphs with legal words
    questions: float  # share of the text under a question


def page_kind(clauses: Sequence[Clause], title: str, around: Surroundings) -> PageKind:
    if plain(title) not in PLAIN_TITLES and is_an_article(clauses, around.filed_as_news):
        return PageKind.ARTICLE
    content = _measure(clauses)
    kind = _kind(clauses, title, around, content)
    if kind.is_legal:
        return kind
    if not around.is_web_page and content.length < _LONG_TEXT:
        around = replace(around, notice=notice_in_text(title, " ".join(clause.text for clause in clauses)))
    if around.notice in (PageKind.PARKED, PageKind.CLOSED) and kind is not PageKind.CHALLENGE:
        return around.notice
    if kind in (PageKind.OTHER, PageKind.SHELL) and (loose := _by_weaker_signs(content, title, around)):
        return loose
    if kind in (PageKind.OTHER, PageKind.SHELL) and names_a_legal_text(title or around.heading):
        # In bytes, since a Chinese or Japanese character says as much as several letters.
        written = sum(len(clause.text.encode()) for clause in clauses if clause.text[-1] in ".。")
        return PageKind.OTHER_LEGAL if written >= _A_NOTICE else kind
    return kind


def is_policy_on(kind: str, clauses: Sequence[Clause], title: str) -> bool:
    """Whether a text is titled as a policy of this kind, or much of it is on that matter."""
    return mentions(plain(title), POLICIES[kind]) or _measure(clauses).topics[kind] > _DOMINANT / 2


def graded_kind(text: Extraction) -> str | None:
    """Return the graded kind of document that a text reads as, when nobody has said which it is."""
    if text.kind in (PageKind.TERMS, PageKind.RETURNS):
        return text.kind.value
    if text.kind not in (PageKind.OTHER_LEGAL, PageKind.OTHER) or text.length < _A_POLICY:
        return None
    content, names = _measure(text.clauses), named_kinds(text.title)
    if "privacy" in names or _is_about_privacy(content):
        return None
    kinds = [kind for kind in POLICIES if kind in GRADED_KINDS]
    titled = [kind for kind in kinds if mentions(plain(text.title), POLICIES[kind])]
    # Plain prose must call itself a policy.
    if text.kind is PageKind.OTHER and ("article" in names or {"policy", "one_service", "terms"}.isdisjoint(names)):
        return None
    found = [kind for kind in titled if content.topics[kind] > _DOMINANT / 2]
    if text.kind is PageKind.OTHER_LEGAL:
        found += [kind for kind in kinds if content.topics[kind] > _DOMINANT]
    return next(iter(found), None)


def _by_weaker_signs(content: _Content, title: str, around: Surroundings) -> PageKind | None:
    """Return the kind of a text that has few legal words, as a small shop's has, or no title, as a paste has."""
    heading = plain(title or around.heading).strip(" .:")
    on_one_matter = [kind for kind in POLICIES if content.topics[kind] > _DOMINANT]
    is_titled_so = len(heading) < _A_HEADING and any(mentions(heading, POLICIES[kind]) for kind in on_one_matter)
    if is_titled_so and content.clauses > 1 and _A_POLICY <= content.length < _A_DOCUMENT:
        return PageKind.OTHER_LEGAL
    if content.length < _A_DOCUMENT:
        return None
    if heading in PLAIN_TITLES and content.length >= _A_NOTICE:
        return PageKind.TERMS
    if is_titled_so:
        return PageKind.OTHER_LEGAL if content.subjects and (content.legal or content.length > _A_NOTICE) else None
    if content.questions > _DOMINANT or content.legal < _DOMINANT / 3:
        return None
    if around.is_web_page and "terms" not in named_kinds(around.title):
        return None  # a home page or a product's also speaks of prices, delivery and returns
    if len(content.subjects) >= _SEVERAL_SUBJECTS - (content.legal > _DOMINANT / 2):
        return PageKind.RETURNS if content.topics["returns"] > _DOMINANT else PageKind.TERMS
    if on_one_matter or content.topics["returns"] > _DOMINANT:
        return PageKind.RETURNS if content.topics["returns"] > _DOMINANT else PageKind.OTHER_LEGAL
    return None


def _kind(clauses: Sequence[Clause], title: str, around: Surroundings, content: _Content) -> PageKind:
    names = named_kinds(title) or named_kinds(around.heading) or named_kinds(around.title)
    titles = f"{title} {around.heading} {around.title}"
    named = _by_name(names, content)
    if content.length >= _A_NOTICE:
        kind = named or _by_content(content, clauses)
        if kind is PageKind.OTHER and any(_A_DUMP.search(clause.text) for clause in clauses[:3]):
            return PageKind.ERROR
        return (_notice(titles.split(), titles) or kind) if kind is PageKind.OTHER else kind
    # Under a title, a line or two is usually the blurb of a page that has not loaded.
    if named and _is_a_short_document(named, content):
        return named
    if around.notice is PageKind.CHALLENGE:
        return PageKind.CHALLENGE
    lines = [line for clause in clauses for line in (*clause.heading, clause.text)]
    text = " ".join([titles, *lines])
    if notice := _notice([*titles.split(), *lines], text):
        return notice
    # Many shops keep a login form on every page, so a page named as a legal text needs more than the form.
    if around.asks_for_password and mentions(plain(titles if names else text), NOTICES["login"]):
        return PageKind.LOGIN
    if not clauses or (around.has_scripts and (content.length < _A_DOCUMENT or names)):
        return PageKind.SHELL
    return _by_content(content, clauses) if content.length >= _A_DOCUMENT else PageKind.OTHER


def _is_a_short_document(kind: PageKind, content: _Content) -> bool:
    if kind is PageKind.RETURNS:
        return content.length >= _A_DOCUMENT / 2
    if content.length >= _A_NOTICE / 2:
        return True
    return content.length >= _A_DOCUMENT and len(content.subjects - {"itself", "acceptance"}) > 1


def _notice(lines: list[str], text: str) -> PageKind | None:
    text = plain(text).replace("recaptcha", "")  # any page with a form mentions that one
    if mentions(text, NOTICES["challenge"]):
        return PageKind.CHALLENGE
    return PageKind.ERROR if "404" in lines or mentions(text, NOTICES["error"]) else None


def _by_name(names: list[str], content: _Content) -> PageKind | None:
    if not names or not (content.subjects or any(content.topics.values())):
        return None
    many = len(content.subjects) >= _MANY_SUBJECTS and "itself" in content.subjects
    if "article" in names and "itself" not in content.subjects:
        return PageKind.ARTICLE if "terms" in names else PageKind.OTHER
    if "one_service" in names and not many:
        return PageKind.OTHER_LEGAL
    if "promotion" in names and (not many or content.topics["promotions"] > _DOMINANT / 3):
        return PageKind.OTHER_LEGAL if content.legal > _DOMINANT / 2 else None
    if "terms" in names:
        if content.topics["promotions"] > _DOMINANT or _is_about_privacy(content):
            return PageKind.OTHER_LEGAL
        if "returns" in names and not many and content.topics["returns"] > _DOMINANT:
            return PageKind.RETURNS
        return PageKind.TERMS if len(content.subjects) > 1 or content.legal > _DOMINANT else None
    if "returns" in names and content.topics["returns"] > _DOMINANT / 2:
        return PageKind.RETURNS
    if "privacy" in names and content.topics["privacy"] > _DOMINANT / 2:
        return PageKind.OTHER_LEGAL
    if "help" in names:
        return PageKind.OTHER
    if "policy" in names and not many and content.legal > _DOMINANT / 2:
        return PageKind.RETURNS if content.topics["returns"] > _DOMINANT else PageKind.OTHER_LEGAL
    return None


def _is_about_privacy(content: _Content) -> bool:
    """Whether a text is a privacy policy, and not terms with a long part on personal data."""
    return content.topics["privacy"] > (_NEARLY_ALL if len(content.subjects) >= _SEVERAL_SUBJECTS else _DOMINANT)


def _by_content(content: _Content, clauses: Sequence[Clause]) -> PageKind:
    subjects = len(content.subjects) + ("itself" in content.subjects)
    if content.questions > _DOMINANT and "itself" not in content.subjects:
        return PageKind.OTHER
    if content.legal > _DOMINANT / 2:
        if content.topics["privacy"] > _DOMINANT or content.topics["promotions"] > _DOMINANT:
            return PageKind.OTHER_LEGAL
        if content.topics["returns"] > _DOMINANT and "itself" not in content.subjects:
            return PageKind.RETURNS
        if subjects >= _MANY_SUBJECTS or (
            subjects >= _SEVERAL_SUBJECTS and content.legal > _DOMINANT and "itself" in content.subjects
        ):
            return PageKind.TERMS
    elif content.topics["returns"] > _NEARLY_ALL:
        return PageKind.RETURNS
    paragraphs = sum(len(clause.text) for clause in clauses if len(clause.text) > _LONG_PARAGRAPH)
    return PageKind.OTHER_LEGAL if content.legal > _DOMINANT and paragraphs > _LONG_TEXT else PageKind.OTHER


def _measure(clauses: Sequence[Clause]) -> _Content:
    length = sum(len(clause.text) for clause in clauses)
    step = max(1, min(len(clauses) // _SAMPLED_CLAUSES, length // _SAMPLED_CHARACTERS + 1))
    sample = [*clauses[:3], *clauses[3::step]]
    texts = [plain(f"{''.join(clause.heading[-1:])} {clause.text}") for clause in sample]
    whole, total = " ".join(texts), sum(map(len, texts)) or 1
    sized = list(zip(sample, map(len, texts), strict=True))
    return _Content(
        length,
        len(clauses),
        frozenset(name for name, phrases in SUBJECTS.items() if mentions(whole, phrases)),
        {name: sum(len(t) for t in texts if mentions(t, phrases)) / total for name, phrases in TOPICS.items()},
        sum(size for clause, size in sized if legal_words(clause.text)) / total,
        sum(size for clause, size in sized if "".join(clause.heading[-1:]).endswith("?")) / total,
    )
