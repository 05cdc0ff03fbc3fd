import hashlib
from urllib.parse import urldefrag, urljoin

from fastapi import APIRouter, Request
from fastapi.testclient import TestClient
from lxml import html

from domain.findings import VerdictStatus
from domain.outcomes import Outcome
from domain.taxonomy import categories
from domain.text import normal_hash
from letrachica.publishing.serving import create_app
from letrachica.settings import load_settings
from reports.pages.rendering import NavEntry
from reports.pages.routes import ROUTES
from reports.web.service import page_response
from storage.queries.topics import save_topic
from tests.support.pages import ON_SQLITE, TOKEN, client_for, words
from tests.support.stories import FAIR, SHORT_GUARANTEE, Story, market

HOSTILE = '<script>alert(1)</script><img src=x onerror="alert(2)">{{ 7 * 7 }} {0}'
UNUSED = [slug for slug in categories() if slug not in ("access-to-justice", "legal-guarantee")]


def walk(client, *starts):
    """Every answer that links lead to from these addresses, in Spanish."""
    waiting, answers = [f"http://localhost{start}" for start in starts], {}
    for address in waiting:
        answers[address] = answer = client.get(address)
        assert answer.status_code == 200, address
        if answer.headers["content-type"].startswith("text/html"):
            for link in html.fromstring(answer.text).xpath("//@href"):
                target = urldefrag(urljoin(address, link)).url
                skipped = "/en/" in target or any(f"/{slug}" in target for slug in UNUSED)
                if target.startswith("http://localhost/") and target not in waiting and not skipped:
                    waiting.append(target)
    return answers


@ON_SQLITE
def test_every_page_answers_keeps_merchants_text_as_text_and_hides_the_withheld(archive, database):
    story = market(archive)
    story.shop("hostile", HOSTILE, name=HOSTILE)
    story.set("hostile", url="javascript:alert(3)", legal_name=HOSTILE)
    version = story.night("2026-04-10", hostile=(f"{HOSTILE} árbitro",))["hostile"]
    story.review(f"{version}-0-access-to-justice", "confirm", note=HOSTILE, reviewer=HOSTILE)
    story.night("2026-04-11", hostile=(f"{HOSTILE} árbitro, y 30 días",), huemul=Outcome.BLOCKED, copy=FAIR, twin=FAIR)
    story.set("huemul", withheld=True)
    with archive.write() as session:
        save_topic(session, "<script>tema", "arbitro")
    client = client_for(database, token=TOKEN, corrections="errores@observatorio.example")

    reviewing = ("/entrar/", "/api/v1/findings", f"/api/v1/findings/{version}-0-access-to-justice")
    answers = walk(
        client, "/", "/buscar/?q=arbitro", "/empresas/pudu/fecha/?day=2026-03-03", "/textos/?clause=x", *reviewing
    )

    for address, answer in answers.items():
        assert b"huemul" not in answer.content.lower(), address
        assert b"sin licencia" not in answer.content, address
        assert "default-src 'none'" in answer.headers["content-security-policy"]
        if answer.headers["content-type"].startswith("text/html"):
            page = html.fromstring(answer.text)
            assert not page.xpath(
                "//script[not(@src)] | //img | //@onerror | //@style | //a[starts-with(@href, 'javascript')]"
            ), address
            assert page.xpath("//a[@href='mailto:errores@observatorio.example']"), address
    assert HOSTILE in words(answers["http://localhost/empresas/hostile/"].text)
    for route in ROUTES.values():
        for start in filter(None, [route.path, route.api and f"api/v1/{route.api}"]):
            assert any(address.startswith(f"http://localhost/{start.partition('{')[0]}") for address in answers), start

    hidden = story.first["huemul"]
    for address in (
        "/empresas/huemul/",
        "/empresas/huem/",
        "/empresas/huemul/informe.pdf",
        "/empresas/huemul/feed.xml",
        f"/versiones/{hidden}/",
        f"/versiones/{hidden}/evidencia-1.html",
        f"/cambios/{hidden}/{story.march['huemul']}/",
        f"/api/v1/clauses/{hidden}-3",
        f"/api/v1/findings/{hidden}-3-access-to-justice",
        "/api/v1/findings?company=huemul",
        "/api/v1/lookup?url=huemul.example",
    ):
        assert client.get(address).status_code == 404, address
    story.set("pudu", withheld=True)
    assert client.get(f"/textos/{normal_hash(SHORT_GUARANTEE)}/").status_code == 404
    assert client.get("/api/v1/search?q=designara").json()["hits"]["items"] == []


@ON_SQLITE
def test_an_empty_archive_has_every_list(archive, database):
    assert len(walk(client_for(database), "/")) > 20


