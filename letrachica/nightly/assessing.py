"""The assess step: findings for every version that the analyzer has not seen."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.analyzer import Analyzer
from analysis.formal import formal_checks, identify_seller
from domain.clock import local_date, now
from domain.documents import Presentation
from domain.errors import LetraChicaError
from domain.findings import Finding, Verdict, VerdictStatus
from domain.text import normal_form, sentences
from letrachica.progress import Progress
from storage import assessments
from storage.archive import Archive
from storage.bulk import batches
from storage.clauses import StoredClause, clauses_of
from storage.models import VersionRow

VERSIONS_PER_BATCH = 25  # one transaction: the most that a kill makes us redo, and that a crawl must wait for
TEXTS_PER_CALL = 500


@dataclass(frozen=True, slots=True)
class AssessSummary:
    versions: int = 0  # assessed now
    texts_judged: int = 0  # clause texts that the models had not seen
    pending: int = 0  # versions left for later, because the classifier did not answer or the analyzer failed

    def __add__(self, other: "AssessSummary") -> "AssessSummary":
        return AssessSummary(
            self.versions + other.versions, self.texts_judged + other.texts_judged, self.pending + other.pending
        )


def assess_pending(archive: Archive, analyzer: Analyzer, progress: Progress) -> AssessSummary:
    with archive.write() as session:
        analyzer_id = assessments.register_analyzer(session, analyzer.version)
        assessments.activate_if_ready(session, analyzer_id, now())
        pending = assessments.pending_version_ids(session, analyzer_id)
    summary = AssessSummary()
    progress.advance("Assessing", 0, len(pending))
    for ids in batches(pending, VERSIONS_PER_BATCH):
        summary += _assess_sound_ones(archive, analyzer, analyzer_id, ids, progress)
        progress.advance("Assessing", summary.versions + summary.pending, len(pending))
    with archive.write() as session:
        if not assessments.activate_if_ready(session, analyzer_id, now()):
            progress.warn("reports keep the earlier analyzer's findings until this one has assessed every version")
    if summary.pending:
        progress.warn(f"{summary.pending} versions stay pending; the next `assess` or run tries them again")
    return summary


def _assess_sound_ones(
    archive: Archive, analyzer: Analyzer, analyzer_id: int, ids: Sequence[int], progress: Progress
) -> AssessSummary:
    """A text that makes the analyzer fail costs its own version, and not every night's report."""
    try:
        return assess_versions(archive, analyzer, analyzer_id, ids)
    except (LetraChicaError, OSError):
        raise
    except Exception as error:
        if len(ids) > 1:
            alone = (_assess_sound_ones(archive, analyzer, analyzer_id, [id], progress) for id in ids)
            return sum(alone, AssessSummary())
        with archive.read() as session:
            name = session.get_one(VersionRow, ids[0]).public_id
        progress.warn(f"the analyzer failed on version {name}: {error!r}")
        return AssessSummary(pending=1)


def assess_versions(archive: Archive, analyzer: Analyzer, analyzer_id: int, ids: Sequence[int]) -> AssessSummary:
    with archive.read() as session:
        versions = [(version, clauses_of(session, version.id)) for version in assessments.versions_by_id(session, ids)]
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for version, clauses in versions:
        for stored in clauses:
            texts[version.language].setdefault(_key(analyzer, version, stored), stored.clause.text)

    verdicts: dict[str, Verdict] = {}
    judged = sum(_judge(archive, analyzer, language, by_key, verdicts) for language, by_key in texts.items())
    results = [_assess(analyzer, version, clauses, verdicts) for version, clauses in versions]
    done = [result for result in results if result.status is not VerdictStatus.PENDING]
    with archive.write() as session:
        for result in done:
            assessments.store_assessment(session, analyzer_id, result, now())
    return AssessSummary(len(done), judged, len(results) - len(done))


def _judge(
    archive: Archive, analyzer: Analyzer, language: str, texts: Mapping[str, str], verdicts: dict[str, Verdict]
) -> int:
    """Add a verdict for each text, asking the models only for those not cached. Returns how many they answered."""
    with archive.read() as session:
        verdicts |= assessments.cached_verdicts(session, texts)
    answered = 0
    for keys in batches([key for key in texts if key not in verdicts], TEXTS_PER_CALL):
        fresh = dict(zip(keys, analyzer.judge([texts[key] for key in keys], language=language), strict=True))
        verdicts |= fresh
        analysed = {key: verdict for key, verdict in fresh.items() if verdict.status is VerdictStatus.ANALYSED}
        with archive.write() as session:
            assessments.cache_verdicts(session, analysed)
        answered += len(analysed)
    return answered


def _assess(
    analyzer: Analyzer, version: VersionRow, clauses: Sequence[StoredClause], verdicts: Mapping[str, Verdict]
) -> assessments.Assessment:
    as_of, status = local_date(version.fetched_at), VerdictStatus.ANALYSED
    findings: list[tuple[int, Finding]] = []
    for stored in clauses:
        verdict = verdicts[_key(analyzer, version, stored)]
        if verdict.status is not VerdictStatus.ANALYSED:
            status = verdict.status
            continue
        verdict = replace(verdict, findings=tuple(_quoting(stored.clause.text, each) for each in verdict.findings))
        concluded = analyzer.conclude(verdict, stored.clause, as_of=as_of, language=version.language)
        findings += [(stored.id, finding) for finding in concluded.findings]
    plain = [stored.clause for stored in clauses]
    checks = formal_checks(plain, version.language, Presentation(**version.presentation), as_of)
    return assessments.Assessment(version, status, findings, checks, identify_seller(plain))


def _quoting(text: str, finding: Finding) -> Finding:
    """A cached finding may quote another shop's copy of the clause, in other case or quotes. Quote this one."""
    if finding.evidence not in text:
        quoted = normal_form(finding.evidence)
        finding = replace(finding, evidence=next((s for s in sentences(text) if quoted in normal_form(s)), text))
    places = [(text.lower().find(word.lower()), word) for word in finding.triggers]
    triggers = tuple(word if word in text else text[at : at + len(word)] for at, word in places if at >= 0)
    return replace(finding, triggers=triggers)


def _key(analyzer: Analyzer, version: VersionRow, stored: StoredClause) -> str:
    return hashlib.sha256(f"{analyzer.model_version} {version.language} {stored.normal_hash}".encode()).hexdigest()
