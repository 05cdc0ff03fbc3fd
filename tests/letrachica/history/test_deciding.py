"""The rule by which a capture becomes a version, as a table."""

from dataclasses import replace
from datetime import timedelta

import pytest

from domain.documents import Clause, Extraction, PageKind
from domain.outcomes import Outcome
from domain.ownership import Ownership, Verdict
from domain.text import wording_hash
from domain.versions import AsideState, Capture, Cause, Copy, Source
from letrachica.history.deciding import POLICIES, History, Hold, Neighbour, Refuse, Store, Unchanged, decide
from tests.support.nights import DELIVERY, GUARANTEE, NO_LIABILITY, PAYMENT, START, TERMS_URL, terms_page

CRAWL, FILE, WARC, ARCHIVE = Source.CRAWL, Source.FILE, Source.WARC, Source.WEB_ARCHIVE


def text(*paragraphs, kind=PageKind.TERMS, language="es"):
    return Extraction(tuple(map(Clause, paragraphs)), kind, language=language)


A, B, C = (text(PAYMENT, DELIVERY, last) for last in (GUARANTEE, NO_LIABILITY, GUARANTEE + " Con boleta."))
HALF = text(PAYMENT)
ENGLISH = text(*["We deliver on working days, and you pay the price that is shown with the goods."] * 3, language="en")
PRIVACY = text(
    *["El titular puede pedir que borremos sus datos, sin costo alguno para él."] * 4, kind=PageKind.OTHER_LEGAL
)
CHALLENGE = text("Verify you are human.", kind=PageKind.CHALLENGE)
DOUBTFUL = Ownership(Verdict.DOUBTFUL)
THIRD_TIME = {"last_outcome": Outcome.NOT_TERMS, "streak": 2}


def stored(source, *texts, days_apart=1, **more):
    days = [START - timedelta(days=days_apart * n) for n in range(len(texts), 0, -1)]
    copies = [
        Copy(n, source, day, wording_hash(each.clauses))
        for n, (day, each) in enumerate(zip(days, texts, strict=True), 1)
    ]
    return History(copies, Neighbour(source, TERMS_URL, texts[-1]), **more)


def capture(source, url=TERMS_URL, **more):
    return Capture(1, (terms_page(url=url, fetched_at=START),), source, **more)


def withdrawn(history):
    return replace(history, copies=[replace(history.copies[0], withdrawn_at=START - timedelta(hours=1))])


def aside(state, each):
    return {"set_aside": {wording_hash(each.clauses): (state, "an-id")}}


