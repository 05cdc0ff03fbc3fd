"""The real pipeline over a few simulated nights, against fictional shops on loopback."""

import csv
import shutil
import tempfile
from datetime import datetime, time
from pathlib import Path

from domain.clock import SANTIAGO, now
from domain.errors import BadInput
from letrachica.demonstration.server import serving
from letrachica.demonstration.shops import Street
from letrachica.nightly import pipeline
from letrachica.nightly.selection import Selection
from letrachica.progress import QUIET, Progress
from letrachica.settings import Settings

MARKER = ".letrachica-demo"
OWN_FILES = ("archive.db", "archive.db-wal", "archive.db-shm")


def run_demo(out: Path | None = None, progress: Progress = QUIET) -> Path:
    """Returns the report's index. The folder is a home of its own, and none of the user's settings apply."""
    folder = _prepare(out)
    settings = Settings.model_construct(home=folder, network="loopback", browser="never", delay=0.0)
    street = Street()
    with serving(street) as homes:
        merchants = folder / "merchants.csv"
        with merchants.open("w", newline="", encoding="utf-8") as file:
            rows = [(name, url, street.shops[name].sector) for name, url in homes.items()]
            csv.writer(file).writerows([("name", "url", "sector"), *rows])
        for night in street.nights:
            street.begin(night)
            shift = datetime.combine(night.date, time(3), SANTIAGO) - now()
            summary = pipeline.run(settings, Selection(merchants), shift=shift)
            outcomes = ", ".join(f"{count} {outcome}" for outcome, count in sorted(summary.crawl.terms.items()))
            progress.say(f"{night.date}, {night.story}: {outcomes}")
    return summary.report


def _prepare(out: Path | None) -> Path:
    folder = out.absolute() if out else Path(tempfile.mkdtemp(prefix="letrachica-demo-"))
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / MARKER).exists():
        raise BadInput(f"{folder} is not empty and is not an earlier demo; choose another folder")
    (folder / MARKER).touch()
    for name in OWN_FILES:
        (folder / name).unlink(missing_ok=True)
    shutil.rmtree(folder / "report", ignore_errors=True)
    return folder
