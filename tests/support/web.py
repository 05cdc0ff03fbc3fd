"""Fictional shops on loopback, served by a real HTTP server."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

CLAUSES = (
    ("Ámbito", "Estos términos y condiciones regulan el uso de este sitio y todo contrato de compra celebrado en él."),
    ("Aceptación", "Al comprar, el usuario declara que ha leído y acepta estos términos y condiciones de la empresa."),
    ("Registro", "El usuario es responsable de su clave, y deberá avisar a la empresa si un tercero llega a usarla."),
    ("Precios", "Los precios incluyen el impuesto al valor agregado y rigen mientras estén publicados en el sitio."),
    ("Pago", "El cliente podrá pagar con tarjeta o transferencia, y la empresa confirmará cada compra por escrito."),
    ("Despacho", "La empresa entregará los productos en un plazo de 5 días hábiles desde la confirmación del pago."),
    ("Retracto", "El consumidor podrá poner término al contrato dentro de diez días desde que reciba el producto."),
    (
        "Garantía",
        "Si el producto falla, el consumidor tendrá los derechos que le reconoce la Ley 19.496 por seis meses.",
    ),
    ("Responsabilidad", "La empresa responderá de los daños que cause el incumplimiento de sus obligaciones legales."),
    ("Propiedad intelectual", "Las marcas y los contenidos del sitio son de la empresa, que se reserva sus derechos."),
    ("Modificaciones", "Toda modificación de estas condiciones regirá solo para los contratos celebrados después."),
    (
        "Ley aplicable",
        "Este contrato se rige por la legislación chilena y queda sometido a los tribunales competentes.",
    ),
)
RETURNS = (
    "Puedes pedir el cambio o la devolución de un producto dentro de 30 días desde la entrega, con su boleta.",
    "Para el cambio, el producto debe estar sin uso, con sus etiquetas y en su embalaje original.",
    "Si el producto llega con fallas, la garantía legal te permite elegir entre reparación, cambio o reembolso.",
    "El reembolso se hará al mismo medio de pago dentro de diez días hábiles desde que recibamos la devolución.",
    "Los gastos de envío de una devolución por falla del producto serán siempre de cargo de la tienda.",
)

TERMS_LINK = ("/terminos", "Términos y condiciones")
CHALLENGE = (
    "<html><head><title>Just a moment...</title></head><body><h1>Checking your browser</h1>"
    "<p>Verify you are human.</p><script>fetch('/solved')</script></body></html>"
)


def html(body, title="Tienda Quillay", head=""):
    return f'<!doctype html><html lang="es"><head><title>{title}</title>{head}</head><body>{body}</body></html>'


def terms_markup(days=5, clauses=CLAUSES):
    sections = "".join(f"<h2>{heading}</h2><p>{text}</p>" for heading, text in clauses)
    return "<h1>Términos y condiciones</h1>" + sections.replace("5 días", f"{days} días")


def terms_page(days=5, extra="", clauses=CLAUSES):
    return html(f"<main>{terms_markup(days, clauses)}</main>{extra}", "Términos y condiciones")


def returns_page():
    title = "Cambios y devoluciones"
    return html(f"<main><h1>{title}</h1>{''.join(f'<p>{text}</p>' for text in RETURNS)}</main>", title)


def home_page(*links, extra=""):
    """Each link is an address and its text."""
    goods = "".join(f"<li><a href='/p/{n}'>Macetero de greda número {n}</a> ${n}.990</li>" for n in range(1, 25))
    footer = "".join(f'<a href="{url}">{text}</a> ' for url, text in links)
    return html(f"<main><h1>Tienda Quillay</h1><ul>{goods}</ul></main><footer>{footer}</footer>{extra}")


@dataclass
class Answer:
    body: str | bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    wait: float = 0.0


@dataclass
class Seen:
    path: str
    headers: dict[str, str]
    at: float


def redirect(location, status=302):
    return Answer(status=status, headers={"Location": location})


def in_turn(*answers):
    """A page that gives each answer once, and then the last one for ever."""
    waiting = list(answers)
    return lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class Shop:
    """`pages` maps a path to text, bytes, an Answer, or a function of the request that gives one of those."""

    def __init__(self, pages: dict[str, str | bytes | Answer | Callable] | None = None, address="127.0.0.1"):
        self.pages = dict(pages or {})
        self.seen: list[Seen] = []
        self.closing = threading.Event()
        self.server = ThreadingHTTPServer((address, 0), _Handler, bind_and_activate=False)
        self.server.shop = self
        self.server.socket.bind((address, 0))  # the server's own bind would look up the address's name
        self.server.socket.listen(128)
        self.port = self.server.socket.getsockname()[1]
        self.url = f"http://{address}:{self.port}"

    @property
    def paths(self):
        return [request.path for request in self.seen]

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()


@pytest.fixture
def shop():
    """Opens a shop for the length of the test."""
    with ExitStack() as shops:
        yield lambda pages=None: shops.enter_context(Shop(pages))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        shop = self.server.shop
        shop.seen.append(request := Seen(self.path, dict(self.headers), time.monotonic()))
        answer = shop.pages.get(self.path, Answer("No existe", 404))
        answer = answer(request) if callable(answer) else answer
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        shop.closing.wait(answer.wait)
        headers = {"Content-Type": "text/html; charset=utf-8", "Content-Length": str(len(body)), **answer.headers}
        with suppress(ConnectionError):
            self.send_response(answer.status)
            for name, value in headers.items():
                if value is not None:
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
