import gzip
from urllib.parse import unquote, urldefrag

import pytest
from lxml import html
from pydantic_core import to_json

from analysis.diff import compare
from domain.errors import BadInput, LetraChicaError
from domain.outcomes import Outcome
from domain.text import normal_hash
from reports.pages.rendering import Publisher
from reports.site import parts
from reports.site.build import build_site
from reports.site.folder import open_folder
from storage.queries.timelines import clause_history
from storage.summaries.refresh import refresh
from tests.support.nights import NO_LIABILITY
from tests.support.pages import ON_SQLITE, words
from tests.support.stories import ARBITRATION, FAIR, Story, market


def build(archive, out, languages=("es",), pdfs=False, contact=None):
    refresh(archive)
    return build_site(archive, out, parts.Parts(Publisher(contact), languages, pdfs, compare))


def contents(out):
    return {str(file.relative_to(out)): file.read_bytes() for file in out.rglob("[!.]*") if file.is_file()}


@ON_SQLITE
def test_every_link_is_relative_and_leads_to_a_file(archive, tmp_path):
    story, out = market(archive), tmp_path / "site"
    story.night("2026-04-11", twin=FAIR, down=Outcome.ROBOTS)
    build(archive, out, ("es", "en"), pdfs=True)

    linked = set()
    for file in out.rglob("*.html"):
        page = html.fromstring(file.read_bytes())
        assert not page.xpath("//form"), file
        for link in page.xpath("//@href"):
            if not link.startswith(("https://", "#")):
                assert not link.startswith("/"), (file, link)
                linked.add(str((file.parent / unquote(urldefrag(link).url)).resolve().relative_to(out)))
    assert linked == contents(out).keys()
    assert [path for path in linked if path.endswith("pudu/informe.pdf")] == ["empresas/pudu/informe.pdf"]
    evidence = out / "versiones" / story.first["pudu"] / "evidencia-1.bin.gz"
    assert gzip.decompress(evidence.read_bytes()) == "\n".join(FAIR).encode()


@ON_SQLITE
def test_each_timeline_is_the_one_that_the_server_gives(archive, tmp_path):
    story = market(archive)
    build(archive, tmp_path / "site")
    timelines = list(tmp_path.glob("site/clausulas/*/index.json"))
    assert len(timelines) == 4
    for file in timelines:
        assert file.read_bytes() == to_json(story.ask(clause_history, file.parent.name))


def test_a_site_kept_night_by_night_is_the_site_built_anew(archive, tmp_path):
    story, out = Story(archive), tmp_path / "site"
    story.night("2026-01-10", pudu=FAIR, huemul=(*FAIR, ARBITRATION), loica=(NO_LIABILITY,))
    build(archive, out)
    assert build(archive, out).rendered == ()

    story.night("2026-01-11", pudu=FAIR, huemul=(*FAIR, ARBITRATION), loica=(NO_LIABILITY,))
    assert build(archive, out).rendered == ("front", "night 2026-01-11")

    story.night("2026-01-12", pudu=(*FAIR, ARBITRATION.replace("Todo", "Cada")), loica=Outcome.BLOCKED)
    rendered = build(archive, out).rendered
    assert f"texts {story.ids['pudu']}" in rendered
    assert not {f"texts {story.ids['loica']}", f"texts {story.ids['huemul']}"} & set(rendered)
    assert "Pudu" in words((out / "textos" / normal_hash(ARBITRATION) / "index.html").read_text())

    build(archive, tmp_path / "anew")
    pages = [
        {path: body for path, body in contents(each).items() if not path.endswith(".json")}
        for each in (out, tmp_path / "anew")
    ]
    assert pages[0] == pages[1]


@ON_SQLITE
def test_a_withheld_merchant_goes_and_other_peoples_files_stay(archive, tmp_path):
    story, out = market(archive), tmp_path / "site"
    build(archive, out)
    (out / "CNAME").write_text("mine")
    (out / "versiones" / story.first["huemul"] / "notes.txt").write_text("mine too")
    untouched = (out / "metodologia" / "index.html").stat().st_mtime_ns

    story.set("huemul", withheld=True)
    assert build(archive, out).removed > 5

    for file in out.rglob("*"):
        assert "huemul" not in file.name
        assert file.is_dir() or b"huemul" not in file.read_bytes().lower(), file
    assert [file.name for file in (out / "versiones" / story.first["huemul"]).iterdir()] == ["notes.txt"]
    assert (out / "CNAME").read_text() == "mine"
    assert (out / "metodologia" / "index.html").stat().st_mtime_ns == untouched


@ON_SQLITE
def test_an_interrupted_or_damaged_site_is_mended(archive, tmp_path, monkeypatch):
    Story(archive).night("2026-01-10", pudu=FAIR)
    out = tmp_path / "site"
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
        broken.setattr(parts, "company_report", lambda *_, **__: 1 / 0)
        build(archive, out)
    (out / "estilo.css").unlink()

    build(archive, out)

    assert {"estilo.css", "empresas/pudu/informe.html"} <= contents(out).keys()
    build(archive, out, contact="nuevo@observatorio.example")
    assert "nuevo@observatorio.example" in (out / "empresas/pudu/index.html").read_text()


@ON_SQLITE
def test_a_file_that_we_did_not_write_is_never_replaced(archive, tmp_path):
    (tmp_path / "index.html").write_text("my own page")
    for _ in range(2):
        with pytest.raises(BadInput, match="not written by Letra Chica"):
            build(archive, tmp_path)
    assert (tmp_path / "index.html").read_text() == "my own page"
    with pytest.raises(BadInput, match="is a file"):
        build(archive, tmp_path / "index.html")


def test_one_writer_at_a_time_and_nothing_deleted_outside_the_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("reports.site.folder.WAIT_SECONDS", 0)
    (tmp_path / "elsewhere").mkdir()
    with open_folder(tmp_path / "site") as folder:
        folder.put("part", "1", [("moved/page.html", b"ours")])
        with pytest.raises(LetraChicaError, match="another report"), open_folder(tmp_path / "site"):
            pass
        (tmp_path / "site/moved").replace(tmp_path / "elsewhere")
        (tmp_path / "site/moved").symlink_to(tmp_path / "elsewhere")
        folder.keep_only([])
    assert (tmp_path / "elsewhere/page.html").exists()
