"""Reading a list of merchants."""

from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urljoin

from crawler.tables import Row, read_table
from domain.errors import BadInput
from domain.merchants import MAX_NAME, Merchant, address_key, web_address

SHIPPED_LIST = Path(__file__).with_name("shipped.csv")
HEADERS = {
    "name": (
        "nombre", "merchant", "merchant name", "company", "company name", "business", "shop", "store", "empresa",
        "nombre empresa", "nombre de la empresa", "comercio", "nombre del comercio", "tienda", "nombre de la tienda",
        "nombre comercial", "nombre de fantasía", "proveedor", "marca", "razón social",
    ),
    "url": (
        "sitio web", "website", "página web", "dirección web", "web", "home page", "home url", "url del sitio",
        "sitio", "site", "página", "dominio", "domain", "enlace", "link", "dirección", "address",
    ),
    "sector": ("rubro", "industry", "industria", "categoría", "category", "giro"),
    "terms_url": (
        "terms", "terms link", "terms of service", "terms and conditions", "url términos", "términos url",
        "url de términos", "url de los términos", "términos", "términos y condiciones", "url términos y condiciones",
    ),
}  # fmt: skip
EMPTY_MARKS = frozenset({"", "-", "–", "—", "n/a", "#n/a", "#n/d", "na", "s/i", "null", "none", "nan"})


@dataclass(frozen=True, slots=True)
class MerchantList:
    merchants: list[Merchant]
    problems: list[str]  # the rows left out, each named by its line
    skipped_names: set[str]  # of the merchants in those rows


def read_merchant_list(path: Path) -> MerchantList:
    merchants: dict[str, tuple[int, Merchant]] = {}
    problems, skipped = [], set()
    for row in read_table(path, HEADERS, required=["url"]):
        try:
            merchant = _merchant(row)
        except BadInput as error:
            problems.append(f"{path.name}, line {row.line}: {error}; skipped")
            skipped.add(row.cells["name"])
            continue
        line, first = merchants.setdefault(key := address_key(merchant.url), (row.line, merchant))
        if line != row.line:
            filled = replace(
                first, sector=first.sector or merchant.sector, terms_url=first.terms_url or merchant.terms_url
            )
            merchants[key] = (line, filled)
            problems.append(f"{path.name}, line {row.line}: same address as line {line}; counted once")
    if not merchants:
        raise BadInput(f"{path} has no usable merchant" + (f" ({problems[0]})" if problems else ""))
    return MerchantList([merchant for _, merchant in merchants.values()], problems, skipped)


def _merchant(row: Row) -> Merchant:
    if row.problem:
        raise BadInput(row.problem)
    cells = {name: "" if cell.lower() in EMPTY_MARKS else cell for name, cell in row.cells.items()}
    if not cells["url"]:
        raise BadInput("no address")
    if max(len(cells["name"]), len(cells["sector"])) > MAX_NAME:
        raise BadInput(f"the name or the sector is longer than {MAX_NAME} characters")
    url, terms = web_address(cells["url"]), cells["terms_url"]
    terms_url = web_address(urljoin(url, terms) if terms.startswith("/") else terms) if terms else None
    return Merchant(cells["name"] or address_key(url), url, cells["sector"].lower(), terms_url, row.extra)
