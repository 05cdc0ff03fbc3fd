import re
from dataclasses import replace

import pytest

from crawler.extraction import refusal
from domain import kinds
from domain.documents import PageKind
from domain.outcomes import Outcome
from domain.text import wording_hash
from domain.visits import FoundBy, KnownDocument, Location
from tests.crawler.extraction.samples import SECTIONS, TERMS, read, shop

PRIVACY = "<p>El titular podrá pedir que corrijamos sus datos personales, conforme a la ley y sin costo alguno.</p>"
PRIVACY = "".join(PRIVACY.replace("corrijamos", verb) for verb in "abcdefgh")
RETURNS = (
    "<h1>Cambios y devoluciones</h1><p>Tienes 30 días para pedir un cambio, con la boleta y la prenda sin uso.</p>"
    "<p>La devolución del dinero se hace al mismo medio de pago.</p>"
)
NEWS = (
    "<h1>Términos y condiciones bajo la lupa</h1><p>Un estudio revisó contratos de veinte tiendas, y halló que la "
    "mitad se reserva el derecho de subir los precios sin aviso.</p><p>“Estos términos liberan a la tienda de toda "
    "responsabilidad”, dice uno de ellos, pese a la Ley 19.496.</p><p>El consumidor que los acepta puede pedir la "
    "devolución ante los tribunales, explicó la abogada que dirigió el trabajo.</p>"
)
PAGES = {
    "short terms": (
        "<h1>Términos y condiciones</h1><p>Los precios incluyen IVA y valen solo para compras en este sitio.</p>"
        "<p>El despacho demora tres días hábiles en Santiago y hasta siete en las demás regiones del país.</p>"
        "<p>Si un producto no está disponible, haremos la devolución de lo pagado en una semana.</p>"
        "<p>Atendemos de lunes a viernes.</p>",
        PageKind.TERMS,
    ),
    "untitled terms": (TERMS.partition("</h1>")[2], PageKind.TERMS),
    "a name that hides a word of privacy": (TERMS.replace("</p>", " Así lo dice Mandatos SpA.</p>"), PageKind.TERMS),
    "English": (
        "<h1>Terms of Sale</h1><p>By placing an order you agree to these terms, which are governed by Chilean law.</p>"
        "<p>Prices include tax, and we reserve the right to correct them before we confirm an order.</p>"
        "<p>Delivery takes five working days, and we are liable for the goods until they reach you.</p>",
        PageKind.TERMS,
    ),
    "German": (
        "<h1>AGB</h1><p>Diese AGB gelten für alle Bestellungen, die ein Verbraucher in unserem Laden aufgibt.</p>"
        "<p>Alle Preise enthalten die Steuer, und die Lieferung erfolgt binnen fünf Werktagen nach der Zahlung.</p>"
        "<p>Die Haftung und die Gewährleistung richten sich nach den gesetzlichen Vorschriften.</p>",
        PageKind.TERMS,
    ),
    "returns": (RETURNS, PageKind.RETURNS),
    "privacy": (f"<h1>Política de privacidad</h1>{PRIVACY}", PageKind.OTHER_LEGAL),
    "privacy called terms": (f"<h1>Términos y condiciones</h1>{PRIVACY}", PageKind.OTHER_LEGAL),
    "raffle": (
        "<h1>Bases del concurso</h1>"
        + "".join(f"<p>El ganador {n} deberá retirar su premio en el plazo de un mes, sin más.</p>" for n in range(9)),
        PageKind.OTHER_LEGAL,
    ),
    "story": ("".join(f"<p>En 200{n} abrimos otro local, con más lana.</p>" for n in range(9)), PageKind.OTHER),
    "challenge": ("<h1>Un momento…</h1><p>Estamos comprobando que eres humano.</p>", PageKind.CHALLENGE),
    "login": ('<h1>Iniciar sesión</h1><form><input type="password"></form>', PageKind.LOGIN),
    "soft 404": ("<h1>Página no encontrada</h1><p>Prueba con el buscador de la tienda.</p>", PageKind.ERROR),
    "news": (NEWS, PageKind.ARTICLE),
    "shipping": (
        "<h1>Despachos</h1><p>Entregamos en Santiago en un plazo de dos días hábiles, de lunes a viernes.</p>"
        "<p>El envío a regiones va por courier, y su valor depende del peso y de la comuna de destino.</p>"
        "<p>Si nadie recibe la entrega, el cliente deberá pagar un segundo despacho al mismo valor.</p>",
        PageKind.OTHER_LEGAL,
    ),
    "advice": (
        "<h1>Términos y condiciones: una guía</h1><p>Si tienes una tienda, la ley te obliga a dar precios.</p>"
        "<p>No escribas “la empresa no será responsable por nada”, que los tribunales anulan.</p>"
        "<p>El consumidor tiene diez días de retracto, y seis meses de garantía legal.</p>",
        PageKind.ARTICLE,
    ),
    "a policy of two rules": (
        "<h1>Garantía</h1><p>Todos nuestros relojes tienen una garantía de 30 días por sus fallas de fabricación.</p>"
        "<p>La garantía se pide en nuestro servicio técnico, y el traslado lo paga el cliente.</p>",
        PageKind.RETURNS,
    ),
    "another of two rules": (
        "<h1>Formas de pago</h1><p>Recibimos tarjetas de crédito y de débito, y también transferencias bancarias.</p>"
        "<p>Podemos cargar a tu tarjeta otros montos, y anular el pedido si el pago no llega en un día.</p>",
        PageKind.OTHER_LEGAL,
    ),
    "shell": ('<div id="root"></div>', PageKind.SHELL),
    "title and blurb": (
        "<h1>Términos y condiciones</h1><p>Lee estos términos con calma: al comprar los aceptas.</p><p>Cargando…</p>",
        PageKind.SHELL,
    ),
}  # fmt: skip
NEW = KnownDocument(kinds.TERMS)
PINNED = replace(NEW, location=Location("https://copihue.example/terminos", FoundBy.PINNED))


