"""The fictional shops, and the pages that each serves."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from html import escape
from pathlib import Path

from domain.merchants import slugify

TERMS_PATH = "/terminos-y-condiciones"
CHALLENGE = "<title>Un momento…</title><h1>Verificando que usted es humano</h1><p>Complete el captcha para seguir.</p>"
SECTIONS = {
    "headings": "<h2>{heading}</h2>{body}",
    "numbered": "<p><strong>{number}. {heading}</strong></p>{body}",
    "accordion": "<details><summary>{heading}</summary>{body}</details>",
}


@dataclass
class Shop:
    name: str
    sector: str
    layout: str
    terms: list[str]
    returns: list[str] = field(default_factory=list)
    redesigned: bool = False
    down: bool = False
    challenged: bool = False


@dataclass(frozen=True)
class Night:
    date: date
    story: str
    redesign: bool = False
    edits: list[dict[str, str]] = field(default_factory=list)
    down: list[str] = field(default_factory=list)
    challenge: list[str] = field(default_factory=list)


class Street:
    """All the shops, as they stand on one night."""

    def __init__(self) -> None:
        data = tomllib.loads(Path(__file__).with_name("shops.toml").read_text("utf-8"))
        self._clauses: dict[str, list[str]] = data["clauses"]
        self.shops = {entry["name"]: Shop(**entry) for entry in data["shops"]}
        self.nights = [Night(**entry) for entry in data["nights"]]
        self.topic: dict[str, str] = data["topic"]
        self._past: dict[str, dict[str, str]] = data["past"]

    def captures(self, homes: Mapping[str, str]) -> Iterator[tuple[datetime, str, str]]:
        """The time, address and page of what a web archive holds. Call it before the first night's edits."""
        for name, days in self._past.items():
            for day, guarantee in days.items():
                terms = [guarantee if key.startswith("guarantee") else key for key in self.shops[name].terms]
                _, page = self.page(replace(self.shops[name], terms=terms), TERMS_PATH)
                yield datetime.fromisoformat(f"{day}T15:00Z"), homes[name].rstrip("/") + TERMS_PATH, page

    def begin(self, night: Night) -> None:
        for shop in self.shops.values():
            shop.redesigned |= night.redesign
            shop.down, shop.challenged = shop.name in night.down, shop.name in night.challenge
        for edit in night.edits:
            terms = self.shops[edit["shop"]].terms
            place = terms.index(edit["old"]) if "old" in edit else len(terms) - 1
            terms[place : place + ("old" in edit)] = [edit["new"]] if "new" in edit else []

    def page(self, shop: Shop, path: str) -> tuple[int, str]:
        if shop.down:
            return 503, "<h1>Servicio no disponible</h1>"
        if path == "/":
            return 200, _framed(shop, "Inicio", f"<p>Bienvenido a {escape(shop.name)}, una tienda ficticia.</p>")
        if path == TERMS_PATH:
            body = self._sections(shop, shop.terms)
            return 200, CHALLENGE if shop.challenged else _framed(shop, "Términos y condiciones", body)
        if path == "/cambios-y-devoluciones" and shop.returns:
            return 200, _framed(shop, "Política de cambios y devoluciones", self._sections(shop, shop.returns))
        return 404, "<h1>Página no encontrada</h1>"

    def _sections(self, shop: Shop, keys: list[str]) -> str:
        fields = {"name": shop.name, "email": f"hola@{slugify(shop.name)}.example"}
        sections = []
        for number, key in enumerate(keys, 1):
            heading, *paragraphs = (escape(text.format(**fields)) for text in self._clauses[key])
            body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
            sections.append(SECTIONS[shop.layout].format(number=number, heading=heading, body=body))
        return "\n".join(sections)


def _framed(shop: Shop, title: str, body: str) -> str:
    banner = '<div class="promo-bar">¡Liquidación de verano! Hasta 40% de descuento.</div>' * shop.redesigned
    menu = ("Novedades", "Liquidación", "Mi cuenta") if shop.redesigned else ("Catálogo", "Ofertas")
    links = "".join(f'<a href="/{slugify(item)}">{item}</a> ' for item in menu)
    returns = '<a href="/cambios-y-devoluciones">Cambios y devoluciones</a>' * bool(shop.returns)
    return f"""<!doctype html><html lang="es-CL"><head><meta charset="utf-8">
<title>{title} | {escape(shop.name)}</title></head><body>{banner}
<header><nav>{links}</nav></header>
<main class="{"tema-nuevo" if shop.redesigned else "tema"}"><h1>{title}</h1>
{body}</main>
<footer><a href="/privacidad">Política de privacidad</a> <a href="/bases-legales">Bases legales</a>
<a href="/terminos-y-condiciones">Términos y condiciones</a> {returns}</footer></body></html>"""
