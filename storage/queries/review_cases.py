"""The case against one merchant: each clause at fault, since when it stands, and the pages that prove it."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from domain.findings import CheckResult, FormalCheck
from domain.grades import points_of
from domain.outcomes import Outcome
from domain.text import normal_form
from storage.models import VersionRow
from storage.queries.marked import MarkedClause, ShownFinding
from storage.queries.merchants import Profile, Watch, merchant_profile
from storage.queries.review_replies import FollowUp, follow_ups
from storage.queries.timelines import Event, Step, clause_history
from storage.queries.versions import Evidence, Version, evidence_of, find_version
from storage.sightings import dated_copies


@dataclass(frozen=True, slots=True)
class Claim:
    clause: MarkedClause
    findings: tuple[ShownFinding, ...]  # those that count, the weightiest first
    version: Version  # the current one
    watch: Watch
    last_seen: datetime  # the latest reading or dated copy of that version
    since: Step  # from this version on, the document has had every passage at fault without a break

    @property
    def was_changed(self) -> bool:
        """Whether we saw the merchant bring it in. Otherwise it was there when we first read it."""
        return self.since.event not in (Event.FIRST_SEEN, Event.TECHNICAL, Event.COSMETIC)

    @property
    def unreviewed(self) -> bool:
        return any(finding.review is None for finding in self.findings)


@dataclass(frozen=True, slots=True)
class Exhibit:
    version: Version
    pages: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Case:
    profile: Profile
    claims: tuple[Claim, ...]  # the weightiest first
    possible: int  # findings left out because they are doubtful and nobody has confirmed them
    failed_checks: tuple[FormalCheck, ...]
    exhibits: tuple[Exhibit, ...]  # oldest first
    follow_ups: tuple[FollowUp, ...]


def case_against(session: Session, reference: str) -> Case:
    profile, claims, possible = merchant_profile(session, reference), [], 0
    failed: list[FormalCheck] = []
    for document in profile.documents:
        if not (terms := document.current):
            continue
        failed += [c for c in terms.text.formal_checks if c.result is CheckResult.FAIL and not c.hint_only]
        last_seen = _last_seen(session, terms.version, document.watch)
        for clause in terms.text.clauses:
            counted = sorted((f for f in clause.findings if f.counted), key=lambda f: -points_of(f.category))
            possible += len(clause.standing) - len(counted)
            if counted:
                since = _step_that_added(session, clause, counted)
                claims.append(Claim(clause, tuple(counted), terms.version, document.watch, last_seen, since))
    claims.sort(key=lambda claim: -points_of(claim.findings[0].category))
    cited = {claim.version.id for claim in claims} | {claim.since.version.id for claim in claims}
    cited |= {claim.since.version.previous for claim in claims if claim.was_changed and claim.since.version.previous}
    versions = [version for document in profile.documents for version in reversed(document.versions)]
    exhibits = tuple(_exhibit(session, version) for version in versions if version.id in cited)
    followed = tuple(follow_ups(session, profile.company.slug))
    return Case(profile, tuple(claims), possible, tuple(dict.fromkeys(failed)), exhibits, followed)


def _step_that_added(session: Session, clause: MarkedClause, findings: list[ShownFinding]) -> Step:
    """Return the step that last brought in a passage at fault. An edit to the rest of the clause does not count."""
    passages = [normal_form(finding.evidence or clause.text) for finding in findings]
    steps = clause_history(session, clause.id).steps
    for step in reversed(steps):
        before = normal_form(" ".join(step.before))
        if step.event is Event.RETITLED or not all(passage in before for passage in passages):
            return step
    return steps[0]


def _last_seen(session: Session, version: Version, watch: Watch) -> datetime:
    copies, version_id = dated_copies(), find_version(session, version.id).VersionRow.id
    copied = session.scalar(select(func.max(copies.c.seen_at)).where(copies.c.version_id == version_id))
    # A page that alternates may have shown its other text at the last reading.
    read = None if watch.outcome is Outcome.ALTERNATING else watch.read_at
    return max(filter(None, (version.fetched_at, copied, read)))


def _exhibit(session: Session, version: Version) -> Exhibit:
    row: VersionRow = find_version(session, version.id).VersionRow
    return Exhibit(version, evidence_of(session, row.id))