def known(document=NEW):
    stored = read(shop())
    return replace(document, wording_hash=wording_hash(stored.clauses), length=stored.length)


def outcome(markup, document):
    refused = refusal(read(markup), document)
    return refused and refused[0]


@pytest.mark.parametrize("name", PAGES)
def test_pages_are_told_apart(name):
    content, kind = PAGES[name]
    assert read(shop(content)).kind is kind


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("challenge", Outcome.BLOCKED),
        ("login", Outcome.BLOCKED),
        ("soft 404", Outcome.NOT_FOUND),
        ("shell", Outcome.NEEDS_BROWSER),
    ],
)
def test_a_notice_never_becomes_a_version_however_long_it_lasts(name, expected):
    assert outcome(shop(PAGES[name][0]), replace(known(PINNED), last_outcome=expected, streak=99)) is expected


def test_only_a_pinned_address_may_be_another_legal_text():
    privacy = shop(PAGES["privacy"][0])
    assert outcome(privacy, NEW) is Outcome.NOT_TERMS
    assert outcome(privacy, PINNED) is None
    assert outcome(shop(RETURNS), KnownDocument(kinds.RETURNS)) is None
    assert outcome(shop(PAGES["story"][0]), PINNED) is Outcome.NOT_TERMS


STORY = "<p>Cuando llega la primavera salimos todos a pedalear por el cerro, y en el año %d lo hicimos con los amigos de la tienda por la costa.</p>"  # noqa: E501
POLISH = "<p>Sklep %d wysyła zamówiony towar kurierem, gdy tylko otrzyma pełną zapłatę przelewem albo kartą, oraz informuje klienta listem.</p>"  # noqa: E501


@pytest.mark.parametrize(
    ("paragraph", "expected"),
    [
        (STORY, Outcome.NOT_TERMS),
        ("<p>Fatal error in /var/www/shop/%d.php" + " #1 include(/var/www/loader.php)" * 4 + "</p>", Outcome.NOT_FOUND),
        (STORY.replace("salimos", "la ley nos deja"), None),
        (POLISH, None),
    ],
    ids=["article", "stack trace", "legal words", "unknown language"],
)
def test_a_pinned_address_is_believed_unless_it_is_plainly_no_legal_text(paragraph, expected):
    assert outcome(shop("".join(paragraph % n for n in range(20))), PINNED) is expected


def test_a_removed_clause_is_accepted_at_once():
    assert outcome(shop(TERMS.replace(SECTIONS[2][1], "")), known()) is None


