"""Deciding which parts of the site are out of date, and writing those."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

from sqlalchemy.orm import Session

from reports.site.folder import open_folder
from reports.site.parts import Files, Parts
from storage.archive import Archive
from storage.queries import stamps
from storage.queries.cache import remembering

Plan = dict[str, tuple[str, Callable[[Session], Files]]]  # by part: its stamp, and how to make its files


@dataclass(frozen=True, slots=True)
class Built:
    index: Path
    rendered: tuple[str, ...]  # the parts that were out of date
    written: int  # files
    removed: int


def build_site(
    archive: Archive, out: Path, parts: Parts, advance: Callable[[int, int], None] = lambda *_: None
) -> Built:
    """The derived tables must be up to date. One view of the archive gives the whole site, so its links all hold."""
    with open_folder(out) as folder, archive.read() as session:
        style = stamps.stamp(_program(), parts.publisher, parts.languages, parts.pdfs)
        merchants = list(stamps.merchant_stamps(session))
        plan = {name: (style + stamp, make) for name, (stamp, make) in _plan(session, parts, merchants).items()}
        folder.keep_only(plan)  # first, so that a withheld merchant's pages go even if the rest is interrupted
        changed = [each.id for each in merchants if folder.stamps.get(f"texts {each.id}") != style + each.texts]
        everything = len(changed) == len(merchants)  # a first build or a new analyzer: no need to work out which
        wordings = stamps.flagged_wordings(session) if everything else stamps.wordings_near(session, changed)
        folder.invalidate(f"wording {key}" for key in wordings)
        due = [name for name, (stamp, _) in plan.items() if not folder.is_fresh(name, stamp)]
        for done, name in enumerate(due, 1):
            stamp, make = plan[name]
            with remembering(session):
                folder.put(name, stamp, make(session))
            advance(done, len(due))
        return Built(out / "index.html", tuple(due), folder.written, folder.removed)


def _plan(session: Session, parts: Parts, merchants: list[stamps.MerchantStamps]) -> Plan:
    withheld, nights = stamps.withheld_stamp(session), stamps.night_stamps(session)
    everyone = stamps.stamp([merchant.texts for merchant in merchants])
    plan: Plan = {
        "front": (stamps.stamp(everyone, nights), parts.front),
        "frame": ("", parts.frame),
        "lists": (everyone, parts.lists),
    }
    for merchant in merchants:
        plan[f"standing {merchant.id}"] = (merchant.standing, partial(parts.standing, merchant=merchant))
        plan[f"texts {merchant.id}"] = (merchant.texts, partial(parts.texts, merchant=merchant))
    for night, stamp in nights.items():
        plan[f"night {night}"] = (withheld + stamp, partial(parts.night, night=night))
    for wording in sorted(stamps.flagged_wordings(session)):
        plan[f"wording {wording}"] = (withheld, partial(parts.wording, wording=wording))
    return plan


@cache
def _program() -> str:
    """A hash of the code and the words that shape the pages, so that a new release renders them all again."""
    digest = hashlib.sha256()
    for package in ("domain", "reports", "storage.queries"):
        for file in sorted(Path(str(files(package))).rglob("*")):
            if file.suffix in (".py", ".html", ".toml", ".css", ".svg"):
                digest.update(file.read_bytes())
    return digest.hexdigest()
