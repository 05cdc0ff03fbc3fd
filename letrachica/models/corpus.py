"""The experts' labelled clauses. They have no licence, so they are fetched on request and never shipped."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from filelock import FileLock

from analysis.evaluation.chilean_tos import read_examples
from domain.errors import BadInput, DamagedModel, LetraChicaError
from domain.files import replacing
from domain.findings import UNLICENSED_SOURCE, LabelledClause

REPOSITORY = "DmV554/chileantos"
COMMIT = "1139bc2e57ce4c8f12d88ca8770231f402848764"
IN_REPOSITORY = "data/01_raw/Chilean_Abusive_ToS"
ADDRESS = f"https://raw.githubusercontent.com/{REPOSITORY}/{COMMIT}/{IN_REPOSITORY}"
CHECKSUMS = {
    "classification/Dark.jsonl": "c4c557d94af03fef7dc47604b670167c9aefe5f40fe657fffe65cb5b26dc41a5",
    "classification/Gray.jsonl": "2cdd64f7682c72730a2ad420f3bf622b1b43badfb140631c08b1a321a0eeb28a",
    "classification/Illegal.jsonl": "a7f7c805fd1bfae2867dda829f9858588d611b23cf5d24d2c9863fb32f3be958",
    "detection/Dark.jsonl": "5500ad8d9a840e793079fb1c8bb8af1aa17b1d27a7bf2a89d0f784527175e74e",
    "detection/Gray.jsonl": "fd6156171db3295a20d502827fdd881baae22300feb1a3256944ca043d30ad32",
    "detection/Illegal.jsonl": "5126490f0aa4738f243e7589ab32b95879b66f8c797e35ac0583be5f2a823532",
}
NOTICE = f"""\
The Chilean Abusive Terms of Service corpus was labelled by the legal experts of Löffler and co-authors,
"Predicting potentially unfair clauses in Chilean terms of services with natural language processing" (2025).
Please cite them. This copy is from github.com/{REPOSITORY}, commit {COMMIT[:12]}.
It carries no licence, and its clauses belong to their publishers. It stays on this machine, and published
pages leave its text out. Ask the authors before you share it."""

MAX_FILE_BYTES = 10 * 2**20  # four times the largest file
TIMEOUT_SECONDS = 30  # of silence from the server
EXAMPLES_FILE = "examples.json"  # the six files as one list, which loads ten times as fast


def corpus_folder(home: Path) -> Path:
    return home / "corpus" / "chilean-tos"


def install_corpus(
    home: Path, source: Path | None = None, *, address: str = ADDRESS, checksums: Mapping[str, str] = CHECKSUMS
) -> list[LabelledClause]:
    """Copy the corpus from a folder, or download it. A failure leaves what was installed as it was."""
    found = find_corpus(source) if source else None
    if source and not found:
        raise BadInput(f"{source} does not hold the corpus: it needs {', '.join(checksums)}")
    files = {}
    for name, checksum in checksums.items():
        origin = f"{found or address.rstrip('/')}/{name}"
        # Git on Windows rewrites line endings.
        files[name] = (_copy(found / name) if found else _download(origin)).replace(b"\r\n", b"\n")
        if hashlib.sha256(files[name]).hexdigest() != checksum:
            problem = BadInput if found else LetraChicaError
            raise problem(f"{origin} is not the file of commit {COMMIT[:12]}: its checksum differs")

    folder = corpus_folder(home)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        for name, content in files.items():
            _replace(folder / name, content)
        examples = read_examples(folder)
        # Written last: the corpus counts as installed once this file is there.
        _replace(folder / EXAMPLES_FILE, json.dumps([(row.text, row.categories) for row in examples]).encode())
    return examples


def remove_corpus(home: Path) -> bool:
    """False if it was not installed."""
    folder = corpus_folder(home)
    if not folder.exists():
        return False
    with FileLock(folder.with_suffix(".lock")):
        shutil.rmtree(folder)
    return True


def installed_examples(home: Path) -> list[LabelledClause]:
    """Empty until the corpus is installed."""
    path = corpus_folder(home) / EXAMPLES_FILE
    try:
        rows = json.loads(path.read_bytes())
        return [LabelledClause(text, tuple(slugs), source=UNLICENSED_SOURCE) for text, slugs in rows]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (ValueError, TypeError):
        raise DamagedModel(f"{path} is damaged; run `letrachica corpus install` again") from None


def find_corpus(folder: Path) -> Path | None:
    """Where the six files are: in this folder, in one directly under it, or in a clone of the repository."""
    for place in (folder, folder / IN_REPOSITORY, *sorted(folder.glob("*"))):
        if all((place / name).is_file() for name in CHECKSUMS):
            return place
    return None


def _copy(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES)


def _download(url: str) -> bytes:
    if not url.startswith(("https://", "http://")):
        raise BadInput(f"{url} is not an HTTP address; for a folder, use --from")
    import httpx  # only here, since every analysis imports this module

    content = b""
    try:
        with httpx.stream("GET", url, timeout=TIMEOUT_SECONDS, follow_redirects=True) as response:
            for chunk in response.raise_for_status().iter_bytes():
                if len(content := content + chunk) >= MAX_FILE_BYTES:
                    break
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = str(error).partition("\n")[0]
        raise LetraChicaError(f"cannot download {url} ({cause}); with a copy at hand, use --from DIR") from None
    return content


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(content)
