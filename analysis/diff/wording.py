"""What of a text counts as its wording: the words and figures, less numbering and the date of its last update."""

import re

from domain.text import normal_form, sentences, without_number

_MONTH = r"(?:ene|jan|feb|m[aä]r|a[bp]r|ma[yi]|jun|jul|a[gu][og]|se[pt]|o[ck]t|nov|dic|de[cz])[a-z]{0,7}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|[°o.])?"
_DATE = (
    r"(?:(?:lunes|martes|miércoles|jueves|viernes|sábado|domingo|[a-z]{3,6}day),? )?"
    rf"(?:(?:{_DAY} ?(?:de |of |[/-])?)?{_MONTH}[ /-]?(?:{_DAY} ?)?,? ?(?:del? )?(?:año )?\d{{4}}"
    r"|\d{1,2} ?[./-] ?\d{1,2} ?[./-] ?(?:\d{4}|\d\d)|\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./]\d{4}|20\d\d)"
    r"(?:[ ,t]+(?:at |a las )?\d\d?:\d\d(?::\d\d)?(?: ?[ap]m| hrs)?(?: ?utc|z)?)?(?![\d%])"
)
_AGO = r"hace (?:\d+|una?) \w+|(?:over |about )?(?:\d+|an?) \w+ ago|today|yesterday|hoy|ayer|this week|esta semana"
_UPDATE = (
    r"actualiza\w+|modificad[oa]s?|modificación|revisad[oa]s?|revisión|publicad[oa]s?|publicación|versión"
    r"|updated?|modified|revised|revision|reviewed|amended|published|posted|edited|version|stand|aktualis\w+|fassung"
)
_IN_FORCE = r"vigentes?|vigencia|vigor|rigen?|fecha|effective|effect|dated?|gültig"
_FILLER = (
    r"[uú]ltim[ao]|vez|de|del|el|en|la|al?|los|las|por|desde|partir|entrada|entran?|día|est[eoa]s?|presentes?|y|fue|fueron"
    r"|se|términos|condiciones|documento|política|página|servicio|uso|last|latest|of|on|as|from|the|th[ie]se?|terms"
    r"|and|conditions|service|use|policy|agreement|page|were|was|are|is|most|recently|starting|current|in|zuletzt|letzte|am|ab|vom"
)
_LABEL_WORDS = rf"(?:(?:{_UPDATE}|{_IN_FORCE}|{_FILLER})\b[\s:,.()|*'–-]*)"
_VERSION = r"(?:v\.? ?)?\d{1,2}(?:\.\d{1,2}){0,2}\b[\s:,.()|·•–-]*"
# A label and its date, at the start of a sentence. "Vigente hasta" is no such label: a deadline is wording.
_STAMP = re.compile(
    rf"\W*(?P<label>{_LABEL_WORDS}{{0,14}}?(?:versi[oó]n:? {_VERSION}{_LABEL_WORDS}{{0,6}}?)?)(?:{_DATE}|{_AGO})\b"
)
_NAMES_AN_UPDATE = re.compile(rf"\b(?:{_UPDATE}|{_IN_FORCE})\b")
_INNER_STAMP = re.compile(
    rf"\b(?:(?:fecha de (?:la )?)?[uú]ltima (?:vez|actualización|modificación|revisión)|last (?:{_UPDATE})|effective date"
    rf"|actualiza(?:d[oa]s?|ron)|copyright)\b[\s:]*{_LABEL_WORDS}{{0,6}}?(?:{_DATE})|© ?(?:\d{{4}} ?- ?)?\d{{4}}"
)
_LONE_LABEL = re.compile(rf"\W*{_LABEL_WORDS}{{1,6}}")
_HINTS_AT_A_DATE = re.compile(r"\d|\bago\b|hace |day|hoy|ayer|week|semana")
_INLINE_NUMBER = re.compile(r"(?:(?<=[:;,.] )|(?<=[;,] [yo] )|(?<=[;,] or )|(?<=[;,] and ))\(?(?:[a-z]|[ivx]{2,4})\) ")
# Punctuation counts only where it changes a value: inside a figure or an address, or as a sign.
_WORD = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*|\d+(?:[.,:/-]\d+)*|[^\W\d_]+|[%$€£<>=+≤≥]")


def statements(text: str, *, at_edge: bool = False) -> list[list[str]]:
    """The words of each sentence or list item of a text. `at_edge` is for the first and last lines of a document."""
    found = []
    for line in text.split("\n"):
        for sentence in sentences(without_number(line)):
            form = _INLINE_NUMBER.sub("", normal_form(sentence))
            if words := _WORD.findall(_without_stamps(form, at_edge)):
                found.append(words)
    return found


def _without_stamps(form: str, at_edge: bool) -> str:
    if at_edge and _LONE_LABEL.fullmatch(form) and _NAMES_AN_UPDATE.search(form):
        return ""
    if not _HINTS_AT_A_DATE.search(form):
        return form
    while stamp := _STAMP.match(form):
        labelled, rest = _NAMES_AN_UPDATE.search(stamp["label"]), form[stamp.end() :]
        alone = not any(map(str.isalnum, rest))
        # "A partir del 1 de marzo, la comisión sube" dates a rule, not the document.
        if not (labelled and (alone or at_edge) and not rest.startswith(", ")) and not (alone and at_edge):
            break
        form = rest
    return _INNER_STAMP.sub("", form)
