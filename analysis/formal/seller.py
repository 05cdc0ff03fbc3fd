"""Who the seller says it is: legal name and RUT."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import cycle

from domain.documents import Clause
from domain.findings import Seller
from domain.text import clean, fold

_RUT = re.compile(r"(\d(?<![\d.,]\d)\d?(?:[. ]?\d{3}){2}) ?([-‐‑–—−]?) ?([\dkK])(?!\w|\.\d)")
_RUT_LABEL = re.compile(r"\b(?:r\.? ?u\.? ?[tn]\b|rol unico)[^\d]{0,30}$")
_EXAMPLE_LABEL = re.compile(r"\b(?:ej|ejemplo|formato)\b[^\d]{0,20}$")
_REPRESENTATIVE = re.compile(r"\b(?:representa\w+|don|dona|cedula)\b")
# "Spa", so written, is a company only beside its RUT.
_COMPANY_FORM = re.compile(
    r" (?=[SLE])(?!Spa\b(?!.{0,4}R\.?[Uu]))"
    r"(?:S\.? ?[pP]\.? ?[Aa]|S\. ?A|SA|Ltda|LTDA|Limitada|LIMITADA|E\.?I\.?R\.?L)\b\.?"
)
_JOINERS = frozenset({"de", "del", "la", "las", "los", "y", "e", "&", "en"})
# Capitalised only because they open a sentence or a title.
_NOT_A_NAME = frozenset(
    "a al bienvenido bienvenida bienvenidos condiciones con el empresa en esta este generales para por razon "  # noqa: SIM905
    "responsabilidad sitio social somos terminos uso web".split()
)
# Companies that terms name because they take the payments or carry the parcels.
_SUPPLIERS = re.compile(
    r"\b(?:transbank|webpay|mercado ?pago|flow|khipu|getnet|chilexpress|starken|blue ?express|banco|jumpseller)\b"
)
# A legal name rarely runs longer, and the words before it are seldom part of it.
LONGEST_NAME = 10
# "NAME, sociedad del giro de su denominación, RUT ..." fits in this many characters.
NAME_TO_RUT = 120
# Numbers from here up belong to legal persons.
FIRST_COMPANY_RUT = 50_000_000


def check_digit(number: int) -> str:
    """The modulo-11 digit that closes a RUT."""
    total = sum(int(digit) * weight for digit, weight in zip(reversed(str(number)), cycle(range(2, 8))))
    return "0123456789K"[-total % 11]


def is_company(rut: str) -> bool:
    return int(rut.partition("-")[0].replace(".", "")) >= FIRST_COMPANY_RUT


def identify_seller(clauses: Iterable[Clause]) -> Seller:
    """Return the first RUT of a company and the name before it; failing that, the name that the text uses most."""
    return _seller_in(tuple(clause.text for clause in clauses))


@lru_cache(maxsize=1)  # the formal checks and the merchant's record ask in turn
def _seller_in(texts: tuple[str, ...]) -> Seller:
    text = "\n".join(map(clean, texts))
    names = _legal_names(text)
    usual = Counter(name for _, name in names).most_common(1)
    name = usual[0][0] if usual else None
    ruts = _ruts(text)
    if not ruts:
        return Seller(name)
    position, number = next((rut for rut in ruts if rut[1] >= FIRST_COMPANY_RUT), ruts[0])
    beside = [name for end, name in names if 0 <= position - end <= NAME_TO_RUT]
    return Seller(beside[-1] if beside else name, f"{number:,}-{check_digit(number)}".replace(",", "."))


def _ruts(text: str) -> list[tuple[int, int]]:
    found = []
    for match in _RUT.finditer(text):
        digits = re.sub(r"\D", "", match[1])
        before = fold(text[max(0, match.start() - NAME_TO_RUT // 2) : match.start()])
        written_as_one = "." in match[1] and match[2]
        if not (written_as_one or _RUT_LABEL.search(before)) or match[3].upper() != check_digit(int(digits)):
            continue
        made_up = len(set(digits)) == 1 or digits in "123456789" or _EXAMPLE_LABEL.search(before)
        someone_else = _REPRESENTATIVE.search(before) if int(digits) < FIRST_COMPANY_RUT else _is_supplier(before)
        if not (made_up or someone_else):
            found.append((match.start(), int(digits)))
    return found


def _is_supplier(before: str) -> bool:
    # A bank is named beside the seller's own RUT in transfer details.
    return any(name != "banco" for name in _SUPPLIERS.findall(before))


def _legal_names(text: str) -> list[tuple[int, str]]:
    """Return each legal name in the text, with the position at which it ends."""
    found = []
    for form in _COMPANY_FORM.finditer(text):
        start, written = form.start() + 1, form[0][1:]
        line = text[max(0, start - NAME_TO_RUT) : start].rpartition("\n")[2]
        words = _trailing_name(line.rstrip(", ").split()[-LONGEST_NAME:])
        suffix = written if "." in written[:-1] or written.lower() == "ltda." else written.rstrip(".")
        if words and not _SUPPLIERS.search(fold(" ".join(words))):
            found.append((form.end(), " ".join([*words, suffix])))
    return found


def _trailing_name(words: list[str]) -> list[str]:
    name: list[str] = []
    for word in reversed(words):
        bare = word.lstrip("\"'“«(")
        ends_something = bare.endswith((",", ":", ";", ")", "”", '"', ".")) and fold(bare) not in {"cia.", "soc."}
        fits = bare[:1].isupper() or bare[:1].isdigit() or bare in _JOINERS
        if ends_something or not fits or fold(bare) in _NOT_A_NAME:
            break
        name.insert(0, bare)
        if bare != word:
            break
    while name and (name[0] in _JOINERS or name[0] in {"DE", "Y"}):
        del name[0]
    return name
