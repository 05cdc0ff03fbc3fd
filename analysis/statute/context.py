"""What the rest of a document tells about each of its clauses."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from analysis.statute.phrases import Phrase, spaced
from analysis.statute.trades import TELLING, Trade, trades_of
from domain.documents import Clause

# With fewer clauses a text is an excerpt, and what it leaves unsaid may stand elsewhere.
FEWEST_IN_A_WHOLE = 5
# The trade and the assurances are read from this much of each clause, and of each heading.
LONGEST_READ = 4_000
# Each item of a list is read again with this much of the line that introduces it.
LONGEST_LEAD_IN = 400


class Assurance(StrEnum):
    """A right that the document keeps somewhere, and that softens a vague restriction elsewhere."""

    GUARANTEE = "guarantee"
    WITHDRAWAL = "withdrawal"
    PAST_ORDERS = "past-orders"  # changes of the terms leave them alone


_ASSURANCES = {
    Assurance.GUARANTEE: Phrase(
        "(?:garantia|<fault>) ~25 (?:(?:6|seis|12|doce) meses|180 dias|(?:1|un) ano)",
        "(?:(?:6|seis) meses|180 dias) ~20 (?:garantia|<fault>)|(?:sin perjuicio|ademas|no afect*) ~4 garantia legal",
    ),
    Assurance.WITHDRAWAL: Phrase(
        "<withdrawal> ~30 (?:10|diez|14|15|30|treinta) dias|(?:10|diez) dias ~20 <withdrawal>",
    ),
    Assurance.PAST_ORDERS: Phrase(
        "(?:cambios|modificacion*) ~12 no (?:afect|aplic|alter)* ~8 (?:ya|anterior*|previ*|adquirid*|en curso)",
        "<terms> ~2 vigentes? (?:al|en el|a la) (?:momento|tiempo|fecha) ~5 (?:<order>|contrat*|celebra*)",
    ),
}
_CHANGES = Phrase("modific*|actualiz*")
_SPARES = Phrase("<future_only>")
_CHILE = Phrase("(?<!fuera de )(?<!excepto )(?<!salvo )(?<!distinto de )(?<!distintos de )chile*")
_FOR_ANOTHER_COUNTRY = Phrase(
    "(?:resid*|vives?|viven|domiciliad*|ubicad*|encuentr*|<consumer>|compras?|pedidos?|ventas?|<terms>|aplica*|anexo"
    "|especific*|particulares|adicionales|solo(?= (?:en|para) )) ~2 (?:en|de|del|para|a) (?:la |el |los )?"
    "(?:republica (?:de |del )?)?<country>",
    "(?:resid*|vives?|viven|domiciliad*|<consumer>) ~3 (?:fuera de chile|en el extranjero)",
    "(?<=^ )(?:para|en) <country>|(?:sitio|tiendas?|locales) (?:de|en|para) <country>",
    "(?:residents?|resid(?:e|ing)|live|located|users|customers|consumers) (?:of|in) (?:the )?<country>",
    "<country> (?:residents|users|customers|consumers|only)",
)
_A_COUNTRY = Phrase("(?<=^ )(?:[^ ]{1,4} )?<country>(?= $)")
_BUSINESS = (
    "(?:vendedores|sellers?|proveedores|distribuidor*|mayoristas?|repartidores|anunciantes|revendedores"
    "|comercios (?:asociados|adheridos|afiliados)|b 2 b)"
)
_FOR_BUSINESSES = Phrase(
    f"(?:<terms>|obligaciones|deberes|requisitos|anexo) ~3 (?:para|aplicables a|con) (?:l[oa]s )?{_BUSINESS}",
    f"(?:obligaciones|deberes) de (?:l[oa]s )?{_BUSINESS}|(?:ventas?|clientes|<terms>) ~1 (?:mayoristas?|b 2 b)",
    "(?:ventas?|compras?) (?:(?:a|de|para) empresas|corporativas?)",
)
_CONSUMERS_TOO = Phrase("comprador*|consumidor*|(?:y|e) (?:l[oa]s )?<consumer>|<consumer> y")
_PAID_COVER = Phrase("garantias? (?:extendidas?|adicional*|complementarias?)|extension de garantia|plan de proteccion")
# A shop that names no other guarantee may be passing one of these off as the only one.
_FREE_COVER = Phrase(
    "satisfaccion|garantias? (?:voluntaria|comercial|del? (?:l[ao]s? )?(?:fabricante|marca|proveedor))*"
)
_OTHER_SUBJECTS_TOO = Phrase("legal*|fallas?|retracto|y|e")
_OPENS_AN_ITEM = Phrase("(?<=^ )(?:el|la|los|las|cualquier|danos|perdidas|errores|fallas)")
_VERB = Phrase(
    "no|se|nos|te|le|es|son|estan?|han?|hay|pueden?|deben?|tienen?|acepta|reconoce|declara|[a-z]+mos|[a-z]+[aeidb]ran?"
)
_LETTERED = re.compile(r"\(?[a-z]{1,4}[.)]")


@dataclass(frozen=True, slots=True)
class Context:
    """All that the rules know beyond a clause's own text and heading."""

    as_of: date
    language: str = "es"
    trades: frozenset[Trade] = frozenset()
    lead_in: str = ""  # the line of an earlier clause that introduces this one
    addressee: str = ""  # "other-country" or "business", if its section is not for consumers in Chile
    assurances: frozenset[Assurance] = frozenset()
    extra_cover: bool = False  # its section is on a guarantee that is sold or given beside the legal one
    whole: bool = False  # the document is all here, so an assurance that it lacks is not given

    def omits(self, assurance: Assurance) -> bool:
        return self.whole and assurance not in self.assurances


