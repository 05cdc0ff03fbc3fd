"""The normal form in which texts are compared and cached, and their sentences."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from domain.documents import Clause

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_QUOTES = re.compile('["«»“”„‘’‚‹›`]')
_DASHES = re.compile("[‐‑‒–—―−]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"”»)]?\s+(?=[¿¡\"“«(]?[A-ZÁÉÍÓÚÑ])|\n+")
_ABBREVIATION = re.compile(
    r"""\b(?:arts?|inc|ej|n[°º]|nros?|n[uú]m|p[aá]gs?|cap|dto|dfl|vs|ee|aprox|tels?|cel  # references
          |srt?as?|sr(?:es)?|uds?|dra?|prof|ing|lic|mrs?|ms  # forms of address
          |ltda?|hn[oa]s?|c[ií]a|soc|suc|corp|bros  # firms
          |avd?a?|ps?je|pza|cam|km|of|ofic|dpto|depto|loc|edif|esq|pobl?|cond|stgo  # addresses
          |gral|pdte|pte|cnel|tte|sgto|alm|almte|cdte|cmdte|mons|gob|st[ao]?|fco|bdo  # street names
          |[a-z]|\d{1,2})\.$""",
    re.I | re.X,
)
# These are words too, and stand for another only with a capital.
_ALSO_WORDS = re.compile(r"\b(?:of|cap|cam|km|ms)\.$")

# After a figure, these make it a quantity.
_UNIT = (
    r"(?i:uf|utm|usd|us|clp|eur|euros?|pesos?|d[oó]lar(?:es)?|mill[oó]n(?:es)?|kg|km|[gm]b|cuotas?|d[ií]as?|horas?|hrs"
    r"|semanas?|mes(?:es)?|años?|days?|hours?|weeks?|months?|years?|tagen?|stunden|wochen|monaten?|jahren?|de|[ap]m)\b"
)
_ROMAN = r"(?:(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
_ORDINAL = (
    r"(?:(?:d[eé]cim|vig[eé]sim|trig[eé]sim)[oa] ?)?"
    r"(?:primer|segund|tercer|cuart|quint|sext|s[eé]ptim|octav|noven|(?:un|duo)?d[eé]cim|vig[eé]sim|trig[eé]sim)[oa]"
)
_DIGITS = r"\d{1,2}(?:\.\d{1,2}){0,4}"  # two at a time, so that "1.500" stays an amount
_CAPITAL = '[A-ZÁÉÍÓÚÑÄÖÜ¿¡"“«]'
# In order: "Artículo 3", "TERCERO:", "(b)", "3.-", "3 - Pago", "IV.", "3.1 Pago", "3.1.2", and bullets.
_NUMBER = re.compile(
    rf"""(?:(?i:art[ií]culo|article|artikel|cl[aá]usula|clause|secci[oó]n|section|cap[ií]tulo|t[ií]tulo|§)
              \ ?(?:{_DIGITS}[°º]?|{_ROMAN}|(?i:{_ORDINAL}))(?:\ ?[.:)–—-]+(?!\d)|$|(?=\ {_CAPITAL}))
          |(?i:{_ORDINAL})(?:\ ?[.:)–—-]+(?=\s|$)|$)
          |\(?(?:{_DIGITS}[°º]?|(?:{_DIGITS}\.?)?[a-zA-Z]|{_ROMAN})\.?\)[.-]*
          |{_DIGITS}[°º]?\ ?(?:\.\ ?-|[.°º])(?!\d)
          |{_DIGITS}\ ?[-–—](?=\ ?{_CAPITAL})
          |(?:{_ROMAN}|[a-zA-Z](?:\.\d{{1,2}})*)(?:\.-|\.(?=\s|$))
          |\d{{1,2}}(?:\.(?:\d{{1,2}}|[a-z]\b)){{1,4}}(?=\ ?(?!{_UNIT}){_CAPITAL})
          |\d{{1,2}}(?:\.\d){{2,4}}\d?(?=\ )
          |[•·▪▫●○◦■□‣►➢➤✓✔\uf0a7\uf0b7]|[-–—*](?=\s|[^\W\d])
        )\s*""",
    re.X,
)
_BARE_NUMBER = re.compile(rf"(\d{{1,2}}) (?!{_UNIT})(?={_CAPITAL}\D{{1,70}}$)")


def clean(text: str) -> str:
    """Return the text in NFC, with single spaces and no invisible characters."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", text).split())
    return unicodedata.normalize("NFC", text)


