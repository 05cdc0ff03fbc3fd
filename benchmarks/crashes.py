"""Kill `discover`, `run` and `backfill`, run them again, and compare with an archive that was left in peace (Linux).

    python -m benchmarks.crashes [--kills 50] [--database sqlite postgresql]

Both archives discover the shops, crawl them, and fill in their past. Each later night changes some shops, breaks
others and changes the analyzer, so that the last one's findings are pruned. Kills fall at a random request or time, and
one each night in the middle of the pruning. The archives are compared after every command.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from sqlalchemy import text

from benchmarks.simulated_pages import home_parts, shop_name, short_terms, terms_parts
from benchmarks.simulated_web import Mix, Shop, SimulatedWeb
from storage import integrity
from storage.archive import Archive
from storage.models import ReviewRow
from storage.reviews import add_reviews
from tests.support.postgres import running_postgres
from tests.support.processes import LOOPBACK
from tests.support.wayback import Wayback

SHOPS = 8
SHOPS_WITH_A_PAST = 3
PAST = {"2021-02-01": 20, "2023-02-01": 30, "2024-02-01": 20, "2024-05-01": 20}  # the day, and the terms' revision
CLASSIFIERS = ("local", "vote")  # a night each, in turn
FILLS = {"discover": "merchants", "run": "findings", "backfill": "sightings"}  # or equal archives would prove nothing
KILLS_A_COMMAND = 5
POLL_SECONDS = 0.01
# Pruning is one transaction of a few milliseconds, which no random kill would meet.
DIE_WHILE_PRUNING = """
import os, signal, sqlalchemy, letrachica.cli
@sqlalchemy.event.listens_for(sqlalchemy.Engine, "before_cursor_execute")
def die(connection, cursor, statement, *_):
    if statement.startswith("DELETE FROM verdicts"):
        os.kill(os.getpid(), signal.SIGKILL)
