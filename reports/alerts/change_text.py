"""A change in words, the same in feeds and digests."""

import textwrap
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from domain.clock import local_date
from domain.kinds import KINDS
from reports.pages.wording import Wording
from storage.news import News
from storage.queries.versions import Version

LONGEST_QUOTE = 400  # characters; the link leads to the rest


@cache
def _phrases() -> dict[str, Any]:
    return tomllib.loads(files("reports.alerts").joinpath("phrases.toml").read_text("utf-8"))


def _quoted(words: str) -> str:
    return f"«{textwrap.shorten(words, LONGEST_QUOTE, placeholder=' …')}»"


@dataclass(frozen=True, slots=True)
class Teller:
    words: Wording
    base_url: str = ""  # of the published site, or the way to its root from the page that holds the link

    def say(self, key: str, **values: object) -> str:
        table, _, name = key.rpartition(".")
        spanish, english = (_phrases()[table] if table else _phrases())[name]
        return str(self.words.pick(spanish, english)).format(**values)

    def headline(self, version: Version) -> str:
        return self.say("headline", company=version.company.name, document=self.document(version.kind))

    def document(self, kind: str) -> str:
        """Return the name of a kind of document, worded to follow a merchant's name."""
        if kind in _phrases()["documents"]:
            return self.say(f"documents.{kind}")
        return self.say("other_document", name=self.words.pick(KINDS[kind].spanish, KINDS[kind].english))

    def when(self, version: Version) -> str:
        before, after = local_date(version.fetched_at), local_date(version.changed_after or version.fetched_at)
        return self.say(
            "within_day" if after == before else "between", after=self.words.day(after), before=self.words.day(before)
        )

    def reasons(self, news: News) -> Iterator[str]:
        """Yield the lines that explain each finding: its article, the words at fault and the reason."""
        for point in news.points:
            finding = point.finding
            standing = self.say("confirmed" if finding.review else finding.tier.value)
            yield self.say(
                "finding", category=self.words.category(finding.category), article=finding.article, standing=standing
            )
            if quote := finding.evidence or (news.version.quote if point is news.points[0] else ""):
                yield _quoted(quote)
            if point.earlier:
                yield self.say("earlier", quote=_quoted(point.earlier))
            yield self.words.pick(finding.reason_es, finding.reason_en)
        if news.version.lost:
            yield self.say("lost", categories="; ".join(map(self.words.category, news.version.lost)))

    def address(self, path: str) -> str:
        """Return a page's address. A site opened from disk needs `index.html` after a folder."""
        base = self.base_url.removesuffix("/") + "/" if self.base_url else ""
        served = base.startswith(("http://", "https://", "/"))
        return base + path + ("index.html" if not served and (not path or path.endswith("/")) else "")

    def change_address(self, version: Version) -> str:
        return self.address(f"cambios/{version.previous}/{version.id}/")
