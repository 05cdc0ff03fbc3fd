"""Undoing the slips by which two readings of the same scanned text differ. A figure or a denial is never a slip."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel, Levenshtein

from analysis.diff.passages import denies
from domain.documents import Clause
from domain.text import fold, opened_headings

_TOKEN = re.compile(r"\S++\s*+")
_LOOKALIKES = str.maketrans("il|!jo", "111110")
_KEPT = re.compile(r"(?<=\d)[.,](?=\d)|[^\W_]|[%$€|]")
_NUMBER_WORD = re.compile(
    r"\b(?:un[oa]?|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|once|doce|trece|catorce|quince|cien|mil"
    r"|(?:dieci|veint|treint|cuarent|cincuent|sesent|setent|ochent|novent|mill)\w*+|\w{0,7}cient[oa]s?)\b"
)
_REVERSES = ("i", "in", "im", "ir", "des", "a")  # as in "ilegal" and "anormal"
_LETTERS_A_SLIP = 5  # shorter words are a letter away from other words
_ONE_LETTER_WORDS = frozenset("aeouy")


def without_slips(before: Sequence[Clause], after: Sequence[Clause]) -> list[Clause]:
    """Return `after` with each misread word spelled as `before` has it."""
    old = [token for _, token in _tokens(before)]
    places = _tokens(after)
    new = [token for _, token in places]
    for tag, old_start, old_end, start, end in _differences(old, new):
        if tag == "equal":
            new[start:end] = map(_respelled, old[old_start:old_end], new[start:end])
        elif _is_a_slip("".join(old[old_start:old_end]), "".join(new[start:end])):
            mended = "".join(old[old_start:old_end])
            if start < end:
                new[start:end] = [_respelled(mended, new[end - 1]), *[""] * (end - start - 1)]
            elif start:
                new[start - 1] = _respelled(f"{new[start - 1].rstrip()} {mended}", new[start - 1])
    texts: dict[tuple[int, int], str] = {}
    for (place, _), token in zip(places, new, strict=True):
        texts[place] = texts.get(place, "") + token
    mended_clauses: list[Clause] = []
    for n, (opened, clause) in enumerate(opened_headings(after)):
        *headings, text = (texts.get((n, part), "").strip() for part in range(len(opened) + 1))
        above = mended_clauses[-1].heading[: len(clause.heading) - len(opened)] if n else ()
        mended_clauses.append(replace(clause, text=text or clause.text, heading=(*above, *headings)))
    return mended_clauses


def _tokens(clauses: Sequence[Clause]) -> list[tuple[tuple[int, int], str]]:
    """Return each word with its trailing space, by its clause and which of that one's headings or text holds it."""
    return [
        ((n, part), token)
        for n, (opened, clause) in enumerate(opened_headings(clauses))
        for part, text in enumerate((*opened, clause.text))
        for token in _TOKEN.findall(f"{text} ")
    ]


def _differences(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    """Return the runs of equal and of differing words, with a deletion and an insertion side by side as one."""
    runs: list[tuple[str, int, int, int, int]] = []
    for tag, old_start, old_end, start, end in Indel.opcodes([*map(_shape, old)], [*map(_shape, new)]).as_list():
        if tag != "equal" and runs and runs[-1][0] != "equal":
            _, old_start, _, start, _ = runs.pop()
        runs.append((tag, old_start, old_end, start, end))
    return runs


def _shape(text: str) -> str:
    """Return a key that is equal for texts that look alike in print, but never for two different figures."""
    return "".join(_KEPT.findall(fold(text).replace("rn", "m").translate(_LOOKALIKES))).replace(",", ".")


def _is_a_slip(old: str, new: str) -> bool:
    if _shape(old) == _shape(new):
        return True
    old, new = fold(old), fold(new)
    if any(map(str.isdigit, old + new)) or denies(old) != denies(new):
        return False
    if _NUMBER_WORD.search(old) and _NUMBER_WORD.search(new):
        return False
    short, long = sorted((_shape(old), _shape(new)), key=len)
    if not short:
        return len(long) == 1 and long.isalnum() and (old + new).strip(" .,") not in _ONE_LETTER_WORDS  # a speck
    if any(long == _shape(prefix) + short for prefix in _REVERSES):
        return False
    words = max(old.count(" "), new.count(" ")) + 1
    return Levenshtein.distance(short, long) <= min(words, len(long) // _LETTERS_A_SLIP)


def _respelled(old: str, new: str) -> str:
    return old.rstrip() + new[len(new.rstrip()) :]
