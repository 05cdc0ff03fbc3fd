"""Telling a news story or a blog post about terms from terms. It may quote the worst clauses, and binds nobody."""

import re
from collections.abc import Sequence

from crawler.extraction.vocabulary import REPORTING, refers_to_itself
from domain.documents import Clause

_SAMPLE = 40  # clauses; an article has shown what it is by then
_REPORTS = re.compile(rf"\b(?:{'|'.join(map(re.escape, REPORTING))})\b")
_BYLINE = re.compile(r"(?:Por|By|Escrito por):? [A-ZÁÉÍÓÚ][a-záéíóúñ]++ [A-ZÁÉÍÓÚ]")
_QUOTED = re.compile('[«“"][^«»“”"]{1,600}+[»”"]')
# A shop quotes the law or names its terms. It never quotes a shop's disclaimer.
_QUOTES_A_CLAUSE = re.compile(
    r'[«“"][^«»“”"]{0,80}?(?:no (?:se hace|nos hacemos|ser[aá]|somos) responsab|reserva\w{0,3} el derecho'
    r"|sin previo aviso|no se aceptan)",
    re.I,
)
_MUCH, _SOME = 0.3, 0.15  # of the text, in paragraphs that report


def is_an_article(clauses: Sequence[Clause], filed_as_news: bool) -> bool:
    """Whether the text reports what others said and did. Terms do so in a stray sentence at most."""
    texts = [clause.text for clause in clauses[:_SAMPLE]]
    # Accents count: "explicó" reports, and "explico" does not.
    found = [set(_REPORTS.findall(text.lower())) for text in texts]
    for words, text in zip(found, texts, strict=True):
        if _QUOTES_A_CLAUSE.search(text):
            words.add("a quoted clause")
    signs = len(set().union(*found)) + filed_as_news + any(_BYLINE.match(text) for text in texts[:3])
    if signs < 2:
        return False
    share = sum(len(text) for text, words in zip(texts, found, strict=True) if words) / max(sum(map(len, texts)), 1)
    if any(refers_to_itself(_QUOTED.sub("", text)) for text in texts):
        return signs > 3 and share >= _MUCH
    return share >= (_SOME if signs > 2 else _MUCH)
