"""Finding a merchant's name in a text or an address, however it is spelled there."""

import re
from urllib.parse import unquote, urlsplit

from domain.text import fold

SHORTEST_NAME = 3  # letters; a shorter one is in every text
# Words that do not tell one business from another.
_COMMON = frozenset(
    "and banco bazar chile cia cl com comercial comercializadora de del e eirl el empresa grupo home inc la las "  # noqa: SIM905
    "limitada los ltda oficial online s sa shop sociedad spa store the tienda tiendas www y".split()
)
# Parts of a host that name a section of a site, or a kind of domain.
_SECTIONS = frozenset(
    "app archivos assets ayuda cdn centrodeayuda co docs drive edu es files gob help legal media net org sites "  # noqa: SIM905
    "soporte static storage support web".split()
)
_ENDINGS = "cl|com|net|org|app|biz|co|info|io|lat|online|shop|site|store|localhost"
_HOST = rf"(?:[\w-]{{1,63}}\.){{1,5}}(?:{_ENDINGS}|[a-z]{{2,9}}(?=/))\b"
_UPLOAD = re.compile(
    r"/d/\w|[/-](?=[a-zA-Z]{0,19}\d)[a-zA-Z0-9]{20}"
)  # the id that a service gives to a user's document
_ADDRESS = re.compile(rf"(?<![\w@.-])(?:(?:[\w.-]{{1,64}}@|www\.)[\w.-]{{1,200}}|{_HOST})")
_GOVERNED_SITE = re.compile(
    rf"\b(?:(?:sitio|pagina|portal|tienda)(?: web| online| de internet)?|compras? en|uso de|acceso a|ventas? en)"
    rf"\W{{1,3}}(?:https?://)?({_HOST})"
)
_TITLE_BREAK = re.compile(r"\|| [-–—·•»] |::")
_DOCUMENT_WORDS = re.compile(
    r"termin|terms|condi|politic|polic|legal|bases|cambio|devoluc|garant|despach|envio|pago|priva|ayuda|chile|inicio"
)
# The path of a site for a country, or of its front page. Any other path may be a stall on someone else's site.
_OWN_PATH = re.compile(
    r"(?:/(?:[a-z]{2}(?:[-_][a-z]{2,3})?|chile|home|inicio|index|tienda|shop|store|web)(?:\.\w+)?)*/?"
)


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def is_numeric(host: str) -> bool:
    return ":" in host or host.replace(".", "").isdecimal()


def brand_of(host: str) -> str:
    """Return the word that names a site: "pudu" for `tienda.pudu.cl` and for `pudu.myshopify.com`."""
    labels = [] if is_numeric(host) else host.split(".")[:-1]
    return next((label for label in labels if len(label) >= SHORTEST_NAME and label not in _COMMON | _SECTIONS), "")


def owner_of(host: str) -> str:
    """Return the word that names whoever has the domain: "myshopify" for `pudu.myshopify.com`."""
    return brand_of(".".join([*reversed(host.split(".")[:-1]), ""])) if not is_numeric(host) else ""


def is_whole_site(home: str, name: str) -> bool:
    """Whether the merchant has the whole host, and not just a page on a marketplace or a social network."""
    host = host_of(home)
    return bool(_OWN_PATH.fullmatch(urlsplit(home).path.lower())) or is_numeric(host) or is_in_address(name, host)


def is_within(url: str, home: str, name: str) -> bool:
    host, listed = host_of(url), host_of(home)
    if is_whole_site(home, name):
        return f".{host}".endswith(f".{listed}")
    return host == listed and urlsplit(url).path.lower().startswith(urlsplit(home).path.lower().rstrip("/"))


def is_an_upload(url: str) -> bool:
    return _UPLOAD.search(urlsplit(url).path) is not None


def is_in_address(name: str, address: str) -> bool:
    letters = "".join(_telling_words(name))
    return len(letters) >= SHORTEST_NAME and letters in "".join(_telling_words(unquote(address)))


def without_addresses(folded: str) -> str:
    """Remove the addresses from a text. A domain's next owner names the domain too, so a name in one proves nothing."""
    return _ADDRESS.sub(" ", folded)


def governed_site(folded: str) -> str:
    """Return the host that a text gives as its site: "estos términos rigen el sitio www.pudu.cl"."""
    found = _GOVERNED_SITE.search(folded)
    return found[1].removeprefix("www.") if found else ""


def site_in_title(title: str) -> str:
    """Return the site's name in a page's title: "Pudú" in "Términos y condiciones | Pudú"."""
    parts = [part.strip() for part in _TITLE_BREAK.split(title)]
    others = [part for part in parts if len(part) >= SHORTEST_NAME and not _DOCUMENT_WORDS.search(fold(part))]
    return others[-1] if others and len(others) < len(parts) else ""


def mentions(name: str, folded: str) -> int:
    """Count the name in a folded text, with or without its spaces and hyphens."""
    whole = "".join(re.findall(r"[^\W_]+", fold(name).partition("(")[0]))
    spellings = {letters for letters in (whole, "".join(_telling_words(name))) if len(letters) >= SHORTEST_NAME}
    if not spellings:
        return 0
    spaced = "|".join(r"\W{0,3}".join(letters) for letters in sorted(spellings, key=len, reverse=True))
    return len(re.findall(rf"\b(?:{spaced})\b", folded))


def is_same_name(one: str, other: str) -> bool:
    return _telling_words(one.replace(".", "")) == _telling_words(other.replace(".", ""))


def _telling_words(name: str) -> list[str]:
    words = re.findall(r"[^\W_]+", fold(name).partition("(")[0])
    return [word for word in words if word not in _COMMON] or words
