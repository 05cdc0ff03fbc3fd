"""The date on which a document says that it was updated. It changes without the terms changing.

All patterns are for text in normal form. A date that a rule depends on, such as a deadline, is left alone.
"""

import re

_MONTH = (
    r"(?:ene|jan|f[eé][bv]|m[aä]r|a[bpv]r|ma[yi]|ju[nli]|a[guo][ogû]|se[pt]|o[cku]t|nov|dic|d[eé][cz]"
    r"|gen|mag|giu|lug|ott|out|maa|mei)[a-zç]{0,7}\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|[°o.])?"
_DATE = (
    r"(?:(?:lunes|martes|miércoles|jueves|viernes|sábado|domingo|[a-z]{3,6}day),? )?"
    r"(?:(?<!\w)|(?<=[a-z])(?=\d)|(?<=ed))"
    rf"(?:(?:{_DAY} ?(?:de |of |[/-])?)?{_MONTH}[ /-]?(?:{_DAY} ?)?,? ?(?:del? )?(?:año )?\d{{4}}"
    r"|\d{1,2} ?[./-] ?\d{1,2} ?[./-] ?(?:\d{4}|\d\d)|\d{4} ?[./年-]\d\d?[./月-]\d\d?日?"
    rf"|\d\d?-{_MONTH}-\d\d"
    r"|\d\d?[./]\d{4}|(?<![$.])20\d\d)"
    r"(?:[ ,t]+(?:at |a las )?\d\d?:\d\d(?::\d\d)?(?: ?[ap]m| hrs)?(?: ?utc|z)?)?(?![\d%])"
)
_AGO = (
    r"(?:hace (?:(?:más|menos|cerca|alrededor) de |casi )?(?:\d+|un[ao]?s?) \w+"
    r"|(?:vor|il y a) (?:\d+|eine[mr]|une?) \w+"
    r"|(?:over |about |almost |(?:more|less) than )?(?:\d+ ?|an? (?:few )?)[a-z]+ ago"
    r"|today|yesterday|just now|hoy|ayer|this week|esta semana)\b"
)
_UPDATE = (
    r"a[ck]?tuali[sz][^\W\d]{1,9}|modificad[oa]s?|modificaci[oó]n|revisad[oa]s?|revisi[oó]n|publicad[oa]s?|publicaci[oó]n"
    r"|rev\b|versi[oó]n|updated?|modified|revised|reviewed|amended|changed|published|posted|edited|stand|fassung|geändert"
    r"|mise?s? à jour|modification|aggiorna[^\W\d]{1,5}|bijgewerkt|effective|(?:en|in) vig(?:or|encia|ueur)"
    # The day on which the page was served or printed.
    r"|fecha (?:y hora )?(?:de (?:impresi[oó]n|consulta|descarga|generaci[oó]n|hoy)|actual)|print date|date printed"
    r"|impres[oa]|generad[oa]|descargad[oa]|consultad[oa]|printed|generated|retrieved|accessed"
    r"|(?:最[后後近终終])?(?:更新|生效|发布|修订|改定)(?:日期|时间|日)?"
)
_IN_FORCE = r"vigentes?|vigencia|rigen?|v[aá]lid[oa]s?|valid|fecha|effect|force|dated?|gültig"
_DOCUMENT = r"términos|condiciones|documento|contrato|política|terms|conditions|agreement|policy|agb|cgu"
_FILLER = (
    r"[uú]ltim[ao]|vez|de|del|el|en|la|al?|los|las|por|desde|partir|contar|entrada|entran?|día|est[eoa]s?|presentes?|y"
    r"|fue|fueron|se|página|copia|servicio|uso|generales"
    r"|last|latest|of|on|as|from|since|the|th[ie]se?|and|service|use|page|were"
    r"|was|are|is|most|recently|starting|current|new|in|zuletzt|letzte|am|ab|vom|dernière|le|du|entrée"
    r"|laatste?|op|il|em"
)
_GAP = r"[\s:,.()|·•*'–-]*+"
# Atomic: a word is read one way only, or a run of them could be read in exponentially many.
_LABEL = rf"(?>(?:{_UPDATE}|{_IN_FORCE}|{_DOCUMENT}|{_FILLER})(?:(?![^\W\d])|(?<=ed)){_GAP})"
_VERSION = re.compile(
    r"\b(?:versi[oó]n[:| ]*v?|v\.? ?)\d{1,2}(?:\.\d{1,2}){0,2}(?![\w/-]|\.\d| de | [a-z]{3,9},? \d{4})"
)
_STAMP = re.compile(rf"\W*+(?P<label>{_LABEL}{{0,14}}?)(?:{_DATE}|{_AGO})")
_LONE_LABEL = re.compile(rf"\W*+{_LABEL}{{1,8}}")
_CURRENT = re.compile(r"\W*(?:current|latest|actual|vigente)\W*")
_SAYS_UPDATE = re.compile(rf"\b(?:{_UPDATE})")
_SAYS_WHEN = re.compile(rf"\b(?:{_UPDATE}|{_IN_FORCE})\b")
_WORDS_BETWEEN = r"(?:(?!hasta|until|antes|before|después|after)\D){0,70}?"
_LAST_UPDATE = re.compile(
    rf"(?:fecha de (?:la )?)?\b(?:[uú]ltima|last|latest|dernière|zuletzt|letzte) (?:vez|{_UPDATE})\b"
    rf"(?:{_GAP}{_LABEL}{{0,6}}?|(?P<kept>{_WORDS_BETWEEN})){_DATE}"
)
_DOCUMENTS_DATE = re.compile(
    rf"(?P<kept>(?:^\W*(?:{_UPDATE})(?: date| on| el)?:"
    rf"|\b(?:{_DOCUMENT})\b[^.,;]{{0,50}}?\b(?:{_UPDATE}|{_IN_FORCE})\b"
    rf"|\b(?:{_UPDATE}|actualizamos) (?:these|this|our|est[eoa]s?) (?:{_DOCUMENT})\b)"
    rf"{_WORDS_BETWEEN}){_DATE}"
)
_A_CAPTION = 25  # characters after a date, such as "ver versión anterior"; more make a sentence
_YEARS = r"(?:\d{4} ?- ?)?20\d\d"
_COPYRIGHT = re.compile(rf"(?:©|\(c\)|copyright)(?: ?©)? ?{_YEARS}|{_YEARS} ?©|©(?P<kept>\D{{1,40}}){_YEARS}(?!\d)")
_READING_TIME = re.compile(r"\d+ min\w*\.? (?:read|de lectura)\b")
_PLACE_AND_DATE = re.compile(rf"(?P<kept>[^\W\d]+(?: de [^\W\d]+)?, )(?:a )?{_DATE}\W*")
_ABOUT_THE_DOCUMENT = re.compile(rf"\b(?:{_DOCUMENT}|{_UPDATE}|{_IN_FORCE})\b|{_DATE}")
_HINTS_AT_A_DATE = re.compile(r"\d|just now|vor ein|il y a|\bago\b|hace |day|hoy|ayer|week|semana")


def is_label(form: str) -> bool:
    """Whether a line says only "última actualización" or the like, and leaves the date to the next."""
    return len(form) < 80 and _LONE_LABEL.fullmatch(form) is not None and _SAYS_UPDATE.search(form) is not None


def without_stamps(form: str, at_edge: bool) -> str:
    """Remove the document's own date from a sentence. At the document's edge a weaker label will do, or none."""
    if at_edge and is_label(form):
        return ""
    if not _HINTS_AT_A_DATE.search(form):
        return form
    if at_edge and len(form) < 120:
        form = _without_version(_READING_TIME.sub("", form))
        if not _STAMP.match(form) and (signed := _PLACE_AND_DATE.fullmatch(form)):
            return signed["kept"]
    while stamp := _STAMP.match(form):
        label, rest = stamp["label"], form[stamp.end() :]
        alone = not any(map(str.isalnum, rest)) or is_label(rest) or _CURRENT.fullmatch(rest) is not None
        # "Vigente desde el 1 de marzo, la comisión sube" dates a rule, not the document.
        goes_on = rest[:2] == ", " or (len(rest) > _A_CAPTION and rest[1].isalpha() and not _STAMP.match(rest))
        if not (alone and (at_edge or _SAYS_UPDATE.search(label))) and (
            goes_on or not _SAYS_WHEN.search(label) or not at_edge
        ):
            break
        form = "" if alone else rest
    form = _LAST_UPDATE.sub(lambda found: found["kept"] or "", _COPYRIGHT.sub(r"\g<kept>", form))
    return _DOCUMENTS_DATE.sub(r"\g<kept>", form) if at_edge else form


def _without_version(form: str) -> str:
    """Remove a version number that opens its line or goes with the document's name; not "Android versión 9"."""
    rest = _VERSION.sub("", form)
    return rest if _VERSION.match(form.lstrip("(")) or _ABOUT_THE_DOCUMENT.search(rest) else form
