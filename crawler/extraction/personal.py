"""What a page says of whoever was signed in when it was saved or printed. It is no wording, and is never stored."""

import re
from dataclasses import replace

from crawler.extraction.blocks import Block

_EMAIL = r"\b[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}"
_NAME = r"(?-i:[A-ZÁÉÍÓÚÑ])[^\W\d]{1,30}(?: (?-i:[A-ZÁÉÍÓÚÑ])[^\W\d]{1,30}){0,3}"
_SIGNED_IN = (
    r"(?:sesi[oó]n (?:iniciada|activa)|(?:has|ha) (?:iniciado sesi[oó]n|ingresado)|iniciaste sesi[oó]n"
    r"|(?:est[aá]s? |(?=(?-i:[A-Z])))(?:conectad|identificad|autenticad)[oa]|(?:signed|logged) in)(?: como| con| as|:)"
)
_GREETING = r"(?:hola|bienvenid[oa@](?:/a)?(?: de nuevo)?|hi|hello|welcome(?: back)?|mi cuenta|my account)[,:!]?"
_SIGN_OUT = r"(?:cerrar sesi[oó]n|desconectar(?:se)?|salir|(?:log|sign) ?out)"
_WITH_EMAIL = re.compile(
    rf"\b(?:{_SIGNED_IN}|{_GREETING}) (?:{_NAME} )?\(?{_EMAIL}|{_EMAIL}(?=\W{{1,4}}{_SIGN_OUT}\b)", re.I
)
_WITH_NAME = re.compile(
    rf"^\W{{0,2}}(?:{_SIGNED_IN}|(?:hola|hi|hello),?|{_GREETING}(?<=,)) {_NAME}\W{{0,3}}$"
    rf"|\b(?:{_SIGNED_IN}|{_GREETING}) {_NAME}\W{{1,4}}{_SIGN_OUT}\b",
    re.I,
)
_A_LINE = 120  # characters; a longer block has wording too, and loses only the person's part


def without_the_visitor(blocks: list[Block]) -> list[Block]:
    kept = []
    for block in blocks:
        text = _WITH_EMAIL.sub("", block.text) if "@" in block.text else block.text
        if len(text) <= _A_LINE and (text != block.text or _WITH_NAME.search(text)):
            continue
        kept.append(block if text == block.text else replace(block, text=" ".join(text.split())))
    return kept


def without_emails(title: str) -> str:
    return re.sub(_EMAIL, "", title).strip(" -–—|·:") if "@" in title else title
