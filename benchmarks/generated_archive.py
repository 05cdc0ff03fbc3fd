"""A large archive of invented merchants, written straight into the tables.

Four in ten shops use one of a few templates with their name filled in. The rest have texts of their own, made of runs
of words from the built-in examples, so that words are as common or as rare as they are in real terms.
"""

import hashlib
import random
import zlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import case, func, insert, literal, select, text, true
from sqlalchemy.orm import Session

from analysis.examples import builtin_examples
from domain.taxonomy import categories
from domain.text import normal_hash
from storage import models
from storage.archive import Archive

START = datetime(2023, 1, 1, 6, tzinfo=UTC)
CLAUSES = 40  # in a version; with 2.5 versions each, 10,000 merchants have a million
VERSIONS = (1, 1, 1, 2, 2, 2, 3, 3, 4, 6)
TEMPLATES, ON_A_TEMPLATE, NAMED_CLAUSES = 40, 0.4, 3
FLAGGED, LIKELY = 0.15, 0.6  # the shares of clauses with a finding, and of findings that are likely
FAILS_EVERY = 25  # nights, for each site
SECTORS = ("electronics",) * 8 + ("finance", "home", "education", "retail", "health", "food", "media", "insurance")
SECTORS += ("entertainment", "software", "automotive", "fashion", "travel", "transport", "telecom", "supermarket")
BATCH = 200  # merchants in one transaction

Rows = dict[type[models.Base], list[dict[str, Any]]]


@dataclass(frozen=True, slots=True)
class _Text:
    id: int
    category: str | None
    likely: bool


