"""Turning an answer into HTML. Every value is escaped unless a function of ours has marked it up."""

import base64
import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import (
    BytecodeCache,
    ChoiceLoader,
    Environment,
    FileSystemBytecodeCache,
    PackageLoader,
    PrefixLoader,
    StrictUndefined,
)
from jinja2.bccache import Bucket
from markupsafe import Markup

from domain import grades, ownership, taxonomy
from domain.audience import Audience
from domain.clock import local_date
from domain.documents import HEADING_SEPARATOR
from domain.sectors import sector_key
from reports.pages import charts, marking
from reports.pages.links import LANGUAGES, Links
from reports.pages.routes import API, ROUTES
from reports.pages.wording import Wording
from storage.queries.rankings import FEWEST_TO_RANK
from storage.queries.unseen import LONG_UNSEEN

_EMAIL = re.compile(r"[^\s@:/?]+@[^\s@:/?]+")


@dataclass(frozen=True, slots=True)
class NavEntry:
    path: str  # from the site's root, such as "analizar/"
    spanish: str
    english: str


@dataclass(frozen=True, slots=True)
class Publisher:
    """What every page says of the site that it belongs to."""

    contact: str | None = None  # for corrections
    public_url: str | None = None
    navigation: Sequence[NavEntry] = ()
    reviews: bool = False  # the pages may offer to review
    meaning: bool = False  # and to search by meaning
    audience: Audience = Audience.WORKING_COPY

    @property
    def contact_url(self) -> str | None:
        return f"mailto:{self.contact}" if _EMAIL.fullmatch(self.contact or "") else web_link(self.contact)


class _SharedBytecode(BytecodeCache):
    """Compiles each template once for both languages."""

    def __init__(self) -> None:
        self._compiled: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._compiled.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._compiled[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _SharedBytecode()


@contextmanager
def compiled_in(folder: Path) -> Iterator[None]:
    """Keep compiled templates in a folder for later runs: compiling takes longer than a quiet night's pages."""
    with suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
    kept = FileSystemBytecodeCache(str(folder)) if os.access(folder, os.W_OK) else _COMPILED
    try:
        for language in LANGUAGES:
            environment(language).bytecode_cache = kept
        yield
    finally:
        for language in LANGUAGES:
            environment(language).bytecode_cache = _COMPILED


def render(template: str, links: Links, publisher: Publisher, **values: Any) -> str:
    """Render a template of `reports.pages`, or of another package: "check/form" is in reports/check/templates."""
    page = environment(links.language).get_template(f"{template}.html")
    return page.render(links=links, url=links.page, site=publisher, **values)


@cache
def asset(name: str) -> str:
    return files("reports.pages").joinpath(name).read_text("utf-8")


@cache
def content_policy() -> str:
    """Return the Content-Security-Policy: nothing from other hosts, and nothing inline but a report's stylesheet."""
    digest = base64.b64encode(hashlib.sha256(asset("style.css").encode()).digest()).decode()
    return (
        f"default-src 'none'; style-src 'self' 'sha256-{digest}'; img-src 'self'; script-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'"
    )


def web_link(address: str | None) -> str | None:
    """Return the address if it is HTTP or HTTPS, else None: a file name or a script must not become a link."""
    return address if address and address.lower().startswith(("https://", "http://")) else None


@cache
def environment(language: str) -> Environment:
    wording = Wording(language)
    loaders = [PackageLoader("reports.pages"), PrefixLoader(_other_templates())]
    jinja = Environment(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # the optimiser takes longer than it saves
        bytecode_cache=_COMPILED,
    )
    jinja.globals.update(
        language=language,
        t=wording.sentence,
        pick=wording.pick,
        label=wording.label,
        noun=wording.noun,
        count=wording.count,
        chart=partial(charts.share_chart, wording=wording),
        highest_share=charts.highest_share,
        redline=marking.redline,
        taxonomy=taxonomy.categories(),
        grades=grades,
        signs_of_ownership=partial(ownership.describe, language=language),
        law_url=taxonomy.law_url,
        fewest_to_rank=FEWEST_TO_RANK,
        long_unseen=LONG_UNSEEN,
        routes=ROUTES,
        api_root=API,
        stylesheet=Markup(asset("style.css")),
        content_policy=content_policy(),
    )
    for name in ("category", "sector", "number", "percent", "day", "moment", "month"):
        jinja.filters[name] = getattr(wording, name)
    jinja.filters.update(
        marked=marking.mark_findings,
        found=marking.mark_search,
        passage=marking.mark_passage,
        path=HEADING_SEPARATOR.join,
        sector_key=sector_key,
        local_date=local_date,
        web_link=web_link,
    )
    return jinja


def _other_templates() -> dict[str, PackageLoader]:
    packages = (folder.name for folder in files("reports").iterdir() if folder.joinpath("templates").is_dir())
    return {name: PackageLoader(f"reports.{name}") for name in packages}
