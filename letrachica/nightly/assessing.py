"""The assess step: findings for every version that the analyzer has not seen."""

import hashlib
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields, replace

from analysis.analyzer import Analyzer
from analysis.decision.verdicts import Placed
from analysis.formal import formal_checks, identify_seller
from crawler.parsing.pool import cores
from domain.clock import local_date, now
from domain.documents import Clause, Presentation
from domain.errors import LetraChicaError
from domain.findings import Seller, Verdict, VerdictStatus
from domain.grades import Standing, standing_of
from domain.kinds import GRADED_KINDS
from domain.law_dates import law_in_force
from letrachica.archives import open_archive
from letrachica.models.analyzers import load_analyzer
from letrachica.models.classifiers import retrieval_method
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings
from letrachica.subprocesses import Tell, call_in_subprocess, lower_priority, stop_subprocesses
from storage import assessments
from storage.archive import Archive
from storage.bulk import batches
from storage.models import VersionRow

VERSIONS_PER_BATCH = 25  # one transaction: the most that a kill makes us redo, and that a crawl must wait for
TEXTS_PER_CALL = 500
DOCUMENTS_PER_PROCESS = 100  # fewer do not pay for loading the models again: a document's versions share most clauses
MOST_PROCESSES = 8  # each holds the models, and they take turns to write


@dataclass(frozen=True, slots=True)
class AssessSummary:
    versions: int = 0  # assessed now
    texts_judged: int = 0  # clauses that the analyzer had not seen in the same context
    pending: int = 0  # versions left for later, because the classifier did not answer or the analyzer failed

    def __add__(self, other: "AssessSummary") -> "AssessSummary":
        return AssessSummary(
            self.versions + other.versions, self.texts_judged + other.texts_judged, self.pending + other.pending
        )


def assess_pending(
    archive: Archive, analyzer: Analyzer, progress: Progress, settings: Settings | None = None
) -> AssessSummary:
    """With the `settings` that gave the archive and the analyzer, a long backlog is shared among the cores."""
    with archive.write() as session:
        analyzer_id = assessments.register_analyzer(session, analyzer.version)
        assessments.activate_if_ready(session, analyzer_id, now())
        pending = assessments.pending_version_ids(session, analyzer_id)
        documents = assessments.count_documents(session, pending)
    summary, total = AssessSummary(), len(pending)
    progress.advance("Assessing", 0, total)
    if settings and (processes := _processes(settings, documents)) > 1:
        summary = _assess_in_processes(settings, analyzer.version, analyzer_id, pending, processes, progress)
        with archive.read() as session:
            pending = assessments.pending_version_ids(session, analyzer_id)
    for ids in batches(pending, VERSIONS_PER_BATCH):
        summary += _assess_sound_ones(archive, analyzer, analyzer_id, ids, progress)
        progress.advance("Assessing", summary.versions + summary.pending, total)
    with archive.write() as session:
        if assessments.activate_if_ready(session, analyzer_id, now()):
            assessments.prune_replaced(session, analyzer_id)
        else:
            progress.warn("reports keep the earlier analyzer's findings until this one has assessed every version")
    if summary.pending:
        progress.warn(f"{summary.pending} versions stay pending; the next `assess` or run tries them again")
    return summary