class _Writer:
    def __init__(self, nights: int, seed: int) -> None:
        self.nights, self.random = nights, random.Random(seed)
        self.rows: Rows = defaultdict(list)
        self.words = " ".join(example.text for example in builtin_examples()).split()
        self.last_ids: dict[type[models.Base], int] = defaultdict(int)
        self.openings = [[self.prose() for _ in range(NAMED_CLAUSES)] for _ in range(TEMPLATES)]
        self.templates = [[self.text() for _ in range(CLAUSES - NAMED_CLAUSES)] for _ in range(TEMPLATES)]

    def numbered(self, model: type[models.Base], **row: Any) -> int:
        self.last_ids[model] += 1
        self.rows[model].append({"id": self.last_ids[model], **row})
        return self.last_ids[model]

    def prose(self) -> str:
        starts = (self.random.randrange(len(self.words)) for _ in range(self.random.randint(6, 18)))
        return " ".join(word for start in starts for word in self.words[start : start + 4])

    def text(self, words: str | None = None) -> _Text:
        words = words or self.prose()
        id = self.numbered(models.ClauseTextRow, sha256=_hash(words), normal_hash=normal_hash(words), text=words)
        if self.random.random() >= FLAGGED:
            return _Text(id, None, False)
        reason = {"spanish": "Un motivo inventado.", "english": "An invented reason.", "confidence": 0.8}
        explanation = {"evidence": words[:120], "triggers": words.split()[:2], "rationales": [reason], "similar": []}
        self.rows[models.ExplanationRow].append({"id": id, "sha256": _hash(words), **explanation})
        (category,) = self.random.choices(list(categories()), [1 / n for n in range(1, len(categories()) + 1)])
        return _Text(id, category, self.random.random() < LIKELY)

    def merchant(self, id: int) -> None:
        host, name = f"tienda-{id}.example", f"Tienda {id}"
        first = 0 if self.random.random() < 0.8 else self.random.randrange(self.nights // 2)
        nights = [first, *sorted(self.random.sample(range(first + 1, self.nights), self.random.choice(VERSIONS) - 1))]
        url, added_at = f"https://{host}/", _night(first)
        about = {"slug": f"tienda-{id}", "name": name, "sector": self.random.choice(SECTORS), "url": url}
        self.numbered(models.MerchantRow, **about, origin="list", added_at=added_at)
        self.rows[models.MerchantAddressRow].append({"key": host, "merchant_id": id, "url": url, "since": added_at})
        if self.random.random() < ON_A_TEMPLATE:
            template = min(int(self.random.expovariate(0.15)), TEMPLATES - 1)
            texts = [self.text(f"{name} {words}") for words in self.openings[template]] + self.templates[template]
        else:
            texts = [self.text() for _ in range(CLAUSES)]
        version_id = None
        for night, following in zip(nights, [*nights[1:], None], strict=True):
            changed = sorted(self.random.sample(range(CLAUSES), 3)) if version_id else []
            texts = [self.text() if position in changed else each for position, each in enumerate(texts)]
            version_id = self.version(id, f"{url}terminos", night, following, version_id, texts, changed)
        last = _night(self.nights - 1)
        watch = {"last_outcome": "unchanged", "last_checked_at": last, "last_read_at": last, "revision": len(nights)}
        self.numbered(
            models.DocumentRow,
            merchant_id=id,
            kind="terms",
            url=f"{url}terminos",
            found_by="link",
            current_version_id=version_id,
            **watch,
        )

    def version(
        self,
        document: int,
        url: str,
        night: int,
        following: int | None,
        previous: int | None,
        texts: list[_Text],
        changed: list[int],
    ) -> int:
        when, body = _night(night), f"<p>{url} {night}</p>"
        id = self.numbered(
            models.VersionRow, public_id=_hash(body)[:16], document_id=document, run_id=night + 1, source="crawl",
            url=url, fetched_at=when, last_seen_before=previous and _night(night - 1), extractor="generated",
            reextracted=False, title="Términos", language="es", wording_hash=_hash(body), length=300 * CLAUSES,
            presentation={}, previous_id=previous, material=bool(previous), valid_until=following and _night(following),
        )  # fmt: skip
        self.rows[models.SnapshotRow].append(
            {"sha256": _hash(body), "size": len(body), "body": zlib.compress(body.encode())}
        )
        page = {"url": url, "content_type": "text/html", "headers": {}, "fetched_at": when, "rendered": False}
        self.rows[models.CaptureRow].append({"version_id": id, "position": 0, "sha256": _hash(body), **page})
        assessed = {"analyzer_id": 1, "version_id": id}
        self.rows[models.AssessmentRow].append(
            {**assessed, "status": "analysed", "formal_checks": [], "assessed_at": when}
        )
        for number, position in enumerate(changed):
            change = {"kind": "modified", "material": True, "before": [position], "after": [position]}
            self.rows[models.ChangeRow].append({"version_id": id, "position": number, **change})
        for position, each in enumerate(texts):
            place = {
                "position": position,
                "heading": [f"Sección {position // 4 + 1}"],
                "number": "",
                "lineage": position,
            }
            clause_id = self.numbered(models.ClauseRow, version_id=id, text_id=each.id, **place)
            if each.category:
                tier, article = "likely" if each.likely else "possible", categories()[each.category].article
                finding = {
                    "category": each.category,
                    "confidence": 0.8,
                    "tier": tier,
                    "article": article,
                    "source": "model",
                }
                self.numbered(models.FindingRow, **assessed, clause_id=clause_id, explanation_id=each.id, **finding)
        return id

    def flush(self, session: Session) -> None:
        by_table = {model.__tablename__: rows for model, rows in self.rows.items()}
        for table in models.Base.metadata.sorted_tables:
            if table.name in by_table:
                session.connection().execute(insert(table), by_table[table.name])
        self.rows.clear()


def generate(archive: Archive, merchants: int = 10_000, nights: int = 1096, seed: int = 0) -> None:
    """Fill an empty archive, with a check of every merchant on every night. The derived tables are left to refresh."""
    writer = _Writer(nights, seed)
    writer.numbered(models.AnalyzerRow, version="generated", activated_at=START)
    outcomes = {"unchanged": merchants - merchants // FAILS_EVERY, "unreachable": merchants // FAILS_EVERY}
    for when in map(_night, range(nights)):
        times = {"started_at": when, "crawled_at": when, "finished_at": when}
        writer.numbered(
            models.RunRow, night=when.date(), selection="all", merchants=merchants, outcomes=outcomes, **times
        )
    for id in range(1, merchants + 1):
        writer.merchant(id)
        if id % BATCH == 0 or id == merchants:
            with archive.write() as session:
                writer.flush(session)
    with archive.write() as session:
        _check_every_night(session)
        if not archive.path:
            for model in writer.last_ids:  # we chose the ids, so PostgreSQL's counters are behind
                session.execute(
                    select(func.setval(func.pg_get_serial_sequence(model.__tablename__, "id"), writer.last_ids[model]))
                )
            session.execute(text("ANALYZE"))


def _check_every_night(session: Session) -> None:
    run, merchant = models.RunRow, models.MerchantRow
    outcome = case(((run.id + merchant.id) % FAILS_EVERY == 0, "unreachable"), else_="unchanged")
    checks = select(run.id, merchant.id, run.started_at, outcome, literal("")).join_from(run, merchant, true())
    checks = checks.where(merchant.added_at <= run.started_at).order_by(run.id, merchant.id)  # as nights store them
    columns = ["run_id", "document_id", "checked_at", "outcome", "detail"]
    session.execute(insert(models.CheckRow).from_select(columns, checks))


def _night(number: int) -> datetime:
    return START + timedelta(days=number)


def _hash(words: str) -> str:
    return hashlib.sha256(words.encode()).hexdigest()
