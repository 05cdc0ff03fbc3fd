"""A reviewer's pages."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from lxml import html
from playwright.sync_api import expect, sync_playwright

from crawler.chromium import find_chromium, launch_options
from letrachica.publishing.serving import create_app
from letrachica.reviewing.desk import Reviewing
from letrachica.settings import load_settings
from tests.support.needs import need
from tests.support.nights import DELIVERY, PAYMENT
from tests.support.pages import ON_SQLITE, TOKEN, client_for, listening, words
from tests.support.stories import ARBITRATION, SHARING, SHORT_GUARANTEE, Story

pytestmark = ON_SQLITE
NAME = "Equipo <i>jurídico</i>"


@pytest.fixture
def desk(archive, database):
    story = Story(archive)
    shops = {"pudu": (PAYMENT, ARBITRATION, DELIVERY, SHARING), "huemul": (ARBITRATION,), "loica": (SHORT_GUARANTEE,)}
    with Reviewing(db=database) as desk:
        desk.version, desk.token = story.night("2026-01-10", **shops)["pudu"], desk.add_reviewer(NAME)
        desk.story, desk.finding = story, f"{desk.version}-1-access-to-justice"
        yield desk


@pytest.fixture
def client(desk, database):
    client = client_for(database, token=TOKEN)
    queue = client.post("/entrar/", data={"token": desk.token, "name": "Otro"})
    client.key = {"form_key": html.fromstring(queue.text).xpath("//input[@name='form_key']/@value")[0]}
    return client


def alert(answer):
    return answer.status_code, html.fromstring(answer.text).xpath("string(//*[@role='alert'])")


def test_a_visitor_gets_the_sign_in_form_in_place_of_every_page(desk, database):
    visitor = client_for(database)
    for path in (
        "?sector=electronics",
        f"{desk.finding}/",
        f"clausula/{desk.version}-1/",
        "empresa/pudu/",
        "empresa/pudu/expediente.zip",
    ):
        page = visitor.get(f"/revision/{path}").text
        assert "árbitro" not in page
        assert html.fromstring(page).xpath("//input[@name='next']/@value") == [f"revision/{path}"]
    for onward, landing in (
        ("revision/?sector=electronics", "/revision/?sector=electronics"),
        ("//otro.example", "/revision/"),
    ):
        assert visitor.post("/entrar/", data={"token": desk.token, "next": onward}).url == f"http://localhost{landing}"


def test_a_reviewer_signs_with_their_own_name_until_they_sign_out_or_are_removed(desk, client, database):
    program, bearer = client_for(database), {"Authorization": f"Bearer {desk.token}"}
    address, decision = f"/api/v1/findings/{desk.finding}/reviews", {"decision": "confirm", "reviewer": "Otro"}
    assert program.post(address, json=decision, headers=bearer).json()["finding"]["review"]["reviewer"] == NAME
    assert f"Firmas como {NAME}" in words(client.get("/revision/").text)

    cookies = dict(client.cookies)
    client.post("/salir/", data=client.key)
    client.cookies = cookies
    assert client.post(f"/revision/{desk.finding}/", data=client.key | {"decision": "dismiss"}).status_code == 403

    assert "Firmas como" in client.post("/entrar/", data={"token": desk.token}).text
    desk.remove_reviewer(NAME.upper())
    assert "Firmas como" not in client.get("/revision/").text
    assert program.post(address, json=decision, headers=bearer).status_code == 403


def test_a_bad_form_names_its_cause_and_keeps_what_was_typed(desk, client):
    finding, clause, case = f"{desk.finding}/", f"clausula/{desk.version}-0/", "empresa/pudu/"
    for path, form, cause in [
        (finding, {}, "Elige una decisión"),
        (finding, {"decision": "relabel"}, "elegir otra categoría"),
        ("", {"finding": desk.finding, "decision": "confirm", "category": "bad-faith"}, "elegir otra categoría"),
        ("", {"finding": desk.finding, "undo": "gone"}, "ya se deshizo"),
        (clause, {}, "Elige una categoría"),
        (clause, {"category": "bad-faith", "quote": "no lo dice"}, "no están en la cláusula"),
        (case, {"record": "answer", "day": "2199-01-01"}, "no puede ser futura"),
    ]:
        answer = client.post(f"/revision/{path}", data=client.key | form | {"note": "Mi texto", "answer": "Mi texto"})
        assert (alert(answer)[0], cause in alert(answer)[1], "Mi texto</textarea>" in answer.text) == (400, True, True)
    assert desk.queue().remaining.decisions == 2


@pytest.mark.parametrize(
    "asked", ["company=nadie", "sector=otro", "category=nada", "category=indemnity", "page=9", "page=x"]
)
def test_any_filter_gives_the_queue(client, asked):
    answer = client.get(f"/revision/?{asked}")
    assert (answer.status_code, "Filtrar" in answer.text) == (200, True)


def test_a_note_is_for_reviewers_and_a_missed_finding_for_everyone(desk, client, database):
    client.post("/revision/", data=client.key | {"finding": desk.finding, "remark": "1", "private_note": "Preguntar."})
    client.post(
        f"/revision/clausula/{desk.version}-2/", data=client.key | {"category": "bad-faith", "note": "Faltaba."}
    )

    assert "Preguntar." in client.get("/revision/").text
    public = client_for(database, public_url="https://observatorio.example/").get(f"/versiones/{desk.version}/").text
    assert ("Faltaba." in public, "Preguntar." in public) == (True, False)


def test_a_topic_is_saved_and_studied_from_the_browser(client):
    def save(**form):
        return client.post("/revision/estudio/", data=client.key | form)

    assert "revision/estudio/?q=arbitro" in client.get("/buscar/?q=arbitro").text
    assert "<b>Árbitros</b>" in words(save(name="<b>Árbitros</b>", q="arbitro OR arbitraje").text)
    for name, query, cause in [("Otro", "-no", "al menos una palabra"), ("<b>Árbitros</b>", "juez", "Ya hay un tema")]:
        status, said = alert(refused := save(name=name, q=query))
        assert status == 400 and cause in said and f'value="{query}"' in refused.text
    assert "arbitro OR" not in save(name="<b>Árbitros</b>", q="juez", replace="1").text
    study = client.get("/estudio.xlsx?sector=&by=&date=").headers["Content-Disposition"]
    left = save(remove="b-arbitros-b").text
    assert "Árbitros" not in left and study.split("estudio-")[1].split(".")[0] in left


def test_a_dossier_and_a_reply_from_the_browser(desk, client):
    assert "informe.pdf" in ZipFile(BytesIO(client.get("/revision/empresa/pudu/expediente.zip").content)).namelist()
    for form in (
        {"record": "told", "day": "2026-01-11"},
        {"record": "answer", "day": "2026-01-12", "answer": "<b>No.</b>"},
    ):
        page = words(client.post("/revision/empresa/pudu/", data=client.key | form).text)
    assert all(part in page for part in ("el 11 de enero de 2026", "<b>No.</b>", "Aún no tenemos una lectura"))
    assert "seguía igual" not in page
    client.post("/revision/empresa/pudu/", data=client.key | {"record": "forget", "finding": desk.finding})
    assert desk.replies() == []


def test_the_queue_is_worked_from_the_keyboard(desk, database):
    need(find_chromium(None), "Chromium is not installed")
    with listening(create_app(load_settings(db=database))) as site, sync_playwright() as playwright:
        page = playwright.chromium.launch(**launch_options(None)).new_page()
        left, clause = page.locator(".remaining"), page.locator(".in-context blockquote")

        def press(key):
            with page.expect_navigation():
                page.keyboard.press(key)

        page.goto(f"{site}revision/?sector=electronics")
        page.get_by_label("Clave").fill(desk.token)
        press("Enter")
        expect(left).to_contain_text("Decisiones que faltan: 2.")
        expect(clause).to_have_text(ARBITRATION)
        expect(page.locator(".near")).to_have_text([PAYMENT, DELIVERY, SHARING])

        press("d")
        expect(left).to_contain_text("Empresas que esperan su nota: 1.")
        press("u")
        expect(left).to_contain_text("Empresas que esperan su nota: 3.")
        page.keyboard.type("ncon dudas")
        page.keyboard.press("Escape")
        press("c")
        expect(clause).to_have_text(SHORT_GUARANTEE)
        press("s")
        expect(clause).to_have_text(SHARING)
        page.keyboard.type("rLey ext")
        press("Enter")
        expect(page.get_by_role("link", name="Volver a lo que saltaste")).to_be_visible()
        clauses = page.request.get(f"{site}api/v1/versions/{desk.version}").json()["text"]["clauses"]

    decided = [(f["category"], f["review"]["note"]) for each in clauses for f in each["findings"] if f["counted"]]
    assert decided == [("access-to-justice", "con dudas"), ("foreign-law", "")]


def test_the_public_reads_an_answer_beside_a_confirmed_finding_only_and_what_became_of_the_clause(desk, database):
    public = client_for(database, public_url="https://observatorio.example/")
    desk.answered("pudu", "Es <b>voluntario</b>.", "2026-01-12")
    assert "voluntario" not in public.get("/empresas/pudu/").text + public.get("/api/v1/companies/pudu").text
    desk.decide(desk.finding, "confirm")
    beside = html.fromstring(public.get(f"/versiones/{desk.version}/").text).xpath("string(//*[@id='c1'])")
    assert "Es <b>voluntario</b>." in beside

    desk.story.night("2026-02-10", pudu=(PAYMENT, ARBITRATION.replace("Todo", "Cada")))
    assert "la nueva aún no se evalúa" in words(public.get("/empresas/pudu/").text)
    desk.story.night("2026-03-10", pudu=(PAYMENT,))
    assert "la empresa quitó la cláusula" in words(public.get("/empresas/pudu/").text)
