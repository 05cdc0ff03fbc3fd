"""The papers' figures, to print beside ours."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from analysis.evaluation.metrics import Misses


@dataclass(frozen=True, slots=True)
class Published:
    system: str
    source: str
    macro_f1: float
    macro_f1_sd: float | None = None
    micro_f1: float | None = None
    micro_f1_sd: float | None = None
    caveat: str = ""  # how its data differs from ours; empty for the same split


@dataclass(frozen=True, slots=True)
class PublishedMisses:
    system: str
    source: str
    misses: Misses


def published(task: str) -> list[Published]:
    """Return the published results on a task, the best first."""
    found = []
    for table in _data()["table"]:
        if task in table["tasks"]:
            for system, columns in table["rows"].items():
                if figures := columns[table["tasks"].index(task)]:
                    named = dict(zip(table["order"], figures, strict=False))
                    found.append(Published(system, table["source"], caveat=table.get("caveat", ""), **named))
    return sorted(found, key=lambda row: (-row.macro_f1, -(row.micro_f1 or 0)))


def headline(task: str) -> list[Published]:
    """Return the best system and the baselines of each published table."""
    rows = published(task)
    best = {row.source: row for row in reversed(rows)}
    return [row for row in rows if row is best[row.source] or row.system.startswith(("SVM", "Majority", "Best"))]


def published_misses(task: str) -> PublishedMisses | None:
    table = _data()["misses"]
    return PublishedMisses(table["system"], table["source"], Misses(**table[task])) if task in table else None


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("published.toml").read_text("utf-8"))