@ON_SQLITE
def test_what_we_do_not_know_is_never_shown_as_clean(archive, database):
    story = market(archive)
    story.night("2026-04-11", assess=False, foreign=FAIR)
    story.assess(status=VerdictStatus.UNSUPPORTED_LANGUAGE)
    story.night("2026-04-12", assess=False, waiting=FAIR, down=Outcome.UNREACHABLE)
    story.night("2026-04-13", assess=False, down=Outcome.UNREACHABLE)
    client = client_for(database)

    for slug, why in {
        "foreign": "Idioma que no analizamos",
        "waiting": "Análisis pendiente",
        "down": "No hemos podido",
    }.items():
        for page in ("", "informe.html"):
            text = words(client.get(f"/empresas/{slug}/{page}").text)
            assert f"Sin nota {why}" in text
            assert "No hay hallazgos" not in text
    loica = words(client.get("/empresas/loica/").text)
    assert "No pudimos leer el documento en el último intento" in loica
    assert "lectura del 10 de marzo de 2026" in loica
    assert "No sabemos: no pudimos leer ningún sitio" in words(client.get("/noches/ultima/").text)


@ON_SQLITE
def test_pages_come_in_english_and_link_back(archive, database):
    market(archive)
    page = client_for(database).get("/en/empresas/pudu/fecha/?day=2026-04-10")
    assert "What it said on 10 April 2026" in words(page.text)
    assert "A reason in English." in page.text
    (link,) = html.fromstring(page.text).xpath("//a[@hreflang='es']/@href")
    assert urljoin(str(page.url), link) == "http://localhost/empresas/pudu/fecha/?day=2026-04-10"


@ON_SQLITE
def test_a_snapshot_is_only_ever_a_download(archive, database):
    version = Story(archive).night("2026-01-10", pudu=(HOSTILE,))["pudu"]
    answer = client_for(database).get(f"/versiones/{version}/evidencia-1.html")
    assert answer.content == HOSTILE.encode()
    assert answer.headers["content-type"] == "application/octet-stream"
    assert (
        answer.headers["content-disposition"]
        == f'attachment; filename="{hashlib.sha256(answer.content).hexdigest()}.html"'
    )
    assert answer.headers["x-content-type-options"] == "nosniff"


def test_bad_input_is_explained_and_never_breaks_the_search_page(archive, database):
    market(archive)
    client = client_for(database)
    for query in (
        'q="(',
        "q=%00%ff",
        "q=a&since=ayer",
        "q=a&company=nadie",
        "q=a&page=0",
        "q=a&by_meaning=1",
        "q=a&since=&sector=",
    ):
        answer = client.get(f"/buscar/?{query}")
        assert (answer.status_code, 'name="q"' in answer.text) == (200, True), query
    for address, status in {
        "nada": 404,
        "companies/%00": 404,
        "companies?page=99999999999999999999": 400,
        "companies/pudu/terms": 400,
        "companies/pudu/terms?day=0001-01-01": 400,
        "categories/ltd/99999": 400,
        "nights/2020-01-01": 404,
        "lookup?url=http://[": 400,
    }.items():
        answer = client.get(f"/api/v1/{address}")
        assert (answer.status_code, list(answer.json())) == (status, ["error"]), address
    assert "No encontramos esa página" in client.get("/a/b/c").text


@ON_SQLITE
def test_the_api_is_documented(archive, database):
    described = client_for(database).get("/api/v1/openapi.json").json()["paths"]
    for path in ["lookup", *(route.api for route in ROUTES.values() if route.api)]:
        assert described[f"/api/v1/{path}"]["get"]["description"]


@ON_SQLITE
def test_other_parts_can_add_routes_and_menu_entries(archive, database):
    extra = APIRouter()

    @extra.get("/en/extra/")
    def page(request: Request):
        return page_response(request, "method", {})

    app = create_app(load_settings(db=database), [extra], [NavEntry("extra/", "Otra", "Another")])
    answer = TestClient(app, base_url="http://localhost").get("/en/extra/")
    assert html.fromstring(answer.text).xpath("//nav//a[@aria-current]/text()") == ["Another"]


@ON_SQLITE
def test_a_name_in_another_script_finds_only_its_own_company(archive, database):
    Story(archive).shop("中文", url="https://otra.example/")
    client = client_for(database)

    assert [client.get(f"/api/v1/companies/{name}").status_code for name in ("中文", "日本", "$")] == [200, 404, 404]
    assert [client.get(f"/api/v1/companies?name={name}").json()["companies"]["total"] for name in "中日"] == [1, 0]


@ON_SQLITE
def test_a_mistake_is_explained_in_spanish(archive, database):
    market(archive)
    client = client_for(database)

    assert "año-mes-día" in client.get("/empresas/pudu/fecha/?day=03-03-2026").text
    assert "Falta el dato «day»" in client.get("/empresas/pudu/fecha/").text
    assert "año-mes-día" not in client.get("/empresas/?page=0").text
    assert "directorio de empresas" in client.get("/empresas/nadie/").text
    assert "empresas/?name=electro" in client.get("/buscar/?q=pago&company=electro").text


@ON_SQLITE
def test_feed_readers_and_link_checkers_may_ask_with_head(archive, database):
    client = client_for(database)

    assert [client.head(path).status_code for path in ("/", "/feed.xml", "/empresas/nadie/")] == [200, 200, 404]


@ON_SQLITE
def test_a_pasted_passage_is_marked_inside_the_clause_that_holds_it(archive, database):
    market(archive)
    page = client_for(database).get("/textos/", params={"clause": 'será resuelto por un "árbitro"'})
    assert html.fromstring(page.text).xpath("//li//mark/text()") == ["será resuelto por un árbitro"] * 2