def printable(text: str) -> str:
    """Remove the control characters with which a page could drive the terminal."""
    return _CONTROL.sub("", text)


def normal_form(text: str) -> str:
    """Return a form that is equal for texts that differ only in case, spacing, quotes, dashes or Unicode form."""
    return _by_table(text, _NORMAL_TABLE) or " ".join(_normal_letters(text).split())


def fold(text: str) -> str:
    """Lower case without accents, for matching words however they were typed."""
    return _by_table(text, _FOLDED_TABLE) or _without_accents(" ".join(_normal_letters(text).split()))


def _normal_letters(text: str) -> str:
    lowered = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower())
    return _DASHES.sub("-", _QUOTES.sub("'", lowered))


def _without_accents(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text))


def _table(convert: Callable[[str], str]) -> bytes:
    """Return what `convert` makes of each character of Windows-1252, with 0 where that is not one of them."""
    characters = bytes(range(256)).decode("cp1252", "replace")
    results = (" " if (each := convert(character)).isspace() else each for character in characters)
    return bytes(characters.index(each) if len(each) == 1 and each in characters else 0 for each in results)


_NORMAL_TABLE = _table(_normal_letters)
_FOLDED_TABLE = _NORMAL_TABLE.translate(_table(_without_accents))


def _by_table(text: str, table: bytes) -> str:
    """Convert a text that the table covers, as nearly all are, several times as fast. Any other gives ""."""
    try:
        converted = text.encode("cp1252").translate(table)
    except UnicodeEncodeError:
        return ""
    if 0 in converted:
        return ""
    return (b" ".join(converted.split()) if b"  " in converted else converted.strip()).decode("cp1252")


def normal_hash(text: str) -> str:
    return hashlib.sha256(normal_form(text).encode()).hexdigest()


def split_number(line: str) -> tuple[str, str]:
    """A line's own number or bullet ("4.2", "b)", "TERCERO:"), if any, and the rest. An amount is not a number."""
    found = _NUMBER.match(line)
    return (found[0].strip(), line[found.end() :]) if found else ("", line)


def split_bare_number(heading: str) -> tuple[str, str]:
    """Split a heading such as "4 Despacho" into its number and the rest.

    In any other line, the figure is a quantity.
    """
    found = _BARE_NUMBER.match(heading)
    return (found[1], heading[found.end() :]) if found else ("", heading)


def without_number(line: str) -> str:
    while found := _NUMBER.match(line):
        line = line[found.end() :]
    return line


def opened_headings(clauses: Iterable[Clause]) -> Iterator[tuple[tuple[str, ...], Clause]]:
    """Each clause, with the headings that a reader meets just before it."""
    above: tuple[str, ...] = ()
    for clause in clauses:
        shared = 0
        while shared < min(len(above), len(clause.heading)) and above[shared] == clause.heading[shared]:
            shared += 1
        yield clause.heading[shared:], clause
        above = clause.heading


def wording_hash(clauses: Iterable[Clause]) -> str:
    """Return a hash of a document's words in order, however they are cut or numbered.

    Each heading counts once, where it stands, so a line hashes the same whether or not it was set as a heading.
    """
    lines = (line for opened, clause in opened_headings(clauses) for line in (*opened, *clause.text.split("\n")))
    return normal_hash(" ".join(without_number(line) for line in lines))


def sentences(text: str) -> list[str]:
    """The text's sentences, each one a verbatim slice of it."""
    found, start = [], 0
    for gap in _SENTENCE_END.finditer(text):
        before = text, max(start, gap.start() - 10), gap.start()
        if "\n" in gap[0] or not _ABBREVIATION.search(*before) or _ALSO_WORDS.search(*before):
            found.append(text[start : gap.end()].strip())
            start = gap.end()
    return [sentence for sentence in (*found, text[start:].strip()) if sentence]
