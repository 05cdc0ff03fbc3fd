import random
import shutil
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from itertools import count
from urllib.parse import unquote, urldefrag
from zipfile import ZipFile

import pytest
from lxml import html
from sqlalchemy import select

from analysis.diff import compare
from domain.audience import Audience
from domain.errors import BadInput, LetraChicaError, NotInArchive
from domain.findings import Tier
from domain.outcomes import Outcome
from letrachica.history.retracting import restore, retract_versions
from letrachica.history.work import Work
from letrachica.publishing.site_workers import render_on_every_core
from reports.pages.rendering import Publisher
from reports.site import parts
from reports.site.build import build_site
from reports.site.folder import Rendered, open_folder
from storage.archive import Archive
from storage.assessments import active_analyzer, prune_replaced
from storage.bulk import batches
from storage.lineage import history_of
from storage.merges import merge
from storage.models import DocumentRow, MerchantRow
from storage.models.versions import SetAsideRow
from storage.queries.categories import current_findings
from storage.queries.review_replies import record_reply
from storage.queries.topics import save_topic
from storage.summaries.refresh import refresh
from tests.support.nights import NO_LIABILITY
from tests.support.pages import ON_SQLITE
from tests.support.stories import ARBITRATION, FAIR, PHRASES, SHARING, SHORT_GUARANTEE, Story, at, market

PUBLIC = Publisher(public_url="https://observatorio.example/", audience=Audience.PUBLIC)


def build(archive, out, languages=("es",), pdfs=False, contact=None, publisher=None, **how):
    refresh(archive)
    return build_site(archive, out, parts.Parts(publisher or Publisher(contact), languages, pdfs, compare), **how)


def contents(out):
    return {str(file.relative_to(out)): file.read_bytes() for file in out.rglob("[!.]*") if file.is_file()}


def linked_files(out):
    linked = set()
    for file in out.rglob("*.html"):
        for link in html.fromstring(file.read_bytes()).xpath("//@href | //@src | //@data-names"):
            if not link.startswith(("https://", "#")):
                assert not link.startswith("/"), (file, link)
                linked.add(str((file.parent / unquote(urldefrag(link).url)).resolve().relative_to(out)))
    return linked


@ON_SQLITE
def test_every_link_is_relative_and_leads_to_a_file(archive, tmp_path):
    story, out = market(archive), tmp_path / "site"
    story.night("2026-04-11", twin=FAIR, down=Outcome.ROBOTS)
    with archive.write() as session:
        save_topic(session, "Árbitros", "arbitro")
    build(archive, out, ("es", "en"), pdfs=True)

    assert linked_files(out) == contents(out).keys()
    assert {"empresas/pudu/informe.pdf", "categorias/arbitros/2026/index.html"} <= contents(out).keys()
    with ZipFile(out / "versiones" / story.first["pudu"] / "evidencia-1.zip") as bundle:
        (name,) = bundle.namelist()
        assert (name[-5:], bundle.read(name)) == (".html", "\n".join(FAIR).encode())


@ON_SQLITE
def test_only_what_changed_is_rendered_again(archive, tmp_path):
    story, out = Story(archive), tmp_path / "site"
    story.night("2026-01-09", huemul=(ARBITRATION,))
    versions = [story.night(f"2026-01-{day}", pudu=(f"Abrimos a las {day} horas.",))["pudu"] for day in range(10, 14)]
    build(archive, out)
    assert build(archive, out).rendered == ()

    story.night("2026-01-14", huemul=(ARBITRATION,))
    assert not [part for part in build(archive, out).rendered if part.startswith("merchant")]

    story.night("2026-01-15", pudu=FAIR, huemul=(ARBITRATION,))
    own = [part for part in build(archive, out).rendered if part.startswith("merchant")]
    assert {part.partition("/")[0] for part in own} == {f"merchant {story.ids['pudu']}"}
    assert not [part for part in own if versions[0] in part or part.endswith(versions[1])]


SHOPS = ("pudu", "huemul", "loica", "degu")
CLAUSES = (*FAIR, ARBITRATION, NO_LIABILITY, SHARING, SHORT_GUARANTEE)


