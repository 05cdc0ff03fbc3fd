"""One check from the request to the result, the same for the page and the API."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import Protocol

from fastapi import Request
from fastapi.concurrency import run_in_threadpool

from domain.errors import LetraChicaError, UnreadableDocument
from domain.grades import Standing
from domain.outcomes import Outcome
from reports.check.admission import Admission, Limits, limited_body, refuse_other_sites
from reports.check.analysed import Analysed
from reports.check.forms import Form, Submission, as_submission, read_form
from reports.check.notices import Refused
from reports.check.results import Checked, Known, checked, known_merchant
from reports.web.service import read_for, service_of

REFUSED_UPLOAD_SECONDS = 5

log = logging.getLogger("letrachica")


@dataclass(frozen=True, slots=True)
class Advance:
    done: int
    total: int


Steps = AsyncIterator[Advance | Checked | Refused]


class Checker(Protocol):
    """The extraction and the analyzer, which `letrachica` supplies."""

    async def read(self, submission: Submission) -> tuple[Analysed, str | None]:
        """Return the document without verdicts and, if the page is not terms, the address at which it links them.

        Raises `UnreadableDocument`, also for a file that crashes or hangs its parser.
        """

    def analyze(self, read: Analysed) -> AsyncIterator[Analysed]:
        """Yield the document repeatedly, with more verdicts each time. Raises `LetraChicaError`."""

    def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Desk:
    """Admits each request, and takes it through the checker."""

    checker: Checker
    limits: Limits
    admission: Admission

    async def start(self, request: Request, held: ExitStack) -> Steps:
        """Admit the request, parse its document and return the remaining steps.

        This comes before the response starts, so that a refusal can set the status. `held` keeps the visitor's place.
        """
        refuse_other_sites(request)
        held.enter_context(self.admission.place(request.client.host if request.client else ""))
        submission = as_submission(await _form(request, self.limits))
        try:
            read, terms_url = await self.checker.read(submission)
        except UnreadableDocument as error:
            raise Refused(413 if error.outcome is Outcome.TOO_LARGE else 422, error.outcome, error) from None
        if len(read.extraction.clauses) > self.limits.clauses:
            raise Refused(413, "too-many-clauses", self.limits.clauses)
        return self._steps(request, submission, read, terms_url)

    async def pasted_text(self, request: Request, refused: Refused | None = None) -> str:
        """Return the pasted text, to refill the form. If the visitor was not admitted, only a small body is read."""
        if refused and refused.retry_after:
            with suppress(Refused):
                await _form(request, replace(self.limits, megabytes=1, upload_seconds=REFUSED_UPLOAD_SECONDS))
        form: Form = getattr(request.state, "submitted", Form({}))
        return form.fields.get("text", b"").decode(errors="replace")

    async def _steps(self, request: Request, submission: Submission, read: Analysed, terms_url: str | None) -> Steps:
        analysed, total = read, len(read.extraction.clauses)
        if total and (read.extraction.kind.is_legal or not submission.only_legal):
            yield Advance(0, total)
            try:
                async for analysed in self.checker.analyze(read):
                    yield Advance(len(analysed.verdicts), total)
            except LetraChicaError as error:
                log.error("a check failed: %s", error)
                yield Refused(503, "failed")
                return
            if analysed.standing is Standing.PENDING:
                log.warning("a check stayed pending, since the classifier gave no answer; try `letrachica doctor`")
        known = await run_in_threadpool(_in_archive, request, submission.url) if submission.url else None
        yield await run_in_threadpool(checked, analysed, submission.name, terms_url, known)


async def _form(request: Request, limits: Limits) -> Form:
    reading = read_form(await limited_body(request, limits), request.headers.get("content-type", ""))
    form: Form = await run_in_threadpool(asyncio.run, reading)  # megabytes would stall the event loop
    request.state.submitted = form
    return form


def _in_archive(request: Request, url: str) -> Known | None:
    try:
        with read_for(request) as session:
            return known_merchant(session, url, service_of(request).compare)
    except LetraChicaError as error:  # the analysis is worth having without the history
        log.error("%s", error)
        return None
