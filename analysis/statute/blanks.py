"""Template placeholders that nobody filled in."""

import re

_FIELD = (
    r"nombre|raz[oó]n social|rut\b|direcci[oó]n|domicilio|correo|e-?mail|tel[eé]fono|fecha|ciudad|comuna|monto|plazo"
    r"|empresa|tienda|n[uú]mero|insert|ingres[ae]|complet[ae]|indi[cq]"
    r"|agreg|por definir|tu (?:empresa|tienda|negocio|marca)|your (?:company|store)|company|store|shop|x{1,9}\b"
)
_PLACEHOLDER = re.compile(
    # "[email protected]" is a mail obfuscator's doing, and "[text](address)" is a link.
    rf"\[(?!email\sprotected|correo electr[oó]nico protegido) ?(?:{_FIELD})[^\[\]\n@\d]{{0,60}}\](?!\()"
    rf"|\{{\{{? ?(?:{_FIELD})[^{{}}\n]{{0,60}}\}}\}}?"
    r"|\[[ _.…●•*]{3,40}\]|\[●\]"
    r"|\((?:insertar|completar|nombre de (?:la|tu|su) (?:empresa|tienda))[^()\n]{0,40}\)"
    r"|\b(?-i:X{2}\.X{3}\.X{3}-X|(?<![-\d] )(?<!-)X{4,20}(?![- ][X\d]))\b",
    re.IGNORECASE,
)
# A run of underscores inside a sentence; on a line of its own it is a divider or a place to sign.
_RULED_BLANK = re.compile(r"(?<=[\w$,:] )_{4,80}(?!_)|(?<=\$)_{4,80}(?!_)")
_SIGN = re.compile(r"[\[{(X_](?:(?<=[\[{])|X|___|(?i:insertar|completar|nombre))")
# A model message or form, whose blanks are for the consumer to fill.
_FOR_THE_CONSUMER = re.compile(r"\b(?:asunto|formulario|formato|ejemplo|firma)\b", re.IGNORECASE)


def find_blank(text: str) -> str | None:
    """The first unfilled blank, verbatim."""
    if not _SIGN.search(text) or _FOR_THE_CONSUMER.search(text):
        return None
    found = _PLACEHOLDER.search(text) or _RULED_BLANK.search(text)
    return found[0] if found else None
