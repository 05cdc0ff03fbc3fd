"""What a seller must tell consumers, and which of it a text leaves out. Items are named in Spanish and English."""

import re
from collections.abc import Iterable, Sequence

from analysis.formal.seller import is_company
from analysis.statute.phrases import Phrase, spaced
from analysis.statute.quantities import periods
from analysis.statute.rules.guarantee_period import SIX_MONTHS
from domain.documents import Clause
from domain.findings import Seller
from domain.text import fold

_WITHDRAWAL = re.compile(r"retract|arrepenti|derecho (?:a|de) desisti|\b3 ?[o°]? bis\b")
_GUARANTEE = re.compile(r"garantia|falla|defect")
_REMEDIES = {
    ("reparación", "repair"): re.compile(r"\brepar|\barregl"),
    ("cambio", "replacement"): re.compile(r"\bcambi|\breposicion|\brepon|\breempla|\bsustitu"),
    ("devolución del dinero", "refund"): re.compile(r"\bdevol|\bdevuel|\breembols|\breintegr|\brestitu"),
}
# From the denial to the end of its sentence, or to a "but".
_DENIAL = re.compile(
    r"(?:(?<!si )(?<!que )(?<!cuando )\b(?:no|ni|tampoco|nunca|ningun caso) (?:se |le |te )?"
    r"(?:tendr|tien|podr|pued|proced|aplic|acept|admit|ha[bcry]|realiz|efectu|ofrec|otorg|exist|inclu|cubr|corresponde"
    r"|da|repar|cambi|devol|devuel|reembols)(?!\w{0,9} (?:ningun )?(?:costo|cargo))|\bsin derecho a|\brenuncia)"
    r"(?:(?!\b(?:pero|sino|salvo|excepto|solo|unicamente)\b)[^.;\n]){0,300}"
    r"|\b(?:repar|cambi|devol|reembols)[^.;\n]{0,120}? (?:no (?:procede|aplica|se acepta|se realiza)n?(?=[.;]|$)"
    r"|quedan? excluid)"
)
_ANOTHER_PERIOD = Phrase("<store_credit>|nota de credito|garantia extendida|mayor* de|abandon*")
_NOT_GIVEN = Phrase("de edad|no (?:se )?(?:aplica|rige|procede)")
_NAME = re.compile(r"razon social|nombre de fantasia|(?:operad|administrad)[oa] por|(?:propiedad|titularidad) de")
_ADDRESS = re.compile(
    r"(?=[acdopu])\b(?:(?:domicili\w+|direccion|ubicad\w+|oficinas?|casa matriz)(?: \w+){0,4}(?: en|:) [^\n@]{3,60}?\d"
    r"|(?:avenida|avda|av|calle|pasaje|camino)\b\.? [^\n@]{2,40}?\d)"
)
_CONTACT = re.compile(
    r"@(?<=\w@)\w|email protected|\+ ?56|(?:telefono|fono(?<!\wfono)|whatsapp)\b[^\n\d]{0,20}\d|formulario de contacto"
)
_REPRESENTATIVE = re.compile(r"representante legal|representacion legal|representad[ao](?: \w+){0,4} por")


def folded(clauses: Iterable[Clause]) -> list[str]:
    return [fold(f"{clause.heading_path} {clause.text}") for clause in clauses]


def missing_withdrawal(texts: Sequence[str]) -> list[tuple[str, str]]:
    return [] if _mentions(texts, _WITHDRAWAL) else [("retracto", "withdrawal")]


def missing_remedies(texts: Sequence[str]) -> list[tuple[str, str]]:
    """Return the guarantee's remedies that the texts do not offer. One that is named only to be denied is missing."""
    about_faults = [_DENIAL.sub("", text) for text in texts if _GUARANTEE.search(text)]
    return [name for name, words in _REMEDIES.items() if not _mentions(about_faults, words)]


def missing_period(texts: Sequence[str]) -> list[tuple[str, str]]:
    granted = (spaced(_DENIAL.sub("", text)) for text in texts if _GUARANTEE.search(text))
    days, name = SIX_MONTHS
    told = any(
        period.days >= days
        and not _ANOTHER_PERIOD.precedes(period.match, 8)
        and not _NOT_GIVEN.follows(period.match, 4)
        for words in granted
        for period in periods(words)
    )
    return [] if told else [name]


def missing_identity(texts: Sequence[str], seller: Seller) -> list[tuple[str, str]]:
    a_person = seller.rut is not None and not is_company(seller.rut)
    given = {
        ("nombre o razón social", "name"): seller.legal_name or a_person or _mentions(texts, _NAME),
        ("RUT", "RUT"): seller.rut,
        ("domicilio", "address"): _mentions(texts, _ADDRESS),
        ("medio de contacto", "contact"): _mentions(texts, _CONTACT),
        ("representante legal", "legal representative"): a_person or _mentions(texts, _REPRESENTATIVE),
    }
    return [name for name, found in given.items() if not found]


def _mentions(texts: Sequence[str], words: re.Pattern[str]) -> bool:
    return any(map(words.search, texts))
