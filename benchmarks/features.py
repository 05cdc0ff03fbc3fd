"""Each feature at a usual size and at ten times that, in CPU seconds of all its processes (Linux).

    python -m benchmarks.features [--merchants 500] [--keep FOLDER] [--only WORDS]

A name that starts with `letrachica` is a whole command, one with a slash is a request to the web app, and the rest are
Python calls. A `flat` job is the same work in an archive ten times as large; the others have ten times the input. It
fails if a job of over 0.1 s grows by more than 3 times if flat, or else by more than 13. `--keep` saves the generated
archives for the next run.
"""

import argparse
import csv
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from fastapi.testclient import TestClient

import letrachica
from benchmarks import feature_inputs as inputs
from benchmarks.generated_archive import generate
from benchmarks.timing import cpu_seconds
from letrachica.demonstration.server import serve
from letrachica.demonstration.web_archive import WebArchive
from letrachica.publishing.serving import create_app
from storage.archive import Archive
from storage.summaries.refresh import refresh

NIGHTS = 100
NOTICEABLE, MOST_IF_FLAT, MOST = 0.1, 3, 13
TOKEN = "the-benchmark's-own-token"
Jobs = Iterator[tuple[str, Callable[[], object]]]


def expect(count: int, found: Callable[[], int]) -> Callable[[], None]:
    def job() -> None:
        if (got := found()) != count:
            sys.exit(f"expected {count}, and got {got}")

    return job


def command(home: Path, *words: object) -> Callable[[], object]:
    line = ["env", f"LETRACHICA_HOME={home}", sys.executable, "-m", "letrachica", *map(str, words)]
    allowed = (0, 1) if words[0] == "status" else (0,)  # the generated nights are long past
    return expect(1, lambda: subprocess.run(line, capture_output=True, check=False).returncode in allowed)


def client(home: Path) -> TestClient:
    app = create_app(letrachica.load_settings(home=home, token=TOKEN, checks_per_minute=1000))
    hooks = {"response": [lambda response: response.is_redirect or response.raise_for_status()]}
    web = TestClient(app, "http://127.0.0.1", headers={"Authorization": f"Bearer {TOKEN}"})
    web.event_hooks = hooks
    web.post("/entrar/", data={"token": TOKEN}, follow_redirects=False)
    return web


def reviewing(home: Path, times: int) -> Jobs:
    with letrachica.Reviewing(home=home, reviewer="Ana") as desk, client(home) as web:
        yield "review queue", desk.queue
        yield "review queue of a sector", partial(desk.queue, sector="travel")
        first = desk.queue().pending.items[0]
        yield "flat: review queue of a merchant", partial(desk.queue, first.company.slug)
        yield "flat: a decision", partial(desk.decide, first.finding.id, "confirm")
        yield "flat: undo", desk.undo
        yield "a decision on a template", partial(desk.decide, first.finding.id, "confirm", same_wording=True)
        yield "/revision/", partial(web.get, "/revision/")
        yield "sample as XLSX", partial(desk.sample, home / "sample.xlsx", 50 * times)
        desk.sample(sheet := home / "sample.csv", 10 * times)
        head, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines(), delimiter=";")
        inputs.saved(sheet, "\n".join(["finding,code", *(f"{row[head.index('finding')]},sí" for row in rows)]))
        yield "import of codes", partial(desk.import_codes, sheet)
        yield "flat: dossier", partial(letrachica.dossier, first.company.slug, home / "case.zip", home=home)
        yield "flat: /expediente.zip", partial(web.get, f"/revision/empresa/{first.company.slug}/expediente.zip")
        yield "flat: letrachica verify FILE", command(home, "verify", home / "case.zip")


def research(home: Path, times: int) -> Jobs:
    with letrachica.Research(home=home) as archive, client(home) as web:
        yield "search, common words", partial(archive.search, "el cliente")
        yield "/buscar/, rare words", partial(web.get, "/buscar/?q=irrevocable")
        yield "flat: a merchant's profile", partial(archive.company, "tienda-7")
        yield "study as XLSX", partial(letrachica.study, home / "study.xlsx", date="2023-04-01", home=home)
        yield "/estudio.xlsx of a sector", partial(web.get, "/estudio.xlsx?sector=travel&date=2023-04-01")
    for format in ("jsonl", "csv", "parquet", "xlsx"):
        yield (
            f"export findings as {format}",
            partial(letrachica.export_file, "findings", home / f"f.{format}", home=home),
        )
    for table in ("merchants", "versions", "changes", "decisions"):
        yield f"export {table}", partial(letrachica.export_file, table, home / f"{table}.jsonl", home=home)
    yield "flat: export of a merchant", lambda: list(letrachica.export("findings", company="tienda-7", home=home))


def operating(home: Path, times: int) -> Jobs:
    yield "flat: letrachica --help", command(home, "--help")
    yield "flat: letrachica status", command(home, "status")
    yield "flat: letrachica search", command(home, "search", "arbitraje")
    yield "alerts", partial(letrachica.preview_alerts, home=home)
    yield "verify", partial(letrachica.verify, home=home)
    yield "backup", partial(letrachica.backup, home / "backup.db", home=home)
    yield "restore", partial(letrachica.restore, home / "backup.db", home=home / "restored")


