from datetime import date

import pytest
from lxml import etree

from domain.errors import NotInArchive
from letrachica.importing import import_file
from reports.alerts.feeds import ATOM, atom_feed
from storage.models import DocumentRow
from tests.support.history import FAIR, assess, markdown, review, rows, settings_of, withhold
from tests.support.nights import NO_LIABILITY, Watch

NAMES = {"a": ATOM}


def feed(archive, base_url="https://vigia.example", **which):
    with archive.read() as session:
        return etree.fromstring(atom_feed(session, base_url=base_url, **which))


def of_entries(root, path):
    return root.xpath(f"a:entry/{path}", namespaces=NAMES)


@pytest.fixture
def watch(archive):
    watch = Watch(archive, "Pudú <b>& Cía\uffff")
    watch.sees(*FAIR)
    watch.sees(*FAIR, NO_LIABILITY.replace("el cliente", "el cliente &lt;script&gt;"))
    assess(archive)
    return watch


def test_an_entry_is_valid_explained_and_escaped(watch, archive):
    root = feed(archive)
    for element in (root, *root.findall("a:entry", NAMES)):
        assert [len(element.findall(f"a:{name}", NAMES)) for name in ("id", "title", "updated")] == [1, 1, 1]
    assert root.findtext("a:author/a:name", namespaces=NAMES)
    assert root.xpath("a:link[@rel='self']/@href", namespaces=NAMES) == ["https://vigia.example/feed.xml"]
    old, new = (version.public_id for version in watch.versions)
    assert of_entries(root, "a:link/@href") == [f"https://vigia.example/cambios/{old}/{new}/"]
    assert of_entries(root, "a:title/text()")[0].startswith("Pudú <b>& Cía cambió sus términos: agregó")
    (content,) = of_entries(root, "a:content")
    words, finding = " ".join(content.itertext()), rows(archive, "findings")[0]
    assert all(part in words for part in ("<script>", finding["article"], finding["rationale"], "sin revisión humana"))
    assert {etree.QName(element).localname for element in content.iterdescendants()} == {"div", "p"}
    assert "changed its terms" in of_entries(feed(archive, language="en"), "a:title/text()")[0]


def test_ids_outlive_a_move_a_review_and_later_changes(watch, archive):
    before = of_entries(feed(archive), "a:id/text()")
    for finding in rows(archive, "findings"):
        review(archive, finding["finding"], "dismiss")
    watch.sees(*FAIR)
    assess(archive)
    root = feed(archive, base_url="../../")
    assert of_entries(root, "a:id/text()")[1:] == before
    assert of_entries(root, "a:link/@href")[0].endswith("/index.html")
    assert not any("abusiva" in title for title in of_entries(root, "a:title/text()"))


def test_feeds_of_a_company_and_of_a_category(watch, archive):
    other = Watch(archive, "Otra", "https://otra.example/")
    other.sees(*FAIR)
    other.sees(*FAIR, "Atendemos consultas por correo electrónico de lunes a viernes, en horario de oficina.", days=2)
    assess(archive)
    category = rows(archive, "findings")[0]["category"]
    feeds = [feed(archive, **which) for which in ({}, {"merchant": "otra"}, {"category": category}, {"category": "NA"})]
    assert [[title[:4] for title in of_entries(root, "a:title/text()")] for root in feeds] == [
        ["Otra", "Pudú"],
        ["Otra"],
        ["Pudú"],
        [],
    ]
    assert len({root.findtext("a:id", namespaces=NAMES) for root in feeds}) == 4

    withhold(other)
    assert b"Otra" not in etree.tostring(feed(archive))
    with pytest.raises(NotInArchive):
        feed(archive, merchant="otra")


def test_first_technical_and_imported_versions_are_not_news(archive, tmp_path):
    watch = Watch(archive)
    watch.sees(*FAIR)
    with archive.write() as session:
        session.get_one(DocumentRow, watch.document.id).extracted_with = "an older extractor"
    watch.sees(*FAIR, NO_LIABILITY)
    for days in (5, 9):
        (tmp_path / "copy.md").write_text(markdown(days), "utf-8")
        import_file(settings_of(archive), tmp_path / "copy.md", "electro-pudu", date(2025, 1, days))
    assess(archive)
    assert [version.material for version in watch.versions] == [False, True, False, False]
    assert of_entries(feed(archive), "a:id") == []
