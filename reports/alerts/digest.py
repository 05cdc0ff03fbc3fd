"""The nightly digest: what got or may have got worse, then what we could not check, then the other changes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from domain.effects import Effect
from domain.text import clean
from reports.alerts.change_text import Teller
from storage.deliveries import DigestScope
from storage.news import News, count_news, gravest_news
from storage.queries.nights import Night, night_report

LISTED = 20  # in each section; the count and the link tell of the rest
MOST_READ = 200  # changes, the gravest first
LEADING = (Effect.WORSE, Effect.POSSIBLY_WORSE, Effect.FLAGGED_EDITED)
# Chat services find mentions, links and styles even in plain text, so their marks become look-alikes.
_INERT = str.maketrans("<>@[]*_`~|", "‹›＠［］∗＿'∼¦")


@dataclass(frozen=True, slots=True)
class Digest:
    teller: Teller
    night: Night
    day: str
    page: str  # of the night, in the published site
    news: Sequence[News]
    counts: Counter[Effect]
    doubtful: bool

    @property
    def title(self) -> str:
        """It holds nothing of a merchant's, since some services put it in a header."""
        say, edited = self.teller.say, self.counts[Effect.FLAGGED_EDITED]
        title = say("title", night=self.day, worse=self.counts[Effect.WORSE], failures=self._failed)
        return f"{title}. {say('section.flagged-edited')}: {edited}" if edited else title

    def body(self, listed: int = LISTED) -> str:
        say, night = self.teller.say, self.night
        blocks = [say("doubtful")] if self.doubtful else []
        blocks += [self._changes(effect, listed) for effect in LEADING]
        if not self.counts:
            blocks.append(say("no_changes" if night.read else "nothing_read"))
        blocks.append(self._section(say("failures"), self._failed, list(self._failures())[:listed]))
        blocks += [self._changes(effect, listed) for effect in Effect if effect not in LEADING]
        closing = [say("coverage", read=night.read, total=night.read + night.not_read + night.not_tried)]
        if any(self.counts[effect] for effect in LEADING):
            closing.append(say("disclaimer"))
        if self.teller.base_url:
            closing.append(self.teller.address(self.page))
        return "\n\n".join(block for block in (*blocks, "\n".join(closing)) if block)

    @property
    def _failed(self) -> int:
        return self.night.failures.total or 0

    def _changes(self, effect: Effect, listed: int) -> str:
        entries = [self._entry(news) for news in self.news if news.version.effect is effect][:listed]
        return self._section(self.teller.say(f"section.{effect}"), self.counts[effect], entries)

    def _entry(self, news: News) -> str:
        version = news.version
        told = (f"{self.teller.headline(version)}. {self.teller.when(version)}", *self.teller.reasons(news))
        link = [self.teller.change_address(version)] if self.teller.base_url else []
        return "\n  ".join([*map(_inert, told), *link])

    def _failures(self) -> Iterator[str]:
        for failure in self.night.failures.items:
            why = self.teller.words.label("outcomes", failure.outcome)
            yield _inert(f"{failure.company.name} ({self.teller.say(failure.kind)}): {why}")

    def _section(self, heading: str, total: int, entries: Sequence[str]) -> str:
        lines = [f"{heading}: {total}", *(f"• {entry}" for entry in entries)]
        if 0 < len(entries) < total:
            lines.append(self.teller.say("more", count=total - len(entries)))
        return "\n".join(lines) if total else ""


def compose_digest(session: Session, edition: DigestScope, teller: Teller, *, doubtful: bool = False) -> Digest:
    span = (edition.after_version_id, edition.last_version_id)
    return Digest(
        teller=teller,
        night=night_report(session, edition.night),
        day=teller.words.day(edition.night),
        page=f"noches/{edition.night}/",
        news=gravest_news(session, *span, MOST_READ),
        counts=count_news(session, *span),
        doubtful=doubtful,
    )


def _inert(line: str) -> str:
    return clean(line).translate(_INERT)