def importing(home: Path, times: int) -> Jobs:
    def versions(call: Callable[..., Any], source: Path) -> Callable[[], None]:
        return expect(10 * times, lambda: call(source, home=home).versions)

    one = inputs.table(home / "one", inputs.copies(1, 1, "una"))
    yield "flat: import of a file", expect(1, lambda: letrachica.import_table(one, home=home).versions)
    files = inputs.table(home / "files", inputs.copies(10 * times, 1, "tabla"))
    yield "import of files, one a merchant", versions(letrachica.import_table, files)
    warc = inputs.warc(home / "crawl.warc", inputs.copies(1, 10 * times, "warc"))
    yield "import of a WARC, one history", versions(letrachica.import_warc, warc)
    repository = inputs.repository(home / "versions", inputs.copies(2 * times, 5, "git"))
    yield "import of a repository", versions(letrachica.import_repository, repository)

    past = list(inputs.copies(1, 10 * times + 1, "antes"))
    letrachica.import_table(inputs.table(home / "past", iter(past[-1:])), home=home)
    letrachica.pin("antes0", url := "https://antes0.example/terminos", home=home)
    with serve(WebArchive([(at, url, inputs.html(texts)) for _, at, texts in past[:-1]]).answer) as address:
        fill = partial(letrachica.backfill, address, only="antes0", home=home, network="loopback", delay=0)
        yield "backfill, one history", expect(10 * times, lambda: fill()[0]["versions"])
        rows = (f"https://www.sitio-{number}.example,1000000" for number in range(10_000 * times))
        sites = inputs.saved(home / "sites.csv", "\n".join(["origin,rank", f"{address},1000", *rows]))
        flags = ("--limit", 1, "--network", "loopback", "--browser", "never")  # visits only the archive above
        yield "letrachica discover, 10,000 rows", command(home, "discover", sites, *flags)


def reading(home: Path, times: int) -> Jobs:
    texts = inputs.clauses(inputs.CLAUSES * times, home)
    page = inputs.saved(home / "terms.html", inputs.html(texts))
    edited = [text if n % 10 else text.replace(" ", " no ", 1) for n, text in enumerate(texts)]
    yield "letrachica extract", command(home, "extract", page)
    yield "extract HTML", partial(letrachica.extract, page)
    yield "extract PDF", partial(letrachica.extract, inputs.saved(home / "terms.pdf", inputs.printed(texts)))
    yield "extract a scan", partial(letrachica.extract, inputs.saved(home / "scan.pdf", inputs.scanned(texts, times)))
    for name, new in (("a tenth edited", edited), ("all new", inputs.clauses(len(texts), "new"))):
        yield f"diff, {name}", partial(letrachica.diff, page, inputs.saved(home / "new.html", inputs.html(new)))
    links = "".join(f'<a href="/productos/{n}">Producto {n}</a>' for n in range(300 * times))
    front = inputs.saved(home / "front.html", f'<html><body>{links}<a href="/terminos">Términos</a></body></html>')
    yield "locate", partial(letrachica.locate, front, "https://tienda.example/")
    with client(home) as web:
        web.post("/api/v1/check", json={"text": inputs.html(inputs.clauses(30, "warm"))})
        yield "/analizar/", partial(web.post, "/analizar/", files={"file": ("terms.html", page.read_bytes())})


def jobs(kept: Path, home: Path, merchants: int, times: int, only: str) -> Jobs:
    if not (file := kept / f"{merchants * times}.db").exists():
        with Archive(file) as archive:
            generate(archive, merchants * times, NIGHTS)
            refresh(archive)
    home.mkdir()
    shutil.copyfile(file, home / "archive.db")
    for group in (reviewing, research, operating, importing, reading):
        yield from (job for job in group(home, times) if re.search(only, f"{group.__name__} {job[0]}"))


def seconds(job: Callable[[], object]) -> float:
    def of_children() -> float:
        me = psutil.Process()
        return sum(me.cpu_times()[2:4]) + sum(sum(child.cpu_times()[:4]) for child in me.children(recursive=True))

    before = of_children()
    return cpu_seconds(job, 1) + of_children() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--merchants", type=int, default=500)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--only", default="", help="a pattern, for a job's name or its function's")
    given, slow = parser.parse_args(), []
    with TemporaryDirectory() as name:
        sizes = {"warm-up": 1, "usual": 1, "large": 10}
        runs = [jobs(given.keep or Path(name), Path(name, s), given.merchants, n, given.only) for s, n in sizes.items()]
        print(f"{'CPU seconds':40}{'usual':>8}{'tenfold':>8}{'growth':>8}")
        with closing(runs[0]), closing(runs[1]), closing(runs[2]):
            for same in zip(*runs, strict=True):
                what, (_, usual, large) = same[0][0], [seconds(job) for _, job in same]
                print(f"{what:40}{usual:8.3f}{large:8.3f}{large / usual:8.1f}", flush=True)
                if large > max(NOTICEABLE, usual * (MOST_IF_FLAT if what.startswith("flat") else MOST)):
                    slow.append(what)
    sys.exit(f"too steep: {'; '.join(slow)}" if slow else None)


if __name__ == "__main__":
    main()