def random_events(story, rng):
    """Everything that can alter a page. Each call does it once, to a shop or a finding chosen at random."""
    shown = dict.fromkeys(SHOPS, CLAUSES[:5])
    days = (date(2022, 3, 1) + timedelta(9 * step) for step in count())  # across a reform
    earlier = (date(2022, 2, 1) - timedelta(step) for step in count())

    def night(kind="terms", assess=True, shops=SHOPS):
        shown[rng.choice(shops)] = rng.sample(CLAUSES, 4)
        read = {shop: rng.choice([shown[shop]] * 7 + [Outcome.BLOCKED]) for shop in shops}
        story.night(str(next(days)), assess, kind, **read)

    def review(decision, **how):
        if findings := story.ask(current_findings).items:
            story.review(rng.choice(findings).finding.id, decision, **how)

    def edit(**values):
        story.set(rng.choice(SHOPS), **values)

    def write(change):
        with suppress(BadInput, NotInArchive), story.archive.write() as session:  # as for a withheld shop
            change(session, *(session.get(MerchantRow, story.ids[shop]) for shop in rng.sample(SHOPS, 2)))

    def correct(change):
        work, chance = Work(), rng.random()  # drawn once, since the transaction may be tried again
        work.write(story.archive, lambda session: change(session, work, lambda rows: rows[int(chance * len(rows))]))

    def retract(session, work, pick, whole=False):
        document = pick(session.scalars(select(DocumentRow).where(DocumentRow.current_version_id.is_not(None))).all())
        history = history_of(session, document.id)
        retract_versions(session, document, history if whole else [pick(history)], "not theirs", work)

    def take_back(session, work, pick):
        if retracted := session.scalars(select(SetAsideRow).filter_by(restored_at=None)).all():
            restore(session, session.get(DocumentRow, pick(retracted).document_id), pick(retracted), work)

    def new_analyzer():
        phrases = dict(rng.sample(sorted(PHRASES.items()), 2)) | {"pagar": ("bad-faith", Tier.LIKELY)}
        story.assess = partial(Story.assess, story, f"analyzer {rng.random()}", phrases)
        story.assess()
        with story.archive.write() as session:
            prune_replaced(session, session.scalar(select(active_analyzer())))

    story.night(str(next(days)), **shown)
    return [
        *[partial(correct, retract)] * 2,
        partial(correct, partial(retract, whole=True)),
        partial(correct, take_back),
        new_analyzer,
        *[night] * 4,
        partial(night, "returns"),
        partial(night, assess=False),
        partial(night, shops=SHOPS[:1]),
        lambda: story.night(str(next(days)), **{f"nueva-{rng.random():.3f}": CLAUSES[:5]}),
        lambda: story.slot_in(rng.choice(SHOPS), str(next(earlier)), rng.sample(CLAUSES, 4)),
        *[partial(review, "confirm")] * 2,
        partial(review, "confirm", all_merchants=True),
        partial(review, "dismiss"),
        partial(review, "relabel", category="unilateral-change"),
        partial(edit, name="Otro nombre"),
        partial(edit, sector="travel"),
        partial(edit, withheld=True),
        lambda: [story.set(shop, withheld=False) for shop in SHOPS],
        partial(edit, unlisted_at=at("2022-04-01")),
        partial(edit, paused=True),
        partial(write, lambda session, one, other: merge(session, one, other, at("2022-04-01"))),
        partial(write, lambda session, one, _: record_reply(session, one.slug, date(2022, 3, 20), date.max)),
        partial(write, lambda session, *_: save_topic(session, "Árbitros", "arbitro")),
    ]


