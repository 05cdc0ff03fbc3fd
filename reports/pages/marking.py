"""Marking words inside a merchant's text, which is escaped piece by piece."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from markupsafe import Markup, escape
from rapidfuzz.distance import Indel

from storage.queries.marked import ShownFinding
from storage.summaries.search_terms import WORD, Phrase, parse_search, words_of

# A word, with a number's separators inside it, or one sign; each with the space that follows.
_TOKEN = re.compile(r"(?:\w+(?:[.,]\d+)*|[^\w\s])\s*|\s+")
_LETTER, _SAME_LEVEL = re.compile(r"\w"), re.compile(b"\0+|\1+|\2+")
_TAGS = ("{}", "<mark>{}</mark>", "<mark><strong>{}</strong></mark>")


def mark_findings(text: str, findings: Iterable[ShownFinding]) -> Markup:
    """Return the text as HTML, marking the passages at fault and, within them, the words that weighed most."""
    return _marked(text, tuple((each.evidence, each.triggers) for each in findings if each.evidence and each.stands))


@lru_cache(maxsize=512)  # a clause is quoted on several pages in a row
def _marked(text: str, faults: tuple[tuple[str, tuple[str, ...]], ...]) -> Markup:
    levels = bytearray(len(text))
    for evidence, triggers in faults:
        if (start := text.find(evidence)) >= 0:
            end = start + len(evidence)
            levels[start:end] = levels[start:end].replace(b"\0", b"\1")
            for trigger in filter(None, triggers):
                if (place := _find_words(text, trigger, start, end)) >= 0:
                    levels[place : place + len(trigger)] = b"\2" * len(trigger)
    return _tagged(text, levels)


def _find_words(text: str, words: str, start: int, end: int) -> int:
    """Like `str.find`, for whole words. Compiling a pattern for each would take far longer."""
    while (start := text.find(words, start, end)) >= 0:
        if not (start and _LETTER.match(text, start - 1)) and not _LETTER.match(text, start + len(words), end):
            break
        start += 1
    return start


def mark_search(text: str, typed: str) -> Markup:
    return _mark_phrases(text, list(parse_search(typed).phrases()))


def mark_passage(text: str, passage: str) -> Markup:
    return _mark_phrases(text, [Phrase(words)] if (words := tuple(words_of(passage))) else [])


def _mark_phrases(text: str, wanted: Sequence[Phrase]) -> Markup:
    tokens = list(WORD.finditer(text))
    words = ["".join(words_of(token[0])) for token in tokens] if wanted else []
    levels = bytearray(len(text))
    for term in wanted:
        *leading, last = term.words
        for place in range(len(leading), len(words)):
            first = place - len(leading)
            if (words[place].startswith(last) if term.prefix else words[place] == last) and words[
                first:place
            ] == leading:
                start, end = tokens[first].start(), tokens[place].end()
                levels[start:end] = b"\1" * (end - start)
    return _tagged(text, levels)


def word_changes(before: str, after: str) -> Iterator[tuple[str, str, str]]:
    """Runs of (kept, deleted, inserted) text. The kept and inserted parts spell `after`."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    steps = Indel.opcodes([token.strip() for token in old], [token.strip() for token in new]).as_list()
    kept = deleted = inserted = ""
    for tag, old_start, old_end, new_start, new_end in steps:
        was, now = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        if tag == "equal":
            if deleted or inserted:
                yield kept, deleted, inserted
            kept, deleted, inserted = now, "", ""
        else:
            deleted, inserted = deleted + was, inserted + now
    yield kept, deleted, inserted


def redline(before: Sequence[str], after: Sequence[str]) -> Markup:
    parts = []
    for kept, deleted, inserted in word_changes("\n".join(before), "\n".join(after)):
        parts += [escape(kept), _wrapped("del", deleted), _wrapped("ins", inserted)]
    return Markup().join(parts)


def _wrapped(tag: str, text: str) -> Markup:
    words = text.rstrip()
    return Markup(f"<{tag}>{escape(words)}</{tag}>{text[len(words) :]}") if words else escape(text)


def _tagged(text: str, levels: bytearray) -> Markup:
    runs = _SAME_LEVEL.finditer(levels)
    return Markup("".join(_TAGS[run[0][0]].format(escape(text[run.start() : run.end()])) for run in runs))