def contexts(clauses: Sequence[Clause], *, as_of: date, language: str = "es", sector: str = "") -> list[Context]:
    """A context for each clause of a document, in order. A loose clause is a document of one."""
    words = [spaced(clause.text[:LONGEST_READ]) for clause in clauses]
    whole = len(clauses) >= FEWEST_IN_A_WHOLE
    unseen = list(_ASSURANCES.values()) if whole else []
    mentions: Counter[Phrase] = Counter()
    changes = []
    # One pass, since each clause's words are sifted once for all the phrases.
    for own in words:
        for phrase in (*TELLING, *unseen):
            if phrase.search(own):
                mentions[phrase] += 1
        unseen = [phrase for phrase in unseen if phrase not in mentions]
        changes.append(_CHANGES.search(own))
    trades = trades_of(mentions, len(clauses), sector)
    assurances = frozenset(name for name, phrase in _ASSURANCES.items() if mentions[phrase])
    # A heading over every clause is the document's title, and sets no section apart.
    titles = set.intersection(*(set(clause.heading) for clause in clauses)) if whole else set()
    headings = {each for clause in clauses for each in clause.heading}
    addressees = {title: _addressee(title) for title in headings - titles}
    covers = {title for title in headings if _is_extra_cover(title, Assurance.GUARANTEE in assurances)}
    found = []
    for place, (clause, lead_in) in enumerate(zip(clauses, _lead_ins(clauses), strict=True)):
        addressee = next(filter(None, map(addressees.get, reversed(clause.heading))), "")
        continued = place + 1 < len(clauses) and clauses[place + 1].heading == clause.heading
        spared = continued and changes[place] and _SPARES.search(words[place + 1])
        given = assurances | {Assurance.PAST_ORDERS} if spared else assurances
        addressee = "" if addressee == "chile" else addressee
        found.append(
            Context(as_of, language, trades, lead_in, addressee, given, not covers.isdisjoint(clause.heading), whole)
        )
    return found


def for_another_country(words: str) -> bool:
    return bool(_FOR_ANOTHER_COUNTRY.search(words)) and not _CHILE.search(words)


def _addressee(heading: str) -> str:
    words = spaced(heading[:LONGEST_READ])
    if _FOR_BUSINESSES.search(words) and not _CONSUMERS_TOO.search(words):
        return "business"
    if for_another_country(words) or _A_COUNTRY.search(words):
        return "other-country"
    return "chile" if _CHILE.search(words) else ""


def _is_extra_cover(heading: str, legal_one_given: bool) -> bool:
    words = spaced(heading[:LONGEST_READ])
    named = _PAID_COVER.search(words) or (legal_one_given and _FREE_COVER.search(words))
    return bool(named) and not _OTHER_SUBJECTS_TOO.search(words)


def _is_a_bare_item(clause: Clause) -> bool:
    """Lists lose their bullets; an item is then known by having no main verb."""
    text = clause.text
    if len(text) > LONGEST_LEAD_IN or clause.number or "\n" in text or ". " in text or text.endswith(":"):
        return False
    words = spaced(text)
    return bool(_OPENS_AN_ITEM.search(words)) and not _VERB.search(words.partition(" que ")[0] + " ")


def _lead_ins(clauses: Sequence[Clause]) -> Iterator[str]:
    """Yield each clause's lead-in. A list that was cut into several clauses keeps it while they look like items."""
    lead_in, given, previous = "", "", Clause("")
    for clause in clauses:
        goes_on = (
            previous.text.endswith((":", ";", ",", " y", " o"))
            or clause.text[:1].islower()
            or (
                _LETTERED.fullmatch(clause.number)
                and not _LETTERED.fullmatch(previous.number)
                and "\n" in previous.text
            )
            or clause.text.startswith("•")
            or (bool(given) and _is_a_bare_item(clause))
        )
        if clause.heading != previous.heading or not goes_on:
            lead_in = ""
        yield (given := lead_in)
        lines = reversed(clause.text.split("\n"))
        lead_in = next((line.rpartition(". ")[2][-LONGEST_LEAD_IN:] for line in lines if line.endswith(":")), lead_in)
        previous = clause
