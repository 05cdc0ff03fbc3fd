"""The nightly digest: what may have got worse, then the sites that began or ceased to fail, then the other changes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from domain.effects import ACCUSING, Effect
from domain.outcomes import READ
from domain.text import clean
from reports.alerts.change_text import Teller
from storage.deliveries import DigestScope
from storage.health import DocumentState, FailureNews, failures_since
from storage.news import News, count_news, gravest_news
from storage.queries.nights import Night, night_report

LISTED = 20  # in each section; the count and the link tell of the rest
MOST_READ = 200  # changes, the gravest first
# Chat services find mentions, links and styles even in plain text, so their marks become look-alikes.
_INERT = str.maketrans("<>@[]*_`~|", "‹›＠［］∗＿'∼¦")


@dataclass(frozen=True, slots=True)
class Digest:
    teller: Teller
    night: Night
    failures: FailureNews
    day: str
    page: str  # of the night, in the published site
    news: Sequence[News]
    counts: Counter[Effect]
    doubtful: bool

    @property
    def title(self) -> str:
        """Return the digest's title. It holds no merchant's text, since some services put it in a header."""
        say, edited = self.teller.say, self.counts[Effect.FLAGGED_EDITED]
        title = say("title", night=self.day, worse=self.counts[Effect.WORSE], failures=len(self.failures.new))
        return f"{title}. {say('section.flagged-edited')}: {edited}" if edited else title

    def body(self, listed: int = LISTED) -> str:
        say, night = self.teller.say, self.night
        blocks = [say("doubtful")] if self.doubtful else []
        blocks += [self._changes(effect, listed) for effect in ACCUSING]
        if not self.counts:
            blocks.append(say("no_changes" if night.read else "nothing_read"))
        for heading, documents in (("new_failures", self.failures.new), ("recovered", self.failures.recovered)):
            blocks.append(self._section(say(heading), len(documents), list(map(self._document, documents[:listed]))))
        blocks += [self._changes(effect, listed) for effect in Effect if effect not in ACCUSING]
        closing = [say("coverage", read=night.read, total=night.read + night.not_read + night.not_tried)]
        if self.failures.old:
            closing.append(say("old_failures", count=self.failures.old))
        if any(self.counts[effect] for effect in ACCUSING):
            closing.append(say("disclaimer"))
        if self.teller.base_url:
            closing.append(self.teller.address(self.page))
        return "\n\n".join(block for block in (*blocks, "\n".join(closing)) if block)

    def _changes(self, effect: Effect, listed: int) -> str:
        entries = [self._entry(news) for news in self.news if news.version.effect is effect][:listed]
        return self._section(self.teller.say(f"section.{effect}"), self.counts[effect], entries)

    def _entry(self, news: News) -> str:
        version = news.version
        told = (f"{self.teller.headline(version)}. {self.teller.when(version)}", *self.teller.reasons(news))
        link = [self.teller.change_address(version)] if self.teller.base_url else []
        return "\n  ".join([*map(inert, told), *link])

    def _document(self, document: DocumentState) -> str:
        why = "" if document.outcome in READ else f": {self.teller.words.label('outcomes', document.outcome)}"
        return inert(f"{document.name} ({self.teller.document(document.kind)}){why}")

    def _section(self, heading: str, total: int, entries: Sequence[str]) -> str:
        lines = [f"{heading}: {total}", *(f"• {entry}" for entry in entries)]
        if 0 < len(entries) < total:
            lines.append(self.teller.say("more", count=total - len(entries)))
        return "\n".join(lines) if total else ""


def compose_digest(session: Session, scope: DigestScope, teller: Teller, *, doubtful: bool = False) -> Digest:
    span = (scope.after_version_id, scope.last_version_id)
    return Digest(
        teller=teller,
        night=night_report(session, scope.night),
        failures=failures_since(session, scope.after_run_id),
        day=teller.words.day(scope.night),
        page=f"noches/{scope.night}/",
        news=gravest_news(session, *span, MOST_READ),
        counts=count_news(session, *span),
        doubtful=doubtful,
    )


def inert(line: str) -> str:
    """Return the text as one line that a chat service cannot read as a mention, a link or formatting."""
    return clean(line).translate(_INERT)