MOVED = "https://pudu.example/legal"
TABLE = {
    "a first text": (capture(CRAWL), A, History(), Store()),
    "an edit": (capture(CRAWL), B, stored(CRAWL, A), Store()),
    "the same wording": (capture(CRAWL), A, stored(CRAWL, A), Unchanged(1)),
    "a copy of a crawled text": (capture(FILE), A, stored(CRAWL, A), Unchanged(1)),
    "a night keeps its own evidence": (capture(CRAWL), A, stored(FILE, A), Store()),
    "a copy of an earlier text": (capture(FILE), A, stored(FILE, A, B), Store()),
    "a withdrawn text comes back": (capture(CRAWL), A, withdrawn(stored(CRAWL, A)), Store()),
    "a saved challenge": (capture(FILE), CHALLENGE, History(), Outcome.BLOCKED),
    "an archived challenge": (capture(ARCHIVE), CHALLENGE, stored(ARCHIVE, A), Outcome.BLOCKED),
    "a capture that half loaded": (capture(WARC), HALF, stored(WARC, A), Outcome.INCOMPLETE),
    "a page that stays short": (
        capture(WARC, last_outcome=Outcome.INCOMPLETE, streak=2),
        HALF,
        stored(WARC, A),
        Store(),
    ),
    "a short text that is vouched for": (capture(FILE), HALF, stored(FILE, A), Store()),
    "someone else's": (capture(CRAWL), B, stored(CRAWL, A, ownership=DOUBTFUL), Hold),
    "a former owner's": (capture(ARCHIVE), B, stored(CRAWL, A, ownership=DOUBTFUL), Hold),
    "accepted": (capture(CRAWL, accepted=True), B, stored(CRAWL, A, ownership=DOUBTFUL), Store()),
    "another country's": (capture(ARCHIVE), B, stored(ARCHIVE, A, other_country="mx"), Outcome.OTHER_COUNTRY),
    "retracted": (capture(FILE), B, stored(FILE, A, **aside(AsideState.RETRACTED, B)), Outcome.NOT_TERMS),
    "rejected": (capture(CRAWL), B, History(**aside(AsideState.REJECTED, B)), Outcome.NOT_TERMS),
    "a rejected address": (capture(CRAWL), B, History(barred_addresses={"pudu.example/terminos"}), Hold),
    "the same, pinned": (capture(CRAWL), B, History(barred_addresses={"pudu.example/terminos"}, pinned=True), Store()),
    "a pin to a similar text": (capture(CRAWL, MOVED), B, stored(CRAWL, A, pin_changed=True), Store(Cause.PIN)),
    "a pin of the same address": (capture(CRAWL), B, stored(CRAWL, A, pin_changed=True), Store()),
    "the merchant's own move": (capture(CRAWL, MOVED), B, stored(CRAWL, A), Store()),
    "a newer extractor": (capture(CRAWL), B, stored(CRAWL, A, cut_anew=True), Store(Cause.EXTRACTOR)),
    "other parts were read": (capture(CRAWL, cause=Cause.PARTS), B, stored(CRAWL, A), Store(Cause.PARTS)),
    "re-extracted alike": (capture(CRAWL, reextracts=1), A, stored(CRAWL, A), Unchanged(1)),
    "re-extracted otherwise": (capture(CRAWL, reextracts=1), B, stored(CRAWL, A), Store(Cause.EXTRACTOR)),
    "re-extracted as a challenge": (capture(CRAWL, reextracts=1), CHALLENGE, stored(CRAWL, A), Outcome.BLOCKED),
    "a first return": (capture(CRAWL), A, stored(CRAWL, A, B), Store()),
    "a further swap": (capture(CRAWL), B, stored(CRAWL, A, B, A), Unchanged(2, alternating=True)),
    "a swap that stays": (
        capture(CRAWL),
        B,
        stored(CRAWL, A, B, A, showed_last_night=wording_hash(B.clauses)),
        Store(Cause.ALTERNATING),
    ),
    "a swap long after": (capture(CRAWL), B, stored(CRAWL, A, B, A, days_apart=90), Store()),
    "an edit amid swaps": (capture(CRAWL), C, stored(CRAWL, A, B, A), Store()),
    "a translation": (capture(CRAWL), ENGLISH, stored(CRAWL, A), Outcome.NOT_TERMS),
    "a translation that stays": (capture(CRAWL, **THIRD_TIME), ENGLISH, stored(CRAWL, A), Store(Cause.REPLACED)),
    "an archived translation": (capture(ARCHIVE), ENGLISH, stored(CRAWL, A), Outcome.NOT_TERMS),
    "the original after its translation": (capture(ARCHIVE), A, stored(ARCHIVE, ENGLISH), Store()),
    "another policy, however long": (capture(CRAWL, **THIRD_TIME), PRIVACY, stored(CRAWL, A), Outcome.NOT_TERMS),
    "the same, if pinned": (
        capture(CRAWL, **THIRD_TIME),
        PRIVACY,
        stored(CRAWL, A, pinned=True),
        Store(Cause.REPLACED),
    ),
}


@pytest.mark.parametrize("name", TABLE)
def test_decide(name):
    given, extraction, history, expected = TABLE[name]
    result = decide(given, extraction, history, POLICIES[given.source])
    assert (result.outcome if isinstance(result, Refuse) else Hold if isinstance(result, Hold) else result) == expected
