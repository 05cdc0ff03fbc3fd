"""The paper's two rule-based approaches: what a link's text says, and what its address says.

A score is 0 where the words say nothing, and OTHER_DOCUMENT where they name something else.
"""

import re
from functools import lru_cache

from crawler.extraction.decoding import repair
from crawler.locating.addresses import host, path_labels, query_labels, words
from crawler.locating.keywords import keywords
from domain.kinds import TERMS

ANSWER = 0.5  # from here up a link is the document; below, it is at most worth a fetch

# Only the order of these matters, and on which side of ANSWER each lies.
PHRASE = 1.0
WORD = 0.85
SHARED = 0.7  # one page for the terms and another policy
DOUBTFUL = 0.4
HINT = 0.3
OTHER_DOCUMENT = -1.0

UNKNOWN_WORD_COST = 0.17  # so that a phrase survives a brand's name of two words, and not a campaign's title
LONGEST_TEXT = 200  # characters; a longer link text is a teaser
_OF = re.compile(r"\b(?:de|del|of|for|para|sobre)(?: la| las| los| the)? $")
_AND = re.compile(r"\b(?:y|e|and|und)\b")
_OWN_POLICY = re.compile(r"\b(?:politicas?|aviso) de $")


def text_score(text: str, kind: str = TERMS, brand: str = "") -> float:
    """Score how surely a link's text names the document. The words of `brand`, the site's host name, are ignored."""
    if len(text) > LONGEST_TEXT:
        return 0.0
    if text != "ToS" and keywords().false_friends.fullmatch(text.lower()):
        return OTHER_DOCUMENT
    return _label_score(words(re.sub(r"[,/|]", " y ", repair(text))), kind, brand)


def url_score(url: str, kind: str = TERMS) -> float:
    brand, path = host(url), path_labels(url)
    in_query = [0.0, *(_label_score(label, kind, brand) for label in query_labels(url))]
    in_path = _path_score(path, kind, brand)
    if in_path < ANSWER and max(in_query) >= ANSWER:
        return max(in_query) if in_path >= 0 else DOUBTFUL
    if in_path < ANSWER and min(in_query) < 0:
        return OTHER_DOCUMENT
    if not in_path and not path and brand.count(".") > 1:
        return max(0.0, _label_score(words(brand.partition(".")[0]), kind, ""))
    return in_path


def _path_score(path: list[str], kind: str, brand: str) -> float:
    """Score a path by its innermost step that names a document. The other steps can only lower the score."""
    known = keywords()
    for depth in reversed(range(len(path))):
        score = _label_score(path[depth], kind, brand)
        if score < 0:
            return score
        if score < DOUBTFUL:
            continue
        folders = path[:depth]
        if any(_is_narrowed(folder, kind, brand) for folder in folders):
            return OTHER_DOCUMENT
        if known.false_friends.search(path[depth]) and _unknown_words(" ".join(folders), brand):
            return OTHER_DOCUMENT
        if score < PHRASE and any(known.catalogue.fullmatch(folder) for folder in folders):
            return min(score, HINT)
        inner = [word for label in path[depth + 1 :] for word in _unknown_words(label, brand) if len(word) > 2]
        return min(score, DOUBTFUL) if inner else score
    return _label_score(path[-1], kind, brand) if path else 0.0


@lru_cache(maxsize=4096)  # a page repeats its folders and labels for every link
def _label_score(label: str, kind: str, brand: str) -> float:
    known = keywords()
    names = known.names[kind]
    found = (phrase := names.phrases.search(label)) or names.words.search(label)
    if not found:
        if _is_narrowed(label, kind, brand) or known.privacy.search(label):
            return OTHER_DOCUMENT
        if kind == TERMS and known.companions.search(label):
            return OTHER_DOCUMENT
        return HINT if names.hints.search(label) and not _unknown_words(names.hints.sub("", label), brand) else 0.0
    if _is_narrowed(label, kind, brand):
        return OTHER_DOCUMENT
    score = PHRASE if phrase else WORD
    if kind == TERMS and (known.companions.search(label) or known.privacy.search(label)):
        if _belongs_to_other_policy(label, found):
            return OTHER_DOCUMENT
        score = SHARED
    rest = names.words.sub("", f"{label[: found.start()]} {label[found.end() :]}")
    unknown = len(_unknown_words(known.privacy.sub("", known.companions.sub("", rest)), brand))
    if phrase:
        return max(score - UNKNOWN_WORD_COST * unknown, HINT)
    return score if not unknown else DOUBTFUL if unknown == 1 else 0.0


def _is_narrowed(label: str, kind: str, brand: str) -> bool:
    return any(found[0] not in brand for found in keywords().names[kind].narrowing.finditer(label))


def _belongs_to_other_policy(label: str, name: re.Match[str]) -> bool:
    """Whether the name is part of another policy's name.

    True for "condiciones de despacho", and false for "condiciones y política de despacho".
    """
    known = keywords()
    for pattern in (known.companions, known.privacy):
        for other in pattern.finditer(label):
            between = label[name.end() : other.start()] if other.start() > name.start() else ""
            joined = _AND.search(between or label[other.end() : name.start()]) or _OWN_POLICY.search(between)
            if joined:
                return False
            if pattern is known.companions or _OF.search(between):
                return True
    return False


def _unknown_words(label: str, brand: str) -> list[str]:
    return [word for word in keywords().filler.sub("", label).split() if word not in brand]
