"""Kill `letrachica run` at random moments, run it again, and compare with a run that was never killed (Linux).

    python -m benchmarks.crashes [--kills 50] [--database sqlite postgresql]

Each night changes some shops and breaks others. One archive goes through the nights undisturbed; the other is killed
in each of them, some times over, before a run is let finish. The two are compared after every night.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from sqlalchemy import text

from benchmarks.simulated_web import Mix, SimulatedWeb
from storage import integrity
from storage.archive import Archive
from tests.support.postgres import running_postgres
from tests.support.processes import LOOPBACK

MIX = Mix(shops=12, latency=0.3, kilobytes=(20, 40), validators=0.3, visible_noise=0.3, changing=0.4, faults=0.2)
KILLS_A_NIGHT = 5
# All but row numbers, times and raw bytes, which differ between any two runs. A version is named by its night.
_VERSION = """JOIN runs r ON r.id = v.run_id JOIN documents d ON d.id = v.document_id
    JOIN merchants m ON m.id = d.merchant_id"""
_NAME = "m.slug, d.kind, (SELECT count(*) FROM runs earlier WHERE earlier.id <= r.id)"
CONTENTS = {
    "runs": "SELECT merchants, finished_at IS NULL FROM runs",
    "documents": """SELECT m.slug, m.rut, d.kind, d.url, d.found_by, d.last_outcome, d.streak
        FROM documents d JOIN merchants m ON m.id = d.merchant_id""",
    "checks": f"SELECT {_NAME}, v.outcome FROM checks v {_VERSION}",
    "versions": f"""SELECT {_NAME}, v.wording_hash, v.material, v.technical, v.valid_until IS NULL,
        v.id = d.current_version_id FROM versions v {_VERSION}""",
    "clauses": f"""SELECT {_NAME}, c.position, c.lineage, t.sha256 FROM clauses c
        JOIN clause_texts t ON t.id = c.text_id JOIN versions v ON v.id = c.version_id {_VERSION}""",
    "changes": f"""SELECT {_NAME}, c.kind, c.material, c.before, c.after FROM changes c
        JOIN versions v ON v.id = c.version_id {_VERSION}""",
    "assessments": f"SELECT {_NAME}, a.status FROM assessments a JOIN versions v ON v.id = a.version_id {_VERSION}",
    "findings": f"""SELECT {_NAME}, c.position, f.category, f.tier FROM findings f
        JOIN clauses c ON c.id = f.clause_id JOIN versions v ON v.id = f.version_id {_VERSION}""",
    "snapshots": "SELECT count(*) FROM snapshots",
}


@dataclass(frozen=True, slots=True)
class Copy:
    home: Path
    database: str
    merchants: Path

    def start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "letrachica", "run", "--merchants", str(self.merchants), *LOOPBACK]
        environment = {**os.environ, "LETRACHICA_HOME": str(self.home), "LETRACHICA_DB": self.database}
        environment["LETRACHICA_SITE_ENGLISH"] = "false"  # or most kills would fall on the writing of pages
        return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def run(self) -> float:
        start = time.monotonic()
        with self.start() as process:
            errors = process.communicate()[1]
        if process.returncode:
            raise SystemExit(f"a run failed: {errors.decode()[-2000:]}")
        return time.monotonic() - start

    def finished_nights(self) -> int:
        with Archive(self.database) as archive, archive.read() as session:
            return int(session.scalar(text("SELECT count(finished_at) FROM runs")))

    def contents(self) -> dict[str, Any]:
        with Archive(self.database) as archive, archive.read() as session:
            tables = {name: sorted(map(repr, session.execute(text(query)))) for name, query in CONTENTS.items()}
            damage = list(integrity.problems(session, lambda *_: None))
        return tables | {"damage": damage, "pages": len(list((self.home / "report").rglob("*.html")))}


def kill(process: subprocess.Popen[bytes], dice: random.Random) -> None:
    """As a power cut would, as the system does when memory runs out, or as an operator would."""
    way = dice.choice(["all", "all", "main", "terminate"])
    with suppress(psutil.Error):
        children = psutil.Process(process.pid).children(recursive=True) if way == "all" else []
        process.send_signal(signal.SIGTERM if way == "terminate" else signal.SIGKILL)
        for child in children:
            child.kill()
    process.communicate()


def differences(folder: Path, databases: tuple[str, str], kills: int, seed: int = 0) -> list[str]:
    """Where the archive that was killed this many times differs from the undisturbed one."""
    dice, found, landed = random.Random(seed), [], 0
    with SimulatedWeb(MIX) as web:
        merchants = web.write_merchants(folder / "merchants.csv")
        calm, troubled = (Copy(folder / f"home-{n}", database, merchants) for n, database in enumerate(databases))
        while landed < kills or web.night < 2:
            seconds = calm.run()
            tonight = min(KILLS_A_NIGHT, max(1, kills // 2), kills - landed)
            for _ in range(tonight):
                with troubled.start() as process:
                    with suppress(subprocess.TimeoutExpired):
                        process.communicate(timeout=dice.uniform(0.1, 0.9) * seconds)
                    if process.poll() is None:
                        kill(process, dice)
                        landed += 1
                if troubled.finished_nights() > web.night:
                    break
            else:
                troubled.run()
            expected, got = calm.contents(), troubled.contents()
            if expected["damage"] or not expected["versions"]:
                raise SystemExit("the undisturbed run stored nothing, or stored it badly")
            found += [f"night {web.night}: {name}" for name in expected if expected[name] != got[name]]
            web.night += 1
    return found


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
        print(f"{kind}: {given.kills} kills, {'; '.join(found) or 'equal after every night'}", flush=True)
        failed |= bool(found)
    sys.exit(failed)


if __name__ == "__main__":
    main()
