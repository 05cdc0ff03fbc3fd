"""Archives with a past: several shops over many nights, judged by an analyzer that knows a few phrases."""

from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import select, update

from analysis.diff import compare
from domain.audience import Audience
from domain.documents import Clause, Extraction, Page, PageKind
from domain.findings import (
    UNLICENSED_SOURCE,
    CheckResult,
    Finding,
    FormalCheck,
    Rationale,
    Seller,
    SimilarClause,
    Tier,
    VerdictStatus,
)
from domain.kinds import TERMS
from domain.merchants import Merchant, Origin, slugify
from domain.outcomes import Outcome
from domain.taxonomy import category
from domain.text import sentences, wording_hash
from domain.versions import NewVersion
from storage import assessments, runs
from storage.checks import add_check
from storage.clauses import clauses_of
from storage.documents import document_of
from storage.merchants import register
from storage.models import DocumentRow, MerchantRow, VersionRow
from storage.queries.reviewing import review_finding
from storage.queries.scope import address
from storage.summaries.refresh import refresh
from storage.versions import add_version
from tests.support.nights import DELIVERY, GUARANTEE, PAYMENT

SHORT_GUARANTEE = "Si un producto falla dentro de 30 días, usted elige entre la reparación, el cambio o la devolución."
ARBITRATION = "Todo conflicto nacido de una compra será resuelto por un árbitro que la tienda designará libremente."
SHARING = "Podemos entregar sus datos personales a nuestros socios comerciales para que le ofrezcan promociones."
FAIR = (PAYMENT, DELIVERY, GUARANTEE)
PHRASES = {
    "árbitro": ("access-to-justice", Tier.LIKELY),
    "30 días": ("legal-guarantee", Tier.LIKELY),
    "no será responsable": ("liability-limit", Tier.LIKELY),
    "socios comerciales": ("data-sharing", Tier.POSSIBLE),
}
SIMILAR = (
    SimilarClause("Un texto del corpus sin licencia.", ("bad-faith",), UNLICENSED_SOURCE, 0.9),
    SimilarClause("Un ejemplo propio.", ("bad-faith",), "model-written", 0.8),
)
CHECK = FormalCheck("spanish", CheckResult.PASS, "Ley 19.496, art. 17", "Está en castellano.", "It is in Spanish.")


def at(day):
    return datetime.fromisoformat(day).replace(hour=7, tzinfo=UTC)


def findings_in(text, phrases=PHRASES):
    reason = Rationale("Un motivo en castellano.", "A reason in English.", 0.9)
    return tuple(
        Finding(slug, 0.87, tier, category(slug).article, (reason,), sentence, (phrase,), similar=SIMILAR)
        for phrase, (slug, tier) in phrases.items()
        for sentence in [each for each in sentences(text) if phrase in each][:1]
    )


class Story:
    def __init__(self, archive):
        self.archive, self.ids = archive, {}

    def shop(self, slug, sector="electronics", name=None, url=None):
        with self.archive.write() as session:
            merchant = Merchant(slug.title(), url or f"https://{slugify(slug)}.example/", sector)
            (self.ids[slug],) = register(session, [merchant], Origin.LIST, at("2020-01-01"))
        if name:
            self.set(slug, name=name)

    def set(self, slug, **values):
        with self.archive.write() as session:
            session.execute(update(MerchantRow).filter_by(id=self.ids[slug]).values(values))

    def night(self, day, assess=True, kind=TERMS, key="", **shops):
        """Each shop shows these paragraphs, or fails with this outcome. Gives the ids of the new versions, by shop."""
        for slug in sorted(shops.keys() - self.ids.keys()):
            self.shop(slug)
        when, added = at(day), {}
        with self.archive.write() as session:
            run_id = runs.open_run(session, [self.ids[slug] for slug in shops], when, resume_crawled=False).id
            for slug, shown in shops.items():
                document, outcome = document_of(session, self.ids[slug], kind, key), shown
                if not isinstance(shown, Outcome):
                    new = replace(_version(slug, when, shown), run_id=run_id, last_seen_before=document.last_read_at)
                    current = session.get(VersionRow, document.current_version_id or 0)
                    outcome = Outcome.UNCHANGED
                    if not current or current.wording_hash != wording_hash(new.extraction.clauses):
                        outcome = Outcome.CHANGED if current else Outcome.NEW
                        added[slug] = add_version(session, document, new, compare).public_id
                add_check(session, run_id, document, outcome, "", when)
            runs.close_crawl(session, run_id, when)
        if assess:
            self.assess()
        return added

    def slot_in(self, slug, day, paragraphs, **how):
        """A version that no night brought: an import, or a re-extraction."""
        with self.archive.write() as session:
            document = document_of(session, self.ids[slug], TERMS)
            new = replace(_version(slug, at(day), paragraphs), extractor="other", **how)
            public_id = add_version(session, document, new, compare).public_id
        self.assess()
        return public_id

    def assess(self, analyzer="first", phrases=PHRASES, status=VerdictStatus.ANALYSED):
        with self.archive.write() as session:
            analyzer_id = assessments.register_analyzer(session, analyzer)
            for version in assessments.versions_by_id(session, assessments.pending_version_ids(session, analyzer_id)):
                found = [
                    (c.id, f) for c in clauses_of(session, version.id) for f in findings_in(c.clause.text, phrases)
                ]
                assessment = assessments.Assessment(version, status, found, [CHECK], Seller())
                assessments.store_assessments(session, analyzer_id, [assessment], at("2026-01-01"))
            assessments.activate_if_ready(session, analyzer_id, datetime.now(UTC))

    def review(self, finding, decision, **details):
        with self.archive.write() as session:
            return review_finding(session, finding, decision, datetime.now(UTC), **details)

    def change_version(self, public_id, **values):
        with self.archive.write() as session:
            version = session.scalars(select(VersionRow).filter_by(public_id=public_id)).one()
            session.execute(update(VersionRow).filter_by(id=version.id).values(values))
            session.get_one(DocumentRow, version.document_id).revision += 1

    def ask(self, query, *arguments, audience=Audience.OPERATOR, **named):
        refresh(self.archive)
        with self.archive.read() as session:
            address(session, audience)
            return query(session, *arguments, **named)


def market(archive):
    """Three shops over four months. One gets worse twice, one drops its arbitration, and one goes down."""
    story = Story(archive)
    story.shop("pudu", name="Electro Pudú")
    story.shop("loica", "finance")
    strict = (*FAIR, ARBITRATION)
    story.first = story.night("2026-01-10", pudu=FAIR, huemul=strict, loica=(PAYMENT, SHARING))
    story.night("2026-02-10", pudu=FAIR, huemul=strict, loica=(PAYMENT, SHARING))
    story.march = story.night(
        "2026-03-10", pudu=(PAYMENT, DELIVERY, SHORT_GUARANTEE), huemul=FAIR, loica=(PAYMENT, SHARING)
    )
    story.april = story.night(
        "2026-04-10", pudu=(PAYMENT, DELIVERY, SHORT_GUARANTEE, ARBITRATION), huemul=FAIR, loica=Outcome.BLOCKED
    )
    return story


def _version(slug, when, paragraphs):
    clauses = tuple(each if isinstance(each, Clause) else Clause(each) for each in paragraphs)
    body = "\n".join(line for clause in clauses for line in (*clause.heading, clause.text))
    page = Page(f"https://{slug}.example/terminos", body.encode(), "text/html", fetched_at=when)
    return NewVersion((page,), Extraction(clauses, PageKind.TERMS, language="es"), "test")
