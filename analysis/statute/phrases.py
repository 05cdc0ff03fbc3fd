"""The small pattern language in which rules are written.

A phrase matches whole words in the output of `spaced`. It is a regular expression with three shorthands:
`modific*` is any word that begins so, `~5 ` skips up to five words, and `<fault>` is a list in `vocabulary.toml`.
A skip never lands on a negated word: "flete ~3 pagado" does not match "el flete no es pagado".
Every repetition is bounded, so matching takes linear time.

Most alternatives never match a given document. One is compiled and tried only on a text that holds the words it needs.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import compress

from analysis.statute.memo import remembered
from analysis.statute.needs import branches, needs, vocabulary
from analysis.statute.sieve import Needs, Sifted
from domain.text import fold

REMEMBERED_SETS = 256  # of a phrase's alternatives

_TOKEN = re.compile(r"[a-z]+|\d+(?:[.,:]\d+)*|[%$]")
_FOOTNOTE = re.compile("(?<=[0-9s])[⁰¹²³⁴-⁹]+")  # folded, "3² meses" would be 32
_NAME = re.compile(r"(?<!\?P)<([a-z_]+)>")
_NOT_AFTER = re.compile(r"\(\?<!(?=[a-z])")  # "not after this word", and not after any word that ends so
_GAP = re.compile(r"~(\d+) ")
# A negation is skipped together with the word that it negates.
_SKIPPED = "(?>(?:no|nunca|jamas) (?:(?:se|le|les|te|nos|es|son|sera|seran|queda|esta|estan) )?+[^ ]++ |[^ ]++ )"


@remembered
def folded_word(written: str) -> str:
    """A written word's tokens, each followed by a space; punctuation leaves none."""
    return "".join(f"{token} " for token in _TOKEN.findall(fold(_FOOTNOTE.sub("", written))))


def spaced(text: str) -> str:
    """Folded words without punctuation, with one space before and after each."""
    return " " + "".join(map(folded_word, text.split()))


class Phrase(Sifted):
    """A pattern that matches any of several wordings."""

    def __init__(self, *wordings: str) -> None:
        self.wordings = wordings
        self._sources: list[str] = []
        self._patterns = remembered(self._compile, REMEMBERED_SETS)
        super().__init__()

    def needs(self) -> list[Needs]:
        alternatives = _alternatives("|".join(self.wordings))
        self._sources = [source for source, _ in alternatives]
        return [own for _, own in alternatives]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """The whole phrase as one expression, which is slow to compile."""
        return _compiled("|".join(self.wordings))

    def search(self, words: str, start: int = 0) -> re.Match[str] | None:
        possible = self.possible(words) & self.bits
        return self._first(possible, words, start) if possible else None

    def finditer(self, words: str) -> Iterator[re.Match[str]]:
        match = self.search(words)
        while match:
            yield match
            match = self.search(words, match.end())

    def precedes(self, match: re.Match[str], within: int) -> bool:
        """Whether this phrase lies in the `within` words before the match."""
        possible = self.possible(match.string) & self.bits
        return bool(possible and self._first(possible, words_before(match, within)))

    def follows(self, match: re.Match[str], within: int) -> bool:
        possible = self.possible(match.string) & self.bits
        return bool(possible and self._first(possible, words_after(match, within)))

    def removed_from(self, words: str) -> str:
        return self.pattern.sub("", words) if self.search(words) else words

    def _first(self, possible: int, words: str, start: int = 0) -> re.Match[str] | None:
        first = None
        for pattern in self._patterns(possible):
            match = pattern.search(words, start)
            if match and (not first or match.start() < first.start()):
                first = match
        return first

    def _compile(self, possible: int) -> list[re.Pattern[str]]:
        return list(map(_compiled, compress(self._sources, self.passed(possible))))


def _alternatives(source: str) -> list[tuple[str, Needs]]:
    """Return each alternative with its needs. A run of those with a single need, mostly bare words, counts as one."""
    found: list[tuple[str, Needs]] = []
    for branch in branches(source):
        own = needs(branch)
        if found and len(own) == len(found[-1][1]) == 1:
            found[-1] = f"{found[-1][0]}|{branch}", (found[-1][1][0] | own[0],)
        else:
            found.append((branch, own))
    return found


@cache
def _compiled(source: str) -> re.Pattern[str]:
    source = _NOT_AFTER.sub("(?<! ", _expand(source).replace("*", "[a-z]*"))
    return re.compile(" (?:" + _GAP.sub(rf"{_SKIPPED}{{0,\1}}?", source) + ")(?= )")


def words_before(match: re.Match[str], count: int) -> str:
    return " ".join(["", *match.string[: match.start()].rsplit(None, count)[-count:], ""])


def words_after(match: re.Match[str], count: int) -> str:
    return " ".join(["", *match.string[match.end() :].split(None, count)[:count], ""])


def _expand(source: str) -> str:
    return _NAME.sub(lambda name: f"(?:{_expand('|'.join(vocabulary()[name[1]]))})", source)
