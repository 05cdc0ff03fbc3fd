"""The real server in a process of its own, and a fictional shop's terms to bring to it."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.support.processes import wait_until
from tests.support.web import CLAUSES

NO_LIABILITY = "La tienda no será responsable en ningún caso por los daños o perjuicios que sufra el cliente."
ONE_SIDED = "La tienda podrá modificar el precio y estas condiciones a su solo arbitrio, sin aviso previo al cliente."
MARKUP = """Vea el aviso <img src=x onerror="document.title='roto'"> y <b>léalo</b> con calma."""
UNFAIR = (*CLAUSES, ("Exención", f"{NO_LIABILITY} {MARKUP}"), ("Cambios", ONE_SIDED))
GERMAN = (
    "Der Kunde ist verpflichtet, die Ware bei der Lieferung zu prüfen und uns die Mängel, die er dabei findet, "
    "innerhalb von zwei Wochen mit einem Brief oder auf der Webseite des Händlers zu melden."
)
RECIPE = "Para el pebre, pica la cebolla y el cilantro muy finos, agrega el ají con el tomate y deja que repose."


def as_text(clauses=UNFAIR):
    return "Términos y condiciones\n\n" + "\n\n".join(f"{heading.upper()}\n\n{text}" for heading, text in clauses)


@dataclass
class Server:
    url: str
    pid: int
    folder: Path  # its home, its temporary files and its log

    def check(self, **request):
        return httpx.post(f"{self.url}/api/v1/check", timeout=120, trust_env=False, **request)

    def written(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}


@contextmanager
def serving(folder, **settings):
    """`letrachica serve` on a free port, with `folder / "home"` as its home."""
    (folder / "tmp").mkdir(parents=True, exist_ok=True)
    settings = {"home": folder / "home", "port": 0, "checks_per_minute": 1000, "log_level": "debug", **settings}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LETRACHICA_")}
    environment |= {f"LETRACHICA_{name.upper()}": str(value) for name, value in settings.items()}
    log, command = folder / "server.log", [sys.executable, "-m", "letrachica", "serve"]
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, stdout=output, stderr=output, env=environment | {"TMPDIR": str(folder / "tmp")}
        )
    try:
        found = wait_until(lambda: re.search(r"Serving at (\S+)/", log.read_text()) or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield Server(found[1], process.pid, folder)
    finally:
        process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            process.wait(20)
        process.kill()
        process.wait()
    assert "Traceback" not in log.read_text(), log.read_text()
