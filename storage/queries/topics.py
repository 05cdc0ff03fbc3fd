"""Saved topics, and which merchants' texts have had each, and when."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from domain import taxonomy
from domain.clock import end_of_day
from domain.errors import BadInput, NotInArchive
from domain.merchants import slugify
from domain.text import clean
from domain.topics import Topic
from storage.models import ClauseTextRow, MerchantRow
from storage.models.publishing import TopicRow
from storage.models.summaries import UseRow
from storage.queries.cache import remembered
from storage.queries.scope import find_category, published
from storage.shapes import AnySelect
from storage.summaries import fulltext
from storage.summaries.search_terms import parse_search
from storage.summaries.steps import ANY

LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class Span:
    """An unbroken time for which some document of a merchant had a clause on the topic."""

    since: datetime
    until: datetime | None
    added_in: int | None  # the version whose edit began it, if the merchant's own did
    removed_in: int | None
    first_text_id: int
    last_text_id: int


@remembered
def saved_topics(session: Session) -> tuple[Topic, ...]:
    """The saved topics."""
    rows = session.scalars(select(TopicRow).order_by(TopicRow.slug))
    return tuple(Topic(row.slug, row.name, row.query) for row in rows)


def save_topic(session: Session, name: str, query: str, *, force: bool = False) -> Topic:
    topic = Topic(slugify(name), clean(name), clean(query))
    if not any(map(str.isalnum, topic.name)) or len(topic.name) > LONGEST_NAME:
        raise BadInput(f"a topic's name needs letters, and has at most {LONGEST_NAME} characters")
    names = {
        slugify(each) for c in taxonomy.categories().values() for each in (c.slug, c.name_es, c.name_en, *c.aliases)
    }
    if topic.slug in (ANY, *names):
        raise BadInput(f"{name!r} is the name of a category; give the topic another")
    if not parse_search(topic.query).wanted:
        raise BadInput("a topic's query needs a word or a phrase to look for")
    if not force and (saved := session.get(TopicRow, topic.slug)) and saved.query != topic.query:
        raise BadInput(f"the topic {saved.slug} is already saved as {saved.query!r}; use --force to replace it")
    session.merge(TopicRow(slug=topic.slug, name=topic.name, query=topic.query))
    return topic


def remove_topic(session: Session, name: str) -> Topic:
    topic = find_topic(session, name)
    session.delete(session.get_one(TopicRow, topic.slug))
    return topic


def find_topic(session: Session, reference: str) -> Topic:
    if row := session.get(TopicRow, slugify(reference)):
        return Topic(row.slug, row.name, row.query)
    raise NotInArchive(f"no topic {reference!r}")


def find_subject(session: Session, reference: str) -> Topic | taxonomy.Category:
    """Return the saved topic of that name, or else the category."""
    slug = slugify(reference)
    return next((topic for topic in saved_topics(session) if topic.slug == slug), None) or find_category(reference)


def merchants_with_topic(session: Session, topic: Topic, day: date) -> dict[int, list[str]]:
    """Return each merchant's clauses on the topic at the end of a day, in any of its documents."""
    end, found = end_of_day(day), defaultdict[int, list[str]](list)
    query = topic_uses(session, topic).where(UseRow.since < end, UseRow.until.is_(None) | (UseRow.until >= end))
    query = query.join(ClauseTextRow, ClauseTextRow.id == UseRow.text_id).add_columns(ClauseTextRow.text)
    for use in session.connection().execute(query):
        if use.text not in found[use.merchant_id]:
            found[use.merchant_id].append(use.text)
    return dict(found)


@remembered
def topic_spans(session: Session, topic: Topic) -> dict[int, list[Span]]:
    """Return each merchant's spans on the topic, oldest first.

    A clause that is reworded or moved, and stays on the topic, ends no span.
    """
    spans: dict[int, list[Span]] = defaultdict(list)
    for use in session.connection().execute(topic_uses(session, topic)):
        own = spans[use.merchant_id]
        if not own or (own[-1].until and own[-1].until < use.since):
            own.append(Span(use.since, use.until, use.added_in, use.removed_in, use.text_id, use.text_id))
        elif own[-1].until and (use.until is None or use.until > own[-1].until):
            own[-1] = replace(own[-1], until=use.until, removed_in=use.removed_in, last_text_id=use.text_id)
    return dict(spans)


def topic_uses(session: Session, topic: Topic) -> AnySelect:
    """Select the rows of `UseRow` that match the topic, oldest first."""
    matches = fulltext.matching(session, parse_search(topic.query)).subquery()
    held = (UseRow.text_id == fulltext.text_of(matches.c.rowid)) & (UseRow.passage == matches.c.rowid)
    query = select(UseRow.__table__).select_from(matches).join(UseRow, held)
    query = query.join(MerchantRow, MerchantRow.id == UseRow.merchant_id).where(published(session))
    return query.order_by(UseRow.since, UseRow.clause_id)