letrachica.cli.main()
"""
# All but row numbers, times and raw bytes, which differ between any two runs. A version is named by its night or day.
_DOCUMENT = "JOIN documents d ON d.id = v.document_id JOIN merchants m ON m.id = d.merchant_id"
_VERSION = f"JOIN versions v ON v.id = version_id {_DOCUMENT}"
_NIGHT = "m.slug, d.kind, (SELECT count(*) FROM runs WHERE runs.id <= v.run_id)"
_NAME = f"{_NIGHT}, v.archive_url"
CONTENTS = {
    "sites": "SELECT s.key, s.verdict, s.name, m.slug FROM listed_sites s LEFT JOIN merchants m ON m.id = merchant_id",
    "merchants": "SELECT slug, name, url, sector, origin, legal_name, rut FROM merchants",
    "runs": "SELECT merchants, finished_at IS NULL FROM runs",
    "documents": """SELECT m.slug, d.kind, d.url, d.found_by, d.last_outcome, d.streak
        FROM documents d JOIN merchants m ON m.id = d.merchant_id""",
    "checks": f"SELECT {_NIGHT}, v.outcome FROM checks v {_DOCUMENT}",
    "versions": f"""SELECT {_NAME}, v.wording_hash, v.material, v.technical, v.valid_until IS NULL,
        v.id = d.current_version_id FROM versions v {_DOCUMENT}""",
    "sightings": f"SELECT {_NAME}, s.seen_at FROM sightings s {_VERSION}",
    "captures asked for": f"SELECT m.slug, v.of_home, v.at, v.refusal, v.sha256 FROM archived_captures v {_DOCUMENT}",
    "unfinished back-fill": "SELECT plan FROM backfilled",
    "set aside": f"SELECT m.slug, v.state, v.wording_hash FROM set_aside v {_DOCUMENT}",
    "clauses": f"""SELECT {_NAME}, c.position, c.lineage, t.sha256 FROM clauses c
        JOIN clause_texts t ON t.id = c.text_id {_VERSION}""",
    "changes": f"SELECT {_NAME}, c.kind, c.material, c.before, c.after FROM changes c {_VERSION}",
    "analyzers": "SELECT version, activated_at IS NULL FROM analyzers",
    "assessments": f"SELECT {_NAME}, analyzer_id, a.status FROM assessments a {_VERSION}",
    "findings": f"""SELECT {_NAME}, analyzer_id, (SELECT position FROM clauses WHERE id = clause_id), f.category, f.tier
        FROM findings f {_VERSION}""",
    "explanations": "SELECT sha256 FROM explanations",
    "verdicts": "SELECT key FROM verdicts",
    "snapshots": "SELECT count(*) FROM snapshots",
}


@dataclass(frozen=True, slots=True)
class Command:
    arguments: tuple[object, ...]
    settings: Mapping[str, str] = field(default_factory=dict)
    prunes: bool = False


@dataclass(frozen=True, slots=True)
class Copy:
    home: Path
    database: str

    def start(self, command: Command, program: tuple[str, str] = ("-m", "letrachica")) -> subprocess.Popen[bytes]:
        # With English and PDFs, most kills would fall on the writing of pages.
        settings = {"HOME": self.home, "DB": self.database, "SITE_ENGLISH": False, "SITE_PDFS": False}
        environment = os.environ | {f"LETRACHICA_{k}": str(v) for k, v in {**settings, **command.settings}.items()}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start compiles the program
        arguments = [sys.executable, *program, *map(str, command.arguments)]
        return subprocess.Popen(arguments, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def run(self, command: Command) -> None:
        with self.start(command) as process:
            errors = process.communicate()[1]
        if process.returncode:
            raise SystemExit(f"{command.arguments[0]} failed: {errors.decode()[-2000:]}")

    def finished_nights(self) -> int:
        with Archive(self.database) as archive, archive.read() as session:
            return int(session.scalar(text("SELECT count(finished_at) FROM runs")))

    def review_a_finding(self) -> None:
        """So that pruning has something to keep."""
        query = f"""SELECT m.id AS merchant_id, t.normal_hash, f.category FROM findings f {_VERSION}
            JOIN clause_texts t ON t.id = (SELECT text_id FROM clauses WHERE id = clause_id) ORDER BY m.slug, 2, 3"""
        with Archive(self.database) as archive, archive.write() as session:
            finding = session.execute(text(f"{query} LIMIT 1")).mappings().one()
            add_reviews(session, [ReviewRow(decision="confirm", reviewed_at=datetime.now(UTC), **finding)])

    def contents(self) -> dict[str, Any]:
        with Archive(self.database) as archive, archive.read() as session:
            tables = {name: sorted(map(repr, session.execute(text(query)))) for name, query in CONTENTS.items()}
            damage = list(integrity.problems(session, lambda *_: None))
        return tables | {"damage": damage, "files": sum(path.is_file() for path in self.home.glob("report/**/*"))}


def kill(process: subprocess.Popen[bytes], dice: random.Random) -> None:
    """As a power cut would, as the system does when memory runs out, or as an operator would."""
    way = dice.choice(["all", "all", "main", "terminate"])
    with suppress(psutil.Error):
        children = psutil.Process(process.pid).children(recursive=True) if way == "all" else []
        process.send_signal(signal.SIGTERM if way == "terminate" else signal.SIGKILL)
        for child in children:
            child.kill()


def disturb(
    copies: tuple[Copy, Copy], command: Command, kills: int, served: Callable[[], int], dice: random.Random
) -> int:
    """Run the command on both copies, killing it up to that many times on the second. Return how many times."""
    (calm, troubled), before, start, landed = copies, served(), time.monotonic(), 0
    calm.run(command)
    seconds, requests = time.monotonic() - start, served() - before
    nights = calm.finished_nights() if command.arguments[0] == "run" else None
    if command.prunes:  # first, since a later kill may come after the pruning
        with troubled.start(replace(command, arguments=("assess",)), ("-c", DIE_WHILE_PRUNING)) as process:
            errors = process.communicate()[1]
        if process.returncode != -signal.SIGKILL:
            raise SystemExit(f"nothing was pruned: {errors.decode()[-2000:]}")
        landed += 1
    for attempt in range(kills):
        # Start-up takes much of the time, so the first kill waits for work: for a request, or else for a night's end.
        at_a_request = dice.random() < 0.5 if attempt else nights in (None, 1)
        last = served() + dice.randint(requests // 3, requests * 3 // 4) if at_a_request else sys.maxsize
        deadline = time.monotonic() + seconds * (3 if at_a_request else dice.uniform(0.3, 0.9))
        with troubled.start(command) as process:
            while process.poll() is None and served() < last and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS)
            if process.poll() is None:
                kill(process, dice)
                landed += 1
            process.communicate()
        if nights and troubled.finished_nights() == nights:
            return landed  # another run would be another night
    troubled.run(command)
    return landed


def commands(web: SimulatedWeb, wayback: Wayback, folder: Path, copies: tuple[Copy, Copy]) -> Iterator[Command]:
    (sites := folder / "sites.txt").write_text("\n".join(map(web.home_url, range(SHOPS))))
    for shop in range(SHOPS_WITH_A_PAST):
        pages = {day: terms_parts(short_terms(shop, revision), 0, 0, False) for day, revision in PAST.items()}
        wayback.add(web.terms_url(shop), {day: b"".join(parts).decode() for day, parts in pages.items()})
    yield Command(("discover", sites, *LOOPBACK), {"CONCURRENCY": "2"})  # so that a kill finds some sites stored
    yield Command(("run", *LOOPBACK), {"CONCURRENCY": "2"})
    yield Command(("backfill", "--archive", wayback.url, "--network", "loopback", "--delay", 0))
    for copy in copies:
        copy.review_a_finding()
    for web.night in count(1):
        yield Command(("run", *LOOPBACK), {"CLASSIFIER": CLASSIFIERS[web.night % 2]}, prunes=True)


def differences(folder: Path, databases: tuple[str, str], kills: int, seed: int = 0) -> list[str]:
    """Where the archive that was killed at least this many times first differs from the undisturbed one."""
    mix = Mix(SHOPS, 0.1, (20, 40), validators=0.3, visible_noise=0.3, changing=0.4, faults=0.2, home=_home)
    calm, troubled = copies = Copy(folder / "calm", databases[0]), Copy(folder / "troubled", databases[1])
    dice, landed, each = random.Random(seed), 0, min(max(kills // 8, 1), KILLS_A_COMMAND)
    with SimulatedWeb(mix) as web, Wayback() as wayback:
        for command in commands(web, wayback, folder, copies):
            landed += disturb(copies, command, each, lambda: web.requests + len(wayback.seen), dice)
            expected, got = calm.contents(), troubled.contents()
            if expected["damage"] or not expected[FILLS[str(command.arguments[0])]]:
                raise SystemExit(f"the undisturbed {command.arguments[0]} stored too little, or {expected['damage']}")
            found = [
                f"night {web.night}, {command.arguments[0]}: {name}" for name in expected if expected[name] != got[name]
            ]
            if found or (web.night and landed >= kills):
                break
    return found


def _home(shop: Shop) -> list[bytes]:
    goods = "".join(f"<li>Chaleco de lana ${n}.990 <button>Agregar al carro</button></li>" for n in range(10, 20))
    return home_parts(shop_name(shop.number), f"{goods}<p>Despacho a todo Chile. Paga con Webpay.</p>".encode(), 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--database", nargs="+", choices=["sqlite", "postgresql"], default=["sqlite", "postgresql"])
    given, failed = parser.parse_args(), False
    for kind in given.database:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory()))
            databases = (str(folder / "calm.db"), str(folder / "troubled.db"))
            if kind == "postgresql":
                server = stack.enter_context(running_postgres())
                databases = (server.new_database(), server.new_database())
            found = differences(folder, databases, given.kills, given.seed)
        print(f"{kind}: {given.kills} kills, {'; '.join(found) or 'equal after every command'}", flush=True)
        failed |= bool(found)
    sys.exit(failed)


if __name__ == "__main__":
    main()
