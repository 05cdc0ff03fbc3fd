"""The simulated shops' pages: model-written terms, inside the menus and scripts that give a real page its weight."""

from functools import cache

TERMS_PATH = "/terminos-y-condiciones"
ROBOTS = b"User-agent: *\nDisallow: /admin\nDisallow: /cart\nDisallow: /checkout\nDisallow: /*?sort=\n"
TEMPLATES = 50  # shops on one platform share most of their wording
MARKUP_SHARE = 0.5  # of a page's bytes are menus, at about 90 bytes a tag; the rest is scripts

_SECTIONS = {
    "Ámbito": "Estos términos y condiciones regulan el uso de este sitio y todo contrato de compra celebrado en él.",
    "Aceptación": "Al comprar, el usuario declara que ha leído y acepta los presentes términos y condiciones.",
    "Registro": "El usuario es responsable de su clave, y deberá avisar a la empresa si un tercero llega a usarla.",
    "Precios": "Los precios incluyen el impuesto al valor agregado y rigen mientras estén publicados en el sitio.",
    "Pago": "El cliente podrá pagar con tarjeta o transferencia, y la empresa confirmará cada compra por escrito.",
    "Retracto": "El consumidor podrá poner término al contrato dentro de diez días desde que reciba el producto.",
    "Garantía": "Si el producto falla, el consumidor tendrá los derechos que le reconoce la Ley 19.496.",
    "Responsabilidad": "La empresa no será responsable de ningún daño derivado del uso del sitio o de sus productos.",
    "Modificaciones": "La empresa podrá modificar estas condiciones en cualquier momento y sin previo aviso.",
    "Ley aplicable": "Este contrato se rige por la legislación chilena y queda sometido a los tribunales competentes.",
}
_SYLLABLES = [consonant + vowel for consonant in "bdfklmnrstvz" for vowel in "aeiou"]
_GOODS = ("muebles", "libros", "plantas", "herramientas", "juguetes")
_MENU_ITEM = (
    '<li class="menu-item menu-item--level-2 has-icon" data-category-id="{0}">'
    '<a class="menu-item__link link link--text focus-inset" href="/coleccion/categoria-{0}" data-track="menu-{0}">'
    '<span class="menu-item__label text-sm font-medium" aria-hidden="false">Categoría {0}</span></a></li>\n'
)
_SCRIPT_LINE = 'window.catalog.push({{"id":{0},"handle":"producto-{0}","price":{0}990,"available":true}});\n'
_FOOTER = f'<footer><a href="{TERMS_PATH}">Términos y condiciones</a></footer></body></html>'.encode()
HOME = b"<!doctype html><html><head><title>Tienda</title></head><body><h1>Tienda</h1>" + _FOOTER


def shop_name(number: int) -> str:
    """A made-up word for each number. Names that differ in a digit alone would look like one merchant's."""
    scrambled = number * 7_654_321 % len(_SYLLABLES) ** 4
    return "".join(_SYLLABLES[scrambled // len(_SYLLABLES) ** place % len(_SYLLABLES)] for place in range(4)).title()


def short_terms(shop: int, revision: int) -> bytes:
    own = (
        f"<h2>Despacho</h2><p>{shop_name(shop)} SpA entregará los productos en un plazo de {5 + revision} días "
        "hábiles desde la confirmación del pago.</p>"
    )
    return _template(shop % TEMPLATES) + own.encode()


def terms_parts(terms: bytes, kilobytes: int, token: int, visible_noise: bool) -> list[bytes]:
    """The page in pieces, nearly all of them shared, so that serving it costs little more than copying it."""
    filler = max(kilobytes * 1000 - len(terms), 0)
    head = (
        '<!doctype html><html lang="es"><head><title>Términos y condiciones</title>'
        f'<meta name="csrf-token" content="{token:032x}"><script nonce="{token:x}">window.served = {token};'
    )
    banner = f"<header><p>{token} personas visitan la tienda</p>" if visible_noise else "<header>"
    return [
        head.encode(),
        _filler(_SCRIPT_LINE, round(filler * (1 - MARKUP_SHARE), -3)),
        f"</script></head><body>{banner}<nav><ul>".encode(),
        _filler(_MENU_ITEM, round(filler * MARKUP_SHARE, -3)),
        "</ul></nav></header><main><h1>Términos y condiciones</h1>".encode(),
        terms,
        b"</main>",
        _FOOTER,
    ]


def home_parts(title: str, body: bytes, kilobytes: int) -> list[bytes]:
    filler = max(kilobytes * 1000 - len(body), 0)
    return [
        f'<!doctype html><html lang="es"><head><title>{title}</title><script>'.encode(),
        _filler(_SCRIPT_LINE, round(filler * (1 - MARKUP_SHARE), -3)),
        b"</script></head><body><nav><ul>",
        _filler(_MENU_ITEM, round(filler * MARKUP_SHARE, -3)),
        b"</ul></nav>",
        body,
        _FOOTER,
    ]


@cache
def _template(number: int) -> bytes:
    paragraph = "<p>{} Esta regla se aplica a las compras de {} del catálogo {}, sea cual sea el medio de pago.</p>"
    sections = (
        f"<h2>{heading}</h2>" + "".join(paragraph.format(text, goods, number) for goods in _GOODS)
        for heading, text in _SECTIONS.items()
    )
    return "".join(sections).encode()


@cache
def _filler(line: str, size: float) -> bytes:
    return "".join(map(line.format, range(int(size) // len(line.format(100).encode())))).encode()
