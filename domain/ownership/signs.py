"""The signs of ownership, as they are stored and shown."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Verdict(StrEnum):
    OWN = "own"
    DOUBTFUL = "doubtful"
    ACCEPTED = "accepted"  # by the operator, whatever the signs


class Sign(StrEnum):
    IMPORTED = "imported"
    PINNED = "pinned"
    LISTED_HOST = "listed-host"
    KNOWN_HOST = "known-host"
    HOME_REDIRECTS = "home-redirects"
    ADDRESS_NAMES_IT = "address-names-it"
    TEXT_NAMES_IT = "text-names-it"
    TEXT_NAMES_ITS_SITE = "text-names-its-site"
    PAGE_NAMES_IT = "page-names-it"
    SAME_COMPANY = "same-company"
    CONTINUES = "continues"

    OTHER_HOST = "other-host"
    REDIRECTED = "redirected"
    NAMES_THE_HOST = "names-the-host"
    NAMES_ANOTHER_BUSINESS = "names-another-business"
    NAMES_ANOTHER_SITE = "names-another-site"
    INTERMEDIARY = "intermediary"
    NAMES_A_COMPANY = "names-a-company"
    OTHER_COMPANY = "other-company"
    NOT_NAMED = "not-named"
    NO_LONGER_NAMED = "no-longer-named"
    UNRELATED = "unrelated"


_SENTENCES = {
    Sign.IMPORTED: ("Quien la importó la atribuyó a la empresa", "Whoever imported it said that it is the company's"),
    Sign.PINNED: ("Su dirección fue fijada a mano", "Its address is pinned"),
    Sign.LISTED_HOST: ("Está en el sitio de la empresa, {}", "It is on the company's site, {}"),
    Sign.KNOWN_HOST: ("Está en {}, como otra de sus versiones", "It is on {}, like another of its versions"),
    Sign.HOME_REDIRECTS: ("El sitio de la empresa redirige a {}", "The company's site redirects to {}"),
    Sign.ADDRESS_NAMES_IT: ("Su dirección lleva el nombre de la empresa", "Its address has the company's name"),
    Sign.TEXT_NAMES_IT: ("El texto nombra a la empresa", "The text names the company"),
    Sign.TEXT_NAMES_ITS_SITE: ("El texto nombra el sitio de la empresa", "The text names the company's site"),
    Sign.PAGE_NAMES_IT: ("El resto de la página nombra a la empresa", "The rest of the page names the company"),
    Sign.SAME_COMPANY: ("Indica a {}, como antes", "It gives {}, as before"),
    Sign.CONTINUES: ("Continúa el texto de otra de sus versiones", "It continues the text of another of its versions"),
    Sign.OTHER_HOST: ("Está en otro sitio, {}", "It is on another site, {}"),
    Sign.REDIRECTED: ("Se llegó a ella por una redirección desde {}", "It was reached by a redirect from {}"),
    Sign.NAMES_THE_HOST: ("Habla más de {} que de la empresa", "It speaks more of {} than of the company"),
    Sign.NAMES_ANOTHER_BUSINESS: ("La página y el texto se presentan como {}", "The page and the text go by {}"),
    Sign.NAMES_ANOTHER_SITE: ("El texto dice regir otro sitio, {}", "The text says that it governs another site, {}"),
    Sign.INTERMEDIARY: ("Habla como un intermediario de otros comercios", "It speaks as other businesses' go-between"),
    Sign.NAMES_A_COMPANY: ("Indica a {}", "It gives {}"),
    Sign.OTHER_COMPANY: ("Antes se indicaba a {}", "It used to give {}"),
    Sign.NOT_NAMED: ("El texto no nombra a la empresa", "The text does not name the company"),
    Sign.NO_LONGER_NAMED: ("Otra de sus versiones sí la nombra", "Another of its versions does name it"),
    Sign.UNRELATED: ("Casi no comparte texto con su otra versión", "It shares next to no text with its other version"),
}
_ACCEPTED = ("Una persona confirmó que es de la empresa", "A person confirmed that it is the company's")


@dataclass(frozen=True, slots=True)
class Ownership:
    verdict: Verdict
    signs: tuple[tuple[Sign, str], ...] = ()  # each with the host or the name that it is about

    def stored(self) -> dict[str, Any]:
        return {"verdict": self.verdict, "signs": [{"sign": sign, "value": value} for sign, value in self.signs]}


def describe(stored: Mapping[str, Any], language: str) -> list[str]:
    """Return a sentence for each stored sign, in "es" or "en". They quote a stranger's text: escape them."""
    column = int(language == "en")
    sentences = [_SENTENCES[Sign(each["sign"])][column].format(each["value"]) for each in stored.get("signs", ())]
    accepted = [_ACCEPTED[column]] if stored.get("verdict") == Verdict.ACCEPTED else []
    return [sentence.removesuffix(".") + "." for sentence in (*accepted, *sentences)]
