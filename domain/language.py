"""The language of a text, from its commonest words."""

import re
from collections import Counter

# Words that a neighbouring language shares are listed under both, so that they decide nothing between the two.
_COMMON_WORDS = {
    "es": "de la que el en y a los del se las por un para con no una su al lo como más o sus es este esta podrá será "
    "sin cualquier sobre son usuario cliente compra nuestro nuestros días serán le tu si",
    "en": "the of and to a in you or that for is any with by not be your are this our we will as on may from shall no",
    "de": "der die und den von zu das mit sich des auf für ist im dem nicht ein eine als auch werden oder sie wir bei",
    "pt": "de a o que e do da em um para com não uma os no se na por mais as dos ao das ou seu sua são você pelo pela "
    "este esta será sobre cliente compra qualquer",
    "fr": "de la le et les des en un du une que est pour qui dans par sur au pas vous nous ou aux ce sont votre se",
    "it": "di e il la che in a per un del non le si con una della dei al da sono alla delle è gli nel o lo su",
    "ca": "de la que el en i a els les del dels al als per amb no una un es és o com més aquest aquesta seva seu "
    "pot podrà serà sense qualsevol sobre són usuari client compra nostre nostres dies si",
    "nl": "de van het een en in is dat op te voor met zijn niet aan door je wij worden deze bij of",
}
_WORDS = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_WORD = re.compile(r"[^\W\d_]+")
_ONLY_LETTERS = bytes(code if _WORD.match(chr(code)) else ord(" ") for code in range(256))
_PORTUGUESE_ENDING = re.compile(r"ç(?:ão|ões)\b")  # it tells a short text that Spanish would otherwise claim
_SAMPLE = 1000  # characters from each of the start, the middle and the end
_LEAST_SHARE = 0.12  # running text has 30 to 50% of such words; a text in another language has a few by chance


def detect_language(text: str) -> str:
    """An ISO 639-1 code, or "und" for too few words or a language not listed here. A tie goes to Spanish."""
    if len(text) > 3 * _SAMPLE:
        middle = len(text) // 2
        text = f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE]} {text[-_SAMPLE:]}"
    counts = Counter(_words(text))
    hits = {language: sum(counts[word] for word in words & counts.keys()) for language, words in _WORDS.items()}
    hits["pt"] += len(_PORTUGUESE_ENDING.findall(text))
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] >= max(2, _LEAST_SHARE * counts.total()) else "und"


def could_be_in(text: str, language: str) -> bool:
    """Whether no other language leads it by more than one word, which a list's "e)" or a ".com" can give."""
    words = set(_words(text))
    return max(len(words & common) for common in _WORDS.values()) <= len(words & _WORDS.get(language, set())) + 1


def _words(text: str) -> list[str]:
    try:
        return text.lower().encode("latin-1").translate(_ONLY_LETTERS).decode("latin-1").split()  # four times as fast
    except UnicodeEncodeError:
        return _WORD.findall(text.lower())