def test_a_large_shrink_is_accepted_on_the_third_check():
    longer = replace(known(), length=5000, last_outcome=Outcome.INCOMPLETE)
    assert [outcome(shop(), replace(longer, streak=n)) for n in range(3)] == [Outcome.INCOMPLETE] * 2 + [None]


def test_a_page_that_stops_in_mid_sentence_is_never_believed():
    stuck = replace(known(), last_outcome=Outcome.INCOMPLETE, streak=99)
    assert outcome(shop().partition(" los tribunales")[0], stuck) is Outcome.INCOMPLETE


def test_a_page_cut_off_is_incomplete_but_one_without_closing_tags_is_not():
    assert outcome(shop().partition("<h2>Ley")[0], known()) is Outcome.INCOMPLETE
    assert outcome(shop().partition(" los tribunales")[0], NEW) is Outcome.INCOMPLETE
    assert outcome(shop(TERMS.replace(SECTIONS[2][1], "")).removesuffix("</body></html>"), known()) is None


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<title>copihue.example</title><h1>¡Dominio en venta!</h1><a href='/t'>Términos</a>", Outcome.PARKED),
        ("<html data-adblockkey='k'><script src='/ads.js'></script></html>", Outcome.PARKED),
        ("<h1>Sitio suspendido</h1><p>Comuníquese con su proveedor.</p>", Outcome.CLOSED),
        ("<h1>¡Este dominio podría ser tuyo!</h1><a href='/t'>Términos</a>", Outcome.PARKED),
        ("<p>El dominio copihue.cl fue registrado por un cliente de Lenga.</p>", Outcome.PARKED),
        ("<h1>copihue.cl está a la venta</h1>", Outcome.PARKED),
        ("<h1>Estamos construyendo algo nuevo</h1><a href='https://fotos.example/c'>Síguenos</a>", Outcome.CLOSED),
        ("<h1>Próximamente, más lanas</h1><a href='/lanas'>Lanas</a>", Outcome.NOT_TERMS),
        ("<h1>Espere</h1><script>document.cookie='a=1';location.reload()</script>", Outcome.BLOCKED),
        ("<h1>It works!</h1>", Outcome.CLOSED),
        ("<h1>Muy pronto</h1><form><input type=password><input type=submit></form>", Outcome.CLOSED),
        ("<html><script src='/_Incapsula_Resource?SWJIYLWA=1'></script></html>", Outcome.BLOCKED),
        ("<div id=app></div><script src=/app.js></script><script src='/_Incapsula_Resource?SWJIYLWA=1'></script>", Outcome.NEEDS_BROWSER),  # noqa: E501
        (shop(f"{TERMS}<p>Una cuenta suspendida no puede comprar este dominio ni otro.</p>"), None),
    ],
)  # fmt: skip
def test_a_page_that_stands_in_for_the_site_gets_its_own_outcome(markup, expected):
    assert outcome(markup, PINNED) is expected


def test_real_dead_sites_and_walls_get_their_own_outcome(shared_data):
    exceptions = {"shop-down-for-maintenance.html": Outcome.NOT_FOUND, "not-a-wall-imperva.html": Outcome.NOT_TERMS}
    for file in [*shared_data.glob("web/dead/*"), *shared_data.glob("web/walls/*")]:
        dead = Outcome.PARKED if file.name.startswith(("parked", "for-sale")) else Outcome.CLOSED
        expected = exceptions.get(file.name, dead if file.parent.name == "dead" else Outcome.BLOCKED)
        assert outcome(file.read_bytes(), NEW) is expected, file.name


def test_a_policy_of_another_kind_is_any_text_on_its_matter():
    shipping = KnownDocument("shipping")
    assert outcome(shop(PAGES["shipping"][0]), shipping) is None
    assert outcome(shop(PAGES["story"][0]), shipping) is Outcome.NOT_TERMS
    assert outcome(shop(PAGES["story"][0].replace("local", "punto de entrega")), shipping) is None


def test_a_few_pasted_paragraphs_are_terms_and_a_pasted_story_is_not():
    assert read("\n\n".join(text for _, text in SECTIONS[:3]), "paste.txt").kind is PageKind.TERMS
    assert read(re.sub("<.*?>", "\n", NEWS), "paste.txt").kind is PageKind.ARTICLE
