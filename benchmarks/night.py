"""Three nights of `crawl`, `assess` and `report` at two sizes, and one merchant's long history at two lengths (Linux).

    python -m benchmarks.night [--merchants 1000 10000] [--versions 30 300] [--texts DIR] [--keep DIR]

The nights are the first, one on which 9 shops in 1,000 change, and one on which a clause changes in every shop. The
history is imported from a WARC file, and then a crawl finds one more version. Every step is a whole command, start-up
included, with default settings but for the loopback web. Disk is the archive's size after the step, or the site's after
`report`. Growth leaves out start-up, measured by the same steps on two merchants or versions. The exit status is 1 if a
target is missed, or if a step did other work than it should.
"""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.commands import LOOPBACK, archive_bytes, measure
from benchmarks.simulated_pages import shop_name, terms_parts
from benchmarks.simulated_terms import from_folder, model_written, terms_of
from benchmarks.simulated_web import Mix, SimulatedWeb
from domain.clock import now

NIGHTS = FIRST, FEW, EVERY = "first night", "0.9% change", "all change"
STEPS = ("crawl", "assess", "report")
HISTORY, ONE_MORE = "history", "one more"
CHANGING = 9  # shops in 1,000
VISIBLE_NOISE = 0.4  # about the share of real sites' cosmetic changes that alter some text outside the terms
PLANNED = 100_000  # merchants
MOST_GROWTH = 1.3
LEAST = 2  # merchants or versions, whose cost is nearly all start-up
NOISE = 0.1  # of the start-up; a smaller difference between two runs means nothing
MOST_SITE_KILOBYTES = 250
MOST_FOR_A_FEW = 0.05  # of a full build

Templates = Sequence[Sequence[str]]
Target = tuple[str, float, float]  # its name, the figure, and the most that it may be


@dataclass(frozen=True, slots=True)
class Figures:
    cpu_seconds: float
    seconds: float
    peak_bytes: int
    disk_bytes: int


@dataclass(slots=True)
class Trial:
    """One archive, of `size` merchants or versions, and what each step on it cost."""

    home: Path
    size: int
    unit: str
    steps: dict[tuple[str, str], Figures] = field(default_factory=dict)
    went_wrong: bool = False

    def step(self, night: str, command: str, *arguments: object) -> None:
        cost = measure("letrachica", command, *arguments, home=self.home)
        disk = _folder_bytes(self.home / "report") if command == "report" else archive_bytes(self.home)
        self.steps[night, command] = Figures(cost.cpu_seconds, cost.seconds, cost.peak_bytes, disk)
        print(
            f"{self.size:>7,} {self.unit + 's':<10}{night:<13}{command:<8}{cost.cpu_seconds:9.1f}"
            f"{1000 * cost.cpu_seconds / self.size:9.1f}{cost.seconds:9.1f}"
            f"{cost.peak_bytes / 1e6:9.0f}{disk / 1e6:9.1f}",
            flush=True,
        )

    def expect(self, name: str, wanted: object) -> None:
        """Compare a field of the last step's output, since a step that failed fast would look quick."""
        lines = (self.home / "log").read_text().splitlines()
        said: dict[str, Any] = next((json.loads(line) for line in lines if line.startswith("{")), {})
        if said.get(name) != wanted:
            self.went_wrong = True
            print(f"        WRONG: {name} should be {wanted}, and is {said.get(name)}", flush=True)

    def crawl(self, night: str, merchants: Path, **outcomes: int) -> None:
        self.step(night, "crawl", "--merchants", merchants, *LOOPBACK, "--json")
        self.expect("terms", {outcome: count for outcome, count in outcomes.items() if count})

    def assess_and_report(self, night: str, versions: int) -> None:
        self.step(night, "assess", "--json")
        self.expect("versions", versions)
        self.step(night, "report")

    def cpu(self, night: str, command: str) -> float:
        return self.steps[night, command].cpu_seconds


def three_nights(trial: Trial, templates: Templates, kilobytes: tuple[int, int]) -> None:
    def terms(shop: int, night: int) -> bytes:
        return terms_of(templates, shop, night if _changes_early(shop) or night > 1 else 0)

    shops, few = trial.size, sum(map(_changes_early, range(trial.size)))
    with SimulatedWeb(Mix(shops, kilobytes=kilobytes, visible_noise=VISIBLE_NOISE, terms=terms)) as web:
        merchants = web.write_merchants(trial.home / "merchants.csv")
        for night, new, changed in ((FIRST, shops, 0), (FEW, 0, few), (EVERY, 0, shops)):
            trial.crawl(night, merchants, new=new, changed=changed, unchanged=shops - new - changed)
            trial.assess_and_report(night, new + changed)
            web.night += 1


