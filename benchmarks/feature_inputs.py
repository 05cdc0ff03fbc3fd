"""Invented terms, in each of the files that users bring."""

import io
import random
import subprocess
import textwrap
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from html import escape
from pathlib import Path

import pypdfium2
from warcio import StatusAndHeaders, WARCWriter

from analysis.examples import builtin_examples
from tests.crawler.extraction.samples import pdf

CLAUSES = 60  # in a usual document
LINES_A_PAGE = 50
Copy = tuple[str, datetime, list[str]]  # a shop's name, and its terms at that time


def clauses(count: int, seed: object) -> list[str]:
    """No two are the same, nor in two documents."""
    draw, sentences = random.Random(str(seed)), [example.text for example in builtin_examples()]
    return [f"{' '.join(draw.sample(sentences, 2))} Folio {draw.getrandbits(30)}." for _ in range(count)]


def copies(shops: int, versions: int, seed: str) -> Iterator[Copy]:
    """Each version has one clause rewritten, a quarter after the one before."""
    for shop in range(shops):
        name = f"{seed}{shop}"
        texts = [f"Estos términos rigen las compras en {name} ({name}.example).", *clauses(CLAUSES, name)]
        for number in range(versions):
            texts[1 + number % CLAUSES] = clauses(1, (name, number))[0]
            yield name, datetime(2000, 1, 15, tzinfo=UTC) + timedelta(days=92 * number), list(texts)


def html(texts: Sequence[str]) -> str:
    parts = (f"<h2>{n // 4 + 1}. Reglas</h2>" * (n % 4 == 0) + f"<p>{escape(t)}</p>" for n, t in enumerate(texts))
    return f"<html><body><main><h1>Términos y condiciones</h1>{''.join(parts)}</main></body></html>"


def markdown(texts: Sequence[str]) -> str:
    return "\n\n".join(["# Términos y condiciones", *texts])


def printed(texts: Sequence[str]) -> bytes:
    lines = [line for text in texts for line in [*textwrap.wrap(text.encode("cp1252", "ignore").decode("cp1252")), ""]]
    return pdf([lines[start : start + LINES_A_PAGE] for start in range(0, len(lines), LINES_A_PAGE)])


def scanned(texts: Sequence[str], pages: int) -> bytes:
    document = pypdfium2.PdfDocument(printed(texts))
    first, *rest = (document[number].render(2).to_pil() for number in range(pages))
    first.save(file := io.BytesIO(), "PDF", resolution=144, save_all=True, append_images=rest)
    return file.getvalue()


def saved(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def table(folder: Path, given: Iterator[Copy]) -> Path:
    rows = [
        f"{saved(folder / f'{name}-{at:%F}.html', html(texts)).name},{name},{at:%F},https://{name}.example/terminos"
        for name, at, texts in given
    ]
    return saved(folder / "table.csv", "\n".join(["file,company,date,url", *rows]))


def warc(path: Path, given: Iterator[Copy]) -> Path:
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for name, at, texts in given:
            head = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
            about = {"http_headers": head, "warc_headers_dict": {"WARC-Date": f"{at:%FT%TZ}"}}
            url, body = f"https://{name}.example/terminos", io.BytesIO(html(texts).encode())
            writer.write_record(writer.create_warc_record(url, "response", body, **about))
    return path


def repository(folder: Path, given: Iterator[Copy]) -> Path:
    """Open Terms Archive's versions, a commit each."""
    commits = (
        f"commit refs/heads/main\ncommitter Bot <bot@example.org> {at.timestamp():.0f} +0000\n"
        f"data <<END\nRecord new changes of {name}\nEND\n"
        f"M 100644 inline {name}/Terms of Service.md\ndata <<END\n{markdown(texts)}\nEND\n"
        for name, at, texts in given
    )
    subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", folder], check=True)
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input="".join(commits).encode(), check=True)
    return folder