@ON_SQLITE
@pytest.mark.parametrize(
    ("seed", "publisher", "events_a_build", "builds_a_comparison"),
    [(2, PUBLIC, 6, 5), *(pytest.param(*each, 1, 1, marks=pytest.mark.slow) for each in [(1, None), (3, PUBLIC)])],
)
def test_a_site_kept_through_random_changes_and_reviews_is_a_fresh_one(
    archive, tmp_path, monkeypatch, seed, publisher, events_a_build, builds_a_comparison
):
    for module in ("reports.site.parts", "storage.queries.rankings"):
        monkeypatch.setattr(f"{module}.DIRECTORY_PAGE", 2)
    rng, out = random.Random(seed), tmp_path / "site"
    events = random_events(Story(archive), rng)
    rng.shuffle(events)
    build(archive, out, publisher=publisher)
    for number, some in enumerate(batches(events, events_a_build), 1):
        for event in some:
            event()
        build(archive, out, publisher=publisher)
        if number % builds_a_comparison == 0 or some[-1] is events[-1]:
            build(archive, tmp_path / f"anew-{number}", publisher=publisher)
            kept, anew = contents(out), contents(tmp_path / f"anew-{number}")
            assert [path for path in kept | anew if kept.get(path) != anew.get(path)] == [], some
    assert anew == contents(out)
    assert linked_files(out) <= anew.keys()


@ON_SQLITE
def test_long_lists_stop_at_a_page_that_says_so(archive, tmp_path, monkeypatch):
    monkeypatch.setattr("reports.site.links.MOST_PAGES", 1)
    monkeypatch.setattr("storage.queries.nights.PAGE_SIZE", 1)
    market(archive)
    build(archive, out := tmp_path / "site")
    assert "La lista sigue" in (out / "cambios/index.html").read_text()
    assert "cambios/pagina-2.html" not in contents(out).keys() | linked_files(out)


@ON_SQLITE
@pytest.mark.slow
def test_processes_write_the_same_site(archive, database, tmp_path, monkeypatch):
    market(archive)
    build(archive, tmp_path / "alone", publisher=PUBLIC)
    monkeypatch.setattr("reports.site.build.WORTH_SPREADING", 1)
    for name in ("JOBS_AT_ONCE", "JOBS_FOR_A_PROCESS"):
        monkeypatch.setattr(f"letrachica.publishing.site_workers.{name}", 1)
    build(
        archive,
        tmp_path / "spread",
        publisher=PUBLIC,
        spread=partial(render_on_every_core, database, tmp_path / "templates"),
    )
    assert contents(tmp_path / "alone") == contents(tmp_path / "spread")


@ON_SQLITE
def test_a_site_refuses_another_archive_an_older_copy_and_unreviewed_findings(archive, tmp_path):
    story, out = Story(archive), tmp_path / "site"
    story.night("2026-01-10", pudu=FAIR, huemul=FAIR)
    build(archive, out, publisher=PUBLIC)
    archive.close()
    shutil.copy(archive.path, tmp_path / "backup.db")
    story.set("huemul", withheld=True)
    build(archive, out, publisher=PUBLIC)
    published = contents(out)

    with Archive(tmp_path / "backup.db") as backup, Archive(tmp_path / "empty.db") as empty:
        for other, publisher, why in ((backup, PUBLIC, "newer"), (empty, PUBLIC, "another"), (archive, None, "public")):
            with pytest.raises(BadInput, match=f"(is|from) {why}"):
                build(other, out, publisher=publisher)
        assert contents(out) == published
        build(backup, out, publisher=PUBLIC, force=True)
    assert "empresas/huemul/index.html" in contents(out)


@ON_SQLITE
def test_a_site_that_records_no_archive_is_known_by_its_merchants(archive, tmp_path):
    out = tmp_path / "site"
    with open_folder(out) as folder:
        folder.put(
            "old", "", [Rendered("pages", "", [("empresas/pudu/index.html", b""), ("textos/a/index.html", b"")])]
        )
    with pytest.raises(BadInput, match="this archive lacks"):
        build(archive, out)
    Story(archive).night("2026-01-10", pudu=FAIR)
    build(archive, out)
    assert not (out / "textos").exists()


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
        broken.setattr(parts, "merchant_report", lambda *_, **__: 1 / 0)
        build(archive, out)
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
        folder.put("group", "1", [Rendered("part", "1", [("moved/page.html", b"ours")])])
        with pytest.raises(LetraChicaError, match="another report"), open_folder(tmp_path / "site"):
            pass
        (tmp_path / "site/moved").replace(tmp_path / "elsewhere")
        (tmp_path / "site/moved").symlink_to(tmp_path / "elsewhere")
        folder.keep_only([])
    assert (tmp_path / "elsewhere/page.html").exists()