def long_history(trial: Trial, templates: Templates, kilobytes: tuple[int, int]) -> None:
    def terms(_shop: int, revision: int) -> bytes:
        return terms_of([usual], 0, revision)

    usual = sorted(templates, key=lambda lines: sum(map(len, lines)))[len(templates) // 2]
    with SimulatedWeb(Mix(1, kilobytes=kilobytes, terms=terms)) as web:
        pages = [b"".join(terms_parts(terms(0, n), kilobytes[0], n, False)) for n in range(trial.size)]
        warc, merchants = trial.home / "history.warc", web.write_merchants(trial.home / "merchants.csv")
        _write_warc(warc, web.terms_url(0), pages)
        web.night = trial.size - 1
        measure("letrachica", "crawl", "--merchants", merchants, *LOOPBACK, home=trial.home)
        trial.step(HISTORY, "import", "warc", warc, "--url", web.terms_url(0), "--company", shop_name(0), "--json")
        trial.expect("versions", trial.size)
        trial.assess_and_report(HISTORY, trial.size + 1)
        web.night += 1
        trial.crawl(ONE_MORE, merchants, changed=1)
        trial.assess_and_report(ONE_MORE, 1)


def growth(least: Trial, small: Trial, large: Trial) -> Iterator[Target]:
    """What each merchant or version adds to the least trial, which stands for start-up: large over small."""
    for night, command in large.steps:
        for name, figure in (("CPU", "cpu_seconds"), ("memory", "peak_bytes"), ("disk", "disk_bytes")):
            start, before, after = (getattr(each.steps[night, command], figure) for each in (least, small, large))
            ratio = max(after - start, 0) / max(before - start, NOISE * start)
            title = f"{night}, {command}: {name} a {large.unit}, {large.size:,} over {small.size:,}"
            yield title, ratio * (small.size - least.size) / (large.size - least.size), MOST_GROWTH


def publishing(trial: Trial) -> Iterator[Target]:
    at, kilobytes = f"at {trial.size:,}", trial.steps[FIRST, "report"].disk_bytes / 1000 / trial.size
    yield f"{FIRST}: report over crawl, {at}", trial.cpu(FIRST, "report") / trial.cpu(FIRST, "crawl"), 1
    yield f"{FIRST}: kB of site a merchant, {at}", kilobytes, MOST_SITE_KILOBYTES
    yield f"{FEW}: report over the first, {at}", trial.cpu(FEW, "report") / trial.cpu(FIRST, "report"), MOST_FOR_A_FEW
    yield f"{EVERY}: report over crawl, {at}", trial.cpu(EVERY, "report") / trial.cpu(EVERY, "crawl"), 1


def needs(small: Trial, large: Trial) -> Iterator[str]:
    """The rows of the README's table: a straight line through both sizes, read at `PLANNED` merchants."""

    def planned(night: str, command: str, figure: str) -> float:
        before, after = (getattr(trial.steps[night, command], figure) for trial in (small, large))
        return float(after + max(after - before, 0) * (PLANNED - large.size) / (large.size - small.size))

    for night in NIGHTS:
        minutes = (f"{planned(night, command, 'cpu_seconds') / 60:,.0f}" for command in STEPS)
        memory = max(planned(night, command, "peak_bytes") for command in STEPS)
        sizes = (memory, planned(night, "assess", "disk_bytes"), planned(night, "report", "disk_bytes"))
        yield f"| {night.capitalize()} | {' | '.join([*minutes, *(f'{size / 1e9:.1f}' for size in sizes)])} |"


def show(targets: Sequence[Target]) -> bool:
    for name, figure, most in targets:
        print(f"{name:<62}{figure:9.3f}  at most {most:<6g}{'met' if figure <= most else 'MISSED'}", flush=True)
    return all(figure <= most for _, figure, most in targets)


def _changes_early(shop: int) -> bool:
    return shop * CHANGING % 1000 < CHANGING


def _write_warc(path: Path, url: str, pages: Sequence[bytes]) -> None:
    """A capture a week, up to last week."""
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for number, page in enumerate(pages):
            head = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
            day = {"WARC-Date": f"{now() - timedelta(weeks=len(pages) - number):%Y-%m-%dT%H:%M:%SZ}"}
            writer.write_record(
                writer.create_warc_record(url, "response", BytesIO(page), http_headers=head, warc_headers_dict=day)
            )


def _folder_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--merchants", type=int, nargs="*", default=[1000, 10_000], help="none skips the nights")
    parser.add_argument("--versions", type=int, nargs="*", default=[30, 300], help="none skips the history")
    parser.add_argument("--kilobytes", type=int, nargs=2, default=[30, 100], help="of a page, with menus and scripts")
    parser.add_argument("--texts", type=Path, help="a folder of real terms, in place of the model-written ones")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave each archive and its site")
    given = parser.parse_args()
    if any(size <= LEAST for size in (*given.merchants, *given.versions)):
        parser.error(f"each size must be over {LEAST}")
    templates = from_folder(given.texts) if given.texts else model_written()
    length = sum(len(line) for lines in templates for line in lines) / len(templates)
    print(f"{len(templates)} {'given' if given.texts else 'model-written'} templates of {length:,.0f} characters")
    met = True
    with ExitStack() as stack:
        folder = (given.keep or Path(stack.enter_context(TemporaryDirectory()))).resolve()
        for unit, sizes in {"version": given.versions, "merchant": given.merchants}.items():
            trials = [Trial(folder / f"{size}-{unit}s", size, unit) for size in sorted(set(sizes))]
            least = Trial(folder / f"least-{unit}s", LEAST, unit)
            for trial in [least, *trials] if trials[1:] else trials:
                trial.home.mkdir(parents=True)
                print(f"\n{'CPU s':>48}{'ms each':>9}{'clock s':>9}{'peak MB':>9}{'disk MB':>9}", flush=True)
                (three_nights if unit == "merchant" else long_history)(trial, templates, tuple(given.kilobytes))
                targets = list(publishing(trial)) if unit == "merchant" and trial is not least else []
                targets += growth(least, trials[0], trial) if trial.size > trials[0].size else ()
                met &= show(targets) and not trial.went_wrong
            if unit == "merchant" and trials[1:]:
                print(f"\nFor {PLANNED:,}: CPU minutes of each step, then GB of memory, archive and site")
                print(*needs(trials[0], trials[-1]), sep="\n", flush=True)
    sys.exit(not met)


if __name__ == "__main__":
    main()