def _processes(settings: Settings, documents: int) -> int:
    # Torch uses every core by itself, and one Ollama server would only queue the questions.
    light = settings.classifier != "ollama" and not settings.rerank and retrieval_method(settings) == "bm25"
    return min(cores(), MOST_PROCESSES, documents // DOCUMENTS_PER_PROCESS) if light else 1


def _assess_in_processes(
    settings: Settings, version: str, analyzer_id: int, ids: Sequence[int], processes: int, progress: Progress
) -> AssessSummary:
    """What they stored. Whatever they leave is still pending, and the caller tries it and reports it."""
    done: list[AssessSummary] = []

    def count(batch: AssessSummary) -> None:
        done.append(replace(batch, pending=0))
        progress.advance("Assessing", sum(each.versions for each in done), len(ids))

    def run(share: list[list[int]]) -> None:
        call_in_subprocess(_assess_share, settings, version, analyzer_id, share, on_message=count)

    work = list(batches(ids, VERSIONS_PER_BATCH))
    with ThreadPoolExecutor(processes) as threads:
        try:
            list(threads.map(run, [work[start::processes] for start in range(processes)]))
        except BaseException:
            stop_subprocesses()
            raise
    return sum(done, AssessSummary())


def _assess_share(tell: Tell, settings: Settings, version: str, analyzer_id: int, work: Sequence[list[int]]) -> None:
    lower_priority()
    analyzer = load_analyzer(settings)
    if analyzer.version == version:
        with open_archive(settings) as archive:
            for ids in work:
                tell(_assess_sound_ones(archive, analyzer, analyzer_id, ids, QUIET))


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
        versions = assessments.versions_to_assess(session, ids)
    placed = [_place(analyzer, each) for each in versions]
    verdicts, judged = _verdicts(archive, analyzer, analyzer_id, [clause for own in placed for clause in own])
    results = [_assess(each, [verdicts[clause] for clause in own]) for each, own in zip(versions, placed, strict=True)]
    done = [result for result in results if result.status is not Standing.PENDING]
    with archive.write() as session:
        assessments.store_assessments(session, analyzer_id, done, now())
    return AssessSummary(len(done), judged, len(results) - len(done))


def _place(analyzer: Analyzer, stored: assessments.StoredVersion) -> list[Placed]:
    if stored.kind not in GRADED_KINDS:
        return []
    # Neither a clause's number nor the exact day moves its verdict, so neither may keep it out of the cache.
    day = law_in_force(local_date(stored.version.fetched_at))
    placed = analyzer.place([each.clause for each in stored.clauses], day, stored.version.language, stored.sector)
    return [(Clause(clause.text, clause.heading), context) for clause, context in placed]


def _verdicts(
    archive: Archive, analyzer: Analyzer, analyzer_id: int, clauses: Sequence[Placed]
) -> tuple[dict[Placed, Verdict], int]:
    """A verdict for each clause, and how many the analyzer gave now because they were not cached."""
    keys = {placed: _key(placed) for placed in dict.fromkeys(clauses)}
    with archive.read() as session:
        cached = assessments.cached_verdicts(session, analyzer_id, keys.values())
    verdicts = {placed: cached[key] for placed, key in keys.items() if key in cached}
    answered = 0
    for some in batches([placed for placed in keys if placed not in verdicts], TEXTS_PER_CALL):
        fresh = dict(zip(some, analyzer.decide(some), strict=True))
        verdicts |= fresh
        analysed = {keys[placed]: each for placed, each in fresh.items() if each.status is VerdictStatus.ANALYSED}
        with archive.write() as session:
            assessments.cache_verdicts(session, analyzer_id, analysed)
        answered += len(analysed)
    return verdicts, answered


def _assess(stored: assessments.StoredVersion, verdicts: Sequence[Verdict]) -> assessments.Assessment:
    version, plain = stored.version, [each.clause for each in stored.clauses]
    if stored.kind not in GRADED_KINDS:
        return assessments.Assessment(version, Standing.HISTORY_ONLY, [], [], Seller())
    findings = [(each.id, f) for each, verdict in zip(stored.clauses, verdicts, strict=True) for f in verdict.findings]
    checks = formal_checks(
        plain, version.language, Presentation(**version.presentation), local_date(version.fetched_at)
    )
    return assessments.Assessment(version, standing_of(plain, verdicts), findings, checks, identify_seller(plain))


def _key(placed: Placed) -> str:
    clause, context = placed
    parts = [clause.text, clause.heading, *(getattr(context, field.name) for field in fields(context))]
    written = json.dumps(parts, default=lambda part: sorted(part) if isinstance(part, frozenset) else repr(part))
    return hashlib.blake2b(written.encode(), digest_size=16).hexdigest()
