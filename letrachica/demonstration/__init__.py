"""The real pipeline over a few simulated nights, against fictional shops on loopback."""

import csv
from datetime import datetime, time
from pathlib import Path

from domain.clock import SANTIAGO, now
from domain.errors import LetraChicaError
from domain.outcomes import Outcome
from letrachica.backfilling import backfill
from letrachica.demonstration.folder import MERCHANTS, demo_folder
from letrachica.demonstration.server import serve, serving
from letrachica.demonstration.shops import Street
from letrachica.demonstration.web_archive import WebArchive
from letrachica.nightly import pipeline
from letrachica.nightly.selection import Selection
from letrachica.progress import QUIET, Progress
from letrachica.research.queries import Research
from letrachica.settings import Settings


def run_demo(out: Path | None = None, progress: Progress = QUIET, *, force: bool = False) -> Path:
    """Return the report's index. The folder is a home of its own, and none of the user's settings apply."""
    street = Street()
    with demo_folder(out, force=force) as folder, serving(street) as homes:
        settings = Settings.model_construct(home=folder, network="loopback", browser="never", delay=0.0)
        merchants = folder / MERCHANTS
        with merchants.open("w", newline="", encoding="utf-8") as file:
            rows = [(name, url, street.shops[name].sector) for name, url in homes.items()]
            csv.writer(file).writerows([("name", "url", "sector"), *rows])
        past = WebArchive(list(street.captures(homes)))
        for night in street.nights:
            if night is street.nights[-1]:  # whose run then analyses and publishes the past too
                _fill_the_past(settings, past, street.topic, progress)
            street.begin(night)
            shift = datetime.combine(night.date, time(3), SANTIAGO) - now()
            summary = pipeline.run(settings, Selection(merchants), shift=shift)
            outcomes = ", ".join(f"{count} {outcome}" for outcome, count in sorted(summary.crawl.terms.items()))
            progress.say(f"{night.date}, {night.story}: {outcomes}")
            if not any(Outcome(outcome).was_read for outcome in summary.crawl.terms):
                raise LetraChicaError("the demo could read none of its own shops; run `letrachica doctor`")
    return summary.report


def _fill_the_past(settings: Settings, past: WebArchive, topic: dict[str, str], progress: Progress) -> None:
    with serve(past.answer) as address:
        versions = sum(each.versions for each in backfill(settings, address))
    with Research(settings) as archive:
        archive.save_topic(topic["name"], topic["query"])
    progress.say(f"A web archive gives the years around the six-month guarantee: {versions} past versions")
